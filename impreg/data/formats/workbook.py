"""Opens a workbook, chooses a sheet, and gives the values that its cells store."""

import datetime
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from impreg.data.formats.merged_cells import Merge, ods_merges
from impreg.data.formats.workbook_copies import NOT_COMPUTED, with_formulas_marked, without_formats
from impreg.data.text.cell_types import clean_cell
from impreg.data.text.numbers import spells_number
from impreg.data.text.rows import SAMPLE_ROWS, TextRow
from impreg.errors import ImpregError, listing, unknown_name
from impreg.limits import MAX_SHEET_CELLS

# An encrypted .xlsx or .xlsb names this stream. An .xls has a FilePass record after its first.
_ENCRYPTED = re.compile(
    "EncryptedPackage".encode("utf-16-le") + rb"|\x09\x08\x10\0.{16}(\x86\0\0\0)?\x2f\0", re.DOTALL
)
# OpenDocument's durations of a day or more come as text.
_ISO_DURATION = re.compile(r"(-?)PT(\d+)H(\d+)M(\d+(?:\.\d+)?)S")
_MOST_COLUMNS = 16_384
_DAY_ZERO = datetime.datetime(1899, 12, 31)
_LONGEST_DURATION = datetime.timedelta(days=60)


class Sheet:
    """A sheet keeps the rows that are not blank. An empty cell or an error is an empty string.

    `rows` is keyed by the number that the spreadsheet shows. Places count from the first column
    in use. A cell that is merged down several rows gives its value to each of them.
    `not_computed` has the line and place of each formula with no stored value, which is left empty.
    """

    def __init__(self, book: CalamineWorkbook, name: str, path: Path) -> None:
        self.name = name
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            corners = sheet.merged_cell_ranges
        except MergedCellsNotSupported:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            corners = ods_merges(path, name)
        if sheet.width > _MOST_COLUMNS:
            raise ImpregError(f'it is damaged: sheet "{name}" is wider than a sheet can be.')
        top, left = sheet.start or (0, 0)
        self.rows: dict[int, list[Any]] = {}
        self.not_computed: list[tuple[int, int]] = []
        for line, values in enumerate(sheet.to_python(), top + 1):
            while NOT_COMPUTED in values:
                place = values.index(NOT_COMPUTED)
                self.not_computed.append((line, place))
                values[place] = ""
            if not _is_blank(values):
                self.rows[line] = values
        if any(datetime.time in map(type, values) for values in self.rows.values()):
            self._restore_negative_times(path, top)
        self.merges = [
            Merge(range(first[0] + 1, last[0] + 2), range(first[1] - left, last[1] - left + 1))
            for first, last in corners
            if first[0] + 1 in self.rows and 0 <= first[1] - left < sheet.width
        ]
        for merge in self.merges:
            self._fill_down(merge, last_line=top + sheet.height)

    def text_rows(self, lines: Sequence[int]) -> list[TextRow]:
        return [
            TextRow(line, [clean_cell(as_text(value)) for value in self.rows[line]])
            for line in lines
        ]

    def looks_like_data(self) -> bool:
        """Whether at least two rows have a number beside some other cell."""
        rows = [row.cells for row in self.text_rows(list(self.rows)[:SAMPLE_ROWS])]
        data_rows = [
            row for row in rows if sum(map(bool, row)) > 1 and any(map(spells_number, row))
        ]
        return len(data_rows) > 1

    def _restore_negative_times(self, path: Path, top: int) -> None:
        """The library reads -6 hours as 18:00, and a date before 1900 as midnight."""
        book = _open(without_formats(with_formulas_marked(path.read_bytes())))
        stored: Any = book.get_sheet_by_name(self.name, load_merged_cells=False).to_python()
        for line, values in self.rows.items():
            for place, days in enumerate(stored[line - top - 1]):
                if type(values[place]) is datetime.time and type(days) in (int, float) and days < 0:
                    is_duration = -days < _LONGEST_DURATION.days
                    values[place] = datetime.timedelta(days) if is_duration else days

    def _fill_down(self, merge: Merge, last_line: int) -> None:
        place = merge.places.start
        value = self.rows[merge.lines.start][place]
        for line in range(merge.lines.start, min(merge.lines.stop, last_line + 1)):
            if line in self.rows and self.rows[line][place] == "":
                self.rows[line][place] = value


def open_sheet(path: Path, wanted: str | int | None) -> Sheet:
    """Open the sheet that was asked for, or else the only one that could be the data."""
    try:
        return _choose_sheet(_open(with_formulas_marked(path.read_bytes())), wanted, path)
    except CalamineError as error:
        if "Cell limit exceeded" in str(error):
            raise ImpregError(
                f"a sheet's values span more than {MAX_SHEET_CELLS:,} cells, the limit. "
                "Delete any stray cell far from the table, or save as CSV."
            ) from None
        if _has_password(path):
            raise ImpregError("it has a password. Save a copy without one.") from None
        raise
    except BaseException as error:
        # The library panics on some damage. A panic is no Exception, and its class has no import.
        if type(error).__name__ == "PanicException":
            raise CalamineError(str(error)) from None
        raise


def _open(content: bytes) -> CalamineWorkbook:
    """The content decides the format, since an .xls is often an .xlsx by another name."""
    return CalamineWorkbook.from_filelike(io.BytesIO(content))


def _choose_sheet(book: CalamineWorkbook, wanted: str | int | None, path: Path) -> Sheet:
    names = book.sheet_names
    if wanted is not None:
        numbered = {str(number): name for number, name in enumerate(names, 1)}
        name = wanted if wanted in names else numbered.get(str(wanted))
        if name is None:
            raise unknown_name("sheet", wanted, names, "The workbook")
        return Sheet(book, str(name), path)
    visible = [
        Sheet(book, about.name, path)
        for about in book.sheets_metadata
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet
    ]
    filled = [sheet for sheet in visible if sheet.rows]
    tables = [sheet for sheet in filled if sheet.looks_like_data()] or filled
    if len(tables) > 1:
        raise ImpregError(
            f"several sheets hold data: {listing(sheet.name for sheet in tables)}. "
            "Set the option sheet to one of them."
        )
    return tables[0] if tables else Sheet(book, names[0], path)


def as_text(value: object) -> str:
    """Write a stored value as a delimited file would hold it. A number keeps nine decimals."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return f"{value:.9f}".rstrip("0").removesuffix(".")
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "milliseconds" if value.microsecond else "seconds")
    if isinstance(value, datetime.date):
        return f"{value} 00:00:00"
    return str(value)


def is_duration(value: object) -> bool:
    """Whether a stored value is a duration or a time of day."""
    if isinstance(value, str):
        return _ISO_DURATION.fullmatch(value) is not None
    return isinstance(value, datetime.time | datetime.timedelta)


def as_seconds(value: object) -> float | None:
    """Give the seconds in a duration, or since midnight. Any other value gives None."""
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, str) and (match := _ISO_DURATION.fullmatch(value)):
        seconds = 3600 * int(match[2]) + 60 * int(match[3]) + float(match[4])
        return -seconds if match[1] else seconds
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(_DAY_ZERO, value)
    elif type(value) is datetime.date:
        value = datetime.datetime.combine(value, datetime.time())
    # Under the format of a clock, a day or more is stored as a moment early in 1900.
    if isinstance(value, datetime.datetime) and _DAY_ZERO <= value < _DAY_ZERO + _LONGEST_DURATION:
        return (value - _DAY_ZERO).total_seconds()
    return None


def _is_blank(values: list[Any]) -> bool:
    # Counting is the quick test for the many empty rows above a stray cell.
    if values.count("") == len(values):
        return True
    return all(isinstance(value, str) and not value.strip() for value in values)


def _has_password(path: Path) -> bool:
    """The library reports a password only where the extension, in lower case, names the format."""
    try:
        CalamineWorkbook.from_path(path)
    except PasswordError:
        return True
    except CalamineError:
        pass
    return _ENCRYPTED.search(path.read_bytes()) is not None
