"""Splendor's house rules and printed components."""
