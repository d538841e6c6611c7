"""Adapts weights to other house rules or another deck than they were trained for."""

import numpy as np

from splendor_sim.errors import InputError
from splendor_sim.games.state import LEVEL_COUNT
from splendor_sim.players.master.net.features import (
    AT_TARGET,
    MISSING,
    NEAR,
    ROWS_OF_A_CARD,
    SCORES,
    scores,
)
from splendor_sim.players.master.net.network import Arrays, rounded
from splendor_sim.players.master.net.weights import Weights, features_of
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import LEVELS, Row, catalogue_of
from splendor_sim.variants.variant import Variant

_DISTANCES = {"id": 0, "level": 6, "points": 4, "crowns": 4, "bonus_count": 3}
"""How far apart two cards are for each step of difference. A token of cost counts 1."""
_DISTANCE_OF_WORDS = 3
"""Likewise for another colour of bonus, or another ability."""


def check_fit(weights: Weights, game: str, players: int | None, label: str) -> None:
    """Refuses weights of another game or table size, which cannot be adapted."""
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
    """Lists, in words, how a variant differs from the one that the weights were trained for."""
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


def score_scale(trained: Variant, variant: Variant) -> float:
    """The factor that makes a race look no longer than the one learned; see `features.score`."""
    known: int = min(trained.rule("target_points"), AT_TARGET)
    target: int = variant.rule("target_points")
    return max(known - NEAR, 0) / (target - NEAR) if target > max(known, NEAR) else 1.0


def arrays_to_play(weights: Weights, variant: Variant) -> Arrays:
    """The net for playing a variant, with `score_scale(weights.variant, variant)`.

    Each card of another deck takes the rows of the most similar card that was trained, and the
    cards of a larger market each count for less.
    """
    embeddings, known = weights.arrays["embeddings"], weights.variant.unnamed.components("cards")
    cards = variant.unnamed.components("cards")
    if cards != known:
        first = features_of(variant.game).FIRST_CARD_ROW + LEVEL_COUNT * ROWS_OF_A_CARD
        nearest = [np.argmin([_distance(card, other) for other in known]) for card in cards]
        of_cards = embeddings[first:].reshape(len(known), ROWS_OF_A_CARD, -1)[nearest]
        embeddings = np.vstack([embeddings[:first], *of_cards])
    if variant.market != weights.variant.market:
        embeddings = _for_market(embeddings, weights.variant.market, variant)
    return {**weights.arrays, "embeddings": embeddings}


def _for_market(embeddings: Numbers, trained: tuple[int, ...], variant: Variant) -> Numbers:
    """Scales the rows of cards in the market by sqrt(cards shown in training / cards shown now).

    That keeps the spread of their sum. In trials it beat leaving them alone at every size.
    """
    layout, scaled = features_of(variant.game), embeddings.astype(np.float64)
    scaled[layout.MARKET_ROWS] *= np.sqrt(sum(trained) / sum(variant.market))
    levels = np.array([*LEVELS, *(card["level"] for card in variant.components("cards"))])
    of_cards = scaled[layout.FIRST_CARD_ROW :].reshape(len(levels), ROWS_OF_A_CARD, -1)
    of_cards[:, :MISSING] *= np.sqrt(np.divide(trained, variant.market))[levels - 1, None, None]
    return rounded(scaled)


def _distance(card: Row, other: Row) -> int:
    return sum(
        _DISTANCE_OF_WORDS * (value != other[name])
        if isinstance(value, str)
        else _DISTANCES.get(name, 1) * abs(value - other[name])
        for name, value in card.items()
    )


def arrays_to_train(weights: Weights, variant: Variant) -> Arrays:
    """A net of the variant's own, which starts out playing it as `weights` do.

    Such a net scales scores by its own target, so in a longer race it looks the same points up in
    other rows, of which some were never trained. Each therefore starts as the mean of the rows
    that `weights` use for the same points.
    """
    arrays = arrays_to_play(weights, variant)
    scales = score_scale(weights.variant, variant), score_scale(variant, variant)
    needed = np.arange(AT_TARGET - SCORES + 1, variant.rule("target_points") + 1)
    old, new = arrays["embeddings"], arrays["embeddings"].copy()
    for rows, scores_in_a_row in features_of(variant.game).SCORE_ROWS:
        before, after = (_columns(rows, scores(needed, each) // scores_in_a_row) for each in scales)
        for column in np.unique(after):
            new[rows[..., column]] = np.rint(old[rows[..., before[after == column]]].mean(axis=-2))
    return {**arrays, "embeddings": new}


def _columns(rows: Numbers, numbers: Numbers) -> Numbers:
    """Where these numbers fall along a table's last axis."""
    return np.clip(numbers, 0, rows.shape[-1] - 1)
