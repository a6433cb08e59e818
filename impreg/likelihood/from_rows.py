"""Summarising rows by least squares. Nothing afterwards depends on how many there were."""

import dataclasses

from msgspec.structs import replace

from impreg.data import Table
from impreg.data.columns import Numbers
from impreg.design.model_frame import Frames
from impreg.design.recipe import Recipe
from impreg.design.recoding import recoded
from impreg.design.sample import SampledFrames
from impreg.design.structure import Design
from impreg.errors import listing, warn
from impreg.formula import model_frames
from impreg.least_squares import solve_least_squares
from impreg.likelihood.provenance import Grouping, NarrowFloat, Provenance
from impreg.likelihood.row_summaries import summarise_rows
from impreg.likelihood.solved_rows import SolvedRows
from impreg.likelihood.specification import ModelSpecification
from impreg.likelihood.summary import DataSummary
from impreg.parallel import serial_blas

_NARROW_FLOATS: dict[str, NarrowFloat] = {"e": "float16", "f": "float32"}  # by NumPy's letter


class TableModel:
    """A specification laid on a table. Its design is known before the rows are summed."""

    def __init__(self, specification: ModelSpecification, table: Table) -> None:
        assert specification.formula is not None
        self.specification, self.table = specification, table
        self.frames = model_frames(
            specification.formula, table, specification.weights, specification.clusters
        )

    def summarise(self, coded_as: Design | None = None) -> DataSummary:
        """Fit the model. Its factors take their levels' order and contrasts from `coded_as`."""
        frames = self.frames if coded_as is None else recoded(self.frames, coded_as)
        provenance = replace(
            self.specification.provenance("formula"),
            formula=self.frames.formula,
            absorbed=tuple(map(Grouping, self.frames.absorbed)),
        )
        summary = summarise_frames(frames, provenance, self.frames.recipe)
        if self.table.path is None:
            provenance = replace(summary.provenance, narrow_floats=self._narrow_floats())
            return dataclasses.replace(summary, provenance=provenance)
        # The file's record is asked for last, so that its checksum is computed as rows are read.
        provenance = replace(summary.provenance, file=self.table.record())
        inputs = (self.table.path.absolute(),)
        return dataclasses.replace(summary, provenance=provenance, inputs=inputs)

    def _narrow_floats(self) -> tuple[tuple[str, NarrowFloat], ...]:
        """Find the model's columns that hold less than double precision."""
        head = self.table.head(list(dict.fromkeys(self.frames.columns.values())))
        return tuple(
            (name, _NARROW_FLOATS[column.values.dtype.char])
            for name, column in head.columns.items()
            if isinstance(column, Numbers) and column.values.dtype.char in _NARROW_FLOATS
        )


def summarise_frames(
    frames: Frames, provenance: Provenance, recipe: Recipe | None = None
) -> DataSummary:
    """Go through the rows as `provenance` specifies, and add to it what was found on the way."""
    with serial_blas():
        solved = _solve(frames, provenance)
        checks, checksum = summarise_rows(solved.sample, solved.least_squares, solved.level_effects)
    provenance = replace(
        solved.provenance,
        rows_missing=provenance.rows_missing + solved.counts.missing,
        rows_zero_weight=solved.counts.zero_weight,
        checks=checks,
        values_sha256=checksum,
    )
    summary = DataSummary(
        frames.design, solved.estimates, solved.df, provenance, solved.least_squares, recipe
    )
    if aliased := summary.coefficients.aliased:
        others = "the absorbed effects or earlier" if provenance.absorbed else "earlier"
        warn(f"Collinear with {others} columns, and left out as lm does: {listing(aliased)}.")
    return summary


def _solve(frames: Frames, provenance: Provenance) -> SolvedRows:
    if provenance.absorbed or provenance.is_robust:
        from impreg.likelihood.from_groups import solve_grouped  # It loads sparse matrices.

        return solve_grouped(frames, provenance)
    sampled = SampledFrames(frames)
    fit, counts = solve_least_squares(sampled, provenance.tol)
    assert sampled.sample is not None
    df = counts.used - len(fit.coefficients)
    return SolvedRows(fit, fit, df, counts, sampled.sample, provenance, level_effects=[])
