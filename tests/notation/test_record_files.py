import json

import pytest

from splendor_sim import InputError, records
from splendor_sim.notation.record_files import select
from tests.playing import play


@pytest.fixture(scope="module")
def games():
    short = {"rules": {"max_turns": 12}}
    both = [
        play(game, ["greedy", "random"], 1, **short).records[0] for game in ("splendor", "duel")
    ]
    return [both[0] | {"strategies": ["café", "=1|2"]}, both[1] | {"number": 5}]


def lines(games, **options):
    return "".join(json.dumps(game, ensure_ascii=False, **options) + "\n" for game in games)


def read(tmp_path, content, *wanted):
    path = tmp_path / "games.jsonl"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(records(path, *wanted))


SAVED = {
    "lines": lines,
    "byte-order marks": lambda games: "".join("\ufeff" + lines([game]) for game in games),
    "CRLF and blank lines": lambda games: lines(games).replace("\n", "\r\n\r\n"),
    "UTF-16": lambda games: lines(games).encode("utf-16"),
    "Windows-1252": lambda games: lines(games).encode("cp1252"),
    "indented": lambda games: lines(games, indent=2, sort_keys=True),
    "an array": lambda games: json.dumps(games, indent=1),
    "floats": lambda games: lines(json.loads(json.dumps(games), parse_int=float)),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_file_may_be_saved_in_many_ways(tmp_path, games, save):
    assert lines(read(tmp_path, save(games)), sort_keys=True) == lines(games, sort_keys=True)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "there are no games"),
        ("[]", "there are no games"),
        ('{"format": 1, "game"', "line 1, column 21: not JSON: it is cut short"),
        ("\n\nid,level", "line 3, column 1: not JSON"),
        ('{"games": 5}', "line 1: this is not a game record"),
        ("17", "this is not a game record"),
        ('{"format": 1}', "line 1: game 0, layout: 'game' is missing"),
        ('{"format": 1, "number": [3]}', r"\[3\] is not a game's number"),
        pytest.param('{"a":' * 200_000, "nested too deeply", id="deep"),
        pytest.param('{"format": ' + "9" * 9000 + "}", "a number is far too long", id="long"),
        (b"PK\x03\x04", "archive"),
    ],
)
def test_other_files_get_one_line(tmp_path, content, words):
    with pytest.raises(InputError, match=words) as caught:
        read(tmp_path, content)
    assert "games.jsonl" in str(caught.value)
    assert "\n" not in str(caught.value)


def test_games_are_picked_by_their_numbers(tmp_path, games):
    broken = games[0] | {"number": 9, "turns": []}
    assert read(tmp_path, lines([*games, broken]), "1-8") == [games[1]]
    with pytest.raises(InputError, match=r"has no game with the number 1$"):
        read(tmp_path, lines(games), 1)
    unnumbered = lines(game | {"number": None} for game in games)
    assert read(tmp_path, unnumbered, 1) == [games[1] | {"number": 1}]


@pytest.mark.parametrize(
    ("games", "numbers"),
    [
        (17, [17]),
        ("0", [0]),
        ("3-5", [3, 4, 5]),
        ("9, 2-4,3,1_000", [2, 3, 4, 9, 1000]),
        (range(2, 7, 2), [2, 4, 6]),
    ],
)
def test_selections(games, numbers):
    selection = select(games)
    assert [number for number in range(1100) if number in selection] == numbers
    assert selection.count == len(numbers)


@pytest.mark.parametrize("games", ["", "x", "5-2", "-1", "1-", "0-1,000", "1.5", "9" * 99, -1, []])
def test_bad_selections(games):
    with pytest.raises(InputError, match="game"):
        select(games)


@pytest.mark.parametrize("blank", [False, "", [], None])
def test_keys_that_say_nothing_are_dropped(tmp_path, games, blank):
    blanks = dict.fromkeys(("noble", "royal", "revealed", "card", "stolen"), blank)
    padded = [game | {"turns": [blanks | turn for turn in game["turns"]]} for game in games]
    assert read(tmp_path, lines(padded)) == games


def test_a_missing_format_is_the_first(tmp_path, games):
    bare = [{key: value for key, value in game.items() if key != "format"} for game in games]
    assert read(tmp_path, lines(bare)) == games
