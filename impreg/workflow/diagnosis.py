"""What works on this machine, and how to get the rest."""

import platform
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

from impreg import r
from impreg.api import fit
from impreg.errors import ImpregError
from impreg.optional import require
from impreg.priors import Prior
from impreg.report.writers import pdf
from impreg.version import VERSION


class FeatureStatus(NamedTuple):
    feature: str
    works: bool
    detail: str


def diagnose() -> Iterator[FeatureStatus]:
    """Try each feature, since one that is installed may still not work."""
    checks: dict[str, Callable[[], str]] = {
        "Fitting": _try_fitting,
        "PDF reports": pdf.check_engine,
        "Cross-check with R": lambda: f"R {r.r_version()}",
        "Dask tables": _try_dask,
    }
    for feature, check in checks.items():
        try:
            yield FeatureStatus(feature, True, check())
        except ImpregError as error:
            yield FeatureStatus(feature, False, str(error))


def _try_fitting() -> str:
    fit("y ~ 1", {"y": [1, 2, 4]}, Prior({"(Intercept)": 0}, 1)).summary()
    return f"impreg {VERSION} on Python {platform.python_version()}, {sys.executable}"


def _try_dask() -> str:
    fix = f'Install it with: {sys.executable} -m pip install "dask[dataframe,distributed]"'
    require("dask.dataframe", "A table on a cluster", fix)
    return f"Dask {require('distributed', 'A table on a cluster', fix).__version__}"
