"""One game as it is played: its table size, house rules and components."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from types import MappingProxyType
from typing import Any

from splendor_sim.errors import InputError
from splendor_sim.files.values import shown
from splendor_sim.variants import ComponentSource
from splendor_sim.variants.catalogue import (
    Catalogue,
    ComponentKind,
    NumberList,
    Row,
    RuleValue,
    catalogue_of,
)
from splendor_sim.variants.components import component_kind, printed_components, read_components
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
        """The value in force: an int, a word as for `stalemate`, or an int for each seat."""
        return _rules_in_force(self)[name]

    @property
    def house_rules(self) -> dict[str, Any]:
        """As JSON, the rules that differ from their defaults, and always `max_turns`."""
        return {"max_turns": self.rule("max_turns")} | {
            name: list(value) if isinstance(value, NumberList) else value
            for name, value in self.changed_rules
        }

    @property
    def stock(self) -> dict[str, int]:
        """How many tokens there are of each kind."""
        return catalogue_of(self.game).stock(_rules_in_force(self))

    @property
    def ruleset(self) -> str:
        """The folder, under `games`, of the ruleset that plays it."""
        return self.game

    @property
    def market(self) -> tuple[int, ...]:
        """How many cards each deck shows face up. The market's slots are in this order."""
        return catalogue_of(self.game).market(_rules_in_force(self))

    def components(self, kind: str) -> tuple[Row, ...]:
        """The components of one kind that are in play, sorted by id."""
        described = component_kind(self.game, kind)
        cells = dict(self.changed_components).get(kind)
        return _rows(described, cells) if cells else printed_components(described)

    @property
    def custom(self) -> dict[str, list[dict[str, Any]]]:
        """The rows of each kind of component that is not the printed set, as they are stored."""
        return {
            kind: _without_defaults(component_kind(self.game, kind), self.components(kind))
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
    custom = _changed_components(game, _mapping(components, "components"))
    counts = _counts(Variant(game, players, (), custom))
    given = checked_rules(catalogue, _mapping(rules, "rules"), players, counts)
    changed = (
        (name, value)
        for name, value in given.items()
        if value != default_value(catalogue.rules[name], players, counts)
    )
    variant = Variant(game, players, tuple(sorted(changed)), custom)
    check_handicaps(_rules_in_force(variant), variant.stock)
    return variant


@lru_cache(maxsize=32)
def _rules_in_force(variant: Variant) -> Mapping[str, Any]:
    rules, counts = catalogue_of(variant.game).rules, _counts(variant)
    usual = {name: default_value(rule, variant.players, counts) for name, rule in rules.items()}
    return usual | dict(variant.changed_rules)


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
    changed = []
    for name, source in sources.items():
        if source is not None:
            kind = component_kind(game, name)
            rows = read_components(kind, source)
            if rows != printed_components(kind):
                changed.append((name, _cells(rows)))
    return tuple(sorted(changed))


def _counts(variant: Variant) -> dict[str, int]:
    return {kind: len(variant.components(kind)) for kind in catalogue_of(variant.game).kinds}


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
