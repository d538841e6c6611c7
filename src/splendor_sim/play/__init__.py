"""Strategies at a table: outcomes, turn logs and game records."""
