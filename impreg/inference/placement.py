"""Laying a prior, stated by name, on a model's coefficients."""

from collections.abc import Mapping

import numpy as np

from impreg.arrays import Integers
from impreg.errors import ImpregError, listing, shown
from impreg.inference.arguments import Range, correlation
from impreg.inference.coefficients import Coefficients
from impreg.inference.estimates import arbitrary_estimates
from impreg.inference.evidence import Evidence
from impreg.inference.prior import Prior
from impreg.inference.sigma import InverseGamma, Sigma
from impreg.limits import MAX_INVERSE_GAMMA_RANGES, MAX_MAGNITUDE
from impreg.posterior.model import PriorSet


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
    """The means and sds by column, in the order of `mean`. It needs no rows."""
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


def place_prior(
    prior: Prior, evidence: Evidence, sigma: Sigma, sigma_hat: float
) -> tuple[tuple[str, ...], PriorSet]:
    """The bounded coefficients' names, and the set of priors as arrays."""
    coefficients, least_squares = evidence.coefficients, evidence.least_squares
    means, sds = prior_by_place(prior, coefficients)
    places = list(means)
    if coefficients.aliased:
        _refuse_collinear(places, evidence)
    bounded = coefficients.positions[places]
    if evidence.is_from_estimates:
        _check_for_estimates(prior, evidence, bounded)
    n0: tuple[float, float] | None = prior.n0
    precision = prior.precision
    if n0 is None:
        narrowest = np.array([sds[place].lower for place in places])
        errors = sigma_hat * least_squares.unit_errors[bounded]
        ratios = errors / narrowest
        if not 1 / MAX_MAGNITUDE < ratios.min() <= ratios.max() < MAX_MAGNITUDE:
            raise ImpregError(
                "sd is out of all proportion to the standard errors. Check its units."
            )
        strongest = least_squares.rows * float(ratios @ ratios) / len(places)
        first = sds[places[0]]
        n0 = strongest * (first.lower / first.upper) ** 2, strongest
        precision = np.diag((sigma_hat / narrowest) ** 2 / strongest)
    lower, upper = np.array(list(means.values())).T
    if isinstance(sigma, InverseGamma):
        _check_for_inverse_gamma(prior, n0[0], int(np.count_nonzero(lower < upper)))
    names = tuple(coefficients.names[place] for place in places)
    return names, PriorSet(bounded, lower, upper, n0, precision)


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


def _refuse_collinear(bounded: list[int], evidence: Evidence) -> None:
    estimable, names = evidence.least_squares.estimable, evidence.names
    mixes = evidence.least_squares.dependencies.T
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


def _check_for_estimates(prior: Prior, evidence: Evidence, bounded: Integers) -> None:
    if prior.precision is not None:
        raise ImpregError("precision is relative to σ, which estimates do not give. Use sd or n0.")
    arbitrary = arbitrary_estimates(evidence.least_squares)
    if arbitrary[bounded].any():
        names = np.array(evidence.names)[evidence.least_squares.estimable][arbitrary]
        raise ImpregError(
            f"The columns {listing(names)} look collinear: cov is singular on them, and their "
            "estimates are one choice among many. Remove one, and fit that model again."
        )
    bounded_root = evidence.least_squares.root[bounded]
    if np.linalg.eigvalsh(correlation(bounded_root @ bounded_root.T))[0] < 1e-12:
        raise ImpregError(
            "cov is singular on the coefficients that have a prior, as it is with more of them "
            "than clusters. Put the prior on fewer."
        )


def _check_for_inverse_gamma(prior: Prior, weakest: float, ranged: int) -> None:
    if prior.sd is not None:
        problem = "does not combine with sd, which is not relative to σ. Use n0"
    elif not weakest:
        problem = "needs n0 above 0. Raise its lower bound"
    elif ranged > MAX_INVERSE_GAMMA_RANGES:
        problem = (
            f"allows a range of means for at most {MAX_INVERSE_GAMMA_RANGES} coefficients, and "
            f"this prior has {ranged}. Fix some of the means"
        )
    else:
        return
    raise ImpregError(
        f"An inverse gamma on σ² {problem}, or leave sigma out: the default has no such limit."
    )
