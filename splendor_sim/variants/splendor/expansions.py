"""What Splendor's modules and card powers allow, and which combinations must be refused."""

from collections import Counter
from collections.abc import Sequence

from splendor_sim.errors import InputError
from splendor_sim.variants import limits
from splendor_sim.variants.catalogue import COLOURS, Row
from splendor_sim.variants.variant import Variant

MODULES = ("cities", "trading_posts", "orient", "strongholds")
POWERS = ("gem_after_purchase", "third_gem", "double_gold", "draw_two", "point_per_post")
"""The powers of trading posts, in the order of T1."""
ABILITIES = ("none", "two_gold", "free_level_1", "free_level_2")
FREE_LEVELS = {"free_level_1": 1, "free_level_2": 2}
"""The level of the free card that an ability grants."""


def has_power(card: Row) -> bool:
    """Whether a card does anything but give points and one bonus for tokens."""
    is_plain = card["bonus"] in COLOURS and card["bonus_count"] == 1
    return not (is_plain and card["ability"] == card["discard_two"] == "none")


def needs_expansions(variant: Variant) -> bool:
    """Whether a variant has any rule that the base game's ruleset cannot play."""
    return bool(variant.modules) or any(map(has_power, variant.components("cards")))


def most_gained(variant: Variant, purchases: int) -> int:
    """The most cards that so many purchases in one turn can bring, with their free cards."""
    granting = [card for card in variant.components("cards") if card["ability"] in FREE_LEVELS]
    # No slot is refilled until the turn's last card is gained (E7).
    slots = sum(variant.market[deck] for deck in range(len(variant.market)) if deck % 3 < 2)
    longest, levels = 0, {FREE_LEVELS[card["ability"]] for card in granting}
    while levels and longest < slots:
        longest += 1
        levels = {FREE_LEVELS[card["ability"]] for card in granting if card["level"] in levels}
    return purchases + min(purchases * longest, slots, len(granting))


def _most_purchases(variant: Variant) -> int:
    """The action, and with Strongholds a conquest."""
    return 1 + ("strongholds" in variant.modules)


def check_combination(variant: Variant) -> None:
    """Refuses rules and components with which a game could not end, or a counter could overflow."""
    _refuse_shared_ids(variant.components("nobles"), "noble", "the extra nobles")
    if not needs_expansions(variant):
        return
    cards = variant.components("cards")
    _refuse_shared_ids(cards, "card", "the Orient cards")
    place = "the cards, with Orient's" if "orient" in variant.modules else "the cards"
    if len(cards) > limits.MAX_CARDS:
        raise InputError(f"{place}: there are {len(cards)}; the limit is {limits.MAX_CARDS}")
    limits.check_deck(cards, place, 2 if variant.rule("copy_of_double") == "two" else 1)
    if (gold := sum(card["ability"] == "two_gold" for card in cards)) > limits.MAX_GOLD_CARDS:
        raise InputError(f"{place}: {gold} are gold cards; the limit is {limits.MAX_GOLD_CARDS}")
    if not any(_can_be_bought_first(card, variant) for card in cards):
        raise InputError(
            "no card could ever be bought: each is a copy card, is paid for with cards, or costs "
            "more tokens than a player can hold"
        )
    _check_highest_score(variant)
    for city in variant.components("cities"):
        _check_city_can_be_met(city, variant)


def _refuse_shared_ids(rows: Sequence[Row], noun: str, added: str) -> None:
    number, uses = Counter(row["id"] for row in rows).most_common(1)[0]
    if uses > 1:
        raise InputError(f"a {noun} and one of {added} both have id {number}; change one's id")


def _can_be_bought_first(card: Row, variant: Variant) -> bool:
    costs = [card[colour] for colour in COLOURS]
    gold = sum(max(cost - variant.rule("gems"), 0) for cost in costs)
    is_affordable = sum(costs) <= variant.rule("token_limit") and gold <= variant.rule("gold")
    return bool(is_affordable and card["bonus"] != "copy" and card["discard_two"] == "none")


def _most_post_points(variant: Variant) -> int:
    powers = [post["power"] for post in variant.components("posts")]
    return len(powers) if "point_per_post" in powers else 0


def _check_highest_score(variant: Variant) -> None:
    """Refuses cards with which the last turn of a game could overflow a score."""
    cards, purchases = variant.components("cards"), _most_purchases(variant)
    bought = sorted((card["points"] for card in cards), reverse=True)[:purchases]
    free = sorted((card["points"] for card in cards if card["level"] < 3), reverse=True)
    gain = sum(bought) + sum(free[: most_gained(variant, purchases) - purchases])
    gain += _most_post_points(variant)
    if variant.rule("nobles"):
        gain += max(noble["points"] for noble in variant.components("nobles"))
    has_cities = "cities" in variant.modules
    start = limits.CITY_SCORE_LIMIT if has_cities else variant.rule("target_points") - 1
    if start + gain > limits.MAX_SCORE:
        raise InputError(
            f"one turn could bring {gain} points, and take a score of {start} past the limit of "
            f"{limits.MAX_SCORE}; give the cards fewer points, or fewer of them free cards"
        )


def _check_city_can_be_met(city: Row, variant: Variant) -> None:
    """Refuses a city that a player would not meet even with every card."""
    cards = variant.components("cards")
    owned = Counter(card["bonus"] for card in cards)
    points = sum(card["points"] for card in cards) + _most_post_points(variant)
    points += max(variant.rule("starting_points"))
    subject = f"no player could ever meet city {city['id']}"
    if city["points"] > points:
        raise InputError(f"{subject}: it needs {city['points']} points, and the game has {points}")
    named = {colour: city[colour] for colour in COLOURS if city[colour]}
    ways = [named | {colour: city["other"]} for colour in COLOURS if colour not in named]
    for needs in ways if city["other"] else [named]:
        # Copy cards can make up any colour of which there is a card.
        lacking = sum(max(number - owned[colour], 0) for colour, number in needs.items())
        if lacking <= owned["copy"] and all(owned[colour] for colour in needs):
            return
    raise InputError(f"{subject}: the deck has too few cards of the colours that it needs")
