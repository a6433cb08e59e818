"""Which priors would overturn the data's own verdict, in sentences."""

from collections.abc import Sequence

from impreg.report.numbers import span
from impreg.report.prose.sentences import as_ratio, elsewhere, series
from impreg.report.results.data_findings import DataFindings
from impreg.report.results.no_prior import NoPriorFindings
from impreg.report.results.quantity import Breakdown

HEADING = "Which priors would overturn these results?"
NO_PRIOR = "No prior was given."
STRONGER_EVIDENCE = "A range of priors fixed before seeing the data is the stronger evidence."
ADD_A_PRIOR = (
    "To add a prior, give ranges for its mean and its sd: with_prior does so in Python and R, and "
    f"--mean and --sd on the command line. {STRONGER_EVIDENCE}"
)


def scope(findings: DataFindings) -> str:
    """Say which priors the limits and the map are about."""
    words = "The priors tried are normal, on one quantity at a time, and flat on the rest"
    if findings.inference.given_sigma == "residuals" and findings.scales_with_sigma:
        return f"{words} ({findings.notation.sigma} from the residuals alone)."
    if findings.inference.given_sigma == "residuals":
        return f"{words} (error variance from the estimates alone)."
    return f"{words}."


def question(findings: NoPriorFindings) -> str:
    names = series(each.label for each in findings.featured) or "the coefficients"
    setting = ""
    if findings.provenance.formula:
        response = findings.label(findings.inference.data.design.response)
        setting = f" in the regression for {response}"
    return f"What do the data say about {names}{setting}, and which priors would overturn that?"


def verdict(findings: DataFindings, result: Breakdown) -> str:
    """State the data's verdict, in words that follow the quantity's name and a colon."""
    interval = f"the {findings.percent} interval, {span(result.scale.pair(result.ls_ci))},"
    if result.has_result:
        finding = f"lies {result.verdict} {result.threshold_text}"
    else:
        finding = f"includes {result.threshold_text}, so there is no result to overturn"
    return f"{interval} {finding}.{as_ratio(result, result.ls_ci)}"


def finding(findings: DataFindings, result: Breakdown) -> str:
    """Put the verdict and the sceptic's limit in one sentence, to stand above a table."""
    interval, threshold = f"the {findings.percent} interval", result.threshold_text
    if not result.has_result:
        return f"{interval} includes {threshold}, so there is no result to overturn."
    return (
        f"{interval} lies {result.verdict} {threshold}; a sceptic overturns that only with a prior "
        f"sd under {result.sceptic_text}."
    )


def limits(result: Breakdown) -> str:
    """Say who could overturn the result and who could not, or nothing if there is none."""
    if not result.has_result:
        return ""
    logs = " on the log scale" if result.is_exponentiated else ""
    return (
        f"A sceptic centred on {result.threshold_text} overturns this only with a prior sd under "
        f"{result.sceptic_text}. Any normal prior with a mean {result.verdict} {result.safe_text}"
        f"{logs} keeps it, however strong."
    )


def paragraph(findings: DataFindings, result: Breakdown) -> str:
    return f"{result.label}: {verdict(findings, result)} {limits(result)}".rstrip()


def tally(findings: DataFindings, results: Sequence[Breakdown]) -> list[str]:
    """Count the verdicts of the quantities that get no sentences of their own."""
    found = []
    for has_result, words in ((True, "excludes"), (False, "includes")):
        if names := [each.label for each in results if each.has_result == has_result]:
            found.append(
                f"For {len(names):,} more, the {findings.percent} interval {words} the threshold: "
                f"{series(names, where=elsewhere(findings))}."
            )
    return found


def without_variance(findings: NoPriorFindings) -> str:
    names = [findings.label(name) for name in findings.askable if name not in findings.breakdown]
    if not names:
        return ""
    return f"Left out, having no variance for a prior to act on: {series(names)}."
