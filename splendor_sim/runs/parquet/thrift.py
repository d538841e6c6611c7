"""Thrift's compact protocol, in which Parquet keeps its metadata."""

from functools import lru_cache
from typing import Any

Struct = dict[int, Any]
"""Values by field number, in rising order and less than 16 apart."""


class Long(int):
    """An i64. A plain int is an i32."""


_TYPE_CODES = {int: 5, Long: 6, bytes: 8, list: 9, dict: 12}
_LONG_LIST = 15


def varint(number: int) -> bytes:
    digits = bytearray()
    while number > 0x7F:
        digits.append(number & 0x7F | 0x80)
        number >>= 7
    digits.append(number)
    return bytes(digits)


@lru_cache(maxsize=1024)
def zigzag(number: int) -> bytes:
    return varint(2 * number if number >= 0 else -2 * number - 1)


def serialise(value: int | bytes | list[Any] | Struct) -> bytes:
    if isinstance(value, int):
        return zigzag(value)
    if isinstance(value, bytes):
        return varint(len(value)) + value
    if isinstance(value, list):
        head = bytes([min(len(value), _LONG_LIST) << 4 | _TYPE_CODES[type(value[0])]])
        length = varint(len(value)) if len(value) >= _LONG_LIST else b""
        return head + length + b"".join(map(serialise, value))
    fields, previous = bytearray(), 0
    for number, field in value.items():
        fields.append((number - previous) << 4 | _TYPE_CODES[type(field)])
        fields += serialise(field)
        previous = number
    return bytes(fields) + b"\0"
