"""`expert` improves. What was stored or written for the first release's goes on with `expert-1`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from splendor_sim.files.entries import top_of
from splendor_sim.files.notes import note_once
from splendor_sim.files.toml import TomlFile
from splendor_sim.language.builtins import builtin_file
from splendor_sim.language.drafts import FORMAT
from splendor_sim.language.expressions.parser import one_line
from splendor_sim.language.model import Strategy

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

    A file's names replace its base's. So one that has its own use for a name which `expert` took
    up later would change rules that its author never saw, and it keeps the base that it had.
    """
    own = _names_of(files)
    now, first = (_names_of([builtin_file(name, game)]) for name in (EXPERT, FIRST_EXPERT))
    new_names, new_rules = now.declared - first.declared, now.whole_rules - first.whole_rules
    # To set a new name and not use it, or the reverse, a file must know today's `expert`.
    if (own.declared ^ own.used) & (new_names - first.used) or own.changed_rules & new_rules:
        return EXPERT
    new_words = (now.declared | now.used) - (first.declared | first.used)
    clashes = (own.declared & new_words) | (own.whole_rules & new_rules)
    if not clashes:
        return EXPERT
    note_once(
        f"{files[0].name} has its own {min(clashes)!r}, a name that {EXPERT} did not use at first, "
        f"so it extends {FIRST_EXPERT}. To extend today's {EXPERT}, choose another name; "
        f"to change its {min(clashes)!r}, start from a copy: splendor-sim strategies new "
        f"copy.toml --from {EXPERT} --game {game}"
    )
    return FIRST_EXPERT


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
