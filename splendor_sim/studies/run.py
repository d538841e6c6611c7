"""`Run` and `load`: a stored run as Python sees it, with its rows, statistics and report."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from splendor_sim.analysis.findings import Findings
from splendor_sim.arguments import PathName, public
from splendor_sim.errors import InputError
from splendor_sim.files.saving import format_for
from splendor_sim.notation.record_files import GameNumbers, select
from splendor_sim.rendering.document import Document
from splendor_sim.rendering.html import showing_itself, to_notebook
from splendor_sim.rendering.render import FORMATS, publish, render
from splendor_sim.runs.folder import StoredRun, open_run
from splendor_sim.studies.results import check_report
from splendor_sim.studies.run_report.report import cautions, run_document

if TYPE_CHECKING:
    import pandas
    import polars

MOST_GAMES_UNASKED = 100_000
"""For `Run.turns`. A larger run's turns could fill the memory, so its games must be named."""


class Run:
    """A run's stored games.

    Its tables hold the rows of `report --format json`, in which `low` and `high` bound 95%
    intervals.
    """

    def __init__(self, stored: StoredRun, jobs: int | None, format: str | None) -> None:
        self._stored, self._format = stored, format
        self._findings = Findings(stored, jobs)

    def __repr__(self) -> str:
        partial = "" if self.complete else ", partial"
        return f"<Run {str(self.path)!r}: {self.games:,} games{partial}>"

    def _repr_html_(self) -> str | None:
        """What a notebook shows. Until there are games to report on, it falls back on `repr`."""
        return to_notebook(self.document()) if self.games else None

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        """What IPython shows in a terminal."""
        return {"text/plain": render(self.document())} if self.games else {}

    def __fspath__(self) -> str:
        """Gives the folder, so that a run can stand for its path, as in `replay(run, 17)`."""
        return os.fspath(self.path)

    @property
    def path(self) -> Path:
        return self._stored.path

    @property
    def games(self) -> int:
        """The number of games stored, which in a partial run is less than was planned."""
        return self._stored.games

    @property
    def complete(self) -> bool:
        return self._stored.complete

    @property
    def results(self) -> "polars.LazyFrame":
        """One row for each seat of each game."""
        return self._stored.results

    def cautions(self) -> list[str]:
        """Warns if the run is partial, of each faulty part, and if games were unfinished."""
        return cautions(self._findings)

    def to_pandas(self) -> "pandas.DataFrame":
        """Loads all of `results` into memory."""
        return self.results.collect().to_pandas()

    @public
    def turns(
        self,
        games: GameNumbers | None = None,
        *,
        state: bool = False,
        trust_code: bool = False,
        progress: bool = False,
    ) -> "polars.DataFrame":
        """A row for each turn of these games, as in `replay --format parquet`.

        `games` is a number, some numbers, or text such as `"0-999"`; by default, all. `state` adds
        how the game stood before each move: the market, the bank, and what each player had.
        """
        from splendor_sim.runs.replaying import RunReplay
        from splendor_sim.viewer.turn_table import as_frame, run_turns

        if games is None and self._stored.planned_games > MOST_GAMES_UNASKED:
            raise InputError(
                f"{self.path} has more than {MOST_GAMES_UNASKED:,} games, whose turns could fill "
                "the memory; say which you want, as in turns(range(10_000))"
            )
        wanted = select(range(self._stored.planned_games) if games is None else games)
        return as_frame(run_turns(RunReplay(self._stored, wanted, trust_code, progress), state))

    def win_rate(self) -> "polars.DataFrame":
        """Each strategy's mean win share: `strategy`, `rate`, `low`, `high`, `games`."""
        return self._table("win_rate")

    def first_player(self) -> "polars.DataFrame":
        """Each seat's win rate: `seat`, `rate`, `low`, `high`."""
        return self._table("first_player")

    def timing(self) -> "polars.DataFrame":
        """The share of a strategy's seats that held their nth noble or royal by each turn.

        The columns are `strategy`, `nth`, `turn`, `share`, `low` and `high`.
        """
        return self._table("timing")

    def length(self) -> "polars.DataFrame":
        """Each strategy's mean turns, cards, points and nobles or royals, with intervals."""
        return self._table("length")

    def endings(self) -> "polars.DataFrame":
        """How games end: `ending`, `share`, `low`, `high`, `games`."""
        return self._table("endings")

    def ratings(self) -> "polars.DataFrame":
        """Elo ratings, best first: `strategy`, `elo`, `low`, `high`. Empty for one strategy."""
        return self._table("ratings")

    def head_to_head(self) -> "polars.DataFrame":
        """For each pair, a strategy's share of the wins that went to either.

        The columns are `strategy`, `opponent`, `rate`, `low`, `high`, `games` and `significant`. It
        is empty if only one strategy played.
        """
        return self._table("head_to_head")

    def highlights(self) -> "polars.DataFrame":
        """The games worth watching: `highlight`, `game` and its result."""
        return self._table("highlights")

    def move_time(self) -> "polars.DataFrame":
        """Each bot's time for a move: `strategy`, `seconds`, `longest_answer`, `moves`."""
        return self._table("move_time")

    @public
    def document(self, sections: Iterable[str] | None = None) -> Document:
        """Builds the report, by default with every section, before it is given a format."""
        return run_document(self._findings, sections)

    @public
    def report(
        self,
        sections: Iterable[str] | None = None,
        *,
        format: str | None = None,
        out: PathName | None = None,
    ) -> str:
        """The report as `table`, `json`, `markdown`, `html` or, for one section, `csv`.

        With `out`, it is also written to that file, and Markdown's charts beside it. The format is
        by default the one that the run was opened with, or that of the suffix, or else `table`.
        """
        format = format_for(format or self._format, out, FORMATS)
        return showing_itself(publish(self.document(sections), format, out), format)

    def _table(self, section: str) -> "polars.DataFrame":
        import polars

        document = self.document([section])
        if rows := document.data[section]:
            return polars.DataFrame(rows, infer_schema_length=None)
        return polars.DataFrame(schema=dict(document.sections[0].empty_columns))


@public
def load(
    path: PathName,
    *,
    jobs: int | None = None,
    format: str | None = None,
    out: PathName | None = None,
) -> Run:
    """Opens a run folder, finished or not, and with `out` writes its report there.

    No code stored in the run is executed.
    """
    check_report(format, out)
    run = Run(open_run(Path(path)), jobs, format)
    if out is not None:
        run.report(out=out)
    return run
