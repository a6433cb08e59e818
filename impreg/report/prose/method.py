"""What a report says of its method, its checks and where its numbers came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import msgspec
import numpy
import scipy

from impreg.data.table import FileRecord
from impreg.priors.placement import EVERY_OTHER
from impreg.priors.sigma import InverseGamma
from impreg.report.characters import harmless
from impreg.report.numbers import DisplayNotation, stated
from impreg.report.prose import as_typed, description, error_model, other_models, overturning
from impreg.report.results.data_findings import DataFindings
from impreg.report.results.findings import Findings
from impreg.report.results.no_prior import NoPriorFindings
from impreg.version import VERSION


@dataclass(frozen=True)
class Reference:
    """A citation has three parts, so that a template can set the `work` in italics."""

    opening: str
    work: str
    closing: str


REFERENCES = (
    Reference(
        "Walter, G. (2007).",
        "Sketch of an Alternative Approach to Linear Regression Analysis under Sets of Conjugate "
        "Priors",
        ". Note of 18 May, Department of Statistics, Ludwig-Maximilians-University Munich.",
    ),
    Reference(
        "Walter, G. and Augustin, T. (2009). Imprecision and prior-data conflict in generalized "
        "Bayesian inference.",
        "Journal of Statistical Theory and Practice",
        " 3, 255–271.",
    ),
    Reference(
        "Zellner, A. (1986). On assessing prior distributions and Bayesian regression analysis "
        "with g-prior distributions. In P. K. Goel and A. Zellner (eds.),",
        "Bayesian Inference and Decision Techniques: Essays in Honor of Bruno de Finetti",
        ", 233–243. North-Holland.",
    ),
)
_CONJUGATE_COVARIANCES = {
    "design": "a covariance proportional to that of their estimates, as in the "
    "g-prior of Zellner (1986)",
    "precision": "a precision proportional to the stated matrix",
}


def cited(paragraphs: Sequence[str]) -> list[Reference]:
    """Keep the references whose first author the paragraphs name."""
    text = " ".join(paragraphs)
    return [each for each in REFERENCES if each.opening.partition(",")[0] in text]


def method(findings: Findings) -> list[str]:
    """Say what was done, what the bounds mean and what they assume."""
    return [
        "Instead of one prior, the analysis takes a set of them and applies Bayes’ rule to each, "
        "following Walter (2007) and, for a range of strengths, Walter and Augustin (2009). "
        f"{_priors(findings)} {_variance(findings)}",
        f"{_bounds(findings)} The "
        f"credible interval is the union of the equal-tailed {findings.percent} intervals of all "
        f"the priors, so it has at least {findings.percent} posterior probability under each. It "
        "is not a confidence interval, and priors outside the set may give other conclusions.",
        _robustness(findings),
        _limits(findings),
    ]


def no_prior_method(findings: NoPriorFindings) -> list[str]:
    """Say how the limits and the maps were found, and what they assume."""
    paragraphs = [
        f"{overturning.NO_PRIOR} The analysis asks instead which priors would change each "
        f"verdict. {overturning.scope(findings)} For each prior sd, Bayes’ rule gives the prior "
        f"means at which an end of the equal-tailed {findings.percent} credible interval meets the "
        "threshold. These are the boundaries on the map; they are solved for numerically, and "
        "nothing is sampled. The sceptic’s sd is where the boundary crosses the threshold, and the "
        "safe mean is the farthest that it reaches towards the estimate.",
        "The map does not say which priors are reasonable, and one chosen after seeing it is no "
        "evidence. Priors on several quantities at once, or of another shape, may give other "
        "conclusions.",
    ]
    for name, scenario in findings.scenarios.items():
        paragraphs.append(
            f"Scenario {findings.notation.quoted(name)} applies Bayes’ rule to a set of priors, "
            f"following Walter (2007). {_priors(scenario)} {_variance(scenario)}"
        )
    return [*paragraphs, _limits(findings)]


def _limits(findings: DataFindings) -> str:
    return (
        f"The results assume that {_assumption(findings)}. Confounding, selection and measurement "
        "error are not addressed: a coefficient is a conditional association unless the study’s "
        "design makes it more."
    )


def _robustness(findings: Findings) -> str:
    parts = []
    if findings.scale:
        parts.append(
            "A tipping point is where the verdict changes as the prior’s strength varies, with its "
            "means held to their stated ranges."
        )
    parts.append("The map gives the verdict under each normal prior on one quantity.")
    if findings.boxed and findings.contamination(findings.boxed) > 0:
        parts.append(
            "The share that could be moved is the largest weight with which any distribution at "
            "all can be mixed into any prior in the set without changing the verdict."
        )
    if findings.s_values:
        parts.append("The S-values are Leamer’s, with the error sd at its estimate.")
    return " ".join(parts)


def _priors(findings: Findings) -> str:
    inference, footing = findings.inference, findings.footing
    noun = "quantity" if inference.bounded_combinations else "coefficient"
    nouns = "quantities" if inference.bounded_combinations else "coefficients"
    if inference.prior.kind == "sd":
        parts = [f"Each prior gives the bounded {nouns} independent normal distributions."]
    else:
        parts = [
            f"Each prior gives the bounded {nouns}, for a given error variance, a normal "
            f"distribution with {_CONJUGATE_COVARIANCES[inference.prior.kind]}."
        ]
    parts.append(f"The mean may lie anywhere in the stated ranges, separately for each {noun}.")
    if footing.sds_move_together:
        parts.append(
            "The standard deviations move only together, from all narrowest to all widest, so a "
            "prior that is narrow for one and wide for another is not in the set."
        )
    elif footing.ranged_sds:
        parts.append("So may each standard deviation.")
    if footing.has_flat_end:
        parts.append("An infinite standard deviation is a flat prior.")
    if inference.bounded_combinations:
        parts.append(
            "A prior on a combination is flat in every direction that leaves it unchanged."
        )
    if EVERY_OTHER in inference.prior.mean and EVERY_OTHER not in inference.data.names:
        parts.append(
            "The key “.” stands for each coefficient not otherwise named, but the intercept."
        )
    return " ".join(parts)


def _bounds(findings: Findings) -> str:
    if findings.footing.is_proven:
        return (
            "Every bound is proven to be the least or greatest value over the set; nothing is "
            "sampled."
        )
    return (
        "Every bound is the most extreme value that a deterministic search of the set found; "
        "nothing is sampled. Some prior in the set reaches each, but it is not proven that none "
        "goes further."
    )


def _ordinary_variance(findings: Findings) -> str:
    if not findings.scales_with_sigma:
        opening = (
            "The covariance of the estimates is known up to a factor, which their degrees of "
            "freedom describe"
        )
    elif isinstance(findings.inference.given_sigma, InverseGamma):
        opening = "The error variance has its inverse-gamma prior, independent of the coefficients"
    else:
        opening = "The error sd σ has a prior proportional to 1/σ, independent of the coefficients"
    return (
        f"{opening}. It is learned with the coefficients, so conflict inflates it, and each "
        "posterior is the ordinary one that MCMC would give: a mixture of normals."
    )


def _variance(findings: Findings) -> str:
    given = findings.inference.given_sigma
    if other_models.follows_likelihood(findings):
        return other_models.PROFILE_METHOD
    if findings.footing.is_ordinary:
        return _ordinary_variance(findings)
    if findings.footing.sigma_ignores_prior:
        source = "residuals" if findings.scales_with_sigma else "estimates"
        return (
            f"The error variance is learned from the {source} alone, and the prior sds scale with "
            "the error sd, taking their stated values at its estimate. So posteriors are Student’s "
            "t, and can differ from those that MCMC would give for the stated priors."
        )
    if findings.provenance.is_robust:
        return "The robust covariance of the estimates takes the place of the ordinary one."
    if not findings.scales_with_sigma:
        return "The covariance of the estimates is used as given."
    if isinstance(given, InverseGamma):
        return "The error variance is updated with the coefficients, so conflict inflates it."
    if given in (None, "residuals"):
        return (
            "The error variance is learned from the residuals alone, so posteriors are Student’s t "
            "and a strength of 0 gives the least-squares interval."
        )
    return "The error variance is known, so posteriors are normal."


def _assumption(findings: DataFindings) -> str:
    if other_models.follows_likelihood(findings):
        return other_models.PROFILE_ASSUMPTION
    if findings.provenance.is_robust:
        return error_model.robust_assumption(findings.provenance)
    if not findings.scales_with_sigma:
        return "the estimates are normally distributed with that covariance"
    assumed = "the model is linear, with independent normal errors whose variance is constant"
    return f"{assumed} up to the weights" if findings.provenance.weights else assumed


def checks(findings: DataFindings) -> str:
    """Describe the shape of the residuals."""
    found, notation = findings.provenance.checks, findings.notation
    if found is None:
        return "No residuals were available, so the model’s assumptions were not checked here."
    rows = findings.inference.data.nobs
    sample = "all" if found.rows >= rows else f"an evenly spaced {found.rows:,} of the"
    skewness, kurtosis = (
        notation.signed(f"{value:z.2f}") for value in (found.skewness, found.excess_kurtosis)
    )
    return (
        f"In {sample} {rows:,} rows, the residuals have skewness {skewness} and excess kurtosis "
        f"{kurtosis}; both would be near 0 for normal errors in a large sample."
    )


def provenance(findings: DataFindings) -> dict[str, str]:
    """Say where the numbers came from, as terms with their text. Empty ones are left out."""
    origin, request, notation = findings.provenance, findings.request, findings.notation
    file, prior = origin.file, findings.inference.stated_prior
    threshold = request.threshold
    if isinstance(threshold, Mapping):
        listed = _listed(notation, threshold)
        thresholds = f"{listed}; otherwise 0" if threshold else "0"
    else:
        thresholds = _number(notation, threshold)
    if request.exponentiate and isinstance(threshold, Mapping):
        thresholds = thresholds.removesuffix("0") + "1"
    elif request.exponentiate and not threshold:
        thresholds = "1"
    reading = msgspec.structs.asdict(origin.read_options)
    given = [f"{name} = {value!r}" for name, value in reading.items() if value not in (None, ())]
    model = [description.cut(description.model(findings), 500, "the attached record has it all")]
    if findings.saw_rows:
        model += origin.made_with
    if origin.is_robust:
        model.append(f"errors {error_model.robust_kind(origin)}")
    entries = {
        "Data file": _data_file(file) if file else "",
        "Read with": "; ".join(given),
        "File SHA-256": file.sha256 if file else "",
        "Values SHA-256": origin.values_sha256 or "",
        "Model": "; ".join(model),
        "Prior": as_typed.prior(prior) if prior else "none",
        "Error sd": as_typed.sigma(findings.inference.given_sigma),
        **{
            f"Scenario {notation.quoted(name)}": as_typed.prior(other)
            for name, other in request.scenarios.items()
        },
        "Level": findings.percent,
        "Threshold": thresholds,
        "Software": f"impreg {VERSION}, NumPy {numpy.__version__}, SciPy {scipy.__version__}",
    }
    return {harmless(term): harmless(text) for term, text in entries.items() if text}


def _data_file(file: FileRecord) -> str:
    """Name the file, with its encoding if that is not UTF-8."""
    return f"{file.name}, read as {file.encoding}" if file.encoding else file.name


def styling_notice(options: Sequence[str]) -> str:
    """Say which of the author's own files shaped a report. Either can put any words on a page."""
    files = " and ".join({"template": "template", "css": "CSS"}[option] for option in options)
    return (
        f"This report was made with its author’s own {files}, so impreg verify checks the "
        "attached record, but not the wording or the numbers on the pages."
    )


def _number(notation: DisplayNotation, value: float) -> str:
    return stated(notation, (value, value))[0]


def _listed(notation: DisplayNotation, values: Mapping[str, float]) -> str:
    if len(values) > as_typed.MOST_LISTED:
        return f"{len(values):,} entries, in the attached record"
    return "; ".join(f"{name} = {_number(notation, value)}" for name, value in values.items())
