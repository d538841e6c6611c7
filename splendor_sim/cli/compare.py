"""`splendor-sim compare`."""

from typing import Any

import click

from splendor_sim.cli import options
from splendor_sim.cli.output import emit_study


@click.command("compare", short_help="Play two strategies until it is clear which is better.")
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option(
    "--margin",
    type=float,
    default=0.02,
    show_default=True,
    help="A difference in win share that is too small to matter.",
)
@options.study
def command(first: str, second: str, **settings: Any) -> None:
    """Play A and B until one is better, they are equal within --margin, or -n games are played.

    Two players meet head to head. With --against, or at a larger table, each plays the same deals
    from the same seats against the same opponents, by default greedy.
    """
    from splendor_sim.studies.compare.command import compare

    emit_study(compare(first, second, progress=True, **settings), settings["out"])
