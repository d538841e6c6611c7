"""Reads the headings of a typed game: who plays what, and how it was dealt."""

import json
import re
from contextlib import suppress
from typing import Any

from splendor_sim.errors import InputError
from splendor_sim.files.values import check_format, plain_words, shown, whole_number
from splendor_sim.games.ruleset import base_ruleset, ruleset_of
from splendor_sim.notation import notation_of
from splendor_sim.notation.records.claims import Json
from splendor_sim.notation.records.writing import RECORD_FORMAT
from splendor_sim.notation.typed.clauses import Clause, counts_of
from splendor_sim.notation.typed.lines import Misread, TypedGame, on_line
from splendor_sim.notation.typed.names import items_in, names_of
from splendor_sim.notation.wording import counted
from splendor_sim.variants import DEFAULT_GAME, GAME_NAMES
from splendor_sim.variants.catalogue import COLOURS, LEVELS
from splendor_sim.variants.house_rules import parse_rules
from splendor_sim.variants.variant import Variant, make_variant

_PLAYER = re.compile(r'\s*("(?:[^"\\]|\\.)*"|.+?)\s*(?:$|[,;/]|\s(?:and|vs?\.?|against|&)\s)')
_RULE = re.compile(r"([^\W\d][\w -]*?)\s*(?:[=:]\s*|\s(?=\d))(\d+(?:\s*,\s*\d+)*|\w+)[\s,;]*")


def record_before_the_turns(game: TypedGame) -> Json:
    with game.heading("format") as text:
        check_format(whole_number(text or RECORD_FORMAT, 0, 999, "the format"), RECORD_FORMAT)
    name = _game_name(game)
    with game.heading("players") as text:
        players = _players(text)
        make_variant(name, len(players))
    with game.heading("components") as text:
        given = {"game": name, "players": len(players), "components": _json(text or "{}")}
        Variant.from_json(given)
    with game.heading("rules") as text:
        if _RULE.sub("", text).strip():
            raise InputError(f"write house rules as in target_points=21, not {shown(text)}")
        rules = parse_rules(f"{key}={value}" for key, value in _RULE.findall(text))
        variant = Variant.from_json(given | {"rules": rules})
    return {
        "format": RECORD_FORMAT,
        "game": name,
        "number": game.number,
        "strategies": players,
        "rules": {plain_words(key): value for key, value in rules.items()},
        **({"components": variant.custom} if variant.changed_components else {}),
        "setup": _setup(game, variant),
    }


def _game_name(game: TypedGame) -> str:
    """Without `game:`, a heading that only one of the games has says which it is."""
    shown_by = [each for each in GAME_NAMES if _own_heading(each) in game.headings]
    with game.heading("game") as text:
        named = [each for each in GAME_NAMES if each in plain_words(text).split("_")]
        name = named[-1] if named else text or next(iter(shown_by), DEFAULT_GAME)
        make_variant(name, 2)
    for heading in (_own_heading(each) for each in shown_by if each != name):
        raise Misread(game.first_line(heading), f"{base_ruleset(name).title} has no `{heading}`")
    return name


def _own_heading(game: str) -> str:
    return notation_of(game).shorthand.heading


def _players(text: str) -> list[str]:
    if not text or re.fullmatch("[0-9]", text):
        return [f"seat {seat}" for seat in range(int(text or 2))]
    names = _PLAYER.findall(text.replace("\n", ",").replace(", and ", ","))
    return [str(_json(name)) if re.fullmatch(r'".*"', name) else name for name in names]


def _setup(game: TypedGame, variant: Variant) -> Json:
    if "position" in game.headings:
        with game.heading("position") as text:
            return {"position": str(_json(text))}
    setup: Json = {"market": [_row(game, variant, level) for level in LEVELS]}
    shorthand = notation_of(variant.game).shorthand
    with game.heading(shorthand.heading) as text:
        setup[shorthand.heading] = shorthand.read_setup(text, variant)
    with game.heading("gems") as text:
        if text:
            setup["gems"] = [counts_of(Clause("gems", each), COLOURS) for each in items_in(text)]
    return setup


def _row(game: TypedGame, variant: Variant, level: int) -> list[int]:
    ruleset, names, place = ruleset_of(variant), names_of(variant, "cards"), f"level {level}"
    deck = [card["id"] for card in variant.components("cards") if card["level"] == level]
    rule = f"(rule {ruleset.cite(notation_of(variant.game).records.rules['market'])})"
    row, due = [], min(len(deck), variant.market[level - 1])
    for line, text in game.headings.get(place, ()):
        with on_line(line):
            for card in (names.read(item, place, deck) for item in items_in(text)):
                if card["id"] not in deck:
                    wrong = "there twice" if card["id"] in row else f"of level {card['level']}"
                    raise InputError(f"{names.quoted(card['id'])} is {wrong} {rule}")
                deck.remove(card["id"])
                row.append(card["id"])
    if len(row) != due:
        reason = f"`{place}:` must list {counted(due, 'card')}, not {len(row)} {rule}"
        raise Misread(game.first_line(place), reason)
    return row


def _json(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    raise InputError(f"{shown(text)} is not JSON")
