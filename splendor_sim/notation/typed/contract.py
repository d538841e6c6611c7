"""What each game adds to the short notation."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any

from splendor_sim.notation.records.claims import Json
from splendor_sim.notation.records.referee import Referee
from splendor_sim.notation.typed.clauses import Clause
from splendor_sim.notation.wording import Turn
from splendor_sim.variants.variant import Variant


class Shorthand(ABC):
    heading: str
    """The game's own line of the set-up, which is also its key in a record's `setup`."""
    keywords: tuple[str, ...]
    """Its own clauses."""
    examples: Mapping[str, str]
    """Some of its own moves, each with what it means."""

    @abstractmethod
    def read_setup(self, text: str, variant: Variant) -> Any: ...

    @abstractmethod
    def write_setup(self, setup: Mapping[str, Any], variant: Variant) -> str: ...

    @abstractmethod
    def read_clause(self, clause: Clause, turn: Json, game: Referee, is_live: bool) -> None:
        """Adds to the keys of `turn`, none of which has been played yet.

        In a live game the engine makes the draws, so the clause does not give them.
        """

    @abstractmethod
    def write_clauses(self, turn: Turn, variant: Variant) -> Iterator[Clause]:
        """In any order."""
