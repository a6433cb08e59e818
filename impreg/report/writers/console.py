"""Laying out tables and paragraphs in a terminal's columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from impreg.report.characters import display_width, harmless, shortened
from impreg.report.numbers import span
from impreg.report.tables.text_table import Cell, TextTable

_TEXT_WIDTH = 88
_TABLE_WIDTH, _WIDEST_TABLE = 100, 132
_LEAST_NAME_WIDTH = 20
_GAP = "  "


def paragraph(text: str, indent: str = "") -> str:
    """Wrap the text at spaces, with `indent` before all lines but the first."""
    lines: list[str] = []
    for word in _words(harmless(text), _TEXT_WIDTH - len(indent)):
        if not lines:
            lines.append(word)
        elif display_width(lines[-1]) + 1 + display_width(word) <= _TEXT_WIDTH:
            lines[-1] += " " + word
        else:
            lines.append(indent + word)
    return "\n".join(lines)


def aligned_table(content: TextTable) -> str:
    """Lay out a table with each row on one line.

    To make it fit, remarks on verdicts and then long names move to numbered notes under it. Only
    numbers too long for even a wide terminal continue below, as in R.
    """
    rows = [replace(row, name="  " * row.nested + harmless(row.name)) for row in content.rows]
    content = replace(content, rows=tuple(rows))
    notes: dict[str, str] = {}
    if _room_for_names(content) < min(_name_width(content), _LEAST_NAME_WIDTH):
        content = _with_noted_remarks(content, notes)
    content = _with_short_names(content, max(_room_for_names(content), _LEAST_NAME_WIDTH), notes)
    blocks: list[list[list[str]]] = [[]]
    for index in range(len(content.headings)):
        column = _column(content, index)
        if blocks[-1] and _name_width(content) + _width([*blocks[-1], column]) > _WIDEST_TABLE:
            blocks.append([])
        blocks[-1].append(column)
    table = "\n\n".join("\n".join(_lines(content, block)) for block in blocks)
    return "\n".join([table, *(paragraph(f"{mark} {text}", "  ") for text, mark in notes.items())])


def _width(columns: Sequence[Sequence[str]]) -> int:
    return sum(len(_GAP) + display_width(column[0]) for column in columns)


def _name_width(content: TextTable) -> int:
    return max((display_width(row.name) for row in content.rows if row.cells), default=0)


def _room_for_names(content: TextTable) -> int:
    return _TABLE_WIDTH - _width([_column(content, at) for at in range(len(content.headings))])


def _mark(text: str, notes: dict[str, str]) -> str:
    return notes.setdefault(text, f"[{len(notes) + 1}]")


def _with_noted_remarks(content: TextTable, notes: dict[str, str]) -> TextTable:
    """Move to the notes what follows a semicolon in a column of words, such as a conflict."""

    def noted(cell: Cell) -> Cell:
        words, _, remark = "".join(cell).partition("; ")
        return (f"{words} {_mark(remark, notes)}",) if remark else cell

    count = content.numeric
    rows = (
        replace(row, cells=(*row.cells[:count], *map(noted, row.cells[count:])))
        for row in content.rows
    )
    return replace(content, rows=tuple(rows))


def _with_short_names(content: TextTable, room: int, notes: dict[str, str]) -> TextTable:
    rows = []
    for row in content.rows:
        name = row.name
        if row.cells and display_width(name) > room:
            mark = _mark(name.strip(), notes)
            most, without_meaning = room - len(mark) - 1, name.partition(" (")[0]
            if display_width(without_meaning) <= most and name.endswith(")"):
                name = without_meaning
            name = f"{shortened(name, most, '...')} {mark}"
        rows.append(replace(row, name=name))
    return replace(content, rows=tuple(rows))


def _words(text: str, most: int) -> Iterator[str]:
    """Yield the words, cutting up any that is wider than `most` columns."""
    for word in text.split(" "):
        step = most if word.isascii() else most // 2
        if display_width(word) <= most:
            yield word
        else:
            yield from (word[start : start + step] for start in range(0, len(word), step))


def _column(content: TextTable, index: int) -> list[str]:
    """Pad a column's heading and cells to one width, with the "to" of its ranges in line."""
    cells = [row.cells[index] if row.cells else () for row in content.rows]
    upper = max((len(cell[1]) for cell in cells if len(cell) == 2), default=0)
    texts = [content.headings[index]]
    texts += [span([*cell[:-1], cell[-1].rjust(upper)]) if cell else "" for cell in cells]
    justify = str.ljust if index >= content.numeric else str.rjust
    size = max(map(len, texts))
    return [justify(text, size) for text in texts]


def _lines(content: TextTable, columns: Sequence[Sequence[str]]) -> Iterator[str]:
    room = _name_width(content)
    names = ["", *(row.name for row in content.rows)]
    for name, *cells in zip(names, *columns, strict=True):
        if display_width(name) > max(room, _TABLE_WIDTH):  # It heads the rows after it.
            yield paragraph(name.strip(), "  ")
        else:
            yield _GAP.join([name + " " * (room - display_width(name)), *cells]).rstrip()
