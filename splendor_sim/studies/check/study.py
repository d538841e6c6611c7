"""Plays a strategy, and counts which of its rules chose its moves."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from splendor_sim.analysis.stats.intervals import Estimate, Sums, share
from splendor_sim.arithmetic import divide_up
from splendor_sim.games.columns import ACTION_NAMES
from splendor_sim.language.model import Forbid, Rule, Strategy
from splendor_sim.language.rule_lists import rule_list
from splendor_sim.players.rule_list.player import AIM_COLUMNS
from splendor_sim.runs.counts import default_games
from splendor_sim.studies.field import Field, count_unfinished, pieces, subject_turns, total

SHARE_OF_A_RUN = 5
"""By default it plays a fifth of the games that `simulate` does."""


class RuleUse(NamedTuple):
    rule: Rule
    turns: int
    """Those on which it chose the move or, for an `aim` rule, the card."""


@dataclass(frozen=True)
class Check:
    strategy: Strategy
    field: Field
    rate: Estimate
    games: int
    unfinished: int
    actions: dict[str, int]
    """How many of its turns were of each kind."""
    rules: tuple[RuleUse, ...]
    fallback: tuple[RuleUse, ...]
    """Like `rules`, this is empty unless the strategy is a rule list."""
    forbids: tuple[Forbid, ...] = ()

    @property
    def turns(self) -> int:
        return sum(self.actions.values())


def check(strategy: Strategy, field: Field, games: int | None) -> Check:
    games = games or divide_up(default_games([strategy, *field.opponents]), SHARE_OF_A_RUN)
    deals = divide_up(games, field.games_per_deal)
    games = deals * field.games_per_deal
    wins, unfinished = Sums(), 0
    counts: Counter[tuple[str, int]] = Counter()
    tasks = pieces(range(deals), field.deals_per_task([strategy]))
    with field.workers([strategy], games) as (pool, advance):
        for scores, stalled, counted in pool.map(partial(_play, field, strategy), tasks):
            wins, unfinished, counts = wins + scores, unfinished + stalled, counts + counted
            advance(scores.deals * field.games_per_deal)
    listed = rule_list(strategy, field.variant.game) if strategy.kind == "rules" else None
    firings = tuple(
        RuleUse(rule, counts[AIM_COLUMNS.get(rule.do, "rule"), number])
        for number, rule in enumerate([*listed.rules, *listed.fallback] if listed else [])
    )
    own = len(listed.rules) if listed else 0
    return Check(
        strategy,
        field,
        share(wins, field.whole),
        games,
        unfinished,
        {name: counts["action", number] for number, name in enumerate(ACTION_NAMES)},
        firings[:own],
        firings[own:],
        listed.forbids if listed else (),
    )


def _play(
    field: Field, strategy: Strategy, deals: range
) -> tuple[Sums, int, Counter[tuple[str, int]]]:
    logs = field.log(strategy, deals)
    columns = ("action", "rule", *AIM_COLUMNS.values())
    counts: Counter[tuple[str, int]] = Counter()
    for log in logs:
        for column, values in zip(columns, subject_turns(log, *columns)[1:], strict=True):
            for value, count in enumerate(np.bincount(values[values >= 0]).tolist()):
                counts[column, value] += count
    played = [log.outcomes for log in logs]
    return Sums.of(total(played)), count_unfinished(played, field.variant), counts
