"""The calls that make a fit."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from impreg import storage
from impreg.data import ReadOptions, Table, open_table
from impreg.data.columns import Numbers
from impreg.data.text.numbers import spells_number
from impreg.design.structure import FactorVariable
from impreg.errors import ImpregError, shown, warn
from impreg.fitted import Fit
from impreg.formula import FormulaFrames, model_frames
from impreg.inference import Prior
from impreg.inference.coefficients import Coefficients
from impreg.inference.estimates import evidence_from_estimates
from impreg.inference.evidence import gather_evidence
from impreg.inference.placement import checked_prior, prior_by_place
from impreg.inference.provenance import WEIGHTS_ARRAY, NarrowFloat, Provenance
from impreg.inference.sigma import Sigma, checked_sigma
from impreg.matrices import check_same_order, matrix_frames
from impreg.output import PathLike, as_path, read_file
from impreg.storage import fit_file

if TYPE_CHECKING:
    from impreg.report.results.request import ReportRequest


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
    collinear columns. `reading` takes the options for a file, such as `sheet` and `missing`.
    """
    prior, sigma = checked_prior(prior), checked_sigma(sigma)
    if not isinstance(formula, str):
        raise ImpregError(f'formula comes first, as text such as "y ~ x"; got {shown(formula)}.')
    check_same_order(data, weights=weights)
    table = open_table(data, ReadOptions.of(reading, ("sigma", "weights", "tol")), progress=True)
    frames = model_frames(formula, table, weights)
    # A misspelt coefficient should not wait for a long file to be read.
    prior_by_place(prior, Coefficients(frames.design))
    _warn_of_numbers_as_text(frames, prior)
    narrow_floats = () if table.path else _narrow_floats(table, frames)
    provenance = Provenance(
        "formula", frames.formula, _weights_name(weights), narrow_floats=narrow_floats
    )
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
    return Fit(evidence_from_estimates(estimates, cov, nobs, df), prior)


def load(path: PathLike) -> Fit:
    """Open what `Fit.save` wrote, or the fit inside a PDF or HTML report."""
    return load_with_request(path)[0]


def load_with_request(path: PathLike) -> tuple[Fit, "ReportRequest | None"]:
    """Open a fit. If the file is a report, also return the questions that it asked."""
    source = as_path(path)
    content, request = read_file(source), None
    try:
        if is_report(content):
            from impreg.report.results.record import read_record, recorded_request

            opened = read_record(content)
            evidence, prior, sigma = fit_file.from_json(opened.record.fit)
            if opened.is_changed:
                raise ImpregError("The report's record has been changed since it was written.")
            request = recorded_request(opened.record.options)
        else:
            evidence, prior, sigma = storage.loads(content)
    except ImpregError as error:
        raise ImpregError(f'Cannot load "{source}". {error}') from None
    inputs = [source.absolute()]
    if data_file := evidence.provenance.file:
        inputs.append(source.absolute().parent / data_file.name)
    return Fit(dataclasses.replace(evidence, inputs=tuple(inputs)), prior, sigma), request


def is_report(content: bytes) -> bool:
    return content[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"%PDF", b"<"))


def _warn_of_numbers_as_text(frames: FormulaFrames, prior: Prior) -> None:
    """A prior meant for a slope would land on a dummy for every value."""
    text = {name for name, kind in frames.recipe.kinds if kind == "text"}
    for variable in frames.design.variables:
        is_bounded_text = variable.name in prior.mean and variable.name.strip("`") in text
        if (
            is_bounded_text
            and isinstance(variable, FactorVariable)
            and all(map(spells_number, variable.levels))
        ):
            warn(
                f'"{variable.name}" holds numbers as text, so it is a factor, and its prior is on '
                f"each of its levels. For a slope, convert it; else write factor({variable.name})."
            )


def _narrow_floats(table: Table, frames: FormulaFrames) -> tuple[tuple[str, NarrowFloat], ...]:
    """Find the model's columns that hold less than double precision."""
    types: dict[str, NarrowFloat] = {"e": "float16", "f": "float32"}  # by NumPy's letter
    head = table.head(list(dict.fromkeys(frames.columns.values())))
    return tuple(
        (name, types[column.values.dtype.char])
        for name, column in head.columns.items()
        if isinstance(column, Numbers) and column.values.dtype.char in types
    )


def _weights_name(weights: Any) -> str | None:
    if weights is None or isinstance(weights, str):
        return weights
    return WEIGHTS_ARRAY
