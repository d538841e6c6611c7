"""Spreading games over cores and machines, and resuming them."""

BACKENDS = ("threads", "processes", "dask")
MAX_JOBS = 1024
