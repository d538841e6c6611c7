"""The loop that plays blocks of games, and the handle that Python holds on it."""
