"""Every vector operation, compiled, against NumPy."""

import platform

import numpy as np
import pytest

from splendor_sim.simd import layout, library
from splendor_sim.simd.processor import CPU_VARIABLE, processor
from splendor_sim.simd.values import WIDTH

# Each operand is named for its type: b, c are bytes, s, t shorts, u, v unsigned, x, y reals and
# m, n masks. p, q are bytes that are not negative, g, h are halves, and `count` is one number for
# all lanes.
PAIRS = [("b", "c"), ("s", "t"), ("b", "s"), ("b", "3"), ("100", "b"), ("count", "s"), ("m", "b")]
REAL_PAIRS = [("x", "y"), ("b", "x"), ("x", "s"), ("x", "0.5"), ("2", "y")]
BITS = [*PAIRS, ("m", "n"), ("u", "v")]
WHOLE = [
    *(f"{a} {sign} {b}" for sign in "+-*" for a, b in [*PAIRS, ("u", "v")]),
    *(f"{a} {sign} {b}" for sign in "&|^" for a, b in BITS),
    *(
        f"{a} {sign} {b}"
        for sign in ("<", "<=", ">", ">=", "==", "!=")
        for a, b in PAIRS + REAL_PAIRS
    ),
    *(f"{name}({a}, {b})" for name in ("maximum", "minimum") for a, b in PAIRS),
    *(f"where(m, {a}, {b})" for a, b in BITS),
    *(f"{name}({a})" for name in ("small", "wide") for a in "bsum"),
    *("p // 3", "wide(p) * 200 // 7", "u // 10", "p >> 2", "u >> 13", "~m", "~(b < c)"),
    *("excess(p, q)", "excess(9, p)", "excess(wide(p) * 200, q)", "masked(m, b)", "wide(x)"),
    *("capped_sum(b, c)", "capped_sum(s, t)", "capped_sum(b, m)", "capped_sum(b, 100)"),
    *("flags(True)", "flags(False)", "like(b, s)", "like(s, b) * 100", "small(m) + n"),
    *("lowest_like(b)", "lowest_like(s)", *(f"previous({a})" for a in "bsum")),
    *("permuted(b, c & 63)", "permuted(m, b & 63)"),
]
REAL = [
    *(f"{a} {sign} {b}" for sign in "+-*/" for a, b in REAL_PAIRS),
    *(f"{name}({a}, {b})" for name in ("maximum", "minimum") for a, b in REAL_PAIRS),
    *("x * y + x", "where(m, x, b)", "reals(s)", "reals(m)", "like(x, b)", "lowest_like(x)"),
]
REAL += ["previous(x)"]
HALF = [
    *(f"{a} {sign} {b}" for sign in "+-*/" for a, b in [("g", "h"), ("g", "0.5"), ("2", "h")]),
    *("maximum(g, h)", "minimum(g, h)", "maximum(g, 0.0)", "g * h + g", "like(g, 3)"),
]
NAMES = "b, c, s, t, u, v, x, y, m, n, p, q, g, h, count"
KERNEL = """
from splendor_sim.simd.kernels import routine
from splendor_sim.simd.layout import Array, Layout, array
from splendor_sim.simd.values import *

class Operands(Layout):
    b: Lanes; c: Lanes; s: Wide; t: Wide; u: Words; v: Words; x: Reals; y: Reals
    m: Mask; n: Mask; p: Lanes; q: Lanes; g: Half; h: Half; count: int; bits: int

class Results(Layout):
    whole: Array[Words] = array({whole})
    real: Array[Reals] = array({real})
    half: Array[Half] = array({half})
    total: float
    lanes: Array[int] = array(2 * WIDTH)
    found: int
    any_found: int

@routine
def compute(operands: Operands, results: Results) -> None:
    {body}
    results.any_found = 1 if some(m) else 0
    for lane in each(m):
        results.lanes[results.found] = lane
        results.found += 1
    for bit in each(operands.bits):
        results.lanes[results.found] = bit
        results.found += 1
    results.total = summed(g)

ENTRIES = (compute,)
""".format(
    whole=len(WHOLE),
    real=len(REAL),
    half=len(HALF),
    body="\n    ".join(
        [
            *(f"{name} = operands.{name}" for name in NAMES.split(", ")),
            *(f"results.whole[{nth}] = words({text})" for nth, text in enumerate(WHOLE)),
            *(f"results.real[{nth}] = {text}" for nth, text in enumerate(REAL)),
            *(f"results.half[{nth}] = {text}" for nth, text in enumerate(HALF)),
        ]
    ),
)
IN_NUMPY = {
    "flags": np.bool_,
    "small": lambda value: value.astype(np.int8),
    "wide": lambda value: value.astype(np.int16),
    "reals": lambda value: value.astype(np.float32),
    "like": lambda model, value: np.asarray(value).astype(model.dtype),
    "previous": lambda value: np.concatenate([value[:1], value[:-1]]),
    "permuted": lambda value, sources: value[sources],
    "where": np.where,
    "masked": lambda mask, value: np.where(mask, value, 0),
    "maximum": np.maximum,
    "minimum": np.minimum,
    "excess": lambda first, second: np.maximum(first - second, 0),
    "capped_sum": lambda first, second: np.clip(
        first.astype(int) + second, np.iinfo(first.dtype).min, np.iinfo(first.dtype).max
    ),
    "lowest_like": lambda of: -np.inf if of.dtype.kind == "f" else np.iinfo(of.dtype).min,
}
IS_X86 = platform.machine() in ("x86_64", "AMD64")


def random_operands(seed):
    """With each type's extremes, equal pairs, and masks from empty to full."""
    chance, operands = np.random.default_rng(seed), {"count": seed - 5}
    for names, kind in (("bc", np.int8), ("st", np.int16), ("uv", np.uint32)):
        low, high = np.iinfo(kind).min, np.iinfo(kind).max
        for name in names:
            edges = chance.choice([low, high, 0, 1, 3, 100], WIDTH)
            anywhere = chance.integers(low, high, WIDTH)
            operands[name] = np.where(chance.random(WIDTH) < 0.5, edges, anywhere).astype(kind)
    for name in "xy":
        edges = chance.choice([0.5, 1, 2, 3, -128], WIDTH)
        anywhere = chance.normal(0, 100, WIDTH)
        operands[name] = np.where(chance.random(WIDTH) < 0.5, edges, anywhere).astype(np.float32)
    operands |= {"g": operands["x"][: WIDTH // 2], "h": operands["y"][: WIDTH // 2]}
    operands |= {name: chance.random(WIDTH) < (0, 0.02, 0.5, 1)[seed % 4] for name in "mn"}
    return operands | {name: chance.integers(0, 128, WIDTH, np.int8) for name in "pq"}


HAS_AVX2 = IS_X86 and processor().register_bytes >= 32


@pytest.mark.skipif(not IS_X86, reason="needs an x86 processor")
@pytest.mark.parametrize(
    ("cpu", "width"), [("x86-64", 16), ("sandybridge", 16), ("haswell", 32), ("znver4", 64)]
)
def test_a_named_processor_gets_its_own_registers(cpu, width, monkeypatch):
    monkeypatch.setenv(CPU_VARIABLE, cpu)
    assert processor.__wrapped__().register_bytes == width


@pytest.mark.parametrize("cpu", [None, *["x86-64"] * IS_X86, *["haswell"] * HAS_AVX2])
def test_every_operation(cpu, tmp_path, monkeypatch):
    (tmp_path / "operations.py").write_text(KERNEL)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    import operations

    with monkeypatch.context() as compiling:
        if cpu:
            compiling.setenv(CPU_VARIABLE, cpu)
        object_code = library._build(("operations",))
    compiled = library.Library(object_code)
    for seed in range(40):
        operands = random_operands(seed)
        given, results = layout.allocate(operations.Operands), layout.allocate(operations.Results)
        for name, values in operands.items():
            given[name] = -values.astype(np.int8) if name in ("m", "n") else values
        given["bits"] = np.packbits(operands["n"], bitorder="little").view("<i8")
        compiled.function("compute")(given.ctypes.data, results.ctypes.data)
        for texts, field in ((WHOLE, "whole"), (REAL, "real"), (HALF, "half")):
            for text, row in zip(texts, results[field][0], strict=True):
                with np.errstate(divide="ignore"):
                    expected = np.asarray(eval(text, IN_NUMPY | operands))
                assert (row == expected.astype(row.dtype)).all(), (text, seed)
        lanes = np.flatnonzero(operands["m"]).tolist()
        bits = np.flatnonzero(operands["n"]).tolist()
        assert results["lanes"][0, : results["found"][0]].tolist() == lanes + bits
        rest = operands["g"]
        while len(rest) > 1:
            rest = np.add(*np.split(rest, 2))
        assert results["total"] == rest
        assert results["any_found"][0] == bool(lanes)
