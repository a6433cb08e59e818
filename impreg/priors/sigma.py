"""What may be said about the error variance, and what then stands in for σ."""

import math
from dataclasses import dataclass
from typing import Literal

from impreg.arguments import is_number, positive
from impreg.errors import ImpregError, shown
from impreg.likelihood.summary import DataSummary
from impreg.posterior.sets import Noise


@dataclass(frozen=True)
class InverseGamma:
    """A prior on the error variance σ², to pass as `sigma`.

    Its density is proportional to (σ²)^−(shape+1)·exp(−scale/σ²). Both 0 is Jeffreys' prior.

    Parameters
    ----------
    shape
        Half the number of observations that the prior is worth.
    scale
        `shape` times your guess at σ².

    Examples
    --------
    >>> impreg.InverseGamma(shape=5, scale=5 * 3**2)  # σ is near 3, on 10 observations
    InverseGamma(shape=5.0, scale=45.0)
    """

    shape: float
    scale: float

    def __post_init__(self) -> None:
        for name in ("shape", "scale"):
            value = positive(getattr(self, name), f"InverseGamma's {name}", zero=True)
            object.__setattr__(self, name, value)

    @property
    def is_proper(self) -> bool:
        """Whether the density has a finite integral, which needs both numbers to be positive."""
        return self.shape > 0 and self.scale > 0


Sigma = float | Literal["residuals"] | InverseGamma | None


def checked_sigma(sigma: object) -> Sigma:
    if sigma is None or isinstance(sigma, InverseGamma):
        return sigma
    if isinstance(sigma, str) and sigma == "residuals":
        return "residuals"
    if not is_number(sigma):
        raise ImpregError(
            f'sigma must be a positive number, "residuals" or an InverseGamma; got {shown(sigma)}.'
        )
    return positive(sigma, "sigma")


def estimated_noise(data: DataSummary, sigma: Sigma) -> Noise:
    """Return σ̂, and the degrees of freedom that go with it."""
    residuals, df = data.residuals, data.df
    if residuals is None:
        if sigma in (None, "residuals"):
            return Noise(1.0, df)
        if data.provenance.is_robust:
            raise ImpregError(
                "sigma describes errors of one variance, so it cannot go with vcov or cluster. "
                "Leave it out."
            )
        raise ImpregError("sigma needs the data's rows; estimates already include it.")
    if isinstance(sigma, float):
        return Noise(sigma, math.inf)
    if not residuals.exact:
        return Noise(math.sqrt(residuals.rss / df), df)
    if isinstance(sigma, InverseGamma) and sigma.is_proper:  # then σ̂ can only come from its prior
        df += 2 * sigma.shape
        return Noise(math.sqrt(2 * sigma.scale / df), df)
    effects = " and absorbed effects" if data.provenance.absorbed else ""
    cause = (
        "The model fits the data perfectly"
        if df
        else f"The model has as many coefficients{effects} as rows ({data.nobs})"
    )
    raise ImpregError(
        f"{cause}, so σ cannot be estimated. Use fewer terms, or give sigma as a number "
        "or as an inverse gamma with a positive shape and scale."
    )


def learnt_noise(data: DataSummary, sigma: InverseGamma) -> Noise:
    """Return what an inverse gamma and the residuals together say of σ."""
    assert data.residuals is not None
    df = 2 * sigma.shape + data.df
    return Noise(math.sqrt((2 * sigma.scale + data.residuals.rss) / df), df)


def prior_noise(sigma: InverseGamma) -> Noise:
    """Describe the Student's t that an inverse gamma makes of a conjugate prior."""
    if not sigma.is_proper:
        return Noise(math.inf, math.inf)
    return Noise(math.sqrt(sigma.scale / sigma.shape), 2 * sigma.shape)
