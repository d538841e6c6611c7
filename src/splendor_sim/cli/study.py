"""What the commands of the studies that keep no run have in common."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from splendor_sim.cli import options
from splendor_sim.cli.options import Command

if TYPE_CHECKING:
    from splendor_sim.api.study import Reported


def settings(command: Command) -> Command:
    shared = (options.game, options.num_games, options.seed, options.rule, options.components)
    for option in reversed((*shared, options.jobs, options.backend)):
        command = option(command)
    return command


output = options.report_file


def emit(found: "Reported", format: str, out: Path | None = None) -> None:
    text = found.report(format, out)
    if out is None:
        sys.stdout.write(text)
    else:
        print(f"Wrote {out}", file=sys.stderr)
