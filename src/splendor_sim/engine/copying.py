"""Moving single games into and out of a block's lanes."""

from splendor_sim.engine.job import Job, Recorder
from splendor_sim.games import decks, hooks
from splendor_sim.games.layouts import IDLE, MOST_SEATS, PLAYING, Table
from splendor_sim.lanes.kernels import kernel, routine
from splendor_sim.lanes.layout import at, copy, one, same_layout
from splendor_sim.lanes.streams import branch
from splendor_sim.lanes.values import WIDTH, Lanes, Mask, Wide, each


@kernel
def _copy_game(table: Table, lane: int, job: Job, origin: int) -> None:
    source = same_layout(job.source, table)[origin // WIDTH]
    new, old, listed = one(table, lane), one(source, origin % WIDTH), job.copied[0]
    for row in range(listed.small_rows):
        offset = listed.offsets[row]
        at(new, offset, Lanes)[0] = at(old, offset, Lanes)[0]
    for row in range(listed.small_rows, listed.all_rows):
        offset = listed.offsets[row]
        at(new, offset, Wide)[0] = at(old, offset, Wide)[0]
    copy(table.secrets[lane], source.secrets[origin % WIDTH])


@kernel
def start_games(table: Table, job: Job) -> None:
    """Gives each idle lane the job's next game, so that a long game holds up no other."""
    for lane in each(table.progress.status == IDLE):
        ticket = job.started
        if ticket == job.games:
            break
        job.started += 1
        _copy_game(table, lane, job, job.origins[ticket] if job.continues else 0)
        table.secrets[lane].ticket = ticket
        key = branch(branch(job.seed, 1), job.deals[ticket])
        decks.seed_streams(table, lane, key)
        if job.continues:
            decks.redeal_hidden(table, lane)
            continue
        decks.deal_market(table, lane)
        hooks.set_up(table, lane, key)
        one(table, lane).progress.status = PLAYING
        if job.logging:
            _record(table, lane, job.setups[0], 0, ticket)


@routine
def _record(table: Table, lane: int, recorder: Recorder, seat: int, row: int) -> None:
    game, out = one(table, lane), recorder.out
    for number in range(recorder.small_probes):
        probe = recorder.probes[number]
        out[probe.column + row] = at(game, probe.offset + seat * probe.seat_step, Lanes)[0]
    for number in range(recorder.small_probes, recorder.all_probes):
        probe = recorder.probes[number]
        out[probe.column + row] = at(game, probe.offset + seat * probe.seat_step, Wide)[0]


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
