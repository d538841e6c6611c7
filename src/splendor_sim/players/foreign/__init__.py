"""What all strategies that run their author's own code have in common."""

DEFAULT_TIME_LIMIT = 60.0
"""The seconds that one may take to load, or to give one answer."""
