"""A game depends on its deal and its players, and a decision on what its player may know."""

import numpy as np
import pytest

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.recording import find
from splendor_sim.games.state import WAITING
from splendor_sim.players.matches import play_match
from splendor_sim.players.registry import builtin_names
from splendor_sim.players.rule_list.player import compute_features
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import make_variant
from tests.midgame import printed_features, seated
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


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("splendor", {}),
        ("splendor", {"max_turns": 20}),
        ("splendor", {"modules": "cities,trading_posts,orient,strongholds"}),
        ("duel", {}),
    ],
)
def test_games_that_change_blocks_end_as_they_do_in_one_lane(game, rules):
    """More than 64 deals are played in step, and move to a second block near their end."""
    variant, strategies = make_variant(game, 2, rules=rules), [loaded("expert", game), busy(game)]
    together = play_match(variant, strategies, 0, np.arange(5 * WIDTH + 7))
    for first in range(0, len(together.ending), WIDTH):
        deals = np.arange(len(together.ending))[first : first + WIDTH]
        apart = play_match(variant, strategies, 0, deals)
        assert (apart.twelfths == together.twelfths[deals]).all()
        for name, values in apart.columns.items():
            assert (values == together.columns[name][deals]).all(), name


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_logging_does_not_change_a_game(game, players):
    variant, strategies, log = play(game, ["random", *[busy(game)] * (players - 1)], 700)
    outcomes = play_match(variant, strategies, 0, np.arange(700))
    assert (outcomes.twelfths == log.outcomes.twelfths).all()
    for name, values in outcomes.columns.items():
        assert (values == log.outcomes.columns[name]).all(), name


def paused(game, players, member, moves):
    """64 games after some moves, which stop at every step from now on."""
    variant = make_variant(game, players)
    strategies = [loaded(member, game), *[busy(game)] * (players - 1)]
    batch = Batch(variant, [seated(strategy, variant, {0}) for strategy in strategies])
    batch.deal(5, LANES)
    batch.advance()
    for _ in range(moves):
        accept_proposals(batch, lambda decision: True)
    batch.seat([seated(each, variant, range(len(batch.engine.options))) for each in strategies])
    return batch


def accept_proposals(batch, wanted):
    for decision in filter(wanted, list(batch.decisions())):
        batch.decide(decision)
    batch.advance()


def change_secrets(batch, players):
    """Swaps each hidden card of seat 0's opponents with one in its deck, and reverses the decks."""
    swapped = 0
    raw, printed = batch.blocks.view(np.uint8), batch.field("house.printed.rows")[0]
    cards, sizes = batch.field("secrets.cards")[0], batch.field("secrets.sizes")[0]
    starts = batch.field("house.deck_starts")[0]
    for seat, slot, lane in np.argwhere(batch.field("players.reserve.hidden")[0, :players]):
        card = f"players.{seat}.reserve.{slot}"
        level, place = batch.field(f"{card}.level")[0, lane] - 1, find(batch.engine.block, card)
        if seat and sizes[lane, level]:
            rows = raw[place.offset + lane : place.offset + place.size : WIDTH]
            held = batch.field(f"{card}.number")[0, lane]
            other, cards[lane, starts[level]] = cards[lane, starts[level]], held
            rows[:] = printed[other, : len(rows)]
            batch.field(f"{card}.hidden")[0, lane] = -1
            swapped += 1
    for lane, level in np.ndindex(sizes.shape):
        deck = cards[lane, starts[level] :][: sizes[lane, level]]
        deck[:] = deck[::-1].copy()
    return swapped


def features(batch, seat):
    """For each lane, every byte of every feature that is computed."""
    printed = printed_features(batch.engine.variant.game)
    compute_features(batch, seat, {each.kernel for each in printed} - {None})
    fields = {each.field.split(".")[1] for each in printed if each.kernel is not None}
    rows = [batch.read(f"features.{field}", LANES).reshape(WIDTH, -1) for field in sorted(fields)]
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
        real, altered = batchs = [paused(game, players, member, 12 * players) for _ in range(2)]
        change_secrets(altered, players)
        alike = (real.read("progress.seat", LANES) == 0) & (
            real.read("progress.status", LANES) == WAITING
        )
        compared = 0
        for first in [True] + [False] * 15:
            for batch in batchs:
                accept_proposals(batch, lambda decision, first=first: first or decision.step > 0)
            # Once another card has been turned up, the player may well choose otherwise.
            shown = [batch.read("cards.number", LANES)[:, :12] for batch in batchs]
            own = [batch.read("players.0.reserve.number", LANES) for batch in batchs]
            alike &= np.equal(*shown).all(axis=1) & np.equal(*own).all(axis=1)
            for field in ("progress.step", "progress.kind", "progress.index"):
                assert (real.read(field, LANES) == altered.read(field, LANES))[alike].all()
            compared += (alike & (real.read("progress.step", LANES) > 0)).sum()
        assert compared > 20
