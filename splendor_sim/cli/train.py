"""`splendor-sim train`"""

from pathlib import Path
from typing import Any

import click

from splendor_sim.cli import options
from splendor_sim.cli.output import emit_study


@click.command("train", short_help="Teach master a house rule, a deck or a habit, by self-play.")
@click.argument("strategy", default="master")
@options.out("The weights file, ending in .npz.", required=True)
@click.option("--fresh", is_flag=True, help="Start from random weights.")
@click.option("--players", type=int, help="Players at a table.  [default: as the weights, or 2]")
@click.option(
    "-n",
    "--num-games",
    metavar="COUNT",
    help="The games in all, such as 2M.  [default: about five minutes' worth on two cores]",
)
@options.together(options.game, options.seed, options.rule, options.components, options.jobs)
@options.format
def command(strategy: str, out: Path, **settings: Any) -> None:
    """Learn by self-play, then measure the gain on fresh deals.

    STRATEGY is master, a weights file, or a file that extends either and forbids some moves.
    The same command carries on after an interruption, and a larger -n trains on.

    \b
      splendor-sim train --rule target_points=21 -o long.npz
      splendor-sim simulate long.npz master --rule target_points=21
    """
    from splendor_sim.runs.progress import note
    from splendor_sim.studies.train.command import train

    training = train(strategy, out, progress=True, **settings)
    note(f"Wrote {out}")
    emit_study(training)
