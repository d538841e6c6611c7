"""`master` as a strategy: legal, blind to hidden cards, repeatable and strong."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

import splendor_sim
from splendor_sim.engine.stepping import SteppedGames
from splendor_sim.errors import InputError
from splendor_sim.games.columns import ACTION_NAMES
from splendor_sim.games.state import BUY
from splendor_sim.players.master import kind
from splendor_sim.variants.variant import make_variant
from tests.expanded import ALL_MODULES, burying, setting
from tests.players.master.nets import playing, random_weights, shipped_weights
from tests.playing import TABLES, assert_as_reference, check_by_engine, loaded, play

NO_RESERVES = '[[forbid]]\ndo = "reserve"\n[[forbid]]\ndo = "reserve_blind"\n'


def win_rate(played):
    outcomes = played.log.outcomes
    return outcomes.of(0, outcomes.twelfths).mean() / 12


def midgames(variant, choices=40):
    """Played at random, so that there are blind reserves."""
    games, chance = SteppedGames(variant, 1, np.arange(24)).deal(), np.random.default_rng(0)
    for _ in range(choices):
        games.step(games.lanes, ((games.faults == 0) * chance.random(games.faults.shape)).argmax(1))
    return games


def asked(name, games):
    searcher = kind.searcher_for(loaded(name, games.variant.game), games.variant)
    return searcher.analyse(games.batch, [(lane, ()) for lane in games.lanes])


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_games_with_a_search_are_legal(game, players):
    assert_as_reference(play(game, ["master:think=30", *["random"] * (players - 1)], 1))


@pytest.mark.parametrize("face_up", [[1, 1, 1], [2, 6, 3], [6, 6, 6]])
def test_games_with_any_market_are_legal(face_up):
    rules = {"face_up": face_up, "reserve_limit": 8}
    assert_as_reference(play("splendor", ["master:think=20", "master", "random"], 1, rules=rules))


@pytest.mark.parametrize("number", [3, 12, 15, 21, 31])
def test_games_with_modules_and_odd_cards_are_legal(number):
    players, rules, components = setting(number)
    members = ["master:think=20", *["master"] * (players - 1)]
    played = play("splendor", members, 1, rules=rules, components=components)
    for record in played.records:
        check_by_engine(record)


def test_it_draws_two_and_buries_until_the_decks_run_out():
    rules, components = burying(1)
    played = play("splendor", ["master:think=20", "random"], 8, rules=rules, components=components)
    assert any("buried" in turn for record in played.records for turn in record["turns"])
    for record in played.records:
        check_by_engine(record)


def test_it_buys_from_every_slot_of_a_large_market():
    variant = make_variant("splendor", 2, {"face_up": [6, 6, 6], "target_points": 30})
    searcher = kind.searcher_for(loaded("master", "splendor"), variant)
    games, slots = SteppedGames(variant, 1, np.arange(40)).deal(), set()
    while len(lanes := games.lanes[~games.over]):
        found = searcher.analyse(games.batch, [(lane, ()) for lane in lanes])
        actions = np.array([each.line[0] for each in found])
        options = np.concatenate(games.batch.engine.option_rows)[actions]
        slots |= set(options[options[:, 0] == BUY, 1].tolist())
        games.step(lanes, actions)
    assert slots >= set(range(19))


@pytest.mark.parametrize("setting", [*TABLES, ("splendor", 2, ALL_MODULES)])
@pytest.mark.parametrize("name", ["master", "master:think=60"])
def test_hidden_cards_and_luck_to_come_change_no_thought(setting, name):
    games = midgames(make_variant(*setting))
    other = games.select(games.lanes)
    other.determinise(seed=5)
    reserves = (each.read("players.*.reserve.*.number") for each in (games, other))
    assert not np.array_equal(*reserves)
    assert asked(name, games) == asked(name, other)


def test_what_it_is_not_shown_changes_no_thought():
    games, field = midgames(make_variant("splendor", 2)), "nobles.*.needs.0"
    other = games.select(games.lanes)
    other.batch.write(field, games.lanes, games.read(field) + 1)
    assert asked("master", games) != asked("master", other)
    assert asked("master:see_nobles=0", games) == asked("master:see_nobles=0", other)


@pytest.mark.parametrize(
    ("game", "rules"), [("splendor", {}), ("splendor", ALL_MODULES), ("duel", {})]
)
def test_a_game_does_not_depend_on_the_games_beside_it(game, rules):
    for members, deals in ((["master"] * 2, 140), (["master:think=8"] * 2, 6)):
        together = play(game, members, deals, rules=rules).records
        for deal in (0, deals // 2, deals - 1):
            assert play(game, members, [deal], rules=rules).records == [together[deal]]


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_the_shortlist_spares_most_ratings_and_seldom_misses_the_best_move(game):
    weights = shipped_weights(game)
    games, lines, edges = midgames(weights.variant, choices=4), [], []
    for each in (weights, replace(weights, policy_games=0)):
        searcher = kind.searcher_for(playing(each), weights.variant)
        for lane in games.lanes:
            lines += [searcher.analyse(games.batch, [(lane, ())])[0].line[0]]
            edges += [searcher.state["edge_count"][0]]
    assert sum(edges[:24]) < sum(edges[24:]) / 2
    assert np.mean(np.equal(lines[:24], lines[24:])) > 0.7


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_it_beats_expert_and_looking_ahead_beats_it(game):
    assert win_rate(play(game, ["master", "expert-1"], 100)) > 0.65
    assert win_rate(play(game, ["master:think=50", "master"], 40)) > 0.55


@pytest.mark.parametrize(("game", "think"), [("splendor", 0), ("splendor", 20), ("duel", 0)])
def test_it_obeys_forbids(game, think, tmp_path):
    path = tmp_path / "pure.toml"
    path.write_text(f'extends = "master"\n{NO_RESERVES}')
    reserves = ACTION_NAMES.index("reserve")
    free, bound = (
        np.isin(play(game, [f"{name}:think={think}"] * 2, 6).log.turns["action"], reserves).sum()
        for name in ("master", path)
    )
    assert free > 15 and bound <= 2  # A reserve is still played when nothing else is legal.


def test_a_run_keeps_its_weights_and_replays_after_master_has_changed(tmp_path, monkeypatch):
    run = splendor_sim.simulate(["master", "greedy"], 4, out=tmp_path / "run")
    before = list(splendor_sim.records(run.path, "0-3"))
    other = kind.WeightsFile.of(random_weights("splendor").to_bytes())
    monkeypatch.setattr(kind, "default_weights", lambda variant: other)
    assert list(splendor_sim.records(run.path, "0-3")) == before
    with pytest.raises(InputError, match=r"weights of its strategy master differ .* weights/"):
        splendor_sim.simulate(["master", "greedy"], 8, out=run.path)


def test_a_run_that_has_lost_its_weights_reports_and_can_be_repaired(tmp_path):
    run = splendor_sim.simulate(["master", "greedy"], 4, out=tmp_path / "run")
    shutil.rmtree(run.path / "weights")
    assert "master" in splendor_sim.load(run.path).report()
    assert len(list(splendor_sim.records(run.path, 0))) == 1
    splendor_sim.simulate(["master", "greedy"], 4, out=run.path)
    assert len(list((run.path / "weights").iterdir())) == 1


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("master:think=1.5", "think must be a whole number"),
        ("master:think=-1", "think must be"),
        ("master:think=1e9", "50,?000"),
        ("master:thinks=5", "did you mean 'think'"),
        ("master:see_nobles=2", "see_nobles must be"),
    ],
)
def test_bad_parameters_are_refused(spec, cause):
    with pytest.raises(InputError, match=cause):
        loaded(spec, "splendor")
