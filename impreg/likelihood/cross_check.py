"""The record of a comparison with R's `lm`."""

from typing import TYPE_CHECKING

from impreg.plain import Plain

if TYPE_CHECKING:
    import pandas as pd


class CheckedCoefficient(Plain, frozen=True):
    """One coefficient on both sides. None stands for aliased, absent or undefined."""

    name: str
    ls: float | None
    lm: float | None
    ls_se: float | None
    lm_se: float | None
    relative_difference: float | None


class CrossCheck(Plain, frozen=True):
    """Whether `lm` found the same estimates, standard errors, σ, rows and aliased columns.

    `problems` says in sentences what differs, and is empty when the check `passed`.
    `max_relative_difference` is finite, and covers the numbers that both sides have.
    `r_version` is like "4.5.3".
    """

    passed: bool
    max_relative_difference: float
    tolerance: float
    r_version: str
    problems: tuple[str, ...] = ()
    coefficients: tuple[CheckedCoefficient, ...] = ()

    @property
    def table(self) -> "pd.DataFrame":
        """Both sides' estimates and standard errors, by coefficient."""
        import pandas as pd

        fields = CheckedCoefficient.__struct_fields__[1:]
        return pd.DataFrame(
            [[getattr(row, field) for field in fields] for row in self.coefficients],
            index=pd.Index([row.name for row in self.coefficients], name="term"),
            columns=list(fields),
            dtype=float,
        )

    def __str__(self) -> str:
        if not self.passed:
            return " ".join(
                [f"The cross-check against lm in R {self.r_version} FAILED.", *self.problems]
            )
        return (
            f"The cross-check against lm in R {self.r_version} passed: the largest relative "
            f"difference is {self.max_relative_difference:.1e}, "
            f"and the tolerance {self.tolerance:.1e}."
        )
