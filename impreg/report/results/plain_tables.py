"""The results at full precision, as tables of strict JSON values.

A table that is listed here reaches the command line's JSON, a report's record and `verify`.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any

from impreg.report.results.findings import Findings
from impreg.report.results.rows import Rows
from impreg.storage.version_2 import Cell, Results


def _tipping(findings: Findings) -> Rows:
    """Give a numbered row for each stretch of each quantity whose verdict is followed."""
    if findings.scale is None:
        return {}
    return {
        f"{name}, stretch {number}": {"term": name, "scale": findings.scale.name, **each._asdict()}
        for name in findings.followed
        for number, each in enumerate(findings.stretches(name), start=1)
    }


TABLES: dict[str, Callable[[Findings], Rows]] = {
    "summary": lambda findings: findings.summary,
    "prior_summary": lambda findings: findings.prior_summary,
    "prior_sensitivity": lambda findings: findings.sensitivity,
    "joint_conflict": lambda findings: {"joint": findings.joint_conflict._asdict()},
    "lincoms": lambda findings: findings.lincom_summary,
    "canonical": lambda findings: findings.canonical,
    "breakdown": lambda findings: findings.breakdown,
    "tipping": _tipping,
    "s_values": lambda findings: findings.s_values,
}
# No output shows these for a scenario, so they are not computed for one.
NOT_FOR_SCENARIOS = ("canonical", "breakdown", "tipping", "s_values")


def plain_tables(findings: Findings, names: Iterable[str]) -> Results:
    """Work out the named tables. One that does not apply to the fit has no rows."""
    return {name: plain_rows(TABLES[name](findings)) for name in names}


def plain_rows(rows: Rows) -> dict[str, dict[str, Cell]]:
    return {
        name: {column: plain_value(cell) for column, cell in row.items()}
        for name, row in rows.items()
    }


def plain_value(cell: Any) -> Cell:
    """Write NaN as None and the infinities as "inf" and "-inf", since strict JSON has neither."""
    if isinstance(cell, str):
        return str(cell)
    if cell is None or math.isnan(cell):
        return None
    return float(cell) if math.isfinite(cell) else str(float(cell))
