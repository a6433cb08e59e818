import io

import pypdf
import pytest
from pypdf.generic import ContentStream

import impreg
from impreg import ImpregError
from impreg.fitted import inference_of
from impreg.inference import Inference
from impreg.report.results.record import (
    content_intact,
    read_record,
    recorded_request,
    result_tables,
)
from impreg.report.results.request import ReportRequest
from impreg.report.writers.render import render
from impreg.storage import fit_file
from tests.report import fits
from tests.support import ROOT


def is_intact(report):
    return content_intact(report, read_record(report))


@pytest.fixture(scope="module")
def files():
    fit, options = fits.made(fits.anorexia)
    return render(inference_of(fit), ReportRequest.of(**options), (".pdf", ".html"))


@pytest.mark.parametrize("suffix", [".pdf", ".html"])
def test_the_record_recomputes_its_own_results(files, suffix):
    record = read_record(files[suffix]).record
    fit = Inference(*fit_file.from_json(record.fit))
    assert record.results["method"].pop("focus") == {"chosen": "by rule"}
    assert result_tables(fit, recorded_request(record.options)) == record.results
    assert record.results["summary"]["TreatFT"]["ci_upper"] == pytest.approx(12.68, abs=0.005)
    assert record.results["lincoms"]["FT against CBT"]["ci_lower"] == pytest.approx(
        -3.34, abs=0.005
    )
    assert "scenario sceptic: summary" in record.results
    assert is_intact(files[suffix])


def test_infinite_and_missing_values_are_strict_json():
    page = render(inference_of(fits.made(fits.aliased)[0]), ReportRequest(), [".html"])[".html"]
    results = read_record(page).record.results
    assert results["prior_summary"]["smoke"]["ci_lower"] == "-inf"
    assert set(results["summary"]["kg"].values()) == {None}


def test_a_report_names_no_folder():
    prior = impreg.Prior({"smoke": 0}, 1)
    fit = impreg.fit("bwt ~ smoke", ROOT / "reports/birthweight/birthwt.csv", prior)
    page = render(inference_of(fit), ReportRequest(), [".html"])[".html"]
    assert b"birthwt.csv" in page
    assert b"birthweight" not in page


def test_an_edited_number_in_the_html_is_noticed_but_other_line_ends_are_not(files):
    assert not is_intact(files[".html"].replace(b"12.68<", b"12.86<", 1))
    assert is_intact(files[".html"].replace(b"\n", b"\r\n"))


@pytest.mark.parametrize("edit", [False, True])
def test_an_edited_page_of_the_pdf_is_noticed_but_saving_it_again_is_not(files, edit):
    writer, output = pypdf.PdfWriter(clone_from=io.BytesIO(files[".pdf"])), io.BytesIO()
    if edit:
        stream = ContentStream(None, writer)
        stream.set_data(writer.pages[1].get_contents().get_data().replace(b" TJ", b" n", 1))
        writer.pages[1].replace_contents(stream)
    writer.write(output)
    assert is_intact(output.getvalue()) is not edit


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
        (page.replace(b'"impreg-report","version":2', b'"impreg-report","version":3'), "Upgrade"),
        (page.replace(b'"impreg_version"', b'"other"', 1), "damaged"),
    ]:
        with pytest.raises(ImpregError, match=message):
            read_record(data)
    assert capsys.readouterr().err == ""


def test_the_record_cannot_be_made_to_show_in_the_html(files):
    page = files[".html"]
    element = page[page.index(b"<script") : page.index(b"</script>") + len(b"</script>")]
    assert not is_intact(page.replace(element, b"").replace(b"<title>", b"<title>" + element, 1))
    assert not is_intact(page.replace(b'"impreg_version":"', b'"impreg_version":"</SCRIPT>9', 1))
    assert not is_intact(page.replace(element, element + element))
