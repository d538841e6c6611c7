"""Finds the situations in which a rule list should have done something else, as rules to add.

The judge rates every purchase and reserve that was open to the strategy. A beam search then looks
for the few conditions under which a new first rule, or a forbid, would have gained the most over
the moves played. What it finds in either half of the games is measured on the other. Where the
strategy's own file is known, each finding must also make it win more.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from splendor_sim.analysis.stats.intervals import Estimate, RatioSums, Sums, ratio, share
from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.engine.compiled import blocks_for
from splendor_sim.engine.menus import menu_for
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.games.columns import of_seat
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.language.model import Strategy
from splendor_sim.language.vocabulary import TABLE, Feature, vocabulary_of
from splendor_sim.notation.checking import decisions_of, variant_of
from splendor_sim.notation.records import Record
from splendor_sim.players.master.kind import Judge
from splendor_sim.players.matches import play_match
from splendor_sim.players.rule_list.kind import RULES
from splendor_sim.players.rule_list.memory import FIRST_EXTRA_KERNEL
from splendor_sim.players.rule_list.player import compute_features, rule_list_player
from splendor_sim.players.rule_list.program import kernel_numbers, plan_reading_kernels
from splendor_sim.runs.workers import tick
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.review.rating import ReviewedMove
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.variant import Variant

FEWEST_MOVES, _MOST_MOVES = 100, 4000
_BEAM, _THRESHOLDS = 4, 8
_STRICTNESS = (0.4, 0.7, 1.0)
"""For each condition, how much a draft's losses count. Later conditions may yet remove them."""
_WORTH_A_CONDITION, _PRICE_OF_A_CONDITION = 1.1, 0.01
"""A further condition must multiply the gain by so much, and in play add so much win share."""
_TAKES_RATED = 8
_DEALS_TO_CHOOSE, _DEALS_TO_MEASURE = 1000, 4000
_NOT_AMOUNTS = ("colour", "main_colour", "best_colour", "ability", "chance", "seat")
_BESTS = {
    "buy": {
        "4 * gain - price": (4, "gain", "price"),
        "gain - gold_spent": (1, "gain", "gold_spent"),
    },
    "reserve": {
        "2 * points - missing": (2, "points", "missing"),
        "points - opponent_missing": (1, "points", "opponent_missing"),
    },
}
"""For each action, a `best` for each half of the games: a weighted feature, less another."""


@dataclass(frozen=True)
class Situation:
    """When a strategy should have done something else, as a rule or a forbid to add to it."""

    strategy: str
    kind: str
    """`rule` or `forbid`."""
    do: str
    when: str
    best: str | None
    times: float
    """How often in a game it would have changed the move."""
    gain: float
    low: float
    high: float
    """With `gain`, the win chance that the judge finds it gains each time."""
    wins: float | None = None
    wins_low: float | None = None
    wins_high: float | None = None
    """The strategy's win share with it, against itself without. None if its file is not known."""

    @property
    def toml(self) -> str:
        best = [f'best = "{self.best}"'] * bool(self.best)
        return "\n".join([f"[[{self.kind}]]", f'do = "{self.do}"', f'when = "{self.when}"', *best])


Options = dict[str, Numbers]
"""Columns, with a row for each purchase or reserve that was legal. They are its card's features,
and the keys below, which no feature is called."""
_GAME, _MOVE, _DO, _WAS_PLAYED, _GAIN, _TAKING = (
    "#game",
    "#move",
    "#do",
    "#played",
    "#gain",
    "#take",
)
"""`_GAIN` is its rating less that of the move played, and `_TAKING` the same for the best take."""


def situations_of(
    label: str,
    games: Sequence[tuple[Record, Sequence[ReviewedMove]]],
    judge: Strategy,
    rule_list: Strategy | None,
    seed: int,
) -> list[Situation]:
    """Finds at most one rule and one forbid for each action, the most valuable first."""
    own = [(record, [m for m in moves if m.strategy == label]) for record, moves in games]
    own = [(record, moves) for record, moves in own if moves]
    if sum(len(moves) for _, moves in own) < FEWEST_MOVES:
        return []
    options, seats = _options(own, judge)
    found = []
    for kind, do in ((kind, do) for kind in ("rule", "forbid") for do in _BESTS):
        # Play can sort out many drafts. Without it, the luckiest of many would be flattered.
        drafted = _drafts(label, kind, do, options, seats, _BEAM if rule_list else 1)
        drafts = [draft for draft in drafted if draft.gain > 0]
        if rule_list:
            found += _winning(drafts, rule_list, variant_of(own[0][0]), seed)
        else:
            clear = [draft for draft in drafts if draft.low > 0]
            found += sorted(clear, key=lambda draft: -draft.low * draft.times)[:1]
    return sorted(found, key=lambda each: -(each.wins or each.gain * each.times))


# What was open to the strategy.


def _features(variant: Variant) -> list[Feature]:
    """Lists the common features that are amounts, and mean the same in any deal and rule list."""
    ruleset = ruleset_of(variant)
    numbers, planned = kernel_numbers(ruleset), plan_reading_kernels(ruleset)
    return [
        feature
        for name, feature in vocabulary_of(variant.game).visible("card").items()
        if feature.kernel not in planned
        and numbers.get(feature.kernel or "", 0) < FIRST_EXTRA_KERNEL
        and (variant.is_expanded or feature.otherwise is None)
        and name not in _NOT_AMOUNTS
        and name.rpartition("_")[2] not in COLOURS
    ]


def _options(
    games: Sequence[tuple[Record, Sequence[ReviewedMove]]], judge: Strategy
) -> tuple[Options, list[int]]:
    """Tables the options of up to `_MOST_MOVES` moves, and counts the seats of each game used."""
    parts: list[Options] = []
    seats, shortfalls, count = [], [], 0
    judge_for = cache(partial(Judge, judge))
    for record, moves in games:
        tick()
        decisions = decisions_of(record)
        variant, source = decisions.games.variant, decisions.games.batch
        action = source.engine.ruleset.step("action")
        acting = decisions.games.read("progress.step")[:-1] == action
        seats.append(len({move.seat for move in moves}))
        for seat in sorted({move.seat for move in moves}):
            turns = [move.move - 1 for move in moves if move.seat == seat]
            lanes = np.flatnonzero(acting & np.isin(decisions.turns, turns))
            played = decisions.actions[lanes] - source.engine.first_actions[action]
            part, lost = _rated(source, Decision(seat, action, lanes), played, judge_for(variant))
            part[_GAME] = np.full_like(part[_MOVE], len(seats) - 1)
            part[_MOVE] += count
            parts.append(part)
            shortfalls += lost.tolist()
            count += len(lanes)
        if count >= _MOST_MOVES:
            break
    names = [name for name in parts[0] if all(name in part for part in parts)]
    options = {name: np.concatenate([part[name] for part in parts]) for name in names}
    # Forbidden a card, the strategy would take tokens only as well as it usually does.
    options[_TAKING] = np.nan_to_num(options[_TAKING] - np.mean(shortfalls or [0.0]))
    return options, seats


def _rated(
    source: Batch, decision: Decision, played: Numbers, judge: Judge
) -> tuple[Options, Numbers]:
    """Tables one seat's options in one game. Also gives how far each of its takes fell short."""
    variant, (seat, step, lanes) = source.engine.variant, vars(decision).values()
    menu, moves = menu_for(variant, step), np.arange(len(lanes))
    legal, is_take = source.faults(decision) == 0, menu.kinds == "take"
    cards, takes = legal & np.isin(menu.kinds, list(_BESTS)), legal & is_take
    takes &= (takes.cumsum(axis=1) - 1) % (takes.sum(axis=1)[:, None] // _TAKES_RATED + 1) == 0
    asked = cards | takes
    asked[moves, played] = True
    first = int(source.engine.first_actions[step])
    queries = [(lanes[move], [first + option]) for move, option in np.argwhere(asked).tolist()]
    gains = np.zeros(legal.shape)
    gains[asked] = [each.shares[seat] for each in judge.searcher(0).analyse(source, queries)]
    gains -= gains[moves, played][:, None]
    taking = np.where(takes.any(axis=1), gains.max(axis=1, where=takes, initial=-1), np.nan)
    move, option = cards.nonzero()
    options = {_MOVE: move, _DO: menu.kinds[option], _WAS_PLAYED: option == played[move]}
    options |= {_GAIN: gains[cards], _TAKING: taking[move]}

    player = rule_list_player(Strategy("", RULES.name), variant)
    seats = [SeatConfig(player, source.engine.decisions)] * variant.players
    batch, features = Batch(variant, seats, blocks_for(len(lanes))), _features(variant)
    batch.fork(source, lanes)
    batch.advance()
    compute_features(batch, seat, {feature.kernel for feature in features if feature.kernel})
    for feature in features:
        values = batch.read(of_seat(feature.field, seat), moves).astype(np.int16)
        values = values[move] if feature.scope == TABLE else values[move, menu.rows[option]]
        options[feature.name] = values != 0 if feature.bound == "flag" else values
    return options, taking[is_take[played]]


# The search for conditions.


def _drafts(
    label: str, kind: str, do: str, options: Options, seats: Sequence[int], breadth: int
) -> Iterator[Situation]:
    """Yields the best rules or forbids in each half of the games, as measured on the other."""
    is_forbid = kind == "forbid"
    rows = np.flatnonzero((options[_DO] == do) & (options[_WAS_PLAYED] | (not is_forbid)))
    # Two games in a row often share a deal, or else have the strategy in different seats.
    halves = np.arange(len(seats)) // 2 % 2
    for half, (best, (weight, more, less)) in zip((0, 1), _BESTS[do].items(), strict=True):
        appeal = weight * options[more][rows] - options[less][rows]
        order = rows[np.lexsort((-appeal, options[_MOVE][rows]))]
        table = options | {_GAIN: options[_TAKING if is_forbid else _GAIN]}
        is_seen = halves[options[_GAME][order]] == half
        if is_seen.all() or not is_seen.any():
            continue
        seen = {name: values[order[is_seen]] for name, values in table.items()}
        unseen = {name: values[order[~is_seen]] for name, values in table.items()}
        for tests in _searched(seen, breadth):
            meets = np.logical_and.reduce([test.of(unseen) for test in tests])
            chosen = _chosen(meets[None], unseen[_MOVE])[0]
            chosen = chosen[chosen < len(meets)]
            chosen = chosen[is_forbid | ~unseen[_WAS_PLAYED][chosen]]
            if not len(chosen):
                continue
            # In percent, since `ratio` allows for one unit that no game has shown.
            games, gains = unseen[_GAME][chosen], 100 * unseen[_GAIN][chosen]
            gain = ratio(RatioSums.of(np.bincount(games, gains), np.bincount(games)))
            value, low, high = (min(max(each / 100, -1), 1) for each in gain)
            when = " and ".join(test.text for test in tests)
            times = len(chosen) / int(np.dot(seats, halves != half))
            yield Situation(
                label, kind, do, when, None if is_forbid else best, times, value, low, high
            )


class _Test(NamedTuple):
    """A condition: that a feature is above a limit, or else that it is not."""

    text: str
    feature: str
    is_above: bool
    limit: int

    def of(self, options: Options) -> Numbers:
        meets: Numbers = (options[self.feature] > self.limit) == self.is_above
        return meets


def _tests(options: Options) -> Iterator[_Test]:
    """Yields the conditions to try."""
    for name, values in options.items():
        if name.startswith("#"):
            continue
        limits = np.unique(values)[:-1].astype(int)
        if len(limits) > _THRESHOLDS:
            spread = np.quantile(values, np.linspace(0.03, 0.97, _THRESHOLDS), method="lower")
            limits = np.intersect1d(limits, [*spread, *limits[:3]])
        for limit in limits.tolist():
            is_flag = values.dtype == bool
            yield _Test(name if is_flag else f"{name} > {limit}", name, True, limit)
            yield _Test(f"not {name}" if is_flag else f"{name} <= {limit}", name, False, limit)


def _chosen(meets: Numbers, moves: Numbers) -> Numbers:
    """For each row of `meets`, gives each move's first option that does, or else their count."""
    starts, count = np.flatnonzero(np.diff(moves, prepend=-1)), len(moves)
    places = np.where(meets, np.arange(count, dtype=np.int32), count)
    chosen: Numbers = np.minimum.reduceat(places, starts, axis=1)
    return chosen


class _Draft(NamedTuple):
    """Some conditions, with the sums of what a rule with them would have gained and lost."""

    tests: tuple[_Test, ...]
    gained: float = 0
    lost: float = 0
    error: float = 0

    def merit(self, strictness: float = 1) -> float:
        return self.gained - strictness * (self.lost + self.error)


def _searched(options: Options, breadth: int) -> Iterator[tuple[_Test, ...]]:
    """Yields so many lists of conditions of each length, if they gain more than shorter ones."""
    gains, tests = np.append(options[_GAIN], 0).astype(np.float32), list(_tests(options))
    passing = np.array([test.of(options) for test in tests])
    beam, most = [_Draft(())], 0.0
    for strictness in _STRICTNESS if tests else ():
        drafts = []
        for draft in beam:
            tick()
            meets = passing & np.logical_and.reduce([test.of(options) for test in draft.tests])
            each = gains[_chosen(meets, options[_MOVE])]
            sums = each.clip(0).sum(1), -each.clip(None, 0).sum(1), np.linalg.norm(each, axis=1)
            used = {test.feature for test in draft.tests}
            drafts += [
                _Draft((*draft.tests, test), *figures)
                for test, *figures in zip(tests, *sums, strict=True)
                if test.feature not in used
            ]
        leaders = _leaders(drafts, 1)[:breadth]
        yield from (each.tests for each in leaders if each.merit() > _WORTH_A_CONDITION * most)
        most, beam = max([most, *map(_Draft.merit, leaders)]), _leaders(drafts, strictness)[:_BEAM]


def _leaders(drafts: Sequence[_Draft], strictness: float) -> list[_Draft]:
    """Ranks drafts, and keeps only the best of those that ask about the same features."""
    distinct: dict[frozenset[str], _Draft] = {}
    for draft in sorted(drafts, key=lambda draft: -draft.merit(strictness)):
        distinct.setdefault(frozenset(test.feature for test in draft.tests), draft)
    return list(distinct.values())


# The test by play.


def _winning(
    drafts: Sequence[Situation], rule_list: Strategy, variant: Variant, seed: int
) -> list[Situation]:
    """Gives the draft that wins most against the strategy as it is, if it clearly wins more."""

    def wins(draft: Situation, deals: Numbers) -> Estimate:
        mended = replace(rule_list, texts=(draft.toml, *rule_list.texts))
        table = [mended, *[rule_list] * (variant.players - 1)]
        outcomes = play_match(variant, table, seed, deals, tick=tick)
        won = outcomes.of(0, outcomes.twelfths)
        return share(Sums.of(won.sum(axis=1)), WHOLE_WIN * won.shape[1])

    def appeal(draft: Situation) -> float:
        rate = wins(draft, np.arange(_DEALS_TO_CHOOSE)).value
        return rate - _PRICE_OF_A_CONDITION * draft.when.count(" and ")

    if not drafts:
        return []
    best = max(drafts, key=appeal)
    rate = wins(best, _DEALS_TO_CHOOSE + np.arange(_DEALS_TO_MEASURE))
    measured = replace(best, wins=rate.value, wins_low=rate.low, wins_high=rate.high)
    return [measured] * (rate.low > 1 / variant.players)
