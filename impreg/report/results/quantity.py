"""One coefficient or combination, with the numbers shown for it and how they are rounded."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from impreg.report.characters import harmless
from impreg.report.numbers import (
    DisplayNotation,
    Pair,
    RatioScale,
    Scale,
    is_typed,
    rounded_towards,
)

# Ranges whose widths differ by less than this factor are written to the same decimal place.
_SIMILAR = 30
_CONFLICTS: dict[str | None, str] = {"full": "; conflict", "partial": "; partial conflict"}


@dataclass(frozen=True)
class Bounds:
    """Bounds give the range of each summary over a set of distributions."""

    mean: Pair
    sd: Pair
    ci: Pair
    prob: Pair

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "Bounds":
        names = ("mean", "sd", "ci", "prob")
        return cls(*((float(row[f"{name}_lower"]), float(row[f"{name}_upper"])) for name in names))

    @property
    def imprecision(self) -> float:
        return self.mean[1] - self.mean[0]

    def chance(self, side: str) -> Pair:
        """Bound the probability of a value "above" or "below" the threshold."""
        return self.prob if side == "above" else (1 - self.prob[1], 1 - self.prob[0])

    @property
    def half_width(self) -> float:
        return (self.ci[1] - self.ci[0]) / 2


@dataclass(frozen=True)
class Estimate:
    """An estimate is a named quantity, with what the data say of it and its threshold."""

    name: str
    what: str | Mapping[str, float]
    label: str
    detail: str
    notation: DisplayNotation
    threshold: float
    ls: float
    ls_se: float
    ls_ci: Pair
    ratio: str | None = field(default=None, kw_only=True)  # what its exponential is
    is_exponentiated: bool = field(default=False, kw_only=True)  # when it is written

    @property
    def title(self) -> str:
        return f"{self.label} ({self.detail})" if self.detail else self.label

    @property
    def full_title(self) -> str:
        """Give the title with the model's own name, where nothing else says what a label is."""
        name = harmless(self.name)
        return self.title if self.detail or name == self.label else f"{self.label} ({name})"

    @property
    def threshold_number(self) -> str:
        """Give the threshold as typed, or rounded like the interval if it was calculated."""
        value = self.threshold
        if self.is_exponentiated:
            value = float(f"{math.exp(value):.14g}")
        if is_typed(value):
            return self.notation.exact(value)
        own = Scale.of(self.notation, [self.threshold], abs(self.threshold))
        finer = min(own, self.scale, key=lambda scale: scale.last_place)
        return self._shown(finer)(self.threshold)

    @property
    def threshold_text(self) -> str:
        """Give the threshold. One that could be mistaken for a ratio comes with the real ratio."""
        if self.ratio is None or self.is_exponentiated or not self.threshold:
            return self.threshold_number
        ratio = RatioScale(self.notation, -2, scientific=False)(self.threshold)
        return f"{self.threshold_number} ({self.ratio} {ratio})"

    @cached_property
    def scale(self) -> Scale:
        ci = self.ls_ci
        return self._shown(
            Scale.of(self.notation, ci, (ci[1] - ci[0]) / 2).separating(ci, self.threshold)
        )

    @property
    def urgency(self) -> tuple[int, float]:
        """Give a key that sorts the most notable results first."""
        return 0, -_clearance(self.ls_ci, self.threshold)

    def _shown(self, scale: Scale) -> Scale:
        return RatioScale.like(scale) if self.is_exponentiated else scale


@dataclass(frozen=True)
class Breakdown(Estimate):
    """A breakdown says which normal priors on one quantity would overturn the data's verdict."""

    sceptic_sd: float
    safe_mean: float
    centre: float  # of the likelihood, which is finite even where the estimate is not
    width: float

    @property
    def has_result(self) -> bool:
        """Tell whether the data alone clear the threshold."""
        return math.isfinite(self.sceptic_sd)

    @property
    def verdict(self) -> str:
        if not self.has_result:
            return "inconclusive"
        return "above" if self.ls > self.threshold else "below"

    @property
    def standing(self) -> str:
        return _standing(self.verdict, self)

    @property
    def sceptic_text(self) -> str:
        """Round up, so that no sd beyond the text overturns the result."""
        return rounded_towards(self.notation, self.sceptic_sd, math.inf, self.sceptic_sd)

    @property
    def safe_text(self) -> str:
        """Round away from the threshold, so that every mean beyond the text is safe."""
        gap = self.safe_mean - self.threshold
        outwards = math.copysign(math.inf, self.ls - self.threshold)
        return rounded_towards(self.notation, self.safe_mean, outwards, abs(gap))


@dataclass(frozen=True)
class Quantity(Estimate):
    """A flat quantity has no `prior`, and only one that the prior names has a `conflict`."""

    prior: Bounds | None
    posterior: Bounds
    verdict: str
    conflict: str | None

    @property
    def standing(self) -> str:
        """Give the verdict in a few words, never without its conflict."""
        return _standing(self.verdict, self) + _CONFLICTS.get(self.conflict, "")

    @property
    def is_reversed(self) -> bool:
        """Tell whether the data alone put the quantity on the other side of its threshold."""
        lower, upper = self.ls_ci
        if self.verdict == "below":
            return lower > self.threshold
        return self.verdict == "above" and upper < self.threshold

    @property
    def side(self) -> str | None:
        """Name the side of the threshold that the verdict is about. "inconclusive" has none."""
        if self.verdict == "prior-dependent":
            return "above" if sum(self.posterior.prob) >= 1 else "below"
        return None if self.verdict == "inconclusive" else self.verdict

    @property
    def urgency(self) -> tuple[int, float]:
        """Put a reversal first, then clear verdicts, then those that depend on the prior."""
        kind = {"prior-dependent": 2, "inconclusive": 3}.get(self.verdict, 1)
        return 0 if self.is_reversed else kind, -_clearance(self.posterior.ci, self.threshold)

    @cached_property
    def scale(self) -> Scale:
        """Choose the rounding of the posterior."""
        ci = self.posterior.ci
        return self._shown(
            Scale.of(self.notation, ci, self.posterior.half_width).separating(ci, self.threshold)
        )

    @cached_property
    def ls_scale(self) -> Scale:
        return self._scale_for(self.ls_ci, (self.ls_ci[1] - self.ls_ci[0]) / 2)

    @property
    def prior_scale(self) -> Scale:
        """Choose the rounding of the prior as it was stated, which is never as a ratio."""
        assert self.prior is not None
        scale = self.scale_of(self.prior)
        return Scale(scale.notation, scale.last_place, scale.scientific)

    def scale_of(self, bounds: Bounds) -> Scale:
        """Choose the rounding of a prior, or of another posterior, shown beside this one."""
        if math.isfinite(bounds.half_width):
            return self._scale_for(bounds.ci, bounds.half_width)
        return self._scale_for(bounds.mean, max(bounds.imprecision, self.posterior.half_width))

    def _scale_for(self, values: Pair, spread: float) -> Scale:
        if spread / _SIMILAR < self.posterior.half_width < spread * _SIMILAR:
            return self.scale
        return self._shown(Scale.of(self.notation, values, spread))


def _clearance(interval: Pair, threshold: float) -> float:
    """Measure the way from the threshold to an interval's middle, in half-widths."""
    lower, upper = interval
    if not 0 < upper - lower < math.inf:
        return float(not lower <= threshold <= upper)
    return abs(lower + upper - 2 * threshold) / (upper - lower)


def _standing(verdict: str, estimate: Estimate) -> str:
    if verdict in ("above", "below"):
        return f"{verdict} {estimate.threshold_text}"
    return f"{verdict} at {estimate.threshold_text}" if estimate.threshold else verdict
