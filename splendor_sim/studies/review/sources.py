"""Picks the games to review from a run, a record file, a folder of such files, or records."""

import json
import os
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from splendor_sim.errors import InputError
from splendor_sim.files.text import read_text
from splendor_sim.language.model import Strategy
from splendor_sim.notation.record_files import MAX_BYTES, GameNumbers, select
from splendor_sim.notation.records import Record
from splendor_sim.notation.typed_games import is_typed
from splendor_sim.notation.wording import counted, listed
from splendor_sim.players.registry import pace_of
from splendor_sim.runs.folder import open_run
from splendor_sim.runs.manifest import MANIFEST
from splendor_sim.variants.catalogue import catalogue_of
from splendor_sim.viewer.replay import RecordSource, open_games

MOST_GAMES = 2000
DEFAULT_SEATS = 120
"""A review of a run takes by default at most so many games, divided by the players in one."""
DEFAULT_MOVES = 3000
"""Without being told which games, a review takes them until it has so many moves."""
_RECORD_SUFFIXES = (".json", ".jsonl", ".ndjson", ".txt", "")
_FILES_NAMED = 5


class Origin(NamedTuple):
    """The run or file that holds a game, and the game's number there."""

    path: Path
    number: int


@dataclass(frozen=True)
class Sample:
    """The games to review, and what their source says of them."""

    records: list[Record]
    available: int
    """How many games there were to choose from."""
    origins: dict[int, Origin] = field(default_factory=dict)
    """By the number of a record. Those that were passed in Python have none."""
    cautions: Sequence[str] = ()
    seatings: int | None = None
    strategies: Sequence[Strategy] = ()
    """With `seatings`, what only a run knows."""

    def deal_of(self, record: Record) -> Hashable:
        """Identifies a record's deal: by its number in a run, or else by its set-up."""
        if self.seatings or "position" in record["setup"]:
            return int(record["number"] // (self.seatings or 1))
        return json.dumps(record["setup"], sort_keys=True)


def sample_of(
    source: RecordSource,
    games: GameNumbers | None,
    count: int | None,
    game: str | None,
    trust_code: bool,
) -> Sample:
    """Takes the `games` named, or `count` of them, or else about `DEFAULT_MOVES` moves' worth."""
    if games is not None and count:
        raise InputError("name the games or give -n, but not both")
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    if path and not path.exists():
        raise InputError(f"{path}: there is no such file or run")
    if path and path.is_file() and path.suffix.lower() == ".toml":
        raise InputError(f"{path}: review takes a run or a record; for a position, use advise")
    if path and (path.name == MANIFEST or (path / MANIFEST).exists()):
        sample = _of_run(path, games, count, trust_code)
    elif path and path.is_dir():
        sample = _of_folder(path, games, count, game)
    else:
        opened = open_games(source, games, trust_code)
        chosen = [each for each in opened if each["game"] == game] if game else opened
        available = len(chosen) if isinstance(chosen, list) else opened.count
        sample = Sample(_taken(chosen, available, games, count), available)
    played = {record["game"] for record in sample.records}
    if game and played != {game}:
        raise InputError(f"there is no game of {catalogue_of(game).title} to review")
    if len(played) > 1:
        raise InputError("these records mix Splendor and Duel; choose one with --game")
    if path and not sample.origins:
        numbers = (record["number"] for record in sample.records)
        sample = replace(sample, origins={number: Origin(path, number) for number in numbers})
    if games is None and (taken := len(sample.records)) < sample.available:
        some = f"This covers {taken:,} of {sample.available:,} games; -n asks for more."
        sample = replace(sample, cautions=[some, *sample.cautions])
    return sample


def _taken(
    records: Iterable[Record], available: int, games: GameNumbers | None, count: int | None
) -> list[Record]:
    if games is None and not count:
        return list(islice(within_default(records), MOST_GAMES))
    _check_count(min(count or available, available))
    return list(islice(records, count))


def _check_count(count: int) -> None:
    if count > MOST_GAMES:
        raise InputError(f"a review takes at most {MOST_GAMES:,} games, not {count:,}")


def within_default(records: Iterable[Record]) -> Iterator[Record]:
    """Takes records until they hold `DEFAULT_MOVES` moves."""
    moves = 0
    for record in records:
        yield record
        if (moves := moves + len(record["turns"])) >= DEFAULT_MOVES:
            return


def _of_run(path: Path, games: GameNumbers | None, count: int | None, trust_code: bool) -> Sample:
    run, wanted = open_run(path), games
    settings, available = run.settings, run.planned_games
    if games is None:
        # A slow strategy has to think again when its games are replayed.
        usual = min(DEFAULT_SEATS // settings.variant.players, pace_of(settings.strategies).run)
        _check_count(min(count or usual, available))
        wanted = spread_games(count or usual, available, settings.seatings)
    opened = open_games(path, wanted, trust_code)
    records = _taken(opened, opened.count, games, count)
    return Sample(records, available, seatings=settings.seatings, strategies=settings.strategies)


def spread_games(count: int, games: int, seatings: int) -> list[int]:
    """Picks so many of a run's games, from as many deals as it can, rotating the seatings."""
    deals = games // seatings
    places = (divmod(nth, deals) for nth in range(min(count, games)))
    return [deal * seatings + (deal + lap) % seatings for lap, deal in places]


def games_in_folder(folder: Path) -> tuple[list[Record], dict[int, Origin], list[str]]:
    """Numbers the games of a folder's files from 0, in the order of the files' names.

    Also gives each one's origin, and the names of the files that hold no records.
    """
    files = [path for path in folder.iterdir() if path.is_file() and path.name[0] not in ".~"]
    records: list[Record] = []
    origins, passed_over = {}, []
    for path in sorted(files, key=_natural_order):
        if not _holds_records(path):
            passed_over.append(path.name)
            continue
        for record in open_games(path, None, trust_code=False):
            origins[len(records)] = Origin(path, record["number"])
            records.append({**record, "number": len(records)})
    if not records:
        raise InputError(f"{folder}: it is not a run, and has no record files")
    return records, origins, passed_over


def _of_folder(
    folder: Path, games: GameNumbers | None, count: int | None, game: str | None
) -> Sample:
    records, origins, passed_over = games_in_folder(folder)
    if games is not None:
        wanted = select(games)
        if (last := wanted.spans[-1][-1]) >= len(records):
            raise InputError(f"{folder} has no game {last}; they are 0 to {len(records) - 1}")
        records = [record for record in records if record["number"] in wanted]
    played = Counter(record["game"] for record in records)
    chosen = game or played.most_common(1)[0][0]
    cautions = [
        f"This leaves out {counted(number, 'game')} of {catalogue_of(other).title}, which "
        f"--game {other} reviews."
        for other, number in played.items()
        if other != chosen and not game
    ]
    if passed_over:
        more = [f"{len(passed_over) - _FILES_NAMED:,} more"] * (len(passed_over) > _FILES_NAMED)
        cautions.append(f"No games were read from {listed(passed_over[:_FILES_NAMED] + more)}.")
    of_game = (record for record in records if record["game"] == chosen)
    return Sample(_taken(of_game, played[chosen], games, count), played[chosen], origins, cautions)


def _natural_order(path: Path) -> tuple[str, str]:
    """Puts `game-2` before `game-10`, and `game` before both."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.stem.casefold()), path.name


def _holds_records(path: Path) -> bool:
    """Says whether a file is meant as a record file, even if it has mistakes."""
    if path.suffix.lower() not in _RECORD_SUFFIXES:
        return False
    try:
        text = read_text(path, MAX_BYTES)
    except InputError:
        return False
    return is_typed(text) or ('"setup"' in text and '"turns"' in text)
