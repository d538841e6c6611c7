"""The messages that a program is sent. docs/bots.md describes them."""

from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.menus import menu_for
from splendor_sim.interface.games import Game
from splendor_sim.interface.transcripts import Transcript
from splendor_sim.language.vocabulary import vocabulary_of
from splendor_sim.notation.turns import Json
from splendor_sim.variants.catalogue import catalogue_of
from splendor_sim.variants.variant import Variant

PROTOCOL = 1
"""The protocol's version. Only a change that could break a program raises it; new keys do not."""


def start_message(variant: Variant) -> Json:
    """Describes the rules, the components and what each number in later messages means."""
    engine = compiled_variant(variant)
    ruleset, menus = engine.ruleset, [menu_for(variant, step) for step in sorted(engine.decisions)]
    kinds = ("cards", ruleset.prizes, *ruleset.other_awards.values())
    return {
        "type": "start",
        "protocol": PROTOCOL,
        "game": variant.game,
        "players": variant.players,
        "rules": {name: variant.rule(name) for name in catalogue_of(variant.game).rules},
        "tokens": ruleset.tokens,
        "steps": [step.name for step in ruleset.steps],
        "constants": dict(vocabulary_of(variant.game).constants),
        "market": variant.market,
        **({"spiral": ruleset.spiral} if ruleset.spiral else {}),
        **{kind: list(map(dict, variant.components(kind))) for kind in kinds},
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


def choose_message(game: Game, serial: int, key: int, moves_told: int = 0) -> Json:
    """Asks for the mover's action, and tells it all that it may know."""
    return {
        "type": "choose",
        "id": serial,
        "seat": game.seat,
        "decision": game.decision,
        "seed": key,
        "legal": game.legal(),
        "view": {name: values.tolist() for name, values in game.view().items()},
        "moves": game.moves(moves_told),
        "turn": game.turn(),
        "owned": game.owned(),
        "blind": game.blind(),
    }


def end_message(transcript: Transcript, seat: int, serial: int, moves_told: int = 0) -> Json:
    """Tells a seat how its game ended."""
    moves = transcript.moves(seat, moves_told)
    return {"type": "end", "id": serial, "seat": seat, "moves": moves, **transcript.outcome()}
