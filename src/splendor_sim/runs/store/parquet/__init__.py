"""A Parquet writer for columns of small whole numbers.

A general writer hashes or differences each value, which takes a third of a run's time. Here a
value is its own dictionary index, so a column is only packed into bits. The files use Parquet's
oldest encodings, and are read with the usual libraries. Field numbers are those of
`parquet.thrift` in the format's specification.
"""
