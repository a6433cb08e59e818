"""The record of a comparison with R's `lm`."""

from typing import TYPE_CHECKING, Literal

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
    """A check says whether `lm` found the same estimates, errors, σ, rows and aliased columns.

    Attributes
    ----------
    passed
        Whether everything agreed.
    max_relative_difference
        The largest relative difference among the numbers that both sides have.
    tolerance
        The largest difference that would pass. It allows for the design's conditioning.
    r_version
        The version of R that ran `lm`, such as "4.5.3".
    problems
        Sentences that say what differs. There are none if the check passed.
    coefficients
        Both sides' numbers for each coefficient, which `table` lays out.
    against
        "lm", or "fixest" where absorbed effects would need too many dummies.
    robust_against
        The package that checked robust or clustered errors, if one did. The `table` then has those
        errors, and not the ordinary ones.

    Examples
    --------
    >>> data = {"x": [1, 2, 3, 4, 5, 6], "y": [2, 3, 7, 8, 9, 13]}
    >>> fit = impreg.fit("y ~ x", data, impreg.Prior(mean={"x": (1, 2)}, n0=3))
    >>> impreg.r.cross_check(fit, data).table[["ls", "lm"]].round(2)
                   ls    lm
    term
    (Intercept) -0.40 -0.40
    x            2.11  2.11
    """

    passed: bool
    max_relative_difference: float
    tolerance: float
    r_version: str
    problems: tuple[str, ...] = ()
    coefficients: tuple[CheckedCoefficient, ...] = ()
    against: Literal["lm", "fixest"] = "lm"
    robust_against: Literal["sandwich", "fixest"] | None = None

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
        peers = f"{self.against} in R {self.r_version}"
        if self.robust_against not in (None, self.against):
            peers += f", with robust errors from {self.robust_against},"
        if not self.passed:
            return " ".join([f"The cross-check against {peers} FAILED.", *self.problems])
        return (
            f"The cross-check against {peers} passed: the largest relative "
            f"difference is {self.max_relative_difference:.1e}, "
            f"and the tolerance {self.tolerance:.1e}."
        )
