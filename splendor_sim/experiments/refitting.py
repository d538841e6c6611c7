"""Fits the strategy under study to a run's settings: a rule list by `tune`, weights by `train`.

Both play deals far beyond those of any run, so a fit has never seen what it is measured on.
"""

from dataclasses import replace
from pathlib import Path

from splendor_sim.engine import ENGINE_VERSION
from splendor_sim.engine.seeds import MAX_SEED
from splendor_sim.errors import InputError
from splendor_sim.experiments.model import Refit
from splendor_sim.experiments.saved import kept
from splendor_sim.files.text import read_bytes
from splendor_sim.language.model import Strategy, WeightsFile
from splendor_sim.language.rule_lists import rule_list
from splendor_sim.language.specs import MAX_LABEL, parse_spec
from splendor_sim.players import stored
from splendor_sim.players.master.kind import MASTER, without_think
from splendor_sim.players.master.net.weights import MAX_BYTES
from splendor_sim.runs.command_line import RUNS_FOLDER
from splendor_sim.runs.counts import default_games
from splendor_sim.runs.rechecking import play_digests
from splendor_sim.runs.settings import RunSettings, digest
from splendor_sim.runs.workers import Machines
from splendor_sim.studies.field import Field
from splendor_sim.studies.train import DEFAULT_GAMES, Fit, Training
from splendor_sim.studies.tune import study as tuning
from splendor_sim.studies.tune.space import Axis, axes_of

FITS_FOLDER = RUNS_FOLDER / "fits"
SPREAD = 0.07
"""How far the first trials stray: less than in `tune`, since a refit starts near the best."""
SHARE_OF_A_TRAINING = 5
"""A refit trains for `train`'s usual games divided by this."""
QUICK_GAMES = 16


def can_refit(run: RunSettings) -> bool:
    """Whether the strategy under study has weights or free parameters to fit."""
    return run.strategies[0].kind == MASTER.name or bool(_free_axes(run))


def effort(run: RunSettings, refit: Refit) -> int:
    """The number of games that one fit plays."""
    if refit.quick or refit.games:
        return QUICK_GAMES if refit.quick else refit.games
    if run.strategies[0].kind == MASTER.name:
        return DEFAULT_GAMES[run.variant.game, run.variant.players] // SHARE_OF_A_TRAINING
    return tuning.BUDGET_IN_RUNS * default_games(run.strategies)


def refitted(
    run: RunSettings, refit: Refit, nth: int, machines: Machines
) -> tuple[RunSettings, bool]:
    """The same run with its nth fit, and whether that fit was dropped for scoring no better.

    A strategy that has nothing to fit stays as it is.
    """
    if not can_refit(run):
        return run, False
    subject, *opponents = run.strategies
    seed, games = (run.seed + nth) % (MAX_SEED + 1), effort(run, refit)
    typed, name = run.specs.get(subject.label), subject.label.partition(":")[0]
    fit, source = subject, parse_spec(typed).source if typed else name
    if subject.kind == MASTER.name:
        training = _trained(run, games, seed, machines, refit.quick)
        is_dropped = not training.adopted
        if training.adopted:
            source = training.path
            fit = replace(subject, weights=WeightsFile.of(read_bytes(source, MAX_BYTES)))
    else:
        axes = _free_axes(run)[: 1 if refit.quick else None]
        tuned = _tuned(run, axes, games, seed, machines)
        is_dropped = all(tuned[axis.name] == axis.start for axis in axes)
        fit = replace(subject, parameters=tuple(sorted((dict(subject.parameters) | tuned).items())))
    fit = replace(fit, label=f"refitted {name}"[:MAX_LABEL])
    spec = f"{fit.label}={source}:{fit.typed_parameters}".removesuffix(":")
    others = [fit] * len(opponents) if refit.whole_table else opponents
    return replace(run, strategies=(fit, *others), specs={**run.specs, fit.label: spec}), is_dropped


def _free_axes(run: RunSettings) -> list[Axis]:
    """The parameters that a refit may move. Those that the experiment sets are held."""
    subject = run.strategies[0]
    if subject.kind != "rules":
        return []
    parameters, held = rule_list(subject, run.variant.game).parameters, dict(subject.parameters)
    try:
        return axes_of({name: parameters[name] for name in parameters if name not in held}, (), "")
    except InputError:  # No parameter can move.
        return []


def _fit_path(run: RunSettings, players: list[Strategy], settings: object, suffix: str) -> Path:
    """The file for a fit. Its name leaves out labels, so that a renamed player shares the fit."""
    described = [stored.to_json(replace(each, label="")) for each in players]
    name = digest([described, run.variant.to_json(), settings, ENGINE_VERSION])
    return FITS_FOLDER / f"{run.variant.game}-{name}{suffix}"


def _trained(run: RunSettings, games: int, seed: int, machines: Machines, quick: bool) -> Training:
    """Trains the weights of the strategy under study, unless that was done before.

    Training is self-play without look-ahead, so one fit serves any opponents and any `think`.
    """
    start = without_think(run.strategies[0])
    path = _fit_path(run, [start], [games, seed], ".npz")
    fit = Fit(start, run.variant, path, seed, Machines(machines.jobs, progress=machines.progress))
    return fit.run(games, QUICK_GAMES if quick else None, waits=True)


def _tuned(
    run: RunSettings, axes: list[Axis], games: int, seed: int, machines: Machines
) -> dict[str, float]:
    """Tunes these parameters against the run's opponents, unless that was done before."""
    subject, *opponents = run.strategies
    field = Field.of([run.variant], opponents, seed, machines)
    games = max(games, tuning.fewest_games(field.games_per_deal, len(axes)))
    settings = [games, seed, SPREAD, [axis.name for axis in axes], *play_digests(run, machines)]
    path = _fit_path(run, list(run.strategies), settings, ".json")
    return dict(
        kept(path, lambda: tuning.fit_parameters(subject, field, axes, games, SPREAD).parameters)
    )
