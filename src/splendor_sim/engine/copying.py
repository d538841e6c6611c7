"""Moving single games into and out of a block's lanes."""

from splendor_sim.engine.job import Job, Probe, Recorder, Span
from splendor_sim.games import decks, hooks
from splendor_sim.games.state import IDLE, MOST_SEATS, PLAYING, Table
from splendor_sim.players.rule_list.interpreter.machine import Element
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, Short, at, one, rows
from splendor_sim.simd.streams import branch
from splendor_sim.simd.values import Lanes, Mask, Wide, each


@kernel
def _fill_span(game: Table, span: Span, values: Array[Short], start: int, element: Element) -> int:
    target = at(game, span.offset, element)
    for row in range(span.rows):
        target[row] = values[start + row]
    return start + span.rows


@kernel
def _copy_position(table: Table, lane: int, job: Job, position: int) -> None:
    game, listed = one(table, lane), job.copied[0]
    start = position * listed.rows
    for number in range(listed.small_spans):
        start = _fill_span(game, listed.spans[number], job.values, start, Lanes)
    for number in range(listed.small_spans, listed.all_spans):
        start = _fill_span(game, listed.spans[number], job.values, start, Wide)
    target, source = rows(table.secrets[lane]), rows(job.secrets[position])
    for row in range(table.house.secret_rows):
        target[row] = source[row]


@kernel
def start_games(table: Table, job: Job) -> None:
    """Gives each idle lane the job's next game, so that a long game holds up no other."""
    for lane in each(table.progress.status == IDLE):
        ticket = job.started
        if ticket == job.games:
            break
        job.started += 1
        decks.clear_reserves(table, lane)
        _copy_position(table, lane, job, job.origins[ticket] if job.continues else 0)
        table.secrets[lane].ticket = ticket
        key = branch(branch(job.seed, 1), job.deals[ticket])
        decks.seed_streams(table, lane, key)
        if job.continues:
            decks.redeal_hidden(table, lane, key)
            continue
        decks.deal_market(table, lane, key)
        hooks.set_up(table, lane, key)
        one(table, lane).progress.status = PLAYING
        if job.logging:
            _record(table, lane, job.setups[0], 0, ticket)


@routine
def _record(table: Table, lane: int, recorder: Recorder, seat: int, row: int) -> None:
    game, out, length = one(table, lane), recorder.out, recorder.column_length
    for number in range(recorder.small_probes):
        out[number * length + row] = _probe(game, recorder.probes[number], seat, Lanes)
    for number in range(recorder.small_probes, recorder.all_probes):
        out[number * length + row] = _probe(game, recorder.probes[number], seat, Wide)


@kernel
def _probe(game: Table, probe: Probe, seat: int, element: Element) -> int:
    value: int = at(game, probe.offset + seat * probe.seat_step, element)[0]
    return value


@kernel
def log_turns(table: Table, job: Job, games: Mask) -> None:
    for lane in each(games):
        _record(table, lane, job.turns[0], table.machine.seat, job.logged)
        job.turn_games[job.logged] = table.secrets[lane].ticket * MOST_SEATS + table.machine.seat
        job.logged += 1


@kernel
def harvest(table: Table, job: Job, games: Mask) -> None:
    for lane in each(games):
        first_row = job.first_row + table.secrets[lane].ticket * job.row_step
        for seat in range(table.house.players):
            _record(table, lane, job.results[0], seat, first_row + seat)
        one(table, lane).progress.status = IDLE
        job.finished += 1
