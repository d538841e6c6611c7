"""`splendor-sim tournament`."""

from typing import Any

import click

from splendor_sim.cli import options
from splendor_sim.cli.output import emit_run


@click.command("tournament", short_help="Play every table of many strategies, and rate them.")
@click.argument("strategies", metavar="STRATEGY...", nargs=-1, required=True)
@options.players
@options.stored_run
def command(strategies: tuple[str, ...], format: str, **settings: Any) -> None:
    """Play every table of --players from these strategies, store the games, and print ratings.

    Where the tables are too many, a balanced sample of them is played. -n is the total, rounded
    up so that every table has the same number of deals.

    The same command continues an interrupted run, and a larger -n extends a finished one.
    """
    from splendor_sim.studies.simulate import tournament

    run = tournament(strategies, progress=True, **settings)
    emit_run(run, ["ratings", "win-rate"], format)
