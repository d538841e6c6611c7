"""How a rule list makes Duel's choices."""

from splendor_sim.games.duel.board import CELLS
from splendor_sim.games.duel.rules import action_fault, may_own
from splendor_sim.games.duel.state import (
    GOLD,
    LONGEST_LINE,
    PLAIN,
    PRIVILEGE_STEP,
    REPLENISH_STEP,
    TOKENS,
)
from splendor_sim.games.duel.tokens import mover, plain_count, rival
from splendor_sim.games.duel.turn import STEPS
from splendor_sim.games.rules import has_room_to_reserve, lack, missing, on_offer, set_choice
from splendor_sim.games.state import BLIND, BUY, COLOUR_COUNT, PASS, RESERVE, TAKE
from splendor_sim.language.words.duel import TOKEN_WORTH_LIMIT
from splendor_sim.players.rule_list.duel import lines
from splendor_sim.players.rule_list.duel.features import is_collecting, off_board
from splendor_sim.players.rule_list.duel.memory import Block
from splendor_sim.players.rule_list.extras import permit_options
from splendor_sim.players.rule_list.interpreter.instructions import Formula
from splendor_sim.players.rule_list.interpreter.machine import evaluate
from splendor_sim.players.rule_list.interpreter.picking import (
    NOTHING,
    best_allowed,
    holds,
    whole_values,
)
from splendor_sim.players.rule_list.memory import Extras, Program, Rule
from splendor_sim.players.rule_list.planning import (
    RETURN_CHOICE,
    SHARED_CHOOSERS,
    SHARED_RULES,
    best_token,
    choose_or_decline,
    copy_cost,
    follow_rules,
    leave_open,
)
from splendor_sim.simd.kernels import kernel, routine, switch
from splendor_sim.simd.values import Lanes, Mask, flags, masked, small, some, where

(
    TOKEN_CHOICE,
    LINE_CHOICE,
    PRIVILEGE_CHOICE,
    REPLENISH_CHOICE,
    GOLD_CHOICE,
    CELL_CHOICE,
    JOKER_CHOICE,
    STEAL_CHOICE,
    ROYAL_CHOICE,
) = range(RETURN_CHOICE + 1, RETURN_CHOICE + 10)


@kernel
def within_reach(block: Block, slot: int) -> Mask:
    player, card = mover(block), block.cards[slot]
    privileges = masked(block.progress.step <= PRIVILEGE_STEP, player.privileges)
    near = (block.features.missing[slot] <= privileges) & may_own(player, card)
    return near & (off_board(block, player, card) == 0)


@kernel
def obtainable(block: Block, kind: int) -> Lanes:
    return block.supply[kind] + masked(block.progress.step <= REPLENISH_STEP, block.bag[kind])


@kernel
def best_take(block: Block, rule: Rule) -> Lanes:
    """Matches wherever there is a token to take. The line is chosen later, after any replenish."""
    any_token = flags(False)
    for kind in range(PLAIN):
        any_token |= obtainable(block, kind) > 0
    return where(any_token & holds(block, rule.when, 0), 0, NOTHING)


@routine
def make_plan(block: Block, program: Program, games: Mask) -> None:
    follow_rules(block, program, games)
    plan = block.plan
    copy_cost(block, where(plan.kind == BUY, plan.index, NOTHING), games, plan.buying)


@routine
def _best_cell(block: Block, formula: Formula, kinds: Lanes) -> Lanes:
    evaluate(block, formula)
    token = where(kinds == NOTHING, NOTHING, kinds + 1)
    for cell in range(CELLS):
        block.machine.allowed[cell] = block.board[cell] == token
    return best_allowed(block, formula)


@kernel
def choose_privilege(block: Block, program: Program, games: Mask) -> None:
    """Spends the privileges that a purchase needs, or else follows the `privilege` choice."""
    player, formula, cost = mover(block), program.choices[PRIVILEGE_CHOICE], block.plan.buying
    evaluate(block, formula)
    must_spend, spending = missing(cost, player) > 0, flags(False)
    wishes = whole_values(block, formula, PLAIN, 1)
    for kind in range(PLAIN):
        wished = is_collecting(block) & (wishes[kind] > 0)
        worth_it = where(must_spend, lack(cost, player, kind) > 0, wished) & (
            block.supply[kind] > 0
        )
        block.machine.allowed[kind] = worth_it
        spending |= worth_it
    block.machine.allowed[GOLD] = False
    cell = small(NOTHING)
    if some(games & spending):
        cell = _best_cell(block, program.choices[CELL_CHOICE], best_token(block, formula))
    choose_or_decline(block, games, cell)


@kernel
def _needs_a_line(block: Block) -> Mask:
    """Where the plan is to take tokens, or nothing was legal, and the board has none to take."""
    return (is_collecting(block) | (block.plan.kind == PASS)) & (plain_count(block.supply) == 0)


@kernel
def choose_replenish(block: Block, program: Program, games: Mask) -> None:
    formula = program.choices[REPLENISH_CHOICE]
    evaluate(block, formula)
    set_choice(block, games, where(holds(block, formula, 0) | _needs_a_line(block), TAKE, PASS), 0)


@kernel
def choose_action(block: Block, program: Program, games: Mask) -> None:
    plan = block.plan
    thwarted = games & (_needs_a_line(block) | (plan.kind == PASS))
    if some(thwarted):
        make_plan(block, program, thwarted)
    set_choice(block, games, plan.kind, plan.index)
    collecting = games & is_collecting(block)
    if some(collecting):
        set_choice(block, collecting, TAKE, _best_line(block, program))


@kernel
def _best_line(block: Block, program: Program) -> Lanes:
    features, token, line = (
        block.features,
        program.choices[TOKEN_CHOICE],
        program.choices[LINE_CHOICE],
    )
    for nth in range(LONGEST_LINE):
        features.taken_already = nth
        evaluate(block, token)
        worths = whole_values(block, token, PLAIN, TOKEN_WORTH_LIMIT)
        for kind in range(PLAIN):
            features.token_worths[kind].nth[nth] = worths[kind]
    features.taken_already = 0
    gift, overflow = line.weights[0], line.weights[1]
    in_range = lines.LOWEST_GIFT_WEIGHT <= gift <= lines.HIGHEST_GIFT_WEIGHT and overflow <= 0
    if line.is_usual and in_range:
        return lines.worthiest_line(block, gift, overflow)
    evaluate(block, line)
    lines.allow_full_lines(block)
    return best_allowed(block, line)


@kernel
def choose_gold(block: Block, program: Program, games: Mask) -> None:
    set_choice(block, games, TAKE, _best_cell(block, program.choices[GOLD_CHOICE], small(GOLD)))


@kernel
def choose_joker(block: Block, program: Program, games: Mask) -> None:
    formula = program.choices[JOKER_CHOICE]
    evaluate(block, formula)
    for kind in range(TOKENS):
        block.machine.allowed[kind] = (
            mover(block).bonus[kind] > 0 if kind < COLOUR_COUNT else flags(False)
        )
    set_choice(block, games, TAKE, best_token(block, formula))


@kernel
def choose_token_cell(block: Block, program: Program, games: Mask) -> None:
    set_choice(
        block, games, TAKE, _best_cell(block, program.choices[CELL_CHOICE], block.turn.colour)
    )


@kernel
def choose_steal(block: Block, program: Program, games: Mask) -> None:
    formula = program.choices[STEAL_CHOICE]
    evaluate(block, formula)
    for kind in range(TOKENS):
        block.machine.allowed[kind] = (rival(block).tokens[kind] > 0) & (kind < PLAIN)
    set_choice(block, games, TAKE, best_token(block, formula))


@kernel
def choose_royal(block: Block, program: Program, games: Mask) -> None:
    formula = program.choices[ROYAL_CHOICE]
    evaluate(block, formula)
    for royal in range(block.house.royals):
        block.machine.allowed[royal] = block.royal_waiting[royal]
    set_choice(block, games, TAKE, best_allowed(block, formula))


@kernel
def declining_corners(block: Block, extras: Extras) -> Mask:
    """Taking a line is never forbidden, so only a board with no line can corner a player."""
    bare = block.deciding & (plain_count(block.supply) == 0)
    if block.step != REPLENISH_STEP or not some(bare):
        return flags(False)
    permit_options(block, extras, extras.action_step)
    actions = block.house.option_lists[extras.action_step]
    can_act = would_reserve = flags(False)
    for number in range(actions.count):
        option, permitted = actions.options[number], block.machine.allowed[number]
        if option.kind == RESERVE:
            would_reserve |= permitted & on_offer(block, option.index)
        elif option.kind == BLIND:
            would_reserve |= permitted & (block.deck_sizes[option.index] > 0)
        elif option.kind != BUY:
            continue
        can_act |= permitted & (action_fault(block, option.kind, option.index) == 0)
    gold_helps = (block.bag[GOLD] > 0) & would_reserve & has_room_to_reserve(block)
    return bare & ~can_act & ((plain_count(block.bag) > 0) | gold_helps)


CHOOSERS = {
    **SHARED_CHOOSERS,
    "privilege": choose_privilege,
    "replenish": choose_replenish,
    "action": choose_action,
    "gold": choose_gold,
    "joker": choose_joker,
    "take_token": choose_token_cell,
    "steal": choose_steal,
    "royal": choose_royal,
}
KNOWN_RULES = SHARED_RULES | {"target_crowns", "target_colour_points", "starting_privileges"}
choose_option = switch(CHOOSERS.get(step.name, leave_open) for step in STEPS)
