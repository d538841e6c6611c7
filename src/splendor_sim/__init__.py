"""Monte Carlo studies of Splendor and Splendor Duel.

The public names are imported on first use, so that the command line starts quickly.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from splendor_sim.api.replay import records as records
    from splendor_sim.api.replay import replay as replay
    from splendor_sim.api.run import Run as Run
    from splendor_sim.api.run import load as load
    from splendor_sim.api.simulate import simulate as simulate
    from splendor_sim.api.simulate import tournament as tournament
    from splendor_sim.errors import InputError as InputError
    from splendor_sim.errors import RunError as RunError

_MODULE_OF = {
    "InputError": "errors",
    "Run": "api.run",
    "RunError": "errors",
    "load": "api.run",
    "records": "api.replay",
    "replay": "api.replay",
    "simulate": "api.simulate",
    "tournament": "api.simulate",
}

__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("splendor-sim")
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
