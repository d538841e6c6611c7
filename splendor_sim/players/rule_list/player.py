"""Seats a rule list, and lets the players that build on one use its features and overrule it."""

import functools
from collections.abc import Collection, Iterable

import numpy as np

from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.engine.seats import CompiledPlayer, Extension
from splendor_sim.games.columns import column
from splendor_sim.games.ruleset import Ruleset, ruleset_of
from splendor_sim.games.state import MOST_DECKS, TAKE
from splendor_sim.language.model import AIMS, Strategy
from splendor_sim.language.vocabulary import vocabulary_of
from splendor_sim.players.rule_list import entries, extras, features
from splendor_sim.players.rule_list.extra_features import past_aims
from splendor_sim.players.rule_list.memory import FIRST_EXTRA_KERNEL, NO_RULE, Extras
from splendor_sim.players.rule_list.program import (
    RULE_KINDS,
    Compiled,
    block_type,
    compiled,
    kernel_numbers,
)
from splendor_sim.simd import layout, library
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import LEVELS
from splendor_sim.variants.variant import Variant

AIM_COLUMNS = {do: f"{do}_rule" for do in AIMS}
"""The column of the turn log that names the rule which set each aim."""
RULE_COLUMNS = tuple(
    column(name, f"plan.{name}", nullable=True) for name in ("rule", *AIM_COLUMNS.values())
)


def rule_list_player(strategy: Strategy, variant: Variant) -> CompiledPlayer:
    """Compiles a rule list for a variant, ready to be seated."""
    ruleset, program = ruleset_of(variant), compiled(strategy, variant)
    chooser, settings = rule_list_library(ruleset), program.program
    if needs_extras(program, ruleset):
        chooser, settings = extra_library(ruleset), extras_for(program, ruleset)
    return CompiledPlayer(
        chooser.address("choose"),
        settings,
        program,
        extension(ruleset),
        _overrule,
        expect=program.native.expect,
        checked_steps=_checked_steps(variant, ruleset),
        hide_memory=_hide_aims,
        is_movable=True,
    )


def compute_features(batch: Batch, seat: int, kernels: Collection[str] = ()) -> None:
    """Computes a seat's prices, and the features of these kernels."""
    ruleset, request = batch.engine.ruleset, layout.allocate(entries.FeatureRequest)
    bits = sum(1 << kernel_numbers(ruleset)[name] for name in set(kernels))
    if _has_extra_kernel(kernels, ruleset):
        batch.field("extra_call.entry")[:] = extra_library(ruleset).address("features")
    request[0] = len(batch.blocks), seat, bits
    rule_list_library(ruleset).function("features")(batch.blocks.ctypes.data, request.ctypes.data)


def _checked_steps(variant: Variant, ruleset: Ruleset) -> frozenset[int]:
    """The steps at which a rule list cannot be trusted to choose legally."""
    own = ruleset.module("players.rule_list.{}.choosing")
    knows_the_rules = dict(variant.changed_rules).keys() <= own.KNOWN_RULES
    return frozenset(
        number
        for number, step in enumerate(ruleset.steps)
        if step.options(variant) and not (knows_the_rules and step.name in own.CHOOSERS)
    )


def _hide_aims(batch: Batch, lanes: Numbers, viewer: int) -> None:
    """Clears what the other seats remember: an aim is private, and may be a blind card."""
    for seat in set(range(batch.engine.variant.players)) - {viewer}:
        for aim in AIMS:
            batch.write(f"plan.remembered.{seat}.{aim}", lanes, 0)


def _overrule(batch: Batch, decision: Decision) -> None:
    action = batch.engine.ruleset.step("action")
    if decision.step < action:
        batch.write("plan.stale", decision.lanes, -1)
    elif decision.step == action:
        batch.write("plan.rule", decision.lanes, NO_RULE)


def rule_list_recipes(strategy: Strategy, variant: Variant) -> list[library.Recipe]:
    """The libraries that a rule list needs."""
    ruleset = ruleset_of(variant)
    is_rare = needs_extras(compiled(strategy, variant), ruleset)
    return [_common_recipe(ruleset), *([_extra_recipe(ruleset)] if is_rare else [])]


def _recipe(entry_module: str, ruleset: Ruleset, title: str) -> library.Recipe:
    own = (
        f"{__package__}.{folder}.{module}"
        for folder in ruleset.folders
        for module in ("features", "choosing")
    )
    modules = entry_module, *ruleset.kernels, features.__name__, *own
    return library.Recipe(modules, f"{title} of {ruleset.title}")


def _common_recipe(ruleset: Ruleset) -> library.Recipe:
    return _recipe(entries.__name__, ruleset, "the rule lists")


def _extra_recipe(ruleset: Ruleset) -> library.Recipe:
    return _recipe(extras.__name__, ruleset, "the rarer words")


def rule_list_library(ruleset: Ruleset) -> library.Library:
    return library.load(*_common_recipe(ruleset))


def extra_library(ruleset: Ruleset) -> library.Library:
    return library.load(*_extra_recipe(ruleset))


@functools.cache
def extension(ruleset: Ruleset) -> Extension:
    """What a rule list needs a block to have besides the game."""
    return Extension(block_type(ruleset), _fill_constants, RULE_COLUMNS)


def _fill_constants(template: Numbers, variant: Variant) -> None:
    constants, ruleset = template["constants"], ruleset_of(variant)
    constants["seats"] = variant.players
    constants["levels"] = np.resize(LEVELS, MOST_DECKS)[:, None]
    constants["in_reserve"][:, sum(variant.market) :] = 1
    constants["is_gold"][:, ruleset.tokens.index("gold")] = 1
    sizes = list(vocabulary_of(variant.game).scopes(variant).values())
    constants["scope_sizes"][0, : len(sizes)] = sizes
    ruleset.module("players.rule_list.{}.features").fill_constants(constants, variant)


def needs_extras(program: Compiled, ruleset: Ruleset) -> bool:
    """Whether a rule list uses a rarer word, or has forbids that earlier choices upset."""
    has_early_choices = ruleset.step("action") > extras.FIRST_CHOICE
    return _has_extra_kernel(program.kernels, ruleset) or (
        has_early_choices and bool(program.forbids)
    )


def _has_extra_kernel(kernels: Iterable[str], ruleset: Ruleset) -> bool:
    return any(kernel_numbers(ruleset)[name] >= FIRST_EXTRA_KERNEL for name in kernels)


def extras_for(program: Compiled, ruleset: Ruleset) -> Numbers:
    """The extra library's settings for a program. They point into it, so it must stay alive."""
    settings, action = layout.allocate(Extras), ruleset.step("action")
    for entry in ("choose", "judge"):
        settings[entry] = rule_list_library(ruleset).address(entry)
    settings["program"], settings["action_step"] = program.program.ctypes.data, action
    settings["features"] = extra_library(ruleset).address("features")
    settings["remembers_aims"] = past_aims.__name__ in program.kernels
    settings["forbid_count"] = len(program.forbids)
    for nth, (do, formula) in enumerate(program.forbids.items()):
        step, kind = (action, RULE_KINDS[do]) if do in RULE_KINDS else (ruleset.step(do), TAKE)
        settings["forbids"][0, nth] = step, kind, formula.ctypes.data
        settings["forbidden_steps"] |= 1 << step
        if step == action and ruleset.steps[action - 1].name in ruleset.gambles:
            # A replenish can be the only way round a forbidden action.
            settings["forbidden_steps"] |= 1 << action - 1
    return settings
