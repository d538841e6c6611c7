"""`run_experiment`: checks experiment files, plays their games, and reports their answers."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Unpack

from splendor_sim.arguments import PathName
from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError, RunError, SeveralFaults, unknown
from splendor_sim.experiments.cards import add_card_values
from splendor_sim.experiments.claims import unsupported
from splendor_sim.experiments.estimates import Results, StudyResult, add_verdicts
from splendor_sim.experiments.index import page_paths, write_index
from splendor_sim.experiments.matches import add_matches, add_tournament
from splendor_sim.experiments.model import Experiment, Level, Overrides
from splendor_sim.experiments.openings import add_openings
from splendor_sim.experiments.pages import CSV_COLUMNS, Page, csv_rows, document, page_of
from splendor_sim.experiments.reading import read_experiment
from splendor_sim.files.inputs import writing_to
from splendor_sim.files.saving import format_for
from splendor_sim.progress import note
from splendor_sim.rendering.document import Document, Section
from splendor_sim.rendering.render import FORMATS, publish
from splendor_sim.runs.folder import StoredRun
from splendor_sim.runs.settings import RunSettings
from splendor_sim.runs.workers import Machines
from splendor_sim.studies.options import MachineOptions, as_list, machines_of
from splendor_sim.studies.results import Reported, public_study

MAX_FILES = 100


class UnsupportedAnswers(RunError, SeveralFaults):
    """Raised when written answers fail their claims. It has a line for each, and one of advice."""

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
        """As for any study, but CSV holds every study, and Markdown of several files an index."""
        format = format_for(format, out, FORMATS)
        if format == "csv":
            rows, columns = list(csv_rows(self._pages)), dict.fromkeys(CSV_COLUMNS, str)
            figures = Section("figures", "", "", rows=rows, empty_columns=columns)
            return publish(Document("", sections=[figures]), format, out)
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
    format = format_for(format, out, FORMATS)
    sources = [Path(file) for file in as_list(files, [])]
    overrides = Overrides(quick, None if seed is None else check_seed(seed))
    with writing_to(out):
        experiments = [read_experiment(path, overrides) for path in _files(sources)]
    experiments = _only(experiments, [str(name) for name in as_list(study, [])])
    if out is not None and _has_index(len(experiments), format):
        page_paths(experiments, Path(out))  # Refuses pages that cannot be written.
    machines = machines_of(options)
    runs: dict[RunSettings, StoredRun] = {}
    played = [(experiment, _play(experiment, machines, runs)) for experiment in experiments]
    if not quick and (faults := [line for _, results in played for line in unsupported(results)]):
        raise UnsupportedAnswers(faults)
    return Answers([page_of(*each, overrides) for each in played], sources, overrides)


def _play(
    experiment: Experiment, machines: Machines, runs: dict[RunSettings, StoredRun]
) -> Results:
    """Plays whatever games a file's studies still lack, and tests their figures."""
    add_level: dict[str, Callable[[StudyResult, Level, Machines], None]] = {
        "match": partial(add_matches, played=runs),
        "tournament": add_tournament,
        "cards": add_card_values,
        "openings": add_openings,
    }
    results = {study.name: StudyResult(study) for study in experiment.studies}
    for name, result in results.items():
        if machines.progress:
            note(f"{experiment.path}: {name}")
        for level in result.study.levels:
            add_level[result.study.kind](result, level, machines)
    add_verdicts(list(results.values()))
    return results


def _has_index(experiments: int, format: str) -> bool:
    return experiments > 1 and format == "markdown"


def _files(sources: Sequence[Path]) -> list[Path]:
    """The experiment files, each once. A folder stands for its `.toml` files."""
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
    """Keeps only the named studies, or all of them if none is named."""
    known = {study.name for experiment in experiments for study in experiment.studies}
    for name in names:
        if name not in known:
            raise unknown("study", name, known)
    kept = [_with_those_cited(each, set(names or known)) for each in experiments]
    return [each for each in kept if each.studies]


def _with_those_cited(experiment: Experiment, names: set[str]) -> Experiment:
    """Keeps the named studies, and any others whose figures their answers or claims use."""
    studies = tuple(study for study in experiment.studies if study.name in names)
    cited = {name for study in studies for name in study.statement.cited_studies}
    if cited <= names:
        return replace(experiment, studies=studies)
    return _with_those_cited(experiment, names | cited)
