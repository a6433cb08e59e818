"""A prior from the flat options of an analysis file or of the command line."""

from collections.abc import Collection, Sequence
from typing import Any

from impreg.errors import ImpregError, listing
from impreg.priors import Prior

_DIRECT = ("mean", "sd", "vary", "n0", "precision")
_FROM_STUDY = ("interval", "interval_level", "interval_weight", "interval_ratio")
PRIOR_KEYS = (*_DIRECT, *_FROM_STUDY, "source")


def stated_prior(**options: Any) -> Prior:
    """Make a prior from a mean or from an interval. Options that are None count as left out."""
    given = {key: value for key, value in options.items() if value is not None}
    if "interval" in given:
        _refuse_others(given, "interval", _DIRECT)
        intervals = given.pop("interval")
        keywords = {key.removeprefix("interval_"): value for key, value in given.items()}
        return Prior.from_interval(intervals, **keywords)
    if "mean" not in given:
        raise ImpregError("The prior needs a mean, or else an earlier study's interval.")
    _refuse_others(given, "mean", _FROM_STUDY)
    return Prior(**given)


def _refuse_others(given: Collection[str], chosen: str, others: Sequence[str]) -> None:
    extra = [key for key in others if key in given]
    if extra:
        raise ImpregError(f"A prior given by {chosen} cannot also have {listing(extra)}.")
