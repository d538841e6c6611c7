"""Experiment files: reading them, playing their games, and weighing the results."""
