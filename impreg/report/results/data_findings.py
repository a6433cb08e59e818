"""The findings that need no prior: the names and thresholds, and what would overturn a result."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from impreg.arrays import Columns
from impreg.errors import ImpregError, listing, unknown_name
from impreg.inference import Inference, overturning
from impreg.inference.core import What
from impreg.inference.likelihood_curves import likelihood_interval
from impreg.inference.ratios import ratio_name, read_threshold
from impreg.likelihood.meanings import column_meanings
from impreg.likelihood.robust_support import lacks_variance
from impreg.posterior.profile.curve import Profile
from impreg.posterior.student import critical_value
from impreg.priors.identification import weight_matrix
from impreg.priors.sigma import InverseGamma, learnt_noise
from impreg.report.characters import harmless, shortened
from impreg.report.numbers import PLAIN, DisplayNotation, percent
from impreg.report.results.combination_keys import CombinationKeys
from impreg.report.results.memory import answers_to, remembered
from impreg.report.results.quantity import Breakdown
from impreg.report.results.request import ReportRequest
from impreg.report.results.rows import Rows, named_rows, only_row

_FEW = 6
_SHORT_LABEL = 32


class DataFindings:
    """Findings hold all that a writer may show. Each part is computed when it is first needed.

    Those of a report have a `focus`, and ask the slow questions of few other quantities.
    """

    def __init__(
        self,
        inference: Inference,
        request: ReportRequest,
        notation: DisplayNotation = PLAIN,
        keys: CombinationKeys | None = None,
        focus: Sequence[str] | None = None,
    ) -> None:
        self.inference, self.request, self.notation = inference, request, notation
        self.answers = answers_to(inference, request)
        self.level = request.level
        self.percent = percent(request.level)
        self.provenance = inference.data.provenance
        self.ratio = ratio_name(inference.data)
        self.unit = self.provenance.model.unit if self.provenance.model else "observation"
        self._given_threshold = read_threshold(
            inference.data, request.threshold, request.exponentiate
        )
        self.saw_rows = inference.data.least_squares is not None
        # If not, the covariance of the estimates is complete as it stands, and σ plays no part.
        self.scales_with_sigma = inference.data.residuals is not None
        # These name what the posterior is compared with, as a heading and within a sentence.
        if self.saw_rows:
            self.baseline, self.estimate = "Least squares", "least-squares estimate"
        else:
            self.baseline, self.estimate = "Estimate", "given estimate"
        fits = [inference, *(fit for fit, _ in self.scenario_fits.values())]
        self.keys = keys or CombinationKeys(inference.data.coefficients, fits)
        self._labels = {
            self.keys.standard_name(name): label for name, label in request.labels.items()
        }
        self._check_names()
        self._add_lincoms_in_focus()
        self._thresholds, self._key_thresholds = self._split_thresholds()
        for name in self.request.lincoms:
            if self.shown_as(name) != name:
                self._labels.setdefault(self.shown_as(name), name)
        self.focus_names = None if focus is None else tuple(focus)

    @property
    @remembered
    def scenario_fits(self) -> dict[str, tuple[Inference, ReportRequest]]:
        """Fit each scenario, and give it a request that has no scenarios of its own."""
        fits = {}
        for name, prior in self.request.scenarios.items():
            try:
                fits[name] = self.inference.with_prior(prior), replace(self.request, scenarios={})
            except ImpregError as error:
                raise ImpregError(f'In scenario "{name}": {error}') from None
        # Each fit is compared with the others on all that any of them bounds.
        titled = {"Under the fit's own prior": self.inference} if self.inference.placed else {}
        titled |= {f'In scenario "{name}"': fit for name, (fit, _) in fits.items()}
        for (title, fit), (_, other) in itertools.permutations(titled.items(), 2):
            try:
                fit.quantities(weight_matrix(other.placed, other.data))
            except ImpregError as error:
                raise ImpregError(f"{title}: {error}") from None
        return fits

    @cached_property
    def askable(self) -> dict[str, tuple[What, float]]:
        """Give the meaning and threshold of each estimable coefficient, key and lincom."""
        coefficients = self.inference.data.coefficients
        columns = {
            "threshold": coefficients.thresholds(self._thresholds),
            "estimable": coefficients.estimable,
        }
        found: dict[str, tuple[What, float]] = {
            name: (name, row["threshold"])
            for name, row in self._by_coefficient(columns).items()
            if row["estimable"]
        }
        for name, threshold in self._key_thresholds.items():
            found[name] = name, threshold
        for name, what in self.request.lincoms.items():
            found.setdefault(name, (what, self.lincom_threshold(name)))
        return found

    def has_variance(self, name: str) -> bool:
        if name in self._coefficient_breakdowns:
            return not math.isnan(self._coefficient_breakdowns[name]["sceptic_sd"])
        data = self.inference.data
        return not lacks_variance(data, data.coefficients.combination(self.askable[name][0])).any()

    @remembered
    def breakdown_row(self, name: str) -> dict[str, Any]:
        if name in self._coefficient_breakdowns:
            return self._coefficient_breakdowns[name]
        what, threshold = self.askable[name]
        return only_row(overturning.breakdown(self.inference, what, self.level, threshold)[1])

    def breakdown_of(self, name: str) -> Breakdown:
        """Say which priors would overturn the data's verdict on one quantity."""
        inference, (what, threshold) = self.inference, self.askable[name]
        row, noise = self.breakdown_row(name), inference.noise
        if isinstance(inference.given_sigma, InverseGamma):
            noise = learnt_noise(inference.data, inference.given_sigma)
        error = row["ls_se"] * noise.sigma / inference.noise.sigma
        alone = self._data_alone(what, row["ls"], row["ls_se"], error, noise.df)
        profile = self._profile_of(what)
        return Breakdown(
            name=name,
            what=what,
            label=self.label(name),
            detail=harmless(self._meanings.get(name, "")),
            notation=self.notation,
            threshold=threshold,
            **alone,
            centre=profile.peak if profile else row["ls"],
            width=self.data_width(what, row["ls_se"]),
            sceptic_sd=row["sceptic_sd"],
            safe_mean=row["safe_mean"],
        )

    def data_width(self, what: What, error: float) -> float:
        """Give the width of a quantity's likelihood, which without a profile is its `error`."""
        profile = self._profile_of(what)
        return profile.width if profile else error

    def label(self, name: str) -> str:
        return harmless(self._labels.get(name, name))

    def short_label(self, name: str) -> str:
        """Shorten a long label for page one, unless it would then read like another."""
        label = self.label(name)
        short = shortened(label, _SHORT_LABEL)
        if short == label:
            return label
        alike = sum(shortened(self.label(each), _SHORT_LABEL) == short for each in self.askable)
        return short if alike == 1 else label

    def shown_as(self, name: str) -> str:
        """Name the prior's key that a lincom only repeats, so that it is not reported twice."""
        key = name in self.request.lincoms and self.keys.name_of(self.request.lincoms[name])
        return key if key and self._key_thresholds[key] == self.lincom_threshold(name) else name

    @cached_property
    def definitions(self) -> dict[str, str]:
        """Spell out each lincom whose name does not, since it is shown by that name alone."""
        coefficients, found = self.inference.data.coefficients, {}
        for name, what in self.request.lincoms.items():
            weights = coefficients.weights(what)
            by_name = {coefficients.names[place]: weight for place, weight in weights.items()}
            if name not in (*what, self._spelled(what), self._spelled(by_name)):
                found[harmless(name)] = self._spelled(by_name)
        return found

    def lincom_threshold(self, name: str) -> float:
        if name in self._key_thresholds:
            return self._key_thresholds[name]
        threshold = self._given_threshold
        return threshold.get(name, 0.0) if isinstance(threshold, Mapping) else threshold

    @cached_property
    def _meanings(self) -> dict[str, str]:
        return column_meanings(self.inference.data.design, self.inference.data.estimates)

    @property
    @remembered
    def _coefficient_breakdowns(self) -> Rows:
        """Break down all the coefficients in one pass, unless only a few will be asked about."""
        inference = self.inference
        if 0 < len(inference.bounded) <= _FEW:
            return {}
        _, columns = overturning.breakdown(inference, None, self.level, self._thresholds)
        return self._by_coefficient(columns)

    def _data_alone(
        self, what: What, ls: float, se: float, error: float, df: float
    ) -> dict[str, Any]:
        """Give an `Estimate`'s numbers and scale. Without a profile, `error` sets the interval."""
        data = self.inference.data
        if data.coefficient_df is not None:
            df = data.df_of(data.coefficients.combination(what))
        margin = critical_value(df, self.level) * error
        interval = ls - margin, ls + margin
        if profile := self._profile_of(what):
            interval = likelihood_interval(profile, self.level)
            if profile.is_separated:
                ls, se = interval[0] if profile.open_ends[0] else interval[1], math.inf
        scale = {"ratio": self.ratio, "is_exponentiated": self.request.exponentiate}
        return {"ls": ls, "ls_se": se, "ls_ci": interval, **scale}

    def _profile_of(self, what: What) -> Profile | None:
        data = self.inference.data
        return data.profile_of(data.coefficients.combination(what)[0]) if data.profiles else None

    def _add_lincoms_in_focus(self) -> None:
        """Make a lincom of each combination in the focus that has no name yet."""
        coefficients, lincoms = self.inference.data.coefficients, dict(self.request.lincoms)
        for typed in self.request.focus or ():
            if typed in lincoms or coefficients.has(typed) or self.keys.name_of(typed):
                continue
            try:
                coefficients.combination(typed)
            except ImpregError as error:
                others = f" The lincoms are {listing(lincoms)}." if lincoms else ""
                raise ImpregError(f"In focus: {error}{others}") from None
            lincoms[typed] = {typed: 1.0}
        if len(lincoms) > len(self.request.lincoms):
            self.request = replace(self.request, lincoms=lincoms)

    def _check_names(self) -> None:
        names = self.inference.data.names
        labelled = (*names, *self.keys.names, self.inference.data.design.response)
        for name in self._labels:
            if name not in labelled:
                raise unknown_name("coefficient or response", name, labelled, "The model")
        for name, what in self.request.lincoms.items():
            if name in names:
                raise ImpregError(f'lincoms: "{name}" is a coefficient. Choose another name.')
            if name in self.keys.names and self.keys.name_of(what) != name:
                raise ImpregError(
                    f'lincoms: "{name}" is a key of the prior, with other weights. Choose another '
                    "name."
                )

    def _split_thresholds(self) -> tuple[float | Mapping[str, float], dict[str, float]]:
        """Return the thresholds of the coefficients, and those of the combination keys."""
        given = self._given_threshold
        if not isinstance(given, Mapping):
            return given, dict.fromkeys(self.keys.names, given)
        of_coefficients, of_keys = {}, dict.fromkeys(self.keys.names, 0.0)
        for name, value in given.items():
            if name in self.request.lincoms and name not in of_keys:
                continue
            if key := self.keys.name_of(name):
                of_keys[key] = value
            else:
                of_coefficients[name] = value
        return of_coefficients, of_keys

    def _spelled(self, weights: Mapping[str, float]) -> str:
        """Write a combination as a sum, such as "a - 0.5 b"."""
        terms = []
        for name, weight in weights.items():
            terms.append(self.notation.minus if weight < 0 else "+")
            if abs(weight) != 1:
                terms.append(self.notation.signed(f"{abs(weight):.6g}"))
            is_whole = len(weights) == 1 and weight == 1
            is_name = self.inference.data.coefficients.has(name)
            terms.append(self.label(name) if is_whole or is_name else f"({self.label(name)})")
        return " ".join(terms).removeprefix("+ ")

    def _by_coefficient(self, columns: Columns) -> Rows:
        return named_rows(self.inference.data.names, columns)
