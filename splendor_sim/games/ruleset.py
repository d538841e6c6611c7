"""What a game tells the rest of the package about itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from splendor_sim.games.columns import Column
from splendor_sim.games.state import PAIR, TAKE, Block, State
from splendor_sim.games.steps import Option, Step
from splendor_sim.games.views import Meaning, Reader, shared_meaning
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants import game_module
from splendor_sim.variants.variant import Variant


class Award(NamedTuple):
    """A kind of tile that players earn with their cards, and that results list by turn."""

    name: str
    """Such as `noble`, `royal`, `city` or `post`."""
    kind: str
    """Its kind of component, which also names the column that counts them."""
    first_order: tuple[str, ...]
    """The columns that sort a game's seats by who earned one first."""


@dataclass(frozen=True, eq=False)
class Ruleset:
    """The steps, the memory and the columns of one game."""

    name: str
    folders: tuple[str, ...]
    """Its folder under `games` and under each player, after those of any that it builds on."""
    title: str
    rule_letters: Mapping[int, str]
    """The letter of each series of rules, by the number from which its faults count."""
    sequence_rule: int
    """The rule that gives the order of a turn's steps."""
    tokens: tuple[str, ...]
    prize: str
    """`noble` or `royal`."""
    endings: tuple[str, ...]
    """The values of the `ending` column. The last is `unfinished`."""
    victories: tuple[str, ...]
    """The ways to win that have a `won_by_` column."""
    first_prize_order: tuple[str, ...]
    """The columns that sort a game's seats by who got a prize first."""

    steps: tuple[Step, ...]
    take_meaning: Callable[[Option], Meaning]
    """Says which tokens a main action takes."""
    seen: Mapping[str, Reader]
    """What a player can see, by name."""

    state: type[State]
    block: type[Block]
    extents: Callable[[Variant], Mapping[str, int]]
    """The length of each array that is declared with `used`."""
    fill_template: Callable[[Numbers, Variant], None]
    """Fills in `house`, and what every new game starts with, in one block."""
    set_by_play: tuple[str, ...]
    """Fields that dealing or a turn always overwrites. A new game saves time by leaving them."""

    results: Callable[[Variant], Sequence[Column]]
    turn_log: Callable[[Variant], Sequence[Column]]
    setup_log: Callable[[Variant], Sequence[Column]]
    state_log: Callable[[Variant], Sequence[Column]]
    """How a game stands between turns. Columns of the `mover` are what each seat has."""

    gambles: frozenset[str] = frozenset()
    """The steps before the action whose outcome is left to chance."""
    stops_after_reserve: frozenset[str] = frozenset()
    """The steps at which a reserve cannot be planned further, without seeing the cards drawn."""
    spiral: tuple[int, ...] = ()
    """The cells of the board, if there is one, in the order in which they are filled."""
    other_awards: Mapping[str, str] = field(default_factory=dict)
    """What players earn besides prizes, such as `city`, each with its kind of component."""
    adapted: Callable[[Variant], "Ruleset"] | None = None
    """Gives the ruleset that a variant needs in place of this one, with the same kernels."""

    @property
    def bans(self) -> dict[str, tuple[str, str]]:
        """For each field of a `Ban`, its field of `house` and its kind of component."""
        others = {name: (f"banned_{name}", kind) for name, kind in self.other_awards.items()}
        return {"card": ("banned_card", "cards"), "prize": ("void_prize", self.prizes), **others}

    @property
    def prizes(self) -> str:
        """The kind of component that prizes are."""
        return f"{self.prize}s"

    @property
    def kernels(self) -> tuple[str, ...]:
        """The modules that have the game's layouts, and its kernels for the hooks."""
        return tuple(f"{__package__}.{folder}.turn" for folder in self.folders)

    def awards(self, variant: Variant) -> list[Award]:
        """What players earn in a variant: prizes or whatever replaces them, and then any more."""
        others = [
            Award(name, kind, (f"{name}_1_turn", "seat"))
            for name, kind in self.other_awards.items()
            if variant.components(kind)
        ]
        if others and others[0].name == self.endings[0]:
            return others
        return [Award(self.prize, self.prizes, self.first_prize_order), *others]

    def module(self, path: str) -> Any:
        """Imports its own module of a package, given as in `players.playouts.{}`."""
        return game_module(path, self.folders[-1])

    def cite(self, fault: int) -> str:
        """Names the rule that a fault's number stands for, such as `S13`."""
        start = max(each for each in self.rule_letters if each <= fault)
        return f"{self.rule_letters[start]}{fault - start}"

    def step(self, name: str) -> int:
        return [step.name for step in self.steps].index(name)

    def meaning(self, step: str, option: Option) -> Meaning:
        """What an option does at the step of this name."""
        if step == "action" and option.kind in (TAKE, PAIR):
            return self.take_meaning(option)
        return shared_meaning(self.steps[self.step(step)], option)


def ruleset_of(variant: Variant) -> Ruleset:
    """The ruleset that plays a variant: its game's own, or one that builds on that."""
    ruleset = base_ruleset(variant.ruleset)
    return ruleset.adapted(variant) if ruleset.adapted else ruleset


def base_ruleset(game: str) -> Ruleset:
    """The ruleset of a game as printed, without expansions."""
    ruleset: Ruleset = game_module("games.{}.ruleset", game).RULESET
    return ruleset
