"""Columns as a Parquet file: one page for each column of a row group, and no compression."""

import zlib
from collections.abc import Iterable, Iterator, Mapping

from splendor_sim.runs.parquet.columns import PLAIN, RLE, EncodedColumn
from splendor_sim.runs.parquet.thrift import Long, Struct, serialise

MAGIC = b"PAR1"
DATA_PAGE, DICTIONARY_PAGE = 0, 2
REQUIRED, OPTIONAL = 0, 1
UNCOMPRESSED = 0
ORDERED_BY_TYPE: Struct = {1: {}}

RowGroup = tuple[Mapping[str, EncodedColumn], int]
"""Its columns, and how many rows they have."""


class _Pieces:
    """Joined once at the end, since a growing buffer is copied again and again."""

    def __init__(self) -> None:
        self.pieces = [MAGIC]
        self.size = len(MAGIC)

    def add(self, *pieces: bytes) -> None:
        self.pieces += pieces
        self.size += sum(map(len, pieces))

    def take(self) -> list[bytes]:
        pieces, self.pieces = self.pieces, []
        return pieces


def parquet_file(
    columns: Mapping[str, EncodedColumn], rows: int, metadata: Mapping[str, str]
) -> bytearray:
    return bytearray().join(parquet_pieces([(columns, rows)], metadata))


def parquet_pieces(groups: Iterable[RowGroup], metadata: Mapping[str, str]) -> Iterator[bytes]:
    """A file, one row group at a time. There is at least one, and all have the same schema."""
    content = _Pieces()
    described: list[Struct] = []
    for columns, rows in groups:
        start = content.size
        chunks = [_append_column(content, name, column, rows) for name, column in columns.items()]
        described.append({1: chunks, 2: Long(content.size - start), 3: Long(rows)})
        yield from content.take()
    root = {4: b"schema", 5: len(columns)}  # name, num_children
    pairs = [{1: key.encode(), 2: value.encode()} for key, value in metadata.items()]
    footer = serialise(
        {
            1: 1,  # version
            2: [root, *(_schema_element(name, column) for name, column in columns.items())],
            3: Long(sum(group[3] for group in described)),
            4: described,  # row_groups
            **({5: pairs} if pairs else {}),
            6: b"splendor-sim",  # created_by
            7: [ORDERED_BY_TYPE] * len(columns),
        }
    )
    yield from (footer, len(footer).to_bytes(4, "little"), MAGIC)


def _schema_element(name: str, column: EncodedColumn) -> Struct:
    repetition = REQUIRED if column.nulls is None else OPTIONAL
    element: Struct = {1: column.type.physical, 3: repetition, 4: name.encode()}
    if column.type.converted is not None:
        element[6] = column.type.converted
    return element


def _append_column(content: _Pieces, name: str, column: EncodedColumn, rows: int) -> Struct:
    """Returns the column's entry in the footer."""
    start = content.size
    if column.dictionary:
        entries, data = column.dictionary
        _append_page(content, DICTIONARY_PAGE, data, {7: {1: entries, 2: PLAIN}})
    data_start = content.size
    _append_page(
        content, DATA_PAGE, column.data, {5: {1: rows, 2: column.encoding, 3: RLE, 4: RLE}}
    )
    size = Long(content.size - start)
    statistics: Struct = {3: Long(column.nulls or 0)}
    if column.bounds:
        statistics[5], statistics[6] = reversed(column.bounds)  # max_value, min_value
    described = {
        1: column.type.physical,
        2: sorted({PLAIN, RLE, column.encoding}),
        3: [name.encode()],  # path_in_schema
        4: UNCOMPRESSED,
        5: Long(rows),
        6: size,  # before compression
        7: size,
        9: Long(data_start),
        **({11: Long(start)} if column.dictionary else {}),
        12: statistics,
    }
    return {2: Long(start), 3: described}


def _append_page(content: _Pieces, kind: int, data: bytes, details: Struct) -> None:
    checksum = int.from_bytes(zlib.crc32(data).to_bytes(4), signed=True)
    content.add(serialise({1: kind, 2: len(data), 3: len(data), 4: checksum, **details}), data)
