"""What each seat knows about the hidden cards of Splendor, rules S22, E11 and T7."""


class Knowledge:
    """`seen[seat]` has the cards that the seat drew blind, and whose place it still knows.

    It follows a card that it buried even into a rival's hand. But once a rival draws that card as
    one of two, it may have been kept or buried again, and counts as unseen.
    """

    def __init__(self, players):
        self.seen = [set() for _ in range(players)]
        self.blind = set()  # Every card that was reserved blind.

    def reserve_blind(self, seat, kept, drawn):
        self.blind.add(kept)
        if len(drawn) == 2:
            for cards in self.seen:
                cards.difference_update(drawn)
        self.seen[seat].update(drawn)


def hidden_from(game, seat):
    """The cards whose place the seat does not know."""
    in_hand = {card for player in game.players for card in player.reserved}
    face_down = set().union(in_hand & game.knowledge.blind, *game.decks.values())
    return face_down - game.knowledge.seen[seat]


def true_layout(game):
    """The decks and the reserves, as `could_be` takes them. Shuffled cards are in order of id."""
    decks = {
        name: sorted(deck.difference(game.buried[name])) + game.buried[name]
        for name, deck in game.decks.items()
    }
    return decks, [list(player.reserved) for player in game.players]


def could_be(game, seat, decks, reserves):
    """Whether this layout fits what the seat knows, so that determinising may give it.

    `decks` has each deck's cards from the top down, under the keys of `game.decks`. `reserves`
    has each seat's reserved cards, oldest first.
    """
    hidden = hidden_from(game, seat)

    def as_seen(decks, reserves):
        piles = [*(decks[name] for name in game.decks), *reserves]
        backs = {card: f"deck {game.deck_of(card)}" for card in hidden}
        every_card = sorted(card for pile in piles for card in pile)
        return every_card, [[backs.get(card, card) for card in pile] for pile in piles]

    return as_seen(decks, reserves) == as_seen(*true_layout(game))
