"""`splendor-sim advise`"""

from pathlib import Path
from typing import Any

import click

from splendor_sim.cli import options
from splendor_sim.cli.output import emit_study


@click.command("advise", short_help="Rank the moves of a position by win rate.")
@click.argument("source", metavar="POSITION|RUN|RECORD_FILE", type=options.PATH)
@click.option("--number", type=int, metavar="N", help="Which game of the run or record file.")
@click.option(
    "--move",
    type=int,
    metavar="N",
    help="The move about to be made in it, from 1. In a game in progress, by default the next.",
)
@options.judge
@click.option(
    "--assume",
    metavar="STRATEGY",
    help="In place of a search, play games out with this rule list or master in every seat.",
)
@click.option(
    "-n",
    "--num-games",
    metavar="COUNT",
    help="The positions searched in all, or with --assume the playouts.  "
    "[default: 120k, but 16k playouts of master]",
)
@click.option(
    "--top",
    type=int,
    metavar="N",
    default=10,
    show_default=True,
    help="The moves that a table shows. JSON and CSV have all.",
)
@options.trust_code
@options.seed
@options.jobs
@options.report_file
def command(source: Path, **settings: Any) -> None:
    """Rank the moves of a position by master's search, and show the line that it expects.

    \b
      splendor-sim advise table.toml
      splendor-sim advise runs/first --number 17 --move 12
      splendor-sim advise game.json --move 12
      splendor-sim advise table.toml --assume expert
    """
    from splendor_sim.studies.advise.command import advise

    emit_study(advise(source, **settings), settings["out"])
