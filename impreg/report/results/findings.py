"""The answers of an inference to one request, gathered once for words, tables and figures."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from impreg.inference import overturning, tables
from impreg.inference.tables import JointConflict
from impreg.posterior.overturning.stretches import Stretch
from impreg.priors.strength_scale import StrengthScale
from impreg.report.characters import harmless
from impreg.report.results.data_findings import DataFindings
from impreg.report.results.footing import Footing
from impreg.report.results.memory import remembered
from impreg.report.results.quantity import Bounds, Quantity
from impreg.report.results.rows import Rows, named_rows, only_row

_MOST_CHEAP = 3  # priors by sd, beyond which each bound takes milliseconds
_MOST_FOLLOWED = 20
_MOST_SDS_FOLLOWED = 12  # beyond which each tipping point is a long search
_MOST_BESIDE_FOCUS = 6  # bounded quantities, beyond which only those in focus are featured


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
    def sensitivity(self) -> Rows:
        """Give a row for each coefficient and key, or with a focus for those that are featured."""
        if self.focus_names is None:
            return self._sensitivity_of_all()
        names = [each.name for each in self.featured if each.name in self.summary]
        return self._sensitivity_of(tuple(names)) if names else {}

    @remembered
    def _sensitivity_of(self, names: tuple[str, ...]) -> Rows:
        thresholds = np.array([self.askable[name][1] for name in names])
        columns = tables.prior_sensitivity_of(self.inference, names, self.level, thresholds)
        return named_rows(names, columns)

    @remembered
    def _sensitivity_of_all(self) -> Rows:
        inference, thresholds = self.inference, self._thresholds
        own_keys = [self.keys.standard_name(key) for key in inference.bounded_combinations]
        if isinstance(thresholds, Mapping):
            thresholds = {**thresholds, **{key: self._key_thresholds[key] for key in own_keys}}
        columns = tables.prior_sensitivity(inference, self.level, thresholds)
        return named_rows([*inference.data.names, *own_keys], columns)

    @property
    @remembered
    def conflicts(self) -> Rows:
        """Give the conflict columns of `sensitivity`, which need no search."""
        names = [each.name for each in self.bounded]
        return named_rows(names, tables.conflicts(self.inference, self.level))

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
            found[name] = self._quantity(name, "", threshold, row, prior)
        return found

    def check_posteriors(self, names: Iterable[str]) -> None:
        """Refuse a separated quantity that the prior leaves free, and say why."""
        for name in names:
            if self.inference.data.profiles and name in self.askable:
                self.inference.quantity(self.askable[name][0])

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
        return _distinct(self.quantities[self.shown_as(name)] for name in self.request.lincoms)

    @cached_property
    def ever_bounded(self) -> list[Quantity]:
        """List the coefficients that the prior or any scenario bounds."""
        fits = [self, *self.scenarios.values()]
        names = dict.fromkeys(
            name for each in fits for name in self.keys.bounded_by(each.inference)
        )
        return [self.quantities[name] for name in names]

    @cached_property
    def focus(self) -> list[Quantity]:
        return [self.quantities[name] for name in self.focus_names or ()]

    @cached_property
    def compared(self) -> list[Quantity]:
        """List the quantities that are compared across the scenarios."""
        return _distinct(self.focus + self.ever_bounded + self.implied + self.lincoms)

    @cached_property
    def candidates(self) -> list[Quantity]:
        """List what has a prior or a name, and so might be in focus."""
        return _distinct(self.bounded + self.lincoms)

    @cached_property
    def featured(self) -> list[Quantity]:
        """List the quantities of which the slow questions are asked."""
        return self.beside_focus(self.bounded)

    def beside_focus(self, quantities: list[Quantity]) -> list[Quantity]:
        """Put the quantities between the focus and the lincoms, unless they would swamp those."""
        is_few = self.focus_names is None or len(quantities) <= _MOST_BESIDE_FOCUS
        return _distinct([*self.focus, *(quantities if is_few else ()), *self.lincoms])

    @cached_property
    def is_dear(self) -> bool:
        """Tell whether each bound needs a search over many sds."""
        return not self.footing.is_conjugate and len(self.inference.bounded) > _MOST_CHEAP

    @cached_property
    def scale(self) -> StrengthScale | None:
        """Give the unit in which the strength was stated. Sds that are all infinite have none."""
        inference = self.inference
        has_strength = inference.prior.n0 is not None or inference.n0.upper > 0
        return inference.strength_scale if has_strength else None

    @cached_property
    def has_dear_tipping(self) -> bool:
        return self.is_dear and self.scale is not None and self.scale.name == "factor"

    @cached_property
    def has_many_sds(self) -> bool:
        return self.has_dear_tipping and len(self.bounded) > _MOST_SDS_FOLLOWED

    def shows_first_loss(self, quantity: Quantity) -> bool:
        """Tell whether the text says where a result that is not followed is first lost."""
        named = (*(self.focus_names or self.request.focus or ()), *self.request.lincoms)
        return self.has_dear_tipping and (not self.has_many_sds or quantity.name in named)

    @cached_property
    def followed(self) -> list[str]:
        """Name the featured quantities whose verdict is followed over every strength."""
        names = [quantity.name for quantity in self.featured]
        if self.scale is None:
            return []
        if self.scale.name == "n0":
            return names
        if self.has_many_sds:
            return []
        return names[: 1 if self.has_dear_tipping else _MOST_FOLLOWED]

    @remembered
    def stretches(self, name: str) -> list[Stretch]:
        """Divide the stated unit of strength wherever the verdict on a quantity changes."""
        what, threshold = self.askable[name]
        found = overturning.tipping(self.inference, what, self.level, threshold)
        ends = found["lower"].tolist(), found["upper"].tolist()
        return [Stretch(*each) for each in zip(*ends, found["verdict"], strict=True)]

    def tipping_points(self, quantity: Quantity) -> list[float]:
        """List where the verdict changes. If that is dear, give only where the data's is lost."""
        if self.scale is None:
            return []
        if self.has_dear_tipping and quantity.name not in self.followed:
            n0 = self._sensitivity_row(quantity)["tipping_n0"]
            return self.scale.value_at(np.array([n0])).tolist() if 0 < n0 < math.inf else []
        return [stretch.lower for stretch in self.stretches(quantity.name)[1:]]

    def sceptic_n0(self, quantity: Quantity) -> float:
        return float(self._sensitivity_row(quantity)["sceptic_n0"])

    def contamination(self, quantity: Quantity) -> float:
        """Give the share of the prior that could lie anywhere, or NaN where that is undefined."""
        if quantity.conflict is None or len(self.bounded) > 1:
            return math.nan
        return float(self.sensitivity[quantity.name]["contamination"])

    @cached_property
    def breakdown(self) -> Rows:
        names = [quantity.name for quantity in self.featured]
        return {name: self.breakdown_row(name) for name in names if self.has_variance(name)}

    @property
    @remembered
    def s_values(self) -> Rows:
        """Give Leamer's bounds where several coefficients have fixed means and ranges of sds."""
        inference = self.inference
        has_fixed_means = all(each.mean.lower == each.mean.upper for each in inference.placed)
        is_defined = has_fixed_means and self.footing.ranged_sds > 0
        if not is_defined or len(inference.bounded) < 2:
            return {}
        return self._by_coefficient(overturning.s_values(inference, self.level, self._thresholds))

    @cached_property
    def boxed(self) -> Quantity | None:
        """Give the quantity on whose map the prior is a box: by sd, and on nothing else."""
        first, *others = self.inference.placed
        is_box = not others and first.sd is not None and first.sd.lower < math.inf
        return self.bounded[0] if is_box else None

    def _sensitivity_row(self, quantity: Quantity) -> dict[str, Any]:
        name = quantity.name
        if name in self.request.lincoms:
            return self.lincom_summary[name]
        is_alone = self.has_many_sds and self.focus_names is None
        return (self._sensitivity_of((name,)) if is_alone else self.sensitivity)[name]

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
        what = self.request.lincoms.get(name, name)
        return Quantity(
            name=name,
            what=what,
            label=self.label(name),
            detail=harmless(detail),
            notation=self.notation,
            threshold=threshold,
            **self._data_alone(what, ls, se, se, self.inference.noise.df),
            prior=prior if math.isfinite(prior.imprecision) else None,
            posterior=Bounds.of(row),
            verdict=row["verdict"],
            conflict=row.get("conflict"),
        )


def scenario_findings(findings: DataFindings) -> dict[str, Findings]:
    """Give each scenario the `keys` of the main findings, so that all have the same rows."""
    return {
        name: Findings(fit, request, findings.notation, findings.keys, findings.focus_names)
        for name, (fit, request) in findings.scenario_fits.items()
    }


def _distinct(quantities: Iterable[Quantity]) -> list[Quantity]:
    return list({quantity.name: quantity for quantity in quantities}.values())
