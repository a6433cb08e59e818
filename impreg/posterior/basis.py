"""A change of basis in which each combination that has a prior is itself a coefficient."""

import numpy as np
from scipy import linalg

from impreg.arrays import Floats

_ROUNDING = 1e-11


class Basis:
    """Each of the independent (s, p) `rows` takes the position of one coefficient in it."""

    def __init__(self, rows: Floats) -> None:
        self._rows = rows
        scaled = rows / np.abs(rows).max(axis=1, keepdims=True)
        self.positions = linalg.qr(scaled, mode="r", pivoting=True)[1][: len(rows)]
        self._inverse = np.linalg.inv(rows[:, self.positions])

    def of_estimates(self, values: Floats) -> Floats:
        """Convert an array whose first axis runs over the coefficients."""
        converted = values.copy()
        converted[self.positions] = self._rows @ values
        return converted

    def of_combinations(self, combinations: Floats) -> Floats:
        """Convert (q, p) weights. A weight that is only rounding becomes zero, and so not flat."""
        replaced = combinations[:, self.positions]
        on_rows = replaced @ self._inverse
        sizes = np.abs(replaced) @ np.abs(self._inverse)
        on_rows[np.abs(on_rows) <= _ROUNDING * sizes] = 0
        converted = combinations - on_rows @ self._rows
        converted[np.abs(converted) <= _ROUNDING * (np.abs(on_rows) @ np.abs(self._rows))] = 0
        converted[:, self.positions] = on_rows
        return converted
