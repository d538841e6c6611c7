"""Plain bots: Python functions and classes that play one game at a time."""
