"""`splendor-sim run`."""

from pathlib import Path
from typing import Any

import click

from splendor_sim.cli import options
from splendor_sim.cli.output import emit_study
from splendor_sim.engine.seeds import check_seed


@click.command("run", short_help="Take an experiment file from games to report.")
@click.argument("files", nargs=-1, required=True, type=options.PATH, metavar="EXPERIMENT.toml...")
@click.option("--study", metavar="NAME", multiple=True, help="Only this study; repeatable.")
@click.option("--quick", is_flag=True, help="Tiny samples, to try a file out.")
@click.option("--seed", type=check_seed, metavar="N", help="In place of the file's seed.")
@options.jobs
@options.backend
@options.formats("table", "json", "markdown", "html")
@options.out("Write to this file, with Markdown's charts and further pages beside it.")
def command(files: tuple[Path, ...], **settings: Any) -> None:
    """Check experiment files, play their games, and answer their questions.

    A folder stands for the .toml files in it. Games are kept under runs/, so the same command
    carries on after an interruption and never plays a game twice.
    """
    from splendor_sim.experiments.running import run_experiment

    emit_study(run_experiment(files, progress=True, **settings), settings["out"])
