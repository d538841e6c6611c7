"""Turns the merged settings of a file, a study and a case into the settings of a run."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from splendor_sim.errors import unknown
from splendor_sim.experiments.file_format import COMPONENTS, ForbidTable, Layer, Setting, Values
from splendor_sim.files.schema import Line, checked
from splendor_sim.files.toml import Place
from splendor_sim.files.values import plain_words, whole_number
from splendor_sim.games.state import MOST_SEATS
from splendor_sim.language.expressions import checked_number
from splendor_sim.language.model import Strategy
from splendor_sim.language.specs import located, parse_spec
from splendor_sim.notation.position_files import position_text, read_position, stored_position
from splendor_sim.players.loading import load_strategies, refuse_shared_labels
from splendor_sim.players.master.kind import MASTER
from splendor_sim.runs.settings import RunSettings, check_entrants, tournament_lineups
from splendor_sim.variants import ComponentSource
from splendor_sim.variants.catalogue import catalogue_of
from splendor_sim.variants.components import file_names, located_sources
from splendor_sim.variants.variant import Variant, variant_in_file


def filled(setting: Setting, values: dict[str, str]) -> str:
    """The setting's text, with each `{name}` replaced by its value."""
    at = setting.at
    text: str = checked(setting.value, Line, at)
    head, *rest = text.strip().split("{")
    for piece in rest:
        name, closed, tail = piece.partition("}")
        if not closed:
            raise at.error(f"{at.key} has a {{ with no }}")
        if name not in values:
            if name == "level" and at.key != "label":
                raise at.error('{level} needs levels, as in levels = ["expert", "greedy"]')
            raise unknown("placeholder", name, values or ["level"], str(at))
        head += values[name] + tail
    return head


class StrategyLoader:
    """Loads the strategies that one experiment file names, each only once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._loaded: dict[tuple[str | Strategy, str], Strategy] = {}

    def load(self, spec: str | Strategy, game: str) -> Strategy:
        if (spec, game) not in self._loaded:
            _, [self._loaded[spec, game]] = load_strategies([spec], game, self.folder)
        return self._loaded[spec, game]


@dataclass
class RunPlanner:
    """Plans the runs of one study at one level. Every refusal names the line at fault."""

    study: Place
    loader: StrategyLoader
    game: str
    seed: int
    level: str
    all_levels: Sequence[str]
    """Every level that the file names anywhere."""
    _specs: dict[str, str] = field(default_factory=dict)
    """For the label of each strategy that comes from a file, how a command would name it."""

    def match(self, layer: Layer) -> RunSettings:
        """A run of `strategy` against the opponents of `against`."""
        for key in ("strategy", "against"):
            if key not in layer:
                raise self.study.error(f'this study needs levels, or {key} = "NAME"')
        subject = self._strategy(layer["strategy"], self._parameters(layer))
        if "forbid" in layer and layer["forbid"].value != []:
            subject = self._with_forbids(subject, layer["forbid"])
        against = layer["against"]
        opponents = [self._strategy(each) for each in against.items()]
        variant = self._variant(layer, Setting(1 + len(opponents), against.at))
        seats = variant.players - 1
        if len(opponents) not in (1, seats):
            raise against.at.error(
                f"against names {len(opponents)} opponents for a table of {variant.players}; "
                "name one, or one for each other seat"
            )
        strategies = [subject, *opponents * (seats // len(opponents))]
        with layer["strategy"].at.blamed():
            refuse_shared_labels(strategies)
        return self._run(variant, strategies, layer)

    def from_position(self, file: Setting, layer: Layer) -> RunSettings:
        """A match that starts from a position, which also gives the game, rules and components."""
        for key, other in layer.items():
            if key in ("players", *COMPONENTS) or key.startswith("rules."):
                raise other.at.error(f"a position has its own {key.partition('.')[0]}")
        path = self._text(file)
        with file.at.blamed():
            position = read_position(located(path, self.loader.folder))
        variant, self.game = position.variant, position.variant.game
        run = self.match(layer | {"players": Setting(variant.players, file.at)})
        stored = stored_position(position_text(position, stored=True), variant)
        position = replace(stored, notes=position.notes)
        return replace(run, variant=variant, position=position, files={"position": file.value})

    def tournament(self, entrants: Setting, layer: Layer) -> RunSettings:
        """A run in which every group of the entrants meets."""
        strategies = [self._strategy(each) for each in entrants.items()]
        variant = self._variant(layer, Setting(2, self.study))
        with entrants.at.blamed():
            refuse_shared_labels(strategies)
            check_entrants(strategies, variant.players)
        return self._run(variant, strategies, layer)

    def _run(self, variant: Variant, strategies: list[Strategy], layer: Layer) -> RunSettings:
        lineups = tournament_lineups(len(strategies), variant.players)
        files = file_names({kind: self._component(layer[kind]) for kind in variant.custom})
        return RunSettings(variant, tuple(strategies), lineups, self.seed, dict(self._specs), files)

    def _text(self, setting: Setting) -> str:
        """A strategy or path, with `{level}` filled in and Windows' backslashes made slashes."""
        return filled(setting, {"level": self.level} if self.level else {}).replace("\\", "/")

    def _parameters(self, layer: Layer) -> Layer:
        """The parameters for this level: `parameters.NAME` and `parameters.LEVEL.NAME`."""
        found: Layer = {}
        for name, setting in _group(layer, "parameters").items():
            if not isinstance(setting.value, dict):
                found[name] = setting
            elif name not in self.all_levels:
                raise unknown("level", name, self.all_levels, str(setting.at))
            elif name == self.level:
                found |= setting.entries()
        return found

    def _with_forbids(self, strategy: Strategy, forbid: Setting) -> Strategy:
        """The strategy as it would be if a file with these forbids extended it."""
        import tomlkit

        if strategy.kind not in ("rules", MASTER.name):
            cause = f"only a rule list or master can have forbids, not {strategy.label}"
            raise forbid.at.error(cause)
        tables = forbid.items()
        for table in tables:
            checked(table.value, ForbidTable, table.at)
        text = tomlkit.dumps({"forbid": [table.value for table in tables]})
        label = f"restricted {strategy.label}"
        self._specs[label] = "restricted.toml"
        with forbid.at.blamed():
            changed = replace(strategy, label=label, texts=(text, *strategy.texts))
            return self.loader.load(changed, self.game)

    def _strategy(self, setting: Setting, parameters: Layer | None = None) -> Strategy:
        text = self._text(setting)
        with setting.at.blamed():
            strategy = self.loader.load(text, self.game)
        for name, given in (parameters or {}).items():
            with given.at.blamed():
                values = dict(strategy.parameters) | {name: checked_number(given.value, name)}
                changed = replace(strategy, parameters=tuple(sorted(values.items())))
                strategy = self.loader.load(changed, self.game)
        suffix = strategy.typed_parameters
        if parameters:
            strategy = replace(strategy, label=f"{strategy.label.partition(':')[0]}:{suffix}")
        source = parse_spec(text, self.loader.folder).source
        if isinstance(source, Path):
            suffix = suffix and f":{suffix}"
            label = "" if strategy.label == source.stem + suffix else f"{strategy.label}="
            self._specs[strategy.label] = f"{label}{source}{suffix}"
        return strategy

    def _variant(self, layer: Layer, default_size: Setting) -> Variant:
        """Builds the variant one setting at a time, so that a fault is blamed on the right line."""
        size = layer.get("players", default_size)
        with size.at.blamed():
            players = whole_number(size.value, 2, MOST_SEATS, "players")
        components, rules = dict[str, ComponentSource](), dict[str, object]()
        stages = [(size.at, rules, components)]
        for kind in filter(layer.__contains__, COMPONENTS):
            components = components | {kind: self._component(layer[kind])}
            stages.append((layer[kind].at, rules, components))
        given = _group(layer, "rules")
        # Handicaps go last, since one may be legal only under another rule, like a higher target.
        handicaps = catalogue_of(self.game).handicaps
        for name in sorted(given, key=lambda name: plain_words(name) in handicaps):
            rules = rules | {name: given[name].value}
            stages.append((given[name].at, rules, components))
        return variant_in_file(self.game, players, stages)

    def _component(self, setting: Setting) -> ComponentSource:
        """The files of one kind of component. `printed` stands for the printed set."""
        if isinstance(setting.value, int) and setting.at.key == "nobles":
            raise setting.at.error("nobles names a file; the number dealt is rules.nobles")
        checked(setting.items(), Values, setting.at)
        return [located_sources(self._text(each), self.loader.folder) for each in setting.items()]


def _group(layer: Layer, group: str) -> Layer:
    """The layer's rules or its parameters, without the group's prefix."""
    names = {key: key.removeprefix(f"{group}.") for key in layer}
    return {name: layer[key] for key, name in names.items() if name != key}
