"""Splendor with modules or card powers, as the rest of the package sees it."""

import functools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from splendor_sim.games import columns, template
from splendor_sim.games.columns import Column, column, id_column, index_column
from splendor_sim.games.ruleset import Ruleset
from splendor_sim.games.splendor import ruleset as base
from splendor_sim.games.splendor.expansions import state, turn
from splendor_sim.games.splendor.expansions.views import SEEN
from splendor_sim.games.splendor.state import GOLD, NO_COLOUR, TOKEN_NAMES
from splendor_sim.games.state import Secrets
from splendor_sim.simd import layout
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.catalogue import COLOURS, Row, deck_of
from splendor_sim.variants.splendor.expansions import FREE_LEVELS, POWERS, most_gained
from splendor_sim.variants.variant import Variant

_COLOUR_CODES = {name: code for code, name in enumerate(COLOURS)} | {
    "copy": state.COPY,
    "none": NO_COLOUR,
}


def _card_fields(card: Row) -> dict[str, int]:
    return {
        **base.cost_fields(card),
        "colour": GOLD if card["ability"] == "two_gold" else _COLOUR_CODES[card["bonus"]],
        "deck": deck_of(card),
        "bonuses": card["bonus_count"],
        "free_level": FREE_LEVELS.get(card["ability"], 0),
        "discards": ("none", *COLOURS).index(card["discard_two"]),
    }


def _cities_dealt(variant: Variant) -> int:
    return state.CITIES if "cities" in variant.modules else 0


def _fill_template(block: Numbers, variant: Variant) -> None:
    template.fill_template(block, variant, state.Card, _card_fields)
    base.fill_bank_and_nobles(block, variant)
    house, posts = block["house"], variant.components("posts")
    house["cards"], house["posts"] = len(variant.components("cards")), len(posts)
    extents = _extents(variant)
    unused = layout.locate(state.Purchase, f"gained.{extents['gained']}")
    house["purchase_rows"], house["most_given_up"] = unused.offset // WIDTH, extents["given_up"]
    house["copies_doubles"] = variant.rule("copy_of_double") == "two"
    if "strongholds" in variant.modules:
        house["has_strongholds"], block["players"]["strongholds"] = True, state.STRONGHOLDS
    for printed, post in zip(house["printed_posts"][0], posts, strict=False):
        printed["power"] = POWERS.index(post["power"])
        printed["needs"] = [[post[colour]] for colour in COLOURS]
        house["secret_rows"] = layout.dtype(Secrets).itemsize // WIDTH
    faces: dict[int, list[int]] = {}
    for place, city in enumerate(variant.components("cities")):
        fields = [place + 1, *(city[name] for name in ("points", "other", *COLOURS))]
        house["printed_cities"]["rows"][0, place, : len(fields)] = fields
        faces.setdefault(city["tile"], []).append(place)
    for tile, places in enumerate(faces.values()):
        house["tiles"]["faces"][0, tile] = places[0], places[-1]
    house["cities"], house["tiles_in_set"] = _cities_dealt(variant), len(faces)


def _most_given_up(variant: Variant) -> dict[str, int]:
    """How many cards of each sort one purchase can cost: by O5, and by O9."""
    cards = variant.components("cards")
    return {
        "gold_card": sum(card["ability"] == "two_gold" for card in cards),
        "discarded": 2 * any(card["discard_two"] != "none" for card in cards),
    }


@functools.lru_cache(maxsize=64)
def _extents(variant: Variant) -> dict[str, int]:
    cards = variant.components("cards")
    return {
        **base.RULESET.extents(variant),
        "cards": len(cards),
        "cities": _cities_dealt(variant),
        "gained": most_gained(variant, purchases=1),
        "given_up": max(_most_given_up(variant).values()),
    }


def _award_columns(variant: Variant, name: str, kind: str, most: int) -> Iterator[Column]:
    """How many posts or cities a seat reached, and which on which turn, as for nobles."""
    yield column(kind, f"mover.{kind}.count")
    for nth in range(most):
        yield id_column(f"{name}_{nth + 1}", f"mover.{kind}.numbers.{nth}", variant, kind)
        yield column(
            f"{name}_{nth + 1}_turn",
            f"mover.{kind}.turns.{nth}",
            decode=lambda turns: turns - (turns == 0),
            nullable=True,
        )


def _results(variant: Variant) -> Iterator[Column]:
    yield from base.RULESET.results(variant)
    if "cities" in variant.modules:
        yield from _award_columns(variant, "city", "cities", state.CITIES)
        yield base.in_play_column(variant, "cities", state.CITIES)
    if "trading_posts" in variant.modules:
        yield from _award_columns(variant, "post", "posts", len(variant.components("posts")))
    if "strongholds" in variant.modules:
        yield column("conquests", "mover.conquests")


def _flag_column(name: str, field: str) -> Column:
    return column(name, field, decode=lambda mask: mask != 0)


def _purchase_columns(variant: Variant, purchase: str, prefix: str) -> Iterator[Column]:
    """What a purchase led to, beyond its card, its payment and the card that replaced it."""
    extents, card = _extents(variant), functools.partial(id_column, variant=variant, kind="cards")
    cards = variant.components("cards")
    has_copies = any(each["bonus"] == "copy" for each in cards)
    for name, is_gold in (("gold_card", True), ("discarded", False)):
        ids = [each["id"] if (each["ability"] == "two_gold") == is_gold else -1 for each in cards]
        for nth in range(_most_given_up(variant)[name]):
            field, decode = f"{purchase}.given_up.{nth}", columns.lookup([-1, *ids])
            yield column(f"{prefix}{name}_{nth + 1}", field, decode=decode, nullable=True)
    for nth in range(extents["gained"]):
        stem, gain = f"{prefix}free_{nth}_" if nth else prefix, f"{purchase}.gained.{nth}"
        if nth:
            yield card(stem.rstrip("_"), f"{gain}.card")
            yield card(f"{stem}revealed", f"{gain}.revealed")
        if has_copies:
            yield index_column(f"{stem}copy", f"{gain}.copy", COLOURS)
        if has_copies and variant.rule("copy_of_double") == "two":
            yield _flag_column(f"{stem}copy_double", f"{gain}.copy_double")
    if "trading_posts" in variant.modules:
        yield index_column(f"{prefix}gem", f"{purchase}.gem", COLOURS)
    if "strongholds" in variant.modules:
        yield card(f"{prefix}stronghold_from", f"{purchase}.lifted")
        yield card(f"{prefix}stronghold_to", f"{purchase}.placed")


def _turn_log(variant: Variant) -> Iterator[Column]:
    yield from base.RULESET.turn_log(variant)
    yield from _purchase_columns(variant, "purchase", "")
    if "trading_posts" in variant.modules:
        yield id_column("buried", "turn.buried", variant, "cards")
        yield id_column("post", "turn.post", variant, "posts")
    if "strongholds" in variant.modules:
        yield id_column("conquest", "conquest.gained.0.card", variant, "cards")
        yield id_column("conquest_revealed", "conquest.gained.0.revealed", variant, "cards")
        yield from columns.counts("conquest_paid", "turn.conquest_paid", TOKEN_NAMES)
        yield from _purchase_columns(variant, "conquest", "conquest_")


def _city_columns(variant: Variant) -> list[Column]:
    return [
        id_column(f"city_{slot}", f"cities.{slot}.number", variant, "cities")
        for slot in range(_cities_dealt(variant))
    ]


def _state_log(variant: Variant) -> Iterator[Column]:
    yield from base.RULESET.state_log(variant)
    yield from _city_columns(variant)
    yield from columns.counts("count", "mover.counts", COLOURS)
    yield column("gold_cards", "mover.gold_cards")
    for post in variant.components("posts"):
        yield _flag_column(f"has_{post['power']}", f"mover.powers.{POWERS.index(post['power'])}")
    for slot in range(sum(variant.market) if "strongholds" in variant.modules else 0):
        yield column(f"strongholds_{slot}", f"strongholds.{slot}")
        yield Column(
            f"holder_{slot}",
            (f"holders.{slot}", f"strongholds.{slot}"),
            lambda seats, pieces: np.where(pieces > 0, seats, -1),
            nullable=True,
        )


def _adapted(variant: Variant) -> Ruleset:
    return _WITH_CITIES if "cities" in variant.modules else RULESET


RULESET = replace(
    base.RULESET,
    folders=("splendor", "splendor.expansions"),
    steps=turn.STEPS,
    seen=SEEN,
    state=state.State,
    block=state.Block,
    extents=_extents,
    fill_template=_fill_template,
    set_by_play=(*base.RULESET.set_by_play, "cities"),
    results=lambda variant: list(_results(variant)),
    turn_log=lambda variant: list(_turn_log(variant)),
    setup_log=lambda variant: [*base.RULESET.setup_log(variant), *_city_columns(variant)],
    state_log=lambda variant: list(_state_log(variant)),
    stops_after_reserve=frozenset({"bury", "conquest"}),
    other_awards={"city": "cities", "post": "posts"},
    adapted=_adapted,
)
_WITH_CITIES = replace(RULESET, endings=("city", *RULESET.endings[1:]))
