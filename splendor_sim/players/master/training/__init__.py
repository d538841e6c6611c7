"""Trains the net by temporal-difference learning, TD(lambda), on games that it plays itself.

`self_play.py` plays the games and puts their positions in a `replay_buffer.py`, `sgd.py` fits the
net to those, and `train.py` alternates the two.
"""
