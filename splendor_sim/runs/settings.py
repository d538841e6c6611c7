"""The settings that decide a run's games: its variant, strategies, line-ups and seed."""

import hashlib
import itertools
import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from splendor_sim.arithmetic import distinct_orders
from splendor_sim.errors import InputError
from splendor_sim.language.model import Strategy
from splendor_sim.language.strategy_files import differ_only_in_extends, how_to_name
from splendor_sim.notation.position import Position
from splendor_sim.notation.position_files import position_text
from splendor_sim.players import stored
from splendor_sim.players.registry import kind_of
from splendor_sim.players.stored import weights_path
from splendor_sim.runs.limits import MAX_LINEUPS, MAX_STRATEGIES
from splendor_sim.variants.variant import Variant

MOST_GAMES_PER_LAP = 8192
"""With more line-ups than this allows, a run of usual length has too few deals for each."""
FEWEST_PATTERNS = 3
PATTERNS_WEIGHED = 1500

Lineup = tuple[int, ...]


@dataclass(frozen=True)
class RunSettings:
    """All that decides the games of a run, however long it is.

    Deal d belongs to line-up d % len(lineups). One deal for every line-up is a lap, and a run is
    a whole number of laps.
    """

    variant: Variant
    strategies: tuple[Strategy, ...]
    lineups: tuple[tuple[int, ...], ...]
    """Who plays whom, as indices into `strategies`. Users know a line-up as a `table`."""
    seed: int = 0
    specs: Mapping[str, str] = field(default_factory=dict, compare=False)
    """How each label's strategy was typed, where that is known. Only shown, never opened."""
    files: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Likewise, the file that each kind of custom component came from, and the position."""
    position: Position | None = None
    """Where every game starts, as its mover sees it. The strategies then keep their seats."""

    def __post_init__(self) -> None:
        pinned = (kind_of(each).pinned(each, self.variant) for each in self.strategies)
        object.__setattr__(self, "strategies", tuple(pinned))
        if len(self.strategies) > MAX_STRATEGIES or not 0 < len(self.lineups) <= MAX_LINEUPS:
            raise InputError(
                f"a run has at most {MAX_STRATEGIES} strategies, and 1 to {MAX_LINEUPS:,} tables"
            )
        labels = [strategy.label for strategy in self.strategies]
        if len(set(labels)) != len(set(self.strategies)):
            raise InputError("two different strategies share a label")
        players = self.variant.players
        for lineup in self.lineups:
            if len(lineup) != players or not all(is_whole(i, 0, len(labels) - 1) for i in lineup):
                raise InputError(f"each table must seat {players} of the run's strategies")
        if len({self._count_seatings(lineup) for lineup in self.lineups}) > 1:
            raise InputError("the tables of a run must all have the same number of seatings")

    @cached_property
    def seatings(self) -> int:
        """How many games one deal gives."""
        return self._count_seatings(self.lineups[0])

    def _count_seatings(self, lineup: tuple[int, ...]) -> int:
        if self.position:
            return 1
        labels = [self.strategies[index].label for index in lineup]
        return distinct_orders([labels.index(label) for label in labels])

    @property
    def games_per_lap(self) -> int:
        return len(self.lineups) * self.seatings

    def seated(self, lineup: int) -> tuple[Strategy, ...]:
        return tuple(self.strategies[index] for index in self.lineups[lineup])

    def to_json(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            **self.variant.to_json(),
            "strategies": [stored.to_json(strategy) for strategy in self.strategies],
            "tables": [list(lineup) for lineup in self.lineups],
            **({"position": position_text(self.position, stored=True)} if self.position else {}),
        }

    @property
    def unnamed(self) -> "RunSettings":
        """These settings without the names of components, which never affect play."""
        variant = self.variant.unnamed
        position = self.position and replace(self.position, variant=variant)
        return replace(self, variant=variant, position=position)

    def continuing(self, held: "RunSettings") -> "RunSettings":
        """Adapts these settings to continue a stored run.

        A strategy that differs from the stored one only in what it calls its base takes the stored
        text.
        """
        strategies = (
            new  # Only this one knows where a bot's code is, and surely has its weights.
            if new in held.strategies
            else next((old for old in held.strategies if differ_only_in_extends(old, new)), new)
            for new in self.strategies
        )
        return replace(self, strategies=tuple(strategies))

    def differences(self, wanted: "RunSettings") -> Iterator[str]:
        """Each way in which these settings are not the wanted ones, in words."""
        held, asked = self.variant, wanted.variant
        if held.game != asked.game:
            yield f"its game is {held.game}, not {asked.game}"
            return
        if self.seed != wanted.seed:
            yield f"its seed is {self.seed}, not {wanted.seed}"
        if held.players != asked.players:
            yield f"it has {held.players} players, not {asked.players}"
        for rule in sorted(dict(held.changed_rules + asked.changed_rules)):
            if held.rule(rule) != asked.rule(rule):
                yield f"its rule {rule} is {held.rule(rule)}, not {asked.rule(rule)}"
        for kind in sorted(held.custom | asked.custom):
            if held.components(kind) != asked.components(kind):
                yield f"its {kind} differ"
        if self.position and wanted.position:
            if replace(self.position, variant=asked) != wanted.position:
                yield "it starts from another position"
        elif self.position or wanted.position:
            yield f"it starts from {'a position' if self.position else 'new deals, not a position'}"
        old, new = (", ".join(each.label for each in side.strategies) for side in (self, wanted))
        if old != new:
            yield f"its strategies are {old}, not {new}"
            return
        for was, now in dict.fromkeys(zip(self.strategies, wanted.strategies, strict=False)):
            if was.parameters != now.parameters:
                yield f"the parameters of its strategy {was.label} differ"
            elif was.weights and was.weights != now.weights:
                kept = weights_path(Path(), was.weights.digest).as_posix()
                yield f"the weights of its strategy {was.label} differ (it keeps its own as {kept})"
            elif was != now:
                yield f"the text of its strategy {was.label} differs{how_to_name(was, held.game)}"
        if self.lineups != wanted.lineups and held.players == asked.players:
            yield "its tables differ"


def is_whole(value: object, low: int, high: int) -> bool:
    return type(value) is int and low <= value <= high


def digest(data: object) -> str:
    """A hash of some JSON data, in sixteen hexadecimal digits."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def check_entrants(strategies: Sequence[Strategy], players: int) -> None:
    if not players <= len(strategies) <= MAX_STRATEGIES:
        raise InputError(
            f"a tournament of {players}-player tables takes {players} to {MAX_STRATEGIES} "
            f"strategies, not {len(strategies)}"
        )
    [(label, entries)] = Counter(strategy.label for strategy in strategies).most_common(1)
    if entries > 1:
        raise InputError(
            f"{label} is entered twice; to enter a twin, give it a label: twin={label}"
        )


def tournament_lineups(strategies: int, players: int) -> tuple[Lineup, ...]:
    """Every line-up, or a fixed and balanced sample if they are too many."""
    most = MOST_GAMES_PER_LAP // math.factorial(players)
    if math.comb(strategies, players) <= most:
        return tuple(itertools.combinations(range(strategies), players))
    return _cyclic_design(strategies, players, max(most // strategies, FEWEST_PATTERNS))


def _cyclic_design(strategies: int, players: int, patterns: int) -> tuple[Lineup, ...]:
    """Picks line-ups that seat every strategy equally often, and pairs about equally often.

    The strategies stand in a ring, and each of a few patterns is turned all the way round it.
    How often two of them meet depends on their distance in the ring, so each new pattern is the
    one that best evens out the distances used so far.
    """
    step = max(math.comb(strategies - 1, players - 1) // PATTERNS_WEIGHED, 1)
    others = itertools.combinations(range(1, strategies), players - 1)
    candidates = [(0, *rest) for rest in itertools.islice(others, 0, None, step)]
    distances = {
        pattern: Counter((a - b) % strategies for a, b in itertools.permutations(pattern, 2))
        for pattern in candidates
    }
    met: Counter[int] = Counter()
    lineups: set[Lineup] = set()

    def unevenness(pattern: Lineup) -> int:
        return sum(count * (2 * met[gap] + count) for gap, count in distances[pattern].items())

    for _ in range(patterns):
        for pattern in sorted(candidates, key=unevenness):
            turned = {
                tuple(sorted((member + turn) % strategies for member in pattern))
                for turn in range(strategies)
            }
            if len(turned) == strategies and turned.isdisjoint(lineups):
                lineups |= turned
                met += distances[pattern]
                break
    return tuple(sorted(lineups))
