"""What is Duel's own in a position: the board, the bag, privileges, crowns and royals."""

from collections.abc import Iterator
from itertools import compress

from splendor_sim.games.duel.board import SIDE
from splendor_sim.games.duel.state import (
    EMPTY,
    PRIVILEGES,
    ROYAL_CROWNS,
    TOKEN_NAMES,
)
from splendor_sim.notation.positions.blocks import TRUE
from splendor_sim.notation.positions.contract import Fault, FirstLane, OwnParts, Positions
from splendor_sim.notation.positions.model import Position, cards_by_id, prizes_by_id
from splendor_sim.notation.records.referee import Referee
from splendor_sim.notation.wording import counted
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.variant import Variant

_CELL_HOLDS = {EMPTY: None, **dict(enumerate(TOKEN_NAMES, 1))}
_CELL_CODE = {token: code for code, token in _CELL_HOLDS.items()}


class DuelPositions(Positions):
    spare = "bag"
    board_side = SIDE
    privileges = PRIVILEGES
    table_keys = ("board",)
    player_keys = ("privileges", "crowns", "colour_points")

    def goals(self, variant: Variant) -> dict[str, int]:
        totals = ("points", "crowns", "colour_points")
        return {total: variant.rule(f"target_{total}") for total in totals}

    def read(self, game: Referee) -> OwnParts:
        royals = tuple(compress(game.ids["royals"][1:], game.get("royal_waiting")))
        cells = map(_CELL_HOLDS.__getitem__, game.get("board"))
        rows = tuple(zip(*[cells] * SIDE, strict=True))
        return OwnParts(royals, game.get("players.privileges"), rows)

    def write(self, lane: FirstLane, position: Position) -> None:
        cells = [cell for row in position.board for cell in row]
        lane["board"] = [_CELL_CODE[cell] for cell in cells]
        lane["supply"] = [cells.count(kind) for kind in TOKEN_NAMES]
        lane["bag"] = list(position.spare.values())
        lane["spare_privileges"] = PRIVILEGES - sum(each.privileges for each in position.players)
        for slot, royal in enumerate(prizes_by_id(position.variant)):
            lane[f"royal_waiting.{slot}"] = TRUE * (royal in position.prizes)
        for seat, player in enumerate(position.players):
            totals = position.totals(seat)
            lane[f"players.{seat}.privileges"] = player.privileges
            lane[f"players.{seat}.crowns"] = totals.crowns
            lane[f"players.{seat}.colour_points"] = list(totals.colour_points.values())

    def faults(self, position: Position) -> Iterator[Fault]:
        held = sum(player.privileges for player in position.players)
        if held > PRIVILEGES:
            reason = f"the players hold {held} privileges, but there are only {PRIVILEGES} (D5)"
            most = max(0, 1, key=lambda seat: position.players[seat].privileges)
            yield Fault(("player", most, "privileges"), reason)
        for seat in range(len(position.players)):
            yield from _joker_faults(position, seat)
            yield from _royal_faults(position, seat)
            yield from self._victories(position, seat)

    def _victories(self, position: Position, seat: int) -> Iterator[Fault]:
        totals, name = position.totals(seat), position.players[seat].name
        colour = max(COLOURS, key=lambda colour: totals.colour_points[colour])
        reached = {
            "points": (totals.points, "point"),
            "crowns": (totals.crowns, "crown"),
            "colour_points": (totals.colour_points[colour], f"{colour} point"),
        }
        for goal, target in self.goals(position.variant).items():
            if reached[goal][0] >= target:
                reason = f"the game is over: {name} has won with {counted(*reached[goal])} (D24)"
                yield Fault(("player", seat, goal), reason)


def _joker_faults(position: Position, seat: int) -> Iterator[Fault]:
    player, cards = position.players[seat], cards_by_id(position.variant)
    printed = {cards[card]["bonus"] for card, _ in player.cards}
    for _, colour in player.cards:
        if colour not in printed:
            reason = f"{player.name} has a joker as {colour}, but no {colour} card for it (D19)"
            yield Fault(("player", seat, "cards"), reason)


def _royal_faults(position: Position, seat: int) -> Iterator[Fault]:
    player, crowns = position.players[seat], position.totals(seat).crowns
    earned, held = sum(crowns >= needed for needed in ROYAL_CROWNS), len(player.prizes)
    if held > earned or (held < earned and position.prizes):
        yield Fault(
            ("player", seat, "royals"),
            f"{player.name} has {counted(crowns, 'crown')}, and so {counted(earned, 'royal')}, "
            f"but `royals` lists {held} (D21)",
        )
