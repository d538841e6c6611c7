"""What a strategy file for Splendor can say."""

from splendor_sim.games.splendor.state import TOKEN_NAMES
from splendor_sim.language.vocabulary import TABLE, Action, Choice, Feature, Vocabulary
from splendor_sim.language.words import splendor_expansions as expansions
from splendor_sim.language.words.extras import REMEMBERED, add_extra_features, lookups
from splendor_sim.language.words.shared import (
    CARD_ACTIONS,
    FALLBACK,
    FAR,
    FLEETING,
    FORBIDDABLE,
    KEEP,
    FeatureList,
    add_shared_features,
    return_choice,
    shared_ranges,
    shared_scopes,
)
from splendor_sim.variants.variant import Variant

PULL_RANGE = 8
"""A noble pulls once it is fewer than this many cards away."""


def _features() -> tuple[Feature, ...]:
    feature_list = FeatureList()
    stored, computed = feature_list.stored, feature_list.computed
    add_shared_features(feature_list, TOKEN_NAMES, "bank", "noble")
    wants = "The nobles for which you still need {} colour."
    distance = f"The cards you lack for the nearest of them; {FAR} if there is none."
    pull = f"The sum over them of {PULL_RANGE} less the cards you lack, each at least 0."

    feature_list.scope = TABLE
    stored("my_nobles", "mover.prizes", "few", "The nobles you have.")
    computed("nobles_left", "colour_distances", "few", "The nobles still to be had.")
    meaning = f"The cards you lack for the nearest noble; {FAR} if none is left."
    computed("nearest_noble", "colour_distances", "far", meaning)
    meaning = "Someone has reached the target score, so this is your last turn."
    computed("last_round", "colour_distances", "flag", meaning)

    feature_list.scope = "card"
    computed("noble_want", "noble_wants", "nobles", wants.format("its"))
    computed("noble_distance", "noble_distances", "far", distance)
    computed("noble_pull", "noble_pulls", "percent", pull)

    feature_list.scope = "token"
    computed("noble_want", "colour_wants", "nobles", wants.format("this"), "colour_want")
    computed("noble_distance", "colour_distances", "far", distance, "colour_distance")

    feature_list.scope = "noble"
    stored("points", "nobles.*.points", "far", "The noble's points.")
    meaning = "The fewest cards that an opponent lacks for it."
    computed("opponent_distance", "rivals_for_nobles", "far", meaning)

    add_extra_features(feature_list, TOKEN_NAMES, "noble")
    feature_list.scope = TABLE
    meaning = "The lowest `nearest_noble` of an opponent."
    computed("opponent_nearest_noble", "opponent_nobles", "far", meaning)
    feature_list.scope = "card"
    meaning = "Its lowest `noble_distance` for an opponent."
    computed("opponent_noble_distance", "opponent_nobles", "far", meaning)
    expansions.add_features(feature_list)
    return tuple(feature_list.features)


def _scopes(variant: Variant) -> dict[str, int]:
    nobles = max(variant.rule("nobles"), 1)
    return {**shared_scopes(variant, TOKEN_NAMES), "noble": nobles, **expansions.scopes(variant)}


def _ranges(variant: Variant) -> dict[str, tuple[int, int]]:
    most_held = max(variant.rule("gems"), variant.rule("gold"))
    ranges = shared_ranges(variant, TOKEN_NAMES, most_held, "nobles")
    ranges["nobles"] = (0, variant.rule("nobles"))
    return expansions.widened(ranges) if variant.is_expanded else ranges


VOCABULARY = Vocabulary(
    features=_features(),
    constants={name: index for index, name in enumerate(TOKEN_NAMES)},
    actions=(
        *CARD_ACTIONS,
        Action(
            "take",
            "token",
            "Take the best three colours. It matches if the bank has one that passes `when`.",
        ),
    ),
    choices=(
        KEEP,
        return_choice("-wanted - 30 * is_gold"),
        Choice("take", "token", "When collecting, the three highest colours are taken.", "wanted"),
        Choice(
            "pair",
            "token",
            "When collecting, true for a colour to take two of instead, if the bank allows.",
            "wanted >= 2 and colours_wanted == 1",
            condition=True,
        ),
        Choice(
            "noble",
            "noble",
            "Of several nobles earned at once, the highest comes.",
            "30 * points - opponent_distance",
        ),
        *expansions.CHOICES,
    ),
    fallback=FALLBACK,
    scopes=_scopes,
    ranges=_ranges,
    rules_only=REMEMBERED,
    lookups=lookups(TOKEN_NAMES, "bank"),
    forbiddable=FORBIDDABLE,
    fleeting=FLEETING,
)
