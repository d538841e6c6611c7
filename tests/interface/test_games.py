"""`new_game` and `new_games`, against the reference rules and against runs."""

import copy
import pickle
import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import splendor_sim
from splendor_sim import InputError, new_game, new_games
from splendor_sim.engine.menus import menu_for
from splendor_sim.games.ruleset import base_ruleset
from splendor_sim.notation.checking import decisions_of
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant
from tests.expanded import ALL_MODULES
from tests.games.test_conformance import HOUSE_RULES
from tests.playing import TABLES, assert_even, check_by_engine, play
from tests.reference import IllegalGame
from tests.reference import records as reference
from tests.reference.duel import PLAIN
from tests.seeded import seeded

MANUAL = (Path(__file__).parents[2] / "docs" / "bots.md").read_text(encoding="utf-8")
VARIANTS = [(game, players, {}) for game, players in TABLES] + [
    (game, 2, {rule: value})
    for game, rules in HOUSE_RULES.items()
    for rule, values in rules.items()
    for value in values
    if rule != "modules"  # tests/games/test_expansions.py compares their options.
]


def random_actions(games, chance):
    legal = games.legal()
    return ((1 + chance.random(legal.shape)) * legal).argmax(axis=1)


def played_on(game, decisions=10**6):
    """Reserves blind whenever it can, so that there is something to hide."""
    chance = random.Random(0)
    for _ in range(decisions):
        if game.over:
            break
        actions = game.legal()
        blind = [each for each in actions if decisions < 99 and "top card" in game.describe(each)]
        game.step(chance.choice(blind or actions))
    return game


def seen(game):
    return {name: values.tolist() for name, values in game.view().items()}, game.legal()


def allowed_by_reference(state, meaning, offered):
    player, takes_gold = state.player, "gold" in getattr(state, "board", {0: "gold"}).values()
    if meaning.kind == "buy":
        card = offered[meaning.row]
        return card in state.cards_on_offer() and player.tokens["gold"] >= sum(
            max(0, count - player.tokens[kind]) for kind, count in state.need(card).items()
        )
    if meaning.kind != "take":
        there = state.decks[meaning.row + 1] if meaning.scope == "deck" else None
        there = offered[meaning.row] >= 0 if there is None else there
        return bool(there and takes_gold and state.can_reserve_a_card())
    if meaning.cells:
        return all(state.board.get(divmod(cell, 5)) in PLAIN for cell in meaning.cells)
    trial = copy.copy(state)
    trial.bank, trial.players = dict(state.bank), [copy.copy(each) for each in state.players]
    trial.player.tokens = dict(player.tokens)
    try:
        trial.take_gems(Counter(state.TOKENS[kind] for kind in meaning.tokens))
    except IllegalGame:
        return False
    return True


@pytest.mark.parametrize(("name", "players", "rules"), VARIANTS, ids=str)
def test_views_legal_actions_and_records_agree_with_the_reference(name, players, rules):
    rules = {"max_turns": 120} | rules
    games, chance = new_games(3, name, players, rules=rules), np.random.default_rng(0)
    starts, moves = {}, 0
    while not games.over.all():
        view = {key: values[0].tolist() for key, values in games.view().items()}
        if sum(view["turns"]) > moves:
            moves = sum(view["turns"])
            starts[moves - 1] = view, games.decision[0], np.flatnonzero(games.legal()[0])
        games.step(random_actions(games, chance))
    for number in range(len(games)):
        record = games.record(number)
        check_by_engine(record)
        end = reference.final_state(record)
        shares = [end.result_columns(seat)["win_share"] for seat in range(players)]
        assert games.win_shares[number].tolist() == shares

    record, ruleset = games.record(0), base_ruleset(name)
    variant, state = make_variant(name, players, rules), reference.set_up(record)
    menus = [menu_for(variant, step).meanings for step in range(ruleset.step("action") + 1)]
    first = sum(map(len, menus[:-1]))
    for index, turn in enumerate(record["turns"]):
        view, decision, legal = starts[index]
        order = state.players[state.seat :] + state.players[: state.seat]
        assert view["seat"] == state.seat
        assert view["tokens"] == [list(player.tokens.values()) for player in order]
        assert view["points"] == [player.points for player in order]
        assert view["deck_sizes"] == [len(deck) for deck in state.decks.values()]
        assert set(view["card_ids"]) - {-1} == {*state.face_up(), *state.player.reserved}
        if decision == "action":
            *others, _ = menus[-1]
            allowed = [allowed_by_reference(state, each, view["card_ids"]) for each in others]
            assert legal.tolist() == (first + np.flatnonzero([*allowed, not any(allowed)])).tolist()
        reference.play_turn(state, index, turn)


@pytest.mark.parametrize("name", GAME_NAMES)
def test_a_seed_and_a_deal_give_the_game_of_a_run(name, tmp_path):
    run = splendor_sim.simulate(
        ["random", "other=random"], 8, game=name, seed=5, jobs=1, out=tmp_path / "run"
    )
    (stored,) = splendor_sim.records(run, 6)
    game = new_game(name, seed=5, deal=3)
    for action in decisions_of(stored).actions:
        game.step(action)
    assert game.record() == stored | {"number": 3, "strategies": ["seat 0", "seat 1"]}


@pytest.mark.parametrize("name", GAME_NAMES)
def test_games_together_are_the_games_apart_even_after_a_restart(name):
    games, chance = new_games(70, name, seed=2, deal=10), np.random.default_rng(0)
    apart = {0: new_game(name, seed=2, deal=10), 69: new_game(name, seed=2, deal=79)}
    for decision in range(80):
        if decision == 40:
            games.restart(np.isin(np.arange(70), [5, 69]))
            apart[69] = new_game(name, seed=2, deal=81)
        actions = random_actions(games, chance)
        games.step(actions)
        for number, game in apart.items():
            game.step(actions[number])
    for number, game in apart.items():
        assert (seen(games[number]), games.record(number)) == (seen(game), game.record())
    assert games.record(5)["setup"] == play(name, ["random"] * 2, [80], seed=2).records[0]["setup"]


@pytest.mark.parametrize(
    ("name", "words", "refusal"),
    [
        ("splendor", "buy the level 3", "is illegal by rule S13"),
        ("splendor", "take 1 white and 1 blue", "is illegal by rule S7"),
        ("splendor", "pass", "is illegal by rule S17"),
        ("splendor", "put back 1 red", "is illegal at the decision 'action' by rule S6"),
        ("duel", "take gold", "is illegal by rule D11"),
        ("duel", "replenish", "is illegal at the decision 'action' by rule D7"),
    ],
)
def test_an_illegal_action_names_its_rule(name, words, refusal):
    game = new_game(name)
    action = next(n for n in range(game.action_count) if game.describe(n).startswith(words))
    with pytest.raises(InputError, match=refusal):
        game.step(action)


def test_one_illegal_action_leaves_all_the_games_as_they_were():
    games = new_games(3)
    actions = games.legal().argmax(axis=1)
    actions[2] = games.action_count - 1
    with pytest.raises(InputError, match=r"game 2: action .* rule S6"):
        games.step(actions)
    assert [seen(game) for game in games] == [seen(game) for game in new_games(3)]


def test_a_finished_game_takes_no_action():
    game = played_on(new_game())
    assert (game.legal(), game.decision, sum(game.win_shares)) == ([], "", 1)
    with pytest.raises(InputError, match="the game is over"):
        game.step(0)
    assert game.determinised(1).record() == game.record()


@pytest.mark.parametrize(
    "arguments",
    [
        *({"game": "chess"}, {"game": None}, {"players": 5}, {"players": "2"}, {"seed": -1}),
        *({"deal": -1}, {"deal": 1.5}, {"rules": {"gold": 99}}, {"rules": 3}, {"count": 0}),
        {"count": 10**9},
    ],
    ids=str,
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(InputError):
        new_games(**{"count": 1} | arguments)


@pytest.mark.parametrize("name", GAME_NAMES)
def test_a_copy_at_any_decision_is_independent_and_has_the_same_luck(name):
    game, chance = new_game(name), random.Random(0)
    twin = game.copy()
    while not game.over:
        action, before = chance.choice(game.legal()), seen(twin)
        game.step(action)
        assert seen(twin) == before
        twin.step(action)
        twin = copy.deepcopy(twin)
        assert seen(twin) == seen(game)
    assert twin.record() == game.record()
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(game)


@pytest.mark.parametrize(("name", "players"), TABLES)
@given(deal=st.integers(0, 99), decisions=st.integers(0, 60))
@seeded(10)
def test_nothing_shown_depends_on_what_is_hidden(name, players, deal, decisions):
    game = played_on(new_game(name, players, deal=deal), decisions)
    other = game.determinised(1)

    def shown(game):
        return seen(game), game.record(), list(map(game.describe, range(game.action_count)))

    assert shown(other) == shown(game)
    check_later = played_on(game.determinised(7)).record()
    assert played_on(other.determinised(7)).record() == check_later
    reference.check_record(check_later)


def test_a_determinised_blind_card_is_any_unseen_card_of_its_level():
    games = new_games(1)
    blind = next(n for n in range(games.action_count) if games.describe(0, n).endswith("deck 3"))
    game = games[0]
    game.step(blind)
    assert game.record()["turns"] == [{"seat": 0, "action": "reserve", "level": 3, "blind": True}]
    unseen, drawn = np.flatnonzero(game.view()["unseen"]), Counter()
    for seed in range(320):
        twin = game.determinised(seed)
        twin.step(twin.legal()[-1])
        drawn[int(twin.view()["reserved_ids"][0, 0])] += 1
    assert sorted(drawn) == unseen[-16:].tolist()
    assert_even(list(drawn.values()))


ANYTHING = st.one_of(
    st.integers(-3, 300),
    st.sampled_from([None, True, 1.0, "1", 2**63, -(2**70), [], [[0], 1], np.array([1])]),
    st.lists(st.integers(-300, 300), min_size=3, max_size=3),
    st.lists(st.booleans(), min_size=3, max_size=3),
)
CALLS = st.sampled_from(["step", "restart", "record", "determinised", "describe", "__getitem__"])


@pytest.mark.parametrize("name", GAME_NAMES)
@given(calls=st.lists(st.tuples(CALLS, ANYTHING, st.integers(0, 12)), min_size=5, max_size=20))
@seeded(10)
def test_no_sequence_of_calls_spoils_a_game(name, calls):
    games, chance = new_games(3, name, rules={"max_turns": 40}), np.random.default_rng(0)
    for call, argument, decisions in calls:
        before = [seen(game) for game in games]
        try:
            given = getattr(games, call)(*[argument] * (2 if call == "describe" else 1))
        except InputError:
            assert [seen(game) for game in games] == before
        else:
            games = given if call == "determinised" else games
        for array in (games.legal(), games.over, games.seat, *games.view().values()):
            array[...] = 1
        for _ in range(decisions):
            games.step(random_actions(games, chance))
    for game in games:
        reference.check_record(played_on(game).record())


def test_the_manual_runs_and_lists_each_member_and_array_once(capsys):
    section = MANUAL.partition("\n## Step through a game")[2].partition("\n## ")[0]
    for source in re.findall(r"```python\n(.*?)```", section, re.DOTALL):
        exec(source, {})
    assert "buy the level" in capsys.readouterr().out
    members = {name for name in dir(splendor_sim.Games) if not name.startswith("_")}
    assert members - set(re.findall(r"\w+", section)) == set()
    rows = re.findall(r"^\| (`.*?) \|", section.partition("### What a player sees")[2], re.M)
    games = [*map(new_game, GAME_NAMES), new_game(rules=ALL_MODULES)]
    arrays = {array for game in games for array in game.view()}
    assert sorted(re.findall(r"`(\w+)`", " ".join(rows))) == sorted(arrays)
