"""Loads the extra library, and fills in its settings for one strategy."""

from collections.abc import Iterable

from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.state import TAKE
from splendor_sim.players.rule_list.extras import entries
from splendor_sim.players.rule_list.extras.aims import past_aims
from splendor_sim.players.rule_list.extras.memory import Extras
from splendor_sim.players.rule_list.memory import FIRST_EXTRA_KERNEL
from splendor_sim.players.rule_list.program import RULE_KINDS, Compiled, kernel_numbers
from splendor_sim.simd import layout, library
from splendor_sim.simd.layout import Numbers


def extra_library(game: str) -> library.Library:
    ruleset, folder = ruleset_of(game), f"splendor_sim.players.rule_list.{game}"
    modules = entries.__name__, ruleset.kernels, f"{folder}.kernels", f"{folder}.extras"
    return library.load(modules, f"the rarer words of {ruleset.title}")


def needs_extras(program: Compiled, game: str) -> bool:
    has_early_choices = ruleset_of(game).step("action") > entries.FIRST_CHOICE
    return has_extra_kernel(program.kernels, game) or (has_early_choices and bool(program.forbids))


def has_extra_kernel(kernels: Iterable[str], game: str) -> bool:
    return any(kernel_numbers(game)[name] >= FIRST_EXTRA_KERNEL for name in kernels)


def extras_for(program: Compiled, game: str, rule_lists: library.Library) -> Numbers:
    """It points into `program`, which must stay alive."""
    ruleset, extras = ruleset_of(game), layout.allocate(Extras)
    action = ruleset.step("action")
    extras["choose"], extras["judge"] = rule_lists.address("choose"), rule_lists.address("judge")
    extras["program"], extras["action_step"] = program.program.ctypes.data, action
    extras["features"] = extra_library(game).address("features")
    extras["remembers_aims"] = past_aims.__name__ in program.kernels
    extras["forbid_count"] = len(program.forbids)
    for nth, (do, formula) in enumerate(program.forbids.items()):
        step, kind = (action, RULE_KINDS[do]) if do in RULE_KINDS else (ruleset.step(do), TAKE)
        extras["forbids"][0, nth] = step, kind, formula.ctypes.data
        extras["forbidden_steps"] |= 1 << step
        if step == action and ruleset.steps[action - 1].name == "replenish":
            # A replenish can be the only way round a forbidden action.
            extras["forbidden_steps"] |= 1 << action - 1
    return extras
