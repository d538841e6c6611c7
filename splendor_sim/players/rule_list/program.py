"""Compiles a rule list to the instructions that the engine runs."""

import dataclasses
import functools
import operator
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splendor_sim.engine.recording import find
from splendor_sim.errors import InputError
from splendor_sim.games import state
from splendor_sim.games.ruleset import Ruleset, ruleset_of
from splendor_sim.language.expressions import Tree, names_in, parse
from splendor_sim.language.model import AIMS, Rule, RuleList, Strategy
from splendor_sim.language.rule_lists import conditions_of, rule_list
from splendor_sim.language.vocabulary import TABLE, Choice, Feature, vocabulary_of
from splendor_sim.players.rule_list import memory
from splendor_sim.players.rule_list.interpreter import instructions as code
from splendor_sim.players.rule_list.interpreter.assembly import Assembler, OutOfScratchError
from splendor_sim.players.rule_list.interpreter.graph import Graph, Node, Source
from splendor_sim.players.rule_list.interpreter.native import Assembled, NativeCode
from splendor_sim.simd import layout
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

RULE_KINDS = {
    "buy": state.BUY,
    "reserve": state.RESERVE,
    "reserve_blind": state.BLIND,
    "take": state.TAKE,
    "collect": memory.COLLECT,
    "aim": memory.AIM,
    "second_aim": memory.SECOND_AIM,
}


@dataclasses.dataclass(frozen=True)
class Compiled:
    """A rule list as instructions for one variant."""

    program: NDArray[Any]
    """One `Program`. Its formulas point into `instructions`, which must stay alive."""
    instructions: tuple[NDArray[Any], ...]
    forbids: Mapping[str, NDArray[Any]]
    """For each kind of move that is ever forbidden, a `Formula` for when it is."""
    kernels: frozenset[str]
    """The names of the feature kernels that it runs."""
    native: NativeCode


@functools.lru_cache(maxsize=512)
def compiled(strategy: Strategy, variant: Variant) -> Compiled:
    return compile_rules(rule_list(strategy, variant.game), variant, strategy.label)


def compile_rules(rules: RuleList, variant: Variant, label: str) -> Compiled:
    for sharing in (True, False):
        try:
            return _Compiler(variant).compile(rules, sharing)
        except OutOfScratchError:
            continue
    raise InputError(f"{label}: an expression is nested too deeply to be computed")


@functools.cache
def kernel_numbers(ruleset: Ruleset) -> dict[str, int]:
    """The number of each kernel that computes features, by its name."""
    own = ruleset.module("players.rule_list.{}.features")
    assert len(own.KERNELS) <= memory.FIRST_EXTRA_KERNEL
    numbered = *enumerate(own.KERNELS), *enumerate(own.EXTRA_KERNELS, memory.FIRST_EXTRA_KERNEL)
    return {kernel.__name__: number for number, kernel in numbered}


def plan_reading_kernels(ruleset: Ruleset) -> set[str]:
    """The names of the kernels whose features depend on the target or an aim."""
    own = ruleset.module("players.rule_list.{}.features")
    return {kernel.__name__ for kernel in own.READING_THE_PLAN}


def block_type(ruleset: Ruleset) -> type[memory.Block]:
    block: type[memory.Block] = ruleset.module("players.rule_list.{}.features").Block
    return block


@functools.lru_cache(maxsize=32)
def _sources(variant: Variant) -> dict[Feature, Source]:
    """Where a block holds each feature, and the range of its values."""
    ruleset = ruleset_of(variant)
    vocabulary, numbers = vocabulary_of(variant.game), kernel_numbers(ruleset)
    ranges, sources = vocabulary.ranges(variant), {}
    for feature in vocabulary.features:
        if feature.otherwise is not None and not variant.is_expanded:
            value, row = feature.otherwise, f"house.counting.{feature.otherwise}"
            offset = find(block_type(ruleset), row).offset
            sources[feature] = Source(offset, 0, 0, code.SMALL, TABLE, None, value, value)
            continue
        offset, step, seat_step, size = find(block_type(ruleset), feature.field)
        kind, group = code.BYTES.index(size // WIDTH), numbers.get(feature.kernel or "")
        sources[feature] = Source(
            offset, step, seat_step, kind, feature.scope, group, *ranges[feature.bound]
        )
    return sources


class _Compiler:
    def __init__(self, variant: Variant) -> None:
        game, ruleset = variant.game, ruleset_of(variant)
        block = block_type(ruleset)
        self._vocabulary, self._sources = vocabulary_of(game), _sources(variant)
        self._scopes = self._vocabulary.scopes(variant)
        self._choices = [
            each
            for each in self._vocabulary.choices
            if variant.is_expanded or not each.needs_expansion
        ]
        self._scope_of = {action.name: action.scope for action in self._vocabulary.actions}
        self._reading_the_plan, self._numbers = (
            plan_reading_kernels(ruleset),
            kernel_numbers(ruleset),
        )
        self._scratch = find(block, "machine.scratch.0").offset
        counting = find(block, "house.counting")
        self._constants = range(counting.offset, counting.offset + counting.size, WIDTH)
        self._program = layout.allocate(memory.Program)
        self._instructions: list[NDArray[Any]] = []
        self._assembled: list[Assembled] = []
        self._scope_sizes = layout.locate(block, "constants.scope_sizes.*")
        self._seat_at = layout.locate(block, "seat").offset
        self._graph = Graph()

    def compile(self, rules: RuleList, sharing: bool) -> Compiled:
        """Compiles every rule, choice and forbid.

        With `sharing`, what one rule has computed is kept for the later rules that need it.
        """
        every_rule = (*rules.rules, *rules.fallback)
        self._program["rule_count"] = len(every_rule)
        pairs = self._rule_values(every_rule)
        shared = self._assembler([node for pair in pairs for node in pair])
        slots = self._program["rules"][0, : len(every_rule)]
        for slot, rule, pair in zip(slots, every_rule, pairs, strict=True):
            slot["kind"] = RULE_KINDS[rule.do]
            assembler = shared if sharing else self._assembler(pair)
            for name, node in zip(("when", "best"), pair, strict=True):
                self._store(slot[name], node, self._scope_of[rule.do], assembler)
            for node in pair:
                assembler.release(node)
        for slot, choice in zip(self._program["choices"][0], self._choices, strict=False):
            build = self._graph.condition if choice.condition else self._graph.value
            node = build(rules.choices[choice.name], self._visible(choice.scope, 0))
            self._store(slot, node, choice.scope, self._assembler([node]))
            slot["reads_prices"] = self._reads_prices(rules.choices[choice.name], choice.scope)
            if choice.usual:
                slot["is_usual"], slot["weights"] = self._as_usual(node, choice)
        forbids = {do: self._forbid(do, when) for do, when in conditions_of(rules.forbids).items()}
        bits = functools.reduce(operator.or_, (each.listing.kernels for each in self._assembled))
        kernels = frozenset(name for name, number in self._numbers.items() if bits >> number & 1)
        wanted_next = self._vocabulary.visible("token")["wanted_next"]
        self._program["uses_runner_up"] = wanted_next.kernel in kernels
        native = NativeCode(self._assembled, self._seat_at)
        return Compiled(self._program, tuple(self._instructions), forbids, kernels, native)

    def _reads_prices(self, tree: Tree, scope: str) -> bool:
        named = map(self._vocabulary.visible(scope).__getitem__, names_in(tree))
        return any(each.field.startswith("features.") and each.otherwise is None for each in named)

    def _forbid(self, do: str, when: Tree) -> NDArray[Any]:
        [scope] = [each.scope for each in self._vocabulary.forbiddable if each.name == do]
        formula = layout.allocate(code.Formula)
        node = self._graph.condition(when, self._visible(scope, 0))
        self._store(formula[0], node, scope, self._assembler([node]))
        return formula

    def _rule_values(self, rules: Sequence[Rule]) -> list[tuple[Node, Node]]:
        pairs, version = [], 0
        for rule in rules:
            sources = self._visible(self._scope_of[rule.do], version)
            when = self._graph.condition(rule.when, sources)
            pairs.append((when, self._graph.value(rule.best, sources)))
            version += rule.do in (*AIMS, "collect")
        return pairs

    def _as_usual(self, node: Node, choice: Choice) -> tuple[bool, list[int]]:
        """Whether a value is a whole-number sum of the choice's usual terms, and their weights."""
        sources = self._visible(choice.scope, 0)
        base, *terms = (self._graph.value(parse(each, ""), sources) for each in choice.usual)
        weights = [0] * len(terms)
        for nth, term in reversed(list(enumerate(terms))):
            signs = {code.ADD_MULTIPLE: int(node.number), code.ADD: 1, code.SUBTRACT: -1}
            operands = [
                each.operands[0] if each.operation == code.FROM_SMALL else each
                for each in node.operands
            ]
            if node.operation in signs and node.kind != code.REAL and operands[1] is term:
                weights[nth], node = signs[node.operation], operands[0]
        return node is base, weights

    def _visible(self, scope: str, version: int) -> Mapping[str, Source]:
        return {
            name: dataclasses.replace(self._sources[feature], version=version)
            if feature.kernel in self._reading_the_plan
            else self._sources[feature]
            for name, feature in self._vocabulary.visible(scope).items()
        }

    def _assembler(self, nodes: Sequence[Node]) -> Assembler:
        return Assembler(nodes, self._scopes, self._scratch, self._constants)

    def _store(self, formula: Any, node: Node, scope: str, assembler: Assembler) -> None:
        listing, number = assembler.assemble(node), list(self._scopes).index(scope)
        instructions = np.array([*listing.computed.values()], layout.dtype(code.Instruction))
        self._instructions.append(instructions)
        formula["instructions"], formula["length"] = instructions.ctypes.data, len(instructions)
        formula["kernels"], formula["value"] = listing.kernels, listing.value
        formula["kind"], formula["scope"] = node.kind, number
        rows_at = self._scope_sizes.offset + number * self._scope_sizes.step
        self._assembled.append(Assembled(formula, listing, rows_at))
