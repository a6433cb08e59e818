"""Whether rows were seen, and whether the covariance scales with σ, are separate questions."""

import dataclasses

from impreg.fitted import inference_of
from impreg.inference import Inference
from impreg.report.prose import description, method
from impreg.report.results.findings import Findings
from impreg.report.results.request import ReportRequest
from tests.report import fits


def test_rows_with_a_complete_covariance_are_counted_but_have_no_residual_sd():
    fit, _ = fits.made(fits.birthweight)
    data = inference_of(fit).data
    data = dataclasses.replace(data, least_squares=dataclasses.replace(data.least_squares))
    findings = Findings(Inference(data, fit.prior), ReportRequest())

    assert description.rows(findings).startswith("189 rows used")
    assert description.alerts(findings) == []
    assert description.sigma(findings).startswith("The standard errors rest on 184 degrees")
    assert "is known up to a factor" in method.method(findings)[0]
    assert "independent normal errors" not in method.method(findings)[2]
