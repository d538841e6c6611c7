"""What is Splendor's own in a position: the bank, the nobles and the last round."""

from collections.abc import Iterator, Mapping
from itertools import compress

from splendor_sim.engine.stepping import lay
from splendor_sim.games.columns import ids_of
from splendor_sim.notation.positions.blocks import TRUE
from splendor_sim.notation.positions.contract import Fault, FirstLane, OwnParts, Positions
from splendor_sim.notation.positions.model import Position, prizes_by_id
from splendor_sim.notation.records.referee import Referee
from splendor_sim.notation.wording import prize_text
from splendor_sim.variants.catalogue import COLOURS, Row
from splendor_sim.variants.variant import Variant


class SplendorPositions(Positions):
    spare = "bank"
    table_keys = ("nobles", "passes")
    player_keys = ()

    def goals(self, variant: Variant) -> dict[str, int]:
        return {"points": variant.rule("target_points")}

    def may_hold(self, prize: Row, bonuses: Mapping[str, int]) -> bool:
        return all(bonuses[colour] >= prize[colour] for colour in COLOURS)

    def read(self, game: Referee) -> OwnParts:
        waiting = compress(game.get("nobles.number"), game.get("nobles.waiting"))
        return OwnParts(
            tuple(map(game.ids["nobles"].__getitem__, waiting)), passes=game.get("passes")
        )

    def write(self, lane: FirstLane, position: Position) -> None:
        lane["supply"], lane["passes"] = list(position.spare.values()), position.passes
        lane["last_round"] = TRUE * bool(_at_target(position))
        ids, printed = ids_of(position.variant, "nobles")[1:], lane.blocks["house"][0]
        taken = [noble for player in position.players for noble in player.prizes]
        for slot, noble in enumerate([*position.prizes, *taken]):
            place = lane.blocks["nobles"][0, slot : slot + 1]
            lay(place, printed["printed_nobles"][ids.index(noble)])
            lane[f"nobles.{slot}.waiting"] = TRUE * (noble in position.prizes)

    def faults(self, position: Position) -> Iterator[Fault]:
        variant, players = position.variant, position.players
        dealt, taken = variant.rule("nobles"), sum(len(player.prizes) for player in players)
        if len(position.prizes) + taken != dealt:
            yield Fault(
                ("nobles",),
                f"the nobles number {len(position.prizes)} on the table and {taken} with the "
                f"players, but {dealt} are dealt (S4)",
            )
        for seat, player in enumerate(players):
            for noble in (prizes_by_id(variant)[prize] for prize in player.prizes):
                if not self.may_hold(noble, position.totals(seat).bonuses):
                    reason = f"{player.name} lacks the bonuses for {prize_text(noble, 'noble')}"
                    yield Fault(("player", seat, "nobles"), f"{reason} (S16)")
        for seat in _at_target(position):
            if seat >= position.seat:
                yield Fault(
                    ("player", seat, "points"),
                    f"the game is over: {players[seat].name} has {position.totals(seat).points} "
                    "points and that round has ended (S18); list the players from the one who "
                    "began the game",
                )
        if position.passes >= len(players):
            yield Fault(("passes",), "the game is over: everybody has had to pass (S20)")


def _at_target(position: Position) -> list[int]:
    target, seats = position.variant.rule("target_points"), range(len(position.players))
    return [seat for seat in seats if position.totals(seat).points >= target]
