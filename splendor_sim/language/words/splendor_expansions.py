"""What a strategy file can say about Splendor's modules and card powers."""

from dataclasses import replace

from splendor_sim.language.vocabulary import TABLE, Choice
from splendor_sim.language.words.shared import FAR, FeatureList
from splendor_sim.variants import limits
from splendor_sim.variants.splendor.expansions import POWERS
from splendor_sim.variants.variant import Variant

CARD_IN_TOKENS = 3
"""What a card that must be owned or discarded counts for in a price."""


def add_features(feature_list: FeatureList) -> None:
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
    stored("points", "constants.printed_points.*", "card points", "The points on the card.")
    stored("bonuses", "owned.*.bonuses", "few", "The bonuses that it gives.")

    feature_list.scope = "post"
    computed("gain", "post_gains", "few", "The points that it would bring you.", "post_gain")
    for index, power in enumerate(POWERS):
        stored(power, f"constants.posts.*.has_power.{index}", "flag", "It has that power.")
    feature_list.otherwise = None


def scopes(variant: Variant) -> dict[str, int]:
    owned = len(variant.components("cards")) if variant.is_expanded else 1
    return {"owned": owned, "post": max(len(variant.components("posts")), 1)}


def widened(ranges: dict[str, tuple[int, int]]) -> dict[str, tuple[int, int]]:
    """Makes room in the ranges of features for what powers, posts and cities can add."""
    return ranges | {
        "gain": (-2 * ranges["card points"][1], limits.MAX_SCORE),
        "cost": (0, ranges["cost"][1] + 2 * CARD_IN_TOKENS),
        "one cost": (0, limits.MAX_COST),
        "covered": ranges["cost"],
        "bonus": (0, limits.MAX_BONUSES_OF_A_COLOUR),
        "target": (0, limits.CITY_SCORE_LIMIT),
        "nobles": (0, max(ranges["nobles"][1], limits.CITIES_DEALT)),
    }


_CHOICES = (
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
        "200 * copy_wins + 20 * copy_gain + 12 * copy_bonuses + 6 * (city_need > 0)"
        " + 3 * (noble_distance < 4) + 2 * noble_want + 3 * (wanted > 0) + demand",
    ),
    Choice(
        "free",
        "card",
        "The highest is taken as a free card.",
        "200 * wins + 8 * gain + 6 * bonuses + 8 * free_level + 4 * (post_distance == 1)"
        " + 2 * noble_want + demand / 2",
    ),
    Choice(
        "gem",
        "token",
        "The highest is taken when a trading post brings a gem.",
        "10 * (wanted > 0) + near_demand",
    ),
    Choice(
        "remove",
        "card",
        "True for a card to take an opponent's stronghold off, in place of moving your own.",
        "missing <= 1 and gain >= 2",
        condition=True,
    ),
    Choice(
        "lift",
        "card",
        "When a stronghold must come off a card, or `remove` holds, it comes off the highest.",
        "20 * opponent_strongholds + missing - 4 * my_strongholds",
    ),
    Choice(
        "place",
        "card",
        "Your stronghold goes on the highest.",
        "8 * my_strongholds + 3 * gain - 2 * missing - price",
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
CHOICES = tuple(replace(choice, needs_expansion=True) for choice in _CHOICES)
