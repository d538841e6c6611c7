import base64
import csv
import io
import json
import re
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from splendor_sim.errors import InputError
from splendor_sim.rendering.charts import Dot, Intervals
from splendor_sim.rendering.document import INTERVAL, Document, Grid, GridColumn, Section
from splendor_sim.rendering.render import render, write

NAMES = [
    'Zoë\'s "best"',
    "<b>bold</b> &amp;",
    "$x^2$ | [a](b)",
    "=1+1",
    "_under_ *star* `tick` ~~gone~~",
    "# 1",
    "1. one",
    "- two",
    "a\\|b \\",
    "宝石",
    "{{ 7 * 7 }}",
]
RATE = GridColumn("rate", "Win rate", "percent", interval=INTERVAL)


def document(names=("engine",)):
    rows = [{"strategy": name, "rate": 0.57931, "low": 0.5406, "high": 0.618} for name in names]
    chart = Intervals("Rates", "Rate", [Dot(name, 0.5, 0.4, 0.6) for name in names])
    grid = Grid([GridColumn("strategy", "Strategy"), RATE], rows)
    section = Section("win-rate", "Win rate", names[0], [grid], [chart], names, "splendor-sim x")
    return Document(names[0], [], [section], {"win_rate": rows})


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], {}
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        if self.tags and data.strip():
            self.texts.setdefault(self.tags[-1][0], []).append(data)


@pytest.mark.parametrize(
    ("column", "row", "cell"),
    [
        (RATE, {"rate": 0.57931, "low": 0.5406, "high": 0.618}, "57.9% (54.1 to 61.8%)"),
        (RATE, {"rate": 0.50123, "low": 0.5011, "high": 0.5014}, "50.12% (50.11 to 50.14%)"),
        (RATE, {"rate": None, "low": None, "high": None}, "-"),
        (GridColumn("x", "X", "points"), {"x": 0.031}, "+3.1"),
        (GridColumn("x", "X", "points"), {"x": -0.00001}, "0.0"),
        (GridColumn("x", "X", "signed", 0), {"x": -55.6}, "-56"),
        (GridColumn("x", "X", "count"), {"x": 1234567}, "1,234,567"),
        (GridColumn("x", "X"), {"x": True}, "yes"),
    ],
)
def test_cells(column, row, cell):
    assert column.cells([row]) == [cell]


def test_the_terminal_gets_aligned_columns_and_no_control_codes():
    text = render(document([*NAMES, "a\x1b[31m\nb"]))
    rows = [line for line in text.splitlines() if line.endswith("61.8%)")]
    assert [row[: len(name)] for row, name in zip(rows, NAMES, strict=False)] == NAMES
    assert len({cell_len(row) for row in rows}) == 1
    assert "\x1b" not in text


def test_wide_tables_fit_80_columns_and_lose_nothing(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    columns = [
        GridColumn("text", "Text"),
        *(GridColumn(str(n), f"Long title {n}", "count") for n in range(20)),
    ]
    row = {"text": "word " * 40, **{str(n): 700 + n for n in range(20)}}
    text = render(Document("T", [], [Section("s", "S", "Answer.", [Grid(columns, [row])])]))
    assert max(map(len, text.splitlines())) <= 80
    assert re.findall(r"7\d\d", text) == [str(700 + n) for n in range(20)]


def test_json_is_strict():
    data = {"a": [float("nan"), np.float64("inf"), np.int16(3), np.array([0.5])], "b": NAMES}
    parsed = json.loads(render(Document("T", data=data), "json"), parse_constant=pytest.fail)
    assert parsed == {"a": [None, None, 3, [0.5]], "b": NAMES}


def test_csv_defuses_formulas_but_not_numbers():
    rows = [{"name": name, "x": -1.5} for name in ("=1+1", "+a", "-a", "@a", 'a,"b"')]
    text = render(Document("T", [], [Section("s", "S", "", rows=rows)]), "csv")
    assert list(csv.reader(io.StringIO(text))) == [
        ["name", "x"],
        *([name, "-1.5"] for name in ("'=1+1", "'+a", "'-a", "'@a", 'a,"b"')),
    ]


def test_csv_refuses_several_sections():
    one = document()
    with pytest.raises(InputError, match="csv holds one section"):
        render(replace(one, sections=[*one.sections] * 2), "csv")


def test_markdown_shows_names_as_they_are():
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    page = Page(markdown.render(render(document(NAMES), "markdown")))
    assert page.texts["td"][::2] == NAMES
    assert page.texts["p"] == [NAMES[0], *NAMES]
    assert page.texts["code"] == ["splendor-sim x\n"]


def test_html_is_self_contained_and_shows_names_as_they_are():
    html = render(document(NAMES), "html")
    page = Page(html)
    assert html.isascii()
    assert page.texts["td"][::2] == NAMES
    assert page.texts["pre"] == ["splendor-sim x"]
    links = [attrs[key] for _, attrs in page.tags for key in ("src", "href") if key in attrs]
    assert all(link.startswith(("data:", "#")) for link in links)
    svg = ElementTree.fromstring(base64.b64decode(links[-1].partition(",")[2]))
    assert NAMES[1] in svg.itertext()


def test_markdown_files_link_to_charts_beside_them(tmp_path):
    one = document()
    path = tmp_path / "new folder" / "my [report].md"
    write(replace(one, sections=[*one.sections] * 2), "markdown", path)
    names = ["my [report]-win-rate-2.svg", "my [report]-win-rate.svg", "my [report].md"]
    assert sorted(file.name for file in path.parent.iterdir()) == names
    assert "![Rates](my%20%5Breport%5D-win-rate-2.svg)" in path.read_text(encoding="utf-8")


def test_a_folder_in_the_way_is_the_users_mistake(tmp_path):
    with pytest.raises(InputError, match="cannot write"):
        write(document(), "json", tmp_path)


def test_an_unknown_format_names_the_nearest():
    with pytest.raises(InputError, match="did you mean 'markdown'"):
        render(document(), "markdwn")
