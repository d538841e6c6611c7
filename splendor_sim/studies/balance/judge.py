"""Makes the judge of a variant: `master`, trained briefly on it.

Each variant that a judge is trained on is noted in the cache, so that a recheck of an edited card
can find the judge of the draft before.
"""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from splendor_sim.arithmetic import divide_up
from splendor_sim.errors import InputError
from splendor_sim.files.saving import save_text
from splendor_sim.language.model import Strategy, WeightsFile
from splendor_sim.players.master.defaults import nearest_shipped
from splendor_sim.players.master.kind import weights_of
from splendor_sim.players.master.net.transfer import adapted
from splendor_sim.players.master.net.weights import FORMAT
from splendor_sim.runs.settings import digest
from splendor_sim.runs.workers import Machines
from splendor_sim.simd.library import cache_folder
from splendor_sim.studies.balance.edits import new_in, printed_set, without
from splendor_sim.studies.bans import CARDS, in_play
from splendor_sim.studies.options import judge_of
from splendor_sim.studies.train import Fit
from splendor_sim.variants.variant import Variant

_MOST_EDITED = 6
"""A draft that differs from an earlier one in more components than this is another deck."""
_TRAINED_FOR_EACH_CHECKED = 20
"""A few more games check the training, which is undone if it has made the judge worse."""


class Schooling(NamedTuple):
    """What a judge is trained on, and for how many games."""

    variant: Variant
    games: int


def _folder(variant: Variant) -> Path:
    """Where the drafts for this game, table size and house rules are noted."""
    start = nearest_shipped(variant).digest  # A judge is stale once `master` itself has changed.
    return cache_folder() / "drafts" / digest([start, variant.players, variant.house_rules])


def trained_judge(schooling: Schooling, machines: Machines) -> Strategy:
    """Trains `master`, unless the cache has the result, and notes the draft."""
    variant, games = schooling
    note = {"variant": variant.to_json(), "games": games}
    master, path = judge_of(None, variant.game), _folder(variant) / f"{digest(note)}.npz"
    Fit(master, variant, path, 0, machines).run(
        games, divide_up(games, _TRAINED_FOR_EACH_CHECKED), waits=True
    )
    save_text(path.with_suffix(".json"), json.dumps(note))
    return replace(master, weights=WeightsFile.of(path.read_bytes()))


def unprejudiced(judge: Strategy, variant: Variant) -> Strategy:
    """The judge, without what it has learned of custom cards that the variant no longer has.

    It would take an edited card for the old one. Chasing a card that used to be too strong, it
    would then play badly with it, and so rate it several points too low.
    """
    weights = weights_of(judge, variant)
    known = weights.variant
    custom = new_in(known, printed_set(known))
    gone = [
        each for each in new_in(known, in_play(variant)) if each in custom and each.kind == CARDS
    ]
    if gone and weights.format == FORMAT:
        with suppress(InputError):  # It must know some card of each level.
            return replace(
                judge, weights=WeightsFile.of(adapted(weights, without(known, gone)).to_bytes())
            )
    return judge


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
