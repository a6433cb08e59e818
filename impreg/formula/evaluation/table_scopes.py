"""Going through a table's rows as scopes, and bringing back the warnings that arise there."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from impreg.data import Table
from impreg.data.columns import Chunk
from impreg.data.memory.memory_table import MemoryTable
from impreg.errors import warn
from impreg.formula.evaluation.columns import WEIGHTS, Binding, without_rows
from impreg.formula.evaluation.expressions import Scope
from impreg.formula.transforms.passes import Question, T, merge_all, work_all

_Outcome = tuple[T, int, dict[str, None]]  # a result, its count of rows, and its warnings


class TableScopes:
    """This turns each chunk into a scope. A lone chunk in memory keeps its scope between passes."""

    def __init__(self, table: Table, binding: Binding) -> None:
        self._table = table
        self._names = list(dict.fromkeys(binding.columns.values()))
        self._warned: set[str] = set()
        if isinstance(table, MemoryTable):
            chunks = table.chunks(self._names)
            self.head = binding.scope(next(chunks))
            self.whole = next(chunks, None) is None
        else:
            self.head = binding.scope(table.head(self._names))
            self.whole = False
        self.blank = without_rows(self.head)
        # Whole numbers may come as integers in one chunk and as doubles in the next.
        self.kinds = {
            name: value.kind for name, value in self.head.columns.items() if name != WEIGHTS.name
        }
        self._binding = replace(binding, kinds=self.kinds | dict(binding.kinds))

    def reduce(self, work: Callable[[Scope], T], merge: Callable[[T, T], T]) -> T:
        if self.whole:
            result, rows, warnings = work(self.head), self.head.rows, self.head.warnings
        else:
            result, rows, warnings = self._table.reduce(
                self._names, partial(_work, self._binding, work), partial(_merge, merge)
            )
        if self._binding.weights is not None and len(self._binding.weights.values) != rows:
            raise self._binding.wrong_length(f"{rows:,}")
        for message in warnings:
            if message not in self._warned:
                self._warned.add(message)
                warn(message)
        return result

    def answer(self, questions: list[Question]) -> list[Any]:
        return self.reduce(partial(work_all, questions), partial(merge_all, questions))


def _work(binding: Binding, work: Callable[[Scope], T], chunk: Chunk) -> _Outcome[T]:
    scope = binding.scope(chunk)
    return work(scope), scope.rows, scope.warnings


def _merge(merge: Callable[[T, T], T], earlier: _Outcome[T], later: _Outcome[T]) -> _Outcome[T]:
    return merge(earlier[0], later[0]), earlier[1] + later[1], earlier[2] | later[2]
