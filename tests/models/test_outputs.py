"""What is said of a fitted model, and of its ratios."""

import html

import numpy as np
import pytest

import impreg
from impreg import ImpregError, Prior
from impreg.cli import main
from impreg.workflow.verification import verify
from tests.models.trials import STANDARD, logistic

SPARSE, SEPARATED = (1, 59, 9, 56), (0, 100, 8, 100)
ANALYSIS = """
estimates = "table.csv"
nobs = 300
link = "log"
exponentiate = true
threshold = 1.1
outputs = ["report.html"]

[prior]
mean = { x = 0 }
sd = { x = 1 }
"""


def words(text):
    return " ".join(html.unescape(text).split())


def test_the_scale_the_model_and_the_likelihood_are_named():
    text = words(str(impreg.from_model(logistic(*SEPARATED), STANDARD)))
    for phrase in ("y ~ t (statsmodels Logit, logit link)", "200 rows and 8 events", "separation"):
        assert phrase in text
    for phrase in ("log odds ratios", "profile likelihood", "0.21 0.050 to 0.74"):
        assert phrase in text


def test_a_threshold_is_never_mistaken_for_a_ratio():
    fit = impreg.from_estimates(
        {"x": -0.03}, [[0.1**2]], Prior({"x": 0}, n0=0), nobs=99, link="log"
    )
    assert "below 1 (ratio 2.72)" in words(fit.text(threshold=1))
    assert "includes 1 under every prior" in words(fit.text(threshold=1, exponentiate=True))


def test_exponentiate_shows_and_reads_ratios():
    fit = impreg.from_model(logistic(*SPARSE), STANDARD)
    logs, ratios = fit.summary(threshold=np.log(0.5)), fit.summary(threshold=0.5, exponentiate=True)
    assert ratios.ci_upper.tolist() == np.exp(logs.ci_upper).tolist() == logs.ratio_upper.tolist()
    assert ratios.prob_lower.tolist() == logs.prob_lower.tolist()
    axes = fit.plot(exponentiate=True).axes[0]
    labels = [float(label.get_text()) for label in axes.get_xticklabels()]
    assert np.exp(axes.get_xticks()).tolist() == pytest.approx(labels)
    with pytest.raises(ImpregError, match="above 0"):
        fit.summary(threshold=-1, exponentiate=True)
    with pytest.raises(ImpregError, match="log or logit"):
        impreg.from_estimates({"x": 1}, [[1]], nobs=9).breakdown(exponentiate=True)


def test_nothing_is_measured_from_where_a_separated_fit_stopped():
    fit = impreg.from_model(logistic(*SEPARATED), Prior({"t": 0}, sd={"t": (0.5, 2)}))
    assert fit.prior_sensitivity().conflict_distance["t"] == np.inf
    with pytest.raises(ImpregError, match="n0 has no meaning"):
        fit.strength_curve("t", [1, 10])
    with pytest.raises(ImpregError, match="normal likelihood"):
        fit.s_values()
    for counts, is_marked in ((SEPARATED, False), (SPARSE, True)):
        axes = impreg.from_model(logistic(*counts)).plot("map", coefficients="t").axes[0]
        assert ("estimate" in [text.get_text() for text in axes.texts]) is is_marked


def test_a_prior_beside_ratios_is_called_a_logarithm(folder):
    impreg.from_model(logistic(*SPARSE), STANDARD).write_report("report.html", exponentiate=True)
    assert "For t, as a log odds ratio, mean 0" in words((folder / "report.html").read_text())


@pytest.mark.parametrize(
    ("counts", "prior", "exponentiate"),
    [
        (SEPARATED, Prior({"t": (-1, 0)}, sd={"t": (0.5, 2)}), False),
        (SEPARATED, STANDARD, True),
        (SEPARATED, None, True),
        (SPARSE, Prior({"t": (-1, 0)}, n0=(0, 50)), True),
        (SPARSE, Prior.from_interval({"t": (0.2, 0.9)}, weight=(0, 1), ratio=True), False),
    ],
)
def test_reports_verify(counts, prior, exponentiate, folder):
    fit = impreg.from_model(logistic(*counts), prior)
    fit.write_report("report.html", exponentiate=exponentiate)
    text = words((folder / "report.html").read_text())
    assert "statsmodels Logit" in text
    assert ("The posterior as odds ratios" in text) is not exponentiate
    assert verify(folder / "report.html").differences == []


def test_correlations_are_not_taken_for_covariances(folder, capsys):
    (folder / "analysis.toml").write_text(ANALYSIS)
    (folder / "table.csv").write_text("term,estimate,se,x,z\nx,0.5,0.1,1,0.3\nz,1,0.2,0.3,1\n")
    assert main(["run", "analysis.toml"]) != 0
    assert "not correlations" in capsys.readouterr().err
    (folder / "table.csv").write_text("term,estimate,se,x,z\nx,0.5,0.1,0.011,0\nz,1,0.2,0,0.04\n")
    assert main(["run", "analysis.toml"]) == 0


def test_an_analysis_of_estimates_is_verified_against_its_table(folder, capsys):
    (folder / "table.csv").write_text("term,estimate,se\nx,0.5,0.1\n")
    (folder / "analysis.toml").write_text(ANALYSIS)
    assert main(["run", "analysis.toml"]) == 0
    assert "above 1.1" in capsys.readouterr().out
    for command in (["tipping", "report.html", "x"], ["quantile", "report.html", "x", "0.5"]):
        assert main(command) == 0
        assert "log ratio" in capsys.readouterr().out
    outcome = verify(folder / "report.html")
    assert (outcome.differences, outcome.unchecked) == ([], [])
    (folder / "table.csv").write_text("term,estimate,se\nx,0.4,0.1\n")
    assert len(verify(folder / "report.html").differences) == 2
