"""`splendor-sim cards`."""

from pathlib import Path
from typing import Any

import click

from splendor_sim.cli import options, study


@click.command("cards", short_help="Measure what each card is worth to a strategy.")
@click.argument("strategy")
@options.against
@options.players
@study.settings
@study.output
def command(strategy: str, format: str, out: Path | None, **settings: Any) -> None:
    """Forbid the strategy each card in turn, replay the same deals, and see what it loses.

    Nobles and royals are measured by cancelling their reward. The opponents are by default the
    strategy's unrestricted twins. -n is the number of games for each card.
    """
    from splendor_sim.api.cards import card_values

    study.emit(card_values(strategy, progress=True, **settings), format, out)
