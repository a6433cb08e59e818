"""The keywords of `Fit.plot` and `Fit.write_report`, for editors and type checkers."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

from impreg.inference.core import Threshold, What
from impreg.output import PathLike
from impreg.priors import Prior

PlotKind = Literal["map", "bounds", "strength", "distribution", "region", "canonical", "residuals"]


class _SharedOptions(TypedDict, total=False):
    level: float | None
    threshold: Threshold | None
    labels: Mapping[str, str] | None
    lincoms: Mapping[str, What] | None
    scenarios: Mapping[str, Prior] | None
    exponentiate: bool | None


class PlotOptions(_SharedOptions, total=False):
    coefficients: What | Sequence[What] | None


class ReportOptions(_SharedOptions, total=False):
    title: str | None
    question: str | None
    focus: str | Sequence[str] | None
    notes: str | Sequence[str] | None
    paper: Literal["A4", "Letter"] | None
    date: str | datetime.date | bool | None
    css: PathLike | None
    template: PathLike | None
    font: PathLike | None
