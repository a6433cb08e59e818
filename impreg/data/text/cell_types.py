"""What a column of written cells holds, and its values. Delimited files and Excel share this."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from impreg.data.columns import SECONDS_A_DAY, Column, Labels, Numbers
from impreg.data.levels import recoded
from impreg.data.memory.arrow import from_arrow
from impreg.data.text.dates import common_order, parse_date
from impreg.data.text.numbers import (
    ALWAYS_MISSING,
    NO_VALUE,
    OFTEN_MISSING,
    Notation,
    is_number,
    parse_number,
)
from impreg.errors import shown

_LOGICALS = {"true": 1.0, "false": 0.0, "t": 1.0, "f": 0.0}
_EXPECTED = {
    "number": "a plain number, in a column of numbers",
    "logical": "TRUE or FALSE, in a column of logicals",
    "date": "a valid date, in a column of dates",
    "time": "a valid time, in a column of times",
}
_WITH_UNIT = re.compile(r"(\W{0,3})\d[\d.,]*(\D{0,12})")
# Money, percentages, accountants' negatives and detection limits are numbers gone wrong, not words.
_DRESSED_NUMBER = re.compile(
    r"-?[$€£¥] ?-?[\d.,]+|-?[\d.,]+ ?[$€£¥%-]|\([\d.,]+\)|[<>] ?\d*[.,]\d+"
)
# A time of day, or a date with a month's name, in a form that is not read as one.
_UNREAD_MOMENT = re.compile(
    r"(?<![\d:])\d\d?:[0-5]\d(?!\d)|^\d\d?\W{1,2}(de )?[^\W\d]{3,}\W{1,2}(de )?(19|20)\d\d$"
)
_FEW_LEVELS = 10
_KEEP_LEVELS = "To keep the levels as they are, name the column in the option text."


class CellError(Exception):
    """A fault that is first seen in some row of a chunk. The reader adds where that is."""

    def __init__(self, labels: Labels, level: str, problem: str) -> None:
        self.row = int(np.argmax(labels.codes == labels.levels.index(level)))
        self.cell = shown(level)
        self.problem = problem


@dataclass(frozen=True)
class Content:
    """What a column holds. Until it is `settled`, later rows may show otherwise."""

    kind: Literal["number", "logical", "date", "time", "text"]
    date_order: str | None = None
    settled: bool = True


def tidy(cell: str) -> str:
    """Without padding, and with accents stored one way."""
    return unicodedata.normalize("NFC", cell.strip().strip("\0\ufeff\u200b").strip())


def distinct_cells(strings: Any, missing: tuple[str, ...]) -> Labels:
    """An Arrow array of text, so that each different cell need be looked at only once."""
    raw = from_arrow(strings, "")
    assert isinstance(raw, Labels)
    absent = {*ALWAYS_MISSING, *missing}
    return recoded(raw, (None if cell in absent else cell for cell in map(tidy, raw.levels)))


def cell_counts(labels: Labels) -> Counter[str]:
    counts = np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.levels))
    return Counter(dict(zip(labels.levels, counts.tolist(), strict=True)))


def infer(counts: Mapping[str, int], date_order: str | None) -> Content:
    """Numbers or dates with a few stray cells are still numbers or dates, so the strays show."""
    cells = {cell: count for cell, count in counts.items() if cell not in NO_VALUE}
    if not cells:
        return Content("number", settled=False)
    words = {cell.lower() for cell in cells}
    if words <= _LOGICALS.keys():
        both = len({_LOGICALS[word] for word in words}) == 2
        # A lone F is more often a sex than a logical.
        return Content("logical" if both or words - {"t", "f"} else "text", settled=both)
    half = sum(cells.values()) / 2
    numbers = [count for cell, count in cells.items() if _is_meant_as_number(cell)]
    if sum(numbers) >= half or len(numbers) > len(cells) / 2:
        return Content("number")
    dates = {cell: date for cell in cells if (date := parse_date(cell))}
    if sum(cells[cell] for cell in dates) < half and len(dates) <= len(cells) / 2:
        return Content("text")
    order = date_order or common_order(dates.values())
    ordered = order is not None or all(len(date.orders) != 2 for date in dates.values())
    if any(date.clock or date.zoned for date in dates.values()):
        return Content("time", order, ordered)
    return Content("date", order, ordered and all(date.clock is None for date in dates.values()))


def _is_meant_as_number(cell: str) -> bool:
    return is_number(cell) or _DRESSED_NUMBER.fullmatch(cell) is not None


def values_of(labels: Labels, content: Content, notation: Notation) -> Column:
    if content.kind == "text":
        return labels
    cells = [cell for cell in labels.levels if cell not in NO_VALUE]
    parse: Callable[[str], float | None]
    if content.kind == "number":
        parse = _number_parser(labels, cells, notation)
    elif content.kind == "logical":
        parse = lambda cell: _LOGICALS.get(cell.lower())  # noqa: E731
    else:
        parse = _date_parser(labels, content)
    values = [np.nan if cell in NO_VALUE else parse(cell) for cell in labels.levels]
    if None in values:
        raise CellError(
            labels,
            labels.levels[values.index(None)],
            f"which is not {_EXPECTED[content.kind]}. Correct the "
            "cell; or, if it means missing, list it in the option missing; or, if the column is a "
            "set of categories, name it in the option text.",
        )
    return Numbers(np.array([*values, np.nan])[labels.codes], content.kind)


class LevelCheck:
    """Watches the chunks of a text column for levels that are unlikely to be meant as such."""

    def __init__(self) -> None:
        self._spellings: dict[str, str] = {}
        self._shapes: Counter[tuple[str, ...]] = Counter()
        self._unread_moments = 0
        self._numbers_and_dates: list[str] = []

    def __call__(self, labels: Labels) -> None:
        for level in labels.levels:
            key = " ".join(unicodedata.normalize("NFKC", level).casefold().split()).rstrip(".")
            if self._spellings.get(key) == level:
                continue
            if problem := self._problem(level, key):
                raise CellError(labels, level, f"{problem} {_KEEP_LEVELS}")
            self._spellings[key] = level
            if _is_meant_as_number(level) or parse_date(level):
                self._numbers_and_dates.append(level)
        # The first rows made this a column of text, and the later ones say otherwise.
        if len(self._numbers_and_dates) > len(self._spellings) / 2:
            first = next(iter(self._spellings.values()))
            raise CellError(
                labels,
                self._numbers_and_dates[-1],
                f"and more numbers or dates than words, though it starts with {shown(first)}. "
                f"If that means missing, list it in the option missing. {_KEEP_LEVELS}",
            )

    def _problem(self, level: str, key: str) -> str | None:
        if key in self._spellings:
            return (
                f"and elsewhere {shown(self._spellings[key])}: levels that differ only in letter "
                "case, width, spacing or a full stop. Spell them alike."
            )
        if level in OFTEN_MISSING or level == ".":
            return (
                "which may be a level or mean missing. If missing, list it in the option missing."
            )
        if match := _WITH_UNIT.fullmatch(level):
            self._shapes[match.groups()] += 1
            if self._shapes[match.groups()] > _FEW_LEVELS:
                return (
                    "and many like it: numbers mixed with units, signs or other text, which would "
                    "each become a level. Write plain numbers."
                )
        if _UNREAD_MOMENT.search(level):
            self._unread_moments += 1
            if self._unread_moments > _FEW_LEVELS:
                return (
                    "and many like it: dates, times or durations in a form that would make each a "
                    "level. Write dates as 2024-01-31 13:45, and durations as plain numbers."
                )
        return None


def _number_parser(
    labels: Labels, cells: list[str], notation: Notation
) -> Callable[[str], float | None]:
    mark = notation.mark_for(cells)
    if mark == "," and (listed := notation.possible_list(cells)):
        raise CellError(
            labels,
            listed,
            f"which could be the number {listed.replace(',', '.')} or a list of two codes. For "
            'codes, name the column in the option text; for numbers, set decimal to ",".',
        )
    for cell in () if mark else cells:
        point, comma = parse_number(cell, "."), parse_number(cell, ",")
        if point is not None and comma is not None and point != comma:
            raise CellError(
                labels,
                cell,
                f"which could be {point:.15g} or {comma:.15g}. "
                'Set the option decimal to the decimal mark: "." or ",".',
            )
    return lambda cell: parse_number(cell, mark or ".")


def _date_parser(labels: Labels, content: Content) -> Callable[[str], float | None]:
    def parse(cell: str) -> float | None:
        date = parse_date(cell)
        if date is None:
            return None
        if content.date_order is None and (date.short_year or len(date.orders) > 1):
            doubt = (
                "has a two-digit year, to be read as one of 1969 to 2068"
                if date.short_year
                else "could have its day and month either way round"
            )
            fix = 'Set the option date_order to "dmy", "mdy" or "ymd".'
            raise CellError(labels, cell, f"a date that {doubt}. {fix}")
        seconds = date.seconds(content.date_order)
        return (
            seconds / SECONDS_A_DAY if seconds is not None and content.kind == "date" else seconds
        )

    return parse
