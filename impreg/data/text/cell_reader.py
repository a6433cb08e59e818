"""Reads a file of cells as columns, each of which has the same type in every chunk."""

import abc
import contextlib
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from impreg.data.column_names import Positions, resolve_name
from impreg.data.columns import Chunk, Column, Labels
from impreg.data.memory.arrow import from_arrow, is_text
from impreg.data.table import ReadOptions
from impreg.data.text.cell_types import (
    CellError,
    ColumnType,
    cell_counts,
    distinct_cells,
    infer,
    values_of,
)
from impreg.data.text.header import ColumnLayout
from impreg.data.text.level_check import LevelCheck
from impreg.data.text.numbers import NO_VALUE, DecimalMarks, spells_number
from impreg.data.text.rows import could_be_names
from impreg.data.text.subheader import SUBHEADER_FIX
from impreg.errors import ImpregError, shown


@dataclass(frozen=True)
class CellBlock:
    """A block holds some rows, as an Arrow array for each place. `line` gives a row's line."""

    arrays: Mapping[int, Any]
    rows: int
    line: Callable[[int], int]


class CellReader(abc.ABC):
    """A subclass finds the layout and supplies the cells, and this class gives them types."""

    share_read = 0.0

    def __init__(self, layout: ColumnLayout, options: ReadOptions, marks: DecimalMarks) -> None:
        self.names = layout.names
        self.layout = layout
        self.options = options
        self.marks = marks
        self.no_value = NO_VALUE.union(options.missing)  # the cells that are missing among numbers
        self._positions = Positions(self.names)
        self.text_columns = {
            resolve_name(self.names, name, from_file=True) for name in options.text
        }
        self._types = dict.fromkeys(self.text_columns, ColumnType("text"))
        self._accepted = set(self.text_columns)  # columns whose levels need no further check

    @abc.abstractmethod
    def cells(self, places: Sequence[int], numeric: Sequence[int]) -> Generator[CellBlock]:
        """Yield at least one block, as text. The `numeric` places may come as floats instead."""

    @property
    def may_hold_times(self) -> bool:
        """Whether some row, however late, could have a time of day."""
        return True

    def chunks(self, columns: Sequence[str]) -> Generator[Chunk]:
        places = {name: self.layout.places[self._positions[name]] for name in columns}
        self._infer({name: place for name, place in places.items() if name not in self._types})
        numeric = [place for name, place in places.items() if self._is_plainly_numeric(name, place)]
        checks: dict[str, LevelCheck] = defaultdict(LevelCheck)
        first_row = 0
        with contextlib.closing(self.cells(list(places.values()), numeric)) as blocks:
            for cells in blocks:
                converted = {}
                for name, place in places.items():
                    try:
                        converted[name] = self._column(name, cells.arrays[place], checks[name])
                    except CellError as error:
                        row, line = first_row + error.row + 1, cells.line(error.row)
                        raise _placed_error(error, name, row, line) from None
                yield Chunk(converted, cells.rows, first_row)
                first_row += cells.rows
        self._accepted.update(columns)

    def _column(self, name: str, array: Any, check: LevelCheck) -> Column:
        column_type = self._types[name]
        if is_text(array.type):
            array = self._cast(array, column_type)
        if not is_text(array.type):
            return _marked_if_whole(from_arrow(array, name))
        column = values_of(distinct_cells(array, self.options.missing), column_type, self.marks)
        if isinstance(column, Labels) and name not in self._accepted:
            check(column)
        return _marked_if_whole(column)

    def _cast(self, text: Any, column_type: ColumnType) -> Any:
        """Parse plain numbers and ISO times at Arrow's speed. Anything else stays text."""
        if column_type.kind == "time":
            types = [pa.timestamp("us"), pa.timestamp("us", "UTC")]
        elif column_type.kind == "number" and self.marks.usual == ".":
            types = [pa.float64()]
        else:
            return text
        trimmed = pc.utf8_trim_whitespace(text)
        absent = pc.is_in(trimmed, pa.array(list(self.no_value)))
        for type_ in types:
            with contextlib.suppress(pa.ArrowInvalid):
                return pc.if_else(absent, None, trimmed).cast(type_)
        return text

    def _infer(self, places: Mapping[str, int]) -> None:
        """Read as far as it takes to know what each column holds: most often, the first rows."""
        found = {
            name: ColumnType("number") for name in places if self._starts_numeric(places[name])
        }
        counts: dict[str, Counter[str]] = {name: Counter() for name in places if name not in found}
        with contextlib.closing(self.cells([places[name] for name in counts], ())) as blocks:
            while counts and (cells := next(blocks, None)):
                for name in list(counts):
                    labels = distinct_cells(cells.arrays[places[name]], self.options.missing)
                    bare_dates = name in found and found[name].settled
                    if bare_dates and not any(":" in level for level in labels.levels):
                        continue
                    known = len(counts[name])
                    counts[name].update(cell_counts(labels))
                    if name not in found or len(counts[name]) > known:
                        found[name] = infer(counts[name], self.options.date_order)
                    if self._is_final(found[name]):
                        del counts[name]
        self._types.update(found)

    def _is_final(self, column_type: ColumnType) -> bool:
        """One time of day, in any row, turns a column of dates into a column of times."""
        return column_type.settled and not (column_type.kind == "date" and self.may_hold_times)

    def _starts_numeric(self, place: int) -> bool:
        cells = self._first_cells(place)
        return len(cells) > 1 and all(map(spells_number, cells))

    def _is_plainly_numeric(self, name: str, place: int) -> bool:
        """Whether a column may be parsed straight to floats, with no look at its cells."""
        is_numeric = self._types[name].kind == "number"
        return is_numeric and not self.marks.possible_list(self._first_cells(place))

    def _first_cells(self, place: int) -> list[str]:
        """List the different cells, other than missing ones, in the first rows of a column."""
        cells = {row.cells[place] for row in self.layout.body if place < len(row.cells)}
        return list(cells - self.no_value)


def _placed_error(error: CellError, name: str, row: int, line: int) -> ImpregError:
    place = f"row {row:,} (line {line:,})"
    message = f'column "{name}" has {shown(error.cell)} in {place}, {error.problem}'
    may_be_label = row == 1 and could_be_names([error.cell])
    return ImpregError(f"{message} {SUBHEADER_FIX}" if may_be_label else message)


def _marked_if_whole(column: Column) -> Column:
    """Mark integers as `read.csv` does. Only labels depend on it, so the first rows suffice."""
    if isinstance(column, Labels):
        return column
    first = column.values[:1000]
    return replace(column, whole=not (np.floor(first) < first).any())
