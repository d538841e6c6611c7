"""`play`: a person against some strategies, in the terminal."""

import secrets
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Unpack

from splendor_sim.app.game_in_progress import check_name
from splendor_sim.app.live_game import LiveGame
from splendor_sim.app.record_saver import RecordSaver
from splendor_sim.app.starts import record_before
from splendor_sim.app.terminal import Terminal
from splendor_sim.arguments import PathName, public
from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError, unknown
from splendor_sim.files.saving import check_writable, format_named_by
from splendor_sim.files.values import whole_number
from splendor_sim.notation.wording import counted
from splendor_sim.players.loading import StrategyLike, load_strategies
from splendor_sim.players.master.kind import MASTER
from splendor_sim.progress import note
from splendor_sim.runs.command_line import RUNS_FOLDER
from splendor_sim.runs.limits import MAX_GAMES
from splendor_sim.runs.workers import count_jobs
from splendor_sim.studies.advise.study import game_meant
from splendor_sim.studies.options import OpponentOptions, as_list, host_of, variant_of
from splendor_sim.variants.catalogue import component_kinds
from splendor_sim.viewer.replay import RecordSource

FORMATS = ("json", "notation")
_SEEDS_TO_DRAW_FROM = 1_000_000


@public
def play(
    strategies: StrategyLike | Sequence[StrategyLike] = (),
    out: PathName | None = None,
    *,
    source: RecordSource | None = None,
    number: int | None = None,
    move: int | None = None,
    trust_code: bool = False,
    seat: int | None = None,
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
    `seed` the deal is random. With a `source`, as for `advise`, you play on from that position,
    by default in the mover's seat. The other arguments are the options of `splendor-sim play`.
    """
    seed = secrets.randbelow(_SEEDS_TO_DRAW_FROM) if seed is None else check_seed(seed)
    deal = whole_number(deal, 0, MAX_GAMES, "the deal")
    count_jobs(jobs)
    check_name(name)
    if source is None:
        if number is not None or move is not None:
            raise InputError("--number and --move say where to go on from, so they need --from")
        game, opponents = load_strategies(as_list(strategies, [MASTER.name]), options["game"])
        begun, mover, variant = None, 0, variant_of(game, len(opponents) + 1, options)
    else:
        if deal or any(options.get(key) for key in ("rules", *component_kinds())):
            raise InputError("--from sets the deal, the house rules and the components")
        begun, mover = record_before(game_meant(source, number, move, trust_code), move, seed)
        if options["game"] not in (None, begun["game"]):
            raise InputError(
                f"--game is {options['game']}, but --from has a game of {begun['game']}"
            )
        masters = [MASTER.name] * (len(begun["strategies"]) - 1)
        game, opponents = load_strategies(as_list(strategies, masters), begun["game"])
        if len(opponents) != len(masters):
            wanted = counted(len(masters), "opponent")
            raise InputError(f"that game has {len(masters) + 1} players, so name {wanted} or none")
    seat = whole_number(mover if seat is None else seat, 0, len(opponents), "the seat")
    format = format or ("notation" if str(out).lower().endswith(".txt") else "json")
    saver = _saver(out, game, format, force)
    seats = [*opponents[:seat], None, *opponents[seat:]]
    with closing(host_of(options)) as host:
        if begun:
            live = LiveGame.resumed(begun, seats, name, host, seed)
        else:
            live = LiveGame.dealt(variant, seats, name, host, seed, deal)
        terminal = Terminal(live, jobs)
        terminal.introduce(f"The seed is {seed}. Type `help` for how to move.")
        try:
            live.begin(saver)
            terminal.play()
        finally:
            live.save()  # Another game may have taken the file since the last move.
            note(f"Wrote {saver.path}")
    return live.record()


def _saver(out: PathName | None, game: str, format: str, force: bool) -> RecordSaver:
    """Checks where the record is to go, before the game begins."""
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    suffix = ".json" if format == "json" else ".txt"
    path = RUNS_FOLDER / f"{game}-played{suffix}" if out is None else Path(out)
    if format_named_by(path) not in (None, "json") or path.suffix.lower() == ".py":
        raise InputError(f"{path}: a record cannot go in a {path.suffix} file; try .json or .txt")
    check_writable(path)
    if out is not None and path.is_file() and path.stat().st_size and not force:
        raise InputError(f"{path} already exists; choose another name, or add --force")
    return RecordSaver(path, format, is_numbered=out is None)
