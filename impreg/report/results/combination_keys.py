"""The priors' keys that are combinations, which are reported beside the coefficients."""

from collections.abc import Iterable, Mapping

import numpy as np

from impreg.arrays import Columns
from impreg.errors import ImpregError
from impreg.inference import Inference
from impreg.inference.core import What
from impreg.likelihood.coefficients import Coefficients
from impreg.posterior import conflict
from impreg.posterior.summaries import PriorRanges, summarise
from impreg.priors.placement import Weights


class CombinationKeys:
    """A combination has one name however it is spelt: that in the first prior to bound it."""

    def __init__(self, coefficients: Coefficients, fits: Iterable[Inference]) -> None:
        self._coefficients = coefficients
        self._names: dict[Weights, str] = {}
        for fit in fits:
            for each in fit.placed:
                if each.place is None:
                    self._names.setdefault(each.weights, each.name)
        self.names = tuple(self._names.values())

    def name_of(self, what: What) -> str | None:
        """Name the key that `what` spells, if there is one."""
        if not self._names:
            return None
        try:
            weights = self._coefficients.weights(what)
        except ImpregError:
            return None
        return self._names.get(tuple(sorted(weights.items())))

    def standard_name(self, typed: str) -> str:
        """Respell a coefficient, a term or a key. Any other text is kept."""
        return self.name_of(typed) or self._coefficients.standard_name(typed)

    def bounded_by(self, fit: Inference) -> tuple[str, ...]:
        """Name all that a fit's prior bounds, coefficients included."""
        return tuple(self._names.get(each.weights, each.name) for each in fit.placed)

    def summary(self, fit: Inference, level: float, thresholds: Mapping[str, float]) -> Columns:
        """Give the columns of a fit's summary, with a row for each key."""
        weights = np.vstack([self._coefficients.combination(name) for name in self.names])
        quantities = fit.priors.box.quantities(weights)
        p_values = zip(*conflict.conflict_p(fit.priors, fit.noise), strict=True)
        labels = [conflict.conflict_label(weak, strong, level) for weak, strong in p_values]
        conflicts = dict(zip(self.bounded_by(fit), labels, strict=True))
        values = np.array([thresholds[name] for name in self.names])
        return {
            "ls": quantities.estimate,
            "ls_se": fit.noise.sigma * np.linalg.norm(weights @ fit.data.estimates.root, axis=1),
            **summarise(fit.priors.posteriors(quantities), level, values),
            "conflict": np.array([conflicts.get(name) for name in self.names], dtype=object),
        }

    def prior_summary(
        self, fit: Inference, level: float, thresholds: Mapping[str, float]
    ) -> Columns:
        """Give the same bounds before the data."""
        weights = np.vstack([self._coefficients.combination(name) for name in self.names])
        values = np.array([thresholds[name] for name in self.names])
        return dict(PriorRanges.of(fit.priors, weights).summarise(level, values))
