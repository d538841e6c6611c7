"""Says why one move is better than another, by the weightiest difference in what they lead to.

A reason is either a fact about the table just after the two moves, or a clear difference between
the games played on from them. Those games also say which cards matter, and so which fact to give.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.notation import notation_of
from splendor_sim.notation.wording import counted, listed
from splendor_sim.studies.advise.outcomes import Outcome, Outcomes, Piece

_DECISIVE = 100.0
"""Reasons are weighed roughly in points. This outweighs any card."""
_LEAST_SWING, _STANDARD_ERRORS = 0.15, 3.0
"""Two shares of games differ clearly if they are this far apart, by both measures."""
_LEAST_SHARE = 0.3
"""A card matters only to a player who gets it in such a share of the games."""


@dataclass(frozen=True)
class Reason:
    """Why a move is better than another."""

    kind: str
    """`wins`, `denies`, `prize`, `scores`, `affords`, `nearer`, `extra_turn`, `privilege`, `waste`
    or `tokens` for a fact; `leads_to` or `keeps_from` for a difference in the games played on."""
    text: str
    """A whole sentence, to follow the move's own words."""
    cards: tuple[int, ...] = ()
    prizes: tuple[int, ...] = ()
    """With `cards`, the ids of what the sentence is about."""


_Weighed = Iterator[tuple[float, Reason]]


def reasons(outcomes: Outcomes, better: Outcome, other: Outcome, name: str) -> list[Reason]:
    """Lists all that speaks for the better move, the weightiest first. `name` is the other's."""
    contrast = _Contrast(outcomes, better, other, name)
    found = [*contrast.privileges(), *contrast.tendencies()]
    if better.is_whole and other.is_whole:
        found += [*contrast.gains(), *contrast.denials(), *contrast.reach(), *contrast.tokens()]
    if better.seats[contrast.seat].has_won and not other.seats[contrast.seat].has_won:
        found = [(_DECISIVE, Reason("wins", "It wins the game."))]
    return [reason for weight, reason in sorted(found, key=lambda each: -each[0]) if weight > 0]


class _Contrast:
    """Each public method yields one family of reasons, with their weights."""

    def __init__(self, outcomes: Outcomes, better: Outcome, other: Outcome, name: str) -> None:
        position = outcomes.position
        self.seat, self._variant, self._before = position.seat, position.variant, outcomes.before
        self._better, self._other, self._name = better, other, name
        self._mine, self._otherwise = better.seats[self.seat], other.seats[self.seat]
        self._prize = ruleset_of(self._variant).prize
        self._names = [player.name for player in position.players]

    def gains(self) -> _Weighed:
        """What the move brings at once."""
        mine, otherwise, name = self._mine, self._otherwise, self._name
        for prize in mine.prizes - otherwise.prizes:
            piece = Piece(self._prize, prize)
            weight = self._worth(self.seat, piece) * (0.6 + self._swing(self.seat, piece))
            yield weight, self._about(piece, "prize", "It brings ", " at once.")
        scored = mine.points - self._before[self.seat].points
        if scored > 0 and (lead := mine.points - otherwise.points) > 0:
            less = scored - lead if scored > lead else "none"
            text = f"It scores {counted(scored, 'point')} now, and {name} scores {less}."
            card = self._better.turn.card
            yield 0.4 * lead, Reason("scores", text, () if card is None else (card,))
        if self._better.plays_again and not self._other.plays_again:
            yield 1.5, Reason("extra_turn", "It earns another turn.")

    def denials(self) -> _Weighed:
        """The cards that a rival can afford after the other move, and not after this one."""
        better, other = self._better, self._other
        is_safe = not any(each.wins for each in better.purchases.values())
        for (seat, card), (points, _, wins) in other.purchases.items():
            if seat == self.seat or other.plays_again or (seat, card) in better.purchases:
                continue
            piece, scores = Piece("card", card), points > other.seats[seat].points
            then = " and win" if wins else f" and have {counted(points, 'point')}" * scores
            likelihood = 0.5 * other.share(seat, piece) - self._swing(seat, piece)
            weight = _DECISIVE if wins and is_safe else self._worth(seat, piece) * likelihood
            text = f" from {self._names[seat]}, who after {self._name} can buy it{then}."
            yield weight, self._about(piece, "denies", "It keeps ", text)

    def reach(self) -> _Weighed:
        """The cards that the move leaves fewer tokens away than the other does."""
        for card, away in self._mine.away.items():
            piece, otherwise = Piece("card", card), self._otherwise.away.get(card)
            share = self._better.share(self.seat, piece)
            # Without a distance, the other move has bought the card or left it out of reach.
            if otherwise is None or otherwise <= away or share < _LEAST_SHARE:
                continue
            pull = 0.2 * min(otherwise - away, 3) + 0.3 * (not away)
            # One token nearer seldom explains why a card comes much more often.
            swing = self._swing(self.seat, piece) * (0.5 if away and otherwise - away == 1 else 1)
            weight = self._worth(self.seat, piece) * (pull * share + swing)
            text = f", and {self._name} leaves it {counted(otherwise, 'token')} away."
            if away:
                text = f" {counted(away, 'token')} away{text}"
                yield weight, self._about(piece, "nearer", "It leaves ", text)
                continue
            points, prizes, _ = self._better.purchases[self.seat, card]
            brings = [Piece(self._prize, prize).text(self._variant) for prize in prizes]
            if points >= notation_of(self._variant).goals(self._variant).get("points", math.inf):
                weight, brings = 3 * weight, [*brings, f"a score of {points}"]
            text = " affordable" + f", for {listed(brings)}" * bool(brings) + text
            verb = "leaves" if self._before[self.seat].away.get(card) == 0 else "makes"
            reason = self._about(piece, "affords", f"It {verb} ", text)
            yield weight, replace(reason, prizes=tuple(prizes))

    def tokens(self) -> _Weighed:
        """The tokens that the other move gives back, or does without."""
        kept, wasted = (sum(each.turn.returned.values()) for each in (self._better, self._other))
        if wasted > kept:
            text = f"It gives {counted(kept, 'token') if kept else 'no token'} back"
            yield 0.3 * (wasted - kept), Reason("waste", f"{text}, and {self._name} {wasted}.")
        elif (more := self._mine.tokens - self._otherwise.tokens) > 0:
            text = f"It leaves {counted(more, 'more token')} in hand than {self._name}."
            yield 0.04 * more, Reason("tokens", text)

    def privileges(self) -> _Weighed:
        for seat, name in enumerate(self._names):
            after, otherwise = (each.seats[seat].privileges for each in (self._better, self._other))
            if seat != self.seat and after <= self._before[seat].privileges < otherwise:
                text = f"It gives {name} no privilege, and {self._name} does."
                yield 0.5, Reason("privilege", text)

    def tendencies(self) -> _Weighed:
        """What the mover gets clearly more often in the games played on, or a rival less often."""
        better, other = self._better, self._other
        for seat, piece in sorted(better.gains.keys() | other.gains.keys()):
            often, otherwise = better.share(seat, piece), other.share(seat, piece)
            swing = often - otherwise if seat == self.seat else otherwise - often
            both = (better.gains[seat, piece] + other.gains[seat, piece]) / (
                better.games + other.games
            )
            error = math.sqrt(both * (1 - both) * (1 / better.games + 1 / other.games))
            if swing < max(_LEAST_SWING, _STANDARD_ERRORS * error):
                continue
            shares = f" in {often:.0%} of games, against {otherwise:.0%} after {self._name}."
            # Whoever is ahead gets more of everything, so other cards say less about the cause.
            directness = 1 if self._is_own(piece) else 0.35 if piece.kind == "card" else 0.6
            weight = directness * self._worth(seat, piece) * swing
            if seat == self.seat and self._is_own(piece) and better.turn.action == "buy":
                text = f", which after {self._name} comes in {otherwise:.0%} of games."
                yield 0.2 * weight, self._about(piece, "leads_to", "It makes sure of ", text)
            elif seat == self.seat:
                yield weight, self._about(piece, "leads_to", "It leads to ", shares)
            else:
                start = f"After it, {self._names[seat]} gets "
                yield 0.9 * weight, self._about(piece, "keeps_from", start, shares)

    def _swing(self, seat: int, piece: Piece) -> float:
        """How much more often a seat gets a piece after the better move."""
        return self._better.share(seat, piece) - self._other.share(seat, piece)

    def _worth(self, seat: int, piece: Piece) -> float:
        """One more than the points and crowns that a piece is known to bring a seat."""
        row = piece.row(self._variant)
        gains = [
            each.purchases[seat, piece.id].points - each.seats[seat].points
            for each in (self._better, self._other)
            if piece.kind == "card" and (seat, piece.id) in each.purchases
        ]
        printed = row.get("points", 0) if piece.kind in ("card", self._prize) else 2
        return float(1 + max([printed, *gains]) + row.get("crowns", 0))

    def _is_own(self, piece: Piece) -> bool:
        return piece == ("card", self._better.turn.card)

    def _about(self, piece: Piece, kind: str, start: str, end: str) -> Reason:
        """Words a reason, with the piece between the sentence's start and its end."""
        words = "that card" if self._is_own(piece) else piece.text(self._variant)
        cards, prizes = ((piece.id,) * (piece.kind == each) for each in ("card", self._prize))
        return Reason(kind, start + words + end, cards, prizes)
