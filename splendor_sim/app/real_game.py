"""A game at a real table, which the person follows by entering every move and every draw.

Its whole state is a record, and what has been entered of the turn under way. After each entry both
are played again, with the named cards stacked on top of their decks.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from splendor_sim.app.game_in_progress import GameInProgress, TrackedGame, Tracker, forced_action
from splendor_sim.app.starts import Layout, layout_of, never_shown
from splendor_sim.errors import InputError
from splendor_sim.files.values import whole_number
from splendor_sim.notation.checking import follow, follow_legal, variant_of
from splendor_sim.notation.position import Position, cards_by_id
from splendor_sim.notation.position_files import position_text
from splendor_sim.notation.records import RESIGNED, Record
from splendor_sim.notation.referee import Claims
from splendor_sim.notation.turns import Json
from splendor_sim.notation.typed_games import TypedFollower
from splendor_sim.notation.wording import card_texts
from splendor_sim.variants.catalogue import deck_of
from splendor_sim.viewer.frames import spot
from splendor_sim.viewer.story import Story, story_from

_CARD_KEYS = ("market", "orient", "card", "revealed", "buried", "place", "from", "to", "remove")
"""The keys of a record that can name a card which nobody has bought."""
_FORGOTTEN: Json = {}
"""Holds the place of a move that was left out, among those that wait."""


class CardDrawn(NamedTuple):
    """Asks which card has come from a deck."""

    deck: int
    is_blind: bool


class TokensDrawn(NamedTuple):
    """Asks in which order the bag's tokens came out."""

    bag: dict[str, int]


class RealGame(GameInProgress):
    """Follows a real game from the end of a record, for the player in `seat`."""

    _record: Record
    _kept: Tracker
    """The record, followed to its end."""
    _actions: list[int]
    _drawn: dict[int, list[int | None]]
    _tokens: list[int]
    """What has been entered of this turn: its actions, each deck's cards, and the bag's tokens."""
    _shown: tuple[int, int] | None
    """The slot and the true id of a blind reserve that is being bought."""

    def __init__(self, record: Record, seat: int, waiting: Sequence[Json] = ()) -> None:
        variant = variant_of(record)
        super().__init__(variant, whole_number(seat, 0, variant.players - 1, "the seat"))
        self.waiting = list(waiting)
        """While a slip is mended: the move to enter again, and those that came after it."""
        self.trouble = ""
        """Why the first of those no longer fits, if it does not."""
        self.question: CardDrawn | TokensDrawn | None = None
        self._go_to(record)

    @property
    def is_over(self) -> bool:
        return "result" in self._kept.record

    @property
    def is_choosing(self) -> bool:
        return not (self.is_over or self.question)

    @property
    def is_mid_turn(self) -> bool:
        return bool(self._actions)

    def record(self) -> Json:
        return dict(self._kept.record)

    def story(self) -> Story:
        return story_from(self._kept.record, self._kept.turns, self._kept.positions)

    def layout(self) -> Layout:
        """Describes the table as it was when the person began to follow the game."""
        return layout_of(self._kept.positions[0], bool(self._kept.start), self._guesses())

    def unseen(self, deck: int) -> list[int]:
        """Lists the ids of a deck's cards that have not been named so far."""
        referee = self._kept.game
        found = {referee.ids["cards"][number] for number in referee.unseen(deck)}
        found |= {card for card in self._guesses() if self._deck_of(card) == deck}
        return sorted(found.difference(self._drawn[deck], self._known_buried()))

    # Draws.

    def name_draw(self, card: int | None) -> None:
        """Answers `CardDrawn`. None is a blind reserve that the person has not seen."""
        if not isinstance(asked := self.question, CardDrawn):
            raise InputError("no card has just been drawn")
        if card is not None or not asked.is_blind:
            number, depth = self._unseen_number(card, asked.deck), len(self._drawn[asked.deck])
            if card not in self._guesses() and not self._kept.game.stack(number, asked.deck, depth):
                raise InputError("that card is known to lie elsewhere")
            self._record = self._with_guess_replaced(card)
        self._drawn[asked.deck].append(card)
        self._replay()

    def name_tokens(self, tokens: Sequence[str]) -> None:
        """Answers `TokensDrawn`."""
        if not isinstance(self.question, TokensDrawn) or Counter(tokens) != self.question.bag:
            raise InputError("those are not the tokens that have just left the bag")
        self._tokens = [self.notation.ruleset.tokens.index(kind) for kind in tokens]
        self._replay()

    def buy_blind(self, slot: int, card: int) -> None:
        """Buys a blind reserve of the mover's that was unknown, and has turned out to be `card`."""
        self._check_is_choosing()
        reserve = self._reserve()
        held = self._kept.game.ids["cards"][reserve[slot]] if slot < len(reserve) else -1
        if held not in self.unknown:
            raise InputError("no unknown card is reserved there")
        self._unseen_number(card, self._deck_of(held))
        before, is_guess = self._record, held in self._guesses()
        self._record = self._swapped(held, card) if is_guess else self._with_guess_replaced(card)
        self._shown = slot, card
        self._replay()
        for choice in self.choices():
            if (choice.kind, choice.spots) == ("buy", (spot("card", card),)):
                return self._play(choice.actions)
        self._record, self._shown = before, None
        self._replay()
        raise InputError(f"{card_texts(self.variant)[card]} cannot be bought now")

    # Mending.

    def undo(self) -> None:
        turns = self._record["turns"]
        if self.is_mid_turn or self._record.get("result", {}).get("ending") == RESIGNED:
            self._go_to({**self._record, "result": None})
        elif not turns:
            raise InputError("there is nothing to undo")
        elif self.waiting:
            self.mend(len(turns))
        else:
            self._go_to({**self._record, "turns": turns[:-1], "result": None})

    def resign(self) -> None:
        self._check_is_choosing()
        mover = self._kept.positions[-1].seat
        others = [seat for seat in range(self.variant.players) if seat != mover]
        self._go_to({**self._record, "result": {"ending": RESIGNED, "winners": others}})

    def correct_card(self, wrong: int, right: int) -> None:
        """Mends a face-up card that was misnamed, however long ago it was turned up."""
        if not any(wrong in row for row in self._kept.positions[-1].market):
            raise InputError("that card is not face up")
        self._unseen_number(right, self._deck_of(wrong))
        self._go_to(self._swapped(wrong, right))

    def mend(self, move: int, was_left_out: bool = False) -> None:
        """Goes back to enter a move again, or one that was left out before it. The rest wait."""
        turns = self._record["turns"]
        index = whole_number(move, 1, len(turns), "the move to mend") - 1
        self.waiting = [_FORGOTTEN] * was_left_out + self._loosened(index) + self.waiting
        self.trouble = ""
        self._go_to({**self._record, "turns": turns[:index], "result": None})

    def set_up_again(self, start: Record) -> None:
        """Replaces the set-up with that of a new record, and keeps the moves that still fit."""
        waiting = self._loosened(0) + self.waiting
        self._go_to(start)
        self.waiting = waiting
        self.catch_up()

    def catch_up(self, dropped: int = 0) -> None:
        """Drops the first few of the waiting moves, and plays the rest for as long as they fit."""
        self._go_on_after(self._record["turns"], self.waiting[dropped:])

    def _go_on_after(self, turns: list[Json], waiting: list[Json]) -> None:
        waiting = [turn for turn in waiting if turn != _FORGOTTEN]
        record, fitting, trouble = {**self._record, "result": None}, len(waiting), ""
        while True:
            (followed,) = follow([{**record, "turns": turns + waiting[:fitting]}], _Mender)
            if not (fault := followed.fault):
                break
            if fault.turn is None or fault.turn < len(turns):
                self._go_to(record)
                raise InputError(fault.reason)
            fitting, trouble = fault.turn - len(turns), fault.reason
        self.waiting, self.trouble = waiting[fitting:], trouble
        self._go_to({**record, "turns": followed.record["turns"]})

    def _loosened(self, since: int) -> list[Json]:
        """Lists the turns from an index on, less the payments that the rules worked out."""
        turns = zip(self._record["turns"], self._kept.chosen_at, strict=False)
        payment = self.notation.payment
        return [
            turn if payment.name in chosen else {k: v for k, v in turn.items() if k != payment.key}
            for turn, chosen in turns
        ][since:]

    # Playing it all again.

    def _play(self, actions: Sequence[int]) -> None:
        self._actions += actions
        self._replay()

    def _go_to(self, record: Record) -> None:
        """Starts the turn that follows a record. An illegal record changes nothing."""
        (kept,) = follow_legal([record], Tracker)
        self._record, self._actions, self._tokens = kept.record, [], []
        self._drawn = defaultdict(list)
        self._shown = None
        self._replay(kept)

    def _replay(self, kept: Tracker | None = None) -> None:
        """Plays what has been entered of this turn, up to its end or its first unnamed draw."""
        self._kept = kept = kept or next(follow_legal([self._record], Tracker))
        decks = self._stacked_decks()
        self._game = game = TrackedGame(self.variant)
        game.resume(kept.game.snapshot())
        game.continue_from(kept)
        game.batch.field("house.stacked")[:] = 1
        unknown = {kept.game.ids["cards"][number] for number in kept.game.unnamed()}
        known = [card for cards in self._drawn.values() for card in cards]
        known += [self._shown[1]] if self._shown else []
        self.question, self.unknown = None, unknown.union(self._guesses()).difference(known)
        for action in self._actions_entered():
            if self._wants_tokens(action):
                return
            game.play(action)
            if self._wants_a_card(decks):
                return
        if len(game.turns) > len(kept.turns):
            is_unseen = any(None in cards for cards in self._drawn.values())
            viewer = (game.turns[-1].seat + is_unseen) % self.variant.players
            (turn,) = game.turns_seen_by(viewer, since=len(kept.turns), keeps_secrets=True)
            self._go_on_after([*self._record["turns"], turn.to_json()], self.waiting[1:])

    def _actions_entered(self) -> Iterator[int]:
        """Yields the actions entered, while they are legal, and then any that need no asking."""
        game = self._game
        for nth, action in enumerate(self._actions):
            if game.faults[0, action]:  # It was planned before the card that came was known.
                del self._actions[nth:]
                break
            yield action
        while game.is_mid_turn and (forced_action(game) is not None or not self.choices()):
            self._actions.append(game.lane.legal()[0])
            yield self._actions[-1]

    def _stacked_decks(self) -> list[list[int]]:
        """Puts the named cards where they will be found. Gives each deck, the top card first."""
        referee, decks = self._kept.game, range(len(self.variant.market))
        numbers = referee.numbers["cards"]
        if referee.stand_ins and not referee.ending:
            referee.begin_turn()
            referee.allow_a_pass()
        if self._shown and (held := self._reserve()[self._shown[0]]) in referee.stand_ins:
            referee.bring(numbers[self._shown[1]], held)
        for deck in decks:
            for depth, card in enumerate(self._drawn[deck]):
                if card is not None:
                    referee.stack(numbers[card], deck, depth)
        return list(map(referee.pile, decks))

    def _wants_tokens(self, action: int) -> bool:
        """Asks for the tokens that an action will draw or, once they are named, lays them."""
        lane, kinds = self._game.lane, self.notation.ruleset.tokens
        step = self.notation.decisions[str(lane.decision)]
        if not step.draws_tokens or action in lane.numbering.defaults:
            return False
        if self._tokens:
            lane.view("drawn")[: len(self._tokens)] = self._tokens
        else:
            self.question = TokensDrawn(+Counter(dict(zip(kinds, lane.get("bag"), strict=True))))
        return not self._tokens

    def _wants_a_card(self, decks: list[list[int]]) -> bool:
        """Asks for the first card that has left a deck unnamed. A rival's blind one stays so."""
        lane, is_own = self._game.lane, self._kept.positions[-1].seat == self.seat
        out = {*lane.market(), *lane.view("players.*.reserve.*.number").ravel().tolist()}
        for deck, pile in enumerate(decks):
            named = self._drawn[deck]
            for depth, number in enumerate(pile):
                if number not in out or (depth < len(named) and named[depth] is not None):
                    continue
                card, is_blind = lane.ids["cards"][number], number not in lane.market()
                if (
                    depth == len(named)
                    and card in self._known_buried()
                    and (is_own or not is_blind)
                ):
                    named.append(card)
                    continue
                self.unknown = [*self.unknown, card]
                if depth == len(named) and is_blind and (not is_own or None in named):
                    named.append(None)
                elif depth == len(named) and not (self._game.over[0] or self.question):
                    self.question = CardDrawn(deck, is_blind)
        return bool(self.question)

    # Cards.

    def _guesses(self) -> list[int]:
        """Lists the cards that stand in for rivals' blind reserves in a game joined midway."""
        return never_shown(self._kept.start, self._kept.record, self.seat)

    def _with_guess_replaced(self, card: int | None) -> Record:
        """Gives the record with another guess in the place of a card that has turned up."""
        if card is None or card not in self._guesses():
            return self._record
        others = set(self.unseen(self._deck_of(card))).difference(self._guesses())
        return self._swapped(card, min(others, default=card))

    def _known_buried(self) -> list[int | None]:
        return [each.card for each in self._kept.positions[-1].buried]

    def _reserve(self) -> list[int]:
        """Lists the engine's numbers for the mover's reserve, as the turn begins."""
        mover = self._kept.positions[-1].seat
        return list(filter(None, self._kept.game.get(f"players.{mover}.reserve.number")))

    def _deck_of(self, card: int) -> int:
        return deck_of(cards_by_id(self.variant)[card])

    def _unseen_number(self, card: int | None, deck: int) -> int:
        """Gives the engine's number for a card, which must be an unseen one of this deck."""
        if card is None or card not in self.unseen(deck):
            raise InputError("that card has been seen already, or is of another deck")
        return self._kept.game.numbers["cards"][card]

    def _swapped(self, one: int, other: int) -> Record:
        """Gives the record with two cards that nobody has bought in each other's places."""
        swap, record = {one: other, other: one}, self._record
        setup = _with_swap(record["setup"], swap)
        if self._kept.start:
            setup = {"position": position_text(_start_with(self._kept.start, swap), stored=True)}
        return {**record, "setup": setup, "turns": _with_swap(record["turns"], swap)}


class _Mender(TypedFollower):
    """Plays each turn for whoever is to move, and works out any payment that it leaves out."""

    def claims(self, entry: Any) -> Claims:
        claims = super().claims({**entry, "seat": self.game.mover})
        claims.omits_the_obvious = True
        return claims


def _with_swap(value: Any, swap: dict[int, int], is_card: bool = False) -> Any:
    if isinstance(value, dict):
        return {key: _with_swap(each, swap, key in _CARD_KEYS) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_swap(each, swap, is_card) for each in value]
    return swap.get(value, value) if is_card and type(value) is int else value


def _start_with(start: Position, swap: dict[int, int]) -> Position:
    market = tuple(tuple(swap.get(card, card) for card in row) for row in start.market)
    players = []
    for player in start.players:
        reserved = (
            each._replace(card=_with_swap(each.card, swap, True)) for each in player.reserved
        )
        players.append(replace(player, reserved=tuple(reserved)))
    strongholds = {swap.get(card, card): on for card, on in start.strongholds.items()}
    return replace(start, market=market, players=tuple(players), strongholds=strongholds)
