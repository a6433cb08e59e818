"""Infers what a column of text cells holds, and converts it. Workbooks use this too."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from impreg.data.columns import SECONDS_A_DAY, Column, Labels, Numbers
from impreg.data.levels import recoded, without_levels
from impreg.data.memory.arrow import from_arrow
from impreg.data.text.dates import common_order, parse_date
from impreg.data.text.numbers import (
    ALWAYS_MISSING,
    NO_VALUE,
    DecimalMarks,
    parse_number,
    spells_number,
)

_LOGICALS = {"true": 1.0, "false": 0.0, "t": 1.0, "f": 0.0}
_EXPECTED = {
    "number": "a plain number, in a column of numbers",
    "logical": "TRUE or FALSE, in a column of logicals",
    "date": "a valid date, in a column of dates",
    "time": "a valid time, in a column of times",
}
# Money, percentages, accountants' negatives and detection limits are numbers gone wrong, not words.
_DRESSED_NUMBER = re.compile(
    r"-?[$€£¥] ?-?[\d.,]+|-?[\d.,]+ ?[$€£¥%-]|\([\d.,]+\)|[<>] ?\d*[.,]\d+"
)


class CellError(Exception):
    """A cell is at fault, first in some row of a chunk. The reader adds where that is."""

    def __init__(self, labels: Labels, level: str, problem: str) -> None:
        self.row = int(np.argmax(labels.codes == labels.levels.index(level)))
        self.cell = level
        self.problem = problem


@dataclass(frozen=True)
class ColumnType:
    """This says what a column holds. Until it is `settled`, later rows may show otherwise."""

    kind: Literal["number", "logical", "date", "time", "text"]
    date_order: str | None = None
    settled: bool = True


def clean_cell(cell: str) -> str:
    """Remove any padding, and store accents one way."""
    return unicodedata.normalize("NFC", cell.strip().strip("\0\ufeff\u200b").strip())


def distinct_cells(strings: Any, missing: tuple[str, ...]) -> Labels:
    """Turn an Arrow array of text into labels, so that each different cell is parsed once."""
    raw = from_arrow(strings, "")
    assert isinstance(raw, Labels)
    absent: set[str | None] = {*ALWAYS_MISSING, *missing}
    characters = "".join(raw.levels)
    if characters.isascii() and characters.isprintable() and " " not in characters:
        return without_levels(raw, absent)  # there is nothing to clean, as in most identifiers
    return recoded(raw, (None if cell in absent else cell for cell in map(clean_cell, raw.levels)))


def cell_counts(labels: Labels) -> Counter[str]:
    counts = np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.levels))
    return Counter(dict(zip(labels.levels, counts.tolist(), strict=True)))


def infer(counts: Mapping[str, int], date_order: str | None) -> ColumnType:
    """Choose a column's type. A few stray cells do not make it text, so they can be reported."""
    cells = {cell: count for cell, count in counts.items() if cell not in NO_VALUE}
    if not cells:
        return ColumnType("number", settled=False)
    words = {cell.lower() for cell in cells}
    if words <= _LOGICALS.keys():
        both = len({_LOGICALS[word] for word in words}) == 2
        # A lone F is more often a sex than a logical.
        is_lone_letter = not both and words <= {"t", "f"}
        return ColumnType("text" if is_lone_letter else "logical", settled=both)
    half = sum(cells.values()) / 2
    numbers = [count for cell, count in cells.items() if is_meant_as_number(cell)]
    if sum(numbers) >= half or len(numbers) > len(cells) / 2:
        return ColumnType("number")
    dates = {cell: date for cell in cells if (date := parse_date(cell))}
    if sum(cells[cell] for cell in dates) < half and len(dates) <= len(cells) / 2:
        return ColumnType("text")
    order = date_order or common_order(dates.values())
    ordered = order is not None or all(len(date.orders) != 2 for date in dates.values())
    if any(date.clock or date.zoned for date in dates.values()):
        return ColumnType("time", order, ordered)
    return ColumnType("date", order, ordered and all(date.clock is None for date in dates.values()))


def is_meant_as_number(cell: str) -> bool:
    return spells_number(cell) or _DRESSED_NUMBER.fullmatch(cell) is not None


def values_of(labels: Labels, column_type: ColumnType, marks: DecimalMarks) -> Column:
    """Convert the cells to the column's type, or raise `CellError` for one that is not of it."""
    if column_type.kind == "text":
        return labels
    cells = [cell for cell in labels.levels if cell not in NO_VALUE]
    parse: Callable[[str], float | None]
    if column_type.kind == "number":
        parse = _number_parser(labels, cells, marks)
    elif column_type.kind == "logical":
        parse = _parse_logical
    else:
        parse = _date_parser(labels, column_type)
    values = [np.nan if cell in NO_VALUE else parse(cell) for cell in labels.levels]
    if None in values:
        raise CellError(
            labels,
            labels.levels[values.index(None)],
            f"which is not {_EXPECTED[column_type.kind]}. Correct the "
            "cell; or, if it means missing, list it in the option missing; or, if the column is a "
            "set of categories, name it in the option text.",
        )
    return Numbers(np.array([*values, np.nan])[labels.codes], column_type.kind)


def _parse_logical(cell: str) -> float | None:
    return _LOGICALS.get(cell.lower())


def _number_parser(
    labels: Labels, cells: list[str], marks: DecimalMarks
) -> Callable[[str], float | None]:
    mark = marks.mark_for(cells)
    if mark == "," and (listed := marks.possible_list(cells)):
        raise CellError(
            labels,
            listed,
            f"which could be the number {listed.replace(',', '.')} or a list of two codes. For "
            "codes, name the column in the option text; for numbers, give all the columns one "
            "decimal mark, and name it in the option decimal.",
        )
    if mark:
        return lambda cell: parse_number(cell, mark)
    for cell in cells:
        point, comma = parse_number(cell, "."), parse_number(cell, ",")
        if point is not None and comma is not None and point != comma:
            raise CellError(
                labels,
                cell,
                f"which could be {point:.15g} or {comma:.15g}. "
                'Set the option decimal to the decimal mark: "." or ",".',
            )
    return lambda cell: parse_number(cell, ".")


def _date_parser(labels: Labels, column_type: ColumnType) -> Callable[[str], float | None]:
    def parse(cell: str) -> float | None:
        date = parse_date(cell)
        if date is None:
            return None
        if column_type.date_order is None and (date.short_year or len(date.orders) > 1):
            doubt = (
                "has a two-digit year, to be read as one of 1969 to 2068"
                if date.short_year
                else "could have its day and month either way round"
            )
            fix = 'Set the option date_order to "dmy", "mdy" or "ymd".'
            raise CellError(labels, cell, f"a date that {doubt}. {fix}")
        seconds = date.seconds(column_type.date_order)
        if seconds is not None and column_type.kind == "date":
            return seconds / SECONDS_A_DAY
        return seconds

    return parse
