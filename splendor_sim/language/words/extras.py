"""The words for longer plans and for watching opponents. Their kernels are compiled on use."""

from collections.abc import Sequence

from splendor_sim.language.vocabulary import TABLE, Lookup
from splendor_sim.language.words.shared import FAR, FeatureList
from splendor_sim.variants.catalogue import COLOURS

NO_COLOUR = -1
REMEMBERED = frozenset({("card", "was_aim"), ("card", "was_second_aim")})
_IF_RESERVED = f"{FAR} if you reserved it"


def add_extra_features(feature_list: FeatureList, tokens: Sequence[str], prize: str) -> None:
    _aim_features(feature_list)
    _race_features(feature_list, prize)
    _opponent_features(feature_list, tokens)


def _aim_features(feature_list: FeatureList) -> None:
    computed = feature_list.computed
    feature_list.scope = TABLE
    meaning = "As `aim_missing`, for your second aim."
    computed("second_aim_missing", "second_aim_cards", "cost", meaning)
    meaning = f"The `cost_colour` of the card you aim at; {NO_COLOUR} if there is none."
    computed("aim_colour", "aim_colours", "colour", meaning)
    computed("second_aim_colour", "aim_colours", "colour", "The same for your second aim.")

    feature_list.scope = "card"
    computed("is_second_aim", "second_aim_cards", "flag", "It is your second aim.")
    meaning = "As `helps_aim`, for your second aim."
    computed("helps_second_aim", "second_aim_cards", "one cost", meaning)
    meaning = "As `spends_aim`, for your second aim."
    computed("spends_second_aim", "second_aim_cards", "cost", meaning)
    computed(
        "was_aim", "past_aims", "flag", "It is the card you last aimed at, on an earlier turn."
    )
    computed("was_second_aim", "past_aims", "flag", "The same for your second aim.")
    meaning = f"The colour of which it costs the most; {NO_COLOUR} if it costs no gems."
    computed("cost_colour", "cost_colours", "colour", meaning)
    meaning = "The most points on another card on offer to you with the same `cost_colour`."
    computed("partner_points", "partners", "card points", meaning)

    feature_list.scope = "token"
    computed("second_aim_wanted", "second_aim_wants", "wanted", "As `wanted`, for your second aim.")


def _race_features(feature_list: FeatureList, prize: str) -> None:
    computed = feature_list.computed
    feature_list.scope = TABLE
    computed("turns_to_win", "race", "far", "The lowest `wins_in` of the cards on offer to you.")
    meaning = "The lowest for any opponent, from their next turn, with the cards that you know of."
    computed("opponent_turns_to_win", "opponent_race", "far", meaning)
    meaning = "The highest score that an opponent could have after buying a card that you know of."
    computed("opponent_next_points", "opponent_outlook", "byte", meaning)

    feature_list.scope = "card"
    meaning = (
        "The turns you need to reach a winning target by buying it, and then one more card if need "
        f"be: 1 is now, and {FAR} if no two cards do. Collecting is counted as in `turns_away`."
    )
    computed("wins_in", "race", "far", meaning)
    meaning = f"The lowest `wins_in` that it has for an opponent; {_IF_RESERVED}."
    computed("opponent_wins_in", "opponent_race", "far", meaning)
    meaning = f"As `opponent_wins`, a {prize} included, even if they cannot pay for it yet."
    computed("wins_for_opponent", "winning_cards", "flag", meaning)
    meaning = "The most points on another card that you could pay for straight after buying it."
    computed("next_points", "follow_ups", "card points", meaning)


def _opponent_features(feature_list: FeatureList, tokens: Sequence[str]) -> None:
    computed, kernel = feature_list.computed, "opponent_holdings"
    feature_list.scope = TABLE
    for index, kind in enumerate(tokens):
        meaning = f"The most {kind} tokens that an opponent holds."
        computed(f"opponent_{kind}", kernel, "held", meaning, f"opponent_hand.{index}")
    for index, colour in enumerate(COLOURS):
        meaning = f"The largest {colour} bonus of an opponent."
        computed(f"opponent_bonus_{colour}", kernel, "bonus", meaning, f"opponent_bonus.{index}")
    computed("opponent_main_colour", kernel, "few", "The colour of the largest of those bonuses.")
    meaning = "The most cards that an opponent has in reserve, blind ones included."
    computed("opponent_reserved", kernel, "few", meaning)
    meaning = "The most points on a card that an opponent reserved face up and still holds."
    computed("opponent_reserve_points", "opponent_reserves", "card points", meaning)
    meaning = f"The fewest tokens that its holder lacks for such a card; {FAR} if there is none."
    computed("opponent_reserve_missing", "opponent_reserves", "far", meaning)

    feature_list.scope = "card"
    meaning = f"Its lowest `price` for an opponent; {_IF_RESERVED}."
    computed("opponent_price", "opponent_prices", "far", meaning)
    meaning = f"Its lowest `turns_away` for an opponent; {_IF_RESERVED}."
    computed("opponent_turns_away", "opponent_prices", "far", meaning)
    meaning = "As `reserved_demand`, for the cards that opponents reserved face up."
    computed("opponent_reserved_demand", "opponent_demand", "far", meaning)

    feature_list.scope = "token"
    meaning = "The most of it that an opponent lacks for a card that they reserved face up."
    computed("opponent_reserve_wanted", "opponent_reserves", "one cost", meaning)


def lookups(tokens: Sequence[str], supply: str) -> tuple[Lookup, ...]:
    """Lists the functions of a colour, such as `cost_in`.

    `supply` is where tokens are taken from: the bank or the board.
    """

    def each(pattern: str, kinds: Sequence[str]) -> tuple[str, ...]:
        return tuple(pattern.format(kind) for kind in kinds)

    costs = each("cost_{}", tokens[:-1])
    prices = each("max(cost_{0} - bonus_{0}, 0)", COLOURS) + costs[len(COLOURS) :]
    return (
        Lookup("cost_in", "card", "Its printed cost in that colour.", costs),
        Lookup("price_in", "card", "The same after your bonus.", prices),
        Lookup("bonus_in", TABLE, "Your bonus in it.", each("bonus_{}", COLOURS)),
        Lookup("tokens_in", TABLE, "Your tokens of it.", each("my_{}", tokens)),
        Lookup(
            f"{supply}_in", TABLE, f"The {supply}'s tokens of it.", each(supply + "_{}", tokens)
        ),
        Lookup(
            "opponent_bonus_in",
            TABLE,
            "The largest bonus that an opponent has in it.",
            each("opponent_bonus_{}", COLOURS),
        ),
        Lookup(
            "opponent_tokens_in",
            TABLE,
            "The most tokens of it that an opponent holds.",
            each("opponent_{}", tokens),
        ),
    )
