"""Advice on a position."""
