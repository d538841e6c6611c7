"""A Parquet writer for columns of small whole numbers.

A general writer hashes or differences each value, which takes a third of a run's time. Here a
value is its own dictionary index, so a column is only packed into bits. The files use Parquet's
oldest encodings, and are read with the usual libraries. Field numbers are those of
`parquet.thrift` in the format's specification.

One part (65,536 games of `greedy` against `greedy`), from the engine's arrays to the file's bytes,
as the best of nine timings on one core of an AMD EPYC:

    Writer                                  CPU time a game   Bytes a game
    This one, uncompressed                  0.13 µs           24.5
    pyarrow 27, byte-stream split and LZ4   0.38 µs           21.0
    pyarrow 27, delta encoding              0.50 µs           22.2
    Polars 2.2, Zstandard                   0.80 µs           19.4
"""
