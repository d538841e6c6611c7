"""Plays the games that a run's folder lacks, which starts, continues, extends or repairs it."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from splendor_sim.arithmetic import divide_up
from splendor_sim.errors import InputError, RunError
from splendor_sim.players.registry import any_foreign, any_single_games
from splendor_sim.players.stored import KeptActions, stored_weights
from splendor_sim.progress import note, progress_bar
from splendor_sim.runs.command_line import default_folder
from splendor_sim.runs.folder import (
    RunWriter,
    StoredRun,
    existing_manifest,
    locked,
    require_this_engine,
)
from splendor_sim.runs.manifest import Manifest, part_name
from splendor_sim.runs.parts import kept_actions, play_chunk
from splendor_sim.runs.rechecking import recheck_run
from splendor_sim.runs.settings import RunSettings
from splendor_sim.runs.survey import RESULTS, Survey, survey
from splendor_sim.runs.workers import Machines, Workers


def play_run(
    settings: RunSettings,
    games: int,
    out: str | PathLike[str] | None,
    machines: Machines,
    *,
    exactly: bool = False,
    quiet: bool = False,
) -> StoredRun:
    """Makes a folder hold at least `games`, playing only the games that it lacks.

    Without `out` the folder is named from the settings, and another is started if a bot has
    changed its play. With `exactly`, the folder of a longer run is not used either. `quiet`
    leaves out the note that there are more games than were asked for.
    """
    laps = divide_up(games, settings.games_per_lap)
    if out is not None:
        folder = Path(out)
    else:
        base = default_folder(settings)
        if exactly and _manifest_for(_version(base), settings, laps).finished_laps > laps:
            base = base.with_name(f"{base.name}-{laps}")
        folder = _version(base)
    manifest = _manifest_for(folder, settings, laps)
    has_foreign = any_foreign(settings.strategies)
    run = None if has_foreign else _already_done(folder, manifest, laps)
    if run is None:
        with machines.workers(settings.strategies, manifest.layout.count(laps) > 1) as pool:
            if machines.scheduler is None:
                pool.prepare(settings.variant, manifest.settings.strategies)
            if has_foreign and (cause := _outdated(folder, manifest, out is None, pool, machines)):
                if out is not None:
                    raise InputError(f"{cause}; choose another folder")
                folder = _version(base, later=1)
                note(f"{cause}, so the games go to {folder}.")
            elif has_foreign:
                run = _already_done(folder, manifest, laps)
            run = run or _bring_up_to(folder, settings, laps, pool, machines.progress)
    if run.manifest.planned_laps > laps and not quiet:
        note(
            f"{folder} holds {run.games:,} games, more than were asked for. "
            "All are kept, and the results cover them all."
        )
    return run


def _version(base: Path, later: int = 0) -> Path:
    """The last of the folders BASE, BASE-v2, BASE-v3, ... that exists, or a later one."""
    names = (path.name.removeprefix(base.name) for path in base.parent.glob(f"{base.name}-v*"))
    found = [int(name[2:]) for name in names if re.fullmatch(r"-v[0-9]+", name)]
    number = max([1, *found]) + later
    return base if number == 1 else base.with_name(f"{base.name}-v{number}")


def _manifest_for(folder: Path, settings: RunSettings, laps: int) -> Manifest:
    manifest = existing_manifest(folder, settings)
    if manifest is None:
        return Manifest.for_new_run(settings, laps)
    require_this_engine(folder, manifest)
    return manifest


def _outdated(
    folder: Path, manifest: Manifest, is_default: bool, pool: Workers, machines: Machines
) -> str:
    """Why the folder's games may not stand for its foreign strategies. Empty if they may.

    A small change to a random bot cannot be seen. So its games are used only to finish an
    interrupted run, or in a folder that the user has named.
    """
    run = StoredRun(folder, manifest, survey(folder, manifest, verify=True))
    changed, random = recheck_run(run, pool, machines.progress)
    pool.move_times.clear()
    if changed:
        return f"{folder} holds games that {' or '.join(changed)} would no longer play"
    if random:
        cause = f"{' or '.join(random)} never plays the same games twice"
        if is_default and manifest.finished_laps == manifest.planned_laps:
            return cause
        note(f"{cause}, but shows no sign of change, so the games in {folder} are used.")
    return ""


def _already_done(folder: Path, manifest: Manifest, laps: int) -> StoredRun | None:
    """The run, if it is long enough and intact. Then nothing is locked or written."""
    if laps <= manifest.finished_laps == manifest.planned_laps:
        found = survey(folder, manifest, verify=True)
        kept = (each.weights for each in manifest.settings.strategies if each.weights)
        if not found.problems and all(stored_weights(folder, each.digest).content for each in kept):
            return StoredRun(folder, manifest, found)
    return None


def _bring_up_to(
    folder: Path, settings: RunSettings, laps: int, pool: Workers, progress: bool
) -> StoredRun:
    """Locks the folder, sets its faulty parts aside, and plays all that it then lacks."""
    with locked(folder) as writer:
        # Read again, since another command may have finished in the meantime.
        manifest = _manifest_for(folder, settings, laps)
        found = survey(folder, manifest, verify=True)
        laps = max(laps, manifest.finished_laps, found.furthest_lap)
        manifest = replace(manifest, planned_laps=laps)
        writer.write_manifest(manifest)
        for problem in found.problems:
            note(f"Repairing {folder}: {problem}.")
        for path in found.unsound:
            note(f"Moved {path} to {writer.set_aside(path)}.")
        if progress and found.sound:
            note(f"Continuing {folder}, which holds {found.deals * settings.seatings:,} games.")
        try:
            _play_the_rest(writer, manifest, found, pool, progress)
        except KeyboardInterrupt:
            if progress:
                note(f"The games so far are in {folder}. The same command carries on.")
            raise
        except RunError as error:
            if found.sound:
                raise RunError(f"{error} (the games stored so far are kept)") from error
            raise
        finally:
            if pool.move_times and found.sound:
                with suppress(RunError):
                    writer.add_move_times(pool.move_times)
        manifest = replace(manifest, finished_laps=laps)
        writer.write_manifest(manifest)
    return StoredRun(folder, manifest, Survey(found.sound))


def _play_the_rest(
    writer: RunWriter, manifest: Manifest, found: Survey, pool: Workers, progress: bool
) -> None:
    """Plays and writes the parts that are missing or too short, and adds each to `found`."""
    settings, laps = manifest.settings, manifest.planned_laps
    kept = {
        chunk for chunk in found.sound.values() if chunk == manifest.layout.chunk(chunk.index, laps)
    }
    deals = laps * len(settings.lineups) - sum(chunk.deals for chunk in kept)
    chunks = (chunk for chunk in manifest.layout.chunks(laps) if chunk not in kept)
    earlier: KeptActions = {}
    if any_single_games(settings.strategies):
        # A part that grows is played anew, but a bot might not play its old games the same way.
        growing = (chunk.index for chunk in found.sound.values() if chunk not in kept)
        earlier = kept_actions(writer.folder / RESULTS / part_name(index) for index in growing)
    with progress_bar(deals * settings.seatings, "Games", progress and deals > 0) as advance:
        for chunk, content in pool.map(partial(play_chunk, manifest, earlier), chunks):
            writer.write_part(chunk.index, content)
            found.sound[chunk.index] = chunk
            advance(chunk.deals * settings.seatings)
