"""Plays a study's games into run folders, and measures them."""

from collections.abc import Sequence
from dataclasses import replace

from splendor_sim.analysis.findings import Findings
from splendor_sim.analysis.stats.intervals import FEW_DEALS
from splendor_sim.arithmetic import divide_up
from splendor_sim.experiments.card_ranks import add_card_values
from splendor_sim.experiments.estimating import Cell, figures_of
from splendor_sim.experiments.figures import Figure, StudyResult, weigh_claims
from splendor_sim.experiments.measures import Measure, measure_named
from splendor_sim.experiments.model import Level, Study
from splendor_sim.experiments.moments import Moments, Weights, moments_of
from splendor_sim.experiments.openings import add_openings
from splendor_sim.experiments.refitting import refitted
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.runs.command_line import default_folder
from splendor_sim.runs.folder import existing_manifest
from splendor_sim.runs.playing import play_run
from splendor_sim.runs.settings import RunSettings
from splendor_sim.runs.workers import Machines


def play_study(study: Study, machines: Machines) -> StudyResult:
    result = StudyResult(study)
    for level in study.levels:
        if study.kind == "tournament":
            _add_tournament(result, level, machines)
        elif study.kind == "cards":
            add_card_values(result, level, machines)
        elif study.kind == "openings":
            add_openings(result, level, machines)
        else:
            _add_matches(result, level, machines)
    weigh_claims(result.figures)
    return result


def _laps_held(settings: RunSettings) -> int:
    manifest = existing_manifest(default_folder(settings), settings)
    return manifest.finished_laps if manifest else 0


def _add_tournament(result: StudyResult, level: Level, machines: Machines) -> None:
    [settings] = level.runs
    laps, folder = divide_up(level.games, settings.games_per_lap), default_folder(settings)
    if _laps_held(settings) > laps:
        # Ratings cover a whole folder, and must not depend on what was played before.
        folder = folder.with_name(f"{folder.name}-{laps}")
    run = play_run(settings, laps * settings.games_per_lap, folder, machines)
    result.tournament = Findings(run, machines.jobs)
    result.deals[level.name], result.games, result.folders = run.deals, run.games, [folder]


def _add_matches(result: StudyResult, level: Level, machines: Machines) -> None:
    fits = [level.runs]
    if refit := level.refit:
        fits = [
            [refitted(run, refit, n, machines) for run in level.runs] for n in range(refit.fits)
        ]
    deals = divide_up(level.games, max(run.seatings for run in fits[0]))
    stored = {
        run: play_run(run, max(deals, _laps_held(run)) * run.games_per_lap, None, machines)
        for run in dict.fromkeys(run for runs in fits for run in runs)
    }
    variant = level.runs[0].variant
    stopped = measure_named(f"ending_{ruleset_of(variant.game).endings[-1]}", variant, "")
    measures = result.study.measures
    fair = {each.key: replace(each, parts=(("", each.fair),)) for each in measures if each.fair}
    wanted = [stopped, *measures, *fair.values()]
    sums = [moments_of([stored[run] for run in runs], wanted, deals) for runs in fits]
    stops, *found = zip(*sums, strict=True)
    nulls = dict(zip(fair, found[len(measures) :], strict=True))
    unfinished = {
        run: moments.totals[2 * place] // run.variant.players
        for runs, moments in zip(fits, stops, strict=True)
        for place, run in enumerate(runs)
    }
    result.unfinished += sum(unfinished.values())
    result.games += sum(deals * run.seatings for run in stored)
    result.deals[level.name] = deals
    result.folders += [run.path for run in stored.values()]
    for measure, moments in zip(measures, found, strict=False):
        seek = result.study.seek if measure is measures[0] else ""
        cells = _cells(level, measure, moments, nulls.get(measure.key, ()))
        figures = figures_of(level.name, measure, cells, moments, seek)
        if measure.key == "win_rate" and not result.study.change:
            _mark_yardsticks(figures, fits[0], moments[0])
        result.figures += figures


def _cells(
    level: Level, measure: Measure, fits: Sequence[Moments], nulls: Sequence[Moments]
) -> list[Cell]:
    def arm(run: int, part: int) -> Weights:
        first = run * len(measure.parts)
        if not measure.is_spread:
            return {first + part: 1}
        seats = range(first, first + level.runs[run].variant.players)
        worst, *_, best = sorted(seats, key=lambda seat: sum(fit.value(seat) for fit in fits))
        return {best: 1, worst: -1}

    prize, cells = ruleset_of(level.runs[0].variant.game).prize, []
    for number, case in enumerate(level.cases):
        runs = range(number * len(case.arms), (number + 1) * len(case.arms))
        null = sum(fit.value(runs[0]) for fit in nulls) / len(nulls) if nulls else None
        for part, (name, _) in enumerate(measure.parts[: 1 if measure.is_spread else None]):
            phrase = f"for the {prize} ({name})" if name else case.label and f"with {case.label}"
            cells.append(Cell(name or case.label, phrase, [arm(run, part) for run in runs], null))
    return cells


def _mark_yardsticks(figures: Sequence[Figure], runs: Sequence[RunSettings], wins: Moments) -> None:
    """A strategy with another text may yet play the same, and then it splits every deal evenly."""
    for place, (figure, run) in enumerate(zip(figures, runs, strict=True)):
        is_even = wins.never_varies(place) and wins.value(place) == figure.null
        is_mirror = len({replace(each, label="") for each in run.strategies}) == 1
        figure.is_yardstick = is_mirror or (is_even and wins.counted[place] >= FEW_DEALS)
