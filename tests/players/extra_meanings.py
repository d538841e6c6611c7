"""The meanings of the features for longer plans, for one game at a time. See `test_features`."""

from tests.players.arithmetic import FAR, JOKER, lacks, needs, of_colour

COLOURS = ("white", "blue", "green", "red", "black")


def turns_to_collect(short, wild):
    return max(-(-(sum(short) - wild) // 3), max(short) - wild, 0)


class ExtraMeanings:
    """`base` gives the game, its mover, and what a purchase brings."""

    def __init__(self, base):
        self.base, self.game, self.me, self.others = base, base.game, base.me, base.others
        self.plan = base.game.plan
        self.reserves = [
            (other, card)
            for other in self.others
            for card in other.reserve
            if card.level and not card.hidden
        ]

    def cost_colour(self, cost):
        return self.base.best_colour(cost) if any(cost[:5]) else -1

    def short_of_both(self, player, first, second):
        given = getattr(first, "bonus_count", 1)
        later = [
            max(need - given * (kind == first.colour), 0)
            for kind, need in enumerate(needs(second.cost, player))
        ]
        owed = zip(needs(first.cost, player), later, player.tokens, strict=False)
        return [max(now + then - held, 0) for now, then, held in owed]

    def win_together(self, player, first, second):
        rewards = [(card, self.base.reward(player, card)) for card in (first, second)]
        prize = max(gain - card.points for card, (gain, _, _) in rewards)
        score = player.points + first.points + second.points + prize
        return score >= self.game.house.target_points or any(each[2] for _, each in rewards)

    def wins_in(self, player, cards, first):
        wild = player.tokens[-1] + getattr(player, "privileges", 0)
        ways = [
            turns_to_collect(self.short_of_both(player, first, second), wild) + 2
            for second in cards
            if second is not first and self.win_together(player, first, second)
        ]
        if self.base.reward(player, first)[2]:
            ways.append(turns_to_collect(lacks(first.cost, player), wild) + 1)
        return min([FAR, *ways])

    def turns_to_win(self, player, cards):
        return min(self.wins_in(player, cards, card) for card in cards)

    def next_points(self, other):
        base = self.base
        gains = [base.reward(other, c)[0] for c in base.known(other) if not base.lacking(other, c)]
        return other.points + max(gains, default=0)

    def table(self):
        base, me, others = self.base, self.me, self.others
        bonuses = [max(other.bonus[colour] for other in others) for colour in range(5)]
        kinds = [*COLOURS, *["pearl"] * (len(me.tokens) == 7), "gold"]
        return {
            "second_aim_missing": max(sum(lacks(self.plan.second_aim, me)) - me.tokens[-1], 0),
            "aim_colour": self.cost_colour(self.plan.aim),
            "second_aim_colour": self.cost_colour(self.plan.second_aim),
            "turns_to_win": self.turns_to_win(me, base.cards),
            "opponent_turns_to_win": min(self.turns_to_win(o, base.known(o)) for o in others),
            "opponent_next_points": max(map(self.next_points, others)),
            **{f"opponent_{k}": max(o.tokens[n] for o in others) for n, k in enumerate(kinds)},
            **{f"opponent_bonus_{name}": bonuses[n] for n, name in enumerate(COLOURS)},
            "opponent_main_colour": base.best_colour(bonuses),
            "opponent_reserved": max(sum(c.level > 0 for c in other.reserve) for other in others),
            "opponent_reserve_points": max((card.points for _, card in self.reserves), default=0),
            "opponent_reserve_missing": min([FAR, *(base.lacking(*at) for at in self.reserves)]),
        }

    def card(self, slot):
        base, me, aim = self.base, self.me, self.plan.second_aim
        card = [*self.game.cards[:12], *me.reserve][slot]
        if not card.level:
            return {}
        rivals, past = self.others if slot < 12 else [], self.plan.remembered[base.seat]
        rest, colour = [c for c in base.cards if c is not card], self.cost_colour(card.cost)
        partners = [each for each in rest if self.cost_colour(each.cost) == colour]
        payable = [c for c in rest if sum(self.short_of_both(me, card, c)) <= me.tokens[-1]]
        owed = zip(needs(card.cost, me), needs(aim, me), me.tokens, strict=False)
        helped = [of_colour(needs(each.cost, other), card) for other, each in self.reserves]

        def fewest(count):
            return min([FAR, *map(count, rivals)])

        return {
            "is_second_aim": slot == self.plan.second_aim_slot,
            "helps_second_aim": of_colour(needs(aim, me), card),
            "spends_second_aim": sum(min(b, n) - min(b, max(n - a, 0)) for a, b, n in owed),
            "was_aim": card.number == past.aim,
            "was_second_aim": card.number == past.second_aim,
            "cost_colour": colour,
            "partner_points": max((each.points for each in partners), default=0),
            "wins_in": self.wins_in(me, base.cards, card),
            "opponent_wins_in": fewest(lambda other: self.wins_in(other, base.known(other), card)),
            "wins_for_opponent": any(base.reward(other, card)[2] for other in rivals),
            "next_points": max((each.points for each in payable), default=0),
            "opponent_price": fewest(lambda other: sum(needs(card.cost, other))),
            "opponent_turns_away": fewest(
                lambda other: turns_to_collect(lacks(card.cost, other), other.tokens[-1])
            ),
            "opponent_reserved_demand": sum(map(bool, helped)),
        }

    def token(self, kind):
        if kind == len(self.me.bonus):
            return {"second_aim_wanted": 0, "opponent_reserve_wanted": 0}
        theirs = [lacks(card.cost, other)[kind] for other, card in self.reserves]
        return {
            "second_aim_wanted": needs(self.plan.second_aim, self.me)[kind] - self.me.tokens[kind],
            "opponent_reserve_wanted": max(theirs, default=0),
        }


class SplendorExtras(ExtraMeanings):
    def nearest(self, colour=None):
        waiting = [noble for noble in self.game.nobles if noble.waiting]
        wanted = [needs(noble.needs, other) for noble in waiting for other in self.others]
        return min([FAR, *(sum(each) for each in wanted if colour is None or each[colour])])

    def table(self):
        return super().table() | {"opponent_nearest_noble": self.nearest()}

    def card(self, slot):
        shared, colour = super().card(slot), self.game.cards[slot].colour
        return shared and shared | {"opponent_noble_distance": self.nearest(colour)}


class DuelExtras(ExtraMeanings):
    def win_together(self, player, first, second):
        in_one_colour = any(
            player.colour_points[colour] + first.points + second.points >= 10
            for colour in range(5)
            if {first.colour, second.colour} <= {colour, JOKER}
        )
        by_crowns = player.crowns + first.crowns + second.crowns >= 10
        return in_one_colour or by_crowns or super().win_together(player, first, second)

    def helped(self, colour):
        return [
            card for card in self.base.cards if colour < 5 and needs(card.cost, self.me)[colour]
        ]

    def table(self):
        owned = [colour for colour in range(5) if self.me.bonus[colour]]

        def best(value):
            return max(map(value, owned), default=0)

        return super().table() | {
            "joker_demand": best(lambda colour: self.token(colour)["bonus_demand"]),
            "joker_point_demand": best(lambda colour: self.token(colour)["point_demand"]),
            "joker_helps_aim": best(needs(self.plan.aim, self.me).__getitem__),
        }

    def token(self, kind):
        helped = self.helped(kind)
        points = sum(card.points for card in helped)
        return super().token(kind) | {"bonus_demand": len(helped), "point_demand": points}
