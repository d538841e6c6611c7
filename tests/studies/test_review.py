"""Reviews find bad rules and blunders. All of this holds for any weights that play sensibly."""

import copy
import csv
import io
import json
import re
import shlex
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.notation.checking import positions_of
from splendor_sim.notation.position_files import position_text, read_position
from splendor_sim.studies.review.blame import losses_by_rule
from splendor_sim.studies.review.rating import ReviewedMove
from splendor_sim.studies.review.sources import spread_games
from tests.browser import browser, visit  # noqa: F401
from tests.playing import play
from tests.recorded import recorded
from tests.reference import records as reference
from tests.reference.splendor import MODULES
from tests.studies.test_advise import after, table_before

EXAMPLES = Path(__file__).parents[2] / "examples" / "records"
QUICK = {"judge": "master:think=16", "jobs": 1}
QUICKLY = ("--judge", QUICK["judge"], "-j", 1)
PLANTED = """
extends = "expert-1"
[[rule]]
name = "planted"
do = "collect"
when = "turn > 6 and turn < 17"
best = "price"
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review") / "my run"
    return splendor_sim.simulate(["expert-1", "greedy"], 8, out=folder, jobs=1).path


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_a_planted_rule_comes_first(game, tmp_path):
    (tmp_path / "flawed.toml").write_text(PLANTED, encoding="utf-8")
    strategies = [tmp_path / "flawed.toml", "expert-1"]
    played = splendor_sim.simulate(strategies, 24, game=game, out=tmp_path / "run", jobs=1)
    first, *others = splendor_sim.review(played, num_games=12, **QUICK).rules
    assert first.strategy == "flawed" and "(planted)" in first.rule
    assert first.low > max(rule.loss for rule in others if rule.strategy == "flawed")
    assert max(first.phases, key=first.phases.get) != "end"


def test_a_rare_bad_rule_comes_before_a_busy_one_that_loses_more():
    def rules(*losses):
        """In each game, `a` makes 20 sound moves, and `b` 20 and these."""
        made = [("a", "busy", 0.03)] * 20 + [("b", "busy", 0.03)] * 20
        made += [("b", "rare", loss) for loss in losses]
        moves = [
            ReviewedMove(0, 1, ord(who), who, rule, "", 0, "", loss, loss, "end", "buy", "buy")
            for who, rule, loss in made
        ]
        found = losses_by_rule([(deal, moves) for deal in range(30)])
        return [f"{row.strategy} {row.rule}{'!' * row.stands_out}" for row in found]

    assert rules(0.1, 0.1) == ["b rare!", "b busy", "a busy"]
    assert rules(0.04, 0.04) == rules(0.06) == ["a busy", "b busy", "b rare"]


def test_the_judge_finds_next_to_nothing_in_its_own_play():
    games = recorded("splendor", QUICK["judge"], "random", deals=3)
    lost = {rule.strategy: rule.loss for rule in splendor_sim.review(games, **QUICK).rules}
    assert lost[QUICK["judge"]] < 0.03 < 0.15 < lost["random"]


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_a_move_is_judged_on_what_its_player_could_see(game):
    (record,) = recorded(game, "random", "random")
    blind = next(n for n, turn in enumerate(record["turns"]) if turn.get("blind"))
    seen = {key: value for key, value in record.items() if key != "result"}
    seen["turns"] = record["turns"][: blind + 2]
    other, table = copy.deepcopy(seen), positions_of(seen)
    level = table[blind + 1].players[seen["turns"][blind]["seat"]].reserved[-1].deck
    other["turns"][blind]["card"] = table[-1].unseen(level)[0]
    first, second = (
        [(m.rate, m.best_rate) for m in splendor_sim.review(each, **QUICK).moves]
        for each in (seen, other)
    )
    assert first == second and len(first) == blind + 2


def test_a_missed_win_is_the_turning_point():
    (record,) = recorded("splendor", "greedy", "greedy")
    position = read_position(Path(__file__).parent / "positions" / "one-move-wins.toml")
    table = position_text(position, stored=True)
    turn = {"seat": 1, "action": "take", "tokens": {"white": 1, "blue": 1, "black": 1}}
    record = record | {"setup": {"position": table}, "turns": [turn], "result": None}
    found = splendor_sim.review(record, jobs=1)
    (move,) = found.moves
    assert move.best_text.startswith("Reserve the level 1 white card") and move.loss > 0.5
    assert "turned most at move 1" in found.report()


def test_the_rows_add_up_and_name_moves_that_advise_opens(cli, run):
    found = cli("review", run, "-n", 4, *QUICKLY, "--format", "json").json()
    records = {record["number"]: record for record in splendor_sim.records(run)}
    assert found["games"] == 4 and {move["game"] for move in found["moves"]} == {0, 3, 4, 7}
    for move in found["moves"]:
        turn = records[move["game"]]["turns"][move["move"] - 1]
        assert (move["seat"], move["rule"]) == (turn["seat"], turn["rule"])
        assert 0 <= move["rate"] <= move["best_rate"] <= 1
        assert move["loss"] == pytest.approx(move["best_rate"] - move["rate"])
        assert (move["loss"] > 0) == (move["text"] != move["best_text"])
    for rule in found["rules"]:
        own = [
            m
            for m in found["moves"]
            if (m["strategy"], m["rule"]) == (rule["strategy"], rule["rule"])
        ]
        assert rule["moves"] == len(own) and rule["low"] <= rule["loss"] <= rule["high"]
        for total in (
            [m["loss"] / 4 for m in own],
            rule["phases"].values(),
            rule["instead"].values(),
        ):
            assert sum(total) == pytest.approx(rule["loss"])
    again = splendor_sim.review(run, num_games=4, judge=QUICK["judge"], jobs=3)
    assert json.loads(again.report(format="json")) == found
    assert (
        next(csv.DictReader(io.StringIO(again.report(format="csv"))))["rule"] == again.rules[0].rule
    )
    assert all("Worst cases" in again.report(format=each) for each in ("html", "markdown"))
    worst = again.rules[0].worst[0]
    advise, replay, _ = (
        line for line in again.report().splitlines() if line.startswith("splendor-sim")
    )
    assert worst.text in cli(*shlex.split(replay)[1:], "--format", "markdown").stdout
    assert (
        cli(*shlex.split(advise)[1:], "-n", 1000, "--format", "json").json()["seat"] == worst.seat
    )


def test_intervals_are_over_deals():
    def game(deal, loss):
        return deal, [ReviewedMove(0, 1, 0, "a", "r", "", 0, "", loss, loss, "end", "buy", "buy")]

    losses = [0.1, 0.5] * 20
    (apart,) = losses_by_rule([game(n, loss) for n, loss in enumerate(losses)])
    (twice,) = losses_by_rule([game(n, loss) for n, loss in enumerate(losses)] * 2)
    assert (apart.loss, apart.high) == pytest.approx((0.3, 0.3 + 1.96 * 0.2 / 40**0.5), abs=1e-3)
    assert (twice.loss, twice.low, twice.high) == pytest.approx((apart.loss, apart.low, apart.high))


def test_a_sample_of_a_run_takes_each_deal_before_any_twice():
    assert spread_games(3, 60, 6) == [0, 7, 14]
    assert sorted(spread_games(99, 12, 6)) == list(range(12))


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_a_typed_game_in_progress_or_resigned(cli, game, tmp_path):
    path = EXAMPLES / f"{game}.txt"
    (record,) = splendor_sim.records(path)
    found = cli("review", path, *QUICKLY, "--format", "json").json()
    assert found["moves"][0]["rule"] is None and "In progress" in found["notes"][0]
    assert {rule["strategy"] for rule in found["rules"]} == set(record["strategies"])
    rows = list(
        csv.DictReader(io.StringIO(cli("review", path, *QUICKLY, "--format", "csv").stdout))
    )
    assert [row["text"] for row in rows] == [move["text"] for move in found["moves"]]
    (tmp_path / "a.txt").write_text(path.read_text("utf-8") + "\nresign\n", encoding="utf-8")
    shown = cli("review", tmp_path / "a.txt", *QUICKLY).stdout
    assert "resigns" in shown and "Turning points" in shown


def test_moves_with_an_unnamed_blind_card_are_left_out():
    (record,) = recorded("splendor", "greedy", "greedy")
    take = {"action": "take", "tokens": {"white": 1, "blue": 1, "green": 1}}
    turns = [{"seat": 0, "action": "reserve", "blind": True, "level": 3}, {"seat": 1, **take}]
    record = record | {"turns": [*turns, {"seat": 0, **take}], "result": None}
    found = splendor_sim.review(record, **QUICK)
    assert [move.move for move in found.moves] == [1, 2]
    assert [(each.move, "blind reserve" in each.why) for each in found.unrated] == [(3, True)]
    assert "1 of the moves" in " ".join(found.document().data["notes"])


def test_one_game_as_html_is_the_page_with_chances(cli, run, tmp_path, visit):  # noqa: F811
    assert cli("review", run, 1, *QUICKLY, "-o", tmp_path / "game.html").exit_code == 0
    worst = max(splendor_sim.review(run, 1, **QUICK).moves, key=lambda move: move.loss)
    html = (tmp_path / "game.html").read_text(encoding="utf-8")
    page = visit(html, fragment=f"#game=1&move={worst.move}")
    assert worst.best_text in page.inner_text("#better")
    assert page.locator("#chances .line").count() == 2


def test_a_bots_run_is_reviewed_without_its_code(tmp_path):
    (tmp_path / "bot.py").write_text("def choose(game):\n    return game.legal()[0]\n", "utf-8")
    played = splendor_sim.simulate([tmp_path / "bot.py", "expert-1"], 2, out=tmp_path / "r", jobs=1)
    (tmp_path / "bot.py").unlink()
    last = splendor_sim.review(played, **QUICK).rules[-1]
    assert (last.strategy, last.rule) == ("bot", None) and last.loss > 0


def test_refusals(cli, run, tmp_path):
    (record,) = recorded("splendor", "greedy", "greedy")
    (tmp_path / "new.json").write_text(json.dumps(record | {"turns": [], "result": None}), "utf-8")
    big = splendor_sim.simulate(["greedy", "random"], 2002, out=tmp_path / "big", jobs=1).path
    for arguments, message in (
        ((run, 99), "no game 99"),
        ((run, 1, "-n", 2), "not both"),
        ((run, "--judge", "expert-1"), "cannot judge"),
        ((big, "0-2001"), "at most 2,000"),
        ((big, "-n", "1M"), "at most 2,000"),
        ((tmp_path / "new.json",), "nothing to review"),
        ((tmp_path / "new.json", "-o", tmp_path / "new.json"), "new.json"),
        ((EXAMPLES.parent / "positions" / "duel.toml",), "use advise"),
        ((tmp_path / "nowhere",), "no such file"),
    ):
        exit_code, stdout, stderr = cli("review", *arguments)
        assert (exit_code, stdout) == (2, "") and message in stderr


def test_a_lost_game_says_where_it_turned_and_what_lost_it(cli):
    found = splendor_sim.review(Path(__file__).parent / "records" / "lost-game.txt", **QUICK)
    losses = [move.loss for move in found.turning_points]
    assert losses == sorted(losses, reverse=True) and losses[-1] >= 0.03
    assert f"move {found.turning_points[0].move}," in found.headline
    assert sum(move.reason is not None for move in found.turning_points) >= 0.7 * len(losses)
    own = {habit.habit: habit for habit in found.habits if habit.strategy == "Human"}
    counts = [own[name].value for name in ("cards bought", "cheap cards bought", "reserves")]
    assert counts == [17, 13, 0] and own["cheap cards bought"].judge_value < 10
    assert "too many cards without points (13," in found.lesson and "master" not in found.lesson
    text = " ".join(found.report().split())
    assert text.index(found.headline) < text.index("Played") and found.judgement in text


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_habits_count_what_the_reference_counts(game):
    games = recorded(game, "random", "greedy", deals=2)
    found = splendor_sim.review(games, judge="master:think=8", jobs=1)
    habits = {h.habit: h for h in found.habits if h.strategy == "random"}
    ends = [reference.final_state(record) for record in games]
    cards = [end.cards[card] for end in ends for card in end.players[0].owned]
    turns = [turn for record in games for turn in record["turns"] if turn["seat"] == 0]
    expected = {
        "cards bought": len(cards),
        "cheap cards bought": sum(not (card["points"] or card.get("crowns")) for card in cards),
        "reserves": sum(end.players[0].reserves for end in ends),
        "tokens wasted": sum(sum(turn.get("returned", {}).values()) for turn in turns),
    }
    assert {name: 2 * habits[name].value for name in expected} == expected
    assert habits["tokens wasted"].value > 2 * habits["tokens wasted"].judge_value
    losses = [habit.loss for habit in found.habits]
    assert losses == sorted(losses, reverse=True) and 0 < losses[0] < 1
    assert max(map(float, re.findall(r"([\d.]+)%", found.report()))) <= 100
    for move in found.turning_points:
        if move.best_move.get("replenished") is not True:
            (record,) = (each for each in games if each["number"] == move.game)
            after(table_before(record, move.move), move.best_move)


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_a_suggested_rule_can_be_pasted_and_wins_as_it_says(game, tmp_path):
    naive = tmp_path / "naive.toml"
    naive.write_text('[[rule]]\ndo = "buy"\nbest = "-price"\n', encoding="utf-8")
    bot = tmp_path / "bot.toml"
    played = splendor_sim.simulate([naive, "master"], 12, game=game, out=tmp_path / "r", jobs=1)
    found = splendor_sim.review(played, judge="master:think=1", jobs=1)
    first = found.situations[0]
    assert first.strategy == "naive" and first.toml in found.report()
    bot.write_text(f'extends = "naive.toml"\n{first.toml}', encoding="utf-8")
    won = play(game, [str(bot), str(naive)], 1000, seed=7).log.outcomes
    rate = won.of(0, won.twelfths).mean() / 12
    assert rate == pytest.approx(first.wins, abs=0.04) and rate > 0.55


def test_a_folder_is_reviewed_file_by_file(cli, tmp_path):
    def save(name, record):
        short = record | {"number": 0, "turns": record["turns"][:12], "result": None}
        (tmp_path / name).write_text(json.dumps(short), encoding="utf-8")

    for name, record in zip(
        ("game-10.json", "game-9.json"),
        recorded("splendor", "random", "greedy", deals=2),
        strict=True,
    ):
        save(name, record)
    save("other.json", *recorded("duel", "greedy", "greedy"))
    (tmp_path / "notes.txt").write_text("Bring snacks.", encoding="utf-8")
    (tmp_path / ".DS_Store").write_bytes(b"\0\1")
    found = cli("review", tmp_path, *QUICKLY, "--format", "json").json()
    assert [(f["game"], f["file"]) for f in found["files"]] == [
        (0, "game-9.json"),
        (1, "game-10.json"),
    ]
    assert found["habits"][0].keys() >= {"strategy", "habit", "value", "judge_value", "loss"}
    notes = " ".join(found["notes"])
    assert "--game duel" in notes and "from notes.txt." in notes and "DS_Store" not in notes
    assert cli("review", tmp_path, "--game", "duel", *QUICKLY).stdout.startswith("Splendor Duel")
    lines = cli("review", tmp_path, 1, *QUICKLY).stdout.splitlines()
    advise = next(line for line in lines if line.startswith("splendor-sim advise"))
    assert "game-10.json" in advise and cli(*shlex.split(advise)[1:], "-n", 1000).exit_code == 0
    (tmp_path / "empty").mkdir()
    assert "no game 3" in cli("review", tmp_path, 3).stderr
    assert "no record files" in cli("review", tmp_path / "empty").stderr
    (tmp_path / "cut.json").write_text((tmp_path / "other.json").read_text("utf-8")[:-20], "utf-8")
    exit_code, _, stderr = cli("review", tmp_path)
    assert exit_code == 2 and "cut.json" in stderr


def test_games_with_every_module_get_legal_better_moves_and_advice():
    (record,) = recorded("splendor", "greedy", "expert-1", modules=tuple(MODULES))
    found = splendor_sim.review(record, **QUICK)
    assert len(found.moves) == len(record["turns"]) and found.turning_points[0].reason
    counts = {h.habit: h.value for h in found.habits if h.strategy == "greedy"}
    gained = positions_of(record)[-1].players[0].cards
    assert counts["cards bought"] >= len(gained) and "cities chased" in counts
    for move in found.turning_points:
        if move.best_action != "reserve":  # That may stop at a choice about the card drawn.
            after(table_before(record, move.move), move.best_move)
    number = len(record["turns"]) - 6
    advice = splendor_sim.advise(record, move=number, num_games=2000, jobs=1)
    for move in advice.moves:
        if move.move["action"] != "reserve":
            after(table_before(record, number), move.move)
    assert advice.plan and "Cities" in advice.report()
