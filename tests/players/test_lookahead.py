import numpy as np

from splendor_sim.engine.moves import ROOT, Lookahead
from splendor_sim.engine.seats import Ban
from splendor_sim.variants.variant import make_variant
from tests.midgame import pauses_at, seated
from tests.playing import loaded


def test_bans_hold_in_every_lane_of_a_bench_that_has_grown():
    variant, greedy = make_variant("splendor", 2), loaded("greedy", "splendor")
    batch, decision = next(pauses_at(variant, greedy, "action"))
    batch.seat([seated(greedy, variant, ban=Ban(card=5)), seated(greedy, variant)])
    lookahead = Lookahead(variant, batch.seats[0].player)
    lookahead.load(batch, decision.lanes[0], seed=0)
    lookahead.copy(np.full(100, ROOT))
    banned = lookahead.batch.field("house.banned_card")
    assert len(banned) > 1
    assert (banned == [6, 0, 0, 0]).all()
