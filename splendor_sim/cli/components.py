"""`splendor-sim components`: the printed components, as a starting point for custom ones."""

from pathlib import Path

import click

from splendor_sim.cli import options
from splendor_sim.cli.output import deliver


@click.command("components")
@click.argument("kind")
@options.game_or("splendor, or duel for royals")
@options.out("Write to this CSV file.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def command(kind: str, game: str | None, out: Path | None, force: bool) -> None:
    """Export the printed components as CSV.

    KIND is cards, nobles or royals. Edit the file in a spreadsheet, then play with it:

    \b
      splendor-sim components cards -o my-cards.csv
      splendor-sim simulate engine points --cards my-cards.csv
    """
    from splendor_sim.variants.components import export_components

    deliver(export_components(kind, game=game, out=out, force=force), out)
