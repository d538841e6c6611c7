"""Runs: their folders, their chunks of games, and the workers that play them."""

BACKENDS = ("threads", "processes", "dask")
MAX_JOBS = 1024
