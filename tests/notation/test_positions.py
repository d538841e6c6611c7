"""Positions from recorded games: through files, and back into the engine."""

import re
from dataclasses import replace

import numpy as np
import pytest

from splendor_sim.engine.batch import VERDICT, Batch
from splendor_sim.engine.stepping import SteppedGames
from splendor_sim.errors import InputError
from splendor_sim.notation.checking import decisions_of, position_at, position_file, positions_of
from splendor_sim.notation.lanes import batch_at
from splendor_sim.notation.position import Reserved
from splendor_sim.notation.position_files import position_text, read_position
from splendor_sim.notation.wording import counts_text
from splendor_sim.players.loading import load_strategies
from splendor_sim.variants.variant import make_variant
from tests.midgame import seated
from tests.playing import play
from tests.recorded import recorded


def twice_over(game):
    """A small deck that runs out, in which some cards are alike and the ids have gaps."""
    cards = make_variant(game, 2).components("cards")
    rows = [{**card, "id": 3 * n} for n, card in enumerate([*cards[::3], *cards[::9]])]
    return play(game, ["greedy", "random"], 1, components={"cards": rows}).records


GAMES = {
    "splendor": lambda: recorded("splendor", "random", "greedy"),
    "four": lambda: recorded("splendor", "greedy", "nobles", "random", "greedy"),
    "house": lambda: recorded("splendor", "greedy", "random", nobles=0, gems=6, reserve_limit=5),
    "face up": lambda: recorded("splendor", "greedy", "random", face_up="1,6,5"),
    "duel": lambda: recorded("duel", "random", "greedy"),
    "crowns": lambda: recorded("duel", "crowns", "greedy", starting_privileges=0),
    "custom splendor": lambda: twice_over("splendor"),
    "custom duel": lambda: twice_over("duel"),
}
SHARED_ROWS = (
    *("progress.seat", "progress.moves", "supply", "deck_sizes"),
    *(f"players.*.{row}" for row in ("tokens", "bonus", "points", "reserved", "prizes", "cards")),
    *(f"players.*.{row}" for row in ("by_level", "turns")),
)
ROWS = {
    "splendor": (*SHARED_ROWS, "passes", "last_round"),
    "duel": (
        *(*SHARED_ROWS, "board", "bag", "spare_privileges", "royal_waiting"),
        *(f"players.*.{row}" for row in ("crowns", "privileges", "colour_points")),
    ),
}


@pytest.fixture(params=GAMES)
def record(request):
    return GAMES[request.param]()[0]


def seat_configs(position):
    _, (greedy,) = load_strategies(["greedy"], position.variant.game)
    return [seated(greedy, position.variant)] * len(position.players)


def read_back(text, folder):
    (folder / "table.toml").write_text(text, encoding="utf-8")
    return read_position(folder / "table.toml")


def pieces(batch, path, in_play):
    """The rows of the cards or nobles in play in the first lane, whatever their slots."""
    slots = batch.field(path)[0].ravel()
    return sorted(
        slots[n : n + 1].view(np.int8).reshape(-1, 64)[:, 0].tolist()
        for n in range(len(slots))
        if slots[n][in_play][0]
    )


def test_a_file_reads_back_equal(record, tmp_path):
    *positions, _ = positions_of(record)
    for position in (each.as_mover_sees_it() for each in positions[::-3]):
        assert read_back(position_text(position), tmp_path) == position


def test_a_batch_holds_what_the_engine_held(record):
    *positions, _ = positions_of(record)
    decisions, first = decisions_of(record), np.zeros(1, np.int64)
    starts = np.unique(decisions.turns, return_index=True)[1]
    for position, start in zip(positions, starts, strict=True):
        held = batch_at(position, seat_configs(position))
        made = SteppedGames(position.variant, 0, first).take_up(held, first).batch
        played = decisions.games.select(first + start).batch
        for path in ROWS[position.variant.game]:
            assert (made.field(path)[..., 0] == played.field(path)[..., 0]).all(), path
        assert pieces(made, "cards", "level") == pieces(played, "cards", "level")
        if position.variant.game == "splendor":
            assert pieces(made, "nobles", "waiting") == pieces(played, "nobles", "waiting")


def test_totals_alone_give_the_same_totals_and_deck_sizes(record, tmp_path):
    *positions, _ = positions_of(record)
    for position in (each.as_mover_sees_it() for each in positions[::-30]):
        blocks = position_text(position).split("[[player]]")
        for seat in range(len(position.players)):
            totals = position.totals(seat)
            lines = f'bonuses = "{counts_text(totals.bonuses)}"\npoints = {totals.points}'
            lines += f"\ncrowns = {totals.crowns}" * bool(totals.crowns)
            blocks[seat + 1] = re.sub(
                r"(?s)\ncards = \[.*?\](?=\n(#|turns))", f"\n{lines}", blocks[seat + 1]
            )
        short = read_back("[[player]]".join(blocks), tmp_path)
        for seat, player in enumerate(position.players):
            assert short.totals(seat)[:3] == position.totals(seat)[:3]
            assert not player.cards or any(player.name in note for note in short.notes)
        if not position.board:
            assert sum(map(short.deck_size, (1, 2, 3))) == sum(map(position.deck_size, (1, 2, 3)))


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_a_blind_reserve_is_hidden_from_the_opponent_and_dealt_afresh(game):
    record, move, turn = next(
        (record, number, turn)
        for record in recorded(game, "random", "random", deals=4)
        for number, turn in enumerate(record["turns"][:8], 1)
        if turn.get("blind")
    )
    position = position_at(record, move + 1)
    holder = position.players[turn["seat"]]
    level, card, hidden, *_ = holder.reserved[-1]
    assert (card, hidden) == (None, True)
    assert turn["card"] in position.unseen(level)
    assert f'"level {level}"' in position_file(record, move + 1)
    own = position_at(record, move + 2).players[turn["seat"]].reserved
    assert own[len(holder.reserved) - 1] == Reserved(level, turn["card"], True)

    source = batch_at(position, seat_configs(position))
    unknown = sum(each.card is None and each.deck == level for each in holder.reserved)
    undrawn = source.blocks["secrets"]["sizes"][0, 0, level - 1]
    assert undrawn == source.field("deck_sizes")[0, level - 1, 0] + unknown
    copies = Batch(
        position.variant,
        [replace(seat_config, pauses=frozenset({0})) for seat_config in seat_configs(position)],
    )
    copies.fork(source, np.zeros(64, np.int64), 0, np.arange(64))
    copies.advance()
    dealt = copies.field(f"players.{turn['seat']}.reserve.{len(holder.reserved) - 1}.number")
    ids = set((dealt[0] - 1).tolist())
    assert len(ids) > 5
    assert ids <= set(position.unseen(level))


def test_the_last_round_is_played_out_and_no_further():
    record = next(
        each
        for each in recorded("splendor", "greedy", "greedy", deals=8)
        if each["result"]["points"][0] >= 15 > each["result"]["points"][1]
    )
    position = position_at(record, len(record["turns"]))
    batch = batch_at(position, seat_configs(position))
    results = batch.recording(VERDICT, 2)
    batch.record_results(results, 0, 2)
    batch.advance()
    assert batch.field("progress.moves")[0, 0] == len(record["turns"])
    assert results.read()["twelfths"].tolist() == [12, 0]


@pytest.mark.parametrize("move", [0, -1, 10_000, 1.5])
def test_a_move_outside_the_game_is_refused(move):
    (record,) = GAMES["duel"]()
    with pytest.raises(InputError, match=f"from 1 to {len(record['turns'])}, not"):
        position_at(record, move)


def test_labels_stay_text_in_a_file(tmp_path):
    labels = ['Zoë "the \\ best" # [1]', "a\x00\x1b\x7f😀"]
    record = {**GAMES["duel"]()[0], "strategies": labels}
    position = read_back(position_file(record, 5), tmp_path)
    assert position.players[0].name == labels[0]
    assert position == position_at(record, 5)
