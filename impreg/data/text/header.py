"""Where the table is among a file's rows: below any title, and above any totals."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from impreg.data.table import ReadOptions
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
SUBHEADER_FIX = "To leave out rows under the header, set the option subheader to their number."
_SHORT_CODE = re.compile(r"[A-Z]{1,2}")
_MOST_SUBHEADER_ROWS = 3
_NEVER_NAMES = NO_VALUE - {"Na"}  # which is sodium


class Row(NamedTuple):
    """Tidy cells, not all empty, and the line that they end on."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Layout:
    """`names[i]` is the column at `places[i]`. `body` holds the first rows of data."""

    header_line: int
    lines_above_data: int
    names: tuple[str, ...]
    places: tuple[int, ...]
    width: int
    body: Sequence[Row]


def find_layout(rows: Sequence[Row], options: ReadOptions, *, row_names: bool = False) -> Layout:
    """The layout that a file's first rows show. `row_names` allows them without a header cell."""
    header_line, subheader = options.header, options.subheader
    if not rows and header_line is None:
        raise ImpregError("it is empty.")
    survey = _survey_heading(rows)
    if header_line is None:
        index = survey.start if survey else _header_index(rows)
    else:
        index = next((i for i, row in enumerate(rows) if row.line == header_line), -1)
        if index < 0:
            raise ImpregError(f"header is {header_line}, but that line is empty or past the end.")
    if subheader is not None:
        start = index + 1 + subheader
        if subheader and start >= len(rows):
            raise ImpregError(f"subheader is {subheader}, but no data is found below so many rows.")
    elif index in survey:
        start = survey.stop
    else:
        start = index + 1
        _check_subheader(rows[start:], options.missing)
    (line, header), body = rows[index], rows[start:]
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
    return Layout(
        line, rows[start - 1].line, tuple(columns.values()), tuple(columns), len(header), body
    )


def is_wordy(cells: Sequence[str]) -> bool:
    """Whether a row could be a header of ordinary names."""
    return not any(
        cell in _NEVER_NAMES or is_number(cell) or parse_date(cell) for cell in cells if cell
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
            match = _SUMMARY.fullmatch(cell)
            if match and (match[1] or not _is_level(cell, _column(tail, place))):
                raise _summary_error(lines_before() + line, f"has {shown(cell)}")
    last = tail[-1].cells
    sums = sum(_is_sum(tail, place, mark) for place in range(len(last))) if whole else 0
    # One sum may be chance, unless the row also lacks the label that all the others have.
    if sums >= 2 or (sums and not last[0] and all(_column(tail[:-1], 0))):
        raise _summary_error(lines_before() + tail[-1].line, "holds the sums of the rows above it")


def _is_level(word: str, column: Sequence[str]) -> bool:
    """A word is a level if it comes twice, or is a code among codes, as SD is among states."""
    cells = [cell for cell in column if cell not in NO_VALUE]
    if cells.count(word) > 1:
        return True
    return len(cells) > 1 and all(_SHORT_CODE.fullmatch(cell) for cell in cells)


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


def _survey_heading(rows: Sequence[Row]) -> range:
    """Find the rows that head an export from Qualtrics or SurveyMonkey. The first has the names."""
    for index in range(1, min(len(rows), _MOST_SUBHEADER_ROWS + 1)):
        cells, above = rows[index].cells, rows[index - 1].cells
        if any(cell.startswith('{"ImportId":') for cell in cells):
            return range(max(index - 2, 0), index + 1)
        if above[0] in ("Respondent ID", "RespondentID") and not cells[0] and is_wordy(cells):
            return range(index - 1, index + 1)
    return range(0)


def _check_subheader(body: Sequence[Row], missing: Sequence[str]) -> None:
    """Refuse a first row that describes the columns, as units and the wording of questions do."""
    if len(body) < 3:
        return
    first = body[0]
    absent = {*NO_VALUE, *missing}
    words = {place: cell for place, cell in enumerate(first.cells) if cell not in absent}
    if not is_wordy(list(words.values())):
        return
    if any(word in _column(body[1:], place) for place, word in words.items()):
        return
    strange_levels = []
    for place, word in words.items():
        column = [cell for cell in _column(body[1:], place) if cell not in absent]
        counts = Counter(column[_MOST_SUBHEADER_ROWS - 1 :])
        if not counts:
            continue
        values = sum(count for cell, count in counts.items() if not is_wordy([cell]))
        if values == counts.total() or (word == "Response" and not first.cells[0]):
            raise _subheader_error(first.line, word)
        # Among levels that repeat, one that comes only once may be chance. Two in a row are not.
        if len(counts) <= len(column) / 2:
            strange_levels.append(word)
    if len(strange_levels) >= 2:
        raise _subheader_error(first.line, strange_levels[0])


def _subheader_error(line: int, word: str) -> ImpregError:
    return ImpregError(
        f"line {line:,} has {shown(word)} and is unlike the rows below, so it looks like units or "
        f"labels, not data. {SUBHEADER_FIX} If it is data, set subheader to 0."
    )


def _recurs(row: Row, below: Sequence[Row]) -> bool:
    """Whether some cell comes again in its column, as a level does and a name does not."""
    return any(cell and cell in _column(below, place) for place, cell in enumerate(row.cells))


def _header_index(rows: Sequence[Row]) -> int:
    """Find the fullest row of words above the first row of data."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    full = sorted(filled)[len(filled) * 3 // 4]
    # A blank first cell, above row names, is as good as a name.
    scores = [count + (not row.cells[0]) for count, row in zip(filled, rows, strict=True)]
    candidates: list[int] = []
    for index, row in enumerate(rows):
        if not is_wordy(row.cells):
            if scores[index] >= full and not _is_remark(row):
                break
        elif filled[index] >= full / 2 and scores[index] > full / 2:
            follows_names = candidates and not _is_remark(rows[candidates[-1]])
            if follows_names and _recurs(row, rows[index + 1 :]):
                break
            candidates.append(index)
    else:
        return max(candidates, key=scores.__getitem__, default=0)

    def merit(index: int) -> tuple[bool, int, bool]:
        after_gap = index > 0 and rows[index].line > rows[index - 1].line + 1
        return not _is_remark(rows[index]), scores[index], after_gap

    return max(candidates, key=merit, default=index)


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
