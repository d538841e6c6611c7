import re

import pytest

from splendor_sim.notation.wording import LETTERS
from splendor_sim.viewer.story import story_of
from splendor_sim.viewer.text import WIDTH, replay_markdown, replay_text
from tests.recorded import recorded


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_every_move_is_told_in_ascii_within_the_width(game):
    (record,) = recorded(game, "random", "greedy")
    text = replay_text(story_of(record))
    assert text.isascii()
    assert max(map(len, text.splitlines())) <= WIDTH
    told = re.findall(r"^ +(\d+)  (random|greedy)  ", text, re.MULTILINE)
    movers = (record["strategies"][turn["seat"]] for turn in record["turns"])
    assert told == [(str(number), name) for number, name in enumerate(movers, 1)]
    scores = re.findall(r"^  Score +(\d+) point", text, re.MULTILINE)
    assert list(map(int, scores)) == record["result"]["points"]
    (winner,), ending = record["result"]["winners"], record["result"]["ending"]
    result = f"{record['strategies'][winner]} wins on .*{ending}.*, in {len(told)} moves"
    assert re.search(result, text)


@pytest.mark.parametrize("render", [replay_text, replay_markdown])
def test_the_board_is_drawn_at_the_start_and_after_each_replenish(render):
    (record,) = recorded("duel", "random", "greedy")
    rows = re.findall(r"[1-5] \| (.{9}) \|", render(story_of(record)))
    assert rows[:5] == [" ".join(map(LETTERS.get, row)) for row in record["setup"]["board"]]
    assert len(rows) == 5 + 5 * sum("replenished" in turn for turn in record["turns"]) > 5


def test_a_rule_is_spelt_out_once():
    (record,) = recorded("splendor", "random", "greedy")
    text, rule = " ".join(replay_text(story_of(record)).split()), record["turns"][1]["rule"]
    uses = sum(turn.get("rule") == rule for turn in record["turns"])
    assert text.count(f"[{rule}]") == 1
    assert text.count(f"[{rule.partition(':')[0]}]") == uses - 1 > 0


def test_labels_stay_text():
    record = {**recorded("duel", "random", "greedy")[0], "strategies": ["<b>*é*|", "a\x1b[2J\nb"]}
    assert "<b>*é*| against a [2J b" in replay_text(story_of(record))
    assert r"**&lt;b&gt;\*é\*\|:**" in replay_markdown(story_of(record))
    assert not re.search("\x1b|<b>", replay_markdown(story_of(record)))


def test_twins_house_rules_and_an_unfinished_game():
    story = story_of(recorded("splendor", "greedy", "greedy", max_turns=4)[0])
    assert story.title == "Splendor, game 0: greedy (seat 0) against greedy (seat 1)"
    assert story.settings == "Played with max_turns=4."
    assert story.result == "Unfinished: nobody has won by the limit of 4 moves."


@pytest.mark.parametrize(
    ("rule", "start"),
    [
        ("score", "greedy (seat 0) and greedy (seat 1) share the win after a stalemate, in "),
        ("draw", "Nobody wins after a stalemate, in "),
    ],
)
def test_a_stalemate(rule, start):
    rules = {"gems": 1, "reserve_limit": 0, "stalemate": rule}
    records = recorded("splendor", "greedy", "greedy", deals=50, **rules)
    record = min(records, key=lambda each: len(each["turns"]))
    assert story_of(record).result.startswith(start)


def test_a_tie_on_points_is_explained():
    record = next(
        each
        for each in recorded("splendor", "greedy", "greedy", deals=200)
        if len(set(each["result"]["points"])) == len(each["result"]["winners"]) == 1
    )
    assert "wins on points, with a tie settled by the fewest cards" in story_of(record).result
