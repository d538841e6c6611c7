"""Following a rule list: the first rule that matches a legal move decides the plan."""

from splendor_sim.games import hooks as game_hooks
from splendor_sim.games.decks import roll
from splendor_sim.games.rules import (
    gather,
    gold_towards,
    lack,
    missing,
    mover,
    need,
    on_offer,
    price,
    set_choice,
    total,
)
from splendor_sim.games.state import (
    BLIND,
    BUY,
    COLOUR_COUNT,
    COST_ROW,
    PASS,
    RESERVE,
    TAKE,
)
from splendor_sim.players.rule_list import hooks
from splendor_sim.players.rule_list.interpreter.instructions import Formula
from splendor_sim.players.rule_list.interpreter.machine import evaluate
from splendor_sim.players.rule_list.interpreter.picking import (
    NOTHING,
    best_of,
    best_with_ties,
    holds,
)
from splendor_sim.players.rule_list.memory import (
    AIM,
    COLLECT,
    NO_RULE,
    SECOND_AIM,
    Block,
    Program,
    Rule,
)
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    flags,
    masked,
    small,
    some,
    where,
)

KEEP_CHOICE, RETURN_CHOICE = range(2)
"""The choices that every game's vocabulary begins with."""
TIES_SALT = 0
SHARED_RULES = frozenset(
    {
        "max_turns",
        "reserve_limit",
        "starting_gems",
        "starting_points",
        "target_points",
        "token_limit",
    }
)
"""The house rules that these kernels are known to obey. Each game adds its own, in `KNOWN_RULES`.

For speed a rule list does not ask the rules what is legal. Under any other house rule, the engine
checks each of its choices.
"""


@kernel
def follow_rules(block: Block, program: Program, games: Mask) -> None:
    """Tries the rules in order, and sets the plan by the first that matches a legal move.

    It also sets the target, which is the card of the first `collect` rule that has one.
    """
    plan = block.plan
    _begin(block, games)
    undecided = without_target = games
    for number in range(program.rule_count):
        still_open = undecided | without_target
        if not some(still_open):
            break
        rule = program.rules[number]
        evaluate(block, rule.when)
        evaluate(block, rule.best)
        best = _best_match(block, rule, still_open)
        matched = best != NOTHING
        if not some(matched & still_open):
            continue
        if rule.kind == AIM:
            _aim(block, number, best, matched & still_open & (plan.aim_rule == NO_RULE))
            continue
        if rule.kind == SECOND_AIM:
            unset = plan.second_aim_rule == NO_RULE
            _second_aim(block, number, best, matched & still_open & unset)
            continue
        if rule.kind == COLLECT:
            _target(block, program, rule, best, matched & still_open)
            without_target &= ~matched
            matched &= _collecting_helps(block)
        matched &= undecided
        plan.kind = where(matched, rule.kind, plan.kind)
        plan.index = where(matched, best, plan.index)
        plan.rule = where(matched, number, plan.rule)
        undecided &= ~matched
        if rule.kind == BUY and block.constants.has_privileges:
            _leave_out(block, matched, best)


@kernel
def _begin(block: Block, games: Mask) -> None:
    plan = block.plan
    plan.kind = where(games, PASS, plan.kind)
    plan.index = where(games, 0, plan.index)
    plan.rule = where(games, NO_RULE, plan.rule)
    plan.aim_rule = where(games, NO_RULE, plan.aim_rule)
    plan.aim_slot = where(games, NOTHING, plan.aim_slot)
    for kind in range(len(plan.target)):
        plan.target[kind] = masked(~games, plan.target[kind])
        plan.runner_up[kind] = masked(~games, plan.runner_up[kind])
        plan.aim[kind] = masked(~games, plan.aim[kind])
    if some(games & (plan.second_aim_rule != NO_RULE)):
        plan.second_aim_rule = where(games, NO_RULE, plan.second_aim_rule)
        plan.second_aim_slot = where(games, NOTHING, plan.second_aim_slot)
        for kind in range(len(plan.second_aim)):
            plan.second_aim[kind] = masked(~games, plan.second_aim[kind])
    _shuffle_ties(block, games)
    price_cards(block)


@kernel
def _shuffle_ties(block: Block, games: Mask) -> None:
    """Draws the order of colours that breaks this turn's ties.

    Each colour is inserted at a random place among those before it.
    """
    ties, order = block.plan.ties, block.machine.ranks
    digits = roll(block, TIES_SALT, 120)
    for colour in range(COLOUR_COUNT):
        rest = digits // (colour + 1)
        place = digits - rest * (colour + 1)
        for earlier in range(colour):
            order[earlier] += order[earlier] >= place
        order[colour], digits = place, rest
    for kind in range(len(ties)):
        ties[kind] = where(games, order[kind], ties[kind]) if kind < COLOUR_COUNT else small(-kind)


@kernel
def price_cards(block: Block) -> None:
    """Works out what each card on offer costs the mover, and which could be bought or collected
    for.
    """
    player, features = mover(block), block.features
    for slot in range(block.slots):
        card = block.cards[slot]
        short, in_cards = missing(card.cost, player), hooks.cards_as_tokens(player, card)
        features.gold_spent[slot] = gold_towards(card.cost, player)
        features.price[slot] = price(card.cost, player) + in_cards[0]
        features.missing[slot] = short + in_cards[1]
        offered = on_offer(block, slot)
        block.offered[slot] = offered
        block.affordable[slot] = offered & hooks.within_reach(block, slot)
        block.unaffordable[slot] = offered & (short != 0) & (in_cards[1] == 0)


@kernel
def _best_match(block: Block, rule: Rule, games: Mask) -> Lanes:
    """The best legal move that meets the rule's condition, or NOTHING."""
    if rule.kind == TAKE:
        return hooks.best_take(block, rule)
    legal, count = block.offered, block.slots
    if rule.kind == BUY:
        legal = block.affordable
    elif rule.kind == COLLECT:
        legal = block.unaffordable
    elif rule.kind == SECOND_AIM:
        legal = _all_but(block, block.offered, block.plan.aim_slot)
    elif rule.kind == RESERVE:
        count, games = block.house.market, games & game_hooks.may_reserve(block)
    elif rule.kind == BLIND:
        legal, count = block.marked, len(block.deck_sizes)
        games &= game_hooks.may_reserve(block)
        for deck in range(count):
            legal[deck] = block.deck_sizes[deck] > 0
    return _best_meeting(block, rule, legal, count, games)


@kernel
def _all_but(block: Block, cards: Array[Mask], slots: Lanes) -> Array[Mask]:
    for slot in range(block.slots):
        block.marked[slot] = cards[slot] & (slots != block.house.counting[slot])
    return block.marked


@routine
def _best_meeting(block: Block, rule: Rule, legal: Array[Mask], count: int, games: Mask) -> Lanes:
    """The best legal row that meets the rule's condition, or NOTHING, as outside `games`."""
    if rule.when.value.step == 0:
        games &= holds(block, rule.when, 0)
    else:
        found = flags(False)
        for row in range(count):
            block.marked[row] = candidate = legal[row] & holds(block, rule.when, row)
            found |= candidate
        legal, games = block.marked, games & found
    if not some(games):
        return small(NOTHING)
    return where(games, best_of(block, rule.best, legal, count), NOTHING)


@routine
def copy_cost(block: Block, slots: Lanes, games: Mask, cost: Array[Lanes]) -> None:
    values = gather(block, slots, COST_ROW)
    for kind in range(len(cost)):
        cost[kind] = where(games, values[kind], cost[kind])


@kernel
def _aim(block: Block, number: int, best: Lanes, games: Mask) -> None:
    plan = block.plan
    plan.aim_rule = where(games, number, plan.aim_rule)
    plan.aim_slot = where(games, best, plan.aim_slot)
    copy_cost(block, best, games, plan.aim)


@kernel
def _second_aim(block: Block, number: int, best: Lanes, games: Mask) -> None:
    plan = block.plan
    plan.second_aim_rule = where(games, number, plan.second_aim_rule)
    plan.second_aim_slot = where(games, best, plan.second_aim_slot)
    copy_cost(block, best, games, plan.second_aim)


@kernel
def _target(block: Block, program: Program, rule: Rule, best: Lanes, games: Mask) -> None:
    copy_cost(block, best, games, block.plan.target)
    if program.uses_runner_up:
        others = _all_but(block, block.unaffordable, best)
        second = _best_meeting(block, rule, others, block.slots, games)
        copy_cost(block, second, games, block.plan.runner_up)


@kernel
def _leave_out(block: Block, games: Mask, slots: Lanes) -> None:
    """Keeps a card that is about to be bought with privileges from being the target too."""
    leaving = where(games, slots, NOTHING)
    for slot in range(block.slots):
        block.unaffordable[slot] &= ~(leaving == block.house.counting[slot])


@kernel
def _collecting_helps(block: Block) -> Mask:
    """Where taking tokens would be progress.

    With a full hand, only trading a spare token for one that the target needs is.
    """
    player, target = mover(block), block.plan.target
    any_token = useful = spare = flags(False)
    for kind in range(len(target)):
        there = hooks.obtainable(block, kind) > 0
        any_token |= there
        useful |= there & (lack(target, player, kind) > 0)
        spare |= player.tokens[kind] > need(target, player, kind)
    return (any_token & (total(player.tokens) < block.house.token_limit)) | (useful & spare)


@kernel
def choose_or_decline(block: Block, games: Mask, index: Lanes) -> None:
    declined = index == NOTHING
    set_choice(block, games, where(declined, PASS, TAKE), where(declined, 0, index))


@kernel
def best_token(block: Block, formula: Formula) -> Lanes:
    """The best kind of token that `machine.allowed` marks, or NOTHING. Ties break at random."""
    return best_with_ties(block, formula, block.plan.ties)


@kernel
def forget_plan(block: Block, program: Program, games: Mask) -> None:
    block.plan.stale |= games


@kernel
def leave_open(block: Block, program: Program, games: Mask) -> None:
    """Chooses nothing, at a step that rule lists do not know. The engine then takes its default."""
    set_choice(block, games, NOTHING, 0)


@kernel
def choose_keep(block: Block, program: Program, games: Mask) -> None:
    formula, paid = program.choices[KEEP_CHOICE], block.turn.paid
    evaluate(block, formula)
    keeping = flags(False)
    for kind in range(len(paid)):
        worth_gold = (paid[kind] > 0) & holds(block, formula, kind) & (kind < len(paid) - 1)
        block.machine.allowed[kind] = worth_gold
        keeping |= worth_gold
    choose_or_decline(block, games, best_token(block, formula) if some(keeping) else small(NOTHING))


@kernel
def choose_return(block: Block, program: Program, games: Mask) -> None:
    formula, tokens = program.choices[RETURN_CHOICE], mover(block).tokens
    evaluate(block, formula)
    for kind in range(len(tokens)):
        block.machine.allowed[kind] = tokens[kind] > 0
    set_choice(block, games, TAKE, best_token(block, formula))


SHARED_CHOOSERS = {"start": forget_plan, "keep": choose_keep, "return": choose_return}
"""The kernel that chooses at each step that every game has."""
