"""A parsed expression. Equal trees compare equal, so shared parts are computed once."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Number:
    value: float


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Call:
    """An operator or function.

    Two operands: + - * / < <= > >= == != and or min max. One: neg not abs.
    Three: if, as (condition, then, otherwise).
    Until its names are put in, a tree may also call one of the vocabulary's lookups.
    """

    operator: str
    operands: tuple["Tree", ...]


Tree = Number | Name | Call


def names_in(tree: Tree) -> set[str]:
    if isinstance(tree, Call):
        return set().union(*map(names_in, tree.operands))
    return {tree.name} if isinstance(tree, Name) else set()
