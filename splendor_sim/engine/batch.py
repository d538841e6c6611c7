"""Python's handle on some blocks of games in progress."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from splendor_sim.engine.compiled import Snapshots, compiled_variant, empty_states
from splendor_sim.engine.forking import CARD_NUMBERS
from splendor_sim.engine.job import DEALT, EXACT, MOST_CHOICES, REDRAWN, Handover, Job, SeatRequest
from splendor_sim.engine.recording import Recording
from splendor_sim.engine.seats import MOST_BLOCKS, MOST_ROUNDS, Ban, SeatConfig, extension_of
from splendor_sim.games.columns import Column, column, ids_of
from splendor_sim.games.state import DECIDED, MOST_SEATS, WAITING
from splendor_sim.games.views import SeatView
from splendor_sim.simd import layout
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.processor import processor
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

VERDICT = (
    column("twelfths", "mover.twelfths"),
    column("ending", "progress.ending", decode=lambda ending: ending - 1),
)
"""Columns that every results recording has."""
_LOG_ROOM = 1 << 16
_NOBODY = 0, 0, 1
"""The first fields of a `Seat` that has no compiled player."""
_CHOICE = tuple(column(name, f"progress.{name}") for name in ("step", "kind", "index"))


@dataclass(frozen=True)
class Decision:
    """Games in which one seat waits at one step. A lane is counted across the blocks."""

    seat: int
    step: int
    lanes: Numbers


class Batch:
    """Start games with `deal` or `fork`, then call `advance` until `done`.

    A finished game stays in its lane, unless its results are being recorded. This class trusts
    its caller; `stepping.SteppedGames` is the one that checks.
    """

    def __init__(self, variant: Variant, seats: Sequence[SeatConfig], blocks: int = 1) -> None:
        self.engine = compiled_variant(variant, extension_of(seats))
        self.blocks = self.engine.new_blocks(blocks)
        self._jobs, self._seat_request = layout.allocate(Job), layout.allocate(SeatRequest)
        self._job = self._jobs[0]
        self._job["blocks"] = blocks
        self._addresses = self.blocks.ctypes.data, self._jobs.ctypes.data
        self._referenced: dict[str, object] = {}
        self._views: dict[str, Numbers] = {}
        self.seat(seats)

    def _point(self, field: str, array: Numbers, owner: object = None) -> None:
        """Keeps alive whatever the compiled loop is given an address in."""
        self._job[field] = array.ctypes.data
        self._referenced[field] = array, owner

    def seat(self, seats: Sequence[SeatConfig]) -> None:
        """Says who sits in each seat from now on."""
        if extension_of(seats) not in (None, self.engine.extension):
            raise ValueError("these blocks have no room for this player")
        self.seats, house, engine = seats, self.blocks["house"], self.engine
        # A seat that pauses returns in any case, and must not be left short of its next decision.
        rounds = (seat.player.rounds for seat in seats if seat.player and not seat.pauses)
        self._job["rounds"] = min(rounds, default=MOST_ROUNDS)
        self._job["together"] = max(seat.player.blocks if seat.player else 1 for seat in seats)
        for number, seat in enumerate(seats):
            player, ban = seat.player, seat.ban or Ban()
            entry = (
                (player.choose, player.settings.ctypes.data, player.blocks) if player else _NOBODY
            )
            steps = _bits(seat.pauses), _bits(player.checked_steps if player else ())
            self._job["seats"][number] = *entry, *steps, seat.logs_choices
            if seat.logs_choices and not self._job["choice_limit"]:
                self._start_choice_log()
            for name, (field, kind) in engine.ruleset.bans.items():
                banned = getattr(ban, name)
                place = 0 if banned is None else ids_of(engine.variant, kind).index(banned)
                house[field][:, number] = place

    def recording(self, columns: Sequence[Column], rows: int) -> Recording:
        return Recording(self.engine.block, columns, rows)

    def record_results(self, results: Recording, first_row: int, row_step: int) -> None:
        """Records finished games: game n's seat s goes to row `first_row + n * row_step + s`."""
        self._point("results", results.recorder, results)
        self._job["first_row"], self._job["row_step"] = first_row, row_step
        self._job["recycles"] = True

    def deal(self, seed: int, deals: Numbers) -> None:
        """Starts new games in the idle lanes, which are filled in order."""
        self._start(DEALT, self.engine.new_game, seed, deals)

    def fork(
        self, source: "Batch", lanes: Numbers, seed: int = 0, samples: Numbers | None = None
    ) -> None:
        """Starts copies of some games in the idle lanes. Without `samples` they have the same luck.

        With them, each has the luck of its sample, and draws the cards that `conceal` put back.
        """
        distinct, origins = np.unique(lanes, return_inverse=True)
        same = source.engine is self.engine
        rows = self.engine.game_rows if same else self.engine.state_rows
        taken = self.engine.snapshot(source.blocks, distinct, rows)
        self._start(
            EXACT if samples is None else REDRAWN,
            taken,
            seed,
            lanes if samples is None else samples,
        )
        self._point("origins", np.ascontiguousarray(origins, np.int64))
        for field, _ in self.engine.ruleset.bans.values():
            self.field(f"house.{field}")[:] = source.field(f"house.{field}")[0]

    def resume(self, snapshots: Snapshots) -> None:
        """Starts each of these games, just as it was, in an idle lane."""
        games = np.arange(len(snapshots.states), dtype=np.int64)
        self._start(EXACT, snapshots, 0, games)
        self._point("origins", games)

    def _start(self, start: int, snapshots: Snapshots, seed: int, deals: Numbers) -> None:
        for seat in self.seats:
            if seat.player and seat.player.expect:
                seat.player.expect(len(deals))
        job = self._job
        job["start"], job["seed"], job["games"] = start, seed, len(deals)
        job["started"] = job["finished"] = 0
        self._point("deals", np.ascontiguousarray(deals, np.int64))
        for field, array in vars(snapshots).items():
            self._point(field, array)

    def conceal(self, lanes: Numbers) -> None:
        """Puts back what each mover cannot see. The lanes are then fit only for `fork`."""
        self.engine.request("conceal", self.blocks, lanes)

    def determinise(self, lanes: Numbers, seed: int, samples: Numbers) -> None:
        """Draws afresh all that each mover cannot see, and all the luck to come."""
        samples = np.ascontiguousarray(samples, np.int64)
        self.engine.request("determinise", self.blocks, lanes, seed, samples=samples)

    def observe(self, lanes: Numbers) -> SeatView:
        """What each of these games' movers can see."""
        engine = self.engine
        rows, marks = engine.state_rows, np.zeros((len(lanes), CARD_NUMBERS), np.uint8)
        states = empty_states(rows, len(lanes))
        engine.request("observe", self.blocks, lanes, row_list=rows, states=states, marks=marks)
        cards = len(engine.variant.components("cards"))
        state = layout.single_dtype(engine.ruleset.state)
        return SeatView(states.view(state)[:, 0], marks[:, 1 : cards + 1], engine.variant)

    def start_logging(
        self, games: int, room: int = _LOG_ROOM, watched: Sequence[Column] = ()
    ) -> Recording:
        """Logs every turn, for `drain_log`. Returns the recording of each game's set-up.

        Both also have the columns of `watched`.
        """
        ruleset, variant, extension = (
            self.engine.ruleset,
            self.engine.variant,
            self.engine.extension,
        )
        setups = self.recording([*ruleset.setup_log(variant), *watched], games)
        columns = [*ruleset.turn_log(variant), *(extension.turn_log if extension else ()), *watched]
        self._turns, self._turn_games = self.recording(columns, room), np.empty(room, np.int64)
        self._point("setups", setups.recorder, setups)
        self._point("turns", self._turns.recorder)
        self._point("turn_games", self._turn_games)
        self._job["logging"], self._job["log_room"] = True, room
        return setups

    def drain_log(self) -> dict[str, Numbers]:
        """Takes the turns logged since the last call, with the `ticket` and `seat` of each."""
        count, self._job["logged"] = int(self._job["logged"]), 0
        tickets, seats = np.divmod(self._turn_games[:count], MOST_SEATS)
        turns = {name: values.copy() for name, values in self._turns.read(count).items()}
        return {"ticket": tickets, "seat": seats.astype(np.int16), **turns}

    def _start_choice_log(self) -> None:
        room = _LOG_ROOM + min(len(self.blocks), MOST_BLOCKS) * WIDTH * MOST_SEATS * MOST_CHOICES
        self._choices, self._choice_games = self.recording(_CHOICE, room), np.empty(room, np.int64)
        self._point("choices", self._choices.recorder)
        self._point("choice_games", self._choice_games)
        self._job["choice_limit"] = _LOG_ROOM

    def drain_choices(self) -> tuple[Numbers, Numbers, Numbers]:
        """The ticket, seat and action of each choice logged since the last call, in order.

        If any seat logs its choices, this must be called after each `advance`.
        """
        count, self._job["choices_logged"] = int(self._job["choices_logged"]), 0
        steps, kinds, indices = self._choices.read(count).values()
        options = np.stack(self.engine.option_numbers)[steps, kinds, indices.astype(np.uint8)]
        tickets, seats = np.divmod(self._choice_games[:count], MOST_SEATS)
        return tickets, seats, self.engine.first_actions[steps] + options

    @property
    def done(self) -> bool:
        return bool(self._job["finished"] == self._job["games"])

    def advance(self) -> None:
        """Plays on until every game is over or waits for Python, or for a moment at most."""
        self.engine.entries["play"](*self._addresses)

    def decisions(self) -> Iterator[Decision]:
        """The games that wait for Python, grouped by seat and step."""
        lanes = np.flatnonzero(self.field("progress.status") == WAITING)
        seats, steps = self.read("progress.seat", lanes), self.read("progress.step", lanes)
        places = steps.astype(np.int64) * MOST_SEATS + seats
        for place in np.flatnonzero(np.bincount(places)):
            step, seat = divmod(int(place), MOST_SEATS)
            yield Decision(seat, step, lanes[places == place])

    def field(self, path: str) -> Numbers:
        """A writable view of a dotted path. Axes: block, one for each array on the path, lane."""
        if path not in self._views:
            self._views[path] = layout.view(self.blocks, path)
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
        return self.read("tickets", lanes)

    def find_faults(self, decision: Decision) -> None:
        """Fills the field `faults`: for each option, the rule that it would break, or 0."""
        self._seat_request[0] = len(self.blocks), decision.seat, decision.step, 0, 0
        self.engine.entries["faults_at"](self._addresses[0], self._seat_request.ctypes.data)

    def faults(self, decision: Decision) -> Numbers:
        """The rule that each option would break in each of the lanes, or 0."""
        self.find_faults(decision)
        blocks, places = np.divmod(decision.lanes, WIDTH)
        options = len(self.engine.options[decision.step])
        faults: Numbers = self.field("faults")[blocks, :options, places]
        return faults

    def write_faults(self, faults: Numbers) -> None:
        """For each waiting lane, writes those of its step's actions into its row of bytes."""
        self._seat_request[0] = len(self.blocks), 0, 0, faults.shape[1], faults.ctypes.data
        self.engine.entries["faults_of_actions"](self._addresses[0], self._seat_request.ctypes.data)

    def appraise(self, seat: int) -> None:
        """Fills `scratch.appraisal` with what the card in the first slot would mean to a seat."""
        self._seat_request[0] = len(self.blocks), seat, 0, 0, 0
        self.engine.entries["appraise"](self._addresses[0], self._seat_request.ctypes.data)

    def proposed(self, decision: Decision) -> Numbers:
        """The option that the seat's player would choose in each lane."""
        kinds = self.read("progress.kind", decision.lanes)
        indices = self.read("progress.index", decision.lanes).view(np.uint8)
        options: Numbers = self.engine.option_numbers[decision.step][kinds, indices]
        return options

    def decide(self, decision: Decision, options: Numbers | None = None) -> None:
        """Lets the games go on, with these options or as proposed. They must be legal."""
        self.write("progress.status", decision.lanes, DECIDED)
        if options is None:
            return
        player, lanes = self.seats[decision.seat].player, decision.lanes
        if player and player.overrule:
            player.overrule(
                self, replace(decision, lanes=lanes[options != self.proposed(decision)])
            )
        chosen = self.engine.option_rows[decision.step][options]
        self.write("progress.kind", lanes, chosen[:, 0])
        self.write("progress.index", lanes, chosen[:, 1])


class BatchInStep(Batch):
    """A faster batch for a long row of new games: see `loop.play_in_step`.

    It moves games from lane to lane. So their results must be recorded, and it must suit the seats.
    """

    def __init__(self, variant: Variant, seats: Sequence[SeatConfig]) -> None:
        super().__init__(variant, seats, blocks=2)
        handover = layout.allocate(Handover)
        handover["row_list"] = self.engine.game_rows.ctypes.data
        self._point("handover", handover)

    @staticmethod
    def suits(seats: Sequence[SeatConfig]) -> bool:
        """Whether these seats allow games to be moved, and this processor does it quickly."""
        movable = (seat.player and seat.player.is_movable and not seat.pauses for seat in seats)
        return all(movable) and processor().permutes_quickly

    def advance(self) -> None:
        self.engine.entries["play_in_step"](*self._addresses)


def _bits(steps: Iterable[int]) -> int:
    return sum(1 << step for step in steps)
