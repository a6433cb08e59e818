"""What a fit's passes through the rows leave behind, before it is summarised."""

from typing import NamedTuple

from impreg.arrays import Floats
from impreg.design.sample import RowSample
from impreg.least_squares import Estimates, LeastSquares
from impreg.least_squares.row_blocks import RowCounts
from impreg.likelihood.provenance import Provenance


class SolvedRows(NamedTuple):
    """`level_effects` holds what each level of each absorbed effect adds to a fitted value."""

    least_squares: LeastSquares
    estimates: Estimates
    df: int
    counts: RowCounts
    sample: RowSample
    provenance: Provenance
    level_effects: list[Floats]
