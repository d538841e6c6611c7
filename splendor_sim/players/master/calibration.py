"""Turns a net's values into true chances of winning, for one variant (temperature scaling).

A net is too modest: its training draws values towards a fair share, and a general net hedges
between variants. So it plays itself, once, and each value is raised to the power that fits the
results best: its sharpness. That changes what is shown, and no move that `master` plays.
"""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.seats import MOST_BLOCKS, SeatConfig
from splendor_sim.errors import RunError
from splendor_sim.files.saving import save_bytes
from splendor_sim.players.master.defaults import method_digest
from splendor_sim.players.master.player import Searcher
from splendor_sim.players.master.training.train import start_self_play, win_shares
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.library import cache_folder
from splendor_sim.variants.variant import Variant

_GAMES, _SEED = 2048, 1 << 32
_ONE_MOVE_IN = 5
"""A game's positions are much alike, so no more of them are needed."""
_SHARPNESSES = np.arange(10, 61) / 20
"""In steps so coarse that every processor picks the same."""


def sharpness(variant: Variant, player: object, searcher: Callable[[], Searcher]) -> float:
    """Measures a search of `think=0`, or finds it in the cache. `player` names it there."""
    settings = json.dumps([player, variant.unnamed.to_json(), method_digest()], sort_keys=True)
    path = cache_folder() / "sharpness" / hashlib.sha256(settings.encode()).hexdigest()[:24]
    with suppress(OSError, ValueError, IndexError):
        return float(_SHARPNESSES[int(path.read_bytes())])
    values, results = _forecasts(variant, searcher())
    logs, fits = np.log(values), []
    for power in _SHARPNESSES:
        totals = np.log(np.exp(power * logs).sum(axis=1, keepdims=True))
        fits.append((results * (power * logs - totals)).sum())  # The log-likelihood.
    best = int(np.argmax(fits)) if len(values) else _SHARPNESSES.tolist().index(1)
    with suppress(RunError):
        save_bytes(path, [b"%d" % best])
    return float(_SHARPNESSES[best])


def _forecasts(variant: Variant, searcher: Searcher) -> tuple[Numbers, Numbers]:
    """Each seat's value in positions of self-play, and the share of the game that it then won."""
    action, seats = int(searcher.state["action_step"][0]), variant.players
    batch = Batch(variant, [SeatConfig(searcher.player, frozenset([action]))] * seats, MOST_BLOCKS)
    recorded, planned = start_self_play(batch, _SEED, range(_GAMES)), searcher.state["plans"][0]
    games, values = [], []
    while not batch.done:
        batch.advance()
        for decision in batch.decisions():
            tickets = batch.tickets(decision.lanes)
            taken = (tickets + batch.read("progress.moves", decision.lanes)) % _ONE_MOVE_IN == 0
            games.append(tickets[taken])
            values.append(planned["values"][decision.lanes[taken], :seats])
            batch.decide(decision)
    forecasts = np.concatenate(values).astype(np.float64)
    is_open = forecasts.min(axis=1) > 0
    return forecasts[is_open], win_shares(recorded, seats)[np.concatenate(games)[is_open], :seats]
