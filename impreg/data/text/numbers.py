"""Parses numbers as people write them: decimal commas, grouped thousands, a true minus."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

ALWAYS_MISSING = ("", "NA", "#N/A")
# These may be levels of a factor, but among numbers, dates or logicals they can only mean missing.
OFTEN_MISSING = ("N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "NaT", "\\N")
NO_VALUE = frozenset((*ALWAYS_MISSING, *OFTEN_MISSING, ".", "na", "Na", "NAN", "n.a.", "N.A."))
_SAMPLE_CELLS = 20_000
_TWO_CODES = re.compile(r"(\d\d?),(\d\d?)")


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}})*[{group} '’]\d{{3}})"
    body = rf"(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d+)?"
    return re.compile(rf"[+-]?(?:{body}|inf(?:inity)?)", re.IGNORECASE | re.ASCII)


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PLAIN = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


def parse_number(cell: str, mark: str) -> float | None:
    """Give the cell's value under the decimal mark `mark`, or None if it is then no number."""
    if not cell.isascii():
        if any(unicodedata.category(character) == "No" for character in cell):
            return None  # 10² is not 102
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    return float(cell.translate(_TO_PLAIN[mark])) if _NUMBER[mark].fullmatch(cell) else None


def spells_number(cell: str) -> bool:
    """Whether the text is a number under either decimal mark."""
    return parse_number(cell, ".") is not None or parse_number(cell, ",") is not None


def marks_shown(cells: Iterable[str]) -> dict[str, int]:
    """Count, for each decimal mark, the cells that are numbers under it alone."""
    counts = {".": 0, ",": 0}
    for cell in cells:
        if "." in cell or "," in cell:
            point, comma = (parse_number(cell, mark) is not None for mark in counts)
            if point != comma:
                counts["." if point else ","] += 1
    return {mark: count for mark, count in counts.items() if count}


def _is_rising_pair(cell: str) -> bool:
    """Whether a cell is like 1,2, as a survey lists two answers to one question."""
    pair = _TWO_CODES.fullmatch(cell)
    return pair is not None and 0 < int(pair[1]) < int(pair[2])


@dataclass(frozen=True)
class DecimalMarks:
    """This holds what a file shows of its decimal mark.

    `mark` is the one that the user gave, or else the only one that its first rows show.
    `has_commas` says that they show a decimal comma which could not be a list of two codes.
    """

    mark: str | None
    given: bool
    semicolons: bool
    has_points: bool = False
    has_commas: bool = False

    @classmethod
    def of(
        cls, cells: Iterable[str], decimal: str | None, *, semicolons: bool = False
    ) -> "DecimalMarks":
        if decimal:
            return cls(decimal, True, semicolons)
        sample = list(islice(cells, _SAMPLE_CELLS))
        marks = list(marks_shown(sample))
        mark = marks[0] if len(marks) == 1 else None
        unlike_lists = (cell for cell in sample if not _is_rising_pair(cell))
        has_commas = "," in marks and "," in marks_shown(unlike_lists)
        return cls(mark, False, semicolons, has_points="." in marks, has_commas=has_commas)

    @property
    def usual(self) -> str | None:
        """Give the mark to expect. Only in a file with semicolons is a bare 1.234 in doubt."""
        return self.mark or (None if self.semicolons else ".")

    def possible_list(self, cells: list[str]) -> str | None:
        """Find a cell such as 1,2 in a column that may list a survey's answers, not decimals."""
        matches = [_TWO_CODES.fullmatch(cell) for cell in cells if "," in cell]
        pairs = [match for match in matches if match]
        if self.given or not pairs or len(pairs) < len(matches):
            return None
        codes = {code for pair in pairs for code in pair.groups()}
        are_given_alone = codes <= set(cells)
        are_rising = all(_is_rising_pair(pair[0]) for pair in pairs)
        # The more the rest of the file speaks against a decimal comma, the less the column must.
        if self.has_points and not self.semicolons:
            is_list = are_given_alone or not any(code.startswith("0") for code in codes)
        elif self.has_points:
            is_list = are_given_alone or are_rising
        else:
            is_list = are_given_alone and are_rising and not (self.semicolons or self.has_commas)
        return pairs[0][0] if is_list else None

    def mark_for(self, cells: list[str]) -> str | None:
        """Give the mark of one column's cells, or None if nothing decides it."""
        if self.given:
            return self.mark
        if shown := marks_shown(cells):
            return max(shown, key=shown.__getitem__)
        if any("," in cell for cell in cells):
            return self.mark
        # A point is taken to group thousands only where semicolons say so too.
        return None if self.mark == "," and not self.semicolons else self.usual
