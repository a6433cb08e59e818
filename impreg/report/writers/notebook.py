"""The brief view as HTML, for Jupyter and its like."""

from impreg.inference import Inference
from impreg.report.numbers import TYPESET
from impreg.report.prose import description, outline
from impreg.report.results.findings import Findings
from impreg.report.results.request import ReportRequest
from impreg.report.writers.templating import fill_template


def notebook_html(inference: Inference) -> str:
    """Write a fragment that styles only itself, and takes its colours from the notebook."""
    findings = Findings(inference, ReportRequest(), TYPESET)
    blocks = [outline.setting(findings), *outline.brief(findings)]
    return fill_template("notebook.html", heading=description.HEADING, blocks=blocks)
