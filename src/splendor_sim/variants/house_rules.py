"""Checking the house rules that a user gives."""

from collections.abc import Iterable, Mapping

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.values import plain_words, shown, whole_number
from splendor_sim.variants.catalogue import ByPlayers, Catalogue, HouseRule, title_of_game_with


def parse_rules(settings: Iterable[str]) -> dict[str, int | str]:
    """`KEY=VALUE` texts as a mapping. `make_variant` checks the keys and values."""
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


def default_value(rule: HouseRule, players: int, counts: Mapping[str, int]) -> int | str:
    """`counts` is the number of components of each kind."""
    value = rule.default.values[players] if isinstance(rule.default, ByPlayers) else rule.default
    return min(int(value), counts[rule.deals]) if rule.deals else value


def checked_rules(
    catalogue: Catalogue, given: Mapping[str, object], counts: Mapping[str, int]
) -> dict[str, int | str]:
    """The given rules under their proper names, each value within its limits."""
    rules: dict[str, int | str] = {}
    for key, raw in given.items():
        name = plain_words(str(key)).replace("color", "colour")
        if name in catalogue.fixed_rules:
            _check_fixed(name, raw, catalogue.fixed_rules[name])
        elif name in catalogue.rules:
            value = _checked_value(catalogue.rules[name], raw, counts)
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


def _checked_value(rule: HouseRule, value: object, counts: Mapping[str, int]) -> int | str:
    subject = f"house rule {rule.name}"
    if rule.words:
        word = plain_words(str(value))
        if word not in rule.words:
            raise unknown("value", str(value), rule.words, f"{subject} ({', '.join(rule.words)})")
        return word
    number = whole_number(value, rule.low, rule.high, subject)
    if rule.deals and number > counts[rule.deals]:
        raise InputError(
            f"{subject} is {number}, but there are only {counts[rule.deals]} {rule.deals} to deal"
        )
    return number
