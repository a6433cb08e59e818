"""Choosing the reader for whatever the user calls data."""

from impreg.tables.memory import memory_table
from impreg.tables.table import ReadOptions, Table


def open_table(
    data: object, options: ReadOptions = ReadOptions(), *, progress: bool = False
) -> Table:
    return memory_table(data)
