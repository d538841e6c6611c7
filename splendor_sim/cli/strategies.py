"""`splendor-sim strategies` and its subcommands."""

import difflib
import sys
from pathlib import Path
from typing import Any

import click

from splendor_sim.cli import options
from splendor_sim.cli.output import emit_study
from splendor_sim.errors import InputError, unknown


class Subcommands(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands or ctx.resilient_parsing or cmd_name.startswith("-"):
            return self.commands.get(cmd_name)
        if not difflib.get_close_matches(cmd_name, self.commands):
            raise InputError(
                f"strategies: unknown subcommand {cmd_name!r}; give none to list the strategies, "
                f"or one of {', '.join(self.commands)}"
            )
        raise unknown("subcommand", cmd_name, self.commands, "strategies")


@click.group(
    "strategies",
    cls=Subcommands,
    invoke_without_command=True,
    short_help="List the built-in strategies; show, start or check one.",
)
@options.game_or("both")
@options.format
@click.pass_context
def command(context: click.Context, game: str | None, format: str) -> None:
    """List the built-in strategies, or work on one of your own."""
    if name := context.invoked_subcommand:
        # Options that were given before the subcommand are meant for it.
        typed = {"game": game, "format": None if format == options.TEXT_FORMATS[0] else format}
        context.default_map = {name: {key: value for key, value in typed.items() if value}}
        return
    from splendor_sim.studies.strategies import builtin_strategies

    sys.stdout.write(builtin_strategies(game, format=format))


@command.command()
@click.argument("strategy", metavar="NAME")
@options.game
def show(strategy: str, game: str | None) -> None:
    """Print a strategy's file."""
    from splendor_sim.studies.strategies import strategy_text

    sys.stdout.write(strategy_text(strategy, game).rstrip("\n") + "\n")


@command.command()
@options.game_or("both")
@options.format
def features(game: str | None, format: str) -> None:
    """List all the words that a strategy file can use."""
    from splendor_sim.studies.strategies import vocabulary

    sys.stdout.write(vocabulary(game, format=format))


@command.command()
@click.argument("path", metavar="FILE", type=options.PATH)
@options.game
@click.option("--from", "source", metavar="STRATEGY", help="Start from a copy of this rule list.")
def new(path: Path, game: str | None, source: str | None) -> None:
    """Write a commented strategy file to start from."""
    from splendor_sim.runs.command_line import path_word, shell_line
    from splendor_sim.studies.strategies import new_strategy

    new_strategy(path, game=game, source=source)
    check = shell_line(["splendor-sim", "strategies", "check", path_word(path)])
    print(f"Wrote {path}. Edit it, then try: {check}", file=sys.stderr)


@command.command(short_help="Validate and play a strategy, and show which rules fired.")
@click.argument("strategy")
@options.study
def check(strategy: str, **settings: Any) -> None:
    """Validate a strategy, play it, and show how often each rule and the fallback fired.

    The opponents are by default greedy.
    """
    from splendor_sim.studies.check.command import check_strategy

    emit_study(check_strategy(strategy, progress=True, **settings), settings["out"])
