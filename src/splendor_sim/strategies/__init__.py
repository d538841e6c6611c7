"""Strategies as users name and write them."""
