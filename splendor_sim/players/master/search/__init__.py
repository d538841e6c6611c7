"""Chooses a move, by trying each option with the real rules and rating the result with the net.

What is rated is an afterstate: the position after a choice, but before any card is turned up. So a
move is judged before its luck. With `think=0`, `greedy.py` takes the best afterstate. Otherwise
`solver.py` keeps the options that win at once, or else those that do not lose at once, and
`puct.py` searches them. All three grow the tree of `tree.py`, and play moves in `simulator.py`.
Most options are never tried, as `shortlist.py` rules them out.
"""
