"""Playing a game in person."""

import itertools
import json
import os
import secrets
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from splendor_sim.app import hints
from splendor_sim.app.session import Session
from splendor_sim.arguments import PathName, public
from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError, unknown
from splendor_sim.files.saving import check_writable, format_named_by, save_text
from splendor_sim.files.values import shown, whole_number
from splendor_sim.language.specs import MAX_LABEL
from splendor_sim.notation.typed.writing import written_games
from splendor_sim.players.loading import StrategyLike, load_strategies
from splendor_sim.players.master.kind import MASTER
from splendor_sim.players.seating import SeatedGames
from splendor_sim.runs.command_line import RUNS_FOLDER
from splendor_sim.runs.limits import MAX_GAMES
from splendor_sim.runs.progress import note
from splendor_sim.runs.workers import count_jobs
from splendor_sim.studies.advise.study import advise
from splendor_sim.studies.options import OpponentOptions, as_list, host_of, variant_of

FORMATS = ("json", "notation")
_SEEDS_TO_DRAW_FROM = 1_000_000


@public
def play(
    strategies: StrategyLike | Sequence[StrategyLike],
    out: PathName | None = None,
    *,
    seat: int = 0,
    name: str = "Human",
    seed: int | None = None,
    deal: int = 0,
    format: str | None = None,
    force: bool = False,
    jobs: int | None = None,
    **options: Unpack[OpponentOptions],
) -> dict[str, Any]:
    """Seats you against these strategies, reads your moves with `input`, and returns the record.

    That is also saved in `out`, by default under `runs/`, however early the game stops. Without a
    `seed` the deal is random. The other arguments are the options of `splendor-sim play`.
    """
    game, opponents = load_strategies(as_list(strategies, []), options["game"])
    variant = variant_of(game, len(opponents) + 1, options)
    seat = whole_number(seat, 0, len(opponents), "the seat")
    seed = secrets.randbelow(_SEEDS_TO_DRAW_FROM) if seed is None else check_seed(seed)
    deals = np.array([whole_number(deal, 0, MAX_GAMES, "the deal")])
    count_jobs(jobs)
    if not (name.strip() and name.isprintable() and len(name) <= MAX_LABEL):
        raise InputError(f"a name is one line of 1 to {MAX_LABEL} characters, not {shown(name)}")
    format = format or ("notation" if str(out).lower().endswith(".txt") else "json")
    path = _record_file(out, game, format, force)
    seats = [*opponents[:seat], None, *opponents[seat:]]
    with closing(host_of(options)) as host:
        table = SeatedGames(variant, seats, host)
        table.deal(seed, deals)
        session = Session(
            table,
            [each.label if each else name for each in seats],
            seat,
            save=partial(_save, path, format),
            hint=lambda record: hints.rated_moves(advise(record, jobs=jobs).moves, variant),
            late_hint=partial(hints.next_choice, load_strategies([MASTER.name], game)[1][0]),
        )
        try:
            session.play(f"The seed is {seed}. Type `help` for how to move.")
        finally:
            if path.exists():
                note(f"Wrote {path}")
    return session.record()


def _record_file(out: PathName | None, game: str, format: str, force: bool) -> Path:
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    suffix = ".json" if format == "json" else ".txt"
    free = (RUNS_FOLDER / f"{game}-played-{number}{suffix}" for number in itertools.count(1))
    path = next(each for each in free if not os.path.lexists(each)) if out is None else Path(out)
    if format_named_by(path) not in (None, "json") or path.suffix.lower() == ".py":
        raise InputError(f"{path}: a record cannot go in a {path.suffix} file; try .json or .txt")
    check_writable(path)
    if path.is_file() and path.stat().st_size and not force:
        raise InputError(f"{path} already exists; choose another name, or add --force")
    return path


def _save(path: Path, format: str, record: dict[str, Any]) -> None:
    save_text(
        path, json.dumps(record) + "\n" if format == "json" else next(written_games([record]))
    )
