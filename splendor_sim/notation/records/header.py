"""What a record says before its first turn: its layout, its variant, and any starting position."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from splendor_sim.files.values import check_format, shown
from splendor_sim.notation import notation_of
from splendor_sim.notation.positions.model import Position
from splendor_sim.notation.positions.reading import stored_position
from splendor_sim.notation.records.claims import Foul, require
from splendor_sim.notation.records.writing import RECORD_FORMAT, RESIGNED, Record
from splendor_sim.variants.base_catalogue import TURNS_FOR_EACH_PLAYER
from splendor_sim.variants.catalogue import catalogue_of
from splendor_sim.variants.variant import Variant

_PARTS = {"game": str, "strategies": list, "setup": dict, "turns": list, "result": dict}
_KINDS = {str: "text", list: "a list", dict: "an object"}


def variant_of(record: Record) -> Variant:
    """The table size, house rules and components of a record. Without `max_turns`, it is
    allowed as many turns as it has, and more if it did not end by the rules."""
    _check_layout(record)
    catalogue, players = catalogue_of(record["game"]), len(record["strategies"])
    if players not in catalogue.players:
        rule = notation_of(record["game"]).records.rules["players"]
        raise Foul(f"{catalogue.title} is not for {players} players", rule)
    given = {key: _without_nulls(record.get(key)) for key in ("rules", "components")}
    turns = usual = TURNS_FOR_EACH_PLAYER * players
    if len(record["turns"]) >= usual:
        goes_on = (record.get("result") or {}).get("ending") in (None, RESIGNED)
        turns = min(len(record["turns"]) + usual * goes_on, catalogue.rules["max_turns"].high)
    if isinstance(given["rules"], Mapping):
        given["rules"] = {"max_turns": turns, **given["rules"]}
    settings = {"game": record["game"], "players": players, **given}
    try:
        return _variant_in(json.dumps(settings))
    except (TypeError, RecursionError):  # JSON cannot hold them, and the check will say why.
        return Variant.from_json(settings)


@lru_cache(maxsize=32)
def _variant_in(settings: str) -> Variant:
    """The games of a file mostly have the same settings, which are then checked only once."""
    return Variant.from_json(json.loads(settings))


def start_of(record: Record, variant: Variant) -> Position | None:
    """The position from which the game began, if it was not dealt."""
    if (text := record["setup"].get("position")) is None:
        return None
    start = stored_position(text, variant)
    known = all(each.card is not None for player in start.players for each in player.reserved)
    require(known, "the position must name every reserved card")
    return start


def _without_nulls(value: object) -> Any:
    if isinstance(value, Mapping):
        return {key: item for key, item in value.items() if item is not None}
    return {} if value is None else value


def _check_layout(record: object) -> None:
    if not isinstance(record, Mapping):
        raise Foul(f"a game must be a JSON object, not {shown(record)}")
    check_format(record.get("format"), RECORD_FORMAT)
    if not ((number := record.get("number")) is None or is_game_number(number)):
        raise Foul(f"{shown(number)} is not a game's number")
    for key, kind in _PARTS.items():
        if record.get(key) is None:
            require(key == "result", f"{key!r} is missing")
        else:
            require(isinstance(record[key], kind), f"{key!r} must be {_KINDS[kind]}")
    require(all(map(is_text, record["strategies"])), "each of the strategies must be a name")


def is_game_number(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**63


def is_text(value: object) -> bool:
    """JSON can spell half of a character, which no file can hold."""
    return isinstance(value, str) and (
        value.isascii() or value.encode(errors="replace").decode() == value
    )
