"""`master`: a value net that learns by self-play, and a search that uses it.

1. Afterstates (`trial.py`, `deepening.py`). A position is copied into all 64 lanes of a block, and
   each lane makes a different choice by the real rules. Cards drawn there are face-down stand-ins,
   so a move is judged before its luck. Where the best choice leaves more to decide, such as tokens
   to return, it is followed up.
2. The net (`net.py`) rates them all. From lane to lane, only the features that differ are added
   again.
3. Looking ahead (`solver.py`, `search.py`). The solver keeps the choices that win at once, or else
   those that don't lose at once, and the tree search weighs the best few at each decision. Refills,
   blind cards and Duel's bag are sampled, more of them as visits grow. The net's view of how lucky
   each sample was is taken out of its result, so a few samples go far.
4. Learning (`learning.py`, `training.py`). A position's target is the lambda-return, cut at the
   moves that explore, and shrunk a little at each move so that nobody dawdles. Each position is
   studied twice, by gradient descent, with larger steps for rare features.
"""
