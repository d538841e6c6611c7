"""docs/data.md runs, and says what is really stored and printed."""

import re
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.studies.run_report.report import SECTIONS
from splendor_sim.variants import GAME_NAMES

PAGE = (Path(__file__).parents[2] / "docs" / "data.md").read_text(encoding="utf-8")


def test_the_examples_agree_with_the_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in re.findall(r"```python\n(.*?)```", PAGE, re.S):
        exec(code, names)
    assert names["by_nobles"]["seats"].sum() == len(names["frame"]) == 20_000
    # With an older pyarrow, text arrives as objects by one route and as strings by the other.
    assert names["frame"].convert_dtypes().equals(names["run"].to_pandas().convert_dtypes())
    assert list(names["winners_cards"].index) == ["engine", "nobles"]
    for ours, theirs in zip(names["run"].win_rate().rows(), names["win_rates"], strict=True):
        strategy, rate, _, high, _ = ours
        assert theirs == (strategy, pytest.approx(rate), pytest.approx(high - rate, rel=1e-3))


@pytest.mark.parametrize("game", GAME_NAMES)
def test_every_column_and_key_is_described(tmp_path, game):
    run = splendor_sim.simulate(["greedy", "engine"], game=game, num_games=100, out=tmp_path)
    columns = {re.sub(r"^noble_\d", "noble_1", name) for name in run.results.collect_schema()}
    assert columns | run.document(SECTIONS).data.keys() <= set(re.findall(r"`(\w+)`", PAGE))


def test_each_section_has_a_method_that_gives_its_first_list(tmp_path):
    run = splendor_sim.simulate(["greedy", "engine"], num_games=100, out=tmp_path)
    for key in (section.replace("-", "_") for section in SECTIONS):
        assert getattr(run, key)().to_dicts() == run.document([key]).data[key]
