"""One game as it is played: its table size, house rules and components."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from types import MappingProxyType
from typing import Any

from splendor_sim.errors import InputError
from splendor_sim.files.toml import Place
from splendor_sim.files.values import shown
from splendor_sim.variants import ComponentSource
from splendor_sim.variants.catalogue import (
    Catalogue,
    ComponentKind,
    HouseRule,
    Row,
    RuleValue,
    WordList,
    catalogue_of,
)
from splendor_sim.variants.components import (
    component_kind,
    is_only_printed,
    printed_components,
    read_components,
)
from splendor_sim.variants.house_rules import check_handicaps, checked_rules, default_value

_Cells = tuple[tuple[int | str, ...], ...]
"""The values of each row in the order of its columns, and then any name."""


@dataclass(frozen=True)
class Variant:
    """One setting of a game, made by `make_variant`.

    It holds only what differs from the printed game, so equal settings compare equal.
    """

    game: str
    players: int
    changed_rules: tuple[tuple[str, RuleValue], ...] = ()
    changed_components: tuple[tuple[str, _Cells], ...] = ()

    def rule(self, name: str) -> Any:
        """The value in force of a house rule."""
        return _rules_in_force(self)[name]

    @property
    def house_rules(self) -> dict[str, Any]:
        """As JSON, the rules that differ from their defaults, and always `max_turns`."""
        return {"max_turns": self.rule("max_turns")} | {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in self.changed_rules
        }

    @property
    def rule_settings(self) -> list[str]:
        """Each rule that differs from its default, as it is typed after `--rule`."""
        return [f"{name}={value}".lower() for name, value in self.changed_rules]

    @property
    def modules(self) -> tuple[str, ...]:
        """The modules of expansions that are in play."""
        modules = dict(self.changed_rules).get("modules")
        return modules if isinstance(modules, WordList) else ()

    @property
    def stock(self) -> dict[str, int]:
        """How many tokens there are of each kind."""
        return catalogue_of(self.game).stock(_rules_in_force(self))

    @property
    def ruleset(self) -> str:
        """The folder, under `games`, of the ruleset that plays it."""
        return _ruleset(self)

    @property
    def is_expanded(self) -> bool:
        """Whether it has modules or card powers, which the game's own ruleset does not play."""
        return self.ruleset != self.game

    @property
    def reserve_slots(self) -> int:
        """How many cards can be in a player's hand: the reserve, and any drawn to choose from."""
        return int(self.rule("reserve_limit")) + ("trading_posts" in self.modules)

    @property
    def market(self) -> tuple[int, ...]:
        """How many cards each deck shows face up. The market's slots are in this order."""
        return catalogue_of(self.game).market(_rules_in_force(self))

    def components(self, kind: str) -> tuple[Row, ...]:
        """The components of one kind that are in play, sorted by id.

        They include those that the rules add, as Orient does to `cards`.
        """
        return _in_play(self, kind)

    def own_set(self, kind: str) -> tuple[Row, ...]:
        """The custom or printed set of one kind, whatever the rules add to it or leave out."""
        described = component_kind(self.game, kind)
        cells = dict(self.changed_components).get(kind)
        return _rows(described, cells) if cells else printed_components(described)

    @property
    def custom(self) -> dict[str, list[dict[str, Any]]]:
        """The rows of each kind of component that is not the printed set, as they are stored."""
        return {
            kind: _without_defaults(component_kind(self.game, kind), self.own_set(kind))
            for kind, _ in self.changed_components
        }

    @property
    def unnamed(self) -> "Variant":
        """This variant without the names of custom components, which never affect play."""
        changed = []
        for name, cells in self.changed_components:
            kind = component_kind(self.game, name)
            plain = tuple(row[: len(kind.columns)] for row in cells)
            if plain != tuple(row[: len(kind.columns)] for row in _cells(printed_components(kind))):
                changed.append((name, plain))
        return replace(self, changed_components=tuple(changed))

    @property
    def names(self) -> dict[str, list[str]]:
        """For each custom set that has names, those of its rows in order."""
        return {
            kind: [row["name"] for row in rows]
            for kind, rows in self.custom.items()
            if "name" in rows[0]
        }

    def to_json(self) -> dict[str, Any]:
        """All that decides play. To keep the names too, store `names` under that key beside it."""
        return {
            "game": self.game,
            "players": self.players,
            "rules": self.house_rules,
            "components": self.unnamed.custom,
        }

    @staticmethod
    def from_json(data: object) -> "Variant":
        """Checks and reads stored settings. It never opens a file that they name."""
        if not isinstance(data, Mapping) or not {"game", "players"} <= data.keys():
            raise InputError("the settings must give the game and the number of players")
        components = _mapping(data.get("components"), "components")
        # Stored settings come from other people, and must not make us open files.
        for rows in components.values():
            if not isinstance(rows, list) or not all(isinstance(row, Mapping) for row in rows):
                raise InputError("stored components must be lists of rows")
            if len(set(map(frozenset, rows))) > 1:
                raise InputError("stored components must have the same columns in every row")
        for kind, names in _mapping(data.get("names"), "names").items():
            rows = components.get(kind) or printed_components(component_kind(data["game"], kind))
            if not isinstance(names, list) or len(names) != len(rows):
                raise InputError(f"the stored names must list one for each of the {kind}")
            named = [{**row, "name": name} for row, name in zip(rows, names, strict=True)]
            components = {**components, kind: named}
        return make_variant(data["game"], data["players"], data.get("rules"), components)


def make_variant(
    game: str,
    players: int,
    rules: Mapping[str, object] | None = None,
    components: Mapping[str, ComponentSource | None] | None = None,
) -> Variant:
    """Checks a user's settings, reads their component files, and makes the variant."""
    catalogue = catalogue_of(game)
    _check_players(catalogue, players)
    players = int(players)
    sources = _mapping(components, "components")
    custom = _changed_components(game, sources)
    given = checked_rules(catalogue, _mapping(rules, "rules"), players)
    as_given = Variant(game, players, tuple(sorted(given.items())), custom)
    changed = (
        (name, value)
        for name, value in as_given.changed_rules
        if value != _usual_value(catalogue.rules[name], as_given)
    )
    variant = replace(as_given, changed_rules=tuple(changed))
    _refuse_unused(variant, sources)
    has_target = catalogue.rules["target_points"].unused_with not in variant.modules
    check_handicaps(_rules_in_force(variant), variant.stock, has_target)
    catalogue.check(variant)
    return variant


def variant_in_file(game: str, players: int, stages: Sequence[tuple[Place, Any, Any]]) -> Variant:
    """Makes the variant that a TOML file describes, and blames any refusal on the right line.

    Each stage has the place of one more setting, with the rules and the components so far. The
    last has them all. A refusal is blamed on the first stage that gets the same one.
    """
    try:
        return make_variant(game, players, *stages[-1][1:])
    except InputError as error:
        refusal = str(error)
    for place, rules, components in stages[:-1]:
        try:
            make_variant(game, players, rules, components)
        except InputError as error:
            if str(error) == refusal:
                raise place.error(refusal) from None
    raise stages[-1][0].error(refusal)


@lru_cache(maxsize=32)
def _rules_in_force(variant: Variant) -> Mapping[str, Any]:
    rules = catalogue_of(variant.game).rules
    usual = {name: _usual_value(rule, variant) for name, rule in rules.items()}
    return usual | dict(variant.changed_rules)


def _usual_value(rule: HouseRule, variant: Variant) -> RuleValue:
    """A rule's default. One that deals components deals no more than there are."""
    value = default_value(rule, variant.players)
    if rule.deals and isinstance(value, int):
        is_unused = rule.unused_with in variant.modules
        return 0 if is_unused else min(value, len(variant.components(rule.deals)))
    return value


@lru_cache(maxsize=256)
def _in_play(variant: Variant, kind: str) -> tuple[Row, ...]:
    if component_kind(variant.game, kind).module not in (None, *variant.modules):
        return ()
    rows = (*variant.own_set(kind), *catalogue_of(variant.game).added(variant, kind))
    return tuple(sorted(rows, key=lambda row: row["id"]))


@lru_cache(maxsize=32)
def _ruleset(variant: Variant) -> str:
    return catalogue_of(variant.game).ruleset(variant) or variant.game


def _refuse_unused(variant: Variant, sources: Mapping[str, ComponentSource | None]) -> None:
    """Refuses components of a module that is off, and dealing more components than are in play."""
    catalogue = catalogue_of(variant.game)
    for name, kind in catalogue.kinds.items():
        is_given = sources.get(name) is not None and not is_only_printed(sources[name])
        if is_given and kind.module not in (None, *variant.modules):
            raise InputError(
                f"custom {name} are played only with their module; "
                f"add the house rule modules={kind.module}"
            )
    for name, rule in catalogue.rules.items():
        if rule.deals and (number := variant.rule(name)):
            if rule.unused_with in variant.modules:
                raise InputError(
                    f"house rule {name} is {number}, but no {rule.deals} are dealt with "
                    f"modules={rule.unused_with}"
                )
            if number > (there := len(variant.components(rule.deals))):
                raise InputError(
                    f"house rule {name} is {number}, "
                    f"but there are only {there} {rule.deals} to deal"
                )


def _check_players(catalogue: Catalogue, players: int) -> None:
    if players not in catalogue.players:
        fewest, most = catalogue.players[0], catalogue.players[-1]
        sizes = f"{fewest} to {most}" if fewest < most else f"exactly {most}"
        raise InputError(f"{catalogue.title} is for {sizes} players, not {shown(players)}")


def _mapping(given: object, what: str) -> Mapping[str, Any]:
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise InputError(f"{what} must map names to values, not {shown(given)}")
    return given


def _changed_components(
    game: str, sources: Mapping[str, ComponentSource | None]
) -> tuple[tuple[str, _Cells], ...]:
    given = {component_kind(game, name): each for name, each in sources.items() if each is not None}
    kinds, sets = catalogue_of(game).kinds, dict[str, tuple[Row, ...]]()
    for kind in filter(given.__contains__, kinds.values()):
        other = kind.shares_ids_with
        others = sets.get(other) or printed_components(kinds[other]) if other else ()
        sets[kind.name] = read_components(kind, given[kind], {row["id"] for row in others})
    changed = (name for name in sorted(sets) if sets[name] != printed_components(kinds[name]))
    return tuple((name, _cells(sets[name])) for name in changed)


@lru_cache(maxsize=32)
def _rows(kind: ComponentKind, cells: _Cells) -> tuple[Row, ...]:
    columns = (*kind.column_names, "name")
    return tuple(MappingProxyType(dict(zip(columns, row, strict=False))) for row in cells)


def _cells(rows: Iterable[Row]) -> _Cells:
    return tuple(tuple(row.values()) for row in rows)


def _without_defaults(kind: ComponentKind, rows: tuple[Row, ...]) -> list[dict[str, Any]]:
    """Copies rows, leaving out each column that has only its default."""
    idle = {
        each.name for each in kind.columns if all(row[each.name] == each.default for row in rows)
    }
    return [{key: value for key, value in row.items() if key not in idle} for row in rows]
