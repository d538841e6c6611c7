"""Several experiments in Markdown: a page for each, and an index that gathers their answers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from splendor_sim.errors import InputError
from splendor_sim.experiments.answers import Answer
from splendor_sim.experiments.model import Experiment, Overrides, Study
from splendor_sim.experiments.notes import not_refitted
from splendor_sim.experiments.pages import QUICK, Page, command, document
from splendor_sim.experiments.tables import PUBLISHED, brief_published_grid
from splendor_sim.files.saving import check_writable, save_text
from splendor_sim.notation.wording import counted
from splendor_sim.progress import note
from splendor_sim.rendering.markdown import (
    code_block,
    escape,
    grid_blocks,
    heading_anchors,
    named_charts,
)
from splendor_sim.rendering.render import write

TITLE = "Questions and answers"
MOST_WORDS = 1950
USUAL_CHARTS, MOST_CHARTS = 3, 6
NOT_REFITTED = "†"
_OPENING = re.compile(
    r"[-+]?\d+(?:[.,]\d+)*%?(?:(?: percentage)? points\b| turns\b)?"
    r"|.{1,50}?(?=[.:,] | \(|\.$)"
)
"""The start of an answer, which is set in bold: a figure with its units, or a few words."""
_ASKS_YES_OR_NO = re.compile(r"(is|are|do|does|can|should|would|will) (?!.* or )", re.IGNORECASE)
_LEVELS = {
    "master": "master taught itself by playing",
    "expert": "expert follows tuned rules",
    "greedy": "greedy never plans",
    "search": "search looks ahead by playing games out",
}


@dataclass
class _Entry:
    """One question and its answer in the index."""

    study: Study
    answer: Answer
    is_unfitted: bool
    link: str
    """The address of its heading on its own page."""
    chart: str
    """The Markdown that shows its first chart, or nothing."""


def page_paths(experiments: Sequence[Experiment], out: Path) -> list[Path]:
    """Where each page goes, beside the index `out`. Refuses two that would share a file."""
    paths = [out.with_name(f"{experiment.path.stem}.md") for experiment in experiments]
    taken = {out.name.casefold(): str(out)}
    for experiment, path in zip(experiments, paths, strict=True):
        owner = taken.setdefault(path.name.casefold(), str(experiment.path))
        if owner != str(experiment.path):
            raise InputError(f"{experiment.path} and {owner} would both be written to {path}")
        check_writable(path)
    return paths


def write_index(
    pages: Sequence[Page], sources: Sequence[Path], options: Overrides, out: Path
) -> str:
    """Writes each page and then the index, and returns the text of the index."""
    paths = page_paths([page.experiment for page in pages], out)
    entries = [_write_page(*each, out, options) for each in zip(pages, paths, strict=True)]
    _keep_a_few_charts(entries)
    results = [study.result for page in pages for study in page.studies]
    beside = list(filter(None, grid_blocks(brief_published_grid(results))))
    typed = [source.as_posix() for source in sources]
    line = command(typed, options, "--format", "markdown", "-o", out.as_posix())

    def index() -> str:
        blocks = [f"# {TITLE}", *map(escape, _preface(pages, entries, options))]
        for page, path, own in zip(pages, paths, entries, strict=True):
            blocks.append(f"## {escape(page.experiment.title)}")
            blocks += [block for entry in own for block in _blocks(entry)]
            more = len(page.studies) - len(own)
            also = f", and {counted(more, 'more question')}" if more else ""
            blocks.append(f"[Method and figures{also}]({quote(path.name)})")
        blocks += [f"## {PUBLISHED}", *beside] if beside else []
        return "\n\n".join([*blocks, "To play it all again:", code_block(line)]) + "\n"

    dropped = 0
    while len((text := index()).split()) > MOST_WORDS and any(entries):
        max(entries, key=len).pop()
        dropped += 1
    if dropped:
        note(
            f"To keep {out} within {MOST_WORDS:,} words, {dropped:,} of the answers are only on "
            "their own pages. Choose which with index = false."
        )
    save_text(out, text)
    return text


def _write_page(page: Page, path: Path, index: Path, options: Overrides) -> list[_Entry]:
    """Writes one page, and returns those of its answers that are for the index."""
    full = replace(document([page], options), parent=(TITLE, index.name))
    write(full, "markdown", path)
    studies, entries = {each.result.study.name: each.result.study for each in page.studies}, []
    parts = zip(page.studies, heading_anchors(full), named_charts(full, path.stem), strict=True)
    for report, anchor, drawn in parts:
        study = report.result.study
        if not study.in_index:
            continue
        quoted = [study, *(studies[each.study] for each in study.statement.quoted)]
        is_unfitted = any(any(not_refitted(each)) for each in quoted)
        chart = "".join(f"![{escape(chart.title)}]({quote(name)})" for name, chart in drawn[:1])
        link = f"{quote(path.name)}#{quote(anchor)}"
        entries.append(_Entry(study, report.answer, is_unfitted, link, chart))
        is_answered = study.statement.answer or study.statement.yes_if
        if study.measures and _ASKS_YES_OR_NO.match(study.question) and not is_answered:
            note(
                f"{page.experiment.path}: {study.name} asks for a yes or a no, and gets only "
                "a figure. Say what counts as yes, with yes_if, or write an answer."
            )
    return entries


def _keep_a_few_charts(entries: Sequence[Sequence[_Entry]]) -> None:
    """Keeps the charts that the author asks for, or else one from each of the first pages."""
    drawn = [[each for each in own if each.chart] for own in entries]
    asked = [each for own in drawn for each in own if each.study.chart_in_index]
    kept = asked[:MOST_CHARTS] or [own[0] for own in drawn if own][:USUAL_CHARTS]
    for entry in (each for own in drawn for each in own):
        if not any(entry is each for each in kept):
            entry.chart = ""


def _blocks(entry: _Entry) -> Iterator[str]:
    """The question, its answer with the key words in bold and a link, and any chart."""
    text, key = entry.answer.headline, entry.answer.key
    if not key and (opening := _OPENING.match(text)):
        key = opening[0]
    text = escape(text + NOT_REFITTED * entry.is_unfitted)
    text = text.replace(escape(key), f"**{escape(key)}**", 1) if key else text
    yield f"### {escape(entry.study.question)}"
    yield f"{text} [Figures]({entry.link})"
    yield from filter(None, [entry.chart])


def _preface(
    pages: Sequence[Page], entries: Sequence[Sequence[_Entry]], options: Overrides
) -> Iterator[str]:
    if options.quick:
        yield QUICK
    studies = [study for page in pages for study in page.experiment.studies]
    names = dict.fromkeys(level.name for study in studies for level in study.levels)
    known = [_LEVELS[name] for name in names if name in _LEVELS]
    yield (
        f"These answers come from games between computer players{': ' * bool(known)}"
        f"{'; '.join(known)}. From 50% to 53% of wins is 3 percentage points. Each answer links to "
        "its figures' 95% intervals, its method and its sources."
    )
    if any(entry.is_unfitted for own in entries for entry in own):
        yield (
            f"{NOT_REFITTED} Not every player was refitted to the change, so a loss may be an "
            "upper bound, and a house rule may work out differently once they adapt."
        )
