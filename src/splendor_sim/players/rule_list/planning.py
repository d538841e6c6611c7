"""Following a rule list: the first rule that matches a legal move decides the plan."""

from splendor_sim.games import hooks
from splendor_sim.games.rules import (
    gather,
    gold,
    lack,
    mover,
    need,
    on_offer,
    total,
)
from splendor_sim.games.state import (
    AIM,
    BUY,
    CARD_SCOPE,
    COLLECT,
    COLOURS,
    COST_ROW,
    LEVELS,
    MARKET,
    NO_RULE,
    PASS,
    RESERVE,
    TAKE,
    Program,
    Rule,
    Table,
)
from splendor_sim.players.rule_list.interpreter.instructions import Formula
from splendor_sim.players.rule_list.interpreter.machine import evaluate, rows_of
from splendor_sim.players.rule_list.interpreter.picking import NOTHING, best_of, holds, rank
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array
from splendor_sim.simd.streams import lanes_below
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    Operand,
    excess,
    flags,
    masked,
    small,
    some,
    where,
    words,
)

KEEP_CHOICE, RETURN_CHOICE = range(2)
"""The choices that every game's vocabulary begins with."""
TIES_SALT = 0


@kernel
def roll(table: Table, salt: Operand, limit: Operand) -> Lanes:
    """A random number below `limit` for this move and salt. Decks use the counts of move 0."""
    counts = words(table.progress.moves) * 0x10000 + salt
    return small(lanes_below(table.key, counts, limit))


@kernel
def follow_rules(table: Table, program: Program, games: Mask) -> None:
    """Sets the plan, and the target: the card of the first `collect` rule that has one."""
    plan = table.plan
    _begin(table, games)
    undecided = without_target = games
    for number in range(program.rule_count):
        still_open = undecided | without_target
        if not some(still_open):
            break
        rule = program.rules[number]
        evaluate(table, rule.when)
        evaluate(table, rule.best)
        best = hooks.best_take(table, rule) if rule.kind == TAKE else _best_card(table, rule)
        matched = best != NOTHING
        if rule.kind == AIM:
            _aim(table, number, best, matched & still_open & (plan.aim_rule == NO_RULE))
            continue
        if rule.kind == COLLECT:
            _target(table, program, rule, best, matched & still_open)
            without_target &= ~matched
            matched &= _collecting_helps(table)
        matched &= undecided
        plan.kind = where(matched, rule.kind, plan.kind)
        plan.index = where(matched, best, plan.index)
        plan.rule = where(matched, number, plan.rule)
        undecided &= ~matched
        if rule.kind == BUY and table.house.has_privileges:
            _leave_out(table, matched, best)


@kernel
def _begin(table: Table, games: Mask) -> None:
    plan = table.plan
    plan.kind = where(games, PASS, plan.kind)
    plan.index = where(games, 0, plan.index)
    plan.rule = where(games, NO_RULE, plan.rule)
    plan.aim_rule = where(games, NO_RULE, plan.aim_rule)
    plan.aim_slot = where(games, NOTHING, plan.aim_slot)
    for kind in range(len(plan.target)):
        plan.target[kind] = masked(~games, plan.target[kind])
        plan.runner_up[kind] = masked(~games, plan.runner_up[kind])
        plan.aim[kind] = masked(~games, plan.aim[kind])
    _shuffle_ties(table, games)
    price_cards(table)


@kernel
def _shuffle_ties(table: Table, games: Mask) -> None:
    """A random order of the colours, by inserting each at a random place among those before."""
    ties, order = table.plan.ties, table.machine.ranks
    digits = roll(table, TIES_SALT, 120)
    for colour in range(COLOURS):
        rest = digits // (colour + 1)
        place = digits - rest * (colour + 1)
        for earlier in range(colour):
            order[earlier] += order[earlier] >= place
        order[colour], digits = place, rest
    for kind in range(len(ties)):
        ties[kind] = where(games, order[kind], ties[kind]) if kind < COLOURS else small(-kind)


@kernel
def price_cards(table: Table) -> None:
    player, features = mover(table), table.features
    for slot in range(table.machine.rows[CARD_SCOPE]):
        cost = table.cards[slot].cost
        price = short = small(0)
        for kind in range(len(cost)):
            price += need(cost, player, kind)
            short += lack(cost, player, kind)
        features.price[slot] = price
        short = excess(short, gold(player))
        features.missing[slot] = short
        offered = on_offer(table, slot)
        table.offered[slot] = offered
        table.affordable[slot] = offered & hooks.within_reach(table, slot)
        table.unaffordable[slot] = offered & (short > 0)


@kernel
def _best_card(table: Table, rule: Rule) -> Lanes:
    count, when = table.machine.rows[CARD_SCOPE], rows_of(table, rule.when.value)
    if rule.kind == BUY:
        return best_of(table, rule.best, table.affordable, when, count)
    if rule.kind == COLLECT:
        return best_of(table, rule.best, table.unaffordable, when, count)
    if rule.kind == AIM:
        return best_of(table, rule.best, table.offered, when, count)
    if rule.kind == RESERVE:
        best = best_of(table, rule.best, table.offered, when, MARKET)
    else:
        for level in range(LEVELS):
            table.marked[level] = table.deck_sizes[level] > 0
        best = best_of(table, rule.best, table.marked, when, LEVELS)
    return where(hooks.may_reserve(table), best, NOTHING)


@routine
def copy_cost(table: Table, slots: Lanes, games: Mask, cost: Array[Lanes]) -> None:
    values = gather(table, slots, COST_ROW)
    for kind in range(len(cost)):
        cost[kind] = where(games, values[kind], cost[kind])


@kernel
def _aim(table: Table, number: int, best: Lanes, games: Mask) -> None:
    plan = table.plan
    plan.aim_rule = where(games, number, plan.aim_rule)
    plan.aim_slot = where(games, best, plan.aim_slot)
    copy_cost(table, best, games, plan.aim)


@kernel
def _target(table: Table, program: Program, rule: Rule, best: Lanes, games: Mask) -> None:
    copy_cost(table, best, games, table.plan.target)
    if program.uses_runner_up:
        count, when = table.machine.rows[CARD_SCOPE], rows_of(table, rule.when.value)
        for slot in range(count):
            table.marked[slot] = table.unaffordable[slot] & (best != slot)
        second = best_of(table, rule.best, table.marked, when, count)
        copy_cost(table, second, games, table.plan.runner_up)


@kernel
def _leave_out(table: Table, games: Mask, slots: Lanes) -> None:
    """A card about to be bought with the help of privileges is no target."""
    for slot in range(table.machine.rows[CARD_SCOPE]):
        table.unaffordable[slot] &= ~(games & (slots == slot))


@kernel
def _collecting_helps(table: Table) -> Mask:
    """With a full hand, only trading a spare token for one that the target needs is progress."""
    player, target = mover(table), table.plan.target
    any_token = useful = spare = flags(False)
    for kind in range(len(target)):
        there = hooks.obtainable(table, kind) > 0
        any_token |= there
        useful |= there & (lack(target, player, kind) > 0)
        spare |= player.tokens[kind] > need(target, player, kind)
    return (any_token & (total(player.tokens) < table.house.token_limit)) | (useful & spare)


@kernel
def set_choice(table: Table, games: Mask, kind: Operand, index: Operand) -> None:
    table.progress.kind = where(games, kind, table.progress.kind)
    table.progress.index = where(games, index, table.progress.index)


@kernel
def choose_or_decline(table: Table, games: Mask, index: Lanes) -> None:
    declined = index == NOTHING
    set_choice(table, games, where(declined, PASS, TAKE), where(declined, 0, index))


@routine
def best_token(table: Table, formula: Formula) -> Lanes:
    """The best kind of token that `machine.allowed` marks, or NOTHING. Ties break at random."""
    rank(table, formula, table.plan.ties)
    best = highest = small(NOTHING)
    for kind in range(len(table.plan.ties)):
        better = table.machine.allowed[kind] & (table.machine.ranks[kind] > highest)
        highest = where(better, table.machine.ranks[kind], highest)
        best = where(better, kind, best)
    return best


@kernel
def choose_nothing(table: Table, program: Program, games: Mask) -> None:
    pass


@kernel
def choose_keep(table: Table, program: Program, games: Mask) -> None:
    formula, paid = program.choices[KEEP_CHOICE], table.turn.paid
    evaluate(table, formula)
    keeping = flags(False)
    for kind in range(len(paid)):
        worth_gold = (paid[kind] > 0) & holds(table, formula, kind) & (kind < len(paid) - 1)
        table.machine.allowed[kind] = worth_gold
        keeping |= worth_gold
    choose_or_decline(table, games, best_token(table, formula) if some(keeping) else small(NOTHING))


@kernel
def choose_return(table: Table, program: Program, games: Mask) -> None:
    formula, tokens = program.choices[RETURN_CHOICE], mover(table).tokens
    evaluate(table, formula)
    for kind in range(len(tokens)):
        table.machine.allowed[kind] = tokens[kind] > 0
    set_choice(table, games, TAKE, best_token(table, formula))
