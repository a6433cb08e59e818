"""Bayesian linear regression when the prior is only known within bounds.

State a set of priors with `Prior`, and pass it to `fit`, `from_model` or `from_estimates`. The
`Fit` that comes back gives the range of each posterior summary over the set, and writes reports.
`impreg.r` fits models that R has built, and checks a fit against R's `lm`.

Examples
--------
>>> import impreg
>>> data = {"x": [1, 2, 3, 4, 5, 6], "y": [2, 3, 7, 8, 9, 13]}
>>> prior = impreg.Prior(mean={"x": (1, 2)}, n0=(1, 3))
>>> fit = impreg.fit("y ~ x", data, prior)
>>> fit.summary().loc["x", "verdict"]
'above'
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from impreg.api import fit, fit_matrix, from_estimates, from_model, load
from impreg.errors import ImpregError, ImpregWarning
from impreg.fitted import Fit
from impreg.paper import table
from impreg.priors import InverseGamma, Prior
from impreg.version import VERSION

__version__ = VERSION
__all__ = [
    "Fit",
    "ImpregError",
    "ImpregWarning",
    "InverseGamma",
    "Prior",
    "fit",
    "fit_matrix",
    "from_estimates",
    "from_model",
    "load",
    "table",
]

if TYPE_CHECKING:  # Editors see into impreg.r, and still catch a misspelt name.
    from impreg import r as r
else:

    def __getattr__(name: str) -> ModuleType:
        if name == "r":
            return importlib.import_module("impreg.r")
        raise AttributeError(f"module 'impreg' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__", "r"]
