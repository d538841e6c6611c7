"""Games that nobody wins are not losses, and users are told of them."""

import pytest

from splendor_sim.players.loading import load_strategies
from splendor_sim.runs.workers import Machines
from splendor_sim.studies.field import Field
from splendor_sim.variants.variant import make_variant


@pytest.mark.parametrize("players", [2, 3])
def test_a_strategy_has_no_edge_over_itself(players):
    (greedy,) = load_strategies(["greedy"], "splendor")[1]
    variant = make_variant("splendor", players, {"max_turns": 28 * players})
    field = Field.of([variant], [greedy], 0, Machines())
    assert 0 < field.scores(greedy, range(64)).mean() < 0.9 * field.whole / players
    assert not field.edges(greedy, range(64)).any()


@pytest.mark.parametrize(
    "line",
    [
        "simulate greedy random -n 20",
        "tournament greedy random points -n 20",
        "compare greedy random -n 20",
        "strategies check greedy -n 20",
        "cards greedy -n 2",
        "tune engine -n 400 -o tuned.toml",
    ],
)
def test_with_csv_the_caution_goes_to_standard_error(cli, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    exit_code, stdout, stderr = cli(*line.split(), "--rule", "max_turns=10", "--format", "csv")
    assert exit_code == 0 and "unfinished" in stderr
    assert len(stdout.splitlines()) > 1 and "," in stdout.splitlines()[0]
