"""The parts of a game's description that Splendor and Duel have in common."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from splendor_sim.games import rules
from splendor_sim.games.mechanics import (
    Column,
    Kernel,
    Menu,
    Numbers,
    Option,
    Step,
    column,
    ids_of,
    lookup,
)
from splendor_sim.games.state import (
    BLIND,
    BUY,
    COLOUR_NAMES,
    LEVELS,
    MARKET,
    NO_PLACE,
    PASS,
    RESERVE,
    SLOTS,
    TAKE,
    Card,
    Secrets,
)
from splendor_sim.language.vocabulary import TABLE
from splendor_sim.players.rule_list import planning
from splendor_sim.players.rule_list.features import FAR
from splendor_sim.simd.layout import locate, view
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.catalogue import Row
from splendor_sim.variants.variant import Variant

ACTION_NAMES = ("pass", "buy", "reserve", "take")
_ACTION_OF_KIND = (0, 1, 2, 2, 3, 3)

START = Step("start", rules.always, rules.start_turn, rules.no_fault, planning.choose_nothing)
MOVE_CARDS = Step(
    "draw", rules.card_moves, rules.move_cards, rules.no_fault, planning.choose_nothing
)
DECLINE = Option(PASS, 0)


def one_of(count: int, or_none: bool = False) -> Menu:
    return lambda _: [*(Option(TAKE, index, 1) for index in range(count)), *[DECLINE] * or_none]


def keep_step(fault: Kernel, kinds: int) -> Step:
    options = one_of(kinds, or_none=True)
    return Step("keep", rules.could_keep, rules.keep_token, fault, planning.choose_keep, options)


def return_step(fault: Kernel, kinds: int) -> Step:
    options = one_of(kinds)
    return Step(
        "return", rules.over_limit, rules.return_token, fault, planning.choose_return, options
    )


def card_options(variant: Variant) -> list[Option]:
    return [
        *(Option(BUY, slot, 1) for slot in range(MARKET + variant.rule("reserve_limit"))),
        *(Option(RESERVE, slot, 2) for slot in range(MARKET)),
        *(Option(BLIND, level, 2) for level in range(LEVELS)),
    ]


def scopes(variant: Variant, tokens: Sequence[str]) -> dict[str, int]:
    cards = MARKET + variant.rule("reserve_limit")
    return {TABLE: 1, "card": cards, "deck": LEVELS, "token": len(tokens)}


def ranges(variant: Variant, tokens: Sequence[str], most_held: int) -> dict[str, tuple[int, int]]:
    """`most_held` is the most tokens of one kind that exist."""
    cards = variant.components("cards")
    costs = [[card[kind] for kind in tokens[:-1]] for card in cards]
    largest_cost, most_held = max(map(max, costs)), most_held + 2
    bonus = max(
        sum(card.get("bonus_count", 1) for card in cards if card["bonus"] in (colour, "joker"))
        for colour in COLOUR_NAMES
    )
    return {
        "flag": (0, 1),
        "few": (0, 10),
        "slots": (0, SLOTS),
        "far": (0, FAR),
        "byte": (-127, 127),
        "turns": (0, variant.rule("max_turns")),
        "cards": (0, len(cards)),
        "card points": (0, max(card["points"] for card in cards)),
        "cost": (0, max(map(sum, costs))),
        "one cost": (0, largest_cost),
        "bonus": (0, bonus),
        "held": (0, most_held),
        "wanted": (-most_held, largest_cost),
        "target": (0, variant.rule("target_points")),
        "percent": (0, 100),
    }


def furnish(
    table: Numbers,
    variant: Variant,
    market: Sequence[int],
    layout: type[Card],
    describe: Callable[[Row], Mapping[str, int]],
) -> None:
    """`describe` gives the fields of a card that are the game's own."""
    house, secrets = table["house"], table["secrets"]
    house["players"] = house["seats"] = variant.players
    for name in ("max_turns", "target_points", "token_limit", "reserve_limit"):
        house[name] = variant.rule(name)
    house["counting"] = np.arange(house["counting"].shape[1])[:, None]
    house["levels"] = house["counting"][:, 1 : LEVELS + 1]
    house["in_reserve"][:, MARKET:] = 1
    house["is_gold"][:, table["supply"].shape[1] - 1] = 1
    cards = variant.components("cards")
    for number, card in enumerate(cards, 1):
        fields = {"number": number, "level": card["level"], "points": card["points"]}
        for field, value in {**fields, **describe(card)}.items():
            house["printed"]["rows"][0, number, locate(layout, field).offset // WIDTH] = value
    levels = np.array([card["level"] for card in cards])
    sizes = np.bincount(levels - 1, minlength=LEVELS)
    house["deck_starts"] = np.cumsum(sizes) - sizes
    dealt = np.concatenate(
        [size - np.arange(slots) for size, slots in zip(sizes, market, strict=True)]
    )
    house["sizes_when_dealt"] = np.maximum(dealt, 0)
    tops = np.repeat(house["deck_starts"][0], market) + dealt - 1
    house["tops_when_dealt"] = np.where(dealt > 0, tops, NO_PLACE)
    house["sizes_after_deal"] = np.maximum(sizes - market, 0)
    house["level_starts"] = np.cumsum(market) - market
    house["secret_rows"] = -(-locate(Secrets, f"cards.{len(cards)}").offset // WIDTH)
    secrets["sizes"] = sizes
    secrets["cards"][..., : len(cards)] = np.argsort(levels, kind="stable") + 1
    view(table, "players.*.prize_ids")[:] = view(table, "players.*.prize_turns")[:] = -1


def counts(prefix: str, field: str, names: Sequence[str]) -> list[Column]:
    return [column(f"{prefix}_{name}", f"{field}.{index}") for index, name in enumerate(names)]


def result_columns() -> list[Column]:
    return [
        *(column(name, f"mover.{name}") for name in ("points", "turns", "cards")),
        *counts("cards_level", "mover.by_level", ["1", "2", "3"]),
        *counts("bonus", "mover.bonus", COLOUR_NAMES),
        column("reserves", "mover.reserves"),
    ]


def prize_columns(prize: str, count: int) -> list[Column]:
    return [
        column(f"{prize}_{nth + 1}{suffix}", f"mover.{field}.{nth}", nullable=True)
        for nth in range(count)
        for suffix, field in (("", "prize_ids"), ("_turn", "prize_turns"))
    ]


def id_column(name: str, field: str, variant: Variant, kind: str) -> Column:
    return column(name, field, decode=lookup(ids_of(variant, kind)), nullable=True)


def turn_columns(variant: Variant, tokens: Sequence[str]) -> list[Column]:
    return [
        column("move", "progress.moves"),
        column("turn", "mover.turns"),
        column("action", "turn.action", decode=lookup(_ACTION_OF_KIND), words=ACTION_NAMES),
        id_column("card", "turn.card", variant, "cards"),
        column("blind", "turn.action", decode=lambda kinds: kinds == BLIND),
        id_column("revealed", "turn.revealed", variant, "cards"),
        *counts("paid", "turn.paid", tokens),
        *counts("returned", "turn.returned", tokens),
        column("rule", "plan.rule", nullable=True),
        column("aim_rule", "plan.aim_rule", nullable=True),
        *(column(name, f"mover.{name}") for name in ("points", "cards", "reserved")),
        *counts("held", "mover.tokens", tokens),
    ]


def market_columns(variant: Variant) -> list[Column]:
    return [
        id_column(f"market_{slot}", f"cards.{slot}.number", variant, "cards")
        for slot in range(MARKET)
    ]
