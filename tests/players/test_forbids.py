"""A forbidden move is played only when nothing else is legal, by a rule list or another player."""

import ctypes
import itertools
from dataclasses import replace

import numpy as np
import pytest

from splendor_sim.engine.batch import Batch
from splendor_sim.errors import InputError
from splendor_sim.games.ruleset import base_ruleset
from splendor_sim.games.state import BLIND, BUY, PASS, RESERVE, TAKE
from splendor_sim.language.model import Strategy
from splendor_sim.players.rule_list.forbidding import check_restriction, restriction_of
from splendor_sim.simd import layout
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant
from tests.engine.test_independence import by_game
from tests.midgame import pauses_at, seated
from tests.playing import assert_as_reference, loaded, play, rule_list

each_game = pytest.mark.parametrize("game", GAME_NAMES)
MEANINGS = {
    "true": lambda me, card: True,
    "points < 2": lambda me, card: card("points") < 2,
    "level == 1 and turn > 10": lambda me, card: card("level") == 1 and me("turns") > 10,
    "level != 2": lambda me, card: card("level") != 2,
    "my_tokens >= 9": lambda me, card: sum(me("tokens")) >= 9,
    "my_privileges < 2": lambda me, card: me("privileges") < 2,
}
NO_RESERVES = [("reserve", "true"), ("reserve_blind", "true")]
SHARED = [
    [("buy", "points < 2")],
    [("buy", "level == 1 and turn > 10"), ("buy", "my_tokens >= 9"), *NO_RESERVES],
    [("buy", "true"), ("reserve", "true"), ("reserve_blind", "level != 2")],
]
CASES = [
    *((game, forbids) for game in GAME_NAMES for forbids in SHARED),
    ("duel", [("privilege", "true"), ("replenish", "true")]),
    ("duel", [("privilege", "my_privileges < 2"), ("replenish", "my_tokens >= 9"), *NO_RESERVES]),
]
KINDS = {BUY: "buy", RESERVE: "reserve", BLIND: "reserve_blind"}


def text_of(forbids):
    return "".join(f'[[forbid]]\ndo = "{do}"\nwhen = "{when}"\n' for do, when in forbids)


def expert_with(game, text):
    return Strategy("bound", "rules", (text, *loaded("expert-1", game).texts))


class Oracle:
    """What the forbids leave open in one game. `actions` are all those of the action step."""

    def __init__(self, batch, seat, lane, forbids, actions):
        def read(path):
            return batch.field(path)[0, ..., lane].tolist()

        self.read, self.forbids, self.actions = read, forbids, actions
        self.mine = lambda name: read(f"players.{seat}.{name}")

    def forbids_move(self, do, card=None):
        return any(MEANINGS[when](self.mine, card) for each, when in self.forbids if each == do)

    def permits_action(self, option):
        def card(name):
            if option.kind == BLIND:
                return option.number + 1
            return [*self.read(f"cards.*.{name}")[:12], *self.mine(f"reserve.*.{name}")][
                option.number
            ]

        return option.kind not in KINDS or not self.forbids_move(KINDS[option.kind], card)

    def must_replenish(self, legal_actions):
        """No legal action is permitted, and a replenish would change that."""
        if any(self.permits_action(each) and each.kind != PASS for each in legal_actions):
            return False
        *plain, gold = self.read("bag")
        reserves = [each for each in self.actions if each.kind in (RESERVE, BLIND)]
        may_reserve = self.mine("reserved") < 3 and any(map(self.permits_action, reserves))
        return any(plain) or (gold and may_reserve)

    def permits(self, step, option, legal_actions):
        if step == "action":
            return self.permits_action(option)
        if option.kind == TAKE:
            return not self.forbids_move(step)
        return step == "privilege" or not self.must_replenish(legal_actions)


def decisions_and_open_options(game, strategy, forbids):
    """Each decision of some games up to the action, with what is legal and what is left open."""
    variant, ruleset = make_variant(game, 2, {"max_turns": 70}), base_ruleset(game)
    action = ruleset.step("action")
    batch = Batch(variant, [seated(strategy, variant, range(1, action + 1))] * 2)
    batch.deal(0, np.arange(6))
    options = batch.engine.options
    while not batch.done:
        batch.advance()
        for decision in batch.decisions():
            actions = batch.faults(replace(decision, step=action)) == 0
            legal = batch.faults(decision) == 0
            left, step = legal.copy(), ruleset.steps[decision.step].name
            for nth, lane in enumerate(decision.lanes):
                oracle = Oracle(batch, decision.seat, lane, forbids, options[action])
                now = list(itertools.compress(options[action], actions[nth]))
                for number in np.flatnonzero(legal[nth]):
                    left[nth, number] = oracle.permits(step, options[decision.step][number], now)
            yield batch, decision, legal, np.where(left.any(axis=1)[:, None], left, legal)
            batch.decide(decision)


@pytest.mark.parametrize(("game", "forbids"), CASES)
def test_a_rule_list_chooses_among_what_is_left_open(game, forbids):
    strategy, narrowed = expert_with(game, text_of(forbids)), 0
    for batch, decision, legal, left in decisions_and_open_options(game, strategy, forbids):
        assert left[np.arange(len(left)), batch.proposed(decision)].all()
        narrowed += (left != legal).any(axis=1).sum()
    assert narrowed > 30


@pytest.mark.parametrize(("game", "forbids"), CASES)
def test_a_restriction_faults_just_what_is_forbidden(game, forbids):
    variant, narrowed = make_variant(game, 2), 0
    restriction = restriction_of(['extends = "master"\n' + text_of(forbids)], {}, variant)
    restrict = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(restriction.choose)
    state_bytes = layout.dtype(base_ruleset(game).state).itemsize
    strategy = expert_with(game, text_of(forbids[1:]))
    for batch, decision, legal, left in decisions_and_open_options(game, strategy, forbids):
        blocks, before = batch.blocks, batch.blocks.view(np.uint8)[:state_bytes].copy()
        blocks["step"], blocks["deciding"] = decision.step, 0
        blocks["deciding"][0, decision.lanes[1:]] = -1
        restrict(blocks.ctypes.data, restriction.settings.ctypes.data)
        found = blocks["faults"][0, : legal.shape[1]].T[decision.lanes] == 0
        assert (found[0] == legal[0]).all() and (found[1:] == left[1:]).all()
        assert np.array_equal(blocks.view(np.uint8)[:state_bytes], before)
        narrowed += (left != legal)[1:].any(axis=1).sum()
    assert narrowed > 20


@pytest.mark.parametrize(("game", "forbids"), CASES)
def test_the_fallback_plays_legally_under_forbids(game, forbids):
    members = [rule_list(text_of(forbids)), expert_with(game, text_of(forbids))]
    assert_as_reference(play(game, members, 4, rules={"max_turns": 120}))


@each_game
def test_forbids_that_never_apply_change_no_game(game):
    moves = ["buy", "reserve", "reserve_blind", *["privilege", "replenish"] * (game == "duel")]
    bound = expert_with(game, text_of((do, "my_points > 99") for do in moves))
    first, second = (play(game, [each, "greedy"], 200).log.turns for each in (bound, "expert-1"))
    assert all(np.array_equal(first[name], second[name]) for name in first)


@each_game
def test_collect_saves_only_for_cards_that_may_be_bought(game):
    forbid = text_of([("buy", "points < 2")])
    rules = '[[rule]]\ndo = "buy"\n[[rule]]\ndo = "collect"\nbest = "-missing"\n'
    said = rules.replace('"collect"', '"collect"\nwhen = "points >= 2"')
    first, second = (
        play(game, [rule_list(each + forbid), "greedy"], 50).log.turns for each in (rules, said)
    )
    assert all(np.array_equal(first[name], second[name]) for name in first)


@pytest.mark.parametrize("when", ["turn < 9", "gold_spent > 0 or missing > 0"])
def test_collect_ignores_a_forbid_that_says_nothing_lasting_about_a_card(when):
    strategy = rule_list('[[rule]]\ndo = "collect"\n' + text_of([("buy", when)]))
    turns = play("splendor", [strategy, strategy], 20).log.turns
    assert (turns["rule"][turns["turn"] == 1] == 0).all()


def test_forbids_are_inherited_and_can_be_changed_by_name(cli, tmp_path):
    base = 'extends = "expert-1"\n[[forbid]]\nname = "open"\ndo = "reserve"\n'
    (tmp_path / "base.toml").write_text(base + text_of(NO_RESERVES[1:]), encoding="utf-8")
    (tmp_path / "same.toml").write_text('extends = "base.toml"', encoding="utf-8")
    changed = 'extends = "base.toml"\n[[forbid]]\nname = "open"\nwhen = "turn < 3"'
    (tmp_path / "later.toml").write_text(changed, encoding="utf-8")
    same, later = (
        cli("strategies", "check", tmp_path / name, "-n", 400, "--format", "json").json()
        for name in ("same.toml", "later.toml")
    )
    assert [row["forbid"] for row in later["forbids"]] == [
        "reserve when turn < 3",
        "reserve_blind when true",
    ]
    forced = [row["fired"] for row in same["fallback"]["rules"] if "forbidden" in row["rule"]]
    assert same["actions"]["reserve"] == sum(forced) < 40
    assert later["actions"]["reserve"] > 400


def test_files_without_forbids_restrict_nothing():
    texts = ['extends = "mine.npz"\n[parameters]\nthink = 3']
    assert restriction_of(texts, {"think": 4}, make_variant("splendor", 2)) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[rule]]\ndo = "buy"', r"line 2: master is not a rule list.* no \[\[rule\]\]"),
        ('[choose]\nkeep = "true"', r"master is not a rule list.* no \[choose\]"),
        (text_of([("buy", "not is_aim")]), "line 4: 'is_aim' belongs to a rule list's own"),
        (text_of([("buy", "chance < 5")]), "'chance' belongs to"),
        (text_of([("privilege", "true")]), "'privilege' is only for Splendor Duel"),
        (text_of([("collect", "true")]), "unknown move to forbid 'collect'; the choices are buy"),
        (text_of([("reserve_blind", "points")]), "'points' cannot be used here"),
        ('[[forbid]]\nwhen = "true"', "a forbid needs a do"),
        ('[[forbid]]\ndo = "buy"\nbest = "1"', "unknown key 'best'"),
        ('[forbid]\ndo = "buy"', r"starts with \[\[forbid\]\]"),
        (text_of([("buy", "true")] * 17), "more than 16 forbids"),
    ],
)
def test_bad_forbids_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        check_restriction(['extends = "master"\n' + text], {}, "splendor")


@each_game
def test_a_restriction_reads_nothing_but_the_state(game):
    when = "colour == main_colour or opponent_turns_away < 2 or cost_in(opponent_main_colour) > 2"
    variant = make_variant(game, 2)
    restriction = restriction_of([text_of([("buy", when), ("reserve", when)])], {}, variant)
    restrict = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(restriction.choose)
    decisions = pauses_at(variant, loaded("expert-1", game), "action")
    batch, decision = [next(decisions) for _ in range(9)][-1]
    batch.find_faults(decision)
    batch.blocks["step"], batch.blocks["deciding"] = decision.step, -1
    scratch, before = batch.engine.new_blocks(1), batch.blocks["faults"].copy()
    for name in (
        *layout.fields(base_ruleset(game).state),
        "seat",
        "slots",
        "step",
        "deciding",
        "faults",
    ):
        scratch[name] = batch.blocks[name]
    for blocks in (batch.blocks, scratch):
        restrict(blocks.ctypes.data, restriction.settings.ctypes.data)
    assert np.array_equal(scratch["faults"], batch.blocks["faults"])
    assert (scratch["faults"] != before).sum() > 64


def test_a_forbid_that_forces_new_plans_leaves_other_games_alone():
    members = [expert_with("duel", text_of([*CASES[-1][1], ("buy", "my_tokens >= 9")])), "greedy"]
    together, apart = (
        by_game(play("duel", members, deals, rules={"max_turns": 100}).log)
        for deals in (100, np.arange(99, 0, -7))
    )
    assert apart == {number: together[number] for number in apart}
