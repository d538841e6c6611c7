"""Seats a rule list, and lets the players that build on one use its features and overrule it."""

import functools
from collections.abc import Collection

import numpy as np

from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.engine.seats import CompiledPlayer, Extension
from splendor_sim.games.columns import column
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.state import LEVEL_COUNT, MARKET
from splendor_sim.language.model import AIMS, Strategy
from splendor_sim.language.vocabulary import vocabulary_of
from splendor_sim.players.rule_list import entries
from splendor_sim.players.rule_list.extras.settings import (
    extra_library,
    extras_for,
    has_extra_kernel,
    needs_extras,
)
from splendor_sim.players.rule_list.memory import NO_RULE
from splendor_sim.players.rule_list.program import block_type, compiled, kernel_numbers
from splendor_sim.simd import layout, library
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants import game_module
from splendor_sim.variants.variant import Variant

AIM_COLUMNS = {do: f"{do}_rule" for do in AIMS}
"""The column of the turn log that names the rule which set each aim."""
RULE_COLUMNS = tuple(
    column(name, f"plan.{name}", nullable=True) for name in ("rule", *AIM_COLUMNS.values())
)


def rule_list_player(strategy: Strategy, variant: Variant) -> CompiledPlayer:
    game, program = variant.game, compiled(strategy, variant)
    chooser, settings = rule_list_library(game), program.program
    if needs_extras(program, game):
        chooser, settings = extra_library(game), extras_for(program, game, chooser)
    choose, expect = chooser.address("choose"), program.native.expect
    return CompiledPlayer(choose, settings, program, extension(game), _overrule, expect=expect)


def compute_features(batch: Batch, seat: int, kernels: Collection[str] = ()) -> None:
    """Computes a seat's prices, and the features of these kernels."""
    game, request = batch.engine.variant.game, layout.allocate(entries.FeatureRequest)
    bits = sum(1 << kernel_numbers(game)[name] for name in set(kernels))
    if has_extra_kernel(kernels, game):
        batch.field("extra_call.entry")[:] = extra_library(game).address("features")
    request[0] = len(batch.blocks), seat, bits
    rule_list_library(game).function("features")(batch.blocks.ctypes.data, request.ctypes.data)


def hide_aims(batch: Batch, lanes: Numbers, viewer: int) -> None:
    """Clears what the other seats remember: an aim is private, and may be a blind card."""
    if batch.engine.extension is extension(batch.engine.variant.game):
        for seat in set(range(batch.engine.variant.players)) - {viewer}:
            for aim in AIMS:
                batch.write(f"plan.remembered.{seat}.{aim}", lanes, 0)


def _overrule(batch: Batch, decision: Decision) -> None:
    action = batch.engine.ruleset.step("action")
    if decision.step < action:
        batch.write("plan.stale", decision.lanes, -1)
    elif decision.step == action:
        batch.write("plan.rule", decision.lanes, NO_RULE)


def rule_list_library(game: str) -> library.Library:
    ruleset = ruleset_of(game)
    modules = entries.__name__, ruleset.kernels, f"{__package__}.{game}.kernels"
    return library.load(modules, f"the rule lists of {ruleset.title}")


@functools.cache
def extension(game: str) -> Extension:
    return Extension(block_type(game), _fill_constants, RULE_COLUMNS)


def _fill_constants(template: Numbers, variant: Variant) -> None:
    constants, game = template["constants"], variant.game
    constants["seats"] = variant.players
    constants["levels"] = np.arange(1, LEVEL_COUNT + 1)[:, None]
    constants["in_reserve"][:, MARKET:] = 1
    constants["is_gold"][:, ruleset_of(game).tokens.index("gold")] = 1
    sizes = list(vocabulary_of(game).scopes(variant).values())
    constants["scope_sizes"][0, : len(sizes)] = sizes
    game_module("players.rule_list.{}.memory", game).fill_constants(constants)
