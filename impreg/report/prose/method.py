"""What a report says of its method, its checks and where its numbers came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import msgspec
import numpy
import scipy

from impreg.data.table import FileRecord
from impreg.priors.prior import Prior
from impreg.priors.sigma import InverseGamma
from impreg.report.characters import harmless
from impreg.report.numbers import DisplayNotation, Pair, ends, span
from impreg.report.prose import description
from impreg.report.results.findings import Findings
from impreg.version import VERSION

_MOST_LISTED = 12
_IN_RECORD = "in the attached record"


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
_PRIOR_COVARIANCES = {
    "design": "a covariance proportional to that of their estimates, as in the "
    "g-prior of Zellner (1986)",
    "sd": "independent components of the stated standard deviations, which move together over "
    "their ranges",
    "precision": "a precision proportional to the stated matrix",
}


def method(findings: Findings) -> list[str]:
    """Say in three paragraphs what was done, what the bounds mean and what they assume."""
    covariance = _PRIOR_COVARIANCES[findings.inference.prior.kind]
    return [
        "Instead of one prior, the analysis takes a set of them and applies Bayes’ rule to each, "
        "following Walter (2007) and, for a range of strengths, Walter and Augustin (2009). Each "
        "prior gives the bounded coefficients, for a given error variance, a normal distribution "
        f"with {covariance}. The mean may lie anywhere in the stated ranges, separately for each "
        f"coefficient. {_variance(findings)}",
        "Every bound is the exact infimum or supremum over the set; nothing is sampled. The "
        f"credible interval is the union of the equal-tailed {findings.percent} intervals of all "
        f"the priors, so it has at least {findings.percent} posterior probability under each. It "
        "is not a confidence interval, and priors outside the set may give other conclusions.",
        f"The results assume that {_assumption(findings)}. Confounding, selection and measurement "
        "error are not addressed: a coefficient is a conditional association unless the study’s "
        "design makes it more.",
    ]


def _variance(findings: Findings) -> str:
    given = findings.inference.given_sigma
    if not findings.scales_with_sigma:
        return "The covariance of the estimates is used as given."
    if isinstance(given, InverseGamma):
        return "The error variance is updated with the coefficients, so conflict inflates it."
    if given is None:
        return (
            "The error variance is learned from the residuals alone, so posteriors are Student’s t "
            "and a strength of 0 gives the least-squares interval."
        )
    return "The error variance is known, so posteriors are normal."


def _assumption(findings: Findings) -> str:
    if not findings.scales_with_sigma:
        return "the estimates are normally distributed with that covariance"
    assumed = "the model is linear, with independent normal errors whose variance is constant"
    return f"{assumed} up to the weights" if findings.provenance.weights else assumed


def checks(findings: Findings) -> str:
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


def provenance(findings: Findings) -> dict[str, str]:
    """Say where the numbers came from, as terms with their text. Empty ones are left out."""
    origin, request, notation = findings.provenance, findings.request, findings.notation
    file = origin.file
    threshold = request.threshold
    if isinstance(threshold, Mapping):
        listed = _listed(notation, {name: (value, value) for name, value in threshold.items()})
        thresholds = f"{listed}; otherwise 0" if threshold else "0"
    else:
        thresholds = notation.exact(threshold)
    reading = msgspec.structs.asdict(origin.read_options)
    given = [f"{name} = {value!r}" for name, value in reading.items() if value not in (None, ())]
    model = [description.model(findings)]
    if findings.saw_rows:
        model += origin.made_with
    entries = {
        "Data file": _data_file(file) if file else "",
        "Read with": "; ".join(given),
        "File SHA-256": file.sha256 if file else "",
        "Values SHA-256": origin.values_sha256 or "",
        "Model": "; ".join(model),
        "Prior": _as_stated(notation, findings.inference.prior),
        **{
            f"Scenario {notation.quoted(name)}": _as_stated(notation, prior)
            for name, prior in request.scenarios.items()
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


def _as_stated(notation: DisplayNotation, prior: Prior) -> str:
    """Write a prior as it was stated, without rounding."""
    parts = [f"Mean: {_listed(notation, prior.mean)}."]
    if prior.sd:
        parts.append(f"Sd: {_listed(notation, prior.sd)}.")
    if prior.n0:
        parts.append(f"{notation.n0} = {_exact(notation, prior.n0)}.")
    if prior.precision is not None:
        rows = (f"({'; '.join(map(notation.exact, row))})" for row in prior.precision)
        parts.append(f"Precision: {', '.join(rows) if len(prior.precision) < 5 else _IN_RECORD}.")
    return " ".join(parts)


def _listed(notation: DisplayNotation, ranges: Mapping[str, Pair]) -> str:
    if len(ranges) > _MOST_LISTED:
        return f"{len(ranges):,} entries, {_IN_RECORD}"
    return "; ".join(f"{name} = {_exact(notation, pair)}" for name, pair in ranges.items())


def _exact(notation: DisplayNotation, bounds: Pair) -> str:
    return span(ends(*map(notation.exact, bounds)))
