"""What the R package calls through reticulate. Nothing here loads rpy2.

Inside R, rpy2 would share the user's workspace.
"""

import itertools
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec
import numpy as np

from impreg import api, storage
from impreg.arrays import Reals
from impreg.design.structure import INTERCEPT
from impreg.errors import ImpregError, ImpregWarning
from impreg.fitted import Fit, inference_of
from impreg.inference import Inference, overturning, prediction, ratios, tables, walter
from impreg.inference.contrasts import read_contrasts
from impreg.inference.from_model import fit_model
from impreg.inference.new_rows import check_predictable, holds_the_columns
from impreg.likelihood.given_estimates import summarise_estimates
from impreg.limits import MAX_COLUMNS
from impreg.priors import Prior
from impreg.r import own_process, paper_tables
from impreg.r.comparison import compare
from impreg.r.conversions import (
    prior_for_r,
    prior_from_r,
    several_from_r,
    sigma_from_r,
    table_for_r,
    table_from_r,
)
from impreg.r.exported import exported_frame, summarise_exported
from impreg.r.fitted_models import exported_model
from impreg.report.results.request import ReportRequest
from impreg.report.writers import text
from impreg.version import VERSION

__all__ = ["MAX_COLUMNS", "VERSION", "answer"]

Fields = Mapping[str, Any]

_OFFERED: dict[str, Callable[..., Any]] = {}


def answer(name: str, *arguments: Any) -> dict[str, Any]:
    """Call one of the functions below, and give its `value` or `error`, with its `warnings`.

    Python's own exceptions and warnings would reach R with a traceback, or pass its handlers by.
    """
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ImpregWarning)
        # R's NA is a signalling NaN, which NumPy remarks on whenever it computes with one.
        warnings.filterwarnings("ignore", "invalid value encountered", RuntimeWarning)
        try:
            outcome = {"value": _OFFERED[name](*arguments)}
        except ImpregError as error:
            outcome = {"error": _with_r_calls(str(error))}
    return {**outcome, "warnings": [str(warning.message) for warning in caught]}


def _with_r_calls(message: str) -> str:
    """Where a message advises Python's way to change the prior, advise R's."""
    return message.replace("with with_prior", "with update(fit, mean = , sd = )")


def _offered(function: Callable[..., Any]) -> Callable[..., Any]:
    _OFFERED[function.__name__] = function
    return function


def _made(inference: Inference) -> dict[str, Any]:
    fit = Fit(inference)
    return {
        "fit": fit,
        "json": storage.dumps(inference).decode(),
        "prior": prior_for_r(fit.prior),
        "n0": None if fit.n0 is None else fit.n0._asdict(),
        "n1": None if fit.n1 is None else fit.n1._asdict(),
    }


@_offered
def fit(
    plain: Fields, columns: Fields, prior: Fields | None, sigma: Any, tol: float, lm: Fields | None
) -> Fields:
    stated = prior_from_r(prior), sigma_from_r(sigma)
    return _made(Inference(summarise_exported(plain, columns, tol, lm), *stated))


@_offered
def from_estimates(
    estimates: Fields,
    cov: Reals,
    prior: Fields | None,
    sigma: Any,
    nobs: int,
    df: float | None,
    link: str | None,
) -> Fields:
    stated = prior_from_r(prior), sigma_from_r(sigma)
    return _made(Inference(summarise_estimates(estimates, cov, nobs, df, link=link), *stated))


@_offered
def from_model(parts: Fields, prior: Fields | None, sigma: Any) -> Fields:
    return _made(fit_model(exported_model(parts), prior_from_r(prior), sigma_from_r(sigma)))


@_offered
def load(path: str) -> Fields:
    is_pdf = path.lower().endswith(".pdf")
    return _made(inference_of(own_process.call(api.load, path) if is_pdf else api.load(path)))


@_offered
def restore(json: str) -> Fit:
    return Fit(Inference(*storage.loads(json.encode())))


@_offered
def revise(fit: Fit, prior: Fields | None, sigma: Any) -> Fields:
    return _made(Inference(inference_of(fit).data, prior_from_r(prior), sigma_from_r(sigma)))


@_offered
def cross_checked(fit: Fit, lm: Fields) -> Fields:
    inference = inference_of(fit)
    return _made(inference.with_cross_check(compare(inference.data, lm)))


@_offered
def cross_check_of(fit: Fit) -> Fields | None:
    if (check := inference_of(fit).data.cross_check) is None:
        return None
    fields, table = msgspec.structs.asdict(check), check.table
    del fields["coefficients"]
    return {**fields, "table": table_for_r(table, table.index), "text": str(check)}


@_offered
def check_prior(prior: Fields) -> None:
    Prior(**prior)


@_offered
def prior_from_interval(
    intervals: Fields, level: float, weight: Any, ratio: bool, source: str | None
) -> Fields | None:
    made = Prior.from_interval(intervals, level=level, weight=weight, ratio=ratio, source=source)
    return prior_for_r(made)


@_offered
def extreme_prior(fit: Fit, *arguments: Any) -> Fields | None:
    return prior_for_r(fit.extreme_prior(*arguments))


@_offered
def attribute(fit: Fit, name: str) -> Any:
    value = getattr(fit, name)
    # A count of trials or events may be too large for R's integers.
    return float(value) if isinstance(value, int) and value >= 2**31 else value


@_offered
def prior_of(fit: Fit) -> Fields | None:
    return prior_for_r(fit.prior)


@_offered
def is_proven(fit: Fit) -> bool:
    return bool(inference_of(fit).priors.is_proven)


@_offered
def given_sigma(fit: Fit) -> Any:
    return msgspec.to_builtins(inference_of(fit).given_sigma)


@_offered
def spelled_out(fit: Fit, keys: Sequence[str]) -> list[str]:
    """Give R's name for each coefficient that the keys stand for. Other keys are kept."""
    coefficients, names = inference_of(fit).data.coefficients, []
    for key in keys:
        if coefficients.has(key):
            names += [fit.names[place] for place in coefficients.places(key)]
        else:
            names.append(key)
    return names


@_offered
def table(fit: Fit, name: str, level: float, threshold: Any) -> Fields:
    inference = inference_of(fit)
    index = tables.sensitivity_names(inference) if name == "prior_sensitivity" else fit.names
    return table_for_r(getattr(tables, name)(inference, level, threshold), index)


@_offered
def row(fit: Fit, name: str, *arguments: Any) -> Fields:
    return table_for_r(getattr(tables, name)(inference_of(fit), *arguments))


@_offered
def rows(fit: Fit, name: str, several: Fields, level: float, threshold: Any) -> Fields:
    inference = inference_of(fit)
    contrasts = read_contrasts(inference.data, several_from_r(several))
    columns = getattr(tables, name)(inference, contrasts, level, threshold)
    return table_for_r(columns, contrasts.labels)


@_offered
def estimates(fit: Fit) -> Fields:
    inference = inference_of(fit)
    values, unit_errors = inference.data.estimates.of_combinations(None)
    columns = {"ls": values.copy(), "ls_se": inference.noise.sigma * unit_errors}
    return table_for_r(inference.on_all_columns(columns), fit.names)


@_offered
def breakdown(fit: Fit, what: Any, level: float, threshold: Any) -> Fields:
    names, columns = overturning.breakdown(inference_of(fit), what, level, threshold)
    return table_for_r(columns, names)


@_offered
def verdict_map(fit: Fit, what: Any, sd: Any, level: float, threshold: Any) -> Fields:
    return table_for_r(overturning.verdict_map(inference_of(fit), what, sd, level, threshold))


@_offered
def tipping(fit: Fit, what: Any, level: float, threshold: Any) -> Fields:
    return table_for_r(overturning.tipping(inference_of(fit), what, level, threshold))


@_offered
def s_values(fit: Fit, level: float, threshold: Any) -> Fields:
    return table_for_r(overturning.s_values(inference_of(fit), level, threshold), fit.names)


@_offered
def canonical(fit: Fit) -> Fields:
    return table_for_r(fit.canonical(), fit.names)


@_offered
def posterior_covariances(fit: Fit) -> list[Reals]:
    return walter.posterior_covariances(inference_of(fit))


@_offered
def joint_conflict(fit: Fit, level: float) -> Fields:
    return fit.joint_conflict(level)._asdict()


@_offered
def probability(fit: Fit, what: Any, above: float, below: float, exponentiate: Any) -> Fields:
    return fit.probability(what, above, below, exponentiate=exponentiate)._asdict()


@_offered
def quantile(fit: Fit, what: Any, q: float, exponentiate: Any) -> Fields:
    return fit.quantile(what, q, exponentiate=exponentiate)._asdict()


@_offered
def typical_size(fit: Fit, name: str) -> float | None:
    """Give a column's root mean square in the fitted rows, or None if the fit cannot tell."""
    least_squares = inference_of(fit).data.least_squares
    if least_squares is None:
        return None
    names = itertools.compress(fit.names, least_squares.estimable)
    lengths = dict(zip(names, np.linalg.norm(least_squares.factor, axis=0), strict=True))
    if name not in lengths or INTERCEPT not in lengths:
        return None
    return float(lengths[name] / lengths[INTERCEPT])


@_offered
def can_predict(fit: Fit) -> None:
    check_predictable(inference_of(fit).data)


@_offered
def holds_columns(fit: Fit, names: Sequence[str]) -> bool:
    return holds_the_columns(inference_of(fit).data, names)


@_offered
def predict(fit: Fit, columns: Fields, asked: Fields) -> Fields:
    frames = exported_frame(inference_of(fit).data.design, columns, columns["rows"].item())
    options = asked["interval"], asked["level"], asked["type"]
    return table_for_r(prediction.predict(inference_of(fit), frames, *options))


@_offered
def predict_columns(
    fit: Fit, columns: Fields, rows: int, weights: Reals | None, asked: Fields
) -> Fields:
    return table_for_r(fit.predict(table_from_r(columns, rows), weights=weights, **asked))


@_offered
def brief_text(fit: Fit, level: float, threshold: Any, exponentiate: bool) -> str:
    return fit.text(level, threshold, exponentiate=exponentiate)


@_offered
def read_threshold(fit: Fit, threshold: Any, exponentiate: Any) -> Any:
    return ratios.read_threshold(inference_of(fit).data, threshold, exponentiate)


@_offered
def detailed_text(fit: Fit, level: float, threshold: Any, exponentiate: bool = False) -> str:
    request = ReportRequest(level=level, threshold=threshold, exponentiate=exponentiate)
    return text.detailed(inference_of(fit), request)


@_offered
def figure(fit: Fit, kind: str | None, options: Fields, scenarios: Fields | None) -> Fields:
    from impreg.report.figures.figure_data import figure_data

    return figure_data(inference_of(fit), kind, scenarios=_priors(scenarios), **options)


@_offered
def in_text(
    fit: Fit, what: Any, part: str, level: float, threshold: Any, exponentiate: Any, latex: bool
) -> str:
    return fit.in_text(what, part, level, threshold, exponentiate=exponentiate, latex=latex)


_OFFERED.update(paper_tables.OFFERED)


@_offered
def save(fit: Fit, path: str) -> None:
    fit.save(path)


@_offered
def write_report(fit: Fit, path: str, options: Fields, scenarios: Fields | None) -> None:
    own_process.call(fit.write_report, path, scenarios=_priors(scenarios), **options)


def _priors(scenarios: Fields | None) -> dict[str, Prior]:
    return {name: Prior(**prior) for name, prior in (scenarios or {}).items()}
