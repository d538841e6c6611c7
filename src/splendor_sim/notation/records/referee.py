"""One of some stacked games, in plain numbers. The engine judges each choice that is made in it."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.stacked import StackedGames
from splendor_sim.files.values import shown
from splendor_sim.games.columns import ids_of
from splendor_sim.games.state import MARKET
from splendor_sim.notation.records.claims import Foul
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

Actions = Iterator[int]
"""Whoever iterates must step the game by each action before asking for the next. So one Python
function reads as a whole turn, and yet many games can be stepped together."""


class _Numbering(NamedTuple):
    steps: list[str]
    actions: dict[tuple[str | None, int, int], int]
    """By the name of the step, and the option's kind and index."""
    ids: dict[str, list[int]]
    numbers: dict[str, dict[int, int]]
    levels: list[int]


@lru_cache(maxsize=32)
def _numbering(variant: Variant) -> _Numbering:
    engine = compiled_variant(variant)
    steps = [step.name for step in engine.ruleset.steps]
    options = [
        (step, option.kind, option.number)
        for step, listed in zip(steps, engine.options, strict=True)
        for option in listed
    ]
    ids = {kind: ids_of(variant, kind) for kind in ("cards", engine.ruleset.prizes)}
    return _Numbering(
        steps,
        {option: action for action, option in enumerate(options)},
        ids,
        {kind: {each: n for n, each in enumerate(ids[kind]) if n} for kind in ids},
        [-1, *(card["level"] - 1 for card in variant.components("cards"))],
    )


class Referee:
    """Cards are the engine's numbers here, and levels count from 0."""

    def __init__(self, games: StackedGames, game: int) -> None:
        self.games, self.game, self.variant = games, game, games.variant
        self.ruleset = games.batch.engine.ruleset
        self._steps, self._actions, self.ids, self._numbers, self.levels = _numbering(self.variant)
        self._block, self._lane = divmod(game, WIDTH)
        self._faults = games.faults[game]
        self._moves, self._step = (games.rows(f"progress.{field}") for field in ("moves", "step"))
        self.mover, self._move = -1, 0
        self.step: str | None = None
        """The decision that the mover's turn waits at, or None once that turn is over."""
        self.turns_begun = 0
        self.stand_ins: dict[int, int] = {}
        """Blind reserves that are not known yet: the card that holds the place, and its turn."""
        self.learned: dict[int, int] = {}
        """For such a turn, the id of its card, once a purchase has shown it."""

    def get(self, field: str) -> Any:
        """A field as plain numbers and lists."""
        return self.games.rows(field)[self._block, ..., self._lane].tolist()

    def of_mover(self, field: str) -> Any:
        return self.get(f"players.{self.mover}.{field}")

    def put(self, field: str, values: Sequence[int]) -> None:
        self.games.rows(field)[self._block, : len(values), self._lane] = values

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
        return (None, *self.ruleset.endings)[int(self.get("progress.ending"))]

    def begin_turn(self) -> None:
        self.mover, self._move = self.get("progress.seat"), self.get("progress.moves")
        self.turns_begun += 1
        self._look()

    def _look(self) -> None:
        step = self._step.item(self._block, self._lane)
        goes_on = step and self._moves.item(self._block, self._lane) == self._move
        self.step = self._steps[step] if goes_on else None

    def action(self, kind: int, index: int) -> int | None:
        """The action for an option of this decision, if it has such an option."""
        return self._actions.get((self.step, kind, index))

    def fault(self, kind: int, index: int) -> int:
        """The rule that an option of this decision would break, or 0."""
        action = self.action(kind, index)
        return self.ruleset.sequence_rule if action is None else int(self._faults.item(action))

    def choose(self, kind: int, index: int, refusal: Callable[[], str]) -> Actions:
        if rule := self.fault(kind, index):
            raise Foul(refusal(), rule)
        yield self._actions[self.step, kind, index]
        self._look()

    def legal(self) -> list[int]:
        return list((self._faults == 0).nonzero()[0].tolist())

    def choose_the_only_way(self) -> Actions:
        (action,) = self.legal()
        yield action
        self._look()

    def stack(self, card: int, level: int) -> bool:
        """Moves a card to the top of that deck, if it can still be in it."""
        deck = self.games.deck(self.game, level)
        if card in self.stand_ins and self.levels[card] == level and len(deck):
            self.exchange(card, int(deck[0]))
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
        deck = self.games.deck(self.game, self.levels[other])
        deck[deck == other] = stand_in
        self.stand_ins = {swapped.get(card, card): turn for card, turn in self.stand_ins.items()}
        self.games.reconsider()

    def unseen(self, level: int) -> list[int]:
        """The cards of a level that the record has not named so far."""
        held = [card for card in self.stand_ins if self.levels[card] == level]
        return [*self.games.deck(self.game, level).tolist(), *held]
