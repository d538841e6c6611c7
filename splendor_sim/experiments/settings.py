"""Merges the settings of a file, a study and a case, in that order, into those of a run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from splendor_sim.errors import unknown
from splendor_sim.files.entries import Entry
from splendor_sim.files.values import plain_words, whole_number
from splendor_sim.games.state import MOST_SEATS
from splendor_sim.language.expressions import checked_number
from splendor_sim.language.merging import MAX_FORBIDS
from splendor_sim.language.model import Strategy
from splendor_sim.language.specs import located, parse_spec
from splendor_sim.notation.positions.reading import stored_position
from splendor_sim.notation.positions.sources import read_position
from splendor_sim.notation.positions.writing import position_text
from splendor_sim.players.loading import load_strategies, refuse_shared_labels
from splendor_sim.players.master.kind import MASTER
from splendor_sim.runs.limits import MAX_STRATEGIES
from splendor_sim.runs.settings import RunSettings, check_entrants, tournament_lineups
from splendor_sim.variants.catalogue import component_kinds
from splendor_sim.variants.components import ComponentSource, file_names, located_sources
from splendor_sim.variants.variant import Variant, make_variant

COMPONENTS = component_kinds()
MAX_SOURCES = 20
GROUPS = ("rules", "parameters")
SETTINGS = ("strategy", "against", "players", "forbid", *GROUPS, *COMPONENTS)

Layer = dict[str, Entry]
"""Settings by dotted name, such as `rules.gold`."""


def layer_of(entries: Mapping[str, Entry]) -> Layer:
    layer: Layer = {}
    for key, entry in entries.items():
        if key in GROUPS:
            layer |= {f"{key}.{name}": each for name, each in entry.table().items()}
        elif key in SETTINGS:
            layer[key] = entry
    return layer


def filled(entry: Entry, **values: str) -> str:
    """An entry's text, with each `{placeholder}` replaced."""
    head, *rest = entry.line().split("{")
    for piece in rest:
        name, closed, tail = piece.partition("}")
        if not closed:
            raise entry.error(f"{entry.name} has a {{ with no }}")
        if name not in values:
            if name == "level" and entry.name != "label":
                raise entry.error('{level} needs levels, as in levels = ["expert", "greedy"]')
            raise unknown("placeholder", name, values or ["level"], entry.place)
        head += values[name] + tail
    return head


class StrategyLoader:
    """Loads the strategies of one file, each once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._loaded: dict[tuple[str | Strategy, str], Strategy] = {}

    def load(self, spec: str | Strategy, game: str) -> Strategy:
        if (spec, game) not in self._loaded:
            _, [self._loaded[spec, game]] = load_strategies([spec], game, self.folder)
        return self._loaded[spec, game]


class RunPlanner:
    """Makes the runs of one study at one level."""

    def __init__(
        self,
        study: Entry,
        loader: StrategyLoader,
        game: str,
        seed: int,
        level: str = "",
        levels: Sequence[str] = (),
    ) -> None:
        """`levels` are all those that the file names."""
        self._level, self._levels = level, levels
        self._study, self._loader, self._game, self._seed = study, loader, game, seed
        self._placeholders = {"level": level} if level else {}
        self._specs: dict[str, str] = {}

    def match(self, layer: Layer) -> RunSettings:
        for key in ("strategy", "against"):
            if key not in layer:
                raise self._study.error(f'this study needs levels, or {key} = "NAME"')
        subject = self._strategy(layer["strategy"], self._parameters(layer))
        if "forbid" in layer and layer["forbid"].value != []:
            subject = self._forbidden(subject, layer["forbid"])
        opponents = [self._strategy(each) for each in layer["against"].items(MOST_SEATS - 1)]
        variant = self._variant(layer, layer["against"].holding(1 + len(opponents)))
        seats = variant.players - 1
        if len(opponents) not in (1, seats):
            raise layer["against"].error(
                f"against names {len(opponents)} opponents for a table of {variant.players}; "
                "name one, or one for each other seat"
            )
        strategies = [subject, *opponents * (seats // len(opponents))]
        with layer["strategy"].blamed():
            refuse_shared_labels(strategies)
        return self._settings(variant, strategies, layer)

    def from_position(self, entry: Entry, layer: Layer) -> RunSettings:
        """The position says which game it is, and by which rules."""
        for key, other in layer.items():
            if key in ("players", *COMPONENTS) or key.startswith("rules."):
                raise other.error(f"a position has its own {key.partition('.')[0]}")
        with entry.blamed():
            position = read_position(located(self._text(entry), self._loader.folder))
        variant, self._game = position.variant, position.variant.game
        run = self.match(layer | {"players": entry.holding(variant.players)})
        stored = stored_position(position_text(position, stored=True), variant)
        position = replace(stored, notes=position.notes)
        return replace(run, variant=variant, position=position, files={"position": entry.line()})

    def tournament(self, entrants: Entry, layer: Layer) -> RunSettings:
        strategies = [self._strategy(each) for each in entrants.items(MAX_STRATEGIES)]
        variant = self._variant(layer, self._study.holding(2))
        with entrants.blamed():
            refuse_shared_labels(strategies)
            check_entrants(strategies, variant.players)
        return self._settings(variant, strategies, layer)

    def _settings(self, variant: Variant, strategies: list[Strategy], layer: Layer) -> RunSettings:
        lineups = tournament_lineups(len(strategies), variant.players)
        files = file_names({kind: self._component(layer[kind]) for kind in variant.custom})
        return RunSettings(
            variant, tuple(strategies), lineups, self._seed, dict(self._specs), files
        )

    def _text(self, entry: Entry) -> str:
        """A file written on Windows must find its paths on other systems too."""
        return filled(entry, **self._placeholders).replace("\\", "/")

    def _parameters(self, layer: Layer) -> Layer:
        """A table among them holds those of the level that it is named after."""
        found: Layer = {}
        for name, entry in _group(layer, "parameters").items():
            if not isinstance(entry.value, dict):
                found[name] = entry
            elif name not in self._levels:
                raise unknown("level", name, self._levels, entry.place)
            elif name == self._level:
                found |= entry.table()
        return found

    def _forbidden(self, strategy: Strategy, forbid: Entry) -> Strategy:
        """As if a file with these forbids extended it."""
        import tomlkit

        if strategy.kind not in ("rules", MASTER.name):
            raise forbid.error(f"only a rule list or master can have forbids, not {strategy.label}")
        tables = forbid.items(MAX_FORBIDS)
        for table in tables:
            table.table(("do", "when"))
        text = tomlkit.dumps({"forbid": [table.value for table in tables]})
        label = f"restricted {strategy.label}"
        self._specs[label] = "restricted.toml"
        with forbid.blamed():
            changed = replace(strategy, label=label, texts=(text, *strategy.texts))
            return self._loader.load(changed, self._game)

    def _strategy(self, entry: Entry, parameters: Layer | None = None) -> Strategy:
        text = self._text(entry)
        with entry.blamed():
            strategy = self._loader.load(text, self._game)
        for name, given in (parameters or {}).items():
            with given.blamed():
                values = dict(strategy.parameters) | {name: checked_number(given.value, name)}
                changed = replace(strategy, parameters=tuple(sorted(values.items())))
                strategy = self._loader.load(changed, self._game)
        suffix = ",".join(f"{name}={value:.15g}" for name, value in strategy.parameters)
        if parameters:
            strategy = replace(strategy, label=f"{strategy.label.partition(':')[0]}:{suffix}")
        source = parse_spec(text, self._loader.folder).source
        if isinstance(source, Path):  # For the command that the run's own report shows.
            suffix = suffix and f":{suffix}"
            label = "" if strategy.label == source.stem + suffix else f"{strategy.label}="
            self._specs[strategy.label] = f"{label}{source}{suffix}"
        return strategy

    def _variant(self, layer: Layer, usual_size: Entry) -> Variant:
        """Built up a setting at a time, so that a fault is blamed on the right line."""
        size = layer.get("players", usual_size)
        with size.blamed():
            players = whole_number(size.value, 2, MOST_SEATS, "players")
            variant = make_variant(self._game, players)
        components, rules = {}, {}
        for kind in filter(layer.__contains__, COMPONENTS):
            components[kind] = self._component(layer[kind])
            with layer[kind].blamed():
                variant = make_variant(self._game, players, None, components)
        entries = _group(layer, "rules")
        # A handicap may need a rule that comes after it, such as a higher target.
        for name in sorted(entries, key=lambda name: plain_words(name).startswith("starting_")):
            rules[name] = entries[name].value
            with entries[name].blamed():
                variant = make_variant(self._game, players, rules, variant.custom)
        return variant

    def _component(self, entry: Entry) -> ComponentSource:
        if isinstance(entry.value, int) and entry.name == "nobles":
            raise entry.error("nobles names a file; the number dealt is rules.nobles")
        texts = [self._text(each) for each in entry.items(MAX_SOURCES)]
        return [located_sources(text, self._loader.folder) for text in texts]


def _group(layer: Layer, group: str) -> dict[str, Entry]:
    names = {key: key.removeprefix(f"{group}.") for key in layer}
    return {name: layer[key] for key, name in names.items() if name != key}
