"""Works out how close each seat is to each card, what the board offers, and who can win."""

from splendor_sim.games.duel.board import CELLS, FIRST_TRIPLE, LINE_COUNT, LINES
from splendor_sim.games.duel.rewards import royal_points
from splendor_sim.games.duel.rules import may_own, royals_earned, would_win
from splendor_sim.games.duel.state import (
    ACTION_STEP,
    JOKER,
    PEARL,
    PLAIN,
    PRIVILEGE_STEP,
    SEATS,
    VICTORIES,
    Block,
    Card,
    Player,
)
from splendor_sim.games.duel.state import NONE as NO_ABILITY
from splendor_sim.games.duel.tokens import fewest_for_privilege
from splendor_sim.games.rules import card_for, lack, missing, need, of_colour, total
from splendor_sim.games.state import BUY, COLOUR_COUNT, RESERVE, SLOTS, TAKE
from splendor_sim.players.master import plans
from splendor_sim.players.master.net.features import is_for_sale, shortfall
from splendor_sim.players.master.net.policy import WORTHS
from splendor_sim.players.master.search import state
from splendor_sim.players.master.search.state import NONE
from splendor_sim.players.master.training import self_play
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, Byte, Layout, Numbers, Pointer, array
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    excess,
    flags,
    masked,
    maximum,
    minimum,
    small,
    some,
    where,
)

MINOR_STEPS = ("gold", "keep", "take_token")
HARMLESS_STEPS = (*MINOR_STEPS, "return")
SHORTLISTED_STEPS = ("action", "privilege")
FOLLOW_UPS = {"privilege": 5, "replenish": 3, "action": 2}
HIDDEN_BY = {"see_nobles": ("royal_waiting",)}
STEPS_WITH_FULL_VIEW = ("royal",)

POINTS, CROWNS, COLOUR = range(3)
MOST_DEMAND = 60
MOST_WANT = 3
HORIZONS = (0, 3, 6)
"""The efforts, in tokens to get, for which `plans.py` finds the best plan."""
_TAILS = [LINES.index(cells[1:] or cells) for cells in LINES]


class PlannedCard(plans.PlannedCard):
    needs: Array[Lanes] = array(PLAIN)
    crowns: Lanes
    in_colour: Lanes
    """The seat's points in its colour, once it has bought it."""


class Prospect(Layout):
    """How close one seat is to one card, and what the card would bring it."""

    for_sale: Mask
    missing: Lanes
    """The tokens that the seat still lacks, after gold."""
    lacking: Lanes
    """A bit for each kind of token that it lacks."""
    lacking_two: Lanes
    """A bit for each kind of which it lacks two or more."""
    on_board: Lanes
    """How many of the tokens that it lacks are on the board."""
    affordable: Mask
    """It can be bought in this turn, with privileges if need be."""
    in_one_line: Lanes
    """How many of the tokens that it lacks one line has, up to two."""
    soon: Mask
    """One line and the seat's privileges would pay for it."""
    after: Array[Lanes] = array(len(VICTORIES))
    """The seat's points, crowns and points of the card's colour, once it has bought it."""
    wins: Mask
    planned: PlannedCard


class Prospects(Layout):
    """One seat's prospects, for the cards on offer to it and for the board."""

    cards: Array[Prospect] = array(SLOTS)
    privileges: Lanes
    """The privileges that it can still spend in its next or present turn."""
    demand: Array[Lanes] = array(PLAIN)
    """How much the cards within reach cost this kind, after bonuses."""
    wanted: Array[Lanes] = array(PLAIN)
    """As `demand`, but after the seat's tokens too."""
    can_win: Mask
    kind_worths: Array[Lanes] = array(PLAIN)
    cell_worths: Array[Lanes] = array(CELLS)
    best_line: Lanes
    """These three say how much it wants each kind, each cell's token, and its best line."""
    targets: Array[PlannedCard] = array(plans.TARGETS)
    planned: Array[Lanes] = array(len(HORIZONS))
    """The most points that one or two cards could bring it within each horizon."""
    planned_crowns: Lanes
    """Likewise for crowns, within the last."""
    finish: Lanes
    """The least effort with which they would win."""


class SearchState(state.SearchState):
    simulator: Pointer[Block]  # type: ignore[assignment]
    prospects: Array[Prospects] = array(SEATS)
    cell_bits: Array[Lanes] = array(CELLS)
    """The bit of each cell's plain token, or 0."""
    in_line_with: Array[Lanes] = array(CELLS)
    """For each cell, the bits of the tokens at the far ends of the lines that start there."""
    partners: Array[Lanes] = array(PLAIN)
    """For each kind, the bits of the kinds that some line has along with it."""
    triples: Lanes
    """How many lines of three can be taken."""
    tails: Array[Byte] = array(LINE_COUNT)
    """Each line without its first cell."""
    is_covered: Array[Mask] = array(LINE_COUNT)
    """For each line, whether `prune_options` has found a longer one to be as good."""


class Actor(self_play.Actor):
    search: Pointer[SearchState]  # type: ignore[assignment]


def initialise(search: Numbers, simulator: Numbers) -> None:
    search["tails"] = _TAILS


@routine
def find_prospects(block: Block, search: SearchState) -> None:
    for seat in range(SEATS):
        player, prospects = block.players[seat], search.prospects[seat]
        too_late = (block.progress.seat == seat) & (block.progress.step > PRIVILEGE_STEP)
        prospects.privileges = masked(~too_late, player.privileges)
        best_royals, joker_points = _best_royals(block, seat), _best_for_joker(player)
        can_win = flags(False)
        for kind in range(PLAIN):
            prospects.demand[kind] = prospects.wanted[kind] = 0
        for slot in range(block.house.slots):
            card, prospect = card_for(block, seat, slot), prospects.cards[slot]
            prospect.for_sale = is_for_sale(block, seat, slot)
            _assess_cost(block, player, card, prospects, prospect)
            _assess_reward(block, player, card, prospect, best_royals, joker_points)
            prospect.missing = shortfall(search.net, prospect.for_sale, prospect.missing)
            can_win |= prospect.affordable & prospect.wins
        prospects.can_win = can_win


@kernel
def _best_royals(block: Block, seat: int) -> tuple[Lanes, Lanes]:
    """The points of the best royal that is left, and of the next best."""
    best = second = small(0)
    for royal in range(block.house.royals):
        points = royal_points(block, seat, royal)
        best, second = maximum(best, points), maximum(second, minimum(best, points))
    return best, second


@kernel
def _best_for_joker(player: Player) -> Lanes:
    """D19: the most points in a colour that a joker may take."""
    most = small(0)
    for colour in range(COLOUR_COUNT):
        most = maximum(most, masked(player.bonus[colour] > 0, player.colour_points[colour]))
    return most


@kernel
def _assess_cost(
    block: Block, player: Player, card: Card, prospects: Prospects, prospect: Prospect
) -> None:
    """Fills in what a seat lacks for a card, and adds that to its demand for each kind."""
    on_board = lacking = lacking_two = small(0)
    for kind in range(PLAIN):
        lacked = lack(card.cost, player, kind)
        on_board += minimum(lacked, block.supply[kind])
        lacking |= masked(lacked > 0, small(1 << kind))
        lacking_two |= masked(lacked > 1, small(1 << kind))
    short = missing(card.cost, player)
    prospect.missing, prospect.on_board = short, on_board
    prospect.lacking, prospect.lacking_two = lacking, lacking_two
    within_reach = short <= minimum(prospects.privileges, on_board)
    prospect.affordable = prospect.for_sale & within_reach & may_own(player, card)
    weight = masked(prospect.for_sale, excess(card.points + card.crowns + 4, short))
    for kind in range(PLAIN):
        costs, lacks = need(card.cost, player, kind) > 0, (lacking & (1 << kind)) != 0
        demand, wanted = prospects.demand[kind], prospects.wanted[kind]
        prospects.demand[kind] = minimum(demand + masked(costs, weight), MOST_DEMAND)
        prospects.wanted[kind] = minimum(wanted + masked(lacks & (short > 0), weight), MOST_DEMAND)


@kernel
def _assess_reward(
    block: Block,
    player: Player,
    card: Card,
    prospect: Prospect,
    best_royals: tuple[Lanes, Lanes],
    joker_points: Lanes,
) -> None:
    """D21, D24: fills in how the seat would stand after buying a card, and whether it wins."""
    royals = royals_earned(player, card)
    from_royals = masked(royals > 0, best_royals[0]) + masked(royals > 1, best_royals[1])
    points, crowns = player.points + card.points + from_royals, player.crowns + card.crowns
    owned = where(card.colour == JOKER, joker_points, of_colour(player.colour_points, card.colour))
    in_colour = masked(card.colour <= JOKER, owned + card.points)
    prospect.after[POINTS], prospect.after[CROWNS] = points, crowns
    prospect.after[COLOUR] = in_colour
    prospect.wins = would_win(block, points, crowns, in_colour)


@kernel
def is_winning(block: Block, search: SearchState, seat: int) -> Mask:
    """Whether the mover's rival can win in its next turn. The mover's own wins end the game."""
    return search.prospects[seat].can_win & (seat != block.seat)


@kernel
def decider_wins(block: Block, search: SearchState) -> Mask:
    progress, prospects = block.progress, search.prospects
    can_win = where(progress.seat == 0, prospects[0].can_win, prospects[1].can_win)
    return can_win & (progress.step <= search.action_step)


@kernel
def awaits_tokens(block: Block) -> Mask:
    return (block.turn.tokens_drawn > 0) & (block.progress.step == ACTION_STEP)


@kernel
def want(wanted: Lanes) -> Lanes:
    """Grades a value of `Prospects.wanted` from 0 to MOST_WANT."""
    return small(wanted > 0) + (wanted > 4) + (wanted > 10)


@routine
def survey_lines(block: Block, search: SearchState) -> None:
    """Works out what the board's lines offer each seat, and which cards they bring in reach.

    A board that the mover has not seen counts as having every pair that its tokens allow.
    """
    _survey_cells(block, search)
    _survey_pairs_and_triples(block, search)
    unknown = awaits_tokens(block)
    for kind in range(PLAIN):
        partners = small(0)
        for cell in range(CELLS):
            partners |= masked(search.cell_bits[cell] == 1 << kind, search.in_line_with[cell])
        search.partners[kind] = where(unknown, -1, partners)
    for seat in range(SEATS):
        prospects = search.prospects[seat]
        for slot in range(block.house.slots):
            prospect = prospects.cards[slot]
            prospect.in_one_line = in_one_line = _in_one_line(search, prospect)
            reach = minimum(in_one_line + block.players[seat].privileges, prospect.on_board)
            prospect.soon = prospect.for_sale & (prospect.missing <= reach)


@kernel
def _survey_cells(block: Block, search: SearchState) -> None:
    """Notes each cell's token, and its worth to each seat."""
    first, second = search.prospects[0], search.prospects[1]
    for kind in range(PLAIN):
        first.kind_worths[kind] = want(first.wanted[kind]) + 1
        second.kind_worths[kind] = want(second.wanted[kind]) + 1
    for cell in range(CELLS):
        bit = to_first = to_second = small(0)
        for kind in range(PLAIN):
            here = block.board[cell] == kind + 1
            bit = where(here, 1 << kind, bit)
            to_first = where(here, first.kind_worths[kind], to_first)
            to_second = where(here, second.kind_worths[kind], to_second)
        search.cell_bits[cell], search.in_line_with[cell] = bit, 0
        first.cell_worths[cell], second.cell_worths[cell] = to_first, to_second


@kernel
def _survey_pairs_and_triples(block: Block, search: SearchState) -> None:
    """Finds each seat's best line, and which tokens share a line."""
    first, second, bits = search.prospects[0], search.prospects[1], search.cell_bits
    best_first = best_second = triples = small(0)
    for cell in range(CELLS):
        best_first = maximum(best_first, first.cell_worths[cell])
        best_second = maximum(best_second, second.cell_worths[cell])
    for number in range(CELLS, LINE_COUNT):
        line = block.house.lines[number]
        start, middle, end = line.cells[0], line.cells[1], line.cells[line.size - 1]
        full = minimum(minimum(bits[start], bits[middle]), bits[end]) > 0
        to_first = first.cell_worths[start] + first.cell_worths[end]
        to_second = second.cell_worths[start] + second.cell_worths[end]
        if number >= FIRST_TRIPLE:
            to_first += first.cell_worths[middle]
            to_second += second.cell_worths[middle]
            triples += full
        best_first = maximum(best_first, masked(full, to_first))
        best_second = maximum(best_second, masked(full, to_second))
        # Each pair is noted at one end only: whoever asks looks at both kinds.
        search.in_line_with[start] |= masked(full, bits[end])
    first.best_line, second.best_line, search.triples = best_first, best_second, triples


@kernel
def _in_one_line(search: SearchState, prospect: Prospect) -> Lanes:
    """How many of the tokens lacking for a card one line can give, up to two."""
    pairs = small(0)
    for kind in range(PLAIN):
        others = (prospect.lacking & ~(1 << kind)) | (prospect.lacking_two & (1 << kind))
        pairs |= masked((prospect.lacking & (1 << kind)) != 0, search.partners[kind] & others)
    return minimum(prospect.on_board, where(pairs != 0, 2, 1))


@kernel
def prune_options(block: Block, search: SearchState, step: int) -> None:
    """Removes each line that is part of a longer one which fits the hand and gives no privilege."""
    if step != ACTION_STEP:
        return
    listed = block.house.option_lists[step]
    room = block.house.token_limit - total(block.players[block.seat].tokens)
    for number in range(LINE_COUNT):
        search.is_covered[number] = flags(False)
    for number in range(listed.count):
        index = listed.options[number].index
        if listed.options[number].kind == TAKE and index >= CELLS:
            line = block.house.lines[index]
            covers = search.offered[number] & (room >= line.size)
            if some(covers):
                covers &= ~_gives_privilege(block, index)
                search.is_covered[line.shorter] |= covers
                search.is_covered[search.tails[index]] |= covers
    for number in range(listed.count):
        if listed.options[number].kind == TAKE:
            search.offered[number] &= ~search.is_covered[listed.options[number].index]


@kernel
def _gives_privilege(block: Block, number: int) -> Mask:
    """Where taking this line gives the rival a privilege."""
    line, alike, pearls = block.house.lines[number], small(0), small(0)
    for place in range(line.size):
        alike += block.board[line.cells[place]] == block.board[line.cells[0]]
        pearls += block.board[line.cells[place]] == PEARL + 1
    return (alike >= fewest_for_privilege(0)) | (pearls >= fewest_for_privilege(PEARL))


@kernel
def prospect_of(search: SearchState, seat: int, slot: int) -> tuple[Mask, Lanes, Lanes]:
    block, prospect = search.simulator[0], search.prospects[seat].cards[slot]
    card = card_for(block, seat, slot)
    gain = (
        prospect.after[POINTS]
        - block.players[seat].points
        + card.crowns
        + (card.ability > NO_ABILITY)
    )
    return (
        prospect.for_sale,
        prospect.missing,
        where(prospect.wins, WORTHS - 1, minimum(gain, WORTHS - 2)),
    )


@kernel
def use_of(search: SearchState, seat: int, card: Card) -> Lanes:
    return where(
        card.colour == JOKER,
        7,
        minimum(of_colour(search.prospects[seat].demand, card.colour) >> 2, 6),
    )


@kernel
def foresee(
    block: Block, search: SearchState, role: int, kind: int, index: int
) -> tuple[int, Lanes]:
    taken = search.policy.taken
    if kind in (BUY, RESERVE):
        card = block.cards[index]
        return NONE, maximum(card.ability - NO_ABILITY, 0) * 4 + minimum(card.crowns, 3)
    if kind != TAKE:
        return NONE, block.players[block.seat].privileges
    line = block.house.lines[index]  # The first lines are the single cells.
    for place in range(line.size):
        for token in range(PLAIN):
            taken[token] += block.board[line.cells[place]] == token + 1
    if role > 0:
        return NONE, small(index)
    return NONE, masked(
        _gives_privilege(block, index), 1 + block.players[1 - block.seat].privileges
    )
