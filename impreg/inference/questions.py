"""Questions about one quantity: its probabilities and quantiles, and the prior behind a bound."""

import math
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from impreg.arrays import Floats
from impreg.design.model_frame import Frames
from impreg.errors import ImpregError, unknown_name
from impreg.inference.arguments import Range, fraction, number, number_array
from impreg.inference.labelled import Columns, table
from impreg.inference.placement import prior_by_place
from impreg.inference.prediction import Predictor
from impreg.inference.prior import Prior
from impreg.inference.sigma import InverseGamma
from impreg.inference.summaries import Summaries, Threshold, What
from impreg.posterior import bounds
from impreg.posterior.between import probability_between
from impreg.posterior.region import mean_region

if TYPE_CHECKING:
    import pandas as pd

_BOUNDS = [f"{kind}_{side}" for kind in ("mean", "sd", "ci", "prob") for side in ("lower", "upper")]


class Inference(Summaries):
    """Every number that a fit can give. `impreg.Fit` adds text, figures and files."""

    def probability(self, what: What, above: float = -math.inf, below: float = math.inf) -> Range:
        """The least and greatest posterior probability that `above < what < below`."""
        family = self._family_of(what)
        above, below = number(above, "above", infinite=True), number(below, "below", infinite=True)
        if above >= below:
            raise ImpregError(f"above must be less than below; got {above:g} and {below:g}.")
        if math.isinf(above) and math.isinf(below):
            return Range(1.0, 1.0)
        if math.isinf(above):
            return Range(*bounds.lower_tail(family, below).ravel().tolist())
        if math.isinf(below):
            return Range(*bounds.upper_tail(family, above).ravel().tolist())
        if isinstance(self.given_sigma, InverseGamma):
            raise ImpregError(
                "With an inverse gamma on σ², give only one of above and below, or leave sigma "
                "out: the default has no such limit."
            )
        return Range(*probability_between(family, above, below))

    def quantile(self, what: What, q: float) -> Range:
        """The least and greatest posterior quantile at the probability `q`."""
        return Range(
            *bounds.quantile_bounds(self._family_of(what), fraction(q, "q")).ravel().tolist()
        )

    def extreme_prior(
        self, what: What, bound: str, level: float = 0.95, threshold: Threshold = 0
    ) -> Prior:
        """The single prior of the set that attains a bound of `summary`, such as "ci_upper"."""
        if not isinstance(bound, str) or bound not in _BOUNDS:
            raise unknown_name("bound", bound, _BOUNDS, "The summary")
        family, threshold_value = self._family_of(what), self.threshold_of(what, threshold)
        mean, n0 = bounds.attaining_prior(family, bound, fraction(level, "level"), threshold_value)
        means = dict(zip(self.bounded, mean.tolist(), strict=True))
        if self.prior.sd is None:
            return Prior(means, n0, precision=self.prior.precision, source=self.prior.source)
        _, stated = prior_by_place(self.prior, self.evidence.coefficients)
        sds = {}
        for place, (lower, upper) in stated.items():
            widened = upper if n0 == self.n0.lower else lower * math.sqrt(self.n0.upper / n0)
            sds[self.names[place]] = min(upper, widened)
        return Prior(means, sd=sds, source=self.prior.source)

    def strength_curve(self, what: What, n0: ArrayLike, level: float = 0.95) -> "pd.DataFrame":
        """The mean's bounds and the credible interval at each of some fixed strengths."""
        strengths = number_array(n0, "n0")
        if not (strengths.size and strengths.min() >= 0):
            raise ImpregError("n0 must hold at least one strength, and none that is negative.")
        found = bounds.interval_bounds(
            self._family_of(what), fraction(level, "level"), strengths[:, None, None]
        )
        columns = {name: values[:, 0] for name, values in found.items()}
        return table(columns, strengths).rename_axis("n0")

    def distribution_band(
        self, what: What, values: ArrayLike, stage: Literal["posterior", "prior"] = "posterior"
    ) -> tuple[Floats, Floats]:
        """The least and greatest probability that the quantity is at most each value."""
        points = number_array(values, "values")
        if stage not in ("posterior", "prior"):
            raise unknown_name("stage", stage, ["posterior", "prior"], "A fit")
        if stage == "prior":
            ranges = self._prior_ranges(self.evidence.coefficients.combination(what))
            greatest, least = 1 - ranges.exceedance(points)
        else:
            tails = bounds.lower_tail(self._family_of(what), points[:, None, None])
            least, greatest = tails[:, :, 0].T
        return least, greatest

    def mean_region(self, first: What, second: What) -> list[Floats]:
        """Convex polygons whose union is the set of two quantities' posterior means."""
        rows = np.vstack([self.evidence.coefficients.combination(what) for what in (first, second)])
        return mean_region(self.posteriors(rows))

    def predict_frames(
        self, frames: Frames, interval: str = "confidence", level: float = 0.95
    ) -> Columns:
        """`predict` for rows that are already a model frame, as plain arrays."""
        return Predictor(self, interval, fraction(level, "level")).predict(frames)
