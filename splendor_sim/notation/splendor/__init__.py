"""Splendor's positions, records and wording."""
