"""Ranks the moves of a position by the learned player's search.

Every move is searched a few times over, each time with other luck. The searches that make a move a
leader flatter it, so the leaders are searched afresh, and much further.
"""

import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.arithmetic import divide_up
from splendor_sim.engine.batch import Batch
from splendor_sim.engine.menus import menu_for
from splendor_sim.engine.moves import Move
from splendor_sim.engine.stepping import NO_DEAL, SteppedGames
from splendor_sim.language.model import Strategy
from splendor_sim.notation.game_notation import action_text
from splendor_sim.notation.position import Position
from splendor_sim.players.master.kind import MAX_THINK, Judge
from splendor_sim.players.master.player import Analysis
from splendor_sim.players.master.search.state import LOST, WON
from splendor_sim.runs.workers import Workers, tick, workers
from splendor_sim.simd.streams import branches
from splendor_sim.studies.advise.advice import Advice, DescribedMove, ExpectedTurn, RatedMove
from splendor_sim.studies.advise.candidates import Candidates, is_purchase

_SURVEYING, _CONFIRMING = 0.3, 0.65
"""Each stage's share of the positions. The rest go to choosing how to make each action."""
_SURVEYS, _CONFIRMATIONS = 2, 6
"""How often a move is searched in each stage."""
_CHOOSING_LUCK, _SURVEY_LUCK, _CONFIRMING_LUCK = (
    slice(0, 1),
    slice(1, 1 + _SURVEYS),
    slice(1 + _SURVEYS, None),
)
_LEADERS = 6
_STUDENTS_T = 2.57
"""The standard errors in half a 95% interval, for the mean of six."""
_LEAST_THINK, _THINK_TO_CHOOSE = 8, 16
_POSITIONS_IN_A_TASK = 2000
_DRIFT, _OWN_DRIFT = 0.3, 0.15
"""How far a much longer search may move a figure's log-odds, and how much of that the other moves
do not share. benchmarks/calibration.py checks both."""
_DRIFT_AT, _DRIFT_DECAY = 10_000, 0.15
"""The positions at which they hold, and the power by which more positions shrink them."""
_CERTAIN = {"win": 1.0, "loss": 0.0}
MOST_TURNS = 6


@dataclass(frozen=True)
class _Searches:
    """The results of several searches of the same length after one move."""

    shares: list[float]
    positions: int
    verdict: int
    lines: list[tuple[int, ...]]

    @property
    def odds(self) -> float:
        """The mean share as log-odds."""
        share = min(max(statistics.fmean(self.shares), 1e-6), 1 - 1e-6)
        return math.log(share / (1 - share))

    def estimate(self, shift: float, drift: float) -> Estimate:
        """Gives the win chance, with a range for these searches' luck and a longer one's drift."""
        odds = self.odds + shift
        rate, drift = _share(odds), drift * (_DRIFT_AT / self.positions) ** _DRIFT_DECAY
        luck = _STUDENTS_T * float(np.std(self.shares, ddof=1)) / math.sqrt(len(self.shares))
        low = rate - math.hypot(rate - _share(odds - drift), luck)
        high = rate + math.hypot(_share(odds + drift) - rate, luck)
        return Estimate(rate, max(low, 0.0), min(high, 1.0))


def _share(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))


def advise(
    position: Position, strategy: Strategy, positions: int, seed: int, jobs: int | None
) -> Advice:
    with workers(jobs, "threads") as pool:
        return _Adviser(position, strategy, seed, pool).advice(positions)


class _Adviser:
    def __init__(self, position: Position, strategy: Strategy, seed: int, pool: Workers) -> None:
        self._position, self._pool = position, pool
        self._judge = Judge(strategy, position.variant)
        count = 1 + _SURVEYS + _CONFIRMATIONS
        self._seeds = branches(np.array([seed], np.uint64), np.arange(count)).tolist()
        self._candidates = Candidates(position, self._judge.searcher(0).player, self._seeds[0])

    def advice(self, positions: int) -> Advice:
        candidates = self._candidates
        openings = candidates.openings(self._best_first)
        ways = candidates.ways(openings, list(map(is_purchase, openings)))
        moves = [self._best_first(each)[0] for each in ways]
        figures = self._searched(moves, positions * _SURVEYING / len(moves), _SURVEY_LUCK)
        described = candidates.described(moves, [figure.verdict for figure in figures])
        closely = max(positions * _CONFIRMING / _LEADERS, figures[0].positions)
        confirmed: set[int] = set()
        changes: list[float] = []
        while True:
            # What the leaders' longer searches reveal of the position holds for the other moves.
            shift = statistics.median(changes or [0.0])
            shifts = [0.0 if number in confirmed else shift for number in range(len(moves))]
            rated = list(map(_rated, described, figures, shifts))
            order = sorted(range(len(moves)), key=lambda n: (-rated[n].rate, -figures[n].odds))
            doubtful = [n for n in order if not rated[n].proven and len(changes) < _LEADERS]
            leader = next((n for n in (order[0], *doubtful) if n not in confirmed), None)
            if leader is None:
                break
            surveyed = figures[leader]
            if not is_purchase(openings[leader]):
                moves[leader] = self._best_first(candidates.ways([openings[leader]], [True])[0])[0]
            (figures[leader],) = self._searched([moves[leader]], closely, _CONFIRMING_LUCK)
            (described[leader],) = candidates.described([moves[leader]], [figures[leader].verdict])
            confirmed.add(leader)
            changes += [] if rated[leader].proven else [figures[leader].odds - surveyed.odds]
        best, plan = candidates.explained(
            [moves[number] for number in order], [rated[number] for number in order], positions
        )
        line = _expected_line(self._position, candidates.batch, figures[order[0]].lines)
        two = [_rated(described[n], figures[n], shifts[n], _OWN_DRIFT) for n in order[:2]]
        lead = _lead(*two) if two[1:] else None
        return Advice(self._position, self._judge.strategy, best, lead, line, plan)

    def _best_first(self, moves: list[Move]) -> list[Move]:
        if len(moves) < 2:
            return moves
        figures = self._searched(moves, _THINK_TO_CHOOSE, _CHOOSING_LUCK)
        merits = [(each.verdict != WON, each.verdict == LOST, -each.odds) for each in figures]
        return [moves[number] for number in sorted(range(len(moves)), key=merits.__getitem__)]

    def _searched(self, moves: Sequence[Move], positions: float, luck: slice) -> list[_Searches]:
        """Searches so many positions after each move, shared among the seeds of one stage."""
        seeds, scripts = self._seeds[luck], list(map(self._candidates.script, moves))
        think = min(max(int(positions / len(seeds)), _LEAST_THINK), MAX_THINK)
        size = divide_up(_POSITIONS_IN_A_TASK, think)

        def ask(task: tuple[int, int]) -> list[Analysis]:
            tick()
            seed, start = task
            questions = [(0, script) for script in scripts[start : start + size]]
            return self._judge.searcher(think).analyse(self._candidates.batch, questions, seed)

        tasks = [(seed, start) for seed in seeds for start in range(0, len(moves), size)]
        answers = self._pool.map(ask, tasks) if tasks[1:] else map(ask, tasks)
        heard = [opinion for answer in answers for opinion in answer]
        return [
            _Searches(
                [opinion.shares[self._position.seat] for opinion in heard[number :: len(moves)]],
                think * len(seeds),
                heard[number].verdict,
                [opinion.line for opinion in heard[number :: len(moves)]],
            )
            for number in range(len(moves))
        ]


def _rated(
    move: DescribedMove, figure: _Searches, shift: float, drift: float = _DRIFT
) -> RatedMove:
    rate = Estimate(*[_CERTAIN[move.proven]] * 3) if move.proven else figure.estimate(shift, drift)
    return RatedMove.of(move, rate, figure.positions)


def _lead(first: RatedMove, second: RatedMove) -> Estimate:
    lead = first.rate - second.rate
    less = math.hypot(first.rate - first.low, second.high - second.rate)
    more = math.hypot(first.high - first.rate, second.rate - second.low)
    return Estimate(lead, lead - less, lead + more)


def _expected_line(
    position: Position, batch: Batch, lines: Sequence[Sequence[int]]
) -> list[ExpectedTurn]:
    """Finds the turns after the best move on which at least two searches agree.

    Each of `lines` is from a search with its own luck, and begins with that move. A turn that only
    one of them expects may be an answer to a card that only it drew.
    """
    agreed: list[ExpectedTurn] = []
    alive = [list(_turns(position, batch, line))[1:] for line in lines]
    for nth in range(MOST_TURNS):
        votes = Counter(turns[nth] for turns in alive if turns[nth:])
        if max(votes.values(), default=0) < 2:
            break
        agreed.append(votes.most_common(1)[0][0])
        alive = [turns for turns in alive if turns[: nth + 1] == agreed]
    return agreed


def _turns(position: Position, batch: Batch, line: Sequence[int]) -> Iterator[ExpectedTurn]:
    """Puts a line's turns into words, up to the first that names an unseen card or draws tokens."""
    variant, engine = position.variant, batch.engine
    unseen = {card for deck in position.decks for card in position.unseen(deck)}
    gambles = batch.engine.ruleset.gambles
    game = SteppedGames(variant, 0, np.array([NO_DEAL])).take_up(batch, np.array([0]))
    game.determinise(0)
    left = list(line)
    while left and not game.over[0]:
        seat, move, words = int(game.read("progress.seat")[0]), game.read("progress.moves")[0], []
        has_acted = is_gamble = False
        while game.read("progress.moves")[0] == move and not (game.over[0] or is_gamble):
            step, view = int(game.read("progress.step")[0]), game.view()
            first, end = engine.first_actions[step : step + 2]
            if left and first <= left[0] < end:
                action = left.pop(0)
            elif not has_acted:
                return
            elif left:
                action = np.flatnonzero(game.faults[0] == 0)[-1]  # The search skips this step.
            else:
                break
            meaning = menu_for(variant, step).meanings[action - first]
            cards = engine.ruleset.seen["card_ids"](view)[0]
            if game.faults[0, action] or (meaning.scope == "card" and cards[meaning.row] in unseen):
                return
            is_action, is_gamble = step == engine.ruleset.step("action"), meaning.kind in gambles
            has_acted |= is_action
            if is_action or meaning.kind != "pass":
                words.append(action_text(view, 0, action))
            game.step(game.lanes, np.array([action]))
        yield ExpectedTurn(seat, "; ".join(words))
        if is_gamble:
            return
