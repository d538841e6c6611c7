"""Plain bots: how they are given, what they can see, and what a run keeps of them."""

import json
import random
import re
import textwrap
import threading
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

import splendor_sim
from splendor_sim.engine.seats import Ban
from splendor_sim.errors import InputError, RunError
from splendor_sim.language.model import Strategy
from splendor_sim.players.external.batched import function_names
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.matches import log_match, play_match
from splendor_sim.variants.variant import make_variant
from tests.playing import TABLES, assert_as_reference, play, rule_list
from tests.processes import parts, rows
from tests.reference import records as reference

ROOT = Path(__file__).parents[2]
SHORT = {"max_turns": 12}
BLIND = rule_list('[[rule]]\ndo = "reserve_blind"\nwhen = "turn < 3"', "blind")


def first(game):
    return game.legal()[0]


def written(folder, **files):
    """The path of the first file."""
    folder.mkdir(exist_ok=True)
    for name, source in files.items():
        (folder / f"{name}.py").write_text(textwrap.dedent(source), encoding="utf-8")
    return folder / f"{next(iter(files))}.py"


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_random_actions_make_legal_games(game, players):
    chance = np.random.default_rng(0)
    bot = lambda game: chance.choice(game.legal())  # noqa: E731
    assert_as_reference(play(game, [bot, *["greedy"] * (players - 1)], 1, seatings=[0, 1]))


@pytest.mark.parametrize("game", ["splendor", "duel"])
@pytest.mark.parametrize("rival", ["expert", "random", ROOT / "strategies" / "planner.py"])
def test_opponents_play_as_they_do_against_any_other_kind(game, rival):
    everywhere = "def lowest(games): return games.legal.argmax(axis=1)\n"
    batched = Strategy("b", "python", (everywhere + " = ".join([*function_names(game), "lowest"]),))
    rules = {"max_turns": 30}
    ours, theirs = (play(game, [bot, rival], 2, rules=rules).records for bot in (first, batched))
    assert [each["turns"] for each in ours] == [each["turns"] for each in theirs]


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_nothing_hidden_shows_through_the_game_its_copies_or_its_records(game):
    guesses, draws = [], []

    def peek(game):
        record, view, ahead = game.record(), game.view(), game.copy()
        assert record["number"] == 0 and not any(
            "card" in turn for turn in record["turns"] if turn.get("blind") and turn["seat"] == 0
        )
        if game.decision == "action" and view["turns"][0] == 2:
            while ahead.seat == 1:
                ahead.step(ahead.legal()[-1])
            seen = [turn["card"] for turn in ahead.record()["turns"][:1]]
            assert seen[0] == ahead.view()["reserved_ids"][0, 0]
            guesses.append(seen[0])
        if game.decision == "action" and view["turns"][0] == 1:
            blind = next(a for a in game.legal() if "top card of deck 1" in game.describe(a))
            for copy in (game.copy(), game):
                copy.step(blind)
                while copy.seat == 1:
                    copy.step(copy.legal()[0])
                while copy.seat == 0:
                    copy.step(copy.legal()[-1])
            draws.append(game.view()["reserved_ids"][0, 0])
            return blind
        return game.legal()[-1]

    played = play(game, [peek, BLIND], range(5, 29), seatings=[1], rules={"max_turns": 6})
    for seat, foreseen in enumerate((guesses, draws)):
        real = [record["turns"][seat]["card"] for record in played.records]
        assert len(foreseen) == 24 and np.count_nonzero(np.equal(foreseen, real)) < 6


def test_the_record_that_a_bot_sees_is_the_game_so_far():
    seen = []

    def watch(game):
        seen.append(game.record()["turns"])
        return first(game)

    (record,) = play("splendor", [watch, "greedy"], [3], seatings=[1], rules=SHORT).records
    turns = [{k: v for k, v in turn.items() if k != "rule"} for turn in record["turns"]]
    assert len(seen[-1]) == 11 and all(each == turns[: len(each)] for each in seen)


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_a_bots_copies_know_their_own_moves_and_owners(game):
    def look_ahead(game):
        ahead = game.copy()
        for _ in range(3):
            assert ahead.over or ahead.moves() == ahead.record()["turns"]
            assert list(map(len, ahead.owned()["cards"])) == ahead.view()["cards"].tolist()
            ahead = ahead.determinised(1)
            ahead.over or ahead.step(first(ahead))
        assert game.moves() == game.record()["turns"] and game.turn()["seat"] == game.seat
        return first(game)

    (record,) = play(game, [look_ahead, BLIND], 1, seatings=[1], rules={"max_turns": 20}).records
    assert any(turn["action"] == "buy" for turn in record["turns"])


@pytest.mark.parametrize(
    "source",
    [
        "def choose(game): return game.legal()[0]\ndef on_game_end(end): print(json.dumps(end))",
        """class Bot:
            def choose(self, game): return game.legal()[0]
            def on_game_end(self, end): print(json.dumps(end))""",
    ],
)
def test_a_bot_may_be_told_how_each_game_ended(tmp_path, capsys, source):
    bot = written(tmp_path, bot=f"import json\n{source}")
    records = play("splendor", [bot, BLIND], 2, seatings=[1], rules={"max_turns": 4}).records
    told = [json.loads(line) for line in capsys.readouterr().err.splitlines() if line[:1] == "{"]
    assert [each["result"] for each in told] == [each["result"] for each in records]
    for end in told:
        assert end["seat"] == 1 and ["card" in turn for turn in end["moves"]] == [False, True] * 2


class Remembering:
    def __init__(self):
        self.turns, self.seats = [], set()

    def choose(self, game):
        if game.decision == "action":
            self.turns.append(int(game.view()["turns"][0]))
        self.seats.add(game.seat)
        assert self.turns == list(range(1, len(self.turns) + 1)) and len(self.seats) == 1
        return first(game)


@pytest.mark.parametrize("bot", [Remembering, Remembering()])
def test_each_seat_of_each_game_has_a_memory_of_its_own(bot):
    assert len(play("splendor", [bot, bot], 3, rules=SHORT).records) == 3


def test_a_function_is_shown_one_game_after_another():
    turns = []
    bot = lambda game: turns.append(int(game.view()["turns"][0])) or first(game)  # noqa: E731
    play("splendor", [bot, "greedy"], 2, rules={"max_turns": 4})
    assert turns == [1, 2] * 4


class Tensor:
    """Like a PyTorch tensor of one element, it is no NumPy array."""

    shape = (1,)

    def __init__(self, value):
        self.item = lambda: value


@pytest.mark.parametrize("wrap", [np.array, np.uint8, np.atleast_1d, np.atleast_2d, Tensor])
def test_an_action_may_be_any_array_of_one_integer(wrap):
    def wrapped(game):
        action = wrap(first(game))
        assert game.describe(action) == game.describe(first(game))
        game.step(action)
        return action

    ours, plain = (play("duel", [bot, "greedy"], 1, rules=SHORT) for bot in (wrapped, first))
    assert ours.records[0]["turns"] == plain.records[0]["turns"]


def test_a_ban_holds_for_a_bot_and_its_look_ahead():
    def reserve(game):
        wanted = (a for a in game.copy().legal() if game.describe(a).startswith("reserve"))
        return next(wanted, first(game))

    options = {"seatings": [0], "rules": {"max_turns": 1}}
    (card,) = play("splendor", [reserve, "greedy"], 1, **options).log.turns["card"]
    banned = play("splendor", [reserve, "greedy"], 1, bans=[Ban(card=card), None], **options)
    assert banned.log.turns["card"] != card


def test_two_bots_have_their_own_neighbours_parameters_and_files(tmp_path):
    source = """
        from pathlib import Path
        import helper
        class Bot:
            def __init__(self, skip=0):
                self.skip = [0, 1][skip]
            def choose(self, game):
                import late
                assert helper.late is late or helper.late is None
                helper.late = late
                assert late.NAME == Path(__file__).parent.name
                return game.legal()[helper.END + self.skip]
    """
    bots = [
        written(tmp_path / name, bot=source, helper=f"late, END = None, {end}", late=f"{NAME=}")
        for name, NAME, end in (("a", "a", 0), ("b", "b", -1))
    ]
    options = {"seatings": [0], "rules": {"max_turns": 2}}
    (record,) = play("splendor", [f"a={bots[0]}", f"b={bots[1]}"], 1, **options).records
    assert [turn["action"] for turn in record["turns"]] == ["reserve", "take"]
    (record,) = play("splendor", [f"a={bots[0]}", f"b={bots[1]}:skip=1"], 1, **options).records
    assert [turn["action"] for turn in record["turns"]] == ["reserve", "reserve"]


def test_editing_a_neighbour_makes_another_strategy(tmp_path):
    bot = written(tmp_path, bot="from near import choose", near="import far", far="", other="")
    before = load_strategies([bot])
    written(tmp_path, other="x = 1")
    assert load_strategies([bot]) == before
    written(tmp_path, far="x = 1")
    assert load_strategies([bot]) != before


def test_a_batched_strategy_may_have_a_helper_called_choose(tmp_path):
    path = written(tmp_path, mine="def choose(games): pass\nchoose_action = choose")
    assert load_strategies([path])[1][0].kind == "python"


def test_passed_bots_are_labelled_and_known_by_their_code_and_data():
    def greedy(game):
        pass

    named, twin = Remembering(), Remembering()
    named.name = "mine"
    given = [greedy, "greedy", lambda game: 0, lambda game: 1, named, twin, Remembering, greedy]
    assert [each.label for each in load_strategies(given)[1]] == [
        *("greedy-2", "greedy", "lambda", "lambda-2", "mine"),
        *("Remembering", "Remembering-2", "greedy-2"),
    ]

    def defined(depth, cell):
        names = {"__name__": "__main__"}
        source = f"DEPTH = {depth}\nclass Bot:\n def choose(self, game): return helper()\n"
        exec(compile(source + "def helper(): return DEPTH", cell, "exec"), names)
        return load_strategies([names["Bot"]()])[1]

    assert defined(1, "cell 1") == defined(1, "cell 2") != defined(2, "cell 1")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / 0", "it raised ZeroDivisionError at line 2 of bot.py: division by zero"),
        ("raise SystemExit(0)", "it raised SystemExit at line 2 of bot.py: 0"),
        ("game.step(0)", "it raised InputError at line 2 of bot.py: action 0 (buy"),
        ("pass", "it must answer with a legal action, not None"),
        ("return True", "not True"),
        ("return 30.0", "not 30.0"),
        ("return game.view()['points']", "not array([0, 0]"),
        ("return game.view()['unseen'][:1]", "it must answer with a legal action, not array("),
        ("return -1", "there is no action -1"),
        ("return 10**30", "there is no action"),
        ("return 0", "is illegal by rule S13"),
        ("return game.action_count - 1", "is illegal at the decision 'action'"),
    ],
)
def test_a_fault_names_the_bot_the_game_and_the_turn(tmp_path, body, message):
    bot = written(tmp_path, bot=f"def choose(game):\n  {body}")
    with pytest.raises(RunError, match=rf"^bot: game 6, turn 1: .*{re.escape(message)}"):
        play("splendor", [bot, "greedy"], [3])


@pytest.mark.parametrize(
    ("source", "error", "message"),
    [
        ("choose = 3", InputError, "a bot is a function"),
        ("class Bot: pass", InputError, "with a method `choose"),
        ("def choose(game:", InputError, "line 1: not valid Python"),
        ("from gone import choose", RunError, "bot: loading: it raised ModuleNotFoundError"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, source, error, message):
    with pytest.raises(error, match=message):
        play("splendor", [written(tmp_path, bot=source), "greedy"], 1)


def test_a_run_keeps_the_moves_and_replays_them_with_no_code(tmp_path, cli):
    source = """
        import os, pathlib
        pathlib.Path(__file__).with_name("ran").touch()
        def choose(game):
            return game.legal()[os.urandom(1)[0] % len(game.legal())]
    """
    bot, out = written(tmp_path / "bot", bot=source), tmp_path / "run"
    field = [bot, ROOT / "strategies" / "planner.py", "greedy", "random"]
    options = {"game": "duel", "out": out, "jobs": 1, "rules": SHORT}
    before = splendor_sim.tournament(field, 12, **options).results.collect()
    run = splendor_sim.tournament(field, 24, **options)
    assert rows(out).head(24).equals(before.sort("game", "seat"))
    (bot.parent / "ran").unlink()
    with_bot = "0-5,12-17"
    for record in splendor_sim.records(run, with_bot):
        assert "bot" in record["strategies"] and reference.replay(record)
    assert run.turns(with_bot).height == 12 * 12
    assert cli("replay", out, with_bot, "--check", "--trust-code").exit_code == 0
    assert not (bot.parent / "ran").exists()
    assert "--trust-code" in cli("replay", out, 6).stderr  # The batched strategy, with no bot.
    kept = rows(out).drop_nulls("actions")
    assert set(kept["strategy"]) == {"bot", "planner"} and set(kept["table"]) == {0, 1, 2}
    again = cli("tournament", *field, "--game=duel", "--rule=max_turns=12", "-n", 24, "-o", out)
    assert again.exit_code == 0 and "never plays the same games twice" in again.stderr


def test_extending_a_run_changes_none_of_its_games(tmp_path):
    source = "import os\ndef choose(game): return game.legal()[os.urandom(1)[0] % 2 - 1]"
    field = [written(tmp_path, bot=source), ROOT / "strategies" / "planner.py", "expert"]
    options = {"out": tmp_path / "run", "backend": "threads", "time_limit": 0, "rules": SHORT}
    before = splendor_sim.simulate(field, 6, **options).results.collect()
    after = splendor_sim.simulate(field, 12, **options).results.collect()
    assert after.height == 36 and after.head(18).equals(before)


def test_other_runs_have_no_such_column(tmp_path):
    splendor_sim.simulate(["greedy", "random"], 2, out=tmp_path / "run")
    assert "actions" not in pq.read_schema(parts(tmp_path / "run")[0]).names


@pytest.mark.parametrize("actions", [[], [0], [9999]])
def test_altered_actions_are_refused(actions):
    variant, strategies = make_variant("splendor", 2), load_strategies([first, "greedy"])[1]
    with pytest.raises(RunError, match="stored for game 0 do not make a legal game"):
        log_match(
            variant, strategies, 0, np.arange(1), keeping=[True, False], kept={(0, 0): actions}
        )


def test_a_run_from_a_position_is_kept_too(tmp_path):
    position = ROOT / "examples" / "positions" / "splendor.toml"
    options = {"position": position, "out": tmp_path / "run", "backend": "threads"}
    run = splendor_sim.simulate([first, "greedy"], 2, **options)
    assert splendor_sim.replay(run, check=True) == "2 games checked: all as stored.\n"


def test_passed_bots_play_in_workers_where_chance_follows_the_seed(tmp_path):
    def dice(game):
        return random.choice(game.legal()) if np.random.rand() < 0.5 else first(game)

    for jobs in (1, 2):
        out = tmp_path / f"{jobs}"
        splendor_sim.simulate([dice, Remembering], 24, out=out, jobs=jobs, rules=SHORT)
    assert rows(tmp_path / "1").equals(rows(tmp_path / "2"))
    assert rows(tmp_path / "1").filter(strategy="dice")["actions"].n_unique() == 24


def test_a_notebooks_bot_takes_its_cached_helpers_to_a_worker():
    def defined(depth):
        names = {"__name__": "__main__"}
        source = f"""
            import functools, numpy
            WEIGHTS = numpy.zeros(1, int)
            @functools.cache
            def place(depth): return place(depth - 1) if depth > {depth} else WEIGHTS[0]
            def pick(game, depth): return game.legal()[place(depth)]
            bot = functools.partial(pick, depth=3)
        """
        exec(textwrap.dedent(source), names)
        return names["bot"]

    assert load_strategies([defined(0)]) == load_strategies([defined(0)])
    assert load_strategies([defined(0)]) != load_strategies([defined(1)])
    found = splendor_sim.compare(defined(0), "random", num_games=2, backend="processes", jobs=1)
    assert found.games == 2 and "pick" in repr(found)


def test_a_bot_that_cannot_be_pickled_plays_in_this_process(tmp_path, capsys):
    lock, asked = threading.Lock(), []

    def locked(game):
        with lock:
            print("thinking")
            asked.append(game.seat)
            return first(game)

    found = splendor_sim.compare(locked, "greedy", num_games=4, rules=SHORT)
    printed = capsys.readouterr()
    assert found.games == 4 and set(asked) == {0, 1} and printed.out == ""
    assert "locked cannot be pickled" in printed.err and "thinking" in printed.err
    with pytest.raises(InputError, match='use backend="threads"'):
        splendor_sim.compare(locked, "greedy", backend="processes")


def test_a_stored_bot_cannot_be_played(tmp_path):
    run = splendor_sim.simulate([first, "greedy"], 2, out=tmp_path / "a", backend="threads")
    stored = splendor_sim.load(run.path)._stored.settings.strategies
    assert json.loads((run.path / "manifest.json").read_bytes())["strategies"][0]["kind"] == "bot"
    with pytest.raises(InputError, match="cannot play the bot"):
        splendor_sim.simulate(stored, 2, out=tmp_path / "b")


def test_the_manuals_bot_beats_random(tmp_path):
    page = (ROOT / "docs" / "bots.md").read_text(encoding="utf-8")
    source = re.search(r"## Plain bots.*?```python\n(.*?)```", page, re.DOTALL)[1]
    strategies = load_strategies([written(tmp_path, bot=source), "random"])[1]
    outcomes = play_match(make_variant("splendor", 2), strategies, 0, np.arange(1))
    assert outcomes.of(0, outcomes.twelfths).tolist() == [[12, 12]]
