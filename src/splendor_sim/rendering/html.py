"""A document as one web page that needs no other file."""

import base64
import re
from importlib.resources import files

import jinja2

from splendor_sim.rendering.charts import Chart
from splendor_sim.rendering.document import Document, Grid

PIXELS_PER_POINT = 1.45


def to_html(document: Document) -> str:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    source = files(__package__).joinpath("document.html").read_text(encoding="utf-8")
    page = environment.from_string(source).render(document=document, image=_image, cells=_cells)
    # In ASCII, the page survives being piped through a terminal of any encoding.
    return page.encode("ascii", "xmlcharrefreplace").decode("ascii") + "\n"


def _image(chart: Chart) -> dict[str, str | int]:
    from splendor_sim.rendering.drawing import to_svg

    svg = to_svg(chart)
    width, height = (round(float(size) * PIXELS_PER_POINT) for size in _size(svg))
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode(errors="replace")).decode()
    return {"src": source, "alt": chart.title, "width": width, "height": height}


def _size(svg: str) -> list[str]:
    return re.findall(r'"([\d.]+)pt"', svg[: svg.index(">")])


def _cells(grid: Grid) -> list[list[tuple[str, str, str]]]:
    """For each cell: its kind, its text, and its interval if it has one."""
    columns = [
        [
            ("figure", *cell.partition(" ")[::2]) if column.numeric else (column.kind, cell, "")
            for cell in column.cells(grid.rows)
        ]
        for column in grid.columns
    ]
    return [list(row) for row in zip(*columns, strict=True)]
