"""What tuning found."""

from splendor_sim.notation.wording import counted
from splendor_sim.rendering.charts import Curve, Curves
from splendor_sim.rendering.document import Document, Grid, GridColumn, Section
from splendor_sim.rendering.numbers import with_interval
from splendor_sim.studies.field_report import opponents, setting, setting_data, table_sizes
from splendor_sim.studies.tune.study import Tuning

_TITLES = {"before": "Before", "found": "Found", "min": "Lowest", "max": "Highest"}


def document(tuning: Tuning) -> Document:
    label, field, ends = tuning.strategy.label, tuning.field, tuning.parameters
    rows = [
        {"name": axis.name, "before": axis.start, "found": found, "value": ends[axis.name]}
        | {"min": axis.low, "max": axis.high}
        for axis, found in zip(tuning.axes, tuning.found, strict=True)
    ]
    grid = Grid(
        [
            GridColumn("name", "Parameter"),
            *(GridColumn(key, title) for key, title in _TITLES.items()),
        ],
        [{"name": row["name"], **{key: f"{row[key]:.12g}" for key in _TITLES}} for row in rows],
    )
    generations = range(1, len(tuning.history) + 1)
    chart = Curves(
        "The course of the search",
        "Generation",
        "Mean win rate of the candidates",
        [Curve(label, generations, tuning.history)],
        reference=tuning.before.value,
        reference_label="Untuned",
    )
    notes = [
        f"Against {opponents(field)}, the old values win {with_interval(tuning.before)} "
        f"and those found {with_interval(tuning.after)}.",
        f"{counted(tuning.games, 'game')} in all, over {counted(len(generations), 'generation')}.",
    ]
    section = Section("tune", "Result", _answer(tuning), [grid], [chart], notes, rows=rows)
    data = {
        "strategy": label,
        **setting_data(field),
        "table_sizes": table_sizes(field),
        "games": tuning.games,
        "fresh_games": tuning.fresh_games,
        **tuning.gain.row("gain"),
        "improved": tuning.improved,
        "adopted": tuning.adopted,
        "before": tuning.before.row("rate"),
        "after": tuning.after.row("rate"),
        "parameters": rows,
        "history": tuning.history,
    }
    return Document(f"Tuning {label}", [setting(field)], [section], data)


def _answer(tuning: Tuning) -> str:
    gain = with_interval(tuning.gain, "points", "percentage points")
    change = f"over {counted(tuning.fresh_games, 'game')} on fresh deals, its win rate moved {gain}"
    if tuning.improved:
        return f"Tuning made {tuning.strategy.label} stronger: {change}."
    if tuning.adopted:
        kept = "The values found are kept, as they scored higher, though that may be luck."
        return f"No gain is shown: {change}. {kept}"
    found = "did worse" if tuning.gain.high < 0 else "show no gain"
    return f"The values found {found}: {change}. The old values are kept."
