"""The `search` player, which weighs moves by playing games out.

1. Candidates (`engine/moves.py`). Every distinct action, less takes that a larger take includes.
   In Duel also the replenish, purchases that need privileges, and one privilege before the rule
   list's next move. After a replenish it searches again. With very few rollouts it keeps only as
   many candidates as it can try.
2. Successive halving (`halving.py`). The rollouts are split evenly between rounds, and all
   candidates meet the same hidden cards and refills. A playout's score counts the final lead and
   the speed of the win too, since wins alone are noisy and let a winner dawdle. The rule list's own
   move stays to the last round, and has the benefit of the doubt.
3. Later choices (`kind.py`), such as the noble or the tokens to return, each get a smaller search
   of their own.
"""
