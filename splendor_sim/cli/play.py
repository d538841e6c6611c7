"""`splendor-sim play`."""

import io
import sys
from typing import Any

import click

from splendor_sim.cli import options
from splendor_sim.engine.seeds import check_seed


@click.command("play", short_help="Play a game yourself, against any strategies.")
@click.argument("strategies", metavar="STRATEGY...", nargs=-1, required=True)
@click.option("--seat", type=int, default=0, show_default=True, help="Yours; 0 starts.")
@click.option("--name", default="Human", show_default=True, help="Yours, for the record.")
@options.game
@click.option("--seed", type=check_seed, metavar="N", help="Fixes the cards.  [default: random]")
@click.option("--deal", type=int, default=0, metavar="N", help="Which deal of the seed, from 0.")
@options.rule
@options.components
@options.jobs
@options.time_limit
@options.out("The record.  [default: under runs/]")
@click.option(
    "--format",
    type=click.Choice(("json", "notation"), case_sensitive=False),
    help="That of the record.  [default: notation for .txt, else json]",
)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def command(strategies: tuple[str, ...], **settings: Any) -> None:
    """Play against 1 to 3 strategies, typing moves such as `take red blue green` or `buy red 2`.

    Also type help, hint, undo, resign or quit. The record is saved after every move.
    """
    from splendor_sim.app.play import play

    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    play(strategies, **settings)
