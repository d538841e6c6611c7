"""Does `balance` find cards that were planted to be out of line? Prints a Markdown table.

python benchmarks/planted.py splendor duel powers --keep reports-folder

Each deck is the printed one with some cards added. It is judged, its fixed deck is judged again on
other deals, and one card of that is edited and rechecked. A card's name says what it should get.
"""

import argparse
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from measuring import heading, run, show

COSTS = "white,blue,green,red,black"
DECKS = {
    "splendor": (
        [],
        f"""name,level,bonus,points,{COSTS}
strong ruby,1,red,3,1,1,1,0,0
cheap pebble,1,blue,0,0,0,0,1,0
weak mine,1,green,0,2,2,0,2,2
fair mine,1,white,0,0,0,2,2,0
strong caravan,2,white,4,0,0,0,5,0
weak caravan,2,black,1,4,4,3,0,0
fair caravan,2,green,2,0,0,0,0,5
fair ship,2,blue,3,6,0,0,0,0
dear jewel,3,green,8,9,0,0,0,0
weak palace,3,blue,3,4,4,4,4,4
strong palace,3,red,5,0,4,0,0,0
fair palace,3,black,4,0,0,7,0,0""",
    ),
    "duel": (
        ["--game", "duel"],
        f"""name,level,bonus,points,crowns,ability,{COSTS},pearl
strong tiara,1,red,1,3,extra_turn,1,1,0,0,0,0
weak bead,1,red,0,0,none,3,3,0,0,3,1
strong sceptre,3,blue,6,2,none,0,0,3,0,0,0
fair sceptre,3,blue,4,0,none,0,2,6,2,0,0
weak sceptre,3,blue,2,0,none,4,4,6,4,0,2""",
    ),
    "powers": (
        ["--rule", "modules=orient"],
        f"""name,level,bonus,bonus_count,points,ability,{COSTS}
strong guild,3,red,2,2,free_level_2,1,1,0,0,0
fair guild,2,red,1,2,none,0,5,0,0,0
weak guild,2,copy,1,0,none,4,4,4,0,0
weak hoard,2,none,0,0,two_gold,0,3,3,3,3""",
    ),
}
Row = dict[str, Any]


def judged(report: Path, *options: object) -> tuple[list[Row], float]:
    """Runs `balance`, and gives its cards and its minutes of CPU time."""
    cost = run("balance", *options, "-o", report)
    return json.loads(report.read_text(encoding="utf-8"))["cards"], cost.cpu / 60


def tally(hits: Sequence[bool]) -> str:
    return f"{sum(hits)} of {len(hits)}"


def inversions(cards: list[Row]) -> list[bool]:
    """For each card and its suggestion: does the better one of the two rate clearly worse?"""
    pairs = (
        (each, each["recheck"]) if each["verdict"] == "strong" else (each["recheck"], each)
        for each in cards
        if each["recheck"]
    )
    return [better["high"] < worse["low"] for better, worse in pairs]


def try_deck(name: str, folder: Path, options: list[str]) -> None:
    rules, planted = DECKS[name]
    options, new, fixed = [*rules, *options], folder / f"{name}.csv", folder / f"{name}-fixed.csv"
    new.write_text(planted, encoding="utf-8")
    deck = ["--cards", "printed", "--cards", new, "--fixed", fixed, "--force"]
    cards, minutes = judged(folder / f"{name}.json", *options, *deck)
    meant = {row["id"]: row["name"].split()[0] for row in cards if row["new"]}
    wrong = [row for row in cards if meant.get(row["id"]) in ("strong", "weak")]
    sound = [row for row in cards if meant.get(row["id"]) == "fair"]
    again, _ = judged(folder / f"{name}-again.json", *options, "--cards", fixed, "--seed", 1)
    mended = [row for row in again if row["id"] in {each["id"] for each in wrong}]
    # The edit takes the points from the first planted card.
    header, first = (line.split(",") for line in planted.splitlines()[:2])
    edit = ",".join({**dict(zip(header, first, strict=True)), "points": "0"}.values())
    new.write_text(planted.replace(",".join(first), edit), encoding="utf-8")
    _, recheck = judged(folder / f"{name}-only.json", *options, *deck[:4], "--only", first[0])
    show(
        name,
        tally([row["verdict"] == meant[row["id"]] for row in wrong]),
        tally([row["verdict"] == "fair" for row in sound]),
        tally(inversions(cards)),
        tally([row["verdict"] == "fair" for row in mended]),
        f"{minutes:.1f}",
        f"{recheck:.1f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decks", nargs="*", default=list(DECKS))
    parser.add_argument("--keep", type=Path, help="a folder for the decks and the reports")
    given, options = parser.parse_known_args()
    columns = "Found", "Fair ones fair", "Better rated worse", "Fair once fixed"
    heading("Deck", *columns, "CPU minutes", "With `--only`")
    with tempfile.TemporaryDirectory() as folder:
        for name in given.decks:
            try_deck(name, given.keep or Path(folder), options)


if __name__ == "__main__":
    main()
