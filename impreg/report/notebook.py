"""The brief view as HTML, for Jupyter and its like."""

from impreg.inference import Inference
from impreg.report import description, outline
from impreg.report.findings import Findings
from impreg.report.numbers import TYPESET
from impreg.report.request import ReportRequest
from impreg.report.templating import filled


def notebook_html(inference: Inference) -> str:
    """A fragment that styles only itself, and takes its colours from the notebook's theme."""
    findings = Findings(inference, ReportRequest(), TYPESET)
    blocks = [outline.setting(findings), *outline.brief(findings)]
    return filled("notebook.html", heading=description.HEADING, blocks=blocks)
