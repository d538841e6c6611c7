"""Plays some of a run's games again, turn by turn, and checks them against the stored rows."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import call
from typing import Any, NamedTuple

import numpy as np

from splendor_sim.engine.recording import TurnLog
from splendor_sim.errors import InputError, RunError
from splendor_sim.games.columns import Column
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.language.model import Strategy
from splendor_sim.notation.record_files import Selection
from splendor_sim.players.external.hosting import NO_TIME_LIMIT
from splendor_sim.players.matches import log_match, match_record
from splendor_sim.players.registry import any_foreign, any_single_games, kind_of, pace_of
from splendor_sim.progress import progress_bar
from splendor_sim.runs.folder import StoredRun, require_this_engine
from splendor_sim.runs.parts import Part, kept_actions
from splendor_sim.runs.workers import workers
from splendor_sim.simd.layout import Numbers

MOST_TURNS_AT_ONCE = 400_000
"""Bounds the memory of a replay. Each game is counted as lasting until `max_turns`."""
FEWEST_GAMES_FOR_PROGRESS = 1000


class Replayed(NamedTuple):
    """Some games of one table."""

    strategies: Sequence[Strategy]
    log: TurnLog


def _needs_code(seated: Sequence[Strategy]) -> bool:
    """Whether replaying a table runs stored Python code, since its actions are not kept."""
    return any_foreign(seated) and not any_single_games(seated)


class RunReplay:
    """Some games of a run, ready to be played again. A bad request is refused at once."""

    def __init__(
        self, run: StoredRun, wanted: Selection, trust_code: bool, progress: bool = False
    ) -> None:
        require_this_engine(run.path, run.manifest)
        self.settings, self.count = run.settings, wanted.count
        self._run, self._wanted = run, wanted
        self._progress = progress and wanted.count >= FEWEST_GAMES_FOR_PROGRESS
        if (last := wanted.spans[-1][-1]) >= run.planned_games:
            raise InputError(
                f"{run.path} has no game {last}; its games are 0-{run.planned_games - 1}"
            )
        has_code = any_foreign(self.settings.strategies)
        if not run.complete or (has_code and not trust_code):
            for numbers in self._numbers():
                self._require_stored(numbers)
                if not trust_code:
                    self._refuse_code(numbers)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """The records, by number."""
        for batch in self.batches():
            games = [
                (number, each, nth)
                for each in batch
                for nth, number in enumerate(each.log.numbers.ravel().tolist())
            ]
            for _, (strategies, log), nth in sorted(games, key=lambda game: game[0]):
                yield match_record(
                    self.settings.variant, strategies, log, nth, self.settings.position
                )

    def batches(self, watched: Sequence[Column] = ()) -> Iterator[list[Replayed]]:
        """Plays the games in order, a batch at a time. The logs gain the columns `watched`."""
        with (
            workers(1, time_limit=NO_TIME_LIMIT) as apart,  # Started only for stored code.
            progress_bar(self.count, "Games", self._progress) as advance,
        ):
            for numbers in self._numbers():
                batch = []
                for seated, play in self._matches(numbers, watched):
                    log = next(apart.map(call, [play])) if _needs_code(seated) else play()
                    batch.append(Replayed(seated, log))
                self._compare(numbers, batch)
                yield batch
                advance(len(numbers))

    def _numbers(self) -> Iterator[Numbers]:
        """The numbers of the games of each batch."""
        settings = self.settings
        most = MOST_TURNS_AT_ONCE // settings.variant.rule("max_turns")
        most = min(most, pace_of(settings.strategies).part)
        size = max(most // settings.seatings, 1) * settings.seatings
        pieces: list[Numbers] = []
        held = 0
        for span in self._wanted.spans:
            # Cutting at multiples of the size keeps the games of a deal together.
            for cut in range(span.start - span.start % size, span.stop, size):
                piece = np.arange(max(cut, span.start), min(cut + size, span.stop))
                if held + len(piece) > size:
                    yield np.concatenate(pieces)
                    pieces, held = [], 0
                pieces.append(piece)
                held += len(piece)
        yield np.concatenate(pieces)

    def _places(self, numbers: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """Finds where each of these games is stored: its lap, line-up and part."""
        laps, lineups = np.divmod(numbers // self.settings.seatings, len(self.settings.lineups))
        return laps, lineups, self._run.manifest.layout.part_of(laps, lineups)

    def _require_stored(self, numbers: Numbers) -> None:
        run = self._run
        laps, _, parts = self._places(numbers)
        for part in np.unique(parts).tolist():
            chunk = run.found.sound.get(part)
            absent = numbers[(parts == part) & (laps >= (chunk.laps.stop if chunk else 0))]
            if len(absent):
                raise InputError(
                    f"{run.path} is partial, and lacks game {absent[0]}; to play it: {run.command}"
                )

    def _refuse_code(self, numbers: Numbers) -> None:
        for lineup in np.unique(self._places(numbers)[1]).tolist():
            seated = self.settings.seated(lineup)
            for strategy in seated if _needs_code(seated) else ():
                if kind_of(strategy).runs_foreign_code:
                    raise InputError(
                        f"{self._run.path}: replaying would execute the Python code stored for "
                        f"{strategy.label!r}; read it in manifest.json, and add --trust-code "
                        "if you trust it"
                    )

    def _matches(
        self, numbers: Numbers, watched: Sequence[Column]
    ) -> Iterator[tuple[Sequence[Strategy], Callable[[], TurnLog]]]:
        """Groups games by table and seatings. Gives who is seated, and the call that plays them."""
        settings, manifest, kept = self.settings, self._run.manifest, None
        if manifest.keeps_actions:
            parts = map(self._run.part, np.unique(self._places(numbers)[2]))
            kept = kept_actions(parts, set(numbers.tolist()))
        deals, places = np.unique(numbers // settings.seatings, return_inverse=True)
        seating_bits = np.bincount(places, 1 << (numbers % settings.seatings)).astype(int)
        alike = defaultdict(list)
        for deal, bits in zip(deals.tolist(), seating_bits.tolist(), strict=True):
            alike[deal % len(settings.lineups), bits].append(deal)
        for (lineup, bits), group in alike.items():
            seated = settings.seated(lineup)
            seatings = [each for each in range(settings.seatings) if bits >> each & 1]
            # Batched code may depend on which games it sees together, so nothing stands in for
            # its opponents.
            keeping = () if _needs_code(seated) else manifest.keeping(seated)
            play = partial(
                log_match,
                settings.variant,
                seated,
                settings.seed,
                np.array(group),
                seatings=seatings,
                position=settings.position,
                watched=watched,
                keeping=keeping,
                kept=kept,
            )
            yield seated, play

    def _compare(self, numbers: Numbers, batch: Sequence[Replayed]) -> None:
        """Raises RunError unless the games ended as the stored rows say."""
        seats = self.settings.variant.players
        names = ("win_share", "ending", *self._run.manifest.columns)
        parts = [self._stored(part, numbers, names) for part in np.unique(self._places(numbers)[2])]
        stored = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        rows = np.argsort(stored["game"], kind="stable")
        order = np.argsort(np.concatenate([each.log.numbers.ravel() for each in batch]))
        outcomes = [each.log.outcomes for each in batch]
        played = [{"win_share": o.twelfths, "ending": o.ending, **o.columns} for o in outcomes]
        for name in names:
            again = np.concatenate([each[name].reshape(-1, seats) for each in played])[order]
            kept = stored[name][rows].reshape(-1, seats)
            if len(differing := numbers[(again != kept).any(axis=1)]):
                raise RunError(
                    f"{self._run.path}: played again, game {differing[0]} does not give its stored "
                    f"{name}; the run has been altered, or a Python strategy is not repeatable"
                )

    def _stored(self, index: int, numbers: Numbers, names: Sequence[str]) -> dict[str, Numbers]:
        """The rows of these games in one part. Polars would hang here in a forked process."""
        endings = ruleset_of(self.settings.variant).endings
        with self._run.part(index).open("rb") as file:
            part = Part(file, {"ending": endings})
            rows = np.flatnonzero(np.isin(part["game"], numbers))
            return {name: part[name][rows] for name in ("game", *names)}
