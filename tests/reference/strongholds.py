"""Where the strongholds stand, rules H1 to H5."""

from tests.reference.faults import require
from tests.reference.turn import present

PIECES = 3


class Strongholds:
    """`placed` lists, for each seat, the card under each of its pieces that is on the market."""

    def __init__(self, players):
        self.placed = [[] for _ in range(players)]

    def rivals_on(self, card, seat):
        """How many pieces of the other seats stand on this card."""
        return sum(cards.count(card) for other, cards in enumerate(self.placed) if other != seat)

    def send_home(self, card):
        """H5."""
        self.placed = [[under for under in cards if under != card] for cards in self.placed]

    def besieged_by(self, seat):
        """H6. The card under all the seat's pieces, or None."""
        own = self.placed[seat]
        return own[0] if len(own) == PIECES and len(set(own)) == 1 else None

    def moves(self, seat, market):
        """H3. Every legal move, as a record writes it."""
        own = self.placed[seat]
        targets = [card for card in market if not self.rivals_on(card, seat)]
        return [
            *({"place": card} for card in targets if len(own) < PIECES),
            *({"from": old, "to": new} for old in set(own) for new in targets if new != old),
            *({"remove": card} for card in market if self.rivals_on(card, seat) == 1),
        ]

    def move(self, seat, market, turn):
        """H3."""
        moves, own = self.moves(seat, market), self.placed[seat]
        if not moves:
            return
        turn.offer("stronghold", lambda: [{"stronghold": move} for move in moves])
        written = turn.take("stronghold")
        require(isinstance(written, dict), "H3", "a stronghold must be moved")
        move = present(written)
        require("place" not in move or len(own) < PIECES, "H1", "no stronghold is left to place")
        names_cards = all(type(card) is int for card in move.values())
        require(names_cards and move in moves, "H3", f"{move} is not a legal move")
        if "place" in move:
            own.append(move["place"])
        elif "from" in move:
            own[own.index(move["from"])] = move["to"]
        else:
            self.send_home(move["remove"])
