"""What `[[forbid]]` does to a rule list: it narrows the `when` of every rule."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce

from splendor_sim.language.expressions.tree import Call, Name, Number, Tree, names_in
from splendor_sim.language.model import Forbid, Rule
from splendor_sim.language.vocabulary import TABLE, Vocabulary

_NEEDS_PRIVILEGES = Call(">", (Name("missing"), Number(0)))


def conditions_of(forbids: Iterable[Forbid]) -> dict[str, Tree]:
    """For each kind of move that is ever forbidden, when it is."""
    listed: dict[str, list[Tree]] = {}
    for forbid in forbids:
        listed.setdefault(forbid.do, []).append(forbid.when)
    return {
        do: reduce(lambda first, second: Call("or", (first, second)), trees)
        for do, trees in listed.items()
    }


def obeying(
    rules: Sequence[Rule], forbids: Sequence[Forbid], vocabulary: Vocabulary
) -> tuple[Rule, ...]:
    """The same rules, matching no forbidden move."""
    conditions = conditions_of([*forbids, *_implied(forbids, vocabulary)])
    return tuple(
        replace(rule, when=Call("and", (rule.when, Call("not", (conditions[rule.do],)))))
        if rule.do in conditions
        else rule
        for rule in rules
    )


def last_resorts(fallback: Sequence[Rule], forbids: Sequence[Forbid]) -> tuple[Rule, ...]:
    """The rules for a turn on which every legal move is forbidden."""
    return tuple(
        replace(rule, text=f"{rule.text} (forbidden, but nothing else is legal)")
        for rule in fallback
        if any(forbid.do == rule.do for forbid in forbids)
    )


def _implied(forbids: Sequence[Forbid], vocabulary: Vocabulary) -> Iterable[Forbid]:
    """What a rule must not plan, because it would lead to a forbidden move."""
    about_cards = vocabulary.visible("card").keys() - vocabulary.visible(TABLE).keys()
    for forbid in forbids:
        named = names_in(forbid.when)
        if forbid.do == "privilege":
            yield replace(forbid, do="buy", when=Call("and", (forbid.when, _NEEDS_PRIVILEGES)))
        # A forbid of all cards, or one that more tokens may lift, is no reason not to save up.
        elif forbid.do == "buy" and named & about_cards and not named & vocabulary.fleeting:
            yield replace(forbid, do="collect")
