"""The calls that make a fit."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Unpack

from numpy.typing import ArrayLike

from impreg.data import ReadOptions
from impreg.data.table import ReadingOptions
from impreg.errors import ImpregError, shown
from impreg.fitted import Fit
from impreg.inference import Inference
from impreg.inference.from_model import fit_model
from impreg.inference.from_table import fit_table
from impreg.likelihood.from_rows import summarise_frames
from impreg.likelihood.given_estimates import summarise_estimates
from impreg.likelihood.models.adapters import read_model
from impreg.likelihood.provenance import RobustKind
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
    prior: Prior | None = None,
    *,
    sigma: Sigma = None,
    weights: str | ArrayLike | None = None,
    vcov: RobustKind | None = None,
    cluster: str | Sequence[str] | None = None,
    tol: float = 1e-7,
    **reading: Unpack[ReadingOptions],
) -> Fit:
    """Fit a linear model under every prior in a set.

    Parameters
    ----------
    formula
        The model as R's `lm` takes it, such as "y ~ x + factor(g)". Coefficients get R's names.
        Effects after a bar are absorbed, as in "y ~ x | unit + year".
    data
        A pandas, Polars, Arrow or Dask table, a dict of columns, or the path of a delimited text,
        Excel, Parquet, R, Stata, SPSS or SAS file. Rows with a missing value are left out.
    prior
        The set of priors, which names the coefficients that it is about. Without one, the fit
        says which priors would overturn each result: print it, or call its `breakdown`.
    sigma
        The errors' standard deviation: a known number, an `InverseGamma` prior on its square, or
        "residuals" to estimate it from them alone, as `lm` does. None means "residuals" under
        `n0`. Under `sd` it gives the ordinary posterior, in which σ is learnt with the rest.
    weights
        The rows' precisions, as in `lm`: a column's name or an array.
    vcov
        "HC0", "HC1", "HC2" or "HC3", for standard errors that allow unequal variances.
    cluster
        A column's name, or a list of two, for standard errors that allow dependence within groups.
    tol
        The tolerance below which a column counts as collinear and is left out, as in `lm`.
    sheet
        A workbook's sheet, by name or by number from 1. This and the options below are for files,
        and supply only what a file cannot say for itself.
    encoding
        The text's encoding, such as "shift-jis" or "cp1250".
    missing
        Further cells that mean missing in any column, such as `[-99, "?"]`.
    text
        The names of columns that hold categories, though they look like numbers.
    separator
        The character between cells, or "tab".
    decimal
        The decimal mark, "." or ",".
    date_order
        "dmy", "mdy" or "ymd", for dates such as 01/02/03.
    header
        The number, from 1, of the line that holds the columns' names.
    subheader, footer
        How many rows under the header, and at the end, are not data.

    Returns
    -------
    Fit
        Print it for the findings in words, or call its `summary` for the numbers.

    Examples
    --------
    >>> data = {"x": [1, 2, 3, 4, 5, 6], "y": [2, 3, 7, 8, 9, 13]}
    >>> prior = impreg.Prior(mean={"x": (1, 2)}, n0=(1, 3))
    >>> impreg.fit("y ~ x", data, prior).summary()[["ls", "ci_lower", "ci_upper"]].round(1)
                  ls  ci_lower  ci_upper
    term
    (Intercept) -0.4      -2.7       3.0
    x            2.1       1.2       2.7
    """
    if not isinstance(formula, str):
        raise ImpregError(f'formula comes first, as text such as "y ~ x"; got {shown(formula)}.')
    options = ReadOptions.of(reading, beside=("sigma", "weights", "vcov", "cluster", "tol"))
    specification = ModelSpecification(formula, weights, tol, options, vcov, cluster)
    return Fit(fit_table(specification, data, prior, sigma))


def fit_matrix(
    X: Any,
    z: Any,
    prior: Prior | None = None,
    *,
    names: Sequence[str] | None = None,
    sigma: Sigma = None,
    weights: ArrayLike | None = None,
    vcov: RobustKind | None = None,
    tol: float = 1e-7,
) -> Fit:
    """Fit a linear model from its design matrix, under every prior in a set.

    Parameters
    ----------
    X
        A matrix or table of numbers, with a column for each coefficient. No intercept is added.
    z
        The response, with a number for each row of `X`.
    prior
        The set of priors, which names the coefficients that it is about. Without one, the fit
        says which priors would overturn each result: print it, or call its `breakdown`.
    names
        The coefficients' names. The default is a table's own, or else x1, x2, …
    sigma, vcov, tol
        These are as in `impreg.fit`.
    weights
        An array of the rows' precisions, as in `lm`.

    Returns
    -------
    Fit
        Print it for the findings in words, or call its `summary` for the numbers.

    Examples
    --------
    >>> prior = impreg.Prior(mean={"x": (1, 2)}, n0=(1, 3))
    >>> X = [[1, 1], [1, 2], [1, 3], [1, 4]]
    >>> impreg.fit_matrix(X, [2, 3, 7, 8], prior, names=["one", "x"]).summary().ls.round(1).tolist()
    [-0.5, 2.2]
    """
    prior, sigma = checked_prior(prior), checked_sigma(sigma)
    provenance = ModelSpecification(weights=weights, tol=tol, vcov=vcov).provenance("matrix")
    data = summarise_frames(matrix_frames(X, z, names, weights), provenance)
    return Fit(Inference(data, prior, sigma))


def from_estimates(
    estimates: Mapping[str, float],
    cov: Any,
    prior: Prior | None = None,
    *,
    nobs: int,
    df: float | None = None,
    sigma: Literal["residuals"] | None = None,
    link: Literal["log", "logit"] | None = None,
) -> Fit:
    """Bound the posterior from any model's estimates, taking them as normally distributed.

    Parameters
    ----------
    estimates
        The estimates by name, as a dict or a pandas Series.
    cov
        Their covariance matrix, in the same order, or a pandas frame labelled with their names.
        For one estimate it is `[[se**2]]`.
    prior
        The set of priors, on the estimates' scale, such as log odds. It cannot have a `precision`.
        It may be left out, as in `fit`.
    nobs
        The number of observations behind the estimates, which gives `n0` its meaning.
    df
        Degrees of freedom, with which Student's t takes the place of the normal.
    sigma
        With `df` and a prior by `sd`, "residuals" keeps the prior from changing the errors' scale.
    link
        "log" or "logit" says that the estimates are logarithms of ratios, for `exponentiate`.

    Returns
    -------
    Fit
        Print it for the findings in words, or call its `summary` for the numbers.

    Examples
    --------
    >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
    >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
    >>> fit.summary()[["ls", "mean_lower", "mean_upper"]].round(2)
           ls  mean_lower  mean_upper
    term
    x     2.0         1.6        1.94
    """
    return Fit(Inference(summarise_estimates(estimates, cov, nobs, df, link=link), prior, sigma))


def from_model(
    result: Any,
    prior: Prior | None = None,
    *,
    cov: Any = None,
    df: float | None = None,
    nobs: int | None = None,
) -> Fit:
    """Bound the posterior from a model that statsmodels, pyfixest or linearmodels has fitted.

    For statsmodels' logistic, probit, Poisson and Cox models, a prior on one coefficient meets the
    real likelihood, which is right even when events are few. Otherwise the estimates are taken as
    normally distributed, and the output says so.

    Parameters
    ----------
    result
        The fitted model.
    prior
        The set of priors, on the coefficients' own scale, such as log odds. A factor's term can be
        a key. It may be left out, as in `fit`.
    cov
        A covariance to use in place of the model's own, as in `from_estimates`.
    df
        Degrees of freedom to use in place of the model's own. Infinity gives the normal.
    nobs
        The count that gives `n0` its meaning, in place of the model's rows, trials or events.

    Returns
    -------
    Fit
        Print it for the findings in words, or call its `summary` for the numbers.

    Examples
    --------
    >>> import statsmodels.formula.api as smf
    >>> trial = {"treated": [1] * 59 + [0] * 56, "died": [1] + [0] * 58 + [1] * 9 + [0] * 47}
    >>> model = smf.logit("died ~ treated", trial).fit(disp=False)
    >>> fit = impreg.from_model(model, impreg.Prior(mean={"treated": 0}, sd={"treated": 1}))
    >>> fit.summary().loc["treated", "verdict"]
    'below'
    """
    return Fit(fit_model(read_model(result, cov, df, nobs), prior))


def load(path: PathLike) -> Fit:
    """Open a saved fit. The data are not needed.

    Parameters
    ----------
    path
        A file that `Fit.save` wrote, or a PDF or HTML report.

    Returns
    -------
    Fit
        It gives the same results as the fit that was saved.

    Examples
    --------
    >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
    >>> impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80).save("fit.json")
    >>> impreg.load("fit.json").nobs
    80
    """
    return Fit(load_inference(path)[0])
