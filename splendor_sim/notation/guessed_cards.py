"""Guesses the cards and nobles of players for whom a position file gives only totals.

It is an integer program: each unseen card is picked or not, and each total is a sum to be met.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from splendor_sim.errors import RunError
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.notation import notation_of
from splendor_sim.notation.position import (
    Fault,
    Owned,
    Position,
    Totals,
    cards_by_id,
    prizes_by_id,
    totals_of,
)
from splendor_sim.notation.wording import counted, tokens_text
from splendor_sim.variants.catalogue import COLOURS, LEVELS

_SECONDS = 10
_SOLVED, _OUT_OF_TIME, _IMPOSSIBLE = 0, 1, 2
"""Statuses of SciPy's `milp`."""
_GOLDEN_RATIO = 0.6180339887


@dataclass(frozen=True)
class GivenTotals:
    """One player's totals, as far as the file gives them."""

    points: int | None = None
    crowns: int | None = None
    bonuses: Mapping[str, int] | None = None
    """If they are given, the player may own more cards than are listed."""
    colour_points: Mapping[str, int] | None = None
    unnamed_prizes: int = 0


class _Pick(NamedTuple):
    """A card or a prize that one player might own."""

    seat: int
    card: Owned | None
    prize: int | None
    adds: Totals
    deck: int = 0
    is_joker: bool = False


class _Sum(NamedTuple):
    """A constraint: the weights of the picks that are made must add up to between two bounds."""

    weights: Sequence[float]
    low: float
    high: float


def completed(position: Position, stated: Sequence[GivenTotals]) -> Position | Fault:
    """Adds unseen cards and prizes until each player has their totals, or says why it cannot."""
    seats = [
        seat for seat, each in enumerate(stated) if each.bonuses is not None or each.unnamed_prizes
    ]
    picks = [pick for seat in seats for pick in _picks(position, seat, stated[seat])]
    sums = [each for seat in seats for each in _own_sums(position, seat, stated[seat], picks)]
    # A short row means an empty deck. If that can't be met, the later checks say what is wrong.
    for decks_count in (True, False):
        made = _solve(picks, [*sums, *_shared_sums(position, picks, decks_count)])
        if made is not None:
            return _with(position, made)
    for seat in seats:
        if fault := _fault_alone(position, seat, stated[seat]):
            return fault
    return Fault(("player",), "there are too few cards or nobles for all the players' totals")


def _picks(position: Position, seat: int, stated: GivenTotals) -> list[_Pick]:
    variant, notation, picks = position.variant, notation_of(position.variant), []
    for deck in position.decks if stated.bonuses is not None else ():
        unseen = (cards_by_id(variant)[card] for card in position.unseen(deck))
        for card, bonus in ((row["id"], row["bonus"]) for row in unseen if notation.may_guess(row)):
            for owned in (Owned(card, each) for each in (COLOURS if bonus == "joker" else [bonus])):
                adds = totals_of(variant, (owned,), ())
                picks.append(_Pick(seat, owned, None, adds, deck, bonus == "joker"))
    seen = {*position.prizes, *(prize for each in position.players for prize in each.prizes)}
    has = position.totals(seat)
    bonuses = has.bonuses | dict(stated.bonuses or {})
    counts = {
        colour: bonuses[colour] - has.bonuses[colour] + has.counts[colour] for colour in COLOURS
    }
    for prize, row in prizes_by_id(variant).items() if stated.unnamed_prizes else ():
        if prize not in seen and notation.may_hold(row, counts):
            picks.append(_Pick(seat, None, prize, totals_of(variant, (), (prize,))))
    return picks


def _own_sums(
    position: Position, seat: int, stated: GivenTotals, picks: Sequence[_Pick]
) -> list[_Sum]:
    """Lists the constraints on one player. The first is for prizes, and the last for points."""
    variant, has, sums = position.variant, position.totals(seat), []
    printed = {cards_by_id(variant)[each.card]["bonus"] for each in position.players[seat].cards}

    def require(weights: Sequence[float], low: float, high: float | None = None) -> None:
        own = [weight * (pick.seat == seat) for weight, pick in zip(weights, picks, strict=True)]
        sums.append(_Sum(own, low, low if high is None else high))

    require([pick.card is None for pick in picks], stated.unnamed_prizes)
    if stated.bonuses is None:
        return sums
    for colour in COLOURS:
        gives = [pick.adds.bonuses[colour] for pick in picks]
        require(gives, stated.bonuses.get(colour, 0) - has.bonuses[colour])
        if colour not in printed and stated.bonuses.get(colour):
            # D19: the first card of a colour is no joker.
            require([n * (not p.is_joker) for n, p in zip(gives, picks, strict=True)], 1, np.inf)
    target = notation_of(variant).goals(variant).get("colour_points", np.inf)
    for colour, held in has.colour_points.items():
        scores = [pick.adds.colour_points[colour] for pick in picks]
        if stated.colour_points is None:
            require(scores, 0, max(target - 1 - held, 0))
        else:
            require(scores, stated.colour_points.get(colour, 0) - held)
    crowns = 0 if stated.crowns is None else stated.crowns - has.crowns
    require([pick.adds.crowns for pick in picks], crowns)
    if stated.points is None:
        require([pick.adds.points * bool(pick.card) for pick in picks], 0)
    else:
        require([pick.adds.points for pick in picks], stated.points - has.points)
    return sums


def _shared_sums(position: Position, picks: Sequence[_Pick], decks_count: bool) -> list[_Sum]:
    """Lists the constraints that nothing is picked twice and, if `decks_count`, on deck sizes."""
    things = [(pick.card and pick.card.card, pick.prize) for pick in picks]
    sums = [_Sum([each == thing for each in things], 0, 1) for thing in dict.fromkeys(things)]
    slots = position.variant.market
    for index, deck in enumerate(position.decks if decks_count else ()):
        size, is_short = position.deck_size(deck), len(position.market[index]) < slots[index]
        size -= sum(each.deck == deck for each in position.buried)
        sums.append(_Sum([pick.deck == deck for pick in picks], size * is_short, size))
    return sums


def _solve(
    picks: Sequence[_Pick], sums: Sequence[_Sum], costs: Sequence[float] | None = None
) -> list[_Pick] | None:
    """Finds the cheapest picks that meet every sum, or None if that is proved impossible."""
    if not picks:
        return [] if all(each.low <= 0 <= each.high for each in sums) else None
    from scipy.optimize import Bounds, LinearConstraint, milp

    # Low levels are bought most. Within a level the order is scrambled, to favour no kind of card.
    likely = [pick.deck + nth * _GOLDEN_RATIO % 1 for nth, pick in enumerate(picks)]
    weights, lows, highs = (np.array(part, float) for part in zip(*sums, strict=True))
    found = milp(
        likely if costs is None else costs,
        integrality=1,
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(weights, lows, highs),
        options={"time_limit": _SECONDS, "mip_rel_gap": 0.05 if costs is None else 0},
    )
    if found.status == _IMPOSSIBLE:
        return None
    # Any cards that fit will do, but the fewest or most points must be proved.
    if found.status != _SOLVED and (found.x is None or costs is not None):
        cause = f"took over {_SECONDS} s" if found.status == _OUT_OF_TIME else "failed"
        raise RunError(
            f"the search for cards that give the players' totals {cause}; "
            "the position may still be possible, so try again, or list some of their `cards`"
        )
    return list(compress(picks, found.x > 0.5))


def _with(position: Position, made: Sequence[_Pick]) -> Position:
    """Gives the players their picks, and notes in the position what was guessed."""
    players, notes = list(position.players), []
    noun = ruleset_of(position.variant).prize
    for seat, player in enumerate(players):
        own = [pick for pick in made if pick.seat == seat]
        cards = [pick.card for pick in own if pick.card]
        prizes = [pick.prize for pick in own if pick.prize is not None]
        players[seat] = replace(
            player, cards=tuple(sorted([*player.cards, *cards])), prizes=(*player.prizes, *prizes)
        )
        if cards:
            printed = [cards_by_id(position.variant)[each.card]["level"] for each in cards]
            levels = "/".join(str(printed.count(level)) for level in LEVELS)
            notes.append(
                f"{player.name} is taken to own {counted(len(cards), 'unlisted card')} "
                f"({levels} by level) with the totals given; they are out of the decks."
            )
        if prizes:
            notes.append(f"{player.name}'s {noun}s are taken to be any that fit the bonuses.")
    return replace(position, players=tuple(players), notes=(*position.notes, *notes))


def _fault_alone(position: Position, seat: int, stated: GivenTotals) -> Fault | None:
    """Says why one player's totals can't be met, even with every unseen card to choose from."""
    picks, name = _picks(position, seat, stated), position.players[seat].name
    own, once = _own_sums(position, seat, stated, picks), _shared_sums(position, picks, False)
    if _solve(picks, [*own, *once]) is not None:
        return None
    if _solve(picks, [own[0], *once]) is None:
        noun = ruleset_of(position.variant).prize
        wanted = counted(stated.unnamed_prizes, noun)
        reason = f"{name}'s bonuses don't earn {wanted} of those that are not elsewhere"
        return Fault(("player", seat, f"{noun}s"), reason)
    bonuses = f"{name}'s bonuses ({tokens_text(stated.bonuses) or 'none'})"
    points = [pick.adds.points for pick in picks]
    fewest, most = (
        _solve(picks, [*own[:-1], *once], [sign * each for each in points]) for sign in (1, -1)
    )
    if fewest is None or most is None:
        given = [key for key in ("crowns", "colour_points") if getattr(stated, key) is not None]
        others = f" with those {' and '.join(given)}" if given else ""
        reason = f"no choice of the cards that are not elsewhere gives {bonuses}{others}"
        return Fault(("player", seat, "bonuses"), reason)
    low, high = (
        position.totals(seat).points + sum(pick.adds.points for pick in made)
        for made in (fewest, most)
    )
    wanted = "`points` must be given" if stated.points is None else f"{stated.points} can't be made"
    reason = f"{bonuses} allow from {low} to {high} points, and {wanted}"
    return Fault(("player", seat, "points"), reason)
