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
class _Form:
    """What a column is in one partition, or in all. `levels` are those that a factor declares."""

    kind: Any
    levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Plan:
    """What a partition must know of the others."""

    forms: Mapping[str, _Form]
    first_rows: Sequence[int]
    first_filled: int
    partitions: Sequence[Any]


class DaskTable:
    path: Path | None = None

    def __init__(self, frame: Any) -> None:
        self._frame = frame
        self.names = tuple(map(str, frame.columns))
        self._positions = Positions(self.names)
        self._plans: dict[tuple[str, ...], _Plan] = {}
        self._heads: dict[tuple[str, ...], Chunk] = {}

    def record(self) -> FileRecord | None:
        return None

    def head(self, columns: Sequence[str]) -> Chunk:
        key = tuple(columns)
        if key not in self._heads:
            plan = self._plan(key)
            first = functools.partial(_first_chunk, forms=plan.forms)
            self._heads[key] = delayed(first)(plan.partitions[plan.first_filled]).compute()
        return self._heads[key]

    def reduce(
        self, columns: Sequence[str], work: Callable[[Chunk], T], merge: Callable[[T, T], T]
    ) -> T:
        plan = self._plan(tuple(columns))
        # Wrapped, so that Dask does not look inside the functions' arguments for tasks.
        job = delayed(_Job(plan.forms, work, merge), traverse=False)
        results = [
            delayed(_Job.on_partition)(job, partition, first_row)
            for partition, first_row in zip(plan.partitions, plan.first_rows, strict=False)
        ]
        while len(results) > 1:
            pairs = zip(results[::2], results[1::2], strict=False)
            merged = [delayed(_Job.merged)(job, *pair) for pair in pairs]
            results = merged + results[2 * len(merged) :]
        return results[0].compute()

    def _plan(self, columns: tuple[str, ...]) -> _Plan:
        """One pass finds the partitions' lengths and types, which Dask itself only guesses."""
        if columns not in self._plans:
            labels = [self._frame.columns[self._positions[name]] for name in dict.fromkeys(columns)]
            partitions = self._frame[labels or list(self._frame.columns[:1])].to_delayed()
            survey = delayed(functools.partial(_survey, columns=columns))
            lengths, found = zip(*compute(*map(survey, partitions)), strict=True)
            forms = {name: _common_form(name, [one[name] for one in found]) for name in columns}
            first_filled = next((index for index, rows in enumerate(lengths) if rows), 0)
            first_rows = [0, *itertools.accumulate(lengths)]
            self._plans[columns] = _Plan(forms, first_rows, first_filled, partitions)
        return self._plans[columns]


class _Job(Generic[T]):
    def __init__(
        self, forms: Mapping[str, _Form], work: Callable[[Chunk], T], merge: Callable[[T, T], T]
    ) -> None:
        self._forms, self._work, self._merge = forms, work, merge

    def on_partition(self, partition: Any, first_row: int) -> T:
        chunks = memory_table(partition).chunks(list(self._forms))
        results = (self._work(_conformed(chunk, self._forms, first_row)) for chunk in chunks)
        return functools.reduce(self._merge, results)

    def merged(self, earlier: T, later: T) -> T:
        return self._merge(earlier, later)


def _first_chunk(partition: Any, forms: Mapping[str, _Form]) -> Chunk:
    return _conformed(memory_table(partition).head(list(forms)), forms, 0)


def _survey(partition: Any, columns: Sequence[str]) -> tuple[int, dict[str, tuple[_Form, bool]]]:
    """The number of rows, and each column's form and whether it has any value."""
    head = memory_table(partition).head(columns)
    filled = dict(zip(map(str, partition.columns), partition.count() > 0, strict=True))
    forms = {}
    for name, column in head.columns.items():
        declared = column.levels if isinstance(column, Labels) and column.kind != "text" else ()
        forms[name] = _Form(column.kind, declared), filled[name]
    return len(partition), forms


def _common_form(name: str, found: Sequence[tuple[_Form, bool]]) -> _Form:
    forms = [form for form, filled in found if filled] or [found[0][0]]
    kinds = {form.kind for form in forms}
    if kinds == {"date", "time"}:
        return _Form("time")
    if len(kinds) > 1:
        raise ImpregError(
            f'Column "{name}" is of different kinds in different partitions '
            f"({', '.join(sorted(kinds))}). Give it one type."
        )
    if len(set(forms)) == 1:
        return forms[0]
    if kinds == {"ordered"}:
        raise ImpregError(
            f'Ordered column "{name}" has different categories in different partitions. '
            "Give it a CategoricalDtype that lists them all."
        )
    # Each partition made categories of the values that it had, as pandas does: in sorted order.
    return _Form("factor", sorted_levels(level for form in forms for level in form.levels))


def _conformed(chunk: Chunk, forms: Mapping[str, _Form], first_row: int) -> Chunk:
    columns = {
        name: _conform(chunk.columns[name], form, chunk.rows) for name, form in forms.items()
    }
    return Chunk(columns, chunk.rows, first_row + chunk.first_row)


def _conform(column: Column, form: _Form, rows: int) -> Column:
    if isinstance(column, Numbers) and (column.kind, form.kind) == ("date", "time"):
        return Numbers(column.values * float(SECONDS_A_DAY), "time")
    if column.kind != form.kind:
        return all_missing(form.kind, rows, form.levels)
    if isinstance(column, Labels) and form.levels and form.levels != column.levels:
        return with_levels(column, form.levels)
    return column
