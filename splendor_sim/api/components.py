"""Exporting the printed components."""

from splendor_sim.api.arguments import public
from splendor_sim.variants import components

export_components = public(components.export_components)
export_components.__module__ = __name__  # Where pickle will look for it.
