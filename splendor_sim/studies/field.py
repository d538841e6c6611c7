"""The field: the opponents against which a study measures a strategy, and games against them.

The strategy that is measured is called the subject.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from splendor_sim.engine.recording import Outcomes, TurnLog
from splendor_sim.engine.seats import Ban
from splendor_sim.engine.seeds import check_seed
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.language.model import Strategy
from splendor_sim.notation.wording import counted, listed
from splendor_sim.players.loading import StrategyLike, load_strategies
from splendor_sim.players.matches import distinct_seatings, log_match, play_match
from splendor_sim.players.registry import caveats_of, pace_of
from splendor_sim.progress import note, progress_bar
from splendor_sim.rendering.labels import setting_of
from splendor_sim.runs.workers import Machines, Workers, tick
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.options import FieldOptions, PlayOptions, as_list, machines_of, variant_of
from splendor_sim.variants.variant import Variant

SUBJECT = 0
"""The subject's index among the strategies of a table."""
FREE = Ban()
"""The subject's ban when nothing is forbidden. Having one tells the subject from an opponent that
is the same strategy, so that it plays every seat."""
MOST_SEATINGS = 24
"""Every table's number of seatings divides this, so tables can weigh the same in whole numbers."""
Deals = range | Numbers


@dataclass(frozen=True)
class Opponents:
    """The strategies that fill the other seats of one table."""

    variant: Variant
    strategies: tuple[Strategy, ...]
    ban: Ban | None = None
    """What none of them may have."""

    @property
    def seatings(self) -> int:
        return len(distinct_seatings([None, *self.strategies]))

    def play(self, subject: Strategy, seed: int, deals: Numbers, ban: Ban) -> Outcomes:
        seated, bans = self._seated(subject, ban)
        return play_match(self.variant, seated, seed, deals, bans=bans, tick=tick)

    def log(self, subject: Strategy, seed: int, deals: Numbers) -> TurnLog:
        seated, bans = self._seated(subject, FREE)
        return log_match(self.variant, seated, seed, deals, bans=bans, tick=tick)

    def _seated(self, subject: Strategy, ban: Ban) -> tuple[list[Strategy], list[Ban | None]]:
        return [subject, *self.strategies], [ban, *(self.ban for _ in self.strategies)]


@dataclass(frozen=True)
class Field:
    """The tables at which a subject is measured, and the seed and machines that play them.

    Every deal is played at every table, in every seating, and the tables count equally.
    """

    lineups: tuple[Opponents, ...]
    seed: int
    machines: Machines

    @classmethod
    def of(
        cls,
        variants: Iterable[Variant],
        opponents: Sequence[Strategy],
        seed: int,
        machines: Machines,
    ) -> "Field":
        """Seats the opponents: together if they just fill a table, or else each with its copies."""
        lineups = []
        for variant in variants:
            seats = variant.players - 1
            if len(opponents) == seats:
                lineups.append(Opponents(variant, tuple(opponents)))
            else:
                lineups += [Opponents(variant, (opponent,) * seats) for opponent in opponents]
        return cls(tuple(lineups), seed, machines)

    @property
    def variant(self) -> Variant:
        """The first table's variant. The others differ from it in their size at most."""
        return self.lineups[0].variant

    @property
    def opponents(self) -> list[Strategy]:
        return list(dict.fromkeys(each for lineup in self.lineups for each in lineup.strategies))

    @cached_property
    def games_per_deal(self) -> int:
        return sum(lineup.seatings for lineup in self.lineups)

    @property
    def weight(self) -> int:
        """What `total` gives for a deal if every game has the value 1."""
        return MOST_SEATINGS * len(self.lineups)

    @property
    def whole(self) -> int:
        """The score of a deal in which every game is won."""
        return WHOLE_WIN * self.weight

    @contextmanager
    def workers(
        self, subjects: Sequence[Strategy], games: int, title: str = "Games", warns: bool = True
    ) -> Iterator[tuple[Workers, Callable[[int], None]]]:
        """Starts workers that are ready for these subjects, and a progress bar's `advance`."""
        with self.machines.workers([*subjects, *self.opponents]) as pool:
            for lineup in self.lineups if self.machines.scheduler is None else ():
                pool.prepare(lineup.variant, [*subjects, *lineup.strategies])
            for caveat in self.caveats(subjects) if warns and self.machines.progress else ():
                note(caveat)
            with progress_bar(games, title, self.machines.progress) as advance:
                yield pool, advance

    def is_mirror_of(self, subject: Strategy) -> bool:
        """Whether the subject meets only itself, so that its win rate says nothing about it."""
        return self.opponents == [subject]

    def caveats(self, subjects: Sequence[Strategy]) -> list[str]:
        found = (caveats_of([*subjects, *each.strategies], each.variant) for each in self.lineups)
        return list(dict.fromkeys(caveat for caveats in found for caveat in caveats))

    def deals_per_task(self, subjects: Sequence[Strategy]) -> int:
        """Chooses a task's size: enough deals to fill the lanes, yet a small log of turns."""
        games = pace_of([*subjects, *self.opponents]).task
        return max(games // max(lineup.seatings for lineup in self.lineups), 1)

    def play(self, subject: Strategy, deals: Deals, ban: Ban = FREE) -> list[Outcomes]:
        return [lineup.play(subject, self.seed, numbered(deals), ban) for lineup in self.lineups]

    def log(self, subject: Strategy, deals: range) -> list[TurnLog]:
        return [lineup.log(subject, self.seed, numbered(deals)) for lineup in self.lineups]

    def scores(self, subject: Strategy, deals: Deals, ban: Ban = FREE) -> Numbers:
        """Plays the deals, and gives the subject's win share in each, out of `whole`."""
        return total(self.play(subject, deals, ban))

    def edges(self, subject: Strategy, deals: range) -> Numbers:
        """Plays the deals, and gives the subject's lead over a fair share in each."""
        return leads(self.play(subject, deals))


def leads(played: Sequence[Outcomes]) -> Numbers:
    """Gives the subject's lead over a fair share in each deal, out of the field's `whole`.

    A fair share is the mean win share of the table's seats. In a game that nobody wins it is
    0, so such a game is neither a gain nor a loss, as it would be against 1 / players.
    """
    fair = sum(
        each.twelfths.sum(axis=(1, 2), dtype=np.int64)
        * (MOST_SEATINGS // len(each.seatings))
        // each.twelfths.shape[2]
        for each in played
    )
    return total(played) - fair


def total(played: Sequence[Outcomes], column: str | None = None, member: int = SUBJECT) -> Numbers:
    """Sums one strategy's wins, or a column of its results, for each deal.

    Each table is weighted to count the same, whatever its number of seatings.
    """
    sums = []
    for outcomes in played:
        held = outcomes.of(
            member, outcomes.twelfths if column is None else outcomes.columns[column]
        )
        sums.append(held.sum(axis=1, dtype=np.int64) * (MOST_SEATINGS // held.shape[1]))
    result: Numbers = np.sum(sums, axis=0)
    return result


def count_unfinished(played: Iterable[Outcomes], variant: Variant) -> int:
    unfinished = len(ruleset_of(variant).endings) - 1
    return sum(int(np.count_nonzero(each.ending[..., 0] == unfinished)) for each in played)


def subject_turns(log: TurnLog, *columns: str) -> list[Numbers]:
    """Picks the subject's turns from a log: the index of each one's deal, then these columns."""
    seats = np.array([seating.index(SUBJECT) for seating in log.outcomes.seatings])
    games = np.repeat(np.arange(log.numbers.size), np.diff(log.starts))
    deals, seatings = np.divmod(games, len(seats))
    own = log.turns["seat"] == seats[seatings]
    return [deals[own], *(log.turns[column][own] for column in columns)]


def numbered(deals: Deals) -> Numbers:
    """Gives the deals' numbers as an array."""
    return np.arange(deals.start, deals.stop, dtype=np.int64) if isinstance(deals, range) else deals


def pieces(deals: range, size: int) -> Iterator[range]:
    """Splits the deals into ranges of at most `size`."""
    return (deals[start : start + size] for start in range(0, len(deals), size))


def default_opponent(game: str) -> Strategy:
    """Loads `greedy`, the opponent when none is named."""
    return load_strategies(["greedy"], game)[1][0]


def with_opponents(
    subjects: Sequence[StrategyLike], options: FieldOptions
) -> tuple[str, list[Strategy]]:
    """Loads the strategies under study, followed by those of `against`, and names their game."""
    return load_strategies([*subjects, *as_list(options["against"], [])], options["game"])


def field_of(
    game: str, opponents: Sequence[Strategy], players: Iterable[int], options: PlayOptions
) -> Field:
    """Makes the field for these opponents and table sizes, from a study's options."""
    variants = dict.fromkeys(variant_of(game, size, options) for size in players)
    return Field.of(variants, opponents, check_seed(options["seed"]), machines_of(options))


def table_sizes(field: Field) -> list[int]:
    return list(dict.fromkeys(lineup.variant.players for lineup in field.lineups))


def opponents_text(field: Field) -> str:
    return listed([each.label for each in field.opponents])


def setting_text(field: Field) -> str:
    return setting_of([lineup.variant for lineup in field.lineups], field.seed) + "."


def setting_data(field: Field) -> dict[str, Any]:
    """Gives the keys of JSON that say what was played."""
    return {
        "game": field.variant.game,
        "against": [each.label for each in field.opponents],
        "seed": field.seed,
        "custom": list(field.variant.custom),
    }


def unfinished_notes(count: int) -> list[str]:
    """Gives the caution about games that reached `max_turns`, if any did."""
    if not count:
        return []
    return [f"{counted(count, 'game')} reached max_turns unfinished, which is a win for nobody."]
