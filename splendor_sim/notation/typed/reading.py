"""Reads games in the short notation, as records. docs/records.md describes it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from splendor_sim.errors import InputError
from splendor_sim.files.values import plain_words, shown
from splendor_sim.notation import notation_of
from splendor_sim.notation.records.claims import Json
from splendor_sim.notation.records.following import Follower, Logger, follow
from splendor_sim.notation.records.writing import RESIGNED, rows_of, turn_of
from splendor_sim.notation.typed.clauses import ACTIONS, OPENING, Clause, split_line
from splendor_sim.notation.typed.headings import record_before_the_turns
from splendor_sim.notation.typed.lines import Misread, TypedGame, on_line
from splendor_sim.notation.typed.moves import TypedMove

_MOVE_NUMBER = re.compile(r"(?:[-*\N{BULLET}]|\d{1,5}\s*[.):]*)\s*")


def records_of(games: Sequence[TypedGame]) -> list[Json | Misread]:
    """The record of each game, or else its first fault."""
    readings = list(map(_Reading, games))
    for reading, logged in _followed(readings, Logger):
        reading.fill_in(logged)
    for reading, checked in _followed(readings, Follower):
        reading.record = dict(checked.record)
    return [reading.fault or reading.record for reading in readings]


def _followed(
    readings: list["_Reading"], kind: type[Follower]
) -> Iterator[tuple["_Reading", Follower]]:
    """Those that are legal. The others get their fault."""
    sound = [reading for reading in readings if not reading.fault]
    for reading, followed in zip(sound, follow([r.record for r in sound], kind), strict=True):
        if followed.fault:
            reading.fault = Misread(reading.line_of(followed.fault.place), followed.fault.reason)
        else:
            yield reading, followed


class _Reading:
    """Until `fill_in`, the turns of its record are typed moves."""

    def __init__(self, game: TypedGame) -> None:
        self._game, self._lines = game, list[int]()
        self._resigned: dict[int | None, int] = {}
        """The line of each seat that resigns. None is whoever is to play."""
        self.fault: Misread | None = None
        try:
            self.record = record_before_the_turns(game)
            self.record["turns"] = self._moves(self.record["strategies"])
        except Misread as fault:
            self.fault = fault

    def _moves(self, players: list[str]) -> list[TypedMove]:
        moves: list[TypedMove] = []
        for line, text in self._game.moves:
            last = moves[-1] if moves else TypedMove([])
            with on_line(line):
                if _carries_on_the_board(last.clauses, text):
                    last.clauses[-1] = Clause("replenish", f"{last.clauses[-1].text}/{text}")
                    continue
                seat, clauses = _spoken(text, players)
            if clauses[0].keyword == "resign":
                self._resigned[seat] = line
            elif self._resigned:
                raise Misread(line, f"the game was resigned on line {max(self._resigned.values())}")
            elif moves and _carries_on(last.clauses, clauses[0]) and seat in (None, last.seat):
                last.clauses.extend(clauses)
            else:
                moves.append(TypedMove(clauses, players, seat))
                self._lines.append(line)
        return moves[:-1] + [replace(last, is_last=True) for last in moves[-1:]]

    def line_of(self, place: str | int) -> int:
        if isinstance(place, int):
            return self._lines[place]
        if place == "result" and self._resigned:
            return max(self._resigned.values())
        return self._game.first_line("position", notation_of(self.record["game"]).shorthand.heading)

    def fill_in(self, logged: Follower) -> None:
        """With what the engine made of each move, and so with all that was left unsaid."""
        game, typed = logged.game, self.record["turns"]
        rows = rows_of(logged.log, 0, len(typed))
        turns: list[Any] = [turn_of(game.ruleset, row, {}) for row in rows]
        for card, index in game.stand_ins.items():
            turns[index]["level"] = game.levels[card] + 1
        self.record |= {"rules": logged.variant.house_rules, "turns": turns}
        if self._resigned:
            gone = {game.get("progress.seat") if seat is None else seat for seat in self._resigned}
            others = [seat for seat in range(game.variant.players) if seat not in gone]
            self.record["result"] = {"ending": RESIGNED, "winners": others}
        elif turns and "revealed" in turns[-1] and not (game.ending or typed[-1].names_the_draw):
            # The game goes on, so the second reading must refuse the move for its unnamed card.
            turns[-1] = replace(typed[-1], is_last=False)


def _spoken(text: str, players: Sequence[str]) -> tuple[int | None, list[Clause]]:
    """A line may start with a number, which is not checked, and with the player's name."""
    unnumbered = text[found.end() :] if (found := _MOVE_NUMBER.match(text)) else text
    for line in (unnumbered, text):
        for seat, name in enumerate(players):
            start, rest = line[: len(name)], line[len(name) :]
            if start.lower() == name.lower() and players.count(name) == 1 and rest[:1] in " \t:,":
                lead, clauses = split_line(rest)
                if name and clauses and not plain_words(lead):
                    return seat, clauses
    lead, clauses = split_line(unnumbered)
    if not clauses:
        raise InputError(f"{shown(text)} is not a move, such as take, buy or reserve")
    if not (name := plain_words(lead)):
        return None, clauses
    seats = [
        seat
        for seat, player in enumerate(players)
        if plain_words(player).startswith(name) or name == f"seat_{seat}"
    ]
    if len(seats) != 1:
        raise InputError(f"{shown(lead)} is neither a keyword nor one of the `players:`")
    return seats[0], clauses


def _carries_on(move: Sequence[Clause], first: Clause) -> bool:
    return first.keyword not in OPENING or not any(each.keyword in ACTIONS for each in move)


def _carries_on_the_board(move: Sequence[Clause], line: str) -> bool:
    return bool(move) and move[-1].keyword == "replenish" and not split_line(line)[1]
