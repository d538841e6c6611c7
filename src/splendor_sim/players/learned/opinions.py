"""Asks the learned player what it makes of games that wait at a decision."""

from collections.abc import Sequence
from dataclasses import dataclass

from splendor_sim.engine.batch import Batch
from splendor_sim.players.learned.memory import MOST_CHOICES, Question
from splendor_sim.players.learned.thinker import Thinker
from splendor_sim.simd import layout


@dataclass(frozen=True)
class Opinion:
    shares: tuple[float, ...]
    """Each seat's chance of winning, if the mover follows the script and all then play well."""
    verdict: int
    """One of those in `memory.py`. Without a search it is always OPEN."""
    line: tuple[int, ...]
    """The script and the best actions after it. Where it skips a decision, the last legal action
    is meant. Past the first card or token that is drawn, it follows one sample of the luck."""


def opinions(
    thinker: Thinker, batch: Batch, questions: Sequence[tuple[int, Sequence[int]]], seed: int = 0
) -> list[Opinion]:
    """Each question is a lane and a script: legal actions, within one turn, to begin with.

    `seed` is for the luck that a search samples.
    """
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
