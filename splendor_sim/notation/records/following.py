"""Plays records through the engine, many games at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import numpy as np

from splendor_sim.engine.compiled import Snapshots
from splendor_sim.engine.stepping import StackedGames
from splendor_sim.errors import InputError
from splendor_sim.games.state import MOST_SEATS
from splendor_sim.notation import notation_of
from splendor_sim.notation.positions.blocks import snapshot_of
from splendor_sim.notation.records import checking
from splendor_sim.notation.records.checking import IllegalRecord
from splendor_sim.notation.records.claims import Foul, Json
from splendor_sim.notation.records.header import start_of, variant_of
from splendor_sim.notation.records.referee import Referee
from splendor_sim.notation.records.writing import Record
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

GAMES_AT_ONCE = WIDTH
TURNS_AT_ONCE = 2**15


class Follower:
    """Checks one record. A subclass can watch the game as it goes, through the last two methods."""

    game: Referee
    wants_log = False
    log: dict[str, Numbers]
    """If it is wanted, the columns of the game's turn log. An unknown card is -1."""

    def __init__(self, record: Record) -> None:
        self.record = record
        """Once followed, with its result if it is over, and any blind cards that came to light."""
        self.fault: IllegalRecord | None = None
        self._place: str | int = "layout"
        try:
            self.variant = variant_of(record)
            self._place = "set-up"
            self.start = start_of(record, self.variant)
        except (Foul, InputError) as fault:
            self._blame(fault)

    def _blame(self, fault: Exception) -> None:
        self.fault = IllegalRecord(self.record, self._place, fault)

    def set_up(self, game: Referee) -> None:
        self.game, self._keys = game, notation_of(self.variant.game).records
        try:
            if self.start is None:
                checking.set_up(game, self._keys, self.record["setup"])
        except Foul as fault:
            self._blame(fault)

    def actions(self) -> Iterator[int]:
        game, keys, record = self.game, self._keys, self.record
        try:
            self.between_turns(None)
            for self._place, entry in enumerate(record["turns"]):
                turn = checking.begin_turn(game, keys, entry)
                yield from keys.play_turn(game, turn)
                if turn.left:
                    turn.refuse_the_rest(keys.rules)
                self.between_turns(entry)
            self._place = "result"
            self._complete(checking.checked_result(game, keys, record.get("result")))
        except (Foul, InputError) as fault:
            self._blame(fault)

    def _complete(self, result: Json | None) -> None:
        turns, learned = list(self.record["turns"]), self.game.learned
        for index in (*self.game.stand_ins.values(), *learned):
            if isinstance(turns[index], dict):
                known = {"card": learned[index]} if index in learned else {}
                turns[index] = turns[index] | known | {"blind": True}
        given = {key: value for key, value in self.record.items() if key != "result"}
        self.record = given | {"turns": turns} | ({"result": result} if result else {})

    def keep_log(self, log: dict[str, Numbers]) -> None:
        log["move"] -= self.start.moves if self.start else 0
        log["card"][list(self.game.stand_ins.values())] = -1
        log["card"][list(self.game.learned)] = list(self.game.learned.values())
        self.log = log

    def before_action(self, action: int) -> None:
        pass

    def between_turns(self, played: Any) -> None:
        """After the set-up, with None, and after each turn, with its entry in the record."""


class Logger(Follower):
    wants_log = True


Kind = TypeVar("Kind", bound=Follower)


def follow(records: Iterable[Record], kind: type[Kind]) -> Iterator[Kind]:
    """A follower for each record, in order. Those of illegal games have a `fault`."""
    for chunk in _chunks(records):
        followers = _followed(chunk, kind)
        # A blind card that was learned late has to be played as known from the start.
        again = [n for n, each in enumerate(followers) if _has_learned(each)]
        repeated = _followed([followers[n].record for n in again], kind)
        for number, follower in zip(again, repeated, strict=True):
            followers[number] = follower
        yield from followers


def follow_legal(records: Iterable[Record], kind: type[Kind]) -> Iterator[Kind]:
    """Raises an InputError that names the game, the turn and the rule of the first fault."""
    for follower in follow(records, kind):
        if follower.fault:
            raise follower.fault
        yield follower


def _has_learned(follower: Follower) -> bool:
    if follower.fault:
        return False
    return any(isinstance(follower.record["turns"][n], dict) for n in follower.game.learned)


def _chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    chunk, turns = [], 0
    for record in records:
        chunk.append(record)
        listed = record.get("turns") if isinstance(record, dict) else None
        turns += len(listed) if isinstance(listed, list) else 0
        if len(chunk) == GAMES_AT_ONCE or turns >= TURNS_AT_ONCE:
            yield chunk
            chunk, turns = [], 0
    yield chunk


def _followed(records: list[Record], kind: type[Kind]) -> list[Kind]:
    followers, alike = list(map(kind, records)), defaultdict(list)
    for follower in followers:
        if not follower.fault:
            alike[follower.variant, follower.start is None].append(follower)
    for (variant, _), group in alike.items():
        _follow_together(variant, group)
    return followers


def _follow_together(variant: Variant, followers: list[Kind]) -> None:
    games = StackedGames(variant, len(followers))
    if followers[0].wants_log:
        turns = sum(len(follower.record["turns"]) for follower in followers)
        games.batch.start_logging(len(followers), room=turns + WIDTH * MOST_SEATS)
    starts = [snapshot_of(follower.start) for follower in followers if follower.start]
    games.start(Snapshots.joined(starts) if starts else None)
    for number, follower in enumerate(followers):
        follower.set_up(Referee(games, number))
    games.reconsider()
    going = [(each, each.actions()) for each in followers if not each.fault]
    while going:
        moving, numbers, actions = [], [], []
        for follower, script in going:
            follower.game.look()
            if (action := next(script, None)) is not None:
                follower.before_action(action)
                moving.append((follower, script))
                numbers.append(follower.game.game)
                actions.append(action)
        games.step(np.array(numbers, int), np.array(actions, int))
        going = moving
    if followers[0].wants_log:
        log = games.batch.drain_log()
        for number, follower in enumerate(followers):
            if not follower.fault:
                rows = np.flatnonzero(log["ticket"] == number)
                follower.keep_log({name: values[rows] for name, values in log.items()})
