"""Games with modules and card powers in every written form."""

import csv
import io
import random
from copy import deepcopy

import pytest

import splendor_sim
from splendor_sim.errors import InputError
from splendor_sim.notation.checking import (
    Follower,
    Logger,
    PositionKeeper,
    follow,
    follow_legal,
    positions_of,
    with_blind_cards_named,
)
from splendor_sim.notation.game_notation import action_text
from splendor_sim.notation.lanes import snapshot_of
from splendor_sim.notation.names import names_of
from splendor_sim.notation.position import cards_by_id
from splendor_sim.notation.position_files import position_text, read_position, stored_position
from splendor_sim.notation.recorded_game import RecordedGame
from splendor_sim.notation.turns import Turn
from splendor_sim.notation.typed_games import records_of, typed_games, written_games
from splendor_sim.notation.typed_moves import typed_actions
from splendor_sim.notation.wording import printed_name
from splendor_sim.variants.variant import make_variant
from splendor_sim.viewer.table import drawn_table
from tests import reference
from tests.expanded import ALL_MODULES, burying, reference_record, setting
from tests.notation.test_checking import ODD_VALUES
from tests.reference.choosing import random_record

SETTINGS = [15, 16, 19, 29, 31, 47]
"""All modules with printed cards, and some sets of them with random decks."""
TABLE = """
cities = ["Amboise: 3 green, 4 black", "17 points", "Seoul, 15 points"]
discarded = ["gold: 3 black"]
buried = ["level 2, by seat 1"]

[rules]
modules = ["cities", "trading_posts", "orient", "strongholds"]

[market]
level_3 = ["red 4: 7 green", "white 4: 7 black", "black 4: 7 red", "blue 4: 7 white"]
level_2 = ["red 2: 5 black", "green 3: 6 green", "blue 2: 5 blue", "white 2: 5 red"]
level_1 = ["blue: 3 black", "green: 3 red", "black 1: 4 blue", "red: 3 white"]
orient_3 = ["white 3: 2 green cards", "blue 1, free level 2: 6 green, 3 red, 1 black"]
orient_2 = ["white 1, double: 3 green, 4 red", "copy 1: 1 green, 3 red, 4 black"]
orient_1 = ["gold: 3 red", "copy: 3 green, 2 black"]

[[player]]
to_move = true
tokens = "2 black, 3 red, 1 gold"
bonuses = "3 green, 2 white, 1 black"
cards = ["gold: 3 green", "green: 2 white, 1 blue", "copy: 2 blue, 3 red as green"]
posts = ["third gem"]
strongholds = ["green: 3 red", "green: 3 red"]

[[player]]
bonuses = "3 black"
reserved = ["orient 3"]
posts = ["draw two"]
strongholds = ["red 2"]
"""


def sorted_cards(record):
    """Gold cards and discards may be listed in any order."""
    record = deepcopy(record)
    for turn in record["turns"]:
        for part in (turn, turn.get("conquest", {})):
            part.update(
                {key: sorted(part[key]) for key in part.keys() & {"gold_cards", "discarded"}}
            )
    return record


def unseen(record, chance):
    """The record with some blind reserves given only by their decks."""
    cards, record = cards_by_id(Follower(record).variant), deepcopy(record)
    for turn in record["turns"]:
        if turn.get("blind") and chance.random() < 0.6:
            card, _ = cards[turn.pop("card")], turn.pop("buried", None)
            turn |= {"level": card["level"]} | ({"orient": True} if "orient" in card else {})
    return record


def table(tmp_path, old="", new=""):
    assert old in TABLE
    (tmp_path / "table.toml").write_text(TABLE.replace(old, new))
    return read_position(tmp_path / "table.toml")


def after(position, *moves):
    """Types moves from a position, as in a file, and gives the turns that they make."""
    record = {"game": "splendor", "strategies": ["Ann", "Bob"], "rules": ALL_MODULES, "turns": []}
    text = position_text(position, stored=True).replace('"orient 3"', '"blind #119"')
    (headings,) = written_games([record | {"setup": {"position": text}}])
    (read,) = records_of(typed_games(headings + "\n".join(moves)))
    if isinstance(read, Exception):
        raise read
    return read["turns"]


@pytest.mark.parametrize("number", SETTINGS)
def test_a_record_is_written_again_as_it_was(number):
    record = reference_record(number)
    (logged,) = follow_legal([record], Logger)
    written = [turn.to_json() for turn in logged.game.notation.logged_turns(logged.log)]
    assert sorted_cards({"turns": written})["turns"] == sorted_cards(record)["turns"]
    assert [Turn.from_json(logged.variant, turn).to_json() for turn in written] == written


@pytest.mark.parametrize("number", SETTINGS)
def test_the_short_notation_reads_back(number):
    record = unseen(reference_record(number), random.Random(0))
    (text,), (followed,) = written_games([record]), follow([record], Follower)
    (read,) = records_of(typed_games(text))
    assert isinstance(read, dict), read
    for turn in followed.record["turns"]:
        if "card" in turn:
            turn.pop("level", None), turn.pop("orient", None)
    assert sorted_cards(read)["turns"] == sorted_cards(followed.record)["turns"]
    assert (read["setup"], read["result"]) == (record["setup"], record["result"])


@pytest.mark.parametrize("seed", range(6))
def test_unseen_reserves_that_bury_cards(seed):
    records = [random_record(3, *burying(seed), seed=n) for n in range(6)]
    hidden = [unseen(record, random.Random(n)) for record in records for n in range(3)]
    assert [each.fault for each in follow(hidden, Follower)] == [None] * len(hidden)
    for record in hidden[::3]:
        named = with_blind_cards_named(record, seed)
        assert all("card" in turn for turn in named["turns"] if turn["action"] == "reserve")
        reference.check_record(
            named | {"turns": [turn | {"level": None, "orient": None} for turn in named["turns"]]}
        )


@pytest.mark.parametrize("number", [15, 31, "burying"])
def test_a_game_goes_on_from_any_of_its_positions(number):
    record = random_record(3, *burying(1)) if number == "burying" else reference_record(number)
    positions = positions_of(record)
    moves = range(1, len(record["turns"]), 7)
    texts = [position_text(positions[move], stored=True) for move in moves]
    rests = [
        record | {"setup": {"position": text}, "turns": record["turns"][move:]}
        for move, text in zip(moves, texts, strict=True)
    ]
    for move, text, kept in zip(moves, texts, follow_legal(rests, PositionKeeper), strict=True):
        assert stored_position(text, kept.variant) == positions[move]
        assert kept.positions[-1].totals(0) == positions[-1].totals(0)
        seen = positions[move].as_mover_sees_it()
        assert stored_position(position_text(seen, stored=True), kept.variant) == seen


@pytest.mark.parametrize("number", [15, 31])
def test_the_table_and_the_turn_so_far_of_a_live_game(number):
    variant, chance = make_variant("splendor", *setting(number)), random.Random(1)
    game, steps = RecordedGame.dealt(variant, 0, 0), set()
    while not game.over[0] and len(game.turns) < 110:
        seat, count, legal = game.lane.get("progress.seat"), len(game.turns), game.lane.legal()
        buys = [action for action in legal if action < sum(variant.market) + 3]
        if game.lane.decision == "action":
            view = {
                name: read(game.view())[0].astype(int)
                for name, read in game.lane.ruleset.seen.items()
            }
            rows = drawn_table(view, variant, ["Ann", "Bob", "Cy", "Di"][: variant.players])
            assert sum("affordable" in row for row in rows) == len(buys)
            assert sum("  Posts" in row for row in rows) == view["powers"].any(axis=1).sum()
            so_far = []
        steps.add(game.lane.decision)
        so_far.append(game.turn_so_far(seat))
        game.play(chance.choice(buys or legal))
        for turn in game.turns[count:]:
            assert all(turn.gained[: len(each.gained)] == each.gained for each in so_far)
    assert steps >= {"discard", "copy", "free", "gem", "lift", "place", "post"}


def test_a_live_move_stops_where_the_player_must_look_or_choose(tmp_path):
    position = table(tmp_path, '"orient 3"', '"#119"')
    game = RecordedGame(position.variant).resume(snapshot_of(position))

    def typed(text):
        for action in typed_actions(game, 0, text):
            game.play(action)
        return game.lane.decision

    assert typed("buy white 3") == "discard"
    assert typed("green: 2 white, 1 blue") == "lift"
    assert typed("place green: 3 red") == "conquest"
    assert game.turn_so_far(0).conquest is None
    (declining,) = typed_actions(game, 0, "no")
    assert action_text(game.view(), 0, declining) == "do not conquer"
    assert typed("yes; pay 3 red") == "lift"
    assert game.turn_so_far(0).gained == [111, game.turn_so_far(1).conquest.card]
    assert typed("remove red 2") == "action"
    assert game.turns[0].conquest.paid == {"red": 3}
    with pytest.raises(InputError, match="seen the two cards"):
        typed("reserve orient 1; bury gold")
    assert typed("reserve orient 1") == "bury"
    assert game.turn_so_far(1).to_json()["orient"] and game.turn_so_far(1).card is None


@pytest.mark.parametrize(
    ("move", "keys"),
    [
        ("take 2 blue, 1 red", {"tokens": {"blue": 2}, "gem": "red"}),
        ("take 2 blue; gem w", {"gem": "white"}),
        ("reserve gold with gold; new gold: 3 white", {"card": 96, "revealed": 99}),
        ("reserve orient level 2", {"level": 2, "orient": True}),
        (
            "buy blue: 3 black; pay nothing; give up gold; remove red 2 -> white: 3 blue",
            {"gold_cards": [97], "stronghold": {"remove": 60}, "paid": None},
        ),
        (
            "buy copy: 3g 2k; copy white; shift green: 3 red to red 4; new gold: 3 white",
            {"copy": "white", "revealed": 99},
        ),
        (
            "buy copy 1; pay 3 red, 2 black, 1 gold; as black; free red; place blue; "
            "new white: 3 blue; new #101",
            {"revealed": 101, "copy": "black"},
        ),
    ],
)
def test_typed_moves(tmp_path, move, keys):
    (turn,) = after(table(tmp_path), move)
    assert {key: turn.get(key) for key in keys} == keys


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ("take 2 blue", r"say which, as in `gem red` \(rule T5\)"),
        ("reserve red 2", r"under a rival's stronghold \(rule H2\)"),
        ("buy green: 3 red; new white: 3 blue", r"`shift #12 to #47` \(rule H3\)"),
        ("buy green: 3 red; place blue; place red", "one stronghold move"),
        ("take wbg; conquer", "rule H6"),
    ],
)
def test_typed_moves_that_are_refused(tmp_path, move, words):
    with pytest.raises(InputError, match=words):
        after(table(tmp_path), move)


@pytest.mark.parametrize("kind", ["cards", "cities", "posts"])
def test_every_component_has_a_name_of_its_own(kind):
    variant = make_variant("splendor", 2, ALL_MODULES)
    for row in variant.components(kind):
        assert names_of(variant, kind).matching(printed_name(row), "here") == [row]


def test_a_position_file(tmp_path):
    position = table(tmp_path)
    assert (position.cities, position.discarded) == ((0, 5, 10), (95,))
    assert position.totals(0).counts["green"] == 3 and position.powers(1) == ["draw_two"]
    assert sorted(position.strongholds.values()) == [(0, 2), (1, 1)]
    assert [position.deck_size(deck) for deck in (4, 5, 6)] == [5, 8, 7]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"17 points"', '"Amboise: 4 red, 3 black"', "3 different tiles"),
        ('"17 points"', '"Amboise"', "fits 2"),
        ('["red 2"]', '["green: 3 red"]', "another player's stronghold"),
        ('["red 2"]', '["#0"]', "not face up"),
        ('["red 2"]', '["red 2", "red 2", "red 2", "red 4"]', "4 strongholds"),
        ('["draw two"]', "[]", "lacks the post"),
        ('["third gem"]', '["point per post"]\npoints = 1', "lacks the cards"),
        (" as green", "", "with its colour"),
        (" as green", " as double green", "nothing to copy"),
        (", by seat 1", "", "who buried it"),
        ('"gold: 3 red"', '"white: 3 blue"', "of level 1, not orient 1"),
        (', "strongholds"]', "]", "needs modules"),
    ],
)
def test_impossible_positions(tmp_path, old, new, words):
    with pytest.raises(InputError, match=words):
        table(tmp_path, old, new)


def test_spoilt_records_are_refused_cleanly():
    record, chance, spoilt = reference_record(47), random.Random(0), []
    rich = [n for n, turn in enumerate(record["turns"]) if len(turn) > 5][:12]
    for _ in range(192):
        index = chance.choice(rich)
        turns = deepcopy(record["turns"][: index + 1])
        parts = [turns[-1], *turns[-1].get("free", ()), turns[-1].get("stronghold", {"to": 0})]
        part = chance.choice(parts)
        key = chance.choice([*part, "conquest", "free", "discarded", "buried", "copy_double"])
        part[key] = chance.choice([*ODD_VALUES, {"card": 0}, [{"card": []}], {"from": {}}])
        spoilt.append({**record, "turns": turns, "result": None})
    assert sum(bool(each.fault) for each in follow(spoilt, Follower)) > 100


def test_a_run_is_replayed_in_every_form(tmp_path):
    run = tmp_path / "run"
    splendor_sim.simulate(["expert", "random"], num_games=8, rules=ALL_MODULES, out=run, jobs=1)
    records = list(splendor_sim.records(run))
    for record in records:
        reference.check_record(record)
    told = " ".join(splendor_sim.replay(run).split())
    for words in ("Cities", "Orient 3", "a stronghold on", "gain the post", "wins with a city"):
        assert words in told
    from_run, from_file = (
        list(csv.DictReader(io.StringIO(splendor_sim.replay(source, format="csv", state=True))))
        for source in (run, records)
    )
    for column in from_run[0].keys() - {"deal", "aim_rule", "second_aim_rule"}:
        assert [row[column] for row in from_run] == [row[column] for row in from_file], column


def test_a_run_from_a_position_with_unknown_cards(tmp_path):
    table(tmp_path)
    run = tmp_path / "run"
    splendor_sim.simulate(
        ["random"] * 2, num_games=8, position=tmp_path / "table.toml", out=run, jobs=1
    )
    assert "all legal" in splendor_sim.replay(list(splendor_sim.records(run)), check=True)
