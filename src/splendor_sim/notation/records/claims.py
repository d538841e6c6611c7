"""How a game writes its turns into a record, and plays a record's turns back to the engine.

Nothing here judges a move: the engine does, through a `Referee`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from splendor_sim.files.values import shown
from splendor_sim.games.columns import ACTION_NAMES
from splendor_sim.games.state import BLIND, BUY, MARKET, PASS, RESERVE, TAKE
from splendor_sim.variants.variant import Variant

Json = dict[str, Any]
Logged = Mapping[str, int]
"""One row of a game's `turn_log` or `setup_log`."""

TURN_KEYS = (
    *("seat", "privileges", "replenished", "action", "tokens", "cells", "card", "blind", "paid"),
    *("revealed", "joker", "ability_cell", "stolen", "royal", "returned", "noble"),
)
"""In the order of play. Any other key of a turn is a note."""


class Foul(Exception):
    """What is wrong with a record, and the number of the rule that says so, if one does."""

    def __init__(self, reason: str, rule: int | None = None) -> None:
        super().__init__(reason)
        self.rule = rule


def require(condition: object, reason: str, rule: int | None = None) -> None:
    if not condition:
        raise Foul(reason, rule)


class Referee(Protocol):
    """One game in the engine, which stops at every step of a turn that is due."""

    variant: Variant

    def get(self, field: str) -> Any:
        """A field as plain numbers and lists. `mover` is the seat whose turn it is."""

    def put(self, field: str, values: Sequence[int]) -> None: ...

    def lay(self, field: str, printed: str) -> None:
        """Puts one of the house's printed components in a slot."""

    def number_of(self, kind: str, component: object, rule: int) -> int:
        """The engine's number for the id of a card, noble or royal."""

    def level_of(self, card: int) -> int:
        """From 0."""

    def stack(self, card: int, level: int) -> bool:
        """Moves a card to the top of that deck, if it is in it."""

    def at(self, step: str) -> bool: ...

    def choose(self, kind: int, index: int, refusal: str | Mapping[int, str]) -> None:
        """Plays an option, or raises the refusal for the rule that it breaks."""

    def proceed(self) -> None:
        """Passes a step that has no options."""


class Claims:
    """One turn of a record. Each key is taken as it is needed, so those left do not belong."""

    def __init__(self, turn: object, tokens: Sequence[str]) -> None:
        if not isinstance(turn, Mapping):
            raise Foul(f"a turn must be an object, not {shown(turn)}")
        given = without_blanks(turn)
        self.left = {key: given[key] for key in TURN_KEYS if key in given}
        self._tokens = tokens

    def take(self, key: str) -> Any:
        return self.left.pop(key, None)

    def needed(self, key: str, reason: str, rule: int) -> Any:
        require(key in self.left, f"{reason}, but the turn has no {key!r}", rule)
        return self.take(key)

    def listed(self, key: str) -> list[Any]:
        values = self.left.pop(key, [])
        if not isinstance(values, list):
            raise Foul(f"{key} must be a list, not {shown(values)}")
        return values

    def next_of(self, key: str, reason: str, rule: int) -> Any:
        """The next value of a key that is a list only when it has several."""
        value = self.needed(key, reason, rule)
        if not isinstance(value, list):
            return value
        if value[1:]:
            self.left[key] = value[1:]
        return value[0]

    def counts(self, key: str, rule: int) -> list[int]:
        given = self.left.pop(key, {})
        if not isinstance(given, Mapping):
            raise Foul(f'{key} must be an object such as {{"red": 2}}, not {shown(given)}')
        counts = [0] * len(self._tokens)
        for name, count in given.items():
            if count is not None and not (type(count) is int and 0 <= count < 1000):
                raise Foul(f"{key} has {shown(count)} where a count of tokens should be")
            if count:
                counts[place_among(self._tokens, name, rule)] = count
        return counts

    def in_words(self, counts: Sequence[int]) -> str:
        named = zip(self._tokens, counts, strict=False)
        return ", ".join(f"{count} {name}" for name, count in named if count) or "nothing"


def without_blanks(turn: Mapping[str, Any]) -> Json:
    """Other tools write `false`, `""` or `[]` for what did not happen."""
    return {key: value for key, value in turn.items() if key not in TURN_KEYS or _is_given(value)}


def _is_given(value: object) -> bool:
    if isinstance(value, Mapping):
        return any(value.values())
    return bool(value) or type(value) is int


def place_among(words: Sequence[str], word: object, rule: int) -> int:
    if word not in words:
        raise Foul(f"{shown(word)} is not one of {', '.join(words)}", rule)
    return words.index(word)


@dataclass(frozen=True)
class RecordKeys:
    rules: Mapping[str, int]
    """The rule for `players`, `market`, `reserve`, `buy`, `points` and `winners`, for each key of
    a turn and for each ending."""
    write_setup: Callable[[Logged, Variant], Json]
    write_turn: Callable[[Logged], Json]
    """These two give only the keys that are the game's own."""
    lay_out: Callable[[Referee, Mapping[str, Any]], None]
    """Lays out what a record's `setup` has besides the market."""
    play_turn: Callable[[Referee, Claims], None]


def token_counts(row: Logged, prefix: str, names: Sequence[str]) -> dict[str, int]:
    return {name: count for name in names if (count := row[f"{prefix}_{name}"])}


def action_of(turn: Claims, rules: Mapping[str, int]) -> str:
    return ACTION_NAMES[place_among(ACTION_NAMES, turn.take("action"), rules["action"])]


def reserve(game: Referee, turn: Claims, rules: Mapping[str, int], refusal: str) -> None:
    rule, blind = rules["reserve"], turn.take("blind")
    require(blind is None or blind is True, f"blind must be true or false, not {shown(blind)}")
    card = turn.needed("card", "a card is reserved", rule)
    number = game.number_of("cards", card, rule)
    if blind:
        level = game.level_of(number)
        require(game.stack(number, level), f"card {card} is reserved from a deck it has left", rule)
        game.choose(BLIND, level, refusal)
    else:
        market = game.get("cards.number")[:MARKET]
        require(number in market, f"card {card} is reserved, but is not face up", rule)
        game.choose(RESERVE, market.index(number), refusal)


def buy(game: Referee, turn: Claims, rules: Mapping[str, int], forbidden: str = "") -> None:
    """`forbidden` says why a card on offer may not be bought, apart from its price."""
    rule = rules["buy"]
    card = turn.needed("card", "a card is bought", rule)
    number = game.number_of("cards", card, rule)
    offered = game.get("cards.number")[:MARKET] + game.get("mover.reserve.number")
    require(number in offered, f"card {card} is neither face up nor in the buyer's reserve", rule)
    refusals = {
        rule: f"card {card} {forbidden}",
        rules["paid"]: f"the player cannot afford card {card}",
    }
    game.choose(BUY, offered.index(number), refusals)
    _pay(game, turn, rules["paid"])


def _pay(game: Referee, turn: Claims, rule: int) -> None:
    """The engine pays as little gold as it can, and then offers to swap gold for gems."""
    claimed, least_gold = turn.counts("paid", rule), game.get("turn.paid")
    refusal = (
        f"pays {turn.in_words(claimed)}, where {turn.in_words(least_gold)} is due, "
        "or the player's gold in place of some of it"
    )
    for kind, due in enumerate(least_gold[:-1]):
        for _ in range(due - claimed[kind]):
            require(game.at("keep"), refusal, rule)
            game.choose(TAKE, kind, refusal)
    require(game.get("turn.paid") == claimed, refusal, rule)
    if game.at("keep"):
        game.choose(PASS, 0, refusal)


def draw(game: Referee, turn: Claims, rule: int) -> None:
    """Lets the engine move the cards, with the one that the record reveals on top of its deck."""
    if not game.at("draw"):
        return
    if game.get("turn.action") != BLIND:
        level = game.level_of(game.get("cards.number")[game.get("turn.slot")])
        if game.get("deck_sizes")[level]:
            card = turn.needed("revealed", "the market must be refilled", rule)
            stacked = game.stack(game.number_of("cards", card, rule), level)
            require(stacked, f"card {card} is revealed, but is not in deck {level + 1}", rule)
    game.proceed()


def return_tokens(game: Referee, turn: Claims, rule: int) -> None:
    returned, limit = turn.counts("returned", rule), game.variant.rule("token_limit")
    returns = f"returns {turn.in_words(returned)}"
    for kind, count in enumerate(returned):
        for _ in range(count):
            require(game.at("return"), f"{returns}, which leaves fewer than {limit} tokens", rule)
            game.choose(TAKE, kind, f"{returns}, which the player does not hold")
    require(not game.at("return"), f"{returns}, and keeps more than {limit} tokens", rule)
