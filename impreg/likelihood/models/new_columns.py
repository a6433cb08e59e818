"""Coding new rows by the formula of a Python model, with the library that read that formula."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from impreg.arrays import Floats
from impreg.errors import ImpregError


def formula_columns(spec: Any, context: Any, names: Sequence[str], table: Any) -> Floats:
    """Return the named columns for a pandas table. A row with a missing value is all NaN.

    `spec` is patsy's or formulaic's record of the formula, and `context` holds the user's own
    functions for formulaic.
    """
    table = table.reset_index(drop=True)
    try:
        with warnings.catch_warnings():
            # formulaic only warns of a level that it never saw, and codes it as the first.
            warnings.filterwarnings("error", "Data has categories outside")
            columns = _evaluated(spec, context, table)
        return np.asarray(columns.reindex(table.index)[list(names)], dtype=float)
    except Exception as error:  # The formula is the user's own code, and may raise anything.
        reason = str(error).strip().splitlines()[0].rstrip(".")
        raise ImpregError(
            f"The model's formula cannot be evaluated on data: {reason}. Give each of its "
            "variables as it was when the model was fitted."
        ) from None


def _evaluated(spec: Any, context: Any, table: Any) -> Any:
    if hasattr(spec, "get_model_matrix"):
        return spec.get_model_matrix(table, context=context, output="pandas")
    import patsy

    return patsy.dmatrix(spec, table, return_type="dataframe")
