"""What a fit's bounds rest on: how the sds vary, how σ is learnt, and whether there is a proof."""

import math
from dataclasses import dataclass

from impreg.inference import Inference
from impreg.posterior.conjugate.priors import ConjugatePriors


@dataclass(frozen=True)
class Footing:
    """A setting is recorded here only where it can change a result.

    Attributes
    ----------
    is_proven
        Whether the bounds are proven, and not only the best that a search found.
    is_conjugate
        Whether a strength stands for one prior precision. Otherwise it scales all the sd ranges.
    ranged_sds
        How many coefficients or combinations have a range of sds.
    sds_move_together
        Whether several such ranges keep their ratios.
    has_flat_end
        Whether some range of sds ends in a flat prior.
    is_ordinary
        Whether an sd prior helps to determine an unknown σ, as Bayes' rule has it.
    sigma_ignores_prior
        Whether an unknown σ is taken from the residuals instead, beside an sd prior.
    """

    is_proven: bool
    is_conjugate: bool
    ranged_sds: int
    sds_move_together: bool
    has_flat_end: bool
    is_ordinary: bool
    sigma_ignores_prior: bool

    @classmethod
    def of(cls, inference: Inference) -> "Footing":
        sds = [each.sd for each in inference.placed if each.sd and each.sd.lower < math.inf]
        ranged = sum(sd.lower < sd.upper for sd in sds)
        has_choice_of_sigma = bool(sds) and inference.noise.df < math.inf
        from_residuals = inference.given_sigma == "residuals"
        return cls(
            is_proven=bool(inference.priors.is_proven),
            is_conjugate=isinstance(inference.priors, ConjugatePriors),
            ranged_sds=ranged,
            sds_move_together=inference.prior.vary == "together" and ranged > 1,
            has_flat_end=any(sd.upper == math.inf for sd in sds),
            is_ordinary=learns_sigma_with_prior(inference),
            sigma_ignores_prior=has_choice_of_sigma and from_residuals,
        )

    def in_record(self) -> dict[str, str]:
        """Say which results are proven and which searched, so that `verify` can allow for it."""
        # A stronger prior than the stated one can need a search where the stated one does not.
        is_tipping_proven = self.is_proven and not self.is_ordinary
        return {
            "bounds": "proven" if self.is_proven else "searched",
            "tipping_points": "proven" if is_tipping_proven else "searched",
        }


def learns_sigma_with_prior(inference: Inference) -> bool:
    """Tell whether an sd prior helps to determine an unknown σ, as Bayes' rule has it."""
    has_sd = any(each.sd and each.sd.lower < math.inf for each in inference.placed)
    return has_sd and inference.noise.df < math.inf and inference.given_sigma != "residuals"
