"""Plays the games that a run's folder lacks, which starts, continues, extends or repairs it."""

from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from splendor_sim.arithmetic import divide_up
from splendor_sim.errors import RunError
from splendor_sim.players.registry import keeps_actions
from splendor_sim.players.stored import stored_weights
from splendor_sim.runs.command_line import default_folder
from splendor_sim.runs.folder import (
    RunWriter,
    StoredRun,
    existing_manifest,
    locked,
    require_this_engine,
)
from splendor_sim.runs.manifest import Manifest, part_name
from splendor_sim.runs.progress import note, progress_bar
from splendor_sim.runs.settings import RunSettings
from splendor_sim.runs.survey import RESULTS, Survey, survey
from splendor_sim.runs.workers import Machines, Workers


def play_run(
    settings: RunSettings, games: int, out: str | PathLike[str] | None, machines: Machines
) -> StoredRun:
    """Makes the folder hold at least `games`, playing only the games that it lacks."""
    laps = divide_up(games, settings.games_per_lap)
    folder = default_folder(settings) if out is None else Path(out)
    manifest = _manifest_for(folder, settings, laps)
    run = _already_done(folder, manifest, laps)
    if run is None:
        with machines.workers(settings.strategies, manifest.layout.count(laps) > 1) as pool:
            if machines.scheduler is None:
                pool.prepare(settings.variant, manifest.settings.strategies)
            with locked(folder) as writer:
                # Read again, since another command may have finished in the meantime.
                run = _bring_up_to(
                    writer, _manifest_for(folder, settings, laps), laps, pool, machines.progress
                )
    elif keeps_actions(settings.strategies):
        note(
            f"{folder} already holds these games, so no bot was run. If one has changed in a way "
            "that its code does not show, such as new weights, choose another folder."
        )
    if run.manifest.planned_laps > laps:
        note(
            f"{folder} holds {run.games:,} games, more than were asked for. "
            "All are kept, and the results cover them all."
        )
    return run


def _manifest_for(folder: Path, settings: RunSettings, laps: int) -> Manifest:
    manifest = existing_manifest(folder, settings)
    if manifest is None:
        return Manifest.for_new_run(settings, laps)
    require_this_engine(folder, manifest)
    return manifest


def _already_done(folder: Path, manifest: Manifest, laps: int) -> StoredRun | None:
    """Such a run needs no engine, no workers and no right to write."""
    if laps <= manifest.finished_laps == manifest.planned_laps:
        found = survey(folder, manifest, verify=True)
        kept = (each.weights for each in manifest.settings.strategies if each.weights)
        if not found.problems and all(stored_weights(folder, each.digest).content for each in kept):
            return StoredRun(folder, manifest, found)
    return None


def _bring_up_to(
    writer: RunWriter, manifest: Manifest, laps: int, pool: Workers, progress: bool
) -> StoredRun:
    found = survey(writer.folder, manifest, verify=True)
    laps = max(laps, manifest.finished_laps, found.furthest_lap)
    manifest = replace(manifest, planned_laps=laps)
    writer.write_manifest(manifest)
    for problem in found.problems:
        note(f"Repairing {writer.folder}: {problem}.")
    for path in found.unsound:
        note(f"Moved {path} to {writer.set_aside(path)}.")
    if progress and found.sound:
        games = found.deals * manifest.settings.seatings
        note(f"Continuing {writer.folder}, which holds {games:,} games.")
    try:
        _play_the_rest(writer, manifest, found, pool, progress)
    except KeyboardInterrupt:
        if progress:
            note(f"The games so far are in {writer.folder}. The same command carries on.")
        raise
    except RunError as error:
        if found.sound:
            raise RunError(f"{error} (the games stored so far are kept)") from error
        raise
    manifest = replace(manifest, finished_laps=laps)
    writer.write_manifest(manifest)
    return StoredRun(writer.folder, manifest, Survey(found.sound))


def _play_the_rest(
    writer: RunWriter, manifest: Manifest, found: Survey, pool: Workers, progress: bool
) -> None:
    """Adds each new part to `found`."""
    from splendor_sim.runs.parts import play_chunk

    settings, laps = manifest.settings, manifest.planned_laps
    kept = {
        chunk for chunk in found.sound.values() if chunk == manifest.layout.chunk(chunk.index, laps)
    }
    deals = laps * len(settings.lineups) - sum(chunk.deals for chunk in kept)
    chunks = (chunk for chunk in manifest.layout.chunks(laps) if chunk not in kept)
    earlier: dict[tuple[int, int], list[int]] = {}
    if keeps_actions(settings.strategies):
        from splendor_sim.runs.parts import kept_actions

        # A part that grows is played anew, but a bot might not play its old games the same way.
        growing = (chunk.index for chunk in found.sound.values() if chunk not in kept)
        earlier = kept_actions(writer.folder / RESULTS / part_name(index) for index in growing)
    play = partial(play_chunk, settings, manifest.fingerprint, manifest.columns, earlier)
    with progress_bar(deals * settings.seatings, "Games", progress and deals > 0) as advance:
        for chunk, content in pool.map(play, chunks):
            writer.write_part(chunk.index, content)
            found.sound[chunk.index] = chunk
            advance(chunk.deals * settings.seatings)
