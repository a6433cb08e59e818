"""Laying out tables and paragraphs in a terminal's columns."""

from collections.abc import Iterator, Sequence

from impreg.report.characters import display_width, harmless
from impreg.report.numbers import span
from impreg.report.tables.text_table import TextTable

_TEXT_WIDTH = 88
_TABLE_WIDTH = 100
_NAME_WIDTH = 26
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
    """Lay out a table. One that is too wide continues below, as in R."""
    names = ["", *(("  " if row.nested else "") + harmless(row.name) for row in content.rows)]
    beside_cells = [name for name, row in zip(names[1:], content.rows, strict=True) if row.cells]
    widths = map(display_width, beside_cells)
    room = max((width for width in widths if width <= _NAME_WIDTH), default=0)
    blocks: list[list[list[str]]] = [[]]
    for index in range(content.numeric):
        column = _column(content, index)
        used = room + sum(len(_GAP) + display_width(other[0]) for other in [*blocks[-1], column])
        if used > _TABLE_WIDTH and blocks[-1]:
            blocks.append([])
        blocks[-1].append(column)
    blocks[-1] += [_column(content, i) for i in range(content.numeric, len(content.headings))]
    return "\n\n".join("\n".join(_lines(names, room, block)) for block in blocks)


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


def _lines(names: Sequence[str], room: int, columns: Sequence[Sequence[str]]) -> Iterator[str]:
    """Yield the rows. A name that is wider than `room` takes a line of its own."""
    for name, *cells in zip(names, *columns, strict=True):
        values = _GAP.join(cells).rstrip()
        if display_width(name) > room:
            yield paragraph(name.strip(), "  ") if display_width(name) > _TABLE_WIDTH else name
            name = ""
        if name or values:
            line = (name + " " * (room - display_width(name)) + _GAP + values).rstrip()
            if display_width(line) > _TABLE_WIDTH:  # The words go under their numbers.
                words = cells[-1].strip()
                yield line.removesuffix(words).rstrip()
                line = words.rjust(_TABLE_WIDTH)
            yield line
