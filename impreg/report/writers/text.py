"""An inference as console text, for `print`, R and the command line."""

from collections.abc import Iterable

from impreg.inference import Inference
from impreg.report.prose import outline
from impreg.report.prose.views import outline_of
from impreg.report.results.no_prior import findings_of
from impreg.report.results.request import ReportRequest
from impreg.report.tables.text_table import TextTable
from impreg.report.writers import console


def brief(inference: Inference, request: ReportRequest | None = None) -> str:
    """Write what `print(fit)` shows."""
    findings = findings_of(inference, request or ReportRequest())
    view = outline_of(findings)
    return _laid_out([[view.heading, *outline.setting(findings)], *view.brief()])


def detailed(inference: Inference, request: ReportRequest | None = None) -> str:
    """Write every coefficient, with the tables' notes and the findings in sentences."""
    findings = findings_of(inference, request or ReportRequest())
    view = outline_of(findings)
    return _laid_out([[view.heading, *outline.setting(findings)], *view.detailed()], notes=True)


def combinations(inference: Inference, request: ReportRequest) -> str:
    """Write only the request's linear combinations."""
    return _laid_out(outline_of(findings_of(inference, request)).combinations())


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
