"""What is said of a model that another package fitted."""

from typing import Literal

from impreg.plain import Plain

CountedUnit = Literal["observation", "trial", "event"]
Ratio = Literal["odds ratio", "hazard ratio", "rate ratio", "risk ratio", "ratio"]


class ModelDescription(Plain, frozen=True):
    """`name` is such as "glm, binomial", and `covariance` such as "clustered by firm".

    A table of estimates has only a link, and its name is empty.

    `ratio` says what the exponential of a coefficient is, if the `link` is a log or a logit.
    `unit` is what `nobs` and `n0` count. `separated` names the coefficients that have no finite
    estimate. `sparse` names those that rest on too few events for the normal approximation, where
    no profile stands in for it. `has_likelihood` says that the model's real likelihood was on
    offer, and `is_robust` that a robust, clustered or given covariance replaced the model's own.
    `unpredicted` names what its predictions hold beside the coefficients, such as "an offset".
    """

    name: str
    formula: str | None = None
    outcome: str | None = None
    link: str | None = None
    ratio: Ratio | None = None
    rows: int | None = None
    events: float | None = None
    unit: CountedUnit = "observation"
    covariance: str | None = None
    separated: tuple[str, ...] = ()
    has_likelihood: bool = False
    unpredicted: str | None = None
    sparse: tuple[str, ...] = ()
    is_robust: bool = False


def ratio_of(family: str | None, link: str | None) -> Ratio | None:
    """Name the exponential of a coefficient. A family is "binomial", "count", "cox" or another."""
    if link == "logit":
        return "odds ratio"
    if link != "log":
        return None
    named: dict[str | None, Ratio] = {
        "binomial": "risk ratio",
        "count": "rate ratio",
        "cox": "hazard ratio",
    }
    return named.get(family, "ratio")
