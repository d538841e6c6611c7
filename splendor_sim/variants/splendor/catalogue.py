"""Splendor's table sizes, house rules and components."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

from splendor_sim.errors import InputError
from splendor_sim.variants import base_catalogue as base
from splendor_sim.variants import limits
from splendor_sim.variants.catalogue import (
    COLOURS,
    Attribute,
    ByPlayers,
    Catalogue,
    ComponentKind,
    HouseRule,
    NumberList,
    Row,
    WordList,
)
from splendor_sim.variants.components import printed_components
from splendor_sim.variants.spellings import NO, possible_words
from splendor_sim.variants.splendor import expansions
from splendor_sim.variants.variant import Variant

DATA = Path(__file__).parent / "data"
PLAYERS = (2, 3, 4)
MAX_NOBLES_DEALT = 10
MAX_NOBLES = 63
"""Each has a bit of the signed 64-bit column `nobles_in_play`."""
ORIENT_FACE_UP = (2, 2, 2)

_TILE_ID = Attribute("id", 0, MAX_NOBLES - 1, optional=True)


def _tidy_card(cells: dict[str, str]) -> dict[str, str]:
    """Reads `wild` as a copy card, and `no` or `0` as having no power."""
    is_wild = possible_words(cells["bonus"]) == {"joker"}
    lacking = (name for name in ("ability", "discard_two") if cells.get(name, "").lower() in NO)
    return cells | dict.fromkeys(lacking, "none") | ({"bonus": "copy"} if is_wild else {})


def _finish_card(card: Row, place: str) -> Row:
    if card["discard_two"] != "none" and any(card[colour] for colour in COLOURS):
        raise InputError(f"{place}: a card with discard_two cannot also cost tokens")
    if card["discard_two"] != "none" and card["bonus"] == "copy":
        raise InputError(f"{place}: a copy card cannot have discard_two")
    if card["ability"] == "two_gold" and card["bonus"] != "none":
        raise InputError(f"{place}: the bonus of a two_gold card must be none")
    return base.with_bonus_count(card, place)


def _check_noble(noble: Row, place: str) -> Row:
    if not any(noble[colour] for colour in COLOURS):
        raise InputError(f"{place}: a noble must require at least one bonus")
    return noble


def _check_city(city: Row, place: str) -> Row:
    if not any(city[name] for name in ("points", "other", *COLOURS)):
        raise InputError(f"{place}: a city must require some points or cards")
    if city["other"] and all(city[colour] for colour in COLOURS):
        raise InputError(f"{place}: a city that names every colour cannot require another")
    return city


def _check_tiles(cities: tuple[Row, ...], place: str) -> None:
    faces = Counter(city["tile"] for city in cities)
    if len(faces) < limits.CITIES_DEALT:
        raise InputError(
            f"{place}: a game deals {limits.CITIES_DEALT} tiles, but these have {len(faces)}"
        )
    [(tile, most)] = faces.most_common(1)
    if most > 2:
        raise InputError(f"{place}: tile {tile} has {most} faces; a tile has one or two")


def _check_powers(posts: tuple[Row, ...], place: str) -> None:
    [(power, most)] = Counter(post["power"] for post in posts).most_common(1)
    if most > 1:
        raise InputError(f"{place}: {most} posts have the power {power}; only one may")


_CARDS = ComponentKind(
    "cards",
    (
        base.ID,
        base.LEVEL,
        Attribute("bonus", words=(*COLOURS, "copy", "none")),
        base.POINTS,
        *base.GEM_COSTS,
        Attribute("bonus_count", 0, 2, optional=True, default=1),
        Attribute("discard_two", words=("none", *COLOURS), default="none"),
        Attribute("ability", words=expansions.ABILITIES, default="none"),
    ),
    DATA / "cards.csv",
    limits.MAX_CARDS,
    first_new_id=120,
    tidy_cells=_tidy_card,
    finish_row=_finish_card,
    check_all=limits.check_deck,
)
_ORIENT = replace(
    _CARDS,
    name="orient",
    printed=DATA / "orient_cards.csv",
    check_all=lambda rows, place: None,  # They are checked together with the other cards.
    module="orient",
    shares_ids_with="cards",
)
_NOBLES = ComponentKind(
    "nobles",
    (_TILE_ID, replace(base.POINTS, usual=3), *base.GEM_COSTS),
    DATA / "nobles.csv",
    MAX_NOBLES,
    first_new_id=12,
    finish_row=_check_noble,
)
_EXTRA_NOBLES = replace(_NOBLES, printed=DATA / "extra_nobles.csv")
_CITIES = ComponentKind(
    "cities",
    (
        _TILE_ID,
        Attribute("tile", 0, MAX_NOBLES - 1),
        replace(base.POINTS, high=limits.CITY_SCORE_LIMIT),
        *base.GEM_COSTS,
        Attribute("other", 0, limits.MAX_COST, blank=0),
    ),
    DATA / "cities.csv",
    MAX_NOBLES,
    first_new_id=14,
    finish_row=_check_city,
    check_all=_check_tiles,
    module="cities",
)
_POSTS = ComponentKind(
    "posts",
    (_TILE_ID, *base.GEM_COSTS, Attribute("power", words=expansions.POWERS)),
    DATA / "trading_posts.csv",
    MAX_NOBLES,
    first_new_id=5,
    check_all=_check_powers,
    module="trading_posts",
)


def _added(variant: Variant, kind: str) -> tuple[Row, ...]:
    """The Orient cards, which are marked as such, and the extra nobles, where they are in play."""
    if kind == "cards":
        return tuple(
            MappingProxyType({**card, "orient": True}) for card in variant.components("orient")
        )
    # Not `variant.rule`, since the number of nobles dealt depends on this.
    if kind == "nobles" and dict(variant.changed_rules).get("extra_nobles"):
        return printed_components(_EXTRA_NOBLES)
    return ()


CATALOGUE = Catalogue(
    title="Splendor",
    players=PLAYERS,
    house_rules=(
        *base.common_rules(PLAYERS, target_points=15, no_target_with="cities"),
        HouseRule("gems", "Gems of each colour in the bank.", ByPlayers({2: 4, 3: 5, 4: 7}), 1, 20),
        HouseRule("gold", "Gold tokens in the bank.", 5, 0, 20),
        base.handicap("starting_gold", "Gold tokens that each seat starts with.", 20),
        HouseRule(
            "nobles",
            "Nobles dealt.",
            ByPlayers({2: 3, 3: 4, 4: 5}),
            0,
            MAX_NOBLES_DEALT,
            deals="nobles",
            unused_with="cities",
        ),
        HouseRule(
            "face_up",
            "Cards shown of levels 1 to 3 (S3).",
            NumberList((4, 4, 4)),
            1,
            limits.MAX_FACE_UP,
            for_each="level",
        ),
        HouseRule(
            "short_take",
            "When fewer than three different gems may be taken (S7).",
            "most",
            words=("most", "when_short", "free"),
        ),
        HouseRule(
            "stalemate", "Who wins when nobody can move (S20).", "score", words=("score", "draw")
        ),
        HouseRule(
            "modules", "The expansions' modules in play (E1).", WordList(), words=expansions.MODULES
        ),
        HouseRule("extra_nobles", "Whether the expansions' two nobles are added (E3).", False),
        HouseRule(
            "copy_of_double",
            "The bonuses that a copy of a double card gives (O6).",
            "one",
            words=("one", "two"),
        ),
    ),
    components=(_CARDS, _NOBLES, _ORIENT, _CITIES, _POSTS),
    stock=lambda rules: {**dict.fromkeys(COLOURS, rules["gems"]), "gold": rules["gold"]},
    market=lambda rules: (*rules["face_up"], *ORIENT_FACE_UP * ("orient" in rules["modules"])),
    fixed_rules=base.FIXED_RULES,
    added=_added,
    ruleset=lambda variant: "splendor.expansions" if expansions.needs_expansions(variant) else None,
    check=expansions.check_combination,
)
