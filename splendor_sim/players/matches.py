"""Plays deals between the strategies at one table, in every distinct seating."""

import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from splendor_sim.engine.batch import VERDICT, Batch, BatchInStep, Decision
from splendor_sim.engine.compiled import blocks_for, compiled_variant
from splendor_sim.engine.recording import Outcomes, TurnLog, TurnLogger
from splendor_sim.engine.seats import Ban
from splendor_sim.engine.stepping import NO_DEAL, History
from splendor_sim.games.columns import Column
from splendor_sim.games.state import OVER
from splendor_sim.interface.transcripts import Start
from splendor_sim.language.model import Strategy
from splendor_sim.notation.lanes import batch_holding, blind_card_columns
from splendor_sim.notation.position import Position
from splendor_sim.notation.recorded_game import RecordedGame
from splendor_sim.notation.records import record_of
from splendor_sim.notation.turns import Json
from splendor_sim.players.contract import GamesInPlay, Player
from splendor_sim.players.registry import any_single_games, compile_for, kind_of, player_for
from splendor_sim.players.rule_list.memory import NO_RULE
from splendor_sim.players.rule_list.player import RULE_COLUMNS
from splendor_sim.players.stored import KeptActions, KeptDriver
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

Seating = tuple[int, ...]
"""Who sits in each seat, as an index into the table's strategies."""
Bans = Sequence[Ban | None] | None


def distinct_seatings(members: Sequence[Hashable]) -> tuple[Seating, ...]:
    """Every different order of the members. Equal ones all get the index of the first of them."""
    firsts = [members.index(member) for member in members]
    return tuple(sorted(set(itertools.permutations(firsts))))


def prepare(variant: Variant, strategies: Sequence[Strategy]) -> None:
    """Compiles what these games need, so that a fault or a wait comes before any progress bar."""
    compile_for(strategies, variant)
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
    keeping: Sequence[bool] = (),
    earlier: KeptActions | None = None,
) -> Outcomes:
    """Plays each deal in every seating, and returns how the games ended.

    `first_games` numbers each deal's first game. `tick` is called often, and may raise. From a
    `position` there is one seating, as given, and a deal draws all that the mover cannot see.
    The actions of the strategies that `keeping` marks are returned too. At a table with a plain
    bot or a program, the actions in `earlier` are played again, and nobody is asked for them.
    """
    match = _Match(
        variant, strategies, seed, deals, first_games, bans, tick, None, position, keeping
    )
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
    keeping: Sequence[bool] = (),
    kept: KeptActions | None = None,
) -> TurnLog:
    """Plays as `play_match` does, and returns every turn, with the extra columns `watched`.

    `seatings` picks some of the distinct seatings by number. With `kept`, those actions are
    played in the place of the strategies that `keeping` marks.
    """
    match = _Match(
        variant, strategies, seed, deals, first_games, bans, tick, seatings, position, keeping, kept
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
    """One batch that plays some deals, a seating at a time."""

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
        keeping: Sequence[bool],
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
        keeping = keeping or [False] * len(strategies)
        if kept is None:
            compile_for(strategies, variant)
        self._players = [
            Player(None, KeptDriver(variant, kept))
            if kept is not None and is_kept
            else player_for(strategy, variant)
            for strategy, is_kept in zip(strategies, keeping, strict=True)
        ]
        self._seats = [
            replace(player.seat(ban), logs_choices=is_kept and kept is None)
            for player, (_, ban), is_kept in zip(self._players, members, keeping, strict=True)
        ]
        self._actions: Numbers | None = None
        if any(seat.logs_choices for seat in self._seats):
            self._actions = np.full((*self.numbers.shape, variant.players), None)
        wanted = max(player.blocks for player in self._players)
        self._one_by_one = kept is None and any_single_games(strategies)
        if self._one_by_one:
            decisions, wanted = compiled_variant(variant).decisions, 1
            self._seats = [replace(seat, pauses=decisions) for seat in self._seats]
        self.batch = (
            BatchInStep(variant, self._seats)
            if len(deals) > WIDTH and not position and BatchInStep.suits(self._seats)
            else Batch(variant, self._seats, max(min(wanted, blocks_for(len(deals))), 1))
        )
        self._engine = self.batch.engine
        rows = self.numbers.size * variant.players
        self._results = self.batch.recording((*VERDICT, *self._engine.results), rows)

    def play(self, column: int, earlier: KeptActions | None = None) -> Iterator[None]:
        """Plays every deal in one seating, yielding each time that the engine returns."""
        batch, seats = self.batch, self._engine.variant.players
        players: list[Player] = [self._players[member] for member in self.seatings[column]]
        driven = any(player.driver for player in players)
        in_play = GamesInPlay(batch, self._seed, self._deals, self.numbers[:, column], self._tick)
        single = _OneByOne(in_play, self._position, earlier or {}) if self._one_by_one else None
        batch.seat([self._seats[member] for member in self.seatings[column]])
        batch.record_results(self._results, column * seats, len(self.seatings) * seats)
        if self._position:
            source = batch_holding(self._position, batch.seats)
            batch.fork(source, np.zeros_like(self._deals), self._seed, self._deals)
        else:
            batch.deal(self._seed, self._deals)
        choices = []
        while not batch.done:
            self._tick()
            batch.advance()
            if self._actions is not None:
                choices.append(batch.drain_choices())
            yield
            for decision in batch.decisions() if driven else ():
                player = players[decision.seat]
                batch.decide(
                    decision,
                    single.choose(player, decision) if single else player.choose(in_play, decision),
                )
        if single:
            single.end_game()
        if self._actions is not None:
            self._actions[:, column] = self._as_text(column, choices)

    def _as_text(self, column: int, choices: Sequence[Sequence[Numbers]]) -> Numbers:
        """Sorts a seating's logged choices by game and seat, and joins each seat's into a text."""
        tickets, seats, actions = map(np.concatenate, zip(*choices, strict=True))
        is_kept = [self._seats[member].logs_choices for member in self.seatings[column]]
        rows = tickets * len(is_kept) + seats
        names = np.array(list(map(str, range(self._engine.first_actions[-1]))), object)
        words = names[actions[np.argsort(rows, kind="stable")]].tolist()
        ends = np.bincount(rows, minlength=len(self._deals) * len(is_kept)).cumsum().tolist()
        texts = [" ".join(words[start:end]) for start, end in itertools.pairwise([0, *ends])]
        by_seat = np.array(texts, object).reshape(-1, len(is_kept))
        by_seat[:, np.logical_not(is_kept)] = None
        return by_seat

    def outcomes(self) -> Outcomes:
        shape = (*self.numbers.shape, self._engine.variant.players)
        columns = {name: values.reshape(shape) for name, values in self._results.read().items()}
        nullable = frozenset(column.name for column in self._engine.results if column.nullable)
        twelfths, ending = columns.pop("twelfths"), columns.pop("ending")
        return Outcomes(self.seatings, twelfths, ending, columns, nullable, self._actions)


class _OneByOne:
    """Makes a match play one game after another, and notes every action for the transcripts.

    All its seats must wait at every decision.
    """

    def __init__(
        self, in_play: GamesInPlay, position: Position | None, earlier: KeptActions
    ) -> None:
        """Follows the games from their start.

        Seats whose actions are in `earlier` repeat those, and their players are not asked.
        """
        deals = np.full_like(in_play.deals, NO_DEAL) if position else in_play.deals
        self._history, self._position = History.of(deals), position
        self._in_play = replace(in_play, history=self._history)
        self._earlier, self._repeater = earlier, KeptDriver(in_play.batch.engine.variant, earlier)
        in_play.batch.write("progress.status", np.arange(1, WIDTH), OVER)  # One lane stays open.

    def choose(self, player: Player, decision: Decision) -> Numbers:
        """Gets a player's option at a decision, and notes it."""
        in_play, batch = self._in_play, self._in_play.batch
        (ticket,) = tickets = batch.tickets(decision.lanes)
        if ticket not in in_play.transcripts:
            self.end_game()
            first = RecordedGame.taken_up(batch, decision.lanes[0])
            in_play.transcript(ticket, Start(first, self._position))
        is_repeated = (int(in_play.numbers[ticket]), decision.seat) in self._earlier
        options = (self._repeater if is_repeated else player).choose(in_play, decision)
        self._history.add(tickets, batch.engine.first_actions[decision.step] + options)
        return options

    def end_game(self) -> None:
        """Tells the players of the last game that it is over. Call this after the match too."""
        for ticket in list(self._in_play.transcripts):
            self._in_play.transcripts.pop(ticket).end()


def match_record(
    variant: Variant,
    strategies: Sequence[Strategy],
    log: TurnLog,
    nth: int,
    position: Position | None = None,
) -> Json:
    """The record of the nth game of a log. `strategies` are those that `log_match` was given."""
    reasons = [kind_of(each).reasons(each, variant.game) for each in strategies]
    return record_of(variant, [each.label for each in strategies], reasons, log, nth, position)
