"""The player that chooses at random: first a kind of move, then one of that kind."""

from splendor_sim.games import hooks
from splendor_sim.games.state import Table
from splendor_sim.players.rule_list.planning import roll, set_choice
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.values import Mask, small, where, words

GROUPS = 4
_SALTS_PER_CHOICE = 256
_GROUP_SALT, _OPTION_SALT = 254, 255


@routine
def find_faults(table: Table, step: int) -> None:
    menu = table.house.menus[step]
    for number in range(menu.count):
        option = menu.options[number]
        table.faults[number] = hooks.fault(step, table, option.kind, option.index)


@kernel
def choose_at_random(table: Table, step: int, games: Mask) -> None:
    menu, sizes = table.house.menus[step], table.machine.ranks
    find_faults(table, step)
    for group in range(GROUPS):
        sizes[group] = 0
    for number in range(menu.count):
        sizes[menu.options[number].group] += table.faults[number] == 0
    open_groups = small(0)
    for group in range(GROUPS):
        open_groups += sizes[group] != 0
    salt = (words(table.turn.choices) & 0xFF) * _SALTS_PER_CHOICE
    groups_to_skip = roll(table, salt + _GROUP_SALT, open_groups)
    chosen = size = small(0)
    for group in range(GROUPS):
        is_open = sizes[group] != 0
        here = is_open & (groups_to_skip == 0)
        chosen, size = where(here, group, chosen), where(here, sizes[group], size)
        groups_to_skip -= is_open
    # Counts above 127 wrap in a lane, and are still right as unsigned bytes.
    to_skip = roll(table, salt + _OPTION_SALT, words(size) & 0xFF)
    for number in range(menu.count):
        option = menu.options[number]
        candidate = games & (table.faults[number] == 0) & (chosen == option.group)
        set_choice(table, candidate & (to_skip == 0), option.kind, option.index)
        to_skip -= candidate
