"""Plays a study's games into run folders, and measures them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from splendor_sim.analysis.findings import Findings
from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.arithmetic import divide_up
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.runs.playing import play_run
from splendor_sim.runs.store.command_line import default_folder
from splendor_sim.runs.store.settings import RunSettings
from splendor_sim.runs.store.writing import existing_manifest
from splendor_sim.runs.workers.parallel import Machines
from splendor_sim.studies.experiments.card_ranks import add_card_values
from splendor_sim.studies.experiments.figures import Figure, StudyResult, rank, weigh_claims
from splendor_sim.studies.experiments.measures import Measure, measure_named
from splendor_sim.studies.experiments.model import Level, Study
from splendor_sim.studies.experiments.moments import Moments, moments_of


def play_study(study: Study, machines: Machines) -> StudyResult:
    result = StudyResult(study)
    for level in study.levels:
        if study.kind == "tournament":
            _add_tournament(result, level, machines)
        elif study.kind == "cards":
            add_card_values(result, level, machines)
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
    deals = divide_up(level.games, max(run.seatings for run in level.runs))
    stored = {
        run: play_run(run, max(deals, _laps_held(run)) * run.games_per_lap, None, machines)
        for run in dict.fromkeys(level.runs)
    }
    variant = level.runs[0].variant
    stopped = measure_named(f"ending_{ruleset_of(variant.game).endings[-1]}", variant, "")
    measures = result.study.measures
    fair = {each.key: replace(each, parts=(("", each.fair),)) for each in measures if each.fair}
    runs = [stored[run] for run in level.runs]
    stops, *found = moments_of(runs, [stopped, *measures, *fair.values()], deals)
    nulls = dict(zip(fair, found[len(measures) :], strict=True))
    for run in stored:
        result.games += deals * run.seatings
        result.unfinished += stops.totals[2 * level.runs.index(run)] // run.variant.players
    result.deals[level.name] = deals
    result.folders += [run.path for run in stored.values()]
    for measure, moments in zip(measures, found, strict=False):
        seek = result.study.seek if measure is measures[0] else ""
        result.figures += _figures(level, measure, moments, nulls.get(measure.key), seek)


def _figures(
    level: Level, measure: Measure, moments: Moments, nulls: Moments | None, seek: str
) -> list[Figure]:
    prize = ruleset_of(level.runs[0].variant.game).prize
    figures, weights = [], []
    for number, case in enumerate(level.cases):
        for offset, (part, _) in enumerate(measure.parts):
            first = number * len(case.arms) + offset
            paired = len(case.arms) == 2
            weights.append({first: 1, first + 1: -1} if paired else {first: 1})
            figure = Figure(level.name, measure, part or case.label, moments.estimate(weights[-1]))
            figure.phrase = (
                f"for the {prize} ({part})" if part else case.label and f"with {case.label}"
            )
            if paired:
                figure.null = 0.0
                figure.arms = tuple(moments.estimate({place: 1}) for place in weights[-1])
            elif nulls:
                figure.null = nulls.value(first)
            figures.append(figure)
    if seek:
        values = [(figure.estimate, figure.null) for figure in figures]
        for place, standing in rank(values, seek, partial(_gap, moments, weights)).items():
            figures[place].rank, figures[place].contender = standing
    return figures


def _gap(
    moments: Moments, weights: Sequence[dict[int, int]], one: int, other: int, sign: int
) -> Estimate | None:
    combined = Counter(weights[one])
    combined.subtract({place: sign * weight for place, weight in weights[other].items()})
    return moments.estimate(combined)
