"""The classes that hold a strategy and its rules, once they have been read."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from splendor_sim.language.expressions import Tree

AIMS = ("aim", "second_aim")
"""The actions that only mark a card for later rules, and make no move."""


@dataclass(frozen=True)
class WeightsFile:
    """The bytes of a weights file, known by their digest."""

    digest: str
    content: bytes | None = field(compare=False, repr=False)
    """None if the run that should hold them has lost them."""

    @classmethod
    def of(cls, content: bytes) -> "WeightsFile":
        return cls(hashlib.sha256(content).hexdigest()[:32], content)


@dataclass(frozen=True)
class Strategy:
    """Everything needed to play a strategy, with no reference to any file.

    It is hashable, travels to workers, and is stored in a run's manifest.
    """

    label: str
    kind: str
    """One of `players.registry.KINDS`."""
    texts: tuple[str, ...] = ()
    """A rule list: its text, then the text of each file that it extends, nearest first.
    A Python strategy: its source. Search: the texts of the rule list that plays its playouts."""
    parameters: tuple[tuple[str, float], ...] = ()
    """Values given after the name, sorted by name. Search always has `rollouts`."""
    weights: WeightsFile | None = None
    """The learned player's weights. With None, it plays those shipped for the variant."""
    origin: Any = field(default=None, compare=False, repr=False)
    """Where the code of a plain bot or a program is. It is the only field that is not stored."""

    @property
    def typed_parameters(self) -> str:
        """Writes the parameters as they are typed after a name: `greed=2,switch_turn=14`."""
        return ",".join(f"{name}={value:.15g}" for name, value in self.parameters)


@dataclass(frozen=True)
class Parameter:
    value: float
    min: float | None = None
    max: float | None = None
    step: float | None = None
    """Tuning keeps the value to multiples of this. Whole numbers play fastest."""


@dataclass(frozen=True)
class Rule:
    """One rule, ready to compile: every name in `when` and `best` is a feature."""

    do: str
    when: Tree
    best: Tree
    text: str
    """The rule in one line, as its author wrote it."""
    name: str = ""
    """Its name, unless that only repeats `do`."""


@dataclass(frozen=True)
class Forbid:
    """Moves that are played only when nothing else is legal."""

    do: str
    when: Tree
    text: str
    name: str
    place: str
    """Where its `when` is written."""


@dataclass(frozen=True)
class RuleList:
    """A strategy file with its bases merged, and its parameters and definitions put in."""

    description: str
    parameters: Mapping[str, Parameter]
    rules: tuple[Rule, ...]
    fallback: tuple[Rule, ...]
    choices: Mapping[str, Tree]
    """An expression for every choice of the game, the defaults included."""
    forbids: tuple[Forbid, ...] = ()
    """The forbids as written. Each rule's `when`, and the fallback's, already obeys them."""
