"""From a model that another package has fitted to a data summary."""

import dataclasses
import itertools
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
import numpy as np

from impreg.arguments import correlation
from impreg.arrays import Floats
from impreg.design.recipe import Recipe
from impreg.design.structure import (
    INTERCEPT,
    Design,
    FactorVariable,
    NumericVariable,
    Part,
    Term,
    Variable,
)
from impreg.errors import ImpregError, listing
from impreg.likelihood.given_estimates import summarise_estimates
from impreg.likelihood.models.description import ModelDescription
from impreg.likelihood.models.profiling import Profiler, Refit, Refittable
from impreg.likelihood.provenance import Provenance
from impreg.likelihood.summary import DataSummary

# Every coefficient of a model this small gets a whole profile, so that any prior can follow.
_SMALL_COLUMNS, _SMALL_WORK = 20, 5e6  # the work is rows times columns cubed
GIVEN_COVARIANCE = "given by the user"
INTERCEPTS = (INTERCEPT, "Intercept", "const")
_BASIS = re.compile(r"\b(poly|ns|bs|cr|cc|rcs)\(")

# Gives the weights of each quantity that has a prior, with its range of means.
Wanted = Callable[[DataSummary], list[tuple[Floats, Floats]]]


@dataclass(frozen=True, eq=False)
class FittedModel:
    """An adapter gathers this from a model. A missing estimate marks an aliased column."""

    estimates: Mapping[str, Any]
    cov: Any
    nobs: object
    df: object
    description: ModelDescription
    dependencies: Floats | None = None
    terms: Sequence[str] | None = None  # the term of each column
    levels: Mapping[str, Sequence[str]] = field(default_factory=dict)  # of each factor
    coefficient_df: Floats | None = None  # where the model gives each estimable one its own
    refittable: Refittable | None = None
    # If not, the refits are of a simpler model, and can only show that events are too few.
    refits_are_own: bool = False
    is_poisson: bool = False
    # These code new rows, if the model's formula can: a design and recipe from R, or a function.
    coding: tuple[Design, Recipe] | None = None
    new_columns: Callable[[Any], Floats] | None = None


def summarise_model(model: FittedModel, wanted: Wanted) -> DataSummary:
    model = _counting_events(model)
    data = summarise_estimates(model.estimates, model.cov, model.nobs, model.df, model.dependencies)
    design, recipe = model.coding or (_design(model, data.names), None)
    data = dataclasses.replace(
        data,
        design=design,
        recipe=recipe,
        new_columns=model.new_columns,
        provenance=Provenance("estimates", model=model.description),
        coefficient_df=model.coefficient_df,
    )
    if model.refittable is None:
        return data
    names, estimates = model.refittable.names, data.estimates
    estimated = list(itertools.compress(data.names, estimates.estimable))
    best = best_refit(model.refittable, dict(zip(estimated, estimates.coefficients, strict=True)))
    if best is None and model.refits_are_own:
        raise ImpregError(
            "The model could not be fitted again, so its likelihood cannot be followed. Check that "
            "it converged, and that no column is collinear with others."
        )
    if best is None:
        return data
    profiler = Profiler(model.refittable, best)
    errors = dict(
        zip(estimated, longest_steps(model.description.events, estimates.unit_errors), strict=True)
    )
    separated = [name for name in itertools.compress(names, profiler.separated) if name in errors]
    if model.refits_are_own and data.df == math.inf:
        _check_maximum(data, best, profiler)
        data = _described(data, separated=tuple(separated), has_likelihood=True)
        traced = (
            profiler.profile(weights, covered, is_whole=is_whole)
            for weights, covered, is_whole in _plan(wanted(data), *model.refittable.columns.shape)
        )
        data = dataclasses.replace(data, profiles=tuple(filter(None, traced)))
        for name, weights in zip(estimated, np.eye(len(estimated)), strict=True):
            if data.profile_of(weights):
                del errors[name]
    else:
        refuse_separation(separated)
    is_sparse = profiler.sparse(np.array([errors.get(name, 0) for name in names]))
    return _described(data, sparse=tuple(itertools.compress(names, is_sparse)))


def best_refit(model: Refittable, estimates: Mapping[str, float]) -> Refit | None:
    """Refit with nothing held: afresh, or else from the model's own estimates."""
    refit = model.holding(model.columns, np.zeros(len(model.columns)))
    start = np.array([estimates.get(name, 0) for name in model.names], dtype=float)
    return refit(0.0, None) or refit(0.0, start)


def _counting_events(model: FittedModel) -> FittedModel:
    """Count a Poisson model's events. Its rows can be merged or split, and it stays the same."""
    events = model.description.events
    if not (model.is_poisson and events and model.description.covariance is None):
        return model
    description = msgspec.structs.replace(model.description, unit="event")
    return dataclasses.replace(model, nobs=events, description=description)


def _described(data: DataSummary, **changes: Any) -> DataSummary:
    assert data.provenance.model is not None
    description = msgspec.structs.replace(data.provenance.model, **changes)
    return dataclasses.replace(data, provenance=Provenance("estimates", model=description))


def _check_maximum(data: DataSummary, best: Refit, profiler: Profiler) -> None:
    gaps = np.abs(best.coefficients - data.estimates.coefficients)
    if (gaps > 0.02 * np.sqrt(np.abs(np.diag(best.covariance))))[~profiler.separated].any():
        raise ImpregError(
            "The model's estimates are not those of maximum likelihood. Fit it again until it "
            "converges, or give its estimates to from_estimates."
        )


def longest_steps(events: float | None, errors: Floats) -> Floats:
    """Say how far to step in the check for sparse coefficients, at most.

    An outcome that is not a count may be far more precise than a count of its size, so there the
    model's own errors are the limit. Among counts, a small error is itself a sign of few events.
    """
    return errors if events is None else np.full(len(errors), np.inf)


def whole_total(values: Floats) -> float | None:
    """Add up counts, or return None if they are not whole numbers, and so count nothing."""
    rounded = np.round(values)
    return float(rounded.sum()) if np.allclose(values, rounded, rtol=1e-9, atol=1e-12) else None


def is_same_covariance(given: Any, own: Floats) -> bool:
    """Tell whether a covariance that the user gave is the model's own after all."""
    try:
        matrix = np.asarray(given, dtype=float)
    except (TypeError, ValueError):
        return False
    if matrix.shape != own.shape or not np.allclose(np.diag(matrix), np.diag(own), 1e-6, 0):
        return False
    return np.allclose(correlation(matrix), correlation(own), atol=1e-6)


def _plan(
    bounded: list[tuple[Floats, Floats]], rows: int, count: int
) -> list[tuple[Floats, Floats, bool]]:
    """List the quantities to profile, the values to cover, and whether to trace each whole."""
    is_small = count <= _SMALL_COLUMNS and rows * count**3 <= _SMALL_WORK
    plan = [
        (weights, np.append(means, 0), is_small or len(bounded) == 1) for weights, means in bounded
    ]
    if is_small or not bounded:
        for weights in np.eye(count):
            if not any(np.array_equal(weights, other) for other, _ in bounded):
                plan.append((weights, np.zeros(1), is_small))
    return plan


def refuse_separation(separated: Sequence[str]) -> None:
    if separated:
        raise ImpregError(
            f"The data give {listing(separated)} no finite estimate (separation), as when a group "
            "has no events, so the normal approximation that this model or covariance needs would "
            "be wrong. Fit a plain logistic, Poisson or Cox model, leave its covariance and df as "
            "they are, and put a prior by sd on one coefficient."
        )


def _design(model: FittedModel, names: Sequence[str]) -> Design:
    """Group the columns into the model's terms, so that a term can be a key."""
    intercept = names[0] if names[0] in INTERCEPTS else None
    labels = list(model.terms or names)
    columns = list(zip(labels, names, strict=True))[intercept is not None :]
    interacting = {part for label in labels if ":" in label for part in label.split(":")}
    variables: list[Variable] = []
    terms = []
    for label, run in itertools.groupby(columns, key=lambda column: column[0]):
        own, levels = tuple(name for _, name in run), tuple(model.levels.get(label, ()))
        terms.append(Term(label, (Part(len(variables)),)))
        if label not in interacting and own == tuple(label + level for level in levels[1:]):
            variables.append(FactorVariable(label, levels))
        else:
            is_basis = bool(_BASIS.search(label)) or own[0].endswith((".L", ".Linear"))
            variables.append(NumericVariable("", own, is_basis))
    return Design(model.description.outcome or "z", intercept, tuple(variables), tuple(terms))
