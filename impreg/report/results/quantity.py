"""One coefficient or combination, with the numbers shown for it and how they are rounded."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from impreg.report.characters import harmless
from impreg.report.numbers import DisplayNotation, Pair, Scale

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

    @property
    def half_width(self) -> float:
        return (self.ci[1] - self.ci[0]) / 2


@dataclass(frozen=True)
class Quantity:
    """A flat quantity has no `prior`, and only one that the prior names has a `conflict`."""

    name: str
    what: str | Mapping[str, float]
    label: str
    detail: str
    notation: DisplayNotation
    threshold: float
    ls: float
    ls_se: float
    ls_ci: Pair
    prior: Bounds | None
    posterior: Bounds
    verdict: str
    conflict: str | None

    @property
    def title(self) -> str:
        return f"{self.label} ({self.detail})" if self.detail else self.label

    @property
    def full_title(self) -> str:
        """Give the title with the model's own name, where a label has replaced it."""
        name = harmless(self.name)
        if name == self.label:
            return self.title
        detail = f"{name}: {self.detail}" if self.detail else name
        return f"{self.label} ({detail})"

    @property
    def threshold_text(self) -> str:
        return self.notation.exact(self.threshold)

    @property
    def standing(self) -> str:
        """Give the verdict in a few words, never without its conflict."""
        words = self.verdict
        if words in ("above", "below"):
            words += " " + self.threshold_text
        elif self.threshold:
            words += f" at {self.threshold_text}"
        return words + _CONFLICTS.get(self.conflict, "")

    @cached_property
    def scale(self) -> Scale:
        """Choose the rounding of the posterior."""
        ci = self.posterior.ci
        return Scale.of(self.notation, ci, self.posterior.half_width).separating(ci, self.threshold)

    @cached_property
    def ls_scale(self) -> Scale:
        return self._scale_for(self.ls_ci, (self.ls_ci[1] - self.ls_ci[0]) / 2)

    def scale_of(self, bounds: Bounds) -> Scale:
        """Choose the rounding of a prior, or of another posterior, shown beside this one."""
        if math.isfinite(bounds.half_width):
            return self._scale_for(bounds.ci, bounds.half_width)
        return self._scale_for(bounds.mean, max(bounds.imprecision, self.posterior.half_width))

    def _scale_for(self, values: Pair, spread: float) -> Scale:
        if spread / _SIMILAR < self.posterior.half_width < spread * _SIMILAR:
            return self.scale
        return Scale.of(self.notation, values, spread)
