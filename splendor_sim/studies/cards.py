"""`cards`: measures what each card, noble or royal is worth to a strategy.

The same deals are played once as they are (the baseline), and once more for each card with the
strategy forbidden to take it. The fall in its win share is that card's effect.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, Unpack

import numpy as np

from splendor_sim.analysis.stats.intervals import ALPHA, Estimate, Sums, difference, holm, share
from splendor_sim.arithmetic import divide_up
from splendor_sim.engine.recording import TurnLog
from splendor_sim.engine.seats import Ban
from splendor_sim.games.columns import ACTION_NAMES
from splendor_sim.games.ruleset import Ruleset, ruleset_of
from splendor_sim.language.model import Strategy
from splendor_sim.notation.wording import counted, shown_name
from splendor_sim.players.loading import StrategyLike
from splendor_sim.players.registry import pace_of
from splendor_sim.rendering.charts import Dot, Intervals
from splendor_sim.rendering.document import INTERVAL, Document, Grid, GridColumn, Row, Section
from splendor_sim.rendering.labels import COST_KEY, card_label
from splendor_sim.rendering.numbers import with_interval
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.field import (
    FREE,
    SUBJECT,
    Field,
    count_unfinished,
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
from splendor_sim.studies.journal import Arrays, journal
from splendor_sim.studies.options import StudyOptions, count_of
from splendor_sim.studies.results import Reported, public_study

_EFFECT = [
    GridColumn("effect", "Effect", "points", 2, INTERVAL),
    GridColumn("significant", "Clear"),
]
_FACE_UP = ("face_up_low", "face_up_high")
_UNKNOWN = dict.fromkeys(("face_up", *_FACE_UP, "face_up_p_holm", "face_up_significant"))


@dataclass(frozen=True)
class BanEffect:
    """The win share when a card or prize is allowed, less the win share when it is not."""

    estimate: Estimate
    deals: int
    p_holm: float
    """Its p-value against 0, corrected for every effect in the study."""


@dataclass(frozen=True)
class ComponentValue:
    """What one card, noble or royal is worth, and how often it is taken."""

    component: Row
    effect: BanEffect
    face_up: BanEffect | None
    """Its effect in the deals that start with it on the table, if the set-up varies and any did."""
    taken: Estimate
    """The share of its games in which the unrestricted strategy got it."""
    turn: float | None
    """The mean turn on which it did."""


@dataclass(frozen=True, repr=False)
class CardValues(Reported):
    """What `card_values` found: see `cards`, `prizes`, `colours` and `levels`."""

    strategy: Strategy
    field: Field
    rate: Estimate
    """The win share of the unrestricted strategy."""
    cards: tuple[ComponentValue, ...]
    prizes: tuple[ComponentValue, ...]
    """The nobles or royals."""
    colours: dict[str, BanEffect]
    """The mean effect of one card of each colour."""
    levels: dict[int, BanEffect]
    claims: int
    """How many effects the correction covers."""
    deals: int
    unfinished: int
    """How many of the unrestricted games reached `max_turns`."""
    _products: list[list[float]]
    """For each two cards, the sum over deals of the product of their effects."""

    @property
    def games_each(self) -> int:
        return self.deals * self.field.games_per_deal

    @property
    def games(self) -> int:
        return self.games_each * (len(self.cards) + len(self.prizes) + 1)

    def gap(self, some: Sequence[int], others: Sequence[int]) -> Estimate:
        """Estimates the mean effect of some cards less that of others, by index in `cards`."""
        places = [*some, *others]
        weights = [1 / len(some)] * len(some) + [-1 / len(others)] * len(others)
        terms = list(zip(places, weights, strict=True))
        value = sum(weight * self.cards[place].effect.estimate.value for place, weight in terms)
        squares = sum(a * b * self._products[i][j] for i, a in terms for j, b in terms)
        return difference(Sums(self.deals, value * self.deals, squares))

    def document(self) -> Document:
        return _document(self)


@public_study
def card_values(
    strategy: StrategyLike, *, players: int = 2, **options: Unpack[StudyOptions]
) -> CardValues:
    """Forbids the strategy each card in turn, and cancels each noble's or royal's reward.

    The opponents are by default its unrestricted twins. `num_games` is for each card.
    The other arguments are the options of `splendor-sim cards`.
    """
    game, (subject, *pool) = with_opponents([strategy], options)
    field = field_of(game, pool or [subject], [players], options)
    return measure_cards(subject, field, count_of(options["num_games"]))


@dataclass
class _Tally:
    """The running sums for one component, or for a group of `size` cards."""

    size: int = 1
    effect: Sums = field(default_factory=Sums)
    face_up: Sums = field(default_factory=Sums)
    taken: Sums = field(default_factory=Sums)
    turns: int = 0


class _Baseline(NamedTuple):
    """What happened in the unrestricted games. Matrices have a row a component, cards first."""

    scores: Numbers
    face_up: Numbers
    taken: Numbers
    turns: Numbers
    unfinished: Numbers


def _components(field: Field) -> tuple[tuple[Row, ...], tuple[Row, ...]]:
    variant = field.variant
    prizes = ruleset_of(variant).prizes
    return variant.components("cards"), variant.components(prizes)


def _baseline(field: Field, logs: Sequence[TurnLog]) -> _Baseline:
    """Reads from the logs which components started face up, and which the subject took when."""
    cards, prizes = _components(field)
    prize, deals = ruleset_of(field.variant).prize, len(logs[0].numbers)
    face_up = np.zeros((len(cards) + len(prizes), deals), bool)
    taken, turns = np.zeros(face_up.shape, np.int64), np.zeros(len(face_up), np.int64)

    def card_rows(ids: Numbers) -> Numbers:
        return np.searchsorted([card["id"] for card in cards], ids)

    def prize_rows(ids: Numbers) -> Numbers:
        return len(cards) + np.searchsorted([each["id"] for each in prizes], ids)

    def count(rows: Numbers, places: Numbers, when: Numbers) -> None:
        np.add.at(taken, (rows, places), 1)
        np.add.at(turns, rows, when)

    # A deal has one set-up, whoever sits where.
    for name, values in logs[0].setups.items():
        ids = values.reshape(deals, -1)[:, 0]
        if rows_of := {"market": card_rows, prize: prize_rows}.get(name.rpartition("_")[0]):
            face_up[rows_of(ids[ids >= 0]), ids >= 0] = True
    for log in logs:
        places, actions, ids, when = subject_turns(log, "action", "card", "turn")
        bought = actions == ACTION_NAMES.index("buy")
        count(card_rows(ids[bought]), places[bought], when[bought])
        columns = log.outcomes.columns
        for name in filter(re.compile(rf"{prize}_\d+").fullmatch, columns):
            ids, when = (log.outcomes.of(SUBJECT, columns[key]) for key in (name, f"{name}_turn"))
            count(prize_rows(ids[ids >= 0]), np.nonzero(ids >= 0)[0], when[ids >= 0])
    played = [log.outcomes for log in logs]
    unfinished = np.array(count_unfinished(played, field.variant))
    return _Baseline(total(played), face_up, taken, turns, unfinished)


def measure_cards(strategy: Strategy, field: Field, games: int | None) -> CardValues:
    """Measures every card and prize against the field, with so many `games` for each."""
    cards, prizes = _components(field)
    default = pace_of([strategy, *field.opponents]).card
    deals = divide_up(games or 2 * default // field.variant.players, field.games_per_deal)
    bans = [Ban(card=card["id"]) for card in cards]
    bans += [Ban(prize=prize["id"]) for prize in prizes]
    groups: dict[str | int, list[int]] = {}
    for key in ("bonus", "level"):
        for index, card in enumerate(cards):
            groups.setdefault(card[key], []).append(index)

    singles = [_Tally() for _ in bans]
    grouped = {key: _Tally(len(members)) for key, members in groups.items()}
    wins, unfinished = Sums(), 0
    products = np.zeros((len(cards), len(cards)))
    size = field.deals_per_task([strategy])
    tasks = ((piece, each) for piece in pieces(range(deals), size) for each in [FREE, *bans])
    all_games = deals * field.games_per_deal * (len(bans) + 1)
    with (
        field.workers([strategy], all_games) as (pool, advance),
        journal("cards", field, (strategy, deals), pool) as kept,
    ):
        results = kept.map(partial(_play, field, strategy), tasks)
        for baseline in map(_Baseline._make, results):
            step = len(baseline.scores) * field.games_per_deal
            advance(step)
            losses = np.empty((len(bans), len(baseline.scores)), np.int64)
            for index, (scores,) in enumerate(islice(results, len(bans))):
                losses[index] = baseline.scores - scores
                _add(singles[index], losses[index], baseline, index)
                advance(step)
            of_cards = losses[: len(cards)].astype(np.float64)
            products += of_cards @ of_cards.T  # Whole numbers, so exact in any order.
            for group, members in groups.items():
                grouped[group].effect += Sums.of(losses[members].sum(axis=0))
            wins, unfinished = (
                wins + Sums.of(baseline.scores),
                unfinished + int(baseline.unfinished),
            )

    effects = _effects([*singles, *grouped.values()], field.whole)
    worths = [
        ComponentValue(
            dict(component),
            effects[2 * index],
            effects[2 * index + 1] if tally.face_up.deals else None,
            share(tally.taken, field.games_per_deal),
            tally.turns / tally.taken.total if tally.taken.total else None,
        )
        for index, (component, tally) in enumerate(zip([*cards, *prizes], singles, strict=True))
    ]
    by_group = dict(zip(groups, effects[2 * len(singles) :: 2], strict=True))
    return CardValues(
        strategy,
        field,
        share(wins, field.whole),
        tuple(worths[: len(cards)]),
        tuple(worths[len(cards) :]),
        {key: effect for key, effect in by_group.items() if isinstance(key, str)},
        {key: by_group[key] for key in sorted(key for key in groups if isinstance(key, int))},
        sum(effect.deals > 0 for effect in effects),
        deals,
        unfinished,
        (products / field.whole**2).tolist(),
    )


def _add(tally: _Tally, losses: Numbers, baseline: _Baseline, index: int) -> None:
    tally.effect += Sums.of(losses)
    tally.face_up += Sums.of(losses[baseline.face_up[index]])
    tally.taken += Sums.of(baseline.taken[index])
    tally.turns += int(baseline.turns[index])


def _effects(tallies: Sequence[_Tally], whole: int) -> list[BanEffect]:
    """Estimates two effects for each tally, overall and face up, with Holm's correction.

    An effect that no deal measured is left out of the correction.
    """
    sums = [(each, tally.size) for tally in tallies for each in (tally.effect, tally.face_up)]
    estimates = [(difference(each, whole * size), each.deals) for each, size in sums]
    adjusted = iter(holm([estimate.p_value() for estimate, deals in estimates if deals]))
    return [BanEffect(each, deals, next(adjusted) if deals else 1.0) for each, deals in estimates]


def _play(field: Field, strategy: Strategy, task: tuple[range, Ban]) -> Arrays:
    deals, ban = task
    if ban == FREE:
        return _baseline(field, field.log(strategy, deals))
    return [field.scores(strategy, deals, ban)]


def _document(found: CardValues) -> Document:
    game, label = ruleset_of(found.field.variant), found.strategy.label
    cards = [_row(worth, "bought") for worth in found.cards]
    prizes = [_row(worth, "taken") for worth in found.prizes]
    colours = [{"colour": key, **_effect(each)} for key, each in found.colours.items()]
    levels = [{"level": key, **_effect(each)} for key, each in found.levels.items()]
    against = opponents_text(found.field)
    if not found.field.is_mirror_of(found.strategy):
        against += f". With nothing forbidden, {label} wins {with_interval(found.rate)}"
    notes = [
        f"{setting_text(found.field)} {counted(found.games_each, 'game')} for each card, "
        f"against {against}.",
        "An effect is the win rate when allowed a card, less that when forbidden to buy or reserve "
        "it, in percentage points. Each interval stands alone; an effect is clear if it differs "
        f"from 0 after Holm's correction for all {found.claims} of them.",
        COST_KEY,
    ]
    sections = [
        _cards(cards, found.cards, label),
        _groups("colour", colours, label),
        _groups("level", levels, label),
        *([_prizes(prizes, found.prizes, game, label)] if prizes else []),
    ]
    data = {
        "strategy": label,
        **setting_data(found.field),
        "players": found.field.variant.players,
        "games": found.games,
        "games_each": found.games_each,
        "deals": found.deals,
        "unfinished": found.unfinished,
        "claims": found.claims,
        "baseline": found.rate.row("rate"),
        "cards": cards,
        "colours": colours,
        "levels": levels,
        game.prizes: prizes,
    }
    return Document(
        f"What each card is worth to {label}",
        notes,
        sections,
        data,
        unfinished_notes(found.unfinished),
    )


def _effect(effect: BanEffect, name: str = "effect", prefix: str = "") -> dict[str, Any]:
    claim = {f"{prefix}p_holm": effect.p_holm, f"{prefix}significant": effect.p_holm < ALPHA}
    return effect.estimate.row(name, prefix) | claim


def _row(worth: ComponentValue, got: str) -> Row:
    printed = worth.component
    return (
        {"id": printed["id"], "text": shown_name(printed)}
        | {key: printed[key] for key in ("level", "bonus", "points") if key in printed}
        | _effect(worth.effect)
        | (_effect(worth.face_up, "face_up", "face_up_") if worth.face_up else _UNKNOWN)
        | worth.taken.row(got, f"{got}_")
        | {"turn": worth.turn}
    )


def _ranked(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: -row["effect"])


def _shown(rows: Sequence[Row], worths: Sequence[ComponentValue]) -> list[Row]:
    """Ranks rows for a table, adding to each the component that a web page draws."""
    pairs = zip(rows, worths, strict=True)
    return _ranked([{**row, "printed": worth.component} for row, worth in pairs])


def _stated(row: Row) -> str:
    estimate = Estimate(row["effect"], row["low"], row["high"])
    return with_interval(estimate, "points", "percentage points", 2)


def _answer(rows: Sequence[Row], noun: str) -> str:
    best = _ranked(rows)[0]
    helps = sum(row["significant"] and row["effect"] > 0 for row in rows)
    harms = sum(row["significant"] and row["effect"] < 0 for row in rows)
    if not helps + harms:
        return f"Too close to call: no {noun} has a clear effect. A larger -n may show some."
    return (
        f"Of {counted(len(rows), noun)}, the effect is clearly good for {helps or 'none'} and "
        f"clearly bad for {harms or 'none'}. The highest is that of {noun} {best['id']} "
        f"({best['text']}): {_stated(best)}{'' if best['significant'] else ', which is not clear'}."
    )


def _face_up_columns(title: str) -> list[GridColumn]:
    return [
        GridColumn("face_up", title, "points", 2, _FACE_UP),
        GridColumn("face_up_significant", "Clear"),
    ]


def _chart(title: str, rows: Sequence[Row], name: str, strategy: str) -> Intervals:
    """Makes a dot plot of effects. `name` is the format string of a row's label."""
    dots = [
        Dot(card_label(name.format(**row)), row["effect"], row["low"], row["high"]) for row in rows
    ]
    axis = f"Effect on the win rate of {strategy}, in percentage points (95% interval)"
    return Intervals(title, axis, dots, "points", reference=0, reference_label="No effect")


def _cards(rows: Sequence[Row], worths: Sequence[ComponentValue], strategy: str) -> Section:
    columns = [
        GridColumn("id", "Id", "count"),
        GridColumn("text", "Card", drawn_from="printed"),
        *_EFFECT,
    ]
    columns += _face_up_columns("If it starts face up")
    columns += [GridColumn("bought", "Bought", "percent"), GridColumn("turn", "On turn", "number")]
    by_level = {
        f"Level {level}": [row for row in _shown(rows, worths) if row["level"] == level]
        for level in sorted({row["level"] for row in rows})
    }
    notes = [
        "A card is named by its colour and points, then its cost. Bought is the share of games in "
        "which the unrestricted strategy bought it, and On turn is the mean turn of that purchase.",
    ]
    return Section(
        "cards",
        "Cards",
        _answer(rows, "card"),
        [Grid(columns, each, title) for title, each in by_level.items()],
        [
            _chart(f"{title} cards", each, "{id}. {text}", strategy)
            for title, each in by_level.items()
        ],
        notes,
        rows=rows,
    )


def _groups(key: str, rows: Sequence[Row], strategy: str) -> Section:
    best, *others = _ranked(rows)
    worth = f"Cards of {key} {best[key]} are worth"
    if others and best["low"] <= others[0]["high"]:
        answer = f"The lead is too close to call. {worth} {_stated(best)} each, on average."
    else:
        answer = f"{worth} most: {_stated(best)} each, on average."
    return Section(
        f"{key}s",
        f"By {key}",
        answer,
        [Grid([GridColumn(key, key.capitalize()), *_EFFECT], rows)],
        [_chart(f"The mean effect of one card, by {key}", rows, f"{{{key}}}", strategy)],
    )


def _prizes(
    rows: Sequence[Row], worths: Sequence[ComponentValue], game: Ruleset, strategy: str
) -> Section:
    prize, title = game.prize, game.prizes.capitalize()
    columns = [
        GridColumn("id", "Id", "count"),
        GridColumn("text", prize.capitalize(), drawn_from="printed"),
        *_EFFECT,
    ]
    if any(row["face_up"] is not None for row in rows):
        columns += _face_up_columns("If it is dealt")
    columns += [GridColumn("taken", "Taken", "percent"), GridColumn("turn", "On turn", "number")]
    return Section(
        game.prizes,
        title,
        _answer(rows, prize),
        [Grid(columns, _shown(rows, worths))],
        [_chart(title, _ranked(rows), "{id}: {text}", strategy)],
        [f"A {prize} cannot be declined, so it still comes, but gives that player no reward."],
    )
