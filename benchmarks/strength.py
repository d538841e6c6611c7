"""How strong the players are, on deals that none was fitted to. Prints Markdown tables.

python benchmarks/strength.py [variants] [released] [master] [looking] [search] [--scale 0.1]
python benchmarks/strength.py --match master:think=500 other.py:think=500 --games 400

A match with a floor says whether its win rate reaches it. `released` takes the last release's
weights from the repository's history, and they play here just as they did then.
"""

import argparse
import random
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from measuring import heading, show

from splendor_sim.analysis.stats.intervals import Sums, share
from splendor_sim.arithmetic import divide_up
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.language.strategy_files import rule_list_names
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.matches import play_match, prepare
from splendor_sim.players.registry import pace_of
from splendor_sim.rendering.numbers import with_interval
from splendor_sim.runs.workers import Workers, workers
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.library import cache_folder
from splendor_sim.variants import DEFAULT_GAME, GAME_NAMES, game_module
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.splendor.expansions import MODULES
from splendor_sim.variants.variant import Variant, make_variant

SEED = 20_261_225
"""No tuning or training has used it."""
RELEASED_EXPERT = "expert-1"
SECONDS_FOR_A_TURN = 0.010
RELEASE, RELEASED_WEIGHTS = "ecf93e4", "src/splendor_sim/players/learned/shipped"
BEST_RULE_LIST = "the best rule list"
TRIAL_DEALS = 100
"""For each rule list, to find which does best against `master`."""
HERE = Path(__file__).parent


class Match(NamedTuple):
    """The first strategy, with the second in every other seat."""

    game: str
    first: str
    second: str
    games: int
    players: int = 2
    floor: float | None = None
    rules: tuple[tuple[str, Any], ...] = ()
    deck: str = ""
    """`new`, for twelve more cards, or `changed`, for half of all cards changed."""

    @property
    def variant(self) -> Variant:
        cards: dict[str, Any] = {"": None, "new": ["printed", HERE / "twelve-new-cards.csv"]}
        if self.deck == "changed":
            cards["changed"] = half_changed(self.game)
        return make_variant(self.game, self.players, dict(self.rules), {"cards": cards[self.deck]})


def half_changed(game: str) -> list[Any]:
    """The printed cards, half of them with costs moved round, and a point or token changed."""
    chance, cards = random.Random(SEED), list(map(dict, make_variant(game, 2).components("cards")))
    for card in chance.sample(cards, len(cards) // 2):
        costs = chance.sample([card[colour] for colour in COLOURS], len(COLOURS))
        card |= zip(COLOURS, costs, strict=True)
        column = chance.choice(["points", max(COLOURS, key=card.__getitem__)])
        card[column] = max(card[column] + chance.choice([-1, 1]), 0)
    return cards


def play(match: Match, deals: Numbers, seed: int = SEED) -> tuple[Numbers, int, float]:
    """The first strategy's twelfths in each deal, all its turns, and the CPU time."""
    variant, names = match.variant, [match.first, match.second]
    first, second = load_strategies(names, match.game)[1]
    seated = [first, *[second] * (match.players - 1)]
    prepare(variant, seated)
    start = time.process_time()
    outcomes = play_match(variant, seated, seed, deals)
    turns = outcomes.of(0, outcomes.columns["turns"]).sum(dtype=np.int64)
    return outcomes.of(0, outcomes.twelfths).sum(axis=1), int(turns), time.process_time() - start


def _play_task(task: tuple[Match, Numbers]) -> tuple[Numbers, int, float]:
    return play(*task)


def _trial(match: Match) -> int:
    return int(play(match, np.arange(TRIAL_DEALS), SEED + 1)[0].sum())


def measure(pool: Workers, match: Match) -> None:
    if match.second == BEST_RULE_LIST:
        trials = [match._replace(second=name) for name in rule_list_names(match.game)]
        match = trials[int(np.argmin(list(pool.map(_trial, trials))))]
    deals = divide_up(match.games, match.players)
    size = pace_of(load_strategies([match.first, match.second], match.game)[1]).task
    parts = np.array_split(np.arange(deals), max(divide_up(deals, size), min(deals, 2)))
    won, turns, seconds = zip(*pool.map(_play_task, [(match, each) for each in parts]), strict=True)
    rate = share(Sums.of(np.concatenate(won)), WHOLE_WIN * match.players)
    cost = f"{1000 * sum(seconds) / sum(turns):.3g}"
    names = (f"`{Path(name).name}`" for name in (match.first, match.second))
    setting = " ".join([*match.variant.rule_settings, match.deck and f"{match.deck} cards"]).strip()
    floor = match.floor and f"{match.floor:.1%}: {'met' if rate.value >= match.floor else 'MISSED'}"
    figures = f"{deals * match.players:,}", with_interval(rate), floor or "", cost
    show(match.game, match.players, setting or "printed", *names, *figures)


def variants() -> Iterator[Match]:
    """`master` off the printed games, with no training by the user."""
    modules: list[Any] = [*([name] for name in MODULES), list(MODULES)]
    moved: dict[str, dict[str, list[Any]]] = {
        "splendor": {
            "target_points": [10, 21, 30, 40],
            "token_limit": [8, 12],
            "reserve_limit": [1, 5],
            "gems": [3, 6],
            "gold": [3, 7],
            "nobles": [1, 5],
            "face_up": [(3, 3, 3), (6, 5, 4)],
            "short_take": ["free"],
            "starting_points": [(0, 2)],
            "modules": modules,
        },
        "duel": {
            "target_points": [15, 25, 30],
            "token_limit": [8, 12],
            "target_crowns": [8, 12],
            "target_colour_points": [8, 12],
        },
    }
    for game, floor, decks in (("splendor", 0.72, ["new", "changed"]), ("duel", 0.78, ["changed"])):
        match = Match(game, "master", BEST_RULE_LIST, 2000, floor=floor)
        for name, values in moved[game].items():
            yield from (match._replace(rules=((name, value),)) for value in values)
        yield from (match._replace(deck=deck) for deck in decks)
    for players in (3, 4):
        for rule in [("target_points", 21), *(("modules", each) for each in modules[:-1])]:
            yield Match("splendor", "master", "expert", 1800, players, 1.5 / players, (rule,))


def released_weights(game: str, players: int) -> Path:
    path = cache_folder() / f"released-{game}-{players}.npz"
    command = ["git", "show", f"{RELEASE}:{RELEASED_WEIGHTS}/{game}-{players}.npz"]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(subprocess.run(command, cwd=HERE, capture_output=True, check=True).stdout)
    return path


def with_time_to_think(game: str, name: str) -> str:
    """The strategy with the `think` that takes SECONDS_FOR_A_TURN on this machine."""
    _, turns, seconds = play(Match(game, f"{name}:think=500", "expert", 0), np.arange(4))
    return f"{name}:think={round(500 * SECONDS_FOR_A_TURN * turns / seconds, -1):.0f}"


def released() -> Iterator[Match]:
    """`master` against that of the last release."""
    for game in GAME_NAMES:
        yield Match(game, "master", str(released_weights(game, 2)), 10_000, floor=0.53)
    for players in (3, 4):
        old = str(released_weights("splendor", players))
        yield Match("splendor", "master", old, 12_000, players, 1.15 / players)
    for game in GAME_NAMES:
        pair = (
            with_time_to_think(game, str(each)) for each in ("master", released_weights(game, 2))
        )
        yield Match(game, next(pair), next(pair), 600, floor=0.6)


def master() -> Iterator[Match]:
    for game in GAME_NAMES:
        yield Match(game, "master", "expert", 10_000)
        yield Match(game, "master", "search", 400)
    for players in (3, 4):
        yield Match("splendor", "master", "expert", 12_000, players)


def looking() -> Iterator[Match]:
    for game in GAME_NAMES:
        yield Match(game, with_time_to_think(game, "master"), "search", 300)
        yield Match(game, "master:think=100", "master", 1000)
        yield Match(game, "master:think=1000", "master:think=100", 300)


def search() -> Iterator[Match]:
    for game in GAME_NAMES:
        rollouts = game_module("players.playouts.{}", game).ROLLOUTS
        yield Match(game, "search", RELEASED_EXPERT, 200)
        yield Match(game, "search", "blocker", 100)
        yield Match(game, "search", f"search:rollouts={rollouts // 4}", 200)


def main() -> None:
    parts = {part.__name__: part for part in (variants, released, master, looking, search)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    parser.add_argument("--scale", type=float, default=1, help="of the numbers of games")
    parser.add_argument("--match", nargs=2, metavar="STRATEGY", help="just this pair")
    parser.add_argument("--game", choices=GAME_NAMES, help="default: both, or for a pair splendor")
    parser.add_argument("--games", type=int, default=1000, help="for a pair")
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    matches = (match for name in given.parts or parts for match in parts[name]())
    if given.match:
        first, second = given.match
        matches = (each for each in [Match(given.game or DEFAULT_GAME, first, second, given.games)])
    titles = "Variant", "Strategy", "Against", "Games", "Win rate", "Floor", "ms for a round"
    heading("Game", "Players", *titles)
    with workers(given.jobs, "processes") as pool:
        for match in matches:
            if given.game in (None, match.game):
                measure(pool, match._replace(games=max(round(match.games * given.scale), 4)))


if __name__ == "__main__":
    main()
