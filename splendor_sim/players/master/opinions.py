"""Asks the learned player what it makes of games that wait at a decision."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from splendor_sim.engine.batch import Batch
from splendor_sim.language.model import Strategy
from splendor_sim.players.master.kind import thinker_for
from splendor_sim.players.master.memory import MOST_CHOICES, Question
from splendor_sim.players.master.thinker import Thinker
from splendor_sim.simd import layout
from splendor_sim.variants.variant import Variant

Script = Sequence[int]
"""Legal actions to begin with. They lie within one turn, and stop where tokens are drawn."""


@dataclass(frozen=True)
class Opinion:
    shares: tuple[float, ...]
    """Each seat's chance of winning, if the mover follows the script and all then play well."""
    verdict: int
    """One of those in `memory.py`. Without a search it is always OPEN."""
    line: tuple[int, ...]
    """The script and the best actions after it. Where it skips a decision, the last legal action
    is meant. Past the first card or token that is drawn, it follows one sample of the luck."""


class Judge(threading.local):
    """A learned player to ask. Threads can share it, since each gets thinkers of its own."""

    def __init__(self, strategy: Strategy, variant: Variant) -> None:
        self.strategy, self._variant = strategy, variant
        self._thinkers: dict[int, Thinker] = {}

    def thinker(self, think: int) -> Thinker:
        if think not in self._thinkers:
            self._thinkers[think] = thinker_for(self.strategy, self._variant, think)
        return self._thinkers[think]


def opinions(
    thinker: Thinker, batch: Batch, questions: Sequence[tuple[int, Script]], seed: int = 0
) -> list[Opinion]:
    """Each question is a lane and a script. `seed` is for the luck that a search samples."""
    asked, mind = layout.allocate(Question, len(questions)), thinker.mind
    for question, (lane, script) in zip(asked, questions, strict=True):
        script = script[: MOST_CHOICES - 1]
        question["lane"], question["script_length"] = lane, len(script)
        question["script"][: len(script)] = script
    mind["questions"], mind["question_count"], mind["seed"] = asked.ctypes.data, len(asked), seed
    thinker.library.function("consider")(batch.blocks.ctypes.data, mind.ctypes.data)
    mind["seed"], seats = 0, batch.engine.variant.players
    return [
        Opinion(
            tuple(each["shares"][:seats].tolist()),
            int(each["verdict"]),
            tuple(each["line"][: each["line_length"]].tolist()),
        )
        for each in asked
    ]
