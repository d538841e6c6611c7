"""How a rule list makes Duel's choices."""

from splendor_sim.games.duel.board import CELLS
from splendor_sim.games.duel.rules import may_own
from splendor_sim.games.duel.state import (
    GOLD,
    LONGEST_LINE,
    PLAIN,
    PRIVILEGE_STEP,
    REPLENISH_STEP,
    TOKENS,
    Table,
)
from splendor_sim.games.duel.tokens import mover, plain_count, rival
from splendor_sim.games.rules import lack, missing
from splendor_sim.games.state import BUY, COLOURS, PASS, TAKE, Program, Rule
from splendor_sim.players.rule_list.duel import lines
from splendor_sim.players.rule_list.duel.features import is_collecting, off_board
from splendor_sim.players.rule_list.interpreter.instructions import Formula
from splendor_sim.players.rule_list.interpreter.machine import evaluate
from splendor_sim.players.rule_list.interpreter.picking import (
    NOTHING,
    best_allowed,
    holds,
    whole_value,
)
from splendor_sim.players.rule_list.planning import (
    RETURN_CHOICE,
    best_token,
    choose_or_decline,
    copy_cost,
    follow_rules,
    set_choice,
)
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.values import Lanes, Mask, flags, small, some, where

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
TOKEN_WORTH_LIMIT = 40
"""Three such tokens still fit in a lane."""


@kernel
def within_reach(table: Table, slot: int) -> Mask:
    player, card = mover(table), table.cards[slot]
    privileges = where(table.progress.step <= PRIVILEGE_STEP, player.privileges, 0)
    near = (table.features.missing[slot] <= privileges) & may_own(player, card)
    return near & (off_board(table, player, card) == 0)


@kernel
def obtainable(table: Table, kind: int) -> Lanes:
    return table.supply[kind] + where(table.progress.step <= REPLENISH_STEP, table.bag[kind], 0)


@kernel
def best_take(table: Table, rule: Rule) -> Lanes:
    """The line itself is chosen later, once the board is as it will be."""
    any_token = flags(False)
    for kind in range(PLAIN):
        any_token |= obtainable(table, kind) > 0
    return where(any_token & holds(table, rule.when, 0), 0, NOTHING)


@routine
def make_plan(table: Table, program: Program, games: Mask) -> None:
    follow_rules(table, program, games)
    plan = table.plan
    copy_cost(table, where(plan.kind == BUY, plan.index, NOTHING), games, plan.buying)


@routine
def _best_cell(table: Table, formula: Formula, kinds: Lanes) -> Lanes:
    evaluate(table, formula)
    for cell in range(CELLS):
        table.machine.allowed[cell] = (table.board[cell] == kinds + 1) & (kinds != NOTHING)
    return best_allowed(table, formula)


@kernel
def choose_privilege(table: Table, program: Program, games: Mask) -> None:
    """A purchase gets the privileges that it needs. Otherwise the `privilege` choice decides."""
    player, formula, cost = mover(table), program.choices[PRIVILEGE_CHOICE], table.plan.buying
    evaluate(table, formula)
    must_spend, spending = missing(cost, player) > 0, flags(False)
    for kind in range(PLAIN):
        wished = is_collecting(table) & (whole_value(table, formula, kind, 1) > 0)
        worth_it = where(must_spend, lack(cost, player, kind) > 0, wished) & (
            table.supply[kind] > 0
        )
        table.machine.allowed[kind] = worth_it
        spending |= worth_it
    table.machine.allowed[GOLD] = False
    cell = small(NOTHING)
    if some(games & spending):
        cell = _best_cell(table, program.choices[CELL_CHOICE], best_token(table, formula))
    choose_or_decline(table, games, cell)


@kernel
def _needs_a_line(table: Table) -> Mask:
    """The plan is to take tokens, or nothing was legal, and the board has none to take."""
    return (is_collecting(table) | (table.plan.kind == PASS)) & (plain_count(table.supply) == 0)


@kernel
def choose_replenish(table: Table, program: Program, games: Mask) -> None:
    formula = program.choices[REPLENISH_CHOICE]
    evaluate(table, formula)
    set_choice(table, games, where(holds(table, formula, 0) | _needs_a_line(table), TAKE, PASS), 0)


@kernel
def choose_action(table: Table, program: Program, games: Mask) -> None:
    plan = table.plan
    thwarted = games & (_needs_a_line(table) | (plan.kind == PASS))
    if some(thwarted):
        make_plan(table, program, thwarted)
    set_choice(table, games, plan.kind, plan.index)
    collecting = games & is_collecting(table)
    if some(collecting):
        set_choice(table, collecting, TAKE, _best_line(table, program))


@kernel
def _best_line(table: Table, program: Program) -> Lanes:
    features, token, line = (
        table.features,
        program.choices[TOKEN_CHOICE],
        program.choices[LINE_CHOICE],
    )
    for nth in range(LONGEST_LINE):
        features.taken_already = nth
        evaluate(table, token)
        for kind in range(PLAIN):
            features.token_worths[kind].nth[nth] = whole_value(
                table, token, kind, TOKEN_WORTH_LIMIT
            )
    features.taken_already = 0
    if line.is_usual:
        return lines.worthiest_line(table, line.weight)
    evaluate(table, line)
    lines.allow_full_lines(table)
    return best_allowed(table, line)


@kernel
def choose_gold(table: Table, program: Program, games: Mask) -> None:
    set_choice(table, games, TAKE, _best_cell(table, program.choices[GOLD_CHOICE], small(GOLD)))


@kernel
def choose_joker(table: Table, program: Program, games: Mask) -> None:
    formula = program.choices[JOKER_CHOICE]
    evaluate(table, formula)
    for kind in range(TOKENS):
        table.machine.allowed[kind] = (
            mover(table).bonus[kind] > 0 if kind < COLOURS else flags(False)
        )
    set_choice(table, games, TAKE, best_token(table, formula))


@kernel
def choose_token_cell(table: Table, program: Program, games: Mask) -> None:
    set_choice(
        table, games, TAKE, _best_cell(table, program.choices[CELL_CHOICE], table.turn.colour)
    )


@kernel
def choose_steal(table: Table, program: Program, games: Mask) -> None:
    formula = program.choices[STEAL_CHOICE]
    evaluate(table, formula)
    for kind in range(TOKENS):
        table.machine.allowed[kind] = (rival(table).tokens[kind] > 0) & (kind < PLAIN)
    set_choice(table, games, TAKE, best_token(table, formula))


@kernel
def choose_royal(table: Table, program: Program, games: Mask) -> None:
    formula = program.choices[ROYAL_CHOICE]
    evaluate(table, formula)
    for royal in range(table.house.royals):
        table.machine.allowed[royal] = table.royal_waiting[royal]
    set_choice(table, games, TAKE, best_allowed(table, formula))
