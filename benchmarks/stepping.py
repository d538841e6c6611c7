"""Decisions a second through `new_game` and `new_games`, in random play, on one core.

python benchmarks/stepping.py
"""

import random
import time

import numpy as np
from measuring import heading, show

import splendor_sim
from splendor_sim.variants import GAME_NAMES

TOGETHER = 4096


def one_game(name: str, with_view: bool) -> float:
    chance, decisions, start = random.Random(0), 0, time.process_time()
    for deal in range(40):
        game = splendor_sim.new_game(name, deal=deal)
        while not game.over:
            if with_view:
                game.view()
            game.step(chance.choice(game.legal()))
            decisions += 1
    return decisions / (time.process_time() - start)


def many_games(name: str, with_view: bool) -> float:
    games, chance, rounds = splendor_sim.new_games(TOGETHER, name), np.random.default_rng(0), 200
    start = time.process_time()
    for _ in range(rounds):
        if with_view:
            games.view()
        legal = games.legal()
        games.step((chance.integers(1, 256, legal.shape, np.uint8) * legal).argmax(axis=1))
        games.restart(games.over)
    return rounds * TOGETHER / (time.process_time() - start)


def main() -> None:
    heading("Game", "One game", "With `view()`", f"{TOGETHER:,} games", "With `view()`")
    for name in GAME_NAMES:
        splendor_sim.new_game(name)
        rates = [play(name, view) for play in (one_game, many_games) for view in (False, True)]
        show(name.title(), *(f"{float(f'{rate:.2g}'):,.0f}" for rate in rates))


if __name__ == "__main__":
    main()
