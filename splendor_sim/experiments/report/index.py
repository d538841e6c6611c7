"""Several experiments in Markdown: a page for each, and one that gathers their answers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from splendor_sim.errors import InputError
from splendor_sim.experiments.model import Experiment, Study
from splendor_sim.experiments.reading import Overrides
from splendor_sim.experiments.report import published_figures
from splendor_sim.experiments.report.cautions import left_out
from splendor_sim.experiments.report.pages import QUICK, Page, command, document
from splendor_sim.files.saving import check_writable, save_text
from splendor_sim.notation.wording import counted
from splendor_sim.rendering.markdown import code_block, escape, grid_blocks, named_charts
from splendor_sim.rendering.render import write
from splendor_sim.runs.progress import note

MOST_WORDS = 1500
USUAL_CHARTS, MOST_CHARTS = 3, 6
NOT_REFITTED = "†"
_OPENING = re.compile(
    r"[-+]?\d+(?:[.,]\d+)*%?(?:(?: percentage)? points\b| turns\b)?"
    r"|.{1,50}?(?=[.:,] | \(|\.$)"
)
"""What is set in bold: a figure with its units, or a few words such as "Yes"."""
_ASKS_YES_OR_NO = re.compile(r"(is|are|do|does|can|should|would|will) (?!.* or )", re.IGNORECASE)
_LEVELS = {
    "master": "master taught itself by playing",
    "expert": "expert follows tuned rules",
    "greedy": "greedy never plans",
    "search": "search looks ahead by playing games out",
}


@dataclass
class _Answer:
    study: Study
    text: str
    is_unfitted: bool
    chart: str
    """A link to its first chart, if it has one."""


def page_paths(experiments: Sequence[Experiment], out: Path) -> list[Path]:
    """Where each page goes. Refuses pages that would overwrite each other."""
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
    paths = page_paths([page.experiment for page in pages], out)
    answers = [_written_page(*each, options) for each in zip(pages, paths, strict=True)]
    _keep_a_few_charts(answers)
    results = [result for page in pages for result in page.results]
    beside = list(filter(None, grid_blocks(published_figures.brief_grid(results))))
    typed = [source.as_posix() for source in sources]
    line = command(typed, options, "--format", "markdown", "-o", out.as_posix())

    def index() -> str:
        blocks = ["# Questions and answers", *map(escape, _preface(pages, answers, options))]
        for page, path, own in zip(pages, paths, answers, strict=True):
            blocks += [f"## {escape(page.experiment.title)}", *_blocks(own)]
            more = len(page.results) - len(own)
            also = f", and {counted(more, 'more question')}" if more else ""
            blocks.append(f"[Method and figures{also}]({quote(path.name)})")
        blocks += [f"## {published_figures.TITLE}", *beside] if beside else []
        return "\n\n".join([*blocks, "To play it all again:", code_block(line)]) + "\n"

    dropped = 0
    while len((text := index()).split()) > MOST_WORDS and any(answers):
        max(answers, key=len).pop()
        dropped += 1
    if dropped:
        note(
            f"To keep {out} within {MOST_WORDS:,} words, {dropped:,} of the answers are only on "
            "their own pages. Choose which with index = false."
        )
    save_text(out, text)
    return text


def _written_page(page: Page, path: Path, options: Overrides) -> list[_Answer]:
    """Writes the page, and gives those of its answers that are for the index."""
    full, answers = document([page], options), []
    write(full, "markdown", path)
    studies, charts = full.data["experiments"][0]["studies"], named_charts(full, path.stem)
    for result, data, drawn in zip(page.results, studies, charts, strict=True):
        study = result.study
        cited = [study, *(page.by_name[each.study].study for each in study.statement.placeholders)]
        links = [f"![{escape(chart.title)}]({quote(name)})" for name, chart in drawn[:1]]
        is_unfitted = any(any(left_out(each)) for each in cited)
        if study.in_index:
            answers.append(_Answer(study, data["headline"], is_unfitted, "".join(links)))
            is_answered = any(study.statement.words) or study.statement.yes_if
            if study.measures and _ASKS_YES_OR_NO.match(study.question) and not is_answered:
                note(
                    f"{page.experiment.path}: {study.name} asks for a yes or a no, and gets only "
                    "a figure. Say what counts as yes, with yes_if, or write an answer."
                )
    return answers


def _keep_a_few_charts(answers: Sequence[Sequence[_Answer]]) -> None:
    """Those that the author asks for, or else the first of each of the first pages."""
    drawn = [[each for each in own if each.chart] for own in answers]
    asked = [each for own in drawn for each in own if each.study.chart_in_index]
    kept = asked[:MOST_CHARTS] or [own[0] for own in drawn if own][:USUAL_CHARTS]
    for answer in (each for own in drawn for each in own):
        if not any(answer is each for each in kept):
            answer.chart = ""


def _blocks(answers: Sequence[_Answer]) -> Iterator[str]:
    for answer in answers:
        text = answer.text + NOT_REFITTED * answer.is_unfitted
        opening = match[0] if (match := _OPENING.match(text)) else ""
        rest = text.removeprefix(opening)
        yield f"### {escape(answer.study.question)}"
        yield (opening and f"**{escape(opening)}**") + " " * rest.startswith(" ") + escape(rest)
        yield from filter(None, [answer.chart])


def _preface(
    pages: Sequence[Page], answers: Sequence[Sequence[_Answer]], options: Overrides
) -> Iterator[str]:
    if options.quick:
        yield QUICK
    levels = [level.name for page in pages for each in page.results for level in each.study.levels]
    known = [_LEVELS[name] for name in dict.fromkeys(levels) if name in _LEVELS]
    yield (
        f"These answers come from games between computer players{': ' * bool(known)}"
        f"{'; '.join(known)}. From 50% to 53% of wins is 3 percentage points. The linked pages "
        "give every figure's 95% interval, the method and the sources."
    )
    if any(answer.is_unfitted for own in answers for answer in own):
        yield (
            f"{NOT_REFITTED} The players were not refitted to the change, so any loss is an upper "
            "bound, and a house rule may work out differently once they adapt."
        )
