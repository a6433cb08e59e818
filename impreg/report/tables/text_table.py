"""A table of rounded numbers and words, ready for a terminal or a page."""

from dataclasses import dataclass, replace

# Nothing, one value, or the two ends of a range.
Cell = tuple[str, ...]

_LINE_CHARACTERS, _WORDS_CHARACTERS = 122, 22
_EMS = {".": 0.25, ",": 0.25, "−": 0.75, "<": 0.75, ">": 0.75, "∞": 0.95}


@dataclass(frozen=True)
class TableRow:
    """A row without cells heads the `nested` rows after it. A `strong` row is the main result."""

    name: str
    cells: tuple[Cell, ...] = ()
    nested: bool = False
    strong: bool = False


@dataclass(frozen=True)
class TextTable:
    """The first `numeric` columns after the names hold numbers, and the others words.

    `rest` is a last line, which stands for the rows that were left out.
    """

    caption: str
    headings: tuple[str, ...]
    numeric: int
    rows: tuple[TableRow, ...]
    note: str = ""
    rest: str = ""

    @property
    def groups(self) -> list[list[TableRow]]:
        """Group the rows that belong together on a page. A long name takes a row of its own."""
        groups: list[list[TableRow]] = []
        room = 32 if len(self.headings) > 3 else 58
        for row in self.rows:
            if not row.nested:
                groups.append([])
            if row.cells and len(row.name) > room:
                groups[-1] += [replace(row, cells=()), replace(row, name="")]
            else:
                groups[-1].append(row)
        return groups

    @property
    def is_wide(self) -> bool:
        """Tell whether the table must be set smaller to keep its lines from wrapping."""
        rows = [row for group in self.groups for row in group if row.cells]
        columns = zip(*([row.name, *map(" to ".join, row.cells)] for row in rows), strict=True)
        widths = [max(map(len, column)) + 2 for column in columns]
        wrapped = [min(width, _WORDS_CHARACTERS) for width in widths[self.numeric + 1 :]]
        return sum(widths[: self.numeric + 1] + wrapped) > _LINE_CHARACTERS

    @property
    def upper_widths(self) -> list[float]:
        """Measure each column's widest upper end in ems, so that a page can align the ranges."""
        columns = zip(*(row.cells for row in self.rows if row.cells), strict=True)
        return [
            max((_ems(cell[1]) for cell in column if len(cell) == 2), default=0)
            for column in columns
        ]


def _ems(number: str) -> float:
    return sum(_EMS.get(character, 0.5) for character in number)
