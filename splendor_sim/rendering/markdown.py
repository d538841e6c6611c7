"""A document as Markdown, with its charts as SVG files."""

import operator
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from splendor_sim.files.values import printable
from splendor_sim.rendering.charts import Chart
from splendor_sim.rendering.document import Document, Grid

MARKUP = re.compile(r"[\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])|:(?=[a-z_]+:|//)")
LIST_MARKER = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=](?:[ =-]|$)))")
ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
FEWEST_WITH_CONTENTS = 4


def escape(text: str) -> str:
    """Escapes text so that Markdown shows it just as it is."""
    escaped = MARKUP.sub(r"\\\g<0>", printable(text).strip())
    return LIST_MARKER.sub(r"\1\\", escaped).translate(ENTITIES)


def to_markdown(document: Document, stem: str | None = None) -> str:
    """Given the `stem` of a file name, the text links to the charts of `chart_files`."""
    blocks = [f"# {escape(document.title)}", *map(escape, [*document.notes, *document.cautions])]
    ways_back = []
    if document.parent:
        title, name = document.parent
        ways_back.append(f"[{escape(title)}]({quote(name)})")
        blocks.insert(1, f"Back to {ways_back[0]}")
    if len(document.sections) >= FEWEST_WITH_CONTENTS:
        links = zip(document.sections, heading_anchors(document), strict=True)
        contents = (f"- [{escape(each.title)}](#{quote(anchor)})" for each, anchor in links)
        blocks += ["## Contents", "\n".join(contents)]
        ways_back.insert(0, "[Contents](#contents)")
    for section, charts in zip(document.sections, named_charts(document, stem), strict=True):
        blocks += [f"## {escape(section.title)}", escape(section.answer)]
        blocks += map(escape, section.cautions)
        blocks += [f"![{escape(chart.title)}]({quote(name)})" for name, chart in charts]
        if section.drawing:
            blocks.append(code_block("\n".join(map(printable, section.drawing)), "text"))
        for grid in section.grids:
            blocks += grid_blocks(grid)
        blocks += map(escape, section.notes)
        if section.command:
            blocks.append(code_block(section.command))
        if ways_back:
            blocks.append(f"Back to {' or '.join(ways_back)}")
    return "\n\n".join(filter(None, blocks)) + "\n"


def heading_anchors(document: Document) -> list[str]:
    """The anchor that GitHub gives each section's heading, such as `does-it-pay`."""
    has_contents = len(document.sections) >= FEWEST_WITH_CONTENTS
    before = [document.title, *["Contents"] * has_contents]
    anchors: list[str] = []
    for title in [*before, *(section.title for section in document.sections)]:
        slug = re.sub(r"[^\w\- ]", "", printable(title).strip().lower()).replace(" ", "-")
        anchor, repeats = slug, 0
        while anchor in anchors:
            repeats += 1
            anchor = f"{slug}-{repeats}"
        anchors.append(anchor)
    return anchors[len(before) :]


def code_block(text: str, language: str = "sh") -> str:
    fence = _fence(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def chart_files(document: Document, stem: str) -> Iterator[tuple[str, str]]:
    """Draws each chart, and gives its file name and SVG text."""
    for charts in named_charts(document, stem):
        for name, chart in charts:
            from splendor_sim.rendering.drawing import to_svg

            yield name, to_svg(chart)


def named_charts(document: Document, stem: str | None) -> Iterator[list[tuple[str, Chart]]]:
    """Gives each section's charts, with file names that begin with `stem`."""
    taken: set[str] = set()
    for section in document.sections:
        base = f"{stem}-{re.sub(r'[^a-z0-9]+', '-', section.key.lower()).strip('-')}"
        named = []
        for chart in section.charts if stem is not None else ():
            name, number = base, 1
            while name in taken:
                number += 1
                name = f"{base}-{number}"
            taken.add(name)
            named.append((f"{name}.svg", chart))
        yield named


def grid_blocks(grid: Grid) -> list[str]:
    if not grid.rows:
        return []
    writers = [_code if column.kind == "code" else escape for column in grid.columns]
    lines = [
        _line(escape(column.title) for column in grid.columns),
        _line("---:" if column.numeric else "---" for column in grid.columns),
        *(_line(map(operator.call, writers, cells)) for cells in grid.cells()),
    ]
    return [f"**{escape(grid.title)}**" if grid.title else "", "\n".join(lines)]


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(' '.join(cell.split()) for cell in cells)} |"


def _code(text: str) -> str:
    fence = _fence(text, 1)
    inside = printable(text).replace("|", r"\|")
    return f"{fence} {inside} {fence}" if "`" in text else f"`{inside}`"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
