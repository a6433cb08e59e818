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
    """Every normal prior whose mean and strength lie within bounds.

    `mean` maps a coefficient, or a factor term, to a number or `(lower, upper)`. It bounds the
    prior's *mean*, not the coefficient. Coefficients that are left out get a flat prior.

    Give the strength in one of two ways, each as a number or `(lower, upper)`:

    - `sd`: the prior standard deviation of each coefficient in `mean`, in its own units.
    - `n0`: how many observations like those in the data the prior is worth. With `precision`,
      a matrix in the order of `mean`, the prior precision is `n0 * precision / σ²`.

    `source` says, for the report, where the prior comes from.

    >>> Prior(mean={"smoke": (-250, -150)}, sd={"smoke": (50, 150)})
    Prior(mean={'smoke': (-250.0, -150.0)}, sd={'smoke': (50.0, 150.0)})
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
        """From an earlier study's confidence intervals at `level`.

        `weight` is how far that study is trusted: 1 counts it in full, 0.25 as a study a quarter
        of its size. It may be a range. Without a `source`, one is written from these numbers.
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
        if self.sd is not None:
            return "sd"
        return "design" if self.precision is None else "precision"

    def arguments(self) -> dict[str, Any]:
        """As plain data, such that `Prior(**prior.arguments())` is the same prior."""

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
