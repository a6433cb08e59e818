"""A prior from the flat options of an analysis file or of the command line."""

from typing import Any

from impreg.errors import ImpregError, listing
from impreg.inference import Prior

_DIRECT = ("mean", "sd", "n0", "precision")
_FROM_STUDY = ("interval", "interval_level", "interval_weight")
PRIOR_KEYS = (*_DIRECT, *_FROM_STUDY, "source")


def stated_prior(**options: Any) -> Prior:
    """Options that are None count as left out."""
    given = {key: value for key, value in options.items() if value is not None}
    wanted, unwanted = ("interval", _DIRECT) if "interval" in given else ("mean", _FROM_STUDY)
    if wanted not in given:
        raise ImpregError("The prior needs a mean, or else an earlier study's interval.")
    if extra := [key for key in unwanted if key in given]:
        raise ImpregError(f"A prior given by {wanted} cannot also have {listing(extra)}.")
    if wanted == "mean":
        return Prior(**given)
    intervals = given.pop("interval")
    return Prior.from_interval(
        intervals, **{key.removeprefix("interval_"): given[key] for key in given}
    )
