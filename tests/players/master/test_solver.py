"""Wins in this turn and losses in the next, against trying everything by the real rules.

The weights are random and the search is as short as can be, so only the solver can find them.
"""

import numpy as np
import pytest

from splendor_sim.engine.batch import Decision
from splendor_sim.engine.stepping import SteppedGames
from splendor_sim.games.state import BUY, PASS
from splendor_sim.players.master.kind import searcher_for
from splendor_sim.players.master.search.state import LOST, WON
from splendor_sim.players.registry import player_for
from splendor_sim.variants.variant import make_variant
from tests.players.master.nets import playing, random_weights
from tests.playing import loaded

VARIANTS = [
    ("splendor", 2, {"target_points": 8}),
    ("splendor", 3, {"target_points": 6, "nobles": 10}),
    ("splendor", 2, {"target_points": 8, "face_up": [6, 5, 6]}),
    ("duel", 2, {"target_points": 11, "target_crowns": 5, "target_colour_points": 5}),
]


def late_positions(variant, deals):
    """The first decision of each of the last three turns of some games."""
    player = player_for(loaded("expert-1", variant.game), variant).compiled
    for deal in range(deals):
        games, starts = SteppedGames(variant, 3, np.array([deal]), [player] * variant.players), {}
        games.deal()
        while not games.over[0]:
            if (move := games.read("progress.moves")[0]) not in starts:
                starts[move] = games.select(games.lanes)
            seat, step = (int(games.read(f"progress.{name}")[0]) for name in ("seat", "step"))
            option = games.batch.proposed(Decision(seat, step, games.lanes))
            games.step(games.lanes, games.batch.engine.first_actions[step] + option)
        yield from list(starts.values())[-3:]


def worth_trying(games, to_win):
    """All that can matter to who wins by the next turn. To win, only some purchase can."""
    engine, legal = games.batch.engine, games.faults == 0
    kinds = np.concatenate(engine.option_rows)[:, 0]
    for step, described in enumerate(engine.ruleset.steps):
        span = slice(*engine.first_actions[step : step + 2])
        options = legal[:, span]
        is_last = options & (options[:, ::-1].cumsum(axis=1)[:, ::-1] == 1)
        if described.name in ("keep", "return", "replenish", "gold", "take_token"):
            legal[:, span] = is_last
        elif described.name == "action" and to_win:
            legal[:, span] = is_last | options & (kinds[span] == BUY)
        elif described.name == "privilege" and to_win:
            board = games.read("board")
            is_first = ~np.tril(board[:, :, None] == board[:, None, :], -1).any(axis=2)
            legal[:, span][:, kinds[span] != PASS] &= is_first
    return legal


def ends_of_turn(games, to_win=False):
    """Yields batches of games whose turn has ended, with the game that each came from."""
    origins, moves = games.lanes, games.read("progress.moves")
    while len(origins):
        lanes, actions = worth_trying(games, to_win).nonzero()
        games, origins = games.select(lanes), origins[lanes]
        games.step(games.lanes, actions)
        ended = games.over | (games.read("progress.moves") > moves[origins])
        if ended.any():
            yield games.select(games.lanes[ended]), origins[ended]
        origins = origins[~ended]
        games = games.select(games.lanes[~ended]) if len(origins) else None


def can_win(games, seen):
    """Whether each mover can end the game as its only winner, with a card that was `seen`."""
    wins, seats = np.zeros(len(games.lanes), bool), games.read("progress.seat")
    for ended, origins in ends_of_turn(games, to_win=True):
        is_seen = (ended.read("turn.action") != BUY) | np.isin(ended.read("turn.card"), seen)
        wins[origins[is_seen & (ended.win_shares()[ended.lanes, seats[origins]] == 1)]] = True
    return wins


def is_lost(games, seat, seen):
    lost = games.over & games.win_shares().any(axis=1) & (games.win_shares()[:, seat] == 0)
    passed_on = ~games.over & (games.read("progress.seat") != seat)
    if passed_on.any():
        lost[passed_on] = can_win(games.select(games.lanes[passed_on]), seen)
    return lost


def after_turn(position, searcher):
    games = position.select(position.lanes)
    while not games.over[0] and games.read("progress.moves") == position.read("progress.moves"):
        games.step(games.lanes, np.array(searcher.analyse(games.batch, [(0, ())])[0].line[:1]))
    return games


@pytest.mark.parametrize(("game", "players", "rules"), VARIANTS)
def test_it_takes_every_win_and_prevents_every_loss_that_it_can(game, players, rules):
    variant = make_variant(game, players, rules)
    searcher = searcher_for(playing(random_weights(game, players), think=1), variant)
    won = saved = 0
    for position in late_positions(variant, deals=25):
        seat, unseen = position.read("progress.seat")[0], position.view().unseen[0]
        if game == "duel" and position.read("players.*.privileges").max() > 1:
            continue  # There would be too many ways to try.
        seen = 1 + np.flatnonzero(~unseen)
        verdict = searcher.analyse(position.batch, [(0, ())])[0].verdict
        played = after_turn(position, searcher)
        if can_win(position, seen)[0]:
            assert verdict == WON
            if played.read("progress.seat")[0] == seat and not played.over[0]:
                played = after_turn(played, searcher)  # An extra turn.
            won += 1
            assert played.win_shares()[0, seat] == 1
            continue
        losses = np.concatenate([is_lost(ends, seat, seen) for ends, _ in ends_of_turn(position)])
        assert verdict != LOST or losses.all()
        assert verdict != WON or played.read("progress.seat")[0] == seat
        if not losses.all():
            saved += losses.mean() > 0.5
            assert not is_lost(played, seat, seen)[0]
    assert won >= 5 and saved >= 1
