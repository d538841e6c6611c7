"""Plays deals between the strategies at one table, in every distinct seating."""

import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from splendor_sim.engine.batch import VERDICT, Batch
from splendor_sim.engine.compiled import blocks_for, compiled_variant
from splendor_sim.engine.recording import Outcomes, TurnLog, TurnLogger
from splendor_sim.engine.seats import Ban
from splendor_sim.engine.stepping import NO_DEAL, History
from splendor_sim.games.columns import Column
from splendor_sim.language.model import Strategy
from splendor_sim.notation.lanes import batch_holding, blind_card_columns
from splendor_sim.notation.position import Position
from splendor_sim.notation.records import record_of
from splendor_sim.notation.turns import Json
from splendor_sim.players.contract import GamesInPlay, Player
from splendor_sim.players.external.stored_actions import Keeper, KeptActions, KeptDriver
from splendor_sim.players.registry import keeps_actions, kind_of, player_for
from splendor_sim.players.rule_list.memory import NO_RULE
from splendor_sim.players.rule_list.player import RULE_COLUMNS
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant

Seating = tuple[int, ...]
Bans = Sequence[Ban | None] | None


def distinct_seatings(members: Sequence[Hashable]) -> tuple[Seating, ...]:
    """Equal members are interchangeable, and all get the index of the first of them."""
    firsts = [members.index(member) for member in members]
    return tuple(sorted(set(itertools.permutations(firsts))))


def prepare(variant: Variant, strategies: Sequence[Strategy]) -> None:
    """Compiles what these games need, so that a fault or a wait comes before any progress bar."""
    for strategy in strategies:
        player_for(strategy, variant)
    compiled_variant(variant)


def play_match(
    variant: Variant,
    strategies: Sequence[Strategy],
    seed: int,
    deals: Numbers,
    *,
    first_games: Numbers | None = None,
    bans: Bans = None,
    tick: Callable[[], None] | None = None,
    position: Position | None = None,
    earlier: KeptActions | None = None,
) -> Outcomes:
    """`first_games` numbers each deal's first game. `tick` is called often, and may raise.

    From a `position` there is one seating, as given, and a deal draws all that the mover can't see.
    Foreign strategies are not asked about the games for which `earlier` has their actions.
    """
    match = _Match(variant, strategies, seed, deals, first_games, bans, tick, None, position)
    for column in range(len(match.seatings)):
        for _ in match.play(column, earlier):
            pass
    return match.outcomes()


def log_match(
    variant: Variant,
    strategies: Sequence[Strategy],
    seed: int,
    deals: Numbers,
    *,
    seatings: Sequence[int] | None = None,
    first_games: Numbers | None = None,
    bans: Bans = None,
    tick: Callable[[], None] | None = None,
    position: Position | None = None,
    watched: Sequence[Column] = (),
    kept: KeptActions | None = None,
) -> TurnLog:
    """The same games, turn by turn. `seatings` picks some of the distinct seatings by number.

    With `kept`, those actions are played in the place of every foreign strategy.
    """
    match = _Match(
        variant, strategies, seed, deals, first_games, bans, tick, seatings, position, kept
    )
    logger = TurnLogger(len(deals), len(match.seatings))
    for column in range(len(match.seatings)):
        blind = blind_card_columns(position) if position else []
        setups = match.batch.start_logging(len(deals), watched=[*blind, *watched])
        for _ in match.play(column):
            turns = match.batch.drain_log()
            turns["move"] -= position.moves if position else 0
            for missing in {each.name for each in RULE_COLUMNS} - turns.keys():
                turns[missing] = np.full_like(turns["move"], NO_RULE)
            logger.add_turns(column, turns)
        logger.add_setups(setups.read())
    return logger.finish(match.numbers, match.outcomes())


class _Match:
    def __init__(
        self,
        variant: Variant,
        strategies: Sequence[Strategy],
        seed: int,
        deals: Numbers,
        first_games: Numbers | None,
        bans: Bans,
        tick: Callable[[], None] | None,
        chosen: Sequence[int] | None,
        position: Position | None,
        kept: KeptActions | None = None,
    ) -> None:
        members = list(zip(strategies, bans or [None] * len(strategies), strict=True))
        as_given = (tuple(map(members.index, members)),)
        every_seating = as_given if position else distinct_seatings(members)
        self._position = position
        chosen = range(len(every_seating)) if chosen is None else chosen
        self.seatings = tuple(every_seating[number] for number in chosen)
        self._seed, self._deals, self._tick = seed, np.asarray(deals), tick or (lambda: None)
        firsts = self._deals * len(every_seating) if first_games is None else first_games
        self.numbers = firsts[:, None] + np.array(chosen)
        self._foreign = [kind_of(strategy).runs_foreign_code for strategy in strategies]
        self._players = [
            Player(None, KeptDriver(variant, kept))
            if kept is not None and is_foreign
            else player_for(strategy, variant)
            for strategy, is_foreign in zip(strategies, self._foreign, strict=True)
        ]
        self._seats = [
            each.seat(ban) for each, (_, ban) in zip(self._players, members, strict=True)
        ]
        wanted = max(player.driver.blocks if player.driver else 1 for player in self._players)
        self._kept: Numbers | None = None
        if kept is None and keeps_actions(strategies):
            decisions, wanted = compiled_variant(variant).decisions, 1
            self._seats = [replace(seat, pauses=decisions) for seat in self._seats]
            self._kept = np.full((*self.numbers.shape, variant.players), None)
        self.batch = Batch(variant, self._seats, max(min(wanted, blocks_for(len(deals))), 1))
        self._engine = self.batch.engine
        rows = self.numbers.size * variant.players
        self._results = self.batch.recording((*VERDICT, *self._engine.results), rows)

    def play(self, column: int, earlier: KeptActions | None = None) -> Iterator[None]:
        """Plays every deal in one seating, yielding each time that the engine returns."""
        batch, seats = self.batch, self._engine.variant.players
        players: list[Player] = [self._players[member] for member in self.seatings[column]]
        driven = any(player.driver for player in players)
        in_play = GamesInPlay(batch, self._seed, self._deals, self.numbers[:, column], self._tick)
        keeper = None
        if self._kept is not None:
            deals = np.full_like(self._deals, NO_DEAL) if self._position else self._deals
            foreign = [self._foreign[member] for member in self.seatings[column]]
            keeper = Keeper(in_play, History.of(deals), foreign, earlier or {})
            self._kept[:, column] = keeper.kept  # The same lists, which it goes on to fill.
        batch.seat([self._seats[member] for member in self.seatings[column]])
        batch.record_results(self._results, column * seats, len(self.seatings) * seats)
        if self._position:
            source = batch_holding(self._position, batch.seats)
            batch.fork(source, np.zeros_like(self._deals), self._seed, self._deals)
        else:
            batch.deal(self._seed, self._deals)
        while not batch.done:
            self._tick()
            batch.advance()
            yield
            for decision in batch.decisions() if driven else ():
                player = players[decision.seat]
                batch.decide(
                    decision,
                    keeper.choose(player, decision) if keeper else player.choose(in_play, decision),
                )

    def outcomes(self) -> Outcomes:
        shape = (*self.numbers.shape, self._engine.variant.players)
        columns = {name: values.reshape(shape) for name, values in self._results.read().items()}
        nullable = frozenset(column.name for column in self._engine.results if column.nullable)
        twelfths, ending = columns.pop("twelfths"), columns.pop("ending")
        return Outcomes(self.seatings, twelfths, ending, columns, nullable, self._kept)


def match_record(
    variant: Variant,
    strategies: Sequence[Strategy],
    log: TurnLog,
    nth: int,
    position: Position | None = None,
) -> Json:
    """One game of a log, for the strategies that `log_match` was given."""
    reasons = [kind_of(each).reasons(each, variant.game) for each in strategies]
    return record_of(variant, [each.label for each in strategies], reasons, log, nth, position)
