"""Refusing a prior on something that the data cannot tell apart from something else."""

from collections.abc import Sequence

import numpy as np

from impreg.arguments import correlation
from impreg.arrays import Floats
from impreg.errors import ImpregError, listing
from impreg.likelihood.given_estimates import arbitrary_estimates
from impreg.likelihood.robust_support import check_supported
from impreg.likelihood.summary import DataSummary
from impreg.priors.placement import PlacedPrior


def check_identified(placed: Sequence[PlacedPrior], data: DataSummary) -> None:
    if data.coefficients.aliased:
        _refuse_collinear([place for each in placed for place, _ in each.weights], data)
    if any(each.place is None for each in placed):
        _refuse_dependent(placed, weight_matrix(placed, data))
    if data.provenance.is_robust:
        check_supported(data, weight_matrix(placed, data))
    elif data.residuals is None:
        _refuse_singular(weight_matrix(placed, data), data)


def weight_matrix(placed: Sequence[PlacedPrior], data: DataSummary) -> Floats:
    """Return the weights on the estimable coefficients, with a row for each part of the prior."""
    rows = np.zeros((len(placed), len(data.estimates.coefficients)))
    for row, each in zip(rows, placed, strict=True):
        for place, weight in each.weights:
            row[data.coefficients.positions[place]] = weight
    return rows


def _refuse_dependent(placed: Sequence[PlacedPrior], rows: Floats) -> None:
    """Independent priors on a, b and a − b would contradict each other."""
    scaled = rows / np.maximum(np.abs(rows).max(axis=0), 1e-300)
    scaled /= np.linalg.norm(scaled, axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(scaled @ scaled.T)
    if values[0] < 1e-13 * len(rows):
        shares = zip(placed, vectors[:, 0], strict=True)
        involved = [each.name for each, share in shares if abs(share) > 1e-6]
        raise ImpregError(
            f"The prior names {listing(involved)}, but one of these follows from the others, so "
            "they cannot each have a prior of their own. Leave one out."
        )


def _refuse_collinear(bounded: list[int], data: DataSummary) -> None:
    estimable, names = data.estimates.estimable, data.names
    mixes = data.estimates.dependencies.T
    for aliased, mix in zip(np.flatnonzero(~estimable), mixes, strict=True):
        group = [*np.flatnonzero(estimable)[mix != 0], aliased]
        for place in sorted(set(group) & set(bounded)):
            if len(group) == 1 and data.provenance.absorbed:
                raise ImpregError(
                    f'"{names[place]}" has a prior, but it is collinear with the absorbed effects '
                    f"({listing(each.name for each in data.provenance.absorbed)}), which leave it "
                    "no variation. Take it out of the prior, or absorb less."
                )
            if len(group) == 1:
                raise ImpregError(
                    f'"{names[place]}" has a prior but no estimate: the data say nothing about it. '
                    "Take it out of the prior."
                )
            columns = listing(names[each] for each in group)
            if data.provenance.absorbed:
                columns += ", after the absorbed effects,"
            raise ImpregError(
                f'"{names[place]}" has a prior, but the columns {columns} '
                "are collinear, so its meaning would depend on the order of the terms. "
                "Remove one of them from the model."
            )


def _refuse_singular(rows: Floats, data: DataSummary) -> None:
    arbitrary = arbitrary_estimates(data.estimates)
    if rows[:, arbitrary].any():
        names = data.estimable_names[arbitrary]
        raise ImpregError(
            f"The columns {listing(names)} look collinear: cov is singular on them, and their "
            "estimates are one choice among many. Remove one, and fit that model again."
        )
    bounded_root = rows @ data.estimates.root
    if np.linalg.eigvalsh(correlation(bounded_root @ bounded_root.T))[0] < 1e-12:
        raise ImpregError(
            "cov is singular on the coefficients that have a prior, as it is with more of them "
            "than clusters. Put the prior on fewer."
        )
