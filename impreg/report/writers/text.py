"""An inference as console text, for `print`, R and the command line."""

from collections.abc import Iterable

from impreg.inference import Inference
from impreg.report.prose import assurance, description, outline, sentences
from impreg.report.results.findings import Findings
from impreg.report.results.quantity import Quantity
from impreg.report.results.request import ReportRequest
from impreg.report.tables import tabulation
from impreg.report.tables.full_view import full_tables
from impreg.report.tables.text_table import TextTable
from impreg.report.writers import console

_DEFAULTS = ReportRequest()


def brief(inference: Inference, request: ReportRequest = _DEFAULTS) -> str:
    """Write what `print(fit)` shows."""
    findings = Findings(inference, request)
    return _laid_out([_heading(findings), *outline.brief(findings)])


def detailed(inference: Inference, request: ReportRequest = _DEFAULTS) -> str:
    """Write every coefficient, with probabilities, tipping points and findings in sentences."""
    findings = Findings(inference, request)
    # The console shows the prior within the comparison, and lists every flat coefficient, even
    # one that a scenario bounds.
    tables = full_tables(findings, without=("prior", "flat", "canonical"))
    comparison = tables.pop("comparison")
    return _laid_out(
        [
            _heading(findings),
            description.alerts(findings),
            comparison,
            tabulation.flat(findings, findings.flat),
            outline.coding(findings, []),
            outline.prior(findings),
            *tables.values(),
            *(_paragraph(findings, quantity) for quantity in findings.featured),
            [assurance.basis(findings)],
            [sentences.conflict_statement(findings), *sentences.scenario_conflicts(findings)],
            outline.passed_cross_check(findings),
        ],
        notes=True,
    )


def combinations(inference: Inference, request: ReportRequest) -> str:
    """Write only the request's linear combinations."""
    findings = Findings(inference, request)
    return _laid_out(
        [
            tabulation.comparison(findings, findings.lincoms),
            *(_paragraph(findings, quantity) for quantity in findings.lincoms),
            [assurance.basis(findings), sentences.conflict_statement(findings)],
        ]
    )


def _heading(findings: Findings) -> list[str]:
    return [description.HEADING, *outline.setting(findings)]


def _paragraph(findings: Findings, quantity: Quantity) -> list[str]:
    writers = (sentences.verdict, sentences.estimate, sentences.tipping_point, sentences.sceptic)
    written = filter(None, (write(findings, quantity) for write in writers))
    return [f"{quantity.title}: {' '.join(written)}"]


def _laid_out(blocks: Iterable[outline.Block], *, notes: bool = False) -> str:
    parts = []
    for block in blocks:
        if not isinstance(block, TextTable):
            parts.append("\n".join(console.paragraph(text, "  ") for text in block if text))
        elif block.rows:
            lines = [f"{block.caption}:", console.aligned_table(block)]
            if notes:
                lines.append(console.paragraph(block.note))
            parts.append("\n".join(lines))
    return "\n\n".join(filter(None, parts))
