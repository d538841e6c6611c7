"""What is Splendor's own in its written forms: the bank, the nobles and the last round."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import compress
from typing import Any

from splendor_sim.games.splendor.rules import GEMS_TAKEN, PAIR_NEEDS
from splendor_sim.games.splendor.state import GOLD, TOKENS
from splendor_sim.games.state import PAIR, TAKE
from splendor_sim.notation.game_notation import Notation
from splendor_sim.notation.lanes import TRUE, Lane
from splendor_sim.notation.names import items_in, names_of
from splendor_sim.notation.position import (
    Fault,
    Holding,
    Position,
    cards_by_id,
    components_by_id,
    prizes_by_id,
)
from splendor_sim.notation.referee import Claims, Foul, Referee, require
from splendor_sim.notation.steps import Clause, Log, MainAction, StepNotation, logged_counts
from splendor_sim.notation.turns import Json, Turn
from splendor_sim.notation.wording import counts_text, prize_text, tokens_text
from splendor_sim.variants.catalogue import COLOURS, Row
from splendor_sim.variants.variant import Variant

_TAKES = {
    tuple(2 * (kind == colour) for kind in range(TOKENS)): (PAIR, colour) for colour in range(GOLD)
} | {
    tuple(bits >> kind & 1 for kind in range(TOKENS)): (TAKE, bits)
    for bits in range(1, 1 << GOLD)
    if bits.bit_count() <= GEMS_TAKEN
}
"""The option that takes so many tokens of each kind."""

_ENDING_TEXTS = {"points": "on points", "city": "with a city", "stalemate": "after a stalemate"}


class Action(MainAction):
    """Takes gems from the bank (S7, S8)."""

    def logged(self, log: Log) -> dict[str, list[Any]]:
        return {**super().logged(log), "tokens": logged_counts(log, "taken", COLOURS)}

    def play_take(self, game: Referee, turn: Claims) -> int:
        taken = turn.counts("tokens", 7)
        option = _TAKES.get(tuple(taken))
        if option and not game.fault(*option):
            return game.choose(*option)
        if taken[GOLD]:
            reason = ", but gold comes only with a reserve"
        elif max(taken) < 2:
            reason = f" when the bank has {turn.in_words(game.get('supply')[:GOLD])}"
        elif sum(taken) != 2:
            reason = ", but a pair is two of one colour and no more"
        else:
            reason = f" from a pile of fewer than {PAIR_NEEDS}"
        rule = game.fault(*option) if option else 8 if max(taken) > 1 else 7
        raise Foul(f"takes {turn.in_words(taken)}{reason}", rule)

    def read_take(self, clause: Clause, keys: Json, game: Referee) -> None:
        keys["tokens"] = clause.counts(self.tokens)

    def typed_take(self, turn: Turn) -> str:
        return counts_text(turn.tokens).replace("1 ", "")

    def describe_take(self, turn: Turn, position: Position) -> str:
        return tokens_text(turn.tokens)

    def describe(self, turn: Turn, position: Position) -> list[str]:
        gets_gold = turn.action == "reserve" and position.spare["gold"] > 0
        return super().describe(turn, position) + [", with 1 gold"] * gets_gold


def lay_tiles(lane: Lane, kind: str, tiles: Iterable[int]) -> None:
    """Puts nobles or cities on the table, by id."""
    for slot, tile in enumerate(tiles):
        lane.lay(f"{kind}.{slot}", f"printed_{kind}.{lane.numbers[kind][tile] - 1}")


class SplendorNotation(Notation):
    rules: Mapping[str, int] = {
        "players": 1,
        "seat": 1,
        "market": 3,
        "reserve": 9,
        "buy": 11,
        "revealed": 14,
    } | {"points": 18, "winners": 19, "stalemate": 20, "unfinished": 21}
    step_classes: Mapping[str, type[StepNotation]] = {"action": Action}
    heading = "nobles"
    examples: Mapping[str, str] = {
        "take white blue red": "Or take 2 red, or by letters (k is black): take wbr"
    }
    spare, spare_in_view = "bank", "supply"
    table_keys = ("nobles", "passes")
    player_keys = ("nobles",)

    def logged_setup(self, row: Mapping[str, int], variant: Variant) -> list[int]:
        return [row[f"noble_{slot}"] for slot in range(variant.rule("nobles"))]

    def lay_out(self, game: Referee, setup: Json) -> None:
        nobles, due = setup.get("nobles") or [], game.variant.rule("nobles")
        require(isinstance(nobles, list) and len(nobles) == due, f"{due} nobles must be listed", 4)
        numbers = [game.number_of("nobles", noble, 4) for noble in nobles]
        require(len(set(numbers)) == due, "a noble is dealt twice", 4)
        lay_tiles(game, "nobles", nobles)

    def read_setup(self, text: str, variant: Variant) -> list[int]:
        tiles: list[int] = []
        for item in items_in(text):
            others = components_by_id(variant, self.heading).keys() - tiles
            tiles.append(names_of(variant, self.heading).read(item, self.heading, others))
        return tiles

    def typed_setup(self, value: Any, variant: Variant) -> str:
        return " / ".join(names_of(variant, self.heading).written(tile) for tile in value or ())

    def ending_text(self, ending: str, position: Position) -> str:
        if ending == "stalemate" and position.variant.rule("stalemate") == "draw":
            return "after a stalemate"
        seats = self.at_target(position) or range(len(position.players))
        points = {seat: position.totals(seat).points for seat in seats}
        leaders = (seat for seat, score in points.items() if score == max(points.values()))
        by_cards = len({len(position.players[seat].cards) for seat in leaders}) > 1
        return _ENDING_TEXTS[ending] + ", with a tie settled by the fewest cards" * by_cards

    def at_target(self, position: Position) -> list[int]:
        """Lists the seats that have what it takes to end the game."""
        target, seats = position.variant.rule("target_points"), range(len(position.players))
        return [seat for seat in seats if position.totals(seat).points >= target]

    def goals(self, variant: Variant) -> dict[str, int]:
        return {"points": variant.rule("target_points")}

    def may_hold(self, prize: Row, counts: Mapping[str, int]) -> bool:
        return all(counts[colour] >= prize[colour] for colour in COLOURS)

    def may_have_earned(self, tile: Row, position: Position, seat: int) -> bool:
        """Says whether a seat has the cards for a noble or post, or may have had them once."""
        cards = cards_by_id(position.variant)
        has_discarded = any(cards[card]["bonus"] != "none" for card in position.discarded) or any(
            cards[owned.card]["discard_two"] != "none" for owned in position.players[seat].cards
        )
        return has_discarded or self.may_hold(tile, position.totals(seat).counts)

    def read_table(self, lane: Lane, players: tuple[Holding, ...]) -> dict[str, Any]:
        waiting = compress(lane.get("nobles.number"), lane.get("nobles.waiting"))
        nobles = tuple(map(lane.ids["nobles"].__getitem__, waiting))
        return {"players": players, "prizes": nobles, "passes": lane.get("passes")}

    def write_table(self, lane: Lane, position: Position) -> None:
        lane.put("supply", list(position.spare.values()))
        lane.put("passes", position.passes)
        lane.put("last_round", TRUE * bool(self.at_target(position)))
        taken = [noble for player in position.players for noble in player.prizes]
        lay_tiles(lane, "nobles", [*position.prizes, *taken])
        lane.put("nobles.waiting", [TRUE] * len(position.prizes) + [0] * len(taken))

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
                if not self.may_have_earned(noble, position, seat):
                    reason = f"{player.name} lacks the bonuses for {prize_text(noble, 'noble')}"
                    yield Fault(("player", seat, "nobles"), f"{reason} (S16)")
        for seat in self.at_target(position):
            if seat >= position.seat:
                yield Fault(
                    ("player", seat, "points"),
                    f"the game is over: {players[seat].name} has {position.totals(seat).points} "
                    f"points{' and a city' * bool(position.cities)} and that round has ended "
                    f"({'C4' if position.cities else 'S18'}); list the players from the one who "
                    "began the game",
                )
        if position.passes >= len(players):
            yield Fault(("passes",), "the game is over: everybody has had to pass (S20)")


NOTATION = SplendorNotation
