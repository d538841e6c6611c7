"""Parses and checks the house rules that a user gives."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.values import plain_words, shown, whole_number
from splendor_sim.variants.catalogue import (
    COLOURS,
    LEVELS,
    ByPlayers,
    Catalogue,
    HouseRule,
    NumberList,
    RuleValue,
    WordList,
    title_of_game_with,
)
from splendor_sim.variants.spellings import NO, YES

_NUMBER_WORDS = {"1": "one", "2": "two"}


def parse_rules(settings: Iterable[str]) -> dict[str, int | str]:
    """Parses `KEY=VALUE` texts into a mapping. `make_variant` checks the keys and values."""
    rules: dict[str, int | str] = {}
    for setting in settings:
        key, _, text = (part.strip() for part in setting.partition("="))
        if not key or not text:
            raise InputError(
                f"--rule {shown(setting)}: write a house rule as KEY=VALUE, "
                "such as target_points=21"
            )
        value = int(text) if text.isdecimal() and len(text) < 20 else text
        if rules.setdefault(key, value) != value:
            raise InputError(f"--rule: {shown(key)} is given twice, with different values")
    return rules


def default_value(rule: HouseRule, players: int) -> RuleValue:
    """A rule's value in the printed game."""
    if rule.for_each == "seat":
        return NumberList([0] * players)
    return rule.default.values[players] if isinstance(rule.default, ByPlayers) else rule.default


def checked_rules(
    catalogue: Catalogue, given: Mapping[str, object], players: int
) -> dict[str, RuleValue]:
    """Checks the given rules against their limits, and returns them under their proper names."""
    rules: dict[str, RuleValue] = {}
    for key, raw in given.items():
        name = plain_words(str(key)).replace("color", "colour")
        if name in catalogue.fixed_rules:
            _check_fixed(name, raw, catalogue.fixed_rules[name])
        elif name in catalogue.rules:
            value = _checked_value(catalogue.rules[name], raw, players)
            if rules.setdefault(name, value) != value:
                raise InputError(f"house rule {name} is given twice, with different values")
        else:
            raise _no_such_rule(catalogue, str(key), name)
    return rules


def _no_such_rule(catalogue: Catalogue, key: str, name: str) -> InputError:
    if owner := title_of_game_with(lambda game: name in game.rules or name in game.fixed_rules):
        return InputError(
            f"house rule {name} belongs to {owner}; "
            f"{catalogue.title} has {', '.join(catalogue.rules)}"
        )
    return unknown("house rule", key, catalogue.rules)


def _check_fixed(name: str, value: object, played: str) -> None:
    if plain_words(str(value)) != played:
        raise InputError(f"house rule {name} can only be {played!r}, not {shown(value)}")


def _checked_value(rule: HouseRule, value: object, players: int) -> RuleValue:
    subject = f"house rule {rule.name}"
    if rule.for_each:
        numbers = _one_for_each(rule, value, players)
        return NumberList(whole_number(each, rule.low, rule.high, subject) for each in numbers)
    if isinstance(rule.default, WordList):
        return _any_of(rule, value)
    word = plain_words(str(value))
    if isinstance(rule.default, bool):
        if word not in (*YES, *NO):
            raise InputError(f"{subject} must be true or false, not {shown(value)}")
        return word in YES
    if rule.words:
        word = _NUMBER_WORDS.get(word, word)
        if word not in rule.words:
            raise unknown("value", str(value), rule.words, f"{subject} ({', '.join(rule.words)})")
        return word
    return whole_number(value, rule.low, rule.high, subject)


def _any_of(rule: HouseRule, value: object) -> WordList:
    """Reads a list of a rule's words, or text such as `orient,cities`, into their usual order."""
    subject = f"house rule {rule.name} ({', '.join(rule.words)})"
    listed = value if isinstance(value, list | tuple | set | frozenset) else [value]
    if not all(isinstance(each, str) for each in listed):
        raise InputError(f"{subject} takes a list of these words, not {shown(value)}")
    meanings = {"none": (), "and": (), "the": (), "all": rule.words}
    for word in rule.words:
        parts = (*word.split("_"), word.replace("_", ""))
        singular = (re.sub("ies$", "y", part).removesuffix("s") for part in parts)
        meanings |= dict.fromkeys((*parts, *singular), (word,))
    chosen: set[str] = set()
    for typed in filter(None, plain_words(" ".join(map(str, listed))).split("_")):
        if typed not in meanings:
            raise unknown("value", typed, rule.words, subject)
        chosen.update(meanings[typed])
    return WordList(word for word in rule.words if word in chosen)


def _one_for_each(rule: HouseRule, value: Any, players: int) -> list[object]:
    """Reads a number for each seat or level, from a list or from text such as `0,1` or `[0, 1]`."""
    by_seat = rule.for_each == "seat"
    count = players if by_seat else len(LEVELS)
    listed = re.split(r"\s*[,;\s]\s*", value.strip("[]() ")) if isinstance(value, str) else value
    numbers = []
    if not isinstance(listed, Mapping | set | bytes):
        with suppress(TypeError):
            numbers = list(islice(listed, count + 1))
    if len(numbers) != count:
        example = NumberList([0] * (players - 1) + [1]) if by_seat else rule.default
        raise InputError(
            f"house rule {rule.name} takes a number for each of the {count} {rule.for_each}s, "
            f"such as {example}, not {shown(value)}"
        )
    return numbers


def check_handicaps(rules: Mapping[str, Any], stock: Mapping[str, int], has_target: bool) -> None:
    """Refuses a start that the bank, the token limit or the target does not allow."""
    points, gems = rules["starting_points"], rules["starting_gems"]
    gold = rules.get("starting_gold", [0] * len(gems))
    if has_target and max(points) >= rules["target_points"]:
        raise InputError(
            f"with starting_points={points}, seat {points.index(max(points))} has already reached "
            f"the target of {rules['target_points']} points"
        )
    all_gems = sum(stock[colour] for colour in COLOURS)
    for name, wanted, there in (("gems", gems, all_gems), ("gold", gold, stock["gold"])):
        if sum(wanted) > there:
            raise InputError(
                f"starting_{name}={wanted} needs {sum(wanted)} {name}, but the game has {there}"
            )
    for seat, tokens in enumerate(map(sum, zip(gems, gold, strict=True))):
        if tokens > rules["token_limit"]:
            raise InputError(
                f"seat {seat} would start with {tokens} tokens, "
                f"but token_limit is {rules['token_limit']}"
            )
