import pytest
from hypothesis import given
from hypothesis import strategies as st

from splendor_sim.errors import InputError
from splendor_sim.language.expressions import Call, Name, Number, parse
from tests.seeded import seeded


def test_tree():
    a, b = Name("a"), Name("b")
    assert parse("-a + 2 * b", "") == Call("+", (Call("neg", (a,)), Call("*", (Number(2), b))))
    assert parse("a if b else 0.5", "") == Call("if", (b, a, Number(0.5)))


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("a - b - c", "(a - b) - c"),
        ("1 < a <= 3", "(1 < a) and (a <= 3)"),
        ("a or b and not c == 1", "a or (b and (not (c == 1)))"),
        ("min(a, b, c)", "min(min(a, b), c)"),
        ("a AND b Or NOT MAX(c, 1)", "a and b or not max(c, 1)"),
        ("true + False", "1 + 0"),
        ("\u2212a \xd7 2 \u2264 b \u2265\xa0c", "-a * 2 <= b >= c"),
        ("\n  a  # don't count b\n  + c\n", "a + c"),
        ("+a * 1e3 * 1_0 * .5 * level_1", "a * 1000 * 10 * 0.5 * level_1"),
    ],
)
def test_other_ways_to_write_the_same(text, same):
    assert parse(text, "") == parse(same, "")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("level = 1", "=="),
        ("a => 1", ">="),
        ("a && b", "'and'"),
        ("a || b", "'or'"),
        ("!a", "'not'"),
        ("a ^ 2", "powers"),
        ("a ** 2", "powers"),
        ("0,5 * a", "with a point"),
        ("a * 0,05", "with a point"),
        ("a > 1, b > 2", "'and'"),
        ("bonus == \u201cred\u201d", "curly"),
        ("2points", "operator between"),
        ("2(a + b)", "operator is missing"),
        ("maxx(a, b)", "did you mean 'max'"),
        ("max(a)", "two or more"),
        ("abs(a, b)", "one argument"),
        ("max + 1", "needs brackets"),
        ("(a", "brackets do not match"),
        ("a if b", "else"),
        ("if a then b else c", "a if condition else b"),
        ("a +", "too soon"),
        ("a b", "missing or extra at 'b'"),
        ("a in b", "no 'in'"),
        ("card.points", "dots"),
        ("a[0]", "no meaning"),
        ("__import__(os)", "unknown function"),
        ("None", "only numbers"),
        ("  # nothing", "empty"),
        ("2e9", "within 1,000,000,000"),
        ("1e999", "within 1,000,000,000"),
    ],
)
def test_mistakes_get_advice(text, advice):
    with pytest.raises(InputError) as caught:
        parse(text, "mine.toml, line 3")
    assert str(caught.value).startswith("mine.toml, line 3: ")
    assert advice in str(caught.value)


MONSTERS = {
    "long": "a" * 10_001,
    "brackets": "(" * 3000 + "a" + ")" * 3000,
    "signs": "-" * 9000 + "a",
    "sum": "+".join("a" * 4000),
    "and": " and ".join("a" * 1000),
    "arguments": f"max({','.join('a' * 3000)})",
    "doubling": "0 < (" * 40 + "a" + ") < 1" * 40,
    "just too deep": "-" * 100 + "a",
}


@pytest.mark.parametrize("name", MONSTERS)
def test_limits(name):
    with pytest.raises(InputError, match="limit"):
        parse(MONSTERS[name], "")


def test_the_deepest_tree_is_accepted_and_usable():
    assert len({parse("-" * 99 + "a", ""), parse("- " * 99 + "a", "")}) == 1


def calls(parts):
    arities = dict.fromkeys(["+", "-", "*", "/", "<", ">=", "!=", "and", "or", "min", "max"], 2)
    arities |= {"neg": 1, "not": 1, "abs": 1, "if": 3}
    return st.one_of(
        st.builds(Call, st.just(name), st.tuples(*[parts] * count))
        for name, count in arities.items()
    )


def written(tree):
    if not isinstance(tree, Call):
        return tree.name if isinstance(tree, Name) else repr(tree.value)
    parts = [f"({written(part)})" for part in tree.operands]
    if tree.operator == "if":
        return "{1} if {0} else {2}".format(*parts)
    if tree.operator in ("min", "max", "abs", "not", "neg"):
        return f"{tree.operator.replace('neg', '-')}({', '.join(parts)})"
    return f" {tree.operator} ".join(parts)


LEAVES = st.builds(Number, st.floats(0, 1e9)) | st.builds(Name, st.sampled_from(["a", "e1", "é"]))


@seeded(100)
@given(st.recursive(LEAVES, calls, max_leaves=12))
def test_a_written_tree_reads_back(tree):
    assert parse(written(tree), "") == tree


PIECES = [*"a1e.,()+-*/<>=!_ \n\0\ud800²٣j", " if ", " else ", " not ", " for ", " in ", "max("]


@seeded(400)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_gives_a_tree_or_one_line(text):
    try:
        tree = parse(text, "here")
    except InputError as error:
        assert str(error).startswith("here: ")
        assert str(error).isprintable()
    else:
        assert parse(written(tree), "") == tree
