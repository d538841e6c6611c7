"""Python's handle on some blocks of games in progress."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from splendor_sim.engine.compiled import Kit
from splendor_sim.engine.job import Job
from splendor_sim.engine.packing import Packed
from splendor_sim.engine.recording import Recording
from splendor_sim.games.mechanics import Numbers, column, ids_of
from splendor_sim.games.state import DECIDED, MOST_SEATS, NO_RULE, WAITING
from splendor_sim.players.rule_list.program import Compiled
from splendor_sim.simd import layout
from splendor_sim.simd.values import WIDTH

VERDICT = (
    column("twelfths", "mover.twelfths"),
    column("ending", "progress.ending", decode=lambda ending: ending - 1),
)
"""Columns that every results recording has."""
_ROUNDS_BETWEEN_RETURNS = 4096
_LOG_ROOM = 1 << 16


@dataclass(frozen=True)
class Handicap:
    """What one player may not have, by id: a card to buy or reserve, or a prize's reward."""

    card: int | None = None
    prize: int | None = None


@dataclass(frozen=True)
class Sitter:
    """Who is in a seat. The program proposes every choice; Python is asked at `pauses`."""

    program: Compiled
    pauses: frozenset[int] = frozenset()
    handicap: Handicap | None = None


@dataclass(frozen=True)
class Pause:
    """Games in which one seat waits at one step. A lane is counted across the blocks."""

    seat: int
    step: int
    lanes: Numbers


class Session:
    """Start games with `deal` or `play_out`, then call `advance` until `done`."""

    def __init__(self, kit: Kit, blocks: int = 1) -> None:
        self.kit, self.tables = kit, kit.new_tables(blocks)
        self._jobs = layout.allocate(Job)
        self._job = self._jobs[0]
        self._job["blocks"], self._job["rounds"] = blocks, _ROUNDS_BETWEEN_RETURNS
        self._addresses = self.tables.ctypes.data, self._jobs.ctypes.data
        self._referenced: dict[str, object] = {}
        self._views: dict[str, Numbers] = {}

    def _point(self, field: str, array: Numbers, owner: object = None) -> None:
        """Keeps alive whatever the compiled loop is given an address in."""
        self._job[field] = array.ctypes.data
        self._referenced[field] = array, owner

    def seat(self, sitters: Sequence[Sitter]) -> None:
        self._referenced["seats"] = sitters
        house, kit = self.tables["house"], self.kit
        for seat, sitter in enumerate(sitters):
            pauses = sum(1 << step for step in sitter.pauses)
            self._job["seats"][seat] = sitter.program.program.ctypes.data, pauses
            handicap = sitter.handicap or Handicap()
            for field, kind, chosen in (
                ("banned_card", "cards", handicap.card),
                ("void_prize", kit.mechanics.prizes, handicap.prize),
            ):
                number = 0 if chosen is None else ids_of(kit.variant, kind).index(chosen)
                house[field][:, seat] = number

    def record_results(self, results: Recording, first_row: int, row_step: int) -> None:
        """Game n's seat s goes to row `first_row + n * row_step + s`."""
        self._point("results", results.recorder, results)
        self._job["first_row"], self._job["row_step"] = first_row, row_step

    def deal(self, seed: int, deals: Numbers) -> None:
        self._start(seed, deals, self.kit.new_game)
        self._job["continues"] = False

    def play_out(self, source: Numbers, origins: Numbers, seed: int, samples: Numbers) -> None:
        """Continues copies of lanes of other tables. Equal samples have the same luck."""
        lanes, positions = np.unique(origins, return_inverse=True)
        self._start(seed, samples, self.kit.game_rows.pack(source, lanes))
        self._point("origins", np.ascontiguousarray(positions, np.int64))
        self._job["continues"] = True

    def _start(self, seed: int, deals: Numbers, positions: Packed) -> None:
        job = self._job
        job["seed"], job["games"], job["started"], job["finished"] = seed, len(deals), 0, 0
        self._point("deals", np.ascontiguousarray(deals, np.int64))
        for field, array in vars(positions).items():
            self._point(field, array)

    def start_logging(self, games: int) -> Recording:
        """Logs every turn, for `drain_log`. Returns the recording of each game's set-up."""
        mechanics, variant = self.kit.mechanics, self.kit.variant
        setups = Recording(mechanics, mechanics.setup_log(variant), games)
        self._turns = Recording(mechanics, mechanics.turn_log(variant), _LOG_ROOM)
        self._turn_games = np.empty(_LOG_ROOM, np.int64)
        self._point("setups", setups.recorder, setups)
        self._point("turns", self._turns.recorder)
        self._point("turn_games", self._turn_games)
        self._job["logging"], self._job["log_room"] = True, _LOG_ROOM
        return setups

    def drain_log(self) -> dict[str, Numbers]:
        """The turns played since the last call, with the `ticket` and `seat` of each."""
        count, self._job["logged"] = int(self._job["logged"]), 0
        tickets, seats = np.divmod(self._turn_games[:count], MOST_SEATS)
        turns = {name: values.copy() for name, values in self._turns.read(count).items()}
        return {"ticket": tickets, "seat": seats.astype(np.int16), **turns}

    @property
    def done(self) -> bool:
        return bool(self._job["finished"] == self._job["games"])

    def advance(self) -> None:
        self.kit.play(*self._addresses)

    def pauses(self) -> Iterator[Pause]:
        lanes = np.flatnonzero(self.field("progress.status") == WAITING)
        seats, steps = self.read("progress.seat", lanes), self.read("progress.step", lanes)
        places = steps.astype(np.int64) * MOST_SEATS + seats
        for place in np.flatnonzero(np.bincount(places)):
            step, seat = divmod(int(place), MOST_SEATS)
            yield Pause(seat, step, lanes[places == place])

    def field(self, path: str) -> Numbers:
        """A writable view. Axes: block, one for each array on the path, lane."""
        if path not in self._views:
            self._views[path] = layout.view(self.tables, path)
        return self._views[path]

    def read(self, path: str, lanes: Numbers) -> Numbers:
        """A copy of some lanes of a field, with the lane as the first axis."""
        blocks, places = np.divmod(lanes, WIDTH)
        values: Numbers = self.field(path)[blocks, ..., places]
        return values

    def write(self, path: str, lanes: Numbers, values: Numbers | int) -> None:
        blocks, places = np.divmod(lanes, WIDTH)
        self.field(path)[blocks, ..., places] = values

    def tickets(self, lanes: Numbers) -> Numbers:
        """Which of the games started each lane holds."""
        return self.read("secrets.ticket", lanes)

    def inspect(self, seat: int, step: int | None = None, groups: Iterable[int] = ()) -> None:
        """Computes a seat's `price`, `missing`, these groups of features, and a step's faults."""
        job = self._job
        job["seat"], job["step"] = seat, -1 if step is None else step
        job["groups"] = sum(1 << group for group in set(groups))
        self.kit.inspect(*self._addresses)

    def faults(self, pause: Pause) -> Numbers:
        """For each lane and option, the number of the rule that it would break, or 0."""
        self.inspect(pause.seat, pause.step)
        blocks, places = np.divmod(pause.lanes, WIDTH)
        faults: Numbers = self.field("faults")[blocks, : len(self.kit.options[pause.step]), places]
        return faults

    def proposed(self, pause: Pause) -> Numbers:
        """The option that the seat's program would choose in each lane."""
        kinds = self.read("progress.kind", pause.lanes)
        indices = self.read("progress.index", pause.lanes).view(np.uint8)
        options: Numbers = self.kit.option_numbers[pause.step][kinds, indices]
        return options

    def decide(self, pause: Pause, options: Numbers | None = None) -> None:
        """Lets the games go on, with these options or as proposed. They must be legal."""
        self.write("progress.status", pause.lanes, DECIDED)
        if options is None:
            return
        changed = options != self.proposed(pause)
        lanes, chosen = pause.lanes[changed], self.kit.option_rows[pause.step][options[changed]]
        self.write("progress.kind", lanes, chosen[:, 0])
        self.write("progress.index", lanes, chosen[:, 1])
        action = self.kit.mechanics.step("action")
        if pause.step < action:
            self.write("progress.replan", lanes, -1)
        elif pause.step == action:
            self.write("plan.rule", lanes, NO_RULE)
