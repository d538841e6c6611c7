"""Splendor Duel's house rules and components."""

import re
from pathlib import Path

from splendor_sim.errors import InputError
from splendor_sim.variants import base_catalogue as base
from splendor_sim.variants import limits
from splendor_sim.variants.catalogue import (
    COLOURS,
    Attribute,
    Catalogue,
    ComponentKind,
    HouseRule,
    Row,
)
from splendor_sim.variants.spellings import possible_words

DATA = Path(__file__).parent / "data"
PLAYERS = (2,)
BONUSES = (*COLOURS, "joker", "none")
ABILITIES = ("none", "extra_turn", "take_token", "steal_token", "privilege")
MAX_ROYALS = 8
STOCK = {**dict.fromkeys(COLOURS, 4), "pearl": 2, "gold": 3}

_ABILITY = Attribute("ability", words=ABILITIES, blank="none")


def _tidy_card(cells: dict[str, str]) -> dict[str, str]:
    """Many lists give a joker no colour, and the ability `wild` or `wild and turn`."""
    abilities = re.split(r"(?i)\band\b|[&+,/]", cells["ability"])
    others = [each for each in abilities if possible_words(each) != {"joker"}]
    is_colourless = not cells["bonus"] or possible_words(cells["bonus"]) in ({"none"}, {"joker"})
    if is_colourless and others != abilities:
        return cells | {"bonus": "joker", "ability": ",".join(others).strip()}
    if not cells["bonus"] and cells.get("bonus_count") == "0":
        return cells | {"bonus": "none"}
    return cells


def _tidy_royal(cells: dict[str, str]) -> dict[str, str]:
    """Reads the ability `take` as stealing, since a royal has no colour to take from the board."""
    return cells | {"ability": "steal_token"} if cells["ability"].lower() == "take" else cells


def _finish_card(card: Row, place: str) -> Row:
    if card["bonus"] == "none" and card["ability"] == "take_token":
        raise InputError(f"{place}: take_token needs a colour, and this card's bonus is none")
    return base.with_bonus_count(card, place)


def _check_royal(royal: Row, place: str) -> Row:
    if royal["ability"] == "take_token":
        raise InputError(f"{place}: take_token needs a colour, and a royal card has none")
    return royal


CATALOGUE = Catalogue(
    title="Splendor Duel",
    players=PLAYERS,
    house_rules=(
        *base.common_rules(PLAYERS, target_points=20),
        HouseRule("target_crowns", "Crowns that win.", 10, 1, limits.MAX_TARGET),
        HouseRule(
            "target_colour_points", "Points in one colour that win.", 10, 1, limits.MAX_TARGET
        ),
        HouseRule(
            "starting_privileges",
            "Privileges that the second player starts with.",
            1,
            0,
            3,
            is_handicap=True,
        ),
    ),
    components=(
        ComponentKind(
            "cards",
            (
                base.ID,
                base.LEVEL,
                Attribute("bonus", words=BONUSES),
                Attribute("bonus_count", 0, 2, optional=True),
                base.POINTS,
                Attribute("crowns", 0, 9, blank=0),
                _ABILITY,
                *base.GEM_COSTS,
                Attribute("pearl", 0, limits.MAX_COST, blank=0),
            ),
            DATA / "cards.csv",
            limits.MAX_CARDS,
            first_new_id=120,
            tidy_cells=_tidy_card,
            finish_row=_finish_card,
            check_all=limits.check_deck,
        ),
        ComponentKind(
            "royals",
            (base.ID, base.POINTS, _ABILITY),
            DATA / "royals.csv",
            MAX_ROYALS,
            first_new_id=4,
            tidy_cells=_tidy_royal,
            finish_row=_check_royal,
        ),
    ),
    stock=lambda rules: dict(STOCK),
    market=lambda rules: (5, 4, 3),
    fixed_rules={
        **base.FIXED_RULES,
        "refill_timing": "immediate",
        "stuck_turn": "skip",
        "hoarding_forfeit": "off",
    },
)
