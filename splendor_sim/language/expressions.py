"""Parses the expressions of strategy files into trees, within limits on their size.

Python's parser reads the syntax, but nothing is ever evaluated.
"""

import ast
import keyword
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

from splendor_sim.errors import InputError, typography_hint, unknown
from splendor_sim.files.values import MaybeThousands, shown


@dataclass(frozen=True)
class Number:
    value: float


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Call:
    """An operator or function, with its operands.

    Two operands: + - * / < <= > >= == != and or min max. One: neg not abs.
    Three: if, as (condition, then, otherwise).
    Until its names are resolved, a tree may also call one of the vocabulary's lookups.
    """

    operator: str
    operands: tuple["Tree", ...]


Tree = Number | Name | Call
"""A parsed expression. Equal trees compare equal, so shared parts are computed once."""


def names_in(tree: Tree) -> set[str]:
    if isinstance(tree, Call):
        return set().union(*map(names_in, tree.operands))
    return {tree.name} if isinstance(tree, Name) else set()


MAX_LENGTH = 10_000
MAX_NODES = 2000
MAX_DEPTH = 100
MAX_NUMBER = 1e9


@dataclass(frozen=True)
class SizedTree:
    """A tree with its size, which is costly to count later because subtrees are shared."""

    tree: Tree
    nodes: int = 1
    depth: int = 1


def measured_call(operator: str, operands: list[SizedTree], place: str) -> SizedTree:
    """Builds a `Call`, and refuses it if it is too large or too deep."""
    nodes = 1 + sum(operand.nodes for operand in operands)
    depth = 1 + max(operand.depth for operand in operands)
    check_depth(depth, place)
    if nodes > MAX_NODES:
        raise InputError(
            f"{place}: the expression has more than {MAX_NODES} parts, which is the limit"
        )
    return SizedTree(Call(operator, tuple(operand.tree for operand in operands)), nodes, depth)


def check_depth(depth: int, place: str) -> None:
    if depth > MAX_DEPTH:
        raise too_deep(place)


def too_deep(place: str) -> InputError:
    return InputError(
        f"{place}: the expression is more than {MAX_DEPTH} operations deep, which is the limit"
    )


def checked_number(value: object, subject: str) -> float:
    """Returns a number that strategies may use, as a float. `subject` opens any error message."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InputError(f"{subject} must be a number, not {shown(value)}{typography_hint(value)}")
    if not abs(value) <= MAX_NUMBER:
        raise InputError(f"{subject} must lie within {MAX_NUMBER:,.0f} of 0, not {shown(value)}")
    return value if isinstance(value, MaybeThousands) else float(value)


FUNCTIONS = ("min", "max", "abs")

_TRUTHS = {"true": 1.0, "false": 0.0}
_WORDS = ("and", "or", "not", "if", "else", *_TRUTHS, *FUNCTIONS)
_WORD = re.compile(rf"\b({'|'.join(_WORDS)})\b", re.IGNORECASE | re.ASCII)
_TYPOGRAPHY = str.maketrans(
    {"\u2212": "-", "\u2013": "-", "\u2264": "<=", "\u2265": ">=", "\u2260": "!="}
    | {"\xd7": "*", "\xf7": "/"}
)
_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.And: "and",
    ast.Or: "or",
    ast.USub: "neg",
    ast.Not: "not",
}
_DECIMAL_COMMA = "write decimals with a point, as in 0.5; a comma only separates arguments"
_MISTAKES = (
    (r"[\"'\u2018\u2019\u201c-\u201e]", "an expression has no quotes inside it, straight or curly"),
    (r"=>|=<", "write >= or <=, with the = last"),
    (r"<>", "write != for 'is not equal to'"),
    (r"(?<![<>=!])=(?!=)|===", "write == to compare"),
    (r"&", "write 'and' in place of & or &&"),
    (r"\|", "write 'or' in place of | or ||"),
    (r"!(?!=)", "write 'not' in place of !"),
    (r"\^|\*\*", "there are no powers (^ or **); multiply instead, as in points * points"),
    (r"//|%", "there is no // or %; / divides exactly"),
    (r"\?", "write a choice as: a if condition else b"),
    (r";", "separate arguments with commas, not semicolons"),
    (
        r"(?<!\w)(?>\d[\d_]*\.?\d*(?:[eE][+-]?\d+)?)[^\W\d]",
        "a number runs into a name; put an operator between them, as in 2 * points",
    ),
)
_STRANGE = re.compile(r"[^\w .,()+\-*/<>=!]")


def parse(text: str, place: str, lookups: tuple[str, ...] = ()) -> Tree:
    """Parses an expression. `place` opens any error message.

    `lookups` names the functions of a colour that it may call, besides min, max and abs.
    """
    if len(text) > MAX_LENGTH:
        raise InputError(
            f"{place}: the expression is longer than the limit of {MAX_LENGTH:,} characters"
        )
    reader = _Reader(_WORD.sub(lambda word: word[0].lower(), one_line(text)), place, lookups)
    return reader.convert(reader.syntax(), depth=1).tree


def one_line(text: str) -> str:
    """An expression without its comments and line breaks."""
    return " ".join(re.sub(r"#.*", "", text).split())


def is_free_name(word: str) -> bool:
    """Whether a word can be the name of a parameter or a definition."""
    return (
        re.fullmatch(r"\w+", word) is not None
        and word.isidentifier()
        and unicodedata.is_normalized("NFKC", word)
        and not keyword.iskeyword(word)
        and word.lower() not in _WORDS
    )


class _Reader:
    """Converts one expression from Python's syntax tree, and explains its mistakes."""

    def __init__(self, text: str, place: str, lookups: tuple[str, ...]) -> None:
        self.text = text.translate(_TYPOGRAPHY)
        self.place, self.lookups = place, lookups

    def error(self, cause: str) -> InputError:
        excerpt = self.text if len(self.text) <= 80 else self.text[:77] + "..."
        return InputError(f"{self.place}: cannot read {excerpt!r}: {cause}")

    def syntax(self) -> ast.expr:
        if not self.text:
            raise InputError(f"{self.place}: the expression is empty")
        for sign, advice in _MISTAKES:
            if re.search(sign, self.text):
                raise self.error(advice)
        if strange := _STRANGE.search(self.text):
            raise self.error(
                f"{strange[0]!r} has no meaning in an expression" + typography_hint(strange[0])
            )
        try:
            return ast.parse(self.text, mode="eval").body
        except (RecursionError, MemoryError):
            raise too_deep(self.place) from None
        except SyntaxError as error:
            if "too many nested" in error.msg:
                raise too_deep(self.place) from None
            raise self.error(self.cause_of(error)) from None

    def cause_of(self, error: SyntaxError) -> str:
        if self.text.count("(") != self.text.count(")"):
            return "the brackets do not match"
        if "leading zeros" in error.msg:
            return _DECIMAL_COMMA if re.search(r"\d,0\d", self.text) else "a number starts with 0"
        if re.search(r"\bif\b", self.text) and ("else" in error.msg or error.offset == 1):
            return "write a choice as: a if condition else b"
        rest = self.text[error.offset - 1 :] if error.offset else ""
        return f"something is missing or extra at {rest[:20]!r}" if rest else "it stops too soon"

    def convert(self, node: ast.expr, depth: int) -> SizedTree:
        check_depth(depth, self.place)

        def each(*nodes: ast.expr) -> list[SizedTree]:
            return [self.convert(child, depth + 1) for child in nodes]

        match node:
            case ast.Constant(value=int() | float() as value):
                number = checked_number(value, f"{self.place}: a number")
                return SizedTree(Number(number))
            case ast.Name(id=name) if name in FUNCTIONS:
                raise self.error(f"{name} is a function, and needs brackets after it")
            case ast.Name(id=name):
                return SizedTree(Number(_TRUTHS[name]) if name in _TRUTHS else Name(name))
            case ast.UnaryOp(op=ast.UAdd()):
                return each(node.operand)[0]
            case ast.UnaryOp():
                return self.call(self.operator(node.op), each(node.operand))
            case ast.BinOp():
                return self.call(self.operator(node.op), each(node.left, node.right))
            case ast.BoolOp():
                return self.fold(self.operator(node.op), each(*node.values))
            case ast.Compare():
                pairs = zip(node.ops, pairwise(each(node.left, *node.comparators)), strict=True)
                return self.fold("and", (self.call(self.operator(op), two) for op, two in pairs))
            case ast.IfExp():
                return self.call("if", each(node.test, node.body, node.orelse))
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                return self.function(name, each(*node.args))
            case ast.Call():
                raise self.error("an operator is missing before a bracket, as in 2 * (a + b)")
            case ast.Tuple(elts=[_, *_]):
                joined = re.search(r"\d,\d", self.text)
                raise self.error(_DECIMAL_COMMA if joined else "join conditions with 'and'")
            case ast.Attribute():
                raise self.error("a name has no dots in it")
        raise self.error("only numbers, names, operators, min, max and abs can be used")

    def operator(self, node: ast.AST) -> str:
        if type(node) not in _OPERATORS:
            raise self.error("there is no 'in' or 'is'; compare with == and join with 'or'")
        return _OPERATORS[type(node)]

    def function(self, name: str, arguments: list[SizedTree]) -> SizedTree:
        if name not in (known := (*FUNCTIONS, *self.lookups)):
            raise unknown("function", name, known, self.place)
        if name in ("abs", *self.lookups):
            if len(arguments) != 1:
                raise self.error(f"{name} takes one argument")
            return self.call(name, arguments)
        if len(arguments) < 2:
            raise self.error(f"{name} takes two or more arguments")
        return self.fold(name, arguments)

    def call(self, operator: str, operands: Iterable[SizedTree]) -> SizedTree:
        return measured_call(operator, list(operands), self.place)

    def fold(self, operator: str, operands: Iterable[SizedTree]) -> SizedTree:
        return reduce(lambda left, right: self.call(operator, (left, right)), operands)
