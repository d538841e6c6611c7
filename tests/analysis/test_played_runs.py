"""The one-pass tallies against the obvious queries, on games that were really played."""

import math

import polars as pl
import pytest

import splendor_sim
from splendor_sim.analysis.stats.intervals import Z
from splendor_sim.runs import manifest as partitioning

RUNS = {
    "two": ("simulate", ["engine", "nobles"], {}),
    "repeated": ("simulate", ["greedy", "nobles", "greedy"], {}),
    "duel": ("simulate", ["crowns", "points"], {"game": "duel"}),
    "tournament": (
        "tournament",
        ["engine", "nobles", "points", "greedy", "blocker"],
        {"players": 4},
    ),
}


@pytest.fixture(scope="module", params=RUNS)
def played(request, tmp_path_factory):
    function, strategies, options = RUNS[request.param]
    out = tmp_path_factory.mktemp("run")
    games = 24_000 if function == "tournament" else 6000
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(partitioning, "ROWS_PER_PART", games)
        patch.setattr(partitioning, "LAPS_THAT_FILL_THE_LANES", 64)
        run = getattr(splendor_sim, function)(strategies, num_games=games, out=out, **options)
    assert len(list(out.glob("results/*.parquet"))) > 1
    prize = "royal" if request.param == "duel" else "noble"
    return run, run.results.collect(), run.document().data, prize


def check(row, key, frame, top, bottom=None, prefix=""):
    """The ratio of two sums, with an error that comes from the spread between deals."""
    deals = frame.group_by("deal").agg(
        top=top.cast(pl.Float64).sum(), bottom=pl.len() if bottom is None else bottom.sum()
    )
    total = deals["bottom"].sum()
    value = deals["top"].sum() / total
    reach = Z * math.sqrt(((deals["top"] - value * deals["bottom"]) ** 2).sum()) / total
    assert row[key] == pytest.approx(value)
    if 0.1 < value < 0.9 or key not in ("rate", "share"):
        ends = row[f"{prefix}low"], row[f"{prefix}high"]
        assert ends == pytest.approx((value - reach, value + reach), abs=reach / 4)
        assert ends[1] - ends[0] == pytest.approx(2 * reach, rel=0.02)


def test_win_rates(played):
    _, frame, data, _ = played
    assert {row["strategy"] for row in data["win_rate"]} == set(frame["strategy"])
    for row in data["win_rate"]:
        check(row, "rate", frame.filter(strategy=row["strategy"]), pl.col("win_share"))
    assert {row["seat"] for row in data["first_player"]} == set(frame["seat"])
    for row in data["first_player"]:
        check(row, "rate", frame.filter(seat=row["seat"]), pl.col("win_share"))


def test_head_to_head(played):
    run, frame, _, _ = played
    seat_for_seat = pl.col("win_share") / pl.len().over("game", "strategy")
    strategies = frame["strategy"].n_unique()
    assert len(run.head_to_head()) == strategies * (strategies - 1)
    for row in run.head_to_head().iter_rows(named=True):
        pair = frame.filter(pl.col("strategy").is_in([row["strategy"], row["opponent"]]))
        met = pair.filter(pl.col("strategy").n_unique().over("game") == 2)
        met = met.with_columns(wins=seat_for_seat)
        wins = pl.col("wins")
        check(row, "rate", met, wins * (pl.col("strategy") == row["strategy"]), wins)


def test_ratings_are_in_the_order_of_the_win_rates(played):
    run = played[0]
    assert run.ratings()["elo"].sum() == pytest.approx(0, abs=1e-6)
    assert run.ratings()["strategy"][0] == run.win_rate().sort("rate")["strategy"][-1]


def test_timing(played):
    _, frame, data, prize = played
    assert max(row["turn"] for row in data["timing"]) == frame["turns"].max()
    for row in data["timing"]:
        if row["turn"] in (15, 22, 26, 35):
            had = (pl.col(f"{prize}_{row['nth']}_turn") <= row["turn"]).fill_null(False)
            check(row, "share", frame.filter(strategy=row["strategy"]), had)
    for row in data["timing_summary"]:
        turns = frame.filter(strategy=row["strategy"])[f"{prize}_{row['nth']}_turn"]
        assert (row["median_turn"], row["share"]) == (turns.median(), turns.count() / len(turns))


def test_each_prize(played):
    _, frame, data, prize = played
    assert len(data[f"timing_by_{prize}"]) == {"noble": 10, "royal": 4}[prize]
    for row in data[f"timing_by_{prize}"]:
        dealt = frame
        if prize == "noble":
            dealt = frame.filter(pl.col("nobles_in_play") & (1 << row["id"]) > 0)
        took = pl.any_horizontal(pl.col(rf"^{prize}_\d+$") == row["id"]).fill_null(False)
        check(row, "share", dealt, took, pl.col("seat") == 0)
        assert row["games"] == dealt["game"].n_unique()


def test_the_first_to_get_one(played):
    _, frame, data, prize = played
    order = ["royal_1_move"] if prize == "royal" else ["noble_1_turn", "seat"]
    firsts = frame.drop_nulls(order).sort(order).unique("game", keep="first")
    check(data["first_to_get_one"][0], "rate", firsts, pl.col("win_share"))


def test_length(played):
    _, frame, data, prize = played
    share = pl.col("win_share")
    for name in ("cards", "points", f"{prize}s"):
        check(data["length_overall"][1], name, frame, pl.col(name) * share, share, f"{name}_")
    assert {row["strategy"] for row in data["length"]} == set(frame["strategy"])
    for row in data["length"]:
        check(row, "turns", frame.filter(strategy=row["strategy"]), pl.col("turns"))


def test_endings(played):
    _, frame, data, prize = played
    assert sum(row["games"] for row in data["endings"]) == data["games"]
    for row in data["endings"]:
        check(row, "share", frame, pl.col("ending") == row["ending"])
    assert ("victories" in data) == (prize == "royal")
    for row in data.get("victories", ()):
        won = frame.filter(pl.col("win_share") > 0, strategy=row["strategy"])
        check(row, "share", won, pl.col(f"won_by_{row['victory']}"))


def test_highlights(played):
    _, frame, data, _ = played
    games = frame.group_by("game").agg(pl.col("turns").sum(), pl.col("ending").first())
    won = games.filter(~pl.col("ending").is_in(["stalemate", "unfinished"]))
    shortest = data["highlights"][0]
    assert (shortest["game"], shortest["moves"]) == won.sort("turns", "game").row(0)[:2]
    for row in data["highlights"]:
        seats = frame.filter(game=row["game"])
        assert (row["strategies"], row["points"]) == (
            list(seats["strategy"]),
            list(seats["points"]),
        )


def test_threads_change_nothing(played):
    path = played[0].path
    one, three = (splendor_sim.load(path, jobs=jobs).report(format="json") for jobs in (1, 3))
    assert one == three
