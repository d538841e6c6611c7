"""The mixture of variants that general nets are trained on, and whether it covers a given one."""

import functools
import random
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from splendor_sim.errors import InputError
from splendor_sim.players.master.net.transfer import distances
from splendor_sim.variants.catalogue import (
    COLOURS,
    LEVELS,
    ComponentKind,
    HouseRule,
    Row,
    WordList,
    catalogue_of,
)
from splendor_sim.variants.components import printed_components
from splendor_sim.variants.variant import Variant, make_variant

TARGETS = range(8, 43)
_STEPS = {
    "token_limit": range(-2, 4),
    "reserve_limit": range(-3, 3),
    "gems": range(-2, 3),
    "gold": range(-3, 3),
    "nobles": range(-3, 3),
    "face_up": range(-2, 3),
    "target_crowns": range(-3, 4),
    "target_colour_points": range(-3, 4),
    "starting_privileges": range(-1, 3),
    "starting_points": range(4),
    "starting_gems": range(4),
    "starting_gold": range(3),
}
"""How far each house rule with a number moves from its default. The others take any value."""
_PRINTED, _OTHER_TARGET, _MODULES = 0.15, 0.5, 0.5
_OTHER_RULE = {"splendor": 0.1, "duel": 0.25}
_OTHER_CARDS, _OTHER_TILES, _BORROWED_POWERS = 0.45, 0.15, 0.1
"""The chance of each kind of change."""
_FEWEST, _MOST = 0.7, 1.5
"""The sizes of a set that are covered, as multiples of the printed one."""
_MOST_UNLIKE, _MOST_UNLIKE_ON_AVERAGE = 24, 4.5
"""How far components may be from the nearest printed ones; see `transfer.distances`."""


@functools.cache
def with_everything(game: str, players: int) -> Variant:
    """The variant that has every printed component in play, all of which a general net knows."""
    rules = catalogue_of(game).house_rules
    lists = {rule.name: rule.words for rule in rules if isinstance(rule.default, WordList)}
    return make_variant(game, players, lists)


def draw_variant(game: str, players: int, seed: int) -> Variant:
    """Draws a variant from the mixture."""
    chance, printed = random.Random(seed), Variant(game, players)
    while chance.random() > _PRINTED:
        rules = {
            rule.name: _draw_value(rule, printed, chance)
            for rule in catalogue_of(game).house_rules
            if chance.random() < _chance_of(rule, game)
        }
        components = {
            kind.name: _draw_set(kind, printed, chance)
            for kind in catalogue_of(game).components
            if kind.module in (None, *rules.get("modules", ()))
            and chance.random() < (_OTHER_CARDS if kind.name == "cards" else _OTHER_TILES)
        }
        with suppress(InputError):  # Some changes do not go together.
            return make_variant(game, players, rules, components)
    return printed


def _chance_of(rule: HouseRule, game: str) -> float:
    if isinstance(rule.default, WordList):
        return _MODULES
    return {"target_points": _OTHER_TARGET, "max_turns": 0}.get(rule.name, _OTHER_RULE[game])


def _draw_value(rule: HouseRule, printed: Variant, chance: random.Random) -> Any:
    usual = printed.rule(rule.name)
    if isinstance(usual, WordList):
        return chance.sample(rule.words, chance.choice([1, 1, 1, 2, 3, len(rule.words)]))
    if rule.words or isinstance(usual, bool):
        return chance.choice(rule.words or (False, True))
    if rule.name == "target_points":
        return chance.choice(TARGETS)
    if rule.for_each:
        return [each + chance.choice(_STEPS[rule.name]) for each in usual]
    return usual + chance.choice(_STEPS[rule.name])


def _draw_set(kind: ComponentKind, printed: Variant, chance: random.Random) -> list[Row]:
    """The printed set with up to 60% of it changed, and perhaps some taken out or added."""
    rows, share = list(printed.own_set(kind.name)), chance.uniform(0.05, 0.6)
    drawn = [_changed(kind, row, chance) if chance.random() < share else row for row in rows]
    if kind.module is None:
        size = round(len(rows) * chance.choice([1, 1, chance.uniform(_FEWEST, _MOST)]))
        if chance.random() < _BORROWED_POWERS:
            rows = list(with_everything(printed.game, printed.players).components(kind.name))
        drawn += [_changed(kind, chance.choice(rows), chance) for _ in range(size - len(drawn))]
        drawn = chance.sample(drawn, size)
    return [{name: row[name] for name in kind.column_names if name != "id"} for row in drawn]


def _changed(kind: ComponentKind, row: Row, chance: random.Random) -> Row:
    """A component after one to three random edits, or as it was if they make no sense."""
    edited, costs = dict(row), [colour for colour in COLOURS if colour in row]
    others = [c for c in kind.columns if c.name not in ("id", "tile", "level", "power", *costs)]
    for _ in range(chance.randint(1, 3)):
        edit = chance.choice(["cost", "cost", "colours", "points", "points", "other"])
        if edit == "colours":
            edited |= zip(costs, chance.sample([edited[c] for c in costs], len(costs)), strict=True)
            continue
        names = costs if edit == "cost" else [edit] if edit in row else []
        columns = [each for each in kind.columns if each.name in names] or others
        if not columns:
            continue
        column = chance.choice(columns)
        if column.words:  # Only those of the printed set, or most decks would have powers.
            edited[column.name] = chance.choice(_printed_values(kind, column.name))
        elif column.name != "bonus_count" or len(_printed_values(kind, column.name)) > 1:
            step = chance.choice([-2, -1, -1, -1, 1, 1, 1, 2, 3])
            edited[column.name] = min(max(edited[column.name] + step, column.low), column.high)
    with suppress(InputError):
        return kind.finish_row(edited, "")
    return row


@functools.cache
def _printed_values(kind: ComponentKind, column: str) -> list[Any]:
    return sorted({row[column] for row in printed_components(kind)})


@functools.lru_cache(maxsize=64)
def covers(variant: Variant) -> bool:
    """Whether the mixture has variants much like this one."""
    printed = Variant(variant.game, variant.players)
    for name, value in variant.changed_rules:
        if name == "target_points" and value not in TARGETS and "cities" not in variant.modules:
            return False
        steps = (
            np.ravel(np.subtract(variant.rule(name), printed.rule(name))) if name in _STEPS else ()
        )
        if any(step not in _STEPS[name] for step in steps):
            return False
    everything, kinds = (
        with_everything(variant.game, variant.players),
        catalogue_of(variant.game).kinds,
    )
    return all(
        _is_like(kinds[name], variant.own_set(name), printed.own_set(name), everything)
        for name, _ in variant.changed_components
    )


def _is_like(
    kind: ComponentKind, rows: Sequence[Row], printed: Sequence[Row], everything: Variant
) -> bool:
    """Whether a set has about as many components as the printed one, and much the same."""
    for level in LEVELS if "level" in kind.column_names else [None]:
        ours, theirs = (sum(row.get("level") == level for row in each) for each in (rows, printed))
        if not _FEWEST * theirs <= ours <= _MOST * theirs:
            return False
    unlike = distances(kind, rows, everything.components(kind.name)).min(axis=1)
    return bool(unlike.max() <= _MOST_UNLIKE and unlike.mean() <= _MOST_UNLIKE_ON_AVERAGE)
