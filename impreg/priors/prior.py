"""A set of priors, as the user states it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from impreg.arguments import (
    Range,
    by_name,
    correlation,
    fraction,
    in_order,
    number_range,
    positive,
    symmetric_matrix,
)
from impreg.arrays import Floats
from impreg.errors import ImpregError, shown
from impreg.posterior import student

Stated = float | tuple[float, float]


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Prior:
    """A set of priors: every normal prior whose mean and strength lie within bounds.

    Give the strength as either `sd` or `n0`. Each value may be a number or `(lower, upper)`.

    Parameters
    ----------
    mean
        The prior mean of each coefficient, by name. A factor's name stands for all its columns.
        A range bounds the prior's *mean*, not the coefficient. Those left out get a flat prior.
    n0
        How many observations like those in the data the prior is worth. 0 gives least squares.
    sd
        The prior standard deviation of each coefficient in `mean`, in the coefficient's units.
        Several ranges move together, so they must share one ratio of upper to lower.
    precision
        With `n0`, a matrix in the order of `mean`: the prior precision is `n0 * precision / σ²`.
    source
        Where the prior comes from, in words for the report.

    Examples
    --------
    >>> impreg.Prior(mean={"smoke": (-250, -150)}, sd={"smoke": (50, 150)})
    Prior(mean={'smoke': (-250.0, -150.0)}, sd={'smoke': (50.0, 150.0)})
    >>> impreg.Prior(mean={"smoke": -200}, n0=(10, 50)).n0
    Range(lower=10.0, upper=50.0)
    """

    mean: Mapping[str, Range]
    n0: Range | None
    sd: Mapping[str, Range] | None
    precision: Floats | None
    source: str | None

    def __init__(
        self,
        mean: Mapping[str, Stated],
        n0: Stated | None = None,
        *,
        sd: Mapping[str, Stated] | None = None,
        precision: ArrayLike | None = None,
        source: str | None = None,
    ) -> None:
        means = _ranges(mean, "mean")
        if (n0 is None) == (sd is None):
            raise ImpregError(
                "Give the prior's strength as exactly one of sd (its standard deviation for each "
                "coefficient) and n0 (the observations it is worth); "
                f"got {'neither' if sd is None else 'both'}."
            )
        if sd is not None and precision is not None:
            raise ImpregError("precision goes with n0, not with sd.")
        if not isinstance(source, str | None):
            raise ImpregError(f"source must be text; got {shown(source)}.")
        self.__dict__.update(
            mean=means,
            n0=None if n0 is None else _positive_range(n0, "n0", zero=True),
            sd=None if sd is None else _standard_deviations(sd),
            precision=None if precision is None else _precision(precision, list(means)),
            source=source,
        )

    @classmethod
    def from_interval(
        cls,
        intervals: Mapping[str, tuple[float, float]],
        *,
        level: float = 0.95,
        weight: Stated = 1,
        source: str | None = None,
    ) -> Self:
        """Make a set of priors from an earlier study's confidence intervals.

        Parameters
        ----------
        intervals
            Each coefficient's `(lower, upper)`, by name.
        level
            The confidence level of those intervals.
        weight
            How far the study is trusted, as a number or a range: 1 counts it in full, and 0.25
            as a study a quarter of its size.
        source
            Where the prior comes from, for the report. The default states these numbers.

        Returns
        -------
        Prior
            Its means are the midpoints, and each `sd` is the standard error over `sqrt(weight)`.

        Examples
        --------
        >>> prior = impreg.Prior.from_interval({"smoke": (-298, -102)}, weight=(0.25, 1))
        >>> [round(sd) for sd in prior.sd["smoke"]]
        [50, 100]
        """
        critical = student.critical_value(math.inf, fraction(level, "level"))
        least, most = _positive_range(weight, "weight")
        ranges, mean, sd = _ranges(intervals, "intervals"), {}, {}
        for name, (lower, upper) in ranges.items():
            if lower == upper:
                raise ImpregError(f'intervals["{name}"] must be (lower, upper), with some width.')
            error = (upper - lower) / 2 / critical
            mean[name] = (lower + upper) / 2
            sd[name] = error / math.sqrt(most), error / math.sqrt(least)
        stated = "; ".join(f"{name} {low:g} to {high:g}" for name, (low, high) in ranges.items())
        trust = f"{least:g}" if least == most else f"{least:g} to {most:g}"
        told = f"An earlier study's {100 * level:g}% interval ({stated}), with a weight of {trust}."
        return cls(mean, sd=sd, source=told if source is None else source)

    @property
    def kind(self) -> Literal["design", "precision", "sd"]:
        """How the strength was stated: by "sd", by `n0` with a "precision", or else "design"."""
        if self.sd is not None:
            return "sd"
        return "design" if self.precision is None else "precision"

    def arguments(self) -> dict[str, Any]:
        """Give the prior as plain data.

        Returns
        -------
        dict
            It holds the keywords with which `Prior` makes the same prior again.

        Examples
        --------
        >>> impreg.Prior({"x": (0, 1)}, n0=5).arguments()
        {'mean': {'x': (0.0, 1.0)}, 'n0': 5.0}
        """

        def plain(ends: Range) -> Stated:
            return ends.lower if ends.lower == ends.upper else (ends.lower, ends.upper)

        given: dict[str, Any] = {
            "mean": {name: plain(ends) for name, ends in self.mean.items()},
            "n0": self.n0 and plain(self.n0),
            "sd": {name: plain(ends) for name, ends in self.sd.items()} if self.sd else None,
            "precision": None if self.precision is None else self.precision.tolist(),
            "source": self.source,
        }
        return {name: value for name, value in given.items() if value is not None}

    def __repr__(self) -> str:
        return (
            f"Prior({', '.join(f'{name}={value!r}' for name, value in self.arguments().items())})"
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Prior) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __getstate__(self) -> dict[str, Any]:
        return self.arguments()

    def __setstate__(self, arguments: dict[str, Any]) -> None:
        Prior.__init__(self, **arguments)


def _ranges(value: object, argument: str) -> Mapping[str, Range]:
    named = by_name(value, argument, '{"x": (1, 2)}')
    if not named:
        raise ImpregError(f"{argument} must name at least one coefficient.")
    return MappingProxyType(
        {name: number_range(ends, f'{argument}["{name}"]') for name, ends in named.items()}
    )


def _positive_range(value: object, argument: str, *, zero: bool = False) -> Range:
    return Range(*(positive(end, argument, zero=zero) for end in number_range(value, argument)))


def _standard_deviations(value: object) -> Mapping[str, Range]:
    ranges = _ranges(value, "sd")
    ratios = []
    for name, ends in ranges.items():
        lower, upper = _positive_range(ends, f'sd["{name}"]')
        ratios.append(upper / lower)
    widest = max(ratios)
    if widest > min(ratios) * (1 + 1e-9):
        # The ratio is rounded so that the suggestion, typed back in, is accepted.
        ratio = float(f"{widest:.3g}")
        suggestions = [
            f'"{name}": ({lower:.12g}, {lower * ratio:.12g})' for name, (lower, _) in ranges.items()
        ]
        raise ImpregError(
            "The sd ranges move together, so they must share one ratio upper/lower; theirs run "
            f"from {min(ratios):.6g} to {widest:.6g}. These would do: "
            f"{', '.join(suggestions[:12])}{', …' * (len(suggestions) > 12)}."
        )
    return ranges


def _precision(value: object, names: list[str]) -> Floats:
    matrix = symmetric_matrix(in_order(value, names, "precision"), "precision")
    if np.linalg.eigvalsh(correlation(matrix))[0] < 1e-14 * len(matrix):
        raise ImpregError("precision must be positive definite, and this matrix is not.")
    matrix.flags.writeable = False
    return matrix
