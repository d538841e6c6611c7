"""Uses what rules cannot: the cost of every card on offer, set against every other.

It buys the card whose bonus helps most with the others, and leaves other turns to the defaults.
It plays both games:  splendor-sim compare strategies/planner.py greedy
"""

import numpy as np

PARAMETERS = {"foresight": 1}


def choose_action(games):
    card, state, options = games.card, games.state, games.options
    prices = np.maximum(state.costs - state.bonuses[:, :1], 0)  # game, card, colour
    urgency = card.points / (1 + card.missing)
    # For each colour, how much one more bonus would help with the other cards.
    relief = np.einsum("gc,gck->gk", urgency, prices > 0)
    gives = card.colour[:, :, None] == np.arange(prices.shape[2])
    helps = np.einsum("gk,gck->gc", relief, gives)
    worth = 4 * card.gain - card.price + games.parameters["foresight"] * helps
    return games.best(options.score(card=worth), where=options.kind == "buy")
