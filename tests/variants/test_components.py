import csv
import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from splendor_sim.errors import InputError
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.components import export_components
from splendor_sim.variants.variant import make_variant
from tests.seeded import seeded

KINDS = [("splendor", "cards"), ("splendor", "nobles"), ("duel", "cards"), ("duel", "royals")]
GEMS = dict(zip(COLOURS, ["Diamond", "Sapphire", "Emerald", "Ruby", "Onyx"], strict=True))
HEADINGS = {"level": "Tier", "bonus": "Gem color", "points": "Prestige points", "id": "Card ID"}
HEADINGS |= {colour: f"{gem} cost" for colour, gem in GEMS.items()}


@pytest.fixture
def read(tmp_path):
    def read_components(text, game="splendor", kind="nobles", encoding="utf-8"):
        path = tmp_path / "mine.csv"
        path.write_bytes(text.encode(encoding))
        return make_variant(game, 2, None, {kind: path}).components(kind)

    return read_components


def printed(game, kind):
    return make_variant(game, 2).components(kind)


@pytest.mark.parametrize(
    ("game", "level", "count", "points", "costs"),
    [
        ("splendor", 1, 40, 5, [33] * 5),
        ("splendor", 2, 30, 55, [41] * 5),
        ("splendor", 3, 20, 80, [43] * 5),
        ("duel", 1, 30, 11, [26, 22, 22, 26, 26]),
        ("duel", 2, 24, 37, [26, 38, 38, 26, 26]),
        ("duel", 3, 13, 44, [29, 21, 21, 29, 29]),
    ],
)
def test_totals_of_the_printed_cards(game, level, count, points, costs):
    cards = [card for card in printed(game, "cards") if card["level"] == level]
    assert len(cards) == count
    assert [sum(card[key] for card in cards) for key in ("points", *COLOURS)] == [points, *costs]


def cells(change):
    return lambda rows: [[change(cell) for cell in row] for row in rows]


def shuffled(items):
    return random.Random(1).sample(items, len(items))


# In an order in which any selection of them can be applied.
HABITS = {
    "rows shuffled": lambda rows: [rows[0], *shuffled(rows[1:])],
    "other headings": lambda rows: [[HEADINGS.get(cell, cell) for cell in rows[0]], *rows[1:]],
    "gem names": cells(lambda cell: GEMS.get(cell, cell)),
    "empty zeros": lambda rows: [[row[0], *(c * (c != "0") for c in row[1:])] for row in rows],
    "points": cells(lambda cell: f"{cell}.0" if cell in ("1", "3") else cell),
    "commas": cells(lambda cell: f"{cell},00" if cell in ("2", "4") else cell),
    "spaced words": cells(lambda cell: cell.replace("_", " ")),
    "capitals": cells(str.upper),
    "padding": cells(lambda cell: f" {cell}\xa0"),
    "columns shuffled": lambda rows: [shuffled(row) for row in rows],
    "notes": lambda rows: [["Artist", *rows[0]], *(['André; "a",\nb', *row] for row in rows[1:])],
    "margin": lambda rows: [["", *row, ""] for row in rows],
    "header again": lambda rows: [*rows[:3], rows[0], *rows[3:]],
    "ruled off": lambda rows: [rows[0], ["-"] * len(rows[0]), *rows[1:]],
    "blank rows": lambda rows: [[], *rows[:2], [""] * 9, *rows[2:], []],
    "title": lambda rows: [["My cards, by level; red and blue"], ["# draft 2"], *rows],
    "footer": lambda rows: [*rows, ["Total", "", "140"], ["Exported on 2024-05-01"]],
}


def saved(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def exported(game, kind):
    return list(csv.reader(export_components(kind, game=game).splitlines()))


@pytest.mark.parametrize("habit", HABITS)
def test_each_spreadsheet_habit(read, habit):
    for game, kind in KINDS:
        assert read(saved(HABITS[habit](exported(game, kind))), game, kind) == printed(game, kind)


@seeded(80)
@given(
    which=st.sampled_from(KINDS),
    habits=st.sets(st.sampled_from(list(HABITS))),
    delimiter=st.sampled_from(",;\t"),
    declared=st.booleans(),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_habits_together(read, which, habits, delimiter, declared, quoting, encoding):
    rows = exported(*which)
    for habit in sorted(habits, key=list(HABITS).index):
        rows = HABITS[habit](rows)
    text = f"sep={delimiter}\r\n" * declared + saved(rows, delimiter, quoting=quoting)
    assert read(text, *which, encoding) == printed(*which)


@pytest.mark.parametrize(("game", "kind"), KINDS)
def test_ids_follow_the_file_when_there_are_none(read, game, kind):
    assert read(saved(row[1:] for row in exported(game, kind)), game, kind) == printed(game, kind)


def test_bonus_count_is_inferred(read):
    cards = read(saved(row[:3] + row[4:] for row in exported("duel", "cards")), "duel", "cards")
    assert [card["bonus_count"] for card in cards] == [
        min(card["bonus_count"], 1) for card in printed("duel", "cards")
    ]


HEADER = "id,points,white,blue,green,red,black\n"
FIRST = HEADER + "0,3,4,4,0,0,0\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        (HEADER, "no rows of nobles"),
        ("0,3,4,4,0,0,0\n", "no row names the columns.*add a first row"),
        ("3,Red,4,Blue,4,,\n3,Black,3,Red,3,Green,3\n", "no row names .*add a first row"),
        ("vp,cost\n3,4,4,0,0,0\n", "found 'vp', 'cost', but nobles need points, .*black$"),
        (
            FIRST + "\n1,3,2.5,4,0,0,0",
            "row 4: white must be a whole number from 0 to 20, not '2.5'",
        ),
        (FIRST + "1,3,4,4,0,0", "row 3: 6 cells, but the header has 7"),
        (FIRST + "1,3,0,4,4,0,0,0", "row 3: 8 cells, but the header has 7"),
        (FIRST + "1;3;4;4;0;0;0", "row 3: .*the header has 7"),
        (FIRST + "1 3 4 4 0 0 0", "row 3: .*the header has 7"),
        (FIRST + ",".join(["#REF!"] * 7), "row 3: id must be"),
        (FIRST + "0,3,4,4,0,0,0", "row 3: id 0 is already used in row 2"),
        (FIRST + ",3,4,4,0,0,0", "row 3: id is empty"),
        (FIRST + "63,3,4,4,0,0,0", "row 3: id must be a whole number from 0 to 62"),
        (FIRST + "1,3,,,,,", "row 3: a noble must require"),
        (FIRST.replace("green", "gren"), "row 1: unknown column 'gren'; did you mean 'green'"),
        (FIRST.replace("green", "name"), "row 1: there is no column 'green'"),
        (FIRST.replace("id", "red"), "row 1: the columns 'red' and 'red' both mean red"),
        (FIRST.replace("id", "ruby"), "row 1: the columns 'ruby' and 'red' both mean red"),
        (HEADER[:-1] + ',name\n0,3,4,4,0,0,0,"Al\n1,3,4,4,0,0,0,Bo\n', "row 2: a quotation mark"),
        (export_components("cards"), "columns of Splendor's cards"),
        (HEADER + ",3,4,4,0,0,0\n" * 64, "more than 63 nobles"),
        (HEADER + "1\n" * 20_000, "more than 10,000 rows"),
    ],
    ids=lambda value: value[-30:],
)
def test_ambiguity_gets_its_row_and_cause(read, text, message):
    with pytest.raises(InputError, match=rf"mine\.csv.*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("kind", "change", "message"),
    [
        ("cards", {"bonus": "purple"}, "row 1: unknown bonus 'purple'"),
        ("cards", {"bonus": None}, "row 1: bonus is empty"),
        ("cards", {"level": 4}, "level must be a whole number from 1 to 3"),
        ("cards", {"pearl": 21}, "pearl must be a whole number from 0 to 20"),
        ("cards", {"crowns": 10}, "crowns must be a whole number from 0 to 9"),
        ("cards", {"bonus_count": 0}, "bonus_count must be 1 or 2 when the bonus is white"),
        ("cards", {"bonus": "joker", "bonus_count": 2}, "bonus_count must be 1 when"),
        ("cards", {"bonus": "none"}, "bonus_count must be 0 when"),
        ("cards", {"bonus": "none", "bonus_count": 0, "ability": "take_token"}, "needs a colour"),
        ("royals", {"ability": "take_token"}, "needs a colour"),
        ("royals", {"ability": "privilige"}, "did you mean 'privilege'"),
    ],
)
def test_given_rows_are_checked_too(kind, change, message):
    first, *others = printed("duel", kind)
    with pytest.raises(InputError, match=message):
        make_variant("duel", 2, None, {kind: [{**first, **change}, *others]})


def deck(*groups):
    """Each group is (how many, level, bonus)."""
    card = {**printed("duel", "cards")[0], "id": None, "bonus_count": None}
    rows = [
        {**card, "level": level, "bonus": bonus} for n, level, bonus in groups for _ in range(n)
    ]
    return make_variant("duel", 2, None, {"cards": rows}).components("cards")


def test_the_largest_deck():
    assert len(deck((100, 1, "red"), (100, 2, "blue"), (20, 3, "joker"), (30, 3, "none"))) == 250


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ([(1, 1, "red"), (1, 2, "red")], "level 3 has 0 cards.*--cards printed"),
        ([(101, 1, "red"), (1, 2, "red"), (1, 3, "red")], "level 1 has 101 cards"),
        ([(100, 1, "red"), (100, 2, "blue"), (51, 3, "none")], "more than 250 cards"),
        ([(100, 1, "red"), (1, 2, "red"), (20, 3, "joker")], "121 red bonuses"),
    ],
)
def test_limits_of_a_deck(groups, message):
    with pytest.raises(InputError, match=message):
        deck(*groups)


@seeded(200)
@given(st.lists(st.sampled_from([*'0123,,,;"\n\t-.#e', "1,3,4,4,0,0,0\n"]), max_size=20))
def test_any_rows_are_sound_or_refused_in_one_line(read, pieces):
    try:
        nobles = read(FIRST + "".join(pieces))
    except InputError as error:
        assert "mine.csv" in str(error)
        assert "\n" not in str(error)
    else:
        assert list(nobles[0].values()) == [0, 3, 4, 4, 0, 0, 0]
        assert all(0 <= noble[colour] <= 20 for noble in nobles for colour in COLOURS)


@pytest.mark.parametrize("library", ["polars", "pandas"])
def test_a_data_frame_gives_its_rows(tmp_path, library):
    export_components("cards", game="duel", out=tmp_path / "cards.csv")
    frame = pytest.importorskip(library).read_csv(tmp_path / "cards.csv")
    cards = make_variant("duel", 2, components={"cards": frame[:-1]}).components("cards")
    assert cards == make_variant("duel", 2).components("cards")[:-1]
