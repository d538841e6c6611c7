"""Fits a rule list's parameters to a field, then measures the fit on deals that it never saw.

The search is CMA-ES with margin, which keeps trying the neighbours of a whole number. All of a
generation's candidates play the same deals. The finalists are the search's mean, averaged over
three spans of generations, and its last three winners.
"""

import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Unpack

import numpy as np

from splendor_sim.analysis.stats.intervals import Estimate, Sums, difference, share
from splendor_sim.arguments import PathName
from splendor_sim.errors import InputError
from splendor_sim.files.inputs import is_same_file, writing_to
from splendor_sim.files.saving import check_writable, save_text
from splendor_sim.language.model import Strategy
from splendor_sim.language.rule_lists import rule_list
from splendor_sim.language.specs import parse_spec
from splendor_sim.language.strategy_files import base_from, check_file_name, edited
from splendor_sim.notation.wording import counted
from splendor_sim.progress import note_on_interrupt
from splendor_sim.rendering.charts import Curve, Curves
from splendor_sim.rendering.document import Document, Grid, GridColumn, Section
from splendor_sim.rendering.numbers import figure, with_interval
from splendor_sim.runs.counts import default_games
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.field import (
    Field,
    count_unfinished,
    default_opponent,
    field_of,
    opponents_text,
    pieces,
    setting_data,
    setting_text,
    table_sizes,
    total,
    unfinished_notes,
    with_opponents,
)
from splendor_sim.studies.journal import Arrays, Journal, journal
from splendor_sim.studies.options import FieldOptions, as_list, count_of
from splendor_sim.studies.results import Reported, public_study
from splendor_sim.studies.tune.space import Axis, Optimiser, Values, axes_of, population_for

DEFAULT_SPREAD = 0.15
BUDGET_IN_RUNS = 20
"""The default budget, in multiples of `simulate`'s."""
FRESH_DEALS, TRAINING_DEALS = 2**39, 2**40
"""The first deals of measuring and of fitting. Other commands start from deal 0, so they test the
result afresh."""
FINAL_SHARE, FRESH_SHARE = 0.08, 0.12
FINALISTS = 6
FEWEST_GENERATIONS, MOST_GENERATIONS = 8, 200
ENOUGH_GAMES, ENOUGH_DEALS = 3000, 128
"""The least that a candidate should play, or compiling and idle lanes cost more than its games."""
_TITLES = {"before": "Before", "found": "Found", "min": "Lowest", "max": "Highest"}


@dataclass(frozen=True, repr=False)
class Tuning(Reported):
    """The result of tuning: the new `parameters` and `text`, and their `gain` in win share."""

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
    unfinished: int
    """How many of the fresh games reached `max_turns`."""
    text: str = ""
    """The tuned strategy file."""
    path: Path | None = None
    """Where `text` was written."""

    @property
    def improved(self) -> bool:
        """Whether the fresh deals show a gain."""
        return self.gain.low > 0

    @property
    def adopted(self) -> bool:
        """Whether the values found replace the old ones: only if they did better on fresh deals."""
        return self.gain.value > 0

    @property
    def parameters(self) -> dict[str, float]:
        """The value that each tuned parameter ends with."""
        pairs = zip(self.axes, self.found, strict=True)
        return {axis.name: value if self.adopted else axis.start for axis, value in pairs}

    def document(self) -> Document:
        return _document(self)


@public_study
def tune(
    strategy: PathName,
    out: PathName | None = None,
    *,
    players: int | Sequence[int] | None = 2,
    only: str | Sequence[str] | None = (),
    spread: float | None = None,
    force: bool = False,
    **options: Unpack[FieldOptions],
) -> Tuning:
    """Fits a rule list's `[parameters]` by CMA-ES, and writes the result to `out` if it is given.

    The opponents are by default `greedy` and the untuned strategy. `num_games` is the whole budget.
    The other arguments are the options of `splendor-sim tune`.
    """
    source = parse_spec(strategy).source
    in_place = out is not None and isinstance(source, Path) and is_same_file(source, out)
    with writing_to(None if in_place else out):
        game, (subject, *pool) = with_opponents([strategy], options)
    pool = pool or [default_opponent(game), subject]
    if subject.kind != "rules":
        raise InputError(f"{subject.label} is not a rule list, and only those can be tuned")
    axes = axes_of(rule_list(subject, game).parameters, as_list(only, []), subject.label)
    spread = DEFAULT_SPREAD if spread is None else spread
    if not 0 < spread <= 1:
        raise InputError(f"the spread must be above 0 and at most 1, not {spread!r}")
    field = field_of(game, pool, as_list(players, [2]), options)
    budget = count_of(options["num_games"])
    base = None
    if out is not None:
        out = Path(out)
        check_file_name(out)
        check_writable(out)
        was = _contents(out)
        if was and not (in_place or force):
            raise InputError(f"{out} already exists; choose another name, or add --force")
        base = base_from(source, out)

    found = fit_parameters(subject, field, axes, budget, spread)
    values = dict(subject.parameters) | (found.parameters if found.adopted else {})
    text = edited(subject.texts[0], values, extends=base)
    if out is not None:
        out = out if _contents(out) == was else _free_name_beside(out)
        save_text(out, text)
    return replace(found, text=text, path=out)


def _contents(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _free_name_beside(path: Path) -> Path:
    """Names a new file for the result, when `path` has been edited or made during the tuning."""
    names = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(name for name in names if not os.path.lexists(name))


@dataclass(frozen=True)
class _Plan:
    """How the budget is spent: the generations, and a candidate's deals at each stage."""

    generations: int
    deals: int
    final_deals: int
    fresh_deals: int


def fewest_games(games_per_deal: int, dimensions: int) -> int:
    """Gives the least budget with which so many parameters can be tuned."""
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


def fit_parameters(
    strategy: Strategy,
    field: Field,
    axes: Sequence[Axis],
    budget: int | None,
    spread: float,
) -> Tuning:
    """Searches these axes within a budget of games, and measures the result on fresh deals."""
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
        evaluator = _Evaluator(strategy, field, [axis.name for axis in axes], kept, advance)
        found = search.run(evaluator)
        old = tuple(axis.start for axis in axes)
        before, after, gain = Sums(), Sums(), Sums()
        evaluator.unfinished = 0
        for was, now in evaluator.scores(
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
        evaluator.unfinished,
    )


@dataclass
class _Evaluator:
    """Plays candidate values of the parameters against the field."""

    strategy: Strategy
    field: Field
    names: Sequence[str]
    journal: Journal
    advance: Callable[[int], None]
    unfinished: int = 0

    def scores(self, candidates: Sequence[Values], deals: range) -> Iterator[list[Numbers]]:
        """Gives every candidate's score in each of the same deals, a range of deals at a time."""
        strategies = [self._with(values) for values in candidates]
        size = self.field.deals_per_task([self.strategy])
        tasks = ((each, piece) for piece in pieces(deals, size) for each in strategies)
        scored = []
        for scores, unfinished in self.journal.map(partial(_score, self.field), tasks):
            self.advance(len(scores) * self.field.games_per_deal)
            self.unfinished += int(unfinished)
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
    played = field.play(*task)
    return [total(played), np.array(count_unfinished(played, field.variant))]


class _Search:
    """Runs the generations of the search, and then a play-off among the finalists."""

    def __init__(self, axes: Sequence[Axis], optimiser: Optimiser, plan: _Plan) -> None:
        self._axes, self._optimiser, self._plan = axes, optimiser, plan
        self.history: list[float] = []

    def run(self, evaluator: _Evaluator) -> Values:
        optimiser, plan = self._optimiser, self._plan
        winners, start = [], TRAINING_DEALS
        for _ in range(plan.generations):
            candidates = optimiser.ask()
            rates = evaluator.rates(candidates, range(start, start + plan.deals))
            optimiser.tell(rates)
            self.history.append(sum(rates) / len(rates))
            winners.append(candidates[rates.index(max(rates))])
            start += plan.deals
        # Rounding a mean can spoil it, so the last winners get their chance too.
        spans = plan.generations // 4, plan.generations // 10, 1
        finalists = [*map(optimiser.centre, spans), *(winners[::-1] * FINALISTS)][:FINALISTS]
        rates = evaluator.rates(finalists, range(start, start + plan.final_deals))
        return finalists[rates.index(max(rates))]

    def so_far(self, strategy: Strategy) -> str:
        """Says how far the search has got, for when it is interrupted."""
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


def _document(tuning: Tuning) -> Document:
    label, field, ends = tuning.strategy.label, tuning.field, tuning.parameters
    rows = [
        {"name": axis.name, "before": axis.start, "found": found, "value": ends[axis.name]}
        | {"min": axis.low, "max": axis.high}
        for axis, found in zip(tuning.axes, tuning.found, strict=True)
    ]
    grid = Grid(
        [
            GridColumn("name", "Parameter"),
            *(GridColumn(key, title) for key, title in _TITLES.items()),
        ],
        [{"name": row["name"], **{key: f"{row[key]:.12g}" for key in _TITLES}} for row in rows],
    )
    generations = range(1, len(tuning.history) + 1)
    chart = Curves(
        f"The search, against {opponents_text(field)}",
        "Generation",
        f"Mean win rate of the candidates for {label}",
        [Curve(label, generations, tuning.history)],
        reference=tuning.before.value,
        reference_label="Untuned",
    )
    notes = [
        f"Against {opponents_text(field)}, the old values win {with_interval(tuning.before)} "
        f"and those found {with_interval(tuning.after)}.",
        f"{counted(tuning.games, 'game')} in all, over {counted(len(generations), 'generation')}.",
    ]
    section = Section("tune", "Result", _answer(tuning), [grid], [chart], notes, rows=rows)
    data = {
        "strategy": label,
        **setting_data(field),
        "table_sizes": table_sizes(field),
        "games": tuning.games,
        "fresh_games": tuning.fresh_games,
        "unfinished": tuning.unfinished,
        **tuning.gain.row("gain"),
        "improved": tuning.improved,
        "adopted": tuning.adopted,
        "before": tuning.before.row("rate"),
        "after": tuning.after.row("rate"),
        "parameters": rows,
        "history": tuning.history,
    }
    return Document(
        f"Tuning {label}",
        [setting_text(field)],
        [section],
        data,
        unfinished_notes(tuning.unfinished),
    )


def _answer(tuning: Tuning) -> str:
    gain = with_interval(tuning.gain, "points", "percentage points")
    change = f"over {counted(tuning.fresh_games, 'game')} on fresh deals, its win rate moved {gain}"
    if tuning.improved:
        return f"Tuning made {tuning.strategy.label} stronger: {change}."
    if tuning.adopted:
        kept = "The values found are kept, as they scored higher, though that may be luck."
        return f"No gain is shown: {change}. {kept}"
    found = "did worse" if tuning.gain.high < 0 else "show no gain"
    return f"The values found {found}: {change}. The old values are kept."
