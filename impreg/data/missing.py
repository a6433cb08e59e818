"""The option `missing`: further words, numbers and dates that stand for a missing value."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from impreg.data.columns import SECONDS_A_DAY, Column, Labels, Numbers
from impreg.data.levels import without_levels
from impreg.data.text.dates import parse_date
from impreg.data.text.numbers import parse_number

_LARGEST_SINGLE = float(np.finfo(np.float32).max)


def without_missing(column: Column, words: Sequence[str]) -> Column:
    """Make each cell missing that is one of the words, or the number or date that one spells."""
    if isinstance(column, Labels):
        # The float -99.0 and the integer -99 are one code, also among text.
        codes = {word.removesuffix(".0") for word in words}
        return without_levels(column, codes | {f"{code}.0" for code in codes})
    return without_codes(column, words)


def without_codes(numbers: Numbers, words: Sequence[str]) -> Numbers:
    """Make each value missing that one of the words spells."""
    if numbers.kind == "logical":
        return numbers
    if numbers.kind == "number":
        is_single = numbers.values.dtype == np.float32
        codes = [code for word in words for code in _stored_numbers(word, is_single=is_single)]
    else:
        unit = SECONDS_A_DAY if numbers.kind == "date" else 1
        codes = [seconds / unit for word in words if (seconds := _moment(word)) is not None]
    is_code = np.isin(numbers.values, codes)
    if not is_code.any():
        return numbers
    values = np.where(is_code, np.nan, numbers.values)
    return replace(numbers, values=values, whole=numbers.is_whole)


def _stored_numbers(word: str, *, is_single: bool) -> list[float]:
    """List the values that a file may hold for a number.

    Single precision stores -999.9 as -999.9000244140625. That value stays when the column is saved
    again in double precision, or is written out with 15 or 16 digits.
    """
    number = parse_number(word, ".")
    if number is None:
        return []
    if abs(number) > _LARGEST_SINGLE:
        return [number]
    single = np.float32(number)
    # 99999999 becomes 100000000, which in double precision is another number.
    if not is_single and float(str(single)) != number:
        return [number]
    return [number, *(float(f"{float(single):.{digits}g}") for digits in (15, 16, 17))]


def _moment(word: str) -> float | None:
    """Give the seconds since 1970 of a date or time that can be read in only one way."""
    date = parse_date(word)
    if date is None:
        return None
    readings = {date.seconds(order) for order in date.orders} - {None}
    return readings.pop() if len(readings) == 1 else None
