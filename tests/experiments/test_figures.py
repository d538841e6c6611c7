"""The figures of a study, against the same rows worked out another way."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest

import splendor_sim
from splendor_sim.analysis.stats.intervals import Sums, Z, difference, holm
from splendor_sim.players.matches import Ban

PAIR = 'strategy = "engine"\nagainst = "greedy"\ngames = 1200\n'


def rows_of(folder):
    return splendor_sim.load(folder).results.collect()


def values(found):
    return {row["measure"]: row["value"] for row in found["rows"]}


def by_deal(folder, label):
    rows = rows_of(folder).filter(pl.col("strategy").cast(str).str.starts_with(label))
    return rows.group_by("deal").agg(pl.mean("win_share")).sort("deal")["win_share"].to_numpy()


def test_splendor_measures(study):
    found = study(
        PAIR + 'players = 3\nmeasure = ["win_rate", "winner.cards", "everyone.turns", '
        '"noble_1_turn", "got_noble_2", "seat_advantage", "first_to_noble.win_rate", '
        '"ending_points"]'
    )
    rows = rows_of(found["runs"][0])
    own = rows.filter(strategy="engine")
    firsts = rows.drop_nulls("noble_1_turn").sort("noble_1_turn", "seat").group_by("game").first()
    assert values(found) == pytest.approx(
        {
            "win_rate": own["win_share"].mean(),
            "winner.cards": np.average(rows["cards"], weights=rows["win_share"]),
            "everyone.turns": rows["turns"].mean(),
            "noble_1_turn": own["noble_1_turn"].mean(),
            "got_noble_2": (own["nobles"] >= 2).mean(),
            "seat_advantage": rows.filter(seat=0)["win_share"].mean() - rows["win_share"].mean(),
            "first_to_noble.win_rate": firsts["win_share"].mean(),
            "ending_points": (rows["ending"] == "points").mean(),
        }
    )
    reported = splendor_sim.load(found["runs"][0]).win_rate().filter(strategy="engine")
    assert found["rows"][0]["low"] == pytest.approx(reported["low"][0])
    assert found["rows"][0]["null"] == 1 / 3


def test_duel_measures(study):
    found = study(PAIR + 'game = "duel"\nmeasure = ["winner.won_by_colour", "first_to_royal"]')
    rows = rows_of(found["runs"][0])
    firsts = rows.drop_nulls("royal_1_move").sort("royal_1_move").group_by("game").first()
    assert values(found) == pytest.approx(
        {
            "winner.won_by_colour": rows.filter(win_share=1)["won_by_colour"].mean(),
            "first_to_royal": firsts.filter(strategy="engine").height / 1200,
        }
    )


def test_each_noble_matches_the_report(study):
    found = study(PAIR + 'measure = "each_noble"')
    timing = splendor_sim.load(found["runs"][0]).document(["timing"]).data["timing_by_noble"]
    assert [row["value"] for row in found["rows"]] == pytest.approx([r["share"] for r in timing])
    assert max(found["rows"], key=lambda row: row["value"])["rank"] == 1


def test_a_paired_interval_comes_from_each_deal_s_difference(study, small_parts, monkeypatch):
    """The two runs have different table sizes, so their parts end at different deals."""
    monkeypatch.setattr("splendor_sim.experiments.matches.DEALS_PER_BLOCK", 70)
    found = study(PAIR + "with.players = 3")
    gaps = np.subtract(*(by_deal(folder, "engine") for folder in found["runs"]))
    reach = Z * gaps.std() / len(gaps) ** 0.5
    [row] = found["rows"]
    assert (row["deals"], found["games"]) == (400, 2000)
    assert [row["value"], row["low"], row["high"]] == pytest.approx(
        gaps.mean() + np.array([0, -reach, reach])
    )


@pytest.mark.parametrize("players", [2, 3])
def test_a_change_that_changes_nothing_measures_exactly_zero(study, players):
    found = study(
        f'strategy = "greedy"\nwith.strategy = "twin=greedy"\nplayers = {players}\ngames = 600\n'
        'measure = ["win_rate", "cards", "noble_1_turn", "seat_advantage"]'
    )
    assert len(found["runs"]) == 2
    assert {(row["value"], row["p_holm"]) for row in found["rows"]} == {(0, 1)}
    assert "too close to call" in found["answer"]


def test_claims_are_corrected_together(study):
    lines = 'strategy = "greedy"\ngames = 900\nmeasure = "seat_advantage"\nvary.players = '
    alone = [study(f"{lines}[{size}]")["rows"][0]["p_holm"] for size in (2, 3, 4)]
    together = [row["p_holm"] for row in study(lines + "[2, 3, 4]")["rows"]]
    assert together == holm(alone) != alone


def test_twins_tie_for_the_lead_and_a_weak_case_does_not(study):
    found = study(
        'against = "greedy"\nvary.strategy = ["random", "expert", "twin=expert"]\n'
        'games = 400\nseek = "highest"'
    )
    ranks = [(row["rank"], row["contender"]) for row in found["rows"]]
    assert ranks == [(3, False), (1, True), (2, True)]


def test_fairest_is_nearest_to_a_fair_share_on_either_side(study):
    found = study(
        'against = "greedy"\nvary.strategy = ["random", "expert", "twin=greedy"]\n'
        'games = 400\nseek = "fairest"'
    )
    assert [row["contender"] for row in found["rows"]] == [False, False, True]


def test_what_never_happens_is_unknown_and_stopped_games_are_noted(study):
    found = study(PAIR + 'rules.max_turns = 4\nmeasure = ["noble_1_turn", "winner.cards"]')
    assert values(found) == {"noble_1_turn": None, "winner.cards": None}
    assert "it never happened" in found["answer"]
    text = splendor_sim.run_experiment("e.toml").report(format="markdown")
    assert "1,200 games reached max_turns" in text


@pytest.mark.parametrize(
    "lines",
    [
        'strategy = "engine"\nwith.rules.gold = 0\n',
        'kind = "tournament"\nstrategies = ["engine", "greedy", "points"]\n',
    ],
)
def test_results_do_not_depend_on_what_was_played_before(study, lines, monkeypatch, capsys):
    def played(games):
        return {
            key: item for key, item in study(f"{lines}games = {games}").items() if key != "runs"
        }

    larger, after_larger = played(900), played(300)
    Path("fresh").mkdir()
    monkeypatch.chdir("fresh")
    assert played(300) == after_larger != larger
    assert played(900) == larger
    assert capsys.readouterr().err == ""


def test_finished_runs_are_reused_and_damaged_ones_repaired(study, small_parts):
    run = splendor_sim.simulate(["engine", "greedy"], 1200, jobs=1)
    first, second, *_ = sorted(run.path.glob("results/*.parquet"))
    written = first.stat().st_mtime_ns
    whole = study(PAIR)
    second.unlink()
    assert study(PAIR) == whole
    assert whole["runs"] == [str(run.path)]
    assert first.stat().st_mtime_ns == written


def test_card_values_are_those_of_the_cards_command_and_are_kept(study, monkeypatch):
    lines = 'kind = "cards"\nstrategy = "greedy"\ngames = 64\nmeasure = ["cards", "levels"]'
    found = study(lines)
    direct = splendor_sim.card_values("greedy", num_games=64, jobs=1)
    effects = [each.effect for each in direct.cards] + list(direct.levels.values())
    assert [row["value"] for row in found["rows"]] == [each.estimate.value for each in effects]
    with monkeypatch.context() as patch:
        patch.delattr("splendor_sim.experiments.cards.measure_cards")
        assert study(lines) == found
    [saved] = Path("runs").glob("cards-*.json")
    saved.write_bytes(saved.read_bytes().replace(b"0.0", b"0.9"))
    assert study(lines) == found


def test_the_gap_between_two_cards_is_paired_by_deal():
    found = splendor_sim.card_values("greedy", num_games=200, jobs=1)
    scores = [
        found.field.scores(found.strategy, range(100), Ban(card=card)) / found.field.whole
        for card in (0, 1, 2)
    ]
    gaps = scores[2] - (scores[0] + scores[1]) / 2
    assert tuple(found.gap([0, 1], [2])) == pytest.approx(tuple(difference(Sums.of(gaps))))


def test_the_spread_is_between_the_best_seat_and_the_worst(study):
    found = study(
        'strategy = "greedy"\ngames = 900\nmeasure = "seat_spread"\n'
        "cases.two = {}\ncases.three = {players = 3, rules.starting_points = [0, 6, 2]}"
    )
    for row, folder in zip(found["rows"], found["runs"], strict=True):
        rates = rows_of(folder).group_by("seat").agg(pl.mean("win_share"))["win_share"]
        assert row["value"] == pytest.approx(rates.max() - rates.min())


def test_games_and_parameters_can_differ_by_level(study):
    found = study(
        'levels = ["engine", "expert"]\ngames = {engine = 20, expert = 40}\n'
        "parameters = {engine.switch_turn = 3, expert.bar = 5}"
    )
    assert [row["deals"] for row in found["rows"]] == [10, 20]
    labels = [set(rows_of(folder)["strategy"]) for folder in found["runs"]]
    assert labels == [{"engine", "engine:switch_turn=3"}, {"expert", "expert:bar=5"}]


@pytest.mark.parametrize("name", ["expert", "master"])
def test_a_forbid_binds_only_the_strategy_under_study(study, name):
    found = study(
        f'strategy = "{name}"\ngames = 40\nmeasure = "reserves"\n'
        'without.forbid = [{do = "reserve"}, {do = "reserve_blind", when = "turn > 0"}]'
    )
    assert found["rows"][0]["without"] < 0.2 < 1 < found["rows"][0]["with"]
    assert rows_of(found["runs"][1]).filter(strategy=name)["reserves"].mean() > 1
