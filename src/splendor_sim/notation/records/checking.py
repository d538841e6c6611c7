"""Checks a game record by playing it through the engine."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from splendor_sim.engine.batch import Batch
from splendor_sim.errors import InputError
from splendor_sim.files.values import check_format, shown
from splendor_sim.games.ruleset import Ruleset, ruleset_of
from splendor_sim.notation import notation_of
from splendor_sim.notation.positions.model import Position
from splendor_sim.notation.positions.reading import stored_position
from splendor_sim.notation.records.claims import Claims, Foul, require
from splendor_sim.notation.records.referee import EngineReferee
from splendor_sim.notation.records.writing import RECORD_FORMAT, Record
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.base_catalogue import TURNS_FOR_EACH_PLAYER
from splendor_sim.variants.catalogue import catalogue_of
from splendor_sim.variants.variant import Variant

_PARTS = {"game": str, "strategies": list, "setup": dict, "turns": list, "result": dict}
_KINDS = {str: "text", list: "a list", dict: "an object"}


class IllegalRecord(InputError):
    """`turn` indexes `turns`, and `rule` is such as `S7`. Either is None where none applies."""

    def __init__(self, message: str, turn: int | None = None, rule: str | None = None) -> None:
        super().__init__(message)
        self.turn, self.rule = turn, rule


def check_record(record: Record) -> None:
    """Raises an InputError that names the game, the turn and the rule of the first fault."""
    for _ in _follow(record):
        pass


def follow_record(record: Record) -> Iterator[Batch]:
    """Lane 0 holds the game after the set-up, then after each turn, which is checked first."""
    return (referee.batch for referee in _follow(record))


def log_record(record: Record) -> dict[str, Numbers]:
    """The columns of the game's turn log."""
    *_, referee = _follow(record, logging=True)
    turns = referee.batch.drain_log()
    turns["move"] -= referee.moves_before
    return turns


def start_of(record: Record) -> Position | None:
    """The position from which the game began, if it was not dealt."""
    variant = variant_of(record)
    if (text := record["setup"].get("position")) is None:
        return None
    with _blamed(record, "set-up"):
        start = stored_position(text, variant)
        known = all(each.card is not None for player in start.players for each in player.reserved)
        require(known, "the position must name every reserved card")
        return start


def variant_of(record: Record) -> Variant:
    """The table size, house rules and components of a record. Without `max_turns`, it is
    allowed as many turns as it has."""
    with _blamed(record, "layout"):
        _check_layout(record)
        catalogue, players = catalogue_of(record["game"]), len(record["strategies"])
        if players not in catalogue.players:
            rule = notation_of(record["game"]).records.rules["players"]
            raise Foul(f"{catalogue.title} is not for {players} players", rule)
        given = {key: _without_nulls(record.get(key)) for key in ("rules", "components")}
        usual = catalogue.rules["max_turns"]
        turns = max(TURNS_FOR_EACH_PLAYER * players, min(len(record["turns"]), usual.high))
        if isinstance(given["rules"], Mapping):
            given["rules"] = {"max_turns": turns, **given["rules"]}
        return Variant.from_json({"game": record["game"], "players": players, **given})


def _without_nulls(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: item for key, item in value.items() if item is not None}
    return {} if value is None else value


def _check_layout(record: object) -> None:
    if not isinstance(record, Mapping):
        raise Foul(f"a game must be a JSON object, not {shown(record)}")
    check_format(record.get("format"), RECORD_FORMAT)
    number = record.get("number")
    require(number is None or is_game_number(number), f"{shown(number)} is not a game's number")
    for key, kind in _PARTS.items():
        require(record.get(key) is not None, f"{key!r} is missing")
        require(isinstance(record[key], kind), f"{key!r} must be {_KINDS[kind]}")
    require(all(map(_is_text, record["strategies"])), "each of the strategies must be a name")


def is_game_number(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**63


def _is_text(value: object) -> bool:
    """JSON can spell half of a character, which no file can hold."""
    return isinstance(value, str) and value.encode(errors="replace").decode() == value


@contextlib.contextmanager
def _blamed(record: Record, place: str | int) -> Iterator[None]:
    """`place` is a part of the record, or an index into its turns."""
    try:
        yield
    except (Foul, InputError) as fault:
        number = record.get("number") if isinstance(record, Mapping) else None
        game = f"game {number}, " if is_game_number(number) else ""
        turn = place if isinstance(place, int) else None
        where = place if turn is None else f"move {turn + 1} (turns[{turn}])"
        rule = None
        if isinstance(fault, Foul) and fault.rule:
            rule = f"{ruleset_of(record['game']).rule_letter}{fault.rule}"
        cited = f" (rule {rule})" if rule else ""
        raise IllegalRecord(f"{game}{where}: {fault}{cited}", turn, rule) from None


def _follow(record: Record, logging: bool = False) -> Iterator[EngineReferee]:
    start = start_of(record)
    referee = EngineReferee(variant_of(record), logging, start)
    game = ruleset_of(record["game"])
    if start is None:
        with _blamed(record, "set-up"):
            keys, setup = notation_of(game.name).records, record["setup"]
            referee.deal_market(setup.get("market"), keys.rules["market"])
            referee.hand_out_gems(setup.get("gems"))
            keys.lay_out(referee, setup)
    yield referee
    for index, turn in enumerate(record["turns"]):
        with _blamed(record, index):
            _play_turn(game, referee, turn)
        yield referee
    with _blamed(record, "result"):
        _check_result(game, referee, record["result"])


def _ending(game: Ruleset, referee: EngineReferee) -> str | None:
    return (None, *game.endings)[int(referee.get("progress.ending"))]


def _play_turn(game: Ruleset, referee: EngineReferee, entry: Any) -> None:
    rules = notation_of(game.name).records.rules
    if ending := _ending(game, referee):
        raise Foul(f"the game is already over, with the ending {ending!r}", rules[ending])
    turn = Claims(entry, game.tokens)
    require(entry.get("rule") is None or _is_text(entry["rule"]), "'rule' must be text")
    seat, due = turn.take("seat"), referee.get("progress.seat")
    if type(seat) is not int or seat != due:
        again = referee.get("progress.moves") > referee.moves_before and due == referee.mover
        raise Foul(
            f"seat {due} is to play{' again' * again}, but 'seat' is {shown(seat)}",
            rules["extra_turn" if again else "seat"],
        )
    referee.begin_turn()
    notation_of(game.name).records.play_turn(referee, turn)
    for key, value in turn.left.items():
        raise Foul(f"{key!r} is {shown(value)}, but none is due in this turn", rules.get(key))


def _check_result(game: Ruleset, referee: EngineReferee, result: Mapping[str, Any]) -> None:
    rules, ending, claimed = (
        notation_of(game.name).records.rules,
        _ending(game, referee),
        result.get("ending"),
    )
    if ending is None:
        moves, limit = referee.get("progress.moves"), referee.variant.rule("max_turns")
        raise Foul(
            f"the game is not over after its {moves} turns, with max_turns at {limit}",
            rules[claimed] if claimed in game.endings else None,
        )
    require(claimed == ending, f"the ending is {ending!r}, not {shown(claimed)}", rules[ending])
    points = referee.get("players.points")[: referee.variant.players]
    winners = [seat for seat, won in enumerate(referee.get("players.twelfths")) if won]
    for key, due, rule in (
        ("points", points, rules["points"]),
        ("winners", winners, rules["winners" if winners else ending]),
    ):
        given = result.get(key)
        given = [] if given is None else given
        whole = isinstance(given, list) and all(type(each) is int for each in given)
        agrees = whole and (sorted(given) if key == "winners" else given) == due
        require(agrees, f"the {key} are {due}, not {shown(given)}", rule)
