"""How widely to search for each bound. The numbers were tuned against far longer searches."""

from typing import NamedTuple

from impreg.posterior.by_sd.ranges import SdRanges

_FEW_DF = 15


class Effort(NamedTuple):
    """Each number is for one bound."""

    is_rugged: bool  # whether a bound may have local optima that lie far apart
    walks: int  # over the corners, where they are too many to score
    nodes: int = 7  # of σ, on those walks
    starts: int = 3  # to climb from, out of the points that are scored
    followed: int = 2  # of those climbs, to follow by close looks
    scattered: int = 0  # seeded points to score, besides any lattice
    kicks: int = 0  # fresh starts near the best summit


# With one value of σ, a walk costs little and judges every corner rightly.
FIXED_SIGMA = Effort(is_rugged=False, walks=6, followed=3, kicks=2)


def mixture_effort(df: float, ranges: SdRanges, factor: float) -> Effort:
    """Spend more where there are few degrees of freedom, or where conflict can move σ far."""
    tension, has_few_df = ranges.tension(factor), df < _FEW_DF
    has_ranged_means = ranges.box.radius.any()
    if not has_few_df and min(tension.by_prior / 4, tension.by_data) <= df:
        return Effort(is_rugged=False, walks=2)
    walks = (6 if has_ranged_means or has_few_df else 2) if tension.bounded <= 60 else 2
    # A climb costs about the square of the number of priors, and so more of them get fewer.
    affordable = (16_000 if has_few_df else 3200) // (tension.bounded + 8) ** 2
    starts = min(affordable, 5 * tension.bounded, 24)
    if starts < 3:
        return Effort(is_rugged=True, walks=walks)
    return Effort(
        is_rugged=True,
        walks=walks,
        nodes=12,
        starts=starts,
        followed=starts // 2 + 1,
        scattered=12 * starts,
        kicks=starts // 4,
    )
