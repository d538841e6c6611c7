"""Finds the situations in which a rule list should have done something else, as rules to add.

The judge rates every purchase and reserve that was open to the strategy. A search then looks for
the few conditions under which a new first rule, or a forbid, would have gained the most over the
moves played. It sees half of the games, and its findings are measured on the others. Where the
strategy's own file is known, each finding must also make it win more.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from splendor_sim.analysis.stats.intervals import Estimate, RatioSums, Sums, Z, ratio, share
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
_MOST_CONDITIONS, _BEAM, _THRESHOLDS = 3, 3, 8
_WORTH_A_CONDITION = 1.1
"""A further condition must multiply the gain by this."""
_TAKES_RATED = 8
_DEALS_TO_CHOOSE, _DEALS_TO_MEASURE = 1000, 4000
_NOT_AMOUNTS = ("colour", "main_colour", "best_colour", "ability", "chance", "seat")
_BESTS = {
    "buy": {"4 * gain - price": (4, "gain", "price"), "4 * gain - cost": (4, "gain", "cost")},
    "reserve": {
        "2 * points - missing": (2, "points", "missing"),
        "points - opponent_missing": (1, "points", "opponent_missing"),
    },
}
"""For each action, some values of `best`, each as a weight times one feature, less another."""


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
        drafts = [each for each in _drafts(label, kind, do, options, seats) if each.gain > 0]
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
    seats, shortfalls, judges, count = [], [], dict[Variant, Judge](), 0
    for record, moves in games:
        tick()
        decisions = decisions_of(record)
        variant, source = decisions.games.variant, decisions.games.batch
        judges.setdefault(variant, Judge(judge, variant))
        action = source.engine.ruleset.step("action")
        acting = decisions.games.read("progress.step")[:-1] == action
        seats.append(len({move.seat for move in moves}))
        for seat in sorted({move.seat for move in moves}):
            turns = [move.move - 1 for move in moves if move.seat == seat]
            lanes = np.flatnonzero(acting & np.isin(decisions.turns, turns))
            played = decisions.actions[lanes] - source.engine.first_actions[action]
            part, lost = _rated(source, Decision(seat, action, lanes), played, judges[variant])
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


class _Draft(NamedTuple):
    """Some conditions, the options that meet them all, and a cautious total of what they gain."""

    conditions: tuple[str, ...]
    meets: Numbers
    merit: float


def _drafts(
    label: str, kind: str, do: str, options: Options, seats: Sequence[int]
) -> Iterator[Situation]:
    """Yields the best rule or forbid of each length, and of each `best`, with fair figures."""
    is_forbid = kind == "forbid"
    rows = np.flatnonzero((options[_DO] == do) & (options[_WAS_PLAYED] | (not is_forbid)))
    for best, (weight, more, less) in list(_BESTS[do].items())[: 1 if is_forbid else None]:
        appeal = weight * options[more][rows] - options[less][rows]
        order = rows[np.lexsort((-appeal, options[_MOVE][rows]))]
        table = {name: values[order] for name, values in options.items()}
        table[_GAIN] = table[_TAKING if is_forbid else _GAIN]
        # Two games in a row often share a deal, or else have the strategy in different seats.
        is_held_out = np.arange(len(seats)) // 2 % 2 == 1
        seen, unseen = (
            {name: values[is_held_out[table[_GAME]] == half] for name, values in table.items()}
            for half in (False, True)
        )
        if not (len(seen[_MOVE]) and len(unseen[_MOVE])):
            continue
        tests = _tests(seen)
        for conditions in _searched(seen, tests):
            meets = np.ones(len(unseen[_MOVE]), bool)
            for condition in conditions:
                meets &= tests[condition].of(unseen)
            chosen = _chosen(meets[None], unseen[_MOVE])[0]
            chosen = chosen[chosen < len(meets)]
            chosen = chosen[is_forbid | ~unseen[_WAS_PLAYED][chosen]]
            if len(chosen):
                games = unseen[_GAME][chosen]
                # In percent, since `ratio` allows for one unit that no game has shown.
                sums = RatioSums.of(
                    np.bincount(games, 100 * unseen[_GAIN][chosen]), np.bincount(games)
                )
                gain = (each / 100 for each in ratio(sums))
                times = len(chosen) / int(np.dot(seats, is_held_out))
                when = " and ".join(conditions) or "true"
                yield Situation(label, kind, do, when, None if is_forbid else best, times, *gain)


class _Test(NamedTuple):
    """A condition: that a feature is at least, or else at most, some number."""

    feature: str
    is_least: bool
    limit: int

    def of(self, options: Options) -> Numbers:
        values = options[self.feature]
        meets: Numbers = values >= self.limit if self.is_least else values <= self.limit
        return meets


def _tests(options: Options) -> dict[str, _Test]:
    """Gives the conditions to try, by their text."""
    tests: dict[str, _Test] = {}
    for name, values in options.items():
        if name.startswith("#") or values.min() == values.max():
            continue
        if values.dtype == bool:
            tests |= {name: _Test(name, True, 1), f"not {name}": _Test(name, False, 0)}
            continue
        limits = np.unique(values)[:-1]
        if len(limits) > _THRESHOLDS:
            spread = np.quantile(values, np.linspace(0.03, 0.97, _THRESHOLDS), method="lower")
            limits = np.intersect1d(limits, [*spread, *limits[:3]])
        for limit in limits.tolist():
            tests[f"{name} > {limit}"] = _Test(name, True, limit + 1)
            tests[f"{name} <= {limit}"] = _Test(name, False, limit)
    return tests


def _chosen(meets: Numbers, moves: Numbers) -> Numbers:
    """For each row of `meets`, gives each move's first option that does, or else their count."""
    starts, count = np.flatnonzero(np.diff(moves, prepend=-1)), len(moves)
    places = np.where(meets, np.arange(count, dtype=np.int32), count)
    chosen: Numbers = np.minimum.reduceat(places, starts, axis=1)
    return chosen


def _searched(options: Options, tests: Mapping[str, _Test]) -> Iterator[tuple[str, ...]]:
    """Yields ever longer lists of conditions, as long as they gain more. It is a beam search."""
    gains, texts = np.append(options[_GAIN], 0).astype(np.float32), list(tests)

    def merits(meets: Numbers) -> list[float]:
        gained = gains[_chosen(meets, options[_MOVE])]
        return list(gained.sum(axis=1) - Z * np.sqrt(np.square(gained).sum(axis=1)))

    everywhere = np.ones((1, len(options[_MOVE])), bool)
    passing = np.array([tests[text].of(options) for text in texts])
    beam, most = [_Draft((), everywhere[0], *merits(everywhere))], 0.0
    while beam:
        if beam[0].merit > _WORTH_A_CONDITION * most:
            most = beam[0].merit
            yield beam[0].conditions
        if len(beam[0].conditions) == _MOST_CONDITIONS or not texts:
            return
        # Of drafts that ask about the same features, only the best is kept.
        longer: dict[frozenset[str], _Draft] = {}
        for draft in beam:
            tick()
            meets = passing & draft.meets
            for text, row, merit in zip(texts, meets, merits(meets), strict=True):
                key = frozenset(tests[each].feature for each in (*draft.conditions, text))
                is_new = len(key) > len(draft.conditions) and merit != 0
                if is_new and (key not in longer or merit > longer[key].merit):
                    longer[key] = _Draft((*draft.conditions, text), row, merit)
        beam = sorted(longer.values(), key=lambda draft: -draft.merit)[:_BEAM]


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

    if not drafts:
        return []
    best = max(drafts, key=lambda draft: wins(draft, np.arange(_DEALS_TO_CHOOSE)).value)
    rate = wins(best, _DEALS_TO_CHOOSE + np.arange(_DEALS_TO_MEASURE))
    measured = replace(best, wins=rate.value, wins_low=rate.low, wins_high=rate.high)
    return [measured] * (rate.low > 1 / variant.players)
