"""The house rules, columns and limits that the games share.

The limits keep every counter of the engine within its 8 bits, or 16 for turns.
"""

from splendor_sim.errors import InputError
from splendor_sim.variants.catalogue import COLOURS, LEVELS, ByPlayers, Column, HouseRule, Row

MAX_CARDS = 250
MAX_CARDS_OF_A_LEVEL = 100
MAX_BONUSES_OF_A_COLOUR = 120
MAX_RESERVED = 8
MAX_TARGET = 60
MAX_COST = 20
TURNS_FOR_EACH_PLAYER = 100

ID = Column("id", 0, 9999, optional=True)
LEVEL = Column("level", LEVELS[0], LEVELS[-1])
POINTS = Column("points", 0, 20, blank=0)
GEM_COLUMNS = tuple(Column(colour, 0, MAX_COST, blank=0) for colour in COLOURS)

FIXED_RULES = {"gold_payment": "free", "reserve_visibility": "remembered"}


def common_rules(players: tuple[int, ...], target_points: int) -> tuple[HouseRule, ...]:
    turns = ByPlayers({count: TURNS_FOR_EACH_PLAYER * count for count in players})
    return (
        HouseRule(
            "max_turns", "Turns by all players after which a game is unfinished.", turns, 1, 30_000
        ),
        HouseRule("target_points", "Points that end the game.", target_points, 1, MAX_TARGET),
        HouseRule("token_limit", "Tokens that a player may keep after a turn.", 10, 1, 60),
        HouseRule("reserve_limit", "Cards that a player may hold in reserve.", 3, 0, MAX_RESERVED),
    )


def check_deck(cards: tuple[Row, ...], place: str) -> None:
    for level in LEVELS:
        count = sum(card["level"] == level for card in cards)
        if not 1 <= count <= MAX_CARDS_OF_A_LEVEL:
            raise InputError(
                f"{place}: level {level} has {count} cards; "
                f"each level needs from 1 to {MAX_CARDS_OF_A_LEVEL}"
            )
    for colour in COLOURS:
        bonuses = sum(
            card.get("bonus_count", 1) for card in cards if card["bonus"] in (colour, "joker")
        )
        if bonuses > MAX_BONUSES_OF_A_COLOUR:
            raise InputError(
                f"{place}: the cards can give {bonuses} {colour} bonuses; "
                f"the limit is {MAX_BONUSES_OF_A_COLOUR}"
            )
