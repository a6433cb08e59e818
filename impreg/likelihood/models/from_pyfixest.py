"""Reading a pyfixest result. It offers much of what is needed only as private attributes."""

from collections.abc import Callable
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
from pyfixest.estimation.formula.factor_interaction import factor_interaction
from scipy import special

from impreg.arrays import Floats, Mask
from impreg.errors import ImpregError, listing
from impreg.likelihood.models import collinearity
from impreg.likelihood.models.description import ModelDescription, ratio_of
from impreg.likelihood.models.links import INVERSE_LINKS
from impreg.likelihood.models.new_columns import formula_columns
from impreg.likelihood.models.sparsity import lopsided
from impreg.likelihood.models.summarising import (
    FittedModel,
    longest_steps,
    refuse_separation,
    whole_total,
)

_VAST_ERROR = 100  # in the linear predictor
_FAMILIES = {
    "fepois": ("count", "log"),
    "feglm-logit": ("binomial", "logit"),
    "feglm-probit": ("binomial", "probit"),
}


def read_result(result: Any) -> FittedModel:
    if hasattr(result, "all_fitted_models"):
        raise ImpregError("The result holds several models. Choose one with its fetch_model.")
    own = {str(name): value for name, value in result.coef().items()}
    names = _all_names(result, list(own))
    mixes = None if len(names) == len(own) else _dependencies(result, names)
    family, link = _FAMILIES.get(result._method, (None, None))
    cov: Floats = np.asarray(result._vcov)
    sparse: tuple[str, ...] = ()
    events = None
    if link:
        refuse_separation(list(compress(own, _separated(result))))
        counted = _events(result)
        errors = longest_steps(counted, np.sqrt(np.abs(np.diag(cov))))
        sparse = tuple(compress(own, _sparse(result, link, errors)))
        events = counted if family == "count" else None  # A logit drops groups of all events too.
    covariance = None if result._vcov_type == "iid" else str(result._vcov_type_detail)
    if result._is_clustered:
        covariance = f"clustered by {' and '.join(result._clustervar)}"
    description = ModelDescription(
        name=f"pyfixest {result._method}",
        formula=result._fml,
        outcome=result._depvar,
        link=link,
        ratio=ratio_of(family, link),
        rows=int(result._N_rows),
        events=events,
        covariance=covariance,
        is_robust=covariance is not None,
        sparse=sparse,
        unpredicted=_unpredicted(result),
    )
    return FittedModel(
        estimates={name: own.get(name) for name in names},
        cov=cov,
        nobs=result._N,
        df=None if result._method.startswith(("fepois", "feglm")) else float(result._df_t),
        description=description,
        dependencies=mixes,
        terms=[_term(name) for name in names],
        is_poisson=family == "count",
        new_columns=_new_columns(result, names),
    )


def _term(name: str) -> str:
    return name.partition("[")[0] if ":" not in name else name


def _all_names(result: Any, estimated: list[str]) -> list[str]:
    """Put the columns that were dropped as collinear back in their places."""
    if not result._collin_vars:
        return estimated
    kept, dropped = iter(estimated), map(str, result._collin_vars)
    return [next(dropped if is_dropped else kept) for is_dropped in result._collin_index]


def _new_columns(result: Any, names: list[str]) -> Callable[[Any], Floats] | None:
    if any("::" in name for name in names):  # What i() recorded does not serve for new rows.
        return None
    return partial(formula_columns, result._model_spec.second_stage.rhs, result._context, names)


def _dependencies(result: Any, names: list[str]) -> Floats:
    """Make the columns again, since the model keeps none that it dropped."""
    formula = result._model_spec.second_stage.rhs.formula
    functions = {"i": factor_interaction, **result._context}
    has_data = hasattr(result, "_data")
    table = formula.get_model_matrix(result._data, context=functions) if has_data else {}
    if not set(names) <= set(table):
        raise ImpregError(
            f"The model dropped {listing(result._collin_vars)} as collinear, and has not kept the "
            "data that would show with what. Remove that, and fit the model again."
        )
    columns = table[names].to_numpy(dtype=float)
    if result._has_fixef:
        columns = collinearity.without_effects(columns, collinearity.dummies(result._fe))
    return collinearity.dependencies(columns, ~np.array(result._collin_index), names)


def _unpredicted(result: Any) -> str | None:
    if result._has_fixef:
        return "absorbed effects"
    return "an offset" if np.any(getattr(result, "_offset", None)) else None


def _columns(result: Any) -> Floats:
    """Return the columns without the absorbed effects, and without their working weights."""
    if not hasattr(result, "_X"):
        raise ImpregError(
            "The model has not kept its columns, so it cannot be checked for separation. Fit it "
            "again without lean=True."
        )
    return result._X / np.sqrt(np.reshape(result._irls_weights, (-1, 1)))


def _separated(result: Any) -> Mask:
    """Find the infinite estimates by their model-based errors, since a robust one can be small."""
    return np.sqrt(np.diag(result._bread)) * np.ptp(_columns(result), axis=0) > _VAST_ERROR


def _sparse(result: Any, link: str, errors: Floats) -> Mask:
    columns, means = _columns(result), result._Y_hat_response

    def fall(step: Floats) -> float:
        shift = columns @ step
        if link == "log":
            return float(result._irls_weights @ (np.expm1(shift) - shift))
        moved = np.clip(INVERSE_LINKS[link](result._Y_hat_link + shift), 1e-300, 1 - 1e-16)
        return float(np.sum(special.kl_div(means, moved) + special.kl_div(1 - means, 1 - moved)))

    return lopsided(columns, result._bread, errors, fall)


def _events(result: Any) -> float | None:
    """Count the events of all the rows, also of those that the model dropped as separated."""
    counts = result._Y_untransformed.iloc[:, 0]
    if result._weights_df is not None:
        counts = (counts * result._weights_df.iloc[:, 0]).dropna()
    return whole_total(counts.to_numpy())
