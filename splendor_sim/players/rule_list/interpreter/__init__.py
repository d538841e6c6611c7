"""Compiles expressions to instructions, and runs those over a block of games."""
