"""Memory with named fields, shared by kernels and NumPy.

A subclass of `Layout` declares fields by annotation. To a kernel an instance is one pointer, and
each field a fixed offset from it. To Python it is an element of a structured array.
"""
# mypy: disable-error-code="empty-body"

import functools
import typing
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from splendor_sim.arithmetic import divide_up
from splendor_sim.simd.values import WIDTH, Lanes

T = TypeVar("T")
Byte: TypeAlias = Annotated[int, "uint8"]
Short: TypeAlias = Annotated[int, "int16"]
Index: TypeAlias = Annotated[int, "int32"]
Word: TypeAlias = Annotated[int, "int64"]
Element: TypeAlias = Any
"""An annotation such as `Lanes` or `Wide`, passed to a kernel to say what memory holds."""
Numbers: TypeAlias = NDArray[Any]
Address: TypeAlias = Annotated[int, "int64"]
Key: TypeAlias = Annotated[np.uint64, "uint64"]
F = TypeVar("F", bound=Callable[..., Any])


def cached(function: F) -> F:
    """Caches a function, as `functools.cache` does, but with types that accept a class."""
    return typing.cast(F, functools.cache(function))


class Layout:
    """The base of all layouts."""


class WholeRows(Layout):
    """A layout padded to a whole number of rows, so that `rows` can copy it."""


class Array(Generic[T]):
    """A fixed number of elements: `cost: Array[Lanes] = array(5)`."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int) -> T: ...
    def __setitem__(self, index: int, value: T | float) -> None: ...


class Pointer(Array[T]):
    """The address of elements that live elsewhere."""


@dataclass(frozen=True)
class _Extent:
    count: int
    used: str | None


def array(count: int, used: str | None = None) -> Any:
    """Declares an array. `used` names the setting that says how many elements a game needs."""
    return _Extent(count, used)


def one(place: object, lane: int) -> Any:
    """The same place in a single game, where fields are ordinary numbers."""


def rows(place: object) -> Array[Lanes]:
    """A place that holds nothing but 8-bit rows, as an array of them."""


def at(place: object, offset: int, element: type[T]) -> Array[T]:
    """The memory `offset` bytes into a place, as an array of these elements."""


def beyond(place: T, offset: int) -> T:
    """The place of the same layout that starts `offset` bytes further on."""


def distance(start: object, place: object) -> int:
    """The bytes from one place to another."""


def call(function: Address, place: object, argument: object) -> None:
    """Calls an entry of another library, which takes a place, and an address or a place."""


def copy(target: T, source: T) -> None:
    """Copies every byte of a place."""


@dataclass(frozen=True)
class RowShape:
    kind: str


@dataclass(frozen=True)
class NumberShape:
    kind: str


@dataclass(frozen=True)
class ArrayShape:
    element: "Shape"
    count: int
    used: str | None = None


@dataclass(frozen=True)
class PointerShape:
    element: "Shape"


Shape: TypeAlias = RowShape | NumberShape | ArrayShape | PointerShape | type[Layout]
_PLAIN: dict[Any, Shape] = {
    Lanes: RowShape("int8"),
    int: NumberShape("int64"),
    float: NumberShape("float32"),
}


def shape_of(annotation: Any, extent: _Extent | None = None) -> Shape:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return (RowShape if arguments[0] is Lanes else NumberShape)(arguments[1])
    if origin is Pointer:
        return PointerShape(shape_of(arguments[0]))
    if origin is Array and extent is not None:
        return ArrayShape(shape_of(arguments[0]), extent.count, extent.used)
    return _PLAIN.get(annotation, annotation)


@cached
def fields(layout: type[Layout]) -> dict[str, tuple[int, Shape]]:
    """The offset and shape of each field. Those of the first base come first."""
    placed, end = {}, 0
    annotations = typing.get_type_hints(layout, include_extras=True)
    for name in dict.fromkeys([*_names(layout.__bases__[0]), *annotations]):
        shape = shape_of(annotations[name], getattr(layout, name, None))
        offset = _round_up(end, _alignment(shape))
        placed[name] = (offset, shape)
        end = offset + dtype(shape).itemsize
    return placed


def _names(layout: type) -> list[str]:
    if layout is object:
        return []
    return [*_names(layout.__bases__[0]), *typing.get_type_hints(layout)]


@cached
def dtype(shape: Shape) -> np.dtype[Any]:
    match shape:
        case RowShape("half"):
            return np.dtype(("float32", (WIDTH // 2,)))
        case RowShape(kind):
            return np.dtype(("int8" if kind == "mask" else kind, (WIDTH,)))
        case NumberShape(kind):
            return np.dtype(kind)
        case PointerShape():
            return np.dtype(np.uintp)
        case ArrayShape(element, count):
            inner = dtype(element)
            return np.dtype((inner.base, (count, *inner.shape)))
    offsets, shapes = zip(*fields(shape).values(), strict=True)
    size = _round_up(offsets[-1] + dtype(shapes[-1]).itemsize, _alignment(shape))
    formats = [dtype(each) for each in shapes]
    return np.dtype(
        {"names": list(fields(shape)), "formats": formats, "offsets": offsets, "itemsize": size}
    )


@cached
def single_dtype(shape: Shape) -> np.dtype[Any]:
    """The dtype of one lane of a shape that holds only rows, as snapshots keep it."""
    if isinstance(shape, ArrayShape):
        inner = single_dtype(shape.element)
        return np.dtype((inner.base, (shape.count, *inner.shape)))
    if not isinstance(shape, type):
        return dtype(shape).base
    placed = fields(shape)
    return np.dtype(
        {
            "names": list(placed),
            "formats": [single_dtype(each) for _, each in placed.values()],
            "offsets": [offset // WIDTH for offset, _ in placed.values()],
            "itemsize": dtype(shape).itemsize // WIDTH,
        }
    )


@cached
def _alignment(shape: Shape) -> int:
    if isinstance(shape, ArrayShape):
        return _alignment(shape.element)
    if isinstance(shape, type) and not issubclass(shape, WholeRows):
        return max(_alignment(each) for _, each in fields(shape).values())
    return WIDTH if isinstance(shape, type) else min(dtype(shape).itemsize, WIDTH)


def _round_up(size: int, multiple: int) -> int:
    return divide_up(size, multiple) * multiple


def allocate(layout: type[Layout], count: int = 1) -> NDArray[Any]:
    """Allocates instances of a layout, zeroed and aligned for vector loads."""
    size = dtype(layout).itemsize * count
    raw = np.zeros(size + WIDTH, np.uint8)
    start = -raw.ctypes.data % WIDTH
    return raw[start : start + size].view(dtype(layout))


@dataclass(frozen=True)
class Location:
    offset: int
    step: int
    """The bytes from one element to the next where the path has a `*`, or else 0."""
    shape: Shape


@cached
def locate(layout: type[Layout], path: str) -> Location:
    """Finds a dotted path such as `players.1.tokens.0` or `cards.*.points`."""
    shape: Shape = layout
    offset = step = 0
    for part in path.split("."):
        if isinstance(shape, ArrayShape):
            shape = shape.element
            if part == "*":
                step = dtype(shape).itemsize
            else:
                offset += int(part) * dtype(shape).itemsize
        else:
            start, shape = fields(typing.cast(type[Layout], shape))[part]
            offset += start
    return Location(offset, step, shape)


def view(instances: NDArray[Any], path: str) -> NDArray[Any]:
    """Views a dotted path in an array of instances. Axes: instance, one for each array, lane."""
    axis = instances.ndim
    for part in path.split("."):
        if part == "*":
            axis += 1
        elif part.isdigit():
            instances = instances[(slice(None),) * axis + (int(part),)]
        else:
            instances = instances[part]
    return instances


def rows_in(shape: Shape, offset: int, used: Mapping[str, int]) -> Iterator[tuple[int, int]]:
    """The offset and lane size of every row in use within a shape."""
    if isinstance(shape, RowShape):
        yield offset, dtype(shape).base.itemsize
    elif isinstance(shape, ArrayShape):
        size = dtype(shape.element).itemsize
        for index in range(used[shape.used] if shape.used else shape.count):
            yield from rows_in(shape.element, offset + index * size, used)
    elif isinstance(shape, type):
        for start, inner in fields(shape).values():
            yield from rows_in(inner, offset + start, used)
