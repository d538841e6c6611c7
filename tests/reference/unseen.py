"""Finding the cards of the blind reserves that a record gives only by their deck."""

from typing import NamedTuple

from tests.reference.components import COLOURS
from tests.reference.turn import is_among


class Story(NamedTuple):
    """One way that a deck may have gone. A card goes by its position in the shuffled deck."""

    pile: tuple  # The positions still in the deck, from the top down.
    cards: dict  # The id at each position, as far as the record has told.
    hands: frozenset  # A (seat, position) for each blind reserve that is still held.
    draws: dict  # By the index of a turn, the position that it kept, and any that it buried.

    def told(self, positions, cards):
        """This story with those cards at those positions, in a list that is empty if they clash."""
        known = dict(self.cards)
        for position, card in zip(positions, cards, strict=False):
            if card is not None and known.setdefault(position, card) != card:
                return []
        return [self._replace(cards=known)] if len(set(known.values())) == len(known) else []

    def reveal(self, card):
        return self._replace(pile=self.pile[1:]).told(self.pile, [card]) if self.pile else []

    def reserve(self, index, seat, count, named):
        drawn = self.pile[:count]
        orders = {drawn, drawn[::-1]} if self.cards.keys() & drawn else {drawn}
        return [
            story
            for order in sorted(orders - {()})
            for story in self._replace(
                pile=self.pile[count:] + order[1:],
                hands=self.hands | {(seat, order[0])},
                draws=self.draws | {index: order},
            ).told(order, named)
        ]

    def buy(self, seat, card):
        for position in sorted(position for holder, position in self.hands if holder == seat):
            bought = self._replace(hands=self.hands - {(seat, position)})
            if stories := bought.told([position], [card]):
                return stories
        return []


def is_unseen(turn):
    return turn.get("action") == "reserve" and turn.get("card") is None and turn.get("level")


def deck_named(level, orient):
    return f"orient {level}" if orient else level


def events(game, name, turns):
    """Yield what happens to one deck, each as a method of `Story` and its arguments."""
    deck, shown, draws_two = game.decks[name], set(), set()
    for index, turn in enumerate(turns):
        seat, card = turn.get("seat"), turn.get("card")
        count = 2 if seat in draws_two else 1
        if is_unseen(turn) and deck_named(turn["level"], turn.get("orient")) == name:
            yield Story.reserve, (index, seat, count, ())
        elif turn.get("blind") and is_among(card, deck):
            yield Story.reserve, (index, seat, count, (card, turn.get("buried")))
        elif turn.get("action") == "buy" and is_among(card, deck - shown):
            yield Story.buy, (seat, card)
        for purchase in (turn, turn.get("conquest") or {}):
            for part in (purchase, *(purchase.get("free") or ())):
                if is_among(part.get("revealed"), deck):
                    shown.add(part["revealed"])
                    yield Story.reveal, (part["revealed"],)
        if turn.get("post") is not None and game.power_of(turn["post"]) == "draw_two":
            draws_two.add(seat)


def name_unseen_cards(game, turns):
    """The turns of a game that is just set up, with `card` and `buried` in each unseen reserve.

    Where the record leaves a card open, it gets the dearest one, as the least likely to forbid a
    pass. If no cards fit a whole record, they fit it up to the turn that the rules will refuse.
    """
    if not all(isinstance(turn, dict) for turn in turns) or not any(map(is_unseen, turns)):
        return turns
    named = list(turns)
    for name, deck in game.decks.items():
        stories = [Story(tuple(range(len(deck))), {}, frozenset(), {})]
        for event, arguments in events(game, name, turns):
            following = [after for story in stories for after in event(story, *arguments)]
            if not following:
                break
            stories = following
        cards = dict(stories[0].cards)
        spare = sorted(deck.difference(cards.values()), key=lambda card: cost_of(game, card))
        for index, positions in stories[0].draws.items():
            if is_unseen(turns[index]):
                cards |= {position: spare.pop() for position in positions if position not in cards}
                drawn = dict(zip(("card", "buried"), map(cards.get, positions), strict=False))
                named[index] = turns[index] | drawn | {"blind": True, "level": None, "orient": None}
    return named


def cost_of(game, card):
    return sum(game.cards[card][colour] for colour in COLOURS)
