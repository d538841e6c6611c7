"""What the commands of the studies that keep no run have in common."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from splendor_sim.cli import options
from splendor_sim.cli.options import Command
from splendor_sim.files.saving import check_writable

if TYPE_CHECKING:
    from splendor_sim.api.study import Reported


def _writable(context: click.Context, option: click.Parameter, out: Path | None) -> Path | None:
    if out is not None:
        check_writable(out)
    return out


def settings(command: Command) -> Command:
    shared = (options.game, options.num_games, options.seed, options.rule, options.components)
    for option in reversed((*shared, options.jobs)):
        command = option(command)
    return command


def output(command: Command) -> Command:
    """Gives `format` and `out`."""
    out = click.option(
        "-o",
        "--out",
        type=options.PATH,
        metavar="FILE",
        callback=_writable,
        help="Write to this file, with Markdown's charts beside it.",
    )
    return options.formats(*options.TEXT_FORMATS, "html")(out(command))


def emit(found: "Reported", format: str, out: Path | None = None) -> None:
    text = found.report(format, out)
    if out is None:
        sys.stdout.write(text)
    else:
        print(f"Wrote {out}", file=sys.stderr)
