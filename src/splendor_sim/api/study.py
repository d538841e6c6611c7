"""What the studies have in common: their arguments, and how they report."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from splendor_sim.files.formats import format_for
from splendor_sim.files.inputs import on_reading, refuse_overwriting
from splendor_sim.language.model import Strategy
from splendor_sim.players.loading import load_strategies
from splendor_sim.rendering.document import Document
from splendor_sim.rendering.render import FORMATS, publish
from splendor_sim.runs.counts import check_seed, parse_count
from splendor_sim.studies.field import Field
from splendor_sim.variants.components import Source
from splendor_sim.variants.variant import make_variant

Spec = str | os.PathLike[str] | Strategy


def as_list(given: object, default: Sequence[Any]) -> list[Any]:
    """One thing or several, or the default for none."""
    if given is not None and (isinstance(given, str) or not isinstance(given, Iterable)):
        return [given]
    return list(given or ()) or list(default)


def yardstick(game: str) -> Strategy:
    """The opponent when none is named."""
    return load_strategies(["greedy"], game)[1][0]


def field_of(
    game: str,
    opponents: Sequence[Strategy],
    players: Iterable[int],
    seed: int,
    rules: Mapping[str, int | str] | None,
    components: Mapping[str, Source | None],
    backend: str | None,
    scheduler: str | None,
) -> Field:
    variants = [make_variant(game, size, rules, components) for size in players]
    field = Field.of(dict.fromkeys(variants), opponents, check_seed(seed))
    return replace(field, backend=backend, scheduler=scheduler)


def count_of(num_games: int | str | None) -> int | None:
    return None if num_games is None else parse_count(num_games)


class Reported(ABC):
    """The result of a study, which can say what it found."""

    _inputs: Sequence[Path] = ()

    @abstractmethod
    def document(self) -> Document:
        """The report before it is given a format."""

    def report(
        self, *, format: str | None = None, out: str | os.PathLike[str] | None = None
    ) -> str:
        """As `table`, `json`, `markdown`, `html` or, for the main table, `csv`.

        With `out`, it is also written to that file, and Markdown's charts beside it. The format is
        by default that of its suffix, or else `table`.
        """
        for source in self._inputs:
            refuse_overwriting(out, source)
        return self._publish(format, out)

    def _publish(self, format: str | None, out: str | os.PathLike[str] | None) -> str:
        document = self.document()
        if format_for(format, out, FORMATS) == "csv":
            document = replace(document, sections=document.sections[:1])
        return publish(document, format, out)

    def __repr__(self) -> str:
        document = self.document()
        return f"<{document.title}. {document.sections[0].answer}>"


Arguments = ParamSpec("Arguments")
Found = TypeVar("Found", bound=Reported)


def keeping_inputs(study: Callable[Arguments, Found]) -> Callable[Arguments, Found]:
    """The result will refuse to write its report over a file that the study read."""

    @wraps(study)
    def run(*arguments: Arguments.args, **options: Arguments.kwargs) -> Found:
        inputs: list[Path] = []
        with on_reading(lambda path: inputs.append(path.absolute())):
            found = study(*arguments, **options)
        object.__setattr__(found, "_inputs", inputs)  # Results are frozen.
        return found

    return run
