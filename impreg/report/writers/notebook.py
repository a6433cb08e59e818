"""The brief view as HTML, for Jupyter and its like."""

from impreg.inference import Inference
from impreg.report.numbers import TYPESET
from impreg.report.prose import outline
from impreg.report.prose.views import outline_of
from impreg.report.results.no_prior import findings_of
from impreg.report.results.request import ReportRequest
from impreg.report.writers.templating import fill_template


def notebook_html(inference: Inference) -> str:
    """Write a fragment that styles only itself, and takes its colours from the notebook."""
    findings = findings_of(inference, ReportRequest(), TYPESET)
    view = outline_of(findings)
    blocks = [outline.setting(findings), *view.brief()]
    return fill_template("notebook.html", heading=view.heading, blocks=blocks)
