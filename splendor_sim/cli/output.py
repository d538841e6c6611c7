"""Prints a command's result, or writes it to the file given with `-o`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from splendor_sim.rendering.document import Document
    from splendor_sim.studies.results import Reported
    from splendor_sim.studies.run import Run


def emit(document: "Document", format: str, out: Path | None = None) -> None:
    """Prints the document, or writes it to `out`."""
    from splendor_sim.rendering.render import publish

    deliver(publish(document, format, out), out)


def emit_study(found: "Reported", out: Path | None = None) -> None:
    """Prints what a study found, unless it has written that to `out`."""
    deliver("" if out else found.report(), out)


def deliver(text: str, out: Path | None) -> None:
    """Prints the text, or says that it has gone to `out`."""
    if out is None:
        sys.stdout.write(text)
    else:
        print(f"Wrote {out}", file=sys.stderr)


def emit_run(run: "Run", main_sections: Sequence[str], format: str) -> None:
    """A new run's main results. JSON is the whole report, and CSV holds one section."""
    from splendor_sim.runs.command_line import command_on

    more = command_on(run.path, "report")
    print(f"The games are stored. For the full report: {more}", file=sys.stderr)
    sections = {"json": None, "csv": main_sections[:1]}.get(format, main_sections)
    emit(run.document(sections), format)
