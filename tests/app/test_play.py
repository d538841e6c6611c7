"""`play`, with the person's lines on standard input."""

import io
import json
import re

import pytest

import splendor_sim
from splendor_sim.errors import RunError
from splendor_sim.notation.checking import positions_of
from splendor_sim.notation.position import cards_by_id
from splendor_sim.notation.typed_games import written_games
from splendor_sim.notation.wording import printed_name
from splendor_sim.variants.variant import make_variant
from tests.players.test_bots import BLIND, Remembering
from tests.players.test_programs import EXAMPLE, command
from tests.playing import play


@pytest.fixture
def typing(monkeypatch, tmp_path):
    """`typing(lines, *arguments)` plays, by default with seed 0, and gives the record."""
    monkeypatch.chdir(tmp_path)

    def played(lines, *arguments, **options):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return splendor_sim.play(*arguments, **{"seed": 0, "jobs": 1} | options)

    return played


def typed_lines(record, seat):
    """A seat's moves, with each choice on a line of its own, and nothing about the draws."""
    cards = cards_by_id(make_variant(record["game"], len(record["strategies"])))
    moves = re.findall(r"^\d+\. (?:\w+: )?(.*)", next(written_games([record])), re.MULTILINE)
    for turn, move in zip(record["turns"], moves, strict=True):
        for clause in re.split(r"; (?!pay)", move) if turn["seat"] == seat else ():
            if clause.startswith("reserve blind"):
                yield f"reserve level {cards[turn['card']]['level']}"
            elif not clause.startswith("new"):
                yield "replenish" if clause.startswith("replenish") else clause


def without_rules(record):
    return [{key: turn[key] for key in turn if key != "rule"} for turn in record["turns"]]


@pytest.mark.parametrize(
    ("game", "against", "seat", "rules"),
    [
        ("splendor", ["expert-1", "greedy"], 1, {"target_points": 9, "starting_gems": [0, 1, 2]}),
        ("splendor", ["greedy"], 0, {"target_points": 6, "face_up": [2, 6, 5]}),
        ("duel", ["greedy"], 0, {}),
        ("duel", ["search:rollouts=16"], 1, {"max_turns": 8}),
        ("duel", ["master:think=64"], 1, {"max_turns": 8}),
        ("splendor", [Remembering], 0, {"max_turns": 8}),
        ("splendor", ["mine=" + command(EXAMPLE.as_posix())], 1, {"max_turns": 8}),
    ],
)
def test_a_typed_game_is_the_game_of_a_run(typing, capsys, game, against, seat, rules):
    members = [*against[:seat], "random", *against[seat:]]
    (wanted,) = play(game, members, [4], rules=rules, seatings=[0]).records
    lines = list(typed_lines(wanted, seat))
    record = typing(lines, against, "game.json", game=game, seat=seat, deal=4, rules=rules)
    assert "Refused" not in capsys.readouterr().out
    assert (without_rules(record), record["result"]) == (without_rules(wanted), wanted["result"])
    assert list(splendor_sim.records("game.json")) == [record]


def test_a_refused_move_changes_nothing_and_undo_takes_a_move_back(typing, capsys):
    plain = typing(["take wbg", "take 2 black"], "greedy")
    noisy = [
        "undo",
        "take 3 red",
        "nonsense",
        "",
        "\u200bHELP",
        "take\xa0w\u2060bg",
        "reserve level 1",
        "undo",
    ]
    assert typing([*noisy, "table", "take 2 black", "quit", "take wbg"], "greedy") == plain
    said = capsys.readouterr().out
    assert "nothing to undo" in said and "(rule S8)" in said and "Back to move 3." in said
    assert len(plain["turns"]) == 4 and "result" not in plain
    assert len(list(splendor_sim.records("runs/splendor-played-2.json"))) == 1


def test_a_misspelt_move_is_not_taken_for_colours(typing, capsys):
    record = typing(["tkae wbg", "resrve level 1", "blue red black"], "greedy")
    assert re.findall(r"unknown move '\w+'; did you mean '(\w+)'", capsys.readouterr().out) == [
        "take",
        "reserve",
    ]
    assert record["turns"][0]["tokens"] == {"blue": 1, "red": 1, "black": 1}


def test_half_a_move_can_be_undone_and_does_not_count(typing, capsys):
    options = {"game": "duel", "seat": 1}
    plain = typing(["take a1", "resign"], "random", **options)
    lines = ["reserve level 1", "undo", "take a1", "reserve level 1", "resign"]
    assert typing(lines, "random", "game.txt", **options) == plain
    assert "Which gold" in capsys.readouterr().out
    (saved,) = splendor_sim.records("game.txt")
    assert saved["result"] == {"ending": "resigned", "points": [0, 0], "winners": [0]}


def test_neither_the_screen_nor_the_record_shows_a_blind_card(typing, capsys):
    (whole,) = play("splendor", [BLIND, "greedy"], 1, seatings=[0]).records
    hidden = cards_by_id(make_variant("splendor", 2))[whole["turns"][0]["card"]]
    record = typing(["reserve level 3"], [BLIND], seat=1)
    said = capsys.readouterr().out
    assert "card" not in record["turns"][0] and "card" in record["turns"][1]
    assert printed_name(hidden) not in said and said.count("which is") == 1
    assert f"a level {hidden['level']} card, face down" in said and "Your reserve" in said


def test_the_hints_are_advice_and_can_be_typed(typing, capsys):
    typing(["hint"], "greedy", "first.json")
    hinted = re.findall(r"^ *(\d+)%  (.*)", capsys.readouterr().out, re.MULTILINE)
    best = splendor_sim.advise("first.json", jobs=1).moves[0]
    assert len(hinted) == 3 and int(hinted[0][0]) == round(100 * best.rate)
    played = typing([hinted[0][1]], "greedy")["turns"][0]
    assert played.items() >= best.move.items()
    typing(["reserve level 1", "hint"], "greedy", game="duel")
    assert "master would choose: take gold" in capsys.readouterr().out


def test_the_record_is_saved_when_an_opponent_fails_or_the_person_interrupts(typing, monkeypatch):
    with pytest.raises(RunError, match="lambda: game 0, turn 1: it raised ZeroDivisionError"):
        typing(["take wbg"], lambda game: 1 / 0, "failed.json")
    answers = iter(["take wbg"])

    def interrupt(prompt):
        for answer in answers:
            return answer
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    with pytest.raises(KeyboardInterrupt):
        typing([], "greedy", "stopped.json")
    for name, turns in (("failed.json", 1), ("stopped.json", 2)):
        assert len(next(splendor_sim.records(name))["turns"]) == turns


@pytest.mark.parametrize("out", [None, "game.json"])
def test_two_games_at_once_each_keep_their_record(typing, monkeypatch, tmp_path, out):
    def play_another_game_meanwhile(prompt):
        monkeypatch.setattr("builtins.input", lambda prompt: "quit")
        typing([], "greedy", out, name="Bob", force=True)
        return "take wbg"

    monkeypatch.setattr("builtins.input", play_another_game_meanwhile)
    typing([], "greedy", out, name="Ann")
    saved = [next(splendor_sim.records(path)) for path in tmp_path.rglob("*.json")]
    assert sorted((each["strategies"][0], len(each["turns"])) for each in saved) == [
        ("Ann", 2),
        ("Bob", 0),
    ]


def test_the_table_has_the_cards_of_face_up(typing, capsys):
    typing([], "greedy", rules={"face_up": [1, 6, 3]})
    rows = re.split(r"^Level \d", capsys.readouterr().out, flags=re.MULTILINE)[1:]
    assert [row.count("#") for row in rows] == [3, 6, 1]


def test_the_command(cli, monkeypatch, tmp_path):
    out = tmp_path / "game.json"
    typed = b"\xef\xbb\xbftake wbg\r\n\xff\r\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed), "utf-8"))
    finished = cli("play", "random", "--name", "[b]Zoë", "-o", out)
    assert finished.exit_code == 0 and f"Wrote {out}" in finished.stderr
    record, seed = json.loads(out.read_bytes()), re.search(r"seed is (\d+)", finished.stdout)[1]
    assert record["setup"] == splendor_sim.new_game(seed=int(seed)).record()["setup"]
    assert "1. [b]Zoë: Take 1 white" in finished.stdout and len(record["turns"]) == 2
    for arguments, message in [
        (("-o", out), "already exists"),
        (("-o", tmp_path / "mine.toml"), "a record cannot go in a .toml file"),
        (("--seat", 2), "the seat must be a whole number from 0 to 1"),
        (("random", "--game", "duel"), "2 players"),
    ]:
        refused = cli("play", "random", *arguments)
        assert refused.exit_code == 2 and message in refused.stderr
    assert json.loads(out.read_bytes()) == record


def test_a_game_goes_on_from_any_move_of_a_record_or_from_a_position(typing, cli, tmp_path):
    (whole,) = play("splendor", ["greedy", "random"], 1, seatings=[0]).records
    (tmp_path / "old.json").write_text(json.dumps(whole))
    record = typing(["reserve level 3"], "greedy", source="old.json", move=2)
    assert record["strategies"] == ["greedy", "Human"] and record["setup"] == whole["setup"]
    assert without_rules(record)[0] == without_rules(whole)[0] and len(record["turns"]) == 3
    assert record["turns"][1]["blind"]
    splendor_sim.replay(whole, format="position", move=9, out="table.toml")
    from_position = typing([], "greedy", source="table.toml")
    assert positions_of(from_position)[0].market == positions_of(whole)[8].market
    for arguments, message in [
        (("--from", "old.json"), "say which move"),
        (("--from", "old.json", "--move", 999), "the move number in this game"),
        (("--from", "table.toml", "--rule", "gold=3"), "--from sets"),
        (("--from", "table.toml", "random", "greedy"), "name 1 opponent or none"),
        (("--move", 3), "need --from"),
    ]:
        refused = cli("play", *arguments)
        assert refused.exit_code == 2 and message in refused.stderr
