"""Python strategies: what they see, what they may choose, and how they fail."""

import re
import textwrap
from pathlib import Path

import numpy as np
import pytest

from splendor_sim.engine.seats import Ban
from splendor_sim.errors import InputError, RunError
from splendor_sim.games.ruleset import base_ruleset
from splendor_sim.language.model import Strategy
from splendor_sim.language.vocabulary import vocabulary_of
from splendor_sim.players.external.batched import BatchedDriver, function_names
from splendor_sim.players.external.hosting import Host, Watchdog
from splendor_sim.players.matches import play_match, prepare
from splendor_sim.variants.variant import make_variant
from tests.playing import TABLES, assert_as_reference, assert_even, loaded, play, rule_list
from tests.reference import records as reference

ROOT = Path(__file__).parents[2]
GAMES = ("splendor", "duel")


def script(source, **parameters):
    return Strategy("bot", "python", (textwrap.dedent(source),), tuple(parameters.items()))


def everywhere(game, body):
    """A strategy that makes every decision by one function."""
    names = " = ".join(function_names(game))
    return script(f"import numpy as np\ndef decide(games):\n{body}\n{names} = decide")


def outcome(game, members, deals, **options):
    strategies = [loaded(member, game) for member in members]
    return play_match(make_variant(game, len(members)), strategies, 0, np.arange(deals), **options)


def win_rate(outcomes):
    return outcomes.twelfths[:, np.array(outcomes.seatings) == 0].mean() / 12


@pytest.fixture
def spy(monkeypatch):
    """Makes a strategy whose `choose_action` is a function of the test's."""

    calls = []

    def strategy(function):
        def spied(games):
            calls.append(function)
            return function(games)

        monkeypatch.setattr(np, "spied", spied, raising=False)
        return script("import numpy\nchoose_action = numpy.spied")

    yield strategy
    assert calls, "the test's function was never called"


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_random_choices_at_every_decision_make_legal_games(game, players):
    bot = everywhere(game, "  return games.best(games.random(len(games.options)))")
    assert_as_reference(play(game, [bot, *["greedy"] * (players - 1)], 4))


@pytest.mark.parametrize("game", GAMES)
def test_the_defaults_are_those_of_a_file_whose_rules_never_match(game):
    idle = rule_list('[[rule]]\ndo = "buy"\nwhen = "turn < 0"')
    bot = everywhere(game, "  return games.default")
    ours, theirs = (outcome(game, [each, "greedy"], 50).columns for each in (bot, idle))
    assert all((ours[name] == theirs[name]).all() for name in ours)


@pytest.mark.parametrize("game", GAMES)
def test_a_game_depends_on_neither_its_batch_nor_its_neighbours(game, monkeypatch):
    scopes = list(vocabulary_of(game).scopes(make_variant(game, 2)))
    body = f"""
        seen = [games.state, *(getattr(games, scope) for scope in {scopes})]
        arrays = [getattr(each, name) for each in seen for name in dir(each)]
        digest = sum(each.reshape(len(games), -1).sum(axis=1) for each in arrays)
        wild = games.best((digest[:, None] * np.arange(len(games.options))) % 7)
        return np.where(games.random()[:, 0] < 0.3, wild, games.default)"""
    bot = script(f"import numpy as np\ndef choose_action(games):{body}")
    options = {"rules": {"max_turns": 30}, "seatings": [1]}
    together = play(game, [bot, "random"], 70, **options).records
    monkeypatch.setattr(BatchedDriver, "blocks", 1)
    assert play(game, [bot, "random"], [68], **options).records == [together[68]]
    assert play(game, [bot, "random"], 70, **options).records == together


@pytest.mark.parametrize("game", GAMES)
def test_it_sees_the_table_as_the_rules_have_it_but_for_blind_cards(game, spy):
    seen = []

    def look(games):
        state = {name: getattr(games.state, name)[0].tolist() for name in dir(games.state)}
        seen.append((state, games.card.points[0].tolist(), games.table.my_points[0]))
        return games.default

    blind = rule_list('[[rule]]\ndo = "reserve_blind"\nwhen = "turn < 3"', "blind")
    (record,) = play(game, [spy(look), blind], 1, seatings=[1]).records
    table, hidden, views = reference.set_up(record), set(), iter(seen)
    for index, turn in enumerate(record["turns"]):
        if turn["seat"] == 1:
            state, points, my_points = next(views)
            rival, me = table.players
            ids = [card for card in state["card_ids"] if card >= 0]
            assert sorted(ids) == sorted(table.face_up() + me.reserved)
            for card, shown, cost in zip(state["card_ids"], points, state["costs"], strict=True):
                if card >= 0:
                    assert shown == table.cards[card]["points"]
                    assert cost == [table.cards[card][kind] for kind in table.PRICED]
            assert state["points"] == [my_points, rival.points] == [me.points, rival.points]
            assert state["tokens"][1] == [rival.tokens[kind] for kind in table.TOKENS]
            assert set(state["reserved_ids"][1]) - {-1} == set(rival.reserved) - hidden
            assert np.count_nonzero(state["reserved_levels"][1]) == len(rival.reserved)
            unknown = np.array(state["reserved_ids"][1]) < 0
            assert not np.array(state["reserved_costs"][1])[unknown].any()
            assert not np.array(state["reserved_points"][1])[unknown].any()
        hidden |= {turn["card"]} if turn.get("blind") else set()
        reference.play_turn(table, index, turn)
    assert len(hidden) == 2


@pytest.mark.parametrize("game", GAMES)
def test_an_options_tokens_are_those_that_it_takes(game, spy):
    taken = []

    def take(games):
        choice = games.best(where=games.options.kind == "take")
        taken.append(games.options.tokens[0, choice[0]].tolist())
        return choice

    log = play(game, [spy(take), "greedy"], 1, seatings=[0], rules={"max_turns": 1}).log
    held = [log.turns[f"held_{kind}"][0] for kind in base_ruleset(game).tokens]
    assert taken == [held] and sum(held) > 0


def test_best_follows_scores_and_falls_back(spy):
    def check(games):
        options, count = games.options, len(games.options)
        last_legal = count - 1 - games.legal[:, ::-1].argmax(axis=1)
        assert (games.best(np.arange(count)) == last_legal).all()
        assert (games.best(1e-9 * np.arange(count) - 5) == last_legal).all()
        assert (games.best(where=options.kind == "pass") == games.default).all()
        assert (games.best(np.nan, otherwise=last_legal) == last_legal).all()
        only = np.arange(count) == last_legal[:, None]
        assert (games.best(where=only | ~games.legal) == last_legal).all()
        by_card = options.score(card=games.card.points)[:, options.kind == "reserve"]
        assert (by_card == games.card.points[:, :12]).all()
        return games.default

    play("splendor", [spy(check), "greedy"], 20, rules={"max_turns": 4})


def test_ties_and_random_numbers_are_even_and_new_at_each_move(spy):
    ties, numbers = [], []

    def look(games):
        ties.append(games.best(where=games.options.kind == "reserve"))
        numbers.append(games.random(2))
        return games.default

    play("splendor", [spy(look), "greedy"], 300, rules={"max_turns": 4})
    assert_even(np.unique(np.concatenate(ties), return_counts=True)[1])
    assert len(np.unique(np.concatenate(ties))) == 12
    assert len(np.unique(np.concatenate(numbers))) == 300 * 4 * 2
    assert_even(np.histogram(np.concatenate(numbers), 10, (0, 1))[0])


def test_a_column_of_choices_is_an_answer_too():
    column = everywhere("splendor", "  return games.legal.argmax(axis=1, keepdims=True)")
    assert_as_reference(play("splendor", [column, "greedy"], 3, rules={"max_turns": 6}))


def test_a_split_batch_is_shown_in_growing_pieces_and_plays_the_same_games(spy):
    sizes, host = [], Host(Watchdog())
    bot = spy(lambda games: sizes.append(len(games)) or games.best(games.random(61)))
    options = {"seatings": [0], "rules": {"max_turns": 9}}
    whole = play("splendor", [bot, "greedy"], 20, **options).records
    host.split_labels.add("bot")
    assert host.run(lambda: play("splendor", [bot, "greedy"], 20, **options)).records == whole
    assert sizes[0] == 20 and sizes[sizes.index(1) :][:5] == [1, 2, 4, 8, 5]
    assert host.take_times()["bot"].moves == 20 * 5 and not host.take_times()


def test_a_ban_makes_its_card_illegal():
    bot = everywhere("splendor", "  return games.best(where=games.options.kind == 'reserve')")
    played = play("splendor", [bot, bot], 100, bans=[Ban(card=75), None], seatings=[0])
    turns = played.log.turns
    assert set(turns["seat"][turns["card"] == 75]) == {1}


def test_globals_are_fresh_for_each_seat_and_seating():
    bot = script("""
        seats = set()
        def choose_action(games):
            seats.update(games.table.seat.tolist())
            assert len(seats) == 1
            return games.default
    """)
    assert outcome("splendor", [bot, bot, "greedy"], 2).twelfths.sum() == 2 * 3 * 12


def test_parameters_dataclasses_and_another_games_decisions():
    bot = script(
        """
        from __future__ import annotations
        import dataclasses
        PARAMETERS = {"a": 1, "b": 2}
        @dataclasses.dataclass
        class Note:
            text: str
        def choose_action(games):
            raise ValueError(dict(games.parameters))
        choose_royal = _choose_card = choose_action
        """,
        b=5.0,
    )
    with pytest.raises(RunError, match=re.escape("{'a': 1.0, 'b': 5.0}")):
        outcome("splendor", [bot, "greedy"], 1)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / 0", "raised ZeroDivisionError at line 2: division by zero"),
        ("raise SystemExit(0)", "raised SystemExit at line 2: 0"),
        ("games.card.points[:] = 9", "raised ValueError at line 2: assignment destination is read"),
        ("games.card.pionts", "unknown card feature 'pionts'; did you mean 'points'?"),
        ("games.cards", "unknown attribute 'cards'; did you mean 'card'?"),
        ("games.best(games.card.points)", "scores: the shape (3, 15) does not fit (3, 61)"),
        ("pass", "must return integers of shape (3,), one for each game, not NoneType"),
        ("return games.default / 1", "not float64 of shape (3,)"),
        ("return games.legal", "not bool of shape (3, 61)"),
        ("return [0, [1], 2]", "not list"),
        ("return [-1] * 3", "chose option -1 where the options are 0 to 60"),
        ("return [0] * 3", "chose option 0 (buy), which is illegal by rule S13"),
    ],
)
def test_a_fault_stops_the_run(body, message):
    with pytest.raises(RunError) as caught:
        outcome("splendor", [script(f"def choose_action(games):\n  {body}"), "greedy"], 3)
    assert str(caught.value).startswith("bot: game 0, turn 1: choose_action ")
    assert message in str(caught.value)


@pytest.mark.parametrize("reaction", ["assert not odd.any()", "choice[odd] = 60"])
def test_the_game_at_fault_is_found_in_its_batch(reaction):
    bot = script(f"""
        def choose_action(games):
            choice = games.default.copy()
            odd = (games.table.turn == 1) & (games.state.card_ids[:, 0] == 7)
            {reaction}
            return choice
    """)
    markets = play("splendor", ["greedy", "random"], 200, seatings=[0]).log.setups["market_0"]
    deal = np.flatnonzero(markets == 7)[0]
    with pytest.raises(RunError, match=f"game {1000 + 2 * deal}, turn 1"):
        outcome("splendor", [bot, "greedy"], 200, first_games=1000 + 2 * np.arange(200))


@pytest.mark.parametrize(
    ("bot", "error", "message"),
    [
        (script("x = 1"), InputError, "bot: define at least one of choose_action, choose_keep"),
        (script("choose_royal = len"), InputError, "define at least one of"),
        (script("choose_acton = len"), InputError, "did you mean 'choose_action'"),
        (script("choose_noble = chose_action = len"), InputError, "did you mean 'choose_action'"),
        (script("choose_action = 3"), InputError, "choose_action must be a function"),
        (script("choose_action = len", a=1), InputError, "unknown parameter 'a'"),
        (script("choose_action = len\nPARAMETERS = 3"), InputError, "must be a dict"),
        (script("\nimport nowhere"), RunError, "loading: it raised ModuleNotFoundError at line 2"),
        (script("import sys\nsys.exit()"), RunError, "SystemExit at line 2"),
    ],
)
def test_a_bad_file_is_refused_before_play(bot, error, message):
    with pytest.raises(error, match=message):
        prepare(make_variant("splendor", 2), [bot])


def test_a_failure_on_the_command_line(cli, tmp_path):
    for source, status in (("x = 1", 2), ("choose_action = len", 1)):
        (tmp_path / "bot.py").write_text(source, encoding="utf-8")
        run = tmp_path / f"run{status}"
        finished = cli("simulate", tmp_path / "bot.py", "greedy", "-n", 4, "-j", 1, "-o", run)
        assert finished.exit_code == status and "error: bot: " in finished.stderr
        assert not list(run.glob("results/*.parquet"))
    assert not (tmp_path / "run2").exists()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("name", ["bargain_hunter.py", "planner.py"])
def test_the_worked_examples_hold_their_own_against_greedy(game, name):
    assert win_rate(outcome(game, [ROOT / "strategies" / name, "greedy"], 300)) > 0.45


def test_the_manuals_examples_play_and_it_names_all_that_is_public():
    page = (ROOT / "docs" / "bots.md").read_text(encoding="utf-8")
    section = page.partition("\n## Batched strategies")[2].partition("\n## ")[0]
    sources = re.findall(r"```python\n(.*?)```", section, re.DOTALL)
    assert sources
    for game in GAMES:
        for source in sources:
            assert win_rate(outcome(game, [script(source), "random"], 20)) > 0.8
        for name in function_names(game):
            assert f"| `{name.removeprefix('choose_')}` |" in page
