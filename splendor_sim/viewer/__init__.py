"""Recorded games as text, as a page and as a table of turns."""
