import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from splendor_sim.errors import InputError
from splendor_sim.language.expressions import parse
from splendor_sim.language.model import Parameter, Strategy
from splendor_sim.language.rule_lists import rule_list
from splendor_sim.language.specs import Spec, parse_spec
from splendor_sim.players import stored
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.playouts.kind import _playout_rules
from splendor_sim.players.registry import builtin_names
from tests.language import toy_games
from tests.language.toy_games import BASE
from tests.seeded import seeded

BUY = '[[rule]]\ndo = "buy"\n'
EXTENDS = 'extends = "engine"\n'


@pytest.fixture(autouse=True)
def toys(monkeypatch, tmp_path):
    toy_games.install(monkeypatch, tmp_path / "builtin")
    monkeypatch.chdir(tmp_path)
    rule_list.cache_clear()
    yield
    rule_list.cache_clear()


def write(name, text=BASE):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def load(spec, game=None):
    return load_strategies([spec], game)[1][0]


def rules(text, game="splendor"):
    return rule_list(load(write("mine.toml", text), game), game)


def tree(text):
    return parse(text, "")


def test_a_file_becomes_rules_over_features():
    found = rules(BASE)
    assert found.description == "The base."
    assert found.parameters == {"greed": Parameter(2, 0, 5, 1)}
    assert [(rule.do, rule.when, rule.best, rule.text) for rule in found.rules] == [
        ("buy", tree("points > 0"), tree("2 * points"), "buy when points > 0, best worth"),
        ("collect", tree("1"), tree("0"), "collect"),
    ]
    assert [rule.name for rule in found.rules] == ["score", ""]
    assert found.choices == {"discard": tree("held")}


def test_a_file_without_rules_leaves_all_to_the_game():
    found = rules("# Nothing yet.")
    assert found.rules == ()
    assert [(rule.do, rule.best) for rule in found.fallback] == [("buy", tree("-price"))]
    assert found.choices == {"discard": tree("held + 3")}


def test_expressions_may_be_bare_values():
    [rule] = rules(BUY + "when = false\nbest = 1.5").rules
    assert (rule.when, rule.best) == (tree("0"), tree("1.5"))


def test_extending_changes_only_what_is_given():
    found = rules(
        EXTENDS + '[parameters]\ngreed = 4\n[[rule]]\nname = "score"\nwhen = "turn > 9"\n'
        '[[rule]]\ndo = "pair"\n'
    )
    assert found.parameters == {"greed": Parameter(4, 0, 5, 1)}
    assert [rule.do for rule in found.rules] == ["pair", "buy", "collect"]
    assert (found.rules[1].when, found.rules[1].best) == (tree("turn > 9"), tree("4 * points"))
    assert rules(EXTENDS + '[define]\nworth = "price"').rules[0].best == tree("price")


def test_bases_are_found_from_the_file_and_stored_with_it():
    texts = ("extends = '..\\old\\base.toml'", EXTENDS)
    write("new/mine.toml", texts[0])
    write("old/base.toml", texts[1])
    _, [strategy] = load_strategies(["mine.toml"], folder=Path("new"))
    assert strategy == Strategy("mine", "rules", (*texts, BASE))


def test_cycles_and_long_chains():
    write("a.toml", 'extends = "b.toml"')
    write("b.toml", 'extends = "a.toml"')
    with pytest.raises(InputError, match=r"a\.toml -> b\.toml -> a\.toml"):
        load("a.toml")
    for index in range(18):
        write(f"{index}.toml", f'extends = "{index - 1}.toml"' if index else BUY)
    assert len(load("16.toml").texts) == 17
    with pytest.raises(InputError, match="more than 16 bases"):
        load("17.toml")


def test_values_after_the_name_may_leave_the_tuning_range():
    strategy = load("engine:greed=9.5")
    assert rule_list(strategy, "splendor").rules[0].best == tree("9.5 * points")
    other = replace(strategy, parameters=(("greed", 1),))
    assert rule_list(other, "splendor").parameters["greed"] == Parameter(1, 0, 5, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_notepad_copy_is_the_same_strategy(encoding):
    text = "# André\n" + BASE
    clean = load(write("mine.toml", text))
    Path("mine.toml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert load("mine.toml") == clean


def definitions(count, body):
    return '[define]\nd0 = "turn"\n' + "".join(
        f'd{index + 1} = "{body.format(f"d{index}")}"\n' for index in range(count)
    )


def reversed_definitions(count, body):
    first, *others = definitions(count, body).splitlines()
    return "\n".join([first, *reversed(others)])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "the file is empty"),
        ('descripton = ""', "line 1: unknown key 'descripton'; did you mean 'description'"),
        ('[[rules]]\ndo = "buy"', "line 1: unknown key 'rules'; did you mean 'rule'"),
        ('[rule]\ndo = "buy"', "line 1: each rule starts with"),
        ('do = "buy"', "line 1: do belongs in a rule"),
        (BUY + EXTENDS, "line 3: extends belongs at the top"),
        ("[parameters]\n" + EXTENDS, "line 2: extends belongs at the top"),
        (BUY + 'wen = "1"', "line 3: unknown key 'wen'; did you mean 'when'"),
        (BUY + BUY + 'best = "pionts"', "line 5: unknown feature 'pionts'; did you mean 'points'"),
        (BUY + 'when = "turn = 1"', "line 3: .*=="),
        (BUY + "when = [1]", "line 3: when must be text"),
        (BUY + 'best = "held"', r"line 3: the feature 'held' .* only with \[choose\] discard"),
        ('[define]\nx = "held"\n' + BUY + 'best = "x"', r"line 5: .*'held' \(through x\)"),
        (BUY + 'best = "crowns"', r"line 3: .* only for Splendor Duel \(--game duel\)"),
        ('[[rule]]\ndo = "replenish"', "line 2: .* only for Splendor Duel"),
        ('game = "duel"', "line 1: .* only for Splendor Duel"),
        ('extends = "crowns"', "line 1: crowns is only for Splendor Duel"),
        ('game = "dual"', "line 1: unknown game 'dual'; did you mean 'duel'"),
        ('[[rule]]\ndo = "by"', "line 2: unknown action 'by'; did you mean 'buy'"),
        ('[[rule]]\nwhen = "1"', "line 1: a rule needs a do"),
        ((BUY + 'name = "a"\n') * 2, "line 6: another rule is already named 'a'"),
        ('[choose]\ndiscrad = "1"', "line 2: unknown choice 'discrad'; did you mean 'discard'"),
        ('[define]\nidle = "trun"', "line 2: unknown feature 'trun'; did you mean 'turn'"),
        ('[define]\na = "b"\nb = "a + 1"', "line 2: .*a -> b -> a"),
        ('[define]\npoints = "points + 1"', "line 2: a definition depends on itself"),
        ('[parameters]\na = 1\n[define]\na = "1"', "line 4: 'a' is already a parameter"),
        ("[parameters]\nmy-turn = 1", "line 2: 'my-turn' cannot be a name"),
        ('[parameters]\na = "1"', "line 2: a must be a number"),
        ("[parameters]\na = nan", "line 2: a must lie within"),
        ("[parameters]\na = { min = 1 }", "line 2: a needs a value"),
        ("[parameters]\na = { value = 1, mx = 2 }", "line 2: .*did you mean 'max'"),
        ("[parameters]\na = { value = 1, min = 2, max = 0 }", "line 2: a's min is above"),
        ("[parameters]\na = { value = 1, step = 0 }", "line 2: a's step"),
        (EXTENDS + "[parameters]\ngred = 1", "line 3: .*did you mean 'greed'"),
        (EXTENDS + '[[rule]]\nname = "scroe"', "line 3: .*did you mean 'score'"),
        ('extends = "engin"', "line 1: .*did you mean 'engine'"),
        ('extends = "random"', "line 1: random is not a rule list"),
        ('extends = "gone.toml"', "line 1: gone.toml: no such file"),
        ('extends = "old\\base.toml"', "line 1: write a path with /"),
        (EXTENDS + BUY * 63, "more than 64 rules"),
        (definitions(30, "{0} + {0}"), "more than 2000 parts"),
        (definitions(3, "-" * 40 + "{0}"), "more than 100 operations deep"),
        (reversed_definitions(20, "-" * 90 + "{0}"), "more than 100 operations deep"),
        (reversed_definitions(150, "{0}"), "nested more than 32 deep"),
        (definitions(150, "{0}") + BUY + 'best = "d150"', "nested more than 32 deep"),
        (definitions(200, "1"), "limit is 200"),
    ],
    ids=lambda value: value[-30:],
)
def test_mistakes_name_the_file_line_and_cure(text, message):
    with pytest.raises(InputError, match=rf"^mine\.toml[,:].*{message}"):
        rules(text)


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("one-colour", Spec("one-colour", "one-colour")),
        ("engine:b=1,a=-2.5", Spec("engine:b=1,a=-2.5", "engine", (("a", -2.5), ("b", 1)))),
        ("fast=engine:a=1", Spec("fast", "engine", (("a", 1),))),
        ("=1+1 <é>=random", Spec("=1+1 <é>", "random")),
        ("engine:a=1=engine:a=1", Spec("engine:a=1", "engine", (("a", 1),))),
        ("v1/my.own.toml:a=1", Spec("my.own:a=1", Path("v1/my.own.toml"), (("a", 1),))),
        ("old=v1/mine.toml", Spec("old", Path("v1/mine.toml"))),
        (r"C:\me\mine.TOML:a=1", Spec("mine:a=1", Path(r"C:\me\mine.TOML"), (("a", 1),))),
        (r"old=C:\me\bot.py", Spec("old", Path(r"C:\me\bot.py"))),
        ("x/a:b=c/mine.toml", Spec("mine", Path("x/a:b=c/mine.toml"))),
        ("me=~/mine.toml", Spec("me", Path.home() / "mine.toml")),
    ],
)
def test_specs(text, spec):
    assert parse_spec(text) == spec


def test_an_equals_sign_in_a_real_path():
    write("greed=2/mine.toml")
    assert load("greed=2/mine.toml").label == "mine"
    assert load("old=greed=2/mine.toml").label == "old"
    assert load(write("=sum.toml")).label == "=sum"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("engin", "unknown strategy 'engin'; did you mean 'engine'"),
        ("mine", "did you mean 'mine.toml'"),
        ("mine.txt", "neither the name of a built-in strategy nor a .toml, .py or .npz file"),
        ("engine:gred=1", "unknown parameter 'gred'; did you mean 'greed'"),
        ("engine:greed=1,5", "decimal point"),
        ("engine:greed=1,greed=2", "twice"),
        ("engine:greed=lots", "greed must be a number, not 'lots'"),
        ("engine:greed=inf", "greed must lie within"),
        ("engine:", "key=value"),
        ("random:a=1", "no parameters"),
        ("search:rollout=100", "did you mean 'rollouts'"),
        ("search:rollouts=15", "from 16 to 1000000"),
        ("search:rollouts=20.5", "whole number"),
        ("a\tb=engine", "control character"),
        ("a" * 201 + "=engine", "1 to 200 characters"),
        (7, "a built-in name or a path"),
    ],
)
def test_bad_specs(spec, message):
    write("mine.toml")
    with pytest.raises(InputError, match=message):
        load(spec)


def test_only_equal_strategies_share_a_label():
    specs = [write("v1/mine.toml"), write("v2/mine.toml")]
    first, second = load_strategies(specs)[1]
    assert first == second
    write("v2/mine.toml", BUY)
    with pytest.raises(InputError, match=r"the label 'mine'; .*old=v1/mine\.toml"):
        load_strategies(specs)


def test_the_game_is_inferred():
    named, based = write("a.toml", 'game = "Duel"'), write("b.toml", 'extends = "crowns"')
    assert load_strategies(["engine", "random"])[0] == "splendor"
    for spec in ("crowns", named, based, load(named)):
        assert load_strategies(["engine", spec])[0] == "duel"
    with pytest.raises(InputError, match=r"^nobles is only for Splendor .* is Splendor Duel"):
        load_strategies(["crowns", "nobles"])


def test_search_plays_out_with_the_games_first_expert():
    search = load("search", "duel")
    first = load("expert-1", "duel")
    assert search == Strategy("search", "search", first.texts, (("rollouts", 1000),))
    playouts = rule_list(_playout_rules(search), "duel")
    assert playouts == rule_list(first, "duel")
    assert load("search:rollouts=1e2").parameters == (("rollouts", 100),)
    rule_lists = ("crowns", "engine", "expert", "expert-1")
    assert builtin_names("duel") == ("random", *rule_lists, "search", "master")


def test_python_is_checked_and_never_run():
    source = "open('ran', 'w')\n"
    assert load(write("bot.py", source) + ":x=1") == Strategy(
        "bot:x=1", "python", (source,), (("x", 1),)
    )
    assert not Path("ran").exists()
    with pytest.raises(InputError, match=r"bot\.py, line 2: not valid Python"):
        load(write("bot.py", "a = 1\ndef move(:\n"))


def test_stored_strategies_come_back_equal():
    for strategy in load_strategies(["é=engine:greed=0.1", "random", "search"])[1]:
        assert stored.from_json(json.loads(json.dumps(stored.to_json(strategy))), None) == strategy
    sound = stored.to_json(load("engine"))
    for damage in ({"kind": "other"}, {"texts": [1]}, {"parameters": {"a": "b"}}, {"label": ""}):
        with pytest.raises(InputError):
            stored.from_json(sound | damage, None)


KEYS = ["game", "extends", "description", "rule", "define", "parameters", "do", "when", "name", "x"]
VALUES = [
    '"buy"',
    '"x"',
    '"turn"',
    '"engine"',
    '""',
    "1",
    "true",
    "[1]",
    "[{}]",
    "{}",
    "2020-01-01",
]
LINES = st.builds("{} = {}".format, st.sampled_from(KEYS), st.sampled_from(VALUES))
TABLES = st.sampled_from([BUY, "[define]", "[choose]", "[parameters]", "[parameters.x]"])


@seeded(250)
@given(st.lists(LINES | TABLES, min_size=1, max_size=5).map("\n".join))
def test_any_file_plays_or_is_refused_in_one_line(text):
    try:
        found = rules(text)
    except InputError as error:
        assert str(error).startswith("mine.toml, line ")
        assert str(error).isprintable()
    else:
        assert len(found.rules) >= text.count(BUY)


@seeded(250)
@given(st.lists(st.sampled_from([*"=:,/\\ 1\0", "engine", "greed", "mine", ".toml"]), max_size=7))
def test_any_spec_loads_or_is_refused(pieces):
    write("mine.toml")
    try:
        strategy = load("".join(pieces))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert strategy.texts == (BASE,)
