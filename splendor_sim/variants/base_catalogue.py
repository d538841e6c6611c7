"""The house rules and attributes that are in every game's catalogue."""

from splendor_sim.errors import InputError
from splendor_sim.variants.catalogue import COLOURS, LEVELS, Attribute, ByPlayers, HouseRule, Row
from splendor_sim.variants.limits import MAX_COST, MAX_RESERVED, MAX_TARGET, MAX_TOKENS

TURNS_FOR_EACH_PLAYER = 100

ID = Attribute("id", 0, 9999, optional=True)
LEVEL = Attribute("level", LEVELS[0], LEVELS[-1])
POINTS = Attribute("points", 0, 20, blank=0)
GEM_COSTS = tuple(Attribute(colour, 0, MAX_COST, blank=0) for colour in COLOURS)

FIXED_RULES = {"gold_payment": "free", "reserve_visibility": "remembered"}


def common_rules(
    players: tuple[int, ...], target_points: int, no_target_with: str | None = None
) -> tuple[HouseRule, ...]:
    """The house rules that every game has, for its table sizes and printed target."""
    turns = ByPlayers({count: TURNS_FOR_EACH_PLAYER * count for count in players})
    return (
        HouseRule(
            "max_turns", "Turns by all players after which a game is unfinished.", turns, 1, 30_000
        ),
        HouseRule(
            "target_points",
            "Points that end the game.",
            target_points,
            1,
            MAX_TARGET,
            unused_with=no_target_with,
        ),
        HouseRule("token_limit", "Tokens that a player may keep after a turn.", 10, 1, MAX_TOKENS),
        HouseRule("reserve_limit", "Cards that a player may hold in reserve.", 3, 0, MAX_RESERVED),
        handicap("starting_points", "Points that each seat starts with.", MAX_TARGET - 1),
        handicap("starting_gems", "Gems of random colours that each seat starts with.", MAX_TOKENS),
    )


def with_bonus_count(card: Row, place: str) -> Row:
    """Checks a card's `bonus_count` against its bonus, or fills it in."""
    bonus = card["bonus"]
    allowed = (1, 2) if bonus in COLOURS else (0,) if bonus == "none" else (1,)
    count = card.get("bonus_count", allowed[0])
    if count not in allowed:
        raise InputError(
            f"{place}: bonus_count must be {' or '.join(map(str, allowed))} "
            f"when the bonus is {bonus}, not {count}"
        )
    return {**card, "bonus_count": count}


def handicap(name: str, meaning: str, most: int) -> HouseRule:
    """A house rule that gives each seat a number of its own, 0 by default."""
    return HouseRule(name, meaning, 0, 0, most, for_each="seat", is_handicap=True)
