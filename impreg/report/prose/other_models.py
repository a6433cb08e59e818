"""A model that another package fitted, its scale and its likelihood, in words."""

from impreg.inference.rough_posteriors import rough_coefficients
from impreg.likelihood.models.description import ModelDescription
from impreg.report.characters import harmless
from impreg.report.numbers import counted
from impreg.report.prose.sentences import series
from impreg.report.results.data_findings import DataFindings

PROFILE_ASSUMPTION = (
    "the model is right, that the profile likelihood can stand for the likelihood with the other "
    "coefficients integrated out, and that those are normal given the profiled one, but for any "
    "skew that their own profiles show"
)
PROFILE_METHOD = (
    "The likelihood is the profile of the bounded quantity, from refits of the model with it as an "
    "offset, and each posterior is found by quadrature along that curve."
)
_NORMAL = "It uses the normal approximation: the estimates are treated as normally distributed."


def name(model: ModelDescription) -> str:
    subject = model.formula or (f"A model of {model.outcome}" if model.outcome else "A model")
    link = f", {model.link} link" if model.link and model.ratio != "hazard ratio" else ""
    return harmless(f"{subject} ({model.name}{link})")


def counts(findings: DataFindings, model: ModelDescription) -> str:
    """Count the rows and events, and name the covariance."""
    nobs = findings.inference.data.nobs
    parts = [] if model.rows is None else [counted(model.rows, "row")]
    if nobs != (model.events if model.unit == "event" else model.rows):
        parts.append(counted(nobs, model.unit))
    if model.events is not None:
        parts.append(counted(model.events, "event"))
    covariance = harmless(model.covariance or "model-based")
    return f"{series(parts)}. Covariance: {covariance}."


def follows_likelihood(findings: DataFindings) -> bool:
    return findings.inference.data.has_likelihood and len(findings.inference.bounded) < 2


def alerts(findings: DataFindings, model: ModelDescription) -> list[str]:
    """Say what the results rest on, and on what scale they are."""
    found = [_likelihood(findings), _scale(findings, model)]
    if model.separated:
        names = series(map(findings.label, model.separated))
        found.append(
            f"The data alone give {names} no finite estimate (separation), so only a prior can "
            "say how large such an effect is."
        )
    if free := findings.inference.without_posterior:
        found.append(f"This prior gives {series(map(findings.label, free))} no posterior.")
    if model.sparse:
        names = series(map(findings.label, model.sparse))
        found.append(f"Events are too few for a normal curve to describe {names} well.")
    if rough := _only_approximate(findings, model):
        found.append(
            f"Events are few for {series(map(findings.label, rough))}. What rests on that "
            "takes a normal curve here, and is only rough."
        )
    return [sentence for sentence in found if sentence]


def _only_approximate(findings: DataFindings, model: ModelDescription) -> list[str]:
    """Name the slopes whose own rows, or whose lincoms, take a normal curve that is poor."""
    inference, data = findings.inference, findings.inference.data
    if not data.has_likelihood:
        return []
    rough = rough_coefficients(inference)
    for what in findings.request.lincoms.values():
        rough += rough_coefficients(inference, data.coefficients.combination(what))
    others = {*model.sparse, data.design.intercept}
    return [name for name in dict.fromkeys(rough) if name not in others]


def _likelihood(findings: DataFindings) -> str:
    if follows_likelihood(findings):
        said = "Results follow the profile likelihood, so they hold even when events are few."
        if not findings.inference.placed and _has_untraced_lincom(findings):
            said += " A combination of coefficients takes the normal approximation instead."
        return said
    if findings.inference.data.has_likelihood:
        return (
            "Several coefficients have a prior, so this fit uses the normal approximation. It was "
            "checked against the profile likelihood of each."
        )
    return f"This fit starts from estimates and their covariance. {_NORMAL}"


def _has_untraced_lincom(findings: DataFindings) -> bool:
    data = findings.inference.data
    rows = map(data.coefficients.combination, findings.request.lincoms.values())
    return any(data.profile_of(weights[0]) is None for weights in rows)


def _scale(findings: DataFindings, model: ModelDescription) -> str:
    if model.ratio is None:
        is_plain = model.link in (None, "identity")
        return (
            ""
            if is_plain
            else f"Everything is on the scale of the {harmless(str(model.link))} link."
        )
    if findings.request.exponentiate:
        return (
            f"Estimates, intervals and thresholds are {model.ratio}s, and a mean is a geometric "
            f"mean. Stated priors, safe means, sds and standard errors are log {model.ratio}s."
        )
    return (
        f"Coefficients, priors and thresholds are log {model.ratio}s, so 0 is no effect. With "
        f"exponentiate, results are shown and thresholds read as {model.ratio}s."
    )
