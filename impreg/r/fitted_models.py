"""A fitted model, as r_bridge/R/fitted_model.R exports it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import msgspec
import numpy as np

from impreg.arrays import Floats
from impreg.design.recipe import Recipe
from impreg.design.structure import Design
from impreg.likelihood.models import collinearity
from impreg.likelihood.models.description import ModelDescription, ratio_of
from impreg.likelihood.models.profiling import Refit, Refittable, Refitter, checked_refit
from impreg.likelihood.models.summarising import FittedModel


def exported_model(parts: Mapping[str, Any]) -> FittedModel:
    about = dict(parts["about"])
    ratio = ratio_of(about.pop("family", None), about.get("link"))
    dependencies = refittable = own_df = None
    if parts.get("collinear") is not None:
        collinear = parts["collinear"]
        columns = collinearity.without_rounding(collinear["remainders"], collinear["columns"])
        kept = np.array(collinear["kept"], dtype=bool)
        dependencies = collinearity.dependencies(columns, kept, list(parts["estimates"]))
    if parts.get("holding") is not None:
        holding = partial(_holding, parts["holding"])
        refittable = Refittable(tuple(parts["refitted"]), np.array(parts["columns"]), holding)
    if parts.get("coefficient_df") is not None:
        own_df = np.array(parts["coefficient_df"], dtype=float)
    return FittedModel(
        estimates=parts["estimates"],
        cov=parts["cov"],
        nobs=parts["nobs"],
        df=parts.get("df"),
        description=ModelDescription(**about, ratio=ratio),
        dependencies=dependencies,
        terms=parts.get("terms"),
        levels=parts.get("levels") or {},
        coefficient_df=own_df,
        refittable=refittable,
        refits_are_own=parts["refits_are_own"],
        is_poisson=parts["is_poisson"],
        coding=msgspec.convert(parts.get("coding"), tuple[Design, Recipe] | None),
    )


def _holding(prepare: Callable[..., Any], free: Floats, held: Floats) -> Refitter:
    """R gives each refit as one vector: the likelihood, its slope, estimates and covariance."""
    refit_in_r, count = prepare(free, held), free.shape[1]

    def refit(value: float, start: Floats | None) -> Refit | None:
        found = refit_in_r(float(value), start)
        if found is None:
            return None
        return checked_refit(found[0], found[1], found[2 : 2 + count], found[2 + count :])

    return refit
