"""The answers of an inference to one request, gathered once for words, tables and figures."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from impreg.inference import tables
from impreg.inference.tables import JointConflict
from impreg.posterior.student import critical_value
from impreg.report.characters import harmless
from impreg.report.results.data_findings import DataFindings
from impreg.report.results.footing import Footing
from impreg.report.results.memory import remembered
from impreg.report.results.quantity import Bounds, Quantity
from impreg.report.results.rows import Rows, named_rows, only_row


class TippingPoints(NamedTuple):
    """These are the strengths at which a sceptic's prior, and the stated one, undo a verdict."""

    sceptic_n0: float
    tipping_n0: float


class Findings(DataFindings):
    """These add to the data's findings those under the fit's set of priors."""

    @cached_property
    def footing(self) -> Footing:
        return Footing.of(self.inference)

    @cached_property
    def scenarios(self) -> dict[str, "Findings"]:
        return scenario_findings(self)

    @property
    @remembered
    def summary(self) -> Rows:
        """Give a row for each coefficient, and then for each key that is a combination."""
        rows = self._by_coefficient(tables.summary(self.inference, self.level, self._thresholds))
        if self.keys.names:
            columns = self.keys.summary(self.inference, self.level, self._key_thresholds)
            rows |= named_rows(self.keys.names, columns)
        return rows

    @property
    @remembered
    def prior_summary(self) -> Rows:
        columns = tables.prior_summary(self.inference, self.level, self._thresholds)
        rows = self._by_coefficient(columns)
        if self.keys.names:
            columns = self.keys.prior_summary(self.inference, self.level, self._key_thresholds)
            rows |= named_rows(self.keys.names, columns)
        return rows

    @property
    @remembered
    def sensitivity(self) -> Rows:
        inference, thresholds = self.inference, self._thresholds
        own_keys = [self.keys.standard_name(key) for key in inference.bounded_combinations]
        if isinstance(thresholds, Mapping):
            thresholds = {**thresholds, **{key: self._key_thresholds[key] for key in own_keys}}
        columns = tables.prior_sensitivity(inference, self.level, thresholds)
        return named_rows([*inference.data.names, *own_keys], columns)

    @property
    @remembered
    def joint_conflict(self) -> JointConflict:
        return tables.joint_conflict(self.inference, self.level)

    @property
    @remembered
    def canonical(self) -> Rows:
        """Give Walter's y0 and y1, which need a design prior on everything and a known σ."""
        inference = self.inference
        is_sigma_known = isinstance(inference.given_sigma, float)
        is_on_coefficients = not self.flat and not inference.bounded_combinations
        if inference.prior.kind != "design" or not is_sigma_known or not is_on_coefficients:
            return {}
        return self._by_coefficient(tables.canonical(inference))

    @property
    @remembered
    def lincom_summary(self) -> Rows:
        return {
            name: only_row(
                tables.lincom(self.inference, what, self.level, self.lincom_threshold(name))
            )
            for name, what in self.request.lincoms.items()
        }

    @cached_property
    def quantities(self) -> dict[str, Quantity]:
        """Gather the estimable coefficients in the model's order, and then the combinations."""
        inference, found = self.inference, {}
        thresholds = inference.data.coefficients.thresholds(self._thresholds).tolist()
        thresholds += self._key_thresholds.values()
        for (name, row), threshold in zip(self.summary.items(), thresholds, strict=True):
            if row["verdict"]:  # An aliased column has none.
                meaning, prior = self._meanings.get(name, ""), self.prior_summary[name]
                found[name] = self._quantity(name, meaning, threshold, row, prior)
        for name, what in self.request.lincoms.items():
            if name in self.keys.names:
                continue
            row, threshold = self.lincom_summary[name], self.lincom_threshold(name)
            prior = only_row(tables.prior_lincom(inference, what, self.level, threshold))
            found[name] = self._quantity(name, self._lincom_detail(name), threshold, row, prior)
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

    @cached_property
    def _without_key(self) -> list[Quantity]:
        others = {*self.inference.bounded, *self.keys.names, *self.request.lincoms}
        return [quantity for name, quantity in self.quantities.items() if name not in others]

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


def scenario_findings(findings: DataFindings) -> dict[str, Findings]:
    """Give each scenario the `keys` of the main findings, so that all have the same rows."""
    return {
        name: Findings(fit, request, findings.notation, findings.keys)
        for name, (fit, request) in findings.scenario_fits.items()
    }


def _distinct(quantities: Iterable[Quantity]) -> list[Quantity]:
    return list({quantity.name: quantity for quantity in quantities}.values())
