"""The calls that make a fit."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from impreg.data import ReadOptions
from impreg.data.table import ReadingOptions
from impreg.errors import ImpregError, shown
from impreg.fitted import Fit
from impreg.inference import Inference
from impreg.inference.from_table import fit_table
from impreg.likelihood.from_rows import summarise_frames
from impreg.likelihood.given_estimates import summarise_estimates
from impreg.likelihood.specification import ModelSpecification
from impreg.loading import load_inference
from impreg.matrices import matrix_frames
from impreg.output import PathLike
from impreg.priors import Prior, Sigma
from impreg.priors.placement import checked_prior
from impreg.priors.sigma import checked_sigma


def fit(
    formula: str,
    data: Any,
    prior: Prior,
    *,
    sigma: Sigma = None,
    weights: Any = None,
    tol: float = 1e-7,
    **reading: Unpack[ReadingOptions],
) -> Fit:
    """Fit a linear model under every prior in a set.

    `formula` means what it means in R, and the coefficients get R's names. `data` is a pandas,
    Polars, Arrow or Dask table, a dict of columns, or the path of a file.

    `sigma` is estimated from the residuals unless it is a number or an `InverseGamma`. `weights`,
    a column's name or an array, are precisions as in `lm`, and `tol` is `lm`'s tolerance for
    collinear columns. `reading` takes the options for a file, such as `sheet` and `missing`.
    """
    if not isinstance(formula, str):
        raise ImpregError(f'formula comes first, as text such as "y ~ x"; got {shown(formula)}.')
    options = ReadOptions.of(reading, beside=("sigma", "weights", "tol"))
    return Fit(fit_table(ModelSpecification(formula, weights, tol, options), data, prior, sigma))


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
    provenance = ModelSpecification(weights=weights, tol=tol).provenance("matrix")
    data = summarise_frames(matrix_frames(X, z, names, weights), provenance)
    return Fit(Inference(data, prior, sigma))


def from_estimates(
    estimates: Mapping[str, float], cov: Any, prior: Prior, *, nobs: int, df: float | None = None
) -> Fit:
    """Bounds from any model's estimates and their covariance, taking them as normally distributed.

    `cov` is a matrix in the order of `estimates`, or a pandas frame labelled with their names.
    `nobs` gives `n0` its meaning. With `df`, Student's t takes the place of the normal.
    """
    return Fit(Inference(summarise_estimates(estimates, cov, nobs, df), prior))


def load(path: PathLike) -> Fit:
    """Open what `Fit.save` wrote, or the fit inside a PDF or HTML report."""
    return Fit(load_inference(path)[0])
