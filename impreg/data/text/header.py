"""Finds the header among a file's first rows, and so the columns and the start of the data."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from impreg.data.table import ReadOptions
from impreg.data.text.numbers import spells_number
from impreg.data.text.rows import TextRow, cells_at, could_be_names
from impreg.data.text.subheader import check_subheader, survey_heading
from impreg.errors import ImpregError


@dataclass(frozen=True)
class ColumnLayout:
    """The layout says where the data is. `names[i]` is the column at `places[i]`.

    A place counts cells from the left, from 0. `body` holds the first rows of data.
    """

    header_line: int
    lines_above_data: int
    names: tuple[str, ...]
    places: tuple[int, ...]
    width: int
    body: Sequence[TextRow]


def find_layout(
    rows: Sequence[TextRow], options: ReadOptions, *, row_names: bool = False
) -> ColumnLayout:
    """Work out the layout. `row_names` allows a first column that has no cell in the header."""
    index = _find_header(rows, options.header)
    start = _find_data(rows, index, options)
    (line, header), body = rows[index], rows[start:]
    if options.header is None and all(spells_number(cell) for cell in header if cell):
        raise ImpregError(
            f"line {line} holds numbers where the columns' names should be. Add a header row, "
            "or set the option header to the line that holds the names."
        )
    if row_names and _has_unheaded_row_names(header, body):
        header = ["", *header]
    columns = _named_columns(header, body)
    return ColumnLayout(
        header_line=line,
        lines_above_data=rows[start - 1].line,
        names=tuple(columns.values()),
        places=tuple(columns),
        width=len(header),
        body=body,
    )


def _find_header(rows: Sequence[TextRow], given_line: int | None) -> int:
    if given_line is not None:
        lines = [row.line for row in rows]
        if given_line not in lines:
            raise ImpregError(f"header is {given_line}, but that line is empty or past the end.")
        return lines.index(given_line)
    if not rows:
        raise ImpregError("it is empty.")
    survey = survey_heading(rows)
    if survey:
        return survey.start
    index = _likeliest_header(rows)
    return index - 1 if index > 0 and _heads_levels(rows[index - 1], rows[index:]) else index


def _find_data(rows: Sequence[TextRow], header_index: int, options: ReadOptions) -> int:
    start, subheader = header_index + 1, options.subheader
    if subheader is not None:
        if subheader and start + subheader >= len(rows):
            raise ImpregError(f"subheader is {subheader}, but no data is found below so many rows.")
        return start + subheader
    survey = survey_heading(rows)
    if header_index in survey:
        return survey.stop
    check_subheader(rows[start:], options.missing)
    return start


def _named_columns(header: Sequence[str], body: Sequence[TextRow]) -> dict[int, str]:
    """Name each place that is in use, except a first one that holds row names."""
    used = {place for row in body for place, cell in enumerate(row.cells) if cell}
    used |= {place for place, name in enumerate(header) if name}
    first = min(used)
    if first < len(header) and header[first] in ("", "Unnamed: 0"):
        used.remove(first)
    return {
        place: name or f"column{place + 1}" for place, name in enumerate(header) if place in used
    }


def _recurs(rows: Sequence[TextRow], place: int) -> bool:
    """Whether a column's first cell comes again, as a level does and a name does not."""
    first, *others = cells_at(rows, place)
    return bool(first) and first in others


def _heads_levels(row: TextRow, below: Sequence[TextRow]) -> bool:
    """Whether a row names some columns, and under each name the next row has a repeating level."""
    named = [place for place, name in enumerate(row.cells) if name]
    if len(named) < 2 or _is_remark(row) or not could_be_names(row.cells):
        return False
    return all(_recurs(below, place) for place in named)


def _likeliest_header(rows: Sequence[TextRow]) -> int:
    """Find the fullest row of words above the first row of data."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    full = sorted(filled)[len(filled) * 3 // 4]  # the upper quartile
    # A blank first cell, above row names, is as good as a name.
    scores = [sum(map(bool, row.cells[1:])) + 1 for row in rows]
    candidates: list[int] = []
    for index, row in enumerate(rows):
        if not could_be_names(row.cells):
            if scores[index] >= full and not _is_remark(row):
                break
        elif filled[index] >= full / 2 and scores[index] > full / 2:
            follows_names = candidates and not _is_remark(rows[candidates[-1]])
            places = range(len(row.cells))
            if follows_names and any(_recurs(rows[index:], place) for place in places):
                break
            candidates.append(index)
    else:
        return max(candidates, key=scores.__getitem__, default=0)

    def merit(index: int) -> tuple[bool, int, bool]:
        after_gap = index > 0 and rows[index].line > rows[index - 1].line + 1
        return not _is_remark(rows[index]), scores[index], after_gap

    return max(candidates, key=merit, default=index)


def _is_remark(row: TextRow) -> bool:
    return row.cells[0].startswith("#") or row.cells[0].endswith(":")


def _has_unheaded_row_names(header: Sequence[str], body: Sequence[TextRow]) -> bool:
    """R's `write.table` starts each row with its name, and gives that column no header."""
    widths = Counter(len(row.cells) for row in body)
    if not body or widths.most_common(1)[0][0] != len(header) + 1:
        return False
    names = cells_at(body, 0)
    if len(set(names)) < len(names) or not any(cells_at(body, len(header))):
        return False
    # Fractions are more likely data whose header is short of a name.
    return all(name.isdecimal() for name in names) or not all(map(spells_number, names))
