"""Spreading games over cores and machines, and resuming them."""
