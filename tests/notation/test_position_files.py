"""Position files as people write them. Most are the examples with one change."""

from dataclasses import replace
from pathlib import Path

import pytest

from splendor_sim.errors import InputError, RunError
from splendor_sim.notation.position import Owned, Reserved
from splendor_sim.notation.position_checks import faults
from splendor_sim.notation.position_files import read_position
from splendor_sim.variants.components import export_components
from splendor_sim.variants.variant import make_variant

EXAMPLES = Path(__file__).parents[2] / "examples" / "positions"
MY_BONUSES = 'bonuses = "1 white, 3 blue, 2 green, 1 black"'
MY_DUEL_TOTALS = 'bonuses = "2 green, 1 red, 2 black"\npoints = 6\ncrowns = 3\nroyals = ["steal"]'
JOKER = "joker: 4 white, 1 pearl"


@pytest.fixture
def edited(tmp_path):
    def read(game, *changes):
        text = (EXAMPLES / f"{game}.toml").read_text(encoding="utf-8")
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new, 1)
        (tmp_path / "table.toml").write_text(text, encoding="utf-8")
        return read_position(tmp_path / "table.toml")

    return read


def test_the_splendor_example(edited):
    position = edited("splendor")
    assert (position.seat, position.moves, position.prizes[0]) == (0, 30, 0)
    assert position.spare == {"white": 2, "blue": 2, "green": 3, "red": 1, "black": 1, "gold": 4}
    assert [position.totals(seat).points for seat in (0, 1)] == [5, 6]
    assert list(position.totals(1).bonuses.values()) == [0, 0, 2, 3, 2]
    assert position.players[1].reserved == (Reserved(3, None, True),)
    assert sum(map(position.deck_size, (1, 2, 3))) == 90 - 12 - 14 - 2
    assert len(position.notes) == 2


def test_the_duel_example(edited):
    position = edited("duel")
    assert position.board[2] == ("green", "black", "blue", "pearl", None)
    assert {kind for kind, count in position.spare.items() if count} == {"blue", "green", "red"}
    assert position.prizes == (0, 1, 3)
    assert position.totals(0)[:2] == (6, 3)
    assert list(position.totals(1).colour_points.values()) == [4, 1, 0, 0, 0]
    assert position.market[2] == (61, 64, 66)


def test_keys_are_forgiving(edited):
    changes = ("level_1", "Level1", "to_move", "To-Move", "colour_points", "color_points")
    assert edited("duel", *changes, '"duel"', '"Splendor Duel"') == edited("duel")


def test_names_may_have_any_space_or_invisible_mark(edited):
    changes = ("red 2: 5 black", "red\xa02: 5 bl\u200back", "1 gold", "1 go\xadld")
    assert edited("splendor", *changes, '"level 3"', '"\u200elevel\u20093"') == edited("splendor")


def test_face_up_says_how_many_cards_each_level_shows(edited):
    rule = ("turn = 16", "turn = 16\nrules.face_up = [5, 3, 4]")
    rows = ('"red: 3 white"', '"red: 3 white", 0', ', "white 2: 5 red"', "")
    assert list(map(len, edited("splendor", *rule, *rows).market)) == [5, 3, 4]
    with pytest.raises(InputError, match="level 1 shows 4 cards, but shows 5"):
        edited("splendor", *rule)


def test_a_missing_turn_is_estimated_and_noted(edited):
    position = edited("splendor", "turn = 16\n", "")
    assert position.moves == 34
    assert "taken to be turn 18" in position.notes[-1]


def test_listed_cards_are_kept_among_the_assumed_ones(edited):
    position = edited("splendor", "points = 5", 'points = 5\ncards = ["blue 3: 6 blue"]')
    assert len(position.players[0].cards) == 7
    assert "6 unlisted cards" in position.notes[0]


def test_a_solver_that_runs_out_of_time_does_not_call_the_position_impossible(edited, monkeypatch):
    monkeypatch.setattr("splendor_sim.notation.guessed_cards._SECONDS", 0)
    with pytest.raises(RunError, match=r"took over 0 s; the position may still be possible"):
        edited("splendor")


def test_a_noble_can_be_merely_counted(edited):
    position = edited(
        "splendor",
        *(', "4 blue, 4 green"', "", MY_BONUSES, 'bonuses = "4 blue, 4 green"\nnobles = 1'),
    )
    assert (position.players[0].prizes, position.totals(0).points) == ((2,), 5)


def test_a_joker_counts_for_its_colour(edited):
    cards = f'cards = ["red 1: 2 white, 3 blue", "{JOKER} as Ruby"]'
    totals = edited("duel", MY_DUEL_TOTALS, cards).totals(0)
    assert (totals.points, totals.crowns, totals.bonuses["red"]) == (1, 1, 2)


def test_a_short_row_means_that_the_players_own_the_rest_of_its_deck(edited):
    many = 'bonuses = "4 white, 4 blue, 4 green, 4 red, 4 black"'
    position = edited(
        "splendor",
        *(MY_BONUSES, many, 'bonuses = "2 green, 3 red, 2 black"', many),
        *(', "red: 3 white"', "", "turn = 16", "turn = 30"),
    )
    assert position.deck_size(1) == 0


def test_house_rules_and_components_beside_the_file(edited, tmp_path):
    cards = export_components("cards") + "90,1,red,9,1,0,0,0,0\n"
    (tmp_path / "mine.csv").write_text(cards, encoding="utf-8")
    settings = '[rules]\ngems = 9\n[components]\ncards = "mine.csv"\n[market]'
    position = edited("splendor", "[market]", settings, "red: 3 white", "red 9: 1 white")
    assert (position.market[0][3], position.spare["red"]) == (90, 6)


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ("3 red, 2 white", "5 red, 2 white", 21, "too many red tokens: Opponent has 5, and .* 4"),
        ("1 gold", "4 gold, 2 white", 14, "Me has 11 tokens, but the limit is 10"),
        ("1 gold", "1 pearl", 14, "unknown colour 'pearl'"),
        ("green 2: 5 green", "red 2: 5 black", 17, "is there twice, also on line 8"),
        ("blue: 3 black", "red 3: 6 red", 9, '"red 3: 6 red" is of level 2, not level 1'),
        (', "white 2: 5 red"', "", 8, "level 2 shows 3 cards, but shows 4 until its deck"),
        ('"red: 3 white"', '"red: 3 white", 0', 9, "shows 5 cards, but has only 4 places"),
        ('["level 3"]', str(["level 3"] * 4), 24, "4 reserved cards, but the limit is 3"),
        ('["level 3"]', '["level 4"]', 24, "level must be a whole number from 1 to 3"),
        ("green 2: 5 green", "level 2", 17, "knows their own cards"),
        ("points = 5", "points = 15", 16, "the game is over: Me has 15 points"),
        ("points = 6", "points = 15", 23, "the game is over: Opponent has 15 points"),
        (MY_BONUSES, 'bonuses = "1 white"', 16, "allow from 0 to 4 points, and 5 can't be made"),
        (MY_BONUSES, 'bonuses = "19 white"', 15, r"no choice .* bonuses \(19 white\)"),
        (MY_BONUSES, "cards = [0]", 16, "Me's points come to 0, not 5"),
        ("points = 5", "points = 5\nnobles = 1", 17, "bonuses don't earn 1 noble"),
        ("points = 5", 'points = 5\nnobles = ["4 green 4 red"]', 4, "3 on the table and 1 with"),
        (', "4 blue, 4 green"', "", 4, "2 on the table and 0 with the players, but 3 are dealt"),
        ("turn = 16", "turn = 1.000", 3, "may be a decimal or 1000"),
        ("turn = 16", "turn = 5", 3, "Me can't have got 8 cards in 4 turns"),
        ("turn = 16", "turn = 101", 3, "the game is over: 200 turns"),
        ("turn = 16", "turn = 16\npasses = 2", 4, "everybody has had to pass"),
        ("to_move = true", "", 11, "exactly one"),
        ("to_move = true", 'to_move = "no"', 13, "must be true or false"),
        ("points = 5", "pionts = 5", 16, "unknown key 'pionts'; did you mean 'points'"),
        ("points = 5", "crowns = 5", 16, "crowns belongs to Splendor Duel"),
        ("points = 5", "turn = 5", 16, "put turn at the top"),
        ("turn = 16", 'bank = "2 red"', 3, "leave out the bank"),
        ("turn = 16", "format = 2", 3, "a newer version may read it"),
        ("turn = 16", "rules = { gem = 3 }", 3, "unknown house rule 'gem'; did you mean 'gems'"),
        ("turn = 16", "components = { cards = 3 }", 3, "cards"),
        ('"splendor"', '"splendour"', 2, "did you mean 'splendor'"),
    ],
)
def test_impossible_splendor(edited, old, new, line, reason):
    with pytest.raises(InputError, match=rf"table\.toml, line {line}\b.*{reason}"):
        edited("splendor", old, new)


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ('". . . . ."', '"K . . . ."', 6, "too many black tokens: Me has 2, the board has 3"),
        ('". . . . ."', '". . . ."', 6, "row 1 of the board.* has 4 cells"),
        ('". . . . ."', '". . . . Z"', 6, "has 'Z'; use W white"),
        ('  ". . . . .",\n', "", 6, "must be 5 rows"),
        ("privileges = 1", "privileges = 3", 23, "4 privileges, but there are only 3"),
        ('royals = ["steal"]', "", 19, "3 crowns, and so 1 royal, but `royals` lists 0"),
        ("crowns = 3", "crowns = 2", 27, "2 crowns, and so 0 royals, but `royals` lists 1"),
        ('["steal"]', "1", 27, r"list the royals in \[brackets\]"),
        ('["steal"]', '["steal", "steal"]', 27, "is there twice"),
        (MY_DUEL_TOTALS, f'cards = ["{JOKER}"]', 24, 'with its colour, such as "as red"'),
        (MY_DUEL_TOTALS, f'cards = ["{JOKER} as red"]', 24, "no red card for it"),
        (MY_DUEL_TOTALS, 'cards = ["0 as red"]', 24, "is no joker"),
        (MY_DUEL_TOTALS, "cards = [55, 54, 32, 4]", 19, "has won with 10 white points"),
        ("turn = 14", "turn = 14\nrules = { target_crowns = 3 }", 27, "has won with 3 crowns"),
        ("turn = 14", "turn = 14\nrules = { target_points = 6 }", 26, "has won with 6 points"),
        ("4 white, 1 blue", "4 red", 33, "no choice .* with those crowns and colour_points"),
        ("turn = 14", 'royals = ["3"]', 3, "royals is said of one player"),
        ('game = "duel"', "", 6, "board belongs to Splendor Duel"),
        ('reserved = ["level 2"]', "[[player]]", 19, "exactly 2 players, not 3"),
    ],
)
def test_impossible_duel(edited, old, new, line, reason):
    with pytest.raises(InputError, match=rf"table\.toml, line {line}\b.*{reason}"):
        edited("duel", old, new)


def test_the_example_in_the_manual(tmp_path):
    manual = (EXAMPLES.parents[1] / "docs" / "positions.md").read_text(encoding="utf-8")
    (tmp_path / "table.toml").write_text(manual.split("```toml")[1].split("```")[0], "utf-8")
    position = read_position(tmp_path / "table.toml")
    assert [position.totals(seat).points for seat in (0, 1)] == [2, 1]


def test_numbers_too_large_for_the_engine_are_refused(edited):
    last_round = ("to_move = true\n", "", 'name = "Opponent"', "to_move = true")
    short = ("turn = 16", "turn = 60\nrules.target_points = 5\npasses = 200")
    with pytest.raises(InputError, match="everybody has had to pass"):
        edited("splendor", *last_round, *short, "points = 6", "points = 4", '["level 3"]', "[]")
    cards = [row["id"] for row in make_variant("splendor", 2).components("cards")]
    position = edited("splendor")
    rich = replace(position.players[0], cards=tuple(Owned(card, "red") for card in cards))
    reasons = [fault.reason for fault in faults(replace(position, players=(rich, rich), seat=1))]
    assert "Me has 140 points, but the limit is 127" in reasons
