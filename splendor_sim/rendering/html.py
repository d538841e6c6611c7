"""A document as a web page that needs no other file, or as the output of a notebook's cell."""

import base64
import re

from splendor_sim.rendering.charts import Chart
from splendor_sim.rendering.document import Document
from splendor_sim.rendering.templates import fill

PIXELS_PER_POINT = 1.45


def to_html(document: Document) -> str:
    return fill("document.html", document=document, image=_image, whole_page=True)


def to_notebook(document: Document) -> str:
    """One element, whose styles apply only inside it."""
    return fill("report.html", document=document, image=_image, whole_page=False)


def _image(chart: Chart) -> dict[str, str | int]:
    from splendor_sim.rendering.drawing import to_svg

    svg = to_svg(chart)
    sizes = re.findall(r'"([\d.]+)pt"', svg[: svg.index(">")])
    width, height = (round(float(size) * PIXELS_PER_POINT) for size in sizes)
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode(errors="replace")).decode()
    return {"src": source, "alt": chart.title, "width": width, "height": height}
