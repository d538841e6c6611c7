"""Plays the games that measure a component, and keeps their running totals.

A component's effect is the win share that a player gains by being the only one who may have it.
Only deals that start with it on the table are played, each with that player in every seat. All
seats hold the same judge, so without a ban the gain is exactly 0, and no baseline is needed.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from splendor_sim.analysis.stats.intervals import Estimate, Sums, Z, difference, share
from splendor_sim.arithmetic import divide_up
from splendor_sim.engine.batch import Batch
from splendor_sim.engine.compiled import blocks_for, compiled_variant
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.language.model import Strategy
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.balance.edits import Change, edited
from splendor_sim.studies.balance.judge import unprejudiced
from splendor_sim.studies.bans import Component, gains, starts_with
from splendor_sim.studies.field import Field, Opponents, leads, numbered, pieces
from splendor_sim.studies.journal import Arrays, Journal
from splendor_sim.variants.variant import Variant

ROUNDS = 5
"""Verdicts are looked at so many times, with the games doubled between looks."""
Advance = Callable[[int], None]
_DEALS_PER_TASK = 512
_JUDGES_KEPT = 64
_DEALT_AT_ONCE = 4096


class Trial(NamedTuple):
    """A component to measure, as it is or with a change."""

    component: Component
    change: Change = ()
    is_fresh: bool = False
    """Whether it is played on deals that no other measurement of the component has used."""


@dataclass(frozen=True)
class Worth:
    """What a trial has shown so far. The intervals allow for all the tests of the study."""

    effect: Estimate
    taken: Estimate
    """The share of the games in which the one player who might have it got it."""
    turn: float | None
    """The mean turn on which they did."""
    games: int

    @property
    def reach(self) -> float:
        """Half the width of the effect's interval."""
        return (self.effect.high - self.effect.low) / 2


@dataclass
class _Tally:
    leads: Sums = field(default_factory=Sums)
    taken: Sums = field(default_factory=Sums)
    turns: int = 0


@dataclass(frozen=True)
class _Task:
    trial: Trial
    places: range
    """Which of the deals that start with the component these are."""
    deals: Numbers = field(repr=False)
    variant: Variant = field(repr=False)
    judge: Strategy = field(repr=False)


class Trials:
    """The measurements of one study. Each can be topped up with more games."""

    def __init__(self, mirror: Field, kept: Journal, most_games: int, tests: int) -> None:
        """`mirror` has the judge in every seat. The intervals allow for `tests` verdicts."""
        from scipy.special import ndtr, ndtri

        self.variant = mirror.variant
        self._mirror, self._kept = mirror, kept
        self._most_deals = divide_up(most_games, self.variant.players)
        self._dealer = _Dealer(self.variant, mirror.seed)
        self._judge_for = lru_cache(_JUDGES_KEPT)(partial(unprejudiced, mirror.opponents[0]))
        self._tallies: defaultdict[Trial, _Tally] = defaultdict(_Tally)
        self._widening = float(ndtri(ndtr(-Z) / (tests * ROUNDS))) / -Z

    @property
    def games(self) -> int:
        """All the games played so far."""
        return sum(each.leads.deals for each in self._tallies.values()) * self.variant.players

    def games_lacking(self, trials: Sequence[Trial], round: int) -> int:
        """The games that `play` would play."""
        return sum(len(self._lacking(each, round)) for each in trials) * self.variant.players

    def play(
        self, trials: Sequence[Trial], round: int, advance: Advance = lambda games: None
    ) -> None:
        """Tops each trial up to the games of a round, from 1 to ROUNDS. Round 0 is a glance."""
        tasks = [task for trial in dict.fromkeys(trials) for task in self._tasks(trial, round)]
        play = partial(_play, self._mirror.seed)
        for (lead, taken, turns), task in zip(self._kept.map(play, tasks), tasks, strict=True):
            tally = self._tallies[task.trial]
            tally.leads += Sums.of(lead)
            tally.taken += Sums.of(taken)
            tally.turns += int(turns)
            advance(len(lead) * self.variant.players)

    def worth(self, trial: Trial) -> Worth:
        tally, seats = self._tallies[trial], self.variant.players
        return Worth(
            self._widened(difference(tally.leads, self._mirror.whole), -1.0),
            self._widened(share(tally.taken, seats), 0.0),
            tally.turns / tally.taken.total if tally.taken.total else None,
            tally.leads.deals * seats,
        )

    def _widened(self, estimate: Estimate, least: float) -> Estimate:
        """Stretches a 95% interval by Bonferroni's correction, for every look at every verdict."""
        value, low, high = estimate
        low, high = (value + (end - value) * self._widening for end in (low, high))
        return Estimate(value, max(low, least), min(high, 1.0))

    def _lacking(self, trial: Trial, round: int) -> range:
        first = self._most_deals if trial.is_fresh else 0
        wanted = divide_up(self._most_deals, 2 ** (ROUNDS - round))
        return range(first + self._tallies[trial].leads.deals, first + wanted)

    def _tasks(self, trial: Trial, round: int) -> Iterator[_Task]:
        if places := self._lacking(trial, round):
            variant = edited(self.variant, {trial.component: trial.change})
            judge = self._judge_for(variant)
            deals = self._dealer.deals_with(trial.component, places.stop)
            for some in pieces(places, _DEALS_PER_TASK):
                yield _Task(trial, some, deals[some.start : some.stop], variant, judge)


def _play(seed: int, task: _Task) -> Arrays:
    """Gives each deal's lead, and the times that the component was got, then the sum of turns."""
    component, rivals = task.trial.component, (task.judge,) * (task.variant.players - 1)
    log = Opponents(task.variant, rivals, component.ban).log(task.judge, seed, task.deals)
    got = gains(log, component.kind)
    times = got.ids == component.id
    taken = np.bincount(got.deals[times], minlength=len(task.deals))
    return [leads([log.outcomes]), taken, np.array(got.turns[times].sum())]


class _Dealer:
    """Finds the deals that start with a component on the table, by setting deals up unplayed."""

    def __init__(self, variant: Variant, seed: int) -> None:
        self._variant, self._seed = variant, seed
        self._setups: list[dict[str, Numbers]] = []

    def deals_with(self, component: Component, count: int) -> Numbers:
        """The numbers of the first so many. A change of cost or points leaves them the same."""
        found: list[Numbers] = []
        while sum(map(len, found)) < count:
            deals = numbered(range(len(found) * _DEALT_AT_ONCE, (len(found) + 1) * _DEALT_AT_ONCE))
            if len(found) == len(self._setups):
                self._setups.append(self._set_up(deals))
            has_it = starts_with(self._setups[len(found)], component)
            found.append(deals if has_it is None else deals[has_it])
        return np.concatenate(found)[:count]

    def _set_up(self, deals: Numbers) -> dict[str, Numbers]:
        waiting = SeatConfig(None, compiled_variant(self._variant).decisions)
        batch = Batch(self._variant, [waiting] * self._variant.players, blocks_for(len(deals)))
        setups = batch.start_logging(len(deals))
        batch.deal(self._seed, deals)
        batch.advance()
        return setups.read()
