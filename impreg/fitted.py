"""The object that users hold."""

import math
import sys
from typing import TYPE_CHECKING, Any, Literal, NoReturn, Unpack

from numpy.typing import ArrayLike

from impreg import storage
from impreg.arguments import Range
from impreg.data.table import ReadingOptions
from impreg.inference import Inference, prediction, questions, tables
from impreg.inference.core import Threshold, What
from impreg.inference.new_rows import new_rows
from impreg.inference.pandas_tables import first_row, table
from impreg.inference.tables import JointConflict
from impreg.likelihood.cross_check import CrossCheck
from impreg.likelihood.meanings import column_meanings, reference_levels
from impreg.output import PathLike
from impreg.priors import Prior

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Bound = Literal[
    "mean_lower",
    "mean_upper",
    "sd_lower",
    "sd_upper",
    "ci_lower",
    "ci_upper",
    "prob_lower",
    "prob_upper",
]


class Fit:
    """Bounds on the posterior over a set of priors. It is immutable, and holds no rows.

    Make one with `fit`, `fit_matrix`, `from_estimates` or `load`.
    """

    _inference: Inference

    def __init__(self, inference: Inference) -> None:
        object.__setattr__(self, "_inference", inference)

    def summary(self, level: float = 0.95, threshold: Threshold = 0) -> "pd.DataFrame":
        """Give least squares, and the range of each posterior summary over all the priors.

        `ci_lower` to `ci_upper` is the union of the priors' equal-tailed intervals. `prob_lower`
        and `prob_upper` bound the probability of exceeding `threshold`. `verdict` is "above" or
        "below" if every interval lies on that side of it, "inconclusive" if every one holds it,
        and otherwise "prior-dependent". `conflict` is described under `prior_sensitivity`.
        """
        return table(tables.summary(self._inference, level, threshold), self.names)

    def prior_summary(self, level: float = 0.95, threshold: Threshold = 0) -> "pd.DataFrame":
        """Give the same ranges before the data. Those of a flat coefficient are infinite."""
        return table(tables.prior_summary(self._inference, level, threshold), self.names)

    def prior_sensitivity(self, level: float = 0.95, threshold: Threshold = 0) -> "pd.DataFrame":
        """Say whether prior and data conflict, and how strong a prior would change the conclusion.

        `conflict` is "full" if even the weakest prior with the nearest mean finds the estimate
        surprising, and "partial" if only the stronger ones do. `tipping_n0` is the least strength
        at which your prior means bring the threshold into the credible interval. `sceptic_n0` is
        the same for a prior centred on the threshold.
        """
        return table(tables.prior_sensitivity(self._inference, level, threshold), self.names)

    def joint_conflict(self, level: float = 0.95) -> JointConflict:
        """Test all the bounded coefficients together. They can conflict when none does alone."""
        return tables.joint_conflict(self._inference, level)

    def lincom(self, what: What, level: float = 0.95, threshold: Threshold = 0) -> "pd.Series[Any]":
        """Give a row of `summary`, with the tipping points, for a linear combination."""
        return first_row(tables.lincom(self._inference, what, level, threshold), what)

    def prior_lincom(
        self, what: What, level: float = 0.95, threshold: Threshold = 0
    ) -> "pd.Series[Any]":
        """Give a row of `prior_summary` for a linear combination."""
        return first_row(tables.prior_lincom(self._inference, what, level, threshold), what)

    def probability(self, what: What, above: float = -math.inf, below: float = math.inf) -> Range:
        """Give the least and greatest posterior probability that `above < what < below`."""
        return questions.probability(self._inference, what, above, below)

    def quantile(self, what: What, q: float) -> Range:
        """Give the least and greatest posterior quantile at the probability `q`."""
        return questions.quantile(self._inference, what, q)

    def extreme_prior(
        self, what: What, bound: Bound, level: float = 0.95, threshold: Threshold = 0
    ) -> Prior:
        """Find the single prior of the set that attains a bound of `summary`."""
        return questions.extreme_prior(self._inference, what, bound, level, threshold)

    def strength_curve(self, what: What, n0: ArrayLike, level: float = 0.95) -> "pd.DataFrame":
        """Give the mean's bounds and the credible interval at each of some strengths."""
        columns = questions.strength_curve(self._inference, what, n0, level)
        strengths = columns.pop("n0")
        return table(columns, strengths).rename_axis("n0")

    def canonical(self) -> "pd.DataFrame":
        """Give the ranges of the canonical parameter in Walter's note, before and after the data.

        They are for display: the set is a slanted parallelotope, far smaller than these ranges.
        """
        return table(tables.canonical(self._inference), self.names)

    def predict(
        self,
        data: Any,
        interval: Literal["confidence", "prediction"] = "confidence",
        level: float = 0.95,
        weights: Any = None,
        **reading: Unpack[ReadingOptions],
    ) -> "pd.DataFrame":
        """Bound the posterior mean of each new row, and give its credible interval.

        `interval="prediction"` is for a new observation, whose `weights` default to 1. A row with
        a missing value gives a missing result. `data` and `reading` are as in `fit`; a fit that
        has no formula takes a matrix, or a table with a column for each coefficient.
        """
        frames = new_rows(self._inference.data, data, weights, reading)
        columns = prediction.predict(self._inference, frames, interval, level)
        pandas = sys.modules.get("pandas")
        return table(columns, data.index if pandas and isinstance(data, pandas.DataFrame) else None)

    def with_prior(self, prior: Prior) -> "Fit":
        """Fit the same data under another prior. The rows are not read again."""
        return Fit(self._inference.with_prior(prior))

    def with_cross_check(self, check: CrossCheck) -> "Fit":
        """Give the same fit, with the result of `impreg.r.cross_check` for its reports."""
        return Fit(self._inference.with_cross_check(check))

    def plot(self, kind: str = "bounds", **options: Any) -> "Figure":
        """Draw a figure: "bounds", "strength", "distribution", "region" or "residuals"."""
        from impreg.report.figures.plot import plot

        return plot(self._inference, kind, **options)

    def write_report(self, path: PathLike, **options: Any) -> None:
        """Write a `.pdf` or `.html` report, which carries this fit."""
        from impreg.report.writers.render import write_report

        write_report(self._inference, path, **options)

    def save(self, path: PathLike) -> None:
        """Write the fit as versioned JSON, which `impreg.load` reads."""
        storage.save(self._inference, path)

    @property
    def prior(self) -> Prior:
        """The set of priors, as it was stated."""
        return self._inference.prior

    @property
    def n0(self) -> Range:
        """The prior's strength in observations, also when it was stated as `sd`."""
        return self._inference.n0

    @property
    def nobs(self) -> int:
        """The rows used: those that are complete and have a positive weight."""
        return self._inference.data.nobs

    @property
    def df_residual(self) -> float:
        """Rows less estimable coefficients. For estimates, their `df`, or else infinity."""
        df = self._inference.data.df
        return int(df) if float(df).is_integer() else df

    @property
    def sigma(self) -> float:
        """σ̂: the number that was given, or else the residual standard error."""
        return self._inference.noise.sigma

    @property
    def formula(self) -> str | None:
        """The formula as R would write it, or None for a fit that was not made from one."""
        return self._inference.data.provenance.formula

    @property
    def names(self) -> tuple[str, ...]:
        """The names of all the coefficients, in the model's order."""
        return self._inference.data.names

    @property
    def bounded(self) -> tuple[str, ...]:
        """The names of the coefficients that have a prior, in the prior's order."""
        return self._inference.bounded

    @property
    def aliased(self) -> tuple[str, ...]:
        """The names of the columns that were left out as collinear."""
        return self._inference.data.coefficients.aliased

    @property
    def meanings(self) -> dict[str, str]:
        """What each main effect of a factor or interaction measures, such as "FT minus Cont"."""
        return column_meanings(self._inference.data.design, self._inference.data.estimates)

    @property
    def reference_levels(self) -> dict[str, str]:
        """The level with which each factor's other levels are compared."""
        return reference_levels(self._inference.data.design, self._inference.data.estimates)

    def __repr__(self) -> str:
        from impreg.report.writers.text import brief

        return brief(self._inference)

    def _repr_html_(self) -> str:
        from impreg.report.writers.notebook import notebook_html

        return notebook_html(self._inference)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("A fit cannot be changed. with_prior gives a new one.")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[Any, ...]:
        return Fit, (self._inference,)


def inference_of(fit: Fit) -> Inference:
    """Give the rest of impreg what lies behind a user's fit."""
    return fit._inference
