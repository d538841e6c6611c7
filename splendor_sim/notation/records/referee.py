"""One of some stacked games, in plain numbers. The engine judges each choice that is made in it."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.stepping import StackedGames
from splendor_sim.files.values import shown
from splendor_sim.games.columns import ids_of
from splendor_sim.games.state import LEVEL_COUNT, MARKET, MOST_SEATS
from splendor_sim.notation.records.claims import Foul
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

Actions = Iterable[int]
"""Whoever iterates must step the game by each action, and `look`, before asking for the next.
So one function reads as a whole turn, and yet many games can be stepped together."""
_SEAT_PATHS = [f"players.{seat}." for seat in range(MOST_SEATS)]


class _Numbering(NamedTuple):
    steps: list[str | None]
    """A game that is over is at the first, which has None for its name."""
    actions: dict[tuple[str | None, int, int], int]
    """By the name of the step, and the option's kind and index."""
    ids: dict[str, list[int]]
    numbers: dict[str, dict[int, int]]
    levels: list[int]
    full_decks: list[bytes]


@lru_cache(maxsize=32)
def _numbering(variant: Variant) -> _Numbering:
    engine = compiled_variant(variant)
    steps: list[str | None] = [None, *(step.name for step in engine.ruleset.steps[1:])]
    options = [
        (step, option.kind, option.number)
        for step, listed in zip(steps, engine.options, strict=True)
        for option in listed
    ]
    ids = {kind: ids_of(variant, kind) for kind in ("cards", engine.ruleset.prizes)}
    levels = [-1, *(card["level"] - 1 for card in variant.components("cards"))]
    return _Numbering(
        steps,
        {option: action for action, option in enumerate(options)},
        ids,
        {kind: {each: n for n, each in enumerate(ids[kind]) if n} for kind in ids},
        levels,
        [bytes(n for n, each in enumerate(levels) if each == deck) for deck in range(LEVEL_COUNT)],
    )


class Referee:
    """Cards are the engine's numbers here, and levels count from 0."""

    def __init__(self, games: StackedGames, game: int) -> None:
        self.games, self.game, self.variant = games, game, games.variant
        self.ruleset = games.batch.engine.ruleset
        self._steps, self._actions, self.ids, self._numbers, self.levels, self.full_decks = (
            _numbering(self.variant)
        )
        self._block, self._lane = divmod(game, WIDTH)
        self._faults = games.faults[game].data
        self._cards, self._deck_sizes = games.decks(game)
        self._views: dict[str, Numbers] = {}
        self._seat, self._moves, self._step, self._ending = (
            self._view(f"progress.{field}").item for field in ("seat", "moves", "step", "ending")
        )
        self.mover, self._move = -1, 0
        self.step: str | None = None
        """The decision that the mover's turn waits at, or None once that turn is over."""
        self.turns_begun = 0
        self.stand_ins: dict[int, int] = {}
        """Blind reserves that are not known yet: the card that holds the place, and its turn."""
        self.learned: dict[int, int] = {}
        """For such a turn, the id of its card, once a purchase has shown it."""

    def _view(self, field: str) -> Numbers:
        self._views[field] = view = self.games.rows(field)[self._block, ..., self._lane]
        return view

    def get(self, field: str) -> Any:
        """A field as plain numbers and lists."""
        return (self._views[field] if field in self._views else self._view(field)).tolist()

    def of_mover(self, field: str) -> Any:
        return self.get(self._mover_path + field)

    def put(self, field: str, values: Sequence[int]) -> None:
        self._view(field)[: len(values)] = values

    def lay(self, slot: str, printed: str) -> None:
        self.games.lay(self.game, slot, printed)

    def number_of(self, kind: str, component: object, rule: int) -> int:
        """The engine's number for the id of a card, noble or royal."""
        if type(component) is not int or component not in self._numbers[kind]:
            raise Foul(f"{shown(component)} is not the id of one of the {kind}", rule)
        return self._numbers[kind][component]

    def market(self) -> list[int]:
        slots: list[int] = self.get("cards.number")
        return slots[:MARKET]

    @property
    def ending(self) -> str | None:
        return self.ruleset.endings[ending - 1] if (ending := self._ending()) else None

    def begin_turn(self) -> None:
        self.mover, self._move, self.step = self._seat(), self._moves(), self._steps[self._step()]
        self._mover_path = _SEAT_PATHS[self.mover]
        self.turns_begun += 1

    def action(self, kind: int, index: int) -> int | None:
        """The action for an option of this decision, if it has such an option."""
        return self._actions.get((self.step, kind, index))

    def fault(self, kind: int, index: int) -> int:
        """The rule that an option of this decision would break, or 0."""
        action = self.action(kind, index)
        return self.ruleset.sequence_rule if action is None else self._faults[action]

    def choose(self, kind: int, index: int, refusal: Callable[[], str]) -> int:
        """The action for an option of this decision, if it is legal."""
        action = self._actions.get((self.step, kind, index))
        if action is None or self._faults[action]:
            raise Foul(refusal(), self.fault(kind, index))
        return action

    def look(self) -> None:
        """Call it after each action."""
        self.step = self._steps[self._step()] if self._moves() == self._move else None

    def legal(self) -> list[int]:
        return list((self.games.faults[self.game] == 0).nonzero()[0].tolist())

    def deck(self, level: int) -> memoryview:
        """Writable, and with its top card last."""
        start = self.games.deck_starts[level]
        return self._cards[start : start + self._deck_sizes[level]]

    def stack(self, card: int, level: int) -> bool:
        """Moves a card to the top of that deck, if it can still be in it."""
        deck = self.deck(level)
        if card in self.stand_ins and self.levels[card] == level and len(deck):
            self.exchange(card, deck[0])
        place = deck.tobytes().find(card)
        if place >= 0:
            deck[place], deck[-1] = deck[-1], card
        return place >= 0

    def exchange(self, stand_in: int, other: int) -> None:
        """Swaps a stand-in with a card of its level that is in the deck or is a stand-in too."""
        swapped = {stand_in: other, other: stand_in}
        for seat, reserve in enumerate(self.get("players.*.reserve.*.number")):
            for slot, card in enumerate(reserve):
                if card in swapped:
                    place = f"players.{seat}.reserve.{slot}"
                    self.lay(place, f"printed.{swapped[card]}")
                    self.games.batch.field(f"{place}.hidden")[self._block, self._lane] = -1
        deck = self.deck(self.levels[other])
        if other in deck:
            deck[deck.tobytes().index(other)] = stand_in
        self.stand_ins = {swapped.get(card, card): turn for card, turn in self.stand_ins.items()}
        self.games.reconsider()

    def unseen(self, level: int) -> list[int]:
        """The cards of a level that the record has not named so far."""
        held = [card for card in self.stand_ins if self.levels[card] == level]
        return [*self.deck(level), *held]
