"""Ranks the moves of a position by playouts.

Playouts that pick a move flatter it. So the first stages only decide which moves to list and how
many playouts each deserves, and every rate and interval comes from a last, fresh lot.
"""

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from splendor_sim.engine.driving import branches
from splendor_sim.engine.kit import kit_for
from splendor_sim.engine.session import Numbers, Pause, Session, Sitter
from splendor_sim.games import game_named
from splendor_sim.games.layouts import WHOLE_WIN
from splendor_sim.games.positions.model import Position, cards_by_id
from splendor_sim.games.records import Json
from splendor_sim.play.positions import session_at
from splendor_sim.play.records import turn_of
from splendor_sim.runner.parallel import Workers, workers
from splendor_sim.runner.threads import tick
from splendor_sim.search import halving
from splendor_sim.search.bench import Bench
from splendor_sim.search.evaluation import Outlook
from splendor_sim.search.moves import Explorer, Move
from splendor_sim.search.trials import Trials
from splendor_sim.stats.intervals import Estimate, Sums, difference, share
from splendor_sim.strategies.model import Strategy
from splendor_sim.strategies.program import compiled

DEFAULT_PLAYOUTS = 120_000
FEWEST_PLAYOUTS, MOST_PLAYOUTS = 1000, 10_000_000
_THINNING, _SURVEYING, _FINISHING, _MEASURING = 0.3, 0.2, 0.05, 0.45
"""Each stage's share of the playouts."""
_FINISHED_WITH_CARE = 5
"""So many of the best moves, and every purchase, have their later choices weighed too."""
_MOST_FINISHES = 64
_FEWEST_FOR_A_TASK = 4096


@dataclass(frozen=True)
class RatedMove:
    move: Json
    """The keys of a record's turn, as far as the player can know them."""
    text: str
    rate: float
    low: float
    high: float
    playouts: int


@dataclass(frozen=True)
class Advice:
    position: Position
    assumed: str
    """The label of the strategy that plays on in every seat."""
    moves: list[RatedMove]
    """Best first."""
    lead: Estimate | None
    """The first move's win share less the second's, on the same luck."""


def advise(
    position: Position, strategy: Strategy, playouts: int, seed: int, jobs: int | None
) -> Advice:
    with workers(jobs, "threads") as pool:
        return _Adviser(position, strategy, seed, pool).advice(playouts)


class _Adviser:
    def __init__(self, position: Position, strategy: Strategy, seed: int, pool: Workers) -> None:
        self._position, self._label, self._pool = position, strategy.label, pool
        kit, program = kit_for(position.variant), compiled(strategy, position.variant)
        self._session = session_at(position, [Sitter(program, kit.decisions)] * kit.variant.players)
        self._session.advance()
        self._seeds = branches(np.array([seed], np.uint64), np.arange(1, 4)).tolist()
        self._bench = Bench(kit, program)
        self._bench.load(self._session, 0, self._seeds[0])
        self._explorer = Explorer(self._bench)
        self._new_trials = lambda: Trials(self._session, program, tick)
        self._trials: list[Trials] = []

    def advice(self, playouts: int) -> Advice:
        openings = self._thinned(self._explorer.openings(breadth=1), playouts * _THINNING)
        openings = self._surveyed(openings, playouts * _SURVEYING)
        moves = self._finished(openings, playouts * _FINISHING)
        outlooks = self._measured(moves, playouts * _MEASURING)
        twelfths = [np.rint(each.share * WHOLE_WIN).astype(np.int64) for each in outlooks]
        wording, rated = game_named(self._position.variant.game).wording, []
        for turn, won in zip(self._turns(moves), twelfths, strict=True):
            text = wording.move_text(turn, self._position)
            rated.append(RatedMove(turn, text, *share(Sums.of(won), WHOLE_WIN), len(won)))
        order = sorted(range(len(moves)), key=lambda n: _merit(rated[n].rate, outlooks[n]))
        lead = _lead(*(twelfths[n] for n in order[:2])) if order[1:] else None
        return Advice(self._position, self._label, [rated[n] for n in order], lead)

    def _thinned(self, moves: list[Move], playouts: float) -> list[Move]:
        """Each action once as it stands, and once after the optional choices that suit it best."""

        def family(move: Move) -> object:
            return move.effects[-1], len(move.effects) > 1

        if len(set(map(family, moves))) == len(moves):
            return moves
        best: dict[object, Move] = {}
        for move in self._ranked(moves, playouts):
            best.setdefault(family(move), move)
        return list(best.values())

    def _surveyed(self, moves: Sequence[Move], playouts: float) -> list[Move]:
        """Best first, after equal numbers of playouts, so that no good move is overlooked."""
        each = math.ceil(playouts / len(moves))
        which, samples = np.divmod(np.arange(each * len(moves)), each)
        totals = self._scores(moves, which, samples, self._seeds[1]).reshape(-1, each).sum(axis=1)
        return [moves[number] for number in np.argsort(-totals, kind="stable")]

    def _ranked(self, moves: Sequence[Move], playouts: float) -> list[Move]:
        score = functools.partial(self._scores, moves, seed=self._seeds[0])
        return [moves[number] for number in halving.ranking(len(moves), int(playouts), score)]

    def _scores(
        self, moves: Sequence[Move], which: Numbers, samples: Numbers, seed: int
    ) -> Numbers:
        outlook = self._run(moves, which, samples, seed)
        return halving.scores(outlook, self._position.variant.players)

    def _finished(self, openings: Sequence[Move], playouts: float) -> list[Move]:
        def most(rank: int, opening: Move) -> int:
            careful = rank < _FINISHED_WITH_CARE or opening.effects[-1].kind == "buy"
            return _MOST_FINISHES if careful else 1

        ways = self._explorer.completions(
            openings, list(itertools.starmap(most, enumerate(openings)))
        )
        contested = sum(len(each) > 1 for each in ways)
        return [self._ranked(each, playouts / max(contested, 1))[0] for each in ways]

    def _measured(self, moves: Sequence[Move], playouts: float) -> list[Outlook]:
        """The moves come best first, and the best get the most playouts."""
        weights = 1 / (np.arange(len(moves)) + 3)
        counts = np.ceil(playouts * weights / weights.sum()).astype(int)
        which = np.repeat(np.arange(len(moves)), counts)
        samples = np.concatenate([np.arange(count) for count in counts])
        outlook = self._run(moves, which, samples, self._seeds[2])
        parts = (np.split(values, np.cumsum(counts)[:-1]) for values in outlook)
        return list(itertools.starmap(Outlook, zip(*parts, strict=True)))

    def _run(self, moves: Sequence[Move], which: Numbers, samples: Numbers, seed: int) -> Outlook:
        """Each playout depends on its move and sample alone, so the split changes nothing."""
        tasks = max(min(self._pool.jobs, len(which) // _FEWEST_FOR_A_TASK), 1)
        self._trials += [self._new_trials() for _ in range(tasks - len(self._trials))]

        def run(task: int) -> Outlook:
            part = slice(task * len(which) // tasks, (task + 1) * len(which) // tasks)
            return self._trials[task].run(moves, which[part], samples[part], seed)

        return Outlook.joined(self._pool.map(run, range(tasks))) if tasks > 1 else run(0)

    def _turns(self, moves: Sequence[Move]) -> list[Json]:
        lanes = self._bench.played([move.choices for move in moves])
        rows = _logged(self._bench.session, Pause(self._position.seat, 0, lanes))
        game, cards = game_named(self._position.variant.game), cards_by_id(self._position.variant)
        turns = [turn_of(game, row, {}) for row in rows]
        for turn in turns:
            turn.pop("revealed", None)
            if turn.get("blind"):
                turn["level"] = cards[turn.pop("card")]["level"]
            if turn.get("replenished"):
                turn["replenished"] = True
                del turn["action"]
        return turns


def _merit(rate: float, outlook: Outlook) -> tuple[float, float]:
    """Lowest first. Among equal rates, win soon or lose late."""
    return -rate, float(outlook.moves.mean()) * (1 if rate > 0 else -1)


def _lead(first: Numbers, second: Numbers) -> Estimate:
    common = min(len(first), len(second))
    return difference(Sums.of(first[:common] - second[:common]), WHOLE_WIN)


def _logged(session: Session, pause: Pause) -> list[dict[str, int]]:
    """The rows of the turn log for the turns that these lanes have just played."""
    columns = {}
    for column in session.kit.mechanics.turn_log(session.kit.variant):
        paths = (field.replace("mover.", f"players.{pause.seat}.") for field in column.fields)
        raw = [session.read(path, pause.lanes).astype(np.int16) for path in paths]
        columns[column.name] = (column.decode(*raw) if column.decode else raw[0]).tolist()
    rows = zip(*columns.values(), strict=True)
    return [dict(zip(columns, row, strict=True), seat=pause.seat) for row in rows]
