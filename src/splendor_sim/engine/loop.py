"""The loop that plays every game, and the two functions that Python calls."""

from splendor_sim.engine.copying import harvest, log_turns, start_games
from splendor_sim.engine.job import Job, Seat
from splendor_sim.games import hooks
from splendor_sim.games.rules import take_seat
from splendor_sim.games.state import CARD_SCOPE, DECIDED, MARKET, PLAYING, WAITING, Table
from splendor_sim.players.random.choosing import choose_at_random, find_faults
from splendor_sim.players.rule_list.interpreter.machine import compute_features
from splendor_sim.players.rule_list.planning import price_cards
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array
from splendor_sim.simd.values import WIDTH, Mask, some, where


@routine
def play(blocks: Array[Table], job: Job) -> None:
    """Plays until every game is over or waits for Python, or the job's rounds or log run out."""
    for number in range(job.blocks):
        table = blocks[number]
        for _ in range(job.rounds):
            start_games(table, job)
            log_is_full = job.logging and job.logged + WIDTH * table.house.players > job.log_room
            if log_is_full or not some(_moving(table)):
                break
            for seat in range(table.house.players):
                games = _moving(table) & (table.progress.seat == seat)
                if some(games):
                    take_seat(table, seat)
                    _play_turn(table, job, games)


@kernel
def _moving(table: Table) -> Mask:
    return (table.progress.status == PLAYING) | (table.progress.status == DECIDED)


@kernel
def _play_turn(table: Table, job: Job, games: Mask) -> None:
    progress, steps = table.progress, table.house.steps
    # A second pass is needed only where a step has sent a game back to an earlier one.
    while some(games & (progress.step < steps)):
        for step in range(steps):
            games = _take_step(table, job.seats[table.machine.seat], step, games)
    hooks.end_turn(table, games)
    progress.step = where(games, 0, progress.step)
    if job.logging:
        log_turns(table, job, games)
    harvest(table, job, games & (progress.ending != 0))


@kernel
def _take_step(table: Table, seat: Seat, step: int, games: Mask) -> Mask:
    """Takes the games that are at this step past it. Returns those that do not wait for Python."""
    progress, program = table.progress, seat.program[0]
    while True:
        here = games & (progress.step == step)
        if not some(here):
            return games
        due = here & hooks.is_due(step, table)
        progress.step += here & ~due
        if not some(due):
            return games
        undecided = due & (progress.status == PLAYING)
        if table.house.menus[step].count > 0 and some(undecided):
            if program.rule_count > 0:
                hooks.choose(step, table, program, undecided)
            else:
                choose_at_random(table, step, undecided)
        if seat.pauses >> step & 1:
            progress.status = where(undecided, WAITING, progress.status)
            games, due = games & ~undecided, due & ~undecided
        progress.status = where(due, PLAYING, progress.status)
        progress.step += due
        table.turn.choices += due
        hooks.apply(step, table, due)
        stale = due & progress.replan
        if program.rule_count > 0 and some(stale):
            hooks.make_plan(table, program, stale)
            progress.replan &= ~stale


@routine
def inspect(blocks: Array[Table], job: Job) -> None:
    """For a seat that waits at a step, works out which options are legal, and features."""
    for number in range(job.blocks):
        table = blocks[number]
        take_seat(table, job.seat)
        table.machine.rows[CARD_SCOPE] = MARKET + table.house.reserve_limit
        if job.step >= 0:
            find_faults(table, job.step)
        price_cards(table)
        for group in range(63):
            if job.groups >> group & 1:
                compute_features(group, table)


ENTRIES = (play, inspect)
