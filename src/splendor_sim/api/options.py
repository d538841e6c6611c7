"""The keyword arguments that the public functions share. Each is declared here and nowhere else.

A function takes a group of them as `**options: Unpack[Group]`, under the decorator `public`.
"""

import os
from collections.abc import Mapping, Sequence
from typing import TypedDict

from splendor_sim.language.model import Strategy
from splendor_sim.runs.workers.parallel import Machines
from splendor_sim.variants.components import Source
from splendor_sim.variants.variant import Variant, make_variant

PathName = str | os.PathLike[str]
Spec = PathName | Strategy

DEFAULTS = {"seed": 0, "progress": False, "against": ()}
"""Every other shared option is None by default."""


class MachineOptions(TypedDict, total=False):
    jobs: int | None
    backend: str | None
    scheduler: str | None
    progress: bool


class PlayOptions(MachineOptions, total=False):
    game: str | None
    seed: int
    rules: Mapping[str, int | str | Sequence[int]] | None
    cards: Source | None
    nobles: Source | None
    royals: Source | None
    format: str | None


class FieldOptions(PlayOptions, total=False):
    against: Spec | Sequence[Spec] | None
    num_games: int | str | None


class StudyOptions(FieldOptions, total=False):
    out: PathName | None


def machines_of(options: MachineOptions) -> Machines:
    return Machines(options["jobs"], options["backend"], options["scheduler"], options["progress"])


def components_of(options: PlayOptions) -> dict[str, Source | None]:
    return {"cards": options["cards"], "nobles": options["nobles"], "royals": options["royals"]}


def variant_of(game: str, players: int, options: PlayOptions) -> Variant:
    return make_variant(game, players, options["rules"], components_of(options))
