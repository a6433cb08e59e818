"""What to fit. Python, R, the command line, analysis files and `verify` all state it this way."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self, get_args

from impreg.arguments import number
from impreg.data import ReadOptions
from impreg.errors import ImpregError, shown
from impreg.likelihood.provenance import WEIGHTS_ARRAY, Grouping, Producer, Provenance, RobustKind


@dataclass(frozen=True, eq=False)
class ModelSpecification:
    """A design matrix has no `formula`. The `weights` are a column's name, or an array.

    The absorbed effects are part of the formula. `cluster` is one column's name, or two.
    """

    formula: str | None = None
    weights: Any = None
    tol: float = 1e-7
    reading: ReadOptions = field(default_factory=ReadOptions)
    vcov: RobustKind | None = None
    cluster: str | Sequence[str] | None = None

    def __post_init__(self) -> None:
        if not 0 <= number(self.tol, "tol") < 1:
            raise ImpregError(
                f"tol must be at least 0 and below 1, such as 1e-7; got {self.tol:g}."
            )
        if self.vcov is not None:
            if not (isinstance(self.vcov, str) and self.vcov in get_args(RobustKind)):
                raise ImpregError(
                    f'vcov must be "HC0", "HC1", "HC2" or "HC3"; got {shown(self.vcov)}. For '
                    "clustered errors give cluster, and for the ordinary ones leave both out."
                )
            if self.clusters:
                raise ImpregError(
                    "Give vcov or cluster, not both. Clustered errors already allow for unequal "
                    "variances."
                )
        elif len(set(self.clusters)) < len(self.clusters):
            raise ImpregError(f'cluster names "{self.clusters[0]}" twice. Keep one.')

    @property
    def clusters(self) -> tuple[str, ...]:
        names = [self.cluster] if isinstance(self.cluster, str) else self.cluster
        if names is None:
            return ()
        is_short_list = isinstance(names, list | tuple) and len(names) <= 2
        if not (is_short_list and all(isinstance(name, str) for name in names)):
            raise ImpregError(
                f"cluster must be a column's name, or a list of two; got {shown(self.cluster)}."
            )
        return tuple(names)

    @classmethod
    def recorded_in(cls, provenance: Provenance) -> Self:
        return cls(
            provenance.formula,
            provenance.weights,
            provenance.tol,
            provenance.read_options,
            provenance.vcov,
            [each.name for each in provenance.clusters],
        )

    def provenance(self, producer: Producer) -> Provenance:
        """Start the record of a fit that is made to this specification."""
        is_array = not isinstance(self.weights, str | None)
        weights = WEIGHTS_ARRAY if is_array else self.weights
        clusters = tuple(map(Grouping, self.clusters))
        return Provenance(
            producer, self.formula, weights, tol=float(self.tol), vcov=self.vcov, clusters=clusters
        )
