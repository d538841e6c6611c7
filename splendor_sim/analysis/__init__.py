"""Statistics of a stored run. Nothing here plays a game."""
