"""`cards`: measures what each card, noble or other component is worth to a strategy.

The same deals are played once as they are (the baseline), and once more for each card with the
strategy forbidden to take it. The fall in its win share is that card's effect. A deal in which the
card never came up would go just as before, so it is not played again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Unpack

import numpy as np

from splendor_sim.analysis.stats.intervals import ALPHA, Estimate, Sums, difference, holm, share
from splendor_sim.arithmetic import divide_up
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.language.model import Strategy
from splendor_sim.notation.wording import counted, shown_name
from splendor_sim.players.loading import StrategyLike
from splendor_sim.players.master.kind import MASTER
from splendor_sim.players.registry import kind_of, pace_of
from splendor_sim.players.rule_list.kind import RULES
from splendor_sim.rendering.charts import Dot, Intervals
from splendor_sim.rendering.document import INTERVAL, Document, Grid, GridColumn, Row, Section
from splendor_sim.rendering.labels import COST_KEY, card_label
from splendor_sim.rendering.numbers import with_interval
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.bans import (
    CARDS,
    NOUNS,
    Component,
    Only,
    cards_seen,
    chosen,
    gains,
    in_play,
    starts_with,
)
from splendor_sim.studies.field import (
    Field,
    count_unfinished,
    field_of,
    opponents_text,
    pieces,
    setting_data,
    setting_text,
    total,
    unfinished_notes,
    with_opponents,
)
from splendor_sim.studies.journal import Arrays, journal
from splendor_sim.studies.options import StudyOptions, count_of
from splendor_sim.studies.results import Reported, public_study

_DEALS_AT_ONCE = 2**15
"""The most deals whose results are held in memory."""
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
    """What one component is worth, and how often it is taken."""

    kind: str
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
    """The nobles or royals, and any cities and trading posts."""
    colours: dict[str, BanEffect]
    """The mean effect of one card of each colour. With `only`, this and `levels` are empty."""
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

    def gap(self, some: Sequence[int], others: Sequence[int] = ()) -> Estimate:
        """Estimates the mean effect of some cards less that of any others, by index in `cards`."""
        places = [*some, *others]
        weights = [1 / len(some)] * len(some) + [-1 / len(others) for _ in others]
        terms = list(zip(places, weights, strict=True))
        value = sum(weight * self.cards[place].effect.estimate.value for place, weight in terms)
        squares = sum(a * b * self._products[i][j] for i, a in terms for j, b in terms)
        return difference(Sums(self.deals, value * self.deals, squares))

    def document(self) -> Document:
        return _document(self)


@public_study
def card_values(
    strategy: StrategyLike = MASTER.name,
    *,
    only: Only = None,
    players: int = 2,
    **options: Unpack[StudyOptions],
) -> CardValues:
    """Forbids the strategy each card in turn, and cancels each noble's or royal's reward.

    The opponents are by default its unrestricted twins. `num_games` is for each card.
    The other arguments are the options of `splendor-sim cards`.
    """
    game, (subject, *pool) = with_opponents([strategy], options)
    field = field_of(game, pool or [subject], [players], options)
    games = count_of(options["num_games"])
    return measure_cards(subject, field, games, chosen(field.variant, only))


@dataclass
class _Tally:
    """The running sums for one component, or for a group of `size` cards."""

    size: int = 1
    effect: Sums = field(default_factory=Sums)
    face_up: Sums = field(default_factory=Sums)
    taken: Sums = field(default_factory=Sums)
    turns: int = 0


class _Baseline(NamedTuple):
    """What happened in the unrestricted games. The last axis is the deal, and a matrix has a row
    for each component.
    """

    scores: Numbers
    unfinished: Numbers
    face_up: Numbers
    came_up: Numbers
    taken: Numbers
    turns: Numbers


@dataclass(frozen=True)
class _Replay:
    """A task: some of the deals in which a component came up, to be played with it banned."""

    component: Component
    first: int
    deals: Numbers = field(repr=False)


def _play_baseline(
    field: Field, strategy: Strategy, components: Sequence[Component], deals: range
) -> _Baseline:
    """Plays the deals unrestricted, and reads what became of each component."""
    logs, shape = field.log(strategy, deals), (len(components), len(deals))
    face_up, came_up = np.zeros(shape, bool), np.zeros(shape, bool)
    taken, turns = np.zeros(shape, np.int16), np.zeros(shape, np.int32)
    # A deal has one set-up, whoever sits where.
    setups = {name: each.reshape(len(deals), -1)[:, 0] for name, each in logs[0].setups.items()}
    for row, component in enumerate(components):
        dealt = starts_with(setups, component)
        face_up[row], came_up[row] = (False, True) if dealt is None else (dealt, dealt)
    cards = [each.id for each in components if each.kind == CARDS]
    for log in logs:
        came_up[: len(cards)] |= cards_seen(log, cards)
        of_kind = {kind: gains(log, kind) for kind in {each.kind for each in components}}
        for row, component in enumerate(components):
            got = of_kind[component.kind]
            times = np.flatnonzero(got.ids == component.id)
            np.add.at(taken[row], got.deals[times], 1)
            np.add.at(turns[row], got.deals[times], got.turns[times])
    played = [log.outcomes for log in logs]
    unfinished = np.array([count_unfinished(played, field.variant)])
    return _Baseline(total(played), unfinished, face_up, came_up, taken, turns)


def _play_banned(field: Field, strategy: Strategy, task: _Replay) -> Arrays:
    return [field.scores(strategy, task.deals, task.component.ban)]


def _played(
    strategy: Strategy, field: Field, components: Sequence[Component], deals: int
) -> Iterator[tuple[_Baseline, Numbers]]:
    """Plays the study, many deals at a time. Gives their baseline, and what each ban loses."""
    size, games_per_deal = field.deals_per_task([strategy]), field.games_per_deal
    all_games = deals * games_per_deal * (len(components) + 1)
    with (
        field.workers([strategy], all_games) as (pool, advance),
        journal("cards", field, (strategy, components, deals), pool) as kept,
    ):
        for some in pieces(range(deals), _DEALS_AT_ONCE):
            play = partial(_play_baseline, field, strategy, components)
            parts = zip(*kept.map(play, pieces(some, size)), strict=True)
            baseline = _Baseline(*(np.concatenate(each, axis=-1) for each in parts))
            advance(len(some) * games_per_deal)
            tasks = [
                _Replay(component, int(numbers[start]), numbers[start : start + size])
                for component, came_up in zip(components, baseline.came_up, strict=True)
                for numbers in [some.start + np.flatnonzero(came_up)]
                for start in range(0, len(numbers), size)
            ]
            losses = np.zeros(baseline.came_up.shape, np.int64)
            # The bar counts the games that need no replay too, spread evenly over the tasks.
            steps = np.diff(np.linspace(0, losses.size * games_per_deal, len(tasks) + 1, dtype=int))
            results = kept.map(partial(_play_banned, field, strategy), tasks)
            for (scores,), task, step in zip(results, tasks, steps.tolist(), strict=True):
                places = task.deals - some.start
                losses[components.index(task.component), places] = baseline.scores[places] - scores
                advance(step)
            yield baseline, losses


def measure_cards(
    strategy: Strategy, field: Field, games: int | None, only: Sequence[Component] = ()
) -> CardValues:
    """Measures every component, or `only` some, with so many `games` for each."""
    rows = in_play(field.variant)
    components = list(only or rows)
    cards = [rows[each] for each in components if each.kind == CARDS]
    default = pace_of([strategy, *field.opponents]).card
    deals = divide_up(games or 2 * default // field.variant.players, field.games_per_deal)
    groups: dict[str | int, list[int]] = {}
    for key in () if only else ("bonus", "level"):
        for index, card in enumerate(cards):
            groups.setdefault(card[key], []).append(index)

    singles = [_Tally() for _ in components]
    grouped = {key: _Tally(len(members)) for key, members in groups.items()}
    wins, unfinished = Sums(), 0
    products = np.zeros((len(cards), len(cards)))
    for baseline, losses in _played(strategy, field, components, deals):
        for index, tally in enumerate(singles):
            _add(tally, losses[index], baseline, index)
        of_cards = losses[: len(cards)].astype(np.float64)
        products += of_cards @ of_cards.T  # Whole numbers, so exact in any order.
        for group, members in groups.items():
            grouped[group].effect += Sums.of(losses[members].sum(axis=0))
        wins += Sums.of(baseline.scores)
        unfinished += int(baseline.unfinished.sum())

    effects = _effects([*singles, *grouped.values()], field.whole)
    worths = [
        ComponentValue(
            component.kind,
            dict(rows[component]),
            effects[2 * index],
            effects[2 * index + 1] if tally.face_up.deals else None,
            share(tally.taken, field.games_per_deal),
            tally.turns / tally.taken.total if tally.taken.total else None,
        )
        for index, (component, tally) in enumerate(zip(components, singles, strict=True))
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
    tally.turns += int(baseline.turns[index].sum())


def _effects(tallies: Sequence[_Tally], whole: int) -> list[BanEffect]:
    """Estimates two effects for each tally, overall and face up, with Holm's correction.

    An effect that no deal measured is left out of the correction.
    """
    sums = [(each, tally.size) for tally in tallies for each in (tally.effect, tally.face_up)]
    estimates = [(difference(each, whole * size), each.deals) for each, size in sums]
    adjusted = iter(holm([estimate.p_value() for estimate, deals in estimates if deals]))
    return [BanEffect(each, deals, next(adjusted) if deals else 1.0) for each, deals in estimates]


def _document(found: CardValues) -> Document:
    game, label = ruleset_of(found.field.variant), found.strategy.label
    cards = [_row(worth, "bought") for worth in found.cards]
    of_kind = {
        kind: [worth for worth in found.prizes if worth.kind == kind]
        for kind in (game.prizes, *(worth.kind for worth in found.prizes))
    }
    prizes = {kind: [_row(worth, "taken") for worth in worths] for kind, worths in of_kind.items()}
    colours = [{"colour": key, **_effect(each)} for key, each in found.colours.items()]
    levels = [{"level": key, **_effect(each)} for key, each in found.levels.items()]
    against = opponents_text(found.field)
    if not found.field.is_mirror_of(found.strategy):
        against += f". With nothing forbidden, {label} wins {with_interval(found.rate)}"
    habits = (
        f"These figures are about the habits of the rule list {label}, and not about the cards "
        f"themselves: a negative effect is a mistake of {label}'s. To judge the cards, name no "
        "strategy, or use `balance`."
    )
    notes = [
        *[habits] * (kind_of(found.strategy) is RULES),
        f"{setting_text(found.field)} {counted(found.games_each, 'game')} for each card, "
        f"against {against}.",
        "An effect is the win rate when allowed a card, less that when forbidden to buy or reserve "
        "it, in percentage points. Each interval stands alone; an effect is clear if it differs "
        f"from 0 after Holm's correction for all {found.claims} of them.",
        COST_KEY,
    ]
    sections = [_cards(cards, found.cards, label)] if cards else []
    sections += (
        [_groups("colour", colours, label), _groups("level", levels, label)] if levels else []
    )
    sections += [_prizes(kind, rows, of_kind[kind], label) for kind, rows in prizes.items() if rows]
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
        **prizes,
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
        | {"turn": worth.turn, "name": printed.get("name", "")}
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


def _answer(rows: Sequence[Row], kind: str) -> str:
    best, noun = _ranked(rows)[0], NOUNS[kind]
    helps = sum(row["significant"] and row["effect"] > 0 for row in rows)
    harms = sum(row["significant"] and row["effect"] < 0 for row in rows)
    if not helps + harms:
        return f"Too close to call: no {noun} has a clear effect. A larger -n may show some."
    return (
        f"Of {len(rows)} {noun if len(rows) == 1 else kind}, the effect is clearly good for "
        f"{helps or 'none'} and clearly bad for {harms or 'none'}. "
        f"The highest is that of {noun} {best['id']} "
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
        _answer(rows, CARDS),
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
    kind: str, rows: Sequence[Row], worths: Sequence[ComponentValue], strategy: str
) -> Section:
    prize, title = NOUNS[kind], kind.capitalize()
    columns = [
        GridColumn("id", "Id", "count"),
        GridColumn("text", prize.capitalize(), drawn_from="printed"),
        *_EFFECT,
    ]
    if any(row["face_up"] is not None for row in rows):
        columns += _face_up_columns("If it is dealt")
    columns += [GridColumn("taken", "Taken", "percent"), GridColumn("turn", "On turn", "number")]
    how = (
        f"A {prize} cannot be declined, so it still comes, but gives that player no reward."
        if Component(kind, 0).ban.prize is not None
        else f"The restricted player cannot reach that {prize}, whatever cards they own."
    )
    return Section(
        kind,
        title,
        _answer(rows, kind),
        [Grid(columns, _shown(rows, worths))],
        [_chart(title, _ranked(rows), "{id}: {text}", strategy)],
        [how],
        rows=rows,
    )
