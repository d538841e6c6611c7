"""Reads an experiment file, and checks all of it. It plays nothing and writes nothing."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import unknown
from splendor_sim.experiments import openings
from splendor_sim.experiments.card_ranks import card_measure_named
from splendor_sim.experiments.cases import case_key, outlines, sides
from splendor_sim.experiments.effort import Effort
from splendor_sim.experiments.measures import Measure, measure_named
from splendor_sim.experiments.model import Case, Experiment, Level, PublishedFigure, Study
from splendor_sim.experiments.refitting import can_refit
from splendor_sim.experiments.settings import (
    COMPONENTS,
    SETTINGS,
    RunPlanner,
    StrategyLoader,
    layer_of,
)
from splendor_sim.experiments.statements import statement_of
from splendor_sim.files.entries import Entry, refuse_repeats, top_of
from splendor_sim.files.toml import read_toml
from splendor_sim.files.values import shown
from splendor_sim.players.registry import any_foreign
from splendor_sim.runs.counts import parse_count
from splendor_sim.runs.limits import MAX_GAMES
from splendor_sim.variants import DEFAULT_GAME, GAME_NAMES

FORMAT = 1
MAX_STUDIES, MAX_LEVELS, MAX_MEASURES, MAX_PUBLISHED = 100, 6, 8, 20
SEEKS = ("highest", "lowest", "fairest")

_SHARED = ("game", "games", "search_games", "seed", "levels", *SETTINGS)
_REFIT = ("refit", "refit_games", "fits")
_FILE_KEYS = ("format", "title", "description", "study", *_SHARED, *_REFIT)
_EVERY_STUDY = ("name", "kind", "question", "description", "index", "chart")
_MEASURED = (*_SHARED, "measure", "answer", "claims", "yes_if")
_MATCH = ("vary", "label", "cases", "seek", "with", "without", "change", "published")
_STUDY_KEYS = {
    "match": (*_MEASURED, *_REFIT, *_MATCH),
    "tournament": (*_SHARED[:4], "strategies", "players", "rules", *COMPONENTS),
    "cards": _MEASURED,
    "openings": (*_MEASURED, "position"),
}
_MEASURES = {"cards": card_measure_named, "openings": openings.opening_measure_named}
"""For the kinds that have measures and cases of their own."""
_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")


@dataclass(frozen=True)
class Overrides:
    quick: bool = False
    seed: int | None = None
    """In place of the file's."""


def read_experiment(path: Path, options: Overrides) -> Experiment:
    top = top_of(read_toml(path), FORMAT)
    entries = top.table(_FILE_KEYS)
    if "study" not in entries:
        raise top.error("there is no study here; each starts with [[study]]")
    blocks = entries["study"].items(MAX_STUDIES)
    loader = StrategyLoader(path.parent)
    levels = [name for each in (top, *blocks) for name in _level_names(each.table()) if name]
    studies = [
        _study(each, n, entries, loader, options, levels) for n, each in enumerate(blocks, 1)
    ]
    refuse_repeats(blocks, [study.name for study in studies])
    _refuse_idle_refit(top["refit"], studies)
    by_name = {study.name: study for study in studies}
    studies = [
        replace(
            study,
            statement=statement_of(block, study, by_name),
            in_index=block["index"].flag() or not block["index"],
            chart_in_index=block["chart"].flag(),
        )
        for block, study in zip(blocks, studies, strict=True)
    ]
    title = top["title"].line() or path.stem
    return Experiment(path, title, top["description"].line(), tuple(studies))


def _study(
    block: Entry,
    number: int,
    shared: Mapping[str, Entry],
    loader: StrategyLoader,
    options: Overrides,
    all_levels: Sequence[str],
) -> Study:
    own = block.table({*_EVERY_STUDY, *(key for keys in _STUDY_KEYS.values() for key in keys)})
    kind = block["kind"].word(_STUDY_KEYS) or "match"
    for key in own:
        if key not in (*_EVERY_STUDY, *_STUDY_KEYS[kind]):
            owner = next(other for other, keys in _STUDY_KEYS.items() if key in keys)
            raise own[key].error(f'{key} is for kind = "{owner}", and this study is "{kind}"')
    name = block["name"].line() or str(number)
    if not _NAME.fullmatch(name) or len(name) > 40:
        raise own["name"].error("a name has up to 40 small letters, digits and hyphens")
    heading = name, kind, block["question"].line() or f"Study {name}", block["description"].line()
    inherited = {key: shared[key] for key in shared if key in _STUDY_KEYS[kind]}
    entries, layer = inherited | own, layer_of(inherited) | layer_of(own)

    def runs(level: str) -> RunPlanner:
        game = entries["game"].word(GAME_NAMES) if "game" in entries else DEFAULT_GAME
        return RunPlanner(block, loader, game, _seed(entries, options), level, all_levels)

    effort = Effort(inherited, own, kind, all_levels, options.quick)
    if kind == "tournament":
        if "strategies" not in own:
            raise block.error('a tournament needs strategies = ["NAME", "NAME", ...]')
        run = runs("").tournament(own["strategies"], layer)
        return Study(*heading, (effort.level("", [Case("", "", (run,))]),))

    names = _level_names(entries)
    if names != [""]:
        layer.setdefault("strategy", entries["levels"].holding("{level}"))
    varied, cases = outlines(block)
    change, arms = sides(block, cases)
    has_opponents = any("against" in each for each in (layer, *arms, *(c.layer for c in cases)))
    if "strategy" in layer:
        layer.setdefault("against", layer["strategy"])
    levels = []
    for each in names:
        maker = runs(each)
        plan = partial(maker.from_position, own["position"]) if "position" in own else maker.match
        made = [
            Case(case.key, case.label, tuple(plan(layer | case.layer | arm) for arm in arms))
            for case in cases
        ]
        levels.append(effort.level(each, made, has_opponents))
    measures = _measures(block, kind, levels)
    if kind == "openings":
        change = openings.CHANGE if measures[0].key == "win_rate" else ""
        if any(any_foreign(run.strategies) for level in levels for run in level.runs):
            raise own["kind"].error("an opening study cannot force the moves of a bot or a program")
    seek = _seek(own, kind, measures[0], len(cases))
    published = block["published"].items(MAX_PUBLISHED)
    if published and change:
        raise published[0].error("a paired test has differences, which take no published figures")
    figures = tuple(_published(each, measures, levels[0].cases) for each in published)
    study = Study(*heading, tuple(levels), measures, change, seek, varied, figures)
    _refuse_idle_refit(block["refit"], [study])
    return study


def _refuse_idle_refit(refit: Entry, studies: Sequence[Study]) -> None:
    runs = (run for study in studies if study.kind == "match" for run in study.runs)
    if refit.flag() and not any(map(can_refit, runs)):
        raise refit.error(
            "there is nothing to refit: that takes a match whose strategy is master, weights, or "
            "a rule list with [parameters] that the study leaves free"
        )


def _level_names(entries: Mapping[str, Entry]) -> list[str]:
    if "levels" not in entries or entries["levels"].value == []:
        return [""]
    levels = entries["levels"].items(MAX_LEVELS)
    names = [level.line() for level in levels]
    refuse_repeats(levels, names)
    return names


def _seed(entries: Mapping[str, Entry], options: Overrides) -> int:
    seed = check_seed(entry.value, f"{entry.place}: seed") if (entry := entries.get("seed")) else 0
    return seed if options.seed is None else options.seed


def _measures(block: Entry, kind: str, levels: Sequence[Level]) -> tuple[Measure, ...]:
    runs = [run for level in levels for run in level.runs]
    labels = {run.strategies[0].label for run in runs}
    subject = labels.pop() if len(labels) == 1 else "the player"
    if all(len(set(run.strategies)) == 1 for run in runs):
        subject = "a player"
    named = _MEASURES.get(kind, measure_named)
    usual = block.holding("cards" if kind == "cards" else "win_rate")
    entries = block["measure"].items(MAX_MEASURES) or [usual]
    measures = []
    for entry in entries:
        key = entry.line().lower().replace("color", "colour")
        with entry.blamed():
            measure, *_ = [named(key, each, subject) for each in {r.variant: 0 for r in runs}]
        if measure.has_own_cases and len(levels[0].runs) > 1:
            raise entry.error(f"{key} has cases of its own, so it needs a study with no others")
        measures.append(measure)
    refuse_repeats(entries, [measure.key for measure in measures])
    return tuple(measures)


def _seek(own: Mapping[str, Entry], kind: str, measure: Measure, cases: int) -> str:
    ranks_itself = kind in _MEASURES or measure.has_own_cases
    if "seek" not in own:
        return SEEKS[0] if ranks_itself else ""
    seek = own["seek"].word(SEEKS)
    if cases < 2 and not ranks_itself:
        raise own["seek"].error("seek picks one of several cases, so it needs vary or cases")
    if seek == "fairest" and not measure.fair:
        raise own["seek"].error(f"{measure.key} has no fair value; seek highest or lowest")
    return seek


def _published(block: Entry, measures: Sequence[Measure], cases: Sequence[Case]) -> PublishedFigure:
    own = block.table(("who", "measure", "case", "value", "games", "source"))
    for key in ("who", "value", "source", *(["case"] if len(cases) > 1 else [])):
        if key not in own:
            raise block.error(f"a published figure needs {key}")
    by_key = {measure.key: measure for measure in measures}
    measure = by_key[own["measure"].word(by_key)] if "measure" in own else measures[0]
    if measure.has_own_cases:
        raise block.error(f"{measure.key} takes no published figures")
    labels = {str(case.key): case.label for case in cases}
    case = case_key(own["case"].value) if "case" in own else str(cases[0].key)
    if case not in labels:
        raise unknown("case", case, filter(None, labels), own["case"].place)
    value = own["value"].value
    low, high = {"share": (0, 1), "edge": (-1, 1), "count": (0, math.inf)}[measure.scale]
    if type(value) not in (int, float) or not low <= value <= min(high, MAX_GAMES):
        hint = "a number from 0" if measure.scale == "count" else "a fraction, as 0.25 is for 25%"
        raise own["value"].error(f"value must be {hint}, not {shown(value)}")
    games = None
    if entry := own.get("games"):
        with entry.blamed():
            games = parse_count(entry.value)
    return PublishedFigure(
        own["who"].line(), measure, labels[case], value, games, own["source"].line()
    )
