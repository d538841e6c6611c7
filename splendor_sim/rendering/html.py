"""Web pages and notebook output: reports that need no other file, and the templates behind them."""

import base64
import html
import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from splendor_sim.notation.wording import LETTERS
from splendor_sim.rendering.charts import Chart
from splendor_sim.rendering.document import Document
from splendor_sim.variants.catalogue import Row

if TYPE_CHECKING:
    import jinja2

PIXELS_PER_POINT = 1.45
_FRAME = (
    '<iframe sandbox="allow-scripts" srcdoc="{}" '
    'style="width: 100%; height: 720px; border: 0"></iframe>'
)


def to_html(document: Document) -> str:
    """Gives the document as a web page, with its charts and styles inside it."""
    return fill("document.html", document=document, image=_image, whole_page=True)


def to_notebook(document: Document) -> str:
    """Gives the document as one HTML element, whose styles apply only inside it."""
    return fill("report.html", document=document, image=_image, whole_page=False)


def _image(chart: Chart) -> dict[str, str | int]:
    """Draws a chart, and gives the attributes of an `<img>` that holds it."""
    from splendor_sim.rendering.drawing import to_svg

    svg = to_svg(chart)
    sizes = re.findall(r'"([\d.]+)pt"', svg[: svg.index(">")])
    width, height = (round(float(size) * PIXELS_PER_POINT) for size in sizes)
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode(errors="replace")).decode()
    return {"src": source, "alt": chart.title, "width": width, "height": height}


def fill(template: str, packages: Sequence[str] = (), **values: Any) -> str:
    """Fills in a Jinja template from the `assets` of these packages, or of this one."""
    page = _templates(*packages).get_template(template).render(values)
    # In ASCII, the page survives being piped through a terminal of any encoding.
    return page.encode("ascii", "xmlcharrefreplace").decode("ascii")


def drawn_piece(printed: Row, text: str) -> str:
    """Draws a card or tile in HTML, for a page that has `pieces.css` and the shapes."""
    macros: Any = _templates().get_template("pieces.html").module
    return str(macros.piece(printed, text)).strip()


@cache
def _templates(*packages: str) -> "jinja2.Environment":
    import jinja2

    loaders = [jinja2.PackageLoader(each, "assets") for each in (*packages, __package__)]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals["letters"] = LETTERS
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


class _Lines(str):
    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class _Page(_Lines):
    def _repr_html_(self) -> str:
        """Shows the page in a frame, so that its styles and keys stay its own."""
        return _FRAME.format(html.escape(self))


def showing_itself(text: str, format: str) -> str:
    """Wraps text so that IPython and Jupyter show it as lines or as a page, not in quotes."""
    return _Page(text) if format == "html" else _Lines(text)
