"""Machine code for `simd.values`.

A value is an array of vectors as wide as the processor's registers, and a mask is a vector of
bytes that are 0 or -1. LLVM takes a mask wider than a register apart bit by bit whenever it
lives across a branch, which halves the speed without AVX-512.
"""

import itertools
import operator
from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from splendor_sim.simd import values
from splendor_sim.simd.backend.declare import declare
from splendor_sim.simd.processor import processor

PIECE = processor().register_bytes
PIECES = values.WIDTH // PIECE
ELEMENTS = {
    "mask": ir.IntType(8),
    "int8": ir.IntType(8),
    "int16": ir.IntType(16),
    "uint32": ir.IntType(32),
    "float32": ir.FloatType(),
    "half": ir.FloatType(),
}
_BY_WIDTH = list(ELEMENTS)
_LOWEST = {"int8": -128, "int16": -32768, "float32": float("-inf")}
_BITS = ir.IntType(64)
_BYTE_SHUFFLES = {32: "llvm.x86.avx2.pshuf.b", 64: "llvm.x86.avx512.pshuf.b.512"}


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, kind: str) -> None:
        self.kind = kind
        super().__init__(f"Lanes[{kind}]")


class SetLanes(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("SetLanes", types.int64)


def piece_type(kind: str) -> Any:
    return ir.VectorType(ELEMENTS[kind], PIECE // 2 if kind == "half" else PIECE)


register_model(Vector)(
    lambda manager, of: models.PrimitiveModel(
        manager, of, ir.ArrayType(piece_type(of.kind), PIECES)
    )
)
register_model(SetLanes)(lambda manager, of: models.PrimitiveModel(manager, of, _BITS.as_pointer()))


def common_kind(*operands: Any) -> str:
    def kind(of: Any) -> str:
        if isinstance(of, Vector):
            return of.kind
        if isinstance(of, types.Boolean):
            return "mask"
        return "float32" if isinstance(of, types.Float) else "int8"

    return max(map(kind, operands), key=_BY_WIDTH.index)


def split(context: Any, builder: Any, value: Any, of: Any, kind: str) -> list[Any]:
    """The pieces of a vector or a number, converted to `kind`."""
    if isinstance(of, Vector):
        pieces = (builder.extract_value(value, index) for index in range(PIECES))
        return [_convert(builder, piece, of.kind, kind) for piece in pieces]
    if kind == "mask":
        number = builder.sext(value, ELEMENTS[kind])
    else:
        number = context.cast(builder, value, of, getattr(types, kind, types.float32))
    first = builder.insert_element(ir.Constant(piece_type(kind), None), number, _BITS(0))
    everywhere = ir.Constant(ir.VectorType(ir.IntType(32), first.type.count), None)
    return [builder.shuffle_vector(first, first, everywhere)] * PIECES


def _convert(builder: Any, piece: Any, old: str, new: str) -> Any:
    if old == "mask" and new != "mask":
        piece, old = builder.sub(ir.Constant(piece.type, None), piece), "int8"
    if old == new:
        return piece
    if new == "float32":
        return builder.sitofp(piece, piece_type(new))
    if old == "float32":
        return builder.fptosi(piece, piece_type(new))
    widening = _BY_WIDTH.index(new) > _BY_WIDTH.index(old)
    return (builder.sext if widening else builder.trunc)(piece, piece_type(new))


def _holds(builder: Any, piece: Any) -> Any:
    return builder.icmp_signed("<", piece, ir.Constant(piece.type, None))


def _compare(builder: Any, symbol: str, first: Any, second: Any) -> Any:
    real = isinstance(first.type.element, ir.FloatType)
    return (builder.fcmp_ordered if real else builder.icmp_signed)(symbol, first, second)


def _binary(
    function: Callable[..., Any],
    emit: Callable[[Any, Any, Any], Any],
    *,
    least: str = "int8",
    gives_mask: bool = False,
) -> None:
    def result(first: Any, second: Any) -> Vector | None:
        if not isinstance(first, Vector) and not isinstance(second, Vector):
            return None
        return Vector("mask" if gives_mask else common_kind(first, second, Vector(least)))

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = common_kind(*signature.args, Vector(least))
        typed = zip(arguments, signature.args, strict=True)
        first, second = (split(context, builder, value, of, kind) for value, of in typed)
        pieces = [emit(builder, *pair) for pair in zip(first, second, strict=True)]
        return cgutils.pack_array(builder, pieces)

    scalars = (types.Number, types.Boolean)
    mixed = [pair for each in scalars for pair in ((Vector, each), (each, Vector))]
    declare(function, result, lower, [(Vector, Vector), *mixed])


def _instruction(whole: str, real: str = "") -> Callable[[Any, Any, Any], Any]:
    def emit(builder: Any, first: Any, second: Any) -> Any:
        name = real if isinstance(first.type.element, ir.FloatType) else whole
        return getattr(builder, name)(first, second)

    return emit


class _Harmless(ir.instructions.CallInstrAttributes):  # type: ignore[misc]
    """The attributes of a call that has no effect, so that reads can be moved ahead of it.

    llvmlite's own do not include `willreturn`.
    """

    _known = frozenset({"readnone", "nounwind", "willreturn"})


def _opaque(builder: Any, mask: Any) -> Any:
    """Hides where a mask came from, or LLVM would squeeze it to bits and spread it out again."""
    if not processor().masks_are_bytes:
        return mask
    identity = ir.InlineAsm(ir.FunctionType(mask.type, [mask.type]), "", "=x,0")
    call = builder.call(identity, [mask])
    call.attributes = _Harmless(("readnone", "nounwind", "willreturn"))
    return call


def _comparison(symbol: str) -> Callable[[Any, Any, Any], Any]:
    def emit(builder: Any, first: Any, second: Any) -> Any:
        bits = _compare(builder, symbol, first, second)
        return _opaque(builder, builder.sext(bits, piece_type("mask")))

    return emit


def _saturating(operation: str) -> Callable[[Any, Any, Any], Any]:
    def emit(builder: Any, *pair: Any) -> Any:
        name = f"llvm.{operation}.sat.v{PIECE}{pair[0].type.element}"
        kind = ir.FunctionType(pair[0].type, [pair[0].type] * 2)
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), pair)

    return emit


def _extreme(symbol: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, *pair: builder.select(_compare(builder, symbol, *pair), *pair)


def _converted(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pieces = split(context, builder, arguments[-1], signature.args[-1], signature.return_type.kind)
    return cgutils.pack_array(builder, pieces)


def _where(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kinds = ("mask", signature.return_type.kind, signature.return_type.kind)
    typed = zip(arguments, signature.args, kinds, strict=True)
    operands = [split(context, builder, *each) for each in typed]
    pieces = [
        builder.select(_holds(builder, mask), chosen, otherwise)
        for mask, chosen, otherwise in zip(*operands, strict=True)
    ]
    return cgutils.pack_array(builder, pieces)


def _masked(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pieces = [
        builder.and_(*(builder.extract_value(each, index) for each in arguments))
        for index in range(PIECES)
    ]
    return cgutils.pack_array(builder, pieces)


def _invert(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pieces = split(context, builder, arguments[0], signature.args[0], "mask")
    ones = split(context, builder, cgutils.true_bit, types.boolean, "mask")[0]
    return cgutils.pack_array(builder, [builder.xor(piece, ones) for piece in pieces])


def _lowest_like(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.return_type.kind
    return cgutils.pack_array(builder, [ir.Constant(piece_type(kind), _LOWEST[kind])] * PIECES)


def _bits(builder: Any, mask: Any) -> Any:
    bits = _BITS(0)
    for index in range(PIECES):
        part = builder.bitcast(
            _holds(builder, builder.extract_value(mask, index)), ir.IntType(PIECE)
        )
        bits = builder.or_(bits, builder.shl(builder.zext(part, _BITS), _BITS(index * PIECE)))
    return bits


def _some(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.icmp_unsigned("!=", _bits(builder, arguments[0]), _BITS(0))


def _each(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    is_mask = isinstance(signature.args[0], Vector)
    bits = _bits(builder, arguments[0]) if is_mask else arguments[0]
    return cgutils.alloca_once_value(builder, bits)


def _shuffled(builder: Any, first: Any, second: Any, order: Iterable[int]) -> Any:
    places = list(order)
    chosen = ir.Constant(ir.VectorType(ir.IntType(32), len(places)), places)
    return builder.shuffle_vector(first, second, chosen)


def _previous(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pieces = [builder.extract_value(arguments[0], index) for index in range(PIECES)]
    moved = [_shuffled(builder, pieces[0], pieces[0], [0, *range(PIECE - 1)])]
    for before, piece in itertools.pairwise(pieces):
        moved.append(_shuffled(builder, before, piece, range(PIECE - 1, 2 * PIECE - 1)))
    return cgutils.pack_array(builder, moved)


def _permuted(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    value, sources = (
        [builder.extract_value(each, index) for index in range(PIECES)] for each in arguments
    )
    permute = _shuffle_bytes if PIECE in _BYTE_SHUFFLES else _look_up_bytes
    permute = permute if processor().permutes_quickly else _pick_bytes
    return cgutils.pack_array(builder, [permute(builder, value, each) for each in sources])


def _shuffle_bytes(builder: Any, value: list[Any], sources: Any) -> Any:
    """x86 shuffles within 16 bytes, and gives 0 for a negative place. So each 16 get a turn."""
    kind, result = sources.type, ir.Constant(sources.type, None)
    typed = ir.FunctionType(kind, [kind] * 2)
    shuffle = cgutils.get_or_insert_function(builder.module, typed, _BYTE_SHUFFLES[PIECE])
    for first in range(0, values.WIDTH, 16):
        piece = value[first // PIECE]
        repeated = _shuffled(builder, piece, piece, (first % PIECE + n % 16 for n in range(PIECE)))
        places = builder.add(builder.xor(sources, ir.Constant(kind, first)), ir.Constant(kind, 112))
        result = builder.or_(result, builder.call(shuffle, [repeated, places]))
    return result


def _look_up_bytes(builder: Any, value: list[Any], sources: Any) -> Any:
    """64-bit ARM looks bytes up in a table of four registers."""
    typed = ir.FunctionType(sources.type, [sources.type] * 5)
    look_up = cgutils.get_or_insert_function(builder.module, typed, "llvm.aarch64.neon.tbl4.v16i8")
    return builder.call(look_up, [*value, sources])


def _pick_bytes(builder: Any, value: list[Any], sources: Any) -> Any:
    """Fetches one byte at a time, which any processor can."""
    stored = cgutils.alloca_once_value(builder, cgutils.pack_array(builder, value))
    start, result = builder.bitcast(stored, ELEMENTS["int8"].as_pointer()), sources
    for lane in map(_BITS, range(PIECE)):
        byte = builder.load(builder.gep(start, [builder.extract_element(sources, lane)]))
        result = builder.insert_element(result, byte, lane)
    return result


def _summed(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Adds the upper half to the lower until one number is left, however wide the pieces are."""
    pieces = [builder.extract_value(arguments[0], index) for index in range(PIECES)]
    while (half := len(pieces) // 2) > 0:
        pieces = [builder.fadd(pieces[index], pieces[half + index]) for index in range(half)]
    (rest,) = pieces
    while (half := rest.type.count // 2) > 0:
        halves = (_shuffled(builder, rest, rest, range(n, n + half)) for n in (0, half))
        rest = builder.fadd(*halves)
    return builder.extract_element(rest, _BITS(0))


def _next_lane(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    bits = builder.load(arguments[0])
    result.set_valid(builder.icmp_unsigned("!=", bits, _BITS(0)))
    result.yield_(builder.cttz(bits, cgutils.false_bit))
    builder.store(builder.and_(bits, builder.sub(bits, _BITS(1))), arguments[0])


def _if_mask(result: Any) -> Callable[[Any], Any]:
    return lambda of: result if of == Vector("mask") else None


def install() -> None:
    for name, instruction in {
        "add": _instruction("add", "fadd"),
        "sub": _instruction("sub", "fsub"),
        "mul": _instruction("mul", "fmul"),
        "floordiv": _instruction("udiv"),
        "rshift": _instruction("lshr"),
    }.items():
        _binary(getattr(operator, name), instruction)
        _binary(getattr(operator, f"i{name}"), instruction)
    for name in ("and_", "or_", "xor"):
        _binary(getattr(operator, name), _instruction(name), least="mask")
        _binary(getattr(operator, f"i{name.rstrip('_')}"), _instruction(name), least="mask")
    _binary(operator.truediv, _instruction("", "fdiv"), least="float32")
    for name, symbol in {
        "lt": "<",
        "le": "<=",
        "gt": ">",
        "ge": ">=",
        "eq": "==",
        "ne": "!=",
    }.items():
        _binary(getattr(operator, name), _comparison(symbol), gives_mask=True)
    _binary(values.excess, _saturating("usub"))
    _binary(values.capped_sum, _saturating("sadd"))
    _binary(values.maximum, _extreme(">"))
    _binary(values.minimum, _extreme("<"))
    conversions = (values.flags, values.small, values.wide, values.words, values.reals)
    for function, kind in zip(conversions, ELEMENTS, strict=False):
        declare(function, lambda _, kind=kind: Vector(kind), _converted)
    declare(values.like, lambda model, _: model, _converted)
    declare(values.where, lambda mask, *pair: _if_mask(Vector(common_kind(*pair)))(mask), _where)
    declare(values.masked, lambda mask, value: _if_mask(value)(mask), _masked)
    declare(operator.invert, _if_mask(Vector("mask")), _invert, [(Vector,)])
    declare(values.lowest_like, lambda of: of, _lowest_like)
    declare(values.some, _if_mask(types.boolean), _some)
    declare(values.previous, lambda of: of, _previous)
    declare(values.permuted, lambda of, _: of, _permuted)
    declare(values.summed, lambda of: types.float32 if of == Vector("half") else None, _summed)
    declare(
        values.each, lambda of: SetLanes() if of in (Vector("mask"), types.int64) else None, _each
    )
    lower_builtin("iternext", SetLanes)(iternext_impl(RefType.UNTRACKED)(_next_lane))
