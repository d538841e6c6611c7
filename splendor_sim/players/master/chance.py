"""Deals the cards that the player has not seen, for a look-ahead that goes past its own turn.

All its luck comes from what the player can see, so the same view always gives the same move.
"""

import numpy as np

from splendor_sim.engine.forking import mark_unseen
from splendor_sim.games.decks import lay
from splendor_sim.games.rules import card_for
from splendor_sim.games.state import LEVEL_COUNT, LEVEL_ROW, MARKET, MOST_CARDS, Block
from splendor_sim.players.master.features import is_face_down
from splendor_sim.players.master.memory import FACE_DOWN, Mind, Node
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import one
from splendor_sim.simd.streams import below, branch
from splendor_sim.simd.values import Mask, flags


@routine
def shuffle_unseen(block: Block, lane: int, mind: Mind) -> None:
    game, key = one(block, lane), np.uint64(mind.seed)
    for slot in range(MARKET):
        key = branch(key, game.cards[slot].number & 0xFF)
    mind.key = key = branch(key, game.progress.moves)
    for number in range(len(mind.is_unseen)):
        mind.is_unseen[number] = 0
    mark_unseen(block, lane, mind.is_unseen)
    for level in range(LEVEL_COUNT):
        mind.unseen[level].count = 0
    for number in range(1, MOST_CARDS + 1):
        if mind.is_unseen[number]:
            unseen = mind.unseen[block.house.printed[number].rows[LEVEL_ROW] - 1]
            place = below(key, -number, unseen.count + 1)
            unseen.cards[unseen.count] = unseen.cards[place]
            unseen.cards[place] = number
            unseen.count += 1


@kernel
def shows_cards(block: Block) -> Mask:
    """Where the next turn begins with a card that the player has not seen."""
    shown = flags(False)
    for slot in range(MARKET):
        shown |= is_face_down(block.cards[slot])
    for seat in range(block.house.players):
        for slot in range(block.house.reserve_limit):
            shown |= is_face_down(block.players[seat].reserve[slot]) & (block.progress.seat == seat)
    return shown & (block.progress.step == 0)


@kernel
def turn_up_cards(mind: Mind, node: Node, outcome: int) -> None:
    """In lane 0, the stand-ins in the market and in the reserve of the seat that moves next."""
    block = mind.trial[0]
    for slot in range(MARKET + block.house.reserve_limit):
        card = one(card_for(block, one(block, 0).progress.seat, slot), 0)
        if card.number & 0xFF >= FACE_DOWN:
            lay(block, _draw(mind, node, card.level, outcome), card)


@kernel
def _draw(mind: Mind, node: Node, level: int, outcome: int) -> int:
    """All edges of a node meet the same cards in the same order, so they compare fairly."""
    unseen = mind.unseen[level - 1]
    start = below(mind.key, node.parent, unseen.count) + outcome
    for skipped in range(unseen.count):
        number: int = unseen.cards[(start + skipped) % unseen.count]
        if not node.drawn[number >> 6] >> (number & 63) & 1:
            node.drawn[number >> 6] |= 1 << (number & 63)
            return number
    return 0
