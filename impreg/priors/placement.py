"""Laying a prior, stated by name, on a model's coefficients."""

from collections.abc import Mapping

import numpy as np

from impreg.arguments import Range, correlation
from impreg.arrays import Integers
from impreg.errors import ImpregError, listing, shown
from impreg.likelihood.coefficients import Coefficients
from impreg.likelihood.given_estimates import arbitrary_estimates
from impreg.likelihood.summary import DataSummary
from impreg.priors.prior import Prior


def checked_prior(prior: object) -> Prior:
    if not isinstance(prior, Prior):
        raise ImpregError(
            f'prior must be a Prior, such as Prior(mean={{"x": (1, 2)}}, sd={{"x": 1}}); '
            f"got {shown(prior)}."
        )
    return prior


def prior_by_place(
    prior: Prior, coefficients: Coefficients
) -> tuple[dict[int, Range], dict[int, Range]]:
    """Return the means and sds by column, in the order of `mean`. It needs no rows."""
    for key, ends in prior.mean.items():
        if coefficients.is_basis_term(key) and ends != (0, 0):
            columns = [coefficients.names[place] for place in coefficients.places(key)]
            raise ImpregError(
                f'The columns of "{key}" are a polynomial or spline basis, so the only mean that '
                f"they can share is 0. Give 0, or name each column: {listing(columns)}."
            )
    means = _by_place(prior.mean, "mean", coefficients)
    sds = _by_place(prior.sd or {}, "sd", coefficients)
    if prior.sd is not None:
        for has, lacks, places in (
            ("a mean", "sd", means.keys() - sds),
            ("an sd", "mean", sds.keys() - means),
        ):
            if places:
                names = listing(coefficients.names[place] for place in sorted(places))
                raise ImpregError(f"The prior has {has} but no {lacks} for {names}.")
    if prior.precision is not None and len(prior.precision) != len(means):
        raise ImpregError(
            f"precision has {len(prior.precision)} rows, but mean bounds {len(means)} coefficients."
        )
    return means, sds


def check_estimable(places: list[int], data: DataSummary) -> None:
    """Refuse a prior on coefficients that the data cannot tell apart from others."""
    if data.coefficients.aliased:
        _refuse_collinear(places, data)
    if data.residuals is None:
        _refuse_singular(data.coefficients.positions[places], data)


def _by_place(
    stated: Mapping[str, Range], argument: str, coefficients: Coefficients
) -> dict[int, Range]:
    ranges: dict[int, Range] = {}
    for key, ends in stated.items():
        for place in coefficients.places(key):
            if place in ranges:
                raise ImpregError(
                    f'{argument} gives "{coefficients.names[place]}" twice: by its own name and '
                    "through its term. Keep one."
                )
            ranges[place] = ends
    return ranges


def _refuse_collinear(bounded: list[int], data: DataSummary) -> None:
    estimable, names = data.estimates.estimable, data.names
    mixes = data.estimates.dependencies.T
    for aliased, mix in zip(np.flatnonzero(~estimable), mixes, strict=True):
        group = [*np.flatnonzero(estimable)[mix != 0], aliased]
        for place in sorted(set(group) & set(bounded)):
            if len(group) == 1:
                raise ImpregError(
                    f'"{names[place]}" has a prior but no estimate: the data say nothing about it. '
                    "Take it out of the prior."
                )
            columns = listing(names[each] for each in group)
            raise ImpregError(
                f'"{names[place]}" has a prior, but the columns {columns} '
                "are collinear, so its meaning would depend on the order of the terms. "
                "Remove one of them from the model."
            )


def _refuse_singular(bounded: Integers, data: DataSummary) -> None:
    arbitrary = arbitrary_estimates(data.estimates)
    if arbitrary[bounded].any():
        names = np.array(data.names)[data.estimates.estimable][arbitrary]
        raise ImpregError(
            f"The columns {listing(names)} look collinear: cov is singular on them, and their "
            "estimates are one choice among many. Remove one, and fit that model again."
        )
    bounded_root = data.estimates.root[bounded]
    if np.linalg.eigvalsh(correlation(bounded_root @ bounded_root.T))[0] < 1e-12:
        raise ImpregError(
            "cov is singular on the coefficients that have a prior, as it is with more of them "
            "than clusters. Put the prior on fewer."
        )
