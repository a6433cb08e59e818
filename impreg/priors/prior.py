"""A set of priors, as the user states it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike

from impreg.arguments import (
    Range,
    correlation,
    in_order,
    named_ranges,
    positive,
    positive_range,
    symmetric_matrix,
)
from impreg.arrays import Floats
from impreg.errors import ImpregError, shown, unknown_name
from impreg.priors.earlier_study import earlier_study

Stated = float | tuple[float, float]
Vary = Literal["separately", "together"]

_MOST_SUGGESTED = 12


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Prior:
    """A set of priors: every normal prior whose mean and strength lie within bounds.

    Give the strength as either `sd` or `n0`. Each value may be a number or `(lower, upper)`.

    Parameters
    ----------
    mean
        The prior mean of each coefficient, by name. A factor's name stands for all its columns.
        A key may also be a combination such as "a - b", or "." for every other coefficient but
        the intercept. A range bounds the prior's *mean*, not the coefficient. What is left out
        gets a flat prior.
    n0
        How many observations like those in the data the prior is worth. 0 gives least squares.
    sd
        The prior standard deviation of each coefficient in `mean`, in the coefficient's units.
        A range may end at `math.inf`, which is a flat prior.
    vary
        Each sd takes any value in its own range if this is "separately". With "together" they
        run from all narrowest to all widest, so the ranges must share one ratio.
    precision
        With `n0`, a matrix in the order of `mean`: the prior precision is `n0 * precision / σ²`.
    source
        Where the prior comes from, in words for the report.
    study_weight
        The weight of an earlier study that gives the narrowest sds. `from_interval` sets it, so
        that tipping points can be told as weights. It changes no bound.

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
    vary: Vary
    precision: Floats | None
    source: str | None
    study_weight: float | None

    def __init__(
        self,
        mean: Mapping[str, Stated],
        n0: Stated | None = None,
        *,
        sd: Mapping[str, Stated] | None = None,
        vary: Vary = "separately",
        precision: ArrayLike | None = None,
        source: str | None = None,
        study_weight: float | None = None,
    ) -> None:
        means = named_ranges(mean, "mean")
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
        if not isinstance(vary, str) or vary not in get_args(Vary):
            raise unknown_name("way to vary", vary, get_args(Vary), "A prior")
        if study_weight is not None and sd is None:
            raise ImpregError("study_weight goes with sd, not with n0.")
        self.__dict__.update(
            mean=means,
            n0=None if n0 is None else positive_range(n0, "n0", zero=True),
            sd=None if sd is None else _standard_deviations(sd, vary),
            vary=vary,
            precision=None if precision is None else _precision(precision, list(means)),
            source=source,
            study_weight=None if study_weight is None else positive(study_weight, "study_weight"),
        )

    @classmethod
    def from_interval(
        cls,
        intervals: Mapping[str, tuple[float, float]],
        *,
        level: float = 0.95,
        weight: Stated | Mapping[str, Stated] = 1,
        ratio: bool = False,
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
            as a study a quarter of its size. A range may start at 0, which ignores the study.
            One weight moves all the sds together, and a weight for each name moves each alone.
        ratio
            Whether the intervals are of odds, hazard or rate ratios. The prior is then on their
            logarithms, which is the scale of the coefficients.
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
        study = earlier_study(intervals, level, weight, ratio)
        return cls(
            study.mean,
            sd=study.sd,
            vary="together" if study.has_one_weight else "separately",
            source=study.description if source is None else source,
            study_weight=study.weight,
        )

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
            "vary": None if self.vary == "separately" else self.vary,
            "precision": None if self.precision is None else self.precision.tolist(),
            "source": self.source,
            "study_weight": self.study_weight,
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


def _standard_deviations(value: object, vary: Vary) -> Mapping[str, Range]:
    ranges = named_ranges(value, "sd", partial(positive_range, infinite=True))
    ratios = {name: upper / lower for name, (lower, upper) in ranges.items() if lower < math.inf}
    least, widest = min(ratios.values(), default=1), max(ratios.values(), default=1)
    if vary == "together" and widest > least * (1 + 1e-9):
        # The ratio is rounded so that the suggestion, typed back in, is accepted.
        ratio = float(f"{widest:.3g}")
        suggestions = [
            f'"{name}": ({ranges[name].lower:.12g}, {ranges[name].lower * ratio:.12g})'
            for name in ratios
        ]
        if len(suggestions) > _MOST_SUGGESTED:
            suggestions[_MOST_SUGGESTED:] = ["…"]
        raise ImpregError(
            'With vary="together" the sd ranges must share one ratio upper/lower; theirs run from '
            f"{least:.6g} to {widest:.6g}. Let them vary separately, or give these: "
            f"{', '.join(suggestions)}."
        )
    return ranges


def _precision(value: object, names: list[str]) -> Floats:
    matrix = symmetric_matrix(in_order(value, names, "precision"), "precision")
    if np.linalg.eigvalsh(correlation(matrix))[0] < 1e-14 * len(matrix):
        raise ImpregError("precision must be positive definite, and this matrix is not.")
    matrix.flags.writeable = False
    return matrix
