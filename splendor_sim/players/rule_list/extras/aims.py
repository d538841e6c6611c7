"""Kernels for the second aim, for the memory of aims, and for the colours that cards cost."""

from splendor_sim.games.rules import missing, mover
from splendor_sim.games.state import COLOUR_COUNT
from splendor_sim.language.words.extras import NO_COLOUR
from splendor_sim.players.rule_list.features import best_colour, help_towards, spending_from, want
from splendor_sim.players.rule_list.memory import Block
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array
from splendor_sim.simd.values import Lanes, Mask, masked, maximum, small, where


@kernel
def second_aim_cards(block: Block) -> None:
    features, aim = block.features, block.plan.second_aim
    help_towards(block, aim, features.helps_second_aim)
    spending_from(block, aim, features.spends_second_aim)
    for slot in range(block.slots):
        features.is_second_aim[slot] = block.plan.second_aim_slot == slot
    features.second_aim_missing = missing(aim, mover(block))


@kernel
def second_aim_wants(block: Block) -> None:
    want(block, block.plan.second_aim, block.features.second_aim_wanted)


@kernel
def forget_aims(block: Block, games: Mask) -> None:
    remembered = block.plan.remembered[block.seat]
    remembered.aim = masked(~games, remembered.aim)
    remembered.second_aim = masked(~games, remembered.second_aim)


@kernel
def remember_aims(block: Block, games: Mask) -> None:
    """By the card's number, as it may move to the reserve. A turn with no aim changes nothing."""
    plan, remembered = block.plan, block.plan.remembered[block.seat]
    for slot in range(block.slots):
        number = block.cards[slot].number
        remembered.aim = where(games & (plan.aim_slot == slot), number, remembered.aim)
        is_second = games & (plan.second_aim_slot == slot)
        remembered.second_aim = where(is_second, number, remembered.second_aim)


@kernel
def past_aims(block: Block) -> None:
    features, remembered = block.features, block.plan.remembered[block.seat]
    for slot in range(block.slots):
        card = block.cards[slot]
        features.was_aim[slot] = (card.level > 0) & (card.number == remembered.aim)
        features.was_second_aim[slot] = (card.level > 0) & (card.number == remembered.second_aim)


@routine
def _dearest_colour(block: Block, cost: Array[Lanes]) -> Lanes:
    any_gem = small(0)
    for colour in range(COLOUR_COUNT):
        any_gem |= cost[colour]
    return where(any_gem > 0, best_colour(block, cost), NO_COLOUR)


@kernel
def aim_colours(block: Block) -> None:
    block.features.aim_colour = _dearest_colour(block, block.plan.aim)
    block.features.second_aim_colour = _dearest_colour(block, block.plan.second_aim)


@kernel
def cost_colours(block: Block) -> None:
    colours, partners = block.features.cost_colour, block.features.partner_points
    for slot in range(block.slots):
        colours[slot], partners[slot] = _dearest_colour(block, block.cards[slot].cost), 0
        for earlier in range(slot):
            alike = colours[earlier] == colours[slot]
            partners[earlier] = maximum(partners[earlier], masked(alike, block.cards[slot].points))
            partners[slot] = maximum(partners[slot], masked(alike, block.cards[earlier].points))


KERNELS = (second_aim_cards, second_aim_wants, past_aims, aim_colours, cost_colours)
READING_THE_PLAN = (second_aim_cards, second_aim_wants, past_aims, aim_colours)
