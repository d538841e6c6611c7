"""Machine code made while the program runs, for arithmetic on rows that no kernel could foresee.

It is written straight in LLVM's language, which takes milliseconds where Numba takes seconds.
"""

import contextlib
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import llvmlite.binding as llvm
import numpy as np

from splendor_sim.simd.library import Library
from splendor_sim.simd.processor import processor
from splendor_sim.simd.values import WIDTH

SMALL, WIDE, REAL = "i8", "i16", "float"
_BYTES = {SMALL: 1, WIDE: 2, REAL: 4}
_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "div"}
_COMPARISONS = {
    "<": ("icmp slt", "fcmp olt"),
    "<=": ("icmp sle", "fcmp ole"),
    "==": ("icmp eq", "fcmp oeq"),
    "!=": ("icmp ne", "fcmp one"),
}
_PAIRED_PRODUCTS = {32: "llvm.x86.avx2.pmadd.ub.sw", 64: "llvm.x86.avx512.pmaddubs.w.512"}
"""By register size: multiplies unsigned bytes by signed ones, and adds neighbouring products."""
_SEGMENT = 16
"""x86 shuffles bytes quickly only within so many."""


class Value(NamedTuple):
    """A number in each lane of one piece of a row."""

    name: str
    element: str


class Term(NamedTuple):
    weight: int
    value: Value
    """SMALL."""
    may_be_negative: bool


Step = tuple[str, int]
"""A counter, and the bytes by which each count moves an address."""


class RowFunction:
    """A library entry in the making. Offsets are counted from its first argument.

    Its body is run for one piece of the lanes after another, so a value fills few registers.
    """

    def __init__(self, name: str) -> None:
        self.name, self._lanes = name, processor().register_bytes
        self._lines, self._names = ["start:"], (f"%v{number}" for number in itertools.count())
        self._label, self._piece = "%start", "0"

    @property
    def text(self) -> str:
        head = f"define void @{self.name}(ptr %place, ptr %unused) nounwind alignstack(64) {{"
        return "\n".join([head, *self._lines, "ret void", "}"])

    def _emit(self, instruction: str) -> str:
        name = next(self._names)
        self._lines.append(f"{name} = {instruction}")
        return name

    def _type(self, element: str) -> str:
        return f"<{self._lanes} x {element}>"

    def _typed(self, value: Value) -> str:
        return f"{self._type(value.element)} {value.name}"

    @contextlib.contextmanager
    def repeat(self, count: str) -> Iterator[str]:
        """A loop that runs at least once. Gives its counter."""
        before, (body, end, counter, following) = self._label, itertools.islice(self._names, 4)
        self._lines += [f"br label {body}", f"{body[1:]}:", ""]
        self._label, top = body, len(self._lines) - 1
        yield counter
        self._lines[top] = f"{counter} = phi i64 [0, {before}], [{following}, {self._label}]"
        self._lines.append(f"{following} = add i64 {counter}, 1")
        more = self._emit(f"icmp slt i64 {following}, {count}")
        self._lines += [f"br i1 {more}, label {body}, label {end}", f"{end[1:]}:"]
        self._label = end

    @contextlib.contextmanager
    def each_piece(self) -> Iterator[None]:
        with self.repeat(str(WIDTH // self._lanes)) as self._piece:
            yield

    def count_at(self, offset: int) -> str:
        """Reads an `Index`, for use as a counter."""
        return self._emit(f"sext i32 {self._emit(f'load i32, {self._address(offset, ())}')} to i64")

    def _address(self, offset: int, steps: Iterable[Step]) -> str:
        address = "%place"
        for counter, size in (*steps, (str(offset), 1)):
            if size:
                address = self._emit(f"getelementptr [{size} x i8], ptr {address}, i64 {counter}")
        return f"ptr {address}"

    def _piece_at(self, element: str, offset: int, steps: Iterable[Step]) -> str:
        piece = self._piece, self._lanes * _BYTES[element]
        return f"{self._address(offset, (piece, *steps))}, align 16"

    def load(self, element: str, offset: int, *steps: Step) -> Value:
        address = self._piece_at(element, offset, steps)
        return Value(self._emit(f"load {self._type(element)}, {address}"), element)

    def store(self, value: Value, offset: int, *steps: Step) -> None:
        address = self._piece_at(value.element, offset, steps)
        self._lines.append(f"store {self._typed(value)}, {address}")

    def constant(self, element: str, number: float) -> Value:
        if element == REAL:
            written = f"0x{np.float64(np.float32(number)).view(np.uint64):016X}"
        else:
            written = str(int(number) % 256 ** _BYTES[element])
        return Value(f"splat ({element} {written})", element)

    def widened(self, value: Value, element: str) -> Value:
        if value.element == element:
            return value
        change = "sitofp" if element == REAL else "sext"
        return Value(self._emit(f"{change} {self._typed(value)} to {self._type(element)}"), element)

    def arithmetic(self, symbol: str, first: Value, second: Value) -> Value:
        operation = "f" * (first.element == REAL) + _ARITHMETIC[symbol]
        return Value(self._emit(f"{operation} {self._typed(first)}, {second.name}"), first.element)

    def comparison(self, symbol: str, first: Value, second: Value) -> Value:
        """A condition, which only `where` can use."""
        operation = _COMPARISONS[symbol][first.element == REAL]
        return Value(self._emit(f"{operation} {self._typed(first)}, {second.name}"), "i1")

    def where(self, condition: Value, chosen: Value, otherwise: Value) -> Value:
        operands = ", ".join(map(self._typed, (condition, chosen, otherwise)))
        return Value(self._emit(f"select {operands}"), chosen.element)

    def weighted_sum(self, total: Value, terms: Sequence[Term]) -> Value:
        """Adds the terms to a WIDE total. It may wrap on the way, as long as the result fits."""
        paired = [each for each in terms if not each.may_be_negative and abs(each.weight) < 128]
        paired = paired[: len(paired) // 2 * 2] if self._lanes in _PAIRED_PRODUCTS else []
        for weight, value, _ in (Counter(terms) - Counter(paired)).elements():
            product = self.arithmetic("*", self.widened(value, WIDE), self.constant(WIDE, weight))
            total = self.arithmetic("+", total, product)
        return self.arithmetic("+", total, self._sum_by_pairs(paired)) if paired else total

    def _sum_by_pairs(self, terms: Sequence[Term]) -> Value:
        """Interleaves two terms' bytes, so that one instruction widens, weighs and adds them."""
        lanes, half_type = self._lanes, f"<{self._lanes // 2} x {WIDE}>"
        halves = np.arange(lanes).reshape(-1, 2, _SEGMENT // 2).swapaxes(0, 1).reshape(2, -1)
        sums = []
        for half in halves:
            total, interleaving = "zeroinitializer", np.stack([half, half + lanes], axis=1).ravel()
            for pair in zip(terms[::2], terms[1::2], strict=True):
                both = self._shuffled(
                    *(self._typed(each.value) for each in pair), order=interleaving
                )
                weights = _listed(SMALL, [each.weight for each in pair] * (lanes // 2))
                operands = f"{self._type(SMALL)} {both}, {weights}"
                products = self._emit(f"call {half_type} @{_PAIRED_PRODUCTS[lanes]}({operands})")
                total = self._emit(f"add {half_type} {total}, {products}")
            sums.append(f"{half_type} {total}")
        return Value(self._shuffled(*sums, order=np.argsort(halves.ravel())), WIDE)

    def _shuffled(self, *operands: str, order: Iterable[int]) -> str:
        return self._emit(f"shufflevector {', '.join(operands)}, {_listed('i32', list(order))}")


def _listed(element: str, numbers: Sequence[int]) -> str:
    return f"<{len(numbers)} x {element}> <{', '.join(f'{element} {each}' for each in numbers)}>"


def compile_functions(functions: Iterable[RowFunction]) -> Library:
    machine = processor().target_machine()
    module = llvm.parse_assembly("\n".join(each.text for each in functions))
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    passes = llvm.create_new_module_pass_manager()
    passes.add_instruction_combine_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    return Library(machine.emit_object(module))
