"""The turns that searches expect after a move, as far as they do not depend on luck."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.menus import menu_for
from splendor_sim.engine.stepping import NO_DEAL, SteppedGames
from splendor_sim.notation.actions import action_text
from splendor_sim.notation.positions.model import Position
from splendor_sim.studies.advise.model import ExpectedTurn
from splendor_sim.variants import game_module
from splendor_sim.variants.catalogue import LEVELS

MOST_TURNS = 6


def expected_line(
    position: Position, batch: Batch, lines: Sequence[Sequence[int]]
) -> list[ExpectedTurn]:
    """Each of `lines` is from a search with its own luck, and begins with the same move.

    A turn that only one of them expects may be an answer to a card that only it drew.
    """
    agreed: list[ExpectedTurn] = []
    alive = [list(_turns(position, batch, line))[1:] for line in lines]
    for nth in range(MOST_TURNS):
        votes = Counter(turns[nth] for turns in alive if turns[nth:])
        if max(votes.values(), default=0) < 2:
            break
        agreed.append(votes.most_common(1)[0][0])
        alive = [turns for turns in alive if turns[: nth + 1] == agreed]
    return agreed


def _turns(position: Position, batch: Batch, line: Sequence[int]) -> Iterator[ExpectedTurn]:
    """Up to the first that names an unseen card, or that draws tokens."""
    variant, engine = position.variant, batch.engine
    unseen = {card for level in LEVELS for card in position.unseen(level)}
    gambles = game_module("players.playouts.{}", variant.game).GAMBLES
    game = SteppedGames(variant, 0, np.array([NO_DEAL])).take_up(batch, np.array([0]))
    game.determinise(0)
    left = list(line)
    while left and not game.over[0]:
        seat, move, words = int(game.read("progress.seat")[0]), game.read("progress.moves")[0], []
        has_acted = is_gamble = False
        while game.read("progress.moves")[0] == move and not (game.over[0] or is_gamble):
            step, view = int(game.read("progress.step")[0]), game.view()
            first, end = engine.first_actions[step : step + 2]
            if left and first <= left[0] < end:
                action = left.pop(0)
            elif not has_acted:
                return
            elif left:
                action = np.flatnonzero(game.faults[0] == 0)[-1]  # What the search took as read.
            else:
                break
            meaning = menu_for(variant, step).meanings[action - first]
            cards = engine.ruleset.seen["card_ids"](view)[0]
            if game.faults[0, action] or (meaning.scope == "card" and cards[meaning.row] in unseen):
                return
            is_action, is_gamble = step == engine.ruleset.step("action"), meaning.kind in gambles
            has_acted |= is_action
            if is_action or meaning.kind != "pass":
                words.append(action_text(view, 0, action))
            game.step(game.lanes, np.array([action]))
        yield ExpectedTurn(seat, "; ".join(words))
        if is_gamble:
            return
