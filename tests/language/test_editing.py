import tomllib

import pytest

from splendor_sim.files.toml import parse_toml
from splendor_sim.language.merging import merge
from splendor_sim.language.strategy_files import edited

RULE = '[[rule]]  # last\ndo = "buy"'


@pytest.mark.parametrize(
    "text",
    [
        f"[parameters]\na = 1  # kept\n{RULE}",
        f"[parameters]\n'a' = {{value=1,min=0}}  # kept\n{RULE}",
        f"[parameters.a]  # kept\nvalue = 1\n{RULE}",
        f"[parameters]\na.value = 1  # kept\nz = 3\na.min = 0\n{RULE}",
        f"parameters.a = 1  # kept\nparameters.z = 3\n{RULE}",
        f"parameters = {{ a = 1 }}  # kept\n{RULE}",
        f"[parameters.a]  # kept\nvalue = 1\n{RULE}\n[parameters.z]\nvalue = 3",
        f"[parameters]\n\xa0a\xa0= 1  # kept\n{RULE}",
        f"# kept\n{RULE}",
    ],
)
def test_values_are_set_however_the_parameters_are_written(text):
    new = edited(parse_toml(text, "mine").text, {"a": 2.0, "b": -0.25}, game="duel")
    draft = merge([parse_toml(new, "mine")])
    assert (draft.parameters["a"].value, draft.parameters["b"].value) == (2, -0.25)
    assert tomllib.loads(new)["game"] == "duel"
    assert "# kept" in new and RULE in new and "2.0" not in new


def test_what_is_unchanged_keeps_its_spelling():
    text = "extends = 'greedy'\n[parameters]\na = 1.50\n"
    assert edited(text, {"a": 1.5}, extends="greedy", game=None) == text
