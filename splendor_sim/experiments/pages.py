"""Puts the results of experiments together as a document, with a section for each study."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from splendor_sim.analysis.findings import Findings
from splendor_sim.experiments import tables
from splendor_sim.experiments.answers import Answer, agreement, answer_of
from splendor_sim.experiments.charts import charts_of
from splendor_sim.experiments.estimates import Results, StudyResult
from splendor_sim.experiments.model import Experiment, Overrides
from splendor_sim.experiments.notes import cautions_of, notes_of
from splendor_sim.rendering.document import Document, Row, Section
from splendor_sim.runs.command_line import path_word, shell_line
from splendor_sim.studies.field import unfinished_notes
from splendor_sim.studies.run_report.report import run_document

QUICK = (
    "Quick mode: the samples are tiny, so this shows the layout and settles nothing. Written "
    "answers are not checked against the figures."
)
INTERVALS = "Counts are averages, and ranges in brackets are 95% intervals."
CSV_COLUMNS = (
    *("file", "study", "question", "level", "case", "measure", "value", "low", "high", "deals"),
    *("with", "with_low", "with_high", "without", "without_low", "without_high"),
    *("null", "p_holm", "significant", "verdict", "rank", "contender"),
)


@dataclass(frozen=True)
class StudyReport:
    """One study as it is presented: its answer, its section of a page, and its JSON."""

    result: StudyResult
    answer: Answer
    section: Section
    data: dict[str, Any]


@dataclass(frozen=True)
class Page:
    """The report on one experiment file."""

    experiment: Experiment
    studies: Sequence[StudyReport]


def page_of(experiment: Experiment, results: Results, options: Overrides) -> Page:
    reports = []
    for name, result in results.items():
        if result.tournament:
            report = _tournament(result, result.tournament)
        else:
            report = _figures(result, results)
        study, section = result.study, report.section
        only = [word for each in (name, *result.corrected_with) for word in ("--study", each)]
        stopped = unfinished_notes(result.unfinished)
        section = replace(
            section,
            notes=list(notes_of(result, results)) + list(section.notes),
            cautions=[*cautions_of(result), *stopped, *section.cautions],
            command=command([experiment.path.as_posix()], options, *only),
        )
        data = {
            "name": name,
            "kind": study.kind,
            "question": study.question,
            "answer": " ".join([section.answer, *cautions_of(result)]),
            "headline": report.answer.headline,
            "cautions": section.cautions,
            **report.data,
            "games": result.games,
            "runs": [str(folder) for folder in dict.fromkeys(result.folders)],
        }
        reports.append(replace(report, section=section, data=data))
    return Page(experiment, reports)


def _figures(result: StudyResult, results: Results) -> StudyReport:
    """The parts of a report that are particular to a match, a card study or an opening study."""
    study, answer = result.study, answer_of(result, results)
    grids = [*tables.figure_grids(result), tables.published_grid(result)]
    text = " ".join([answer.headline, *answer.checks])
    data = {
        "rows": list(tables.rows_of(result)),
        "agreement": {level.name: agreement(result, level.name) for level in study.levels[1:]},
        "published": tables.published_rows(result),
    }
    section = Section(study.name, study.question, text, grids, list(charts_of(result)))
    return StudyReport(result, answer, section, data)


def _tournament(result: StudyResult, findings: Findings) -> StudyReport:
    """The parts of a report that are particular to a tournament: two sections of its run's."""
    report = run_document(findings, ["ratings", "head-to-head"])
    ratings, matrix = report.sections
    section = Section(
        result.study.name,
        result.study.question,
        f"{ratings.answer} {matrix.answer}",
        [*ratings.grids, *matrix.grids],
        [*ratings.charts, *matrix.charts],
        [*ratings.notes, *matrix.notes],
        cautions=report.all_cautions(),
    )
    data = {key: report.data[key] for key in ("ratings", "head_to_head", "cycles")}
    return StudyReport(result, Answer(ratings.answer), section, data)


def command(paths: Sequence[str], options: Overrides, *more: str) -> str:
    """The shell command that runs these files again, with `more` options."""
    words = ["splendor-sim", "run", *(path_word(PurePosixPath(path)) for path in paths)]
    words += ["--quick"] * options.quick
    words += [] if options.seed is None else ["--seed", str(options.seed)]
    return shell_line([*words, *more])


class _StudiesDocument(Document):
    """A document whose cautions name their study when they are listed apart from it."""

    def all_cautions(self) -> list[str]:
        named = (f"{each.title.rstrip('.')}: {c}" for each in self.sections for c in each.cautions)
        return [*self.cautions, *named] if self.sections[1:] else super().all_cautions()


def document(pages: Sequence[Page], options: Overrides) -> Document:
    """One document for all the pages. If there are several, each heading names its experiment."""
    sections, data = [], []
    for page in pages:
        path, title = page.experiment.path, page.experiment.title
        for section in (study.section for study in page.studies):
            heading = f"{title}. {section.title}" if pages[1:] else section.title
            sections.append(replace(section, title=heading))
        data.append({"file": str(path), "title": title, "studies": [s.data for s in page.studies]})
    first = pages[0].experiment
    title, about = ("Experiments", "") if pages[1:] else (first.title, first.description)
    return _StudiesDocument(
        title,
        list(filter(None, [about, INTERVALS])),
        sections,
        {"quick": options.quick, "experiments": data},
        cautions=[QUICK] * options.quick,
    )


def csv_rows(pages: Sequence[Page]) -> Iterator[Row]:
    """A row for each figure or rating. Each varied setting has a column, after `CSV_COLUMNS`."""
    for page in pages:
        for data in (study.data for study in page.studies):
            place = {"file": str(page.experiment.path), "study": data["name"]}
            ratings = [
                {"case": each["strategy"], "measure": "elo", "value": each["elo"], **each}
                for each in data.get("ratings", ())
            ]
            for row in data.get("rows", ratings):
                cells = {**place, "question": data["question"], **row}
                yield {key: cells.get(key) for key in CSV_COLUMNS} | row.get("settings", {})
