"""Makes the judge of a variant: `master`, trained briefly on it.

Each variant that a judge is trained on is noted in the cache, so that a recheck of an edited card
can find the judge of the draft before.
"""

import json
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import platformdirs

from splendor_sim.errors import InputError, RunError
from splendor_sim.files.saving import save_text
from splendor_sim.language.model import Strategy, WeightsFile
from splendor_sim.runs.settings import digest
from splendor_sim.runs.workers import Machines
from splendor_sim.studies.balance.edits import new_in
from splendor_sim.studies.bans import in_play
from splendor_sim.studies.options import judge_of
from splendor_sim.studies.train import Fit
from splendor_sim.variants.variant import Variant

_MOST_EDITED = 6
"""A draft that differs from an earlier one in more components than this is another deck."""


class Schooling(NamedTuple):
    """What a judge is trained on, and for how many games."""

    variant: Variant
    games: int


def _folder(variant: Variant) -> Path:
    """Where the drafts for this game, table size and house rules are noted."""
    cache = Path(
        os.environ.get("SPLENDOR_SIM_CACHE") or platformdirs.user_cache_dir("splendor-sim")
    )
    return cache / "drafts" / digest([variant.game, variant.players, variant.house_rules])


def trained_judge(schooling: Schooling, machines: Machines) -> Strategy:
    """Trains `master`, unless the cache has the result, and notes the draft."""
    variant, games = schooling
    note = {"variant": variant.to_json(), "games": games}
    master, path = judge_of(None, variant.game), _folder(variant) / f"{digest(note)}.json"
    weights = Fit(master, variant.unnamed, path.with_suffix(".npz"), 0, machines).run(games, 2).path
    with suppress(RunError):  # Without the note, a recheck only takes longer.
        save_text(path, json.dumps(note))
    return replace(master, weights=WeightsFile.of(weights.read_bytes()))


def earlier_schooling(variant: Variant) -> Schooling | None:
    """Finds the most similar draft that has had a judge, and of those the best trained."""
    drafts = []
    for path in sorted(_folder(variant).glob("*.json")):
        with suppress(OSError, ValueError, KeyError, TypeError, InputError):
            note = json.loads(path.read_text(encoding="utf-8"))
            drafts.append(Schooling(Variant.from_json(note["variant"]), int(note["games"])))

    def edits(draft: Schooling) -> int:
        pairs = (variant, draft.variant), (draft.variant, variant)
        return max(len(new_in(one, in_play(other))) for one, other in pairs)

    nearest = min(drafts, key=lambda each: (edits(each), -each.games), default=None)
    return nearest if nearest and edits(nearest) <= _MOST_EDITED else None
