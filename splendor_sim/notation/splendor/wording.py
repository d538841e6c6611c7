"""A turn of Splendor in words."""

from collections.abc import Iterator

from splendor_sim.notation.positions.model import Position, prizes_by_id
from splendor_sim.notation.wording import Turn, Wording, card_clause, prize_text, tokens_text


class SplendorWording(Wording):
    def clauses(self, turn: Turn, position: Position) -> Iterator[str]:
        if turn["action"] == "take":
            yield f"take {tokens_text(turn['tokens'])}"
        elif turn["action"] == "pass":
            yield "pass, with no legal move"
        else:
            gets_gold = turn["action"] == "reserve" and position.spare["gold"] > 0
            yield card_clause(turn, position) + ", with 1 gold" * gets_gold
        if turn.get("noble") is not None:
            yield f"receive {prize_text(prizes_by_id(position.variant)[turn['noble']], 'noble')}"

    def ending_text(self, ending: str, position: Position) -> str:
        if ending == "stalemate" and position.variant.rule("stalemate") == "draw":
            return "after a stalemate"
        points = [position.totals(seat).points for seat in range(len(position.players))]
        leaders = (seat for seat, score in enumerate(points) if score == max(points))
        by_cards = len({len(position.players[seat].cards) for seat in leaders}) > 1
        how = "on points" if ending == "points" else "after a stalemate"
        return how + ", with a tie settled by the fewest cards" * by_cards
