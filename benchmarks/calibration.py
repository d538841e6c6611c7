"""Do the moves that `advise` rates at 70% win 70% of the time? Prints Markdown tables.

python benchmarks/calibration.py --positions 200

Each position is from a game of its own between two masters. Its moves are rated as `advise` does by
default, and then played out by master in every seat. Some are also searched ten times as far, to
see how often a figure, and the first move's lead, stay within the ranges that were given.
"""

import argparse
from collections.abc import Iterator
from functools import partial
from statistics import fmean

import numpy as np
from measuring import heading, show

import splendor_sim
from splendor_sim.analysis.stats.intervals import RatioSums, ratio_share, wilson
from splendor_sim.notation.records import Record
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.matches import log_match, match_record
from splendor_sim.rendering.numbers import figure, with_interval
from splendor_sim.studies.advise.advice import DEFAULT_EFFORT, Advice, RatedMove
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant

LEADERS = 6
LONGER = 10
Pairs = list[tuple[RatedMove, RatedMove]]
"""The leading moves of one position: as they were rated, and as they were then measured."""


def positions(game: str, players: int, count: int, seed: int) -> Iterator[tuple[Record, int]]:
    """A record, and one of its moves at random."""
    variant = make_variant(game, players)
    masters = load_strategies(["master"], game)[1] * players
    log = log_match(variant, masters, seed, np.arange(count), seatings=[0])
    chance = np.random.default_rng(seed)
    for nth in range(count):
        record = match_record(variant, masters, log, nth)
        yield record, int(chance.integers(len(record["turns"]))) + 1


def paired(rated: list[RatedMove], measured: list[RatedMove]) -> Pairs:
    by_text = {move.text: move for move in measured}
    return [(move, by_text[move.text]) for move in rated[:LEADERS] if move.text in by_text]


def show_calibration(game: str, played: list[Pairs]) -> None:
    """A position's moves share its errors, so the intervals are over positions."""
    for tenths in range(11):
        near = [[pair for pair in pairs if round(10 * pair[0].rate) == tenths] for pairs in played]
        if near := list(filter(None, near)):
            won = [sum(outcome.rate for _, outcome in pairs) for pairs in near]
            rated = fmean([move.rate for pairs in near for move, _ in pairs])
            share = ratio_share(RatioSums.of(won, list(map(len, near))))
            show(game, figure(rated, "percent"), with_interval(share), len(near))


def show_ranges(game: str, searched: list[tuple[Advice, Advice]]) -> None:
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
    show(game, with_interval(held), width, with_interval(lead), len(searched))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=GAME_NAMES, help="default: both")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--positions", type=int, default=200, help="about 4 s of CPU time each")
    parser.add_argument("--longer", type=int, default=20, help="of those; about 15 s more each")
    parser.add_argument("--effort", type=int, default=DEFAULT_EFFORT, help="the -n of advise")
    parser.add_argument("--playouts", type=int, default=2000, help="for each position")
    parser.add_argument("--assume", default="master", help="who plays them")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    games = [given.game] if given.game else GAME_NAMES
    searched: dict[str, list[tuple[Advice, Advice]]] = {game: [] for game in games}
    heading("Game", "Rated", "Won, with its 95% interval", "Positions")
    for game in games:
        played = []
        for record, move in positions(game, given.players, given.positions, given.seed):
            advise = partial(splendor_sim.advise, record, move=move, jobs=given.jobs)
            advice = advise(num_games=given.effort)
            outcomes = advise(assume=given.assume, num_games=given.playouts)
            played.append(paired(advice.moves, outcomes.moves))
            if len(searched[game]) < given.longer:
                searched[game].append((advice, advise(num_games=LONGER * given.effort, seed=1)))
        show_calibration(game, played)
    if given.longer:
        heading("Game", "Figures in their range", "Mean width", "Leads in their range", "Positions")
        for game in games:
            show_ranges(game, searched[game])


if __name__ == "__main__":
    main()
