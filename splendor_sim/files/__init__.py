"""Reads text, TOML files and tables as people really save them, and saves files safely."""
