"""Reading a statsmodels result."""

from collections.abc import Callable
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
import statsmodels.api as sm
from statsmodels.tsa.base.tsa_model import TimeSeriesModel

from impreg.arrays import Floats, Mask
from impreg.errors import ImpregError, listing
from impreg.likelihood.models import collinearity
from impreg.likelihood.models.description import ModelDescription, ratio_of
from impreg.likelihood.models.new_columns import formula_columns
from impreg.likelihood.models.profiling import Refittable
from impreg.likelihood.models.statsmodels_refits import (
    PROFILED,
    never_falling,
    refittable,
    sparse_without_refits,
)
from impreg.likelihood.models.summarising import (
    FittedModel,
    best_refit,
    is_same_covariance,
    refuse_separation,
    whole_total,
)

_FAMILIES = sm.families
_VAST_VARIANCE = 1e30
_LEAST_REMAINDER = 1e-7  # of a variance that is a difference of larger ones


def read_result(result: Any) -> FittedModel:
    model = result.model
    _check_supported(result)
    if isinstance(model, TimeSeriesModel):
        return _time_series(result, _whole_covariance(result))
    columns = np.asarray(model.exog, dtype=float)
    # A dispersion or the variances of random effects may follow these.
    names = [str(name) for name in model.exog_names][: columns.shape[1]]
    family, link = _family_and_link(model)
    informative = _informative_part(model, columns)
    kept = np.ones(len(names), dtype=bool)
    if collinearity.collinear_columns(informative).any():  # Later ones go, as in `lm`.
        kept = collinearity.independent_columns(informative)
    mixes = None if kept.all() else collinearity.dependencies(informative, kept, names)
    covariance = _covariance(result, is_collinear=mixes is not None)
    refits_are_own = _is_plain(result) and covariance is None and (family, link) in PROFILED
    estimated = list(compress(names, kept))
    refits = refittable(model, estimated, columns[:, kept], family, link, is_own=refits_are_own)
    estimates, cov = _estimates(result, names, kept, mixes, refits if refits_are_own else None)
    sparse: tuple[str, ...] = ()
    if refits is None and (family or type(model).__name__ == "OrderedModel"):
        refuse_separation(list(compress(names, never_falling(result, columns))))
        sparse = tuple(compress(names, sparse_without_refits(result, columns)))
    counts = _counts(model, family)
    nobs = counts.pop("nobs")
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
        is_robust=covariance is not None,
        sparse=sparse,
        unpredicted=_unpredicted(model),
        **counts,
    )
    own = dict(zip(estimated, estimates.tolist(), strict=True))
    return FittedModel(
        estimates={name: own.get(name) for name in names},
        cov=cov,
        nobs=nobs,
        df=_degrees_of_freedom(result),
        description=description,
        dependencies=mixes,
        terms=_terms(model, names),
        refittable=refits,
        refits_are_own=refits_are_own,
        is_poisson=family == "count" and (_is_plain(result) or kind == "ConditionalPoisson"),
        new_columns=_new_columns(model, names),
    )


def _check_supported(result: Any) -> None:
    if np.ndim(result.params) != 1:
        raise ImpregError(
            "The model has several equations. Give one's estimates to from_estimates."
        )
    if result.model.endog is None:
        raise ImpregError("The model's data have been removed. Fit it again, and keep them.")
    if getattr(result, "constraints", None) is not None:
        raise ImpregError(
            "The result is from fit_constrained, so its coefficients are not free to take a prior. "
            "Write the constraint into the formula, as in I(a + b) for a = b, and use fit."
        )
    if type(result).__name__.startswith("L1") or getattr(result, "regularized", False):
        raise ImpregError(
            "The result is from fit_regularized, whose penalty is already a prior. Use fit, and "
            "state the prior here."
        )


def _is_plain(result: Any) -> bool:
    """Tell whether the model is its family's likelihood, with no dispersion or penalty."""
    model = result.model
    return type(model) in (sm.Logit, sm.Probit, sm.Poisson, sm.PHReg) or (
        type(model) is sm.GLM
        and isinstance(model.family, _FAMILIES.Binomial | _FAMILIES.Poisson)
        and result.scale == 1
    )


def _informative_part(model: Any, columns: Floats) -> Floats:
    """Leave out rows of no weight, and what a Cox model's baseline hazards take up."""
    if isinstance(model, sm.PHReg):
        strata = np.zeros(len(columns)) if model.strata is None else np.asarray(model.strata)
        return collinearity.without_effects(columns, collinearity.dummies(strata[:, None]))
    return columns[_row_weights(model) > 0]


def _row_weights(model: Any) -> Floats:
    if isinstance(model, sm.GLM):
        return model.freq_weights * model.var_weights * model.n_trials
    return np.ones(len(model.endog)) * (model.weights if isinstance(model, sm.WLS) else 1)


def _estimates(
    result: Any, names: list[str], kept: Mask, mixes: Floats | None, refits: Refittable | None
) -> tuple[Floats, Floats]:
    """Return the kept columns' estimates and covariance.

    statsmodels shares an effect among collinear columns arbitrarily. A refit without the dropped
    ones undoes that, and so does gathering the shares. `refits` are of the model itself.
    """
    count = len(names)
    estimates = np.asarray(result.params)[:count]
    needs_refit = mixes is not None or not _has_usable_variances(result)
    if needs_refit and refits is not None and (best := best_refit(refits, {})):
        return estimates if mixes is None else best.coefficients, _symmetric(best.covariance)
    cov = _whole_covariance(result)[:count, :count]
    if mixes is None:
        return estimates, cov
    gathering = np.eye(count)[kept]
    gathering[:, ~kept] = mixes
    gathered = gathering @ cov @ gathering.T
    # Unless the model used a pseudo-inverse, vast variances cancel and leave only rounding error.
    if not (np.diag(gathered) > _LEAST_REMAINDER * (gathering**2 @ np.abs(np.diag(cov)))).all():
        raise ImpregError(
            f"{listing(compress(names, ~kept))} is collinear with other columns, so the model's "
            "covariance is only rounding error. Remove that, and fit the model again."
        )
    return gathering @ estimates, gathered


def _whole_covariance(result: Any) -> Floats:
    try:
        cov = np.asarray(result.cov_params())
    except (AttributeError, ValueError, NotImplementedError):
        cov = np.zeros(0)
    if cov.ndim != 2 or np.isnan(np.diag(cov)).all():
        raise ImpregError(
            "The result has no covariance, as after a penalised or variational fit, or one that "
            "did not converge. Look at its summary, and fit it again."
        )
    return _symmetric(cov)


def _symmetric(cov: Floats) -> Floats:
    return (cov + cov.T) / 2  # A numerical Hessian or its inverse is not quite so.


def _has_usable_variances(result: Any) -> bool:
    """Under separation the inverse of the model's Hessian may be missing, or rounding error."""
    try:
        variances = np.diag(_whole_covariance(result))
    except ImpregError:
        return False
    return bool(((variances > 0) & (variances < _VAST_VARIANCE)).all())


def _unpredicted(model: Any) -> str | None:
    kind = type(model).__name__
    if isinstance(model, sm.PHReg):
        return "a baseline hazard"
    if kind.startswith("Conditional"):
        return "an effect for each group"
    if kind.startswith("Truncated"):
        return "a truncation"
    if kind == "OrderedModel" or hasattr(model, "endog_orig"):
        return "cut points"
    return "an offset or exposure" if _has_offset(model) else None


def _formula_record(model: Any) -> Any:
    return getattr(model.data, "model_spec", None) or getattr(model.data, "design_info", None)


def _new_columns(model: Any, names: list[str]) -> Callable[[Any], Floats] | None:
    record = _formula_record(model)
    if not set(names) <= set(getattr(record, "column_names", ())):
        return None
    return partial(formula_columns, record, None, names)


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
        deaths = float(np.sum(model.status))
        return {"nobs": deaths, "events": deaths, "unit": "event"}
    if hasattr(model, "endog_orig"):  # It has made a binary row for each cut of an outcome.
        return {"nobs": len(model.endog_orig)}
    weights = _row_weights(model)
    rows = getattr(model, "freq_weights", np.ones(len(weights)))[weights > 0]
    events = whole_total(weights * model.endog) if family else None
    if family != "binomial":
        return {"nobs": round(rows.sum()), "events": events}
    trials = whole_total(weights)
    if trials is None:  # Weights that are not whole numbers are no repeats.
        trials = round(np.broadcast_to(model.n_trials, weights.shape)[weights > 0].sum())
        events = None
    unit = "observation" if trials == len(rows) else "trial"
    return {"nobs": trials, "events": events, "unit": unit}


def _covariance(result: Any, *, is_collinear: bool = False) -> str | None:
    if isinstance(result.model, sm.PHReg):
        if is_collinear:  # Its covariance is then rounding error, and cannot be compared.
            return None if result.model.groups is None else "clustered"
        # The model remembers only the groups of its latest fit, which may be another result's.
        own = np.linalg.inv(-result.model.hessian(result.params))
        return None if is_same_covariance(result.cov_params(), own) else "clustered"
    kind = getattr(result, "cov_type", "nonrobust")
    return None if kind == "nonrobust" else {"cluster": "clustered"}.get(kind, kind)


def _terms(model: Any, names: list[str]) -> list[str]:
    formula = _formula_record(model)
    labels: dict[str, str] = {}
    for term, place in getattr(formula, "term_slices", {}).items():
        label = term.name() if hasattr(term, "name") else str(term)
        labels |= dict.fromkeys(formula.column_names[place], label)
    return [labels.get(name, name) for name in names]
