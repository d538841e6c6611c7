"""The compiled loop that plays every game, and the functions of it that Python calls.

It knows a player only as a function to call for a seat.
"""

from splendor_sim.engine.forking import (
    conceal,
    copy_secrets,
    determinise,
    hand_on,
    nth_block,
    observe,
    snapshot,
    unpack,
)
from splendor_sim.engine.job import DEALT, EXACT, Job, Probe, Recorder, Seat, SeatRequest
from splendor_sim.games import decks, hooks
from splendor_sim.games.rules import (
    find_faults,
    hand_out_gems,
    may_own,
    missing,
    replace_illegal_choices,
    take_seat,
)
from splendor_sim.games.state import DECIDED, IDLE, MOST_SEATS, OVER, PLAYING, WAITING, Block
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Byte, Element, at, call, one
from splendor_sim.simd.streams import branch
from splendor_sim.simd.values import WIDTH, Lanes, Mask, Wide, each, some, where

_DEALING_STREAM = 1


@routine
def play(blocks: Block, job: Job) -> None:
    """Plays until every game is over or waits for Python, or the job's rounds or log run out."""
    for first in range(0, job.blocks, job.together):
        group, count = nth_block(blocks, first), min(job.together, job.blocks - first)
        for _ in range(job.rounds):
            for number in range(count):
                _start_games(nth_block(group, number), job)
            if not _play_round(group, count, job):
                break


@routine
def play_in_step(young: Block, job: Job) -> None:
    """As `play`, in two blocks, for games that never wait.

    All 64 lanes pay for what any one needs, and the end of a game needs the most. So games begin
    together in the first block. Once one has ended, the others go on in the second, as it has room.
    """
    old = nth_block(young, 1)
    for _ in range(job.rounds):
        if not some(_moving(young)):
            _start_games(young, job)
        is_handing_on = some(~_moving(young))
        if is_handing_on:
            hand_on(young, old, job.handover[0])
        if not _play_round(old if is_handing_on else young, 1, job):
            break


@routine
def _play_round(blocks: Block, count: int, job: Job) -> bool:
    """Gives each seat its turn. Returns False if there is no game to play, or no room to log it."""
    seats, has_played = blocks.house.players, False
    log_is_full = job.logging and job.logged + count * WIDTH * seats > job.log_room
    if log_is_full or job.choices_logged > job.choice_limit:
        return False
    for seat in range(seats):
        has_games = False
        for number in range(count):
            block = nth_block(blocks, number)
            block.in_turn = _moving(block) & (block.progress.seat == seat)
            has_games |= some(block.in_turn)
        if has_games:
            _play_turn(blocks, count, job, seat)
            has_played = True
    return has_played


@routine
def _start_games(block: Block, job: Job) -> None:
    """Gives each idle lane the job's next game, so that a long game holds up no other."""
    idle, listed = block.progress.status == IDLE, job.row_list[0]
    all_at_once = job.start == DEALT and job.games - job.started >= WIDTH and not some(~idle)
    if all_at_once:
        for lane in range(WIDTH):
            decks.clear_reserves(block, lane)
        unpack(block, listed, at(job.states, 0, Byte))
    for lane in each(idle):
        ticket = job.started
        if ticket == job.games:
            break
        job.started += 1
        block.tickets[lane] = ticket
        origin = 0 if job.start == DEALT else job.origins[ticket]
        if not all_at_once:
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
def _play_turn(blocks: Block, count: int, job: Job, seat: int) -> None:
    """Takes the games of `in_turn` through each step of the turn, as far as they need not wait."""
    steps = blocks.house.steps
    for number in range(count):
        take_seat(nth_block(blocks, number), seat)
    for step in range(steps):
        while _find_due(blocks, count, step):
            is_asked = step == 0 or blocks.house.option_lists[step].count > 0
            if job.seats[seat].choose and is_asked:
                _ask(blocks, count, job.seats[seat])
            for number in range(count):
                _take_step(nth_block(blocks, number), job, step)
    for number in range(count):
        block = nth_block(blocks, number)
        # A game that a step has sent back goes on in the next round, with those that pass there.
        games = block.in_turn & (block.progress.step == steps)
        hooks.end_turn(block, games)
        block.progress.step = where(games, 0, block.progress.step)
        if job.logging:
            log_turns(block, job, games)
        harvest(block, job, games & (block.progress.ending != 0))


@kernel
def _find_due(blocks: Block, count: int, step: int) -> bool:
    """Sets each block's `due` and `deciding` for a step. Returns whether any game is due."""
    is_due = False
    for number in range(count):
        block = nth_block(blocks, number)
        block.step, block.due = step, due_at(block, step, block.in_turn)
        block.deciding = block.due & (block.progress.status == PLAYING)
        is_due |= some(block.due)
    return is_due


@kernel
def _ask(blocks: Block, count: int, seat: Seat) -> None:
    number = 0
    while number < count:
        block = nth_block(blocks, number)
        block.asked_blocks = min(seat.blocks, count - number)
        number += block.asked_blocks
        if block.asked_blocks > 1 or some(block.deciding):
            call(seat.choose, block, seat.settings)


@kernel
def _take_step(block: Block, job: Job, step: int) -> None:
    """Takes the games that are due past their step, apart from those that wait for Python."""
    progress, seat, due = block.progress, job.seats[block.seat], block.due
    if not some(due):
        return
    undecided = due & (progress.status == PLAYING)
    if seat.checked >> step & 1 and some(undecided):
        replace_illegal_choices(block, step, undecided)
    if seat.pauses >> step & 1:
        progress.status = where(undecided, WAITING, progress.status)
        block.in_turn, due = block.in_turn & ~undecided, due & ~undecided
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
    """Carries out a step, with the choice in `progress`, and moves the games on to the next."""
    block.progress.step += games
    block.turn.choices += games
    hooks.apply(step, block, games)


@routine
def record(block: Block, lane: int, recorder: Recorder, seat: int, row: int) -> None:
    """Copies one seat of one game into a row of a recorder's columns."""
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
    """Records the games that have just ended, and frees their lanes unless they are to be kept."""
    for lane in each(games):
        first_row = job.first_row + block.tickets[lane] * job.row_step
        for seat in range(block.house.players if job.recycles else 0):
            record(block, lane, job.results[0], seat, first_row + seat)
        one(block, lane).progress.status = IDLE if job.recycles else OVER
        job.finished += 1


@routine
def faults_at(blocks: Block, request: SeatRequest) -> None:
    """Fills each block's `faults` for one seat and step."""
    for number in range(request.blocks):
        take_seat(nth_block(blocks, number), request.seat)
        find_faults(nth_block(blocks, number), request.step)


@routine
def faults_of_actions(blocks: Block, request: SeatRequest) -> None:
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


@routine
def appraise(blocks: Block, request: SeatRequest) -> None:
    """Works out what buying the card in each game's first slot would mean to a seat."""
    for number in range(request.blocks):
        block, seat = nth_block(blocks, number), request.seat
        card, player, found = block.cards[0], block.players[seat], block.scratch.appraisal
        hooks.weigh_rewards(block, seat)
        found.gain, _, found.wins = hooks.reward(block, seat, card)
        found.affordable = may_own(player, card) & (missing(card.cost, player) == 0)


ENTRIES = (
    play,
    play_in_step,
    faults_at,
    faults_of_actions,
    appraise,
    snapshot,
    observe,
    conceal,
    determinise,
)
