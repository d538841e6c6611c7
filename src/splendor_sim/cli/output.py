"""Where results go."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from splendor_sim.reports.document import Document


def emit(document: "Document", format: str, out: Path | None = None) -> None:
    """Prints the document, or writes it to `out`."""
    from splendor_sim.reports.render import render, write

    if out is not None:
        write(document, format, out)
        print(f"Wrote {out}", file=sys.stderr)
        return
    text = render(document, format)
    sys.stdout.write(text if text.endswith("\n") else text + "\n")
