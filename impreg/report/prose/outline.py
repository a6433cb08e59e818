"""What the brief view says, and in which order, on a console or in a notebook."""

from collections.abc import Sequence

from impreg.report.prose import assurance, description, sentences
from impreg.report.results.findings import Findings
from impreg.report.results.quantity import Quantity
from impreg.report.tables import tabulation
from impreg.report.tables.text_table import TextTable

# A table, or sentences that belong together. An empty sentence is left out.
Block = TextTable | list[str]

_MOST_ROWS = 20
_MOST_SENTENCES = 6


def brief(findings: Findings) -> list[Block]:
    """Arrange the brief view. Bounded coefficients have the first claim on its rows."""
    candidates = [*findings.bounded, *findings.implied, *findings.flat]
    kept = {quantity.name for quantity in candidates[:_MOST_ROWS]}
    shown = [quantity for name, quantity in findings.quantities.items() if name in kept]
    hidden = len(candidates) - len(shown)
    more = [f"{hidden:,} more not shown; the summary has every coefficient."] if hidden else []
    return [
        description.alerts(findings),
        tabulation.overview(findings, shown),
        more + coding(findings, [quantity for quantity in shown if not quantity.prior]),
        tabulation.priors(findings, findings.bounded[:_MOST_ROWS]),
        prior(findings),
        [*_verdicts(findings), assurance.basis(findings), sentences.conflict_statement(findings)],
    ]


def setting(findings: Findings) -> list[str]:
    """Name the model, and describe the rows and the error variance."""
    data = f"{description.rows(findings)} {description.sigma(findings)}"
    file = findings.provenance.file
    if file and file.encoding:
        data += f" The file was read as {file.encoding}."
    return [description.model(findings), data]


def coding(findings: Findings, quantities: Sequence[Quantity]) -> list[str]:
    """Say how to read the columns, spelling out those of `quantities` that stand for a factor."""
    levels = description.reference_levels(findings)
    meanings = [f"{each.label}: {each.detail}" for each in quantities if each.detail]
    return [
        f"Reference levels: {levels}." if levels else "",
        "; ".join(meanings) + "." if meanings else "",
        description.aliased(findings),
    ]


def prior(findings: Findings) -> list[str]:
    """Describe the prior's strength, and give its source if it has one."""
    paragraphs = [f"{description.prior(findings)} {description.BOX}"]
    if source := description.source(findings):
        paragraphs.append(f"Source: {source}")
    return paragraphs


def passed_cross_check(findings: Findings) -> list[str]:
    """Report a cross-check that found nothing. One that failed is among the alerts."""
    check = findings.inference.data.cross_check
    return [description.cross_check(findings)] if check and check.passed else []


def _verdicts(findings: Findings) -> list[str]:
    if len(findings.bounded) > _MOST_SENTENCES:
        return sentences.tally(findings, findings.bounded)
    return [f"{each.label}: {sentences.verdict(findings, each)}" for each in findings.bounded]
