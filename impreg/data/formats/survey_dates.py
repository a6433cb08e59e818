"""Dates and times in Stata, SPSS and SAS, which are numbers that only a display format marks."""

import re

import numpy as np

from impreg.arrays import Floats
from impreg.data.columns import SECONDS_A_DAY, Numbers, Periods, PeriodUnit

_DAYS_FROM_1960 = 3_653  # to 1970, from the origin of Stata and SAS
_DAYS_FROM_1582 = 141_428  # to 1970, from the origin of SPSS

_STATA_PERIODS: dict[str, PeriodUnit] = {
    "w": "weeks",
    "m": "months",
    "q": "quarters",
    "h": "half-years",
    "y": "years",
    "b": "business days",
}
_SPSS_DATES = ("DATE", "ADATE", "EDATE", "JDATE", "SDATE", "QYR", "MOYR", "WKYR")
_SPSS_TIMES = ("DATETIME", "YMDHMS")
# In SAS, EUR or a language's three letters start the names of the older national formats.
_SAS_DATES = re.compile(
    r"""DATE | DAY | DOWNAME | JULDAY | JULIAN | PDJUL[GI] | MONNAME | MONTH | MONYY | YYMON | YEAR
    | QTRR? | WEEKDAT[EX] | WEEKDAY | WEEK[UVW] | YYWEEK[UVW] | WORDDAT[EX] | YYQZ
    | (DDMMYY | MMDDYY | YYMMDD | MMYY | YYMM | YYQR?) [BCDNPS]?
    | (B|E|IS)8601DA | NLDATE\w* | [A-Z]{3}DF(DD|DE|DN|DWN|MN|MY|WDX|WKX)
    | NENGO | MINGUO | HDATE | HEBDATE""",
    re.VERBOSE,
)
_SAS_TIMES = re.compile(
    r"""DATETIME | DATEAMPM | MDYAMPM | DT(DATE|MONYY|WKDATX|YEAR|YYQC|WEEKV)
    | (B|E|IS)8601(D[NTXZ]|LX) | NLDATM\w* | [A-Z]{3}DFDT""",
    re.VERBOSE,
)


def dated(numbers: Numbers, display_format: str, program: str) -> Numbers:
    """Give the dates or times that the format makes of the numbers, or else the numbers."""
    if program == "Stata":
        return _from_stata(numbers, display_format)
    name = display_format.upper().rstrip("0123456789.")  # without its width and decimals
    if program == "SPSS" and name in _SPSS_DATES:
        return _dates(numbers.values.astype(float) / SECONDS_A_DAY, _DAYS_FROM_1582)
    if program == "SPSS" and name in _SPSS_TIMES:
        return _times(numbers.values.astype(float), _DAYS_FROM_1582)
    if program == "SAS" and _SAS_DATES.fullmatch(name):
        return _dates(numbers.values.astype(float), _DAYS_FROM_1960)
    if program == "SAS" and _SAS_TIMES.fullmatch(name):
        return _times(numbers.values.astype(float), _DAYS_FROM_1960)
    return numbers


def _from_stata(numbers: Numbers, display_format: str) -> Numbers:
    """The letter after %t gives the unit, and the rest is display. %d is the old form of %td."""
    found = re.match(r"%-?(?:t(\w)|d)", display_format)
    if not found:
        return numbers
    letter = found[1] or "d"
    if letter == "d":
        return _dates(numbers.values.astype(float), _DAYS_FROM_1960)
    if letter in "cC":
        return _times(numbers.values.astype(float) / 1000, _DAYS_FROM_1960)
    if letter in _STATA_PERIODS:
        return Periods(numbers.values, whole=numbers.whole, unit=_STATA_PERIODS[letter])
    return numbers


def _dates(days: Floats, days_to_1970: int) -> Numbers:
    return Numbers(np.floor(days) - days_to_1970, "date")


def _times(seconds: Floats, days_to_1970: int) -> Numbers:
    """As in memory, times that are all at midnight are dates."""
    if (seconds % SECONDS_A_DAY > 0).any():
        return Numbers(seconds - days_to_1970 * SECONDS_A_DAY, "time")
    return _dates(seconds / SECONDS_A_DAY, days_to_1970)
