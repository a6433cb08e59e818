"""Laying a prior, stated by name, on a model's coefficients. It needs no rows."""

from collections.abc import Mapping
from typing import NamedTuple

from impreg.arguments import Range
from impreg.errors import ImpregError, listing, shown
from impreg.likelihood.coefficients import Coefficients
from impreg.priors.prior import Prior

EVERY_OTHER = "."

# The weight on the column at each of some places. One coefficient is ((place, 1.0),).
Weights = tuple[tuple[int, float], ...]


class PlacedPrior(NamedTuple):
    """The prior on one coefficient or combination. One that is stated by `n0` has no `sd`."""

    name: str
    weights: Weights
    mean: Range
    sd: Range | None

    @property
    def place(self) -> int | None:
        """The coefficient's place among the columns, or None for a combination."""
        return _only_place(self.weights)


def checked_prior(prior: object) -> Prior | None:
    if not isinstance(prior, Prior | None):
        raise ImpregError(
            f'prior must be a Prior, such as Prior(mean={{"x": (1, 2)}}, sd={{"x": 1}}); '
            f"got {shown(prior)}."
        )
    return prior


def place_prior(prior: Prior, coefficients: Coefficients) -> list[PlacedPrior]:
    """Spell out the prior's keys, in the order of `mean`."""
    means = _by_weights(prior.mean, "mean", coefficients)
    _check_basis_means(prior.mean, means, coefficients)
    if not means:
        raise ImpregError('The key "." leaves out the intercept, and the model has nothing else.')
    if prior.precision is not None and len(prior.precision) != len(means):
        raise ImpregError(
            f"precision has {len(prior.precision)} rows, but mean bounds {len(means)} coefficients."
        )
    if prior.sd is None:
        return [PlacedPrior(name, weights, mean, None) for weights, (name, mean) in means.items()]
    sds = _by_weights(prior.sd, "sd", coefficients)
    for has, lacks, given, other in (("a mean", "sd", means, sds), ("an sd", "mean", sds, means)):
        if names := [name for weights, (name, _) in given.items() if weights not in other]:
            raise ImpregError(f"The prior has {has} but no {lacks} for {listing(names)}.")
    return [
        PlacedPrior(name, weights, mean, sds[weights][1]) for weights, (name, mean) in means.items()
    ]


def _by_weights(
    stated: Mapping[str, Range], argument: str, coefficients: Coefficients
) -> dict[Weights, tuple[str, Range]]:
    """Return the name and the range of each coefficient or combination that a key stands for."""
    found: dict[Weights, tuple[str, Range]] = {}
    spelled = {
        key: _spelled_out(key, coefficients) for key in stated if not _is_dot(key, coefficients)
    }
    for key, ends in stated.items():
        for weights in spelled[key] if key in spelled else _every_other(spelled, coefficients):
            place = _only_place(weights)
            name = key.strip() if place is None else coefficients.names[place]
            if weights in found:
                raise ImpregError(
                    f'{argument} gives "{name}" twice: by its own name and through its term, or '
                    "in two spellings. Keep one."
                )
            found[weights] = name, ends
    return found


def _spelled_out(key: str, coefficients: Coefficients) -> list[Weights]:
    if coefficients.has(key):
        return [((place, 1.0),) for place in coefficients.places(key)]
    return [tuple(sorted(coefficients.weights(key).items()))]


def _every_other(spelled: Mapping[str, list[Weights]], coefficients: Coefficients) -> list[Weights]:
    named = {place for each in spelled.values() for weights in each for place, _ in weights}
    return [((place, 1.0),) for place in coefficients.slopes() if place not in named]


def _check_basis_means(
    stated: Mapping[str, Range],
    means: Mapping[Weights, tuple[str, Range]],
    coefficients: Coefficients,
) -> None:
    for key, ends in stated.items():
        for term in coefficients.basis_terms if ends != (0, 0) else ():
            places = coefficients.places(term)
            by_dot = _is_dot(key, coefficients) and any(
                means.get(((place, 1.0),), ("", None))[1] is ends for place in places
            )
            if by_dot or coefficients.standard_name(key) == term:
                columns = listing(coefficients.names[place] for place in places)
                raise ImpregError(
                    f'The columns of "{term}" are a polynomial or spline basis, so the only mean '
                    f"that they can share is 0. Give 0, or name each column: {columns}."
                )


def _is_dot(key: str, coefficients: Coefficients) -> bool:
    return key == EVERY_OTHER and key not in coefficients.names


def _only_place(weights: Weights) -> int | None:
    return weights[0][0] if len(weights) == 1 and weights[0][1] == 1 else None
