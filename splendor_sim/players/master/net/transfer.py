"""Makes weights ready for a variant, which need not be one that they were trained for.

Weights have rows for each card that they know, and recognise it by what it is, never by its id. Any
other card gets the rows of the most similar known one. Since format 2 it also gets those of its
traits, which are the ways in which it differs from that one: a point more, a token less, another
ability. The rows are added up here, so that a new card costs nothing in play.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from splendor_sim.errors import InputError
from splendor_sim.games.state import LEVEL_COUNT
from splendor_sim.players.master.net.features import (
    AT_TARGET,
    MISSING,
    MOST_SOURCES,
    ROWS_OF_A_CARD,
    RULE_ROWS,
    SCORES,
    scores,
)
from splendor_sim.players.master.net.network import (
    EMBEDDING_SIZE,
    HIDDEN_SIZE,
    SCALE,
    Arrays,
    Embedding,
    packed_head,
    rounded,
)
from splendor_sim.players.master.net.policy import POLICY_ROWS, PolicyRow
from splendor_sim.players.master.net.weights import Weights, features_of, random_weights
from splendor_sim.simd.layout import Numbers, allocate
from splendor_sim.variants.catalogue import LEVELS, ComponentKind, Row, catalogue_of
from splendor_sim.variants.variant import Variant

GAMES_TO_TRUST_POLICY = 8192
_DISTANCES = {"id": 0, "tile": 0, "level": 6, "points": 4, "crowns": 4, "bonus_count": 3}
"""How far apart two components are for each step of difference. A token of cost counts 1."""
_DISTANCE_OF_WORDS = 3
"""Likewise for another colour of bonus, or another ability."""
_MOST_STEPS_OF_A_TRAIT = 3

_NUMBER_RULES = (
    *("token_limit", "reserve_limit", "gems", "gold", "target_crowns", "target_colour_points"),
    "face_up",
)
_STEPS_OF_A_RULE = 3
_WORD_RULES = (
    *(("short_take", word) for word in ("when_short", "free")),
    *(("modules", word) for word in ("cities", "trading_posts", "orient", "strongholds")),
    ("stalemate", "draw"),
    ("copy_of_double", "two"),
)
"""With `_NUMBER_RULES`, the house rules that have features. Positions show the others."""
_SCORING = 20, 0.2
"""`Net.near` and `Net.score_scale` since format 2."""
_NEAR_IN_FORMAT_1 = 5
_LONGEST_RACE = 42


@dataclass(frozen=True)
class PackedNet:
    """Weights laid out for `Net` and `Policy`. They are only read, so threads share them."""

    embeddings: Numbers
    head: Numbers
    policy: Numbers
    format: int
    scoring: tuple[int, float]
    rules: list[int]
    trusts_policy: bool

    @classmethod
    def of(cls, weights: Weights, variant: Variant) -> "PackedNet":
        rows, head = _embeddings_for(weights, variant), packed_head(weights.arrays)
        banks = rows.reshape(len(rows), -1, EMBEDDING_SIZE).swapaxes(0, 1)
        embeddings = allocate(Embedding, len(banks) * len(rows)).reshape(banks.shape[:2])
        embeddings["units"] = banks
        head["hidden"] /= SCALE
        is_new = weights.format > 1
        return cls(
            embeddings,
            head,
            packed_policy(weights.arrays) if is_new else allocate(PolicyRow),
            weights.format,
            _scoring(weights, variant),
            _rule_features(variant) if is_new else [],
            is_new and weights.policy_games >= GAMES_TO_TRUST_POLICY,
        )


def packed_policy(arrays: Arrays) -> Numbers:
    """Copies the policy's weights into the floats of `Policy.rows`."""
    rows = allocate(PolicyRow, POLICY_ROWS + 1)
    floats = rows.view(np.float32).reshape(-1, HIDDEN_SIZE)
    floats[:POLICY_ROWS] = arrays["policy_embeddings"] / SCALE
    floats[POLICY_ROWS] = arrays["policy_output"]
    return rows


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


def differences(trained: Variant, variant: Variant) -> list[str]:
    """Lists, in words, how a variant differs from one that weights were trained for.

    A handicap does not count: it only gives the game another first position.
    """
    trained, variant = trained.unnamed, variant.unnamed
    changed = sorted(dict(trained.changed_rules + variant.changed_rules))
    ignored = {"max_turns", *catalogue_of(variant.game).handicaps}
    rules = [each for each in changed if each not in ignored]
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


def _scoring(weights: Weights, variant: Variant) -> tuple[int, float]:
    """`Net.near` and `Net.score_scale`. In format 1 a race looks no longer than the one learned."""
    if weights.format > 1:
        return _SCORING
    known, near = min(weights.variant.rule("target_points"), AT_TARGET), _NEAR_IN_FORMAT_1
    target = variant.rule("target_points")
    return near, max(known - near, 0) / (target - near) if target > max(known, near) else 1.0


def _rule_features(variant: Variant) -> list[int]:
    """A feature for each of the listed house rules that is not as printed."""
    printed, known = Variant(variant.game, variant.players), catalogue_of(variant.game).rules
    flags = [name in known and word in np.ravel(variant.rule(name)) for name, word in _WORD_RULES]
    for name in _NUMBER_RULES:
        change = np.subtract(variant.rule(name), printed.rule(name)) if name in known else 0
        for steps in np.clip(np.ravel(change), -_STEPS_OF_A_RULE, _STEPS_OF_A_RULE):
            flags += [0 != steps == n for n in range(-_STEPS_OF_A_RULE, _STEPS_OF_A_RULE + 1)]
    return [features_of(variant.game).FIRST_RULE_ROW + nth for nth, on in enumerate(flags) if on]


def distances(kind: ComponentKind, rows: Sequence[Row], known: Sequence[Row]) -> Numbers:
    """How unlike each of some components is to each of the known ones."""
    total = np.zeros((len(rows), len(known)), int)
    for column in kind.columns:
        ours, theirs = (np.array([row[column.name] for row in each]) for each in (rows, known))
        if column.words:
            total += _DISTANCE_OF_WORDS * (ours[:, None] != theirs)
        else:
            total += _DISTANCES.get(column.name, 1) * abs(ours[:, None] - theirs)
    return total


def _traits(kind: ComponentKind, card: Row, similar: Row) -> list[int]:
    """Numbers the ways in which a card differs from a similar one. A large step counts again."""
    changes = [sum(card[c.name] - similar[c.name] for c in kind.columns if _is_cost(c.name, card))]
    for column in kind.columns:
        ours, theirs = card[column.name], similar[column.name]
        if column.words:
            changes += [(ours == word) - (theirs == word) for word in column.words]
        elif _DISTANCES.get(column.name):
            changes.append(ours - theirs)
    # Cost comes last, as the features that count missing tokens already tell most of it.
    return [
        2 * nth + (change < 0)
        for nth, change in [*enumerate(changes)][::-1]
        for _ in range(min(abs(change), _MOST_STEPS_OF_A_TRAIT))
    ]


def _is_cost(name: str, card: Row) -> bool:
    return name not in _DISTANCES and not isinstance(card[name], str)


@functools.lru_cache(maxsize=16)
def sources_of(trained: Variant, variant: Variant) -> Numbers:
    """For each row in play, the stored rows that add up to it, and then zeros."""
    layout, kind = features_of(variant.game), catalogue_of(variant.game).kinds["cards"]
    cards, known = variant.components("cards"), trained.components("cards")
    first, first_trait = (
        layout.FIRST_CARD_ROW + LEVEL_COUNT * ROWS_OF_A_CARD,
        layout.FIRST_RULE_ROW + RULE_ROWS,
    )
    unlike = distances(kind, cards, known)
    # Among cards that are just alike, each keeps its own rows while the deck stays the same.
    is_same_deck = variant.unnamed.components("cards") == trained.unnamed.components("cards")
    nearest = np.arange(len(cards)) if is_same_deck else unlike.argmin(axis=1)
    starts = np.zeros((len(cards), 1, MOST_SOURCES), np.int16)
    starts[:, 0, 0] = first + nearest * ROWS_OF_A_CARD
    for nth in np.flatnonzero(unlike.min(axis=1)):
        traits = np.array(_traits(kind, cards[nth], known[nearest[nth]])[: MOST_SOURCES - 1])
        starts[nth, 0, 1 : 1 + len(traits)] = first_trait + traits * ROWS_OF_A_CARD
    sources = np.zeros((first + len(cards) * ROWS_OF_A_CARD, MOST_SOURCES), np.int16)
    sources[:first, 0] = np.arange(first)
    of_cards = np.where(starts, starts + np.arange(ROWS_OF_A_CARD)[:, None], 0)
    sources[first:] = of_cards.reshape(-1, MOST_SOURCES)
    return sources


def _stored_rows(weights: Weights) -> Numbers:
    """The embeddings in the present layout, in which format 1 lacks some tables."""
    stored, layout = weights.arrays["embeddings"], features_of(weights.variant.game)
    if weights.format > 1:
        return stored
    added = np.zeros((layout.FIRST_CARD_ROW - layout.FORMAT_1_ROWS, stored.shape[1]), np.int16)
    return np.vstack([stored[: layout.FORMAT_1_ROWS], added, stored[layout.FORMAT_1_ROWS :]])


def _embeddings_for(weights: Weights, variant: Variant) -> Numbers:
    """The embeddings with the rows of this variant's cards."""
    stored = _stored_rows(weights)
    nearest, *traits = sources_of(weights.variant, variant).T
    embeddings: Numbers = stored[nearest]
    for rows in traits:
        embeddings[rows > 0] += stored[rows[rows > 0]]
    if weights.format == 1 and variant.market != weights.variant.market:
        return _for_market(embeddings, weights.variant.market, variant)
    return embeddings


def _for_market(embeddings: Numbers, trained: tuple[int, ...], variant: Variant) -> Numbers:
    """Scales the rows of cards in the market by sqrt(cards shown in training / cards shown now).

    That keeps the spread of their sum, for weights that have no features for the market's size.
    """
    layout, scaled = features_of(variant.game), embeddings.astype(np.float64)
    then, now = (
        np.reshape(each, (-1, LEVEL_COUNT)).sum(axis=0) for each in (trained, variant.market)
    )
    scaled[layout.MARKET_ROWS] *= np.sqrt(then.sum() / now.sum())
    levels = np.array([*LEVELS, *(card["level"] for card in variant.components("cards"))])
    of_cards = scaled[layout.FIRST_CARD_ROW :].reshape(len(levels), ROWS_OF_A_CARD, -1)
    of_cards[:, :MISSING] *= np.sqrt(then / now)[levels - 1, None, None]
    return rounded(scaled)


def adapted(weights: Weights, variant: Variant) -> Weights:
    """Weights of format 2 that know the variant's cards, and play it just as these do."""
    arrays = {**weights.arrays, "embeddings": _embeddings_for(weights, variant)}
    return replace(weights, variant=variant, arrays=arrays)


def upgraded(weights: Weights, variant: Variant, positions: Sequence[Numbers]) -> Weights:
    """Turns weights of format 1 into those of format 2 that play a variant most like them.

    Of their 128 units they keep the 64 that matter most in some positions, given as one seat's
    features each. Format 1 seldom made use of more.
    """
    stored, hidden = _stored_rows(weights), weights.arrays["hidden"].astype(np.float64)
    outputs = np.array([stored[features].sum(axis=0) for features in positions]).clip(0) / SCALE
    importance = outputs.var(axis=0) * np.square(hidden).sum(axis=(0, 2))
    kept, dropped = np.split(np.argsort(-importance.astype(np.float32), kind="stable"), 2)
    usual = (outputs.mean(axis=0)[:, None] * hidden)[:, dropped].sum(axis=(0, 1))
    embeddings = _with_scores_moved(_embeddings_for(weights, variant), weights, variant)
    arrays = {
        **random_weights(variant, 0).arrays,
        **weights.arrays,
        "embeddings": embeddings[:, kept],
        "hidden": weights.arrays["hidden"][:, kept],
        "hidden_bias": weights.arrays["hidden_bias"] + usual.astype(np.float32),
    }
    return replace(weights, variant=variant, arrays=arrays)


def _with_scores_moved(old: Numbers, weights: Weights, variant: Variant) -> Numbers:
    """Gives each score the mean of the rows in which format 1 looked the same points up.

    Scores that a longer race than the variant's would have get those of its start.
    """
    needed, new = np.arange(AT_TARGET - SCORES + 1, _LONGEST_RACE + 1), old.copy()
    then = scores(np.minimum(needed, variant.rule("target_points")), *_scoring(weights, variant))
    for rows, scores_in_a_row in features_of(variant.game).SCORE_ROWS:
        before, after = (
            np.clip(each // scores_in_a_row, 0, rows.shape[-1] - 1)
            for each in (then, scores(needed, *_SCORING))
        )
        for column in np.unique(after):
            new[rows[..., column]] = np.rint(old[rows[..., before[after == column]]].mean(axis=-2))
    return new
