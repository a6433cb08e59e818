"""The schema of format version 1, which impreg 0.1 wrote. It must never change.

The digest of a fit depends on the names, order, types and defaults of these fields.
"""

import hashlib
from typing import Annotated, Any, Literal

import msgspec

Pair = tuple[float, float]
ColumnKind = Literal["number", "integer", "logical", "date", "time", "text", "factor", "ordered"]


class Schema(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """This is the base of every part of a saved file."""


class Prior(Schema, frozen=True):
    mean: list[tuple[str, Pair]]
    n0: Pair | None = None
    sd: list[tuple[str, Pair]] | None = None
    precision: list[list[float]] | None = None
    source: str | None = None


class InverseGamma(Schema, frozen=True):
    shape: float
    scale: float


class NumericVariable(Schema, frozen=True, tag="numeric"):
    name: str
    suffixes: tuple[str, ...] = ("",)
    basis: bool = False


class Contrasts(Schema, frozen=True):
    suffixes: tuple[str, ...]
    matrix: tuple[tuple[float, ...], ...]


class FactorVariable(Schema, frozen=True, tag="factor"):
    name: str
    levels: tuple[str, ...]
    contrasts: Contrasts | None = None
    basis: bool = False


class Part(Schema, frozen=True):
    variable: int
    full: bool = False


class Term(Schema, frozen=True):
    label: str
    parts: tuple[Part, ...]


class Design(Schema, frozen=True):
    response: str
    intercept: str | None
    variables: tuple[NumericVariable | FactorVariable, ...]
    terms: tuple[Term, ...]


class Recipe(Schema, frozen=True):
    variables: tuple[str, ...]
    offsets: tuple[str, ...] = ()
    kinds: tuple[tuple[str, ColumnKind], ...] = ()


class LeastSquares(Schema, frozen=True):
    """Each row of `root` starts at the diagonal."""

    coefficients: list[float]
    root: list[list[float]]
    rss: Annotated[float, msgspec.Meta(ge=0)]
    rows: Annotated[int, msgspec.Meta(gt=0, le=2**53)]
    estimable: list[bool]
    dependencies: list[list[float]]
    exact: bool


class ReadOptions(Schema, frozen=True, omit_defaults=True):
    sheet: str | int | None = None
    encoding: str | None = None
    missing: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    separator: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    header: int | None = None
    footer: int | None = None


class FileRecord(Schema, frozen=True):
    name: str
    sha256: str
    options: ReadOptions


class ResidualBin(Schema, frozen=True):
    rows: int
    fitted: float
    mean: float
    sd: float


class ModelChecks(Schema, frozen=True):
    rows: int
    probabilities: tuple[float, ...]
    quantiles: tuple[float, ...]
    bins: tuple[ResidualBin, ...]
    skewness: float
    excess_kurtosis: float


class Provenance(Schema, frozen=True):
    producer: Literal["formula", "matrix", "r", "estimates"]
    formula: str | None = None
    weights: str | None = None
    made_with: tuple[str, ...] = ()
    tol: float = 1e-7
    file: FileRecord | None = None
    values_sha256: str | None = None
    rows_missing: int = 0
    rows_zero_weight: int = 0
    checks: ModelChecks | None = None


class CheckedCoefficient(Schema, frozen=True):
    name: str
    ls: float | None
    lm: float | None
    ls_se: float | None
    lm_se: float | None
    relative_difference: float | None


class CrossCheck(Schema, frozen=True):
    passed: bool
    max_relative_difference: float
    tolerance: float
    r_version: str
    problems: tuple[str, ...] = ()
    coefficients: tuple[CheckedCoefficient, ...] = ()


class Fit(Schema, frozen=True):
    prior: Prior
    sigma: float | InverseGamma | None
    design: Design
    recipe: Recipe | None
    least_squares: LeastSquares
    df: Annotated[float, msgspec.Meta(ge=0)] | None
    provenance: Provenance
    cross_check: CrossCheck | None


class Options(Schema, frozen=True):
    level: float
    threshold: float | dict[str, float]
    lincoms: dict[str, dict[str, float]]
    scenarios: dict[str, Prior]


class Record(Schema, frozen=True):
    format: str
    version: int
    impreg_version: str
    content_sha256: str
    options: Options
    results: dict[str, dict[str, dict[str, float | str | None]]]
    fit: dict[str, Any]


def fit_digest(fit: Any) -> str:
    """Hash the plain values of a fit in the layout that this schema gives them."""
    return hashlib.sha256(msgspec.msgpack.encode(msgspec.convert(fit, Fit))).hexdigest()
