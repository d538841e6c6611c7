"""The policy net, which guesses cheaply which options the value net would rate best.

    policy_embeddings   (features, 32)   The rows of a position and of one option are added up.
    policy_output       (32,)            After a ReLU, they give the option's logit.

A softmax of the logits is each option's chance of being the best. The features are the same in both
games, and `search/shortlist.py` works them out. A change needs a new weights format.
"""

from splendor_sim.games.state import COLOUR_COUNT, MOST_OPTIONS, MOST_STEPS, PAIR, SLOTS
from splendor_sim.players.master.net.features import SCORES, Tables
from splendor_sim.players.master.net.network import FeatureList
from splendor_sim.players.master.plans import Merits
from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.layout import Array, Byte, Layout, Pointer, array
from splendor_sim.simd.values import WIDTH, Half, Lanes, Mask, Wide

FEATURES = 10
"""So many describe a position, and so many an option."""
ROLES = 4
"""The most steps of a turn that have a shortlist. A step's place among them is its role."""
WORTHS = 8
"""A card's worth is graded from 0 to 7, which is for a card that wins."""
LOGIT_SCALE = 16
"""Logits are compared as whole numbers of 1/16ths."""
TOKEN_KINDS = COLOUR_COUNT + 2

_TABLES = Tables()
SCORE = _TABLES.add(SCORES)
RIVALS_SCORE = _TABLES.add(SCORES)
HAND = _TABLES.add(4, 14)
RESERVES = _TABLES.add(4, 4, 3)
CARDS_OWNED = _TABLES.add(26)
AFFORDABLE = _TABLES.add(WORTHS + 1, WORTHS + 1)
SUPPLY = _TABLES.add(24)
NEARLY_AFFORDABLE = _TABLES.add(WORTHS + 1, 12)
FINISH = _TABLES.add(9, 9)
SEAT = _TABLES.add(4, 2)
FIRST_OPTION_ROW = _TABLES.size
KIND = _TABLES.add(ROLES, PAIR + 1, 26)
_PURPOSES = ROLES + 1  # A card is picked to buy, to reserve, or for a later role.
CARD_MISSING = _TABLES.add(_PURPOSES, WORTHS, 10)
CARD_PRICE = _TABLES.add(_PURPOSES, WORTHS, 15)
CARD_COST = _TABLES.add(_PURPOSES, 4, 6, 5)
CARD_CONTEST = _TABLES.add(_PURPOSES, WORTHS, 8)
CARD_BONUS = _TABLES.add(_PURPOSES, 6, 8)
CARD_PLAN = _TABLES.add(_PURPOSES, 12, 12)
CARD_RIVALS_PLAN = _TABLES.add(_PURPOSES, 12, 4)
TOKEN = _TABLES.add(4, 2, 6, 3, 5)
TOKEN_COUNT = _TABLES.add(5, 10)
TOKEN_PLAN = _TABLES.add(2, 6, 6)
HELD = _TABLES.add(2, 8, 8)
NEXT_PURCHASE = _TABLES.add(2, WORTHS + 1, WORTHS + 1)
PROGRESS = _TABLES.add(2, 13, 16)
POLICY_ROWS = _TABLES.size


class PolicyRow(Layout):
    units: Half


class Description(FeatureList):
    rows: Array[Wide] = array(FEATURES)


class CardOnOffer(Layout):
    """What a card means to the mover, and to the rival who is nearest to it."""

    for_sale: Mask
    missing: Lanes
    worth: Lanes
    rival_missing: Lanes
    rival_worth: Lanes
    as_first: Lanes
    as_second: Lanes
    to_rival: Lanes
    """How much worse than the best plan the best is that starts with it, that ends with it, and
    for a rival that has it in."""


class KindOfToken(Layout):
    """What a kind of token means to the mover."""

    feature: Wide
    """Its row of TOKEN, if none is taken."""
    for_first: Lanes
    for_second: Lanes
    """How many the two cards of the best plan lack."""


class Policy(Layout):
    """The policy net at work on up to 64 positions: its weights, settings, inputs and results."""

    rows: Pointer[PolicyRow]
    """The embeddings, and after them the output weights."""
    roles: Array[Byte] = array(MOST_STEPS)
    """For each step, 1 + its role, or 0 if it has no shortlist."""
    most: int
    """The longest shortlist, ties apart, or 0 if the weights have no policy to trust."""
    margin: int
    """How far a shortlisted option's logit may be below the best."""
    is_learning: int
    """If set, options are described, for the policy to learn from, and none is dropped."""
    position: Description
    options: Array[Description] = array(ROLES * MOST_OPTIONS)
    sums: Array[Half] = array(WIDTH)
    """For each lane, the sum of its position's rows."""
    logits: Array[Wide] = array(MOST_OPTIONS)
    numbers: Array[Byte] = array(MOST_OPTIONS)
    """The option that each of `logits` is for."""
    cards: Array[CardOnOffer] = array(SLOTS)
    merits: Merits
    finish: Lanes
    rivals_finish: Lanes
    """In how many turns the mover and the quickest rival could win."""
    wanted: Array[Lanes] = array(TOKEN_KINDS)
    rivals_want: Array[Lanes] = array(TOKEN_KINDS)
    """How much each kind of token is needed for the cards within reach."""
    tokens: Array[KindOfToken] = array(TOKEN_KINDS)
    taken: Array[Lanes] = array(TOKEN_KINDS)
    """The tokens that the option at hand takes."""
    means: Array[Lanes] = array(TOKEN_KINDS)
    """The mover's bonuses and tokens after it."""
    promise: Lanes
    reach: Lanes
    """Before any option: how good the best card within reach is, and all of them together."""


@kernel
def summed_rows(rows: Array[PolicyRow], features: Array[int]) -> Half:
    total = rows[features[0]].units
    for nth in range(1, FEATURES):
        total += rows[features[nth]].units
    return total
