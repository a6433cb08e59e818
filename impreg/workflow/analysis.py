"""One analysis, from its data to its outputs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from impreg import fitting, storage
from impreg.fitted import Fit
from impreg.inference import Prior
from impreg.inference.sigma import Sigma
from impreg.output import (
    OUTPUT_SUFFIXES,
    REPORT_SUFFIXES,
    SAVED_FIT_SUFFIX,
    check_suffix,
    check_target,
    write_files,
)
from impreg.report.results.request import ReportRequest


@dataclass(frozen=True)
class Analysis:
    """An analysis states a model, its data and prior, and the files to write.

    `reading` holds the options for the data file. `inputs` are other files that were read.
    """

    data: Path
    formula: str
    prior: Prior
    request: ReportRequest
    sigma: Sigma = None
    weights: str | None = None
    tol: float = 1e-7
    reading: dict[str, Any] = field(default_factory=dict)
    cross_check: bool = False
    outputs: tuple[Path, ...] = ()
    inputs: tuple[Path, ...] = ()

    def fit(self) -> Fit:
        """Fit the model, after refusing everything that can be refused without the rows."""
        check_outputs(self.outputs, (self.data, *self.inputs, *self.request.inputs))
        if self.cross_check:
            from impreg import r

            r.r_version()  # This raises if R is missing.
        options = {"sigma": self.sigma, "weights": self.weights, "tol": self.tol, **self.reading}
        fit = fitting.fit(self.formula, self.data, self.prior, **options)
        if self.cross_check:
            return fit.with_cross_check(r.cross_check(fit, self.data))
        return fit


def check_outputs(outputs: Sequence[Path], inputs: Iterable[Path]) -> None:
    inputs = tuple(inputs)
    for target in outputs:
        check_target(target, inputs)
        check_suffix(target, OUTPUT_SUFFIXES, "An output")


def write_outputs(
    fit: Fit, request: ReportRequest, outputs: Sequence[Path], inputs: Iterable[Path] = ()
) -> None:
    """Write every output, or none if any of them fails."""
    inputs = (*inputs, *fit.evidence.inputs, *request.inputs)
    check_outputs(outputs, inputs)
    suffixes = {target.suffix.lower() for target in outputs}
    contents = {}
    if SAVED_FIT_SUFFIX in suffixes:
        contents[SAVED_FIT_SUFFIX] = storage.dumps(fit)
    reports = [suffix for suffix in REPORT_SUFFIXES if suffix in suffixes]
    if reports:
        from impreg.report.writers.render import render

        contents |= render(fit, request, reports)
    write_files({target: contents[target.suffix.lower()] for target in outputs}, inputs)
