"""Reading a linearmodels result, of a panel or with instruments."""

from typing import Any

import numpy as np

from impreg.arrays import Floats
from impreg.errors import ImpregError
from impreg.likelihood.models import collinearity
from impreg.likelihood.models.description import ModelDescription
from impreg.likelihood.models.summarising import FittedModel

_EFFECTS = ("entity", "time", "other")


def read_result(result: Any) -> FittedModel:
    model = result.model
    try:
        cov = result.cov.to_numpy()
    except np.linalg.LinAlgError:
        raise ImpregError(
            "The model's columns are collinear, so it has no covariance. Remove one, and fit the "
            "model again."
        ) from None
    columns = _labels(getattr(model, "dependent", None)) or [None]
    kind = str(getattr(result, "cov_type", None) or result._cov_type).lower()
    formula = getattr(model, "formula", None)
    is_robust = kind not in ("unadjusted", "homoskedastic")
    description = ModelDescription(
        name=f"linearmodels {type(model).__name__}",
        formula=formula if isinstance(formula, str) and formula else None,
        outcome=None if columns[0] is None else str(columns[0]),
        rows=int(result.nobs),
        covariance=kind if is_robust else None,
        is_robust=is_robust,
        unpredicted="absorbed effects" if _absorbs_effects(model) else None,
    )
    own = {str(name): value for name, value in result.params.items()}
    names, mixes = list(own), None
    if getattr(model, "_drop_absorbed", False):
        names, mixes = _with_dropped(model, names)
    is_debiased = getattr(result, "debiased", None) or getattr(result, "_debiased", False)
    return FittedModel(
        estimates={name: own.get(name) for name in names},
        cov=cov,
        nobs=result.nobs,
        df=result.df_resid if is_debiased else None,
        description=description,
        dependencies=mixes,
        terms=[name.partition("[")[0] if ":" not in name else name for name in names],
    )


def _absorbs_effects(model: Any) -> bool:
    has_effects = any(getattr(model, f"{kind}_effects", False) for kind in _EFFECTS)
    return has_effects or type(model).__name__ in ("AbsorbingLS", "FirstDifferenceOLS")


def _labels(data: Any) -> list[Any]:
    return [str(name) for name in getattr(data, "vars", None) or getattr(data, "cols", ())]


def _with_dropped(model: Any, estimated: list[str]) -> tuple[list[str], Floats | None]:
    """Name all the columns, and find what the dropped ones depend on beside the effects."""
    if type(model).__name__ != "AbsorbingLS":
        raise ImpregError(
            "With drop_absorbed, PanelOLS keeps no record of the collinear columns that it drops, "
            "so what the other coefficients mean may depend on the order of the terms. Remove the "
            "columns that it warned of, and fit the model again without that option."
        )
    names = _labels(model.exog)
    kept = np.isin(names, estimated)
    if kept.all():
        return names, None
    columns = collinearity.without_effects(model.exog.ndarray, model._regressors)
    return names, collinearity.dependencies(columns, kept, names)
