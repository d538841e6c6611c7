"""Turns a game in progress, its advice and a box of components into the data that pages show."""

from dataclasses import asdict

from splendor_sim.app.game_in_progress import Choice, GameInProgress
from splendor_sim.app.hints import Hints
from splendor_sim.app.real_game import CardDrawn, RealGame, TokensDrawn
from splendor_sim.games.steps import Step
from splendor_sim.notation import notation_of
from splendor_sim.notation.position import GIVEN_A_COLOUR
from splendor_sim.notation.turns import Json
from splendor_sim.variants.catalogue import catalogue_of, deck_of
from splendor_sim.variants.limits import CITIES_DEALT
from splendor_sim.variants.variant import Variant
from splendor_sim.viewer.frames import Frames, spot
from splendor_sim.viewer.page import heading_of

_LATEST_MOVES = 6
"""A page is sent the table after each of so many moves, to show them one by one."""
_LEAST_SHARE_IN_A_PLAN, _LONGEST_PLAN = 0.2, 5


def game_data(game: GameInProgress) -> Json:
    """Gives all that the page of a game shows. It is made only of what the person may see."""
    story, frames = game.story(), Frames(game.variant, game.unknown)
    latest = story.moves[-_LATEST_MOVES:]
    shown = [frames.table(latest[0].before if latest else story.start)]
    shown += [frames.after(story, move) for move in latest]
    choices, step = game.choices(), game.notation.ruleset.step
    data = {
        **heading_of(story),
        "title": game.notation.ruleset.title,
        "seat": game.seat,
        "log": [[move.before.seat, move.text] for move in story.moves],
        "frames": shown,
        "midTurn": frames.table(game.position()) if game.is_mid_turn else None,
        "prompt": _prompt(game.decision),
        "isAction": step(game.decision.name) <= step("action"),
        "choices": [_choice(choice, frames) for choice in choices],
        "real": _real(game, frames) if isinstance(game, RealGame) else None,
    }
    return data | {"box": frames.box()}


def _prompt(step: Step) -> str:
    """Asks for a choice. Colours are offered as gems, which complete the sentence."""
    if step.picks in ("token", "colour"):
        return step.words.option.format("\N{HORIZONTAL ELLIPSIS}")
    return step.words.prompt.partition(" (")[0]  # What follows is an example to type.


def _choice(choice: Choice, frames: Frames) -> Json:
    for name in choice.spots:
        frames.include(name)
    return choice._asdict()


def _real(game: RealGame, frames: Frames) -> Json:
    asked, decks = game.question, range(len(game.variant.market))
    return {
        "card": asked._asdict() if isinstance(asked, CardDrawn) else None,
        "bag": asked.bag if isinstance(asked, TokensDrawn) else None,
        "spiral": game.notation.ruleset.spiral,
        "unseen": [[spot("card", card) for card in game.unseen(deck)] for deck in decks],
        "waiting": sum(map(bool, game.waiting)),
        "isInserting": game.waiting[:1] == [{}],
        "trouble": game.trouble,
    }


def hints_data(hints: Hints) -> Json:
    likely = [goal for goal in hints.plan if goal.share >= _LEAST_SHARE_IN_A_PLAN][:_LONGEST_PLAN]
    plan = [{"spot": spot(goal.kind, goal.id), "share": goal.share} for goal in likely]
    return {"moves": list(map(asdict, hints.moves)), "plan": plan, "isClose": hints.is_close}


def components_data(variant: Variant) -> Json:
    """Lists every component, for a person who has to say which ones are on a real table."""
    frames, notation = Frames(variant), notation_of(variant)
    cards = {
        frames.piece("card", card["id"]): {
            "deck": deck_of(card),
            "bonus": card["bonus"],
            "points": card["points"],
            "needsColour": card["bonus"] in GIVEN_A_COLOUR,
        }
        for card in variant.components("cards")
    }
    tiles = {}
    for noun, kind, _ in notation.ruleset.awards(variant):
        every = [frames.piece(noun, row["id"]) for row in variant.components(kind)]
        by_rule = variant.rule(kind) if kind in catalogue_of(variant.game).rules else len(every)
        dealt = CITIES_DEALT if noun == "city" else by_rule
        tiles[noun] = {"all": every, "dealt": dealt, "isFixed": dealt == len(every)}
    return {
        "box": frames.box(),
        "cards": cards,
        "tiles": tiles,
        "prize": notation.ruleset.prize,
        "hasStrongholds": "strongholds" in variant.modules,
        "copiesDoubles": dict(variant.changed_rules).get("copy_of_double") == "two",
        "stock": variant.stock,
        "cells": notation.board_side**2,
        "needsHands": any(variant.rule("starting_gems")),
    }
