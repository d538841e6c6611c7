"""Splendor, rules S1 to S21."""

from dataclasses import dataclass, field
from typing import ClassVar

from tests.reference.components import COLOURS, catalogue
from tests.reference.faults import LAYOUT, IllegalGame, require
from tests.reference.game import Game, Player, move_tokens, prize_columns
from tests.reference.turn import is_among

GEMS_FOR_PLAYERS = {2: 4, 3: 5, 4: 7}


@dataclass
class SplendorPlayer(Player):
    nobles: list = field(default_factory=list)


class Splendor(Game):
    PRICED = COLOURS
    TOKENS = (*COLOURS, "gold")
    SLOTS: ClassVar = {1: 4, 2: 4, 3: 4}
    RULE: ClassVar = {
        "deal": "S3",
        "card": "S6",
        "tokens": "S6",
        "reserve": "S9",
        "blind": "S9",
        "buy": "S11",
        "paid": "S13",
        "revealed": "S14",
        "returned": "S15",
        "noble": "S16",
        "points": "S18",
        "winners": "S19",
        "stalemate": "S20",
        "unfinished": "S21",
    }

    def __init__(self, record):
        count = len(record["strategies"])
        require(count in GEMS_FOR_PLAYERS, "S1", "there are 2 to 4 players")
        self.nobles = catalogue(record, "nobles")
        defaults = {
            "target_points": 15,
            "short_take": "most",
            "stalemate": "score",
            "gems": GEMS_FOR_PLAYERS[count],
            "gold": 5,
            "face_up": list(self.SLOTS.values()),
            "starting_gold": [0] * count,
            "nobles": min(count + 1, len(self.nobles)),
        }
        players = [SplendorPlayer(dict.fromkeys(self.TOKENS, 0)) for _ in range(count)]
        super().__init__(record, players, defaults)
        require(self.rules["short_take"] in ("most", "when_short", "free"), LAYOUT, "short_take")
        require(self.rules["stalemate"] in ("score", "draw"), LAYOUT, "stalemate")

        self.all_tokens = dict.fromkeys(COLOURS, self.rules["gems"]) | {"gold": self.rules["gold"]}
        self.bank = dict(self.all_tokens)
        self.give_handicaps(record["setup"], self.bank, "S5")
        for player, gold in zip(players, self.rules["starting_gold"], strict=True):
            move_tokens({"gold": gold}, self.bank, player.tokens, "S5")
        self.idle_turns = 0

        dealt = record["setup"].get("nobles") or []
        require(all(is_among(noble, self.nobles) for noble in dealt), "S4", "an unknown noble")
        require(len(set(dealt)) == len(dealt), "S4", "a noble is dealt twice")
        require(len(dealt) == self.rules["nobles"], "S4", "the wrong number of nobles")
        self.nobles_in_play = sorted(dealt)
        self.nobles_waiting = list(dealt)

    def slots(self, level):
        """S3."""
        face_up = self.rules["face_up"]
        is_valid = len(face_up) == 3 and all(is_among(count, range(1, 7)) for count in face_up)
        require(is_valid, LAYOUT, "face_up gives 1 to 6 cards for each level")
        return face_up[level - 1]

    def play(self, turn):
        """S6."""
        self.begin_turn(turn, "S1")
        action = turn.take("action")
        if action == "take":
            self.take_gems(turn.take_counts("tokens", self.TOKENS, "S7"))
        elif action == "reserve":
            self.reserve_card(turn)
            move_tokens({"gold": min(1, self.bank["gold"])}, self.bank, self.player.tokens, "S9")
        elif action == "buy":
            card = self.buy_card(turn, self.bank)
            self.player.bonuses[card["bonus"]] += 1
        elif action == "pass":
            can_act = self.colours_in_bank() or self.can_reserve_a_card() or self.can_buy()
            require(not can_act, "S17", "passes by choice")
        else:
            raise IllegalGame("S6", f"{action!r} is not an action")
        self.keep_token_limit(turn, self.bank)
        visited = self.receive_noble(turn)
        turn.refuse_unread(self.RULE)

        self.idle_turns = self.idle_turns + 1 if action == "pass" and not visited else 0
        self.check_end()
        self.seat = (self.seat + 1) % len(self.players)

    def colours_in_bank(self):
        return sum(self.bank[colour] > 0 for colour in COLOURS)

    def take_gems(self, taken):
        """S7, S8."""
        rule = "S8" if max(taken.values(), default=0) > 1 else "S7"
        require("gold" not in taken, rule, "gold cannot be taken")
        if rule == "S8":
            require(list(taken.values()) == [2], rule, "a pair is two of one colour and no more")
            (colour,) = taken
            require(self.bank[colour] >= 4, rule, "a pair needs a pile of four")
        else:
            most, option = min(3, self.colours_in_bank()), self.rules["short_take"]
            may_take_fewer = option == "free" or (option == "when_short" and most < 3)
            fewest = 1 if may_take_fewer else max(1, most)
            require(fewest <= len(taken) <= most, rule, "the wrong number of colours")
        move_tokens(taken, self.bank, self.player.tokens, rule)

    def qualifies_for(self, noble):
        required, bonuses = self.nobles[noble], self.player.bonuses
        return all(bonuses[colour] >= required[colour] for colour in COLOURS)

    def receive_noble(self, turn):
        """S16. Returns whether one came."""
        earned = [noble for noble in self.nobles_waiting if self.qualifies_for(noble)]
        if not earned:
            return False
        noble = turn.take("noble")
        require(is_among(noble, earned), "S16", f"exactly one of the nobles {earned} must come")
        self.nobles_waiting.remove(noble)
        self.player.nobles.append(self.award(self.nobles[noble]))
        return True

    def check_end(self):
        """S18, S20, S21."""
        if any(player.points >= self.rules["target_points"] for player in self.players):
            if self.seat == len(self.players) - 1:
                self.ending, self.winners = "points", self.leaders()
        elif self.idle_turns == len(self.players):
            self.ending = "stalemate"
            self.winners = self.leaders() if self.rules["stalemate"] == "score" else []
        self.stop_at_turn_limit()

    def leaders(self):
        """S19."""
        standings = [(player.points, -len(player.owned)) for player in self.players]
        return [seat for seat, standing in enumerate(standings) if standing == max(standings)]

    def assert_conserved(self):
        self.assert_cards_conserved()
        self.assert_tokens_conserved(self.all_tokens, self.bank)
        won = [noble.id for player in self.players for noble in player.nobles]
        assert sorted(won + self.nobles_waiting) == self.nobles_in_play

    def result_columns(self, seat):
        places = max(5, len(self.nobles_in_play))
        return {
            **super().result_columns(seat),
            **prize_columns("noble", self.players[seat].nobles, places, ["turn"]),
            "nobles_in_play": sum(1 << noble for noble in self.nobles_in_play),
        }
