"""The tables of a fit, as plain arrays: a row for each coefficient, or one for a combination."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from impreg.arguments import fraction
from impreg.arrays import Columns, Floats, Mask, scattered
from impreg.errors import listing, warn
from impreg.inference.contrasts import Contrasts
from impreg.inference.core import Inference, Threshold, What
from impreg.inference.overturning import contamination, sceptic_n0
from impreg.inference.ratios import with_ratios
from impreg.inference.rough_posteriors import warn_if_rough
from impreg.inference.walter import check_walters_model
from impreg.posterior import conflict
from impreg.posterior.conjugate.canonical import canonical_ranges
from impreg.posterior.prior_box import Quantities
from impreg.posterior.summaries import PriorRanges, summarise
from impreg.priors.identification import weight_matrix


class JointConflict(NamedTuple):
    """A test of all the bounded coefficients against their priors. It can also be read by key.

    Attributes
    ----------
    p_weakest, p_strongest
        The estimates' p-values under the weakest and the strongest prior with the nearest means.
    conflict
        "none"; "partial" if only the strongest conflicts; or "full" if even the weakest does.
    """

    p_weakest: float
    p_strongest: float
    conflict: str

    def keys(self) -> tuple[str, ...]:
        return self._fields

    def __getitem__(self, key: Any) -> Any:
        return self._asdict()[key] if isinstance(key, str) else tuple(self)[key]


def summary(inference: Inference, level: float, threshold: Threshold) -> Columns:
    level, thresholds = fraction(level, "level"), inference.thresholds(threshold)
    errors = inference.noise.sigma * inference.data.estimates.unit_errors
    columns = _where_bounded(inference, _posterior, errors, level, thresholds)
    columns |= {"ls": inference.coefficients.estimate.copy(), "ls_se": errors}
    labels = _on_bounded(inference, {"conflict": conflicts(inference, level)["conflict"]})
    labelled = {"conflict": labels["conflict"][: len(inference.data.names)]}
    return with_ratios(inference.data, inference.on_all_columns(columns) | labelled)


def prior_summary(inference: Inference, level: float, threshold: Threshold) -> Columns:
    every_coefficient = np.eye(len(inference.data.estimates.coefficients))
    ranges = PriorRanges.of(inference.priors, every_coefficient)
    columns = ranges.summarise(fraction(level, "level"), inference.thresholds(threshold))
    return inference.on_all_columns(columns)


def prior_sensitivity(inference: Inference, level: float, threshold: Threshold) -> Columns:
    """Its rows are named by `sensitivity_names`."""
    level, thresholds = fraction(level, "level"), inference.thresholds(threshold)
    errors = inference.noise.sigma * inference.data.estimates.unit_errors
    tipping = _where_bounded(inference, _tipping, errors, level, thresholds)
    parts = [inference.on_all_columns(tipping)]
    for key in inference.bounded_combinations:
        parts.append(_tipping(*_about(inference, key, level, threshold)))
    columns = {name: np.concatenate([part[name] for part in parts]) for name in tipping}
    shares = _on_bounded(inference, {"contamination": contamination(inference, level, threshold)})
    return _on_bounded(inference, conflicts(inference, level)) | columns | shares


def prior_sensitivity_of(
    inference: Inference, quantities: Sequence[What], level: float, thresholds: Floats
) -> Columns:
    """Give the columns of `prior_sensitivity` for a few quantities, and search for no others."""
    coefficients = inference.data.coefficients
    weights = np.vstack([coefficients.combination(what) for what in quantities])
    asked = inference.priors.box.quantities(weights)._replace(weights=weights)
    errors = inference.noise.sigma * inference.data.estimates.of_combinations(weights)[1]
    keys = {each.weights: number for number, each in enumerate(inference.placed)}
    numbers = [keys.get(tuple(sorted(coefficients.weights(what).items()))) for what in quantities]
    rows = [row for row, number in enumerate(numbers) if number is not None]
    bounded = [number for number in numbers if number is not None]
    of_keys = conflicts(inference, level)
    # A share is defined only where there is one key, so any key's threshold will do.
    shares = contamination(inference, level, thresholds[rows[0]]) if rows else np.zeros(0)
    of_keys["contamination"] = shares
    columns = {name: scattered(each[bounded], rows, len(weights)) for name, each in of_keys.items()}
    return columns | _tipping(inference, asked, errors, level, thresholds)


def sensitivity_names(inference: Inference) -> tuple[str, ...]:
    """Name every coefficient, and then each combination that has a prior."""
    return inference.data.names + inference.bounded_combinations


def joint_conflict(inference: Inference, level: float) -> JointConflict:
    level = fraction(level, "level")
    weakest, strongest = conflict.joint_conflict_p(inference.priors, inference.noise)
    return JointConflict(weakest, strongest, conflict.conflict_label(weakest, strongest, level))


def lincom(inference: Inference, what: What, level: float, threshold: Threshold) -> Columns:
    asked = _about(inference, what, level, threshold)
    return with_ratios(inference.data, _posterior(*asked) | _tipping(*asked))


def prior_lincom(inference: Inference, what: What, level: float, threshold: Threshold) -> Columns:
    ranges = PriorRanges.of(inference.priors, inference.data.coefficients.combination(what))
    level, thresholds = (
        fraction(level, "level"),
        np.array([inference.threshold_of(what, threshold)]),
    )
    return ranges.summarise(level, thresholds)


def lincoms(
    inference: Inference, contrasts: Contrasts, level: float, threshold: Threshold
) -> Columns:
    """Bound all the combinations in one pass. One that has no estimate gets an empty row."""
    contrasts = _with_posteriors(inference, contrasts)
    asked = _about_rows(
        inference, contrasts.weights, level, contrasts.thresholds(inference, threshold)
    )
    columns = with_ratios(inference.data, _posterior(*asked) | _tipping(*asked))
    return _on_all_labels(contrasts, columns)


def prior_lincoms(
    inference: Inference, contrasts: Contrasts, level: float, threshold: Threshold
) -> Columns:
    ranges = PriorRanges.of(inference.priors, contrasts.weights)
    columns = ranges.summarise(fraction(level, "level"), contrasts.thresholds(inference, threshold))
    return _on_all_labels(contrasts, dict(columns))


def posterior_rows(
    inference: Inference, weights: Floats, level: float, thresholds: Floats
) -> Columns:
    """Give the summary of rows of weights, without the tipping points of `lincoms`."""
    degrees = conflicts(inference, level)["conflict"].tolist()
    bounded = weight_matrix(inference.placed, inference.data)
    labels = np.full(len(weights), None, dtype=object)
    for own, degree in zip(bounded, degrees, strict=True):
        labels[_are_multiples(weights, own)] = degree
    return _posterior(*_about_rows(inference, weights, level, thresholds)) | {"conflict": labels}


def canonical(inference: Inference) -> Columns:
    check_walters_model(inference, "canonical")
    y0, y1 = canonical_ranges(inference.priors, inference.data.nobs, inference.noise.sigma)
    columns = {"y0_lower": y0[0], "y0_upper": y0[1], "y1_lower": y1[0], "y1_upper": y1[1]}
    return inference.on_all_columns(columns)


def _where_bounded(
    inference: Inference,
    describe: Callable[[Inference, Quantities, Floats, float, Floats], Columns],
    errors: Floats,
    level: float,
    thresholds: Floats,
) -> Columns:
    """Describe each estimable coefficient, with an empty row for one that has no posterior."""
    quantities = inference.coefficients
    if not inference.data.profiles:
        return describe(inference, quantities, errors, level, thresholds)
    identity = np.eye(len(errors))
    rows = np.flatnonzero(~inference.is_unbounded(identity))
    quantities = quantities.take(rows)._replace(weights=identity[rows])
    columns = describe(inference, quantities, errors[rows], level, thresholds[rows])
    return {name: scattered(values, rows.tolist(), len(errors)) for name, values in columns.items()}


def _about(
    inference: Inference, what: What, level: float, threshold: Threshold
) -> tuple[Inference, Quantities, Floats, float, Floats]:
    """Return the arguments with which `_posterior` and `_tipping` describe one combination."""
    combination = inference.data.coefficients.combination(what)
    thresholds = np.array([inference.threshold_of(what, threshold)])
    return _about_rows(inference, combination, level, thresholds)


def _about_rows(
    inference: Inference, weights: Floats, level: float, thresholds: Floats
) -> tuple[Inference, Quantities, Floats, float, Floats]:
    quantities = inference.quantities(weights)._replace(weights=weights)
    warn_if_rough(inference, weights)
    errors = inference.noise.sigma * inference.data.estimates.of_combinations(weights)[1]
    return inference, quantities, errors, fraction(level, "level"), thresholds


def _with_posteriors(inference: Inference, contrasts: Contrasts) -> Contrasts:
    """Set aside the rows that separation leaves free. If that is all of them, asking refuses."""
    is_free = inference.is_unbounded(contrasts.weights)
    if is_free.all() or not is_free.any():
        return contrasts
    places = np.flatnonzero(contrasts.estimable)[is_free]
    warn(
        f"No result for {listing([contrasts.labels[place] for place in places])}: such a row rests "
        "on a coefficient that has no finite estimate, and no prior."
    )
    estimable = contrasts.estimable.copy()
    estimable[places] = False
    return Contrasts(contrasts.labels, estimable, contrasts.weights[~is_free])


def _on_all_labels(contrasts: Contrasts, columns: Columns) -> Columns:
    count = len(contrasts.labels)
    return {name: scattered(each, contrasts.estimable, count) for name, each in columns.items()}


def _are_multiples(rows: Floats, weights: Floats) -> Mask:
    """Tell which rows are the given combination, perhaps with another sign or in other units."""
    largest = np.abs(weights).argmax()
    rescaled = np.outer(rows[:, largest] / weights[largest], weights)
    return np.isclose(rows, rescaled, rtol=1e-9, atol=0).all(axis=1)


def _posterior(
    inference: Inference, quantities: Quantities, errors: Floats, level: float, thresholds: Floats
) -> Columns:
    bounds = summarise(inference.priors.posteriors(quantities), level, thresholds)
    return {"ls": quantities.estimate.copy(), "ls_se": errors, **bounds}


def _tipping(
    inference: Inference, quantities: Quantities, errors: Floats, level: float, thresholds: Floats
) -> Columns:
    return {
        "sceptic_n0": sceptic_n0(
            inference, quantities.weights, errors, level, thresholds, quantities.estimate
        ),
        "tipping_n0": inference.priors.tipping_n0(quantities, level, thresholds),
    }


def conflicts(inference: Inference, level: float) -> Columns:
    weakest, strongest = conflict.conflict_p(inference.priors, inference.noise)
    pairs = zip(weakest, strongest, strict=True)
    return {
        "conflict_distance": conflict.conflict_distance(inference.priors.box),
        "conflict_p_weakest": weakest,
        "conflict_p_strongest": strongest,
        "conflict": np.array([conflict.conflict_label(*pair, level) for pair in pairs]),
    }


def _on_bounded(inference: Inference, columns: Columns) -> Columns:
    """Spread the rows of what has a prior over those of `sensitivity_names`."""
    extra = itertools.count(len(inference.data.names))
    places = [next(extra) if each.place is None else each.place for each in inference.placed]
    size = next(extra)
    return {name: scattered(values, places, size) for name, values in columns.items()}
