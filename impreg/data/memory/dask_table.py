"""Dask tables. Each partition is worked on where it lives, and results are merged as a tree."""

import functools
import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic

from dask.base import compute
from dask.delayed import delayed

from impreg.data.column_names import Positions
from impreg.data.columns import SECONDS_A_DAY, Chunk, Column, Labels, Numbers
from impreg.data.levels import all_missing, sorted_levels, with_levels
from impreg.data.memory.memory_table import memory_table
from impreg.data.table import FileRecord, T
from impreg.errors import ImpregError


@dataclass(frozen=True)
class _ColumnType:
    """What a column is in one partition, or in all. `levels` are those that a factor declares."""

    kind: Any
    levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Partitioning:
    """What a partition must know of the others."""

    types: Mapping[str, _ColumnType]
    first_rows: Sequence[int]
    first_filled: int
    partitions: Sequence[Any]


class DaskTable:
    path: Path | None = None

    def __init__(self, frame: Any) -> None:
        self._frame = frame
        self.names = tuple(map(str, frame.columns))
        self._positions = Positions(self.names)
        self._partitionings: dict[tuple[str, ...], _Partitioning] = {}
        self._heads: dict[tuple[str, ...], Chunk] = {}

    def record(self) -> FileRecord | None:
        return None

    def head(self, columns: Sequence[str]) -> Chunk:
        key = tuple(columns)
        if key not in self._heads:
            partitioning = self._partitioning(key)
            first = functools.partial(_first_chunk, types=partitioning.types)
            partition = partitioning.partitions[partitioning.first_filled]
            self._heads[key] = delayed(first)(partition).compute()
        return self._heads[key]

    def reduce(
        self, columns: Sequence[str], work: Callable[[Chunk], T], merge: Callable[[T, T], T]
    ) -> T:
        partitioning = self._partitioning(tuple(columns))
        # Wrapped, so that Dask does not look inside the functions' arguments for tasks.
        job = delayed(_Job(partitioning.types, work, merge), traverse=False)
        starts = zip(partitioning.partitions, partitioning.first_rows, strict=False)
        results = [delayed(_Job.on_partition)(job, partition, row) for partition, row in starts]
        while len(results) > 1:
            pairs = zip(results[::2], results[1::2], strict=False)
            merged = [delayed(_Job.merged)(job, *pair) for pair in pairs]
            results = merged + results[2 * len(merged) :]
        return results[0].compute()

    def _partitioning(self, columns: tuple[str, ...]) -> _Partitioning:
        """One pass finds the partitions' lengths and types, which Dask itself only guesses."""
        if columns not in self._partitionings:
            labels = [self._frame.columns[self._positions[name]] for name in dict.fromkeys(columns)]
            partitions = self._frame[labels or list(self._frame.columns[:1])].to_delayed()
            inspect = delayed(functools.partial(_inspect, columns=columns))
            lengths, found = zip(*compute(*map(inspect, partitions)), strict=True)
            types = {name: _common_type(name, [one[name] for one in found]) for name in columns}
            first_filled = next((index for index, rows in enumerate(lengths) if rows), 0)
            first_rows = [0, *itertools.accumulate(lengths)]
            self._partitionings[columns] = _Partitioning(
                types, first_rows, first_filled, partitions
            )
        return self._partitionings[columns]


class _Job(Generic[T]):
    """The work of one pass, as a single object that Dask sends to the workers."""

    def __init__(
        self,
        types: Mapping[str, _ColumnType],
        work: Callable[[Chunk], T],
        merge: Callable[[T, T], T],
    ) -> None:
        self._types, self._work, self._merge = types, work, merge

    def on_partition(self, partition: Any, first_row: int) -> T:
        chunks = memory_table(partition).chunks(list(self._types))
        results = (self._work(_conform_chunk(chunk, self._types, first_row)) for chunk in chunks)
        return functools.reduce(self._merge, results)

    def merged(self, earlier: T, later: T) -> T:
        return self._merge(earlier, later)


def _first_chunk(partition: Any, types: Mapping[str, _ColumnType]) -> Chunk:
    return _conform_chunk(memory_table(partition).head(list(types)), types, 0)


def _inspect(
    partition: Any, columns: Sequence[str]
) -> tuple[int, dict[str, tuple[_ColumnType, bool]]]:
    """Find the number of rows, each column's type, and whether it has any value."""
    head = memory_table(partition).head(columns)
    filled = dict(zip(map(str, partition.columns), partition.count() > 0, strict=True))
    types = {}
    for name, column in head.columns.items():
        declared = column.levels if isinstance(column, Labels) and column.kind != "text" else ()
        types[name] = _ColumnType(column.kind, declared), filled[name]
    return len(partition), types


def _common_type(name: str, found: Sequence[tuple[_ColumnType, bool]]) -> _ColumnType:
    """Choose the column's type in the whole table. Partitions without a value have no say."""
    types = [column_type for column_type, filled in found if filled] or [found[0][0]]
    kinds = {column_type.kind for column_type in types}
    if kinds == {"date", "time"}:
        return _ColumnType("time")
    if len(kinds) > 1:
        raise ImpregError(
            f'Column "{name}" is of different kinds in different partitions '
            f"({', '.join(sorted(kinds))}). Give it one type."
        )
    if len(set(types)) == 1:
        return types[0]
    if kinds == {"ordered"}:
        raise ImpregError(
            f'Ordered column "{name}" has different categories in different partitions. '
            "Give it a CategoricalDtype that lists them all."
        )
    # Each partition made categories of the values that it had, as pandas does: in sorted order.
    levels = sorted_levels(level for column_type in types for level in column_type.levels)
    return _ColumnType("factor", levels)


def _conform_chunk(chunk: Chunk, types: Mapping[str, _ColumnType], first_row: int) -> Chunk:
    columns = {
        name: _conform_column(chunk.columns[name], column_type, chunk.rows)
        for name, column_type in types.items()
    }
    return Chunk(columns, chunk.rows, first_row + chunk.first_row)


def _conform_column(column: Column, column_type: _ColumnType, rows: int) -> Column:
    if isinstance(column, Numbers) and (column.kind, column_type.kind) == ("date", "time"):
        return Numbers(column.values * float(SECONDS_A_DAY), "time")
    if column.kind != column_type.kind:
        return all_missing(column_type.kind, rows, column_type.levels)
    if isinstance(column, Labels) and column_type.levels and column_type.levels != column.levels:
        return with_levels(column, column_type.levels)
    return column
