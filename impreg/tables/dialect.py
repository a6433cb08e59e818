"""How a delimited file separates its cells, and a patient reader for its rows."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator

from impreg.errors import ImpregError
from impreg.tables.cells import tidy
from impreg.tables.layout import SAMPLE_ROWS, Row, is_wordy

# On a tie the earlier wins: commas and spaces are the likelier to be inside cells.
_SEPARATORS = "\t;|, "
_DECLARED = re.compile(rb'"?sep=([,;\t|: ~^])"?[,;\t]*[\r\n]', re.IGNORECASE)


def read_rows(text: bytes, separator: str, lines_before: int = 0) -> Iterator[Row]:
    """The rows that are not blank. Bytes that are not UTF-8 are kept, as lone surrogates."""
    lines = io.TextIOWrapper(io.BytesIO(text), "utf-8", "surrogateescape", newline="")
    if separator == " ":
        reader = csv.reader(map(_spaced, lines), delimiter=" ", skipinitialspace=True)
    else:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for raw in reader:
            if any(cells := [tidy(cell) for cell in raw]):
                yield Row(lines_before + reader.line_num, cells)
    except csv.Error as error:
        raise ImpregError(
            f"line {lines_before + reader.line_num:,} cannot be split into cells ({error}). "
            "Look there and above for a quotation mark that is not closed."
        ) from None


def first_rows(text: bytes, separator: str, header: int | None) -> list[Row]:
    """A sample from the start of a file, without any line that only declares the separator."""
    start = header or (2 if _DECLARED.match(text) else 1)
    rows = (row for row in read_rows(text, separator) if row.line >= start)
    return list(itertools.islice(rows, SAMPLE_ROWS))


def find_separator(text: bytes, header: int | None) -> str:
    """The one that gives most rows the same number of cells, under a header to match."""
    if declared := _DECLARED.match(text):
        return declared[1].decode()
    merits = {";": (False, 0)}  # for a single column, which may hold decimal commas
    for separator in _SEPARATORS:
        try:
            rows = first_rows(text, separator, header) if separator.encode() in text else []
        except ImpregError:
            continue
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        if not widths or (separator == " " and any(headed for headed, _ in merits.values())):
            continue
        width, count = widths.most_common(1)[0]
        wide = next(row for row in rows if len(row.cells) >= max(width - 1, 2))
        headed = is_wordy(wide.cells) or any(
            is_wordy(row.cells) and len(row.cells) == width for row in rows
        )
        if headed or len(rows[0].cells) > 1 or count < len(rows) - 1 <= 2 * count:
            merits[separator] = (headed and 2 * count >= len(rows), count)
    best = max(merits.values())
    return next(separator for separator in _SEPARATORS if merits.get(separator) == best)


def _spaced(line: str) -> str:
    return line.strip(" \r\n") + "\n"
