"""Splendor Duel, as the rest of the package sees it."""

import numpy as np

from splendor_sim.games import columns, template
from splendor_sim.games.columns import Column, column
from splendor_sim.games.duel import state, turn
from splendor_sim.games.duel.board import CELLS, LINES, SPIRAL
from splendor_sim.games.duel.state import TOKEN_NAMES, WORDS
from splendor_sim.games.duel.views import SEEN, take_meaning
from splendor_sim.games.ruleset import Ruleset
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import COLOURS, Row
from splendor_sim.variants.duel.catalogue import CATALOGUE
from splendor_sim.variants.variant import Variant


def _card_fields(card: Row) -> dict[str, int]:
    return {
        "colour": WORDS.index(card["bonus"]),
        "ability": WORDS.index(card["ability"]),
        "bonus_count": card["bonus_count"],
        "crowns": card["crowns"],
        **{f"cost.{index}": card[kind] for index, kind in enumerate(TOKEN_NAMES[: state.PLAIN])},
    }


def _fill_template(block: Numbers, variant: Variant) -> None:
    template.fill_template(block, variant, state.Card, _card_fields)
    house, royals = block["house"], variant.components("royals")
    for name in ("target_crowns", "target_colour_points"):
        house[name] = variant.rule(name)
    house["royals"] = len(royals)
    for index, royal in enumerate(royals):
        house["royal_points"][0, index] = royal["points"]
        house["royal_abilities"][0, index] = WORDS.index(royal["ability"])
        block["royal_waiting"][0, index] = -1
    _fill_board(house)
    block["bag"] = np.array(state.TOKEN_COUNTS)[:, None]
    block["players"]["privileges"][0, 1] = variant.rule("starting_privileges")
    block["spare_privileges"] = state.PRIVILEGES - variant.rule("starting_privileges")
    block["players"]["prize_moves"] = -1


def _fill_board(house: Numbers) -> None:
    house["spiral"] = SPIRAL
    for number, (line, cells) in enumerate(zip(house["lines"][0], LINES, strict=True)):
        line["size"] = len(cells)
        line["cells"] = cells + cells[-1:] * (state.LONGEST_LINE - len(cells))
        line["shorter"] = LINES.index(cells[:-1] or cells)
        if len(cells) == state.LONGEST_LINE:
            house["lines"]["longer"][0, line["shorter"]] = number


def _results(variant: Variant) -> list[Column]:
    return [
        *columns.result_columns(),
        column("crowns", "mover.crowns"),
        column("royals", "mover.prizes"),
        *columns.prize_columns("royal", state.ROYALS_EACH),
        *(
            column(f"royal_{nth + 1}_move", f"mover.prize_moves.{nth}", nullable=True)
            for nth in range(state.ROYALS_EACH)
        ),
        *(
            column(f"won_by_{name}", f"mover.won_by.{index}", decode=lambda won: won > 0)
            for index, name in enumerate(state.VICTORIES)
        ),
    ]


def _replenished(nth: int) -> Column:
    return Column(
        f"replenished_{nth + 1}",
        ("turn.tokens_drawn", f"drawn.{nth}"),
        lambda count, kind: np.where(count > nth, kind, np.int16(-1)),
        nullable=True,
        words=TOKEN_NAMES,
    )


def _turn_log(variant: Variant) -> list[Column]:
    return [
        *columns.turn_columns(variant, TOKEN_NAMES),
        column("crowns", "mover.crowns"),
        column("privileges", "mover.privileges"),
        *columns.choice_columns(turn.STEPS, variant, TOKEN_NAMES),
        column("replenished", "turn.tokens_drawn"),
        *map(_replenished, range(CELLS)),
    ]


def _board() -> list[Column]:
    return [
        columns.index_column(f"board_{cell}", f"board.{cell}", TOKEN_NAMES) for cell in range(CELLS)
    ]


def _setup_log(variant: Variant) -> list[Column]:
    return [*columns.setup_columns(variant), *_board()]


def _waiting_royal(slot: int, royal: Row) -> Column:
    return column(
        f"waiting_royal_{slot}",
        f"royal_waiting.{slot}",
        decode=lambda waiting: np.where(waiting, np.int16(royal["id"]), np.int16(-1)),
        nullable=True,
    )


def _state_log(variant: Variant) -> list[Column]:
    return [
        *columns.state_columns(variant, TOKEN_NAMES),
        *(_waiting_royal(*each) for each in enumerate(variant.components("royals"))),
        *_board(),
        *columns.counts("bag", "bag", TOKEN_NAMES),
        *(column(name, f"mover.{name}") for name in ("crowns", "privileges")),
        *columns.counts("points", "mover.colour_points", COLOURS),
        column("royals", "mover.prizes"),
    ]


RULESET = Ruleset(
    name="duel",
    folders=("duel",),
    title=CATALOGUE.title,
    rule_letters={0: "D"},
    sequence_rule=7,
    tokens=TOKEN_NAMES,
    prize="royal",
    endings=state.ENDINGS,
    victories=state.VICTORIES,
    first_prize_order=("royal_1_move",),
    steps=turn.STEPS,
    take_meaning=take_meaning,
    seen=SEEN,
    state=state.State,
    block=state.Block,
    extents=lambda variant: {
        "market": sum(variant.market),
        "reserve_slots": variant.reserve_slots,
        "royals": len(variant.components("royals")),
    },
    fill_template=_fill_template,
    set_by_play=("deck_sizes", "turn", "cards", "drawn"),
    results=_results,
    turn_log=_turn_log,
    setup_log=_setup_log,
    state_log=_state_log,
    spiral=SPIRAL,
    gambles=frozenset({"replenish"}),
)
