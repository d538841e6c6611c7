"""What a strategy file for Duel can say."""

from splendor_sim.games.duel.board import CELLS, LINE_COUNT
from splendor_sim.games.duel.state import LONGEST_LINE, MOST_OF_A_KIND, TOKEN_NAMES, WORDS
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
from splendor_sim.variants.variant import Variant

TOKEN_WORTH_LIMIT = 40
"""Three such tokens still fit in a lane."""
_ABILITY = "Its ability: `none`, `extra_turn`, `take_token`, `steal_token` or `privilege`."


def _table_features(feature_list: FeatureList) -> None:
    feature_list.scope = TABLE
    feature_list.stored("my_crowns", "mover.crowns", "percent", "Your crowns.")
    feature_list.stored("my_privileges", "mover.privileges", "up to 3", "Your privileges.")
    feature_list.stored("my_royals", "mover.prizes", "few", "Your royals.")
    feature_list.stored("spare_privileges", "spare_privileges", "up to 3", "Those in the supply.")
    meaning = "The colour in which you have the most points."
    feature_list.computed("best_colour", "colour_race", "few", meaning)
    for name, bound, meaning in (
        ("my_colour_points", "score", "Your points in that colour."),
        ("crowns_needed", "percent", "The crowns you lack for that victory."),
        ("colour_needed", "percent", "The points you lack in your best colour for that victory."),
        ("next_royal", "far", f"The crowns you lack for a royal; {FAR} after the second."),
        ("royals_left", "few", "The royals still to be had."),
        ("opponent_crowns", "percent", "The opponent's crowns."),
        ("opponent_privileges", "up to 3", "The opponent's privileges."),
        ("opponent_tokens", "far", "The opponent's tokens, gold included."),
        ("opponent_colour_points", "score", "The opponent's points in their best colour."),
        ("opponent_points_needed", "percent", "The points that the opponent lacks to win."),
        ("opponent_crowns_needed", "percent", "The crowns that the opponent lacks to win."),
        ("opponent_colour_needed", "percent", "The points in one colour that they lack to win."),
    ):
        feature_list.computed(name, "races", bound, meaning)
    feature_list.computed("board_tokens", "stocks", "far", "The board's tokens, gold apart.")
    feature_list.computed("bag_tokens", "stocks", "far", "The tokens in the bag.")


def _joker_features(feature_list: FeatureList) -> None:
    computed, kernel = feature_list.computed, "joker_demands"
    best = "The highest `{}` among the colours that you could give a joker."
    feature_list.scope = TABLE
    computed("joker_demand", kernel, "slots", best.format("demand"))
    computed("joker_point_demand", kernel, "percent", best.format("point_demand"))
    computed("joker_helps_aim", "joker_help", "one cost", best.format("helps_aim"))
    feature_list.scope = "token"
    meaning = "The cards on offer to you that one more bonus of this colour would make cheaper."
    computed("bonus_demand", kernel, "slots", meaning)
    computed("point_demand", kernel, "percent", "The points on those cards.", "token_point_demand")


def _features() -> tuple[Feature, ...]:
    feature_list = FeatureList()
    stored, computed = feature_list.stored, feature_list.computed
    add_shared_features(feature_list, TOKEN_NAMES, "board", "royal")
    _table_features(feature_list)

    feature_list.scope = "card"
    stored("crowns", "cards.*.crowns", "crowns", "Its crowns.")
    meaning = "The bonuses it gives. Its `colour` may be `joker` or `none`."
    stored("bonus_count", "cards.*.bonus_count", "up to 3", meaning)
    stored("ability", "cards.*.ability", "far", _ABILITY)
    meaning = "Your points in its colour; for a joker, in your best colour."
    computed("colour_points", "colour_points", "score", meaning)
    meaning = "The tokens you lack that are not on the board now, after gold."
    computed("off_board", "out_of_reach", "cost", meaning)

    feature_list.scope = "token"
    stored("is_pearl", "constants.is_pearl.*", "flag", "It is a pearl.")
    stored("in_bag", "bag.*", "held", "How many are in the bag.")
    meaning = "Your points in that colour."
    computed("colour_points", "colour_race", "score", meaning, "token_colour_points")

    feature_list.scope = "board"
    meaning = "You mean to take a line in this turn, not to buy or reserve."
    computed("collecting", "prospects", "flag", meaning, "collecting.")
    meaning = "The tokens that your target lacks and the board has."
    computed("board_wanted", "prospects", "far", meaning, "board_wanted.")
    meaning = "The further ones that a replenish would bring."
    computed("bag_wanted", "prospects", "far", meaning, "bag_wanted.")
    meaning = "The tokens your target lacks, after gold."
    computed("target_missing", "target_distance", "cost", meaning, "target_missing.")

    feature_list.scope = "line"
    computed("worth", "worths", "line worth", "The sum of `[choose] token` over its tokens.")
    stored("size", "constants.line_sizes.*", "up to 3", "Its tokens, 1 to 3.")
    computed("useful", "usefulness", "up to 3", "Those that your target lacks.")
    computed("pearls", "pearl_counts", "up to 3", "The pearls among them.")
    computed("gives_privilege", "worths", "flag", "It hands the opponent a privilege.")
    computed("target_missing", "target_distance", "cost", meaning, "target_missing.")

    feature_list.scope = "cell"
    stored("row", "constants.cell_rows.*", "few", "Its row, from 0 at the top.")
    stored("column", "constants.cell_columns.*", "few", "Its column, from 0 at the left.")
    stored(
        "spiral", "constants.cell_steps.*", "far", "Its place on the spiral: 0 is refilled first."
    )
    computed("neighbours", "neighbours", "few", "The gems and pearls next to it.")
    computed("same_neighbours", "like_neighbours", "few", "The like tokens next to it.")

    feature_list.scope = "royal"
    stored("points", "house.royal_points.*", "far", "The royal's points.")
    stored("ability", "house.royal_abilities.*", "far", _ABILITY)
    computed("wins", "winning_royals", "flag", "Its points win the game.", "royal_wins")

    add_extra_features(feature_list, TOKEN_NAMES, "royal")
    _joker_features(feature_list)
    return tuple(feature_list.features)


def _scopes(variant: Variant) -> dict[str, int]:
    return {
        **shared_scopes(variant, TOKEN_NAMES),
        "board": 1,
        "line": LINE_COUNT,
        "cell": CELLS,
        "royal": len(variant.components("royals")),
    }


def _ranges(variant: Variant) -> dict[str, tuple[int, int]]:
    line_worth = LONGEST_LINE * TOKEN_WORTH_LIMIT
    return {
        **shared_ranges(variant, TOKEN_NAMES, MOST_OF_A_KIND, "royals"),
        "crowns": (0, max(card["crowns"] for card in variant.components("cards"))),
        "line worth": (-line_worth, line_worth),
    }


VOCABULARY = Vocabulary(
    features=_features(),
    constants={name: index for index, name in enumerate(WORDS)},
    actions=(
        *CARD_ACTIONS,
        Action("take", "board", "Take the best line, even if it does not help your target."),
    ),
    choices=(
        KEEP,
        return_choice("-2 * wanted - 5 * is_pearl - 30 * is_gold"),
        Choice(
            "token",
            "token",
            "The worth of one more such token in a line: a whole number within "
            f"±{TOKEN_WORTH_LIMIT}. `wanted` and `held` count those before it in the line.",
            "5 + 4 * (wanted > 0) + 4 * is_pearl",
        ),
        Choice(
            "line",
            "line",
            "The highest line is taken.",
            "worth - 3 * gives_privilege",
            usual=("worth", "gives_privilege", "max(size - token_room, 0)"),
        ),
        Choice(
            "privilege",
            "token",
            "Before taking a line, privileges go on the highest token while it scores at least 1. "
            "A `buy` rule spends those that its card needs by itself.",
            "wanted > 0 and my_privileges == 3",
        ),
        Choice(
            "replenish",
            "board",
            "True to replenish. It also happens if you mean to take a line and there is none.",
            "collecting and board_tokens < 4",
            condition=True,
        ),
        Choice("gold", "cell", "The highest gold cell is taken with a reserve.", "spiral"),
        Choice(
            "cell",
            "cell",
            "The highest cell is used for a privilege or for `take_token`.",
            "spiral",
        ),
        Choice(
            "joker",
            "token",
            "A joker gets the highest colour.",
            "colour_points + 2 * (wanted + held > 0) + 10 * (colour_points >= 6)",
        ),
        Choice("steal", "token", "The highest is stolen.", "4 * (wanted > 0) + 2 * is_pearl"),
        Choice(
            "royal",
            "royal",
            "The highest royal is taken.",
            "50 * wins + 4 * points + 6 * (ability == extra_turn) + (ability == steal_token)",
        ),
    ),
    fallback=FALLBACK,
    scopes=_scopes,
    ranges=_ranges,
    rules_only=REMEMBERED | {("line", "worth")},
    lookups=lookups(TOKEN_NAMES, "board"),
    forbiddable=(
        *FORBIDDABLE,
        Action("privilege", TABLE, "Spending a privilege."),
        Action("replenish", "board", "Replenishing the board."),
    ),
    fleeting=FLEETING | {"off_board"},
)
