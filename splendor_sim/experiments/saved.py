"""Saves results that have no run folder, so that a report can be rebuilt without playing."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from splendor_sim.engine import ENGINE_VERSION
from splendor_sim.files.saving import save_text
from splendor_sim.runs.command_line import RUNS_FOLDER
from splendor_sim.runs.rechecking import play_digests
from splendor_sim.runs.settings import RunSettings, digest
from splendor_sim.runs.workers import Machines

SAVED_FORMAT = 3
"""Goes into each file's name. Raise it when saved values change their meaning."""


def results_path(study: str, run: RunSettings, size: int, machines: Machines) -> Path:
    """The file for a kind of study's results, named from everything that decides them."""
    name = digest([run.to_json(), size, ENGINE_VERSION, SAVED_FORMAT, *play_digests(run, machines)])
    return RUNS_FOLDER / f"{study}-{run.variant.game}-{name[:8]}.json"


def kept(path: Path, work_out: Callable[[], Any]) -> Any:
    """The values saved in `path`. If it is missing or damaged, works them out and saves them."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        saved = json.loads(path.read_text(encoding="utf-8"))
        if saved["digest"] == digest(saved["values"]):
            return saved["values"]
    values = work_out()
    save_text(path, json.dumps({"digest": digest(values), "values": values}))
    return values
