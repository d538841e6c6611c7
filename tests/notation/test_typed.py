"""The short notation: what is written reads back, and what people type is understood or refused."""

import json
import random
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import splendor_sim
from splendor_sim import InputError
from splendor_sim.engine.stepping import SteppedGames
from splendor_sim.notation import notation_of
from splendor_sim.notation.checking import decisions_of
from splendor_sim.notation.turns import Turn
from splendor_sim.notation.typed_games import LineError, records_of, typed_games, written_games
from splendor_sim.notation.typed_moves import typed_actions
from splendor_sim.notation.wording import printed_name
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant
from tests.notation.test_checking import with_levels_only, without_result
from tests.playing import TABLES, play
from tests.reference.scenarios import LEGAL
from tests.seeded import seeded

ROOT = Path(__file__).parents[2]
EXAMPLES = {game: ROOT / "examples" / "records" / f"{game}.txt" for game in GAME_NAMES}
TEXTS = {game: path.read_text(encoding="utf-8") for game, path in EXAMPLES.items()}


def read(text):
    return records_of(typed_games(text))


def edited(game, old, new):
    assert old in TEXTS[game]
    (record,) = read(TEXTS[game].replace(old, new, 1))
    return record


def assert_reads_back(records):
    texts = list(written_games(records))
    assert read("".join(texts)) == records
    return "".join(texts)


@pytest.mark.parametrize(
    ("game", "players", "rules"),
    [
        *((game, players, {}) for game, players in TABLES),
        ("splendor", 2, {"gems": 1, "gold": 0, "nobles": 0, "stalemate": "draw"}),
        ("splendor", 3, {"starting_gems": [0, 1, 2], "starting_gold": [1, 0, 0], "max_turns": 9}),
        ("splendor", 2, {"face_up": [6, 1, 3]}),
        ("duel", 2, {"starting_gems": [0, 2], "starting_points": [3, 0], "token_limit": 6}),
    ],
    ids=str,
)
def test_written_games_read_back(game, players, rules):
    assert_reads_back(play(game, ["random"] * players, 8, rules=rules, seatings=[0]).records)


def test_the_hand_built_games_read_back_with_their_own_components():
    for record in (decisions_of(scenario.record).record for scenario in LEGAL):
        (again,) = read(*written_games([record]))
        assert decisions_of(again).actions.tolist() == decisions_of(record).actions.tolist()
        assert again["result"] == record["result"]


def test_a_game_from_a_position_reads_back(tmp_path):
    position = ROOT / "examples" / "positions" / "duel.toml"
    run = splendor_sim.simulate(["random", "b=random"], 2, position=position, out=tmp_path / "run")
    assert_reads_back(list(splendor_sim.records(run)))


@pytest.mark.parametrize("game", GAME_NAMES)
def test_blind_cards_in_progress_and_resigned_games_read_back(game):
    whole = play(game, ["random"] * 2, 6, seatings=[0]).records
    begun = [with_levels_only(without_result(record, 30)) for record in whole]
    begun[0]["result"] = {"ending": "resigned", "winners": [1]}
    records = [decisions_of(record).record for record in begun]
    for turn in (turn for record in records for turn in record["turns"] if "card" in turn):
        turn.pop("level", None)
    text = assert_reads_back(records)
    assert "reserve level" in text and "seat 0 resigns" in text


@pytest.mark.parametrize(
    "names",
    [
        ["take", "a, b"],
        ["x:y=1,z=2", 'say "#1"'],
        ["", "a\nb\x1b"],
        ["Jo and Al", "Board"],
        "Aa",
        ["a\xa0b", "c\ufe0f\u3164"],
    ],
)
def test_any_names_read_back(names):
    record = play("splendor", ["random"] * 2, 1, rules={"max_turns": 4}).records[0]
    assert "\x1b" not in assert_reads_back([record | {"strategies": list(names)}])


def test_obvious_choices_are_not_written():
    records = play("splendor", ["greedy", "engine"], 10).records
    text, turns = "".join(written_games(records)), [t for each in records for t in each["turns"]]
    assert "pay" not in text and any("gold" in turn.get("paid", ()) for turn in turns)
    assert text.count("; noble") < sum("noble" in turn for turn in turns) / 2


def test_what_a_person_cannot_know_is_learned_or_left_open():
    (record,) = read(TEXTS["splendor"])
    first, bought, second = (record["turns"][index] for index in (3, 7, 9))
    assert first == {"seat": 1, "action": "reserve", "card": bought["card"], "blind": True}
    assert bought["paid"] == {"black": 2, "gold": 1}
    assert second == {"seat": 1, "action": "reserve", "blind": True, "level": 2}
    assert "result" not in record


@pytest.mark.parametrize(
    ("game", "old", "new"),
    [
        *(
            ("splendor", "Ann: take 2 red", line)
            for line in (
                *("take rr", "1. Ann takes two rubies.", "1) a: TAKE 2R", "- ann, take: red x2"),
                *("seat 0 took red and red", "1\tAnn\ttake 2\N{NO-BREAK SPACE}red"),
            )
        ),
        *(
            ("splendor", "reserve level 1", words)
            for words in (
                *("res l1", "reserve 1", "reserves the top card of deck 1", "reserve blind 1"),
                *("reserve a level 1 card face down", "reserve level 1 and take a gold"),
                "reserve blind blue: 3 black, with 1 gold",
            )
        ),
        *(
            ("splendor", "buy green: 1b 2r 2k; new white 1: 4 green", words)
            for words in (
                "buys Emerald: 1 sapphire, 2 rubies, 2 onyx -> white 1: 4 green",
                "buy 1b2r2k new 4g",
                "buy green; new white 1: 4 green",
                "bought level 1 green, paying b rr kk, then revealed white 1 4 green",
                "buy green 0\n  new white, 1 point: 4 green",
            )
        ),
        ("splendor", "buy blue: 3 black", "buy 3k from the reserve; pay kk$"),
        ("splendor", "reserve black 4", "reserve 7r"),
        ("splendor", "reserve black 4", "reserve 4 points black"),
        ("splendor", "level 2:", "level  2:"),
        ("splendor", "players: Ann, Bob", "Game: Splendor\nformat = 1\nPlayers Ann vs. Bob"),
        ("splendor", "level 2: red 1: 2w 2r 3k / ", "Level_2\n- red 1: 2w 2r 3k\n\n"),
        ("splendor", "/ green 2: 5 green", ", green 2: 5 green"),
        ("splendor", "nobles: 3 green, 3 red, 3 black /", 'nobles = ["3g 3r 3k"]\n'),
        ("splendor", "players:", "game: splendor\ncities: Oslo, Rome\npost: by mail\nplayers:"),
        ("duel", "game: duel\n", "game: duel\nOrient 1 was still in its box\n"),
        ("duel", "game: duel\n", ""),
        ("duel", "game: duel", "game: Splendor Duel"),
        (
            "duel",
            "\n  W $ W B P\n  B B K R B\n  R K R G P\n  R G W G $\n",
            "wywbp uukru rkrgp rgwgy",
        ),
        ("duel", "/ red, take token: 2b 2g", "\nred, take token: 2b 2g"),
        ("duel", "take c1 d1 e1", "take E1, D1 and C1"),
        ("duel", "take c1 d1 e1", "take white (c1), blue (d1) and pearl (e1)"),
        ("duel", "take c1 d1 e1", "take white blue pearl"),
        ("duel", "take a2-c4", "take c4 to a2"),
        ("duel", "take a2-c4", "take a2b3c4"),
        (
            "duel",
            "privilege d5; buy red: 2b 2g",
            "spends a privilege on green (d5)\nbuy red: 2b 2g",
        ),
        ("duel", "buy red: 2b 2g;", "buy red, take token: 2b 2g take a3"),
        ("duel", "GWBKBGGB", "green, white, blue, black, blue, green, green, blue"),
        ("duel", "GWBKBGGB; ", "W$... / .BGGB / .KGG. / .BWB$ / ....$\n"),
        ("duel", "GWBKBGGB; ", "\nW$...\n.BGGB\n.KGG.\n.BWB$\n....$\n"),
        ("duel", "; gold e5", " with e5"),
    ],
)
def test_other_ways_to_type_the_same_game(game, old, new):
    assert [edited(game, old, new)] == read(TEXTS[game])


@pytest.mark.parametrize(
    ("game", "old", "new", "refusal"),
    [
        ("splendor", "take 2 red", "take 3 red", r"line 8: takes 3 red, .* \(rule S8\)"),
        ("splendor", "take 2 red", "take 2 rde", "line 8: take.* did you mean 'red'"),
        ("splendor", "take 2 red", "tkae 2 red", "line 8: "),
        ("splendor", "take wrk", "tkae wrk", "line 10: 'Ann: tkae wrk' is not a move"),
        ("splendor", "Ann: take wrk\n", "", r"line 10: Ann is to play, not Bob \(rule S1\)"),
        ("splendor", "Ann: take wrk", "Cy: take wrk", "line 10: 'Cy' is neither a keyword nor"),
        ("splendor", "take wrk", "take wrk buy 3k", r"line 10: a move has one action.*S6"),
        ("splendor", "take wrk", "take wrk; return r", "line 10: .*fewer than 10 tokens.*S15"),
        ("splendor", "take wrk", "take wrk; noble 4w 4b", "line 10: the move has `noble`.*S16"),
        ("splendor", "take wrk", "take wrk; royal 3", "line 10: `royal` has no place"),
        ("splendor", "take wrk", "pass", "line 10: passes although .*S17"),
        ("splendor", "take wrk", "buy black 4", 'cannot afford the card "black 4: 7 red".*S13'),
        ("splendor", "take wrk", "reserve green 2", "line 10: reserve: 'green 2' fits 2 cards"),
        (
            "splendor",
            "take wrk",
            "reserve 4 black",
            "line 10: .*4 black. is reserved, but is not face up",
        ),
        ("splendor", "take wrk", "reserve 1r", "line 10: reserve: no card is '1 red'"),
        ("splendor", "take wrk", "buy 9 red", "line 10: buy: no card is .*did you mean"),
        ("splendor", "take wrk", "reserve level 4", "line 10: there is no level 4"),
        ("splendor", "take wrk", "reserve orient 2", "line 10: this game has no Orient decks"),
        ("splendor", "level 2:", "orient 1: gold\nlevel 2:", "line 5: this game has no `orient 1`"),
        ("splendor", "; new white 1: 4 green", "", r"line 14: .*as in `new red 2.*S14"),
        ("splendor", "new white 1: 4 green", "new 5g", "line 14: .* is not in deck 1.*S14"),
        ("splendor", "buy blue: 3 black", "buy red 2: 5 black", "line 15: .*neither face up.*S11"),
        ("splendor", "buy blue: 3 black", "buy 3k pay nothing", "line 15: pays nothing.*S13"),
        ("splendor", "Ann: take wrk", "resign", "line 11: the game was resigned on line 10"),
        ("splendor", " / green 2: 5 green", "", r"line 5: `level 2:` must list 4 cards.*S3"),
        ("splendor", "green 2: 5 green", "7 red", "line 5: .* is of level 3.*S3"),
        ("splendor", "green 2: 5 green", "5b 3g", "line 5: .* is there twice.*S3"),
        ("splendor", " / 4 white, 4 blue", "", "line 3: 3 nobles must be listed.*S4"),
        ("splendor", "Ann, Bob", "A, B, C, D, E", "line 2: Splendor is for 2 to 4 players"),
        ("splendor", "Bob\n", "Bob\nrules: target_points=0\n", "line 3: .*target_points"),
        ("splendor", "Bob\n", "Bob\nrules: to twenty\n", "line 3: write house rules as"),
        ("splendor", "Bob\n", "Bob\nformat: 2\n", "line 3: the format is 2"),
        ("splendor", "Bob\n", 'Bob\ncomponents: {"cards": "x.csv"}\n', "line 3: .*lists of rows"),
        ("duel", "game: duel", "game: splendor", "line 4: Splendor has no `board`"),
        ("duel", "W $ W B P", "W $ W B W", "line 4: the board must hold each .*D5"),
        ("duel", "take a2-c4", "take a2 c4", "line 15: the cells a2 c4 are not a line.*D11"),
        ("duel", "take a2-c4", "take red a2", "line 15: the board has blue at a2, not 1 red"),
        ("duel", "take a2-c4", "take red", "line 15: 1 red may be d2 or a3 or c3 or a4; say"),
        ("duel", "take a2-c4", "take a2; privilege a3", "line 15: `privilege` must come.*D7"),
        ("duel", "take a2-c4", "replenish W; take a2", "line 15: .* an empty bag.*D9"),
        ("duel", "GWBKBGGB", "GWBKBGGG", "line 22: replenishes with .* but the bag has.*D9"),
        ("duel", " GWBKBGGB", "", "line 22: say which tokens were drawn.*D9"),
        ("duel", "GWBKBGGB", "W$B../.BGG./.KGB./.BW.$/....$", "line 22: c1 must hold nothing"),
        ("duel", "; gold e5", "", "line 23: a reserve takes one gold; .*`gold c3`.*D13"),
    ],
)
def test_a_refusal_names_the_line_and_the_rule(game, old, new, refusal):
    fault = edited(game, old, new)
    assert isinstance(fault, LineError)
    assert re.search(refusal, str(fault)), str(fault)


@pytest.mark.parametrize("game", GAME_NAMES)
def test_any_space_or_invisible_mark_reads_as_it_looks(game, tmp_path):
    spaces, marks = (
        "\t\xa0\u2003\u2009\u202f\u3000",
        "\xad\u200b\u200d\u200e\u2060\u2068\ufe0f\ufeff",
    )
    texts = [TEXTS[game].replace(" ", space) for space in spaces]
    texts += [mark + mark.join(TEXTS[game]) for mark in marks]
    texts += [TEXTS[game].replace("\n", "\u2028")]
    (wanted,) = read(TEXTS[game])
    for text in texts:
        (tmp_path / "game.txt").write_text(text, encoding="utf-8")
        assert list(splendor_sim.records(tmp_path / "game.txt")) == [wanted], ascii(text[:30])


def test_a_name_keeps_the_joiners_that_shape_it():
    name = "\U0001f469\u200d\U0001f52c"
    (record,) = read(TEXTS["splendor"].replace("Ann", name))
    assert record["strategies"] == [name, "Bob"]


@pytest.mark.parametrize(
    ("typed", "card"),
    [("3r", "green: 3 red"), ("3 red", "green: 3 red"), ("red 3", "red 3: 6 red")],
)
def test_a_number_before_a_colour_is_a_cost(typed, card):
    begun = TEXTS["splendor"].partition("Ann: take")[0].replace("green 2: 5 green", "6r")
    (record,) = read(begun.replace("white: 3w 1b 1k", "3r") + f"reserve {typed}\nresign")
    cards = make_variant("splendor", 2).components("cards")
    assert printed_name(cards[record["turns"][0]["card"]]) == card


@pytest.mark.parametrize(("line", "winners"), [("resigns", [1]), ("11. Bob resigned", [0])])
def test_either_player_may_resign(line, winners):
    (record,) = read(TEXTS["splendor"] + line)
    assert record["result"] == {"ending": "resigned", "points": [0, 0], "winners": winners}


WORDS = sorted({*" ".join(TEXTS.values()).split(), "\n", "as", "royal", "steal", "noble", "pay"})


@pytest.mark.parametrize("game", GAME_NAMES)
@given(chance=st.randoms(use_true_random=False), word=st.sampled_from(WORDS) | st.text(max_size=5))
@seeded(80)
def test_any_slip_is_accepted_or_gets_one_line(game, chance, word):
    words = TEXTS[game].split(" ")
    place = chance.randrange(len(words))
    words[place : place + chance.randrange(3)] = [word]
    try:
        results = read(" ".join(words))
    except LineError as fault:
        results = [fault]
    for fault in (each for each in results if isinstance(each, LineError)):
        assert re.fullmatch(r"line \d+: .{5,400}", str(fault)) and str(fault).isprintable()


@pytest.mark.parametrize("game", GAME_NAMES)
def test_replay_and_advise_take_a_typed_file(cli, game, tmp_path):
    path = EXAMPLES[game]
    assert cli("replay", path, "--check").stdout == "1 game checked: all legal.\n"
    assert "In progress, after 10 moves." in cli("replay", path).stdout
    assert cli("replay", path, "--format", "csv").stdout.count("\n") == 11
    assert cli("replay", path, "--format", "notation", "-o", tmp_path / "a.txt").exit_code == 0
    assert list(splendor_sim.records(tmp_path / "a.txt")) == read(TEXTS[game])
    (tmp_path / "a.json").write_text(json.dumps(*read(TEXTS[game])))
    quick = ("-n", 1000, "-j", 1, "--format", "json")
    advice = cli("advise", path, *quick).json()
    assert (
        advice["moves"] == cli("advise", tmp_path / "a.json", "--move", 11, *quick).json()["moves"]
    )


def test_each_bad_game_of_a_file_gets_a_line_and_games_are_picked_by_number(cli, tmp_path):
    path, bad = tmp_path / "club.txt", TEXTS["splendor"].replace("take 2 red", "take 3 red")
    path.write_bytes((bad + TEXTS["duel"] + bad).replace("\n", "\r\n").encode("utf-16"))
    finished = cli("replay", path, "--check")
    assert (finished.exit_code, re.findall(r"club.txt, line (\d+)", finished.stderr)) == (
        2,
        ["8", "48"],
    )
    assert cli("replay", path, 1, "--format", "json").json()["game"] == "duel"


@pytest.mark.parametrize("game", GAME_NAMES)
def test_a_stepped_game_takes_each_move_as_it_is_written(game):
    """Half of them whole, and half a clause at a time."""
    variant, chance = make_variant(game, 2), random.Random(0)
    for deal, record in enumerate(play(game, ["random"] * 2, 4, seatings=[0]).records):
        games = SteppedGames(variant, 0, np.array([deal])).deal()
        for move, turn in enumerate(record["turns"], 1):
            told = {**turn, "revealed": None, "replenished": "replenished" in turn}
            if turn.get("blind"):
                told |= {"level": variant.components("cards")[turn["card"]]["level"], "card": None}
            text = notation_of(variant).typed_move(Turn.from_json(variant, told), variant)
            cut = r"(?<=replenish); " if chance.random() < 0.5 else "; (?!pay)"
            for part in re.split(cut, text):
                is_same_turn = games.read("progress.moves")[0] == move and not games.over[0]
                for action in typed_or_nothing(games, part, cut) if is_same_turn else ():
                    games.step(games.lanes, np.array([action]))
        assert games.over[0]
        assert games.read("players.points")[0, :2].tolist() == record["result"]["points"]


def typed_or_nothing(games, part, cut):
    """A clause may come too late, if its choice was obvious and so has been made already."""
    try:
        return typed_actions(games, 0, part)
    except InputError:
        assert "pay" in cut and part.split()[0] in (
            "as",
            "take",
            "gold",
            "steal",
            "royal",
            "return",
        )
        return []


def test_a_typed_move_may_stop_short_and_changes_nothing():
    games = SteppedGames(make_variant("splendor", 2, {"token_limit": 1}), 0, np.array([0])).deal()
    before = games.faults.copy()
    (take,), whole = typed_actions(games, 0, "wbg"), typed_actions(games, 0, "take wbg drop w g")
    assert (whole[0], len(whole), games.faults.tolist()) == (take, 3, before.tolist())
    games.step(games.lanes, np.array([take]))
    assert typed_actions(games, 0, "white") == whole[1:2]
    assert typed_actions(games, 0, "return green white") == whole[1:]
    for text, refusal in [
        ("x" * 1001, "at most 1,000 characters"),
        ("red", r"does not hold \(rule S15\)"),
        ("take rr", r"keeps more than 1 tokens \(rule S15\)"),
        (" ", "type a move"),
    ]:
        with pytest.raises(InputError, match=refusal):
            typed_actions(games, 0, text)


def test_nobody_can_try_out_the_board_before_replenishing():
    made = decisions_of(*read(TEXTS["duel"]))
    game = int(np.searchsorted(made.turns, 8))
    assert typed_actions(made.games, game, "refill") == [made.actions[game]]
    with pytest.raises(InputError, match="once you have seen the board"):
        typed_actions(made.games, game, "replenish; take c3")


def test_nobody_can_ask_whether_a_card_is_in_its_deck():
    games = SteppedGames(make_variant("splendor", 2), 0, np.array([0])).deal()
    with pytest.raises(InputError, match="say only the level"):
        typed_actions(games, 0, "reserve blind 7 red")


def test_no_card_need_be_turned_up_once_the_game_is_over():
    begun = TEXTS["splendor"].partition("; new red 4")[0]
    assert re.search("line 16: the market must be refilled.*S14", str(*read(begun)))
    for text in (f"{begun}\nBob resigns", f"rules: max_turns 9\n{begun}"):
        (record,) = read(text)
        assert (len(record["turns"]), "result" in record) == (9, True)


@pytest.mark.parametrize("format", ["table", "json", "csv", "parquet", "html", "notation"])
def test_a_game_that_has_only_been_set_up(cli, tmp_path, format):
    (tmp_path / "game.txt").write_text(TEXTS["duel"].partition("Ann: take")[0])
    finished = cli("replay", tmp_path / "game.txt", "--format", format, "-o", tmp_path / "out")
    if format == "parquet":
        assert (finished.exit_code, "no move has been made" in finished.stderr) == (2, True)
    else:
        assert (tmp_path / "out").stat().st_size > 300


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("\ntake 2 red", "line 2: a game starts with its set-up"),
        ((ROOT / "examples" / "positions" / "duel.toml").read_text(), "this is a position file"),
        ("players: " + "a " * 10**5, "line 1: `players` is longer than"),
    ],
    ids=["only moves", "position", "long"],
)
def test_other_text_is_refused_for_what_it_is(tmp_path, text, refusal):
    (tmp_path / "game.txt").write_text(text)
    with pytest.raises(InputError, match=refusal):
        splendor_sim.replay(tmp_path / "game.txt")


def test_the_manual_shows_the_example():
    page = (ROOT / "docs" / "records.md").read_text(encoding="utf-8")
    assert read(re.search(r"```text\n(players:.*?)```", page, re.DOTALL)[1]) == read(
        TEXTS["splendor"]
    )
