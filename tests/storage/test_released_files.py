"""Files that a release wrote open whole, and verify. Never write them again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import impreg
from impreg import ImpregError, storage
from impreg.fitted import inference_of
from impreg.loading import load_inference
from impreg.report import attachment
from impreg.report.results import record
from impreg.storage.formats import FIT, RECORD
from impreg.workflow.verification import verify
from tests.support import ROOT

SAVED = Path(__file__).parent / "saved"
FIRST, SECOND = SAVED / "version-1", SAVED / "version-2"
FILES = sorted(SAVED.glob("version-*/*"))
DATA = {
    "birthweight": ROOT / "reports/birthweight/birthwt.csv",
    "reading-options": SAVED / "european.csv",
    "partly-labelled": SAVED / "survey.sav",
    "dates-as-text": SAVED / "sas.csv",
    "estimates": None,
    "logistic": None,
}


def name_of(path):
    return f"{path.parent.name}/{path.name}"


def is_kept(old, new):
    """Whether every value of the old JSON is in the new, which may have more keys."""
    if isinstance(old, dict):
        return all(key in new and is_kept(value, new[key]) for key, value in old.items())
    return old == new


@pytest.mark.parametrize("path", [path for path in FILES if path.suffix == ".json"], ids=name_of)
def test_a_fit_loses_nothing(path):
    saved_again = json.loads(storage.dumps(inference_of(impreg.load(path))))
    old = json.loads(path.read_bytes())
    if old["version"] == 1:  # then it meant this, and now it says so
        old["fit"]["sigma"] = old["fit"]["sigma"] or "residuals"
        old["fit"]["prior"]["vary"] = "together" if old["fit"]["prior"]["sd"] else "separately"
    assert is_kept(old["fit"], saved_again["fit"])


@pytest.mark.parametrize("path", [path for path in FILES if path.stem != "matrix"], ids=name_of)
def test_a_file_verifies(path):
    rows = DATA.get(path.stem, SAVED / "rows.csv")
    outcome = verify(path, rows)
    assert outcome.differences == []
    assert rows is None or "results follow from the data" in outcome.agreements[-1]


def test_a_fit_answers_as_it_did(births, smoking):
    loaded = impreg.load(FIRST / "birthweight.json")
    assert loaded.summary().ci_lower["smoke"] == pytest.approx(-521.778492)
    fresh = impreg.fit(smoking.formula, births, smoking.prior, sigma="residuals")
    np.testing.assert_allclose(loaded.predict(births), fresh.predict(births))


@pytest.mark.parametrize(
    ("name", "interval"),
    [("separate-sds", [-609.660248, -23.922379]), ("logistic", [-0.431139, 1.746041])],
)
def test_a_searched_fit_answers_as_it_did(name, interval):
    row = impreg.load(SECOND / f"{name}.json").summary().loc["smoke"]
    assert [row.ci_lower, row.ci_upper] == pytest.approx(interval, rel=1e-5)


def test_each_version_has_saved_fits_and_reports():
    for version in range(1, max(FIT.newest, RECORD.newest) + 1):
        suffixes = {path.suffix for path in SAVED.glob(f"version-{version}/*")}
        assert suffixes == {".json", ".pdf", ".html"}


@pytest.mark.parametrize(("name", "weights"), [("precision-splines", "w"), ("sd-factors", None)])
def test_knots_levels_and_dates_still_predict(name, weights):
    loaded, rows = impreg.load(FIRST / f"{name}.json"), SAVED / "rows.csv"
    fresh = impreg.fit(
        loaded.formula, rows, loaded.prior, sigma=inference_of(loaded).given_sigma, weights=weights
    )
    pd.testing.assert_frame_equal(loaded.predict(rows), fresh.predict(rows))


def test_dates_that_were_taken_for_text_still_predict():
    loaded, rows = impreg.load(FIRST / "dates-as-text.json"), SAVED / "sas.csv"
    pd.testing.assert_frame_equal(loaded.predict(rows), loaded.predict(pd.read_csv(rows)))


def test_a_fit_from_a_misread_file_is_not_blamed_on_the_file():
    # 0.1 took the positions of the labels for their codes.
    differences = verify(SAVED / "misread/labels-as-numbers.json").differences
    assert "data file itself is unchanged" in differences[-1]


@pytest.mark.parametrize("suffix", [".pdf", ".html"])
def test_a_report_keeps_its_questions(suffix):
    _, request = load_inference(FIRST / f"scenarios{suffix}")
    assert (request.level, request.threshold) == (0.9, {"smoke": -100})
    assert request.lincoms == {"Ten pounds": {"lwt": 10, "smoke": 1}}
    assert request.scenarios == {
        "sceptic": impreg.Prior({"smoke": 0}, sd={"smoke": 100}, vary="together"),
        "flat": impreg.Prior({"smoke": 0}, 0),
    }


def test_verify_says_what_an_old_report_cannot_show(command):
    pdf, html = (
        command(f"verify '{FIRST}/scenarios.{suffix}' --data '{SAVED}/rows.csv'")
        for suffix in ("pdf", "html")
    )
    assert (pdf.status, html.status) == (0, 0)
    assert "no digest of its fonts" in pdf.out
    assert "The pages are as they were written" not in pdf.out
    assert "fonts" not in html.out
    assert "template or CSS" in html.out
    assert html.out.endswith("is verified, except for what was skipped.\n")


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        (lambda tables: tables.update(new={"row": {"column": 1.0}}), None),
        (lambda tables: tables["summary"]["smoke"].update(new=1.0), None),
        (lambda tables: tables["summary"]["smoke"].update(ls=1.0), "summary, smoke, ls: recorded"),
        (lambda tables: tables["summary"]["smoke"].pop("ls"), "smoke, ls: only in the record"),
        (lambda tables: tables["summary"]["lwt"].pop("conflict"), "conflict: only in the record"),
        (lambda tables: tables["summary"].pop("smoke"), "summary, smoke: only in the record"),
        (lambda tables: tables.pop("lincoms"), "lincoms, Ten pounds: only in the record"),
    ],
)
def test_a_later_release_may_add_results_but_not_lose_them(monkeypatch, change, difference):
    todays = record.result_tables

    def later(*arguments):
        tables = todays(*arguments)
        change(tables)
        return tables

    monkeypatch.setattr(record, "result_tables", later)
    differences = verify(FIRST / "scenarios.html", SAVED / "rows.csv").differences
    assert difference in differences[0] if difference else differences == []


def test_the_digest_of_a_pdfs_objects_stays_as_it_is():
    document = (FIRST / "scenarios.pdf").read_bytes()
    expected = "a5ed4a7d7b4f142c5ff429eb598295e47b405177cd75c51ce2fcc0d624ba599d"
    assert attachment.content_digest(document, version=2) == expected


def test_an_old_fit_may_be_indented_but_not_changed(tmp_path):
    path = shutil.copy(FIRST / "reading-options.json", tmp_path)
    content = json.loads(Path(path).read_bytes())
    Path(path).write_text(json.dumps(content, indent=2, sort_keys=True))
    assert impreg.load(path).nobs == 45
    content["fit"]["provenance"]["file"]["options"]["footer"] = 2
    Path(path).write_text(json.dumps(content))
    with pytest.raises(ImpregError, match="changed since it was saved"):
        impreg.load(path)
