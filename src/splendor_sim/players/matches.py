"""Plays deals between the strategies at one table, in every distinct seating."""

import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np

from splendor_sim.engine.batch import VERDICT, Handicap, Session
from splendor_sim.engine.compiled import blocks_for, kit_for
from splendor_sim.engine.outcomes import Outcomes
from splendor_sim.engine.recording import Recording
from splendor_sim.engine.turn_log import TurnLog, TurnLogger
from splendor_sim.games.mechanics import Numbers
from splendor_sim.language.model import Strategy
from splendor_sim.players.contract import Sitting
from splendor_sim.players.registry import Player, player_for
from splendor_sim.variants.variant import Variant

__all__ = ["Handicap", "distinct_seatings", "log_table", "play_table", "prepare"]

Seating = tuple[int, ...]
Handicaps = Sequence[Handicap | None] | None


def distinct_seatings(members: Sequence[Hashable]) -> tuple[Seating, ...]:
    """Equal members are interchangeable, and all get the index of the first of them."""
    firsts = [members.index(member) for member in members]
    return tuple(sorted(set(itertools.permutations(firsts))))


def prepare(variant: Variant, strategies: Sequence[Strategy]) -> None:
    """Compiles what these games need, so that a fault or a wait comes before any progress bar."""
    for strategy in strategies:
        player_for(strategy, variant, None)
    kit_for(variant)


def play_table(
    variant: Variant,
    strategies: Sequence[Strategy],
    seed: int,
    deals: Numbers,
    *,
    first_games: Numbers | None = None,
    handicaps: Handicaps = None,
    tick: Callable[[], None] | None = None,
) -> Outcomes:
    """`first_games` numbers each deal's first game. `tick` is called often, and may raise."""
    table = _Table(variant, strategies, seed, deals, first_games, handicaps, tick, None)
    for column in range(len(table.seatings)):
        for _ in table.play(column):
            pass
    return table.outcomes()


def log_table(
    variant: Variant,
    strategies: Sequence[Strategy],
    seed: int,
    deals: Numbers,
    *,
    seatings: Sequence[int] | None = None,
    first_games: Numbers | None = None,
    handicaps: Handicaps = None,
    tick: Callable[[], None] | None = None,
) -> TurnLog:
    """The same games, turn by turn. `seatings` picks some of the distinct seatings by number."""
    table = _Table(variant, strategies, seed, deals, first_games, handicaps, tick, seatings)
    logger = TurnLogger(len(deals), len(table.seatings))
    for column in range(len(table.seatings)):
        setups = table.session.start_logging(len(deals))
        for _ in table.play(column):
            logger.add_turns(column, table.session.drain_log())
        logger.add_setups(setups.read())
    return logger.finish(table.numbers, table.outcomes())


class _Table:
    def __init__(
        self,
        variant: Variant,
        strategies: Sequence[Strategy],
        seed: int,
        deals: Numbers,
        first_games: Numbers | None,
        handicaps: Handicaps,
        tick: Callable[[], None] | None,
        chosen: Sequence[int] | None,
    ) -> None:
        members = list(zip(strategies, handicaps or [None] * len(strategies), strict=True))
        every_seating = distinct_seatings(members)
        chosen = range(len(every_seating)) if chosen is None else chosen
        self.seatings = tuple(every_seating[number] for number in chosen)
        self._seed, self._deals, self._tick = seed, np.asarray(deals), tick or (lambda: None)
        firsts = self._deals * len(every_seating) if first_games is None else first_games
        self.numbers = firsts[:, None] + np.array(chosen)
        self._players = [player_for(strategy, variant, handicap) for strategy, handicap in members]
        self._kit = kit = kit_for(variant)
        wanted = max(player.driver.blocks if player.driver else 1 for player in self._players)
        self.session = Session(kit, max(min(wanted, blocks_for(len(deals))), 1))
        rows = self.numbers.size * variant.players
        self._results = Recording(kit.mechanics, (*VERDICT, *kit.results), rows)

    def play(self, column: int) -> Iterator[None]:
        """Plays every deal in one seating, yielding each time that the engine returns."""
        session, seats = self.session, self._kit.variant.players
        players: list[Player] = [self._players[member] for member in self.seatings[column]]
        driven = any(player.driver for player in players)
        sitting = Sitting(session, self._seed, self._deals, self.numbers[:, column], self._tick)
        session.seat([player.sitter for player in players])
        session.record_results(self._results, column * seats, len(self.seatings) * seats)
        session.deal(self._seed, self._deals)
        while not session.done:
            self._tick()
            session.advance()
            yield
            for pause in session.pauses() if driven else ():
                driver = players[pause.seat].driver
                assert driver is not None
                session.decide(pause, driver.choose(sitting, pause))

    def outcomes(self) -> Outcomes:
        shape = (*self.numbers.shape, self._kit.variant.players)
        columns = {name: values.reshape(shape) for name, values in self._results.read().items()}
        nullable = frozenset(column.name for column in self._kit.results if column.nullable)
        twelfths, ending = columns.pop("twelfths"), columns.pop("ending")
        return Outcomes(self.seatings, twelfths, ending, columns, nullable)
