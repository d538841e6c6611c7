import numpy as np

from splendor_sim.engine.batch import Handicap, Sitter
from splendor_sim.players.playouts.bench import ROOT, Bench
from splendor_sim.players.rule_list.program import compiled
from splendor_sim.variants.variant import make_variant
from tests.midgame import pauses_at
from tests.playing import loaded


def test_handicaps_hold_in_every_lane_of_a_bench_that_has_grown():
    variant, greedy = make_variant("splendor", 2), loaded("greedy", "splendor")
    program = compiled(greedy, variant)
    session, pause = next(pauses_at(variant, greedy, "action"))
    session.seat([Sitter(program, handicap=Handicap(card=5)), Sitter(program)])
    bench = Bench(session.kit, program)
    bench.load(session, pause.lanes[0], seed=0)
    bench.copy(np.full(100, ROOT))
    banned = bench.session.field("house.banned_card")
    assert len(banned) > 1
    assert (banned == [6, 0, 0, 0]).all()
