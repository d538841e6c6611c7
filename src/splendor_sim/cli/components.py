"""`splendor-sim components`: the printed components, as a starting point for custom ones."""

import sys
from pathlib import Path

import click

from splendor_sim.cli import options
from splendor_sim.files.saving import check_writable
from splendor_sim.games import GAME_NAMES


@click.command("components")
@click.argument("kind")
@click.option(
    "--game",
    type=click.Choice(GAME_NAMES, case_sensitive=False),
    help="The game.  [default: splendor, or duel for royals]",
)
@click.option("-o", "--out", type=options.PATH, metavar="FILE", help="Write to this CSV file.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def command(kind: str, game: str | None, out: Path | None, force: bool) -> None:
    """Export the printed components as CSV.

    KIND is cards, nobles or royals. Edit the file in a spreadsheet, then play with it:

    \b
      splendor-sim components cards -o my-cards.csv
      splendor-sim simulate engine points --cards my-cards.csv
    """
    from splendor_sim.games.components import export_components

    if out is not None:
        check_writable(out)
    text = export_components(kind, game, out, overwrite=force)
    if out is None:
        sys.stdout.write(text)
    else:
        print(f"Wrote {out}", file=sys.stderr)
