"""The writer is held against three independent readers."""

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

from splendor_sim.runs.parquet import columns
from splendor_sim.runs.parquet.file import parquet_file

WORDS = ["engine", "=é<\"'|[$", "雪"]


def sample(rows):
    """Pairs of an encoded column and its values: every width, sign and share of nulls."""
    rng = np.random.default_rng(rows)
    made = {}
    for bits in range(15):
        values = (rng.integers(0, 2**bits, rows) + 3 * (bits % 3 - 1)).astype(np.int16)
        made[f"width_{bits}"] = columns.numbers(values), values.tolist()
    for dtype in (np.int16, np.int32, np.int64):
        ends = np.iinfo(dtype)
        for name, low, high in [
            ("any", ends.min, ends.max),
            ("bottom", ends.min, ends.min + 5),
            ("top", ends.max - 5, ends.max),
        ]:
            values = rng.integers(low, high, rows, dtype, endpoint=True)
            made[f"{name}_{ends.bits}"] = columns.numbers(values), values.tolist()
    for share in (0, 1, 50, 100):
        values = rng.integers(0, 40, rows, np.int16)
        values[rng.random(rows) < share / 100] = -1
        expected = [None if value < 0 else value for value in values.tolist()]
        made[f"null_{share}"] = columns.numbers_or_nulls(values), expected
    for bits in (0, 1, 3, 8, 9, 20, 40):
        values = 10**10 + rng.integers(0, 2**bits, rows).cumsum()
        made[f"rising_{bits}"] = columns.rising(values), values.tolist()
    flags, codes, twelfths = (rng.integers(0, top, rows) for top in (2, 3, 13))
    made["flag"] = columns.numbers(flags == 1), (flags == 1).tolist()
    made["word"] = columns.words(codes, WORDS), [WORDS[code] for code in codes]
    made["same_word"] = columns.words(codes * 0, WORDS), [WORDS[0]] * rows
    made["share"] = columns.fractions(twelfths, 12), (twelfths / 12).tolist()
    return made


def write(path, rows):
    made = sample(rows)
    encoded = {name: column for name, (column, _) in made.items()}
    path.write_bytes(parquet_file(encoded, rows, {"key": "value"}))
    return {name: values for name, (_, values) in made.items()}


READERS = {
    "arrow": lambda path: pq.read_table(path, page_checksum_verification=True).to_pydict(),
    "polars": lambda path: pl.read_parquet(path).to_dict(as_series=False),
    "duckdb": lambda path: duckdb.read_parquet(str(path)).pl().to_dict(as_series=False),
}


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("rows", [1, 2, 7, 8, 9, 33, 34, 128, 129, 130, 1000, 20_001])
def test_every_value_is_read_back(tmp_path, reader, rows):
    expected = write(tmp_path / "a.parquet", rows)
    assert READERS[reader](tmp_path / "a.parquet") == expected


def test_types_bounds_and_metadata(tmp_path):
    path = tmp_path / "a.parquet"
    expected = write(path, 500)
    schema = pl.read_parquet_schema(path)
    assert [
        schema[name] for name in ("width_3", "any_32", "rising_1", "flag", "word", "share")
    ] == [
        *(pl.Int16, pl.Int32, pl.Int64),
        *(pl.Boolean, pl.String, pl.Float64),
    ]
    assert (pd.read_parquet(path)["word"] == "雪").sum() == expected["word"].count("雪")
    footer = pq.read_metadata(path)
    assert footer.metadata == {b"key": b"value"}
    for name in ("width_0", "width_9", "any_64", "null_50", "rising_9"):
        found = footer.row_group(0).column(list(expected).index(name)).statistics
        present = [value for value in expected[name] if value is not None]
        assert (found.min, found.max) == (min(present), max(present))
        assert found.null_count == 500 - len(present)
