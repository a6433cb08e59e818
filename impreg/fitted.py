"""The object that users hold."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeAlias, Unpack, cast, overload

import numpy as np
from numpy.typing import ArrayLike

from impreg import storage
from impreg.arguments import Range
from impreg.data.table import ReadingOptions
from impreg.inference import Inference, overturning, prediction, questions, tables, walter
from impreg.inference.contrasts import are_several, read_contrasts
from impreg.inference.core import Threshold, What
from impreg.inference.new_rows import new_rows
from impreg.inference.pandas_tables import Covariances, first_row, table
from impreg.inference.ratios import on_scale, read_ends, read_threshold
from impreg.inference.tables import JointConflict
from impreg.likelihood.cross_check import CrossCheck
from impreg.likelihood.meanings import column_meanings, reference_levels
from impreg.output import PathLike
from impreg.priors import Prior
from impreg.report.options import PlotKind, PlotOptions, ReportOptions

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Several: TypeAlias = "Mapping[str, What] | list[What] | tuple[What, ...] | pd.DataFrame"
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
    """A fit bounds the posterior over a set of priors. It is immutable, and holds no rows.

    Make one with `impreg.fit`, `fit_matrix`, `from_estimates` or `load`. Each prior in the set
    gives an ordinary posterior, and each result is the range of a summary over all of them.
    `print(fit)` states the findings in words, and `summary` gives the numbers.

    Examples
    --------
    >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
    >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
    >>> fit.bounded, fit.n0
    (('x',), Range(lower=5.0, upper=20.0))
    """

    _inference: Inference

    def __init__(self, inference: Inference) -> None:
        """Only impreg calls this. Use `impreg.fit` to make a fit."""
        object.__setattr__(self, "_inference", inference)

    def summary(
        self, level: float = 0.95, threshold: Threshold = 0, *, exponentiate: bool = False
    ) -> "pd.DataFrame":
        """Give least squares, and the range of each posterior summary over all the priors.

        Parameters
        ----------
        level
            The probability of each credible interval.
        threshold
            The value to compare with: a number, or numbers by coefficient, where the rest get 0.
        exponentiate
            For a log or logit link: read `threshold` as a ratio, by default 1, and give the
            estimates, means and intervals as ratios.

        Returns
        -------
        pandas.DataFrame
            It has a row for each coefficient, empty if that is aliased, and these columns:

            - `ls`, `ls_se`: the estimate without a prior, and its standard error.
            - `mean_lower`, `mean_upper`: the range of the posterior mean. Its width shows how much
              the choice of prior matters. It is not an interval for the coefficient.
            - `sd_lower`, `sd_upper`: the range of the posterior standard deviation.
            - `ci_lower`, `ci_upper`: the interval to report. It is the union of the priors'
              equal-tailed intervals, so every posterior gives it a probability of at least `level`.
            - `prob_lower`, `prob_upper`: the range of the probability of exceeding `threshold`.
            - `verdict`: "above" or "below" if every prior's interval lies on that side of
              `threshold`, "inconclusive" if every one holds it, and otherwise "prior-dependent".
            - `conflict`: whether prior and data disagree, as `prior_sensitivity` explains.
            - `ratio_lower`, `ratio_upper`: for a log or logit link, the interval as a ratio.

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
        >>> fit.summary(threshold=1)[["ci_lower", "ci_upper", "verdict"]].round(2)
              ci_lower  ci_upper       verdict
        term
        x         0.72      2.89  inconclusive
        """
        threshold = read_threshold(self._inference.data, threshold, exponentiate)
        return table(
            on_scale(tables.summary(self._inference, level, threshold), exponentiate), self.names
        )

    def prior_summary(
        self, level: float = 0.95, threshold: Threshold = 0, *, exponentiate: bool = False
    ) -> "pd.DataFrame":
        """Show what the priors say before the data, to check that they say what you meant.

        Parameters
        ----------
        level
            The probability of each credible interval.
        threshold
            The value to compare with: a number, or numbers by coefficient, where the rest get 0.
        exponentiate
            This is as in `summary`.

        Returns
        -------
        pandas.DataFrame
            It has the columns of `summary` from `mean_lower` to `prob_upper`, for the priors.
            The interval of a coefficient with a flat prior is infinite.

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
        >>> fit.prior_summary()[["ci_lower", "ci_upper"]].round(1)
              ci_lower  ci_upper
        term
        x         -3.9       4.9
        """
        threshold = read_threshold(self._inference.data, threshold, exponentiate)
        columns = tables.prior_summary(self._inference, level, threshold)
        return table(on_scale(columns, exponentiate), self.names)

    def prior_sensitivity(
        self, level: float = 0.95, threshold: Threshold = 0, *, exponentiate: bool = False
    ) -> "pd.DataFrame":
        """Say whether prior and data conflict, and how strong a prior would change the conclusion.

        Parameters
        ----------
        level
            The probability of each credible interval. A p-value below `1 - level` is a conflict.
        threshold
            The value to compare with: a number, or numbers by coefficient, where the rest get 0.
        exponentiate
            For a log or logit link: read `threshold` as a ratio, by default 1.

        Returns
        -------
        pandas.DataFrame
            It has a row for each coefficient, and for each combination that has a prior.

            - `conflict_distance`: how far the estimate lies outside the range of prior means.
            - `conflict_p_weakest`, `conflict_p_strongest`: the estimate's two-sided p-value under
              the weakest and the strongest of the priors whose mean is nearest to it.
            - `conflict`: "none"; "partial" if only the strongest conflicts; or "full" if even the
              weakest does, in which case check the prior, its units and the model.
            - `tipping_n0`: the least strength, in observations, at which your prior means bring
              `threshold` into the interval. It is 0 if no prior is needed, and infinite if none
              would do.
            - `sceptic_n0`: the same for a prior centred on `threshold`. Compare both with `nobs`.
            - `contamination`: the share of the prior's probability that could be moved anywhere
              at all, with the verdict still standing. It is given for a prior by `sd` on one
              quantity, whose verdict is "above" or "below".

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
        >>> fit.prior_sensitivity()[["conflict", "sceptic_n0"]].round()
             conflict  sceptic_n0
        term
        x        none       253.0
        """
        threshold = read_threshold(self._inference.data, threshold, exponentiate)
        columns = tables.prior_sensitivity(self._inference, level, threshold)
        return table(columns, tables.sensitivity_names(self._inference))

    def joint_conflict(self, level: float = 0.95) -> JointConflict:
        """Test all the bounded coefficients together. They can conflict when none does alone.

        Parameters
        ----------
        level
            A p-value below `1 - level` is a conflict.

        Returns
        -------
        JointConflict
            `p_weakest` and `p_strongest` are the estimates' p-values under the weakest and the
            strongest prior with the nearest means. `conflict` is as in `prior_sensitivity`.

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
        >>> fit.joint_conflict().conflict
        'none'
        """
        return tables.joint_conflict(self._inference, level)

    @overload
    def lincom(
        self,
        what: What,
        level: float = ...,
        threshold: Threshold = ...,
        *,
        exponentiate: bool = ...,
    ) -> "pd.Series[Any]": ...

    @overload
    def lincom(
        self,
        what: Several,
        level: float = ...,
        threshold: Threshold = ...,
        *,
        exponentiate: bool = ...,
    ) -> "pd.DataFrame": ...

    def lincom(
        self,
        what: "What | Several",
        level: float = 0.95,
        threshold: Threshold = 0,
        *,
        exponentiate: bool = False,
    ) -> "pd.Series[Any] | pd.DataFrame":
        """Bound the posterior of a linear combination, or of many, such as treatment contrasts.

        Parameters
        ----------
        what
            A coefficient's name, or a combination such as "a - b" or `{"a": 1, "b": -1}`. Several
            are a list, a mapping such as `{"A minus B": "a - b"}`, or a pandas frame of weights
            with a labelled row for each and columns named by coefficient.
        level
            The probability of each credible interval.
        threshold
            The value with which `what` is compared. For several it may be numbers by label.
        exponentiate
            For a log or logit link: read `threshold` as a ratio, by default 1, and give the
            estimates, means and intervals as ratios.

        Returns
        -------
        pandas.Series
            It has the columns of `summary` from `ls` to `verdict`, and the `sceptic_n0` and
            `tipping_n0` of `prior_sensitivity`.
        pandas.DataFrame
            For several combinations, it has such a row for each label.

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
        >>> fit = impreg.from_estimates({"x": 2, "z": 1}, [[1, 0], [0, 1]], prior, nobs=80)
        >>> fit.lincom({"x": 1, "z": -1}).verdict
        'inconclusive'
        >>> fit.lincom({"Gap": "x - z", "Sum": "x + z"}).ls.to_dict()
        {'Gap': 1.0, 'Sum': 3.0}
        """
        threshold = read_threshold(self._inference.data, threshold, exponentiate)
        if are_several(what):
            contrasts = read_contrasts(self._inference.data, what)
            columns = tables.lincoms(self._inference, contrasts, level, threshold)
            return table(on_scale(columns, exponentiate), contrasts.labels)
        columns = tables.lincom(self._inference, cast(What, what), level, threshold)
        return first_row(on_scale(columns, exponentiate), what)

    @overload
    def prior_lincom(
        self,
        what: What,
        level: float = ...,
        threshold: Threshold = ...,
        *,
        exponentiate: bool = ...,
    ) -> "pd.Series[Any]": ...

    @overload
    def prior_lincom(
        self,
        what: Several,
        level: float = ...,
        threshold: Threshold = ...,
        *,
        exponentiate: bool = ...,
    ) -> "pd.DataFrame": ...

    def prior_lincom(
        self,
        what: "What | Several",
        level: float = 0.95,
        threshold: Threshold = 0,
        *,
        exponentiate: bool = False,
    ) -> "pd.Series[Any] | pd.DataFrame":
        """Show what the priors say of a linear combination, before the data.

        Parameters
        ----------
        what
            One combination or several, as `lincom` takes them.
        level
            The probability of each credible interval.
        threshold
            The value with which `what` is compared.
        exponentiate
            This is as in `summary`.

        Returns
        -------
        pandas.Series
            It has the columns of `prior_summary`. Several combinations give a frame of such rows.

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
        >>> print(round(fit.prior_lincom({"x": 10}).mean_upper))
        10
        """
        threshold = read_threshold(self._inference.data, threshold, exponentiate)
        if are_several(what):
            contrasts = read_contrasts(self._inference.data, what)
            columns = tables.prior_lincoms(self._inference, contrasts, level, threshold)
            return table(on_scale(columns, exponentiate), contrasts.labels)
        columns = tables.prior_lincom(self._inference, cast(What, what), level, threshold)
        return first_row(on_scale(columns, exponentiate), what)

    def probability(
        self,
        what: What,
        above: float = -math.inf,
        below: float = math.inf,
        *,
        exponentiate: bool = False,
    ) -> Range:
        """Bound the posterior probability that `above < what < below`.

        Parameters
        ----------
        what
            A coefficient's name, or the weights of a combination, such as `{"a": 1, "b": -1}`.
        above, below
            The ends of the region. Leave one out for a tail.
        exponentiate
            For a log or logit link, whether `above` and `below` are ratios.

        Returns
        -------
        Range
            Every prior in the set gives a probability from `lower` to `upper`.

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
        >>> print("{:.2f} to {:.2f}".format(*fit.probability("x", above=1)))
        0.91 to 0.97
        """
        above, below = read_ends(self._inference.data, above, below, exponentiate)
        return questions.probability(self._inference, what, above, below)

    def quantile(self, what: What, q: float, *, exponentiate: bool = False) -> Range:
        """Bound a posterior quantile.

        Parameters
        ----------
        what
            A coefficient's name, or the weights of a combination, such as `{"a": 1, "b": -1}`.
        q
            The probability below the quantile, such as 0.5 for the median.
        exponentiate
            For a log or logit link, whether to give it as a ratio.

        Returns
        -------
        Range
            Every prior in the set gives a quantile from `lower` to `upper`.

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
        >>> print("{:.2f} to {:.2f}".format(*fit.quantile("x", 0.5)))
        1.60 to 1.94
        """
        read_threshold(self._inference.data, 0, exponentiate)  # This refuses a fit with no ratios.
        bounds = questions.quantile(self._inference, what, q)
        return Range(*np.exp(bounds).tolist()) if exponentiate else bounds

    def extreme_prior(
        self,
        what: What,
        bound: Bound,
        level: float = 0.95,
        threshold: Threshold = 0,
        *,
        exponentiate: bool = False,
    ) -> Prior:
        """Find the prior in the set that is responsible for a bound.

        Parameters
        ----------
        what
            A coefficient's name, or the weights of a combination, such as `{"a": 1, "b": -1}`.
        bound
            A column of `summary`, from "mean_lower" to "prob_upper".
        level
            The probability of each credible interval.
        threshold
            The value with which `what` is compared.
        exponentiate
            For a log or logit link, whether `threshold` is a ratio.

        Returns
        -------
        Prior
            It is a single prior, with no ranges. Under `with_prior` it gives that bound.

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
        >>> fit.extreme_prior("x", "mean_lower")
        Prior(mean={'x': 0.0}, n0=20.0)
        """
        threshold = read_threshold(self._inference.data, threshold, exponentiate)
        return questions.extreme_prior(self._inference, what, bound, level, threshold)

    def strength_curve(self, what: What, n0: ArrayLike, level: float = 0.95) -> "pd.DataFrame":
        """Show how the bounds move with the prior's strength, keeping its range of means.

        Parameters
        ----------
        what
            A coefficient's name, or the weights of a combination, such as `{"a": 1, "b": -1}`.
        n0
            The strengths to try, in observations. A strength of 0 is no prior at all.
        level
            The probability of each credible interval.

        Returns
        -------
        pandas.DataFrame
            Each strength has a row of `mean_lower`, `mean_upper`, `ci_lower` and `ci_upper`,
            which `summary` explains.

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
        >>> fit.strength_curve("x", [0, 80]).round(2)
              mean_lower  mean_upper  ci_lower  ci_upper
        n0
        0.0          2.0         2.0      1.02      2.98
        80.0         1.0         1.5      0.31      2.19
        """
        columns = questions.strength_curve(self._inference, what, n0, level)
        strengths = columns.pop("n0")
        return table(columns, strengths).rename_axis("n0")

    def breakdown(
        self,
        what: What | Sequence[What] | None = None,
        level: float = 0.95,
        threshold: Threshold = 0,
        *,
        exponentiate: bool = False,
    ) -> "pd.DataFrame":
        """Say which priors would overturn each result. It needs no prior, and ignores any.

        Each row is about normal priors on that quantity alone, with flat ones on the rest.

        Parameters
        ----------
        what
            A coefficient, a combination such as "a - b", or a list of them. The default is every
            coefficient.
        level
            The probability of each credible interval.
        threshold
            The value to compare with: a number, or numbers by name, where the rest get 0.
        exponentiate
            For a log or logit link: read `threshold` as a ratio, by default 1, and give the
            estimates, means and intervals as ratios.

        Returns
        -------
        pandas.DataFrame
            It has a row for each quantity, and these columns:

            - `ls`, `ls_se`: the estimate without a prior, and its standard error.
            - `sceptic_sd`: a prior centred on the threshold overturns the result only if its sd
              is below this. It is infinite if the data alone do not clear the threshold.
            - `sceptic_n0`: what such a prior must be worth in observations, if stated by `n0`.
            - `safe_mean`: any prior whose mean is beyond this, on the estimate's side, keeps the
              result, however strong it is. It is missing if there is no result to keep.

        Examples
        --------
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], nobs=80)
        >>> fit.breakdown()[["ls", "sceptic_sd", "safe_mean"]].round(2)
               ls  sceptic_sd  safe_mean
        term
        x     2.0        0.28       0.13
        """
        threshold = read_threshold(self._inference.data, threshold, exponentiate)
        names, columns = overturning.breakdown(self._inference, what, level, threshold)
        return table(on_scale(columns, exponentiate), names)

    def verdict_map(
        self,
        what: What,
        sd: ArrayLike | None = None,
        level: float = 0.95,
        threshold: Threshold = 0,
        *,
        exponentiate: bool = False,
    ) -> "pd.DataFrame":
        """Give the verdict under every normal prior on one quantity. It needs no prior.

        `plot("map")` draws it.

        Parameters
        ----------
        what
            A coefficient, or a combination such as "a - b".
        sd
            The prior sds to try. The default runs from far below the standard error to far above.
        level
            The probability of each credible interval.
        threshold
            The value to compare with.
        exponentiate
            For a log or logit link: read `threshold` as a ratio, by default 1.

        Returns
        -------
        pandas.DataFrame
            It is indexed by `sd`. The verdict is "above" for prior means over `mean_above`,
            "below" for those under `mean_below`, and "inconclusive" between the two.

        Examples
        --------
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], nobs=80)
        >>> fit.verdict_map("x", sd=[0.1, 0.5]).round(2)
             mean_above  mean_below
        sd
        0.1        0.12       -0.28
        0.5       -0.61       -3.39
        """
        threshold = read_threshold(self._inference.data, threshold, exponentiate)
        columns = overturning.verdict_map(self._inference, what, sd, level, threshold)
        sds = columns.pop("sd")
        return table(columns, sds).rename_axis("sd")

    def tipping(
        self,
        what: What,
        level: float = 0.95,
        threshold: Threshold = 0,
        *,
        exponentiate: bool = False,
    ) -> "pd.DataFrame":
        """Follow the verdict as the prior's strength runs over all its values.

        The prior means keep their stated ranges.

        Parameters
        ----------
        what
            A coefficient, or a combination such as "a - b".
        level
            The probability of each credible interval.
        threshold
            The value to compare with.
        exponentiate
            For a log or logit link: read `threshold` as a ratio, by default 1.

        Returns
        -------
        pandas.DataFrame
            It has a row for each stretch, from `lower` to `upper`, that has one `verdict`. `scale`
            is the unit in which you stated the prior: "sd", an earlier study's "weight", "n0", or,
            for several sds, a "factor" on all their ranges, where 1 is the prior as stated.

        Examples
        --------
        >>> prior = impreg.Prior.from_interval({"x": (1, 3)})
        >>> impreg.from_estimates({"x": 1}, [[1]], prior, nobs=80).tipping("x").round(2)
            scale  lower  upper       verdict
        0  weight   0.00   0.21  inconclusive
        1  weight   0.21    inf         above
        """
        threshold = read_threshold(self._inference.data, threshold, exponentiate)
        return table(overturning.tipping(self._inference, what, level, threshold), None)

    def s_values(self, level: float = 0.95, threshold: Threshold = 0) -> "pd.DataFrame":
        """Give Leamer's bounds on each posterior mean, which cover correlated priors too.

        They are over every prior covariance between that of the narrowest sds and that of the
        widest, with σ at its estimate. The prior must be stated by `sd`, with fixed means.

        Parameters
        ----------
        level
            It changes nothing here, since the bounds are on means. Every question takes it.
        threshold
            The value to compare with: a number, or numbers by coefficient, where the rest get 0.

        Returns
        -------
        pandas.DataFrame
            For each coefficient it has the bounds `extreme_lower` and `extreme_upper`, and
            `s_value`: their midpoint less the threshold, over their half-width. If that is above
            1 or below -1, the posterior mean is on the same side under all those priors.

        Examples
        --------
        >>> prior = impreg.Prior(mean={".": 0}, sd={".": (0.5, 2)})
        >>> fit = impreg.from_estimates({"a": 2, "b": 0.5}, [[1, 0], [0, 1]], prior, nobs=80)
        >>> fit.s_values().s_value.round(2).tolist()
        [1.62, 0.4]
        """
        return table(overturning.s_values(self._inference, level, threshold), self.names)

    def canonical(self) -> "pd.DataFrame":
        """Give the ranges of the canonical parameter of Walter's model, before and after the data.

        The prior must be stated by `n0` alone, and on every coefficient.

        Returns
        -------
        pandas.DataFrame
            `y0_lower` and `y0_upper` are the prior's range for each coefficient, and `y1_lower` and
            `y1_upper` the posterior's. They are for display: the set itself is slanted, and can be
            far smaller than the box that they span.

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
        >>> fit.canonical().round(3)
              y0_lower  y0_upper  y1_lower  y1_upper
        term
        x          0.0      0.05      0.08     0.097
        """
        return table(tables.canonical(self._inference), self.names)

    def posterior_cov(self) -> Covariances:
        """Give the posterior covariance of the coefficients in Walter's model.

        The prior must be stated by `n0` alone, and on every coefficient. For a known σ the
        covariance is `nobs` σ² (X'X)⁻¹ / `n1`, whatever the prior mean.

        Returns
        -------
        Covariances
            `lower` and `upper` are frames. Every prior's covariance is a multiple of one matrix,
            and these are the least and the greatest multiple. They are equal for a fixed `n0`,
            unless σ has an inverse-gamma prior.

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=80)
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
        >>> print(fit.posterior_cov().upper.loc["x", "x"].round(3))
        0.125
        """
        lower, upper = (
            table(dict(zip(self.names, matrix, strict=True)), self.names)
            for matrix in walter.posterior_covariances(self._inference)
        )
        return Covariances(lower, upper)

    def predict(
        self,
        data: Any,
        interval: Literal["confidence", "prediction"] = "confidence",
        level: float = 0.95,
        weights: str | ArrayLike | None = None,
        *,
        type: Literal["link", "response"] = "link",
        **reading: Unpack[ReadingOptions],
    ) -> "pd.DataFrame":
        """Bound the posterior mean of each new row, and give its credible interval.

        Parameters
        ----------
        data
            The new rows, in any form that `impreg.fit` takes. A fit that has no formula takes a
            matrix, or a table with a column for each coefficient.
        interval
            "confidence" is for the mean response, and "prediction" for one new observation.
        level
            The probability of each credible interval.
        weights
            The new observations' precisions, as a column's name or an array. The default is 1.
        type
            For a model with a link: "link" gives the linear predictor, such as log odds, and
            "response" the mean response, such as a probability.
        sheet, encoding, missing, text, separator, decimal, date_order, header, subheader, footer
            These say how to read a file, as `help(impreg.fit)` explains.

        Returns
        -------
        pandas.DataFrame
            Each row has `mean_lower`, `mean_upper`, `ci_lower` and `ci_upper`, which `summary`
            explains. A row with a missing value gets a missing result. Through a link, the first
            two become `median_lower` and `median_upper`, the bounds on the posterior median.

        Examples
        --------
        >>> data = {"x": [1, 2, 3, 4, 5, 6], "y": [2, 3, 7, 8, 9, 13]}
        >>> prior = impreg.Prior(mean={"x": (1, 2)}, n0=(1, 3))
        >>> impreg.fit("y ~ x", data, prior).predict({"x": [7]}, "prediction").round(1)
           mean_lower  mean_upper  ci_lower  ci_upper
        0        13.1        14.3       9.7      17.9
        """
        frames = new_rows(self._inference.data, data, weights, reading)
        columns = prediction.predict(self._inference, frames, interval, level, type)
        pandas = sys.modules.get("pandas")
        return table(columns, data.index if pandas and isinstance(data, pandas.DataFrame) else None)

    def with_prior(self, prior: Prior | None) -> "Fit":
        """Fit the same data under another prior. The rows are not read again.

        Parameters
        ----------
        prior
            The set of priors that takes the place of this fit's.

        Returns
        -------
        Fit
            It is a new fit, and this one is unchanged.

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
        >>> fit.with_prior(impreg.Prior(mean={"x": 0}, n0=80)).n0
        Range(lower=80.0, upper=80.0)
        """
        return Fit(self._inference.with_prior(prior))

    def with_cross_check(self, check: CrossCheck) -> "Fit":
        """Attach a comparison with R's `lm`, for reports to state.

        Parameters
        ----------
        check
            What `impreg.r.cross_check` returned for this fit.

        Returns
        -------
        Fit
            It is a new fit with the same numbers.

        Examples
        --------
        >>> data = {"x": [1, 2, 3, 4, 5, 6], "y": [2, 3, 7, 8, 9, 13]}
        >>> fit = impreg.fit("y ~ x", data, impreg.Prior(mean={"x": (1, 2)}, n0=3))
        >>> fit.with_cross_check(impreg.r.cross_check(fit, data)).write_report("checked.html")
        """
        return Fit(self._inference.with_cross_check(check))

    def plot(
        self,
        kind: PlotKind | None = None,
        *,
        ax: "Axes | Iterable[Any] | None" = None,
        **options: Unpack[PlotOptions],
    ) -> "Figure":
        """Draw one of a report's figures.

        Parameters
        ----------
        kind
            The default is "bounds", or "map" for a fit that has no prior.

            - "map": the verdict under every normal prior on one quantity, by prior mean and sd.
              Your own priors are a box on it, if they are by `sd` and on that quantity alone.
            - "bounds": prior, least squares and posterior. Thick bars span the means, and thin
              lines the credible intervals.
            - "strength": the bounds against the prior's strength, with the tipping points.
            - "distribution": bands that hold all the prior and posterior distribution functions.
            - "region": the prior and posterior means of two bounded coefficients.
            - "canonical": the slanted sets of canonical parameters, in Walter's model.
            - "residuals": the residuals against fitted values and against normal quantiles.
        ax
            Your own Matplotlib axes to draw on: one, or a list or array with one for each panel.
        coefficients
            The names to draw. The default is the first 12 with a prior, and any `lincoms`.
            A map also takes combinations, such as "a - b", and by default shows at most 4.
        level
            The probability of each credible interval. The default is 0.95.
        threshold
            The value to compare with: a number, or numbers by name. The default is 0.
        labels
            Readable names for coefficients and the response, such as `{"smoke": "Smoking"}`.
        exponentiate
            For a log or logit link: show results, and read `threshold`, as ratios.
        lincoms
            Linear combinations to add, by name, such as `{"A minus B": {"a": 1, "b": -1}}`.
        scenarios
            Other priors for "bounds" to draw, by name, such as `{"sceptic": Prior(...)}`.

        Returns
        -------
        matplotlib.figure.Figure
            A notebook shows it, and its `savefig` writes it. It does not belong to pyplot,
            unless it is the figure of your own axes.

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
        >>> fit.plot("strength", threshold=1).savefig("strength.png")
        """
        from impreg.report.figures.plot import plot

        return plot(self._inference, kind, ax, **options)

    def write_report(self, path: PathLike, **options: Unpack[ReportOptions]) -> None:
        """Write a report of the analysis. It carries the fit, which `impreg.load` can open.

        Parameters
        ----------
        path
            The file to write or replace. Its suffix, `.pdf` or `.html`, chooses the format.
        title, question
            The heading, and the question on page one. All text is printed as typed.
        focus
            The coefficients, terms, lincoms or combinations of page one, such as `["smoke"]`. The
            default is up to three: those that you named, and then the clearest results.
        level
            The probability of each credible interval. The default is 0.95.
        threshold
            The value to compare with: a number, or numbers by name. The default is 0.
        labels
            Readable names for coefficients and the response, such as `{"smoke": "Smoking"}`.
        exponentiate
            For a log or logit link: show results, and read `threshold`, as ratios.
        lincoms
            Linear combinations to add, by name, such as `{"A minus B": {"a": 1, "b": -1}}`.
        scenarios
            Other priors to compare, by name, such as `{"sceptic": Prior(...)}`.
        notes
            Text to follow page one. A blank line, or each item of a list, starts a paragraph.
        paper
            "A4", which is the default, or "Letter".
        date
            Text, a date, or True for today. By default a report has no date.
        css
            The path of a style sheet, whose rules follow impreg's own.
        template
            The path of a Jinja template, which may extend "report.html". With this or `css`, the
            report says that its wording is not checked.
        font
            The path of a TrueType or OpenType font, for characters that impreg's fonts lack.

        Returns
        -------
        None
            The file is written whole or not at all.

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
        >>> fit.write_report("dose.html", title="The effect of dose", labels={"x": "Dose"})
        """
        from impreg.report.writers.render import write_report

        write_report(self._inference, path, **options)

    def save(self, path: PathLike) -> None:
        """Write the fit as JSON, which `impreg.load` opens in this release and in later ones.

        Parameters
        ----------
        path
            The file to write or replace.

        Returns
        -------
        None
            The file is written whole or not at all, and holds no rows of data.

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
        >>> fit.save("fit.json")
        """
        storage.save(self._inference, path)

    @property
    def prior(self) -> Prior | None:
        """The set of priors as it was stated, or None."""
        return self._inference.stated_prior

    @property
    def n0(self) -> Range | None:
        """The prior's strength in observations, also when it was stated as `sd`."""
        return None if self.prior is None else self._inference.n0

    @property
    def n1(self) -> Range | None:
        """The posterior's strength, `n0` plus `nobs`, for a prior that is stated by `n0` alone."""
        return walter.posterior_strength(self._inference)

    @property
    def nobs(self) -> int:
        """The rows used: those that are complete and have a positive weight.

        For a binomial model it counts trials, and for a Cox model events.
        """
        return self._inference.data.nobs

    @property
    def df_residual(self) -> float:
        """Rows less estimable coefficients and absorbed effects, or else clusters less one.

        For estimates it is their `df`, or else infinity.
        """
        df = self._inference.data.df
        return int(df) if float(df).is_integer() else df

    @property
    def sigma(self) -> float:
        """σ̂: the number that was given, or else the residual standard error."""
        return self._inference.sigma

    @property
    def formula(self) -> str | None:
        """The formula as R would write it, or None for a fit that was not made from one."""
        provenance = self._inference.data.provenance
        return provenance.model.formula if provenance.model else provenance.formula

    @property
    def names(self) -> tuple[str, ...]:
        """The names of all the coefficients, in the model's order."""
        return self._inference.data.names

    @property
    def bounded(self) -> tuple[str, ...]:
        """The names of the coefficients that have a prior, in the prior's order."""
        return self._inference.bounded

    @property
    def absorbed(self) -> dict[str, int]:
        """The absorbed effects, each with its number of levels in the rows used."""
        return {each.name: each.levels for each in self._inference.data.provenance.absorbed}

    @property
    def clusters(self) -> dict[str, int]:
        """The columns by which the errors are clustered, each with its number of clusters."""
        return {each.name: each.levels for each in self._inference.data.provenance.clusters}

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

    def text(
        self, level: float = 0.95, threshold: Threshold = 0, *, exponentiate: bool = False
    ) -> str:
        """Give what `print(fit)` shows, at another level or threshold, or as ratios.

        Parameters
        ----------
        level, threshold, exponentiate
            These are as in `summary`.

        Returns
        -------
        str
            It holds the findings in words, to print.

        Examples
        --------
        >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], nobs=80, link="logit")
        >>> "odds ratios" in fit.text(exponentiate=True)
        True
        """
        from impreg.report.results.request import ReportRequest
        from impreg.report.writers.text import brief

        request = ReportRequest(level=level, threshold=threshold, exponentiate=exponentiate)
        return brief(self._inference, request)

    def in_text(
        self,
        what: What,
        part: str = "result",
        level: float = 0.95,
        threshold: Threshold = 0,
        *,
        exponentiate: bool = False,
        latex: bool = False,
    ) -> str:
        """Quote one result in a line of text, rounded as in `impreg.table`.

        Parameters
        ----------
        what
            A coefficient, or a combination such as "a - b".
        part
            "result" is the posterior mean and interval in words, with any conflict, and
            "probability" words the chance of the verdict's side. The numbers alone are "estimate",
            "interval" and "verdict"; with a prior also "mean", "prior_mean", "prior_sd",
            "probability_above" and "probability_below"; without one "sceptic_sd" and "safe_mean".
        level, threshold, exponentiate
            These are as in `summary`.
        latex
            Whether to write LaTeX.

        Returns
        -------
        str
            It goes inside a sentence of your own.

        Examples
        --------
        >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
        >>> impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80).in_text("x")
        'posterior mean 1.60 to 1.94, 95% credible interval 0.72 to 2.89'
        """
        from impreg.report.prose.in_text import in_text
        from impreg.report.results.request import ReportRequest
        from impreg.report.writers import escaping

        request = ReportRequest(level=level, threshold=threshold, exponentiate=exponentiate)
        text = escaping.typeset(in_text(self._inference, what, part, request))
        return escaping.latex(text) if latex else text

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
