"""The two forms that every library's columns are brought to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from impreg.arrays import Integers, Reals

SECONDS_A_DAY = 86_400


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


Column = Numbers | Labels


@dataclass(frozen=True)
class Chunk:
    """Consecutive rows of some columns. Each chunk has its own levels."""

    columns: Mapping[str, Column]
    rows: int
    first_row: int = 0
