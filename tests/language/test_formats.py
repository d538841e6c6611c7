"""What keeps a strategy file working in later versions."""

import pytest

from splendor_sim import InputError
from splendor_sim.language.rule_lists import rule_list
from splendor_sim.players.loading import load_strategies

RULE = '[[rule]]\ndo = "buy"\nbest = "weight"\n'


def rules(folder, text):
    (folder / "mine.toml").write_text(text, encoding="utf-8")
    game, [strategy] = load_strategies([folder / "mine.toml"])
    return rule_list(strategy, game)


def test_a_file_may_state_its_format(tmp_path):
    assert rules(tmp_path, 'format = 1\ndescription = "x"').description == "x"
    with pytest.raises(InputError, match=r"line 1: the format is 2.*a newer version may read it"):
        rules(tmp_path, "format = 2\nnew_key = 1")


@pytest.mark.parametrize(("theirs", "ours"), [("parameters", "define"), ("define", "parameters")])
def test_a_name_shadows_the_other_kind_in_its_base(tmp_path, theirs, ours):
    (tmp_path / "base.toml").write_text(f"[{theirs}]\nweight = 1\n{RULE}", encoding="utf-8")
    found = rules(tmp_path, f'extends = "base.toml"\n[{ours}]\nweight = 7')
    assert found.rules[0].best.value == 7


def test_a_refused_number_is_shown_as_it_was_typed():
    with pytest.raises(InputError, match=r"not 0$"):
        load_strategies(["search:rollouts=0"])
