"""Results of a model with a log or logit link, as odds, hazard or rate ratios."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from impreg.arguments import by_name, is_number, number
from impreg.arrays import Columns
from impreg.errors import ImpregError, shown
from impreg.likelihood.summary import DataSummary

# An sd or a standard error has no counterpart as a ratio, and a prior stays as it was stated.
_LOCATIONS = ("ls", "mean_lower", "mean_upper", "ci_lower", "ci_upper")
_BESIDE = {"ratio_lower": "ci_lower", "ratio_upper": "ci_upper"}


def ratio_name(data: DataSummary) -> str | None:
    """Say what the exponential of a coefficient is, if it is a ratio."""
    return data.provenance.model.ratio if data.provenance.model else None


def read_threshold(data: DataSummary, threshold: Any, exponentiate: object) -> Any:
    """Return thresholds on the coefficients' scale. The default, 0, always means no effect."""
    if not isinstance(exponentiate, bool | np.bool_):
        raise ImpregError(f"exponentiate must be true or false; got {shown(exponentiate)}.")
    if not exponentiate:
        return threshold
    if ratio_name(data) is None:
        raise ImpregError(
            "exponentiate is for a model with a log or logit link, and this fit has neither. Leave "
            "it out. For a table of log ratios, give link when you fit it."
        )
    if hasattr(threshold, "items"):
        named: Mapping[str, Any] = by_name(threshold, "threshold", '{"x": 1.2}')
        return {name: _log(value, f'threshold["{name}"]') for name, value in named.items()}
    return 0.0 if is_number(threshold) and threshold == 0 else _log(threshold, "threshold")


def read_ends(data: DataSummary, above: Any, below: Any, exponentiate: object) -> tuple[Any, Any]:
    """Return a range's ends on the coefficients' scale. A ratio's range may start at 0."""
    read_threshold(data, 0, exponentiate)
    if not exponentiate:
        return above, below
    above, below = number(above, "above", infinite=True), number(below, "below", infinite=True)
    if above >= below:
        raise ImpregError(f"above must be less than below; got {above:g} and {below:g}.")
    lower = -math.inf if above in (0, -math.inf) else _log(above, "above")
    return lower, math.inf if below == math.inf else _log(below, "below")


def as_ratios(threshold: float | Mapping[str, float]) -> float | dict[str, float]:
    """Restate thresholds on the coefficients' scale as `exponentiate` would read them."""
    if isinstance(threshold, Mapping):
        return {name: float(np.exp(value)) for name, value in threshold.items()}
    return float(np.exp(threshold))


def with_ratios(data: DataSummary, columns: Columns) -> Columns:
    """Add the credible interval as a ratio, where the model has one."""
    if ratio_name(data) is None:
        return columns
    with np.errstate(over="ignore"):
        return columns | {name: np.exp(columns[source]) for name, source in _BESIDE.items()}


def on_scale(columns: Columns, exponentiate: bool) -> Columns:
    """With `exponentiate`, turn each estimate, mean and interval into a ratio."""
    if not exponentiate:
        return columns
    with np.errstate(over="ignore"):
        return {
            name: np.exp(values) if name in _LOCATIONS else values
            for name, values in columns.items()
            if name not in _BESIDE
        }


def _log(ratio: object, argument: str) -> float:
    value = number(ratio, argument)
    if value <= 0:
        raise ImpregError(f"With exponentiate, {argument} is a ratio, above 0; got {value:g}.")
    return math.log(value)
