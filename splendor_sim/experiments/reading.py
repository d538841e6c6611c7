"""Reads an experiment file and checks all of it, without playing or writing anything."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import unknown
from splendor_sim.experiments import openings
from splendor_sim.experiments.cards import card_measure_named
from splendor_sim.experiments.claims import read_statement
from splendor_sim.experiments.file_format import (
    COMPONENTS,
    FORMAT,
    GROUPS,
    KEYS_OF_KIND,
    SETTINGS,
    FileTable,
    Layer,
    PublishedTable,
    Setting,
    StudyTable,
    Values,
    run_settings_in,
)
from splendor_sim.experiments.measures import Measure, measure_named
from splendor_sim.experiments.model import (
    Case,
    Experiment,
    Level,
    Overrides,
    PublishedFigure,
    Refit,
    Study,
    Value,
    short_value,
)
from splendor_sim.experiments.planning import RunPlanner, StrategyLoader, filled
from splendor_sim.experiments.refitting import can_refit
from splendor_sim.files.schema import Line, checked, read_as
from splendor_sim.files.toml import Place, read_toml
from splendor_sim.files.values import shown
from splendor_sim.players.registry import any_foreign, pace_of
from splendor_sim.runs.counts import parse_count
from splendor_sim.runs.limits import MAX_GAMES
from splendor_sim.variants import DEFAULT_GAME, GAME_NAMES

MAX_GRID_CASES = 200
DEFAULT_GAMES = {"games": 100_000, "search_games": 100}
DEFAULT_GAMES_PER_ITEM = {"games": 20_000, "search_games": 2}
"""For each card of a card study, or each kind of first move."""
FEWEST_QUICK_GAMES, MOST_QUICK_GAMES = 2, 128
QUICK_RUNS_IN_A_USUAL_ONE = 512

_OWN_MEASURES = {"cards": card_measure_named, "openings": openings.opening_measure_named}
"""The kinds of study that have their own measures, and rank cases of their own."""
_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_LABELS = {"players": "{} players", "strategy": "{}", "against": "{} opposite"}
_LABELS |= {kind: f"the {{}} {kind}" for kind in COMPONENTS}


class _Outline(NamedTuple):
    """A case before it has runs, which differ from level to level."""

    case: Case
    layer: Layer


def read_experiment(path: Path, options: Overrides) -> Experiment:
    file = read_toml(path)
    top = read_as(FileTable, file, FORMAT)
    shared = Setting(top, file.top).entries()
    if "study" not in shared:
        raise file.top.error("there is no study here; each starts with [[study]]")
    blocks = shared["study"].items()
    levels = [name for each in (top, *(b.value for b in blocks)) for name in each.levels or ()]
    loader = StrategyLoader(path.parent)
    studies = [
        _StudyReader(block, shared, loader, options, levels).read(number)
        for number, block in enumerate(blocks, 1)
    ]
    _refuse_repeats(blocks, [study.name for study in studies])
    if top.refit:
        _require_something_to_refit(file.top["refit"], studies)
    # Answers come last, because they may quote any study of the file.
    by_name = {study.name: study for study in studies}
    studies = [
        replace(study, statement=read_statement(block, study, by_name))
        for block, study in zip(blocks, studies, strict=True)
    ]
    return Experiment(path, top.title or path.stem, top.description or "", tuple(studies))


class _StudyReader:
    """Reads one `[[study]]`, whose keys are laid over those at the top of its file."""

    def __init__(
        self,
        block: Setting,
        shared: Layer,
        loader: StrategyLoader,
        options: Overrides,
        all_levels: Sequence[str],
    ) -> None:
        self.table: StudyTable = block.value
        self.at, self.loader, self.options, self.all_levels = block.at, loader, options, all_levels
        kind = self.table.kind
        self.own = block.entries()
        self.inherited = {key: each for key, each in shared.items() if key in KEYS_OF_KIND[kind]}
        self.entries = self.inherited | self.own
        for key, setting in self.own.items():
            if key not in KEYS_OF_KIND[kind]:
                owner = next(other for other, keys in KEYS_OF_KIND.items() if key in keys)
                raise setting.at.error(f'{key} is for kind = "{owner}", and this study is "{kind}"')

    def read(self, number: int) -> Study:
        table = self.table
        name = table.name or str(number)
        if not _NAME.fullmatch(name) or len(name) > 40:
            raise self.at["name"].error("a name has up to 40 small letters, digits and hyphens")
        study = Study(
            name,
            table.kind,
            table.question or f"Study {name}",
            table.description or "",
            levels=(),
            in_index=table.index,
            chart_in_index=table.chart,
        )
        layer = run_settings_in(self.inherited) | run_settings_in(self.own)
        if table.kind != "tournament":
            return self._measured(study, layer)
        if table.strategies is None:
            raise self.at.error('a tournament needs strategies = ["NAME", "NAME", ...]')
        run = self._planner("").tournament(self.own["strategies"], layer)
        return replace(study, levels=(self._level("", [Case("", "", (run,))], False),))

    def _measured(self, study: Study, layer: Layer) -> Study:
        """Fills in a match, a card study or an opening study."""
        varied, outlines = self._outlines()
        change, sides = self._sides(outlines)
        levels = self._levels(layer, outlines, sides)
        measures = self._measures(levels)
        if study.kind == "openings":
            change = openings.CHANGE if measures[0].key == "win_rate" else ""
            if any(any_foreign(run.strategies) for level in levels for run in level.runs):
                cause = "an opening study cannot force the moves of a bot or a program"
                raise self.at["kind"].error(cause)
        seek = self._seek(measures[0], len(outlines))
        published = Setting(self.table.published, self.at["published"]).items()
        if published and change:
            cause = "a paired test has differences, which take no published figures"
            raise published[0].at.error(cause)
        study = replace(
            study,
            levels=levels,
            measures=measures,
            change=change,
            seek=seek,
            varied=varied,
            published=tuple(_published(each, measures, levels[0].cases) for each in published),
        )
        if self.table.refit:
            _require_something_to_refit(self.at["refit"], [study])
        return study

    def _outlines(self) -> tuple[dict[str, str], list[_Outline]]:
        """The varied settings as in `Study.varied`, and the cases of `vary` or `cases`."""
        table = self.table
        if table.vary is not None:
            if table.cases:
                raise self.at["cases"].error("a study has vary or cases, not both")
            return _grid(self.own["vary"], self.own.get("label"))
        if table.label:
            cause = "label names the values of vary, and this study has no vary"
            raise self.at["label"].error(cause)
        outlines = [
            _Outline(
                Case(name, checked(" ".join(name.split()), Line, settings.at), ()),
                run_settings_in(settings.entries()),
            )
            for name, settings in Setting(table.cases, self.at["cases"]).entries().items()
        ]
        return {}, outlines or [_Outline(Case("", "", ()), {})]

    def _sides(self, outlines: Sequence[_Outline]) -> tuple[str, list[Layer]]:
        """What a paired test changes, and the settings of its two sides. Other studies have one."""
        if "with" not in self.own and "without" not in self.own:
            if self.table.change:
                cause = "change names a paired test, which needs with or without"
                raise self.at["change"].error(cause)
            return "", [{}]
        sides = [
            run_settings_in(self.own[side].entries()) if side in self.own else {}
            for side in ("with", "without")
        ]
        for key, setting in (sides[0] | sides[1]).items():
            if any(key in outline.layer for outline in outlines):
                raise setting.at.error(f"{key} is set both by a case and by with or without")
        return self.table.change or "the change", sides

    def _levels(
        self, layer: Layer, outlines: Sequence[_Outline], sides: Sequence[Layer]
    ) -> tuple[Level, ...]:
        """Plans the runs of every case and side, at every level."""
        named = self.entries["levels"].items() if "levels" in self.entries else []
        names = [level.value for level in named]
        _refuse_repeats(named, names)
        if named:
            layer.setdefault("strategy", Setting("{level}", self.entries["levels"].at))
        layers = [layer, *sides, *(outline.layer for outline in outlines)]
        has_against = any("against" in each for each in layers)
        if "strategy" in layer:
            layer.setdefault("against", layer["strategy"])
        levels = []
        for name in names or [""]:
            planner, position = self._planner(name), self.own.get("position")
            plan = partial(planner.from_position, position) if position else planner.match
            cases = [
                replace(case, arms=tuple(plan(layer | settings | side) for side in sides))
                for case, settings in outlines
            ]
            levels.append(self._level(name, cases, has_against))
        return tuple(levels)

    def _planner(self, level: str) -> RunPlanner:
        game, at = self.entries.get("game", Setting(DEFAULT_GAME, self.at))
        if game.lower() not in GAME_NAMES:
            raise unknown("game", game.lower(), GAME_NAMES, str(at))
        seed, at = self.entries.get("seed", Setting(0, self.at))
        seed = check_seed(seed, f"{at}: seed")
        seed = seed if self.options.seed is None else self.options.seed
        return RunPlanner(self.at, self.loader, game.lower(), seed, level, self.all_levels)

    def _level(self, name: str, cases: Sequence[Case], has_against: bool) -> Level:
        """Gives a level's cases their number of games, and their refit if they have one."""
        runs = [run for case in cases for run in case.arms]
        defaults = DEFAULT_GAMES_PER_ITEM if self.table.kind in _OWN_MEASURES else DEFAULT_GAMES
        counts = {key: self._count(key, name) or games for key, games in defaults.items()}
        pace = pace_of(each for run in runs for each in run.strategies)
        games = counts["search_games" if pace.is_slow else "games"]
        if self.options.quick:
            few = max(pace.run // QUICK_RUNS_IN_A_USUAL_ONE, FEWEST_QUICK_GAMES)
            games = min(games, min(few, MOST_QUICK_GAMES) * max(len(run.lineups) for run in runs))
        values = {key: setting.value for key, setting in self.entries.items()}
        for key in ("fits", "refit_games"):
            if key in self.own and not values.get("refit"):
                raise self.at[key].error(f"{key} needs refit = true")
        whole_table = not has_against and all(len(set(run.strategies)) == 1 for run in runs)
        refit_games = self._count("refit_games", name)
        refit = Refit(refit_games, values.get("fits", 1), whole_table, self.options.quick)
        is_refitted = values.get("refit") and any(map(can_refit, runs))
        return Level(name, tuple(cases), games, refit if is_refitted else None)

    def _count(self, key: str, level: str) -> int:
        """The study's number of games for this level, or else the file's, or else 0."""
        for setting in (layer[key] for layer in (self.own, self.inherited) if key in layer):
            if isinstance(setting.value, dict):
                by_level = setting.entries()
                for name, each in by_level.items():
                    if name not in self.all_levels:
                        raise unknown("level", name, set(self.all_levels), str(each.at))
                if level not in by_level:
                    continue
                setting = by_level[level]
            with setting.at.blamed():
                return parse_count(setting.value)
        return 0

    def _measures(self, levels: Sequence[Level]) -> tuple[Measure, ...]:
        runs = [run for level in levels for run in level.runs]
        labels = {run.strategies[0].label for run in runs}
        subject = labels.pop() if len(labels) == 1 else "the player"
        if all(len(set(run.strategies)) == 1 for run in runs):
            subject = "a player"
        named = _OWN_MEASURES.get(self.table.kind, measure_named)
        default = Setting("cards" if self.table.kind == "cards" else "win_rate", self.at)
        typed, measures = self.own.get("measure", default).items(), []
        for text, at in typed:
            key = text.lower().replace("color", "colour")
            with at.blamed():  # It must exist in every variant: there is no seat_2 among two.
                measure, *_ = [named(key, each, subject) for each in {r.variant: 0 for r in runs}]
            if measure.has_own_cases and len(levels[0].runs) > 1:
                raise at.error(f"{key} has cases of its own, so it needs a study with no others")
            measures.append(measure)
        _refuse_repeats(typed, [measure.key for measure in measures])
        return tuple(measures)

    def _seek(self, measure: Measure, cases: int) -> str:
        seek, at = self.table.seek, self.at["seek"]
        ranks_itself = self.table.kind in _OWN_MEASURES or measure.has_own_cases
        if seek is None:
            return "highest" if ranks_itself else ""
        if cases < 2 and not ranks_itself:
            raise at.error("seek picks one of several cases, so it needs vary or cases")
        if seek == "fairest" and not measure.fair:
            raise at.error(f"{measure.key} has no fair value; seek highest or lowest")
        return seek


def _grid(vary: Setting, label: Setting | None) -> tuple[dict[str, str], list[_Outline]]:
    """The varied settings, and a case for each combination of their values."""
    for key, setting in vary.entries().items():
        if key not in SETTINGS:
            raise unknown("key", key, SETTINGS, str(setting.at))
        if key in GROUPS:
            checked(setting.value, dict[str, Any], setting.at)
    axes = {key: _values(key, each) for key, each in run_settings_in(vary.entries()).items()}
    if not axes:
        raise vary.at.error("vary needs a setting, as in vary.players = [2, 3, 4]")
    if (size := math.prod(map(len, axes.values()))) > MAX_GRID_CASES:
        raise vary.at.error(f"this grid has {size:,} cases, and the limit is {MAX_GRID_CASES}")
    # Where two settings end alike, as `nobles` and `rules.nobles` do, each keeps its whole name.
    short = {key: key.rpartition(".")[2] for key in axes}
    names = {key: key if Counter(short.values())[name] > 1 else name for key, name in short.items()}
    outlines = []
    for chosen in product(*axes.values()):
        layer = dict(zip(axes, chosen, strict=True))
        values = {key: _value(setting.value) for key, setting in layer.items()}
        key = str(_value([*values.values()] if len(values) > 1 else next(iter(values.values()))))
        case = Case(key, _label(values, names, label), (), values)
        outlines.append(_Outline(case, layer))
    _refuse_repeats([label or vary] * size, [outline.case.label for outline in outlines])
    return names, outlines


def _values(key: str, setting: Setting) -> list[Setting]:
    """The values of one varied setting."""
    values = setting.items()
    checked(values, Values, setting.at)
    takes_lists = key.startswith("rules.") or key in COMPONENTS
    for value, at in values:
        if not isinstance(value, Value) and not (takes_lists and isinstance(value, list)):
            raise at.error("vary takes a list of numbers or of words; or use cases")
    _refuse_repeats(values, [short_value(_value(each.value)) for each in values])
    return values


def _value(typed: Any) -> Value:
    """A typed value as `Case.settings` holds it: a list is joined by commas, as in `--rule`."""
    if not isinstance(typed, list):
        return typed if isinstance(typed, Value) else str(typed)
    return ",".join(short_value(_value(each)) for each in typed) or "none"


def _label(values: dict[str, Value], names: dict[str, str], label: Setting | None) -> str:
    """What reports call a case of `vary`: `label` filled in, or else each setting's value."""
    words = {key: short_value(value) for key, value in values.items()}
    if label is None:
        return ", ".join(
            _LABELS[key].format(word) if key in _LABELS else f"{names[key]} = {word}"
            for key, word in words.items()
        )
    by_name = {names[key]: word for key, word in words.items()}
    if len(by_name) == 1:
        text = filled(label, by_name | {"value": next(iter(by_name.values()))})
        if text == label.value:
            raise label.at.error('label needs {value}, as in "a target of {value}"')
        return text
    for name in by_name:
        if f"{{{name}}}" not in label.value:
            raise label.at.error(f"a grid's label needs each varied setting, and lacks {{{name}}}")
    return filled(label, by_name)


def _published(
    block: Setting, measures: Sequence[Measure], cases: Sequence[Case]
) -> PublishedFigure:
    table: PublishedTable = block.value
    at, by_key = block.at, {measure.key: measure for measure in measures}
    if table.case is None and len(cases) > 1:
        raise at.error("a published figure needs case")
    key = (table.measure or measures[0].key).lower()
    if key not in by_key:
        raise unknown("measure", key, by_key, str(at["measure"]))
    measure = by_key[key]
    if measure.has_own_cases:
        raise at.error(f"{measure.key} takes no published figures")
    labels = {case.key: case.label for case in cases}
    case = cases[0].key if table.case is None else str(_value(table.case))
    if case not in labels:
        raise unknown("case", case, filter(None, labels), str(at["case"]))
    low, high = {"share": (0, 1), "edge": (-1, 1), "count": (0, MAX_GAMES)}[measure.scale]
    value = table.value
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        hint = "a number from 0" if measure.scale == "count" else "a fraction, as 0.25 is for 25%"
        raise at["value"].error(f"value must be {hint}, not {shown(value)}")
    with at["games"].blamed():
        games = None if table.games is None else parse_count(table.games)
    return PublishedFigure(table.who, measure, labels[case], value, games, table.source)


def _require_something_to_refit(at: Place, studies: Sequence[Study]) -> None:
    if not any(can_refit(run) for each in studies if each.kind == "match" for run in each.runs):
        raise at.error(
            "there is nothing to refit: that takes a match whose strategy is master, weights, or "
            "a rule list with [parameters] that the study leaves free"
        )


def _refuse_repeats(settings: Iterable[Setting], names: Iterable[str]) -> None:
    seen: set[str] = set()
    for setting, name in zip(settings, names, strict=True):
        if name in seen:
            raise setting.at.error(f"{name!r} is given twice")
        seen.add(name)
