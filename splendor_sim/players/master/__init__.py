"""`master`, the learned player: two small nets, a search that uses them, and training by self-play.

    net/               Rates positions, and shortlists options. Also the weights file.
    search/            Chooses a move, by asking the net where each option leads.
    training/          Improves the net, from games that it plays against itself.
    splendor/, duel/   What it knows about each game; see `hooks.py`.
    plans.py           What both games use to find the best plans of two cards, for features.
    entries.py         The compiled functions that the engine and Python call.
    player.py          Sets a search up, to play games or to analyse positions.
    defaults.py        Picks the shipped weights for a variant, or trains some.
    calibration.py     Turns the net's values into true chances of winning.
    kind.py            Loads what users type: `master`, a weights file, or a file that extends one.

Stored runs may be played again from their seed, so weights of format 1 must always choose the same
moves. That fixes the features, the search's constants and the order of every sum of floats.
Format 2 adds features and a policy to the same code.
"""
