"""Tuning a strategy's parameters."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from splendor_sim.api.study import (
    Reported,
    Spec,
    as_list,
    count_of,
    field_of,
    keeping_inputs,
    yardstick,
)
from splendor_sim.errors import InputError
from splendor_sim.files.inputs import is_same_file, writing_to
from splendor_sim.files.saving import check_writable, save_text
from splendor_sim.language.editing import base_from, check_file_name, edited
from splendor_sim.language.rule_lists import rule_list
from splendor_sim.language.specs import parse_spec
from splendor_sim.players.loading import load_strategies
from splendor_sim.rendering.document import Document
from splendor_sim.studies.tune import study
from splendor_sim.studies.tune.report import document
from splendor_sim.studies.tune.space import axes_of
from splendor_sim.variants.components import Source


@dataclass(frozen=True, repr=False)
class Tuning(Reported, study.Tuning):
    """What `tune` found: see `parameters`, `gain` and `improved`."""

    text: str
    """The tuned strategy file."""

    def document(self) -> Document:
        return document(self)


@keeping_inputs
def tune(
    strategy: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    against: Spec | Sequence[Spec] = (),
    players: int | Sequence[int] = 2,
    only: str | Sequence[str] = (),
    spread: float | None = None,
    num_games: int | str | None = None,
    game: str | None = None,
    seed: int = 0,
    rules: Mapping[str, int | str] | None = None,
    cards: Source | None = None,
    nobles: Source | None = None,
    royals: Source | None = None,
    jobs: int | None = None,
    backend: str | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Tuning:
    """Fits a rule list's `[parameters]` by CMA-ES, and writes the result to `out` if it is given.

    The opponents are by default `greedy` and the untuned strategy. `num_games` is the whole budget.
    The other arguments are the options of `splendor-sim tune`.
    """
    source = parse_spec(strategy).source
    in_place = out is not None and isinstance(source, Path) and is_same_file(source, out)
    with writing_to(None if in_place else out):
        game, (subject, *pool) = load_strategies([strategy, *as_list(against, [])], game)
    pool = pool or [yardstick(game), subject]
    if subject.kind != "rules":
        raise InputError(f"{subject.label} is not a rule list, and only those can be tuned")
    axes = axes_of(rule_list(subject, game).parameters, as_list(only, []), subject.label)
    spread = study.DEFAULT_SPREAD if spread is None else spread
    if not (isinstance(spread, int | float) and 0 < spread <= 1):
        raise InputError(f"the spread must be above 0 and at most 1, not {spread!r}")
    components = {"cards": cards, "nobles": nobles, "royals": royals}
    field = field_of(game, pool, as_list(players, [2]), seed, rules, components, backend, scheduler)
    budget = count_of(num_games)
    base = None
    if out is not None:
        out = Path(out)
        check_file_name(out)
        check_writable(out)
        base = base_from(source, out)

    found = study.tune(subject, field, axes, budget, spread, jobs, progress)
    values = dict(subject.parameters) | (found.parameters if found.adopted else {})
    text = edited(subject.texts[0], values, extends=base)
    if out is not None:
        save_text(Path(out), text)
    return Tuning(**vars(found), text=text)
