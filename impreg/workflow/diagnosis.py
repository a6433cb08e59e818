"""What works on this machine, and how to get the rest."""

import platform
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

from impreg import r
from impreg.errors import ImpregError
from impreg.fitting import fit
from impreg.inference import Prior
from impreg.optional import require
from impreg.report.writers import pdf
from impreg.version import VERSION


class Finding(NamedTuple):
    feature: str
    works: bool
    detail: str


def diagnose() -> Iterator[Finding]:
    """Each feature is tried, not merely looked for."""
    checks: dict[str, Callable[[], str]] = {
        "Fitting": _fitting,
        "PDF reports": pdf.check_engine,
        "Cross-check with R": lambda: f"R {r.r_version()}",
        "Dask tables": _dask,
    }
    for feature, check in checks.items():
        try:
            yield Finding(feature, True, check())
        except ImpregError as error:
            yield Finding(feature, False, str(error))


def _fitting() -> str:
    fit("y ~ 1", {"y": [1, 2, 4]}, Prior({"(Intercept)": 0}, 1)).summary()
    return f"impreg {VERSION} on Python {platform.python_version()}, {sys.executable}"


def _dask() -> str:
    fix = f'Install it with: {sys.executable} -m pip install "dask[dataframe,distributed]"'
    require("dask.dataframe", "A table on a cluster", fix)
    return f"Dask {require('distributed', 'A table on a cluster', fix).__version__}"
