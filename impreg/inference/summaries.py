"""The tables of a fit: one row for each coefficient, or one for a linear combination."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from impreg.arrays import Floats
from impreg.errors import ImpregError
from impreg.inference.arguments import fraction, number
from impreg.inference.labelled import Columns, JointConflict, first_row, scatter, table
from impreg.inference.sigma import prior_noise
from impreg.inference.update import Update
from impreg.posterior import bounds, conflict
from impreg.posterior.before_data import PriorRanges, prior_ranges
from impreg.posterior.family import Family

if TYPE_CHECKING:
    import pandas as pd

What = str | Mapping[str, float]
Threshold = float | Mapping[str, float]


class Summaries(Update):
    def summary(self, level: float = 0.95, threshold: Threshold = 0) -> "pd.DataFrame":
        """Least squares, and the range of each posterior summary over all the priors.

        `ci_lower` to `ci_upper` is the union of the priors' equal-tailed intervals. `prob_lower`
        and `prob_upper` bound the probability of exceeding `threshold`. `verdict` is "above" or
        "below" if every interval lies on that side of it, "inconclusive" if every one holds it,
        and otherwise "prior-dependent". `conflict` is described under `prior_sensitivity`.
        """
        return table(self.summary_columns(level, threshold), self.names)

    def prior_summary(self, level: float = 0.95, threshold: Threshold = 0) -> "pd.DataFrame":
        """The same ranges before the data. Those of a flat coefficient are infinite."""
        return table(self.prior_summary_columns(level, threshold), self.names)

    def prior_sensitivity(self, level: float = 0.95, threshold: Threshold = 0) -> "pd.DataFrame":
        """Whether prior and data conflict, and how strong a prior would change the conclusion.

        `conflict` is "full" if even the weakest prior with the nearest mean finds the estimate
        surprising, and "partial" if only the stronger ones do. `tipping_n0` is the least strength
        at which your prior means bring the threshold into the credible interval. `sceptic_n0` is
        the same for a prior centred on the threshold.
        """
        return table(self.prior_sensitivity_columns(level, threshold), self.names)

    def joint_conflict(self, level: float = 0.95) -> JointConflict:
        """Conflict for all the bounded coefficients together, which can exist when none has it."""
        level = fraction(level, "level")
        weakest, strongest = conflict.joint_conflict_p(self._model, self._noise)
        return JointConflict(weakest, strongest, conflict.conflict_label(weakest, strongest, level))

    def lincom(self, what: What, level: float = 0.95, threshold: Threshold = 0) -> "pd.Series[Any]":
        """A row of `summary`, with the tipping points, for a combination like {"a": 1, "b": -1}."""
        return first_row(self.lincom_columns(what, level, threshold), what)

    def prior_lincom(
        self, what: What, level: float = 0.95, threshold: Threshold = 0
    ) -> "pd.Series[Any]":
        """A row of `prior_summary` for a linear combination."""
        ranges = self._prior_ranges(self.evidence.coefficients.combination(what))
        row = ranges.summarise(fraction(level, "level"), self.threshold_of(what, threshold))
        return first_row(row, what)

    def canonical(self) -> "pd.DataFrame":
        """The ranges of the canonical parameter in Walter's note, before and after the data.

        They are for display: the set is a slanted parallelotope, far smaller than these ranges.
        """
        model = self._model
        if self.prior.kind != "design" or len(self.bounded) < len(model.least_squares.coefficients):
            raise ImpregError("canonical needs a prior given by n0 alone, on every coefficient.")
        y0, y1 = model.canonical(self.sigma)
        columns = {"y0_lower": y0[0], "y0_upper": y0[1], "y1_lower": y1[0], "y1_upper": y1[1]}
        return table(self._on_all_columns(columns), self.names)

    def summary_columns(self, level: float = 0.95, threshold: Threshold = 0) -> Columns:
        """`summary` as plain arrays."""
        level = fraction(level, "level")
        columns = self._posterior(self._every_coefficient, level, self._thresholds(threshold))
        return {**self._on_all_columns(columns), **self._conflict(level, ["conflict"])}

    def prior_summary_columns(self, level: float = 0.95, threshold: Threshold = 0) -> Columns:
        """`prior_summary` as plain arrays."""
        ranges = self._prior_ranges(np.eye(len(self._model.least_squares.coefficients)))
        columns = ranges.summarise(fraction(level, "level"), self._thresholds(threshold))
        return self._on_all_columns(columns)

    def prior_sensitivity_columns(self, level: float = 0.95, threshold: Threshold = 0) -> Columns:
        """`prior_sensitivity` as plain arrays."""
        level = fraction(level, "level")
        tipping = self._tipping(self._every_coefficient, level, self._thresholds(threshold))
        return {**self._conflict(level), **self._on_all_columns(tipping)}

    def lincom_columns(self, what: What, level: float = 0.95, threshold: Threshold = 0) -> Columns:
        """`lincom` as plain arrays of length one."""
        asked = self._family_of(what), fraction(level, "level"), self.threshold_of(what, threshold)
        return {**self._posterior(*asked), **self._tipping(*asked)}

    def _posterior(self, family: Family, level: float, threshold: Floats) -> Columns:
        return {
            "ls": family.quantities.estimate.copy(),
            "ls_se": self.sigma * family.quantities.unit_errors(),
            **bounds.summarise(family, level, threshold),
        }

    def _tipping(self, family: Family, level: float, threshold: Floats) -> Columns:
        score = (family.quantities.estimate - threshold) / (
            self.sigma * family.quantities.unit_errors()
        )
        return {
            "sceptic_n0": conflict.sceptic_n0(score, self.nobs, self._noise.df, level),
            "tipping_n0": bounds.tipping_n0(family, level, threshold),
        }

    def _conflict(self, level: float, only: Sequence[str] = ()) -> Columns:
        weakest, strongest = conflict.conflict_p(self._model, self._noise)
        labels = [
            conflict.conflict_label(*both, level) for both in zip(weakest, strongest, strict=True)
        ]
        columns = {
            "conflict_distance": conflict.conflict_distance(self._model),
            "conflict_p_weakest": weakest,
            "conflict_p_strongest": strongest,
            "conflict": np.array(labels),
        }
        places = np.flatnonzero(self._model.least_squares.estimable)[self._model.priors.bounded]
        return {name: scatter(columns[name], places, len(self.names)) for name in only or columns}

    def _prior_ranges(self, combinations: Floats) -> PriorRanges:
        return prior_ranges(self._model, combinations, prior_noise(self.given_sigma, self._noise))

    def _thresholds(self, threshold: Threshold) -> Floats:
        coefficients = self.evidence.coefficients
        return coefficients.thresholds(threshold)[coefficients.estimable]

    def threshold_of(self, what: What, threshold: Threshold) -> Floats:
        """The one threshold that applies to a quantity, as an array."""
        if isinstance(what, str):
            coefficients = self.evidence.coefficients
            return coefficients.thresholds(threshold)[[coefficients.place(what)]]
        return np.array([number(threshold, "For a linear combination, threshold")])

    def _on_all_columns(self, columns: Columns) -> Columns:
        if not self.aliased:
            return columns
        estimable = self._model.least_squares.estimable
        return {
            name: scatter(values, estimable, len(estimable)) for name, values in columns.items()
        }
