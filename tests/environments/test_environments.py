"""The libraries' own checks, and that the environments play the games of a run."""

import copy
import pickle
import re
import threading
from pathlib import Path

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test

import splendor_sim
from splendor_sim import gymnasium_env, gymnasium_vector_env, pettingzoo_env
from splendor_sim.errors import InputError, RunError
from tests.players.test_bots import BLIND, Remembering, first
from tests.players.test_programs import EXAMPLE, command
from tests.playing import TABLES, play

ROOT = Path(__file__).parents[2]
# PettingZoo has this advice for every environment with masks but its own.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test")


def seats_in(env, seen):
    return seen["observation"][..., env.fields["seat"]].ravel().astype(int).tolist()


@pytest.mark.parametrize(("game", "players"), TABLES)
@pytest.mark.parametrize("against", [None, {0: "greedy"}])
def test_pettingzoos_checks(game, players, against):
    options = {"game": game, "players": players, "rules": {"max_turns": 40}}
    api_test(pettingzoo_env(against, **options), num_cycles=200)
    seed_test(lambda: pettingzoo_env(against, **options), num_cycles=20)
    render_test(lambda **mode: pettingzoo_env(against, **options, **mode))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("game", "players"), TABLES)
def test_gymnasiums_checks_and_wrappers(game, players):
    name = "splendor_sim.environments:" + {"splendor": "Splendor", "duel": "SplendorDuel"}[game]
    check_env(gymnasium.make(f"{name}-v0", against="expert", players=players).unwrapped)
    envs = gymnasium.make_vec(f"{name}-v0", 5, players=players, render_mode=None)
    assert envs.single_action_space.n == splendor_sim.new_game(game, players).action_count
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
    dealt, results, next_deal = [0, 1, 2], {}, 3
    while not results.keys() >= set(range(deals)):
        seen, rewards, terminated, truncated, info = envs.step(seen["action_mask"].argmax(axis=1))
        assert not info["illegal"].any() and not rewards[~terminated].any()
        seats = seats_in(envs, seen)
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


@pytest.mark.parametrize("players", [2, 3, 4])
def test_seeded_resets_use_every_seat(players):
    env = gymnasium_env("random", players=players)
    seats = [seats_in(env, env.reset(seed=seed)[0])[0] for seed in range(12)]
    assert np.bincount(seats).tolist() == [12 // players] * players
    assert seats_in(env, env.reset(seed=np.int64(11))[0]) == seats[11:]
    spaced = [seats_in(env, env.reset(seed=seed)[0])[0] for seed in range(0, 2400, 120)]
    assert len(set(spaced)) == players


@pytest.mark.parametrize(("count", "players"), [(1, 2), (2, 4), (3, 2), (5, 3)])
def test_any_vector_shares_out_the_seats_evenly(count, players):
    envs = gymnasium_vector_env(count, "random", players=players)
    seats = seats_in(envs, envs.reset(seed=3)[0])
    for _ in range(players - 1):
        assert envs.step([9999] * count)[2].all()
        seats += seats_in(envs, envs.step([0] * count)[0])
    assert np.bincount(seats).tolist() == [count] * players


@pytest.mark.parametrize("seed", [None, 5])
def test_a_partial_reset_leaves_the_other_games_as_they_were(seed):
    envs, twin = gymnasium_vector_env(5), gymnasium_vector_env(5)
    mask = np.array([True, False, False, False, True])
    for each in (envs, twin):
        seen, _ = each.reset(seed=0)
        before, *_ = each.step([9999, 9999, *seen["action_mask"].argmax(axis=1)[2:]])
    after, _ = envs.reset(seed=seed, options={"reset_mask": mask})
    assert ((before["observation"] != after["observation"]).any(axis=1) == mask).all()
    again, _ = envs.reset(seed=seed, options={"reset_mask": mask})
    assert np.array_equal(again["observation"], after["observation"]) == (seed is not None)
    actions = again["action_mask"].argmax(axis=1)
    ours, theirs = (each.step(actions)[0]["observation"] for each in (envs, twin))
    assert (ours[2:4] == theirs[2:4]).all()
    assert ours[:2, envs.fields["turns"]][:, 0].tolist() == [2, 1]


def played_on(env, steps):
    """What a Gymnasium vector or a PettingZoo table shows as it plays its last legal actions."""
    shown = []
    for _ in range(steps):
        if isinstance(env, pettingzoo.AECEnv):
            mask = env.last()[0]["action_mask"]
            env.step(np.flatnonzero(mask)[-1]) if mask.any() else env.reset()
            shown.append(env.last()[0]["observation"].tolist())
        else:
            seen, _ = env.reset(options={"reset_mask": np.zeros(env.num_envs, bool)})
            actions = (seen["action_mask"] * np.arange(env.single_action_space.n)).argmax(axis=1)
            shown.append(env.step(actions)[0]["observation"].tolist())
    return shown


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize(
    "against",
    ["expert", "master:think=32", lambda game: game.legal()[0], command(EXAMPLE.as_posix())],
)
def test_a_copy_plays_on_as_its_original_does_and_apart_from_it(copied, against):
    rules = {"max_turns": 24}
    for env in (
        gymnasium_vector_env(3, against, rules=rules),
        pettingzoo_env(against, rules=rules),
    ):
        env = copied(env)
        env.reset(seed=1)
        played_on(env, 9)
        twin = copied(env)
        expected = played_on(env, 16)
        env.close()
        assert played_on(twin, 16) == expected
        twin.close()


def test_a_copy_meets_the_policy_as_it_is_now():
    lock, place = threading.Lock(), [0]
    env = gymnasium_env(lambda game: game.legal()[place[0]], seat=1)
    old = pickle.dumps(env)
    place[0] = -1
    seen = [each.reset(seed=0)[0]["observation"].tolist() for each in (env, pickle.loads(old))]
    assert seen[0] != seen[1]
    assert pickle.loads(pickle.dumps(env)).reset(seed=0)[0]["observation"].tolist() == seen[0]
    locked = gymnasium_env(lambda game: lock and first(game), seat=1)
    assert seats_in(locked, copy.deepcopy(locked).reset()[0]) == [1]
    with pytest.raises(pickle.PicklingError, match="cannot be pickled"):
        pickle.dumps(locked)


def test_calls_out_of_order_have_each_librarys_usual_result(caplog):
    env, table = gymnasium_env(), pettingzoo.make("aec", "Splendor-v0")
    for call in (lambda: env.step(1), env.render, lambda: gymnasium_vector_env(2).step([1, 1])):
        with pytest.raises(gymnasium.error.ResetNeeded):
            call()
    env.reset(seed=0)
    last, *_ = env.step(np.array([9999]))
    with pytest.warns(UserWarning, match="after the game had ended"):
        seen, *outcome, _ = env.step(30)
    assert outcome == [0, True, False] and (seen["observation"] == last["observation"]).all()
    with pytest.raises(AssertionError, match=r"reset\(\) needs to be called before step"):
        table.step(1)
    table.reset()
    for action in (9999, None, None, None):
        table.step(action)
    assert "called after all agents are terminated" in caplog.text


def test_render_draws_the_table_and_no_blind_card(capsys):
    env = gymnasium_env(BLIND, seat=1, render_mode="ansi")
    seen, _ = env.reset(seed=0)
    card = int(seen["observation"][env.fields["card_ids"]][0])
    assert f"#{card} " in env.render() and "face down" in env.render()
    assert capsys.readouterr().out == ""
    gymnasium_env(BLIND, seat=1, render_mode="human").reset(seed=0)
    assert capsys.readouterr().out == env.render() + "\n"
    envs = gymnasium_vector_env(3, BLIND, render_mode="ansi")
    envs.reset(seed=0)
    assert ["face down" in text for text in envs.render()] == [False, True, False]


@pytest.mark.parametrize(
    ("name", "sizes"), [("Splendor-v0", (341, 76)), ("SplendorDuel-v0", (420, 284))]
)
def test_version_0_keeps_the_sizes_that_nets_were_trained_on(name, sizes):
    env = gymnasium.make(name)
    assert (*env.observation_space["observation"].shape, env.action_space.n) == sizes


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
        (lambda: gymnasium_vector_env(2, num_envs=3), "give the number of games once"),
        (lambda: gymnasium_env(render_mode="rgb_array"), "unknown render mode 'rgb_array'"),
        (lambda: gymnasium_vector_env(2).reset(options={"reset_mask": [1]}), "give 2 true or"),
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
