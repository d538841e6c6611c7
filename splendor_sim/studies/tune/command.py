"""Tuning a strategy's parameters."""

import itertools
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from splendor_sim.arguments import PathName
from splendor_sim.errors import InputError
from splendor_sim.files.inputs import is_same_file, writing_to
from splendor_sim.files.saving import check_writable, save_text
from splendor_sim.language.rule_lists import rule_list
from splendor_sim.language.specs import parse_spec
from splendor_sim.language.strategy_files import base_from, check_file_name, edited
from splendor_sim.rendering.document import Document
from splendor_sim.studies.field import field_of, with_opponents, yardstick
from splendor_sim.studies.options import FieldOptions, as_list, count_of
from splendor_sim.studies.results import Reported, public_study
from splendor_sim.studies.tune import study
from splendor_sim.studies.tune.report import document
from splendor_sim.studies.tune.space import axes_of


@dataclass(frozen=True, repr=False)
class Tuning(Reported, study.Tuning):
    """What `tune` found: see `parameters`, `gain` and `improved`."""

    text: str
    """The tuned strategy file."""
    path: Path | None
    """Where that was written."""

    def document(self) -> Document:
        return document(self)


@public_study
def tune(
    strategy: PathName,
    out: PathName | None = None,
    *,
    players: int | Sequence[int] | None = 2,
    only: str | Sequence[str] | None = (),
    spread: float | None = None,
    force: bool = False,
    **options: Unpack[FieldOptions],
) -> Tuning:
    """Fits a rule list's `[parameters]` by CMA-ES, and writes the result to `out` if it is given.

    The opponents are by default `greedy` and the untuned strategy. `num_games` is the whole budget.
    The other arguments are the options of `splendor-sim tune`.
    """
    source = parse_spec(strategy).source
    in_place = out is not None and isinstance(source, Path) and is_same_file(source, out)
    with writing_to(None if in_place else out):
        game, (subject, *pool) = with_opponents([strategy], options)
    pool = pool or [yardstick(game), subject]
    if subject.kind != "rules":
        raise InputError(f"{subject.label} is not a rule list, and only those can be tuned")
    axes = axes_of(rule_list(subject, game).parameters, as_list(only, []), subject.label)
    spread = study.DEFAULT_SPREAD if spread is None else spread
    if not 0 < spread <= 1:
        raise InputError(f"the spread must be above 0 and at most 1, not {spread!r}")
    field = field_of(game, pool, as_list(players, [2]), options)
    budget = count_of(options["num_games"])
    base = None
    if out is not None:
        out = Path(out)
        check_file_name(out)
        check_writable(out)
        was = _contents(out)
        if was and not (in_place or force):
            raise InputError(f"{out} already exists; choose another name, or add --force")
        base = base_from(source, out)

    found = study.tune(subject, field, axes, budget, spread)
    values = dict(subject.parameters) | (found.parameters if found.adopted else {})
    text = edited(subject.texts[0], values, extends=base)
    if out is not None:
        out = out if _contents(out) == was else _free_name_beside(out)
        save_text(out, text)
    return Tuning(**vars(found), text=text, path=out)


def _contents(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _free_name_beside(path: Path) -> Path:
    """Names a new file for the result, when `path` has been edited or made during the tuning."""
    names = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(name for name in names if not os.path.lexists(name))
