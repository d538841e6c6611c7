"""`splendor-sim run`."""

import sys
from pathlib import Path
from typing import Any

import click

from splendor_sim.cli import options
from splendor_sim.runs.store.limits import MAX_SEED


@click.command("run", short_help="Take an experiment file from games to report.")
@click.argument("files", nargs=-1, required=True, type=options.PATH, metavar="EXPERIMENT.toml...")
@click.option("--study", metavar="NAME", multiple=True, help="Only this study; repeatable.")
@click.option("--quick", is_flag=True, help="Tiny samples, to try a file out.")
@click.option(
    "--seed", type=click.IntRange(0, MAX_SEED), metavar="N", help="In place of the file's seed."
)
@options.jobs
@options.backend
@options.formats("table", "json", "markdown", "html")
@click.option(
    "-o",
    "--out",
    type=options.PATH,
    metavar="FILE",
    help="Write to this file, with Markdown's charts and further pages beside it.",
)
def command(files: tuple[Path, ...], format: str, out: Path | None, **settings: Any) -> None:
    """Check experiment files, play their games, and answer their questions.

    A folder stands for the .toml files in it. Games are kept under runs/, so the same command
    carries on after an interruption and never plays a game twice.
    """
    from splendor_sim.api.experiments import run_experiment

    answers = run_experiment(files, format=format, out=out, progress=True, **settings)
    if out is None:
        sys.stdout.write(answers.report(format=format))
    else:
        print(f"Wrote {out}", file=sys.stderr)
