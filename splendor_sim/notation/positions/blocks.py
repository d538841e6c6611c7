"""Copies a position into the first lane of a block."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.compiled import Snapshots
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.engine.stepping import lay
from splendor_sim.games.columns import Column, id_column, ids_of
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.state import PLAYING
from splendor_sim.notation import notation_of
from splendor_sim.notation.positions.contract import FirstLane
from splendor_sim.notation.positions.model import Position, cards_by_id
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import COLOURS, LEVELS

TRUE = -1


def snapshot_of(position: Position) -> Snapshots:
    """For `SteppedGames.resume`. Every reserved card must be known."""
    batch = batch_holding(position, [SeatConfig(None)] * position.variant.players)
    return batch.engine.snapshot(batch.blocks, np.zeros(1, np.int64), batch.engine.state_rows)


def batch_holding(position: Position, seat_configs: Sequence[SeatConfig]) -> Batch:
    """One block whose first lane is about to play the position, and whose others are idle."""
    batch = Batch(position.variant, seat_configs)
    batch.blocks[:] = batch.engine.template
    batch.seat(seat_configs)
    write_block(batch.blocks, position)
    return batch


def blind_card_columns(position: Position) -> list[Column]:
    """For the log of a set-up: what was drawn for the cards that the position does not know."""
    return [
        id_column(
            f"blind_{seat}_{slot}",
            f"players.{seat}.reserve.{slot}.number",
            position.variant,
            "cards",
        )
        for seat, player in enumerate(position.players)
        for slot, reserved in enumerate(player.reserved)
        if reserved.card is None
    ]


def with_blind_cards(position: Position, setup: Mapping[str, int]) -> Position:
    """`setup` has a value for each of `blind_card_columns`."""
    players = []
    for seat, player in enumerate(position.players):
        reserved = (
            each._replace(card=setup.get(f"blind_{seat}_{slot}", each.card))
            for slot, each in enumerate(player.reserved)
        )
        players.append(replace(player, reserved=tuple(reserved)))
    return replace(position, players=tuple(players))


def write_block(blocks: Numbers, position: Position) -> None:
    """The block must hold what a new game starts with, as in `CompiledVariant.template`."""
    game, lane = ruleset_of(position.variant), FirstLane(blocks)
    numbers = {card: number for number, card in enumerate(ids_of(position.variant, "cards"))}
    lane["progress.status"], lane["progress.seat"] = PLAYING, position.seat
    lane["progress.moves"] = position.moves
    house, secrets = blocks["house"][0], blocks["secrets"][0, 0]
    for index, level in enumerate(LEVELS):
        first_slot = sum(position.variant.market[:index])
        for slot, card in enumerate(position.market[index], first_slot):
            lay(blocks["cards"][0, slot : slot + 1], house["printed"][numbers[card]])
        unseen, start = position.unseen(level), house["deck_starts"][index]
        secrets["cards"][start : start + len(unseen)] = [numbers[card] for card in unseen]
        secrets["sizes"][index] = len(unseen)
        lane[f"deck_sizes.{index}"] = position.deck_size(level)
    for seat, player in enumerate(position.players):
        _write_counts(lane, position, seat, game.tokens)
        reserve = blocks["players"]["reserve"][0, seat]
        for slot, (level, known, hidden) in enumerate(player.reserved):
            if known is not None:
                lay(reserve[slot : slot + 1], house["printed"][numbers[known]])
            lane[f"players.{seat}.reserve.{slot}.level"] = level
            lane[f"players.{seat}.reserve.{slot}.hidden"] = TRUE * hidden
    notation_of(game.name).positions.write(lane, position)


def _write_counts(lane: FirstLane, position: Position, seat: int, tokens: Sequence[str]) -> None:
    player, totals = position.players[seat], position.totals(seat)
    levels = [cards_by_id(position.variant)[owned.card]["level"] for owned in player.cards]
    rows = {
        "tokens": [player.tokens.get(kind, 0) for kind in tokens],
        **{f"bonus.{index}": totals.bonuses[colour] for index, colour in enumerate(COLOURS)},
        "points": totals.points,
        "cards": len(levels),
        "by_level": [levels.count(level) for level in LEVELS],
        "reserved": len(player.reserved),
        "reserves": len(player.reserved),
        "turns": player.turns,
        "prizes": len(player.prizes),
        **{f"prize_ids.{nth}": prize for nth, prize in enumerate(player.prizes)},
    }
    for row, values in rows.items():
        lane[f"players.{seat}.{row}"] = values
