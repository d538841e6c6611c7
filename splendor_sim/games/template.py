"""The settings and the starting state that both games have."""

from collections.abc import Callable, Mapping

import numpy as np

from splendor_sim.arithmetic import divide_up
from splendor_sim.games.state import MOST_DECKS, NO_PLACE, Card, Secrets
from splendor_sim.simd.layout import Numbers, locate, view
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.catalogue import Row, deck_of
from splendor_sim.variants.variant import Variant


def fill_template(
    block: Numbers,
    variant: Variant,
    layout: type[Card],
    describe: Callable[[Row], Mapping[str, int]],
) -> None:
    """Fills in the house rules, the cards and the undealt decks of one block.

    `describe` gives the fields of a card that are the game's own.
    """
    house, secrets = block["house"], block["secrets"]
    market = np.zeros(MOST_DECKS, int)
    market[: len(variant.market)] = variant.market
    house["players"], house["market"] = variant.players, market.sum()
    house["reserve_slots"] = variant.reserve_slots
    house["slots"] = market.sum() + variant.reserve_slots
    for name in ("max_turns", "target_points", "token_limit", "reserve_limit"):
        house[name] = variant.rule(name)
    house["starting_gems"][0, : variant.players] = variant.rule("starting_gems")
    for seat, points in enumerate(variant.rule("starting_points")):
        block["players"]["points"][0, seat] = points
    house["counting"] = np.arange(house["counting"].shape[1])[:, None]
    cards = variant.components("cards")
    for number, card in enumerate(cards, 1):
        fields = {"number": number, "level": card["level"], "points": card["points"]}
        for field, value in {**fields, **describe(card)}.items():
            house["printed"]["rows"][0, number, locate(layout, field).offset // WIDTH] = value
    decks = np.array(list(map(deck_of, cards)))
    sizes = np.bincount(decks, minlength=MOST_DECKS)
    house["deck_starts"] = np.cumsum(sizes) - sizes
    dealt = np.concatenate(
        [size - np.arange(slots) for size, slots in zip(sizes, market, strict=True)]
    )
    house["sizes_when_dealt"][0, : len(dealt)] = np.maximum(dealt, 0)
    tops = np.repeat(house["deck_starts"][0], market) + dealt - 1
    house["tops_when_dealt"][0, : len(dealt)] = np.where(dealt > 0, tops, NO_PLACE)
    house["sizes_after_deal"] = np.maximum(sizes - market, 0)
    house["first_slots"] = np.cumsum(market) - market
    house["secret_rows"] = divide_up(locate(Secrets, f"cards.{len(cards)}").offset, WIDTH)
    secrets["sizes"] = sizes
    secrets["cards"][..., : len(cards)] = np.argsort(decks, kind="stable") + 1
    view(block, "players.*.prize_ids")[:] = view(block, "players.*.prize_turns")[:] = -1
