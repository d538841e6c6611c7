"""The version of the package, which the build also reads from here."""

__version__ = "2.0.0"
