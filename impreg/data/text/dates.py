"""Parses dates and times as people write them."""

import datetime
import re
from collections.abc import Iterable
from typing import NamedTuple

from impreg.data.columns import SECONDS_A_DAY

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {
    month[:letters]: number for number, month in enumerate(_MONTHS, 1) for letters in (3, 4, 9)
}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?"
_PART = r"(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?"
# A month's name needs nothing to part it from a number, as in SAS's 01JAN2024.
_BETWEEN = r"(?:[-/_]|[.,年月년월] ?| +(?:of )?|(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d))"
_MOMENT = re.compile(
    rf"{_WEEKDAY}{_PART}{_BETWEEN}{_PART}{_BETWEEN}(\d{{1,4}})[.日일]?"
    r"(?:(?:[t:_]|,? +(?:at )?)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)?"
    r" ?(z|utc|gmt|[+-]\d\d(?::?\d\d)?)?)?",
    re.IGNORECASE | re.ASCII,
)
_EPOCH = datetime.date(1970, 1, 1).toordinal()
_LAST_SHORT_YEAR = 68  # as in R, 68 is 2068 and 69 is 1969


class ParsedDate(NamedTuple):
    """The parts of a date may be in any of `orders`. `clock` is None if no time is written."""

    parts: tuple[int, int, int]
    orders: tuple[str, ...]
    short_year: bool
    clock: float | None
    zoned: bool

    def seconds(self, order: str | None) -> float | None:
        """Give seconds since 1970, or None if there is no such day. `order` settles doubts."""
        if len(self.orders) == 1:
            order = self.orders[0]
        if order is None or order not in self.orders:
            return None
        year, month, day = (self.parts[order.index(part)] for part in "ymd")
        if self.short_year:
            year += 2000 if year <= _LAST_SHORT_YEAR else 1900
        try:
            days = datetime.date(year, month, day).toordinal() - _EPOCH
        except ValueError:
            return None
        return days * SECONDS_A_DAY + (self.clock or 0.0)


def parse_date(cell: str) -> ParsedDate | None:
    match = _MOMENT.fullmatch(cell.replace("\u202f", " "))
    if not match:
        return None
    first, second, third, hour, minute, seconds, half, zone = match.groups()
    orders = _possible_orders(first, second, third)
    if not orders:
        return None
    one, two = (
        int(part) if part.isdigit() else _MONTH_NUMBERS.get(part.lower())
        for part in (first, second)
    )
    if one is None or two is None or (second.isdigit() and len(second) > 2):
        return None
    clock = None
    if hour is not None:
        hours = int(hour) % 12 if half else int(hour)
        if half in ("p", "P"):
            hours += 12
        if hours > 24 or int(minute) > 59:
            return None
        clock = hours * 3600 + int(minute) * 60 + float((seconds or "0").replace(",", "."))
        clock -= _offset(zone or "z")
    short_year = orders != ("ymd",) and len(third) == 2
    return ParsedDate((one, two, int(third)), orders, short_year, clock, zone is not None)


def common_order(dates: Iterable[ParsedDate]) -> str | None:
    """Find the order of day and month that more of the dates can be read in, if there is one.

    Two-digit years are never guessed at: neither their place nor their century is written.
    """
    votes = {"dmy": 0, "mdy": 0}
    for date in dates:
        if len(date.orders) == 2:
            for order in votes:
                votes[order] += date.seconds(order) is not None
    return None if votes["dmy"] == votes["mdy"] else max(votes, key=votes.__getitem__)


def _possible_orders(first: str, second: str, third: str) -> tuple[str, ...]:
    """List the orders of year, month and day that three parts of this shape could be in."""
    if not (first.isdigit() or second.isdigit()):
        return ()
    if first.isdigit() and len(first) == 4 and len(third) <= 2:
        return ("ymd",)
    if len(third) not in (2, 4) or (first.isdigit() and len(first) > 2):
        return ()
    if not first.isdigit():
        return ("mdy",)
    if not second.isdigit():
        return ("dmy",)
    return ("dmy", "mdy") if len(third) == 4 else ("dmy", "mdy", "ymd")


def _offset(zone: str) -> int:
    """Give the seconds by which a zone such as +05:30 is ahead of UTC."""
    if zone[0] not in "+-":
        return 0
    hours, minutes = zone[1:3], zone[3:].removeprefix(":")
    seconds = 3600 * int(hours) + 60 * int(minutes or 0)
    return -seconds if zone[0] == "-" else seconds
