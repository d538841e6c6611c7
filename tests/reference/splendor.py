"""Splendor (rules S1 to S21) and its expansions (E1 to E10, and the C, T, O and H rules)."""

from dataclasses import dataclass, field
from itertools import combinations, product
from math import ceil
from typing import ClassVar, NamedTuple

from tests.reference.components import COLOURS, LEVELS, catalogue
from tests.reference.faults import LAYOUT, IllegalGame, require
from tests.reference.game import Game, Player, Prize, move_tokens, prize_columns
from tests.reference.knowledge import Knowledge
from tests.reference.strongholds import Strongholds
from tests.reference.turn import is_among
from tests.reference.unseen import deck_named

GEMS_FOR_PLAYERS = {2: 4, 3: 5, 4: 7}
MODULES = ("cities", "trading_posts", "orient", "strongholds")
ORIENT_DECKS = [deck_named(level, orient=True) for level in LEVELS]
ORIENT_SLOTS = (2, 2, 2)
MOST_POINTS_WITHOUT_A_CITY = 80
FREE_LEVELS = {"free_level_1": 1, "free_level_2": 2}
WORDED_RULES = {
    "short_take": ("most", "when_short", "free"),
    "stalemate": ("score", "draw"),
    "copy_of_double": ("one", "two"),
    "extra_nobles": (False, True),
}


class Bonus(NamedTuple):
    colour: str
    size: int


@dataclass
class SplendorPlayer(Player):
    nobles: list = field(default_factory=list)
    posts: list = field(default_factory=list)  # Like `nobles`, a list of `Prize`.
    cities: list = field(default_factory=list)  # Those met, likewise.
    conquests: int = 0
    coloured: dict = field(default_factory=dict)  # The `Bonus` of each owned card that has one.

    def cards_of(self, colour):
        return [card for card, bonus in self.coloured.items() if bonus.colour == colour]

    def counts(self):
        """E4."""
        colours = [bonus.colour for bonus in self.coloured.values()]
        return {colour: colours.count(colour) for colour in COLOURS}


def reaches(counts, required):
    return all(counts[colour] >= required[colour] for colour in COLOURS)


def keyed(key, values):
    """The options of a step that sets one key."""
    return [{key: value} for value in values]


def is_plain(card):
    """Whether a card gives only points and one bonus, for tokens."""
    has_one_bonus = card["bonus"] in COLOURS and card["bonus_count"] == 1
    return has_one_bonus and card["ability"] == card["discard_two"] == "none"


def all_nobles(record):
    """E3."""
    extra = ["extra_nobles"] if record["rules"].get("extra_nobles") else []
    return catalogue(record, "nobles", *extra)


class Splendor(Game):
    PRICED = COLOURS
    TOKENS = (*COLOURS, "gold")
    SLOTS: ClassVar = {1: 4, 2: 4, 3: 4}
    RULE: ClassVar = {
        "card": "S6",
        "tokens": "S6",
        "blind": "S9",
        "level": "S9",
        "orient": "S9",
        "paid": "S13",
        "revealed": "S14",
        "returned": "S15",
        "noble": "S16",
        "points": "S18",
        "winners": "S19",
        "stalemate": "S20",
        "unfinished": "S21",
        "city": "C4",
        "post": "T2",
        "gem": "T4",
        "buried": "T7",
        "gold_cards": "O5",
        "copy": "O6",
        "copy_double": "O6",
        "free": "O8",
        "discarded": "O9",
        "stronghold": "H3",
        "conquest": "H6",
    }

    # Setting up

    def __init__(self, record):
        count, setup = len(record["strategies"]), record["setup"]
        require(count in GEMS_FOR_PLAYERS, "S1", "there are 2 to 4 players")
        self.nobles = all_nobles(record)
        defaults = {
            "target_points": 15,
            "gems": GEMS_FOR_PLAYERS[count],
            "gold": 5,
            "face_up": list(self.SLOTS.values()),
            "starting_gold": [0] * count,
            "nobles": min(count + 1, len(self.nobles)),
            "modules": [],
            **{rule: values[0] for rule, values in WORDED_RULES.items()},
        }
        players = [SplendorPlayer(dict.fromkeys(self.TOKENS, 0)) for _ in range(count)]
        super().__init__(record, players, defaults)
        for rule, values in WORDED_RULES.items():
            require(self.rules[rule] in values, LAYOUT, f"{rule} must be one of {values}")
        self.modules = self.rules["modules"]
        require(all(module in MODULES for module in self.modules), LAYOUT, "an unknown module")

        self.deal_cards(record)
        self.all_tokens = dict.fromkeys(COLOURS, self.rules["gems"]) | {"gold": self.rules["gold"]}
        self.bank = dict(self.all_tokens)
        self.give_handicaps(setup, self.bank, "S5")
        for player, gold in zip(players, self.rules["starting_gold"], strict=True):
            move_tokens({"gold": gold}, self.bank, player.tokens, "S5")
        self.deal_nobles(setup.get("nobles") or [])
        self.deal_cities(record, setup.get("cities") or [])
        self.posts = catalogue(record, "posts") if "trading_posts" in self.modules else {}
        self.strongholds = Strongholds(count)
        self.knowledge = Knowledge(count)
        self.idle_turns = 0
        self.last_round = False

    def deal_cards(self, record):
        """S3, O2."""
        setup, face_up = record["setup"], self.rules["face_up"]
        is_valid = len(face_up) == 3 and all(is_among(count, range(1, 7)) for count in face_up)
        require(is_valid, LAYOUT, "face_up gives 1 to 6 cards for each level")
        self.cards, self.orient = catalogue(record, "cards"), {}
        self.is_printed = not self.modules and all(map(is_plain, self.cards.values()))
        self.deal(self.cards, setup.get("market"), face_up, "S3")
        if "orient" in self.modules:
            self.cards = catalogue(record, "cards", "orient")
            self.orient = catalogue(record, "orient")
            self.deal(self.orient, setup.get("orient"), ORIENT_SLOTS, "O2", ORIENT_DECKS)
        else:
            require(self.is_printed or not setup.get("orient"), "O2", "Orient is not in play")
        self.buried = {name: [] for name in self.decks}  # Each deck's bottom cards, top first.
        self.gaps = []  # The (deck, slot, part of the turn) that wait for the refill.

    def deal_nobles(self, dealt):
        """S4, E3, C2."""
        if "cities" in self.modules:
            require(not dealt, "C2", "Cities is played without nobles")
        else:
            for noble in dealt:
                require(is_among(noble, self.nobles), "S4", f"noble {noble} is not in use")
            require(len(set(dealt)) == len(dealt), "S4", "a noble is dealt twice")
            require(len(dealt) == self.rules["nobles"], "S4", "the wrong number of nobles")
        self.nobles_in_play = sorted(dealt)
        self.nobles_waiting = list(dealt)

    def deal_cities(self, record, dealt):
        """C2."""
        self.cities = []  # The rows of the faces that show.
        if "cities" not in self.modules:
            require(self.is_printed or not dealt, "C2", "Cities is not in play")
            return
        faces = catalogue(record, "cities")
        require(all(is_among(face, faces) for face in dealt), "C2", "an unknown city")
        self.cities = [faces[face] for face in dealt]
        tiles = {city["tile"] for city in self.cities}
        require(len(tiles) == len(dealt) == 3, "C2", "three different tiles are dealt")
        self.RULE = self.RULE | {"winners": "C5"}

    # The turn

    def play(self, turn):
        """S6, E5."""
        self.begin_turn(turn, "S1")
        turn.offer("action", self.actions)
        action = turn.take("action")
        if action == "take":
            self.take(turn)
        elif action == "reserve":
            self.reserve(turn)
        elif action == "buy":
            self.purchase(turn)
        elif action == "pass":
            require(self.actions() == [{"action": "pass"}], "S17", "passes by choice")
        else:
            raise IllegalGame("S6", f"{action!r} is not an action")
        self.conquer(turn)
        self.refill()
        self.keep_token_limit(turn, self.bank)
        visited = self.receive_noble(turn)
        gained = self.gain_post(turn)
        turn.refuse_unread(self.RULE)

        is_idle = action == "pass" and not visited and not gained
        self.idle_turns = self.idle_turns + 1 if is_idle else 0
        self.check_end()
        self.seat = (self.seat + 1) % len(self.players)

    def actions(self):
        """Every legal action. S17, E10: a pass is one only if there is no other."""
        actions = [{"action": "take", "tokens": gems} for gems in self.takes()]
        if self.has_room_to_reserve():
            actions += [{"action": "reserve", "card": card} for card in self.open_cards()]
            actions += [
                {"action": "reserve", "blind": True, "level": level, "orient": orient}
                for orient, level in product((False, True), LEVELS)
                if self.decks.get(deck_named(level, orient))
            ]
        buyable = filter(self.can_afford, self.cards_on_offer())
        actions += [{"action": "buy", "card": card} for card in buyable]
        return actions or [{"action": "pass"}]

    # Taking gems

    def colours_in_bank(self):
        return [colour for colour in COLOURS if self.bank[colour]]

    def take_sizes(self):
        """S7. How many different colours may be taken."""
        most, option = min(3, len(self.colours_in_bank())), self.rules["short_take"]
        may_take_fewer = option == "free" or (option == "when_short" and most < 3)
        return range(1 if may_take_fewer else max(1, most), most + 1)

    def takes(self):
        colours = self.colours_in_bank()
        mixed = [pick for size in self.take_sizes() for pick in combinations(colours, size)]
        pairs = [{colour: 2} for colour in colours if self.bank[colour] >= 4]
        return [dict.fromkeys(pick, 1) for pick in mixed] + pairs

    def take(self, turn):
        """S7, S8, T5."""
        taken = turn.take_counts("tokens", self.TOKENS, "S7")
        self.take_gems(taken)
        if 2 in taken.values() and self.has_power("third_gem"):
            self.take_extra_gem(turn, "T5", excluded=taken)
        require(turn.take("gem") is None, "T5", "no third gem is due")

    def take_gems(self, taken):
        """S7, S8."""
        rule = "S8" if max(taken.values(), default=0) > 1 else "S7"
        require("gold" not in taken, rule, "gold cannot be taken")
        if rule == "S8":
            require(list(taken.values()) == [2], rule, "a pair is two of one colour and no more")
            (colour,) = taken
            require(self.bank[colour] >= 4, rule, "a pair needs a pile of four")
        else:
            require(len(taken) in self.take_sizes(), rule, "the wrong number of colours")
        move_tokens(taken, self.bank, self.player.tokens, rule)

    def take_extra_gem(self, turn, rule, excluded=()):
        """T4, T5."""
        colours = [colour for colour in self.colours_in_bank() if colour not in excluded]
        if colours:
            colour = turn.take_one_of("gem", colours, rule)
            move_tokens({colour: 1}, self.bank, self.player.tokens, rule)

    # The market and the decks

    def deck_of(self, card):
        return deck_named(self.cards[card]["level"], card in self.orient)

    def open_cards(self):
        """H2. The market cards that no rival's stronghold protects."""
        return [card for card in self.face_up() if not self.strongholds.rivals_on(card, self.seat)]

    def require_open(self, card):
        require(not self.strongholds.rivals_on(card, self.seat), "H2", "a rival holds the card")

    def take_from_market(self, card, turn):
        """H5, E6. The slot stays empty until the refill, which reads `revealed` from `turn`."""
        name = self.deck_of(card)
        slot = self.market[name].index(card)
        self.market[name][slot] = None
        self.gaps.append((name, slot, turn))
        self.strongholds.send_home(card)

    def top_cards(self, name, drawn=None):
        """T7. The cards that could be on top of a deck, once the card `drawn` is gone."""
        buried = [card for card in self.buried[name] if card != drawn]
        return sorted(self.decks[name] - {drawn, *buried}) or buried[:1]

    def draw(self, name, card):
        """T7. Buried cards come last, in the order of their burial."""
        require(card in self.top_cards(name), "T7", f"card {card} is under other cards")
        self.decks[name].remove(card)
        if card in self.buried[name]:
            self.buried[name].remove(card)

    def refill(self):
        """S14, E7, O4."""
        while self.gaps:
            self.fill_slot(*self.gaps.pop(0))
        for row in self.market.values():
            row[:] = [card for card in row if card is not None]

    def fill_slot(self, name, slot, turn):
        if self.decks[name]:
            turn.turn_up("revealed", lambda: self.top_cards(name))
        card = turn.take("revealed")
        rule = "O4" if name in ORIENT_DECKS or is_among(card, self.orient) else "S14"
        if card is None:
            is_skipped = any(gap[0] == name for gap in self.gaps)
            require(not self.decks[name], "E7" if is_skipped else rule, "the slot is not refilled")
            return
        require(is_among(card, self.decks[name]), rule, f"card {card} is not in deck {name}")
        self.draw(name, card)
        self.market[name][slot] = card

    # Reserving

    def has_room_to_reserve(self):
        return len(self.player.reserved) < self.rules["reserve_limit"]

    def can_reserve_a_card(self):
        return self.has_room_to_reserve() and bool(self.open_cards() or any(self.decks.values()))

    def reserve(self, turn):
        """S9, O3. E7: the slot is refilled at once."""
        require(self.has_room_to_reserve(), "S9", "the reserve is full")
        if turn.take("blind"):
            card = self.draw_blind(turn)
        else:
            card = turn.take("card")
            require(is_among(card, self.face_up()), "S9", "the card is not face up")
            self.require_open(card)
            self.take_from_market(card, turn)
            self.refill()
        self.player.reserved.append(card)
        self.player.reserves += 1
        move_tokens({"gold": min(1, self.bank["gold"])}, self.bank, self.player.tokens, "S9")

    def draw_blind(self, turn):
        """S9, T7. Returns the card that is kept."""
        chosen = deck_named(turn.take("level"), turn.take("orient"))
        turn.turn_up("card", lambda: self.top_cards(chosen))
        first = turn.peek("card")
        require(is_among(first, self.cards), "S9", "reserves no known card")
        name = self.deck_of(first)
        require(first in self.decks[name], "S9", "the card is not in its deck")
        drawn = [first]
        if self.has_power("draw_two") and len(self.decks[name]) > 1:
            turn.turn_up("buried", lambda: self.top_cards(name, drawn=first))
            drawn.append(turn.peek("buried"))
            require(is_among(drawn[1], self.decks[name] - {first}), "T7", "two cards are drawn")
            turn.offer("keep", lambda: [{"card": a, "buried": b} for a, b in (drawn, drawn[::-1])])
        # Either of the two may have been the upper one.
        for card in drawn if first in self.top_cards(name) else drawn[::-1]:
            self.draw(name, card)
        kept = turn.take("card")
        if len(drawn) == 2:
            self.buried[name].append(turn.take("buried"))
            self.decks[name].add(self.buried[name][-1])
        self.knowledge.reserve_blind(self.seat, kept, drawn)
        return kept

    # Buying

    def cards_on_offer(self):
        return list(filter(self.can_be_coloured, self.open_cards() + self.player.reserved))

    def is_copy(self, card):
        return self.cards[card]["bonus"] == "copy"

    def can_be_coloured(self, card):
        """O6. A copy card is only for a player who owns a card with a colour."""
        return not self.is_copy(card) or bool(self.player.coloured)

    def gold_cards(self):
        return [card for card in self.player.owned if self.cards[card]["ability"] == "two_gold"]

    def gold_for(self, need, gems):
        """S13, T6. The gold that covers what these gems leave of the need."""
        worth = 2 if self.has_power("double_gold") else 1
        return sum(ceil(max(0, need[colour] - gems.get(colour, 0)) / worth) for colour in COLOURS)

    def gold_card_choices(self, card):
        """O5. Yield each set of gold cards, even the empty one, with which a card can be paid."""
        need, held, owned = self.need(card), self.player.tokens, self.gold_cards()
        least, most = self.gold_for(need, held), self.gold_for(need, {})
        for count in range(len(owned) + 1):
            if least <= held["gold"] + 2 * count and 2 * count <= most + 1:
                yield from map(list, combinations(sorted(owned), count))

    def payments(self, card, gold_cards):
        """S13, T6, O5. Every set of tokens that pays for a card beside this many gold cards."""
        need, held, payments = self.need(card), self.player.tokens, []
        for amounts in product(*(range(min(need[each], held[each]) + 1) for each in COLOURS)):
            gems = dict(zip(COLOURS, amounts, strict=True))
            gold = self.gold_for(need, gems) - 2 * gold_cards
            if -1 <= gold <= held["gold"]:
                paid = gems | {"gold": gold}
                payments.append({kind: count for kind, count in paid.items() if count > 0})
        return payments

    def discard_choices(self, card):
        """O9. Yield each pair of cards that can be given up for a discard card."""
        cards = sorted(self.player.cards_of(self.cards[card]["discard_two"]))
        copies = min(2, sum(map(self.is_copy, cards)))
        for pair in combinations(cards, 2):
            if sum(map(self.is_copy, pair)) == copies:
                yield list(pair)

    def costs_cards(self, card):
        return self.cards[card]["discard_two"] != "none"

    def can_afford(self, card):
        choices = self.discard_choices if self.costs_cards(card) else self.gold_card_choices
        return next(choices(card), None) is not None

    def purchase(self, turn):
        """S11, E6."""
        card = turn.take("card")
        require(is_among(card, self.face_up() + self.player.reserved), "S11", "not on offer")
        self.require_open(card)
        require(self.can_be_coloured(card), "O6", "a copy card needs a card with a colour")
        given_up = self.pay_cards(card, turn) if self.costs_cards(card) else self.pay(card, turn)
        for lost in given_up:
            self.lose(lost)
        self.gain(card, turn)
        while free := self.free_cards(card):
            card = self.take_free_card(free, turn.take_free_card())
        require(turn.take("free") is None, "O8", "no free card is due")
        if self.has_power("gem_after_purchase"):
            self.take_extra_gem(turn, "T4")
        if "strongholds" in self.modules:
            self.strongholds.move(self.seat, self.face_up(), turn)

    def pay(self, card, turn):
        """S13, T6, O5. Returns the gold cards that are given up."""
        if self.gold_cards():
            turn.offer("gold_cards", lambda: keyed("gold_cards", self.gold_card_choices(card)))
        spent = turn.take_cards("gold_cards", self.gold_cards(), "O5")
        turn.offer("paid", lambda: keyed("paid", self.payments(card, len(spent))))
        paid, need = turn.take_counts("paid", self.TOKENS, "S13"), self.need(card)
        require(all(paid.get(colour, 0) <= need[colour] for colour in COLOURS), "S13", "overpays")
        gold = self.gold_for(need, paid)
        rule = "O5" if spent else "T6" if self.has_power("double_gold") else "S13"
        require(2 * len(spent) <= gold + 1, rule, "a gold card is given up for nothing")
        due = max(0, gold - 2 * len(spent))
        require(paid.get("gold", 0) == due, rule, f"the payment needs {due} gold tokens")
        move_tokens(paid, self.player.tokens, self.bank, "S13")
        return spent

    def pay_cards(self, card, turn):
        """O9. Returns the two cards that are given up."""
        turn.offer("discarded", lambda: keyed("discarded", self.discard_choices(card)))
        colour = self.cards[card]["discard_two"]
        cards = turn.take_cards("discarded", self.player.cards_of(colour), "O9")
        require(len(cards) == 2, "O9", f"two {colour} cards must be discarded")
        require(sorted(cards) in self.discard_choices(card), "O9", "copy cards must go first")
        paid = turn.take_counts("paid", self.TOKENS, "O9")
        require(not paid and not turn.take("gold_cards"), "O9", "the card costs no tokens")
        return cards

    def gain(self, card, turn):
        """E6, steps 2 and 3."""
        player, row = self.player, self.cards[card]
        if card in player.reserved:
            player.reserved.remove(card)
        else:
            self.take_from_market(card, turn)
        bonus = self.copy(turn) if self.is_copy(card) else Bonus(row["bonus"], row["bonus_count"])
        if bonus.colour != "none":
            player.coloured[card] = bonus
            player.bonuses[bonus.colour] += bonus.size
        player.owned.append(card)
        player.cards_by_level[row["level"]] += 1
        player.points += row["points"]

    def lose(self, card):
        """O5, O9, E9."""
        player, row = self.player, self.cards[card]
        if bonus := player.coloured.pop(card, None):
            player.bonuses[bonus.colour] -= bonus.size
        player.owned.remove(card)
        player.cards_by_level[row["level"]] -= 1
        player.points -= row["points"]
        self.discarded.append(card)

    def copy(self, turn):
        """O6. Returns the bonus that a copy card is given."""
        most = 2 if self.rules["copy_of_double"] == "two" else 1
        bonuses = self.player.coloured.values()
        owned = sorted({(colour, min(size, most)) for colour, size in bonuses})
        options = [{"copy": colour, "copy_double": size == 2} for colour, size in owned]
        turn.offer("copy", lambda: options)
        bonus = Bonus(turn.take("copy"), 2 if turn.take("copy_double") else 1)
        require(bonus in owned, "O6", f"the copy must be one of {owned}")
        return bonus

    def free_cards(self, card):
        """O8. The cards of which the one just gained grants one."""
        level = FREE_LEVELS.get(self.cards[card]["ability"])
        if level is None:
            return []
        cards = [other for other in self.open_cards() if self.cards[other]["level"] == level]
        return list(filter(self.can_be_coloured, cards))

    def take_free_card(self, cards, turn):
        """O8. Nothing is paid or discarded for it."""
        turn.offer("free", lambda: keyed("card", cards))
        card = turn.take("card")
        self.require_open(card)
        require(is_among(card, cards), "O8", f"one of the cards {cards} must be taken free")
        self.gain(card, turn)
        return card

    def conquer(self, turn):
        """H6."""
        card = self.strongholds.besieged_by(self.seat)
        if card is not None and self.can_afford(card):
            turn.offer("conquest", lambda: keyed("conquest", [None, {"card": card}]))
        if entry := turn.take("conquest"):
            conquest = turn.part(entry)
            is_besieged = is_among(conquest.peek("card"), [card])
            require(is_besieged, "H6", "the card lacks three of the player's strongholds")
            self.purchase(conquest)
            self.player.conquests += 1

    # Nobles, posts and the end

    def receive_noble(self, turn):
        """S16, E4. Returns whether one came."""
        counts = self.player.counts()
        earned = [noble for noble in self.nobles_waiting if reaches(counts, self.nobles[noble])]
        if earned:
            noble = turn.take_one_of("noble", earned, "S16")
            self.nobles_waiting.remove(noble)
            self.player.nobles.append(self.award(self.nobles[noble]))
        return bool(earned)

    def power_of(self, post):
        return self.posts[post]["power"] if is_among(post, self.posts) else None

    def has_power(self, power):
        return any(self.power_of(post.id) == power for post in self.player.posts)

    def points_from_posts(self):
        """T8."""
        return len(self.player.posts) if self.has_power("point_per_post") else 0

    def gain_post(self, turn):
        """T2. Returns whether one was gained."""
        player = self.player
        lacking = sorted(self.posts.keys() - {post.id for post in player.posts})
        earned = [post for post in lacking if reaches(player.counts(), self.posts[post])]
        if earned:
            post, before = turn.take_one_of("post", earned, "T2"), self.points_from_posts()
            player.posts.append(Prize(post, player.turns, self.moves))
            player.points += self.points_from_posts() - before
        return bool(earned)

    def cities_met(self, player):
        """C3."""
        counts = player.counts()

        def has_other_colour(city):
            unnamed = [counts[colour] for colour in COLOURS if not city[colour]]
            return max(unnamed, default=0) >= city["other"]

        return [
            city["id"]
            for city in self.cities
            if player.points >= city["points"] and reaches(counts, city) and has_other_colour(city)
        ]

    def has_reached_goal(self, player):
        """S18, C4."""
        if self.cities:
            return bool(self.cities_met(player))
        return player.points >= self.rules["target_points"]

    def check_end(self):
        """S18, S20, S21, C4 to C7."""
        seats, player = range(len(self.players)), self.player
        player.cities += [Prize(city, player.turns, self.moves) for city in self.cities_met(player)]
        self.last_round = self.last_round or self.has_reached_goal(self.player)
        if self.last_round:
            if self.seat == seats[-1]:
                self.ending = "city" if self.cities else "points"
                home = [seat for seat in seats if self.has_reached_goal(self.players[seat])]
                self.winners = self.leaders(home)
        elif self.cities and self.player.points > MOST_POINTS_WITHOUT_A_CITY:
            self.ending = "unfinished"
        elif self.idle_turns == len(seats):
            self.ending = "stalemate"
            self.winners = self.leaders(seats) if self.rules["stalemate"] == "score" else []
        self.stop_at_turn_limit()

    def leaders(self, seats):
        """S19, E9."""
        standings = [(player.points, -len(player.owned)) for player in self.players]
        best = max(standings[seat] for seat in seats)
        return [seat for seat in seats if standings[seat] == best]

    def assert_conserved(self):
        self.assert_cards_conserved()
        self.assert_tokens_conserved(self.all_tokens, self.bank)
        won = [noble.id for player in self.players for noble in player.nobles]
        assert sorted(won + self.nobles_waiting) == self.nobles_in_play

    def result_columns(self, seat):
        places, player = max(5, len(self.nobles_in_play)), self.players[seat]
        columns = {
            **super().result_columns(seat),
            **prize_columns("noble", player.nobles, places, ["turn"]),
            "nobles_in_play": sum(1 << noble for noble in self.nobles_in_play),
        }
        if self.cities:
            columns |= prize_columns("city", player.cities, len(self.cities), ["turn"])
            columns["cities"] = columns.pop("citys")
            columns["cities_in_play"] = sum(1 << city["id"] for city in self.cities)
        if self.posts:
            columns |= prize_columns("post", player.posts, len(self.posts), ["turn"])
        if "strongholds" in self.modules:
            columns["conquests"] = player.conquests
        return columns
