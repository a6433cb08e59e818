"""Where the table is among a file's rows: below any title, and above any totals."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from impreg.data.text.dates import parse_date
from impreg.data.text.numbers import NO_VALUE, is_number, parse_number
from impreg.errors import ImpregError, shown

SAMPLE_ROWS = 200
TAIL_ROWS = 2_000
_SUMMARY_ROWS = 4
_SUMMARY = re.compile(
    r"((grand|sub|overall|column)[ -]?)?"
    r"(tota(l|ls|le|al|ux)|sum|summe|somme|suma|gesamt|insgesamt|mean|average|avg|median|mittelwert"
    r"|moyenne|sd|std\.? ?dev\.?|合計|合计)( ?\(.*\))? ?:?",
    re.IGNORECASE,
)
FOOTER_FIX = "To leave out rows at the end, set the option footer to their number."


class Row(NamedTuple):
    """Tidy cells, not all empty, and the line that they end on."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Layout:
    """`names[i]` is the column at `places[i]`. `body` holds the first rows of data."""

    header_line: int
    names: tuple[str, ...]
    places: tuple[int, ...]
    width: int
    body: Sequence[Row]


def find_layout(rows: Sequence[Row], header_line: int | None, *, row_names: bool = False) -> Layout:
    """The layout that a file's first rows show. `row_names` allows them without a header cell."""
    if not rows and header_line is None:
        raise ImpregError("it is empty.")
    if header_line is None:
        index = _header_index(rows)
    else:
        index = next((i for i, row in enumerate(rows) if row.line == header_line), -1)
        if index < 0:
            raise ImpregError(f"header is {header_line}, but that line is empty or past the end.")
    (line, header), body = rows[index], rows[index + 1 :]
    if header_line is None and all(is_number(cell) for cell in header if cell):
        raise ImpregError(
            f"line {line} holds numbers where the columns' names should be. Add a header row, "
            "or set the option header to the line that holds the names."
        )
    if row_names and _has_unheaded_row_names(header, body):
        header = ["", *header]
    filled = {place for row in body for place, cell in enumerate(row.cells) if cell}
    first = min(filled | {place for place, name in enumerate(header) if name})
    columns = {
        place: name or f"column{place + 1}"
        for place, name in enumerate(header)
        if (place == first and name not in ("", "Unnamed: 0"))  # else these are row names
        or (place > first and (name or place in filled))
    }
    return Layout(line, tuple(columns.values()), tuple(columns), len(header), body)


def is_wordy(cells: Sequence[str]) -> bool:
    """Whether a row could be a header of ordinary names."""
    return not any(
        cell in NO_VALUE or is_number(cell) or parse_date(cell) for cell in cells if cell
    )


def check_footer(
    tail: Sequence[Row], mark: str, *, whole: bool, lines_before: Callable[[], int] = int
) -> None:
    """Refuse a last row of totals. `whole` says that `tail` holds every row."""
    if len(tail) < 3:
        return
    split = max(len(tail) - _SUMMARY_ROWS, 2)
    for line, cells in tail[split:]:
        for place, cell in enumerate(cells):
            # A word that comes twice in its column is just another level.
            match = _SUMMARY.fullmatch(cell)
            if match and (match[1] or _column(tail, place).count(cell) == 1):
                raise _summary_error(lines_before() + line, f"has {shown(cell)}")
    last = tail[-1].cells
    sums = sum(_is_sum(tail, place, mark) for place in range(len(last))) if whole else 0
    # One sum may be chance, unless the row also lacks the label that all the others have.
    if sums >= 2 or (sums and not last[0] and all(_column(tail[:-1], 0))):
        raise _summary_error(lines_before() + tail[-1].line, "holds the sums of the rows above it")


def _summary_error(line: int, sign: str) -> ImpregError:
    return ImpregError(
        f"line {line:,} {sign}, so it looks like a row of totals, not data. "
        f"{FOOTER_FIX} If it is data, set footer to 0."
    )


def _column(rows: Sequence[Row], place: int) -> list[str]:
    return [row.cells[place] if place < len(row.cells) else "" for row in rows]


def _is_sum(rows: Sequence[Row], place: int, mark: str) -> bool:
    total = parse_number(rows[-1].cells[place], mark)
    if not total:
        return False
    parts = [value for cell in _column(rows[:-1], place) if (value := parse_number(cell, mark))]
    return len(parts) >= 3 and math.isclose(sum(parts), total, rel_tol=1e-9)


def _header_index(rows: Sequence[Row]) -> int:
    """The fullest row of words above the first full row of data."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    full = sorted(filled)[len(filled) * 3 // 4]
    # A blank first cell, above row names, is as good as a name.
    scores = [count + (not row.cells[0]) for count, row in zip(filled, rows, strict=True)]
    wordy = []
    for index, row in enumerate(rows):
        if is_wordy(row.cells):
            wordy += [index] if filled[index] >= full / 2 and scores[index] > full / 2 else []
        elif scores[index] >= full and not _is_remark(row):
            break
    else:
        return max(wordy, key=scores.__getitem__, default=0)

    def merit(index: int) -> tuple[bool, int, bool]:
        after_gap = index > 0 and rows[index].line > rows[index - 1].line + 1
        return not _is_remark(rows[index]), scores[index], after_gap

    return max(wordy, key=merit, default=index)


def _is_remark(row: Row) -> bool:
    return row.cells[0].startswith("#") or row.cells[0].endswith(":")


def _has_unheaded_row_names(header: Sequence[str], body: Sequence[Row]) -> bool:
    """R's `write.table` starts each row with its name, and gives that column no header."""
    widths = Counter(len(row.cells) for row in body)
    if not body or widths.most_common(1)[0][0] != len(header) + 1:
        return False
    names = _column(body, 0)
    if len(set(names)) < len(names) or not any(_column(body, len(header))):
        return False
    # Fractions are more likely data whose header is short of a name.
    return all(name.isdecimal() for name in names) or not all(map(is_number, names))
