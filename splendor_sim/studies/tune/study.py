"""Fits a rule list's parameters to a field, then measures the fit on deals that it never saw.

The search is CMA-ES with margin, which keeps trying the neighbours of a whole number. All of a
generation's candidates play the same deals. The finalists are the search's mean, averaged over
three spans of generations, and its last three winners.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from splendor_sim.analysis.stats.intervals import Estimate, Sums, difference, share
from splendor_sim.errors import InputError
from splendor_sim.language.model import Strategy
from splendor_sim.rendering.numbers import figure
from splendor_sim.runs.counts import default_games
from splendor_sim.runs.progress import note_on_interrupt
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.field import Field, pieces
from splendor_sim.studies.journal import Arrays, Journal, journal
from splendor_sim.studies.tune.space import Axis, Optimiser, Values, population_for

DEFAULT_SPREAD = 0.15
BUDGET_IN_RUNS = 20
"""The default budget, in multiples of `simulate`'s."""
FRESH_DEALS, TRAINING_DEALS = 2**39, 2**40
"""Where measuring and fitting start. Other commands start from 0, so they are a new test."""
FINAL_SHARE, FRESH_SHARE = 0.08, 0.12
FINALISTS = 6
FEWEST_GENERATIONS, MOST_GENERATIONS = 8, 200
ENOUGH_GAMES, ENOUGH_DEALS = 3000, 128
"""With less for each candidate, compiling and idle lanes cost more than the games."""


@dataclass(frozen=True)
class Tuning:
    strategy: Strategy
    field: Field
    axes: tuple[Axis, ...]
    found: Values
    """The best that the search found, for each axis."""
    before: Estimate
    after: Estimate
    gain: Estimate
    """The win share with the values found, less that with the old, on the same fresh deals."""
    history: tuple[float, ...]
    """The mean win share of each generation's candidates."""
    games: int
    fresh_games: int

    @property
    def improved(self) -> bool:
        """Whether the fresh deals show a gain."""
        return self.gain.low > 0

    @property
    def adopted(self) -> bool:
        """The values found replace the old ones only if they did better on the fresh deals."""
        return self.gain.value > 0

    @property
    def parameters(self) -> dict[str, float]:
        """The value that each tuned parameter ends with."""
        pairs = zip(self.axes, self.found, strict=True)
        return {axis.name: value if self.adopted else axis.start for axis, value in pairs}


@dataclass(frozen=True)
class _Plan:
    """The deals that each candidate plays at each stage."""

    generations: int
    deals: int
    final_deals: int
    fresh_deals: int


def fewest_games(games_per_deal: int, dimensions: int) -> int:
    return 2 * (population_for(dimensions) + FINALISTS) * games_per_deal


def _plan(budget: int, games_per_deal: int, dimensions: int) -> _Plan:
    population, deals = population_for(dimensions), budget // games_per_deal
    final = max(int(deals * FINAL_SHARE / FINALISTS), 1)
    fresh = max(int(deals * FRESH_SHARE / 2), 1)
    each = (deals - FINALISTS * final - 2 * fresh) // population
    if each < 1:
        least = fewest_games(games_per_deal, dimensions)
        raise InputError(f"{budget:,} games are too few to tune with; give -n {least} or more")
    affordable = each // max(ENOUGH_GAMES // games_per_deal, ENOUGH_DEALS)
    useful = min(20 + 5 * dimensions, MOST_GENERATIONS)
    generations = min(max(affordable, FEWEST_GENERATIONS), useful, each)
    return _Plan(generations, each // generations, final, fresh)


def tune(
    strategy: Strategy,
    field: Field,
    axes: Sequence[Axis],
    budget: int | None,
    spread: float,
) -> Tuning:
    budget = budget or BUDGET_IN_RUNS * default_games([strategy, *field.opponents])
    plan = _plan(budget, field.games_per_deal, len(axes))
    fitted = population_for(len(axes)) * plan.generations * plan.deals
    games = (fitted + FINALISTS * plan.final_deals + 2 * plan.fresh_deals) * field.games_per_deal
    search = _Search(axes, Optimiser(axes, spread, field.seed), plan)
    with (
        field.workers([strategy], games, "Tuning") as (pool, advance),
        journal("tune", field, (strategy, axes, plan, spread), pool) as kept,
        note_on_interrupt(lambda: search.so_far(strategy)),
    ):
        judge = _Judge(strategy, field, [axis.name for axis in axes], kept, advance)
        found = search.run(judge)
        old = tuple(axis.start for axis in axes)
        before, after, gain = Sums(), Sums(), Sums()
        for was, now in judge.scores(
            [old, found], range(FRESH_DEALS, FRESH_DEALS + plan.fresh_deals)
        ):
            before, after = before + Sums.of(was), after + Sums.of(now)
            gain += Sums.of(now - was)
    return Tuning(
        strategy,
        field,
        tuple(axes),
        found,
        share(before, field.whole),
        share(after, field.whole),
        difference(gain, field.whole),
        tuple(search.history),
        games,
        2 * plan.fresh_deals * field.games_per_deal,
    )


@dataclass(frozen=True)
class _Judge:
    strategy: Strategy
    field: Field
    names: Sequence[str]
    journal: Journal
    advance: Callable[[int], None]

    def scores(self, candidates: Sequence[Values], deals: range) -> Iterator[list[Numbers]]:
        """Every candidate's score in each of the same deals, a piece of them at a time."""
        strategies = [self._with(values) for values in candidates]
        size = self.field.deals_per_task([self.strategy])
        tasks = ((each, piece) for piece in pieces(deals, size) for each in strategies)
        scored = []
        for (scores,) in self.journal.map(partial(_score, self.field), tasks):
            self.advance(len(scores) * self.field.games_per_deal)
            scored.append(scores)
            if len(scored) == len(strategies):
                yield scored
                scored = []

    def rates(self, candidates: Sequence[Values], deals: range) -> list[float]:
        totals = sum(np.sum(piece, axis=1) for piece in self.scores(candidates, deals))
        return [float(each) / len(deals) / self.field.whole for each in np.asarray(totals)]

    def _with(self, values: Values) -> Strategy:
        merged = dict(self.strategy.parameters) | dict(zip(self.names, values, strict=True))
        return replace(self.strategy, parameters=tuple(sorted(merged.items())))


def _score(field: Field, task: tuple[Strategy, range]) -> Arrays:
    return [field.scores(*task)]


class _Search:
    def __init__(self, axes: Sequence[Axis], optimiser: Optimiser, plan: _Plan) -> None:
        self._axes, self._optimiser, self._plan = axes, optimiser, plan
        self.history: list[float] = []

    def run(self, judge: _Judge) -> Values:
        optimiser, plan = self._optimiser, self._plan
        winners, start = [], TRAINING_DEALS
        for _ in range(plan.generations):
            candidates = optimiser.ask()
            rates = judge.rates(candidates, range(start, start + plan.deals))
            optimiser.tell(rates)
            self.history.append(sum(rates) / len(rates))
            winners.append(candidates[rates.index(max(rates))])
            start += plan.deals
        # Rounding a mean can spoil it, so the last winners get their chance too.
        spans = plan.generations // 4, plan.generations // 10, 1
        finalists = [*map(optimiser.centre, spans), *(winners[::-1] * FINALISTS)][:FINALISTS]
        rates = judge.rates(finalists, range(start, start + plan.final_deals))
        return finalists[rates.index(max(rates))]

    def so_far(self, strategy: Strategy) -> str:
        if not self.history:
            return "No generation was finished, so nothing is known yet."
        pairs = zip(self._axes, self._optimiser.centre(len(self.history) // 4), strict=True)
        values = ",".join(f"{axis.name}={value:.12g}" for axis, value in pairs)
        first, last = (figure(self.history[end], "percent") for end in (0, -1))
        return (
            f"So far, after {len(self.history)} of {self._plan.generations} generations, the "
            f"candidates' mean win rate has gone from {first} to {last}.\n"
            f"The best guess for {strategy.label}, not yet measured on fresh deals: {values}"
        )
