"""Chooses at random: first a sort of move, then a move of that sort.

Otherwise Duel's 145 lines would drown the few cards that can be bought.
"""

from splendor_sim.games.decks import roll
from splendor_sim.games.rules import find_faults, set_choice
from splendor_sim.games.state import Block
from splendor_sim.simd.kernels import routine
from splendor_sim.simd.layout import Array, Layout, array
from splendor_sim.simd.values import Lanes, small, where, words

GROUPS = 4
_SALTS_PER_CHOICE = 256
_GROUP_SALT, _OPTION_SALT = 254, 255


class GroupSizes(Layout):
    sizes: Array[Lanes] = array(GROUPS)
    """The legal options of each group."""


@routine
def choose(block: Block, scratch: GroupSizes) -> None:
    listed, sizes, games = block.house.option_lists[block.step], scratch.sizes, block.deciding
    if listed.count == 0:
        return
    find_faults(block, block.step)
    for group in range(GROUPS):
        sizes[group] = 0
    for number in range(listed.count):
        sizes[listed.options[number].group] += block.faults[number] == 0
    open_groups = small(0)
    for group in range(GROUPS):
        open_groups += sizes[group] != 0
    salt = (words(block.turn.choices) & 0xFF) * _SALTS_PER_CHOICE
    groups_to_skip = roll(block, salt + _GROUP_SALT, open_groups)
    chosen = size = small(0)
    for group in range(GROUPS):
        is_open = sizes[group] != 0
        here = is_open & (groups_to_skip == 0)
        chosen, size = where(here, group, chosen), where(here, sizes[group], size)
        groups_to_skip -= is_open
    # Counts above 127 wrap in a lane, and are still right as unsigned bytes.
    to_skip = roll(block, salt + _OPTION_SALT, words(size) & 0xFF)
    for number in range(listed.count):
        option = listed.options[number]
        candidate = games & (block.faults[number] == 0) & (chosen == option.group)
        set_choice(block, candidate & (to_skip == 0), option.kind, option.index)
        to_skip -= candidate


ENTRIES = (choose,)
