import itertools
from xml.etree import ElementTree

import matplotlib
import pytest
from matplotlib.text import Text

from splendor_sim.rendering.chart_style import MOST_LINES, STYLE, fitted
from splendor_sim.rendering.charts import Curve, Curves, Dot, Histogram, Intervals, Matrix, Shares
from splendor_sim.rendering.drawing import draw, to_svg

NAMES = ["_hidden", r"$\frac$ <&>", "宝石 1.23456"]
CHARTS = [
    Intervals("T", "x", [Dot("row", 0.5, 0.4, 0.6, name) for name in NAMES], reference=0.5),
    Curves("T", "x", "y", [Curve(name, [1, 2], [0.1, 0.2], [0, 0], [1, 1]) for name in NAMES]),
    Curves(
        "T", "x", "y", [Curve("", [1, 2], [1, 2], panel=n) for n in [*NAMES, "a", "b"]], "number"
    ),
    Histogram(NAMES[0], NAMES[1], NAMES[2], [7], [1.0]),
    Shares("T", "x", ["row"], NAMES, [[0.5, 0.5, 0.0]]),
    Matrix("T", "key", NAMES, [[None, 0.5, 0.5]] * 3),
]
LONG = [f"a_long_name_of_variant_{letter}_with_reserving_WWW" for letter in "AB"]
CAPTION = "Effect on the win rate in percentage points, with its 95% interval"
WORDY = [
    Intervals(LONG[0] * 2, CAPTION, [Dot(name, 0.5, 0.4, 0.6) for name in LONG], reference=0.5),
    Intervals("T", CAPTION, [Dot("row", 0.5, 0.4, 0.6, name * 2) for name in LONG]),
    Curves("T", CAPTION, CAPTION, [Curve(name, [1, 2], [0.1, 0.2]) for name in LONG]),
    Curves("T", CAPTION, CAPTION, [Curve("", [1, 2], [0, 1], panel=n) for n in [*LONG, "c"]]),
    Histogram(" ".join(LONG), CAPTION, CAPTION, [7], [1.0]),
    Shares("T", CAPTION, LONG, ["a", "b"], [[0.5, 0.5]] * 2),
    Matrix("T", CAPTION, LONG, [[None, 0.4], [0.6, None]]),
]
each_kind = {"ids": lambda chart: type(chart).__name__}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("chart", CHARTS, **each_kind)
def test_names_stay_text(chart):
    texts = list(ElementTree.fromstring(to_svg(chart)).itertext())
    assert all(any(text.endswith(name) for text in texts) for name in NAMES)


def test_a_chart_is_small_and_the_same_whatever_the_users_settings():
    first = to_svg(CHARTS[4])
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True, "axes.facecolor": "red"}):
        assert to_svg(CHARTS[4]) == first
    assert len(first) < 20_000


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("chart", WORDY, **each_kind)
def test_long_words_are_whole_inside_the_chart_and_clear_of_each_other(chart):
    with matplotlib.style.context(["default", STYLE]):
        figure = draw(chart)
        figure.draw_without_rendering()
        texts = [each for each in figure.findobj(Text) if len(each.get_text()) > 20]
        boxes = {tuple(each.get_window_extent().bounds): each.get_window_extent() for each in texts}
    words = "".join("".join(each.get_text().split()) for each in texts)
    assert all("".join(each.split()) in words for each in [*LONG, CAPTION])
    for box in boxes.values():
        assert figure.bbox.contains(*box.min)
        assert figure.bbox.contains(*box.max)
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes.values(), 2))


def test_a_very_long_name_is_cut_only_if_it_stays_distinct():
    twins = [f"{'x' * 200}{letter}{'x' * 200}" for letter in "AB"]
    *shown, other = fitted([*twins, "y" * 400], 2.5)
    assert [label.replace("\n", "") for label in shown] == twins
    assert len(other.split("\n")) == MOST_LINES
    assert "…" in other


@pytest.mark.parametrize("joint", ["-", "_", "/", "\\"])
def test_a_long_name_breaks_between_its_words(joint):
    (label,) = fitted([joint.join(["patient", "reserver", "without", "nobles"])], 1)
    assert label.split(f"{joint}\n") == ["patient", "reserver", "without", "nobles"]
