"""Plays the runs of a match or a tournament into run folders, and measures them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from statistics import fmean

import numpy as np

from splendor_sim.analysis.findings import Findings
from splendor_sim.analysis.stats.intervals import FEW_DEALS
from splendor_sim.arithmetic import divide_up
from splendor_sim.experiments.estimates import (
    DEALS_PER_BLOCK,
    Cell,
    Figure,
    Moments,
    StudyResult,
    Weights,
    estimated,
)
from splendor_sim.experiments.measures import Count, Measure, measure_named, wins_over_fair_share
from splendor_sim.experiments.model import Level
from splendor_sim.experiments.refitting import refitted
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.runs.folder import StoredRun
from splendor_sim.runs.parts import Part
from splendor_sim.runs.playing import play_run
from splendor_sim.runs.settings import RunSettings
from splendor_sim.runs.workers import Machines
from splendor_sim.simd.layout import Numbers

_SAME_TEST = {"seat_advantage": "seat_0.win_rate"}
"""Measures that ask the same question of the same games, and so must get the same verdict."""


def add_tournament(result: StudyResult, level: Level, machines: Machines) -> None:
    """Plays a tournament into a folder that holds just its games, since ratings cover them all."""
    [settings] = level.runs
    run = play_run(settings, level.games, None, machines, exactly=True)
    result.tournament = Findings(run, machines.jobs)
    result.deals[level.name], result.games, result.folders = run.deals, run.games, [run.path]


def add_matches(
    result: StudyResult, level: Level, machines: Machines, played: dict[RunSettings, StoredRun]
) -> None:
    """Refits and plays every run of one level on the same deals, and adds their figures.

    `played` gathers the runs of the whole command, so that a bot's stored games are checked only
    once, and all studies see the same games of a bot that plays at random.
    """
    fits = [level.runs]
    if refit := level.refit:
        made = [
            [refitted(run, refit, n, machines) for run in level.runs] for n in range(refit.fits)
        ]
        fits = [[run for run, _ in fit] for fit in made]
        result.dropped_fits += sum(is_dropped for fit in made for _, is_dropped in fit)
    deals = divide_up(level.games, max(run.seatings for run in fits[0]))
    stored = {}
    for run in dict.fromkeys(run for runs in fits for run in runs):
        if run not in played or played[run].deals < deals:
            played[run] = play_run(run, deals * run.games_per_lap, None, machines, quiet=True)
        stored[run] = played[run]
    result.deals[level.name] = deals
    result.games += sum(deals * run.seatings for run in stored)
    result.folders += [run.path for run in stored.values()]

    # One pass over the rows counts the measures, their fair shares, and two things of our own.
    study, variant = result.study, level.runs[0].variant
    stopped = measure_named(f"ending_{ruleset_of(variant).endings[-1]}", variant, "")
    wanted = {each.key: each for each in study.measures}
    wanted |= {f"fair {m.key}": replace(m, parts=(("", m.fair),)) for m in study.measures if m.fair}
    wanted |= {"stopped": stopped, "lead": replace(stopped, parts=(("", wins_over_fair_share),))}
    by_fit = [_moments([stored[run] for run in runs], [*wanted.values()], deals) for runs in fits]
    sums = dict(zip(wanted, zip(*by_fit, strict=True), strict=True))

    unfinished = {
        run: moments.totals[2 * place] // run.variant.players
        for runs, moments in zip(fits, sums["stopped"], strict=True)
        for place, run in enumerate(runs)
    }
    result.unfinished += sum(unfinished.values())
    for measure in study.measures:
        found, fair = sums[measure.key], sums.get(f"fair {measure.key}", ())
        cells = list(_cells(level, measure, deals, found, fair))
        figures = estimated(cells, found, study.seek if measure is study.measures[0] else "")
        if measure.key == "win_rate" and not study.change:
            for place, (figure, run) in enumerate(zip(figures, fits[0], strict=True)):
                # Strategies with different texts may still play alike, and then split every deal.
                splits_all = sums["lead"][0].is_always_zero(place) and deals >= FEW_DEALS
                is_mirror = len({replace(each, label="") for each in run.strategies}) == 1
                figure.is_self_play = is_mirror or (splits_all and bool(figure.null))
        result.figures += figures


def _cells(
    level: Level, measure: Measure, deals: int, fits: Sequence[Moments], fair: Sequence[Moments]
) -> Iterator[Cell]:
    """A cell for each case of the level, or for each noble or royal if the measure has those."""

    def weights(run: int, part: int) -> Weights:
        first = run * len(measure.parts)
        if not measure.is_spread:
            return {first + part: 1}
        seats = range(first, first + level.runs[run].variant.players)
        worst, *_, best = sorted(seats, key=lambda seat: sum(fit.value(seat) for fit in fits))
        return {best: 1, worst: -1}

    prize = measure.key.removeprefix("each_")
    for number, case in enumerate(level.cases):
        runs = range(number * len(case.arms), (number + 1) * len(case.arms))
        for part, (name, _) in enumerate(measure.parts[: 1 if measure.is_spread else None]):
            phrase = f"for the {prize} ({name})" if name else case.label and f"with {case.label}"
            source = case.arms, level.refit, _SAME_TEST.get(measure.key, measure.key), name
            figure = Figure(level.name, measure, name or case.label, phrase, deals, source)
            if fair:
                figure.null = fmean(fit.value(runs[0]) for fit in fair)
            if fair and measure.scale == "share":
                even = [1 / arm.variant.players for arm in case.arms]
                lost = [even[n] - fmean(f.value(run) for f in fair) for n, run in enumerate(runs)]
                figure.unwon = abs(lost[0] - sum(lost[1:]))
                figure.even_share = None if lost[1:] else even[0]
            yield Cell(figure, [weights(run, part) for run in runs])


def _moments(runs: Sequence[StoredRun], measures: Sequence[Measure], deals: int) -> list[Moments]:
    """Each measure's sums over the first `deals` of the runs, however many more their folders hold.

    A measure has a ratio for each of its parts in the first run, then in the second, and so on.
    """
    counts = [count for measure in measures for _, count in measure.parts]
    sizes = [2 * len(measure.parts) for measure in measures]
    found = [Moments.empty(each.scale, len(each.parts) * len(runs)) for each in measures]
    for blocks in zip(*(_blocks(run, counts, deals) for run in runs), strict=True):
        pieces = np.split(np.array(blocks), np.cumsum(sizes)[:-1], axis=1)
        for moments, piece in zip(found, pieces, strict=True):
            moments.add(piece.reshape(-1, piece.shape[-1]))
    return found


def _blocks(run: StoredRun, counts: Sequence[Count], deals: int) -> Iterator[Numbers]:
    """Yields a run's sums for each deal, in blocks of a fixed number of deals.

    Runs are cut into parts at different deals, and equal blocks let them be read side by side.
    """
    parts, held = _parts(run, counts), np.zeros((2 * len(counts), 0), np.int32)
    for start in range(0, deals, DEALS_PER_BLOCK):
        size = min(DEALS_PER_BLOCK, deals - start)
        while held.shape[1] < size:
            held = np.concatenate([held, next(parts)], axis=1)
        yield held[:, :size]
        held = held[:, size:]


def _parts(run: StoredRun, counts: Sequence[Count]) -> Iterator[Numbers]:
    """The sums of `_by_deal` for each of the run's parts."""
    settings = run.settings
    words = {
        "strategy": [strategy.label for strategy in settings.strategies],
        "ending": ruleset_of(settings.variant).endings,
    }
    for path in run.parts:
        with path.open("rb") as file:
            sums = _by_deal(Part(file, words), counts, settings.seatings, settings.variant.players)
        yield sums


def _by_deal(part: Part, counts: Sequence[Count], seatings: int, players: int) -> Numbers:
    """Two rows for each count, its numerator and denominator, with a column for each deal."""
    shape = (part.rows // (seatings * players), seatings, players)
    rows = cache(lambda column: part[column].reshape(shape))
    sides = (np.broadcast_to(side, shape) for count in counts for side in count(rows))
    return np.array([side.sum(axis=(1, 2), dtype=np.int32) for side in sides])
