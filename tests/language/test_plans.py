"""Longer plans: two aims, their memory, functions of a colour, and the examples that use them."""

from pathlib import Path

import numpy as np
import pytest

import splendor_sim
from splendor_sim.engine.moves import ROOT, Lookahead
from splendor_sim.errors import InputError
from splendor_sim.games.ruleset import base_ruleset
from splendor_sim.games.state import BUY, RESERVE
from splendor_sim.language.rule_lists import rule_list as resolved
from splendor_sim.players.registry import player_for
from splendor_sim.players.rule_list.player import needs_extras
from splendor_sim.players.rule_list.program import compiled
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant
from tests.midgame import every_feature, pauses_at
from tests.players.test_machine import plainly
from tests.playing import COLOURS, loaded, play, rule_list

EXAMPLES = Path(__file__).parents[2] / "strategies"
each_game = pytest.mark.parametrize("game", GAME_NAMES)


def actions_of(example, game):
    """For each action in 64 games: who and where, a reader of that lane, and the features."""
    variant = make_variant(game, 2, {"max_turns": 80})
    for batch, decision in pauses_at(variant, loaded(EXAMPLES / example, game), "action"):
        features = every_feature(batch, decision)
        for nth, lane in enumerate(decision.lanes):
            yield (
                (lane, decision.seat),
                lambda path, lane=lane, batch=batch: batch.field(path)[0, ..., lane],
                {
                    name: rows[nth]
                    for scope in ("table", "card")
                    for name, rows in features[scope].items()
                },
            )


@each_game
def test_two_aims_share_a_colour_are_kept_and_are_fed(game):
    last, seen = {}, {"kept": 0, "promoted": 0, "paired": 0, "fed": 0}
    last_resort = len(resolved(loaded(EXAMPLES / "two-aims.toml", game), game).rules) + 5
    for player, read, features in actions_of("two-aims.toml", game):
        numbers, costs = read("cards.number")[:15].tolist(), read("cards.cost")
        slots = read("plan.aim_slot"), read("plan.second_aim_slot")
        aim, second = (numbers[slot] if slot >= 0 else None for slot in slots)
        old_aim, old_second = last.get(player, (None, None))
        last[player] = aim or old_aim, second or old_second
        if old_aim in numbers:
            assert aim == old_aim
            assert second == old_second or old_second not in set(numbers) - {aim}
            seen["kept"] += 1
        elif old_second in numbers:
            assert aim == old_second
            seen["promoted"] += 1
        if second not in (None, old_second):
            first_cost, second_cost = costs[slots[0], :5], costs[slots[1], :5]
            assert second != aim and second_cost[first_cost == first_cost.max()].max() >= 3
            seen["paired"] += 1
        bought = read("progress.index")
        if read("progress.kind") == BUY and bought not in slots and read("plan.rule") < last_resort:
            colour, bonus = read("cards.colour")[bought], read(f"players.{player[1]}.bonus")
            needed = colour < 5 and any(costs[s, colour] > bonus[colour] for s in slots if s >= 0)
            assert features["wins"][bought] or (needed and features["price"][bought] <= 5)
            seen["fed"] += 1
    assert min(seen.values()) > 50, seen


@each_game
def test_the_racer_sprints_when_ahead_and_blocks_when_behind(game):
    seen = [0, 0]
    for _, read, features in actions_of("racer.toml", game):
        if game == "duel" and (read("turn.privileges_spent") or read("turn.tokens_drawn")):
            continue  # The counts have changed since the plan was made.
        rule, slot = read("plan.rule"), read("progress.index")
        mine, theirs = features["turns_to_win"][0], features["opponent_turns_to_win"][0]
        if rule == 0:
            assert mine <= theirs and features["wins_in"][slot] == mine
        elif rule == 1:
            assert theirs < mine and features["opponent_wins_in"][slot] == theirs
        seen = [count + (rule == number) for number, count in enumerate(seen)]
    assert min(seen) > 30
    found = splendor_sim.check_strategy(EXAMPLES / "racer.toml", game=game, num_games=2000, jobs=1)
    assert found.rate.low > 0.53


@each_game
def test_the_onlooker_reserves_what_the_opponents_bonuses_pay_for(game):
    snatched = 0
    for (_, seat), read, _ in actions_of("onlooker.toml", game):
        if read("plan.rule") == 1:
            cost = read("cards.cost")[read("progress.index"), :5]
            assert read("progress.kind") == RESERVE
            assert read(f"players.{1 - seat}.bonus")[:5][cost == cost.max()].max() >= 3
            snatched += 1
    assert snatched > 30


@each_game
def test_no_aim_is_remembered_from_another_game(game):
    """A lane's second game would begin with `was_aim` true for some card."""
    text = '[[rule]]\ndo = "reserve"\nwhen = "turn == 1 and was_aim"\n[[rule]]\ndo = "aim"\n'
    turns = play(game, [rule_list(text)] * 2, 500).log.turns
    assert (turns["rule"] != 0).all() and (turns["aim_rule"] == 1).all()


def test_looking_ahead_does_not_see_what_an_opponent_aims_at():
    variant, strategy = make_variant("splendor", 2), loaded(EXAMPLES / "two-aims.toml", "splendor")
    decisions = pauses_at(variant, strategy, "action")
    batch, decision = [next(decisions) for _ in range(5)][-1]
    lookahead = Lookahead(variant, player_for(strategy, variant).compiled)
    lookahead.load(batch, 0, seed=0)
    real = batch.field("plan.remembered.aim")[0, :2, 0]
    known = lookahead.batch.field("plan.remembered.aim")[0, :2, ROOT]
    assert real.all() and known.tolist() == (real * (np.arange(2) == decision.seat)).tolist()


@each_game
def test_functions_of_a_colour_find_that_colours_feature(game):
    supply, kinds = ("bank", [*COLOURS, "gold"])
    if game == "duel":
        supply, kinds = ("board", [*COLOURS, "pearl", "gold"])
    decisions = pauses_at(make_variant(game, 2), loaded("expert-1", game), "action")
    scopes = every_feature(*[next(decisions) for _ in range(30)][-1])
    features = {**scopes["table"], **scopes["card"]}

    def value(expression):
        # The file's own `cost_red` must not reach into the function.
        text = f'[define]\ncost_red = "99"\n[[rule]]\ndo = "buy"\nbest = "{expression}"'
        return plainly(resolved(rule_list(text), game).rules[0].best, features)

    for number, kind in [(-1, "nothing"), *enumerate(kinds), (8, "nothing")]:
        cost, bonus = (features.get(f"{each}_{kind}", 0) for each in ("cost", "bonus"))
        for function, expected in {
            "cost_in": cost,
            "price_in": np.maximum(cost - bonus, 0),
            "bonus_in": bonus,
            "tokens_in": features.get(f"my_{kind}", 0),
            f"{supply}_in": features.get(f"{supply}_{kind}", 0),
            "opponent_bonus_in": features.get(f"opponent_bonus_{kind}", 0),
            "opponent_tokens_in": features.get(f"opponent_{kind}", 0),
        }.items():
            assert (value(f"{function}({number})") == expected).all(), (function, kind)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('take = "cost_in(colour)"', "the function 'cost_in' cannot be used here, only with do"),
        ('take = "bonus_in"', r"bonus_in is a function, used as in bonus_in\(red\)"),
        ('take = "bonus_in(red, blue)"', "bonus_in takes one argument"),
        ('take = "bonus_on(red)"', "unknown function 'bonus_on'; did you mean 'bonus_in'"),
    ],
)
def test_a_misused_function_is_refused(line, message):
    with pytest.raises(InputError, match=message):
        resolved(rule_list(f"[choose]\n{line}"), "splendor")


@each_game
def test_a_files_own_name_hides_a_new_word(game):
    text = (
        '[parameters]\n{0} = 2\n[define]\n{1} = "points"\n[[rule]]\ndo = "buy"\nbest = "{0} * {1}"'
    )
    trees = [
        resolved(rule_list(text.format(*names)), game).rules[0].best
        for names in (("first", "second"), ("turns_to_win", "was_aim"), ("cost_in", "forbid"))
    ]
    assert trees[0] == trees[1] == trees[2]


@each_game
def test_only_strategies_that_use_them_load_the_extra_kernels(game):
    variant = make_variant(game, 2)
    assert not needs_extras(compiled(loaded("greedy", game), variant), base_ruleset(game))
    assert needs_extras(
        compiled(loaded(EXAMPLES / "racer.toml", game), variant), base_ruleset(game)
    )
