"""The engine's functions that Python calls."""

from splendor_sim.engine.forking import conceal, determinise, nth_block, observe, snapshot
from splendor_sim.engine.job import FaultRequest
from splendor_sim.engine.loop import play
from splendor_sim.games.rules import find_faults, take_seat
from splendor_sim.games.state import WAITING, Block
from splendor_sim.simd.kernels import routine
from splendor_sim.simd.layout import one
from splendor_sim.simd.values import WIDTH, each, some


@routine
def faults_at(blocks: Block, request: FaultRequest) -> None:
    """Fills each block's `faults` for one seat and step."""
    for number in range(request.blocks):
        take_seat(nth_block(blocks, number), request.seat)
        find_faults(nth_block(blocks, number), request.step)


@routine
def faults_of_actions(blocks: Block, request: FaultRequest) -> None:
    """Writes each waiting game's faults for the actions of its own step, and leaves the others."""
    for number in range(request.blocks):
        block = nth_block(blocks, number)
        for seat in range(block.house.players):
            waiting = (block.progress.status == WAITING) & (block.progress.seat == seat)
            if not some(waiting):
                continue
            take_seat(block, seat)
            for step in range(block.house.steps):
                games, listed = (
                    waiting & (block.progress.step == step),
                    block.house.option_lists[step],
                )
                if some(games):
                    find_faults(block, step)
                for lane in each(games):
                    first = (number * WIDTH + lane) * request.actions + listed.first_action
                    for option in range(listed.count):
                        request.faults[first + option] = one(block, lane).faults[option]


ENTRIES = (play, faults_at, faults_of_actions, snapshot, observe, conceal, determinise)
