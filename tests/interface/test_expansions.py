"""Bots, batched strategies, programs and environments in games with modules."""

import random
import warnings

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import splendor_sim
from splendor_sim.language.model import Strategy
from splendor_sim.language.vocabulary import vocabulary_of
from splendor_sim.players.external.batched import function_names
from tests import reference
from tests.expanded import ALL_MODULES, burying, setting
from tests.players.test_programs import WHIMSICAL, logs, program
from tests.playing import assert_as_reference, check_by_engine, play, rule_list

_, RULES, COMPONENTS = setting(31)
EVERYTHING = """
def anything(games):
    for scope in ("table", "card", "token", "deck", "noble", "owned", "post", "state"):
        for name in dir(getattr(games, scope)) if games.table.turn[0] % 9 == 1 else ():
            assert len(getattr(getattr(games, scope), name)) == len(games), name
    games.options.score(card=games.card.price, owned=games.owned.points, post=games.post.gain)
    return games.best(games.random(len(games.options)) + (games.options.kind == "buy"))
"""


def batched(names):
    return Strategy("mine", "python", (EVERYTHING + " = ".join([*names, "anything"]),))


def test_a_game_tells_its_moves_and_owners_and_words_every_action():
    game, chance = splendor_sim.new_game(rules=RULES, **COMPONENTS), random.Random(0)
    decisions = set()
    while not game.over:
        if game.decision not in decisions:
            assert all(game.describe(action) for action in range(game.action_count))
        decisions.add(game.decision)
        view, owned = game.view(), game.owned()["cards"]
        mine = view["owned_ids"][view["owners"] == 0].tolist()
        assert game.decision in ("keep", "overpay", "discard") or sorted(owned[0]) == mine
        game.step(chance.choice(game.legal()[:2] if chance.random() < 0.5 else game.legal()))
    twin, view = reference.final_state(game.record()), game.view()
    assert game.owned()["cards"][0] == twin.players[game.seat].owned
    assert view["owned_ids"][view["discarded"]].tolist() == sorted(twin.discarded)
    assert decisions >= {"discard", "copy", "free", "lift", "place", "post"}


@pytest.mark.parametrize("seed", range(3))
def test_a_determinised_game_has_a_legal_record(seed):
    rules, components = burying(seed)
    game = splendor_sim.new_game(players=3, seed=seed, rules=rules, **components)
    chance = random.Random(seed)
    while not game.over:
        blind = [action for action in game.legal() if "top card" in game.describe(action)]
        game.step(chance.choice(blind if blind and chance.random() < 0.5 else game.legal()))
        if chance.random() < 0.05:
            game = game.determinised(chance.randrange(99))
    check_by_engine(game.record())


@pytest.mark.parametrize("expanded", [True, False])
def test_a_batched_strategy_makes_every_decision(expanded):
    setting = {"rules": RULES, "components": COMPONENTS} if expanded else {}
    members = [batched(function_names("splendor")), "random"]
    assert_as_reference(play("splendor", members, 3, seatings=[0], **setting))


def test_a_batched_function_is_asked_only_at_its_own_decision():
    source = "def choose_return(games):\n    assert (games.options.kind == 'return').all()\n"
    mine = Strategy("mine", "python", (source + "    return games.best()",))
    played = play("splendor", [mine, "random"], 4, rules=ALL_MODULES | {"token_limit": 5})
    assert any("returned" in turn for each in assert_as_reference(played) for turn in each["turns"])


def test_in_the_printed_game_a_feature_of_the_expansions_is_a_constant():
    features = [each for each in vocabulary_of("splendor").features if each.otherwise is not None]
    assert {each.otherwise for each in features if each.kernel} > {0}
    checks = (f"    assert (games.{f.scope}.{f.name} == {f.otherwise}).all()\n" for f in features)
    source = f"def choose_action(games):\n{''.join(checks)}    return games.best()"
    mine = Strategy("mine", "python", (source,))
    assert_as_reference(play("splendor", [mine, "random"], 2, rules={"max_turns": 6}))


def test_a_plain_bot_makes_every_decision_and_its_run_replays_without_it(tmp_path):
    def keen(game):
        """Buys whenever it can, and otherwise goes round the legal actions."""
        legal, moves = game.legal(), game.moves()
        assert game.turn()["seat"] == game.seat and len(moves) == len(game.record()["turns"])
        buys = [action for action in legal if game.describe(action).startswith("buy")]
        return (buys or legal)[len(moves) % len(buys or legal)]

    options = {"rules": RULES | {"max_turns": 60}, "out": tmp_path / "run", "jobs": 1}
    run = splendor_sim.simulate([keen, "greedy"], 2, **options, **COMPONENTS)
    keys = set()
    for record in splendor_sim.records(run):
        reference.check_record(record)
        seat = record["strategies"].index("keen")
        keys.update(key for turn in record["turns"] if turn["seat"] == seat for key in turn)
    assert keys >= {"copy", "free", "stronghold", "post"}


def test_a_plain_bot_sees_no_card_that_a_rival_has_buried():
    (rules, components), told = burying(0), []

    def first(game):
        told[:] = game.moves()
        return game.legal()[0]

    members = [first, rule_list('[[rule]]\ndo = "reserve_blind"')]
    played = play("splendor", members, 1, rules=rules, components=components, seatings=[0])
    (record,) = assert_as_reference(played)
    secret = [n for n, turn in enumerate(record["turns"]) if "buried" in turn and turn["seat"]]
    assert secret and all(told[n].keys().isdisjoint(("card", "buried")) for n in secret)


def test_a_program_is_told_the_components_and_nothing_hidden(tmp_path):
    rules, components = burying(0)
    members = [program(tmp_path, WHIMSICAL, end="{}"), rule_list('[[rule]]\ndo = "reserve_blind"')]
    played = play("splendor", members, 1, rules=rules, components=components, seatings=[0])
    (record,), (start, *messages) = assert_as_reference(played), logs(tmp_path)[0]
    assert start["posts"][0]["power"] == "draw_two" and start["market"] == [2] * 6
    told = [turn for each in messages if isinstance(each, dict) for turn in each["moves"]]
    secret = [n for n, turn in enumerate(record["turns"]) if "buried" in turn and turn["seat"]]
    assert secret and all(told[n].keys().isdisjoint(("card", "buried")) for n in secret)


def test_the_environments_pass_their_libraries_checks():
    with warnings.catch_warnings(action="ignore"):
        api_test(splendor_sim.pettingzoo_env(rules=RULES, render_mode="ansi", **COMPONENTS), 150)
        check_env(splendor_sim.gymnasium_env(rules=ALL_MODULES), skip_render_check=True)
    envs = splendor_sim.gymnasium_vector_env(
        8, "expert", rules=RULES, render_mode="ansi", **COMPONENTS
    )
    (seen, _), chance, ended = envs.reset(seed=0), np.random.default_rng(0), 0
    for _ in range(150):
        actions = (chance.random(seen["action_mask"].shape) * seen["action_mask"]).argmax(axis=1)
        seen, _, terminated, _, info = envs.step(actions)
        assert envs.observation_space.contains(seen) and not info["illegal"].any()
        ended += terminated.sum()
    assert ended and all("Cities" in text for text in envs.render())


def test_advice_on_a_reserve_stops_where_its_cards_are_drawn():
    rules, components = burying(0)
    (record,) = play(
        "splendor", ["random"] * 2, 1, rules=rules, components=components, seatings=[0]
    ).records
    moves = [
        each.move for each in splendor_sim.advise(record, move=3, assume="greedy", jobs=1).moves
    ]
    blind = [move for move in moves if move.get("blind")]
    assert len(blind) == 6 and not any("card" in move or "buried" in move for move in blind)
