"""Buys the best bargain, or else takes the tokens that the nearest good cards lack.

It plays both games:  splendor-sim compare strategies/bargain_hunter.py greedy
"""

import numpy as np

PARAMETERS = {"greed": 3}


def choose_action(games):
    card, token, options = games.card, games.token, games.options
    bargain = games.parameters["greed"] * card.gain - card.price + card.demand / 2
    need = 1 + token.near_demand + 10 * np.clip(token.wanted, 0, 1)
    take = games.best(options.score(token=need), where=options.kind == "take")
    return games.best(options.score(card=bargain), where=options.kind == "buy", otherwise=take)
