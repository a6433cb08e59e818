"""The unit of a quantity, as far as the model shows it. Equal units may share an axis."""

import re
from collections.abc import Hashable

import numpy as np
from scipy.linalg import solve_triangular

from impreg.design.columns import term_places
from impreg.design.structure import NumericVariable
from impreg.inference.core import What
from impreg.likelihood.summary import DataSummary

# The unit of a contrast between groups. Any other is the response's over some variables'.
RESPONSE: Hashable = ()
# A logarithm has no unit, so all elasticities are alike.
_NATURAL_LOG = re.compile(r"log\([^,]*\)")


def unit_of(data: DataSummary, what: What) -> Hashable:
    """Return something that is equal for two quantities only if their units are."""
    weights = data.coefficients.weights(what)
    units = {_of_column(data, place) for place in weights}
    return units.pop() if len(units) == 1 else tuple(sorted(weights.items()))


def units_added_up(data: DataSummary, what: What) -> set[Hashable]:
    """Give the units of the coefficients that a combination takes unscaled, and so is in too."""
    weights = data.coefficients.weights(what)
    return {_of_column(data, place) for place, weight in weights.items() if abs(weight) == 1}


def _of_column(data: DataSummary, place: int) -> Hashable:
    design = data.design
    for term, places in zip(design.terms, term_places(design), strict=True):
        if places.start <= place < places.stop and not _is_indicator(data, place):
            variables = [design.variables[part.variable] for part in term.parts]
            numeric = [each for each in variables if isinstance(each, NumericVariable)]
            if any(len(each.suffixes) > 1 for each in numeric):
                return place  # Nothing says that the columns of a matrix are alike.
            names = ("log" if _NATURAL_LOG.fullmatch(each.name) else each.name for each in numeric)
            return tuple(sorted(names))
    return RESPONSE


def _is_indicator(data: DataSummary, place: int) -> bool:
    """Recognise a column of zeros and ones, in that its sum is its sum of squares."""
    fit = data.least_squares
    if fit is None or data.design.intercept is None or data.provenance.absorbed:
        return False
    chosen = np.zeros((len(fit.root), 2))
    chosen[[0, data.coefficients.positions[place]], [0, 1]] = 1
    ones, column = solve_triangular(fit.root, chosen).T
    return bool(abs(ones @ column - column @ column) <= 1e-9 * (column @ column))
