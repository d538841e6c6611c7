"""How close each seat is to each card, and who is about to win."""

from splendor_sim.games.duel.rules import may_own, royals_earned
from splendor_sim.games.duel.state import (
    JOKER,
    PLAIN,
    PRIVILEGE_STEP,
    SEATS,
    Block,
    Card,
    Player,
)
from splendor_sim.games.rules import card_for, gold, lack, need, of_colour
from splendor_sim.games.state import COLOUR_COUNT, MARKET
from splendor_sim.players.master.duel.memory import Mind, Prospect, Prospects
from splendor_sim.players.master.features import is_for_sale
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    excess,
    flags,
    masked,
    maximum,
    minimum,
    small,
    where,
)

POINTS, CROWNS, COLOUR = range(3)
MOST_DEMAND = 60


@routine
def appraise(block: Block, mind: Mind) -> None:
    for seat in range(SEATS):
        player, prospects = block.players[seat], mind.prospects[seat]
        too_late = (block.progress.seat == seat) & (block.progress.step > PRIVILEGE_STEP)
        prospects.privileges = masked(~too_late, player.privileges)
        royal_points, joker_points = _best_royals(block, seat), _best_for_joker(player)
        can_win = flags(False)
        for kind in range(PLAIN):
            prospects.demand[kind] = prospects.wanted[kind] = 0
        for slot in range(MARKET + block.house.reserve_limit):
            card, prospect = card_for(block, seat, slot), prospects.cards[slot]
            prospect.for_sale = is_for_sale(block, seat, card)
            _appraise_cost(block, player, card, prospects, prospect)
            _appraise_reward(block, player, card, prospect, royal_points, joker_points)
            can_win |= prospect.affordable & prospect.wins
        prospects.can_win = can_win


@kernel
def _best_royals(block: Block, seat: int) -> tuple[Lanes, Lanes]:
    """The points of the best royal that is left, and of the next best."""
    best = second = small(0)
    for royal in range(block.house.royals):
        rewards = block.royal_waiting[royal] & (block.house.void_prize[seat] != royal + 1)
        points = masked(rewards, block.house.royal_points[royal])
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
def _appraise_cost(
    block: Block, player: Player, card: Card, prospects: Prospects, prospect: Prospect
) -> None:
    short = on_board = lacking = lacking_two = small(0)
    for kind in range(PLAIN):
        lacked = lack(card.cost, player, kind)
        short, on_board = short + lacked, on_board + minimum(lacked, block.supply[kind])
        lacking |= masked(lacked > 0, small(1 << kind))
        lacking_two |= masked(lacked > 1, small(1 << kind))
    missing = excess(short, gold(player))
    prospect.missing, prospect.on_board = missing, on_board
    prospect.lacking, prospect.lacking_two = lacking, lacking_two
    within_reach = missing <= minimum(prospects.privileges, on_board)
    prospect.affordable = prospect.for_sale & within_reach & may_own(player, card)
    weight = masked(prospect.for_sale, excess(card.points + card.crowns + 4, missing))
    for kind in range(PLAIN):
        costs, lacks = need(card.cost, player, kind) > 0, (lacking & (1 << kind)) != 0
        demand, wanted = prospects.demand[kind], prospects.wanted[kind]
        prospects.demand[kind] = minimum(demand + masked(costs, weight), MOST_DEMAND)
        prospects.wanted[kind] = minimum(
            wanted + masked(lacks & (missing > 0), weight), MOST_DEMAND
        )


@kernel
def _appraise_reward(
    block: Block,
    player: Player,
    card: Card,
    prospect: Prospect,
    royal_points: tuple[Lanes, Lanes],
    joker_points: Lanes,
) -> None:
    """D21, D24."""
    house, royals = block.house, royals_earned(player, card)
    from_royals = masked(royals > 0, royal_points[0]) + masked(royals > 1, royal_points[1])
    points, crowns = player.points + card.points + from_royals, player.crowns + card.crowns
    owned = where(card.colour == JOKER, joker_points, of_colour(player.colour_points, card.colour))
    in_colour = masked(card.colour <= JOKER, owned + card.points)
    prospect.after[POINTS], prospect.after[CROWNS], prospect.after[COLOUR] = (
        points,
        crowns,
        in_colour,
    )
    prospect.wins = (
        (points >= house.target_points)
        | (crowns >= house.target_crowns)
        | (in_colour >= house.target_colour_points)
    )


@kernel
def is_winning(block: Block, mind: Mind, seat: int) -> Mask:
    """For the mover's rival, also in the middle of the mover's turn."""
    return mind.prospects[seat].can_win & (seat != block.seat)


@kernel
def decider_wins(block: Block, mind: Mind) -> Mask:
    progress, prospects = block.progress, mind.prospects
    can_win = where(progress.seat == 0, prospects[0].can_win, prospects[1].can_win)
    return can_win & (progress.step <= mind.action_step)
