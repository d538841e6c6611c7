"""`strategies check`: plays a strategy, and counts which of its rules chose its moves."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Unpack

import numpy as np

from splendor_sim.analysis.stats.intervals import Estimate, Sums, share
from splendor_sim.arithmetic import divide_up
from splendor_sim.games.columns import ACTION_NAMES
from splendor_sim.language.model import AIMS, Forbid, Rule, Strategy
from splendor_sim.language.rule_lists import rule_list
from splendor_sim.notation.wording import counted, listed
from splendor_sim.players.loading import StrategyLike
from splendor_sim.players.rule_list.player import AIM_COLUMNS
from splendor_sim.rendering.document import Document, Grid, GridColumn, Row, Section
from splendor_sim.rendering.numbers import adding_up, figure, with_interval
from splendor_sim.runs.counts import default_games
from splendor_sim.studies.field import (
    Field,
    count_unfinished,
    default_opponent,
    field_of,
    opponents_text,
    pieces,
    setting_data,
    setting_text,
    subject_turns,
    total,
    unfinished_notes,
    with_opponents,
)
from splendor_sim.studies.options import StudyOptions, count_of
from splendor_sim.studies.results import Reported, public_study

SHARE_OF_A_RUN = 5
"""By default it plays a fifth of the games that `simulate` does."""
_USE = [GridColumn("fired", "Turns", "count"), GridColumn("share", "Share", "percent")]


class RuleUse(NamedTuple):
    """How often one rule was used."""

    rule: Rule
    turns: int
    """The turns on which it chose the move or, for an `aim` rule, the card."""


@dataclass(frozen=True, repr=False)
class Check(Reported):
    """The result of checking a strategy: its win `rate`, and how often its `rules` fired."""

    strategy: Strategy
    field: Field
    rate: Estimate
    games: int
    unfinished: int
    actions: dict[str, int]
    """How many of its turns were of each kind."""
    rules: tuple[RuleUse, ...]
    fallback: tuple[RuleUse, ...]
    """The use of the game's fallback rules. Like `rules`, it is empty unless this is a rule
    list."""
    forbids: tuple[Forbid, ...] = ()

    @property
    def turns(self) -> int:
        return sum(self.actions.values())

    def document(self) -> Document:
        return _document(self)


@public_study
def check_strategy(
    strategy: StrategyLike, *, players: int = 2, **options: Unpack[StudyOptions]
) -> Check:
    """Validates a strategy, plays it, by default against `greedy`, and counts its rules' use.

    The arguments are the options of `splendor-sim strategies check`.
    """
    game, (subject, *pool) = with_opponents([strategy], options)
    field = field_of(game, pool or [default_opponent(game)], [players], options)
    return _play_and_count(subject, field, count_of(options["num_games"]))


def _play_and_count(strategy: Strategy, field: Field, games: int | None) -> Check:
    games = games or divide_up(default_games([strategy, *field.opponents]), SHARE_OF_A_RUN)
    deals = divide_up(games, field.games_per_deal)
    games = deals * field.games_per_deal
    wins, unfinished = Sums(), 0
    counts: Counter[tuple[str, int]] = Counter()
    tasks = pieces(range(deals), field.deals_per_task([strategy]))
    with field.workers([strategy], games) as (pool, advance):
        for scores, stalled, more in pool.map(partial(_play, field, strategy), tasks):
            wins, unfinished, counts = wins + scores, unfinished + stalled, counts + more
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
    """Plays some deals, and counts the wins, the unfinished games, and each action and rule."""
    logs = field.log(strategy, deals)
    columns = ("action", "rule", *AIM_COLUMNS.values())
    counts: Counter[tuple[str, int]] = Counter()
    for log in logs:
        for column, values in zip(columns, subject_turns(log, *columns)[1:], strict=True):
            for value, count in enumerate(np.bincount(values[values >= 0]).tolist()):
                counts[column, value] += count
    played = [log.outcomes for log in logs]
    return Sums.of(total(played)), count_unfinished(played, field.variant), counts


def _document(found: Check) -> Document:
    label, turns = found.strategy.label, max(found.turns, 1)
    rules, fallback = _rows(found.rules, turns), _rows(found.fallback, turns)
    never = [row["number"] for row in rules if not row["fired"]]
    fell_back = sum(firing.turns for firing in found.fallback)
    actions = [
        {"action": name, "fired": count, "share": count / turns}
        for name, count in sorted(found.actions.items(), key=lambda item: -item[1])
    ]
    sections = [
        Section(
            "actions",
            "Moves",
            f"It takes {figure(found.turns / found.games)} turns in an average game.",
            [Grid([GridColumn("action", "Move"), *_USE], actions)],
        )
    ]
    data = {
        "strategy": label,
        **setting_data(found.field),
        "players": found.field.variant.players,
        "games": found.games,
        "unfinished": found.unfinished,
        **found.rate.row("rate"),
        "turns": found.turns,
        "actions": found.actions,
    }
    if found.forbids:
        data["forbids"] = forbids = [
            {"name": each.name or None, "do": each.do, "forbid": each.text}
            for each in found.forbids
        ]
        sections.insert(0, _forbids(forbids))
    if found.fallback:
        sections.insert(0, _rules(rules, fallback, never, fell_back))
        data |= {"rules": rules, "never_fired": never}
        data["fallback"] = {"fired": fell_back, "share": fell_back / turns, "rules": fallback}
    games = counted(found.games, "game")
    rate = with_interval(found.rate, noun=f"of {games}")
    outcome = f"Against {opponents_text(found.field)}, it wins {rate}"
    if found.field.is_mirror_of(found.strategy):
        outcome = f"It played {games} against itself"
    notes = [setting_text(found.field), f"{label} is valid. {outcome}."]
    return Document(f"Checking {label}", notes, sections, data, unfinished_notes(found.unfinished))


def _rows(firings: Sequence[RuleUse], turns: int) -> list[Row]:
    return [
        {"number": number, "name": rule.name or None, "do": rule.do, "rule": rule.text}
        | {"fired": fired, "share": fired / turns}
        for number, (rule, fired) in enumerate(firings, 1)
    ]


def _forbids(rows: Sequence[Row]) -> Section:
    shown = [{"forbid": ": ".join(filter(None, [row["name"], row["forbid"]]))} for row in rows]
    answer = "These moves are played only when nothing else is legal."
    grid = Grid([GridColumn("forbid", "Forbidden")], shown)
    return Section("forbids", "Forbids", answer, [grid], rows=rows)


def _rules(rules: list[Row], fallback: list[Row], never: list[int], fell_back: int) -> Section:
    answer = "Every rule fired." if rules else "It has no rules."
    if never:
        answer = (
            f"Rule{'s' * (len(never) > 1)} {listed([str(each) for each in never])} never fired."
        )
    rows = [{**row, "fallback": False} for row in rules]
    rows += [{**row, "fallback": True} for row in fallback]
    # Between them, the two grids account for every move.
    shown = [{**row, "rule": ": ".join(filter(None, [row["name"], row["rule"]]))} for row in rows]
    moves = [row for row in shown if row["do"] not in AIMS]
    for row, part in zip(moves, adding_up([row["share"] for row in moves]), strict=True):
        row["share"] = part
    used = [row for row in shown if row["fallback"] and row["fired"]]
    if fell_back:
        share = figure(sum(row["share"] for row in used), "percent")
        answer += f" The fallback played {counted(fell_back, 'turn')} ({share})."
    else:
        answer += " The fallback never played."
    columns = [GridColumn("number", "No.", "count"), GridColumn("rule", "Rule"), *_USE]
    grids = [Grid(columns, shown[: len(rules)]), Grid(columns[1:], used, "The fallback")]
    notes = []
    if any(row["do"] in AIMS for row in rules):
        notes.append("An aim rule makes no move: it is counted on each turn that it names a card.")
    return Section("rules", "Rules", answer, grids, notes=notes, rows=rows)
