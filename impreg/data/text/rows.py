"""Holds rows of cells as text, which is how a file's layout is worked out."""

from collections.abc import Sequence
from typing import NamedTuple

from impreg.data.text.dates import parse_date
from impreg.data.text.numbers import NO_VALUE, spells_number

SAMPLE_ROWS = 200
_NEVER_NAMES = NO_VALUE - {"Na"}  # which is sodium


class TextRow(NamedTuple):
    """A row has cleaned cells, not all empty, and the number of the line that it ends on."""

    line: int
    cells: list[str]


def cells_at(rows: Sequence[TextRow], place: int) -> list[str]:
    """List a column's cells. A row that is too short gives an empty one."""
    return [row.cells[place] if place < len(row.cells) else "" for row in rows]


def could_be_names(cells: Sequence[str]) -> bool:
    """Whether a row could be a header of ordinary names."""
    return not any(
        cell in _NEVER_NAMES or spells_number(cell) or parse_date(cell) for cell in cells if cell
    )
