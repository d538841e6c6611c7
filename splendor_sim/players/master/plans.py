"""What both games use to find a seat's best plans of one or two cards.

A net that adds up single cards cannot see that two of them need the same tokens, or that one helps
to pay for the other. To try every pair would take too long, so a plan's second card is one of the
seat's few most promising ones: its targets.
"""

from typing import Any

from splendor_sim.games.state import SLOTS, Block, Player
from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.layout import Array, Layout, array, rows
from splendor_sim.simd.values import Lanes, excess, masked, maximum, small, where

TARGETS = 5


class PlannedCard(Layout):
    """What a plan needs to know about a card. Each game adds its rewards."""

    slot: Lanes
    rank: Lanes
    """How promising it is as a second card, or 0 if it is none."""
    colour: Lanes
    points: Lanes
    needs: Array[Lanes]
    """Its price in each kind of token."""


class Merits(Layout):
    """How good a seat's best plan is: of all, with each slot first, and with each target second."""

    best: Lanes
    as_first: Array[Lanes] = array(SLOTS)
    as_second: Array[Lanes] = array(TARGETS)
    targets: Array[Lanes] = array(TARGETS)
    """The slot of each target."""


@kernel
def pick_targets(block: Block, prospects: Any) -> None:
    """Copies the cards of the highest ranks to `prospects.targets`, and zeroes those ranks."""
    for nth in range(TARGETS):
        best = chosen = small(0)
        for slot in range(block.house.slots):
            rank = prospects.cards[slot].planned.rank
            best, chosen = maximum(best, rank), where(rank > best, slot, chosen)
        target = rows(prospects.targets[nth])
        for field in range(len(target)):
            value = small(0)
            for slot in range(block.house.slots):
                is_chosen = chosen == block.house.counting[slot]
                value |= masked(is_chosen, rows(prospects.cards[slot].planned)[field])
            target[field] = value
        for slot in range(block.house.slots):
            card = prospects.cards[slot].planned
            card.rank = masked(chosen != block.house.counting[slot], card.rank)


@kernel
def lack_for_both(
    first: PlannedCard, bonuses: Lanes, second: PlannedCard, player: Player, kind: int
) -> Lanes:
    """The tokens of one kind that a player lacks for two cards, if the first gives `bonuses`."""
    later = excess(second.needs[kind], masked(first.colour == kind, bonuses))
    return excess(first.needs[kind] + later, player.tokens[kind])


@kernel
def note_merit(merits: Merits, slot: int, nth: int, target: PlannedCard, merit: Lanes) -> None:
    """Counts in a plan to buy a slot's card and then the nth target, or if that is -1, no other."""
    merits.best = maximum(merits.best, merit)
    merits.as_first[slot] = maximum(merits.as_first[slot], merit)
    if nth >= 0:
        merits.as_second[nth], merits.targets[nth] = (
            maximum(merits.as_second[nth], merit),
            target.slot,
        )
