"""Finds the smallest change of cost or points that brings a component into line.

Changes are tried in order of size, a token or a point at a time. One that looks in line is then
measured again on fresh deals, since the best of several tries flatters itself.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from splendor_sim.errors import InputError
from splendor_sim.studies.balance.edits import Change, edited
from splendor_sim.studies.balance.peers import (
    OUT_OF_LINE,
    RARELY,
    SLACK,
    Group,
    Verdict,
    piles,
    points_are_asked,
)
from splendor_sim.studies.balance.trials import ROUNDS, Advance, Trial, Trials, Worth
from splendor_sim.studies.bans import Component, in_play
from splendor_sim.variants.base_catalogue import POINTS
from splendor_sim.variants.catalogue import COLOURS, Row
from splendor_sim.variants.limits import MAX_COST
from splendor_sim.variants.variant import Variant

_SCREENING_ROUNDS = (0, 2)
_NEARLY = 3 / 4
Step = Callable[[Row, int, Variant], Row | None]
"""Makes a component one step better (1) or worse (-1) for its owner, or gives None if it cannot."""


@dataclass(frozen=True)
class Suggestion:
    """A change to a component, and how the changed one did on fresh deals."""

    change: Change
    worth: Worth
    verdict: Verdict
    """`fair`, or `unclear` if it measured in line but the games were too few to be sure."""


def _step_points(row: Row, better: int, variant: Variant) -> Row | None:
    if "points" not in row:
        return None
    is_asked = points_are_asked(row)
    points = row["points"] + (-better if is_asked else better)
    return (
        {**row, "points": points} if points >= 0 and (is_asked or points <= POINTS.high) else None
    )


def _step_cost(row: Row, better: int, variant: Variant) -> Row | None:
    """Takes from the largest pile, or adds to the smallest, so that a cost keeps its colours."""
    asked = piles(row, variant)
    if not asked or row.get("discard_two", "none") != "none":
        return None
    if better > 0:
        column = max(asked, key=asked.__getitem__)
    else:
        used = [each for each in (*COLOURS, "other") if row.get(each)]
        column = min(
            used or [each for each in COLOURS if each != row.get("bonus")], key=row.__getitem__
        )
    return {**row, column: row[column] - better} if 0 <= row[column] - better <= MAX_COST else None


def _ladder(row: Row, better: int, variant: Variant, steps: tuple[Step, Step]) -> Iterator[Change]:
    """Gives ever larger changes: by the first kind of step, and when that runs out, the second."""
    (first, second), later = steps, row
    while stepped := first(later, better, variant) or second(later, better, variant):
        later = stepped
        yield tuple((column, value) for column, value in later.items() if value != row[column])


class _Search:
    """The changes that are left to try for one component."""

    def __init__(self, component: Component, group: Group, trials: Trials) -> None:
        self.component, self._group, self._trials = component, group, trials
        self._row = in_play(trials.variant)[component]
        self._verdict = group.verdict(component, trials)
        self._better = 1 if self._verdict == "weak" else -1
        self._yardstick = group.yardstick(component, trials)
        self._ladders = [
            _ladder(self._row, self._better, trials.variant, steps)
            for steps in ((_step_cost, _step_points), (_step_points, _step_cost))
        ]
        self._rungs: list[Change] = []

    def next_size(self) -> list[Trial] | None:
        """The changes of one more step that are worth playing, or None if none are left."""
        rungs = {ladder: change for ladder in self._ladders if (change := next(ladder, None))}
        self._ladders, self._rungs = list(rungs), list(rungs.values())
        changes = filter(self._may_help, dict.fromkeys(self._rungs))
        return [Trial(self.component, change) for change in changes] if rungs else None

    def _may_help(self, change: Change) -> bool:
        """Whether a change is legal, and reaches about the price of a printed peer.

        A judge underrates a bargain unlike any that it has met, so games alone would stop short.
        """
        falls_short = self._group.is_dear if self._better > 0 else self._group.is_cheap
        if falls_short({**self._row, **dict(change)}, self._trials.variant):
            return False
        try:
            return edited(self._trials.variant, {self.component: change}) != self._trials.variant
        except InputError:  # Such as a noble that requires nothing.
            return False

    def verdict(self, trial: Trial) -> Verdict:
        is_dear = self._group.is_dear({**self._row, **dict(trial.change)}, self._trials.variant)
        return self._yardstick.verdict(self._trials.worth(trial), is_dear)

    def may_be_in_line(self, trial: Trial, doubt: float) -> bool:
        """Whether a changed component measures within the range, give or take a share of its reach.

        A change that has gone clearly too far ends its ladder.
        """
        worth, verdict = self._trials.worth(trial), self.verdict(trial)
        if verdict in OUT_OF_LINE:
            if verdict != self._verdict and trial.change in self._rungs:
                pairs = zip(self._ladders, self._rungs, strict=True)
                left = {ladder: rung for ladder, rung in pairs if rung != trial.change}
                self._ladders, self._rungs = list(left), list(left.values())
            return False
        low, high = self._yardstick.ends
        low, high = (low, high + SLACK) if self._better > 0 else (low - SLACK, high)
        taken = worth.taken.value + doubt * (worth.taken.high - worth.taken.value)
        # An effect near 0 says little, so a weak one must also be bought about as its peers are.
        least = _NEARLY * self._yardstick.least_taken
        is_wanted = taken >= (least if self._better > 0 else min(least, RARELY))
        margin = doubt * worth.reach
        return is_wanted and low - margin <= worth.effect.value <= high + margin

    def distance_from_middle(self, trial: Trial) -> float:
        return abs(self._trials.worth(trial).effect.value - sum(self._yardstick.ends) / 2)


def suggest(
    wrong: Mapping[Component, Group], trials: Trials, advance: Advance
) -> dict[Component, Suggestion]:
    """Finds a change for each component that has one. All are searched in step, to use every core.

    `advance` is told of each component that is done.
    """
    searches = {each: _Search(each, group, trials) for each, group in wrong.items()}
    found: dict[Component, Suggestion] = {}
    while searches:
        sizes = {each: search.next_size() for each, search in searches.items()}
        hopeful = [trial for size in sizes.values() for trial in size or ()]
        for round, doubt in zip(_SCREENING_ROUNDS, (0.5, 0.0), strict=True):
            trials.play(hopeful, round)
            hopeful = [
                each for each in hopeful if searches[each.component].may_be_in_line(each, doubt)
            ]
        hopeful.sort(key=lambda each: searches[each.component].distance_from_middle(each))
        while hopeful := [each for each in hopeful if each.component not in found]:
            best = {each.component: each for each in reversed(hopeful)}
            hopeful = [each for each in hopeful if each not in best.values()]
            found |= _confirmed(list(best.values()), searches, trials)
        for each in [each for each, size in sizes.items() if size is None or each in found]:
            del searches[each]
            advance(1)
    return found


def _confirmed(
    hopeful: list[Trial], searches: Mapping[Component, _Search], trials: Trials
) -> dict[Component, Suggestion]:
    """Plays changes on fresh deals until each is fair or has failed, and gives those that stand."""
    going, found = [each._replace(is_fresh=True) for each in hopeful], {}
    for round in range(_SCREENING_ROUNDS[-1], ROUNDS + 1):
        trials.play(going, round)
        going = [each for each in going if searches[each.component].may_be_in_line(each, 0.25)]
        for each in list(going):
            verdict = searches[each.component].verdict(each)
            if verdict == "fair" or round == ROUNDS:
                found[each.component] = Suggestion(each.change, trials.worth(each), verdict)
                going.remove(each)
    return found
