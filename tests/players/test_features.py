"""Every computed feature against its documented meaning, worked out for one game at a time."""

import itertools
from collections import defaultdict
from types import SimpleNamespace

import numpy as np
import pytest

from splendor_sim.games.duel.board import LINES
from splendor_sim.language.vocabulary import vocabulary_of
from splendor_sim.variants.variant import make_variant
from tests.midgame import every_feature, pauses_at, printed_features
from tests.players.arithmetic import (
    FAR,
    JOKER,
    after_gold,
    beyond,
    lacks,
    missing,
    needs,
    of_colour,
)
from tests.players.extra_meanings import DuelExtras, SplendorExtras
from tests.playing import TABLES, busy

PEARL, GOLD_CELL = 5, 7
RANDOM = {"chance"}
CHOSEN_BY_THE_FILE = {"worth"}


def one_game(record, lane):
    """A block's fields for one lane, as lists and attributes."""
    if record.dtype.names is None:
        return record[..., lane].tolist() if record.shape[-1:] == (64,) else record.tolist()
    if record.ndim:
        return [one_game(each, lane) for each in record]
    skipped = {"features", "secrets", "faults", "machine", "printed", "option_lists", "lines"}
    names = set(record.dtype.names) - skipped
    return SimpleNamespace(**{name: one_game(np.asarray(record[name]), lane) for name in names})


class Meanings:
    def __init__(self, game, seat):
        self.game, self.seat, self.me = game, seat, game.players[seat]
        seats = range(game.house.players)
        self.others = [game.players[other] for other in seats if other != seat]
        self.cards = [each for each in (*game.cards[:12], *self.me.reserve) if each.level]

    def known(self, other):
        return [
            each
            for each in (*self.game.cards[:12], *other.reserve)
            if each.level and not each.hidden
        ]

    def best_colour(self, counts):
        return max(range(5), key=lambda colour: (counts[colour], self.game.plan.ties[colour]))

    def table(self):
        me, game, others = self.me, self.game, self.others
        threats = [(other, card) for other in others for card in self.known(other)]
        return {
            "seat": self.seat,
            "points_needed": max(game.house.target_points - me.points, 0),
            "my_tokens": sum(me.tokens),
            "token_room": game.house.token_limit - sum(me.tokens),
            "main_colour": self.best_colour(me.bonus),
            f"{self.SUPPLY}_colours": np.count_nonzero(game.supply[:-1]),
            "opponent_points": max(other.points for other in others),
            "opponent_cards": max(other.cards for other in others),
            "opponent_can_win": any(
                not self.lacking(*at) and self.reward(*at)[2] for at in threats
            ),
            "aim_missing": missing(game.plan.aim, me),
        }

    def card(self, slot):
        me, aim, card = self.me, self.game.plan.aim, self.game.cards[slot]
        if not card.level:
            return {}
        rivals = self.others if slot < 12 else []
        buyers = [self.reward(each, card) for each in rivals if not self.lacking(each, card)]
        helped = [each for each in self.cards if of_colour(needs(each.cost, me), card)]
        largest, short = after_gold(max(lacks(card.cost, me)), me), missing(card.cost, me)
        left = [
            held - min(need, held)
            for need, held in zip(needs(card.cost, me), me.tokens, strict=False)
        ]
        poorer = SimpleNamespace(bonus=me.bonus, tokens=left)
        gain, prize, wins = self.reward(me, card)
        return {
            "cost": sum(card.cost),
            "price": sum(needs(card.cost, me)),
            "largest_price": max(needs(card.cost, me)),
            "missing": short,
            "gold_spent": sum(lacks(card.cost, me)) - short,
            "largest_missing": largest,
            "turns_away": max(-(-short // 3), largest),
            "unavailable": beyond(card.cost, me, self.game.supply),
            "owned": of_colour(me.bonus, card),
            "demand": len(helped),
            "point_demand": sum(each.points for each in helped),
            "reserved_demand": sum(each in me.reserve for each in helped),
            "gain": gain,
            f"brings_{self.PRIZE}": prize,
            "wins": wins,
            "opponent_missing": min([FAR, *(self.lacking(each, card) for each in rivals)]),
            "opponent_can_buy": bool(buyers),
            "opponent_gain": max((each[0] for each in buyers), default=0),
            f"opponent_{self.PRIZE}": any(each[1] for each in buyers),
            "opponent_wins": any(each[2] for each in buyers),
            "is_aim": slot == self.game.plan.aim_slot,
            "helps_aim": of_colour(needs(aim, me), card),
            "spends_aim": sum(lacks(aim, poorer)) - sum(lacks(aim, me)),
        }

    def token(self, kind):
        me, plan = self.me, self.game.plan
        if kind == len(me.bonus):
            return {"held": me.tokens[kind], "wanted": 0}

        def near(player, cards):
            helped = [each for each in cards if lacks(each.cost, player)[kind]]
            return [(missing(each.cost, player), each.points + 1) for each in helped]

        theirs = [pair for other in self.others for pair in near(other, self.known(other))]
        return {
            "held": me.tokens[kind],
            "bonus": me.bonus[kind],
            "wanted": needs(plan.target, me)[kind] - me.tokens[kind],
            "wanted_next": needs(plan.runner_up, me)[kind] - me.tokens[kind],
            "aim_wanted": needs(plan.aim, me)[kind] - me.tokens[kind],
            "colours_wanted": np.count_nonzero(lacks(plan.target, me)),
            "target_missing": missing(plan.target, me),
            "demand": len(near(me, self.cards)),
            "near_demand": min(sum(n for short, n in near(me, self.cards) if short <= 3), FAR),
            "opponent_wanted": min(sum(n for short, n in theirs if 0 < short <= 3), FAR),
            "opponent_held": sum(other.tokens[kind] for other in self.others),
        }


class Splendor(Meanings):
    SUPPLY, PRIZE = "bank", "noble"

    def lacking(self, player, card):
        return missing(card.cost, player)

    def distances(self, colour=None):
        wanted = [needs(noble.needs, self.me) for noble in self.game.nobles if noble.waiting]
        return [sum(each) for each in wanted if colour is None or each[colour]]

    def reward(self, player, card):
        richer = SimpleNamespace(bonus=[n + (c == card.colour) for c, n in enumerate(player.bonus)])
        earned = [
            n.points for n in self.game.nobles if n.waiting and not any(needs(n.needs, richer))
        ]
        gain = card.points + max(earned, default=0)
        return gain, bool(earned), player.points + gain >= self.game.house.target_points

    def by_colour(self, colour):
        away = self.distances(colour)
        return {"noble_want": len(away), "noble_distance": min(away, default=FAR)}

    def table(self):
        return super().table() | {
            "nobles_left": len(self.distances()),
            "nearest_noble": min(self.distances(), default=FAR),
            "last_round": any(other.points >= 15 for other in self.others),
        }

    def card(self, slot):
        colour, shared = self.game.cards[slot].colour, super().card(slot)
        pull = sum(max(8 - away, 0) for away in self.distances(colour))
        return shared and shared | self.by_colour(colour) | {"noble_pull": pull}

    def token(self, kind):
        return super().token(kind) | (self.by_colour(kind) if kind < 5 else {})

    def noble(self, slot):
        noble = self.game.nobles[slot]
        away = min(sum(needs(noble.needs, other)) for other in self.others)
        return {"opponent_distance": away} if noble.waiting else {}


class Duel(Meanings):
    SUPPLY, PRIZE = "board", "royal"

    def lacking(self, player, card):
        short = missing(card.cost, player) - player.privileges
        no_bonus = card.colour == JOKER and not any(player.bonus)
        return max(short, beyond(card.cost, player, self.game.supply), no_bonus)

    def in_colour(self, player, card):
        points = player.colour_points
        return max(points) if card.colour == JOKER else of_colour(points, card)

    def reward(self, player, card):
        left = list(itertools.compress(self.game.house.royal_points, self.game.royal_waiting))
        crowns = player.crowns + card.crowns
        royal = bool(left) and any(player.crowns < needed <= crowns for needed in (3, 6))
        gain = card.points + (max(left) if royal else 0)
        by_colour = card.bonus_count and self.in_colour(player, card) + card.points >= 10
        return gain, royal, bool(player.points + gain >= 20 or crowns >= 10 or by_colour)

    def table(self):
        me, (other,), game = self.me, self.others, self.game
        return super().table() | {
            "best_colour": self.best_colour(me.colour_points),
            "my_colour_points": max(me.colour_points),
            "crowns_needed": 10 - me.crowns,
            "colour_needed": 10 - max(me.colour_points),
            "next_royal": next((at - me.crowns for at in (3, 6) if at > me.crowns), FAR),
            "royals_left": np.count_nonzero(game.royal_waiting),
            "opponent_crowns": other.crowns,
            "opponent_privileges": other.privileges,
            "opponent_tokens": sum(other.tokens),
            "opponent_colour_points": max(other.colour_points),
            "opponent_points_needed": 20 - other.points,
            "opponent_crowns_needed": 10 - other.crowns,
            "opponent_colour_needed": 10 - max(other.colour_points),
            "board_tokens": sum(0 < token < GOLD_CELL for token in game.board),
            "bag_tokens": sum(game.bag),
        }

    def card(self, slot):
        card, shared = self.game.cards[slot], super().card(slot)
        off_board = beyond(card.cost, self.me, self.game.supply)
        return shared and shared | {
            "colour_points": self.in_colour(self.me, card),
            "off_board": off_board,
        }

    def token(self, kind):
        return super().token(kind) | {"colour_points": [*self.me.colour_points, 0, 0][kind]}

    def board(self, _):
        game, short = self.game, lacks(self.game.plan.target, self.me)
        on_board = np.minimum(short, game.supply[:-1]).sum()
        return {
            "collecting": game.plan.kind in (4, 6),
            "board_wanted": on_board,
            "bag_wanted": np.minimum(short, np.add(game.supply, game.bag)[:-1]).sum() - on_board,
            "target_missing": missing(game.plan.target, self.me),
        }

    def line(self, number):
        kinds = [self.game.board[cell] - 1 for cell in LINES[number]]
        if not all(0 <= kind <= PEARL for kind in kinds):
            return {}
        short = lacks(self.game.plan.target, self.me)
        return {
            "useful": sum(min(kinds.count(kind), short[kind]) for kind in set(kinds)),
            "pearls": kinds.count(PEARL),
            "gives_privilege": kinds.count(kinds[0]) == 3 or kinds.count(PEARL) == 2,
            "target_missing": missing(self.game.plan.target, self.me),
        }

    def cell(self, cell):
        board = self.game.board
        around = [
            board[at]
            for at in range(25)
            if max(abs(at // 5 - cell // 5), abs(at % 5 - cell % 5)) == 1
        ]
        plain = sum(0 < token < GOLD_CELL for token in around)
        return {"neighbours": plain, "same_neighbours": around.count(board[cell])}

    def royal(self, royal):
        wins = self.me.points + self.game.house.royal_points[royal] >= 20
        return {"wins": wins} if self.game.royal_waiting[royal] else {}


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_features_mean_what_they_say(game, players):
    variant, checked = make_variant(game, players), defaultdict(set)
    scopes = vocabulary_of(game).scopes(variant)
    for batch, decision in itertools.islice(pauses_at(variant, busy(game, 1), "action"), 0, 250, 5):
        features = every_feature(batch, decision)
        for nth in {0, features["table"]["opponent_points"].argmax()}:
            table = one_game(np.asarray(batch.blocks[0]), decision.lanes[nth])
            meanings = {"splendor": Splendor, "duel": Duel}[game](table, decision.seat)
            extras = {"splendor": SplendorExtras, "duel": DuelExtras}[game](meanings)
            for (scope, rows), oracle in itertools.product(scopes.items(), (meanings, extras)):
                for row in range(rows if hasattr(oracle, scope) else 0):
                    expected = oracle.table() if scope == "table" else getattr(oracle, scope)(row)
                    found = {
                        name: features[scope][name][nth].take(row, mode="clip") for name in expected
                    }
                    assert found == expected, (scope, row)
                    for name, value in expected.items():
                        checked[scope, name].add(value)
    computed = [each for each in printed_features(game) if each.kernel is not None]
    values = 2 if players == 2 else 1  # A larger bank may never run out of a colour.
    unchecked = {each.name for each in computed if len(checked[each.scope, each.name]) < values}
    assert unchecked <= RANDOM | CHOSEN_BY_THE_FILE


@pytest.mark.parametrize(("game", "players"), TABLES)
@pytest.mark.parametrize(
    "rules", [{}, {"target_points": 60, "token_limit": 60, "reserve_limit": 8}]
)
def test_features_stay_in_the_ranges_that_narrow_arithmetic_relies_on(game, players, rules):
    variant = make_variant(game, players, rules)
    ranges = vocabulary_of(game).ranges(variant)
    for step in ("action", "return"):
        for batch, decision in pauses_at(variant, busy(game), step):
            features = every_feature(batch, decision)
            for each in printed_features(game):
                values, (low, high) = features[each.scope][each.name], ranges[each.bound]
                assert low <= values.min() <= values.max() <= high, each.name
