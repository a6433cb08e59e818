"""What the views of a fit with a prior say, and in which order, on a console or in a notebook."""

from collections.abc import Sequence
from dataclasses import dataclass

from impreg.report.prose import assurance, description, robustness, sentences
from impreg.report.results.data_findings import DataFindings
from impreg.report.results.findings import Findings
from impreg.report.results.quantity import Estimate, Quantity
from impreg.report.tables import tabulation
from impreg.report.tables.full_view import full_tables
from impreg.report.tables.text_table import TextTable

# A table, or sentences that belong together. An empty sentence is left out.
Block = TextTable | list[str]

MOST_ROWS = 20
MOST_SENTENCES = 6


@dataclass(frozen=True)
class PriorOutline:
    findings: Findings
    heading = description.HEADING

    def brief(self) -> list[Block]:
        """Arrange the brief view. Bounded coefficients have the first claim on its rows."""
        findings = self.findings
        candidates = [*findings.bounded, *findings.implied, *findings.flat]
        kept = {quantity.name for quantity in candidates[:MOST_ROWS]}
        shown = [quantity for name, quantity in findings.quantities.items() if name in kept]
        more = not_shown(len(candidates) - len(shown))
        return [
            description.alerts(findings),
            tabulation.overview(findings, shown),
            more + coding(findings, [quantity for quantity in shown if not quantity.prior]),
            tabulation.ratios(findings, shown),
            tabulation.priors(findings, findings.bounded[:MOST_ROWS]),
            prior(findings),
            [
                *_verdicts(findings),
                assurance.basis(findings),
                sentences.conflict_statement(findings),
            ],
        ]

    def detailed(self) -> list[Block]:
        findings = self.findings
        # The console shows the prior within the comparison, and lists every flat coefficient,
        # even one that a scenario bounds.
        tables = full_tables(findings, without=("prior", "flat", "canonical"))
        comparison = tables.pop("comparison")
        return [
            description.alerts(findings),
            comparison,
            tabulation.flat(findings, findings.flat),
            coding(findings, []),
            prior(findings),
            *tables.values(),
            *(_paragraph(findings, quantity) for quantity in findings.featured),
            [assurance.basis(findings)],
            [sentences.conflict_statement(findings), *sentences.scenario_conflicts(findings)],
            passed_cross_check(findings),
        ]

    def combinations(self) -> list[Block]:
        findings = self.findings
        return [
            description.alerts(findings) if findings.provenance.model else [],
            tabulation.comparison(findings, findings.lincoms),
            definitions(findings),
            *(_paragraph(findings, quantity) for quantity in findings.lincoms),
            [assurance.basis(findings), sentences.conflict_statement(findings)],
        ]


def not_shown(count: int, where: str = "the summary") -> list[str]:
    return [f"{count:,} more not shown; {where} has every coefficient."] if count else []


def setting(findings: DataFindings) -> list[str]:
    """Name the model, and describe the rows and the error variance."""
    data = f"{description.rows(findings)} {description.sigma(findings)}".rstrip()
    file = findings.provenance.file
    if file and file.encoding:
        data += f" The file was read as {file.encoding}."
    return [description.model(findings), data]


def coding(findings: DataFindings, quantities: Sequence[Estimate]) -> list[str]:
    """Say how to read the columns, spelling out those of `quantities` that stand for a factor."""
    levels = description.reference_levels(findings)
    meanings = [f"{each.label}: {each.detail}" for each in quantities if each.detail]
    return [
        f"Reference levels: {levels}." if levels else "",
        "; ".join(meanings) + "." if meanings else "",
        *definitions(findings),
        description.aliased(findings),
    ]


def definitions(findings: DataFindings) -> list[str]:
    return [f"{description.definitions(findings)}."] if findings.definitions else []


def prior(findings: Findings) -> list[str]:
    """Describe the prior's strength, and give its source if it has one."""
    paragraphs = [f"{description.prior(findings)} {description.BOX}"]
    if source := description.source(findings):
        paragraphs.append(f"Source: {source}")
    return paragraphs


def passed_cross_check(findings: DataFindings) -> list[str]:
    """Report a cross-check that found nothing. One that failed is among the alerts."""
    check = findings.inference.data.cross_check
    return [description.cross_check(findings)] if check and check.passed else []


def _verdicts(findings: Findings) -> list[str]:
    if len(findings.bounded) > MOST_SENTENCES:
        return sentences.tally(findings, findings.bounded)
    return [_brief_verdict(findings, each) for each in findings.bounded]


def _paragraph(findings: Findings, quantity: Quantity) -> list[str]:
    writers = (sentences.verdict, sentences.estimate, robustness.details)
    written = filter(None, (write(findings, quantity) for write in writers))
    return [f"{quantity.title}: {' '.join(written)}"]


def _brief_verdict(findings: Findings, quantity: Quantity) -> str:
    """State the verdict. Whoever borrows from a study also reads how much it must count."""
    text = f"{quantity.label}: {sentences.verdict(findings, quantity)}"
    if findings.inference.prior.study_weight is None:
        return text
    return f"{text} {robustness.tipping(findings, quantity)}".rstrip()
