"""Priors and tables, to and from the plain lists that reticulate carries safely."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from impreg.inference.contrasts import NamedMatrix
from impreg.priors import InverseGamma, Prior, Sigma


def prior_for_r(prior: Prior | None) -> dict[str, Any] | None:
    if prior is None:
        return None

    def ranges(stated: Mapping[str, tuple[float, float]]) -> dict[str, list[float]]:
        return {name: sorted(set(ends)) for name, ends in stated.items()}

    return {
        "mean": ranges(prior.mean),
        "n0": None if prior.n0 is None else sorted(set(prior.n0)),
        "sd": ranges(prior.sd) if prior.sd else None,
        "precision": None if prior.precision is None else np.array(prior.precision),
        "source": prior.source,
        "vary": prior.vary,
        "study_weight": prior.study_weight,
    }


def prior_from_r(fields: Mapping[str, Any] | None) -> Prior | None:
    return None if fields is None else Prior(**fields)


def sigma_from_r(sigma: Sigma | Mapping[str, float]) -> Sigma:
    return InverseGamma(**sigma) if isinstance(sigma, Mapping) else sigma


def several_from_r(several: Mapping[str, Any]) -> Any:
    """Read what r_bridge/R/contrasts.R exports: a `matrix`, or a list of `combinations`."""
    return NamedMatrix(**several["matrix"]) if "matrix" in several else several["combinations"]


def table_for_r(columns: Any, index: Any = None) -> dict[str, Any]:
    """Convert a mapping or a pandas frame. Text becomes lists, as reticulate corrupts pandas'."""
    return {
        "index": None if index is None else list(index),
        "columns": {name: _column_for_r(np.asarray(values)) for name, values in columns.items()},
    }


def _column_for_r(values: Any) -> Any:
    if values.dtype.kind == "f":
        return values
    return [value if isinstance(value, str) else None for value in values.tolist()]


def table_from_r(columns: Mapping[str, Any], rows: int) -> Any:
    """Build a pandas frame from what r_bridge/R/predict_loaded.R exports."""
    import pandas as pd

    def column(kind: str, values: Any, levels: Any = None) -> Any:
        if kind == "factor":
            return pd.Categorical.from_codes(np.maximum(values, -1), pd.Index(levels, dtype=object))
        if kind == "logical":
            return pd.arrays.BooleanArray(values == 1, np.isnan(values))
        if kind == "time":
            return np.round(values * 1e6).astype("datetime64[us]")
        if kind == "duration":
            return np.round(values * 1e6).astype("timedelta64[us]")
        return values

    return pd.DataFrame(
        {name: column(**parts) for name, parts in columns.items()}, index=pd.RangeIndex(rows)
    )
