"""The position after each turn of a record, read from the engine as it follows the game."""

from collections.abc import Sequence
from itertools import compress, islice
from typing import Any

from splendor_sim.notation import notation_of
from splendor_sim.notation.positions.contract import OwnParts
from splendor_sim.notation.positions.model import (
    Holding,
    Owned,
    Position,
    Reserved,
    cards_by_id,
    tidy_name,
)
from splendor_sim.notation.records.following import Follower

Market = tuple[tuple[int, ...], ...]


class PositionKeeper(Follower):
    """Keeps the table after the set-up and after each turn, with all that the record shows.

    What a turn leaves alone is shared with the position before it.
    """

    def between_turns(self, played: Any) -> None:
        if played is None:
            self._begin()
            return
        game, before = self.game, self.positions[-1]
        own, action, market = self._read_own(game), played["action"], before.market
        players, mover = list(before.players), before.players[game.mover]
        cards, reserved, prizes = mover.cards, mover.reserved, mover.prizes
        if action != "take":
            market, reserved = self._read_market(), self._reserved(game.mover)
        if action == "buy":
            # The engine keeps only the totals of the cards bought.
            colour = played.get("joker") or self._cards[played["card"]]["bonus"]
            cards = tuple(sorted([*cards, Owned(played["card"], colour)]))
        if own.prizes != before.prizes:
            prizes = tuple(game.of_mover("prize_ids")[: game.of_mover("prizes")])
        for seat, player in enumerate(players):
            if seat == game.mover:
                players[seat] = self._holding(seat, own, cards, reserved, prizes, mover.turns + 1)
            elif played.get("stolen") or player.privileges != own.privileges[seat]:
                kept = player.cards, player.reserved, player.prizes, player.turns
                players[seat] = self._holding(seat, own, *kept)
        self._keep(market, players, own)

    def _begin(self) -> None:
        self.positions: list[Position] = []
        self._read_own = notation_of(self.variant.game).positions.read
        self._cards, self._names = cards_by_id(self.variant), _names(self.record["strategies"])
        own, players = self._read_own(self.game), []
        for seat in range(self.variant.players):
            held = self.start.players[seat] if self.start else Holding("")
            cards, reserved = tuple(sorted(held.cards)), self._reserved(seat)
            players.append(self._holding(seat, own, cards, reserved, held.prizes, held.turns))
        self._keep(self._read_market(), players, own)

    def _keep(self, market: Market, players: list[Holding], own: OwnParts) -> None:
        variant, seat = self.game.variant, self.game.get("progress.seat")
        self.positions.append(
            Position(variant, seat, market, own.prizes, tuple(players), own.board, own.passes)
        )

    def _holding(
        self,
        seat: int,
        own: OwnParts,
        cards: tuple[Owned, ...],
        reserved: tuple[Reserved, ...],
        prizes: tuple[int, ...],
        turns: int,
    ) -> Holding:
        counts = self.game.get(f"players.{seat}.tokens")
        tokens = dict(compress(zip(self.game.ruleset.tokens, counts, strict=True), counts))
        return Holding(
            self._names[seat], tokens, cards, reserved, prizes, own.privileges[seat], turns
        )

    def _read_market(self) -> Market:
        id_of, slots = self.game.ids["cards"].__getitem__, iter(self.game.market())
        rows = [filter(None, islice(slots, size)) for size in self.game.variant.market]
        return tuple([tuple(map(id_of, row)) for row in rows])

    def _reserved(self, seat: int) -> tuple[Reserved, ...]:
        """A card that only stands in for a blind reserve is left unknown."""
        game, ids = self.game, self.game.ids["cards"]
        if not any(cards := game.get(f"players.{seat}.reserve.number")):
            return ()
        return tuple(
            Reserved(
                game.levels[card] + 1, None if card in game.stand_ins else ids[card], blind > 0
            )
            for card, blind in zip(cards, game.get(f"players.{seat}.reserve.hidden"), strict=True)
            if card
        )


def _names(labels: Sequence[str]) -> list[str]:
    tidy = list(map(tidy_name, labels))
    return [
        name if name and tidy.count(name) == 1 else f"{name} (seat {seat})".lstrip()
        for seat, name in enumerate(tidy)
    ]
