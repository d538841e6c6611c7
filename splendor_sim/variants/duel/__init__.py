"""Splendor Duel's house rules and printed components."""
