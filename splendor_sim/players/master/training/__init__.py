"""Trains the net by temporal-difference learning, TD(lambda), on games that it plays itself.

`self_play.py` plays the games and puts their positions in a `replay_buffer.py`, `optimizer.py` fits
the nets to those with the kernels of `sgd.py`, and `train.py` alternates the two. General weights
play the variants of `mixture.py`.
"""
