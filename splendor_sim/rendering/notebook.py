"""Text that shows itself in IPython and Jupyter, where a plain string has quotes and escapes."""

import html
from typing import Any

_FRAME = (
    '<iframe sandbox="allow-scripts" srcdoc="{}" '
    'style="width: 100%; height: 720px; border: 0"></iframe>'
)


class _Lines(str):
    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class _Page(_Lines):
    def _repr_html_(self) -> str:
        """In a frame, so that its styles and keys stay its own."""
        return _FRAME.format(html.escape(self))


def showing_itself(text: str, format: str) -> str:
    return _Page(text) if format == "html" else _Lines(text)
