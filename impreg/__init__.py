"""Bayesian linear regression when the prior is only known within bounds.

prior = impreg.Prior(mean={"smoke": (-250, -150)}, sd={"smoke": (50, 150)})
fit = impreg.fit("bwt ~ smoke + lwt + factor(race)", "birthwt.csv", prior)
print(fit)
fit.write_report("birthweight.pdf")
"""

import importlib
from types import ModuleType

from impreg.api import fit, fit_matrix, from_estimates, load
from impreg.errors import ImpregError, ImpregWarning
from impreg.fitted import Fit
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
    "load",
]


def __getattr__(name: str) -> ModuleType:
    if name == "r":
        return importlib.import_module("impreg.r")
    raise AttributeError(f"module 'impreg' has no attribute {name!r}")
