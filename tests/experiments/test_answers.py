"""The words follow the figures."""

import re
from importlib.resources import files
from pathlib import Path

import pytest

import splendor_sim

TEST = 'against = "greedy"\ngames = 400\nchange = "swapping"\n'


@pytest.mark.parametrize(
    ("one", "other", "verb"), [("expert", "random", "raises"), ("random", "expert", "lowers")]
)
def test_the_verb_follows_the_sign(study, one, other, verb):
    found = study(f'{TEST}with.strategy = "{one}"\nwithout.strategy = "{other}"')
    size = abs(found["rows"][0]["value"]) * 100
    assert found["answer"].startswith(f"Swapping {verb} the win rate by {size:.1f} percentage")


def test_levels_agree_or_differ(study):
    found = study(
        'levels = ["expert", "twin=expert", "random"]\nagainst = "greedy"\ngames = 400\n'
        'measure = ["win_rate", "turns"]'
    )
    assert found["agreement"] == {"twin=expert": "same", "random": "different"}
    lead, weak, twin = found["answer"].split(". In ")
    assert found["headline"] == f"{lead}. In {weak}."
    assert "clearly above a fair share" in lead
    assert "the verdict is the same" in twin
    assert "the result differs" in weak
    assert "clearly below a fair share" in weak


def test_published_figures_are_compared(study):
    figures = [f'{{who = "x", source = "y", value = {value}}}' for value in (10, 28, 50)]
    found = study(
        f'strategy = "greedy"\ngames = 200\nmeasure = "turns"\npublished = [{", ".join(figures)}]'
    )
    assert [each["ours"][0]["is"] for each in found["published"]] == ["higher", "similar", "lower"]


def test_a_published_figure_names_a_handicap_as_the_sweep_does(study):
    found = study(
        'strategy = "greedy"\ngames = 2\nvary.rules.starting_points = [[0, 0], [0, 9]]\n'
        'published = [{who = "x", source = "y", value = 0.5, case = [0, 9]}]'
    )
    assert found["published"][0]["case"] == "starting_points = 0,9"


def test_another_deck_brings_a_warning_and_an_association_its_label(study):
    printed = files("splendor_sim.variants.splendor").joinpath("data/cards.csv").read_bytes()
    Path("same.csv").write_bytes(printed)
    Path("short.csv").write_bytes(b"\n".join(printed.splitlines()[:-3]))
    lines = 'strategy = "greedy"\ngames = 100\nmeasure = "first_to_noble.win_rate"\n'
    assert "tuned on the printed cards" in study(lines + 'with.cards = "short.csv"')["answer"]
    plain = study(lines + 'cards = "same.csv"')["answer"]
    assert "tuned" not in plain
    assert "an association, not a cause" in plain


def test_a_section_s_command_reproduces_it_and_text_stays_text(cli):
    Path("my é.toml").write_text(
        'title = "<b>é</b>"\nlevels = ["greedy", "points"]\n[[study]]\n[[study]]\nname = "b"\n'
        'question = "$1 | [x]?"\nvary.rules.gold = [0, 1, 2, 3, 4]\nmeasure = "turns"',
        encoding="utf-8",
    )
    whole = cli("run", "my é.toml", "--quick", "--seed", "3", "--format", "markdown").stdout
    assert "Quick mode" in whole
    assert whole.endswith("splendor-sim run 'my é.toml' --quick --seed 3 --study b\n```\n")
    part = splendor_sim.run_experiment("my é.toml", quick=True, seed=3, study="b")
    heading = r"## \$1 \| \[x\]?"
    assert part.report(format="markdown").split(heading)[1] == whole.split(heading)[1]
    page = part.report(format="html")
    assert "<b>" not in page
    assert page.count("<img") == 1


def test_unwon_games_lower_the_fair_share(study):
    lines = 'strategy = "greedy"\ngames = 2000\nrules.max_turns = 56\n'
    found = study(lines + 'measure = ["win_rate", "everyone.win_rate"]')
    assert found["rows"][0]["high"] < 0.45
    assert not found["rows"][0]["significant"] and "clearly" not in found["answer"]
    found = study(lines + 'measure = "first_to_noble.win_rate"')
    assert "clearly above a fair share" in found["answer"]


def test_two_unclear_levels_share_no_verdict(study):
    found = study('levels = ["greedy", "twin=greedy"]\nagainst = "greedy"\ngames = 200')
    assert found["agreement"] == {"twin=greedy": "compatible"}


def test_shares_are_similar_only_within_a_point(study):
    given = ("0.505", "0.54", "0.54, games = 20")
    figures = ", ".join(f'{{who = "x", source = "y", value = {each}}}' for each in given)
    found = study(f'strategy = "greedy"\ngames = 20000\npublished = [{figures}]')
    standings = [each["ours"][0]["is"] for each in found["published"]]
    assert standings == ["similar", "lower", "cannot be told apart"]


def test_effects_of_very_different_sizes_are_not_the_same(study):
    found = study(
        'levels = ["expert-1", "greedy"]\nagainst = "{level}"\ngames = 40000\n'
        'without.forbid = [{do = "reserve"}, {do = "reserve_blind"}]'
    )
    large, small = found["rows"]
    assert large["value"] > 10 * small["value"] > 0 and small["significant"]
    assert found["agreement"] == {"greedy": "different"}
    assert "goes the same way, but is far smaller" in found["answer"]


def test_the_best_of_some_losing_cases_is_not_judged_by_a_fair_share(study):
    found = study(
        'against = "expert"\nvary.strategy = ["random", "greedy"]\ngames = 200\nseek = "highest"'
    )
    assert found["rows"][1]["high"] < 0.5
    assert "fair share" not in found["answer"]
    assert found["headline"].startswith("The win rate is highest with greedy")


@pytest.mark.parametrize("twin", ["expert", "same.toml"])
def test_a_player_against_itself_is_no_finding(study, twin):
    Path("same.toml").write_text('extends = "expert"', encoding="utf-8")
    lines = f'against = "expert"\nvary.strategy = ["{twin}", "greedy"]\ngames = 200\n'
    for found in (study(lines), study(lines + 'seek = "highest"')):
        assert "50.0%" not in found["answer"] + found["headline"]
        assert f"{100 * found['rows'][1]['value']:.1f}%" in found["answer"]
    assert "how the opponents play" in found["answer"]


@pytest.mark.parametrize(
    ("change", "caution"),
    [
        ("without.parameters.switch_turn = 3", "a loss is an upper bound"),
        ("vary.parameters.switch_turn = [3, 9]", "a loss is an upper bound"),
        ('without.forbid.do = "reserve"', "a loss is an upper bound"),
        ("vary.rules.gold = [1, 5]", "not refitted for the house rules"),
    ],
)
def test_a_change_without_refit_says_what_that_leaves_out(study, change, caution):
    lines = f'strategy = "engine"\ngames = 20\n{change}\n'
    assert caution in study(lines)["answer"]
    assert "refitted" not in study(lines + "refit = true", quick=True)["answer"]
    assert (
        "refitted" not in study('strategy = "engine"\ngames = 20\nvary.players = [2, 3]')["answer"]
    )


def test_master_needs_no_refit_for_a_house_rule(study):
    lines = "games = 20\nvary.rules.target_points = [12, 18]\nmeasure = 'turns'\n"
    assert "refitted" not in study(lines + 'levels = ["master"]')["answer"]
    assert "house rules in greedy play" in study(lines + 'levels = ["master", "greedy"]')["answer"]


def test_a_power_is_worth_the_mean_of_its_cards(study):
    lines = 'kind = "cards"\nstrategy = "greedy"\ngames = 40\nrules.modules = "orient"\n'
    rows = study(lines + 'measure = ["powers", "cards"]')["rows"]
    powers = {row["case"]: row["value"] for row in rows if row["measure"] == "powers"}
    gold = [row["value"] for row in rows if row["measure"] == "cards" and "gold:" in row["case"]]
    assert len(powers) == 9 and {"level 2 copy, free level 1", "level 3 discard"} < set(powers)
    assert len(gold) == 5 and powers["level 1 gold"] == pytest.approx(sum(gold) / 5)


def test_unfinished_games_are_no_losses_in_a_claim_or_for_a_twin(study):
    lines = 'against = "greedy"\ngames = 600\nrules.max_turns = 52\n'
    found = study(lines + 'strategy = "engine"\nyes_if = "{win_rate} > 50%"')
    [row] = found["rows"]
    assert row["null"] < row["low"] and row["high"] < 0.5
    assert found["headline"].startswith("Yes.") and "no losses" in found["answer"]
    table = splendor_sim.run_experiment("e.toml").report(format="markdown")
    assert f"| {row['null']:.1%} | clearly above a fair share |" in table
    Path("twin.toml").write_text('extends = "greedy"', encoding="utf-8")
    assert "meets its own play" in study(lines + 'strategy = "twin.toml"')["headline"]
    paired = study('strategy = "greedy"\ngames = 600\nwith.rules.max_turns = 52')
    assert f"by up to {-100 * paired['rows'][0]['value']:.1f} percentage" in paired["answer"]


def test_both_sides_of_a_paired_test_have_the_intervals_that_they_have_alone(study):
    [alone] = study('strategy = "engine"\nagainst = "greedy"\ngames = 400')["rows"]
    [row] = study(f'{TEST}with.strategy = "engine"\nwithout.strategy = "points"')["rows"]
    assert [row[f"with{end}"] for end in ("", "_low", "_high")] == [
        alone[key] for key in ("value", "low", "high")
    ]
    page = splendor_sim.run_experiment("e.toml").report(format="markdown")
    for side in ("with", "without"):
        value, low, high = (100 * row[f"{side}{end}"] for end in ("", "_low", "_high"))
        assert f"| {value:.1f}% ({low:.1f} to {high:.1f}%) |" in page


def test_a_narrow_interval_is_the_same_in_the_answer_and_the_table(study):
    found = study(
        'strategy = "greedy"\ngames = 20000\nwith.strategy = "twin=greedy"\n'
        "cases.same = {}\ncases.other = {rules.gold = 4}"
    )
    [interval] = set(re.findall(r"\(-0.0\d+ to \+0.0\d+\)", found["answer"]))
    table = splendor_sim.run_experiment("e.toml").document().sections[0].grids[0]
    assert all(interval in cells[3] for cells in table.cells())


def test_a_tiny_effect_is_never_called_clear(study):
    found = study(
        'strategy = "greedy"\ngames = 40000\n'
        'with.forbid = {do = "buy", when = "wins and turn < 25"}'
    )
    [row] = found["rows"]
    assert -0.0025 < row["low"] < row["high"] < 0 and row["p_holm"] < 0.05
    assert not row["significant"] and "too small to matter" in found["headline"]


def test_a_figure_that_two_studies_share_has_one_verdict():
    alone = 'strategy = "expert"\ngames = 1000\n[[study]]\nmeasure = "seat_0.win_rate"\n'
    among_many = '[[study]]\nmeasure = "seat_advantage"\ncases.usual = {}\n'
    among_many += "".join(f"cases.stop{n}.rules.max_turns = {n}\n" for n in range(2, 13))

    def first_rows(text):
        Path("e.toml").write_text(text, encoding="utf-8")
        found = splendor_sim.run_experiment("e.toml", jobs=1).document()
        return [each["rows"][0] for each in found.data["experiments"][0]["studies"]], found

    [row], _ = first_rows(alone)
    assert row["significant"]
    rows, page = first_rows(alone + among_many)
    assert [row["significant"] for row in rows] == [False, False]
    assert page.sections[0].command.endswith("--study 1 --study 2")


def test_a_chart_of_cards_has_its_key(study):
    study('kind = "cards"\nstrategy = "greedy"\ngames = 2\nmeasure = ["cards", "colours"]')
    cards, colours = splendor_sim.run_experiment("e.toml").document().sections[0].charts
    assert "K black" in cards.axis and "K black" not in colours.axis


def test_cities_and_posts_are_measured_and_ranked_as_nobles_are(study):
    modules = 'strategy = "greedy"\nrules.modules = ["cities", "trading_posts"]\n'
    timing = 'games = 400\nmeasure = ["got_city_1", "first_to_post", "post_2_turn"]\n'
    values = 'kind = "cards"\ngames = 40\nmeasure = ["posts", "cities"]'
    study(f"{modules}{timing}[[study]]\n{modules}{values}")
    timed, ranked = (
        splendor_sim.run_experiment("e.toml", jobs=1).document().data["experiments"][0]["studies"]
    )
    met, first, second = (row["value"] for row in timed["rows"])
    assert 0.5 <= met < 1 and first == 0.5 and 5 < second < 30
    assert [row["measure"] for row in ranked["rows"]] == ["posts"] * 5 + ["cities"] * 14
