import polars as pl
import pytest

import splendor_sim
from tests.studies.files import NEVER_BUYS, PYTHON, WEIGHTS, refusal, saved

JSON = ("--format", "json")


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_it_names_the_better_one_either_way_round(cli, game):
    won = cli("compare", "greedy", "random", "--game", game, *JSON).json()
    lost = cli("compare", "random", "greedy", "--game", game, *JSON).json()
    assert (won["verdict"], lost["verdict"]) == ("first", "second")
    assert won["games"] == lost["games"] == 2000
    assert 0.5 < won["low"] < won["difference"] <= won["high"] <= 1
    assert (lost["difference"], lost["high"]) == (-won["difference"], -won["low"])


def test_the_sentence_leads_with_the_winner(cli):
    text = " ".join(cli("compare", "random", "greedy").stdout.split())
    assert "greedy is better than random: after 2,000 games, its win rate leads by " in text
    assert "fewer cards" in text


def test_so_does_the_chart():
    verdict = splendor_sim.compare("random", "greedy").document().sections[0]
    (chart,) = verdict.charts
    assert chart.title == "The win rate of greedy, less that of random"
    assert f"leads by {100 * chart.dots[0].value:.1f}" in verdict.answer


def test_a_rout_ends_at_the_first_look(tmp_path):
    found = splendor_sim.compare("greedy", saved(tmp_path, NEVER_BUYS), rules={"target_points": 1})
    assert (found.verdict, found.games) == ("first", 2000)
    assert 0.9 < found.difference.low < found.difference.value <= found.difference.high


@pytest.mark.parametrize(
    "arguments",
    [
        ("greedy", "greedy"),
        ("random", "twin=random", "--game", "duel"),
        ("greedy", "twin=greedy", "--players", 4),
        ("greedy", "greedy", "--against", "random"),
    ],
)
def test_twins_are_equal_at_the_first_look(cli, arguments):
    found = cli("compare", *arguments, *JSON).json()
    assert (found["verdict"], found["difference"]) == ("equal", 0)
    assert found["games"] <= 4000 and -0.02 < found["low"] < 0 < found["high"] < 0.02
    assert [habit["difference"] for habit in found["habits"]] == [0] * 5


def test_it_is_undecided_at_the_limit_which_is_rounded_up_to_whole_deals(cli):
    found = cli("compare", "greedy", "greedy", "--margin", 0, "-n", 2501, *JSON).json()
    assert (found["verdict"], found["games"]) == ("undecided", 2502)
    assert "Too close to call after 2 games" in cli("compare", "greedy", "random", "-n", 1).stdout


@pytest.mark.parametrize("field", [[], ["greedy", "random"]])
def test_the_figures_are_those_of_the_same_games_in_a_run(tmp_path, field):
    mine, players = saved(tmp_path, WEIGHTS), 3 if field else 2
    specs = {"a": f"a={mine}:distance=3", "b": f"b={mine}:distance=1"}
    found = splendor_sim.compare(
        *specs.values(), against=field, players=players, num_games=600, seed=4
    )
    means = []
    for label, spec in specs.items():
        table = [spec, *field] if field else list(specs.values())
        games = 300 if field else 600
        run = splendor_sim.simulate(table, games, seed=4, out=tmp_path / label)
        rows = run.results.filter(pl.col("strategy") == label).collect()
        means.append(rows.mean().row(0, named=True))
    assert found.games == 600
    assert found.difference.value == pytest.approx(means[0]["win_share"] - means[1]["win_share"])
    assert [habit.name for habit in found.habits][:4] == ["cards", "nobles", "reserves", "turns"]
    for habit in found.habits:
        assert [habit.first.value, habit.second.value] == pytest.approx(
            [each[habit.name] for each in means]
        )


def test_several_opponents_count_equally(tmp_path):
    def lead(*against):
        mine = saved(tmp_path, WEIGHTS)
        games = 200 * len(against)
        return splendor_sim.compare("greedy", mine, against=against, num_games=games).difference

    apart = lead("greedy").value + lead("random").value
    assert lead("greedy", "random").value == pytest.approx(apart / 2)


def test_jobs_do_not_change_where_it_stops(cli):
    command = ("compare", "greedy", "greedy", "--margin", 0.001, *JSON)
    alone = cli(*command, "-j", 1).json()
    assert alone["verdict"] == "equal" and 10_000 < alone["games"] < 20_000
    assert cli(*command, "-j", 3).json() == alone


def test_unfinished_games_are_reported(cli):
    found = cli("compare", "greedy", "random", "--rule", "max_turns=6", *JSON).json()
    assert (found["verdict"], found["unfinished"]) == ("undecided", found["games"])


def test_python_and_search_can_be_compared(tmp_path):
    python = splendor_sim.compare(saved(tmp_path, PYTHON, "mine.py"), "random", jobs=1)
    assert (python.verdict, python.games) == ("first", 1000)
    search = splendor_sim.compare(
        "search:rollouts=16", "random", rules={"target_points": 3}, num_games=4, jobs=1
    )
    assert search.games == 4 and search.difference.value > 0


def test_formats(cli, tmp_path):
    header, row = cli("compare", "greedy", "random", "--format", "csv").stdout.splitlines()
    assert dict(zip(header.split(","), row.split(","), strict=True))["verdict"] == "first"
    cli("compare", "<b>=greedy", "random", "--format", "html", "-o", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "image/svg" in page and "&lt;b&gt; is better" in page


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("gredy",), "did you mean 'greedy'"),
        (("random", "--margin", 2), "such as 0.02"),
        (("random", "--margin", "nan"), "such as 0.02"),
        (("random", "--players", 5), "2 to 4 players"),
        (("random", "--players", 3, "--game", "duel"), "exactly 2"),
        (("random", "-o", "."), "it is a folder"),
    ],
)
def test_bad_input(cli, arguments, words):
    assert words in refusal(cli("compare", "greedy", *arguments))


def test_unfinished_games_are_no_proof_of_equality():
    found = splendor_sim.compare("expert", "random", rules={"max_turns": 4})
    assert found.verdict == "undecided" and "nobody won" in repr(found)
    found = splendor_sim.compare("greedy", "twin=greedy", rules={"max_turns": 56})
    assert "% of the games were unfinished" in repr(found)


def test_only_the_difference_is_a_claim(cli):
    found = cli("compare", "greedy", "random", *JSON).json()
    assert set(found["win_rate"][0]) == {"strategy", "rate"}
    assert all(row["descriptive"] and "significant" not in row for row in found["habits"])
