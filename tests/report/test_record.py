import io
from pathlib import Path

import pypdf
import pytest
from pypdf.generic import ContentStream

import impreg
from impreg import ImpregError
from impreg.inference import storage
from impreg.report.results.record import FORMAT_VERSION, content_intact, read_record, result_tables
from impreg.report.results.request import ReportRequest
from impreg.report.writers.render import render
from tests.report import fits
from tests.support import ROOT


@pytest.fixture(scope="module")
def files():
    fit, options = fits.made(fits.anorexia)
    return render(fit, ReportRequest.of(**options), (".pdf", ".html"))


@pytest.mark.parametrize("suffix", [".pdf", ".html"])
def test_the_record_recomputes_its_own_results(files, suffix):
    record = read_record(files[suffix])
    fit = impreg.Fit(*storage.loads(bytes(record.fit)))
    assert result_tables(fit, record.options) == record.results
    assert record.results["summary"]["TreatFT"]["ci_upper"] == pytest.approx(12.68, abs=0.005)
    assert record.results["lincoms"]["FT against CBT"]["ci_lower"] == pytest.approx(
        -3.34, abs=0.005
    )
    assert "scenario sceptic: summary" in record.results
    assert content_intact(files[suffix])


def test_infinite_and_missing_values_are_strict_json():
    page = render(fits.made(fits.aliased)[0], ReportRequest(), [".html"])[".html"]
    results = read_record(page).results
    assert results["prior_summary"]["smoke"]["ci_lower"] == "-inf"
    assert set(results["summary"]["kg"].values()) == {None}


def test_a_report_names_no_folder():
    prior = impreg.Prior({"smoke": 0}, 1)
    fit = impreg.fit("bwt ~ smoke", ROOT / "reports/birthweight/birthwt.csv", prior)
    page = render(fit, ReportRequest(), [".html"])[".html"]
    assert b"birthwt.csv" in page
    assert b"birthweight" not in page


def test_an_edited_number_in_the_html_is_noticed_but_other_line_ends_are_not(files):
    assert not content_intact(files[".html"].replace(b"12.68<", b"12.86<", 1))
    assert content_intact(files[".html"].replace(b"\n", b"\r\n"))


@pytest.mark.parametrize("edit", [False, True])
def test_an_edited_page_of_the_pdf_is_noticed_but_saving_it_again_is_not(files, edit):
    writer, output = pypdf.PdfWriter(clone_from=io.BytesIO(files[".pdf"])), io.BytesIO()
    if edit:
        stream = ContentStream(None, writer)
        stream.set_data(writer.pages[1].get_contents().get_data().replace(b" TJ", b" n", 1))
        writer.pages[1].replace_contents(stream)
    writer.write(output)
    assert content_intact(output.getvalue()) is not edit


def test_foreign_and_damaged_files_are_refused(files, capsys):
    blank, output = pypdf.PdfWriter(), io.BytesIO()
    blank.add_blank_page(9, 9)
    blank.write(output)
    page = files[".html"]
    for data, message in [
        (b"", "no record"),
        (b"<html>\xff</html>", "no record"),
        (output.getvalue(), "no record"),
        (files[".pdf"][:5000], "damaged"),
        (page[:-400], "damaged"),
        (page.replace(b'"impreg-report","version":1', b'"impreg-report","version":2'), "Upgrade"),
        (page.replace(b'"impreg_version"', b'"other"', 1), "damaged"),
    ]:
        with pytest.raises(ImpregError, match=message):
            read_record(data)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_each_released_version_opens_and_verifies(version, command):
    saved = Path(__file__).parent / "saved" / f"report-{version}.pdf"
    assert impreg.load(saved).summary().ci_upper["smoke"] == pytest.approx(-104.123012)
    assert command(f"verify '{saved}' --data birthwt.csv").status == 0
