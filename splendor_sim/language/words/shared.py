"""The features, actions and constants that strategy files can use in both games."""

from collections.abc import Sequence

from splendor_sim.language.vocabulary import TABLE, Action, Choice, Feature
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.variant import Variant

FAR = 30
"""Distances and sums stop here."""
NEAR = 3
CARD_ACTIONS = (
    Action("buy", "card", "Buy the best card that you can pay for."),
    Action("reserve", "card", "Reserve the best face-up card."),
    Action("reserve_blind", "deck", "Reserve the top card of the best deck."),
    Action(
        "collect",
        "card",
        "Take tokens towards the best card that you cannot afford yet: your target. With a full "
        "hand it matches only if a spare token can be traded for one that the target needs.",
    ),
    Action(
        "aim",
        "card",
        "Makes no move: it names the card that you are working towards, for the rules after it.",
    ),
    Action("second_aim", "card", "As `aim`, for one more card. It never names the aim itself."),
)
FORBIDDABLE = (
    Action("buy", "card", "Buying a card, from the market or your reserve."),
    Action("reserve", "card", "Reserving a face-up card."),
    Action("reserve_blind", "deck", "Reserving the top card of a deck."),
)
FLEETING = frozenset(
    {"missing", "gold_spent", "largest_missing", "turns_away", "unavailable", "spends_aim"}
    | {"spends_second_aim", "wins_in", "next_points"}
)
FALLBACK = (
    ("buy", "4 * points - price"),
    ("collect", "points - 2 * missing - 4 * unavailable"),
    ("reserve", "points - missing"),
    ("take", "0"),
    ("reserve_blind", "-level"),
)


KEEP = Choice("keep", "token", "True for a token to keep, by paying gold instead.", "false", True)


def return_choice(default: str) -> Choice:
    return Choice("return", "token", "Over the token limit, the highest goes back first.", default)


class FeatureList:
    """Collects a game's features."""

    def __init__(self) -> None:
        self.features: list[Feature] = []
        self.scope = TABLE
        self.otherwise: int | None = None

    def stored(self, name: str, field: str, bound: str, meaning: str) -> None:
        self.features.append(Feature(name, self.scope, meaning, field, None, bound, self.otherwise))

    def computed(self, name: str, kernel: str, bound: str, meaning: str, field: str = "") -> None:
        """Adds a feature that a kernel works out.

        `field` is its name in `block.features`, if that differs. A last `.` means one row.
        """
        field = f"features.{field or name}"
        field = field.rstrip(".") if self.scope == TABLE or field.endswith(".") else f"{field}.*"
        feature = Feature(name, self.scope, meaning, field, kernel, bound, self.otherwise)
        self.features.append(feature)


def add_shared_features(
    feature_list: FeatureList, tokens: Sequence[str], supply: str, prize: str
) -> None:
    """Adds the features that both games have.

    `supply` is where tokens are taken from: the bank or the board.
    """
    _table_features(feature_list, tokens, supply)
    _card_features(feature_list, tokens, prize)
    feature_list.scope = "deck"
    feature_list.stored("level", "constants.levels.*", "few", "The deck's level, 1 to 3.")
    feature_list.stored("cards_left", "deck_sizes.*", "percent", "The cards in it.")
    _token_features(feature_list, supply)


def _table_features(feature_list: FeatureList, tokens: Sequence[str], supply: str) -> None:
    feature_list.scope = TABLE
    stored, computed = feature_list.stored, feature_list.computed
    stored("turn", "mover.turns", "turns", "Your own turn, from 1.")
    stored("players", "constants.seats", "players", "The size of the table.")
    computed("seat", "holdings", "few", "Your seat; seat 0 starts.")
    stored("my_points", "mover.points", "score", "Your score.")
    computed("points_needed", "holdings", "target", "The points you lack for the target score.")
    stored("my_cards", "mover.cards", "cards", "The cards you have bought.")
    stored("my_reserved", "mover.reserved", "few", "The cards in your reserve.")
    computed("my_tokens", "holdings", "byte", "The tokens you hold, gold included.")
    computed("token_room", "holdings", "room", "How many more you may hold.")
    computed("main_colour", "main_colour", "few", "The colour of your largest bonus.")
    for index, kind in enumerate(tokens):
        stored(f"my_{kind}", f"mover.tokens.{index}", "held", f"Your {kind} tokens.")
    for index, colour in enumerate(COLOURS):
        stored(f"bonus_{colour}", f"mover.bonus.{index}", "bonus", f"Your {colour} bonus.")
    for index, kind in enumerate(tokens):
        stored(f"{supply}_{kind}", f"supply.{index}", "held", f"The {supply}'s {kind} tokens.")
    meaning = f"How many kinds of token the {supply} has, gold apart."
    computed(f"{supply}_colours", "holdings", "few", meaning, "kinds_available")
    computed("opponent_points", "standings", "score", "The highest score of an opponent.")
    computed("opponent_cards", "standings", "cards", "The most cards that an opponent owns.")
    meaning = "An opponent could win next turn with a card that you know of."
    computed("opponent_can_win", "danger", "flag", meaning)
    meaning = "The tokens you lack for the card you aim at, after gold."
    computed("aim_missing", "aim_cards", "cost", meaning)


def _card_features(feature_list: FeatureList, tokens: Sequence[str], prize: str) -> None:
    feature_list.scope = "card"
    stored, computed = feature_list.stored, feature_list.computed
    stored("points", "cards.*.points", "card points", "The points printed on the card.")
    stored("level", "cards.*.level", "few", "Its level, 1 to 3.")
    stored("colour", "cards.*.colour", "few", "The colour of its bonus: `colour == red`.")
    stored("reserved", "constants.in_reserve.*", "flag", "It is in your reserve.")
    computed("cost", "costs", "cost", "Its printed cost, in all.")
    for index, kind in enumerate(tokens[:-1]):
        stored(f"cost_{kind}", f"cards.*.cost.{index}", "one cost", f"Its printed cost in {kind}.")
    stored("price", "features.price.*", "cost", "Its cost after your bonuses.")
    computed("largest_price", "costs", "one cost", "The largest part of that in one colour.")
    stored("missing", "features.missing.*", "cost", "The tokens you still lack for it, after gold.")
    stored("gold_spent", "features.gold_spent.*", "gold", "The gold you would put towards it.")
    meaning = "The most you lack in one colour, after gold."
    computed("largest_missing", "distances", "one cost", meaning)
    meaning = "The turns of collecting it needs, at three tokens a turn and one of each colour."
    computed("turns_away", "distances", "cost", meaning)
    meaning = "The tokens you lack that are not there to be taken, after gold."
    computed("unavailable", "shortages", "cost", meaning)
    computed("owned", "owned", "bonus", "Your bonus in its colour.")
    meaning = "The cards on offer to you that one more bonus of its colour would make cheaper."
    computed("demand", "demand", "slots", meaning)
    computed("point_demand", "point_demand", "percent", "The points on those cards.")
    computed("reserved_demand", "reserved_demand", "few", "Those of them in your reserve.")
    meaning = f"The points you would gain by buying it, a {prize}'s included."
    computed("gain", "rewards", "gain", meaning)
    computed(f"brings_{prize}", "rewards", "flag", f"It would bring you a {prize}.", "brings_prize")
    computed("wins", "rewards", "flag", "Buying it would reach a winning target.")
    meaning = f"The fewest tokens that an opponent lacks for it; {FAR} if you reserved it."
    computed("opponent_missing", "competition", "far", meaning)
    computed("opponent_can_buy", "competition", "flag", "An opponent could buy it next turn.")
    meaning = "The most points that such an opponent would gain by it."
    computed("opponent_gain", "threats", "gain", meaning)
    meaning = f"It would bring such an opponent a {prize}."
    computed(f"opponent_{prize}", "threats", "flag", meaning, "opponent_prize")
    computed("opponent_wins", "threats", "flag", "It would take one to a winning target.")
    computed("is_aim", "aim_cards", "flag", "It is the card you aim at.")
    meaning = "The price of the card you aim at, in this card's colour."
    computed("helps_aim", "aim_help", "one cost", meaning)
    meaning = "The tokens you would pay for it that the card you aim at needs."
    computed("spends_aim", "aim_spending", "cost", meaning)
    computed("chance", "chance", "percent", "A random number from 0 to 99, new each turn.")


def _token_features(feature_list: FeatureList, supply: str) -> None:
    feature_list.scope = "token"
    stored, computed = feature_list.stored, feature_list.computed
    stored("colour", "house.counting.*", "few", "The kind of token: `colour == red`.")
    stored("is_gold", "constants.is_gold.*", "flag", "It is gold.")
    computed("held", "hand", "held", "How many you hold.")
    computed("bonus", "hand", "bonus", "Your bonus in that colour.")
    stored("available", "supply.*", "held", f"How many the {supply} has.")
    meaning = "How many more your target needs; negative if you have some to spare."
    computed("wanted", "wants", "wanted", meaning)
    meaning = "The same for the second-best card of that `collect` rule."
    computed("wanted_next", "further_wants", "wanted", meaning)
    computed("aim_wanted", "aim_wants", "wanted", "The same for the card you aim at.")
    meaning = "How many kinds of token your target lacks."
    computed("colours_wanted", "target_distance", "few", meaning, "kinds_wanted.")
    meaning = "The tokens your target lacks, after gold."
    computed("target_missing", "target_distance", "cost", meaning, "target_missing.")
    meaning = "The cards on offer to you for which you lack this token."
    computed("demand", "token_demand", "slots", meaning, "token_demand")
    meaning = f"The same for cards at most {NEAR} tokens away, each counted as 1 + points."
    computed("near_demand", "near_demand", "far", meaning)
    computed("opponent_wanted", "opponent_wants", "far", "As `near_demand`, for opponents.")
    computed("opponent_held", "opponent_wants", "held", "How many the opponents hold.")


def shared_scopes(variant: Variant, tokens: Sequence[str]) -> dict[str, int]:
    cards = sum(variant.market) + variant.reserve_slots
    return {TABLE: 1, "card": cards, "deck": len(variant.market), "token": len(tokens)}


def shared_ranges(
    variant: Variant, tokens: Sequence[str], most_held: int, prizes: str
) -> dict[str, tuple[int, int]]:
    """Gives the least and greatest value that each kind of feature can take.

    `most_held` is the most tokens of one kind that exist.
    """
    cards = variant.components("cards")
    costs = [[card[kind] for kind in tokens[:-1]] for card in cards]
    largest_cost, most_held = max(map(max, costs)), most_held + 2
    card_points = max(card["points"] for card in cards)
    prize_points = max((prize["points"] for prize in variant.components(prizes)), default=0)
    bonus = max(
        sum(card.get("bonus_count", 1) for card in cards if card["bonus"] in (colour, "joker"))
        for colour in COLOURS
    )
    return {
        "flag": (0, 1),
        "few": (0, 10),
        "players": (variant.players, variant.players),
        "colour": (-1, len(COLOURS) - 1),
        "up to 3": (0, 3),
        "slots": (0, shared_scopes(variant, tokens)["card"]),
        "far": (0, FAR),
        "byte": (-127, 127),
        "turns": (0, variant.rule("max_turns")),
        "cards": (0, len(cards)),
        "score": (0, 127),
        "card points": (0, card_points),
        "gain": (0, card_points + prize_points),
        "cost": (0, max(map(sum, costs))),
        "one cost": (0, largest_cost),
        "bonus": (0, bonus),
        "held": (0, most_held),
        "gold": (0, most_held),
        "room": (-2 * FAR, variant.rule("token_limit")),
        "wanted": (-most_held, largest_cost),
        "target": (0, variant.rule("target_points")),
        "percent": (0, 100),
    }
