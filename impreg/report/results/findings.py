"""The answers of an inference to one request, gathered once for words, tables and figures."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from impreg.arrays import Columns
from impreg.errors import ImpregError, unknown_name
from impreg.inference import Inference, tables
from impreg.inference.tables import JointConflict
from impreg.likelihood.meanings import column_meanings
from impreg.posterior.student import critical_value
from impreg.report.characters import harmless
from impreg.report.numbers import PLAIN, DisplayNotation, percent
from impreg.report.results.combination_keys import CombinationKeys
from impreg.report.results.footing import Footing
from impreg.report.results.quantity import Bounds, Quantity
from impreg.report.results.request import ReportRequest

# The keys are the row, and then the column.
Rows = dict[str, dict[str, Any]]


class TippingPoints(NamedTuple):
    """These are the strengths at which a sceptic's prior, and the stated one, undo a verdict."""

    sceptic_n0: float
    tipping_n0: float


class Findings:
    """Findings hold all that a writer may show. Each part is computed when it is first needed.

    A scenario is given the `keys` of the main findings, so that the two have the same rows.
    """

    def __init__(
        self,
        inference: Inference,
        request: ReportRequest,
        notation: DisplayNotation = PLAIN,
        keys: CombinationKeys | None = None,
    ) -> None:
        self.inference, self.request, self.notation = inference, request, notation
        self.footing = Footing.of(inference)
        self.level = request.level
        self.percent = percent(request.level)
        self.provenance = inference.data.provenance
        self.saw_rows = inference.data.least_squares is not None
        # If not, the covariance of the estimates is complete as it stands, and σ plays no part.
        self.scales_with_sigma = inference.data.residuals is not None
        # These name what the posterior is compared with, as a heading and within a sentence.
        if self.saw_rows:
            self.baseline, self.estimate = "Least squares", "least-squares estimate"
        else:
            self.baseline, self.estimate = "Estimate", "given estimate"
        self._scenario_fits = _scenario_fits(inference, request)
        fits = [inference, *self._scenario_fits.values()]
        self.keys = keys or CombinationKeys(inference.data.coefficients, fits)
        self._labels = {
            self.keys.standard_name(name): label for name, label in request.labels.items()
        }
        self._check_names()
        self._thresholds, self._key_thresholds = self._split_thresholds()

    @cached_property
    def summary(self) -> Rows:
        """Give a row for each coefficient, and then for each key that is a combination."""
        rows = self._by_coefficient(tables.summary(self.inference, self.level, self._thresholds))
        if self.keys.names:
            columns = self.keys.summary(self.inference, self.level, self._key_thresholds)
            rows |= _named_rows(self.keys.names, columns)
        return rows

    @cached_property
    def prior_summary(self) -> Rows:
        columns = tables.prior_summary(self.inference, self.level, self._thresholds)
        rows = self._by_coefficient(columns)
        if self.keys.names:
            columns = self.keys.prior_summary(self.inference, self.level, self._key_thresholds)
            rows |= _named_rows(self.keys.names, columns)
        return rows

    @cached_property
    def sensitivity(self) -> Rows:
        inference, thresholds = self.inference, self._thresholds
        own_keys = [self.keys.standard_name(key) for key in inference.bounded_combinations]
        if isinstance(thresholds, Mapping):
            thresholds = {**thresholds, **{key: self._key_thresholds[key] for key in own_keys}}
        columns = tables.prior_sensitivity(inference, self.level, thresholds)
        return _named_rows([*inference.data.names, *own_keys], columns)

    @cached_property
    def joint_conflict(self) -> JointConflict:
        return tables.joint_conflict(self.inference, self.level)

    @cached_property
    def canonical(self) -> Rows:
        """Give Walter's y0 and y1, which need a design prior on everything and a known σ."""
        inference = self.inference
        is_sigma_known = isinstance(inference.given_sigma, float)
        is_on_coefficients = not self.flat and not inference.bounded_combinations
        if inference.prior.kind != "design" or not is_sigma_known or not is_on_coefficients:
            return {}
        return self._by_coefficient(tables.canonical(inference))

    @cached_property
    def lincom_summary(self) -> Rows:
        return {
            name: _only_row(
                tables.lincom(self.inference, what, self.level, self._lincom_threshold(name))
            )
            for name, what in self.request.lincoms.items()
        }

    @cached_property
    def scenarios(self) -> dict[str, "Findings"]:
        request = replace(self.request, scenarios={})
        return {
            name: Findings(fit, request, self.notation, self.keys)
            for name, fit in self._scenario_fits.items()
        }

    @cached_property
    def quantities(self) -> dict[str, Quantity]:
        """Gather the estimable coefficients in the model's order, and then the combinations."""
        inference, found = self.inference, {}
        meanings = column_meanings(inference.data.design, inference.data.estimates)
        thresholds = inference.data.coefficients.thresholds(self._thresholds).tolist()
        thresholds += self._key_thresholds.values()
        for (name, row), threshold in zip(self.summary.items(), thresholds, strict=True):
            if row["verdict"]:  # An aliased column has none.
                meaning, prior = meanings.get(name, ""), self.prior_summary[name]
                found[name] = self._quantity(name, meaning, threshold, row, prior)
        for name, what in self.request.lincoms.items():
            if name in self.keys.names:
                continue
            row, threshold = self.lincom_summary[name], self._lincom_threshold(name)
            prior = _only_row(tables.prior_lincom(inference, what, self.level, threshold))
            spelled = self._spelled(what)
            detail = "" if spelled == name else spelled
            found[name] = self._quantity(name, detail, threshold, row, prior)
        return found

    @cached_property
    def bounded(self) -> list[Quantity]:
        return [self.quantities[name] for name in self.keys.bounded_by(self.inference)]

    @cached_property
    def implied(self) -> list[Quantity]:
        """List the coefficients that get a prior only through the keys that are combinations."""
        return [quantity for quantity in self._without_key if quantity.prior]

    @cached_property
    def flat(self) -> list[Quantity]:
        return [quantity for quantity in self._without_key if not quantity.prior]

    @cached_property
    def lincoms(self) -> list[Quantity]:
        return [self.quantities[name] for name in self.request.lincoms]

    @cached_property
    def ever_bounded(self) -> list[Quantity]:
        """List the coefficients that the prior or any scenario bounds."""
        fits = [self, *self.scenarios.values()]
        names = dict.fromkeys(
            name for each in fits for name in self.keys.bounded_by(each.inference)
        )
        return [self.quantities[name] for name in names]

    @cached_property
    def never_bounded(self) -> list[Quantity]:
        bounded = {quantity.name for quantity in self.ever_bounded}
        return [quantity for quantity in self.flat if quantity.name not in bounded]

    @cached_property
    def compared(self) -> list[Quantity]:
        """List the quantities that are compared across the scenarios."""
        return _distinct(self.ever_bounded + self.implied + self.lincoms)

    @cached_property
    def featured(self) -> list[Quantity]:
        """List the quantities that get sentences and figures."""
        return _distinct(self.bounded + self.lincoms)

    def tipping_points(self, quantity: Quantity) -> TippingPoints:
        rows = self.lincom_summary if quantity.name in self.request.lincoms else self.sensitivity
        row = rows[quantity.name]
        return TippingPoints(row["sceptic_n0"], row["tipping_n0"])

    def label(self, name: str) -> str:
        return harmless(self._labels.get(name, name))

    @cached_property
    def _without_key(self) -> list[Quantity]:
        others = {*self.inference.bounded, *self.keys.names, *self.request.lincoms}
        return [quantity for name, quantity in self.quantities.items() if name not in others]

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
        given = self.request.threshold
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

    def _lincom_threshold(self, name: str) -> float:
        if name in self._key_thresholds:
            return self._key_thresholds[name]
        threshold = self.request.threshold
        return threshold.get(name, 0.0) if isinstance(threshold, Mapping) else threshold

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

    def _quantity(
        self,
        name: str,
        detail: str,
        threshold: float,
        row: Mapping[str, Any],
        prior_row: Mapping[str, Any],
    ) -> Quantity:
        prior = Bounds.of(prior_row)
        ls, se = float(row["ls"]), float(row["ls_se"])
        margin = critical_value(self.inference.noise.df, self.level) * se
        return Quantity(
            name=name,
            what=self.request.lincoms.get(name, name),
            label=self.label(name),
            detail=harmless(detail),
            notation=self.notation,
            threshold=threshold,
            ls=ls,
            ls_se=se,
            ls_ci=(ls - margin, ls + margin),
            prior=prior if math.isfinite(prior.imprecision) else None,
            posterior=Bounds.of(row),
            verdict=row["verdict"],
            conflict=row.get("conflict"),
        )

    def _by_coefficient(self, columns: Columns) -> Rows:
        return _named_rows(self.inference.data.names, columns)


def _scenario_fits(inference: Inference, request: ReportRequest) -> dict[str, Inference]:
    fits = {}
    for name, prior in request.scenarios.items():
        try:
            fits[name] = inference.with_prior(prior)
        except ImpregError as error:
            raise ImpregError(f'In scenario "{name}": {error}') from None
    return fits


def _distinct(quantities: Iterable[Quantity]) -> list[Quantity]:
    return list({quantity.name: quantity for quantity in quantities}.values())


def _named_rows(names: Iterable[str], columns: Columns) -> Rows:
    """Turn columns into named rows, marking a name that repeats an earlier one.

    R's names can clash, as `a1` does with level 1 of `a`.
    """
    found: Rows = {}
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    for name, row in zip(names, rows, strict=True):
        while name in found:
            name += "'"
        found[name] = dict(zip(columns, row, strict=True))
    return found


def _only_row(columns: Columns) -> dict[str, Any]:
    return {name: values.item(0) for name, values in columns.items()}
