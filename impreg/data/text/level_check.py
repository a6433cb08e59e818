"""Refuses a column of text whose levels are unlikely to be meant as levels."""

import itertools
import re
import unicodedata
from collections import Counter

from impreg.data.columns import Labels
from impreg.data.text.cell_types import CellError, is_meant_as_number
from impreg.data.text.dates import parse_date
from impreg.data.text.numbers import OFTEN_MISSING
from impreg.errors import shown

_WITH_UNIT = re.compile(r"(\W{0,3})\d[\d.,]*(\D{0,12})")
# These are dates and times in forms that are not read as such.
_UNREAD_MOMENT = re.compile(
    r"""(?<![\d:]) \d\d?:[0-5]\d (?!\d)                                       # 13:45
    | ^\d\d? \W{0,2} (de\ )? [^\W\d]{3,} \W{0,2} (de\ )? (19|20)\d\d$         # 31OKT2024
    | ^(19|20)\d\d -?[01]\d -?[0-3]\d (Z | [T\ ][\d.]+\ ?(Z|[AP]M)? | \ ?\(\w+\))$  # 20240131T1345
    """,
    re.VERBOSE,
)
_FEW_LEVELS = 10
_KEEP_LEVELS = "To keep the levels as they are, name the column in the option text."


class LevelCheck:
    """A check is called on each chunk of one column in turn, and remembers the levels so far."""

    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._spellings: dict[str, str] = {}
        self._shapes: Counter[tuple[str, ...]] = Counter()
        self._unread_moments = 0
        self._numbers_and_dates: list[str] = []

    def __call__(self, labels: Labels) -> None:
        for level in itertools.filterfalse(self._seen.__contains__, labels.levels):
            key = " ".join(unicodedata.normalize("NFKC", level).casefold().split()).rstrip(".")
            if problem := self._problem(level, key):
                raise CellError(labels, level, f"{problem} {_KEEP_LEVELS}")
            self._seen.add(level)
            self._spellings[key] = level
            if is_meant_as_number(level) or parse_date(level):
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
