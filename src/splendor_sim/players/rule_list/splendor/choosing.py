"""How a rule list makes Splendor's choices."""

from splendor_sim.games.splendor.rules import GEMS_TAKEN, PAIR_NEEDS, qualifies
from splendor_sim.games.splendor.state import TOKENS, Table
from splendor_sim.games.state import COLLECT, COLOURS, PAIR, TAKE, Program, Rule
from splendor_sim.players.rule_list.interpreter.machine import evaluate
from splendor_sim.players.rule_list.interpreter.picking import NOTHING, best_allowed, holds, rank
from splendor_sim.players.rule_list.planning import RETURN_CHOICE, follow_rules, set_choice
from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.values import Lanes, Mask, flags, small, some, where

TAKE_CHOICE, PAIR_CHOICE, NOBLE_CHOICE = range(RETURN_CHOICE + 1, RETURN_CHOICE + 4)


@kernel
def within_reach(table: Table, slot: int) -> Mask:
    return table.features.missing[slot] == 0


@kernel
def obtainable(table: Table, kind: int) -> Lanes:
    return table.supply[kind]


@kernel
def _best_three(table: Table) -> Lanes:
    """The bits of the highest-ranked colours that the bank has."""
    ranks, colours = table.machine.ranks, small(0)
    for colour in range(COLOURS):
        ranks[colour] = where(table.supply[colour] > 0, ranks[colour], NOTHING)
    for colour in range(COLOURS):
        above = small(0)
        for other in range(COLOURS):
            above += ranks[other] > ranks[colour]
        colours |= where((above < GEMS_TAKEN) & (ranks[colour] != NOTHING), 1 << colour, 0)
    return colours


@kernel
def best_take(table: Table, rule: Rule) -> Lanes:
    """Three colours must be taken, so those that fail `when` fill up what the others leave."""
    rank(table, rule.best, table.plan.ties)
    matched = flags(False)
    for colour in range(COLOURS):
        passes = holds(table, rule.when, colour)
        table.machine.ranks[colour] += where(passes, TOKENS, 0)
        matched |= passes & (table.supply[colour] > 0)
    return where(matched, _best_three(table), NOTHING)


@kernel
def make_plan(table: Table, program: Program, games: Mask) -> None:
    follow_rules(table, program, games)
    collecting = games & (table.plan.kind == COLLECT)
    if some(collecting):
        _plan_tokens(table, program, collecting)


@kernel
def _plan_tokens(table: Table, program: Program, games: Mask) -> None:
    plan, preference, pairs = table.plan, program.choices[TAKE_CHOICE], program.choices[PAIR_CHOICE]
    evaluate(table, preference)
    rank(table, preference, plan.ties)
    three = _best_three(table)
    evaluate(table, pairs)
    pair = highest = small(NOTHING)
    for colour in range(COLOURS):
        better = holds(table, pairs, colour) & (table.supply[colour] >= PAIR_NEEDS)
        better &= table.machine.ranks[colour] > highest
        highest = where(better, table.machine.ranks[colour], highest)
        pair = where(better, colour, pair)
    plan.kind = where(games, where(pair == NOTHING, TAKE, PAIR), plan.kind)
    plan.index = where(games, where(pair == NOTHING, three, pair), plan.index)


@kernel
def choose_action(table: Table, program: Program, games: Mask) -> None:
    set_choice(table, games, table.plan.kind, table.plan.index)


@kernel
def choose_noble(table: Table, program: Program, games: Mask) -> None:
    only = count = small(0)
    for slot in range(table.house.nobles):
        earned = qualifies(table.players[table.machine.seat], table.nobles[slot])
        table.machine.allowed[slot] = earned
        only, count = where(earned, slot, only), count + earned
    if some(games & (count > 1)):
        evaluate(table, program.choices[NOBLE_CHOICE])
        only = best_allowed(table, program.choices[NOBLE_CHOICE])
    set_choice(table, games, TAKE, only)
