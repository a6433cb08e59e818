"""The answers of an inference to one request, gathered once for words, tables and figures."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from impreg.arrays import Columns
from impreg.errors import ImpregError, unknown_name
from impreg.inference import Inference, tables
from impreg.inference.tables import JointConflict
from impreg.likelihood.meanings import column_meanings
from impreg.posterior.student import critical_value
from impreg.report.characters import harmless
from impreg.report.numbers import PLAIN, DisplayNotation, percent
from impreg.report.results.quantity import Bounds, Quantity
from impreg.report.results.request import ReportRequest

Rows = dict[str, dict[str, Any]]


class Findings:
    """Each part is computed when it is first needed."""

    def __init__(
        self, inference: Inference, request: ReportRequest, notation: DisplayNotation = PLAIN
    ) -> None:
        self.inference, self.request, self.notation = inference, request, notation
        self.level = request.level
        self.percent = percent(request.level)
        self.provenance = inference.data.provenance
        self.from_estimates = inference.data.least_squares is None
        # What the posterior is compared with, as a heading and within a sentence.
        self.baseline, self.estimate = (
            ("Estimate", "given estimate")
            if self.from_estimates
            else ("Least squares", "least-squares estimate")
        )
        names = inference.data.names
        standard_name = inference.data.coefficients.standard_name
        self._labels = {standard_name(name): label for name, label in request.labels.items()}
        labelled = (*names, inference.data.design.response)
        for name in self._labels:
            if name not in labelled:
                raise unknown_name("coefficient or response", name, labelled, "The model")
        for name in request.lincoms:
            if name in names:
                raise ImpregError(f'lincoms: "{name}" is a coefficient. Choose another name.')
        self._thresholds = request.threshold
        if isinstance(request.threshold, Mapping):
            self._thresholds = {
                name: value
                for name, value in request.threshold.items()
                if name not in request.lincoms
            }

    @cached_property
    def summary(self) -> Rows:
        return self._by_coefficient(tables.summary(self.inference, self.level, self._thresholds))

    @cached_property
    def prior_summary(self) -> Rows:
        columns = tables.prior_summary(self.inference, self.level, self._thresholds)
        return self._by_coefficient(columns)

    @cached_property
    def sensitivity(self) -> Rows:
        columns = tables.prior_sensitivity(self.inference, self.level, self._thresholds)
        return self._by_coefficient(columns)

    @cached_property
    def joint_conflict(self) -> JointConflict:
        return tables.joint_conflict(self.inference, self.level)

    @cached_property
    def canonical(self) -> Rows:
        return self._by_coefficient(tables.canonical(self.inference))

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
        found = {}
        for name, prior in self.request.scenarios.items():
            try:
                found[name] = Findings(self.inference.with_prior(prior), request, self.notation)
            except ImpregError as error:
                raise ImpregError(f'In scenario "{name}": {error}') from None
        return found

    @cached_property
    def quantities(self) -> dict[str, Quantity]:
        """The estimable coefficients in the model's order, then the combinations."""
        inference, found = self.inference, {}
        meanings, thresholds = (
            column_meanings(inference.data.design, inference.data.estimates),
            inference.data.coefficients.thresholds,
        )
        for (name, row), threshold in zip(
            self.summary.items(), thresholds(self._thresholds).tolist(), strict=True
        ):
            if row["verdict"]:
                meaning, prior = meanings.get(name, ""), self.prior_summary[name]
                found[name] = self._quantity(name, meaning, threshold, row, prior)
        for name, what in self.request.lincoms.items():
            row, threshold = self.lincom_summary[name], self._lincom_threshold(name)
            prior = _only_row(tables.prior_lincom(inference, what, self.level, threshold))
            spelled = self._spelled(what) * (self._spelled(what) != name)
            found[name] = self._quantity(name, spelled, threshold, row, prior)
        return found

    @cached_property
    def bounded(self) -> list[Quantity]:
        return [self.quantities[name] for name in self.inference.bounded]

    @cached_property
    def flat(self) -> list[Quantity]:
        others = {*self.inference.bounded, *self.request.lincoms}
        return [quantity for name, quantity in self.quantities.items() if name not in others]

    @cached_property
    def lincoms(self) -> list[Quantity]:
        return [self.quantities[name] for name in self.request.lincoms]

    @cached_property
    def compared(self) -> list[Quantity]:
        """The coefficients that the prior or any scenario bounds, then the combinations."""
        fits = [self, *self.scenarios.values()]
        names = dict.fromkeys(name for each in fits for name in each.inference.bounded)
        return [self.quantities[name] for name in names] + self.lincoms

    @cached_property
    def featured(self) -> list[Quantity]:
        return self.bounded + self.lincoms

    def strengths(self, quantity: Quantity) -> tuple[float, float]:
        """Its `sceptic_n0` and `tipping_n0`."""
        rows = self.lincom_summary if quantity.name in self.request.lincoms else self.sensitivity
        return rows[quantity.name]["sceptic_n0"], rows[quantity.name]["tipping_n0"]

    def label(self, name: str) -> str:
        return harmless(self._labels.get(name, name))

    @cached_property
    def ls_df(self) -> float:
        """Of least squares' reference distribution; infinite for the normal."""
        return self.inference.noise.df

    def _lincom_threshold(self, name: str) -> float:
        threshold = self.request.threshold
        return threshold.get(name, 0.0) if isinstance(threshold, Mapping) else threshold

    def _spelled(self, weights: Mapping[str, float]) -> str:
        terms = [
            f"{self.notation.minus if weight < 0 else '+'} "
            + ("" if abs(weight) == 1 else f"{self.notation.signed(f'{abs(weight):.6g}')} ")
            + self.label(name)
            for name, weight in weights.items()
        ]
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
        margin = critical_value(self.ls_df, self.level) * se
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
        """R's names can clash, as `a1` does with level 1 of `a`; a later one is then marked."""
        found: Rows = {}
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        for name, row in zip(self.inference.data.names, rows, strict=True):
            while name in found:
                name += "'"
            found[name] = dict(zip(columns, row, strict=True))
        return found


def _only_row(columns: Columns) -> dict[str, Any]:
    return {name: values.item(0) for name, values in columns.items()}
