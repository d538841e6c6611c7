"""What the results of all studies share: how they are reported, shown and written."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from splendor_sim.arguments import PathName, public
from splendor_sim.errors import unknown
from splendor_sim.files.inputs import refuse_overwriting, writing_to
from splendor_sim.files.saving import format_for
from splendor_sim.rendering.document import Document
from splendor_sim.rendering.html import showing_itself, to_notebook
from splendor_sim.rendering.render import FORMATS, check_destination, publish, render


class Reported(ABC):
    """The base class of a study's result, which makes its report in any format."""

    _inputs: Sequence[Path] = ()
    _format: str | None = None

    @abstractmethod
    def document(self) -> Document:
        """Builds the report, before it is given a format."""

    @public
    def report(self, *, format: str | None = None, out: PathName | None = None) -> str:
        """Gives the report as `table`, `json`, `markdown`, `html` or, for the main table, `csv`.

        With `out`, it is also written to that file, and Markdown's charts beside it. The format is
        by default the one given to the study, or that of the suffix, or else `table`.
        """
        for source in self._inputs:
            refuse_overwriting(out, source)
        format = format or self._format
        return showing_itself(self._publish(format, out), format_for(format, out, FORMATS))

    def _publish(self, format: str | None, out: PathName | None) -> str:
        document = self.document()
        if format_for(format, out, FORMATS) == "csv":
            document = replace(document, sections=document.sections[:1])
        return publish(document, format, out)

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        return to_notebook(self.document())

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        """What IPython shows in a terminal."""
        return {"text/plain": render(self.document())}

    def __repr__(self) -> str:
        document = self.document()
        return f"<{document.title}. {document.sections[0].answer}>"


Arguments = ParamSpec("Arguments")
Found = TypeVar("Found", bound=Reported)


def public_study(study: Callable[Arguments, Found]) -> Callable[Arguments, Found]:
    """Makes a study's function `public`, and handles its keywords `format` and `out`.

    The result remembers the files that the study read, and never writes its report over one.
    """

    @wraps(study)
    def run(*arguments: Arguments.args, **options: Arguments.kwargs) -> Found:
        given: dict[str, Any] = options
        # The `out` of `tune` and `train` is no report, and is among the positional arguments.
        format, out = given["format"], given.get("out")
        check_report(format, out)
        with writing_to(out) as inputs:
            found = study(*arguments, **options)
        vars(found).update(_inputs=inputs, _format=format)  # Results are frozen.
        if out is not None:
            found.report(out=out)
        return found

    return public(run)


def check_report(format: str | None, out: PathName | None = None) -> None:
    """Refuses, before any game is played, a report that could not be written."""
    if format not in (None, *FORMATS):
        raise unknown("format", format or "", FORMATS)
    if out is not None:
        check_destination(Path(out))
