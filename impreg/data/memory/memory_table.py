"""Tables in memory: pandas, Polars, Arrow, dicts of columns and structured arrays."""

import functools
from collections.abc import Callable, Generator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from impreg.data.column_names import Positions
from impreg.data.columns import Chunk
from impreg.data.memory.vectors import (
    UnconvertedArray,
    Vector,
    backing_array,
    belongs_to,
    row_count,
    rows_of,
    to_vector,
)
from impreg.data.table import FileRecord, T
from impreg.errors import ImpregError, shown

_SMALL_COPY = 1 << 20  # bytes
_COPIED_SHARE = 20  # a fit holds up to three chunks at once


class MemoryTable:
    """A table whose columns are each fetched once, by position, when they are first needed."""

    path: Path | None = None
    share_read = 1.0

    def __init__(
        self,
        labels: Sequence[object],
        fetch: Callable[[list[int]], Sequence[Any]],
        count_rows: Callable[[], int],
    ) -> None:
        self.names = tuple(map(str, labels))
        self._positions = Positions(self.names)
        self._fetch = fetch
        self._count_rows = count_rows
        self._vectors: dict[str, Vector] = {}

    def record(self) -> FileRecord | None:
        return None

    def head(self, columns: Sequence[str]) -> Chunk:
        return next(self.chunks(columns))

    def reduce(
        self, columns: Sequence[str], work: Callable[[Chunk], T], merge: Callable[[T, T], T]
    ) -> T:
        return functools.reduce(merge, map(work, self.chunks(columns)))

    def chunks(self, columns: Sequence[str]) -> Generator[Chunk]:
        vectors = self.vectors(columns)
        rows = _common_length(vectors) if vectors else self._count_rows()
        step = _chunk_rows(list(vectors.values()), rows)
        for start in range(0, max(rows, 1), step):
            stop = min(start + step, rows)
            sliced = {name: rows_of(vector, start, stop) for name, vector in vectors.items()}
            yield Chunk(sliced, stop - start, start)

    def vectors(self, columns: Sequence[str]) -> dict[str, Vector]:
        if new := [name for name in dict.fromkeys(columns) if name not in self._vectors]:
            fetched = self._fetch([self._positions[name] for name in new])
            for name, values in zip(new, fetched, strict=True):
                self._vectors[name] = to_vector(values, name)
        return {name: self._vectors[name] for name in columns}


def memory_table(data: Any) -> MemoryTable:
    """Wrap a table of any supported library, without copying it."""
    if belongs_to(data, "pandas", "DataFrame"):
        labels = data.columns.tolist()
        if data.columns.is_unique and all(isinstance(label, str) for label in labels):
            return _by_position(labels, lambda place: data[labels[place]], data.__len__)
        return _by_position(labels, lambda place: data.iloc[:, place], data.__len__)
    if isinstance(data, Mapping):
        columns = list(data.values())
        return _by_position(list(data), columns.__getitem__, lambda: _rows_in_first(data))
    if isinstance(data, pa.Table | pa.RecordBatch):
        return _by_position(data.schema.names, data.column, data.__len__)
    if belongs_to(data, "polars", "DataFrame"):
        return _by_position(data.columns, data.to_series, data.__len__)
    if belongs_to(data, "polars", "LazyFrame"):
        return _lazy_table(data)
    if isinstance(data, np.ndarray) and (fields := data.dtype.names) and data.ndim == 1:
        return _by_position(fields, lambda place: data[fields[place]], data.__len__)
    hint = " For a matrix, use fit_matrix." if isinstance(data, np.ndarray) else ""
    raise ImpregError(
        "data must be a pandas, Polars, Arrow or Dask table, a dict of columns, or a file's path; "
        f"got {type(data).__name__} {shown(data, 40)}.{hint}"
    )


def _rows_in_first(columns: Mapping[Any, Any]) -> int:
    if not columns:
        return 0
    name = next(iter(columns))
    return row_count(to_vector(columns[name], str(name)))


def _by_position(
    labels: Sequence[object], column: Callable[[int], Any], count_rows: Callable[[], int]
) -> MemoryTable:
    return MemoryTable(labels, lambda places: [column(place) for place in places], count_rows)


def _lazy_table(query: Any) -> MemoryTable:
    """Columns are collected together, since a query need not give its rows in one order twice."""
    import polars

    def run(step: Callable[[], Any]) -> Any:
        try:
            return step()
        except (polars.exceptions.PolarsError, OSError) as error:
            raise ImpregError(f"The Polars query failed: {error}") from error

    class LazyTable(MemoryTable):
        def vectors(self, columns: Sequence[str]) -> dict[str, Vector]:
            if not self._vectors.keys() >= set(columns):
                self._vectors.clear()
            return super().vectors(columns)

    return LazyTable(
        run(query.collect_schema).names(),
        lambda places: run(query.select(polars.nth(places)).collect).get_columns(),
        lambda: run(query.select(polars.len()).collect).item(),
    )


def _common_length(vectors: Mapping[str, Vector]) -> int:
    lengths = {row_count(vector): name for name, vector in vectors.items()}
    if len(lengths) > 1:
        counts = ", ".join(f'"{name}" has {rows:,}' for rows, name in lengths.items())
        raise ImpregError(f"The columns must have the same number of rows, but {counts}.")
    return next(iter(lengths))


def _chunk_rows(vectors: Sequence[Vector], rows: int) -> int:
    """Choose as many rows as keep a chunk's copies to a small share of the table."""
    copied_bytes = 8 * sum(isinstance(vector, UnconvertedArray) for vector in vectors)
    if copied_bytes * rows <= _SMALL_COPY:
        return max(rows, 1)
    size = sum(backing_array(vector).nbytes for vector in vectors)
    allowance = max(size // _COPIED_SHARE, _SMALL_COPY)
    return max(allowance // copied_bytes, 1)
