"""Splendor, as the rest of the package sees it."""

import functools
import operator

import numpy as np

from splendor_sim.games import columns, template
from splendor_sim.games.columns import Column, column, ids_of, lookup
from splendor_sim.games.ruleset import Ruleset
from splendor_sim.games.splendor import state, turn
from splendor_sim.games.splendor.state import TOKEN_NAMES
from splendor_sim.games.splendor.views import SEEN, take_meaning
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import COLOURS, Row
from splendor_sim.variants.splendor.catalogue import CATALOGUE
from splendor_sim.variants.variant import Variant

_FEWEST_NOBLE_COLUMNS = 5
_TRUE = 0xFF


def cost_fields(card: Row) -> dict[str, int]:
    return {f"cost.{index}": card[colour] for index, colour in enumerate(COLOURS)}


def _card_fields(card: Row) -> dict[str, int]:
    return {"colour": COLOURS.index(card["bonus"]), **cost_fields(card)}


def _fill_template(block: Numbers, variant: Variant) -> None:
    template.fill_template(block, variant, state.Card, _card_fields)
    fill_bank_and_nobles(block, variant)


def fill_bank_and_nobles(block: Numbers, variant: Variant) -> None:
    block["supply"][:] = variant.rule("gems")
    block["supply"][:, state.GOLD] = variant.rule("gold") - sum(variant.rule("starting_gold"))
    for seat, gold in enumerate(variant.rule("starting_gold")):
        block["players"]["tokens"][0, seat, state.GOLD] = gold
    house, nobles = block["house"], variant.components("nobles")
    house["nobles"], house["nobles_in_set"] = variant.rule("nobles"), len(nobles)
    house["short_take"] = state.SHORT_TAKES.index(variant.rule("short_take"))
    house["stalemate_is_draw"] = variant.rule("stalemate") == "draw"
    house["noble_order"] = np.arange(state.NOBLES_IN_A_SET + 1)
    for index, noble in enumerate(nobles):
        fields = [index + 1, noble["points"], _TRUE, *(noble[colour] for colour in COLOURS)]
        house["printed_nobles"]["rows"][0, index, : len(fields)] = fields


def _noble_columns(variant: Variant) -> int:
    dealt: int = variant.rule("nobles")
    return max(dealt, _FEWEST_NOBLE_COLUMNS)


def in_play_column(variant: Variant, kind: str, dealt: int) -> Column:
    """A column with a bit set for the id of each tile of this kind that was dealt."""
    bit_of = lookup([0, *(1 << tile for tile in ids_of(variant, kind)[1:])], np.int64)
    # With no tiles the first slot is never filled, and its number 0 sets no bit.
    slots = tuple(f"{kind}.{slot}.number" for slot in range(max(dealt, 1)))
    return Column(
        f"{kind}_in_play",
        slots,
        lambda *numbers: functools.reduce(operator.or_, map(bit_of, numbers)),
    )


def _results(variant: Variant) -> list[Column]:
    return [
        *columns.result_columns(),
        column("nobles", "mover.prizes"),
        *columns.prize_columns("noble", _noble_columns(variant)),
        in_play_column(variant, "nobles", variant.rule("nobles")),
    ]


def _turn_log(variant: Variant) -> list[Column]:
    return [
        *columns.turn_columns(variant, TOKEN_NAMES),
        *columns.counts("taken", "turn.taken", COLOURS),
        *columns.choice_columns(turn.STEPS, variant, TOKEN_NAMES),
    ]


def _setup_log(variant: Variant) -> list[Column]:
    nobles = [
        columns.id_column(f"noble_{slot}", f"nobles.{slot}.number", variant, "nobles")
        for slot in range(variant.rule("nobles"))
    ]
    return [*columns.setup_columns(variant), *nobles]


def _state_log(variant: Variant) -> list[Column]:
    id_of = lookup(ids_of(variant, "nobles"))
    nobles = [
        Column(
            f"waiting_noble_{slot}",
            (f"nobles.{slot}.number", f"nobles.{slot}.waiting"),
            lambda numbers, waiting: id_of(np.where(waiting, numbers, 0)),
            nullable=True,
        )
        for slot in range(variant.rule("nobles"))
    ]
    return [*columns.state_columns(variant, TOKEN_NAMES), *nobles, column("nobles", "mover.prizes")]


RULESET = Ruleset(
    name="splendor",
    folders=("splendor",),
    title=CATALOGUE.title,
    rule_letters={0: "S", **state.EXPANSION_RULES},
    sequence_rule=6,
    tokens=TOKEN_NAMES,
    prize="noble",
    endings=state.ENDINGS,
    victories=(),
    first_prize_order=("noble_1_turn", "seat"),
    steps=turn.STEPS,
    take_meaning=take_meaning,
    seen=SEEN,
    state=state.State,
    block=state.Block,
    extents=lambda variant: {
        "players": variant.players,
        "market": sum(variant.market),
        "reserve_slots": variant.reserve_slots,
        "nobles": variant.rule("nobles"),
        "noble_columns": _noble_columns(variant),
    },
    fill_template=_fill_template,
    set_by_play=("deck_sizes", "turn", "cards", "nobles"),
    results=_results,
    turn_log=_turn_log,
    setup_log=_setup_log,
    state_log=_state_log,
)
