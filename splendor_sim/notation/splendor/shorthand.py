"""Splendor's part of the short notation: nobles, and gems from the bank."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any

from splendor_sim.games.splendor.state import TOKEN_NAMES
from splendor_sim.notation.positions.names import counts_text
from splendor_sim.notation.records.claims import Json, require
from splendor_sim.notation.records.referee import Referee
from splendor_sim.notation.typed.clauses import Clause, counts_of
from splendor_sim.notation.typed.contract import Shorthand
from splendor_sim.notation.typed.names import items_in, names_of
from splendor_sim.notation.wording import Turn
from splendor_sim.variants.variant import Variant


class SplendorShorthand(Shorthand):
    heading = "nobles"
    keywords = ("take", "gold", "noble")
    examples = MappingProxyType(
        {"take white blue red": "Or take 2 red, or by letters (k is black): take wbr"}
    )

    def read_setup(self, text: str, variant: Variant) -> list[int]:
        nobles: list[int] = []
        for item in items_in(text):
            others = {row["id"] for row in variant.components("nobles")} - set(nobles)
            nobles.append(names_of(variant, "nobles").read(item, self.heading, others)["id"])
        return nobles

    def write_setup(self, setup: Mapping[str, Any], variant: Variant) -> str:
        return " / ".join(map(names_of(variant, "nobles").written, setup.get("nobles") or ()))

    def read_clause(self, clause: Clause, turn: Json, game: Referee, is_live: bool) -> None:
        if clause.keyword == "take":
            turn["tokens"] = counts_of(clause, TOKEN_NAMES)
        elif clause.keyword == "gold":
            require(not clause.text.strip("."), "a reserve's gold comes from the bank", 9)
        elif clause.text.strip("."):
            require("noble" not in turn, "only one noble comes in a turn", 16)
            dealt = zip(game.get("nobles.number"), game.get("nobles.waiting"), strict=True)
            waiting = [game.ids["nobles"][number] for number, waits in dealt if waits]
            turn["noble"] = names_of(game.variant, "nobles").read(clause.text, "noble", waiting)[
                "id"
            ]

    def write_clauses(self, turn: Turn, variant: Variant) -> Iterator[Clause]:
        if tokens := {kind: count for kind, count in turn.get("tokens", {}).items() if count}:
            yield Clause("take", counts_text(tokens).replace("1 ", ""))
        if turn.get("noble") is not None:
            yield Clause("noble", names_of(variant, "nobles").written(turn["noble"]))
