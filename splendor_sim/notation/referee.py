"""The two sides of checking a turn: what a record claims, and a game in which to try it."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from splendor_sim.engine.compiled import Snapshots
from splendor_sim.engine.stepping import StackedGames
from splendor_sim.files.values import shown
from splendor_sim.games.ruleset import Ruleset
from splendor_sim.games.state import BUY, MOST_SEATS
from splendor_sim.notation.lanes import TRUE, Lane
from splendor_sim.notation.turns import is_given, keys_of_play
from splendor_sim.notation.wording import Cell

Actions = Iterable[int]
"""The actions that play part of a turn. The caller steps the game by each, and calls
`Referee.look`, before asking for the next. So a function can be written for one game, and yet many
games are stepped together."""
_SEAT_PATHS = [f"players.{seat}." for seat in range(MOST_SEATS)]


class Foul(Exception):
    """Something wrong with a record, with the number of the rule that it breaks, if any."""

    def __init__(self, reason: str, rule: int | None = None) -> None:
        super().__init__(reason)
        self.rule = rule


class Incomplete(Foul):
    """A turn stops short of something that the rules ask for."""


def require(condition: object, reason: str, rule: int | None = None) -> None:
    if not condition:
        raise Foul(reason, rule)


def index_among(words: Sequence[str], word: object, rule: int) -> int:
    """Finds a word in a list, or raises a Foul."""
    if word not in words:
        raise Foul(f"{shown(word)} is not one of {', '.join(words)}", rule)
    return words.index(word)


def token_counts(given: object, kinds: Sequence[str], key: str, rule: int) -> list[int]:
    """Reads the value of a key that counts tokens, and gives the count of each kind."""
    if not isinstance(given, dict):
        raise Foul(f'{key} must be an object such as {{"red": 2}}, not {shown(given)}')
    counts = [0] * len(kinds)
    for name, count in given.items():
        if count is not None and not (type(count) is int and 0 <= count < 1000):
            raise Foul(f"{key} has {shown(count)} where a count of tokens should be")
        if count:
            counts[index_among(kinds, name, rule)] = count
    return counts


class Claims:
    """The keys of one turn of a record, not yet checked.

    Each key is taken out as it is played, so any that are left at the end do not belong.
    """

    omits_the_obvious = False
    """Whether it may leave out the usual payment, and any choice that has one legal answer."""
    omits_the_draw = False
    """Whether it may leave out the card that refills the market."""
    gaps: tuple[int, ...] = ()
    late_foul: Foul | None = None
    """Where the refill comes late (E7), the deck of each gap so far, and the first fault in it."""

    def __init__(self, turn: object, ruleset: Ruleset) -> None:
        if not isinstance(turn, dict):
            raise Foul(f"a turn must be an object, not {shown(turn)}")
        self.given, self._tokens, of_play = turn, ruleset.tokens, keys_of_play(ruleset.folders[-1])
        self.left = left = turn.copy()
        self.seat, self.rule = left.pop("seat", None), left.pop("rule", None)
        if not (all(left.values()) and of_play.issuperset(left)):
            self.left = {key: left[key] for key in of_play & left.keys() if is_given(left[key])}

    def needed(self, key: str, reason: str, rule: int) -> Any:
        """Takes a key that the turn must have. `reason` says why it must."""
        try:
            return self.left.pop(key)
        except KeyError:
            raise Incomplete(self.lacks(key, reason), rule) from None

    def listed(self, key: str, rule: int) -> list[Any]:
        """Takes a key whose value is a list."""
        values = self.left.pop(key, [])
        if not isinstance(values, list):
            raise Foul(f"{key} must be a list, not {shown(values)}", rule)
        return values

    def counts(self, key: str, rule: int) -> list[int]:
        """Takes a key that counts tokens, and gives the count of each kind."""
        return token_counts(self.left.pop(key, {}), self._tokens, key, rule)

    def in_words(self, counts: Sequence[int]) -> str:
        named = zip(self._tokens, counts, strict=False)
        return ", ".join(f"{count} {name}" for name, count in named if count) or "nothing"

    # The rest word parts of a refusal in the terms of JSON. Typed moves have their own.

    def lacks(self, key: str, reason: str) -> str:
        return f"{reason}, but the turn has no {key!r}"

    def out_of_turn(self, due: int, again: str) -> str:
        return f"seat {due} is to play{again}, but 'seat' is {shown(self.seat)}"

    def quoted(self, key: str) -> str:
        return f"{key!r} is {shown(self.left[key])}"

    def named(self, noun: str, component: int) -> str:
        return f"{noun} {component}"

    def cells(self, *cells: Cell) -> str:
        return shown(cells[0] if len(cells) == 1 else list(cells))


class Referee(Lane):
    """A game in which the record decides every draw, and the engine judges every choice.

    A blind reserve that the record gives only by its level is played with a stand-in: any unseen
    card of that level, which is exchanged for another whenever the record turns out to need it.
    So is a card that such a reserve buries (T7). Decks count from 0 here.
    """

    def __init__(self, games: StackedGames, game: int, is_live: bool = False) -> None:
        """In a live game the engine makes the draws, and a typed move may stop short."""
        super().__init__(games.batch, game, games.faults[game].data)
        self.games, self.is_live = games, is_live
        self._steps, self._actions = self.numbering.steps, self.numbering.actions
        self._seat, self._moves, self._step = (
            self.view(f"progress.{field}").item for field in ("seat", "moves", "step")
        )
        self.mover, self._move = -1, 0
        self.step: str | None = None
        """The decision that the mover's turn waits at, or None once that turn is over."""
        self.turns_begun = 0
        self.stand_ins: dict[int, int] = {}
        """For the number of each stand-in, the index of the turn that reserved it."""
        self.unseen_draws: dict[int, list[int]] = {}
        """For the index of each such turn, the card that it kept and any that it buried."""
        self.learned: dict[int, int] = {}
        """For a turn that drew only one card unseen, its id, once a purchase has shown it."""
        self._places: dict[int, set[int]] = {}
        """For each card that was named as it was buried, the cards in whose place it may now be.
        That is its own place, until it is drawn unseen as one of two."""
        self.unnamed_draw: Incomplete | None = None
        """Set when a turn has left out its new card. It counts only if the game then goes on."""

    def of_mover(self, field: str) -> Any:
        return self.get(self._mover_path + field)

    def number_of(self, kind: str, component: object, rule: int) -> int:
        """Finds the engine's number for the id of a card or tile, or raises a Foul."""
        numbers = self.numbers[kind]
        if type(component) is not int or component not in numbers:
            raise Foul(f"{shown(component)} is not the id of one of the {kind}", rule)
        return numbers[component]

    def snapshot(self) -> Snapshots:
        return self.games.snapshot(self.games.lanes[[self.game]])

    def begin_turn(self) -> None:
        self.mover, self._move, self.step = self._seat(), self._moves(), self._steps[self._step()]
        self._mover_path = _SEAT_PATHS[self.mover]
        self.turns_begun += 1

    def look(self) -> None:
        """Brings `step` up to date after an action."""
        self.step = self._steps[self._step()] if self._moves() == self._move else None

    def fault(self, kind: int, index: int) -> int:
        """Gives the rule that an option of this decision would break, or 0."""
        action = self._actions.get((self.step, kind, index))
        return self.ruleset.sequence_rule if action is None else self.faults[action]

    def choose(self, kind: int, index: int, refusal: str = "", rule: int = 0) -> int:
        """Gives the action for an option of this decision, or raises a Foul if it is illegal.

        `rule` is the one to cite if there is no such option at all.
        """
        action = self._actions.get((self.step, kind, index))
        if action is None or self.faults[action]:
            raise Foul(refusal, rule if rule and action is None else self.fault(kind, index))
        return action

    def on_offer(self) -> list[int]:
        """Lists the cards of the market and then the mover's reserve, as options index them."""
        offered: list[int] = self.market() + self.of_mover("reserve.number")
        return offered

    # The cards that are face down.

    def pile(self, deck: int) -> list[int]:
        """Lists all the cards of a deck, in the order in which they will be drawn."""
        under = [card for card, its_deck, _ in self.buried().tolist() if its_deck == deck]
        return [*reversed(self.deck(deck)), *under]

    def unseen(self, deck: int) -> list[int]:
        """Lists the cards that are in a deck, or that stand in for a reserve from it."""
        held = [card for card in self.stand_ins if self.deck_of[card] == deck]
        return [*reversed(self.pile(deck)), *held]

    def unnamed(self) -> list[int]:
        buried = self.buried()["number"].tolist() if self.variant.modules else ()
        return [*self.stand_ins, *(card for card in buried if self._places.get(card) != {card})]

    def draw_unseen(self, cards: list[int]) -> None:
        """Notes that this turn keeps the first of these cards and buries any other, unseen."""
        self.stand_ins[cards[0]] = self.turns_begun - 1
        self.unseen_draws[self.turns_begun - 1] = cards
        for places in self._places.values():
            places.update(cards if places.intersection(cards) else ())

    def bury_seen(self, card: int) -> None:
        """Notes that the record names a card that goes under its deck."""
        for places in self._places.values():
            places.discard(card)
        self._places[card] = {card}

    def learn_blind_card(self, turn: Claims) -> None:
        """Takes a card that is bought without having been seen for the buyer's unknown reserve."""
        if not self.stand_ins or turn.left.get("action") != "buy" or "card" not in turn.left:
            return
        card = self.number_of("cards", turn.left["card"], self.notation.rules["buy"])
        reserve = self.of_mover("reserve.number")
        if any(self.bring(card, each) for each in list(self.stand_ins) if each in reserve):
            index = self.stand_ins.pop(card)
            # A record can name a card that was one of two only if it names both.
            if len(self.unseen_draws[index]) == 1:
                del self.unseen_draws[index]
                self.learned[index] = self.ids["cards"][card]

    def allow_a_pass(self) -> None:
        """Swaps the mover's stand-ins for cards that they cannot buy, as a pass requires."""
        for slot, card in enumerate(self.of_mover("reserve.number"), self.market_size):
            for other in self.unseen(self.deck_of[card]) if card in self.stand_ins else ():
                if not self.fault(BUY, slot) and other not in self.stand_ins:
                    card = other if self.bring(other, card) else card

    def stack(self, card: int, deck: int, depth: int = 0) -> bool:
        """Moves a card to the top of a deck, or below so many. Says whether it can be there."""
        shuffled = self.deck(deck)
        place, top = shuffled.tobytes().find(card), len(shuffled) - 1 - depth
        if 0 <= place <= top:
            shuffled[place], shuffled[top] = shuffled[top], card
            return True
        pile = self.pile(deck)
        return depth < len(pile) and self.bring(card, pile[depth], pile[:depth])

    def bring(self, card: int, place: int, fixed: Collection[int] = ()) -> bool:
        """Moves a face-down card to where the card `place` is, if the record allows it there."""
        movable = set(self.unseen(self.deck_of[place])).difference(fixed)
        if card not in movable or place not in self._places.get(card, [place]):
            return False
        if card == place:
            return True
        chain = self._making_way(place, card, movable - {place, card})
        for other in reversed(chain):
            self._exchange(card, other)
        return bool(chain)

    def _making_way(self, card: int, gap: int, untried: set[int]) -> list[int]:
        """Finds cards that can each move to the place of the next, and the last to the gap."""
        places = self._places.get(card, {gap})
        if gap in places:
            return [card]
        for other in sorted(places & untried):
            untried.discard(other)
            if chain := self._making_way(other, gap, untried):
                return [card, *chain]
        return []

    def _exchange(self, first: int, second: int) -> None:
        """Swaps two face-down cards of one deck, wherever they are."""

        def swapped(card: int) -> int:
            return second if card == first else first if card == second else card

        for seat, reserve in enumerate(self.get("players.*.reserve.*.number")):
            for slot, card in enumerate(reserve):
                if card in (first, second):
                    place = f"players.{seat}.reserve.{slot}"
                    self.lay(place, f"printed.{swapped(card)}")
                    self.put(f"{place}.hidden", TRUE)
        shuffled, buried = self.deck(self.deck_of[first]), self.buried()["number"]
        shuffled[:], buried[:] = bytes(map(swapped, shuffled)), list(map(swapped, buried))
        self.stand_ins = {swapped(card): turn for card, turn in self.stand_ins.items()}
        self._places = {card: set(map(swapped, places)) for card, places in self._places.items()}
        for drawn in reversed(self.unseen_draws.values()):
            drawn[:] = map(swapped, drawn)
            if first in drawn and second in drawn:
                break  # This draw kept the other card, and nothing before it changes.
        self.games.reconsider()
