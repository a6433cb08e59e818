"""What the data say, before any prior."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from impreg.design.model_frame import Frames
from impreg.design.recipe import Recipe
from impreg.design.sample import SampledFrames
from impreg.design.structure import Design
from impreg.errors import ImpregError, listing, warn
from impreg.inference.arguments import number
from impreg.inference.coefficients import Coefficients
from impreg.inference.cross_check import CrossCheck
from impreg.inference.provenance import Provenance
from impreg.inference.row_summaries import summarise_rows
from impreg.least_squares import LeastSquares, solve_least_squares
from impreg.parallel import serial_blas


@dataclass(frozen=True, eq=False)
class Evidence:
    """`df` is the residual degrees of freedom: infinite for estimates that are taken as normal.

    `inputs` are the files that were read, which no output may replace. They are not saved.
    """

    design: Design
    least_squares: LeastSquares
    df: float
    provenance: Provenance
    recipe: Recipe | None = None
    cross_check: CrossCheck | None = None
    inputs: tuple[Path, ...] = ()

    @cached_property
    def coefficients(self) -> Coefficients:
        return Coefficients(self.design, self.least_squares.estimable)

    @property
    def names(self) -> tuple[str, ...]:
        return self.coefficients.names

    @property
    def is_from_estimates(self) -> bool:
        return self.provenance.producer == "estimates"


def gather_evidence(
    frames: Frames,
    provenance: Provenance,
    *,
    recipe: Recipe | None = None,
    tol: float = 1e-7,
    inputs: Iterable[Path] = (),
) -> Evidence:
    """Go through the rows. Nothing afterwards depends on how many there were."""
    if not 0 <= number(tol, "tol") < 1:
        raise ImpregError(f"tol must be at least 0 and below 1, such as 1e-7; got {tol:g}.")
    sampled = SampledFrames(frames)
    with serial_blas():
        least_squares, counts = solve_least_squares(sampled, float(tol))
        assert sampled.sample is not None
        checks, checksum = summarise_rows(sampled.sample, least_squares)
    provenance = replace(
        provenance,
        rows_missing=provenance.rows_missing + counts.missing,
        rows_zero_weight=counts.zero_weight,
        tol=float(tol),
        checks=checks,
        values_sha256=checksum,
    )
    df = counts.used - len(least_squares.coefficients)
    paths = tuple(path.absolute() for path in inputs)
    evidence = Evidence(frames.design, least_squares, df, provenance, recipe, inputs=paths)
    if aliased := evidence.coefficients.aliased:
        warn(f"Collinear with earlier columns, and left out as lm does: {listing(aliased)}.")
    return evidence
