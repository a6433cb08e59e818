"""`scale`, `poly`, and the polynomial contrasts of an ordered factor."""

import numpy as np

from impreg.arrays import Floats
from impreg.design.structure import Contrasts
from impreg.formula.evaluation.values import Misuse, Numeric, Value, floats
from impreg.formula.functions.settings import Setting, flag, numbers, whole
from impreg.limits import MAX_DEGREE


def scale(x: Value, center: Setting, scale: Setting) -> Numeric:
    """Apply a centre and a scale that are already learned. FALSE leaves either step out."""
    (shift,) = numbers(center, "center", 1)
    (spread,) = numbers(scale, "scale", 1)
    return Numeric((floats(x, dates=True) - shift) / (1 if scale[0] is False else spread))


def poly_degree(degree: Setting = (1,)) -> int:
    return whole(degree, "degree", 1, MAX_DEGREE)


def poly(x: Value, degree: Setting = (1,), coefs: Setting = (), raw: Setting = (False,)) -> Numeric:
    """Evaluate polynomials. `coefs` holds R's `alpha` and then its `norm2`."""
    values, count = floats(x, dates=True), poly_degree(degree)
    columns = np.empty((count, *values.shape))
    if flag(raw, "raw"):
        for power in range(count):
            columns[power] = values ** (power + 1)
        return basis(columns.T)
    known = np.array(numbers(coefs, "coefs", 2 * count + 2))
    alpha, norms = known[:count], known[count:]
    if (norms <= 0).any():
        raise Misuse("needs positive norms. Rescale the column, or lower the degree.")
    previous, current = np.array(0.0), np.array(1.0)
    for step in range(count):
        ratio = norms[step + 1] / norms[step]
        previous, current = current, (values - alpha[step]) * current - ratio * previous
        columns[step] = current / np.sqrt(norms[step + 2])
    return basis(columns.T)


def basis(columns: Floats) -> Numeric:
    """A basis of one column is a plain column, also in its name."""
    if columns.ndim < 2:
        raise Misuse("needs a column of the data.")
    return Numeric(columns[:, 0] if columns.shape[1] == 1 else columns)


def basis_suffixes(value: Numeric) -> tuple[str, ...]:
    if value.values.ndim == 1:
        return ("",)
    return tuple(str(place + 1) for place in range(value.values.shape[1]))


def polynomial_contrasts(count: int) -> Contrasts:
    """Compute R's `contr.poly`. For accuracy, each column is made orthogonal to all before it."""
    scores = np.arange(count) - (count - 1) / 2
    columns = np.full((count, count), count**-0.5)
    for degree in range(1, count):
        earlier = columns[:, :degree]
        column = scores * earlier[:, -1]
        for _ in range(2):
            column -= earlier @ (column @ earlier)
        columns[:, degree] = column / np.linalg.norm(column)
    suffixes = (".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, count)))
    return Contrasts(suffixes[: count - 1], tuple(map(tuple, columns[:, 1:].tolist())))
