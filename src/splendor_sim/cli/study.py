"""What the commands of the studies that keep no run have in common."""

from pathlib import Path
from typing import TYPE_CHECKING

from splendor_sim.cli import options
from splendor_sim.cli.output import deliver

if TYPE_CHECKING:
    from splendor_sim.api.study import Reported

settings = options.together(
    options.game,
    options.num_games,
    options.seed,
    options.rule,
    options.components,
    options.jobs,
    options.backend,
)
output = options.report_file


def emit(found: "Reported", format: str, out: Path | None = None) -> None:
    deliver(found.report(format=format, out=out), out)
