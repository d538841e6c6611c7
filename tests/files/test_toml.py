import pytest
from hypothesis import given
from hypothesis import strategies as st

from splendor_sim.errors import InputError
from splendor_sim.files.toml import parse_toml
from tests.seeded import seeded

TRICKY = '''description = """
[[rule]]
when = "not a key" """
# [parameters]
[parameters]
"a=b" = { value = 1 }  # = [
c.value = 2

[[rule]]
do = '['
[[ rule ]]
list = [
  [1], # ]
]
when = "x \\" = y"
[rule.inner]
deep = 1
'''


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        (("description",), 1),
        (("parameters", "a=b"), 6),
        (("parameters", "a=b", "value"), 6),
        (("parameters", "c"), 7),
        (("rule", 0, "do"), 10),
        (("rule", 0, "absent"), 9),
        (("rule", 1), 11),
        (("rule", 1, "when"), 15),
        (("rule", 1, "inner", "deep"), 17),
    ],
)
def test_lines_of_keys(keys, line):
    assert parse_toml(TRICKY, "mine.toml").place(*keys) == f"mine.toml, line {line}"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("do = \u201cbuy\u201d", "straight quotes"),
        ("do = buy", "quotes"),
        ("greed = \u20132", "plain - in place of the en dash"),
        ("greed = \u22122", "plain - in place of the minus sign"),
        ("do = \xabbuy\xbb", "straight quotes"),
        ('do = "a \u2014 b" c', "statement$"),
        ("games = 100,000", "thousands with no separator"),
        ("games = 1.000.000", "thousands with no separator"),
        ("when = True", "small letters"),
        ("greed = 0,5", "with a point"),
        ("greed = .5", "digit before"),
        ('extends = "C:\\Users\\me.toml"', "single quotes"),
        ("greed\u200b= 1", "invisible"),
        ("```toml", "remove"),
        ("a = 2", "given twice"),
        ('when = """x', "nterminated"),
    ],
)
def test_slips_get_their_line_and_advice(line, advice):
    with pytest.raises(InputError, match=rf"^mine\.toml, line 2: .*{advice}"):
        parse_toml(f"a = 1\n{line}\n", "mine.toml")


@pytest.mark.parametrize(
    "text",
    ["a = " + "[" * 5000, "a." * 50_000 + "a = 1", "a = " + "9" * 5000],
    ids=["arrays", "keys", "digits"],
)
def test_monsters_are_refused(text):
    with pytest.raises(InputError, match=r"too deeply|too long"):
        parse_toml(text, "mine.toml")


def test_spaces_pasted_from_a_web_page():
    file = parse_toml("greed\xa0=\xa01", "mine.toml")
    assert (file.text, file.data) == ("greed = 1", {"greed": 1})


PIECES = ["a", "b.c", " = ", "1", '"', "'", '"""', "[", "]", "{", "}", "\n", "#", "\\", "[[r]]\n"]


@seeded(300)
@given(st.lists(st.sampled_from([*PIECES, "k = 1\n", 's = "', '"\n']), max_size=12).map("".join))
def test_any_text_is_refused_or_has_a_line_for_every_key(text):
    try:
        file = parse_toml(text, "f")
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert all(file.place(key).startswith("f, line ") for key in file.data)
