"""Splendor's table sizes, house rules and components."""

from dataclasses import replace
from pathlib import Path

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
)

DATA = Path(__file__).parent / "data"
PLAYERS = (2, 3, 4)
MAX_NOBLES_DEALT = 10
MAX_NOBLES = 63
"""Each has a bit of the signed 64-bit column `nobles_in_play`."""


def _check_noble(noble: Row, place: str) -> Row:
    if not any(noble[colour] for colour in COLOURS):
        raise InputError(f"{place}: a noble must require at least one bonus")
    return noble


CATALOGUE = Catalogue(
    title="Splendor",
    players=PLAYERS,
    house_rules=(
        *base.common_rules(PLAYERS, target_points=15),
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
    ),
    components=(
        ComponentKind(
            "cards",
            (
                base.ID,
                base.LEVEL,
                Attribute("bonus", words=COLOURS),
                base.POINTS,
                *base.GEM_COSTS,
            ),
            DATA / "cards.csv",
            limits.MAX_CARDS,
            first_new_id=120,
            check_all=limits.check_deck,
        ),
        ComponentKind(
            "nobles",
            (
                Attribute("id", 0, MAX_NOBLES - 1, optional=True),
                replace(base.POINTS, usual=3),
                *base.GEM_COSTS,
            ),
            DATA / "nobles.csv",
            MAX_NOBLES,
            first_new_id=12,
            finish_row=_check_noble,
        ),
    ),
    stock=lambda rules: {**dict.fromkeys(COLOURS, rules["gems"]), "gold": rules["gold"]},
    market=lambda rules: tuple(rules["face_up"]),
    fixed_rules=base.FIXED_RULES,
)
