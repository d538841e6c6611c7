"""Decks and the market. A deck is shuffled lazily, one draw at a time."""

from splendor_sim.games.layouts import LEVELS, MARKET, Card, Table
from splendor_sim.lanes.kernels import kernel
from splendor_sim.lanes.layout import Key, one, rows
from splendor_sim.lanes.streams import below, branch

BAG_STREAM, SETUP_STREAM, FIRST_SEAT_STREAM = range(LEVELS, LEVELS + 3)


@kernel
def seed_streams(table: Table, lane: int, key: Key) -> None:
    """Each deck, the bag and each seat has its own stream, so none can disturb another."""
    secrets = table.secrets[lane]
    for level in range(LEVELS):
        secrets.deck_keys[level] = branch(key, level)
    secrets.bag_key = branch(key, BAG_STREAM)
    for seat in range(table.house.players):
        one(table.players[seat], lane).key = branch(key, FIRST_SEAT_STREAM + seat)


@kernel
def _pull(table: Table, lane: int, level: int) -> int:
    """The number of a random undrawn card, or 0 if there is none."""
    secrets = table.secrets[lane]
    size = secrets.sizes[level]
    if size == 0:
        return 0
    start = table.house.deck_starts[level]
    top = start + size - 1
    picked = top if table.house.stacked else start + below(secrets.deck_keys[level], size, size)
    number: int = secrets.cards[picked]
    secrets.cards[picked] = secrets.cards[top]
    secrets.sizes[level] = size - 1
    return number


@kernel
def _lay(table: Table, number: int, place: Card) -> None:
    printed, fields = table.house.printed[number].rows, rows(place)
    for field in range(len(fields)):
        fields[field] = printed[field]


@kernel
def draw(table: Table, lane: int, level: int, place: Card) -> int:
    """Puts the top card of a deck in one game's slot, which stays empty if the deck is."""
    number = _pull(table, lane, level)
    one(table, lane).deck_sizes[level] = table.secrets[lane].sizes[level]
    _lay(table, number, place)
    return number


@kernel
def deal_market(table: Table, lane: int) -> None:
    for slot in range(MARKET):
        draw(table, lane, table.house.slot_levels[slot], one(table.cards[slot], lane))


@kernel
def redeal_hidden(table: Table, lane: int) -> None:
    """Draws afresh each hidden card that was put back, which its number 0 marks."""
    for seat in range(table.house.players):
        for slot in range(table.house.reserve_limit):
            card = one(table.players[seat].reserve[slot], lane)
            if card.hidden and card.number == 0:
                _lay(table, _pull(table, lane, card.level - 1), card)
                card.hidden = True
