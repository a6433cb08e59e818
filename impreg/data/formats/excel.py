"""One sheet of a workbook, read as the cells that a delimited file would hold."""

import decimal
import functools
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import Any

import fastexcel
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from impreg.arrays import Integers
from impreg.data.formats.sheet_size import check_sheet_sizes
from impreg.data.table import ReadOptions
from impreg.data.text.cell_table import Cells, WrittenSource
from impreg.data.text.cell_types import tidy
from impreg.data.text.header import SAMPLE_ROWS, TAIL_ROWS, Row, check_footer, find_layout
from impreg.data.text.numbers import Notation, is_number
from impreg.errors import ImpregError, listing, unknown_name


class ExcelSource(WrittenSource):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        check_sheet_sizes(path)
        book = fastexcel.read_excel(path.read_bytes())
        self._sheet = _choose_sheet(book, options.sheet)
        filled = self._sheet.filled[self._sheet.filled >= (options.header or 1) - 1]
        layout = find_layout(self._sheet.rows(filled[:SAMPLE_ROWS]), options.header)
        body = filled[filled >= layout.header_line]
        sample = self._sheet.typed_cells(body[:SAMPLE_ROWS])
        super().__init__(layout, options, Notation.of(sample, options.decimal))
        if options.footer is None:
            check_footer(self._sheet.rows(body[-TAIL_ROWS:]), ".", whole=len(body) <= TAIL_ROWS)
        self._body = body[: max(len(body) - (options.footer or 0), 0)]

    def cells(self, places: Sequence[int], numeric: Sequence[int]) -> Generator[Cells]:
        arrays = {
            place: self._sheet.column(place, self._body, numeric=place in numeric)
            for place in places
        }
        yield Cells(arrays, len(self._body), lambda row: int(self._body[row]) + 1)


class _Sheet:
    def __init__(self, book: Any, name: str) -> None:
        self._book, self.name = book, name
        sheet = self._load("string")
        self.visible = sheet.visible == "visible"
        self._text = sheet.to_arrow()
        filled = np.zeros(self._text.num_rows, bool)
        for column in self._text.columns:
            blank = pc.equal(pc.utf8_trim_whitespace(column), "").fill_null(True)
            filled |= ~blank.to_numpy(zero_copy_only=False)
        self.filled = np.flatnonzero(filled)

    def rows(self, indices: Integers) -> list[Row]:
        columns = [column.take(indices).to_pylist() for column in self._text.columns]
        return [
            Row(int(index) + 1, [tidy(cell or "") for cell in cells])
            for index, cells in zip(indices, zip(*columns, strict=True), strict=True)
        ]

    def typed_cells(self, indices: Integers) -> Iterator[str]:
        """The cells that are stored as text. Only these can show a decimal mark."""
        for place, column in enumerate(self._text.columns):
            typed = column.take(indices).filter(self._stored_numbers(place, indices).is_null())
            yield from map(tidy, typed.drop_null().to_pylist())

    def column(self, place: int, indices: Integers, *, numeric: bool) -> Any:
        """Stored numbers keep all their digits, where fastexcel's text has nine decimals."""
        text = self._text.column(place).take(indices)
        numbers = self._stored_numbers(place, indices)
        if not numeric:
            return pc.coalesce(numbers.cast(pa.string()), text.cast(pa.string()))
        if numbers.null_count == text.null_count:
            return numbers
        written = pa.array(map(_without_mark, numbers.to_pylist()), pa.string())
        return pc.coalesce(written, text.cast(pa.string()))

    def _stored_numbers(self, place: int, indices: Integers) -> Any:
        text, floats, truths = (
            table.column(place).take(indices) for table in (self._text, *self._other_readings)
        )
        # As floats, fastexcel also parses text and logicals; as logicals, it takes no text.
        stored = pc.and_(truths.is_valid(), pc.match_substring_regex(text, r"^-?[\d.]+$"))
        return pc.if_else(stored, floats, None)

    @functools.cached_property
    def _other_readings(self) -> list[Any]:
        return [self._load(dtype).to_arrow() for dtype in ("float", "boolean")]

    def looks_like_data(self) -> bool:
        rows = [row.cells for row in self.rows(self.filled[:SAMPLE_ROWS])]
        return sum(sum(map(bool, row)) > 1 and any(map(is_number, row)) for row in rows) > 1

    def _load(self, dtype: str) -> Any:
        return self._book.load_sheet(self.name, header_row=None, skip_rows=0, dtypes=dtype)


def _choose_sheet(book: Any, wanted: str | int | None) -> _Sheet:
    """The one asked for, or else the only one that could be the data."""
    names: list[str] = book.sheet_names
    if wanted is not None:
        numbered = {str(number): name for number, name in enumerate(names, 1)}
        name = wanted if wanted in names else numbered.get(str(wanted))
        if name is None:
            raise unknown_name("sheet", wanted, names, "The workbook")
        return _Sheet(book, str(name))
    sheets = [_Sheet(book, name) for name in names]
    shown = [sheet for sheet in sheets if sheet.visible and len(sheet.filled)] or sheets[:1]
    tables = [sheet for sheet in shown if sheet.looks_like_data()] or shown
    if len(tables) > 1:
        raise ImpregError(
            f"several sheets hold data: {listing(sheet.name for sheet in tables)}. "
            "Set the option sheet to one of them."
        )
    return tables[0]


def _without_mark(number: float | None) -> str | None:
    """1.234 as 1234e-3, which means the same whatever mark the cells beside it were typed with."""
    if number is None:
        return None
    sign, digits, exponent = decimal.Decimal(repr(number)).as_tuple()
    return f"{'-' * sign}{''.join(map(str, digits))}e{exponent}"
