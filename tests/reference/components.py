"""The cards and tiles of a game, printed or custom."""

import csv
from functools import cache
from pathlib import Path

from tests.reference.faults import LAYOUT, require

COLOURS = ("white", "blue", "green", "red", "black")
LEVELS = (1, 2, 3)

VARIANTS_FOLDER = Path(__file__).parents[2] / "splendor_sim" / "variants"
FILE_NAMES = {"orient": "orient_cards", "posts": "trading_posts"}
TEXT_COLUMNS = ("name", "bonus", "ability", "discard_two", "power")


class Catalogue(dict):
    """Rows by id. It never changes, so the snapshots of a game share one."""

    def __deepcopy__(self, memo):
        return self


@cache
def printed(game, kind):
    path = VARIANTS_FOLDER / game / "data" / f"{FILE_NAMES.get(kind, kind)}.csv"
    with path.open(encoding="utf-8", newline="") as file:
        return tuple(
            {key: text if key in TEXT_COLUMNS else int(text) for key, text in row.items()}
            for row in csv.DictReader(file)
        )


def optional_columns(game, kind, row):
    """The columns that this row may leave out, with their defaults."""
    if game == "splendor" and kind in ("cards", "orient"):
        count = 0 if row.get("bonus") == "none" else 1
        return {"name": "", "bonus_count": count, "discard_two": "none", "ability": "none"}
    return {"name": ""}


def completed(game, kind, rows):
    return [optional_columns(game, kind, row) | row for row in rows]


def catalogue(record, *kinds):
    """The record's components of these kinds, joined."""
    game, joined = record["game"], []
    for kind in kinds:
        standard = printed(game, kind)
        custom = (record.get("components") or {}).get(kind)
        rows = completed(game, kind, standard if custom is None else custom)
        columns = standard[0].keys() | optional_columns(game, kind, standard[0]).keys()
        require(all(row.keys() == columns for row in rows), LAYOUT, f"wrong columns in {kind}")
        joined += rows
    by_id = Catalogue((row["id"], row) for row in joined)
    require(len(by_id) == len(joined), LAYOUT, f"two {kinds[0]} share an id")
    return by_id
