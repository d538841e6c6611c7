"""Finds what makes a position impossible: too many tokens, a short row, too few turns."""

from collections.abc import Iterator

from splendor_sim.notation import notation_of
from splendor_sim.notation.position import Fault, Position, cards_by_id
from splendor_sim.notation.wording import counted, printed_name
from splendor_sim.variants.catalogue import LEVELS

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
    for level, row in enumerate(position.market, 1):
        for card in (cards[each] for each in row):
            if card["level"] != level:
                reason = f'"{printed_name(card)}" is of level {card["level"]}, not {level}'
                yield Fault(("market", f"level_{level}"), reason)
    all_slots = position.variant.market
    for level, row, slots in zip(LEVELS, position.market, all_slots, strict=True):
        keys, deck = ("market", f"level_{level}"), position.deck_size(level)
        shows = f"level {level} shows {counted(len(row), 'card')}"
        if len(row) > slots:
            yield Fault(keys, f"{shows}, but has only {counted(slots, 'place')}")
        if len(row) < slots and deck > 0:
            yield Fault(keys, f"{shows}, but shows {slots} until its deck of {deck} is used up")
        if deck < 0:
            reason = f"more level {level} cards are reserved face down than are left unseen"
            yield Fault(("player",), reason)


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
    for player in position.players:
        if (cards := len(player.cards) + len(player.reserved)) > player.turns:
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
