"""A guard for workbooks: their reader ends the process if a sheet's rectangle exceeds memory."""

import functools
import re
import zipfile
from pathlib import Path
from typing import IO

from impreg.errors import ImpregError
from impreg.limits import MAX_SHEET_CELLS

_DECLARED = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED = re.compile(rb'[<:]c r="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')
_PIECE_BYTES = 1 << 20


def check_sheet_sizes(path: Path) -> None:
    """One stray cell, far from the table, is enough to make a sheet that large."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as sheet:
                    _check(sheet)


def _check(sheet: IO[bytes]) -> None:
    piece = sheet.read(_PIECE_BYTES)
    # The declared size counts cells that only have a format, so a large one proves nothing.
    declared = _DECLARED.search(piece)
    if declared and _column_number(declared[1]) * int(declared[2]) <= MAX_SHEET_CELLS:
        return
    last_column, last_row = b"A", 1
    while piece:
        if cells := _FILLED.findall(piece):
            last_column = max({last_column, *(column for column, _ in cells)}, key=_column_number)
            last_row = max(last_row, int(cells[-1][1]))
        piece = sheet.read(_PIECE_BYTES)
    if _column_number(last_column) * last_row > MAX_SHEET_CELLS:
        raise ImpregError(
            f"a sheet has values as far as column {last_column.decode()} and row {last_row:,}, "
            f"past the limit of {MAX_SHEET_CELLS:,} cells. Delete any stray cell, or save as CSV."
        )


def _column_number(letters: bytes) -> int:
    return functools.reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)
