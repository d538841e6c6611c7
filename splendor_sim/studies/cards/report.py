"""What each card, noble or royal is worth."""

from collections.abc import Sequence
from typing import Any

from splendor_sim.analysis.stats.intervals import ALPHA, Estimate
from splendor_sim.games.ruleset import Ruleset, ruleset_of
from splendor_sim.notation.wording import counted, printed_name
from splendor_sim.rendering.card_labels import COST_KEY, card_label
from splendor_sim.rendering.charts import Dot, Intervals
from splendor_sim.rendering.document import INTERVAL, Document, Grid, GridColumn, Row, Section
from splendor_sim.rendering.numbers import with_interval
from splendor_sim.studies.cards.study import BanEffect, CardValues, ComponentValue
from splendor_sim.studies.field_report import opponents, setting, setting_data, unfinished_notes

_EFFECT = [
    GridColumn("effect", "Effect", "points", 2, INTERVAL),
    GridColumn("significant", "Clear"),
]
_FACE_UP = ("face_up_low", "face_up_high")
_UNKNOWN = dict.fromkeys(("face_up", *_FACE_UP, "face_up_p_holm", "face_up_significant"))


def document(found: CardValues) -> Document:
    game, label = ruleset_of(found.field.variant.game), found.strategy.label
    cards = [_row(worth, "bought") for worth in found.cards]
    prizes = [_row(worth, "taken") for worth in found.prizes]
    colours = [{"colour": key, **_effect(each)} for key, each in found.colours.items()]
    levels = [{"level": key, **_effect(each)} for key, each in found.levels.items()]
    notes = [
        f"{setting(found.field)} {counted(found.games_each, 'game')} for each card, against "
        f"{opponents(found.field)}. With nothing forbidden, {label} wins "
        f"{with_interval(found.rate)}.",
        "An effect is the win rate when allowed a card, less that when forbidden to buy or reserve "
        "it, in percentage points. Each interval stands alone; an effect is clear if it differs "
        f"from 0 after Holm's correction for all {found.claims} of them.",
    ]
    sections = [
        _cards(cards, found.cards),
        _groups("colour", colours),
        _groups("level", levels),
        *([_prizes(prizes, found.prizes, game)] if prizes else []),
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
        {"id": printed["id"], "text": printed_name(printed)}
        | {key: printed[key] for key in ("level", "bonus", "points") if key in printed}
        | _effect(worth.effect)
        | (_effect(worth.face_up, "face_up", "face_up_") if worth.face_up else _UNKNOWN)
        | worth.taken.row(got, f"{got}_")
        | {"turn": worth.turn}
    )


def _ranked(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: -row["effect"])


def _shown(rows: Sequence[Row], worths: Sequence[ComponentValue]) -> list[Row]:
    """Best first, each with the component that a web page draws."""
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


def _chart(title: str, rows: Sequence[Row], name: str) -> Intervals:
    """`name` is a template for a row's label."""
    dots = [
        Dot(card_label(name.format(**row)), row["effect"], row["low"], row["high"]) for row in rows
    ]
    axis = "Effect on the win rate in percentage points, with its 95% interval"
    return Intervals(title, axis, dots, "points", reference=0, reference_label="No effect")


def _cards(rows: Sequence[Row], worths: Sequence[ComponentValue]) -> Section:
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
        COST_KEY,
    ]
    return Section(
        "cards",
        "Cards",
        _answer(rows, "card"),
        [Grid(columns, each, title) for title, each in by_level.items()],
        [_chart(f"{title} cards", each, "{id}. {text}") for title, each in by_level.items()],
        notes,
        rows=rows,
    )


def _groups(key: str, rows: Sequence[Row]) -> Section:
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
        [_chart(f"The mean effect of one card, by {key}", rows, f"{{{key}}}")],
    )


def _prizes(rows: Sequence[Row], worths: Sequence[ComponentValue], game: Ruleset) -> Section:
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
        [_chart(title, _ranked(rows), "{id}: {text}")],
        [f"A {prize} cannot be declined, so it still comes, but gives that player no reward."],
    )
