"""What the studies have in common: their arguments, and how they report."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from splendor_sim.api.arguments import public
from splendor_sim.api.options import FieldOptions, PathName, PlayOptions, machines_of, variant_of
from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError, unknown
from splendor_sim.files.formats import format_for
from splendor_sim.files.inputs import on_reading, refuse_overwriting, writing_to
from splendor_sim.language.model import Strategy
from splendor_sim.players.bots.objects import is_bot
from splendor_sim.players.loading import StrategyLike, load_strategies
from splendor_sim.players.master.kind import MASTER
from splendor_sim.players.registry import kind_of
from splendor_sim.rendering.document import Document
from splendor_sim.rendering.html import to_notebook
from splendor_sim.rendering.notebook import showing_itself
from splendor_sim.rendering.render import FORMATS, check_destination, publish, render
from splendor_sim.runs.counts import parse_count
from splendor_sim.studies.field import Field


def as_list(given: object, default: Sequence[Any]) -> list[Any]:
    """One thing or several, or the default for none."""
    if given is not None and (
        isinstance(given, str) or is_bot(given) or not isinstance(given, Iterable)
    ):
        return [given]
    return list(given or ()) or list(default)


def yardstick(game: str) -> Strategy:
    """The opponent when none is named."""
    return load_strategies(["greedy"], game)[1][0]


def judge_of(given: StrategyLike | None, game: str) -> Strategy:
    """The learned player that rates moves."""
    (strategy,) = load_strategies([MASTER.name if given is None else given], game)[1]
    if kind_of(strategy) is not MASTER:
        raise InputError(f"{strategy.label} cannot judge moves; name master, or weights from train")
    return strategy


def with_opponents(
    subjects: Sequence[StrategyLike], options: FieldOptions
) -> tuple[str, list[Strategy]]:
    """The game, and the strategies under study followed by those of `against`."""
    return load_strategies([*subjects, *as_list(options["against"], [])], options["game"])


def field_of(
    game: str, opponents: Sequence[Strategy], players: Iterable[int], options: PlayOptions
) -> Field:
    variants = dict.fromkeys(variant_of(game, size, options) for size in players)
    return Field.of(variants, opponents, check_seed(options["seed"]), machines_of(options))


def count_of(num_games: int | str | None) -> int | None:
    return None if num_games is None else parse_count(num_games)


class Reported(ABC):
    """The result of a study, which can say what it found."""

    _inputs: Sequence[Path] = ()
    _format: str | None = None

    @abstractmethod
    def document(self) -> Document:
        """The report before it is given a format."""

    @public
    def report(self, *, format: str | None = None, out: PathName | None = None) -> str:
        """As `table`, `json`, `markdown`, `html` or, for the main table, `csv`.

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
    """As `public`, and it sees to the keywords `format` and `out`.

    The result remembers the files that the study read, and never writes its report over one.
    """

    @wraps(study)
    def run(*arguments: Arguments.args, **options: Arguments.kwargs) -> Found:
        given: dict[str, Any] = options
        # The `out` of `tune` and `train` is no report, and is among the positional arguments.
        format, out = given["format"], given.get("out")
        check_report(format, out)
        inputs: list[Path] = []
        with writing_to(out), on_reading(lambda path: inputs.append(path.absolute())):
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
