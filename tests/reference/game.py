"""What the two games share: the market, the price of a card and the token limit."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from typing import ClassVar, NamedTuple

from tests.reference.components import COLOURS, LEVELS
from tests.reference.faults import LAYOUT, require
from tests.reference.turn import is_among


class Prize(NamedTuple):
    """A noble, post or royal card, with the player's turn and the move that brought it, from 1."""

    id: int
    turn: int
    move: int


@dataclass
class Player:
    tokens: dict
    bonuses: dict = field(default_factory=lambda: dict.fromkeys(COLOURS, 0))
    points: int = 0
    owned: list = field(default_factory=list)
    cards_by_level: dict = field(default_factory=lambda: dict.fromkeys(LEVELS, 0))
    reserved: list = field(default_factory=list)
    reserves: int = 0  # How often the player has reserved.
    turns: int = 0


def move_tokens(counts, source, target, rule):
    for kind, count in counts.items():
        require(source[kind] >= count, rule, "moves a token that is not there")
        source[kind] -= count
        target[kind] += count


def handfuls(held, size):
    """Every way to pick this many of the tokens held."""
    kinds = [kind for kind, count in held.items() if count]
    picks = map(Counter, combinations_with_replacement(kinds, size))
    return [dict(pick) for pick in picks if all(pick[kind] <= held[kind] for kind in pick)]


class Game:
    """A position. `ending` is None until the game is over, and `moves` counts the turns played.

    `decks` and `market` have the same keys: 1, 2 and 3, and with Orient "orient 1" and so on.
    A record shows only the cards that were turned up, so a deck is a set.
    """

    PRICED: ClassVar[tuple]  # The kinds of token that a cost can name.
    TOKENS: ClassVar[tuple]
    SLOTS: ClassVar[dict]  # Face-up cards of each level.
    RULE: ClassVar[dict]  # The game's rule number for each shared step, key of a turn and ending.
    is_printed = True  # Whether it has neither modules nor card powers.

    def __init__(self, record, players, default_rules):
        defaults = {"max_turns": None, "token_limit": 10, "reserve_limit": 3} | default_rules
        defaults |= dict.fromkeys(("starting_points", "starting_gems"), [0] * len(players))
        house_rules = record["rules"]
        require("max_turns" in house_rules, LAYOUT, "rules must give max_turns")
        require(house_rules.keys() <= defaults.keys(), LAYOUT, "an unknown house rule")
        self.rules = defaults | house_rules
        self.players = players
        self.seat = 0
        self.moves = 0
        self.ending = None
        self.winners = []
        self.decks = {}
        self.market = {}
        self.discarded = []  # The cards that have left the game.

    def deal(self, cards, rows, slots, rule, names=LEVELS):
        """Make a deck of each level out of `cards`, and turn up `rows` from them."""
        require(isinstance(rows, list) and len(rows) == 3, rule, "the market has three levels")
        for level, name, row, width in zip(LEVELS, names, rows, slots, strict=True):
            deck = {card for card in cards if cards[card]["level"] == level}
            dealt = [card for card in row if card is not None]
            due = min(width, len(deck))
            require(len(dealt) == due, rule, f"level {level} must show {due} cards")
            for card in dealt:
                require(is_among(card, deck), rule, f"card {card} is not in deck {name}")
                deck.remove(card)
            self.decks[name], self.market[name] = deck, dealt

    def give_handicaps(self, setup, supply, rule):
        """S5, D5. The gems come out of `supply`."""
        dealt = setup.get("gems") or [{}] * len(self.players)
        require(len(dealt) == len(self.players), rule, "gems are listed for each seat")
        for seat, (player, gems) in enumerate(zip(self.players, dealt, strict=True)):
            player.points = self.rules["starting_points"][seat]
            require(gems.keys() <= set(COLOURS), rule, "only gems are drawn")
            require(sum(gems.values()) == self.rules["starting_gems"][seat], rule, "starting gems")
            move_tokens(gems, supply, player.tokens, rule)

    @property
    def player(self):
        return self.players[self.seat]

    def deck_of(self, card):
        return self.cards[card]["level"]

    def face_up(self):
        return [card for row in self.market.values() for card in row if card is not None]

    def need(self, card):
        """S12, D16."""
        cost, bonuses = self.cards[card], self.player.bonuses
        return {kind: max(0, cost[kind] - bonuses.get(kind, 0)) for kind in self.PRICED}

    def keep_token_limit(self, turn, till):
        """S15, D23."""
        rule, held = self.RULE["returned"], self.player.tokens
        excess = max(0, sum(held.values()) - self.rules["token_limit"])
        if excess:
            turn.offer("returned", lambda: [{"returned": way} for way in handfuls(held, excess)])
        returned = turn.take_counts("returned", self.TOKENS, rule)
        require(sum(returned.values()) == excess, rule, f"must return exactly {excess}")
        move_tokens(returned, held, till, rule)

    def begin_turn(self, turn, rule):
        require(is_among(turn.take("seat"), [self.seat]), rule, f"seat {self.seat} is to play")
        self.player.turns += 1
        self.moves += 1

    def award(self, row):
        self.player.points += row["points"]
        return Prize(row["id"], self.player.turns, self.moves)

    def stop_at_turn_limit(self):
        """S21, D26."""
        if self.ending is None and self.moves == self.rules["max_turns"]:
            self.ending = "unfinished"

    def assert_cards_conserved(self):
        cards = self.face_up() + self.discarded
        for deck in self.decks.values():
            cards += deck
        for player in self.players:
            cards += player.owned + player.reserved
        assert len(cards) == len(self.cards)
        assert set(cards) == self.cards.keys()

    def assert_tokens_conserved(self, totals, *elsewhere):
        places = [*elsewhere, *(player.tokens for player in self.players)]
        for kind, total in totals.items():
            counts = [place[kind] for place in places]
            assert sum(counts) == total
            assert min(counts) >= 0

    def result_columns(self, seat):
        """What a run's results should hold for this seat, by column name."""
        player = self.players[seat]
        return {
            "seat": seat,
            "win_share": 1 / len(self.winners) if seat in self.winners else 0.0,
            "points": player.points,
            "turns": player.turns,
            "cards": len(player.owned),
            "ending": self.ending,
            "reserves": player.reserves,
            **{f"cards_level_{level}": count for level, count in player.cards_by_level.items()},
            **{f"bonus_{colour}": count for colour, count in player.bonuses.items()},
        }


def prize_columns(name, prizes, places, details):
    columns = {f"{name}s": len(prizes)}
    for nth in range(1, places + 1):
        prize = prizes[nth - 1]._asdict() if nth <= len(prizes) else {}
        columns[f"{name}_{nth}"] = prize.get("id")
        for detail in details:
            columns[f"{name}_{nth}_{detail}"] = prize.get(detail)
    return columns
