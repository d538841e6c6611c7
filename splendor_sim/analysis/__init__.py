"""Queries over a run. Nothing here plays a game."""
