"""`expert` improves. What was stored or written for the first release's goes on with `expert-1`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from splendor_sim.errors import InputError
from splendor_sim.files.entries import top_of
from splendor_sim.files.notes import note_once
from splendor_sim.files.toml import TomlFile
from splendor_sim.language.builtins import builtin_file
from splendor_sim.language.drafts import FORMAT
from splendor_sim.language.expressions.parser import one_line
from splendor_sim.language.model import Strategy
from splendor_sim.language.rule_lists import build_rule_list

EXPERT, FIRST_EXPERT = "expert", "expert-1"
FIRST_EXPERT_DESCRIPTION = "The first release's expert, kept unchanged as a yardstick."
"""Its file cannot say so: runs know a strategy by its text, which must stay as released."""


def as_released(strategy: Strategy, game: str) -> Strategy:
    """With `expert-1` in place of `expert`, also as a base."""
    now, first = (builtin_file(name, game).text for name in (EXPERT, FIRST_EXPERT))
    if now not in strategy.texts:
        return strategy
    return replace(strategy, texts=(*strategy.texts[: strategy.texts.index(now)], first))


def expert_for(files: Sequence[TomlFile], game: str) -> str:
    """Which built-in a user's files mean by `extends = "expert"`.

    Those that today's would break, and that show no sign of knowing it, keep the base they had.
    """
    own = _names_of(files)
    now, first = (_names_of([builtin_file(name, game)]) for name in (EXPERT, FIRST_EXPERT))
    new_names, new_rules = now.declared - first.declared, now.whole_rules - first.whole_rules
    # To set a new name and not use it, or the reverse, a file must know today's `expert`.
    if (own.declared ^ own.used) & (new_names - first.used) or own.changed_rules & new_rules:
        return EXPERT
    new_words = (now.declared | now.used) - (first.declared | first.used)
    if clashes := (own.declared & new_words) | (own.whole_rules & new_rules):
        # A file's names replace its base's, so it would change rules that its author never saw.
        reason = f"has its own {min(clashes)!r}, a name that {EXPERT} did not use at first"
    elif len(own.declared & first.declared) > len(first.declared) / 2:
        # As `tune` leaves it. Weights that were fitted together do not suit other formulas.
        reason = f"sets most of the weights that {EXPERT} had at first, and no newer one"
    elif (fault := _fault(files, EXPERT, game)) and not _fault(files, FIRST_EXPERT, game):
        reason = f"does not fit today's {EXPERT} ({fault})"
    else:
        return EXPERT
    note_once(
        f"{files[0].name} {reason}, so it extends {FIRST_EXPERT}. To build on today's {EXPERT}, "
        f"change that, or start from a copy: splendor-sim strategies new copy.toml "
        f"--from {EXPERT} --game {game}"
    )
    return FIRST_EXPERT


def _fault(files: Sequence[TomlFile], base: str, game: str) -> str | None:
    try:
        build_rule_list([*files, builtin_file(base, game)], game, {}, files[0].name)
    except InputError as error:
        return str(error)
    return None


class _Names(NamedTuple):
    declared: set[str]
    """Parameters and definitions."""
    used: set[str]
    """The words of expressions."""
    whole_rules: set[str]
    changed_rules: set[str]
    """Those without a `do`, which a base must have."""


def _names_of(files: Sequence[TomlFile]) -> _Names:
    names = _Names(set(), set(), set(), set())
    for file in files:
        top = top_of(file, FORMAT)
        names.declared.update(top["parameters"].table(), top["define"].table())
        written = [*top["define"].table().values(), *top["choose"].table().values()]
        for table in (*top["rule"].tables(), *top["forbid"].tables()):
            written += [table["when"], table["best"]]
        for text in (each.value for each in written if isinstance(each.value, str)):
            names.used.update(re.findall(r"\w+", one_line(text)))
        for rule in top["rule"].tables():
            if rule["name"]:
                (names.whole_rules if rule["do"] else names.changed_rules).add(rule["name"].text())
    names.changed_rules.difference_update(names.whole_rules)
    return names
