"""One analysis, from its data to its outputs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from impreg import storage
from impreg.errors import ImpregError
from impreg.fitted import Fit
from impreg.inference import Inference
from impreg.inference.from_table import fit_table
from impreg.likelihood.specification import ModelSpecification
from impreg.output import (
    FIGURE_SUFFIXES,
    OUTPUT_SUFFIXES,
    REPORT_SUFFIXES,
    SAVED_FIT_SUFFIX,
    TABLE_OPENINGS,
    check_suffix,
    check_target,
    write_files,
)
from impreg.priors import Prior
from impreg.priors.sigma import Sigma
from impreg.report.results.request import ReportRequest
from impreg.workflow.estimates_file import EstimatesSpecification


@dataclass(frozen=True)
class Analysis:
    """An analysis states a model, its data and any prior, and the files to write.

    `inputs` are the other files that were read.
    """

    data: Path
    model: ModelSpecification | EstimatesSpecification
    prior: Prior | None
    request: ReportRequest
    sigma: Sigma = None
    cross_check: bool = False
    outputs: tuple[Path, ...] = ()
    inputs: tuple[Path, ...] = ()

    def fit(self) -> Inference:
        """Fit the model, after refusing everything that can be refused without the rows."""
        check_outputs(self.outputs, (self.data, *self.inputs, *self.request.inputs))
        if isinstance(self.model, EstimatesSpecification):
            if self.cross_check:
                raise ImpregError("A cross-check needs rows of data, and estimates have none.")
            return Inference(self.model.summarise(self.data), self.prior, self.sigma)
        if not self.cross_check:
            return fit_table(self.model, self.data, self.prior, self.sigma)
        from impreg import r

        r.r_version()  # This raises if R is missing.
        inference = fit_table(self.model, self.data, self.prior, self.sigma)
        return inference.with_cross_check(r.cross_check(Fit(inference), self.data))


def check_outputs(outputs: Sequence[Path], inputs: Iterable[Path]) -> None:
    inputs = tuple(inputs)
    for target in outputs:
        check_target(target, inputs)
        check_suffix(target, OUTPUT_SUFFIXES, "An output")


def write_outputs(
    inference: Inference,
    request: ReportRequest,
    outputs: Sequence[Path],
    inputs: Iterable[Path] = (),
) -> None:
    """Write every output, or none if any of them fails."""
    inputs = (*inputs, *inference.data.inputs, *request.inputs)
    check_outputs(outputs, inputs)
    suffixes = {target.suffix.lower() for target in outputs}
    contents = {}
    if SAVED_FIT_SUFFIX in suffixes:
        contents[SAVED_FIT_SUFFIX] = storage.dumps(inference)
    reports = [suffix for suffix in REPORT_SUFFIXES if suffix in suffixes]
    if reports:
        from impreg.report.writers.render import render

        contents |= render(inference, request, reports)
    if tables := suffixes & set(TABLE_OPENINGS):
        from impreg.workflow.paper_outputs import table_files

        contents |= table_files(inference, request, tables)
    if figures := suffixes & set(FIGURE_SUFFIXES):
        from impreg.workflow.paper_outputs import figure_files

        contents |= figure_files(inference, request, figures)
    write_files({target: contents[target.suffix.lower()] for target in outputs}, inputs)
