"""Do the moves that `advise` rates at 70% win 70% of the time? Prints Markdown tables.

python benchmarks/calibration.py --longer 20

Each position is from a game of its own between two masters, in the printed games, at 21 and 40
points, and with all the modules. Its moves are rated by `advise`, and master then plays each of the
leading ones out equally often. Some are also searched ten times as far, to see how often a figure,
and the first move's lead, stay within the ranges that were given.
"""

import argparse
from collections.abc import Iterator
from functools import partial
from statistics import fmean, stdev
from typing import Any

import numpy as np
from measuring import heading, show

import splendor_sim
from splendor_sim.analysis.stats.intervals import Estimate, RatioSums, Z, ratio_share, wilson
from splendor_sim.notation.records import Record
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.master.kind import searcher_for
from splendor_sim.players.matches import log_match, match_record
from splendor_sim.players.playouts.playouts import Playouts, Trials
from splendor_sim.rendering.numbers import figure, with_interval
from splendor_sim.studies.advise.advice import Advice, RatedMove
from splendor_sim.studies.advise.candidates import Candidates
from splendor_sim.variants.splendor.expansions import MODULES
from splendor_sim.variants.variant import make_variant

LEADERS = 6
LONGER = 10
RATINGS = (0.1, 0.3, 0.5, 0.7, 0.9)
"""A move counts for the nearest of these."""
SETTINGS: dict[str, tuple[str, dict[str, Any]]] = {
    "splendor": ("splendor", {}),
    "21-points": ("splendor", {"target_points": 21}),
    "40-points": ("splendor", {"target_points": 40}),
    "modules": ("splendor", {"modules": MODULES}),
    "duel": ("duel", {}),
}
Pairs = list[tuple[RatedMove, RatedMove]]
"""The leading moves of one position: as they were rated, and as a longer search rated them."""
Results = list[tuple[float, float]]
"""The leading moves of one position: the rate that each was given, and the share that it won."""


def positions(setting: str, players: int, count: int, seed: int) -> Iterator[tuple[Record, int]]:
    """A record, and one of its moves at random."""
    game, rules = SETTINGS[setting]
    variant = make_variant(game, players, rules)
    masters = load_strategies(["master"], game)[1] * players
    log = log_match(variant, masters, seed, np.arange(count), seatings=[0])
    chance = np.random.default_rng(seed)
    for nth in range(count):
        record = match_record(variant, masters, log, nth)
        yield record, int(chance.integers(len(record["turns"]))) + 1


def paired(rated: list[RatedMove], measured: list[RatedMove]) -> Pairs:
    by_text = {move.text: move for move in measured}
    return [(move, by_text[move.text]) for move in rated[:LEADERS] if move.text in by_text]


def played_out(advice: Advice, games: int, seed: int) -> Results:
    """`advise --assume` would not do, since it plays a move less often if it starts badly."""
    position, variant = advice.position, advice.position.variant
    master = searcher_for(advice.strategy, variant).player
    candidates = Candidates(position, master, seed)
    openings = candidates.openings(list)
    moves = [move for ways in candidates.ways(openings, [True] * len(openings)) for move in ways]
    by_text = dict(zip((each.text for each in candidates.described(moves)), moves, strict=True))
    leaders = [move for move in advice.moves[:LEADERS] if move.text in by_text]
    if not leaders:
        return []
    trials = Trials(variant, master, Playouts(variant, master, lambda: None))
    trials.load(candidates.batch, 0, seed)
    samples = np.arange(games * len(leaders))
    shares = trials.of([by_text[move.text] for move in leaders])(samples // games, samples)[0]
    won = shares.reshape(-1, games).mean(axis=1)
    return [(move.rate, share) for move, share in zip(leaders, won, strict=True)]


def show_calibration(setting: str, played: list[Results]) -> None:
    """A position's moves share its errors, so the intervals are over positions."""
    for rating in RATINGS:
        near = [[pair for pair in pairs if abs(pair[0] - rating) <= 0.1] for pairs in played]
        if len(near := list(filter(None, near))) > 1:
            rated, won = np.transpose([np.mean(pairs, axis=0) for pairs in near])
            error, reach = fmean(won - rated), Z * stdev(won - rated) / len(near) ** 0.5
            gap = with_interval(Estimate(error, error - reach, error + reach), "points")
            shares = (figure(fmean(each), "percent") for each in (rated, won))
            show(setting, *shares, gap, len(near))


def show_ranges(setting: str, searched: list[tuple[Advice, Advice]]) -> None:
    """Each pair is the advice on a position, and that of the longer search."""
    inside, widths, leads = [], [], []
    for advice, longer in searched:
        pairs = paired(advice.moves, longer.moves)
        unproven = [(move, far) for move, far in pairs if not move.proven]
        inside.append([move.low <= far.rate <= move.high for move, far in unproven])
        widths += [move.high - move.low for move, _ in unproven]
        if advice.lead and [move for move, _ in unproven[:2]] == advice.moves[:2]:
            leads.append(not advice.lead.excludes(pairs[0][1].rate - pairs[1][1].rate))
    held = ratio_share(RatioSums.of(list(map(sum, inside)), list(map(len, inside))))
    width, lead = figure(fmean(widths), "percent"), wilson(sum(leads), len(leads))
    show(setting, with_interval(held), width, with_interval(lead), len(searched))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--setting", choices=SETTINGS, help="default: all")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--positions", type=int, default=500, help="for each setting")
    parser.add_argument("--longer", type=int, default=0, help="of those")
    parser.add_argument("--effort", type=int, default=2000, help="the -n of advise")
    parser.add_argument("--playouts", type=int, default=40, help="for each move")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    settings = [given.setting] if given.setting else list(SETTINGS)
    searched: dict[str, list[tuple[Advice, Advice]]] = {name: [] for name in settings}
    heading("Setting", "Rated", "Won", "Error, with its 95% interval", "Positions")
    for setting in settings:
        played: list[Results] = []
        for record, move in positions(setting, given.players, given.positions, given.seed):
            advise = partial(splendor_sim.advise, record, move=move, jobs=given.jobs)
            advice = advise(num_games=given.effort)
            played.append(played_out(advice, given.playouts, given.seed + len(played)))
            if len(searched[setting]) < given.longer:
                searched[setting].append((advice, advise(num_games=LONGER * given.effort, seed=1)))
        show_calibration(setting, played)
    if given.longer:
        heading(
            "Setting", "Figures in their range", "Mean width", "Leads in their range", "Positions"
        )
        for setting in settings:
            show_ranges(setting, searched[setting])


if __name__ == "__main__":
    main()
