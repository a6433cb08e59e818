"""Tables of written cells, read as columns whose type is the same in every chunk."""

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
    Content,
    LevelCheck,
    cell_counts,
    distinct_cells,
    infer,
    values_of,
)
from impreg.data.text.header import SUBHEADER_FIX, Layout
from impreg.data.text.numbers import NO_VALUE, Notation, is_number
from impreg.errors import ImpregError


@dataclass(frozen=True)
class Cells:
    """Some rows, as an Arrow array for each place. `line` finds a row in the file."""

    arrays: Mapping[int, Any]
    rows: int
    line: Callable[[int], int]


class WrittenSource(abc.ABC):
    share_read = 0.0

    def __init__(self, layout: Layout, options: ReadOptions, notation: Notation) -> None:
        self.names = layout.names
        self.layout = layout
        self.options = options
        self.notation = notation
        self._positions = Positions(self.names)
        self.text_columns = {
            resolve_name(self.names, name, from_file=True) for name in options.text
        }
        self._contents = dict.fromkeys(self.text_columns, Content("text"))

    @abc.abstractmethod
    def cells(self, places: Sequence[int], numeric: Sequence[int]) -> Generator[Cells]:
        """At least one block, as text. The `numeric` places may come as floats instead."""

    @property
    def may_hold_times(self) -> bool:
        """Whether some row, however late, could have a time of day."""
        return True

    def chunks(self, columns: Sequence[str]) -> Generator[Chunk]:
        places = {name: self.layout.places[self._positions[name]] for name in columns}
        self._infer({name: place for name, place in places.items() if name not in self._contents})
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
                        place_of_cell = f"in row {row:,} (line {line:,})"
                        message = (
                            f'column "{name}" has {error.cell} {place_of_cell}, {error.problem}'
                        )
                        if row == 1:
                            message += f" {SUBHEADER_FIX}"
                        raise ImpregError(message) from None
                yield Chunk(converted, cells.rows, first_row)
                first_row += cells.rows

    def _column(self, name: str, array: Any, check: LevelCheck) -> Column:
        content = self._contents[name]
        if is_text(array.type):
            array = self._cast(array, content)
        if not is_text(array.type):
            return _marked_if_whole(from_arrow(array, name))
        column = values_of(distinct_cells(array, self.options.missing), content, self.notation)
        if isinstance(column, Labels) and name not in self.text_columns:
            check(column)
        return _marked_if_whole(column)

    def _cast(self, text: Any, content: Content) -> Any:
        """Plain numbers and ISO times, at Arrow's speed. Anything else stays text."""
        if content.kind == "time":
            types = [pa.timestamp("us"), pa.timestamp("us", "UTC")]
        elif content.kind == "number" and self.notation.usual == ".":
            types = [pa.float64()]
        else:
            return text
        trimmed = pc.utf8_trim_whitespace(text)
        absent = pc.is_in(trimmed, pa.array([*NO_VALUE, *self.options.missing]))
        for type_ in types:
            with contextlib.suppress(pa.ArrowInvalid):
                return pc.if_else(absent, None, trimmed).cast(type_)
        return text

    def _infer(self, places: Mapping[str, int]) -> None:
        """Read as far as it takes to know what each column holds: most often, the first rows."""
        found = {name: Content("number") for name in places if self._starts_numeric(places[name])}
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
        self._contents.update(found)

    def _is_final(self, content: Content) -> bool:
        """One time of day, in any row, turns a column of dates into a column of times."""
        return content.settled and not (content.kind == "date" and self.may_hold_times)

    def _starts_numeric(self, place: int) -> bool:
        cells = self._first_cells(place)
        return len(cells) > 1 and all(map(is_number, cells))

    def _is_plainly_numeric(self, name: str, place: int) -> bool:
        """Whether a column may be parsed straight to floats, with no look at its cells."""
        is_numeric = self._contents[name].kind == "number"
        return is_numeric and not self.notation.possible_list(self._first_cells(place))

    def _first_cells(self, place: int) -> list[str]:
        """List the different cells, other than missing ones, in the first rows of a column."""
        cells = {row.cells[place] for row in self.layout.body if place < len(row.cells)}
        return list(cells - {*NO_VALUE, *self.options.missing})


def _marked_if_whole(column: Column) -> Column:
    """As `read.csv` would. Only labels depend on it, so the first rows are evidence enough."""
    if isinstance(column, Labels):
        return column
    first = column.values[:1000]
    return replace(column, whole=not (np.floor(first) < first).any())
