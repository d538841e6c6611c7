"""What a seat sees of Splendor's modules and card powers (E11)."""

import numpy as np

from splendor_sim.games.splendor import views as base
from splendor_sim.games.splendor.expansions.state import DISCARDED
from splendor_sim.games.state import UNSEEN
from splendor_sim.games.views import Reader, SeatView
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.limits import CITIES_DEALT
from splendor_sim.variants.splendor.expansions import POWERS

NOBODY = -1


def _from_the_mover(view: SeatView, seats: Numbers) -> Numbers:
    places: Numbers = (seats - view.read("progress.seat")[:, None]) % view.variant.players
    return places


def _of_owned(view: SeatView, field: str) -> Numbers:
    return view.read(f"owned.*.{field}")[:, : view.marks.shape[1]]


def _owners(view: SeatView) -> Numbers:
    """For each card of the set, its owner's place after the mover."""
    owners = _of_owned(view, "owner")
    return np.where(np.isin(owners, (0, DISCARDED)), NOBODY, _from_the_mover(view, owners - 1))


def _strongholds(view: SeatView) -> Numbers:
    """For each player, from the mover on, the strongholds on each slot of the market."""
    market = sum(view.variant.market)
    holders = _from_the_mover(view, view.read("holders")[:, :market])
    is_theirs = holders[:, None] == np.arange(view.variant.players)[:, None]
    pieces: Numbers = view.read("strongholds")[:, None, :market] * is_theirs
    return pieces


def _of_cities(view: SeatView, field: str) -> Numbers:
    return view.read(f"cities.*.{field}")[:, : CITIES_DEALT * ("cities" in view.variant.modules)]


def _all_ids(view: SeatView, kind: str) -> Numbers:
    ids = np.array([row["id"] for row in view.variant.components(kind)], np.int16)
    return np.tile(ids, (len(view.states), 1))


def _posts_held(view: SeatView) -> Numbers:
    powers = [POWERS.index(post["power"]) for post in view.variant.components("posts")]
    held: Numbers = view.of_players("powers")[:, :, powers] != 0
    return held


def _post_costs(view: SeatView) -> Numbers:
    costs = [[post[colour] for colour in COLOURS] for post in view.variant.components("posts")]
    return np.tile(np.array(costs, np.int8).reshape(-1, len(COLOURS)), (len(view.states), 1, 1))


SEEN: dict[str, Reader] = {
    **base.SEEN,
    "card_bonuses": lambda view: view.on_offer("bonuses"),
    "card_free_levels": lambda view: view.on_offer("free_level"),
    "card_discards": lambda view: view.on_offer("discards") - 1,
    "reserved_decks": lambda view: view.in_reserves("deck") - (view.in_reserves("level") == 0),
    "counts": lambda view: view.of_players("counts"),
    "gold_cards": lambda view: view.of_players("gold_cards"),
    "owned_ids": lambda view: _all_ids(view, "cards"),
    "owners": _owners,
    "owned_colours": lambda view: np.where(_owners(view) >= 0, _of_owned(view, "colour"), -1),
    "owned_bonuses": lambda view: np.where(_owners(view) >= 0, _of_owned(view, "bonuses"), 0),
    "discarded": lambda view: _of_owned(view, "owner") == DISCARDED,
    "gaining": lambda view: view.read("turn.gaining") - 1,
    "gold_owed": lambda view: np.maximum(view.read("turn.gold_owed"), 0),
    "city_ids": lambda view: view.ids("cities", _of_cities(view, "number")),
    "city_costs": lambda view: _of_cities(view, "needs"),
    "city_points": lambda view: _of_cities(view, "points"),
    "city_others": lambda view: _of_cities(view, "other"),
    "post_ids": lambda view: _all_ids(view, "posts"),
    "post_costs": _post_costs,
    "posts_held": _posts_held,
    "powers": lambda view: view.of_players("powers") != 0,
    "under_deck": lambda view: view.read("under_deck")[:, : len(view.variant.market)],
    "buried": lambda view: np.maximum(view.marks.astype(np.int16) - UNSEEN, 0),
    "strongholds": _strongholds,
}
