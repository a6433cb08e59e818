"""Finds a delimited file's separator, and splits its rows with Python's tolerant parser."""

import contextlib
import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator

from impreg.data.text.cell_types import clean_cell
from impreg.data.text.numbers import spells_number
from impreg.data.text.rows import SAMPLE_ROWS, TextRow, could_be_names
from impreg.errors import ImpregError

# On a tie the earlier wins: commas and spaces are the likelier to be inside cells.
_SEPARATORS = "\t;|, "
_DECLARED = re.compile(rb'"?sep=([,;\t|: ~^])"?[,;\t]*[\r\n]', re.IGNORECASE)


def read_rows(text: bytes, separator: str, lines_before: int = 0) -> Iterator[TextRow]:
    """Yield the rows that are not blank. Bytes that are not UTF-8 are kept, as lone surrogates."""
    lines = io.TextIOWrapper(io.BytesIO(text), "utf-8", "surrogateescape", newline="")
    if separator == " ":
        reader = csv.reader(map(_spaced, lines), delimiter=" ", skipinitialspace=True)
    else:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for raw in reader:
            if any(cells := [clean_cell(cell) for cell in raw]):
                yield TextRow(lines_before + reader.line_num, cells)
    except csv.Error as error:
        raise ImpregError(
            f"line {lines_before + reader.line_num:,} cannot be split into cells ({error}). "
            "Look there and above for a quotation mark that is not closed."
        ) from None


def first_rows(text: bytes, separator: str, header: int | None) -> list[TextRow]:
    """Sample the start of a file, without any line that only declares the separator."""
    start = header or (2 if _DECLARED.match(text) else 1)
    rows = (row for row in read_rows(text, separator) if row.line >= start)
    return list(itertools.islice(rows, SAMPLE_ROWS))


def find_separator(text: bytes, header: int | None) -> str:
    """Choose the separator that gives most rows the same width, under a header to match."""
    if declared := _DECLARED.match(text):
        return declared[1].decode()
    merits: dict[str, tuple[bool, int]] = {}
    for separator in _SEPARATORS:
        if separator == " " and any(headed for headed, _ in merits.values()):
            break
        # With the wrong separator, a quotation mark may seem to open a cell that never ends.
        with contextlib.suppress(ImpregError):
            rows = first_rows(text, separator, header) if separator.encode() in text else []
            if merit := _merit([row.cells for row in rows], separator):
                merits[separator] = merit
    # A single column gets a separator that leaves its commas and spaces alone.
    best = max(merits, key=merits.__getitem__, default=";")
    return " " if best == "\t" and _mixes_tabs_and_spaces(text, header) else best


def _mixes_tabs_and_spaces(text: bytes, header: int | None) -> bool:
    """Whether the rows under the first are data, and line up only if spaces part cells too."""
    if len({len(row.cells) for row in first_rows(text, "\t", header)}) == 1:
        return False
    with contextlib.suppress(ImpregError):
        rows = [row.cells for row in first_rows(text, " ", header)]
        return len(rows) > 1 and len(set(map(len, rows))) == 1 and not could_be_names(rows[1])
    return False


def _merit(rows: list[list[str]], separator: str) -> tuple[bool, int] | None:
    """Score a separator by whether it finds a header, then by how many rows share a width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return None
    width, count = widths.most_common(1)[0]
    most = 2 * count > len(rows)
    if separator == " " and not (most and any(spells_number(cell) for row in rows for cell in row)):
        return None
    if (
        separator == ","
        and len(rows[0]) == 1
        and all(spells_number(",".join(row)) for row in rows[1:])
    ):
        return None
    headed = any(len(row) >= max(width - 1, 2) and could_be_names(row) for row in rows)
    return (headed and most, count) if headed or most else None


def _spaced(line: str) -> str:
    """Treat a tab among spaces as one more space, unless it is quoted."""
    if "\t" in line:
        line = re.sub(r'("[^"]*")|\t', lambda found: found[1] or " ", line)
    return line.strip(" \r\n") + "\n"
