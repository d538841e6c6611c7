"""Taking experiment files from games to report."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from splendor_sim.arguments import PathName
from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError, RunError, SeveralFaults, unknown
from splendor_sim.experiments.model import Experiment
from splendor_sim.experiments.playing import play_study
from splendor_sim.experiments.reading import Overrides, read_experiment
from splendor_sim.experiments.report.authored import unsupported
from splendor_sim.experiments.report.index import page_paths, write_index
from splendor_sim.experiments.report.pages import Page, document
from splendor_sim.files.inputs import writing_to
from splendor_sim.files.saving import format_for
from splendor_sim.rendering.document import Document
from splendor_sim.runs.progress import note
from splendor_sim.studies.options import MachineOptions, as_list, machines_of
from splendor_sim.studies.results import Reported, public_study

MAX_FILES = 100
FORMATS = ("table", "json", "markdown", "html")


class UnsupportedAnswers(RunError, SeveralFaults):
    """It has a line for each claim that does not hold, and one on what to do."""

    def __init__(self, faults: list[str]) -> None:
        advice = (
            "the data do not support these answers, so no report was written; the games are kept, "
            "so change the words or the claims and run it again"
        )
        super().__init__("\n".join([advice, *faults]))
        self.lines = [*faults, advice]


class Answers(Reported):
    """What `run_experiment` found. `document().data` is what `--format json` prints."""

    def __init__(self, pages: Sequence[Page], sources: Sequence[Path], options: Overrides) -> None:
        self._pages, self._sources, self._options = pages, sources, options

    def document(self) -> Document:
        return document(self._pages, self._options)

    def _publish(self, format: str | None, out: PathName | None) -> str:
        """Markdown of several experiments has only the answers in `out`, and pages beside it."""
        format = _checked_format(format, out)
        if out is not None and _has_index(len(self._pages), format):
            return write_index(self._pages, self._sources, self._options, Path(out))
        return super()._publish(format, out)


@public_study
def run_experiment(
    files: PathName | Sequence[PathName],
    *,
    study: str | Sequence[str] | None = (),
    quick: bool = False,
    seed: int | None = None,
    out: PathName | None = None,
    format: str | None = None,
    **options: Unpack[MachineOptions],
) -> Answers:
    """Checks the experiment files, or those of a folder, then plays what `runs/` still lacks.

    With `out`, the report is written there in `format`. The other arguments are the options of
    `splendor-sim run`.
    """
    format = _checked_format(format, out)
    sources = [Path(file) for file in as_list(files, [])]
    overrides = Overrides(quick, None if seed is None else check_seed(seed))
    with writing_to(out):
        experiments = [read_experiment(path, overrides) for path in _files(sources)]
    experiments = _only(experiments, [str(name) for name in as_list(study, [])])
    if out is not None and _has_index(len(experiments), format):
        page_paths(experiments, Path(out))  # Refuses pages that cannot be written.
    machines, pages = machines_of(options), []
    for experiment in experiments:
        results = []
        for each in experiment.studies:
            if machines.progress:
                note(f"{experiment.path}: {each.name}")
            results.append(play_study(each, machines))
        pages.append(Page(experiment, results))
    if not quick:
        _check_claims(pages)
    return Answers(pages, sources, overrides)


def _check_claims(pages: Sequence[Page]) -> None:
    faults = [
        line for page in pages for each in page.results for line in unsupported(each, page.by_name)
    ]
    if faults:
        raise UnsupportedAnswers(faults)


def _checked_format(format: str | None, out: PathName | None) -> str:
    format = format_for(format, out, FORMATS)
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    return format


def _has_index(experiments: int, format: str) -> bool:
    return experiments > 1 and format == "markdown"


def _files(sources: Sequence[Path]) -> list[Path]:
    files = []
    for source in sources:
        found = [source]
        if os.path.isdir(source):  # noqa: PTH112 (Path.is_dir can raise)
            found = sorted(source.glob("[!.]*.toml"))
        if not found:
            raise InputError(f"{source} holds no .toml files")
        files += found
    if not 0 < len(files) <= MAX_FILES:
        raise InputError(f"give 1 to {MAX_FILES} experiment files, not {len(files):,}")
    return list(dict.fromkeys(files))


def _only(experiments: list[Experiment], names: Sequence[str]) -> list[Experiment]:
    known = {study.name for experiment in experiments for study in experiment.studies}
    for name in names:
        if name not in known:
            raise unknown("study", name, known)
    kept = [_with_those_cited(each, set(names or known)) for each in experiments]
    return [each for each in kept if each.studies]


def _with_those_cited(experiment: Experiment, names: set[str]) -> Experiment:
    """An answer can use the figures of other studies, so those are needed too."""
    studies = tuple(study for study in experiment.studies if study.name in names)
    cited = {each.study for study in studies for each in study.statement.references}
    if cited <= names:
        return replace(experiment, studies=studies)
    return _with_those_cited(experiment, names | cited)
