"""Checks one game of a record against the rules: its set-up, each turn, and its result."""

from collections.abc import Mapping
from typing import Any

from splendor_sim.errors import InputError
from splendor_sim.files.values import shown
from splendor_sim.games.ruleset import base_ruleset
from splendor_sim.notation.records import playing
from splendor_sim.notation.records.claims import Claims, Foul, Json, require
from splendor_sim.notation.records.contract import RecordKeys
from splendor_sim.notation.records.header import is_game_number, is_text
from splendor_sim.notation.records.referee import Referee
from splendor_sim.notation.records.writing import RESIGNED, Record


class IllegalRecord(InputError):
    """`turn` indexes `turns`, and `rule` is such as `S7`. Either is None where none applies."""

    def __init__(self, record: Record, place: str | int, fault: Exception) -> None:
        """`place` is a part of the record, or an index into its turns."""
        number = record.get("number") if isinstance(record, Mapping) else None
        game = f"game {number}, " if is_game_number(number) else ""
        self.place, self.turn = place, place if isinstance(place, int) else None
        where = place if self.turn is None else f"move {self.turn + 1} (turns[{self.turn}])"
        self.rule = None
        if isinstance(fault, Foul) and fault.rule:
            self.rule = f"{base_ruleset(record['game']).cite(fault.rule)}"
        self.reason = f"{fault} (rule {self.rule})" if self.rule else str(fault)
        super().__init__(f"{game}{where}: {self.reason}")


class Spoken:
    """Stands in a record's `turns` for a turn that can be understood only at the table."""

    def claims(self, game: Referee) -> Claims:
        raise NotImplementedError


def set_up(game: Referee, keys: RecordKeys, setup: Mapping[str, Any]) -> None:
    playing.deal_market(game, setup.get("market"), keys.rules["market"])
    playing.hand_out_gems(game, setup.get("gems"))
    keys.lay_out(game, setup)


def begin_turn(game: Referee, keys: RecordKeys, entry: Any) -> Claims:
    """What is left to play of an entry of `turns`."""
    last_mover = game.mover
    game.begin_turn()
    if game.step is None and (ending := game.ending):
        raise Foul(f"the game is already over, with the ending {ending!r}", keys.rules[ending])
    turn = entry.claims(game) if isinstance(entry, Spoken) else Claims(entry, game.ruleset.tokens)
    if turn.rule is not None and not is_text(turn.rule):
        raise Foul("'rule' must be text")
    if type(turn.seat) is not int or turn.seat != game.mover:
        again = last_mover == game.mover
        raise Foul(
            turn.out_of_turn(game.mover, " again" * again),
            keys.rules["extra_turn" if again else "seat"],
        )
    if game.stand_ins:
        playing.learn_blind_card(game, turn, keys.rules)
    return turn


def checked_result(
    game: Referee, keys: RecordKeys, claimed: Mapping[str, Any] | None
) -> Json | None:
    """The result in full, or None for a game in progress."""
    rules, ending, seats = keys.rules, game.ending, range(game.variant.players)
    winners = [seat for seat, won in enumerate(game.get("players.twelfths")) if won]
    result = {"ending": ending, "points": game.get("players.points")[: len(seats)]}
    if claimed is None:
        return result | {"winners": winners} if ending else None
    said = claimed.get("ending")
    if ending is None and said == RESIGNED:
        winners = _whole_numbers(claimed.get("winners")) or []
        are_some = len(set(winners)) == len(winners) > 0 and set(winners) < set(seats)
        require(are_some, "the winners must be the seats that did not resign")
        result["ending"] = ending = RESIGNED
        claimed = {**claimed, "points": claimed.get("points") or result["points"]}
    elif ending is None:
        moves, limit = game.get("progress.moves") - 1, game.variant.rule("max_turns")
        raise Foul(
            f"the game is not over after its {moves} turns, with max_turns at {limit}",
            rules[said] if said in game.ruleset.endings else None,
        )
    if said != ending:
        raise Foul(f"the ending is {ending!r}, not {shown(said)}", rules[ending])
    result["winners"] = sorted(winners)
    for key, rule in (("points", "points"), ("winners", "winners" if winners else ending)):
        given = _whole_numbers(claimed.get(key))
        if given is None or (sorted(given) if key == "winners" else given) != result[key]:
            raise Foul(f"the {key} are {result[key]}, not {shown(claimed.get(key))}", rules[rule])
    return result


def _whole_numbers(given: object) -> list[int] | None:
    given = [] if given is None else given
    return given if isinstance(given, list) and all(type(each) is int for each in given) else None
