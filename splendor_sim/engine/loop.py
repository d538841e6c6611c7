"""The loop that plays every game. It knows a player only as a function to call for a seat."""

from splendor_sim.engine.forking import copy_secrets, nth_block, unpack
from splendor_sim.engine.harvest import harvest, log_choice, log_turns, record
from splendor_sim.engine.job import DEALT, EXACT, Job
from splendor_sim.games import decks, hooks
from splendor_sim.games.rules import hand_out_gems, take_seat
from splendor_sim.games.state import DECIDED, IDLE, PLAYING, WAITING, Block
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Byte, at, call, one
from splendor_sim.simd.streams import branch
from splendor_sim.simd.values import WIDTH, Mask, each, some, where

_DEALING_STREAM = 1


@routine
def play(blocks: Block, job: Job) -> None:
    """Plays until every game is over or waits for Python, or the job's rounds or log run out."""
    for number in range(job.blocks):
        block = nth_block(blocks, number)
        for _ in range(job.rounds):
            _start_games(block, job)
            log_is_full = job.logging and job.logged + WIDTH * block.house.players > job.log_room
            if log_is_full or job.choices_logged > job.choice_limit or not some(_moving(block)):
                break
            for seat in range(block.house.players):
                games = _moving(block) & (block.progress.seat == seat)
                if some(games):
                    take_seat(block, seat)
                    _play_turn(block, job, games)


@kernel
def _start_games(block: Block, job: Job) -> None:
    """Gives each idle lane the job's next game, so that a long game holds up no other."""
    for lane in each(block.progress.status == IDLE):
        ticket = job.started
        if ticket == job.games:
            break
        job.started += 1
        block.tickets[lane] = ticket
        origin, listed = 0 if job.start == DEALT else job.origins[ticket], job.row_list[0]
        decks.clear_reserves(block, lane)
        unpack(one(block, lane), listed, at(job.states, origin * listed.size, Byte))
        copy_secrets(block, block.secrets[lane], job.secrets[origin])
        if job.start == EXACT:
            decks.set_key(block, lane, job.secrets[origin].key)
            continue
        key = branch(branch(job.seed, _DEALING_STREAM), job.deals[ticket])
        decks.set_key(block, lane, key)
        if job.start == DEALT:
            decks.deal_market(block, lane, key)
            hand_out_gems(block, lane, key)
            hooks.set_up(block, lane, key)
            one(block, lane).progress.status = PLAYING
        else:
            decks.redeal_hidden(block, lane)
        if job.logging:
            record(block, lane, job.setups[0], 0, ticket)


@kernel
def _moving(block: Block) -> Mask:
    return (block.progress.status == PLAYING) | (block.progress.status == DECIDED)


@kernel
def _play_turn(block: Block, job: Job, games: Mask) -> None:
    progress, steps = block.progress, block.house.steps
    # A second pass is needed only where a step has sent a game back to an earlier one.
    while some(games & (progress.step < steps)):
        for step in range(steps):
            games = _take_step(block, job, step, games)
    hooks.end_turn(block, games)
    progress.step = where(games, 0, progress.step)
    if job.logging:
        log_turns(block, job, games)
    harvest(block, job, games & (progress.ending != 0))


@kernel
def _take_step(block: Block, job: Job, step: int, games: Mask) -> Mask:
    """Takes the games that are at this step past it. Returns those that do not wait for Python."""
    progress, seat = block.progress, job.seats[block.seat]
    while True:
        due = due_at(block, step, games)
        if not some(due):
            return games
        undecided = due & (progress.status == PLAYING)
        is_asked = step == 0 or block.house.option_lists[step].count > 0
        if seat.choose and is_asked and some(undecided):
            block.step, block.deciding = step, undecided
            call(seat.choose, block, seat.settings)
        if seat.pauses >> step & 1:
            progress.status = where(undecided, WAITING, progress.status)
            games, due = games & ~undecided, due & ~undecided
        progress.status = where(due, PLAYING, progress.status)
        if seat.logs_choices and block.house.option_lists[step].count > 0:
            for lane in each(due):
                log_choice(block, job, lane)
        apply_step(block, step, due)


@kernel
def due_at(block: Block, step: int, games: Mask) -> Mask:
    """The games that have something to do at this step. Those at it that have not, move on."""
    here = games & (block.progress.step == step)
    if not some(here):
        return here
    due = here & hooks.is_due(step, block)
    block.progress.step += here & ~due
    return due


@kernel
def apply_step(block: Block, step: int, games: Mask) -> None:
    block.progress.step += games
    block.turn.choices += games
    hooks.apply(step, block, games)
