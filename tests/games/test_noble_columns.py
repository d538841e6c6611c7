import polars as pl
import pytest

import splendor_sim


@pytest.mark.parametrize("dealt", [0, 3])
def test_a_seat_has_as_many_noble_columns_filled_as_it_has_nobles(tmp_path, dealt):
    run = splendor_sim.simulate(["greedy", "random"], 200, rules={"nobles": dealt}, out=tmp_path)
    rows = run.results.collect()
    for pattern in (r"^noble_\d$", r"^noble_\d_turn$"):
        filled = rows.select(pl.sum_horizontal(pl.col(pattern).is_not_null())).to_series()
        assert filled.to_list() == rows["nobles"].to_list()
    assert rows["nobles"].max() == dealt
