"""The calls that make a fit."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from impreg.errors import ImpregError, listing, shown
from impreg.fitted import Fit, read_options
from impreg.formula import model_frames
from impreg.inference import Prior, storage
from impreg.inference.arguments import by_name, is_number
from impreg.inference.coefficients import Coefficients
from impreg.inference.estimates import evidence_from_estimates
from impreg.inference.evidence import gather_evidence
from impreg.inference.placement import checked_prior, prior_by_place
from impreg.inference.provenance import Provenance
from impreg.inference.sigma import Sigma, checked_sigma
from impreg.matrices import matrix_frames
from impreg.output import PathLike, as_path, read_file
from impreg.tables import open_table


def fit(
    formula: str,
    data: Any,
    prior: Prior,
    *,
    sigma: Sigma = None,
    weights: Any = None,
    tol: float = 1e-7,
    **reading: Any,
) -> Fit:
    """Fit a linear model under every prior in a set.

    `formula` means what it means in R, and the coefficients get R's names. `data` is a pandas,
    Polars, Arrow or Dask table, a dict of columns, or the path of a file.

    `sigma` is estimated from the residuals unless it is a number or an `InverseGamma`. `weights`,
    a column's name or an array, are precisions as in `lm`, and `tol` is `lm`'s tolerance for
    collinear columns. `reading` takes the options of docs/data.md, such as `sheet` and `missing`.
    """
    prior, sigma = checked_prior(prior), checked_sigma(sigma)
    table = open_table(data, read_options(reading), progress=True)
    frames = model_frames(formula, table, weights)
    # A misspelt coefficient should not wait for a long file to be read.
    prior_by_place(prior, Coefficients(frames.design))
    provenance = Provenance("formula", frames.formula, _weights_name(weights))
    inputs = [table.path] if table.path else []
    evidence = gather_evidence(frames, provenance, recipe=frames.recipe, tol=tol, inputs=inputs)
    if table.path:  # asked last, so that the checksum is computed while the rows are read
        provenance = replace(evidence.provenance, file=table.record())
        evidence = dataclasses.replace(evidence, provenance=provenance)
    return Fit(evidence, prior, sigma)


def fit_matrix(
    X: Any,
    z: Any,
    prior: Prior,
    *,
    names: Sequence[str] | None = None,
    sigma: Sigma = None,
    weights: Any = None,
    tol: float = 1e-7,
) -> Fit:
    """Like `fit`, from a design matrix and a response. No intercept is added.

    `names` default to a table's own column names, or else to x1, x2, …
    """
    prior, sigma = checked_prior(prior), checked_sigma(sigma)
    frames = matrix_frames(X, z, names, weights)
    provenance = Provenance("matrix", weights=_weights_name(weights))
    return Fit(gather_evidence(frames, provenance, tol=tol), prior, sigma)


def from_estimates(
    estimates: Mapping[str, float], cov: Any, prior: Prior, *, nobs: int, df: float | None = None
) -> Fit:
    """Bounds from any model's estimates and their covariance, taking them as normally distributed.

    `cov` is a matrix in the order of `estimates`, or a pandas frame labelled with their names.
    `nobs` gives `n0` its meaning. With `df`, Student's t takes the place of the normal.
    """
    named = by_name(estimates, "estimates", '{"x": 1.2}')
    for name, value in named.items():
        if value is not None and not is_number(value):
            raise ImpregError(f'estimates["{name}"] must be a number; got {shown(value)}.')
    if hasattr(cov, "loc") and any(isinstance(label, str) for label in cov.index):
        estimated = [name for name, value in named.items() if value is not None and value == value]
        labels = set(cov.index) & set(getattr(cov, "columns", ()))
        if absent := [name for name in estimated if name not in labels]:
            raise ImpregError(f"cov has no row and column for {listing(absent)}.")
        cov = cov.loc[estimated, estimated]
    values = np.array(
        [math.nan if value is None else value for value in named.values()], dtype=float
    )
    return Fit(evidence_from_estimates(list(named), values, cov, nobs, df), prior)


def load(path: PathLike) -> Fit:
    """Open what `Fit.save` wrote, or the fit inside a PDF or HTML report."""
    content = read_file(as_path(path))
    if is_report(content):
        from impreg.report.record import read_record

        content = bytes(read_record(content).fit)
    return Fit(*storage.loads(content))


def is_report(content: bytes) -> bool:
    return content[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"%PDF", b"<"))


def _weights_name(weights: Any) -> str | None:
    if weights is None or isinstance(weights, str):
        return weights
    return "an array"
