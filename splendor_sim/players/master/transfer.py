"""Using weights for another house rule or deck than they were trained for."""

import numpy as np

from splendor_sim.errors import InputError
from splendor_sim.games.state import LEVEL_COUNT
from splendor_sim.players.master.features import FURTHEST, NEAR, ROWS_OF_A_CARD
from splendor_sim.players.master.weights import Weights, tables_of
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import Row, catalogue_of
from splendor_sim.variants.variant import Variant

_UNLIKENESS = {"id": 0, "level": 6, "points": 4, "crowns": 4, "bonus_count": 3}
"""For each step of difference between two cards. A token of cost counts 1."""
_OTHER_WORD = 3


def check_fit(weights: Weights, game: str, players: int | None, label: str) -> None:
    trained = weights.variant
    if trained.game != game:
        titles = [catalogue_of(each).title for each in (trained.game, game)]
        raise InputError(f"{label} was trained for {titles[0]}, and cannot play {titles[1]}")
    if players not in (None, trained.players):
        raise InputError(
            f"{label} was trained for {trained.players} players, and cannot play with {players}; "
            f"`train --players {players}` makes weights that can"
        )


def untrained_for(weights: Weights, variant: Variant) -> list[str]:
    """Each way in which a variant is not the one that they were trained for, in words."""
    trained, variant = weights.variant.unnamed, variant.unnamed
    rules = sorted(dict(trained.changed_rules + variant.changed_rules).keys() - {"max_turns"})
    return [
        *(
            f"{each}={variant.rule(each)}"
            for each in rules
            if trained.rule(each) != variant.rule(each)
        ),
        *(
            f"these {kind}"
            for kind in sorted(trained.custom | variant.custom)
            if trained.components(kind) != variant.components(kind)
        ),
    ]


def embeddings_for(weights: Weights, variant: Variant) -> Numbers:
    """Each of the variant's cards takes the rows of the most similar card that was trained."""
    embeddings, known = weights.arrays["embeddings"], weights.variant.unnamed.components("cards")
    cards = variant.unnamed.components("cards")
    if cards == known:
        return embeddings
    first = tables_of(variant.game).size + LEVEL_COUNT * ROWS_OF_A_CARD
    nearest = [np.argmin([_unlikeness(card, other) for other in known]) for card in cards]
    of_cards = embeddings[first:].reshape(len(known), ROWS_OF_A_CARD, -1)[nearest]
    return np.vstack([embeddings[:first], *of_cards])


def _unlikeness(card: Row, other: Row) -> int:
    return sum(
        _OTHER_WORD * (value != other[name])
        if isinstance(value, str)
        else _UNLIKENESS.get(name, 1) * abs(value - other[name])
        for name, value in card.items()
    )


def squeeze_for(trained: Variant, variant: Variant) -> float:
    """Makes a longer race look no longer than the one that was learned; see `features.score`."""
    known: int = min(trained.rule("target_points"), FURTHEST)
    target: int = variant.rule("target_points")
    return max(known - NEAR, 0) / (target - NEAR) if target > max(known, NEAR) else 1.0
