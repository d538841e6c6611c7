"""Strategies as JSON, for a run's manifest."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from splendor_sim.errors import InputError
from splendor_sim.files.text import read_bytes
from splendor_sim.files.values import shown
from splendor_sim.language.expressions import checked_number
from splendor_sim.language.model import Strategy, WeightsFile
from splendor_sim.language.specs import check_label
from splendor_sim.players.master.net.weights import MAX_BYTES
from splendor_sim.players.registry import KINDS


def to_json(strategy: Strategy) -> dict[str, Any]:
    """Equal strategies give the same JSON text, so a whole number is always written as one."""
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
    """Only the layout is checked: a run must open even if its rules can no longer be played."""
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


WEIGHTS = "weights"


def weights_path(folder: Path, digest: str) -> Path:
    return folder / WEIGHTS / f"{digest}.npz"


def stored_weights(folder: Path, digest: str) -> WeightsFile:
    """Missing or changed weights stop only a replay: the run's results can still be read."""
    with suppress(InputError, OSError):
        if weights_path(folder, digest).is_file():
            found = WeightsFile.of(read_bytes(weights_path(folder, digest), MAX_BYTES))
            if found.digest == digest:
                return found
    return WeightsFile(digest, None)
