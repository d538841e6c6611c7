"""The documents of the studies that keep no run."""
