"""One sheet of a workbook, read as the cells that a delimited file would hold."""

from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

import fastexcel
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from impreg.arrays import Integers
from impreg.errors import ImpregError, listing, unknown_name
from impreg.tables.cells import tidy
from impreg.tables.layout import SAMPLE_ROWS, TAIL_ROWS, Row, check_footer, find_layout
from impreg.tables.number_text import is_number
from impreg.tables.table import ReadOptions
from impreg.tables.written import Cells, WrittenSource


class ExcelSource(WrittenSource):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        book = fastexcel.read_excel(path.read_bytes())
        self._sheet = _choose_sheet(book, options.sheet)
        filled = self._sheet.filled[self._sheet.filled >= (options.header or 1) - 1]
        layout = find_layout(self._sheet.rows(filled[:SAMPLE_ROWS]), options.header)
        super().__init__(layout, options)
        body = filled[filled >= layout.header_line]
        if options.footer is None:
            check_footer(self._sheet.rows(body[-TAIL_ROWS:]), ".", whole=len(body) <= TAIL_ROWS)
        self._body = body[: max(len(body) - (options.footer or 0), 0)]

    def cells(self, places: Sequence[int], numeric: Sequence[int]) -> Generator[Cells]:
        arrays = {place: self._sheet.exact(place, self._body) for place in places}
        yield Cells(arrays, len(self._body), lambda row: int(self._body[row]) + 1)


class _Sheet:
    def __init__(self, book: Any, name: str) -> None:
        self._book, self.name = book, name
        sheet = self._load("string")
        self.visible = sheet.visible == "visible"
        self._text = sheet.to_arrow()
        self._floats: Any = None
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

    def exact(self, place: int, indices: Integers) -> Any:
        """A column's text, with all the digits of its numbers: fastexcel prints nine decimals."""
        if self._floats is None:
            self._floats = self._load("float").to_arrow()
        text, floats = (table.column(place).take(indices) for table in (self._text, self._floats))
        rounded = pc.match_substring_regex(text, r"^-?(0|[1-9]\d*)(\.\d+)?$")
        differs = pc.not_equal(pc.if_else(rounded, text, None).cast(pa.float64()), floats)
        return pc.if_else(differs.fill_null(False), floats.cast(pa.string()), text)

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
