from typing import Annotated, Any, ClassVar, Literal

import pytest
from msgspec import Meta

from splendor_sim.errors import InputError
from splendor_sim.files.schema import Line, Table, checked, read_as
from splendor_sim.files.toml import parse_toml


class Player(Table):
    any_spelling: ClassVar[bool] = True
    name: Line
    to_move: bool = False

    @classmethod
    def misplaced(cls, key):
        return "turn belongs at the top" if key == "turn" else None


class File(Table):
    kind: Literal["match", "cards"] = "match"
    turn: Annotated[int, Meta(ge=1, le=500)] | None = None
    levels: Annotated[tuple[str, ...], Meta(min_length=1, max_length=2)] = ()
    weights: dict[str, float] | None = None
    player: tuple[Player, ...] = ()
    anything: Any = None


def read(text):
    return read_as(File, parse_toml(text, "f.toml"), newest_format=1)


def test_values_as_people_type_them():
    text = 'format = 1\nkind = " Cards"\nturn = "3"\nlevels = "a"\nweights.a = 1.000\n'
    text += '[[player]]\nName = """\n  Ann\n  Lee\n"""\nTo-Move = true'
    assert read(text) == File("cards", 3, ("a",), {"a": 1.0}, (Player("Ann Lee", True),))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2\nnew = 1", "line 1: the format is 2"),
        ("\nlevel = 1", "line 2: unknown key 'level'; did you mean 'levels'"),
        ('kind = "card"', "line 1: unknown kind 'card'; did you mean 'cards'"),
        ("kind = 1", "line 1: kind must be one of .*, not 1"),
        ("turn = 0", "line 1: turn must be a whole number from 1 to 500, not 0"),
        ('levels = ["a", "b", "c"]', "line 1: levels takes 1 to 2 entries, not 3"),
        ("levels = [1]", "line 1: levels must be text in quotes, not 1"),
        ('[weights]\na = 1\nb = "x"', "line 3: b must be a number, not 'x'"),
        ("weights = 1", "line 1: weights must be a table of key = value, not 1"),
        ('[player]\nname = "a"', r"line 1: each player starts with \[\[player\]\]"),
        ('[[player]]\nname = "a"\n[[player]]', "line 3: player needs name"),
        ('[[player]]\nname = " "', "line 2: name must not be blank"),
        ('[[player]]\nname = "a"\nTO-MOVE = 1', "line 3: to_move must be true or false, not 1"),
        ('[[player]]\nname = "a"\nName = "b"', "line 3: name is given twice"),
        ('[[player]]\nname = "a"\nturn = 1', "line 3: turn belongs at the top"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=rf"^f\.toml, {message}"):
        read(text)


def test_data_from_elsewhere_is_checked_strictly():
    assert checked({"turn": 3}, File, "the manifest").turn == 3
    with pytest.raises(InputError, match=r"^turn must be a whole number from 1 to 500, not '3'$"):
        checked({"turn": "3"}, File, "the manifest")
