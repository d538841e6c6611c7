"""Splendor, as the rest of the package sees it."""

import functools
import operator

import numpy as np

from splendor_sim.games import common
from splendor_sim.games.contract import Game
from splendor_sim.games.mechanics import Column, Mechanics, Numbers, column, ids_of, lookup
from splendor_sim.games.splendor import state
from splendor_sim.games.splendor import turn as kernels
from splendor_sim.games.splendor.state import TOKEN_NAMES
from splendor_sim.games.splendor.views import VIEWS
from splendor_sim.games.state import COLOUR_NAMES, MARKET
from splendor_sim.language.words.splendor import VOCABULARY
from splendor_sim.notation.splendor.positions import SplendorPositions
from splendor_sim.notation.splendor.records import NOTATION
from splendor_sim.notation.splendor.wording import SplendorWording
from splendor_sim.variants.catalogue import Row
from splendor_sim.variants.splendor.catalogue import CATALOGUE
from splendor_sim.variants.variant import Variant

_FEWEST_NOBLE_COLUMNS = 5
_TRUE = 0xFF


def _card_fields(card: Row) -> dict[str, int]:
    costs = {f"cost.{index}": card[colour] for index, colour in enumerate(COLOUR_NAMES)}
    return {"colour": COLOUR_NAMES.index(card["bonus"]), **costs}


def _furnish(table: Numbers, variant: Variant) -> None:
    common.furnish(table, variant, state.MARKET_SLOTS, state.Card, _card_fields)
    table["supply"][:] = variant.rule("gems")
    table["supply"][:, state.GOLD] = variant.rule("gold")
    house, nobles = table["house"], variant.components("nobles")
    house["nobles"], house["nobles_in_set"] = variant.rule("nobles"), len(nobles)
    house["short_take"] = state.SHORT_TAKES.index(variant.rule("short_take"))
    house["stalemate_is_draw"] = variant.rule("stalemate") == "draw"
    house["noble_order"] = np.arange(state.NOBLES_IN_A_SET + 1)
    for index, noble in enumerate(nobles):
        fields = [index + 1, noble["points"], _TRUE, *(noble[colour] for colour in COLOUR_NAMES)]
        house["printed_nobles"]["rows"][0, index, : len(fields)] = fields


def _noble_columns(variant: Variant) -> int:
    dealt: int = variant.rule("nobles")
    return max(dealt, _FEWEST_NOBLE_COLUMNS)


def _results(variant: Variant) -> list[Column]:
    dealt = variant.rule("nobles")
    bit_of = lookup([0, *(1 << noble for noble in ids_of(variant, "nobles")[1:])], np.int64)
    # With no nobles the first slot is never filled, and its number 0 sets no bit.
    slots = tuple(f"nobles.{slot}.number" for slot in range(max(dealt, 1)))
    return [
        *common.result_columns(),
        column("nobles", "mover.prizes"),
        *common.prize_columns("noble", _noble_columns(variant)),
        Column(
            "nobles_in_play",
            slots,
            lambda *numbers: functools.reduce(operator.or_, map(bit_of, numbers)),
        ),
    ]


def _turn_log(variant: Variant) -> list[Column]:
    return [
        *common.turn_columns(variant, TOKEN_NAMES),
        *common.counts("taken", "turn.taken", COLOUR_NAMES),
        common.id_column("noble", "turn.noble", variant, "nobles"),
    ]


def _setup_log(variant: Variant) -> list[Column]:
    nobles = [
        common.id_column(f"noble_{slot}", f"nobles.{slot}.number", variant, "nobles")
        for slot in range(variant.rule("nobles"))
    ]
    return [*common.market_columns(variant), *nobles]


def _ranges(variant: Variant) -> dict[str, tuple[int, int]]:
    most_held = max(variant.rule("gems"), variant.rule("gold"))
    return {**common.ranges(variant, TOKEN_NAMES, most_held), "nobles": (0, variant.rule("nobles"))}


GAME = Game(
    name="splendor",
    title=CATALOGUE.title,
    catalogue=CATALOGUE,
    vocabulary=VOCABULARY,
    mechanics=Mechanics(
        kernels=kernels.__name__,
        table=state.Table,
        steps=kernels.STEPS,
        rule_letter="S",
        tokens=TOKEN_NAMES,
        market=state.MARKET_SLOTS,
        prizes="nobles",
        scopes=lambda variant: {
            **common.scopes(variant, TOKEN_NAMES),
            "noble": max(variant.rule("nobles"), 1),
        },
        ranges=_ranges,
        extents=lambda variant: {
            "players": variant.players,
            "market": MARKET,
            "reserve_limit": variant.rule("reserve_limit"),
            "nobles": variant.rule("nobles"),
            "noble_columns": _noble_columns(variant),
        },
        furnish=_furnish,
        at_start=("progress", "supply", "players", "passes", "last_round"),
        in_play=("deck_sizes", "turn", "plan", "cards", "nobles"),
        results=_results,
        turn_log=_turn_log,
        setup_log=_setup_log,
    ),
    notation=NOTATION,
    positions=SplendorPositions(),
    wording=SplendorWording(),
    views=VIEWS,
    endings=state.ENDINGS,
    victories=(),
    prize="noble",
    first_prize_order=("noble_1_turn", "seat"),
)
