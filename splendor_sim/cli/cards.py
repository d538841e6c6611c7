"""`splendor-sim cards`."""

from typing import Any

import click

from splendor_sim.cli import options
from splendor_sim.cli.output import emit_study


@click.command("cards", short_help="Measure what each card is worth to a strategy.")
@click.argument("strategy")
@options.study
def command(strategy: str, **settings: Any) -> None:
    """Forbid the strategy each card in turn, replay the same deals, and see what it loses.

    Nobles and royals are measured by cancelling their reward. The opponents are by default the
    strategy's unrestricted twins. -n is the number of games for each card.
    """
    from splendor_sim.studies.cards.command import card_values

    emit_study(card_values(strategy, progress=True, **settings), settings["out"])
