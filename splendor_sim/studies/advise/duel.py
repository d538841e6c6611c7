"""Proves wins and losses in Duel."""

from splendor_sim.engine.batch import Batch
from splendor_sim.notation.position import Position
from splendor_sim.players.master.search.state import LOST, WON
from splendor_sim.studies.advise.advice import Proof


def proof(before: Position, batch: Batch, lane: int, verdict: int) -> Proof:
    """A win gets no reply (D24), so no unseen card can undo one that the solver has found."""
    return "win" if verdict == WON else "loss" if verdict == LOST else None
