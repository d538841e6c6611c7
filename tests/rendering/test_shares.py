"""Shares that make up a whole are printed so that they add up to 100%."""

import re
from decimal import Decimal

import numpy as np
import pytest

import splendor_sim
from splendor_sim.rendering.charts import Shares
from splendor_sim.rendering.drawing import to_svg
from splendor_sim.rendering.numbers import adding_up, figure


def percentages(text):
    """Those outside the brackets of intervals."""
    return [Decimal(each) for each in re.findall(r"([\d.]+)%", re.sub(r"\(.*?\)", "", text))]


@pytest.mark.parametrize("digits", [0, 1, 2])
def test_any_whole_adds_up_and_no_share_moves_a_full_step(digits):
    random = np.random.default_rng(0)
    for _ in range(300):
        counts = random.multinomial(2000, random.dirichlet([0.3] * random.integers(2, 8)))
        shares = adding_up((counts / 2000).tolist(), digits)
        assert sum(percentages(" ".join(figure(each, "percent", digits) for each in shares))) == 100
        assert np.abs(shares - counts / 2000).max() < 0.01 / 10**digits
        assert not np.array(shares)[counts == 0].any()


def test_a_share_and_its_complement_add_up_by_themselves():
    for wins in range(2001):
        pair = [figure(each / 2000, "percent") for each in (wins, 2000 - wins)]
        assert sum(percentages(" ".join(pair))) == 100


def test_shares_of_less_than_a_whole_are_left_alone():
    assert adding_up([0.33333, 0.33333, 0.3]) == [0.33333, 0.33333, 0.3]


def test_a_bar_adds_up():
    svg = to_svg(Shares("T", "x", ["row"], ["a", "b", "c"], [[1 / 3] * 3]))
    assert re.findall(r">(3\d)%<", svg) == ["34", "33", "33"]


@pytest.mark.parametrize(
    ("game", "strategies", "sections"),
    [
        ("splendor", ["greedy", "nobles", "engine"], ["win-rate", "first-player"]),
        ("duel", ["expert-1", "random"], ["endings"]),
    ],
)
def test_a_reports_sentences_tables_and_charts_agree(tmp_path, game, strategies, sections):
    needed = False
    for seed in range(4):
        out = tmp_path / str(seed)
        run = splendor_sim.simulate(strategies, game=game, num_games=66, seed=seed, out=out, jobs=1)
        for section in run.document(sections).sections:
            shown = percentages(" ".join(row[1] for row in section.grids[0].cells()))
            assert sum(shown) == 100
            assert set(percentages(section.answer)) <= set(shown)
            if sum(round(1000 * dot.value) for dot in section.charts[0].dots) != 1000:
                needed = True
                svg = to_svg(section.charts[0])
                assert all(f">{each}%<" in svg for each in shown)
    assert needed, "plain rounding would have added up in all these runs"


def test_a_strategys_rules_and_moves_add_up():
    for seed in range(4):
        found = splendor_sim.check_strategy("greedy", num_games=6, seed=seed, jobs=1)
        for section in found.document().sections:
            cells = [row[-1] for grid in section.grids for row in grid.cells()]
            assert sum(percentages(" ".join(cells))) == 100
