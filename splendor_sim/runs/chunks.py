"""A worker's task: play one chunk and encode it. It needs no file, and writes none."""

from splendor_sim.players.external.stored_actions import KeptActions
from splendor_sim.players.matches import play_match
from splendor_sim.runs.store.encoding import deals_of, encode_part
from splendor_sim.runs.store.partitioning import Chunk
from splendor_sim.runs.store.settings import RunSettings
from splendor_sim.runs.workers.threads import tick


def play_chunk(
    settings: RunSettings, fingerprint: str, names: list[str], earlier: KeptActions, chunk: Chunk
) -> tuple[Chunk, bytearray]:
    outcomes = []
    for lineup, deals in zip(chunk.lineups, deals_of(settings, chunk).T.copy(), strict=True):
        tick()
        outcomes.append(
            play_match(
                settings.variant,
                settings.seated(lineup),
                settings.seed,
                deals,
                first_games=deals * settings.seatings,
                tick=tick,
                position=settings.position,
                earlier=earlier,
            )
        )
    return chunk, encode_part(settings, fingerprint, names, chunk, outcomes)
