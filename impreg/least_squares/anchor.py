"""An anchor is a guess at the fit, taken out of every row so that the sums stay small."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from impreg.arrays import Floats


@dataclass(frozen=True)
class Anchor:
    """Columns are summed as `x - centre`, and the response as `z - level - (x - centre) @ slopes`.

    Any anchor gives the same answer in exact arithmetic. Both arrays have shape (columns,).
    Without an intercept, `centre` and `level` are zero.
    """

    centre: Floats
    slopes: Floats
    level: float = 0.0
    with_response: bool = True  # else z counts as zero, and only says which rows are missing

    @classmethod
    def zero(cls, width: int) -> Self:
        """Make the anchor that leaves the rows as they are."""
        return cls(np.zeros(width), np.zeros(width))

    def uncentred(self, triangle: Floats) -> Floats:
        """Return the triangle of the columns as they were given, without the response."""
        columns = triangle[:-1, :-1].copy()
        columns[0] += triangle[0, 0] * self.centre  # only the intercept's row feels the centring
        return columns

    def undone(self, triangle: Floats) -> Floats:
        """Return the triangle of the columns and the response as they were given."""
        plain = triangle.copy()
        plain[:-1, :-1] = self.uncentred(triangle)
        plain[:, -1] += triangle[:, :-1] @ self.slopes + triangle[:, 0] * self.level
        return plain
