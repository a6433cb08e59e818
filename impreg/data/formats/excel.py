"""Reads one sheet of a workbook as the cells that a delimited file would hold."""

import datetime
import decimal
import math
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from impreg.data.formats.workbook import as_seconds, as_text, is_duration, open_sheet
from impreg.data.table import ReadOptions
from impreg.data.text.cell_reader import CellBlock, CellReader
from impreg.data.text.cell_types import clean_cell
from impreg.data.text.footer import TAIL_ROWS, check_footer
from impreg.data.text.header import find_layout
from impreg.data.text.numbers import DecimalMarks
from impreg.data.text.rows import SAMPLE_ROWS
from impreg.errors import ImpregError, shown

_NUMBER_TYPES = (int, float)
_EXACT_INTEGERS = 2**53


class ExcelReader(CellReader):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._sheet = sheet = open_sheet(path, options.sheet)
        lines = [line for line in sheet.rows if line >= (options.header or 1)]
        layout = find_layout(sheet.text_rows(lines[:SAMPLE_ROWS]), options)
        lines = [line for line in lines if line > layout.lines_above_data]
        # Only a number that was typed as text can show a decimal mark.
        values = (value for line in lines[:SAMPLE_ROWS] for value in sheet.rows[line])
        typed = (clean_cell(value) for value in values if isinstance(value, str) and value)
        super().__init__(layout, options, DecimalMarks.of(typed, options.decimal))
        if options.footer is None:
            check_footer(sheet.text_rows(lines[-TAIL_ROWS:]), ".", whole=len(lines) <= TAIL_ROWS)
        self._lines = lines[: max(len(lines) - (options.footer or 0), 0)]
        self._footer_start = min(lines[len(self._lines) :], default=math.inf)
        self._rows = [sheet.rows[line] for line in self._lines]

    def cells(self, places: Sequence[int], numeric: Sequence[int]) -> Generator[CellBlock]:
        self._check_formulas(places)
        self._check_merges(places)
        arrays = {place: self._array(place, numeric=place in numeric) for place in places}
        yield CellBlock(arrays, len(self._lines), self._lines.__getitem__)

    def _array(self, place: int, *, numeric: bool) -> Any:
        values = [row[place] for row in self._rows]
        if self._name(place) in self.text_columns:
            self._check_digits(place, values)
        elif self._holds_durations(values):
            values = self._in_seconds(place, values)
        stored = [float(value) if type(value) in _NUMBER_TYPES else None for value in values]
        others = [None if type(value) in _NUMBER_TYPES else as_text(value) for value in values]
        numbers, text = pa.array(stored, pa.float64()), pa.array(others, pa.string())
        if not numeric:
            return pc.coalesce(numbers.cast(pa.string()), text)
        if not any(others):
            return numbers
        return pc.coalesce(pa.array(map(_without_mark, stored), pa.string()), text)

    def _holds_durations(self, values: Sequence[object]) -> bool:
        """Whether some cell is a duration, or all are times in the first days of 1900."""
        others = [value for value in values if type(value) not in _NUMBER_TYPES]
        if any(map(is_duration, others)):
            return True
        has_times = any(isinstance(value, datetime.datetime) for value in others)
        return has_times and all(
            as_seconds(value) is not None or self._is_missing(value) for value in values
        )

    def _in_seconds(self, place: int, values: Sequence[object]) -> list[float | str]:
        """Count durations in seconds, and times of day in seconds since midnight."""
        seconds: list[float | str] = []
        for line, value in zip(self._lines, values, strict=True):
            if (counted := as_seconds(value)) is not None:
                seconds.append(counted)
            elif self._is_missing(value):
                seconds.append("")
            else:
                raise ImpregError(
                    f'column "{self._name(place)}" has {shown(as_text(value))} in line {line:,}, '
                    "among durations or times of day. Give all its cells one format; or, if that "
                    "cell means missing, list it in the option missing."
                )
        return seconds

    def _check_digits(self, place: int, values: Sequence[object]) -> None:
        """Refuse identifiers that were rounded when they were stored, and so may have merged."""
        for line, value in zip(self._lines, values, strict=True):
            if isinstance(value, int | float) and abs(value) >= _EXACT_INTEGERS:
                raise ImpregError(
                    f'column "{self._name(place)}" has {value:.15g} in line {line:,}, stored as a '
                    "number, which cannot keep so many digits. Enter the column again as text."
                )

    def _check_formulas(self, places: Sequence[int]) -> None:
        """Refuse a formula that a program wrote and no spreadsheet has yet computed."""
        for line, place in self._sheet.not_computed:
            if place in places and self.layout.lines_above_data < line < self._footer_start:
                raise ImpregError(
                    f'column "{self._name(place)}" has a formula with no stored value in line '
                    f"{line:,}. Open the file in a spreadsheet program and save it, which stores "
                    "the values."
                )

    def _check_merges(self, places: Sequence[int]) -> None:
        """Refuse a value that is merged across some columns, since it may belong to any of them."""
        for merge in self._sheet.merges:
            line, covered = merge.lines.start, merge.places[1:]
            if not (covered and self._lines and self._lines[0] <= line <= self._lines[-1]):
                continue
            row = self._sheet.rows[line]
            value = row[merge.places.start]
            is_heading = isinstance(value, str) and row.count("") == len(row) - 1
            if is_heading or self._is_missing(value):
                continue
            for place in places:
                if place in covered:
                    raise ImpregError(
                        f"line {line:,} has {shown(as_text(value))} in a cell that is merged "
                        f'across several columns, "{self._name(place)}" among them. Unmerge it, '
                        "and give each column its own value."
                    )

    def _is_missing(self, value: object) -> bool:
        return clean_cell(as_text(value)) in self.no_value

    def _name(self, place: int) -> str:
        return self.names[self.layout.places.index(place)]


def _without_mark(number: float | None) -> str | None:
    """Write 1.234 as 1234e-3, which means the same under either decimal mark."""
    if number is None:
        return None
    if number.is_integer():
        return f"{number:.0f}"
    negative, digits, exponent = decimal.Decimal(repr(number)).as_tuple()
    sign = "-" if negative else ""
    return f"{sign}{''.join(map(str, digits))}e{exponent}"
