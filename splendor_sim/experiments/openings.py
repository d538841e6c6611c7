"""What each kind of first move is worth, beside the player's own choice in the same deals."""

from functools import partial
from typing import Any

import numpy as np

from splendor_sim.errors import unknown
from splendor_sim.experiments.estimating import Cell, figures_of
from splendor_sim.experiments.figures import StudyResult
from splendor_sim.experiments.first_moves import KINDS, Openings, play_openings
from splendor_sim.experiments.measures import Measure
from splendor_sim.experiments.model import Level
from splendor_sim.experiments.moments import Moments
from splendor_sim.experiments.saved import kept, results_path
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.runs.settings import RunSettings
from splendor_sim.runs.workers import Machines
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.field import Field, pieces
from splendor_sim.studies.journal import journal
from splendor_sim.variants.variant import Variant

CHANGE = "forcing the first move"
NOUNS = {
    "win_rate": "the mover's win rate",
    "chosen": "the share of deals in which the player opens so by itself",
    "possible": "the share of deals that allow it",
}
_ARMS = {"win_rate": 2, "chosen": 1, "possible": 1}
MOST_DEALS_PER_TASK = 1024


def opening_measure_named(key: str, variant: Variant, subject: str) -> Measure:
    if key not in NOUNS:
        raise unknown("measure", key, NOUNS)
    return Measure(key, NOUNS[key], f"{NOUNS[key]} is", "", "share")


def add_openings(result: StudyResult, level: Level, machines: Machines) -> None:
    [run], deals = level.runs, level.games
    saved = kept(results_path("openings", run, deals), lambda: _measured(run, deals, machines))
    result.deals[level.name] = deals
    result.games += saved["games"]
    sums = {key: Moments.from_json(saved[key]) for key in NOUNS}
    for measure in result.study.measures:
        arms = _ARMS[measure.key]
        cells = [
            Cell(kind, f"with {kind}", [{arms * n + arm: 1} for arm in range(arms)])
            for n, kind in enumerate(KINDS)
            if sums["possible"].value(n)
        ]
        seek = result.study.seek if measure is result.study.measures[0] else ""
        result.figures += figures_of(level.name, measure, cells, [sums[measure.key]], seek)


def _measured(run: RunSettings, deals: int, machines: Machines) -> dict[str, Any]:
    subject, *opponents = run.strategies
    field, games = Field.of([run.variant], opponents, run.seed, machines), deals
    tasks = pieces(range(deals), min(field.deals_per_task([subject]), MOST_DEALS_PER_TASK))
    sums = {key: Moments.empty("share", len(KINDS) * _ARMS[key]) for key in NOUNS}
    with (
        field.workers([subject], deals, "Deals") as (pool, advance),
        journal("openings", field, run.to_json(), pool) as resumed,
    ):
        for played in map(Openings._make, resumed.map(partial(play_openings, run), tasks)):
            chosen = played.own_kind == np.arange(len(KINDS))[:, None]
            whole, own = WHOLE_WIN * played.possible, played.own_wins * played.possible
            sums["win_rate"].add(_interleaved(played.wins, whole, own, whole))
            sums["chosen"].add(_interleaved(chosen, np.ones_like(chosen)))
            sums["possible"].add(_interleaved(played.possible, np.ones_like(chosen)))
            games += int(np.count_nonzero(played.possible & ~chosen))
            advance(len(played.own_kind))
    return {"games": games, **{key: moments.to_json() for key, moments in sums.items()}}


def _interleaved(*arrays: Numbers) -> Numbers:
    """The first row of each, then the second of each, and so on."""
    return np.stack(arrays, axis=1).reshape(-1, arrays[0].shape[-1])
