"""Several varied settings make a grid, and every study can be written as CSV."""

import csv
import io
from itertools import product
from pathlib import Path

import pytest

import splendor_sim

PAIR = 'strategy = "engine"\nagainst = "greedy"\ngames = 200\n'
GRID = PAIR + "vary.parameters.switch_turn = [2, 14, 22]\nvary.players = [2, 3]\n"


def charts():
    return splendor_sim.run_experiment("e.toml", jobs=1).document().sections[0].charts


def test_a_measure_that_one_case_lacks_names_its_modules(study):
    with pytest.raises(splendor_sim.InputError, match="with modules=cities: unknown measure"):
        study(PAIR + 'vary.rules.modules = ["none", "cities"]\nmeasure = "got_noble_1"')


def test_a_grid_plays_every_combination_as_cases_would(study):
    pairs = list(product([2, 14, 22], [2, 3]))
    named = study(
        PAIR
        + "".join(
            f"cases.c{t}_{n} = {{parameters.switch_turn = {t}, players = {n}}}\n" for t, n in pairs
        )
    )
    found = study(GRID)
    assert found["runs"] == named["runs"]
    assert [row["value"] for row in found["rows"]] == [row["value"] for row in named["rows"]]
    assert [row["settings"] for row in found["rows"]] == [
        {"parameters.switch_turn": turn, "players": size} for turn, size in pairs
    ]
    assert found["rows"][1]["case"] == "switch_turn = 2, 3 players"
    lowest, *_, highest = sorted(found["rows"], key=lambda row: row["value"])
    assert lowest["case"] in found["answer"] and highest["case"] in found["answer"]
    assert found["answer"].count("switch_turn") == 2


def test_a_grid_is_drawn_as_curves_and_has_a_column_for_each_setting(study):
    found = study(PAIR + "vary.parameters = {greed = [0, 4], switch_turn = [22, 2, 14]}")
    [section] = splendor_sim.run_experiment("e.toml", jobs=1).document().sections
    [chart], grid = section.charts, section.grids[0]
    assert (chart.x_axis, chart.reference) == ("switch_turn", 0.5)
    assert chart.title == "The win rate, for engine against greedy"
    assert [(each.label, each.x) for each in chart.curves] == [
        (f"greed = {greed}", [2, 14, 22]) for greed in (0, 4)
    ]
    assert list(chart.curves[1].y) == [found["rows"][n]["value"] for n in (4, 5, 3)]
    assert [cells[:2] for cells in grid.cells()][2:4] == [("0", "14"), ("4", "22")]


def test_tables_of_different_sizes_each_have_their_fair_share_in_the_chart(study):
    study(GRID)
    [chart] = charts()
    fair = {dot.label: dot.value for dot in chart.dots if dot.group == "Fair share"}
    assert list(fair.values()) == pytest.approx([1 / 2, 1 / 3] * 3, abs=0.005)


def test_a_grid_s_cases_are_named_by_their_values_or_by_a_label(study):
    found = study(
        GRID + 'label = "turn {switch_turn} of {players}"\nanswer = "{14,3} {turn 14 of 3}"\n'
        'published = {who = "a", source = "b", case = [14, 3], value = 0.5}'
    )
    assert found["headline"].split() == [f"{found['rows'][3]['value']:.1%}"] * 2
    assert found["published"][0]["case"] == "turn 14 of 3"


def test_csv_has_every_figure_and_its_cautions_go_to_standard_error(cli):
    Path("e.toml").write_text(
        f'[[study]]\nquestion = "=1+1"\n{GRID}'
        f"[[study]]\n{PAIR}without.rules.max_turns = 50\n"
        '[[study]]\nkind = "tournament"\nstrategies = ["greedy", "random"]\ngames = 20',
        encoding="utf-8",
    )
    status, text, error = cli("run", "e.toml", "-j", "1", "--format", "csv")
    assert status == 0, error
    rows = list(csv.DictReader(io.StringIO(text)))
    found = cli("run", "e.toml", "-j", "1", "--format", "json").json()
    grid, paired, league = found["experiments"][0]["studies"]
    values = [row["value"] for row in grid["rows"] + paired["rows"]]
    assert [float(row["value"]) for row in rows] == values + [r["elo"] for r in league["ratings"]]
    assert [rows[3][key] for key in ("question", "parameters.switch_turn", "players")] == [
        "'=1+1",
        "14",
        "3",
    ]
    assert float(rows[6]["without_low"]) == paired["rows"][0]["without_low"]
    assert (rows[7]["case"], rows[7]["measure"]) == ("greedy", "elo")
    assert any(line.startswith("Study 2: ") and "max_turns" in line for line in error.splitlines())
    assert cli("run", "e.toml", "-j", "1", "-o", "out.csv").exit_code == 0
    assert Path("out.csv").read_text(encoding="utf-8") == text
