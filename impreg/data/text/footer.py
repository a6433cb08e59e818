"""Notices totals in the last rows of a table."""

import math
import re
from collections.abc import Callable, Sequence

from impreg.data.text.numbers import NO_VALUE, parse_number
from impreg.data.text.rows import TextRow, cells_at
from impreg.errors import ImpregError, shown

TAIL_ROWS = 2_000
_SUMMARY_ROWS = 4
_SUMMARY = re.compile(
    r"(?P<qualifier>(grand|sub|overall|column)[ -]?)?"
    r"(tota(l|ls|le|al|ux)|sum|summe|somme|suma|gesamt|insgesamt|mean|average|avg|median|mittelwert"
    r"|moyenne|sd|std\.? ?dev\.?|合計|合计)( ?\(.*\))? ?:?",
    re.IGNORECASE,
)
FOOTER_FIX = "To leave out rows at the end, set the option footer to their number."
_CODES_LIKE = {"SD": re.compile(r"[A-Z]{1,3}"), "sd": re.compile(r"[a-z]{1,3}")}


def check_footer(
    tail: Sequence[TextRow], mark: str, *, whole: bool, lines_before: Callable[[], int] = lambda: 0
) -> None:
    """Refuse a last row of totals. `whole` says that `tail` holds every row.

    `lines_before` counts the lines above `tail`. That is slow, so it is called only for a message.
    """
    if len(tail) < 3:
        return
    split = max(len(tail) - _SUMMARY_ROWS, 2)
    for line, cells in tail[split:]:
        for place, cell in enumerate(cells):
            match = _SUMMARY.fullmatch(cell)
            if match and (match["qualifier"] or not _is_level(cell, cells_at(tail, place))):
                raise _summary_error(lines_before() + line, f"has {shown(cell)}")
    last = tail[-1].cells
    sums = sum(_is_sum(tail, place, mark) for place in range(len(last))) if whole else 0
    # One sum may be chance, unless the row also lacks the label that all the others have.
    if sums >= 2 or (sums and not last[0] and all(cells_at(tail[:-1], 0))):
        raise _summary_error(lines_before() + tail[-1].line, "holds the sums of the rows above it")


def _is_level(word: str, column: Sequence[str]) -> bool:
    """A word is a level if it comes twice, or is a code among codes, as SD is among states."""
    cells = [cell for cell in column if cell not in NO_VALUE]
    if cells.count(word) > 1:
        return True
    return word in _CODES_LIKE and len(cells) > 1 and all(map(_CODES_LIKE[word].fullmatch, cells))


def _summary_error(line: int, sign: str) -> ImpregError:
    return ImpregError(
        f"line {line:,} {sign}, so it looks like a row of totals, not data. "
        f"{FOOTER_FIX} If it is data, set footer to 0."
    )


def _is_sum(rows: Sequence[TextRow], place: int, mark: str) -> bool:
    total = parse_number(rows[-1].cells[place], mark)
    if not total:
        return False
    parts = [value for cell in cells_at(rows[:-1], place) if (value := parse_number(cell, mark))]
    return len(parts) >= 3 and math.isclose(sum(parts), total, rel_tol=1e-9)
