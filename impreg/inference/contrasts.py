"""Several labelled combinations of the coefficients, from a mapping, a list or a matrix."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from impreg.arguments import by_name, number
from impreg.arrays import Floats, Mask
from impreg.errors import ImpregError, shown, unknown_name
from impreg.inference.core import Inference, Threshold, What
from impreg.likelihood.summary import DataSummary
from impreg.limits import MAX_CONTRASTS, MAX_MAGNITUDE

_EXAMPLE = '{"B minus A": "b - a"}'


class NamedMatrix(NamedTuple):
    """This holds weights as a pandas frame does: `index` labels the rows of `values`."""

    values: Any
    columns: Sequence[Any]
    index: Sequence[Any]  # type: ignore[assignment]


class Contrasts(NamedTuple):
    """`weights` has a row for each label that is `estimable`, on the estimable coefficients."""

    labels: tuple[str, ...]
    estimable: Mask
    weights: Floats

    def thresholds(self, inference: Inference, threshold: Threshold) -> Floats:
        """Give each row of weights its threshold. A mapping goes by label, and the rest get 0."""
        if not hasattr(threshold, "items"):
            return np.full(len(self.weights), number(threshold, "threshold"))
        values = dict.fromkeys(self.labels, 0.0)
        for key, value in by_name(threshold, "threshold", '{"B minus A": 4}').items():
            label = key if key in values else inference.data.coefficients.standard_name(key)
            if label not in values:
                raise unknown_name("row", key, self.labels, "threshold goes by label, and what")
            values[label] = number(value, f'threshold["{key}"]')
        return np.array(list(values.values()))[self.estimable]


def are_several(what: Any) -> bool:
    """Tell several combinations from one, which is text or maps names to numbers."""
    if is_matrix(what) or isinstance(what, list | tuple):
        return True
    if not hasattr(what, "items"):
        return False
    entries = [entry for _, entry in what.items()]
    return bool(entries) and all(map(_is_one, entries))


def read_contrasts(data: DataSummary, several: Any, argument: str = "what") -> Contrasts:
    count = len(several.index) if is_matrix(several) else len(several)
    if not 0 < count <= MAX_CONTRASTS:
        raise ImpregError(
            f"{argument} must hold 1 to {MAX_CONTRASTS:,} combinations; got {count:,}."
        )
    if is_matrix(several):
        return _from_matrix(data, several, argument)
    if isinstance(several, list | tuple):
        named = [(data.coefficients.spelled(what), what) for what in several]
    else:
        named = list(by_name(several, argument, _EXAMPLE).items())
    labels = _distinct([label for label, _ in named], "row", argument)
    weights = np.vstack([_weights_of(data, label, what, argument) for label, what in named])
    return Contrasts(labels, np.ones(count, dtype=bool), weights)


def _weights_of(data: DataSummary, label: str, what: What, argument: str) -> Floats:
    try:
        return data.coefficients.combination(what)
    except ImpregError as error:
        raise ImpregError(f'In {argument}["{label}"]: {error}') from None


def _from_matrix(data: DataSummary, matrix: Any, argument: str) -> Contrasts:
    """Read a matrix. One that another package made may well put weight on aliased columns."""
    labels = _distinct([_row_label(label) for label in matrix.index], "row", argument)
    if not all(isinstance(name, str) for name in matrix.columns):
        raise ImpregError(
            f"The columns of {argument} must be named by coefficient; got "
            f"{shown(list(matrix.columns))}."
        )
    places = [data.coefficients.place(name) for name in matrix.columns]
    _distinct([data.names[place] for place in places], "column", argument)
    rows = np.zeros((len(labels), len(data.names)))
    try:
        rows[:, places] = matrix.values
    except (TypeError, ValueError):
        raise ImpregError(f"{argument} must be a matrix of numbers, and has other cells.") from None
    sizes = np.abs(rows).max(axis=1)
    for label, size in zip(labels, sizes.tolist(), strict=True):
        if not 1 / MAX_MAGNITUDE < size <= MAX_MAGNITUDE:
            raise ImpregError(
                f'The row "{label}" of {argument} must have finite weights, and one that is not 0.'
            )
    estimable = ~data.estimates.unestimable(rows)
    weights = rows[:, data.estimates.estimable]
    estimable &= weights.any(axis=1)
    if not estimable.any():
        raise ImpregError(f"No row of {argument} has an estimate, as some columns are collinear.")
    return Contrasts(labels, estimable, weights[estimable])


def _row_label(label: object) -> str:
    """A frame with several levels of index has a tuple for each row."""
    return ", ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def _distinct(names: Sequence[str], part: str, argument: str) -> tuple[str, ...]:
    for name, count in Counter(names).items():
        if count > 1:
            raise ImpregError(f'{argument} has the {part} "{name}" twice. Keep one.')
    return tuple(names)


def is_matrix(what: object) -> bool:
    return all(hasattr(what, part) for part in NamedMatrix._fields)


def _is_one(what: object) -> bool:
    return isinstance(what, str) or hasattr(what, "items")
