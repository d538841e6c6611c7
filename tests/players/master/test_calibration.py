"""A judge's chances are true ones, however modest its net is."""

from dataclasses import replace

import numpy as np
import pytest

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.players.master import calibration, defaults
from splendor_sim.players.master.kind import Judge, searcher_for
from splendor_sim.variants.variant import make_variant
from tests.players.master.nets import playing, shipped_weights

VARIANT = make_variant("splendor", 2)


def modest():
    net = shipped_weights("splendor")
    halved = {name: net.arrays[name] / 2 for name in ("output", "output_bias")}
    return playing(replace(net, arrays={**net.arrays, **halved}))


def test_a_judge_gives_a_leader_its_true_chance_though_its_net_understates_it():
    strategy, lanes = modest(), np.arange(2048)
    own, judge = searcher_for(strategy, VARIANT), Judge(strategy, VARIANT).searcher(0)
    seat = SeatConfig(own.player, compiled_variant(VARIANT).decisions)
    batch = Batch(VARIANT, [seat] * 2, len(lanes) // 64)
    batch.deal(5, lanes)
    for _ in range(20):
        batch.advance()
        for decision in list(batch.decisions()):
            batch.decide(decision)
    batch.advance()
    raw, judged = (
        np.array([each.shares for each in searcher.analyse(batch, [(n, ()) for n in lanes])])
        for searcher in (own, judge)
    )
    batch.seat([SeatConfig(own.player)] * 2)
    for decision in list(batch.decisions()):
        batch.decide(decision)
    while not batch.done:
        batch.advance()
    leads = judged > 0.6
    won = batch.read("players.twelfths", lanes)[:, :2][leads].mean() / 12
    assert raw[leads].mean() < won - 0.06
    assert judged[leads].mean() == pytest.approx(won, abs=0.04)


def test_a_sharpness_is_kept_and_a_damaged_one_is_measured_again(tmp_path, monkeypatch):
    searcher = searcher_for(modest(), VARIANT)
    monkeypatch.setattr(defaults, "cache_folder", lambda: tmp_path)
    measured = calibration.sharpness(VARIANT, "modest", lambda: searcher)
    assert calibration.sharpness(VARIANT, "modest", None) == measured
    assert min(measured.early, measured.late) > 1.5
    (kept,) = (tmp_path / "sharpness").iterdir()
    kept.write_bytes(b"\0")
    assert calibration.sharpness(VARIANT, "modest", lambda: searcher) == measured
