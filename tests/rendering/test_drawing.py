from xml.etree import ElementTree

import matplotlib
import pytest

from splendor_sim.rendering.charts import Curve, Curves, Dot, Histogram, Intervals, Matrix, Shares
from splendor_sim.rendering.drawing import to_svg

NAMES = ["_hidden", r"$\frac$ <&>", "宝石 1.23456"]
CHARTS = [
    Intervals("T", "x", [Dot("row", 0.5, 0.4, 0.6, name) for name in NAMES], reference=0.5),
    Curves("T", "x", "y", [Curve(name, [1, 2], [0.1, 0.2], [0, 0], [1, 1]) for name in NAMES]),
    Curves("T", "x", "y", [Curve("", NAMES, [1, 2, 3], panel=str(n)) for n in range(5)], "number"),
    Histogram(NAMES[0], NAMES[1], NAMES[2], [7], [1.0]),
    Shares("T", "x", ["row"], NAMES, [[0.5, 0.5, 0.0]]),
    Matrix("T", "key", NAMES, ["a"], [[None], [0.5], [0.5]]),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("chart", CHARTS, ids=lambda chart: type(chart).__name__)
def test_names_stay_text(chart):
    assert set(NAMES) <= set(ElementTree.fromstring(to_svg(chart)).itertext())


def test_a_chart_is_small_and_the_same_whatever_the_users_settings():
    first = to_svg(CHARTS[4])
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True, "axes.facecolor": "red"}):
        assert to_svg(CHARTS[4]) == first
    assert len(first) < 20_000
