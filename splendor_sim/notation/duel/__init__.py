"""Splendor Duel's positions, records and wording."""
