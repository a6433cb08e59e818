"""Comparing recorded results with recomputed ones, allowing for another machine's rounding."""

from collections.abc import Iterator

import numpy as np

from impreg.likelihood.provenance import ModelChecks
from impreg.posterior.summaries import BOUND_COLUMNS
from impreg.report.results.record import METHOD_TABLE
from impreg.storage.version_2 import Cell, Results

# This is well above what another processor's rounding does, and well below any printed digit.
_TOLERANCE = 1e-7
# Residuals are differences of larger numbers, so they keep fewer digits.
_RESIDUAL_TOLERANCE = 1e-5
# A search is right to this share of a posterior sd, and to about as much in a probability.
_SEARCH_TOLERANCE = 1e-5
# An interval's end moves slowly with the strength, so the same error moves a tipping point more.
_TIPPING_TOLERANCE = 1e-3
_POSTERIOR_TABLES = ("summary", "lincoms")
# These come from searches along one line, whatever the fit's other bounds rest on.
_ALWAYS_SEARCHED = {
    "breakdown": ("sceptic_sd", "safe_mean"),
    "tipping": ("lower", "upper"),
    "prior_sensitivity": ("contamination",),
}


def differing_cells(recorded: Results, found: Results) -> Iterator[str]:
    """Describe each difference. A later release may find more tables and columns than these."""
    for table, recorded_rows in result_tables_of(recorded).items():
        found_rows = found.get(table, {})
        searched = _searched_columns(recorded, table) | _searched_columns(found, table)
        for name in recorded_rows | found_rows:
            if name not in found_rows:
                yield f"{table}, {name}: only in the record"
            elif name not in recorded_rows:
                yield f"{table}, {name}: only in the recomputation"
            else:
                for difference in _differences(recorded_rows[name], found_rows[name], searched):
                    yield f"{table}, {name}, {difference}"


def result_tables_of(results: Results) -> Results:
    """Leave out the tables that say how results were found. A later release may prove more."""
    return {name: rows for name, rows in results.items() if _kind(name) != METHOD_TABLE}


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


def _kind(table: str) -> str:
    """Drop the name of the scenario, if there is one, from that of a table."""
    return table.rpartition(": ")[2]


def _searched_columns(results: Results, table: str) -> set[str]:
    kind = _kind(table)
    method = results.get(table.removesuffix(kind) + METHOD_TABLE, {}).get("results", {})
    columns = set(_ALWAYS_SEARCHED.get(kind, ()))
    if method.get("bounds") == "searched" and kind in _POSTERIOR_TABLES:
        columns.update(BOUND_COLUMNS)
    if method.get("tipping_points") == "searched":
        columns.add("tipping_n0")
    return columns


def _differences(
    recorded: dict[str, Cell], found: dict[str, Cell], searched: set[str]
) -> Iterator[str]:
    for column, old in recorded.items():
        if column not in found:
            yield f"{column}: only in the record"
            continue
        allowance = _search_error(column, found) if column in searched else 0.0
        if not _agree(old, found[column], _unit(column, found), allowance):
            yield f"{column}: recorded {_short(old)}, recomputed {_short(found[column])}"


def _search_error(column: str, row: dict[str, Cell]) -> float:
    """Return how far apart two searches for the same result may end."""
    if column.startswith("prob") or column == "contamination":
        return _SEARCH_TOLERANCE
    if column in ("lower", "upper", "sceptic_sd"):
        value = row[column]
        share = _SEARCH_TOLERANCE if column == "sceptic_sd" else _TIPPING_TOLERANCE
        return share * value if isinstance(value, float) else 0.0
    if column == "tipping_n0":
        strength = row[column]
        return _TIPPING_TOLERANCE * max(strength, 1) if isinstance(strength, float) else 0.0
    # With very few degrees of freedom the sd is infinite, and the standard error stands in.
    sizes = (row.get(name) for name in ("sd_upper", "ls_se"))
    return _SEARCH_TOLERANCE * next((size for size in sizes if isinstance(size, float)), 0.0)


def _unit(column: str, row: dict[str, Cell]) -> float:
    """Return the size against which a value near zero is judged."""
    if column.startswith(("prob", "p_", "conflict_p")) or column.endswith("_n0"):
        return 1e-3
    error = row.get("ls_se")
    return error if isinstance(error, float) else 0.0


def _agree(old: Cell, new: Cell, unit: float, allowance: float) -> bool:
    if isinstance(old, float) and isinstance(new, float):
        return abs(old - new) <= _TOLERANCE * max(abs(old), abs(new), unit) + allowance
    return old == new


def _short(value: Cell) -> str:
    return f"{value:.9g}" if isinstance(value, float) else value or "nothing"
