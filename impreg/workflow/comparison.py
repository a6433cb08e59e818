"""Comparing recorded results with recomputed ones, allowing for another machine's rounding."""

from collections.abc import Iterator

import numpy as np

from impreg.likelihood.provenance import ModelChecks
from impreg.storage.version_2 import Cell, Results

# This is well above what another processor's rounding does, and well below any printed digit.
_TOLERANCE = 1e-7
# Residuals are differences of larger numbers, so they keep fewer digits.
_RESIDUAL_TOLERANCE = 1e-5


def differing_cells(recorded: Results, found: Results) -> Iterator[str]:
    """Describe each difference. A later release may find more tables and columns than these."""
    for table, recorded_rows in recorded.items():
        found_rows = found.get(table, {})
        for name in recorded_rows | found_rows:
            if name not in found_rows:
                yield f"{table}, {name}: only in the record"
            elif name not in recorded_rows:
                yield f"{table}, {name}: only in the recomputation"
            else:
                for difference in _differences(recorded_rows[name], found_rows[name]):
                    yield f"{table}, {name}, {difference}"


def same_residuals(recorded: ModelChecks | None, found: ModelChecks | None) -> bool:
    """Tell whether two summaries give the same sentence and the same plots."""
    if recorded is None or found is None:
        return recorded is found
    if _layout(recorded) != _layout(found):
        return False
    spread = float(np.std(recorded.quantiles)) or recorded.bins[0].sd
    numbers = _in_units(recorded, spread), _in_units(found, spread)
    return np.allclose(*numbers, rtol=_TOLERANCE, atol=_RESIDUAL_TOLERANCE)


def _layout(checks: ModelChecks) -> tuple[int, int, list[int]]:
    return checks.rows, len(checks.quantiles), [group.rows for group in checks.bins]


def _in_units(checks: ModelChecks, spread: float) -> list[float]:
    sizes = list(checks.quantiles)
    for group in checks.bins:
        sizes += [group.fitted, group.mean, group.sd]
    return [checks.skewness, checks.excess_kurtosis, *(size / spread for size in sizes)]


def _differences(recorded: dict[str, Cell], found: dict[str, Cell]) -> Iterator[str]:
    for column, old in recorded.items():
        if column not in found:
            yield f"{column}: only in the record"
        elif not _agree(old, found[column], _unit(column, found)):
            yield f"{column}: recorded {_short(old)}, recomputed {_short(found[column])}"


def _unit(column: str, row: dict[str, Cell]) -> float:
    """Return the size against which a value near zero is judged."""
    if column.startswith(("prob", "p_", "conflict_p")) or column.endswith("_n0"):
        return 1e-3
    error = row.get("ls_se")
    return error if isinstance(error, float) else 0.0


def _agree(old: Cell, new: Cell, unit: float) -> bool:
    if isinstance(old, float) and isinstance(new, float):
        return abs(old - new) <= _TOLERANCE * max(abs(old), abs(new), unit)
    return old == new


def _short(value: Cell) -> str:
    return f"{value:.9g}" if isinstance(value, float) else value or "nothing"
