"""Machine code for `simd.layout`. A place is an address, and the lane if it is in one game."""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr, signature
from numba.extending import models, register_model

from splendor_sim.simd import layout, values
from splendor_sim.simd.backend.declare import declare
from splendor_sim.simd.backend.vectors import PIECES, Vector, common_kind, piece_type, split
from splendor_sim.simd.layout import ArrayShape, NumberShape, PointerShape, RowShape, Shape

_INTEGER = ir.IntType(64)
ADDRESS = ir.IntType(8).as_pointer()
ENTRY = ir.FunctionType(ir.VoidType(), [ADDRESS] * 2)
_PLACE = ir.LiteralStructType([ADDRESS, _INTEGER])


class Place(types.Type):  # type: ignore[misc]
    """Numba's type for an address that holds a shape.

    It is `recast` if it shows memory as something other than what its layout declares.
    """

    def __init__(self, shape: Shape, single: bool = False, recast: bool = False) -> None:
        self.shape, self.single, self.recast = shape, single, recast
        super().__init__(f"Place[{shape}, {single}, {recast}]")


class Element(types.Dummy):  # type: ignore[misc]
    """An annotation passed as a value, to say what memory holds."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        super().__init__(f"Element[{shape}]")


register_model(Place)(lambda manager, of: models.PrimitiveModel(manager, of, _PLACE))
register_model(Element)(models.OpaqueModel)


def place_at(builder: Any, address: Any, lane: Any = None) -> Any:
    return cgutils.make_anonymous_struct(builder, [address, lane or _INTEGER(0)], _PLACE)


def _size(shape: Shape) -> int:
    return layout.dtype(shape).itemsize


def _stored_type(shape: RowShape | NumberShape) -> Any:
    return getattr(types, layout.dtype(shape).base.name)


def _value_type(shape: Shape, single: bool) -> Any:
    """What reading a field of this shape gives."""
    if isinstance(shape, RowShape) and not single:
        return Vector(shape.kind)
    if isinstance(shape, RowShape | NumberShape):
        stored = _stored_type(shape)
        return stored if stored in (types.float32, types.uint64) else types.int64
    if isinstance(shape, PointerShape):
        return Place(ArrayShape(shape.element, 0), recast=True)
    return Place(shape, single)


class _Slot:
    """One field or element, about to be read or written.

    LLVM is told that slots of different families never overlap, so it need not read a player's
    tokens again after each card's price is written. A slot with no family may overlap any.
    """

    def __init__(
        self, context: Any, builder: Any, of: Place, place: Any, offset: Any, family: str = ""
    ) -> None:
        self.context, self.builder, self.single, self.family = context, builder, of.single, family
        self.address = builder.gep(builder.extract_value(place, 0), [offset], inbounds=True)
        self.lane = builder.extract_value(place, 1)

    def _tagged(self, access: Any) -> Any:
        if self.family:
            node = self.builder.module.add_metadata
            family = node([self.family, node(["layouts"]), _INTEGER(0)])
            access.set_metadata("tbaa", node([family, family, _INTEGER(0)]))
        return access

    def _pointer(self, element: Any, index: Any) -> Any:
        start = self.builder.bitcast(self.address, element.as_pointer())
        return self.builder.gep(start, [index], inbounds=True)

    def _number(self, shape: RowShape | NumberShape) -> Any:
        element = self.context.get_value_type(_stored_type(shape))
        return self._pointer(element, self.lane if isinstance(shape, RowShape) else _INTEGER(0))

    def _pieces(self, kind: str) -> list[Any]:
        return [self._pointer(piece_type(kind), _INTEGER(index)) for index in range(PIECES)]

    def read(self, shape: Shape) -> Any:
        builder = self.builder
        if isinstance(shape, RowShape) and not self.single:
            loads = (builder.load(each, align=16) for each in self._pieces(shape.kind))
            return cgutils.pack_array(builder, [self._tagged(each) for each in loads])
        if isinstance(shape, RowShape | NumberShape):
            number = self._tagged(builder.load(self._number(shape)))
            return self.context.cast(builder, number, _stored_type(shape), _value_type(shape, True))
        if isinstance(shape, PointerShape):
            address = builder.load(self._pointer(ADDRESS, _INTEGER(0)))
            return place_at(builder, self._tagged(address))
        return place_at(builder, self.address, self.lane)

    def write(self, shape: Shape, value: Any, of: Any) -> None:
        builder = self.builder
        if not isinstance(shape, RowShape | NumberShape):
            raise TypeError(f"{shape} cannot be assigned to")
        if isinstance(shape, NumberShape) or self.single:
            if isinstance(shape, RowShape) and shape.kind == "mask":
                number = builder.sext(value, ir.IntType(8))
            else:
                number = self.context.cast(builder, value, of, _stored_type(shape))
            self._tagged(builder.store(number, self._number(shape)))
            return
        if common_kind(of, Vector(shape.kind)) != shape.kind:
            raise TypeError(f"{of} does not fit in a row of {shape.kind}")
        pieces = split(self.context, builder, value, of, shape.kind)
        for piece, pointer in zip(pieces, self._pieces(shape.kind), strict=True):
            self._tagged(builder.store(piece, pointer, align=16))


def _field(of: Any, name: str) -> tuple[int, Shape]:
    return layout.fields(of.shape)[name]


class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Place

    def generic_resolve(self, of: Place, name: str) -> Any:
        return _value_type(_field(of, name)[1], of.single)


def _get_field(context: Any, builder: Any, of: Place, place: Any, name: str) -> Any:
    offset, shape = _field(of, name)
    return _Slot(context, builder, of, place, _INTEGER(offset), name).read(shape)


def _set_field(context: Any, builder: Any, typed: Any, arguments: Any, name: str) -> None:
    offset, shape = _field(typed.args[0], name)
    slot = _Slot(context, builder, typed.args[0], arguments[0], _INTEGER(offset), name)
    slot.write(shape, arguments[1], typed.args[1])


def _element(context: Any, builder: Any, typed: Any, arguments: Any) -> tuple[_Slot, Shape]:
    of = typed.args[0]
    shape = of.shape.element
    index = context.cast(builder, arguments[1], typed.args[1], types.int64)
    offset = builder.mul(index, _INTEGER(_size(shape)))
    family = "" if of.recast else f"{of.shape.count} of {shape}"
    return _Slot(context, builder, of, arguments[0], offset, family), shape


def _get_element(context: Any, builder: Any, typed: Any, arguments: Any) -> Any:
    slot, shape = _element(context, builder, typed, arguments)
    return slot.read(shape)


def _set_element(context: Any, builder: Any, typed: Any, arguments: Any) -> Any:
    slot, shape = _element(context, builder, typed, arguments)
    slot.write(shape, arguments[2], typed.args[2])
    return context.get_dummy_value()


def _one(context: Any, builder: Any, typed: Any, arguments: Any) -> Any:
    return place_at(builder, builder.extract_value(arguments[0], 0), arguments[1])


def _unmoved(context: Any, builder: Any, typed: Any, arguments: Any) -> Any:
    return arguments[0]


def _at(context: Any, builder: Any, typed: Any, arguments: Any) -> Any:
    slot = _Slot(context, builder, typed.args[0], arguments[0], arguments[1])
    return place_at(builder, slot.address, slot.lane)


def _copy(context: Any, builder: Any, typed: Any, arguments: Any) -> Any:
    target, source = (builder.extract_value(each, 0) for each in arguments)
    cgutils.raw_memcpy(builder, target, source, _INTEGER(_size(typed.args[0].shape)), 1)
    return context.get_dummy_value()


def _distance(context: Any, builder: Any, typed: Any, arguments: Any) -> Any:
    start, end = (builder.ptrtoint(builder.extract_value(each, 0), _INTEGER) for each in arguments)
    return builder.sub(end, start)


def _call(context: Any, builder: Any, typed: Any, arguments: Any) -> Any:
    function, place, argument = arguments
    if isinstance(typed.args[2], Place):
        address = builder.extract_value(argument, 0)
    else:
        address = builder.inttoptr(argument, ADDRESS)
    builder.call(
        builder.inttoptr(function, ENTRY.as_pointer()),
        [builder.extract_value(place, 0), address],
    )
    return context.get_dummy_value()


def _on_arrays(result: Any) -> Any:
    return lambda of, *_: result(of) if isinstance(of, Place) else None


def _rows_type(of: Place) -> Place:
    return Place(ArrayShape(RowShape("int8"), _size(of.shape) // values.WIDTH), of.single, True)


def _elements_type(of: Place, _: Any, element: Element) -> Place:
    return Place(ArrayShape(element.shape, 0), of.single, recast=True)


def install(typing_context: Any) -> None:
    infer_getattr(_Fields)
    lower_getattr_generic(Place)(_get_field)
    lower_setattr_generic(Place)(_set_field)
    # Numba would cast a value to the field's type first, but a row also takes plain numbers.
    typing_context.resolve_setattr = lambda of, _, value: signature(types.none, of, value)
    for annotation in (
        values.Mask,
        values.Lanes,
        values.Wide,
        values.Words,
        values.Reals,
        values.Half,
        layout.Word,
        layout.Short,
        layout.Byte,
    ):
        typing_context.insert_global(annotation, Element(layout.shape_of(annotation)))
    element = _on_arrays(lambda of: _value_type(of.shape.element, of.single))
    declare(operator.getitem, element, _get_element, [(Place, types.Integer)])
    assigned = _on_arrays(lambda _: types.none)
    declare(operator.setitem, assigned, _set_element, [(Place, types.Integer, types.Any)])
    declare(
        len,
        _on_arrays(lambda _: types.int64),
        lambda context, builder, typed, arguments: _INTEGER(typed.args[0].shape.count),
        [(Place,)],
    )
    declare(layout.one, lambda of, lane: Place(of.shape, True, of.recast), _one)
    declare(layout.rows, _rows_type, _unmoved)
    declare(layout.at, _elements_type, _at)
    declare(layout.beyond, lambda of, _: of, _at)
    declare(layout.copy, lambda target, source: types.none, _copy)
    declare(layout.distance, lambda start, place: types.int64, _distance)
    declare(layout.call, lambda function, place, argument: types.none, _call)
