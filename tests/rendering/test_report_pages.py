"""Reports in a real browser: as pages, and as the outputs of a notebook."""

import io
import re

import pytest
from matplotlib.image import imread

import splendor_sim
from splendor_sim.rendering.charts import Curve, Curves, Dot, Histogram, Intervals, Matrix, Shares
from splendor_sim.rendering.document import Document, Grid, GridColumn, Section
from splendor_sim.rendering.drawing import to_svg
from splendor_sim.rendering.html import to_html

CHARTS = [
    Intervals("T", "x", [Dot("row", 0.5, 0.4, 0.6)], reference=0.5, reference_label="Even"),
    Curves("T", "x", "y", [Curve("line", [1, 2], [0.1, 0.2], panel=name) for name in "ab"]),
    Histogram("T", "x", "y", [7], [1.0]),
    Matrix("T", "key", ["a", "b"], [[None, 0.4], [0.6, None]]),
    Shares("T", "x", ["row"], ["a", "b"], [[0.1, 0.1]]),
]
STYLES_OUTSIDE = """() => [...document.querySelectorAll("html, body, #own *")].map((each) => {
    const style = getComputedStyle(each);
    return ["color", "background", "font", "margin", "padding", "border", "display", "color-scheme"]
        .map((name) => style.getPropertyValue(name));
})"""
NOTEBOOK = """<!doctype html><body data-jp-theme-light="true"><div id="own"><h1>A</h1><h2>B</h2>
<p class="note">C</p><div class="card icon">D</div><pre>E</pre><table><tr><td>F</table></div>"""


def brightness(element):
    return imread(io.BytesIO(element.screenshot()))[..., :3].mean()


def test_charts_follow_the_readers_theme(visit):
    page = visit(to_html(Document("T", [], [Section("s", "S", "", charts=CHARTS[:1])])))
    assert brightness(page.locator("img")) > 0.8
    page.emulate_media(color_scheme="dark")
    assert brightness(page.locator("img")) < 0.2
    page.set_content("".join(map(to_svg, CHARTS)))
    inks = page.locator("text").evaluate_all(
        "all => all.map((each) => getComputedStyle(each).fill)"
    )
    assert set(inks) == {"rgb(230, 233, 237)", "rgb(163, 173, 184)"}


@pytest.mark.parametrize(("game", "prizes"), [("splendor", "nobles"), ("duel", "royals")])
def test_cards_are_drawn_small_and_their_tables_fit_a_phone(visit, game, prizes):
    cards = splendor_sim.card_values("greedy", game=game, num_games=20, jobs=1)
    page = visit(cards.report(format="html"), (390, 664))
    page.locator("details").evaluate_all("all => all.forEach((each) => { each.open = true; })")
    drawn = page.locator("td .card, td .tile").evaluate_all(
        "all => all.map((each) => [each.title, each.closest('tr').offsetHeight])"
    )
    data = cards.document().data
    assert sorted(name for name, _ in drawn) == sorted(
        row["text"] for row in [*data["cards"], *data[prizes]]
    )
    assert max(height for _, height in drawn) < 100
    hidden = "all => all.map((each) => each.scrollWidth - each.clientWidth)"
    assert set(page.locator("html, .scroll").evaluate_all(hidden)) == {0}


def test_results_show_themselves_in_a_notebook_and_leave_its_styles_alone(visit, tmp_path):
    run = splendor_sim.simulate(["greedy", "nobles"], num_games=20, out=tmp_path / "run", jobs=1)
    comparison = splendor_sim.compare("greedy", "random", jobs=1)
    page = visit(NOTEBOOK)
    before = page.evaluate(STYLES_OUTSIDE)
    for result in run, comparison:
        page.evaluate(
            "(html) => document.body.insertAdjacentHTML('beforeend', html)", result._repr_html_()
        )
        output, sections = page.locator(".splendor-report").last, result.document().sections
        assert output.locator(".answer").all_text_contents() == [each.answer for each in sections]
        assert output.locator("img").count() == sum(len(each.charts) for each in sections)
        assert output.locator("table").count() == sum(len(each.grids) for each in sections)
    assert page.evaluate(STYLES_OUTSIDE) == before
    assert brightness(output.locator("img")) > 0.8
    page.evaluate("document.body.dataset.jpThemeLight = false")
    assert brightness(output.locator("img")) < 0.2


def test_on_a_phone_chart_text_can_be_read_and_only_a_wide_table_says_that_it_scrolls(visit):
    columns = [GridColumn("x", f"Column {number}", "count") for number in range(12)]
    grids = [Grid(columns[:2], [{"x": 1}]), Grid(columns, [{"x": 10**6}])]
    page = visit(to_html(Document("T", [], [Section("s", "S", "", grids, CHARTS)])), (360, 640))
    hints = page.locator(".more").evaluate_all("all => all.map((each) => each.offsetHeight > 0)")
    assert hints == [False] * (len(CHARTS) + 1) + [True]
    for chart, image in zip(CHARTS, page.locator("img").all(), strict=True):
        svg = to_svg(chart)
        points = float(re.search(r'width="([\d.]+)pt"', svg)[1])
        smallest = min(map(float, re.findall(r"([\d.]+)px", svg)))
        assert smallest * image.bounding_box()["width"] / points >= 11
