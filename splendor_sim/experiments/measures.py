"""What a study can measure: `QUANTITY` or `WHO.QUANTITY`, such as `winner.cards`.

Every measure is a ratio of two sums over seats, so all get their intervals in the same way.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Literal

import numpy as np

from splendor_sim.analysis.timing import first_to
from splendor_sim.errors import InputError, unknown
from splendor_sim.games.ruleset import Award, Ruleset, ruleset_of
from splendor_sim.games.state import MOST_SEATS, WHOLE_WIN
from splendor_sim.notation.wording import ORDINALS, printed_name
from splendor_sim.runs.parts import NULL
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant

Rows = Callable[[str], Numbers]
"""Gives a result column by name, shaped (deals, seatings, seats). In the column `strategy`, the
strategy under study is 0."""
Count = Callable[[Rows], tuple[Numbers | int, Numbers | int]]
"""Gives what each seat adds to a ratio's numerator, and what it adds to the denominator."""

_VERBS = {"turns": "takes", "cards": "buys", "points": "scores", "reserves": "makes"}
_NOT_COUNTS = re.compile(r"won_by_.*|.*_in_play")


@dataclass(frozen=True)
class Measure:
    """How to work out one kind of figure from a run's rows, and how to word it."""

    key: str
    noun: str
    """Its name in a sentence, such as "the win rate"."""
    opening: str
    units: str
    """The words before and after a value, as in "the winner buys" 13 "cards"."""
    scale: Literal["share", "edge", "count"]
    """An edge is a difference of shares."""
    parts: tuple[tuple[str, Count], ...] = ()
    """Its ratios, with their names. Most measures have one, unnamed. `each_noble` has a named one
    for each noble, and `seat_spread` an unnamed one for each seat."""
    fair: Count | None = None
    """The ratio that equal players would get in the same games, if it is tested against that."""
    association: bool = False
    """Whether the player is picked by what happened in the game, so that it shows no cause."""
    is_spread: bool = False
    """Whether its value is the highest of its parts less the lowest."""
    of_wins: bool = False
    """Whether it is a win rate, or a difference between win rates."""
    of_subject: bool = False
    """Whether it is about the strategy under study, which its noun does not say."""

    @property
    def has_own_cases(self) -> bool:
        return any(name for name, _ in self.parts)


@dataclass(frozen=True)
class _Who:
    """The player that a measure's prefix picks, such as `winner`."""

    name: str
    owned: str
    """A template for something of that player's, such as "the winner's {}"."""
    weight: Callable[[Rows], Numbers | int]
    """How much each seat counts as that player."""


def measure_named(key: str, variant: Variant, subject: str) -> Measure:
    """The measure of a match with this key. Sentences call the strategy under study `subject`."""
    game = ruleset_of(variant)
    seats, _, name = key.rpartition(".")
    people = _people(game.awards(variant), variant.players, subject)
    if seats and seats not in people:
        raise unknown("player", seats, people.keys() - {""})
    who = people[seats]
    of_games = {measure.key: measure for measure in _of_games(game, variant)}
    of_seats = {measure.key: measure for measure in _of_seats(game, variant, who)}
    if name in of_games:
        if seats:
            raise InputError(f"{name} is of the whole game; leave out '{seats}.'")
        return of_games[name]
    if name not in of_seats:
        modules = f"with modules={variant.rule('modules')}" if variant.is_expanded else ""
        raise unknown("measure", name, of_games | of_seats, modules)
    measure = of_seats[name]
    fair = None if seats in ("winner", "everyone") else measure.fair
    return replace(
        measure,
        key=key,
        parts=(("", partial(_weighted, measure.parts[0][1], who.weight)),),
        association=seats.startswith("first_to_"),
        of_subject=not seats,
        fair=partial(_weighted, fair, who.weight) if fair else None,
    )


def wins_over_fair_share(rows: Rows) -> tuple[Numbers, int]:
    """The studied strategy's win share less the table's mean, times the number of seats."""
    wins = rows("win_share").astype(np.int32)
    return (wins * wins.shape[2] - wins.sum(axis=2, keepdims=True)) * (rows("strategy") == 0), 1


def _weighted(
    count: Count, weight: Callable[[Rows], Numbers | int], rows: Rows
) -> tuple[Numbers | int, Numbers | int]:
    (top, bottom), weights = count(rows), weight(rows)
    return np.multiply(top, weights, dtype=np.int32), np.multiply(bottom, weights, dtype=np.int32)


def _people(awards: Iterable[Award], players: int, subject: str) -> dict[str, _Who]:
    def seated(seat: int, rows: Rows) -> Numbers:
        return np.equal(rows("seat"), seat)

    def first_at(award: Award) -> _Who:
        first = f"the first to get a {award.name}"
        return _Who(first, f"the {{}} of {first}", partial(_first, award))

    return {
        "": _Who(subject, "the {}", lambda rows: rows("strategy") == 0),
        "everyone": _Who("a player", "the {}", lambda rows: 1),
        "winner": _Who("the winner", "the winner's {}", lambda rows: rows("win_share")),
        **{f"first_to_{award.name}": first_at(award) for award in awards},
        **{
            f"seat_{seat}": _Who(f"the {nth} seat", f"the {nth} seat's {{}}", partial(seated, seat))
            for seat, nth in enumerate(ORDINALS[:players])
        },
    }


def _first(award: Award, rows: Rows) -> Numbers:
    return first_to(award, rows, seat_axis=2)


def _is_first(award: Award, rows: Rows) -> tuple[Numbers, int]:
    return _first(award, rows), 1


def _whole(count: Count) -> tuple[tuple[str, Count], ...]:
    return (("", count),)


def _of_seats(game: Ruleset, variant: Variant, who: _Who) -> Iterator[Measure]:
    """The measures of one player, worded for `who` but not yet limited to that player's seats."""

    def share(key: str, noun: str, verb: str, count: Count) -> Measure:
        words = who.owned.format(noun), f"{who.name} {verb}", "of games"
        return Measure(key, *words, "share", _whole(count))

    wins = share("win_rate", "win rate", "wins", lambda rows: (rows("win_share"), WHOLE_WIN))
    yield replace(wins, fair=_fair_share, of_wins=True)
    for award in game.awards(variant):
        noun, verb = f"chance of being first to a {award.name}", f"is first to a {award.name} in"
        yield share(f"first_to_{award.name}", noun, verb, partial(_is_first, award))
    for victory in game.victories:
        key = f"won_by_{victory}"
        noun, verb = f"chance of a victory by {victory}", f"has a victory by {victory} in"
        yield share(key, noun, verb, partial(_plain, key))
    prizes = (award.name for award in game.awards(variant))
    for prize, (nth, word) in product(prizes, enumerate(ORDINALS, 1)):
        column, which = f"{prize}_{nth}_turn", f"{word} {prize}"
        if column in (each.name for each in game.results(variant)):
            got = f"chance of a {which}", f"gets a {which} in"
            yield share(f"got_{prize}_{nth}", *got, partial(_present, column))
            when = (
                who.owned.format(f"turn of the {which}"),
                f"{who.name}'s {which} comes on turn",
            )
            yield Measure(column, *when, "", "count", _whole(partial(_when_present, column)))
    for each in game.results(variant):
        if not each.nullable and not _NOT_COUNTS.fullmatch(each.name):
            units = re.sub(r"cards_level_(\d)", r"level \1 cards", each.name)
            units = re.sub(r"bonus_(\w+)", r"\1 bonuses", units)
            verb = _VERBS.get(units.rpartition(" ")[2], "gets")
            words = who.owned.format(f"number of {units}"), f"{who.name} {verb}", units
            yield Measure(each.name, *words, "count", _whole(partial(_plain, each.name)))


def _fair_share(rows: Rows) -> tuple[Numbers, int]:
    """The mean win share of all seats. A game that nobody wins lowers it, and so is no loss."""
    wins = rows("win_share")
    return wins.sum(axis=2, keepdims=True), WHOLE_WIN * wins.shape[2]


def _plain(column: str, rows: Rows) -> tuple[Numbers, int]:
    return rows(column), 1


def _present(column: str, rows: Rows) -> tuple[Numbers, int]:
    return rows(column) != NULL, 1


def _when_present(column: str, rows: Rows) -> tuple[Numbers, Numbers]:
    return np.maximum(rows(column), 0), rows(column) != NULL


def _of_games(game: Ruleset, variant: Variant) -> Iterator[Measure]:
    """The measures of a whole game, which take no prefix."""
    noun = "the first seat's edge over a fair share of wins"
    edge = Measure("seat_advantage", noun, f"{noun} is", "", "edge", _whole(_seat_advantage))
    yield replace(edge, fair=lambda rows: (0, 1), of_wins=True)
    noun = "the gap between the best and the worst seat's win rate"
    seats = tuple(("", partial(_wins_of_seat, seat)) for seat in range(MOST_SEATS))
    yield Measure("seat_spread", noun, f"{noun} is", "", "edge", seats, is_spread=True)
    for code, ending in enumerate(game.endings):
        how = "are left unfinished" if ending == game.endings[-1] else f"end by {ending}"
        noun = f"the share of games that {how}"
        count = partial(_ended, code)
        yield Measure(f"ending_{ending}", noun, f"{noun} is", "", "share", _whole(count))
    columns = [column.name for column in game.results(variant)]
    for award in game.awards(variant):
        noun = f"the chance that a {award.name} in play is taken"
        parts = tuple(
            (printed_name(row), partial(_taken, award, columns, row["id"]))
            for row in variant.components(award.kind)
        )
        yield Measure(f"each_{award.name}", noun, f"{noun} is", "", "share", parts)


def _seat_advantage(rows: Rows) -> tuple[Numbers, int]:
    """The first seat's win share less each seat's, so a game that nobody wins favours none."""
    wins = rows("win_share")
    return wins[:, :, :1] - wins, WHOLE_WIN


def _wins_of_seat(seat: int, rows: Rows) -> tuple[Numbers, Numbers]:
    seated = rows("seat") == seat
    return rows("win_share") * seated, WHOLE_WIN * seated


def _ended(code: int, rows: Rows) -> tuple[Numbers, int]:
    return rows("ending") == code, 1


def _taken(award: Award, names: list[str], prize: int, rows: Rows) -> tuple[Numbers, Numbers | int]:
    columns = filter(re.compile(rf"{award.name}_\d+").fullmatch, names)
    taken = np.any([rows(column) == prize for column in columns], axis=(0, 3))[..., None]
    in_play = f"{award.kind}_in_play"
    return taken, rows(in_play) >> prize & 1 if in_play in names else 1
