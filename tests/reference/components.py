"""The cards, nobles and royal cards of a game, printed or custom."""

import csv
from functools import cache
from pathlib import Path

from tests.reference.faults import LAYOUT, require

COLOURS = ("white", "blue", "green", "red", "black")
LEVELS = (1, 2, 3)

VARIANTS_FOLDER = Path(__file__).parents[2] / "splendor_sim" / "variants"
TEXT_COLUMNS = ("bonus", "ability")


class Catalogue(dict):
    """Rows by id. It never changes, so the snapshots of a game share one."""

    def __deepcopy__(self, memo):
        return self


@cache
def printed(game, kind):
    path = VARIANTS_FOLDER / game / "data" / f"{kind}.csv"
    with path.open(encoding="utf-8", newline="") as file:
        return tuple(
            {key: text if key in TEXT_COLUMNS else int(text) for key, text in row.items()}
            for row in csv.DictReader(file)
        )


def catalogue(record, kind):
    standard = printed(record["game"], kind)
    rows = (record.get("components") or {}).get(kind)
    if rows is None:
        rows = standard
    else:
        columns = standard[0].keys()
        require(all(row.keys() == columns for row in rows), LAYOUT, f"wrong columns in {kind}")
    by_id = Catalogue((row["id"], row) for row in rows)
    require(len(by_id) == len(rows), LAYOUT, f"two {kind} share an id")
    return by_id
