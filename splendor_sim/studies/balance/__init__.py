"""`balance`: tells a designer which components are too strong or too weak, and what to change.

study.py         The public function, which takes the steps below in order.
judge.py         Trains `master` on the variant, or finds the training of an earlier draft.
trials.py        Plays the games that measure one component.
edits.py         Tells new components from printed ones, changes them, and writes the fixed deck.
peers.py         Sets a component against others of its kind, and gives the verdict.
suggestions.py   Finds the smallest change that brings one into line.
whole_game.py    What the variant does to length, seats, endings and colours.
proofreading.py  What can be seen without playing.
report.py        The result, and its page.
"""
