"""Monte Carlo studies of Splendor and Splendor Duel.

`__init__.pyi` lists the public names. Each is imported on first use, so that commands start fast.
"""

import lazy_loader

from splendor_sim.version import __version__ as __version__

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
