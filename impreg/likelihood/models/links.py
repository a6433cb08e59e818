"""Link functions, by the names that R and statsmodels give them."""

from collections.abc import Callable

import numpy as np
from scipy import special

from impreg.arrays import Floats


def _power(exponent: float) -> Callable[[Floats], Floats]:
    """These links hold only above 0, so an interval that passes 0 ends at the limit there."""
    return lambda values: np.maximum(values, 0) ** exponent


# Each takes the linear predictor to the mean response, and is monotone.
INVERSE_LINKS: dict[str, Callable[[Floats], Floats]] = {
    "log": np.exp,
    "logit": special.expit,
    "probit": special.ndtr,
    "cloglog": lambda values: -np.expm1(-np.exp(values)),
    "loglog": lambda values: np.exp(-np.exp(-values)),
    "logc": lambda values: -np.expm1(values),
    "cauchit": lambda values: 0.5 + np.arctan(values) / np.pi,
    "cauchy": lambda values: 0.5 + np.arctan(values) / np.pi,
    "sqrt": _power(2),
    "inverse": _power(-1),
    "inversepower": _power(-1),
    "1/mu^2": _power(-0.5),
    "inversesquared": _power(-0.5),
}
