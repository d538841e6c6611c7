"""The loop that plays blocks of games, and the handle that Python holds on it."""

ENGINE_VERSION = 1
"""Rises whenever a correction changes the games that a seed and a strategy's text produce."""
