"""What every kind of prior must offer. The rest of impreg knows the kinds only through this."""

from typing import NamedTuple, Protocol

from impreg.arrays import Floats
from impreg.posterior.measures import Linear, Measure
from impreg.posterior.prior_box import PriorBox, Quantities
from impreg.posterior.spectrum import Spectrum


class Noise(NamedTuple):
    """A value for σ, and the degrees of freedom behind it. They are infinite if σ is known."""

    sigma: float
    df: float


class OnePrior(NamedTuple):
    """One member of a set of priors: its means, and either its strength or its sds."""

    means: Floats
    n0: float | None = None
    sds: Floats | None = None


class PosteriorSet(Protocol):
    """The posteriors of `q` quantities under every prior in a set."""

    def bounds(self, *measures: Measure) -> Floats:
        """Return each measure's least and greatest value, with shape (measures, 2, q)."""

    def attaining_prior(self, measure: Measure, side: int) -> OnePrior:
        """Return the prior at which the first quantity reaches side 0 or 1 of its bounds."""


class PriorSet(Protocol):
    """A set of priors, laid against the data."""

    @property
    def box(self) -> PriorBox:
        """The ranges of the prior means."""

    @property
    def n0(self) -> tuple[float, float]:
        """What the weakest and the strongest prior are worth, in observations."""

    @property
    def is_proven(self) -> bool:
        """Whether the bounds are proven, and not only the best that a search found."""

    def posteriors(self, quantities: Quantities) -> PosteriorSet:
        """Update every prior in the set."""

    def strength_curve(self, quantity: Quantities, n0: Floats, *measures: Linear) -> Floats:
        """Bound one quantity at each strength, with shape (measures, 2, strengths)."""

    def strength_grid(self) -> Floats:
        """Return strengths from 0 to an overwhelming one, between which each bound bends gently."""

    def tipping_n0(self, quantities: Quantities, level: float, threshold: Floats) -> Floats:
        """Find the least strength at which each credible interval holds its threshold."""

    def mean_region(self, pair: Quantities) -> list[Floats]:
        """Return convex polygons, each (vertices, 2), that cover two quantities' means."""

    def prior_scales(self, loading: Floats) -> tuple[Floats, float]:
        """Return the (2, q) least and greatest scale before the data, and its df."""

    def bounded_variances(self) -> Floats:
        """Return the (2, s) prior variances over σ²: at their weakest, then their strongest."""

    def extreme_spectra(self) -> tuple[Spectrum, Spectrum]:
        """Return the precision of the weakest prior and of the strongest, relative to the data."""
