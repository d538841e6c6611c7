"""Ranks the moves of a position by playouts.

Playouts that pick a move flatter it. So whenever some have picked one out, as the best way to make
an action or as a leader, they are thrown away, and its rate comes from fresh ones.
"""

import math
from collections.abc import Sequence

import numpy as np

from splendor_sim.analysis.stats.intervals import Estimate, Sums, difference, share
from splendor_sim.engine.moves import Move
from splendor_sim.engine.seats import CompiledPlayer
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.language.model import Strategy
from splendor_sim.notation.position import Position
from splendor_sim.players.contract import Pace
from splendor_sim.players.playouts import halving
from splendor_sim.players.playouts.playouts import Outlook, Playouts, Trials
from splendor_sim.players.registry import compile_for, pace_of, player_for
from splendor_sim.runs.workers import Workers, count_jobs, tick, workers
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.streams import branches
from splendor_sim.studies.advise.advice import DEFAULT_EFFORT, FEWEST_PLAYOUTS, Advice, RatedMove
from splendor_sim.studies.advise.candidates import Candidates, is_purchase

_THINNING, _FINISHING, _SURVEYING, _CONFIRMING = 0.2, 0.1, 0.35, 0.35
"""Each stage's share of the playouts. Stages that have nothing to do play none."""
_CHOOSING_LUCK, _SURVEY_LUCK, _CONFIRMING_LUCK = range(3)
_CONFIRMED = 8
_PLAYOUTS_FOR_A_GAME = 4
"""A slow player gets so many for each game of its default run."""
_TASKS_IN_A_PART = 64
"""A task has at least this share of the games in a run's part, which suits the player's speed."""


def default_playouts(strategy: Strategy) -> int:
    """Chooses the number of playouts, which is lower for a player slower than a rule list."""
    games = pace_of([strategy]).run
    return (
        DEFAULT_EFFORT
        if games >= Pace().run
        else max(_PLAYOUTS_FOR_A_GAME * games, FEWEST_PLAYOUTS)
    )


def advise(
    position: Position, strategy: Strategy, playouts: int, seed: int, jobs: int | None
) -> Advice:
    compile_for([strategy], position.variant)
    with workers(jobs, "threads") as pool:
        return _Adviser(position, strategy, seed, pool, count_jobs(jobs)).advice(playouts)


class _Adviser:
    def __init__(
        self, position: Position, strategy: Strategy, seed: int, pool: Workers, jobs: int
    ) -> None:
        self._position, self._strategy, self._pool, self._jobs = position, strategy, pool, jobs
        self._seeds = branches(np.array([seed], np.uint64), np.arange(1, 4)).tolist()
        self._candidates = Candidates(position, self._new_player(), self._seeds[_CHOOSING_LUCK])
        self._fewest_for_a_task = max(pace_of([strategy]).part // _TASKS_IN_A_PART, 1)
        self._trials: list[Trials] = []

    def advice(self, playouts: int) -> Advice:
        openings = self._candidates.openings(
            lambda moves: self._ranked(moves, playouts * _THINNING)
        )
        outlooks, moves = self._rated(openings, playouts)
        twelfths = [np.rint(each.share * WHOLE_WIN).astype(np.int64) for each in outlooks]
        rated = [
            RatedMove.of(move, share(Sums.of(won), WHOLE_WIN), len(won))
            for move, won in zip(self._candidates.described(moves), twelfths, strict=True)
        ]
        order = _best_first(outlooks)
        lead = _lead(*(twelfths[n] for n in order[:2])) if order[1:] else None
        best, plan = self._candidates.explained(
            [moves[number] for number in order], [rated[number] for number in order], playouts
        )
        return Advice(self._position, self._strategy, best, lead, None, plan)

    def _rated(self, openings: Sequence[Move], playouts: int) -> tuple[list[Outlook], list[Move]]:
        """Surveys every move, then looks again and more closely at the leaders."""
        purchases = list(map(is_purchase, openings))
        finishing = playouts * _FINISHING / (sum(purchases) + _CONFIRMED)
        ways = self._candidates.ways(openings, purchases)
        moves = [self._ranked(each, finishing)[0] for each in ways]
        each = math.ceil(playouts * _SURVEYING / len(moves))
        outlooks = self._measured(moves, each, _SURVEY_LUCK)
        confirmed: set[int] = set()
        closely = max(math.ceil(playouts * _CONFIRMING / _CONFIRMED), each)
        for _ in range(min(_CONFIRMED, len(moves))):
            leader = next(number for number in _best_first(outlooks) if number not in confirmed)
            confirmed.add(leader)
            if not purchases[leader]:
                (finishes,) = self._candidates.ways([openings[leader]], [True])
                moves[leader] = self._ranked(finishes, finishing)[0]
            (outlooks[leader],) = self._measured([moves[leader]], closely, _CONFIRMING_LUCK)
        return outlooks, moves

    def _ranked(self, moves: Sequence[Move], playouts: float) -> list[Move]:
        """Orders moves, best first, by sequential halving within so many playouts."""

        def score(which: Numbers, samples: Numbers) -> Numbers:
            outlook = self._run(moves, which, samples, _CHOOSING_LUCK)
            return halving.scores(Outlook(*outlook), self._position.variant.players)

        return [moves[number] for number in halving.ranking(len(moves), int(playouts), score)]

    def _measured(self, moves: Sequence[Move], each: int, luck: int) -> list[Outlook]:
        outlook = self._run(moves, *np.divmod(np.arange(each * len(moves)), each), luck)
        return [Outlook(*part) for part in np.split(outlook, len(moves), axis=1)]

    def _run(self, moves: Sequence[Move], which: Numbers, samples: Numbers, luck: int) -> Numbers:
        """Plays out move `which[n]` with luck `samples[n]`, and gives the rows of an `Outlook`.

        The result does not depend on how the work is split among threads.
        """
        tasks = max(min(self._jobs, len(which) // self._fewest_for_a_task), 1)
        self._trials += [self._new_trials() for _ in range(tasks - len(self._trials))]

        def run(task: int) -> Outlook:
            part = slice(task * len(which) // tasks, (task + 1) * len(which) // tasks)
            self._trials[task].load(self._candidates.batch, 0, self._seeds[luck])
            return self._trials[task].of(moves)(which[part], samples[part])

        return np.hstack(list(self._pool.map(run, range(tasks))) if tasks > 1 else [run(0)])

    def _new_trials(self) -> Trials:
        variant, player = self._position.variant, self._new_player()
        return Trials(variant, player, Playouts(variant, player, tick))

    def _new_player(self) -> CompiledPlayer:
        player = player_for(self._strategy, self._position.variant).compiled
        assert player is not None
        return player


def _best_first(outlooks: Sequence[Outlook]) -> list[int]:
    """Orders moves by win rate. Among equals, it prefers to win soon or lose late."""

    def demerit(number: int) -> tuple[float, float]:
        shares, _, moves = outlooks[number]
        rate = np.rint(shares * WHOLE_WIN).sum() / (WHOLE_WIN * len(shares))
        return -rate, moves.mean() * (1 if rate else -1)

    return sorted(range(len(outlooks)), key=demerit)


def _lead(first: Numbers, second: Numbers) -> Estimate:
    """Estimates one move's lead over another, from the playouts that they share."""
    common = min(len(first), len(second))
    return difference(Sums.of(first[:common] - second[:common]), WHOLE_WIN)
