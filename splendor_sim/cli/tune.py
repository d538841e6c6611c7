"""`splendor-sim tune`."""

from pathlib import Path
from typing import Any

import click

from splendor_sim.cli import options
from splendor_sim.cli.output import emit_study


@click.command("tune", short_help="Fit a strategy's parameters against other strategies.")
@click.argument("strategy")
@options.out("The tuned strategy file. It may be the one that is tuned.", required=True)
@options.against
@click.option(
    "--players", type=int, multiple=True, help="Players at a table; repeatable.  [default: 2]"
)
@click.option("--only", metavar="NAME", multiple=True, help="Tune this parameter; repeatable.")
@click.option(
    "--spread",
    type=float,
    help="How far the first tries stray, as a share of each range.  [default: 0.15]",
)
@options.playing
@options.format
def command(strategy: str, out: Path, **settings: Any) -> None:
    """Fit the [parameters] of a rule list by CMA-ES, and measure the gain on fresh deals.

    The opponents are by default greedy and the untuned strategy. -n is the whole budget, 2M by
    default. The file keeps its comments, and keeps its old values unless the new ones did better.
    """
    from splendor_sim.runs.progress import note
    from splendor_sim.studies.tune.command import tune

    tuning = tune(strategy, out, progress=True, **settings)
    note(f"Wrote {out}")
    emit_study(tuning)
