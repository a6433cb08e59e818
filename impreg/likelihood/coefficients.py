"""Finding coefficients by the names that users give."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from impreg.arguments import by_name, number
from impreg.arrays import Floats, Mask
from impreg.design.columns import term_places
from impreg.design.structure import Design, FactorVariable, Term
from impreg.errors import ImpregError, listing, shown, unknown_name
from impreg.formula.spelling import after_variable, respellings
from impreg.likelihood.combination_text import parse_combination
from impreg.likelihood.meanings import reference_level
from impreg.limits import MAX_MAGNITUDE

# What R, patsy, statsmodels and Stata call an intercept.
_USUAL_INTERCEPTS = ("(Intercept)", "Intercept", "const", "_cons")


class Coefficients:
    """A column's *place* counts every column; its *position* counts the estimable ones."""

    def __init__(self, design: Design, estimable: Mask | None = None) -> None:
        self.design, self.names = design, design.column_names()
        self.estimable = np.ones(len(self.names), dtype=bool) if estimable is None else estimable
        self.positions = self.estimable.cumsum() - 1
        self._places = {name: place for place, name in enumerate(self.names)}
        self._respelled: dict[str, str] = {}

    @cached_property
    def aliased(self) -> tuple[str, ...]:
        return tuple(self.names[place] for place in np.flatnonzero(~self.estimable))

    def standard_name(self, typed: str) -> str:
        """Give R's spelling of a coefficient or term. A name that means no single one is kept."""
        if typed in self._places or typed in self._terms:
            return typed
        if typed not in self._respelled:
            found = respellings(typed, self.design)
            self._respelled[typed] = found.pop() if len(found) == 1 else typed
        return self._respelled[typed]

    def place(self, name: str) -> int:
        name = self.standard_name(name)
        if name not in self._places:
            self._refuse_reference(name)
            known = self._terms[name][1] if name in self._terms else slice(None)
            owner = f'The term "{name}"' if name in self._terms else "The model"
            raise unknown_name("coefficient", name, self.names[known], owner)
        if len(self._places) < len(self.names) and Counter(self.names)[name] > 1:
            raise ImpregError(
                f'Several coefficients are called "{name}". Rename a column or level.'
            )
        return self._places[name]

    def places(self, key: str) -> range:
        """Give the place of a coefficient, or those of all the columns of a term."""
        key = self.standard_name(key)
        if key in self._terms and key not in self._places:
            return range(len(self.names))[self._terms[key][1]]
        return range(self.place(key), self.place(key) + 1)

    def has(self, key: str) -> bool:
        """Tell whether a key is the name of a coefficient or a term."""
        key = self.standard_name(key)
        return key in self._places or (key in self._terms and key != "")

    def slopes(self) -> list[int]:
        """Give the place of every coefficient but the intercept."""
        intercepts = [self.design.intercept]
        if self.design.intercept is None and "" in self._terms:  # the columns came ready made
            intercepts = list(_USUAL_INTERCEPTS)
        return [place for place, name in enumerate(self.names) if name not in intercepts]

    @cached_property
    def basis_terms(self) -> list[str]:
        """The terms that stand for several polynomial, spline or ordered-factor columns."""
        variables = self.design.variables
        return [
            label
            for label, (term, _) in self._terms.items()
            if label not in self._places
            and any(variables[part.variable].basis and not part.full for part in term.parts)
        ]

    def weights(self, what: object) -> dict[int, float]:
        """Give a combination's weights by place. It is text, or maps such texts to weights."""
        stated = {what: 1} if isinstance(what, str) else by_name(what, "what", '{"a": 1, "b": -1}')
        weights: dict[int, float] = {}
        for text, value in self._by_standard_name(stated, "what").items():
            parts = (
                {text: 1.0}
                if self.has(text)
                else parse_combination(text, self._places, self._known)
            )
            for name, part in parts.items():
                place = self.place(name)
                weight = part * number(value, f'The weight of "{name}"')
                weights[place] = number(weights.get(place, 0) + weight, f'The weight of "{name}"')
        if not any(abs(weight) > 1 / MAX_MAGNITUDE for weight in weights.values()):
            raise ImpregError(f"what must give some coefficient a weight; got {shown(what)}.")
        return {place: weight for place, weight in weights.items() if weight}

    def spelled(self, what: object) -> str:
        """Name a coefficient as R does, and a combination as it was typed or else as a sum."""
        if isinstance(what, str):
            return self.standard_name(what.strip())
        terms = []
        for place, weight in self.weights(what).items():
            factor = "" if abs(weight) == 1 else f"{abs(weight):.12g}*"
            terms += ["-" if weight < 0 else "+", factor + self.names[place]]
        return " ".join(terms).removeprefix("+ ")

    def combination(self, what: object) -> Floats:
        """Give the weights on the estimable coefficients, shaped (1, p)."""
        row = np.zeros((1, self.positions[-1] + 1))
        for place, weight in self.weights(what).items():
            if not self.estimable[place]:
                raise ImpregError(
                    f'"{self.names[place]}" is collinear with other columns, so it has no estimate.'
                )
            row[0, self.positions[place]] = weight
        return row

    def thresholds(self, threshold: object) -> Floats:
        """Give a threshold for every column, from a number or a mapping by name."""
        if not hasattr(threshold, "items"):
            return np.full(len(self.names), number(threshold, "threshold"))
        values = np.zeros(len(self.names))
        named = self._by_standard_name(by_name(threshold, "threshold", '{"x": 4}'), "threshold")
        for key in sorted(named, key=lambda key: key in self._places):  # a column beats its term
            values[self.places(key)] = number(named[key], f'threshold["{key}"]')
        return values

    def _known(self, name: str) -> str:
        return self.names[self.place(name)]

    def _by_standard_name(self, values: Mapping[str, object], argument: str) -> dict[str, object]:
        renamed = {}
        for typed, value in values.items():
            name = self.standard_name(typed)
            if name in renamed:
                raise ImpregError(f'{argument} gives "{name}" twice, in two spellings. Keep one.')
            renamed[name] = value
        return renamed

    def _refuse_reference(self, name: str) -> None:
        """Refuse a reference level by name. The nearest name would give a prior the wrong sign."""
        for factor in self.design.variables:
            if isinstance(factor, FactorVariable) and (level := reference_level(factor)):
                others = [each for each in self.names if each.startswith(factor.name)]
                if after_variable(name, factor.name) == level:
                    raise ImpregError(
                        f'No coefficient "{name}": {level} is the reference level, from which '
                        f"{listing(others)} are differences. To choose another, use relevel."
                    )

    @cached_property
    def _terms(self) -> dict[str, tuple[Term, slice]]:
        pairs = zip(self.design.terms, term_places(self.design), strict=True)
        return {term.label: (term, place) for term, place in pairs}
