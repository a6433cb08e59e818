"""Running R's `lm` on a fit's formula and raw columns."""

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from impreg.data import ReadOptions, open_table, resolve_column, to_column, to_pandas
from impreg.data.columns import Column, Labels
from impreg.errors import ImpregError, listing, shown
from impreg.fitted import Fit, inference_of
from impreg.formula import model_frames
from impreg.formula.functions.catalogue import FUNCTIONS
from impreg.likelihood.cross_check import CrossCheck
from impreg.r.comparison import compare
from impreg.r.session import ask_r, r_version

_LARGEST_INTEGER = 2**31 - 1


def cross_check(fit: Fit, data: object, *, weights: str | ArrayLike | None = None) -> CrossCheck:
    """Run R's `lm` on a fit's formula and data, and compare. It needs R and rpy2.

    Absorbed effects with many levels need the R package fixest instead. Robust errors are compared
    with those of sandwich or fixest, if that is installed.

    Parameters
    ----------
    fit
        A fit that was made from a formula.
    data
        The table or file that was fitted. R gets the raw columns, and codes them itself.
    weights
        The fit's weights. They are needed only if they were not a column of `data`.

    Returns
    -------
    CrossCheck
        `passed` says whether the two agree; if not, there is also an `ImpregWarning`. Print it for
        the details, or give it to `Fit.with_cross_check` for reports to state.

    Examples
    --------
    >>> data = {"x": [1, 2, 3, 4, 5, 6], "y": [2, 3, 7, 8, 9, 13]}
    >>> fit = impreg.fit("y ~ x", data, impreg.Prior(mean={"x": (1, 2)}, n0=3))
    >>> impreg.r.cross_check(fit, data).passed
    True
    """
    if not isinstance(fit, Fit):
        raise ImpregError(f"fit must be a Fit; got {shown(fit)}.")
    provenance = inference_of(fit).data.provenance
    if provenance.formula is None:
        raise ImpregError("Only a fit made from a formula can be checked against lm.")
    if provenance.made_with:
        raise ImpregError(
            f"This fit was made in R with {listing(provenance.made_with)}, which its formula does "
            "not say. Check it in R, with cross_check(fit)."
        )
    r_version()  # says what is missing before any rows are read
    is_file = isinstance(data, str | os.PathLike)
    table = open_table(data, provenance.read_options if is_file else ReadOptions())
    if weights is None and provenance.weights is not None:
        try:
            weights = resolve_column(table, provenance.weights)
        except ImpregError:
            raise ImpregError(
                "The fit's weights are not a column of the data. Give them as weights=."
            ) from None
    # A saved fit may be anyone's, so R gets only a formula that our parser accepted and rewrote.
    clusters = [each.name for each in provenance.clusters]
    frames = model_frames(provenance.formula, table, weights, clusters)
    kinds = dict(frames.recipe.kinds)
    column_kinds = {column: kinds[name] for name, column in frames.columns.items()}
    rows = to_pandas(table, list(column_kinds), column_kinds)
    places = {column: place for place, column in enumerate(table.names)}
    columns = {
        name: _for_r(to_column(rows[column], name), whole=kinds.get(name) == "integer")
        for name, column in sorted(frames.columns.items(), key=lambda item: places[item[1]])
    }
    if isinstance(weights, str):
        weights = columns[weights]["values"]
    elif weights is not None:
        weights = _for_r(to_column(weights, "weights"))["values"]
    lm = ask_r(
        "lm_on_columns",
        frames.formula,
        tuple(FUNCTIONS),
        columns,
        weights,
        provenance.tol,
        dict(frames.labelled),
        tuple(clusters) or None,
        provenance.vcov,
    )
    return compare(inference_of(fit).data, lm)


def _for_r(column: Column, *, whole: bool = False) -> dict[str, Any]:
    """Describe a column as `import_column` in r_bridge/R/rpy2.R expects it."""
    if isinstance(column, Labels):
        codes = np.where(column.codes < 0, np.nan, column.codes + 1.0)
        return {"kind": column.kind, "values": codes, "levels": column.levels}
    values = column.values.astype(float)
    # It matters for names: R writes the level 100000 of a double as 1e+05.
    if whole:
        too_large, fractional = np.abs(values) > _LARGEST_INTEGER, np.floor(values) < values
        if not (too_large | fractional).any():
            return {"kind": "integer", "values": values}
    return {"kind": column.kind, "values": values}
