"""The compiled instructions against plain float32 arithmetic."""

import functools
import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splendor_sim.engine.seats import SeatConfig
from splendor_sim.errors import InputError
from splendor_sim.games.state import PLAYING
from splendor_sim.language.expressions import Name, Number, parse
from splendor_sim.players.rule_list.duel.choosing import LINE_CHOICE
from splendor_sim.players.rule_list.interpreter import instructions as code
from splendor_sim.players.rule_list.interpreter import native
from splendor_sim.players.rule_list.interpreter.native import GAMES_THAT_REPAY_COMPILING
from splendor_sim.players.rule_list.program import compiled
from splendor_sim.variants.variant import make_variant
from tests.midgame import every_feature, pauses_at
from tests.playing import busy, loaded, play, rule_list
from tests.seeded import seeded

VARIANT = make_variant("splendor", 2)
NAMES = ["points", "price", "missing", "owned", "reserved", "turn", "my_cards", "token_room"]
NUMBERS = ["0", "1", "2", "3", "19", "20", "127", "128", "300", "32767", "40000", "0.1", "1e9"]


def saturated(value):
    return np.clip(value, np.float32(-1e30), np.float32(1e30))


MEANINGS = {
    "+": np.add,
    "-": np.subtract,
    "*": lambda a, b: saturated(a * b),
    "/": lambda a, b: np.where(b == 0, 0, saturated(a / b)),
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
    "and": np.logical_and,
    "or": np.logical_or,
    "min": np.minimum,
    "max": np.maximum,
    "not": np.logical_not,
    "neg": np.negative,
    "abs": np.abs,
    "if": np.where,
}


def plainly(tree, features):
    if isinstance(tree, Number | Name):
        return np.float32(tree.value if isinstance(tree, Number) else features[tree.name])
    with np.errstate(all="ignore"):
        operands = [plainly(each, features) for each in tree.operands]
        return np.asarray(MEANINGS[tree.operator](*operands), np.float32)


def aiming(expression):
    return rule_list(f'[[rule]]\ndo = "aim"\nbest = "{expression}"')


@functools.cache
def midgame():
    """Games about to start a turn, and a copy to put them back from."""
    wanderer = rule_list('[[rule]]\ndo = "reserve"\nwhen = "chance < 3"\n[[rule]]\ndo = "buy"')
    batch, decision = next(itertools.islice(pauses_at(VARIANT, wanderer, "start"), 40, None))
    assert batch.read(f"players.{decision.seat}.cards", decision.lanes).std() > 0
    return batch, decision, batch.blocks.copy()


def computed(expression, natively=False):
    """The engine's value for each lane and market card, and the features that it saw."""
    batch, decision, saved = midgame()
    batch.blocks[:] = saved
    whole = compiled.__wrapped__(aiming(expression), VARIANT)
    whole.native.expect(GAMES_THAT_REPAY_COMPILING * natively)
    program = whole.program.copy()
    program["rule_count"] = 1  # The fallback would reuse the memory.
    action = frozenset({batch.engine.ruleset.step("action")})
    batch.seat([SeatConfig(replace(batch.seats[0].player, settings=program), action)] * 2)
    batch.write("plan.stale", decision.lanes, -1)
    batch.write("progress.status", decision.lanes, PLAYING)
    batch.advance()
    best = program["rules"]["best"][0, 0]
    assert bool(best["native"]) == (natively and best["length"] > 0)
    offset, step, seat_step = best["value"].tolist()
    kind = (np.int8, np.int16, np.float32)[best["kind"]]
    starts = offset + seat_step * decision.seat + step * np.arange(12)
    values = np.stack([np.frombuffer(batch.blocks, kind, 64, start) for start in starts], axis=1)
    features = every_feature(batch, decision)
    market = {name: values[:, :12] for name, values in features["card"].items()}
    return values[decision.lanes], features["table"] | market


def longer(parts):
    pairs = [
        f"({{}} {symbol} {{}})" for symbol in [*"++--**/<>", "<=", ">=", "==", "!=", "and", "or"]
    ]
    forms = [
        *pairs,
        "min({}, {})",
        "max({}, {})",
        "abs({})",
        "(-{})",
        "(not {})",
        "({} if {} else {})",
    ]
    return st.builds(str.format, st.sampled_from(forms), parts, parts, parts)


weighted_sums = st.lists(
    st.builds("{} * {}".format, st.integers(-140, 140), st.sampled_from([*NAMES, "(price > 3)"])),
    min_size=2,
    max_size=9,
).map(" + ".join)


@seeded(600)
@given(st.recursive(st.sampled_from(NAMES * 2 + NUMBERS), longer, max_leaves=30))
def test_every_expression_has_its_float32_value(expression):
    values, features = computed(expression)
    assert np.isfinite(values).all()
    assert (values == plainly(parse(expression, "test"), features)).all()


@seeded(60)
@given(st.recursive(st.sampled_from(NAMES * 2 + NUMBERS), longer, max_leaves=30) | weighted_sums)
def test_machine_code_computes_what_the_instructions_do(expression):
    assert (computed(expression, natively=True)[0] == computed(expression)[0]).all()


@pytest.mark.parametrize("natively", [False, True])
@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("(price + 1) / (points - points)", 0),
        ("0 / 0", 0),
        ("turn * 1e9 * 1e9 * 1e9 * 1e9 * 1e9", np.float32(1e30)),
        ("turn * 1e9 * 1e9 * 1e9 * 1e9 * 1e9 * (points - points)", 0),
        ("100 * level + 100 * level - 200 * level", 0),
        ("20000 * level + 20000 * level == 40000 * level", 1),
    ],
)
def test_nothing_wraps_and_nothing_is_undefined(expression, expected, natively):
    assert (computed(expression, natively)[0] == expected).all()


@pytest.mark.parametrize(("game", "players"), [("splendor", 3), ("duel", 2)])
def test_machine_code_can_take_over_in_the_middle_of_a_plan(game, players):
    def played(which):
        strategy = replace(busy(game), label=f"native {which}")
        whole = compiled(strategy, make_variant(game, players))
        if which != "none":
            whole.native.expect(GAMES_THAT_REPAY_COMPILING)
        if which == "some":
            assert whole.program["rules"]["best"]["native"].any()
            whole.program["rules"]["best"]["native"][0, ::2] = 0
        turns = play(game, [strategy] * players, 100).log.turns
        return {name: values.tolist() for name, values in turns.items()}

    assert played("none") == played("some") == played("all")


def test_only_a_long_run_compiles_its_rule_list(monkeypatch):
    monkeypatch.setattr(native, "GAMES_THAT_REPAY_COMPILING", 100)
    strategy = aiming("points - 3 * price + 77")
    formulas = compiled(strategy, VARIANT).program["rules"]["best"]
    play("splendor", [strategy] * 2, 30)
    assert not formulas["native"].any()
    play("splendor", [strategy] * 2, 30)
    assert formulas["native"][0, 0]


@pytest.mark.parametrize(
    ("expression", "kind"),
    [
        ("4 * points - price - 3 * missing + noble_want - owned", code.SMALL),
        ("40 * points - 10 * price", code.WIDE),
        ("points - 0.5 * price", code.REAL),
        ("9000 * points", code.REAL),
    ],
)
def test_arithmetic_is_as_narrow_as_its_range_allows(expression, kind):
    assert compiled(aiming(expression), VARIANT).program["rules"]["best"]["kind"][0, 0] == kind


@pytest.mark.parametrize(
    ("weight", "overflow"),
    [
        *((each, "0") for each in ("0", "1", "3", "-2", "-7", "-8", "60", "127", "200", "2.5")),
        *(("11", each) for each in ("0", "1", "25", "300", "-4", "0.5")),
        ("0", "9"),
    ],
)
@pytest.mark.parametrize("token", ["5 + 4 * (wanted > 0)", "29 * wanted + 45 * is_pearl - turn"])
def test_the_fast_way_to_the_best_line_picks_the_same_lines(weight, overflow, token):
    def cells(expression):
        strategy = rule_list(f'[choose]\ntoken = "{token}"\nline = "{expression}"')
        turns = play("duel", [strategy, "random"], 100).log.turns
        return [turns[f"cell_{nth}"].tolist() for nth in (1, 2, 3)]

    usual = f"worth - {weight} * gives_privilege - {overflow} * max(size - token_room, 0)"
    assert cells(usual) == cells(f"max({usual}, -30000)")


def test_duels_expert_takes_the_fast_way_to_the_best_line():
    program = compiled(loaded("expert", "duel"), make_variant("duel", 2)).program
    line = program["choices"][0, LINE_CHOICE]
    assert line["is_usual"]
    assert line["weights"].tolist() == [-11, -25]


def test_an_expression_too_deep_for_the_memory_is_refused():
    expression = "worth"
    for depth in range(30):
        expression = f"(size / {depth + 2} + {expression})"
    with pytest.raises(InputError, match="nested too deeply"):
        compiled(rule_list(f'[choose]\nline = "{expression}"'), make_variant("duel", 2))


def test_a_files_own_names_hide_features_but_not_from_the_defaults():
    def turns(own, other):
        names = f'[parameters]\n{own} = 2\n[define]\n{other} = "points"'
        text = f'{names}\n[[rule]]\ndo = "buy"\nbest = "{own} * {other}"'
        return play("splendor", [rule_list(text), "random"], 20).log.turns["card"].tolist()

    assert turns("wanted", "missing") == turns("weight", "score")
