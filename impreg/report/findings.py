"""The answers of an inference to one request, gathered once for words, tables and figures."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from scipy.special import ndtri, stdtrit

from impreg.errors import ImpregError, unknown_name
from impreg.inference import Inference
from impreg.report.characters import harmless
from impreg.report.numbers import PLAIN, Notation, percent
from impreg.report.quantity import Bounds, Quantity
from impreg.report.request import ReportRequest

Rows = dict[str, dict[str, Any]]


class Findings:
    """Each part is computed when it is first needed."""

    def __init__(
        self, inference: Inference, request: ReportRequest, notation: Notation = PLAIN
    ) -> None:
        self.inference, self.request, self.notation = inference, request, notation
        self.level = request.level
        self.percent = percent(request.level)
        self.provenance = inference.evidence.provenance
        self.from_estimates = self.provenance.producer == "estimates"
        names = inference.names
        for name in request.labels:
            if name not in names and name != inference.evidence.design.response:
                raise unknown_name("coefficient to label,", name, names, "The model")
        for name in request.lincoms:
            if name in names:
                raise ImpregError(f'lincoms: "{name}" is a coefficient. Choose another name.')
        threshold = request.threshold
        if isinstance(threshold, Mapping):
            threshold = {k: value for k, value in threshold.items() if k not in request.lincoms}
        self._coefficient_threshold = threshold

    @cached_property
    def summary(self) -> Rows:
        columns = self.inference.summary_columns(self.level, self._coefficient_threshold)
        rows = zip(*columns.values(), strict=True)
        return {
            name: dict(zip(columns, row, strict=True))
            for name, row in zip(self.inference.names, rows, strict=True)
        }

    @cached_property
    def prior_summary(self) -> Rows:
        return _rows(self.inference.prior_summary(self.level, self._coefficient_threshold))

    @cached_property
    def sensitivity(self) -> Rows:
        return _rows(self.inference.prior_sensitivity(self.level, self._coefficient_threshold))

    @cached_property
    def joint_conflict(self) -> dict[str, Any]:
        return dict(self.inference.joint_conflict(self.level).items())

    @cached_property
    def lincom_summary(self) -> Rows:
        return {
            name: dict(self.inference.lincom(what, self.level, self._threshold(name)).items())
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
        found = {}
        aliased, meanings = set(self.inference.aliased), self.inference.meanings
        for name, row in self.summary.items():
            if name not in aliased:
                detail = [name] * (name in self.request.labels) + [meanings.get(name, "")]
                found[name] = self._quantity(
                    name, name, ": ".join(filter(None, detail)), row, self.prior_summary[name]
                )
        for name, what in self.request.lincoms.items():
            row = self.lincom_summary[name]
            prior = dict(self.inference.prior_lincom(what, self.level, self._threshold(name)))
            found[name] = self._quantity(name, what, self._spelled(what), row, prior)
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

    def strengths(self, quantity: Quantity) -> tuple[float, float]:
        """Its `sceptic_n0` and `tipping_n0`."""
        rows = self.lincom_summary if quantity.name in self.request.lincoms else self.sensitivity
        return rows[quantity.name]["sceptic_n0"], rows[quantity.name]["tipping_n0"]

    def label(self, name: str) -> str:
        return harmless(self.request.labels.get(name, name))

    @cached_property
    def ls_df(self) -> float:
        """Of least squares' reference distribution; infinite for the normal."""
        df = self.inference.df_residual
        return math.inf if isinstance(self.inference.given_sigma, float) or df is None else df

    @cached_property
    def _critical(self) -> float:
        tail = (1 - self.level) / 2
        return -float(stdtrit(self.ls_df, tail) if self.ls_df < math.inf else ndtri(tail))

    def _threshold(self, name: str) -> float:
        threshold = self.request.threshold
        return threshold.get(name, 0.0) if isinstance(threshold, Mapping) else threshold

    def _spelled(self, weights: Mapping[str, float]) -> str:
        terms = [
            f"{self.notation.minus if weight < 0 else '+'} "
            + ("" if abs(weight) == 1 else f"{self.notation.signed(f'{abs(weight):.6g}')} ")
            + name
            for name, weight in weights.items()
        ]
        return " ".join(terms).removeprefix("+ ")

    def _quantity(
        self,
        name: str,
        what: str | Mapping[str, float],
        detail: str,
        row: Mapping[str, Any],
        prior_row: Mapping[str, Any],
    ) -> Quantity:
        prior = Bounds.of(prior_row)
        ls, se, conflict = float(row["ls"]), float(row["ls_se"]), row.get("conflict")
        return Quantity(
            name=name,
            what=what,
            label=self.label(name),
            detail=harmless(detail),
            notation=self.notation,
            threshold=self._threshold(name),
            ls=ls,
            ls_se=se,
            ls_ci=(ls - self._critical * se, ls + self._critical * se),
            prior=prior if math.isfinite(prior.imprecision) else None,
            posterior=Bounds.of(row),
            verdict=row["verdict"],
            conflict=conflict if isinstance(conflict, str) else None,
        )


def _rows(table: Any) -> Rows:
    return table.to_dict("index")
