"""Splendor Duel, as the rest of the package sees it."""

import numpy as np

from splendor_sim.games import common
from splendor_sim.games.contract import Game
from splendor_sim.games.duel import state
from splendor_sim.games.duel import turn as kernels
from splendor_sim.games.duel.board import CELLS, LINE_COUNT, LINES, SIDE, SPIRAL
from splendor_sim.games.duel.state import TOKEN_NAMES, WORDS
from splendor_sim.games.duel.views import VIEWS
from splendor_sim.games.mechanics import Column, Mechanics, Numbers, column
from splendor_sim.games.state import COLOUR_NAMES, MARKET
from splendor_sim.language.words.duel import VOCABULARY
from splendor_sim.notation.duel.positions import DuelPositions
from splendor_sim.notation.duel.records import NOTATION
from splendor_sim.notation.duel.wording import DuelWording
from splendor_sim.players.rule_list.duel.choosing import TOKEN_WORTH_LIMIT
from splendor_sim.variants.catalogue import Row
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


def _furnish(table: Numbers, variant: Variant) -> None:
    common.furnish(table, variant, state.MARKET_SLOTS, state.Card, _card_fields)
    house, royals = table["house"], variant.components("royals")
    for name in ("target_crowns", "target_colour_points"):
        house[name] = variant.rule(name)
    house["royals"], house["has_privileges"] = len(royals), True
    for index, royal in enumerate(royals):
        house["royal_points"][0, index] = royal["points"]
        house["royal_abilities"][0, index] = WORDS.index(royal["ability"])
        table["royal_waiting"][0, index] = -1
    house["is_pearl"][0, state.PEARL] = 1
    _furnish_board(house)
    table["bag"] = np.array(state.TOKEN_COUNTS)[:, None]
    table["players"]["privileges"][0, 1] = variant.rule("starting_privileges")
    table["spare_privileges"] = state.PRIVILEGES - variant.rule("starting_privileges")
    table["players"]["prize_moves"] = -1


def _furnish_board(house: Numbers) -> None:
    house["spiral"] = SPIRAL
    house["cell_steps"] = np.argsort(SPIRAL)[:, None]
    house["cell_rows"], house["cell_columns"] = np.divmod(np.arange(CELLS)[:, None], SIDE)
    for number, (line, cells) in enumerate(zip(house["lines"][0], LINES, strict=True)):
        line["size"] = house["line_sizes"][0, number] = len(cells)
        line["cells"][: len(cells)] = cells
        line["shorter"] = LINES.index(cells[:-1] or cells)
        if len(cells) == state.LONGEST_LINE:
            house["lines"]["longer"][0, line["shorter"]] = number


def _results(variant: Variant) -> list[Column]:
    return [
        *common.result_columns(),
        column("crowns", "mover.crowns"),
        column("royals", "mover.prizes"),
        *common.prize_columns("royal", state.ROYALS_EACH),
        *(
            column(f"royal_{nth + 1}_move", f"mover.prize_moves.{nth}", nullable=True)
            for nth in range(state.ROYALS_EACH)
        ),
        *(
            column(f"won_by_{name}", f"mover.won_by.{index}", decode=lambda won: won > 0)
            for index, name in enumerate(state.VICTORIES)
        ),
    ]


def _from_one(name: str, field: str, words: tuple[str, ...] = ()) -> Column:
    return column(name, field, decode=lambda stored: stored - 1, nullable=True, words=words)


def _each_from_one(name: str, field: str, count: int, words: tuple[str, ...] = ()) -> list[Column]:
    return [_from_one(f"{name}_{nth + 1}", f"{field}.{nth}", words) for nth in range(count)]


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
        *common.turn_columns(variant, TOKEN_NAMES),
        column("crowns", "mover.crowns"),
        column("privileges", "mover.privileges"),
        *_each_from_one("privilege_cell", "turn.privilege_cells", state.PRIVILEGES),
        *_each_from_one("cell", "turn.cells", state.LONGEST_LINE),
        _from_one("joker", "turn.joker", COLOUR_NAMES),
        _from_one("ability_cell", "turn.ability_cell"),
        *_each_from_one("stolen", "turn.stolen", state.MOST_STEALS, TOKEN_NAMES),
        *(
            common.id_column(f"royal_{nth + 1}", f"turn.royals.{nth}", variant, "royals")
            for nth in range(state.ROYALS_EACH)
        ),
        column("replenished", "turn.tokens_drawn"),
        *map(_replenished, range(CELLS)),
    ]


def _setup_log(variant: Variant) -> list[Column]:
    board = [_from_one(f"board_{cell}", f"board.{cell}", TOKEN_NAMES) for cell in range(CELLS)]
    return [*common.market_columns(variant), *board]


def _ranges(variant: Variant) -> dict[str, tuple[int, int]]:
    line_worth = state.LONGEST_LINE * TOKEN_WORTH_LIMIT
    return {
        **common.ranges(variant, TOKEN_NAMES, state.MOST_OF_A_KIND),
        "privileges": (0, state.PRIVILEGES),
        "crowns": (0, max(card["crowns"] for card in variant.components("cards"))),
        "line worth": (-line_worth, line_worth),
    }


GAME = Game(
    name="duel",
    title=CATALOGUE.title,
    catalogue=CATALOGUE,
    vocabulary=VOCABULARY,
    mechanics=Mechanics(
        kernels=kernels.__name__,
        table=state.Table,
        steps=kernels.STEPS,
        rule_letter="D",
        tokens=TOKEN_NAMES,
        market=state.MARKET_SLOTS,
        prizes="royals",
        scopes=lambda variant: {
            **common.scopes(variant, TOKEN_NAMES),
            "board": 1,
            "line": LINE_COUNT,
            "cell": CELLS,
            "royal": len(variant.components("royals")),
        },
        ranges=_ranges,
        extents=lambda variant: {
            "market": MARKET,
            "reserve_limit": variant.rule("reserve_limit"),
            "royals": len(variant.components("royals")),
        },
        furnish=_furnish,
        at_start=(
            "progress",
            "supply",
            "players",
            "board",
            "bag",
            "spare_privileges",
            "royal_waiting",
        ),
        in_play=("deck_sizes", "turn", "plan", "cards"),
        results=_results,
        turn_log=_turn_log,
        setup_log=_setup_log,
    ),
    notation=NOTATION,
    positions=DuelPositions(),
    wording=DuelWording(),
    views=VIEWS,
    endings=state.ENDINGS,
    victories=state.VICTORIES,
    prize="royal",
    first_prize_order=("royal_1_move",),
)
