"""The rules: a game's state, the steps of its turn, and what a seat sees."""
