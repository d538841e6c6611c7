"""Copies what games have done into the columns that Python reads."""

from splendor_sim.engine.job import Job, Probe, Recorder
from splendor_sim.games.state import IDLE, MOST_SEATS, OVER, Block
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Element, at, one
from splendor_sim.simd.values import Lanes, Mask, Wide, each


@routine
def record(block: Block, lane: int, recorder: Recorder, seat: int, row: int) -> None:
    game, out, length = one(block, lane), recorder.out, recorder.column_length
    for number in range(recorder.small_probes):
        out[number * length + row] = _probe(game, recorder.probes[number], seat, Lanes)
    for number in range(recorder.small_probes, recorder.all_probes):
        out[number * length + row] = _probe(game, recorder.probes[number], seat, Wide)


@kernel
def _probe(game: Block, probe: Probe, seat: int, element: Element) -> int:
    value: int = at(game, probe.offset + seat * probe.seat_step, element)[0]
    return value


@kernel
def log_turns(block: Block, job: Job, games: Mask) -> None:
    for lane in each(games):
        record(block, lane, job.turns[0], block.seat, job.logged)
        job.turn_games[job.logged] = block.tickets[lane] * MOST_SEATS + block.seat
        job.logged += 1


@routine
def log_choice(block: Block, job: Job, lane: int) -> None:
    record(block, lane, job.choices[0], block.seat, job.choices_logged)
    job.choice_games[job.choices_logged] = block.tickets[lane] * MOST_SEATS + block.seat
    job.choices_logged += 1


@kernel
def harvest(block: Block, job: Job, games: Mask) -> None:
    for lane in each(games):
        first_row = job.first_row + block.tickets[lane] * job.row_step
        for seat in range(block.house.players if job.recycles else 0):
            record(block, lane, job.results[0], seat, first_row + seat)
        one(block, lane).progress.status = IDLE if job.recycles else OVER
        job.finished += 1
