"""Parsing the expressions of strategy files."""
