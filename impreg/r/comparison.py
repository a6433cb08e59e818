"""Our least squares against `lm`'s, allowing only for what rounding can do to either."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import msgspec
import numpy as np

from impreg.arrays import Floats
from impreg.errors import listing, warn
from impreg.likelihood.cross_check import CheckedCoefficient, CrossCheck
from impreg.likelihood.summary import DataSummary
from impreg.plain import Plain

_TIGHTEST, _LOOSEST = 1e-9, 1e-3
_TIGHTEST_ITERATED = 1e-6  # fixest iterates, and solves by cross-products
_EPSILON = math.ulp(1.0)


class _Lm(Plain, frozen=True):
    """This holds what r_bridge/R/lm_frame.R or grouped_check.R exports. NaN stands for aliased."""

    version: str
    names: tuple[str, ...]
    estimates: tuple[float, ...]
    errors: tuple[float, ...]
    sigma: float
    rows: int
    against: Literal["lm", "fixest"] = "lm"
    robust_against: Literal["sandwich", "fixest"] | None = None
    robust_errors: tuple[float, ...] = ()
    lengths: tuple[float, ...] = ()  # of the columns and the response, before effects are absorbed


def compare(summary: DataSummary, exported: Mapping[str, Any]) -> CrossCheck:
    """Compare with what `lm` found, and warn of a mismatch.

    An estimate's difference is relative to the larger of its size and its standard error. Where
    both are lost in rounding, as in a perfect fit, it is relative to what can still be resolved.
    """
    lm = msgspec.convert(exported, _Lm)
    names, ours = summary.names, summary.least_squares
    assert ours is not None
    norms = np.linalg.norm(ours.factor, axis=0)
    response_length = 0.0
    if len(lm.lengths) == len(names) + 1:
        norms, response_length = np.array(lm.lengths[:-1])[ours.estimable], lm.lengths[-1]
    condition = float(np.linalg.norm(norms * ours.unit_errors))  # of columns of unit length
    rounding = 10 * math.sqrt(ours.rows) * _EPSILON  # what a sum over the rows may lose
    tolerance = min(max(rounding * condition, _TIGHTEST), _LOOSEST)
    if lm.against == "fixest" or lm.robust_against:
        tolerance = min(max(rounding * condition**2, _TIGHTEST_ITERATED), _LOOSEST)

    df = summary.provenance.residual_df(ours.rows, len(norms))
    sigma = math.sqrt(ours.rss / df) if df else math.nan
    residual = math.sqrt(ours.rss)
    size = float(np.abs(ours.coefficients) @ norms) + residual + response_length
    resolved = 100 * _EPSILON * size / tolerance
    # Rounding is nearly orthogonal to real residuals, so it hardly lengthens them.
    noise = rounding * size
    share = min(1, (noise + sigma) / residual) if df and residual else 1
    resolved_sigma = share * noise / math.sqrt(max(df, 1)) / tolerance
    estimates, spreads = np.full((2, len(names)), np.nan)
    estimates[ours.estimable] = ours.coefficients
    spreads[ours.estimable] = ours.unit_errors
    errors = sigma * spreads
    lm_estimates, lm_errors = (_by_name(names, lm, each) for each in (lm.estimates, lm.errors))

    differences = {
        "estimates": _relative(estimates, lm_estimates, np.fmax(lm_errors, resolved * spreads)),
        "standard errors": _relative(errors, lm_errors, resolved_sigma * spreads),
    }
    if lm.robust_against:
        errors[ours.estimable] = summary.estimates.unit_errors
        # A robust error of zero is rounding on both sides, and the root of rounding is large.
        floor, lm_errors = 0.1 * lm_errors, _by_name(names, lm, lm.robust_errors)
        differences["robust errors"] = _relative(errors, lm_errors, floor)
    sigma_difference = float(_relative(sigma, lm.sigma, resolved_sigma))
    problems = _structural_problems(names, np.isnan(estimates), ours.rows, lm)
    for what, difference in differences.items():
        if apart := [name for name, gap in zip(names, difference, strict=True) if gap > tolerance]:
            problems.append(
                f"The {what} of {listing(apart)} differ, by up to {np.nanmax(difference):.1e} "
                f"relatively; the tolerance is {tolerance:.1e}."
            )
    if sigma_difference > tolerance:
        problems.append(f"σ is {sigma:.12g} here and {lm.sigma:.12g} in {lm.against}.")

    largest = np.fmax.reduce(list(differences.values()))
    columns = zip(names, estimates, lm_estimates, errors, lm_errors, largest, strict=True)
    check = CrossCheck(
        passed=not problems,
        max_relative_difference=float(np.nanmax([0, sigma_difference, *largest])),
        tolerance=tolerance,
        r_version=lm.version,
        problems=tuple(problems),
        coefficients=tuple(CheckedCoefficient(name, *map(_finite, row)) for name, *row in columns),
        against=lm.against,
        robust_against=lm.robust_against,
    )
    if problems:
        warn(str(check))
    return check


def _structural_problems(names: Sequence[str], aliased: Any, rows: int, lm: _Lm) -> list[str]:
    problems = []
    if rows != lm.rows:
        problems.append(f"The fit used {rows:,} rows, and {lm.against} {lm.rows:,}.")
    if tuple(names) != lm.names:
        problems.append(
            f"The columns are {listing(names)} here and {listing(lm.names)} in {lm.against}."
        )
    ours = [name for name, gone in zip(names, aliased, strict=True) if gone]
    theirs = [name for name, each in zip(lm.names, lm.estimates, strict=True) if np.isnan(each)]
    if ours != theirs:
        problems.append(
            f"The aliased columns are {listing(ours) or 'none'} here "
            f"and {listing(theirs) or 'none'} in {lm.against}."
        )
    return problems


def _by_name(names: Sequence[str], lm: _Lm, values: Sequence[float]) -> Floats:
    if tuple(names) == lm.names:  # two columns may share a name
        return np.array(values)
    known = dict(zip(lm.names, values, strict=True))
    return np.array([known.get(name, np.nan) for name in names])


def _relative(ours: Any, theirs: Any, floor: Any) -> Floats:
    """Give relative differences, which are at most 2, and NaN where either side has no number."""
    with np.errstate(invalid="ignore"):
        scale = np.fmax(np.fmax(np.abs(ours), np.abs(theirs)), floor)
        gap = np.where(np.isinf(theirs), 1, np.abs(ours - theirs) / scale)
        return np.where(ours == theirs, 0, gap)


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
