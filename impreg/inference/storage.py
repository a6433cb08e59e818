"""A fit as strict, versioned JSON that holds no data rows. docs/limits.md describes the format."""

import hashlib
import math
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from impreg.design.recipe import Recipe
from impreg.design.structure import Design, check_design
from impreg.errors import ImpregError
from impreg.inference.cross_check import CrossCheck
from impreg.inference.evidence import Evidence
from impreg.inference.prior import Prior
from impreg.inference.provenance import Provenance
from impreg.inference.sigma import InverseGamma, Sigma
from impreg.inference.update import Update
from impreg.least_squares import LeastSquares
from impreg.plain import Plain
from impreg.version import VERSION

FORMAT_VERSION = 1

Pair = tuple[float, float]


class ChangedFileError(ImpregError):
    """A saved fit that reads well, but is not what was saved."""


class SavedPrior(Plain, frozen=True):
    """The order of `mean` is that of `precision`, so it is kept as a list."""

    mean: list[tuple[str, Pair]]
    n0: Pair | None = None
    sd: list[tuple[str, Pair]] | None = None
    precision: list[list[float]] | None = None
    source: str | None = None

    @classmethod
    def of(cls, prior: Prior) -> "SavedPrior":
        sd = None if prior.sd is None else list(prior.sd.items())
        precision = None if prior.precision is None else prior.precision.tolist()
        return cls(list(prior.mean.items()), prior.n0, sd, precision, prior.source)  # type: ignore[arg-type]

    def restore(self) -> Prior:
        sd = None if self.sd is None else dict(self.sd)
        return Prior(dict(self.mean), self.n0, sd=sd, precision=self.precision, source=self.source)


class SavedLeastSquares(Plain, frozen=True):
    """Each row of `root` starts at the diagonal."""

    coefficients: list[float]
    root: list[list[float]]
    rss: Annotated[float, msgspec.Meta(ge=0)]
    rows: Annotated[int, msgspec.Meta(gt=0, le=2**53)]
    estimable: list[bool]
    dependencies: list[list[float]]
    exact: bool

    @classmethod
    def of(cls, solved: LeastSquares) -> "SavedLeastSquares":
        return cls(
            solved.coefficients.tolist(),
            [row[index:].tolist() for index, row in enumerate(solved.root)],
            solved.rss,
            solved.rows,
            solved.estimable.tolist(),
            solved.dependencies.tolist(),
            solved.exact,
        )

    def restore(self, columns: int) -> LeastSquares:
        rank = len(self.coefficients)
        shapes = len(self.estimable), sum(self.estimable), [len(row) for row in self.root]
        if shapes != (columns, rank, list(range(rank, 0, -1))):
            raise ValueError("its least-squares results do not match its design")
        root = np.zeros((rank, rank))
        for index, row in enumerate(self.root):
            root[index, index:] = row
        dependencies = np.array(self.dependencies, dtype=float).reshape(rank, columns - rank)
        estimable, coefficients = np.array(self.estimable, dtype=bool), np.array(self.coefficients)
        return LeastSquares(
            coefficients, root, self.rss, self.rows, estimable, dependencies, self.exact
        )


class SavedInverseGamma(Plain, frozen=True):
    shape: float
    scale: float


class SavedFit(Plain, frozen=True):
    """`df` is null for estimates that are taken as normal."""

    prior: SavedPrior
    sigma: float | SavedInverseGamma | None
    design: Design
    recipe: Recipe | None
    least_squares: SavedLeastSquares
    df: Annotated[float, msgspec.Meta(ge=0)] | None
    provenance: Provenance
    cross_check: CrossCheck | None

    def checksum(self) -> str:
        """Of the values, so that re-indenting the file does not change it."""
        return hashlib.sha256(msgspec.msgpack.encode(self)).hexdigest()


class _Header(msgspec.Struct):
    format: Literal["impreg-fit"]
    version: int


class _File(Plain, frozen=True):
    format: str
    version: int
    written_by: str
    sha256: str
    fit: SavedFit


def dumps(fit: Update) -> bytes:
    evidence, sigma = fit.evidence, fit.given_sigma
    saved = SavedFit(
        SavedPrior.of(fit.prior),
        SavedInverseGamma(sigma.shape, sigma.scale) if isinstance(sigma, InverseGamma) else sigma,
        evidence.design,
        evidence.recipe,
        SavedLeastSquares.of(evidence.least_squares),
        float(evidence.df) if math.isfinite(evidence.df) else None,
        evidence.provenance,
        evidence.cross_check,
    )
    try:
        file = _File("impreg-fit", FORMAT_VERSION, f"impreg {VERSION}", saved.checksum(), saved)
        return msgspec.json.encode(file)
    except UnicodeEncodeError as error:
        raise ImpregError(
            f"Cannot save the text {error.object!r}: it is not valid Unicode."
        ) from None


def loads(data: bytes) -> tuple[Evidence, Prior, Sigma]:
    version = _decode(data, _Header, "This is not a whole saved impreg fit").version
    if version > FORMAT_VERSION:
        raise ImpregError(
            f"This fit was saved in format version {version}, by a newer impreg; this one "
            f"({VERSION}) reads up to version {FORMAT_VERSION}. Upgrade impreg."
        )
    if version < 1:
        raise ImpregError(f"The saved fit is damaged: there is no format version {version}.")
    file = _decode(data, _File, "The saved fit is damaged")
    saved: SavedFit = file.fit
    if saved.checksum() != file.sha256:
        raise ChangedFileError("The saved fit is damaged: it has been changed since it was saved.")
    try:
        check_design(saved.design)
        least_squares = saved.least_squares.restore(len(saved.design.column_names()))
    except ValueError as error:
        raise ImpregError(f"The saved fit is damaged: {error}.") from None
    df = math.inf if saved.df is None else saved.df
    evidence = Evidence(
        saved.design, least_squares, df, saved.provenance, saved.recipe, saved.cross_check
    )
    sigma = saved.sigma
    given = (
        InverseGamma(sigma.shape, sigma.scale) if isinstance(sigma, SavedInverseGamma) else sigma
    )
    return evidence, saved.prior.restore(), given


def _decode(data: bytes, kind: Any, problem: str) -> Any:
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ImpregError(f"{problem}: {error}.") from None
