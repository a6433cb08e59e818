"""Reading a statsmodels result."""

from itertools import compress
from typing import Any

import numpy as np
import statsmodels.api as sm
from statsmodels.tsa.base.tsa_model import TimeSeriesModel

from impreg.arrays import Floats, Mask
from impreg.errors import ImpregError, listing
from impreg.likelihood.models.collinearity import (
    collinear_columns,
    collinear_mixes,
    independent_columns,
)
from impreg.likelihood.models.description import ModelDescription, ratio_of
from impreg.likelihood.models.statsmodels_refits import PROFILED, never_falling, refittable
from impreg.likelihood.models.summarising import (
    FittedModel,
    is_same_covariance,
    refuse_separation,
)

_FAMILIES = sm.families
_LEAST_REMAINDER = 1e-7  # of a variance that is a difference of larger ones


def read_result(result: Any) -> FittedModel:
    model = result.model
    if np.ndim(result.params) != 1:
        raise ImpregError(
            "The model has several equations. Give one's estimates to from_estimates."
        )
    if model.endog is None:
        raise ImpregError("The model's data have been removed. Fit it again, and keep them.")
    cov = _whole_covariance(result)
    if isinstance(model, TimeSeriesModel):
        return _time_series(result, cov)
    columns = np.asarray(model.exog, dtype=float)
    count = columns.shape[1]  # A dispersion or the variances of random effects may follow.
    names = [str(name) for name in model.exog_names][:count]
    family, link = _family_and_link(model)
    varying = columns - columns.mean(axis=0) if family == "cox" else columns
    kept, estimates, cov, dependencies = _without_collinear(
        varying, names, np.asarray(result.params)[:count], cov[:count, :count]
    )
    refits = refittable(model, columns[:, kept], family, link)
    if refits is None and (family or type(model).__name__ == "OrderedModel"):
        refuse_separation(list(compress(names, never_falling(result, columns))))
    counts = _counts(model, family)
    nobs = counts.pop("nobs")
    covariance = _covariance(result)
    is_plain = type(model) in (sm.Logit, sm.Probit, sm.Poisson, sm.PHReg) or (
        type(model) is sm.GLM
        and isinstance(model.family, _FAMILIES.Binomial | _FAMILIES.Poisson)
        and result.scale == 1
    )
    kind = type(model).__name__
    if isinstance(model, sm.GLM):
        kind += f", {type(model.family).__name__}"
    formula = getattr(model, "formula", None)
    description = ModelDescription(
        name=f"statsmodels {kind}",
        formula=formula if isinstance(formula, str) else None,
        outcome=model.endog_names if isinstance(model.endog_names, str) else model.endog_names[0],
        link=link,
        ratio=ratio_of(family, link),
        rows=len(getattr(model, "endog_orig", columns)),
        covariance=covariance,
        unpredicted="an offset or exposure" if _has_offset(model) else None,
        **counts,
    )
    own = dict(zip(compress(names, kept), estimates.tolist(), strict=True))
    return FittedModel(
        estimates={name: own.get(name) for name in names},
        cov=cov,
        nobs=nobs,
        df=_degrees_of_freedom(result),
        description=description,
        dependencies=dependencies,
        terms=_terms(model, names),
        refittable=refits,
        refits_are_own=is_plain and covariance is None and (family, link) in PROFILED,
    )


def _whole_covariance(result: Any) -> Floats:
    try:
        cov = np.asarray(result.cov_params())
    except (AttributeError, ValueError, NotImplementedError):
        cov = np.zeros(0)
    if cov.ndim != 2:
        raise ImpregError(
            "The result has no covariance, as after a penalised or variational fit, or one that "
            "did not converge."
        )
    return (cov + cov.T) / 2  # A numerical Hessian is not quite symmetric.


def _has_offset(model: Any) -> bool:
    return any(np.any(getattr(model, part, None)) for part in ("offset", "exposure"))


def _degrees_of_freedom(result: Any) -> float | None:
    if not getattr(result, "use_t", False):
        return None
    return getattr(result, "df_resid_inference", None) or getattr(result, "df_resid", None)


def _time_series(result: Any, cov: Floats) -> FittedModel:
    """Take every parameter by its own name, since trends and lags come before the columns."""
    names = [str(name) for name in result.model.data.param_names]
    return FittedModel(
        estimates=dict(zip(names, np.asarray(result.params).tolist(), strict=True)),
        cov=cov,
        nobs=result.nobs,
        df=_degrees_of_freedom(result),
        description=ModelDescription(
            name=f"statsmodels {type(result.model).__name__}",
            outcome=str(result.model.endog_names),
            rows=int(result.nobs),
            covariance=_covariance(result),
            unpredicted="a history",
        ),
    )


def _without_collinear(
    columns: Floats, names: list[str], estimates: Floats, cov: Floats
) -> tuple[Mask, Floats, Floats, Floats | None]:
    """Drop collinear columns as `lm` does. statsmodels shares an effect among them arbitrarily.

    Return which columns are kept, their estimates and covariance, and the others' dependencies.
    """
    involved = collinear_columns(columns)
    if not involved.any():
        return ~involved, estimates, cov, None
    kept = independent_columns(columns)
    mixes = collinear_mixes(columns[:, kept], columns[:, ~kept])
    gathering = np.eye(len(names))[kept]
    gathering[:, ~kept] = mixes
    gathered = gathering @ cov @ gathering.T
    # Unless the model used a pseudo-inverse, vast variances cancel and leave only rounding error.
    if not (np.diag(gathered) > _LEAST_REMAINDER * (gathering**2 @ np.abs(np.diag(cov)))).all():
        raise ImpregError(
            f"The columns {listing(np.array(names)[involved])} are collinear, so their estimates "
            "are one choice among many. Remove one, and fit the model again."
        )
    return kept, gathering @ estimates, gathered, mixes


def _family_and_link(model: Any) -> tuple[str | None, str | None]:
    if isinstance(model, sm.PHReg):
        return "cox", "log"
    if isinstance(model, sm.GLM):
        link = type(model.family.link).__name__.lower()
        if isinstance(model.family, _FAMILIES.Binomial):
            return "binomial", link
        is_count = isinstance(model.family, _FAMILIES.Poisson | _FAMILIES.NegativeBinomial)
        return "count" if is_count else None, link
    if type(model).__name__ == "BetaModel":
        return None, type(model.link).__name__.lower()
    if isinstance(model, sm.Logit | sm.Probit):
        return "binomial", type(model).__name__.lower()
    counted = sm.Poisson | sm.NegativeBinomial | sm.NegativeBinomialP | sm.GeneralizedPoisson
    if isinstance(model, counted) or type(model).__name__.startswith("Truncated"):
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
    if hasattr(model, "endog_orig"):  # It has made a binary row for each cut of an outcome.
        return {"nobs": len(model.endog_orig)}
    repeats = getattr(model, "freq_weights", np.ones(len(model.endog)))
    trials = repeats * getattr(model, "n_trials", 1) * getattr(model, "var_weights", 1)
    if family != "binomial":
        total = float(trials @ model.endog) if family == "count" else None
        return {"nobs": round(repeats.sum()), "events": total}
    unit = "observation" if (trials == 1).all() else "trial"
    return {"nobs": round(trials.sum()), "events": float(trials @ model.endog), "unit": unit}


def _covariance(result: Any) -> str | None:
    if isinstance(result.model, sm.PHReg):
        # The model remembers only the groups of its latest fit, which may be another result's.
        own = np.linalg.inv(-result.model.hessian(result.params))
        return None if is_same_covariance(result.cov_params(), own) else "clustered"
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
