"""`splendor-sim report`"""

import sys
from pathlib import Path

import click

from splendor_sim.cli import options
from splendor_sim.cli.output import emit


@click.command("report")
@click.argument("folder", metavar="RUN", type=options.PATH)
@click.argument("sections", metavar="[SECTION]...", nargs=-1)
@options.report_file
@options.jobs
def command(
    folder: Path, sections: tuple[str, ...], format: str, out: Path | None, jobs: int | None
) -> None:
    """Report what the games of a run show.

    \b
    Sections (default: all that apply; csv takes one):
      win-rate      which strategy wins most
      first-player  what each seat is worth
      ratings       Elo, allowing for seats and opponents
      head-to-head  each pair, and rock-paper-scissors cycles
      timing        when nobles or royals come
      length        turns, and what winners own
      endings       how games end
      highlights    games worth watching
    """
    from splendor_sim.studies.results import check_report
    from splendor_sim.studies.run import load

    check_report(format, out)
    run = load(folder, jobs=jobs)
    emit(run.document(sections), format, out)
    if out is not None or format in ("csv", "json"):
        for line in run.cautions():
            print(line, file=sys.stderr)
