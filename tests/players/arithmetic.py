"""Prices and shortfalls in one game, for the tests of features."""

FAR, JOKER = 30, 7


def needs(cost, player):
    return [max(each - bonus, 0) for each, bonus in zip(cost, player.bonus, strict=True)]


def lacks(cost, player):
    return [
        max(need - held, 0) for need, held in zip(needs(cost, player), player.tokens, strict=False)
    ]


def after_gold(count, player):
    return max(count - player.tokens[-1], 0)


def missing(cost, player):
    return after_gold(sum(lacks(cost, player)), player)


def beyond(cost, player, there):
    return after_gold(
        sum(max(a - b, 0) for a, b in zip(lacks(cost, player), there, strict=False)), player
    )


def of_colour(values, card):
    return values[card.colour] if card.colour < 5 else 0
