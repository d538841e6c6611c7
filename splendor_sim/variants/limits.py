"""The limits on house rules and decks.

They keep every counter of the engine within its 8 bits, or 16 for turns.
"""

from splendor_sim.errors import InputError
from splendor_sim.variants.catalogue import COLOURS, LEVELS, Row

MAX_CARDS = 250
MAX_CARDS_OF_A_LEVEL = 100
MAX_BONUSES_OF_A_COLOUR = 120
MAX_FACE_UP = 6
MAX_RESERVED = 8
MAX_TARGET = 60
MAX_TOKENS = 60
MAX_COST = 20
MAX_SCORE = 127
MAX_GOLD_CARDS = 40
CITIES_DEALT = 3
CITY_SCORE_LIMIT = 80
"""The highest score at which a turn can start with Cities, where no target bounds it (C7)."""


def check_deck(cards: tuple[Row, ...], place: str, bonuses_of_a_copy: int = 1) -> None:
    """Refuses a deck with too few or too many cards of a level, or bonuses of a colour."""
    for level in LEVELS:
        count = sum(card["level"] == level for card in cards)
        if not 1 <= count <= MAX_CARDS_OF_A_LEVEL:
            advice = "" if count else " (to add to the printed cards, also give --cards printed)"
            raise InputError(
                f"{place}: level {level} has {count} cards; "
                f"each level needs from 1 to {MAX_CARDS_OF_A_LEVEL}{advice}"
            )
    for colour in COLOURS:
        bonuses = sum(card["bonus_count"] for card in cards if card["bonus"] in (colour, "joker"))
        bonuses += bonuses_of_a_copy * sum(card["bonus"] == "copy" for card in cards)
        if bonuses > MAX_BONUSES_OF_A_COLOUR:
            raise InputError(
                f"{place}: the cards can give {bonuses} {colour} bonuses; "
                f"the limit is {MAX_BONUSES_OF_A_COLOUR}"
            )
