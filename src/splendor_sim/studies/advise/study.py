"""Ranks the moves of a position by playouts.

Playouts that pick a move flatter it. So whenever some have picked one out, as the best way to make
an action or as a leader, they are thrown away, and its rate comes from fresh ones.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from splendor_sim.analysis.stats.intervals import Estimate, Sums, difference, share
from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.games.columns import of_seat
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.language.model import Strategy
from splendor_sim.notation import notation_of
from splendor_sim.notation.positions.model import Position, cards_by_id
from splendor_sim.notation.positions.sources import batch_at
from splendor_sim.notation.records.claims import Json
from splendor_sim.notation.records.writing import turn_of
from splendor_sim.players.playouts import halving
from splendor_sim.players.playouts.evaluation import Outlook, Playouts
from splendor_sim.players.playouts.lookahead import Lookahead
from splendor_sim.players.playouts.moves import Explorer, Move
from splendor_sim.players.playouts.trials import Trials
from splendor_sim.players.registry import player_for
from splendor_sim.runs.workers.parallel import Workers, count_jobs, workers
from splendor_sim.runs.workers.threads import tick
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.streams import branches

DEFAULT_PLAYOUTS = 120_000
FEWEST_PLAYOUTS, MOST_PLAYOUTS = 1000, 10_000_000
_THINNING, _FINISHING, _SURVEYING, _CONFIRMING = 0.2, 0.1, 0.35, 0.35
"""Each stage's share of the playouts. Stages that have nothing to do play none."""
_CHOOSING_LUCK, _SURVEY_LUCK, _CONFIRMING_LUCK = range(3)
_CONFIRMED = 8
_MOST_FINISHES = 64
_FEWEST_FOR_A_TASK = 2048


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
        return _Adviser(position, strategy, seed, pool, count_jobs(jobs)).advice(playouts)


class _Adviser:
    def __init__(
        self, position: Position, strategy: Strategy, seed: int, pool: Workers, jobs: int
    ) -> None:
        self._jobs = jobs
        self._position, self._label, self._pool = position, strategy.label, pool
        variant, player = position.variant, player_for(strategy, position.variant).compiled
        assert player is not None
        seat = SeatConfig(player, compiled_variant(variant).decisions)
        self._batch = batch_at(position, [seat] * variant.players)
        self._batch.advance()
        self._seeds = branches(np.array([seed], np.uint64), np.arange(1, 4)).tolist()
        self._lookahead = Lookahead(variant, player)
        self._lookahead.load(self._batch, 0, self._seeds[_CHOOSING_LUCK])
        self._explorer = Explorer(self._lookahead)
        self._variant, self._player = variant, player
        self._trials: list[Trials] = []

    def advice(self, playouts: int) -> Advice:
        openings = self._thinned(self._explorer.openings(breadth=1), playouts * _THINNING)
        outlooks, moves = self._rated(openings, playouts)
        twelfths = [np.rint(each.share * WHOLE_WIN).astype(np.int64) for each in outlooks]
        wording, rated = notation_of(self._position.variant.game).wording, []
        for turn, won in zip(self._turns(moves), twelfths, strict=True):
            text, rate = wording.move_text(turn, self._position), share(Sums.of(won), WHOLE_WIN)
            rated.append(RatedMove(turn, text, rate.value, rate.low, rate.high, len(won)))
        order = _best_first(outlooks)
        lead = _lead(*(twelfths[n] for n in order[:2])) if order[1:] else None
        return Advice(self._position, self._label, [rated[n] for n in order], lead)

    def _thinned(self, moves: list[Move], playouts: float) -> list[Move]:
        """Each action once as it stands, and once after the optional choices that suit it best."""

        def family(move: Move) -> object:
            return move.effects[-1], len(move.effects) > 1

        sizes = Counter(map(family, moves))
        rivals = [move for move in moves if sizes[family(move)] > 1]
        best = {family(move): move for move in reversed(self._ranked(rivals, playouts))}
        return [move for move in moves if best.get(family(move), move) is move]

    def _rated(self, openings: Sequence[Move], playouts: int) -> tuple[list[Outlook], list[Move]]:
        """Surveys every move, then looks again and more closely at the leaders."""
        # A purchase may win or save the game by a later choice, such as a joker's colour.
        purchases = [opening.effects[-1].kind == "buy" for opening in openings]
        finishing = playouts * _FINISHING / (sum(purchases) + _CONFIRMED)
        ways = self._explorer.completions(openings, [_MOST_FINISHES if p else 1 for p in purchases])
        moves = [self._ranked(each, finishing)[0] for each in ways]
        each = math.ceil(playouts * _SURVEYING / len(moves))
        outlooks = self._measured(moves, each, _SURVEY_LUCK)
        confirmed: set[int] = set()
        closely = max(math.ceil(playouts * _CONFIRMING / _CONFIRMED), each)
        for _ in range(min(_CONFIRMED, len(moves))):
            leader = next(number for number in _best_first(outlooks) if number not in confirmed)
            confirmed.add(leader)
            if not purchases[leader]:
                (finishes,) = self._explorer.completions([openings[leader]], [_MOST_FINISHES])
                moves[leader] = self._ranked(finishes, finishing)[0]
            (outlooks[leader],) = self._measured([moves[leader]], closely, _CONFIRMING_LUCK)
        return outlooks, moves

    def _ranked(self, moves: Sequence[Move], playouts: float) -> list[Move]:
        def score(which: Numbers, samples: Numbers) -> Numbers:
            outlook = self._run(moves, which, samples, _CHOOSING_LUCK)
            return halving.scores(Outlook(*outlook), self._position.variant.players)

        return [moves[number] for number in halving.ranking(len(moves), int(playouts), score)]

    def _measured(self, moves: Sequence[Move], each: int, luck: int) -> list[Outlook]:
        outlook = self._run(moves, *np.divmod(np.arange(each * len(moves)), each), luck)
        return [Outlook(*part) for part in np.split(outlook, len(moves), axis=1)]

    def _run(self, moves: Sequence[Move], which: Numbers, samples: Numbers, luck: int) -> Numbers:
        """The rows of an outlook. A playout depends on its move and sample, not on the split."""
        tasks = max(min(self._jobs, len(which) // _FEWEST_FOR_A_TASK), 1)
        self._trials += [self._new_trials() for _ in range(tasks - len(self._trials))]

        def run(task: int) -> Outlook:
            part = slice(task * len(which) // tasks, (task + 1) * len(which) // tasks)
            self._trials[task].load(self._batch, 0, self._seeds[luck])
            return self._trials[task].of(moves)(which[part], samples[part])

        return np.hstack(list(self._pool.map(run, range(tasks))) if tasks > 1 else [run(0)])

    def _new_trials(self) -> Trials:
        return Trials(self._variant, self._player, Playouts(self._variant, self._player, tick))

    def _turns(self, moves: Sequence[Move]) -> list[Json]:
        lanes = self._lookahead.played([move.choices for move in moves])
        rows = _logged(self._lookahead.batch, Decision(self._position.seat, 0, lanes))
        game, cards = ruleset_of(self._position.variant.game), cards_by_id(self._position.variant)
        turns = [turn_of(game, row, {}) for row in rows]
        for turn in turns:
            turn.pop("revealed", None)
            if turn.get("blind"):
                turn["level"] = cards[turn.pop("card")]["level"]
            if turn.get("replenished"):
                turn["replenished"] = True
                del turn["action"]
        return turns


def _best_first(outlooks: Sequence[Outlook]) -> list[int]:
    """By rate. Among equal rates, win soon or lose late."""

    def demerit(number: int) -> tuple[float, float]:
        shares, _, moves = outlooks[number]
        rate = np.rint(shares * WHOLE_WIN).sum() / (WHOLE_WIN * len(shares))
        return -rate, moves.mean() * (1 if rate else -1)

    return sorted(range(len(outlooks)), key=demerit)


def _lead(first: Numbers, second: Numbers) -> Estimate:
    common = min(len(first), len(second))
    return difference(Sums.of(first[:common] - second[:common]), WHOLE_WIN)


def _logged(batch: Batch, decision: Decision) -> list[dict[str, int]]:
    """The rows of the turn log for the turns that these lanes have just played."""
    columns = {}
    for column in batch.engine.ruleset.turn_log(batch.engine.variant):
        paths = (of_seat(field, decision.seat) for field in column.fields)
        raw = [batch.read(path, decision.lanes).astype(np.int16) for path in paths]
        columns[column.name] = (column.decode(*raw) if column.decode else raw[0]).tolist()
    rows = zip(*columns.values(), strict=True)
    return [dict(zip(columns, row, strict=True), seat=decision.seat) for row in rows]
