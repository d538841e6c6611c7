"""The libraries' own checks, and that the environments play the games of a run."""

import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import splendor_sim
from splendor_sim import gymnasium_env, gymnasium_vector_env, pettingzoo_env
from splendor_sim.errors import InputError, RunError
from tests.players.test_bots import BLIND, Remembering, first
from tests.players.test_programs import EXAMPLE, command
from tests.playing import TABLES, play

ROOT = Path(__file__).parents[2]
# PettingZoo has this advice for every environment with masks but its own.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test")


@pytest.mark.parametrize(("game", "players"), TABLES)
@pytest.mark.parametrize("against", [None, {0: "greedy"}])
def test_pettingzoos_checks(game, players, against):
    options = {"game": game, "players": players, "rules": {"max_turns": 40}}
    api_test(pettingzoo_env(against, **options), num_cycles=200)
    seed_test(lambda: pettingzoo_env(against, **options), num_cycles=20)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("game", "players"), TABLES)
def test_gymnasiums_checks_and_wrappers(game, players):
    check_env(gymnasium_env("expert", game=game, players=players), skip_render_check=True)
    envs = gymnasium_vector_env(5, "greedy", game=game, players=players)
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    seen, _ = envs.reset(seed=1)
    envs.action_space.seed(0)
    for _ in range(20):
        assert seen in envs.observation_space
        seen, *_ = envs.step(envs.action_space.sample())
    assert envs.episode_count > 5


@pytest.mark.parametrize(
    ("game", "against"),
    [
        ("splendor", ["expert", "random"]),
        ("duel", ["expert"]),
        ("splendor", ["master:think=64"]),
        ("splendor", ["search:rollouts=16"]),
        ("duel", [ROOT / "strategies" / "planner.py"]),
        ("splendor", [Remembering]),
        ("splendor", [command(EXAMPLE.as_posix())]),
    ],
)
def test_a_vector_environment_plays_the_games_of_a_run_against_any_kind(game, against):
    players, rules, deals = len(against) + 1, {"max_turns": 70, "target_points": 3}, 6
    envs = gymnasium_vector_env(3, against, game=game, rules=rules)
    seen, _ = envs.reset(seed=7)
    dealt, seats, results, next_deal = [0, 1, 2], np.arange(3) % players, {}, 3
    while not results.keys() >= set(range(deals)):
        seen, rewards, terminated, truncated, info = envs.step(seen["action_mask"].argmax(axis=1))
        assert not info["illegal"].any() and not rewards[~terminated].any()
        assert (seen["observation"][:, envs.fields["seat"]].ravel() == seats).all()
        for env in np.flatnonzero(terminated | truncated):
            points = seen["observation"][env, envs.fields["points"]].tolist()
            results[dealt[env]] = seats[env], rewards[env], truncated[env], points
            dealt[env], next_deal = next_deal, next_deal + 1
    envs.close()
    outcomes = play(game, [first, *against], deals, rules=rules, seed=7).log.outcomes
    for deal in range(deals):
        seat, reward, truncated, points = results[deal]
        place = deal, outcomes.seatings.index(tuple(np.roll(range(players), seat)))
        shares = outcomes.twelfths[place] / 12
        assert points == np.roll(outcomes.columns["points"][place], -seat).tolist()
        assert truncated == (shares.sum() == 0)
        assert reward == pytest.approx((shares[seat] * players - shares.sum()) / (players - 1))


def test_an_agent_sees_its_own_view_and_no_blind_card_at_any_time():
    env, game = pettingzoo_env(rules={"max_turns": 3}), splendor_sim.new_game(seed=5)
    env.reset(seed=5)
    while not env.truncations["player_0"]:
        seen = env.observe(env.agent_selection)
        assert np.flatnonzero(seen["action_mask"]).tolist() == game.legal()
        for name, values in game.view().items():
            assert seen["observation"][env.fields[name]].tolist() == values.ravel().tolist()
        assert not env.observe(f"player_{1 - game.seat}")["action_mask"].any()
        blind = next(each for each in game.legal() if "top card" in game.describe(each))
        env.step(blind), game.step(blind)
    for agent, held in (("player_0", 2), ("player_1", 1)):
        own, others = env.observe(agent)["observation"][env.fields["reserved_ids"]].reshape(2, -1)
        assert (own >= 0).sum() == held and (others < 0).all()


def test_the_last_observation_is_the_learners_too():
    env = gymnasium_env(BLIND, seat=0, rules={"max_turns": 3})
    seen, _ = env.reset(seed=0)
    for _ in range(2):
        seen, reward, terminated, truncated, _ = env.step(np.flatnonzero(env.action_masks())[-1])
    assert (reward, terminated, truncated) == (0, False, True)
    assert (seen["observation"][env.fields["reserved_ids"]] == -1).all()
    assert seen["observation"][env.fields["reserved_levels"]].reshape(2, -1)[1].any()


def test_the_learner_of_a_single_game_takes_the_seats_in_turn():
    env = gymnasium_env("random", players=3)
    seen = [env.reset(seed=seed)[0]["observation"] for seed in (0, None, None, None)]
    assert [each[env.fields["seat"]][0] for each in seen] == [0, 1, 2, 0]


def test_an_illegal_action_loses_only_its_own_game():
    envs = gymnasium_vector_env(3, "random")
    seen, _ = envs.reset(seed=0)
    legal = seen["action_mask"].argmax(axis=1)
    seen, rewards, terminated, _, info = envs.step([0, legal[1], 9999])
    assert rewards.tolist() == [-1, 0, -1]
    assert terminated.tolist() == info["illegal"].tolist() == [True, False, True]
    seen, rewards, terminated, _, _ = envs.step(seen["action_mask"].argmax(axis=1))
    assert not rewards.any() and not terminated.any()
    assert seen["observation"][:, envs.fields["turns"]][:, 0].tolist() == [1, 3, 1]
    env = pettingzoo_env()
    env.reset()
    env.step(0)
    assert env.last()[1:] == (-1, True, False, {"illegal": True})


def test_an_opponent_that_fails_is_named():
    with pytest.raises(RunError, match="lambda: game 0, turn 1: it raised ZeroDivisionError"):
        gymnasium_env(lambda game: 1 / 0, seat=1).reset(seed=0)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gymnasium_vector_env(0), "the number of games must be"),
        (lambda: gymnasium_env(["greedy"] * 2, players=4), "one for each other seat, not 2"),
        (lambda: gymnasium_env(seat=2), "the seat must be a whole number from 0 to 1"),
        (lambda: gymnasium_env().step(1), "call reset"),
        (lambda: pettingzoo_env({0: "greedy", 1: "greedy"}), "at least one seat"),
        (lambda: pettingzoo_env({2: "greedy"}), "a seat must be"),
    ],
)
def test_bad_arguments_are_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    for make in (gymnasium_env, pettingzoo_env):
        with pytest.raises(InputError, match=re.escape("needs the extra [rl]")):
            make()


def test_the_manuals_example_runs():
    page = (ROOT / "docs" / "bots.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"## Reinforcement.*?```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert names["rewards"].shape == (256,) and not names["info"]["illegal"].any()
