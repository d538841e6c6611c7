"""Splendor Duel, rules D1 to D26."""

from dataclasses import dataclass, field
from typing import ClassVar

from tests.reference.components import COLOURS, catalogue
from tests.reference.faults import IllegalGame, require
from tests.reference.game import Game, Player, move_tokens, prize_columns
from tests.reference.turn import is_among

PLAIN = (*COLOURS, "pearl")
ALL_TOKENS = dict.fromkeys(COLOURS, 4) | {"pearl": 2, "gold": 3}
PRIVILEGES = 3
ROYAL_THRESHOLDS = (3, 6)

FILL_ORDER = (
    (16, 17, 18, 19, 20),
    (15, 4, 5, 6, 21),
    (14, 3, 0, 7, 22),
    (13, 2, 1, 8, 23),
    (12, 11, 10, 9, 24),
)
CELLS = [(row, col) for row in range(5) for col in range(5)]
SPIRAL = sorted(CELLS, key=lambda cell: FILL_ORDER[cell[0]][cell[1]])
RUNS = {
    frozenset((row + step * down, col + step * right) for step in range(length))
    for row, col in CELLS
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
    for length in (1, 2, 3)
}
LINES = {run for run in RUNS if run.issubset(CELLS)}


def read_cell(value, rule):
    is_pair = isinstance(value, list) and len(value) == 2
    require(is_pair and all(is_among(index, range(5)) for index in value), rule, "not a cell")
    return tuple(value)


def count_names(names):
    return {kind: names.count(kind) for kind in ALL_TOKENS}


@dataclass
class DuelPlayer(Player):
    privileges: int = 0
    crowns: int = 0
    colour_points: dict = field(default_factory=lambda: dict.fromkeys(COLOURS, 0))
    royals: list = field(default_factory=list)
    victories: list = field(default_factory=list)  # Of "points", "crowns" and "colour".


class Duel(Game):
    PRICED = PLAIN
    TOKENS = tuple(ALL_TOKENS)
    SLOTS: ClassVar = {1: 5, 2: 4, 3: 3}
    RULE: ClassVar = {
        "card": "D7",
        "cells": "D7",
        "blind": "D13",
        "paid": "D17",
        "revealed": "D18",
        "joker": "D19",
        "ability_cell": "D20",
        "stolen": "D20",
        "royal": "D21",
        "returned": "D23",
        "points": "D24",
        "crowns": "D24",
        "colour": "D24",
        "winners": "D24",
        "unfinished": "D26",
    }

    def __init__(self, record):
        require(len(record["strategies"]) == 2, "D5", "there are two players")
        defaults = {
            "target_points": 20,
            "target_crowns": 10,
            "target_colour_points": 10,
            "starting_privileges": 1,
        }
        players = [DuelPlayer(dict.fromkeys(self.TOKENS, 0)) for _ in range(2)]
        super().__init__(record, players, defaults)
        self.cards = catalogue(record, "cards")
        self.deal(self.cards, record["setup"].get("market"), self.SLOTS.values(), "D5")
        self.royals = catalogue(record, "royals")
        self.royals_waiting = list(self.royals)
        self.extra_turn = False

        players[1].privileges = self.rules["starting_privileges"]
        self.supply = PRIVILEGES - players[1].privileges
        require(0 <= self.supply <= PRIVILEGES, "D5", "there are three privileges")

        rows = record["setup"].get("board") or []
        require([len(row) for row in rows] == [5] * 5, "D2", "the board is five by five")
        # Occupied cells only.
        self.board = {(row, col): rows[row][col] for row, col in CELLS if rows[row][col]}
        self.bag = dict.fromkeys(self.TOKENS, 0)
        left = dict(ALL_TOKENS)
        self.give_handicaps(record["setup"], left, "D5")
        require(self.on_board() == left, "D5", "the board must hold all the other tokens")
        require(self.board.keys() == set(SPIRAL[: len(self.board)]), "D5", "a gap in the spiral")

    @property
    def opponent(self):
        return self.players[1 - self.seat]

    def on_board(self):
        return count_names(list(self.board.values()))

    def play(self, turn):
        """D7."""
        self.begin_turn(turn, "D22" if self.extra_turn else "D7")
        self.extra_turn = False
        self.spend_privileges(turn.take_list("privileges", "D8"))
        self.replenish(turn.take_list("replenished", "D9"))
        action = turn.take("action")
        if action == "take":
            self.take_line(turn.take_list("cells", "D11"))
        elif action == "reserve":
            self.reserve(turn)
        elif action == "buy":
            self.buy(turn)
        elif action == "pass":
            require(not self.has_main_action(), "D10", "passes by choice")
            require(not any(self.bag.values()), "D10", "passes in place of replenishing")
        else:
            raise IllegalGame("D7", f"{action!r} is not an action")
        self.keep_token_limit(turn, self.bag)
        turn.refuse_unread(self.RULE)

        self.check_end()
        if not self.extra_turn:
            self.seat = 1 - self.seat

    def gain_privilege(self, gainer, other):
        """D6."""
        if self.supply:
            self.supply -= 1
            gainer.privileges += 1
        elif other.privileges:
            other.privileges -= 1
            gainer.privileges += 1

    def pick_up(self, cell, kinds, rule):
        token = self.board.pop(read_cell(cell, rule), None)
        require(token in kinds, rule, "the cell holds no token that may be taken")
        self.player.tokens[token] += 1
        return token

    def spend_privileges(self, cells):
        """D8."""
        for cell in cells:
            require(self.player.privileges > 0, "D8", "no privilege to spend")
            self.player.privileges -= 1
            self.supply += 1
            self.pick_up(cell, PLAIN, "D8")

    def replenish(self, drawn):
        """D9."""
        if not drawn:
            return
        is_whole_bag = count_names(drawn) == self.bag and len(drawn) == sum(self.bag.values())
        require(is_whole_bag, "D9", "the tokens drawn are not those in the bag")
        empty = [cell for cell in SPIRAL if cell not in self.board]
        self.board.update(zip(empty, drawn, strict=False))
        self.bag = dict.fromkeys(self.TOKENS, 0)
        self.gain_privilege(self.opponent, self.player)

    def has_main_action(self):
        tokens = set(self.board.values())
        can_take = not tokens.isdisjoint(PLAIN)
        return can_take or ("gold" in tokens and self.can_reserve_a_card()) or self.can_buy()

    def take_line(self, cells):
        """D11, D12."""
        require(frozenset(read_cell(cell, "D11") for cell in cells) in LINES, "D11", "not a line")
        taken = [self.pick_up(cell, PLAIN, "D11") for cell in cells]
        if taken.count(taken[0]) == 3 or taken.count("pearl") == 2:
            self.gain_privilege(self.opponent, self.player)

    def take_from_market(self, card, turn):
        """D18."""
        row, deck = self.market[self.deck_of(card)], self.decks[self.deck_of(card)]
        if deck:
            revealed = turn.take("revealed")
            require(is_among(revealed, deck), "D18", "no refill from the deck")
            deck.remove(revealed)
            row[row.index(card)] = revealed
        else:
            row.remove(card)

    def can_reserve_a_card(self):
        has_room = len(self.player.reserved) < self.rules["reserve_limit"]
        return has_room and (any(self.market.values()) or any(self.decks.values()))

    def reserve(self, turn):
        """D13."""
        cells = turn.take_list("cells", "D13")
        require(len(cells) == 1, "D13", "a reserve takes one gold")
        self.pick_up(cells[0], ["gold"], "D13")
        require(self.can_reserve_a_card(), "D13", "the reserve is full, or no card is left")
        card = turn.take("card")
        require(is_among(card, self.cards), "D13", "reserves no known card")
        if turn.take("blind"):
            deck = self.decks[self.deck_of(card)]
            require(card in deck, "D13", "the card is not in its deck")
            deck.remove(card)
        else:
            require(card in self.face_up(), "D13", "the card is not face up")
            self.take_from_market(card, turn)
        self.player.reserved.append(card)
        self.player.reserves += 1

    def cards_on_offer(self):
        """D15: jokers are only for a player who has a bonus."""
        cards = self.face_up() + self.player.reserved
        if any(self.player.bonuses.values()):
            return cards
        return [card for card in cards if self.cards[card]["bonus"] != "joker"]

    def can_buy(self):
        held = self.player.tokens
        return any(
            sum(max(0, count - held[kind]) for kind, count in self.need(card).items())
            <= held["gold"]
            for card in self.cards_on_offer()
        )

    def buy_card(self, turn):
        """D15 to D17. Returns the card's row, whose bonus is not yet counted."""
        player, card = self.player, turn.take("card")
        require(is_among(card, self.cards_on_offer()), "D15", "the card is not on offer")

        paid = turn.take_counts("paid", self.TOKENS, "D17")
        unpaid = [count - paid.get(kind, 0) for kind, count in self.need(card).items()]
        require(min(unpaid) >= 0, "D17", "overpays")
        require(sum(unpaid) == paid.get("gold", 0), "D17", "the gold is not what is left to pay")
        move_tokens(paid, player.tokens, self.bag, "D17")

        if card in player.reserved:
            player.reserved.remove(card)
        else:
            self.take_from_market(card, turn)
        row = self.cards[card]
        player.owned.append(card)
        player.cards_by_level[row["level"]] += 1
        player.points += row["points"]
        return row

    def buy(self, turn):
        """D15 to D21."""
        player = self.player
        card = self.buy_card(turn)
        colour = None if card["bonus"] == "none" else card["bonus"]
        if colour == "joker":
            colour = turn.take("joker")
            owned = colour in COLOURS and player.bonuses[colour] > 0
            require(owned, "D19", "a joker takes a colour in which the player has a bonus")
        if colour:
            player.bonuses[colour] += card["bonus_count"]
            player.colour_points[colour] += card["points"]
        self.use_ability(card["ability"], colour, turn)

        before = player.crowns
        player.crowns += card["crowns"]
        for threshold in ROYAL_THRESHOLDS:
            if before < threshold <= player.crowns and self.royals_waiting:
                self.take_royal(turn)

    def use_ability(self, ability, colour, turn):
        """D20. `colour` is None for a bonus-less or royal card."""
        if ability == "extra_turn":
            self.extra_turn = True
        elif ability == "privilege":
            self.gain_privilege(self.player, self.opponent)
        elif ability == "take_token" and colour in self.board.values():
            self.pick_up(turn.take("ability_cell"), [colour], "D20")
        elif ability == "steal_token" and any(self.opponent.tokens[kind] for kind in PLAIN):
            stolen = turn.take_next("stolen")
            require(stolen in PLAIN, "D20", "a gem or pearl must be stolen")
            move_tokens({stolen: 1}, self.opponent.tokens, self.player.tokens, "D20")

    def take_royal(self, turn):
        """D21."""
        royal = turn.take_next("royal")
        require(is_among(royal, self.royals_waiting), "D21", "a remaining royal card must be taken")
        self.royals_waiting.remove(royal)
        self.player.royals.append(self.award(self.royals[royal]))
        self.use_ability(self.royals[royal]["ability"], None, turn)

    def check_end(self):
        """D24, D26."""
        player, rules = self.player, self.rules
        holds = {
            "points": player.points >= rules["target_points"],
            "crowns": player.crowns >= rules["target_crowns"],
            "colour": max(player.colour_points.values()) >= rules["target_colour_points"],
        }
        player.victories = [victory for victory, held in holds.items() if held]
        if player.victories:
            self.ending, self.winners = player.victories[0], [self.seat]
        self.stop_at_turn_limit()

    def assert_conserved(self):
        self.assert_cards_conserved()
        self.assert_tokens_conserved(ALL_TOKENS, self.bag, self.on_board())
        privileges = [self.supply, *(player.privileges for player in self.players)]
        assert sum(privileges) == PRIVILEGES
        assert min(privileges) >= 0
        won = [royal.id for player in self.players for royal in player.royals]
        assert sorted(won + self.royals_waiting) == sorted(self.royals)

    def result_columns(self, seat):
        player = self.players[seat]
        return {
            **super().result_columns(seat),
            **prize_columns("royal", player.royals, 2, ["turn", "move"]),
            **{f"won_by_{way}": way in player.victories for way in ("points", "crowns", "colour")},
            "crowns": player.crowns,
        }
