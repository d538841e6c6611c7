"""What a strategy file for Splendor can say."""

from dataclasses import replace

from splendor_sim.games.splendor.state import TOKEN_NAMES
from splendor_sim.language.vocabulary import TABLE, Action, Choice, Feature, Vocabulary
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
from splendor_sim.variants import limits
from splendor_sim.variants.splendor.expansions import POWERS
from splendor_sim.variants.variant import Variant

PULL_RANGE = 8
"""A noble pulls once it is fewer than this many cards away."""
CARD_IN_TOKENS = 5
"""What a card that must be owned or discarded counts for in a price."""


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
    _add_expansion_features(feature_list)
    return tuple(feature_list.features)


def _add_expansion_features(feature_list: FeatureList) -> None:
    stored, computed = feature_list.stored, feature_list.computed
    feature_list.scope, feature_list.otherwise = TABLE, 0
    stored("my_gold_cards", "mover.gold_cards", "percent", "The gold cards you own.")
    stored("my_posts", "mover.posts.count", "few", "The trading posts you have.")
    for index, power in enumerate(POWERS):
        computed(f"has_{power}", "powers", "flag", "You have that post.", f"has_power.{index}")
    stored("strongholds_left", "mover.strongholds", "few", "The strongholds in your supply.")
    meaning = "The cards you lack for your nearest city, where a card is as far as two points."
    computed("city_cards_needed", "city_needs", "far", meaning)

    feature_list.scope = "card"
    computed("is_copy", "card_powers", "flag", "It is a copy card.")
    computed("is_gold", "card_powers", "flag", "It is a gold card.", "is_gold_card")
    stored("free_level", "cards.*.free_level", "few", "The level of the free card it brings, or 0.")
    meaning = f"It is paid for with two cards, each counted as {CARD_IN_TOKENS} tokens of `price`."
    computed("costs_cards", "card_powers", "flag", meaning)
    meaning = "How many more cards of its colour your nearest city needs."
    computed("city_need", "city_needs", "one cost", meaning)
    computed("my_strongholds", "strongholds_on", "few", "Your strongholds on it.")
    computed("opponent_strongholds", "strongholds_on", "few", "An opponent's strongholds on it.")
    feature_list.otherwise = 1
    stored("bonuses", "cards.*.bonuses", "few", "The bonuses that it gives: 0, 1 or 2.")
    feature_list.otherwise = FAR
    meaning = f"The cards you lack for the nearest post that needs its colour; {FAR} if none does."
    computed("post_distance", "post_distances", "far", meaning)

    feature_list.scope, feature_list.otherwise = "deck", 0
    stored("is_orient", "constants.is_orient.*", "flag", "It is an Orient deck.")

    feature_list.scope = "token"
    meaning = "The bonuses that a copy card would give in this colour; 0 if you own none of it."
    computed("copy_bonuses", "colour_rewards", "few", meaning)
    meaning = "The points of the noble and post that one more card of this colour would bring."
    computed("copy_gain", "colour_rewards", "gain", meaning)
    computed("copy_wins", "colour_rewards", "flag", "That card would reach a winning target.")
    meaning = "How many more cards of this colour your nearest city needs."
    computed("city_need", "city_needs", "one cost", meaning, "colour_city_need")

    feature_list.scope = "owned"
    stored("points", "features.candidates.*.points", "card points", "The points on the card.")
    stored("bonuses", "features.candidates.*.bonuses", "few", "The bonuses that it gives.")

    feature_list.scope = "post"
    computed("gain", "post_gains", "few", "The points that it would bring you.", "post_gain")
    for index, power in enumerate(POWERS):
        stored(power, f"constants.posts.*.has_power.{index}", "flag", "It has that power.")
    feature_list.otherwise = None


def _scopes(variant: Variant) -> dict[str, int]:
    return {
        **shared_scopes(variant, TOKEN_NAMES),
        "noble": max(variant.rule("nobles"), 1),
        "owned": limits.MAX_BONUSES_OF_A_COLOUR,
        "post": max(len(variant.components("posts")), 1),
    }


def _ranges(variant: Variant) -> dict[str, tuple[int, int]]:
    most_held = max(variant.rule("gems"), variant.rule("gold"))
    ranges = shared_ranges(variant, TOKEN_NAMES, most_held, "nobles")
    ranges["nobles"] = (0, variant.rule("nobles"))
    return _widened(ranges) if variant.is_expanded else ranges


def _widened(ranges: dict[str, tuple[int, int]]) -> dict[str, tuple[int, int]]:
    """Makes room in the ranges of features for what powers, posts and cities can add."""
    return ranges | {
        "gold": (0, ranges["cost"][1]),
        "gain": (-2 * ranges["card points"][1], limits.MAX_SCORE),
        "cost": (0, ranges["cost"][1] + 2 * CARD_IN_TOKENS),
        "one cost": (0, limits.MAX_COST),
        "bonus": (0, limits.MAX_BONUSES_OF_A_COLOUR),
        "target": (0, limits.CITY_SCORE_LIMIT),
        "nobles": (0, max(ranges["nobles"][1], limits.CITIES_DEALT)),
    }


_EXPANSION_CHOICES = (
    Choice(
        "bury",
        "card",
        "Of two cards drawn with `draw_two`, the highest goes under the deck.",
        "price + missing - 3 * gain",
    ),
    Choice(
        "discard",
        "owned",
        "When a price calls for cards or gold cards, the highest is given up first.",
        "-4 * points - bonuses",
    ),
    Choice(
        "copy",
        "token",
        "A copy card takes the highest colour.",
        "200 * copy_wins + 20 * copy_gain + 12 * copy_bonuses + 3 * (noble_distance < 4)"
        " + 2 * noble_want + 3 * (wanted > 0) + demand",
    ),
    Choice(
        "free",
        "card",
        "The highest is taken as a free card.",
        "200 * wins + 8 * gain + 6 * bonuses + 8 * free_level + 2 * noble_want",
    ),
    Choice(
        "gem",
        "token",
        "The highest is taken when a trading post brings a gem.",
        "10 * (wanted > 0) + 5 * (aim_wanted > 0) - available",
    ),
    Choice(
        "remove",
        "card",
        "True for a card to take an opponent's stronghold off, in place of moving your own.",
        "false",
        condition=True,
    ),
    Choice(
        "lift",
        "card",
        "When a stronghold must come off a card, or `remove` holds, it comes off the highest.",
        "20 * opponent_strongholds - 4 * my_strongholds - points",
    ),
    Choice(
        "place",
        "card",
        "Your stronghold goes on the highest.",
        "8 * my_strongholds + points - missing - price",
    ),
    Choice(
        "conquest",
        "card",
        "True to buy the card under your three strongholds.",
        "true",
        condition=True,
        obeys="buy",
    ),
    Choice(
        "post",
        "post",
        "Of several posts earned at once, the highest comes.",
        "4 * gain + 3 * gem_after_purchase + 2 * double_gold + third_gem",
    ),
)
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
            "wanted >= 2 and (colours_wanted == 1 or has_third_gem)",
            condition=True,
        ),
        Choice(
            "noble",
            "noble",
            "Of several nobles earned at once, the highest comes.",
            "30 * points - opponent_distance",
        ),
        *(replace(choice, needs_expansion=True) for choice in _EXPANSION_CHOICES),
    ),
    fallback=FALLBACK,
    scopes=_scopes,
    ranges=_ranges,
    rules_only=REMEMBERED,
    lookups=lookups(TOKEN_NAMES, "bank"),
    forbiddable=FORBIDDABLE,
    fleeting=FLEETING,
)
