"""What is known about the rows behind a fit. None of it is a data row."""

from typing import Literal

from impreg.data.table import FileRecord, ReadOptions
from impreg.likelihood.models.description import ModelDescription
from impreg.plain import Plain

WEIGHTS_ARRAY = "an array"  # what weights that are not a column are called

Producer = Literal["formula", "matrix", "r", "estimates"]
NarrowFloat = Literal["float16", "float32"]
RobustKind = Literal["HC0", "HC1", "HC2", "HC3"]


class Grouping(Plain, frozen=True):
    """An absorbed effect or a clustering, with the number of its `levels` in the rows used."""

    name: str
    levels: int = 0


class ResidualBin(Plain, frozen=True):
    """Rows with neighbouring fitted values: their mean fit, and their residuals' mean and sd."""

    rows: int
    fitted: float
    mean: float
    sd: float


class ModelChecks(Plain, frozen=True):
    """Summaries of an evenly spaced sample of least-squares residuals, times root weight.

    Each of the `quantiles` is the mean of at least three sorted residuals, around its place in
    `probabilities`. Each bin holds at least five rows.
    """

    rows: int
    probabilities: tuple[float, ...]
    quantiles: tuple[float, ...]
    bins: tuple[ResidualBin, ...]
    skewness: float
    excess_kurtosis: float


class Provenance(Plain, frozen=True):
    """Where the rows came from, and which of them were left out.

    `values_sha256` covers the model's variables in the rows used, whatever held them; large
    tables have none. `weights` names the weights, if there were any. `made_with` lists what R
    was given beside the formula and the data, such as "subset = age > 20". `narrow_floats`
    names the columns in memory that held less than double precision, each with its type.

    `rows_singleton` were alone in a level of an `absorbed` effect. The covariance is robust if
    there is a `vcov` or there are `clusters`, and `covariance_repaired` says that a two-way one
    had a negative eigenvalue. `model` describes what another package fitted.
    """

    producer: Producer
    formula: str | None = None
    weights: str | None = None
    made_with: tuple[str, ...] = ()
    tol: float = 1e-7
    file: FileRecord | None = None
    values_sha256: str | None = None
    rows_missing: int = 0
    rows_zero_weight: int = 0
    checks: ModelChecks | None = None
    narrow_floats: tuple[tuple[str, NarrowFloat], ...] = ()
    absorbed: tuple[Grouping, ...] = ()
    rows_singleton: int = 0
    vcov: RobustKind | None = None
    clusters: tuple[Grouping, ...] = ()
    covariance_repaired: bool = False
    model: ModelDescription | None = None

    @property
    def is_robust(self) -> bool:
        return bool(self.vcov or self.clusters)

    @property
    def fewest_clusters(self) -> int:
        return min(each.levels for each in self.clusters)

    def residual_df(self, rows: int, coefficients: int) -> int:
        """Count as fixest does: each absorbed effect after the first has one level to spare."""
        effects = 1 + sum(each.levels - 1 for each in self.absorbed) if self.absorbed else 0
        return max(rows - coefficients - effects, 0)

    @property
    def read_options(self) -> ReadOptions:
        return self.file.options if self.file else ReadOptions()
