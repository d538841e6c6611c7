"""The messages that a program is sent. docs/bots.md describes them."""

from typing import Any

from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.menus import menu_for
from splendor_sim.interface.games import Game
from splendor_sim.variants.catalogue import catalogue_of
from splendor_sim.variants.variant import Variant

Json = dict[str, Any]

PROTOCOL = 1
"""Raised only by a change that could break a program. New keys do not."""


def start_message(variant: Variant) -> dict[str, Any]:
    engine = compiled_variant(variant)
    ruleset, menus = engine.ruleset, [menu_for(variant, step) for step in sorted(engine.decisions)]
    return {
        "type": "start",
        "protocol": PROTOCOL,
        "game": variant.game,
        "players": variant.players,
        "rules": {name: variant.rule(name) for name in catalogue_of(variant.game).rules},
        "tokens": ruleset.tokens,
        **{kind: list(map(dict, variant.components(kind))) for kind in ("cards", ruleset.prizes)},
        "actions": [
            {
                "decision": menu.name,
                "kind": meaning.kind,
                "index": meaning.row,
                "tokens": meaning.tokens,
                "cells": meaning.cells,
            }
            for menu in menus
            for meaning in menu.meanings
        ],
    }


def choose_message(game: Game, serial: int, key: int) -> dict[str, Any]:
    return {
        "type": "choose",
        "id": serial,
        "seat": game.seat,
        "decision": game.decision,
        "seed": key,
        "legal": game.legal(),
        "view": {name: values.tolist() for name, values in game.view().items()},
    }
