"""Refitting a statsmodels model with an offset, and finding its infinite estimates."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy import optimize

from impreg.arrays import Floats, Mask
from impreg.likelihood.models.profiling import Refit, Refittable, Refitter, checked_refit
from impreg.likelihood.models.sparsity import lopsided

_FAMILIES = sm.families
_LINKS = {
    "logit": _FAMILIES.links.Logit,
    "probit": _FAMILIES.links.Probit,
    "cloglog": _FAMILIES.links.CLogLog,
}
PROFILED = {("cox", "log"), ("count", "log"), *(("binomial", link) for link in _LINKS)}
_LONGEST_STEP = 30.0  # in the linear predictor, so that nothing overflows
_AT_MAXIMUM = 1e-5  # twice the log likelihood that a further Newton step would gain
_NO_FALL = 0.01  # a step of one standard error should cost a log likelihood of about 0.5

# Makes a model from its columns and a further offset.
Maker = Callable[[Floats, Floats], Any]
# Finds a model's estimates, from a start if there is one.
Search = Callable[[Any, Floats | None], Floats]


def refittable(
    model: Any,
    names: Sequence[str],
    columns: Floats,
    family: str | None,
    link: str | None,
    *,
    is_own: bool,
) -> Refittable | None:
    """Prepare to refit the model or, if it is not in `PROFILED`, one that is separated with it."""
    if link == "log" and family is None and isinstance(model, sm.GLM) and model.endog.min() == 0:
        family = "count"  # A group of zeros separates it, just as it does a Poisson model.
    if family is None or type(model).__name__.startswith(("Conditional", "Truncated")):
        return None
    if (family, link) not in PROFILED:
        link = "logit" if family == "binomial" else "log"
    weights = np.ones(len(columns))
    if isinstance(model, sm.GLM):
        weights = weights * model.freq_weights * model.var_weights * model.n_trials
    amounts = (weights * model.endog)[weights * model.endog > 0]
    if not is_own and family != "cox" and amounts.size:  # Tiny amounts are not few events.
        weights = weights / min(1, amounts.mean())
    holding = partial(_holding, _maker(model, weights, family, link))
    return Refittable(tuple(names), columns[weights > 0], holding)


def sparse_without_refits(result: Any, columns: Floats) -> Mask:
    """Find the coefficients that rest on few events, from the model's own likelihood."""
    estimates, cov = np.asarray(result.params), np.asarray(result.cov_params())
    best, others = result.model.loglike(estimates), len(estimates) - columns.shape[1]
    return lopsided(
        np.pad(columns, ((0, 0), (0, others))),
        cov,
        np.sqrt(np.diag(cov))[: columns.shape[1]],
        lambda step: best - result.model.loglike(estimates + step),
    )


def never_falling(result: Any, columns: Floats) -> Mask:
    """Find the infinite estimates without refits: a step along their profile costs nothing."""
    estimates, cov = np.asarray(result.params), np.asarray(result.cov_params())
    found = np.zeros(columns.shape[1], dtype=bool)
    with np.errstate(all="ignore"):
        best = result.model.loglike(estimates)
        for position in range(len(found)):
            step = cov[position] / np.sqrt(np.abs(cov[position, position]))
            step *= min(1, _LONGEST_STEP / np.ptp(columns @ step[: len(found)]))
            moved = (result.model.loglike(estimates + side * step) for side in (-1, 1))
            found[position] = any(best - height < _NO_FALL for height in moved)
    return found


def _maker(model: Any, weights: Floats, family: str, link: str | None) -> Maker:
    offset = np.zeros(len(weights))
    for part in ("offset", "exposure"):  # statsmodels keeps the log of an exposure
        if getattr(model, part, None) is not None:
            offset = offset + np.asarray(getattr(model, part))
    if family == "cox":
        risk_sets = {"status": model.status, "entry": model.entry, "strata": model.strata}
        return lambda columns, held: sm.PHReg(
            model.endog, columns, offset=offset + held, ties=model.ties, **risk_sets
        )
    outcome, offset, weights = (each[weights > 0] for each in (model.endog, offset, weights))
    # These models stay finite where fitted values reach 0 or 1, but they take no weights.
    if np.all(weights == 1) and link != "cloglog" and (outcome % 1 == 0).all():
        kind = {"logit": sm.Logit, "probit": sm.Probit, "log": sm.Poisson}[str(link)]
        return lambda columns, held: kind(
            outcome, columns, offset=offset + held, check_rank=False, hasconst=False
        )
    plain = _FAMILIES.Poisson() if family == "count" else _FAMILIES.Binomial(_LINKS[str(link)]())
    return lambda columns, held: sm.GLM(
        outcome, columns, plain, offset=offset + held, var_weights=weights, hasconst=False
    )


def _holding(make: Maker, free: Floats, held: Floats) -> Refitter:
    whole = make(np.column_stack([free, held]), np.zeros(len(held)))
    # Under separation some direction has no information at all, and gets a vast variance.
    floor = 1e-13 * free.T @ free

    def refit_by(search: Search, value: float, start: Floats | None) -> Refit | None:
        try:
            found = search(make(free, value * held), start) if free.size else np.zeros(0)
            every = np.append(found, value)
            curvature = _hessian(whole, every)[:-1, :-1] if free.size else 0
            covariance, scores = np.linalg.inv(floor - curvature), whole.score(every)
        except (np.linalg.LinAlgError, ValueError):
            return None
        if not abs(scores[:-1] @ covariance @ scores[:-1]) < _AT_MAXIMUM:
            return None
        return checked_refit(_log_likelihood(whole, every), scores[-1], found, covariance)

    def refit(value: float, start: Floats | None) -> Refit | None:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")  # Far from the estimate, fitted values are extreme.
            return refit_by(_estimates, value, start) or refit_by(_in_short_steps, value, start)

    return refit


def _hessian(model: Any, coefficients: Floats) -> Floats:
    if isinstance(model, sm.GLM):  # The observed one is undefined where a fitted value is 0 or 1.
        return model.hessian(coefficients, observed=False)
    return model.hessian(coefficients)


def _log_likelihood(model: Any, coefficients: Floats) -> float:
    if isinstance(model, sm.GLM):  # Its deviance, unlike its likelihood, allows fitted values of 1.
        return (
            -model.family.deviance(model.endog, model.predict(coefficients), model.var_weights) / 2
        )
    return model.loglike(coefficients)


def _estimates(model: Any, start: Floats | None) -> Floats:
    if isinstance(model, sm.GLM):
        return np.asarray(model.fit(start_params=start, tol=1e-7, maxiter=40).params)
    if start is None:  # Newton's method needs a start that is near.
        start = model.fit(method="bfgs", maxiter=200, disp=False).params
    options = {"method": "newton", "maxiter": 12, "tol": 1e-5, "disp": False}
    return np.asarray(model.fit(start_params=start, **options).params)


def _in_short_steps(model: Any, start: Floats | None) -> Floats:
    """Where the model's own steps overshoot, SciPy's trust region climbs the same likelihood."""
    triangle = np.linalg.qr(model.exog, mode="r")
    basis = np.linalg.inv(triangle) * np.sqrt(len(model.exog))  # of uncorrelated columns
    if start is None:  # These coefficients undo as much of the offset as they can.
        start = -np.linalg.lstsq(model.exog, model.offset)[0]
    found = optimize.minimize(
        lambda step: -_log_likelihood(model, start + basis @ step),
        np.zeros(len(basis)),
        method="trust-exact",
        jac=lambda step: -model.score(start + basis @ step) @ basis,
        hess=lambda step: -basis.T @ _hessian(model, start + basis @ step) @ basis,
        options={"gtol": 1e-7, "maxiter": 100},
    )
    return start + basis @ found.x
