"""Experiments as documents: a section for each study."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from splendor_sim.experiments.figures import StudyResult
from splendor_sim.experiments.model import Experiment
from splendor_sim.experiments.reading import Overrides
from splendor_sim.experiments.report import (
    answers,
    authored,
    displays,
    published_figures,
)
from splendor_sim.experiments.report.cautions import fitting_notes, left_out
from splendor_sim.experiments.report.headlines import headline
from splendor_sim.notation.wording import counted, listed
from splendor_sim.rendering.document import Document, Section
from splendor_sim.rendering.labels import COST_KEY, setting_of
from splendor_sim.runs.command_line import path_word, shell_line
from splendor_sim.studies.field import unfinished_notes
from splendor_sim.studies.run_report.report import cautions, run_document

QUICK = (
    "Quick mode: the samples are tiny, so this shows the layout and settles nothing. Written "
    "answers are not checked against the figures."
)
INTERVALS = "Counts are averages, and ranges in brackets are 95% intervals."


@dataclass(frozen=True)
class Page:
    experiment: Experiment
    results: Sequence[StudyResult]

    @property
    def by_name(self) -> authored.Results:
        return {result.study.name: result for result in self.results}


def command(paths: Sequence[str], options: Overrides, *more: str) -> str:
    words = ["splendor-sim", "run", *(path_word(PurePosixPath(path)) for path in paths)]
    words += ["--quick"] * options.quick
    words += [] if options.seed is None else ["--seed", str(options.seed)]
    return shell_line([*words, *more])


def document(pages: Sequence[Page], options: Overrides) -> Document:
    sections, data = [], []
    for page in pages:
        experiment, studies = page.experiment, []
        for result in page.results:
            section, found = _study(result, page.by_name)
            line = command([experiment.path.as_posix()], options, "--study", result.study.name)
            heading = f"{experiment.title}. {section.title}" if pages[1:] else section.title
            sections.append(replace(section, title=heading, command=line))
            studies.append(found)
        data.append({"file": str(experiment.path), "title": experiment.title, "studies": studies})
    first = pages[0].experiment
    title, about = ("Experiments", "") if pages[1:] else (first.title, first.description)
    notes = [note for note in (QUICK * options.quick, about, INTERVALS) if note]
    return Document(title, notes, sections, {"quick": options.quick, "experiments": data})


def _study(result: StudyResult, results: authored.Results) -> tuple[Section, dict[str, Any]]:
    study = result.study
    section, found = (_tournament if result.tournament else _figures)(result)
    written, opening = (
        authored.authored_answer(result, results),
        authored.yes_or_no(result, results),
    )
    answer = " ".join(filter(None, [written or opening, section.answer, *left_out(study)]))
    found["headline"] = written or f"{opening} {found['headline']}".strip()
    method = study.description, _played(result), *fitting_notes(study)
    notes = [note for note in (*method, *section.notes) if note]
    data = {"name": study.name, "kind": study.kind, "question": study.question, "answer": answer}
    runs = [str(folder) for folder in dict.fromkeys(result.folders)]
    return replace(section, answer=answer, notes=notes), {
        **data,
        **found,
        "games": result.games,
        "runs": runs,
    }


def _figures(result: StudyResult) -> tuple[Section, dict[str, Any]]:
    study, notes = result.study, unfinished_notes(result.unfinished)
    if result.claims > 1:
        notes.insert(
            0,
            "Each interval stands alone, but a verdict is clear only after Holm's correction for "
            f"all {result.claims} claims here.",
        )
    notes += [COST_KEY] * any(
        figure.case[:1].isdigit() for figure in result.figures if study.kind == "cards"
    )
    cited = published_figures.sources([result])
    notes += [f"[{number}] {source}" for source, number in cited.items()]
    grids = [
        *displays.grids(result),
        published_figures.grid([result], cited, published_figures.TITLE),
    ]
    charts = list(displays.charts(result))
    data = {
        "headline": headline(result),
        "rows": [displays.row_of(f) | {"deals": result.deals[f.level]} for f in result.figures],
        "agreement": {
            level.name: answers.agreement(result, level.name) for level in study.levels[1:]
        },
        "published": published_figures.rows(result),
    }
    return Section(
        study.name, study.question, " ".join(answers.sentences(result)), grids, charts, notes
    ), data


def _tournament(result: StudyResult) -> tuple[Section, dict[str, Any]]:
    assert result.tournament
    report = run_document(result.tournament, ["ratings", "head-to-head"])
    parts = report.sections
    section = Section(
        result.study.name,
        result.study.question,
        " ".join(part.answer for part in parts),
        [grid for part in parts for grid in part.grids],
        [chart for part in parts for chart in part.charts],
        [*(note for part in parts for note in part.notes), *cautions(result.tournament)],
    )
    data = {key: report.data[key] for key in ("ratings", "head_to_head", "cycles")}
    return section, {"headline": parts[0].answer, **data}


def _played(result: StudyResult) -> str:
    study, runs = result.study, result.study.runs
    setting = setting_of([run.variant for run in runs], runs[0].seed)
    counts = set(result.deals.values())
    deals = (
        counted(min(counts), "deal")
        if len(counts) == 1
        else listed(
            [
                counted(count, "deal") + (level and f" in {level} play")
                for level, count in result.deals.items()
            ]
        )
    )
    shared = " Every case plays the same deals." if len(study.levels[0].runs) > 1 else ""
    how = "each in every seating"
    if study.kind == "openings":
        how = "each played on from every kind of first move that it allows"
        shared = (
            " The move is the player's own choice if that is of the kind, and otherwise the one "
            "that master thinks best. Each kind is set against the player's own choice in the same "
            "deals."
        )
    if position := runs[0].position:
        setting += f", from {runs[0].files['position']}"
        shared = " ".join([shared, *position.notes])
    return f"{setting}: {deals}, {how}, {counted(result.games, 'game')} in all.{shared}"
