"""Runs whose rows are written out in the test, not played."""

from types import SimpleNamespace

import polars as pl

from splendor_sim.games.ruleset import base_ruleset
from splendor_sim.language.model import Strategy
from splendor_sim.runs.settings import RunSettings
from splendor_sim.studies.run import Run
from splendor_sim.variants.variant import make_variant


def game(seated, winners=(0,), **columns):
    """`seated` has a label for each seat. A column is one value, or a list with one a seat."""
    shares = [(seat in winners) / max(len(winners), 1) for seat in range(len(seated))]
    return {"strategy": list(seated), "win_share": shares, **columns}


def duels(first, second, scores, table=0):
    """A deal for each score: the games of two that the first strategy wins."""
    return [
        game(seated, [seated.index(first if won < score else second)], table=table)
        for score in scores
        for won, seated in enumerate([(first, second), (second, first)])
    ]


def handmade(folder, games, tables=None, name="splendor", components=None):
    tables = tables or [games[0]["strategy"]]
    labels = list(dict.fromkeys(label for table in tables for label in table))
    settings = RunSettings(
        make_variant(name, len(tables[0]), components=components),
        tuple(Strategy(label, "random") for label in labels),
        tuple(tuple(map(labels.index, table)) for table in tables),
    )
    rows = [
        _defaults(base_ruleset(name), number, seat)
        | {key: value[seat] if isinstance(value, list) else value for key, value in each.items()}
        for number, each in enumerate(games)
        for seat in range(len(tables[0]))
    ]
    frame = pl.DataFrame(rows, infer_schema_length=None).cast({pl.Null: pl.Int16})
    prize = base_ruleset(name).prize
    count = pl.sum_horizontal(pl.col(f"{prize}_1", f"{prize}_2").is_not_null())
    frame = frame.with_columns(count.cast(pl.Int16).alias(f"{prize}s"))
    part = folder / "part.parquet"
    frame.write_parquet(part)
    stored = SimpleNamespace(
        path=folder,
        settings=settings,
        parts=[part],
        games=len(games),
        planned_games=len(games),
        deals=len(games) // settings.seatings,
        complete=True,
        problems=(),
        notes=(),
        move_times={},
        command="splendor-sim simulate",
    )
    return Run(stored, jobs=1, format=None)


def _defaults(rules, number, seat):
    row = {"game": number, "table": 0, "seat": seat, "ending": "points"}
    row |= {"turns": 25, "cards": 12, "points": 10}
    row |= {f"{rules.prize}_{nth}{end}": None for nth in (1, 2) for end in ("", "_turn", "_move")}
    return row | {f"won_by_{victory}": False for victory in rules.victories}
