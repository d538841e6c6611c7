"""The weights that a run was played with, kept in its folder under their digests."""

from contextlib import suppress
from pathlib import Path

from splendor_sim.errors import InputError
from splendor_sim.files.text import read_bytes
from splendor_sim.language.model import WeightsFile
from splendor_sim.players.master.weights import MAX_BYTES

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
