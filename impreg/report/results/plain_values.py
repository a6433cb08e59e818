"""Results as values of strict JSON."""

import math
from typing import Any


def plain_value(cell: Any) -> float | str | None:
    """Strict JSON has no NaN or infinity, so those become None, "inf" and "-inf"."""
    if cell is None or isinstance(cell, str):
        return cell and str(cell)
    if math.isnan(cell):
        return None
    return float(cell) if math.isfinite(cell) else str(float(cell))
