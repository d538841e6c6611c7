"""Finds what makes a position impossible: too many tokens, a short row, too few turns."""

from collections.abc import Iterator

from splendor_sim.games.columns import DECK_NAMES
from splendor_sim.notation import notation_of
from splendor_sim.notation.position import Fault, Position, cards_by_id, deck_number
from splendor_sim.notation.wording import counted, deck_name, printed_name

MOST_IN_A_ROW = 127
"""The engine keeps these totals in signed bytes."""


def faults(position: Position) -> Iterator[Fault]:
    """Yields each reason why no game can stand like this. It proves no position reachable."""
    yield from _market_faults(position)
    yield from _token_faults(position)
    yield from _limit_faults(position)
    yield from notation_of(position.variant).faults(position)
    yield from _turn_faults(position)
    yield from _total_faults(position)


def _market_faults(position: Position) -> Iterator[Fault]:
    cards = cards_by_id(position.variant)
    for deck, row in enumerate(position.market, 1):
        for card in (cards[each] for each in row):
            if deck_number(card) != deck:
                own, wrong = deck_name(deck_number(card)), deck_name(deck)
                reason = f'"{printed_name(card)}" is of {own}, not {wrong}'
                yield Fault(("market", DECK_NAMES[deck - 1]), reason)
    for deck, row, slots in zip(
        position.decks, position.market, position.variant.market, strict=True
    ):
        keys, size = ("market", DECK_NAMES[deck - 1]), position.deck_size(deck)
        shows = f"{deck_name(deck)} shows {counted(len(row), 'card')}"
        if len(row) > slots:
            yield Fault(keys, f"{shows}, but has only {counted(slots, 'place')}")
        if len(row) < slots and size > 0:
            yield Fault(keys, f"{shows}, but shows {slots} until its deck of {size} is used up")
        if size < (under := sum(each.deck == deck for each in position.buried)):
            how = "buried or face down" if under else "reserved face down"
            yield Fault(("player",), f"more {deck_name(deck)} cards are {how} than are left unseen")


def _token_faults(position: Position) -> Iterator[Fault]:
    stock = position.variant.stock
    for kind, spare in position.spare.items():
        if spare < 0:
            held = [player.tokens.get(kind, 0) for player in position.players]
            shares = [
                f"{player.name} has {count}"
                for player, count in zip(position.players, held, strict=True)
                if count
            ]
            on_board = stock[kind] - spare - sum(held)
            shares += [f"the board has {on_board}"] * bool(on_board)
            keys = (
                ("board",) if on_board > max(held) else ("player", held.index(max(held)), "tokens")
            )
            reason = f"too many {kind} tokens: {', '.join(shares)}, and the game has {stock[kind]}"
            yield Fault(keys, reason)


def _limit_faults(position: Position) -> Iterator[Fault]:
    for seat, player in enumerate(position.players):
        for key, noun, rule, count in (
            ("tokens", "token", "token_limit", sum(player.tokens.values())),
            ("reserved", "reserved card", "reserve_limit", len(player.reserved)),
        ):
            if count > (limit := position.variant.rule(rule)):
                reason = f"{player.name} has {counted(count, noun)}, but the limit is {limit}"
                yield Fault(("player", seat, key), reason)


def _turn_faults(position: Position) -> Iterator[Fault]:
    if position.moves >= (limit := position.variant.rule("max_turns")):
        reason = f"the game is over: {position.moves} turns have been played, and max_turns is"
        yield Fault(("turn",), f"{reason} {limit}")
    most = notation_of(position.variant).most_cards_in_a_turn(position.variant)
    for player in position.players:
        if (cards := len(player.cards) + len(player.reserved)) > player.turns * most:
            reason = f"can't have got {counted(cards, 'card')} in {counted(player.turns, 'turn')}"
            yield Fault(("turn",), f"{player.name} {reason}")


def _total_faults(position: Position) -> Iterator[Fault]:
    """Refuses totals that are too large for the engine. All others have lower limits anyway."""
    for seat, player in enumerate(position.players):
        totals = position.totals(seat)
        counts = {"points": totals.points, "crowns": totals.crowns, "cards": len(player.cards)}
        for key, count in counts.items():
            if count > MOST_IN_A_ROW:
                reason = f"{player.name} has {count} {key}, but the limit is {MOST_IN_A_ROW}"
                yield Fault(("player", seat, key), reason)
