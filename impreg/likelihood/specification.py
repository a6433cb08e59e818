"""What to fit. Python, R, the command line, analysis files and `verify` all state it this way."""

from dataclasses import dataclass, field
from typing import Any, Self

from impreg.arguments import number
from impreg.data import ReadOptions
from impreg.errors import ImpregError
from impreg.likelihood.provenance import WEIGHTS_ARRAY, Producer, Provenance


@dataclass(frozen=True, eq=False)
class ModelSpecification:
    """A design matrix has no `formula`. The `weights` are a column's name, or an array."""

    formula: str | None = None
    weights: Any = None
    tol: float = 1e-7
    reading: ReadOptions = field(default_factory=ReadOptions)

    def __post_init__(self) -> None:
        if not 0 <= number(self.tol, "tol") < 1:
            raise ImpregError(
                f"tol must be at least 0 and below 1, such as 1e-7; got {self.tol:g}."
            )

    @classmethod
    def recorded_in(cls, provenance: Provenance) -> Self:
        return cls(provenance.formula, provenance.weights, provenance.tol, provenance.read_options)

    def provenance(self, producer: Producer) -> Provenance:
        """Start the record of a fit that is made to this specification."""
        is_array = not isinstance(self.weights, str | None)
        weights = WEIGHTS_ARRAY if is_array else self.weights
        return Provenance(producer, self.formula, weights, tol=float(self.tol))
