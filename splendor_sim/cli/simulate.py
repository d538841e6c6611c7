"""`splendor-sim simulate`."""

from typing import Any

import click

from splendor_sim.cli import options
from splendor_sim.cli.output import emit_run


@click.command("simulate", short_help="Play strategies against each other, and store the games.")
@click.argument("strategies", metavar="STRATEGY...", nargs=-1, required=True)
@click.option(
    "--position",
    metavar="FILE",
    help="Start every game from this position file, with the strategies in its seats.",
)
@options.stored_run
def command(strategies: tuple[str, ...], format: str, **settings: Any) -> None:
    """Play 2 to 4 strategies at one table, store the games, and print the main results.

    A strategy is a built-in name, a .toml, .py or .npz file, or exec:COMMAND. It may have
    parameters, as in engine:switch_turn=14. `splendor-sim strategies` lists the built-in ones.

    The same command continues an interrupted run, and a larger -n extends a finished one.
    """
    from splendor_sim.studies.simulate import simulate

    run = simulate(strategies, progress=True, **settings)
    emit_run(run, ["win-rate", "first-player"], format)
