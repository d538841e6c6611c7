"""Sets each component against its peers, and spends games until its verdict is clear.

Peers are the printed components of the same kind and deck. Where too few of those are left, or
nothing is new, they are all the others of that kind and deck.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Literal

import numpy as np

from splendor_sim.studies.balance.edits import face, new_in, printed_set
from splendor_sim.studies.balance.trials import ROUNDS, Advance, Trial, Trials, Worth
from splendor_sim.studies.bans import CARDS, Component, in_play
from splendor_sim.variants.catalogue import COLOURS, Row
from splendor_sim.variants.variant import Variant

Verdict = Literal["strong", "weak", "fair", "unclear"]
OUT_OF_LINE: tuple[Verdict, ...] = ("strong", "weak")
SLACK = 0.03
"""A component is fair if it is clearly less than this outside its peers' range. Without some
slack, no number of games could settle one that is just as good as the best of them."""
RARELY = 0.1
"""One that is taken in a smaller share of its games is almost never worth it."""
_CLEARLY_DEARER = 2
_RARER, _FAR_RARER = 1 / 2, 1 / 4
"""As parts of how often the least wanted printed peer is taken."""
_FEWEST_PEERS, _LEAST_SHARE_LEFT = 2, 1 / 4
"""Printed components are the peers if so many of them, and such a share, are left."""
_FENCE = 1.5
"""Tukey's: an outlier is more than so many interquartile ranges beyond a quartile."""
_ROUNDS_FOR_QUARTILES = 3
"""A range from quartiles needs a third of the peers at each end measured for so many rounds."""
_REWARDS = {"points": 2, "crowns": 2, "bonus_count": 3}
"""Roughly the tokens that printed cards ask for one more of each. An ability counts as a point."""


def piles(row: Row, variant: Variant) -> dict[str, float]:
    """What a component asks for, by column. A scarce token, such as a pearl, counts for more."""
    stock = variant.stock
    scarcity = {kind: stock[COLOURS[0]] / stock[kind] for kind in stock if kind in row}
    weights = scarcity | {"other": 1.0}
    return {column: row[column] * weight for column, weight in weights.items() if column in row}


def points_are_asked(row: Row) -> bool:
    """Whether a component's points are a requirement, as a city's are, and not its reward."""
    return "tile" in row


def dearness(row: Row, variant: Variant) -> float:
    """A rough price less what it buys. The largest pile counts twice, as the slowest to collect."""
    asked = piles(row, variant).values()
    reward: float = sum(worth * row.get(column, 0) for column, worth in _REWARDS.items())
    reward += _REWARDS["points"] * (row.get("ability", "none") != "none")
    price = sum(asked) + max(asked, default=0)
    return float(price + (reward if points_are_asked(row) else -reward))


def title_of(component: Component, row: Row) -> str:
    """Names the group of a component, such as `Level 2 cards` or `Nobles`."""
    if component.kind != CARDS:
        return component.kind.capitalize()
    return f"Level {row['level']} {'Orient cards' if row.get('orient') else 'cards'}"


@dataclass(frozen=True)
class Yardstick:
    """The peers of one component, as they have been measured so far."""

    worths: Sequence[Worth]
    is_printed: bool
    """If not, some peers may be out of line themselves, so their range is taken from quartiles."""

    @property
    def suffices(self) -> bool:
        """Whether there are enough peers to have a range."""
        return len(self.worths) >= _FEWEST_PEERS

    @property
    def ends(self) -> tuple[float, float]:
        """The range of effects that are in line."""
        return self._end(-1, 0.0), self._end(1, 0.0)

    @property
    def least_taken(self) -> float:
        """How often the least wanted of them is taken."""
        shares = [each.taken.value for each in self.worths]
        return float(np.quantile(shares, 0 if self.is_printed else 0.25))

    def _end(self, side: int, doubts: float | np.ndarray) -> float:
        """The upper (1) or lower (-1) end of the range, if each peer is moved out by its doubt."""
        values = side * np.array([each.effect.value for each in self.worths])
        if self.is_printed:
            return side * float((values + doubts).max())
        spread = float(np.subtract(*np.quantile(values, [0.75, 0.25])))
        return side * (float(np.quantile(values + doubts, 0.75)) + max(_FENCE * spread, SLACK))

    def verdict(self, worth: Worth, is_dear: bool) -> Verdict:
        """Judges a component. `is_dear` says that it is clearly dearer than any printed peer."""
        least = min(each.taken.low for each in self.worths) if self.is_printed else 0.0
        rare = max(RARELY, _RARER * least) if is_dear else min(RARELY, _FAR_RARER * least)
        if worth.taken.high < rare:
            return "weak"
        if not self.suffices:
            return "unclear"
        # The reach of the interval of its difference from each peer.
        doubts = np.hypot(worth.reach, [each.reach for each in self.worths])
        effect = worth.effect.value
        if self._end(-1, SLACK - doubts) < effect < self._end(1, SLACK - doubts):
            return "fair" if worth.taken.low >= rare else "unclear"
        if effect > self._end(1, doubts):
            return "strong"
        return "weak" if effect < self._end(-1, doubts) else "unclear"


@dataclass(frozen=True)
class Group:
    """The components of one kind and deck."""

    title: str
    originals: Mapping[Component, Component]
    """Each member, and the copy of it that is measured for both."""
    subjects: Sequence[Component]
    """The members that are to be judged."""
    peers: Sequence[Component]
    is_printed: bool
    """Whether the peers are the printed members, and not all of them."""
    cheapest: float
    dearest: float
    """The lowest and the highest `dearness` in this group of the printed game."""

    def trial(self, member: Component) -> Trial:
        return Trial(self.originals[member])

    def yardstick(self, member: Component, trials: Trials) -> Yardstick:
        others = (each for each in self.peers if self.is_printed or each != self.originals[member])
        return Yardstick([trials.worth(Trial(each)) for each in others], self.is_printed)

    def is_dear(self, row: Row, variant: Variant) -> bool:
        return dearness(row, variant) >= self.dearest + _CLEARLY_DEARER

    def is_cheap(self, row: Row, variant: Variant) -> bool:
        return dearness(row, variant) <= self.cheapest - _CLEARLY_DEARER

    def verdict(self, member: Component, trials: Trials) -> Verdict:
        if self.is_printed and self.originals[member] in self.peers:
            return "fair"  # It is one of those that make the range.
        is_dear = self.is_dear(in_play(trials.variant)[member], trials.variant)
        return self.yardstick(member, trials).verdict(trials.worth(self.trial(member)), is_dear)


def groups_of(variant: Variant, subjects: Sequence[Component]) -> list[Group]:
    """Sorts the variant's components into groups, and gives those that have any of the subjects."""
    rows, printed = in_play(variant), printed_set(variant)
    new = set(new_in(variant, printed))
    members: defaultdict[str, list[Component]] = defaultdict(list)
    for each in sorted(rows, key=lambda each: (each.kind != CARDS, title_of(each, rows[each]))):
        members[title_of(each, rows[each])].append(each)
    groups = []
    for title, group in members.items():
        first: dict[object, Component] = {}
        for each in sorted(group, key=new.__contains__):
            first.setdefault(face(each, rows[each]), each)
        as_printed = [row for each, row in printed.items() if title_of(each, row) == title]
        left = [each for each in first.values() if each not in new]
        is_enough = len(left) >= max(_FEWEST_PEERS, _LEAST_SHARE_LEFT * len(as_printed))
        is_printed = bool(new) and is_enough
        if judged := [each for each in group if each in subjects]:
            originals = {each: first[face(each, rows[each])] for each in group}
            peers = left if is_printed else list(first.values())
            prices = [dearness(row, variant) for row in as_printed]
            groups.append(
                Group(title, originals, judged, peers, is_printed, min(prices), max(prices))
            )
    return groups


def settle(
    groups: Sequence[Group],
    trials: Trials,
    bar: Callable[[int, str], AbstractContextManager[Advance]],
) -> None:
    """Measures all once, and then, round by round, those on which a verdict still depends."""
    for round in range(1, ROUNDS + 1):
        wanted = list(
            dict.fromkeys(each for group in groups for each in _wanted(group, trials, round))
        )
        if games := trials.games_lacking(wanted, round):
            with bar(games, f"Measuring, round {round} of {ROUNDS}") as advance:
                trials.play(wanted, round, advance)


def _wanted(group: Group, trials: Trials, round: int) -> list[Trial]:
    """The trials of a group that need the games of a round."""
    if round == 1:
        return [group.trial(each) for each in (*group.subjects, *group.peers)]
    verdicts = {each: group.verdict(each, trials) for each in group.subjects}
    unclear = [each for each, verdict in verdicts.items() if verdict == "unclear"]
    # A suggestion aims at the peers' range, so that is worth knowing well after the verdicts too.
    is_range_needed = round < ROUNDS and any(each in OUT_OF_LINE for each in verdicts.values())
    if not (unclear or is_range_needed):
        return []
    peers = {Trial(each): trials.worth(Trial(each)) for each in group.peers}
    wanted = [*map(group.trial, unclear), *_likeliest_ends(peers, group.is_printed, round)]
    for member in unclear if group.is_printed else ():
        wanted += _in_the_way(peers, trials.worth(group.trial(member)))
    return wanted


def _likeliest_ends(peers: Mapping[Trial, Worth], is_printed: bool, round: int) -> Iterator[Trial]:
    """Picks the peers that may be an end of the range: half as many in each round."""
    count = max(len(peers) >> round, _FEWEST_PEERS)
    counts = {1: count, -1: count // 2}
    if not is_printed and round <= _ROUNDS_FOR_QUARTILES:
        counts = dict.fromkeys(counts, max(len(peers) // 3, count))
    for side, places in counts.items():
        hopes = {trial: side * each.effect.value + each.reach / 2 for trial, each in peers.items()}
        yield from sorted(hopes, key=hopes.__getitem__)[-places:]


def _in_the_way(peers: Mapping[Trial, Worth], subject: Worth) -> list[Trial]:
    """Picks the peers whose wide intervals are all that keep a subject from being strong."""
    effect = subject.effect.value
    if effect <= max(each.effect.value for each in peers.values()) + SLACK:
        return []
    return [
        trial
        for trial, each in peers.items()
        if each.effect.value + np.hypot(each.reach, subject.reach) >= effect
    ]
