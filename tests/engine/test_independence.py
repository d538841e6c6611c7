"""A game depends on its deal and its players, and a decision on what its player may know."""

import numpy as np
import pytest

from splendor_sim.engine.batch import VERDICT, Session, Sitter
from splendor_sim.engine.compiled import kit_for
from splendor_sim.engine.recording import Recording
from splendor_sim.games import game_named
from splendor_sim.games.state import WAITING
from splendor_sim.language.builtins import builtin_names
from splendor_sim.players.matches import play_table
from splendor_sim.players.rule_list.program import compiled
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import make_variant
from tests.playing import TABLES, busy, loaded, play

LANES = np.arange(WIDTH)


def members_of(game):
    rule_lists = [name for name in builtin_names(game) if name != "search"]
    return [*rule_lists, *(busy(game, seed) for seed in range(3))]


def by_game(log):
    """Each game's turns as bytes. `random` logs no rule, so those columns are left out."""
    columns = [values for name, values in log.turns.items() if not name.endswith("rule")]
    games = np.split(np.stack(columns, axis=1), log.starts[1:-1])
    return dict(zip(log.numbers.ravel().tolist(), map(np.ndarray.tobytes, games), strict=True))


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_a_game_is_the_same_in_any_lane_among_any_neighbours(game, players):
    shuffled = np.random.default_rng(0).permutation(150)[:90]
    for member in members_of(game):
        table = [member, *[busy(game, 3)] * (players - 1)]
        together = by_game(play(game, table, 150).log)
        for deals, seatings in ((shuffled, [1]), ([149], None), ([70, 3], [0])):
            apart = by_game(play(game, table, deals, seatings=seatings).log)
            assert [number for number in apart if apart[number] != together[number]] == []


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_logging_does_not_change_a_game(game, players):
    variant, strategies, log = play(game, ["random", *[busy(game)] * (players - 1)], 700)
    outcomes = play_table(variant, strategies, 0, np.arange(700))
    assert (outcomes.twelfths == log.outcomes.twelfths).all()
    for name, values in outcomes.columns.items():
        assert (values == log.outcomes.columns[name]).all(), name


def paused(game, players, member, moves):
    """64 games after some moves, which stop at every step from now on."""
    variant = make_variant(game, players)
    strategies = [loaded(member, game), *[busy(game)] * (players - 1)]
    programs, kit = [compiled(strategy, variant) for strategy in strategies], kit_for(variant)
    session = Session(kit)
    session.record_results(Recording(kit.mechanics, VERDICT, WIDTH * players), 0, players)
    session.seat([Sitter(program, frozenset({0})) for program in programs])
    session.deal(5, LANES)
    session.advance()
    for _ in range(moves):
        go_on(session, lambda pause: True)
    session.seat([Sitter(program, frozenset(range(len(kit.options)))) for program in programs])
    return session


def go_on(session, wanted):
    for pause in filter(wanted, list(session.pauses())):
        session.decide(pause)
    session.advance()


def change_secrets(session, players):
    """Swaps each hidden card of seat 0's opponents with one in its deck, and reverses the decks."""
    mechanics, swapped = session.kit.mechanics, 0
    raw, printed = session.tables.view(np.uint8), session.field("house.printed.rows")[0]
    cards, sizes = session.field("secrets.cards")[0], session.field("secrets.sizes")[0]
    starts = session.field("house.deck_starts")[0]
    for seat, slot, lane in np.argwhere(session.field("players.reserve.hidden")[0, :players]):
        card = f"players.{seat}.reserve.{slot}"
        level, place = session.field(f"{card}.level")[0, lane] - 1, mechanics.find(card)
        if seat and sizes[lane, level]:
            rows = raw[place.offset + lane : place.offset + place.size : WIDTH]
            held = session.field(f"{card}.number")[0, lane]
            other, cards[lane, starts[level]] = cards[lane, starts[level]], held
            rows[:] = printed[other, : len(rows)]
            session.field(f"{card}.hidden")[0, lane] = -1
            swapped += 1
    for lane, level in np.ndindex(sizes.shape):
        deck = cards[lane, starts[level] :][: sizes[lane, level]]
        deck[:] = deck[::-1].copy()
    return swapped


def features(session, seat):
    """For each lane, every byte of every feature that is computed."""
    vocabulary = game_named(session.kit.variant.game).vocabulary
    session.inspect(seat, None, {each.group for each in vocabulary.features} - {None})
    fields = {each.field.split(".")[1] for each in vocabulary.features if each.group is not None}
    rows = [session.read(f"features.{field}", LANES).reshape(WIDTH, -1) for field in sorted(fields)]
    return np.concatenate(rows, axis=1)


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_hidden_cards_and_the_order_of_decks_change_no_feature(game, players):
    real, altered = (paused(game, players, busy(game, 1), 12 * players) for _ in range(2))
    assert change_secrets(altered, players) > WIDTH // 2
    assert (features(real, 0) == features(altered, 0)).all()
    assert (features(real, 1) != features(altered, 1)).any()  # The holder does see the change.


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_hidden_cards_and_the_order_of_decks_change_no_decision(game, players):
    for member in members_of(game):
        real, altered = sessions = [paused(game, players, member, 12 * players) for _ in range(2)]
        change_secrets(altered, players)
        alike = (real.read("progress.seat", LANES) == 0) & (
            real.read("progress.status", LANES) == WAITING
        )
        compared = 0
        for first in [True] + [False] * 15:
            for session in sessions:
                go_on(session, lambda pause, first=first: first or pause.step > 0)
            # Once another card has been turned up, the player may well choose otherwise.
            shown = [session.read("cards.number", LANES)[:, :12] for session in sessions]
            own = [session.read("players.0.reserve.number", LANES) for session in sessions]
            alike &= np.equal(*shown).all(axis=1) & np.equal(*own).all(axis=1)
            for field in ("progress.step", "progress.kind", "progress.index"):
                assert (real.read(field, LANES) == altered.read(field, LANES))[alike].all()
            compared += (alike & (real.read("progress.step", LANES) > 0)).sum()
        assert compared > 20
