"""The two forms that every library's columns are brought to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from impreg.arrays import Floats, Integers, Mask, Reals

SECONDS_A_DAY = 86_400
PeriodUnit = Literal["weeks", "months", "quarters", "half-years", "years", "business days"]


@dataclass(frozen=True)
class Numbers:
    """Values of any real dtype, NaN where missing; a view of the user's array where possible.

    Logicals are 0 and 1. As in R, dates are days and times are seconds since 1970 (UTC).
    `whole` marks floats that R would hold as integers, whose level 100000 is not called 1e+05.
    """

    values: Reals
    kind: Literal["number", "logical", "date", "time"] = "number"
    whole: bool = False

    @property
    def is_whole(self) -> bool:
        return self.kind == "number" and (self.whole or self.values.dtype.kind in "iu")


@dataclass(frozen=True)
class Labels:
    """Codes into distinct `levels`, negative where missing. Some levels may be unused.

    Plain "text" has its levels in no particular order; a "factor" or "ordered" column declares it.
    """

    codes: Integers
    levels: tuple[str, ...]
    kind: Literal["text", "factor", "ordered"] = "text"


@dataclass(frozen=True, kw_only=True)
class LabelledNumbers(Labels):
    """Numbers with value labels, as in Stata and SPSS. A formula may use either.

    The levels are those of the whole file. For each, `numbers` has the number that it stands for,
    and `has_label` is false if the level is only that number written out.
    """

    numbers: Floats
    has_label: Mask


@dataclass(frozen=True, kw_only=True)
class LabelledText(Labels):
    """Text with value labels has the labels as its levels. `labels` gives each code's level."""

    labels: Mapping[str, str]


@dataclass(frozen=True, kw_only=True)
class Periods(Numbers):
    """Stata's count of weeks, months or the like. A formula may use the count or the date."""

    unit: PeriodUnit


Column = Numbers | Labels


@dataclass(frozen=True)
class Chunk:
    """Consecutive rows of some columns. Each chunk has its own levels."""

    columns: Mapping[str, Column]
    rows: int
    first_row: int = 0
