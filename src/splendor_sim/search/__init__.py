"""The look-ahead player."""
