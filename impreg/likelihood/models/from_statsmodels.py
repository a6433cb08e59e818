"""Reading a statsmodels result, and refitting its model with an offset."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import statsmodels.api as sm

from impreg.arrays import Floats
from impreg.errors import ImpregError, listing
from impreg.likelihood.models.collinearity import collinear_columns
from impreg.likelihood.models.description import ModelDescription, ratio_of
from impreg.likelihood.models.profiling import Refit, Refittable, Refitter, checked_refit
from impreg.likelihood.models.summarising import FittedModel

_FAMILIES = sm.families
_PROFILED = {("binomial", "logit"), ("binomial", "probit"), ("binomial", "cloglog")}
_PROFILED |= {("count", "log")}

_LINKS = {
    "logit": _FAMILIES.links.Logit,
    "probit": _FAMILIES.links.Probit,
    "cloglog": _FAMILIES.links.CLogLog,
}

# Makes a model from its columns and a further offset.
Maker = Callable[[Floats, Floats], Any]


def read_result(result: Any) -> FittedModel:
    model = result.model
    if np.ndim(result.params) != 1:
        raise ImpregError(
            "The model has several equations. Give one's estimates to from_estimates."
        )
    try:
        cov = np.asarray(result.cov_params())
    except (AttributeError, ValueError, NotImplementedError):
        raise ImpregError(
            "The result has no covariance, as after a penalised fit or one that did not converge."
        ) from None
    columns = np.asarray(model.exog, dtype=float)
    count = columns.shape[1]  # A dispersion or the variances of random effects may follow.
    names = [str(name) for name in model.exog_names][:count]
    estimates, cov = np.asarray(result.params)[:count], cov[:count, :count]
    _refuse_collinear(columns, names, isinstance(model, sm.PHReg))
    family, link = _family_and_link(model)
    counts = _counts(model, family)
    nobs = counts.pop("nobs")
    covariance = _covariance(result)
    maker = _maker(model, family, link)
    is_plain = type(model) in (sm.Logit, sm.Probit, sm.Poisson, sm.PHReg) or (
        type(model) is sm.GLM
        and isinstance(model.family, _FAMILIES.Binomial | _FAMILIES.Poisson)
        and result.scale == 1
    )
    kind = type(model).__name__
    if hasattr(model, "family") and isinstance(model, sm.GLM):
        kind += f", {type(model.family).__name__}"
    description = ModelDescription(
        name=f"statsmodels {kind}",
        formula=getattr(model, "formula", None)
        if isinstance(getattr(model, "formula", None), str)
        else None,
        outcome=model.endog_names if isinstance(model.endog_names, str) else model.endog_names[0],
        link=link,
        ratio=ratio_of(family, link),
        rows=len(columns),
        covariance=covariance,
        **counts,
    )
    df = getattr(result, "df_resid_inference", None) or getattr(result, "df_resid", None)
    return FittedModel(
        estimates=dict(zip(names, estimates.tolist(), strict=True)),
        cov=cov,
        nobs=nobs,
        df=df if getattr(result, "use_t", False) else None,
        description=description,
        terms=_terms(model, names),
        refittable=Refittable(columns, partial(_holding, maker)) if maker else None,
        refits_are_own=is_plain and covariance is None,
    )


def _refuse_collinear(columns: Floats, names: list[str], has_baseline: bool) -> None:
    """statsmodels keeps collinear columns, and shares an effect among them arbitrarily."""
    involved = collinear_columns(columns - columns.mean(axis=0) if has_baseline else columns)
    if involved.any():
        raise ImpregError(
            f"The columns {listing(np.array(names)[involved])} are collinear, so their estimates "
            "are one choice among many. Remove one, and fit the model again."
        )


def _family_and_link(model: Any) -> tuple[str | None, str | None]:
    if isinstance(model, sm.PHReg):
        return "cox", "log"
    if isinstance(model, sm.GLM):
        link = type(model.family.link).__name__.lower()
        if isinstance(model.family, _FAMILIES.Binomial):
            return "binomial", link
        is_count = isinstance(model.family, _FAMILIES.Poisson | _FAMILIES.NegativeBinomial)
        return "count" if is_count else None, link
    if isinstance(model, sm.Logit | sm.Probit):
        return "binomial", type(model).__name__.lower()
    counted = sm.Poisson | sm.NegativeBinomial | sm.NegativeBinomialP | sm.GeneralizedPoisson
    if isinstance(model, counted):
        return "count", "log"
    if type(model).__name__.startswith("Conditional"):
        return ("binomial", "logit") if "Logit" in type(model).__name__ else ("count", "log")
    if type(model).__name__.startswith(("ZeroInflated", "Hurdle")):
        raise ImpregError("The model has two parts. Give one's estimates to from_estimates.")
    if type(model).__name__ == "OrderedModel":
        return None, {"logistic": "logit", "norm": "probit"}.get(model.distr.name)
    return None, None


def _counts(model: Any, family: str | None) -> dict[str, Any]:
    """Count trials, and not rows, so that a prior's worth does not depend on the layout."""
    if family == "cox":
        events = float(np.sum(model.status))
        return {"nobs": events, "events": events, "unit": "event"}
    repeats = getattr(model, "freq_weights", np.ones(len(model.endog)))
    if family != "binomial":
        total = float(repeats @ model.endog) if family == "count" else None
        return {"nobs": round(repeats.sum()), "events": total}
    trials = repeats * getattr(model, "n_trials", 1) * getattr(model, "var_weights", 1)
    unit = "observation" if (trials == 1).all() else "trial"
    return {"nobs": round(trials.sum()), "events": float(trials @ model.endog), "unit": unit}


def _covariance(result: Any) -> str | None:
    if isinstance(result.model, sm.PHReg):
        return None if result.model.groups is None else "clustered"
    kind = getattr(result, "cov_type", "nonrobust")
    return None if kind == "nonrobust" else {"cluster": "clustered"}.get(kind, kind)


def _terms(model: Any, names: list[str]) -> list[str]:
    formula: Any = getattr(model.data, "model_spec", None) or getattr(
        model.data, "design_info", None
    )
    labels: dict[str, str] = {}
    for term, place in getattr(formula, "term_slices", {}).items():
        label = term.name() if hasattr(term, "name") else str(term)
        labels |= dict.fromkeys(formula.column_names[place], label)
    return [labels.get(name, name) for name in names]


def _maker(model: Any, family: str | None, link: str | None) -> Maker | None:
    offset: Any = 0.0
    for part in ("offset", "exposure"):  # statsmodels keeps the log of an exposure
        if getattr(model, part, None) is not None:
            offset = offset + np.asarray(getattr(model, part))
    if family == "cox":
        risk_sets = {"status": model.status, "entry": model.entry, "strata": model.strata}
        return lambda columns, held: sm.PHReg(
            model.endog, columns, offset=offset + held, ties=model.ties, **risk_sets
        )
    if (family, link) not in _PROFILED or type(model).__name__.startswith("Conditional"):
        return None
    weights = (
        model.freq_weights * model.var_weights * model.n_trials if isinstance(model, sm.GLM) else 1
    )
    # These models stay finite where fitted values reach 0 or 1, but they take no weights.
    if np.all(weights == 1) and link != "cloglog" and (model.endog % 1 == 0).all():
        kind = {"logit": sm.Logit, "probit": sm.Probit, "log": sm.Poisson}[str(link)]
        return lambda columns, held: kind(
            model.endog, columns, offset=offset + held, check_rank=False, hasconst=False
        )
    plain = _FAMILIES.Poisson() if family == "count" else _FAMILIES.Binomial(_LINKS[str(link)]())
    return lambda columns, held: sm.GLM(
        model.endog,
        columns,
        plain,
        offset=offset + held,
        var_weights=weights * np.ones(len(columns)),
        hasconst=False,
    )


def _holding(make: Maker, free: Floats, held: Floats) -> Refitter:
    whole = make(np.column_stack([free, held]), np.zeros(len(held)))
    # Under separation some direction has no information at all, and gets a vast variance.
    floor = 1e-13 * free.T @ free

    def refit(value: float, start: Floats | None) -> Refit | None:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")  # Far from the estimate, fitted values are extreme.
            try:
                found = _estimates(make(free, value * held), start) if free.size else np.zeros(0)
                every = np.append(found, value)
                covariance = np.linalg.inv(floor - whole.hessian(every)[:-1, :-1])
            except (np.linalg.LinAlgError, ValueError):
                return None
            return checked_refit(
                _log_likelihood(whole, every), whole.score(every)[-1], found, covariance
            )

    return refit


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
