"""Checks data against typed classes with msgspec, and explains any refusal in plain words.

    class Study(Table):
        name: Line
        fits: Annotated[int, Meta(ge=1, le=5)] = 1

    study = read_as(Study, read_toml(path), newest_format=1)

msgspec decides what is valid. Its own messages speak of Python types and leave out the keys of
dicts, so after a refusal this module finds the value at fault, and names its line and the cause.
"""

from collections.abc import Iterator
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    ClassVar,
    Literal,
    NamedTuple,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

import msgspec
from msgspec import Meta

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.toml import Place, TomlFile, plain_key
from splendor_sim.files.values import MaybeThousands, check_format, shown, whole_number

Checked = TypeVar("Checked")

_ONE_LINE = Meta(min_length=1, max_length=2000)
Line = Annotated[str, _ONE_LINE]
"""Text that is not blank. If a TOML file spreads it over several lines, they are joined."""

_NO_LIMITS = Meta()
_LARGEST_WHOLE = 2**63 - 1
_IN_WORDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    list: "a list in [brackets]",
    dict: "a table of key = value",
}


class Table(msgspec.Struct, forbid_unknown_fields=True):
    """The base class of a table whose keys are fixed: each field is a key."""

    any_spelling: ClassVar[bool] = False
    """Whether a TOML file's keys match whatever their case and punctuation."""

    @classmethod
    def misplaced(cls, key: str) -> str | None:
        """The message for an unknown key that belongs elsewhere. With None, a near key is named."""
        return None


def read_as(table: type[Checked], file: TomlFile, newest_format: int) -> Checked:
    """Checks a TOML file that a person wrote, and returns it as an instance of `table`.

    Text is stripped, a `Literal` may be in capitals, an `int` may be typed as 3.0 or "3", and a
    single value counts as a list of one. `format` is checked first, because a newer file may
    have unknown keys, so `table` needs no field for it.
    """
    data = dict(file.data)
    check_format(data.pop("format", None), newest_format, file.place("format"))
    return checked(_tidied(data, table, file.top), table, file.top)


def checked(value: object, hint: type[Checked] | Any, place: Place | str) -> Checked:
    """Converts a value to the type `hint`, strictly, or raises an InputError that says why not.

    `place` is where the value stands in a TOML file, or else just its name.
    """
    at = Place(None, (place,)) if isinstance(place, str) else place
    try:
        converted: Checked = msgspec.convert(value, hint)
    except msgspec.ValidationError:
        raise _refusal(value, hint, at) from None
    return converted


class _Form(NamedTuple):
    """One member of a union, taken apart."""

    kind: Any
    """A class such as `int` or `list`, or `Literal`."""
    arguments: tuple[Any, ...]
    limits: Meta


@cache
def _forms(hint: Any, limits: Meta = _NO_LIMITS) -> tuple[_Form, ...]:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _forms(*arguments[:2])
    if origin in (Union, UnionType):
        return tuple(form for each in arguments for form in _forms(each, limits))
    kind = list if origin is tuple else origin or hint
    return () if kind in (NoneType, msgspec.UnsetType) else (_Form(kind, arguments, limits),)


@cache
def _fields(table: type[Table]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(table)}


def _table_in(hint: Any) -> type[Table] | None:
    tables = (
        kind for kind, *_ in _forms(hint) if isinstance(kind, type) and issubclass(kind, Table)
    )
    return next(tables, None)


def _parts(value: object, hint: Any) -> Iterator[tuple[Any, object, Any]]:
    """The key or index, value and wanted type of each item of a list or table."""
    inner = {form.kind: form.arguments for form in _forms(hint) if form.arguments}
    if isinstance(value, list):
        item = inner[list][0] if list in inner else Any
        yield from ((index, each, item) for index, each in enumerate(value))
    elif isinstance(value, dict):
        fields = _fields(table) if (table := _table_in(hint)) else {}
        item = inner[dict][1] if dict in inner else Any
        for key, each in value.items():
            yield key, each, fields[key].type if key in fields else item


def _tidied(value: object, hint: Any, place: Place) -> object:
    """Rewrites the looser ways in which people type a value, as `read_as` lists them."""
    forms = _forms(hint)
    kinds = [form.kind for form in forms]
    if Any in kinds:
        return value
    if isinstance(value, dict):
        if (table := _table_in(hint)) and table.any_spelling:
            value = _respelt(value, table, place)
        return {key: _tidied(each, item, place[key]) for key, each, item in _parts(value, hint)}
    if isinstance(value, list) or kinds == [list]:
        items = _parts(value if isinstance(value, list) else [value], hint)
        return [_tidied(each, item, place[index]) for index, each, item in items]
    if kinds == [int]:
        return whole_number(value, *_range(forms[0].limits), f"{place}: {place.key}")
    if not isinstance(value, str):
        return float(value) if isinstance(value, MaybeThousands) else value
    if any(form.limits == _ONE_LINE for form in forms):
        return " ".join(filter(None, map(str.strip, value.splitlines())))
    return value.strip().lower() if Literal in kinds else value.strip()


def _respelt(given: dict[str, object], table: type[Table], place: Place) -> dict[str, object]:
    usual = {plain_key(key): key for key in _fields(table)}
    respelt: dict[str, object] = {}
    for typed, value in given.items():
        key = usual.get(plain_key(typed), typed)
        if key in respelt:
            raise place[typed].error(f"{key} is given twice")
        respelt[key] = value
    return respelt


def _range(limits: Meta) -> tuple[int, int]:
    low = -_LARGEST_WHOLE if limits.ge is None else int(limits.ge)
    return low, _LARGEST_WHOLE if limits.le is None else int(limits.le)


def _refusal(value: object, hint: Any, place: Place) -> InputError:
    """The error for the innermost part of `value` that msgspec refuses."""
    table = _table_in(hint) if isinstance(value, dict) else None
    for key, each, item in _parts(value, hint):
        if table and key not in _fields(table) and table.__struct_config__.forbid_unknown_fields:
            cause = table.misplaced(key) or unknown("key", key, _fields(table))
            return place[key].error(str(cause))
        try:
            msgspec.convert(each, item)
        except msgspec.ValidationError:
            return _refusal(each, item, place[key])
    if table and isinstance(value, dict):
        for key, field in _fields(table).items():
            if field.required and key not in value:
                return place.error(f"{place.key} needs {key}")
    return place.error(_cause(value, _forms(hint), place.key))


def _cause(value: object, forms: tuple[_Form, ...], name: str) -> str:
    for kind, arguments, limits in forms:
        if kind is Literal and isinstance(value, str):
            return str(unknown(name, value, map(str, arguments)))
        if kind is str and isinstance(value, str) and not value:
            return f"{name} must not be blank"
        if isinstance(value, str | list | dict) and type(value) is kind and limits.max_length:
            if kind is str:
                return f"{name} is longer than {limits.max_length:,} characters"
            span = f"{limits.min_length or 0} to {limits.max_length:,}"
            return f"{name} takes {span} entries, not {len(value):,}"
        if kind is list and isinstance(value, dict) and arguments and _table_in(arguments[0]):
            return f"each {name} starts with [[{name}]], in double brackets"
    wanted = dict.fromkeys(map(_in_words, forms))
    return f"{name} must be {' or '.join(wanted)}, not {shown(value)}"


def _in_words(form: _Form) -> str:
    kind, arguments, limits = form
    if limits.description:
        return limits.description
    if kind is Literal:
        return f"one of {', '.join(map(str, arguments))}"
    bounds = {"from": limits.ge, "above": limits.gt, "to": limits.le}
    span = "".join(f" {word} {bound}" for word, bound in bounds.items() if bound is not None)
    return _IN_WORDS.get(kind, _IN_WORDS[dict]) + span
