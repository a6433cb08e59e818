"""The schema of format version 2. Once a release has written it, it must never change.

The parts that are as they were come from version 1. To extend one, subclass or restate it here.
"""

from typing import Annotated, Any, Literal

import msgspec

from impreg.storage import version_1
from impreg.storage.version_1 import Pair, Schema

# JSON has no infinity, so that is "inf" or "-inf". None is a missing value.
Cell = float | str | None
Sd = float | Literal["inf"]
# The keys are the table, then the row, then the column.
Results = dict[str, dict[str, dict[str, Cell]]]


class Prior(Schema, frozen=True):
    """The order of `mean` is that of `precision`, so it is kept as a list."""

    mean: list[tuple[str, Pair]]
    n0: Pair | None = None
    sd: list[tuple[str, tuple[Sd, Sd]]] | None = None
    vary: Literal["separately", "together"] = "separately"
    precision: list[list[float]] | None = None
    source: str | None = None
    study_weight: float | None = None


class ReadOptions(version_1.ReadOptions, frozen=True):
    """Options that were left at their defaults are not written."""

    subheader: int | None = None


class FileRecord(version_1.FileRecord, frozen=True):
    options: ReadOptions
    encoding: str | None = None


class Grouping(Schema, frozen=True):
    name: str
    levels: Annotated[int, msgspec.Meta(ge=1)]


class ModelDescription(Schema, frozen=True):
    name: str
    formula: str | None = None
    outcome: str | None = None
    link: str | None = None
    ratio: Literal["odds ratio", "hazard ratio", "rate ratio", "risk ratio", "ratio"] | None = None
    rows: int | None = None
    events: float | None = None
    unit: Literal["observation", "trial", "event"] = "observation"
    covariance: str | None = None
    separated: tuple[str, ...] = ()
    has_likelihood: bool = False
    unpredicted: str | None = None
    sparse: tuple[str, ...] = ()
    is_robust: bool = False


class Profile(Schema, frozen=True):
    """Each of the `covariances` is the upper triangle of a matrix, row after row."""

    weights: list[float]
    values: Annotated[list[float], msgspec.Meta(min_length=3)]
    heights: list[float]
    slopes: list[float]
    coefficients: list[list[float]] | None = None
    covariances: list[list[float]] | None = None
    escapes: list[list[float]] | None = None


class Provenance(version_1.Provenance, frozen=True):
    file: FileRecord | None = None
    narrow_floats: tuple[tuple[str, Literal["float16", "float32"]], ...] = ()
    absorbed: tuple[Grouping, ...] = ()
    rows_singleton: int = 0
    vcov: Literal["HC0", "HC1", "HC2", "HC3"] | None = None
    clusters: tuple[Grouping, ...] = ()
    covariance_repaired: bool = False
    model: ModelDescription | None = None


class CrossCheck(version_1.CrossCheck, frozen=True):
    against: Literal["lm", "fixest"] = "lm"
    robust_against: Literal["sandwich", "fixest"] | None = None


class Fit(Schema, frozen=True):
    """`df` is null for estimates that are taken as normal.

    `robust_root` is a root of a robust covariance, laid out as the `root` of `least_squares` is.
    """

    prior: Prior | None
    sigma: float | Literal["residuals"] | version_1.InverseGamma | None
    design: version_1.Design
    recipe: version_1.Recipe | None
    least_squares: version_1.LeastSquares
    df: Annotated[float, msgspec.Meta(ge=0)] | None
    provenance: Provenance
    cross_check: CrossCheck | None
    robust_root: list[list[float]] | None = None
    profiles: tuple[Profile, ...] = ()
    coefficient_df: list[Annotated[float, msgspec.Meta(gt=0)]] | None = None


class Options(Schema, frozen=True):
    """These are the options of a report that change its numbers.

    `focus` names the quantities of page one. Without it, the results cover every quantity.
    """

    level: float
    threshold: float | dict[str, float]
    lincoms: dict[str, dict[str, float]]
    scenarios: dict[str, Prior]
    exponentiate: bool = False
    focus: tuple[str, ...] | None = None


class Record(Schema, frozen=True):
    """A report carries this. `fit` is a whole saved fit, with its own version and digest.

    `content_sha256` covers what the report shows, and `sha256` every other key of the record.
    `styled_with` lists the author's own files. It and `sha256` are null only after a migration.
    """

    format: str
    version: int
    impreg_version: str
    sha256: str | None
    content_sha256: str
    styled_with: tuple[Literal["template", "css"], ...] | None
    options: Options
    results: Results
    fit: dict[str, Any]
