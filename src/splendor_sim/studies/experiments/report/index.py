"""Several experiments in Markdown: a page for each, and one that gathers their answers."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from splendor_sim.errors import InputError
from splendor_sim.files.saving import check_writable, save_text
from splendor_sim.rendering.markdown import code_block, escape, grid_blocks
from splendor_sim.rendering.render import write
from splendor_sim.studies.experiments.figures import StudyResult
from splendor_sim.studies.experiments.model import Experiment
from splendor_sim.studies.experiments.reading import Overrides
from splendor_sim.studies.experiments.report import answers, published_figures
from splendor_sim.studies.experiments.report.figures import ALIKE_COUNTS, ALIKE_SHARES
from splendor_sim.studies.experiments.report.pages import INTERVALS, QUICK, Page, command, document

_LEVELS = {
    "greedy": "greedy buys the best card that it can afford, and never plans",
    "expert": "expert follows a tuned list of rules",
    "search": "search looks ahead by playing games out",
}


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
    blocks = ["# Questions and answers", *map(escape, _preface(pages, options))]
    blocks.append("\n".join(f"- {_jump(page.experiment.title)}" for page in pages))
    for page, path in zip(pages, paths, strict=True):
        full = document([page], options)
        write(full, "markdown", path)
        blocks.append(f"## {escape(full.title)}")
        for result, section in zip(page.results, full.sections, strict=True):
            blocks += [f"### {escape(section.title)}", *_answer(result, section.answer)]
        blocks.append(f"[Charts, tables and method]({quote(path.name)})")
    blocks += _published(pages)
    typed = [source.as_posix() for source in sources]
    line = command(typed, options, "--format", "markdown", "-o", out.as_posix())
    blocks += ["## To play it all again", code_block(line)]
    text = "\n\n".join(blocks) + "\n"
    save_text(out, text)
    return text


def _jump(heading: str) -> str:
    anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
    return f"[{escape(heading)}](#{quote(anchor)})"


def _answer(result: StudyResult, answer: str) -> list[str]:
    """The finding stands apart from its checks and cautions."""
    lead = answer if result.tournament else next(answers.sentences(result))
    rest = answer.removeprefix(lead)
    return [escape(lead), *([f"> {escape(rest)}"] if rest else [])]


def _preface(pages: Sequence[Page], options: Overrides) -> Iterator[str]:
    if options.quick:
        yield QUICK
    studies = [result.study for page in pages for result in page.results]
    levels = {level.name for study in studies for level in study.levels}
    text = "These answers come from games between computer players, who do not play as people do."
    if known := [meaning for name, meaning in _LEVELS.items() if name in levels]:
        text += f" Each says at which strength of play it holds: {'; '.join(known)}."
    yield text
    yield (
        f"{INTERVALS} A win rate that goes from 50% to 53% has risen by 3 percentage points. "
        f"Two shares are similar if they are within {100 * ALIKE_SHARES:g} percentage point, and "
        f"two counts if within {ALIKE_COUNTS:.0%}; others cannot be told apart if their intervals "
        "overlap. Verdicts allow for the number of comparisons, so one can be too close to call "
        "even though its own interval just misses zero."
    )


def _published(pages: Sequence[Page]) -> list[str]:
    results = [result for page in pages for result in page.results]
    if not (cited := published_figures.sources(results)):
        return []
    return [
        f"## {published_figures.TITLE}",
        "\n".join(f"- {escape(line)}" for line in published_figures.summary(results)),
        *filter(None, grid_blocks(published_figures.grid(results, cited))),
        "\n".join(f"{number}. {_link(source)}" for source, number in cited.items()),
    ]


def _link(source: str) -> str:
    if source.startswith(("http://", "https://")) and " " not in source:
        return f"<{quote(source, safe=':/?#&=%~+,;@')}>"
    return escape(source)
