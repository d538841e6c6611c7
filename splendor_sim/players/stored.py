"""What a run stores of its players: their strategies, their weights and their actions."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from splendor_sim.engine.batch import Decision
from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.errors import InputError, RunError
from splendor_sim.files.text import read_bytes
from splendor_sim.files.values import shown
from splendor_sim.language.expressions import checked_number
from splendor_sim.language.model import Strategy, WeightsFile
from splendor_sim.language.specs import check_label
from splendor_sim.players.contract import GamesInPlay
from splendor_sim.players.master.net.weights import MAX_BYTES
from splendor_sim.players.registry import KINDS
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant

WEIGHTS = "weights"
"""The subfolder of a run that holds weights files, each named by its digest."""

KeptActions = Mapping[tuple[int, int], Sequence[int]]
"""Stored actions, by the number of the game and the seat."""


def to_json(strategy: Strategy) -> dict[str, Any]:
    """A strategy for the manifest. Equal strategies give the same text, so 2.0 is written as 2."""
    return {
        "label": strategy.label,
        "kind": strategy.kind,
        "texts": list(strategy.texts),
        "parameters": {
            name: int(value) if value == int(value) else float(value)
            for name, value in strategy.parameters
        },
        **({"weights": strategy.weights.digest} if strategy.weights else {}),
    }


def from_json(data: Any, find_weights: Callable[[str], WeightsFile]) -> Strategy:
    """Reads a strategy back. Its texts are not checked: a run opens even if they no longer play."""
    match data:
        case {
            "label": str(label),
            "kind": str(kind),
            "texts": list(texts),
            "parameters": dict(values),
        } if kind in KINDS and all(isinstance(text, str) for text in texts):
            check_label(label)
            parameters = (
                (name, checked_number(value, f"{label}: {name}")) for name, value in values.items()
            )
            digest = data.get("weights")
            if digest is not None and not re.fullmatch("[0-9a-f]{32}", str(digest)):
                raise InputError(f"{label}: {shown(digest)} is not the digest of any weights")
            weights = None if digest is None else find_weights(str(digest))
            return Strategy(label, kind, tuple(texts), tuple(sorted(parameters)), weights)
    raise InputError(f"not a stored strategy: {shown(data)}")


def weights_path(folder: Path, digest: str) -> Path:
    return folder / WEIGHTS / f"{digest}.npz"


def stored_weights(folder: Path, digest: str) -> WeightsFile:
    """Reads a run's weights. If they are missing or changed, the result has no content."""
    with suppress(InputError, OSError):
        if weights_path(folder, digest).is_file():
            found = WeightsFile.of(read_bytes(weights_path(folder, digest), MAX_BYTES))
            if found.digest == digest:
                return found
    return WeightsFile(digest, None)


class KeptDriver:
    """Plays stored actions again, in the place of the player that chose them."""

    blocks = 16

    def __init__(self, variant: Variant, kept: KeptActions) -> None:
        self.steps = compiled_variant(variant).decisions
        self._unplayed = {place: iter(actions) for place, actions in kept.items()}

    def choose(self, in_play: GamesInPlay, decision: Decision) -> Numbers:
        batch, none = in_play.batch, iter(())
        games = in_play.numbers[batch.tickets(decision.lanes)].tolist()
        actions = [next(self._unplayed.get((game, decision.seat), none), -1) for game in games]
        options: Numbers = np.array(actions) - batch.engine.first_actions[decision.step]
        faults = batch.faults(decision)
        exists = (options >= 0) & (options < faults.shape[1])
        is_legal = exists & (faults[np.arange(len(games)), options * exists] == 0)
        if not is_legal.all():
            raise RunError(
                f"the actions stored for game {games[is_legal.argmin()]} do not make a legal "
                "game; the run has been altered"
            )
        return options
