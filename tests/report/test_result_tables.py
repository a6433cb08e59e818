"""A table that is listed once reaches every writer."""

import json

from impreg.fitted import inference_of
from impreg.report.results import plain_tables
from impreg.report.results.record import result_tables
from impreg.report.results.request import ReportRequest
from impreg.report.tables import full_view
from impreg.report.tables.text_table import TableRow, TextTable
from impreg.report.writers.as_json import results_json
from tests.report import fits, outputs


def test_a_new_table_of_numbers_reaches_the_json_and_the_record(monkeypatch):
    rows = {"x": {"width": float("inf")}}
    monkeypatch.setitem(plain_tables.TABLES, "new", lambda findings: rows)
    fit, _ = fits.made(fits.one)
    asked = inference_of(fit), ReportRequest.of(scenarios={"again": fit.prior})

    printed = json.loads(results_json(*asked))
    assert printed["new"] == printed["scenarios"]["again"]["new"] == [{"term": "x", "width": "inf"}]
    recorded = result_tables(*asked)
    assert recorded["new"] == recorded["scenario again: new"] == {"x": {"width": "inf"}}


def test_a_new_rounded_table_reaches_the_console_and_templates(monkeypatch, tmp_path):
    table = TextTable("A new table", ("Width",), 1, (TableRow("x", (("12.5",),)),))
    monkeypatch.setitem(full_view._TABLES, "new", lambda findings: table)
    fit, _ = fits.made(fits.one)
    template = tmp_path / "own.html"
    template.write_text("<p>{{ report.tables.new.caption }}</p>")

    assert "A new table:" in outputs.detailed(fit)
    assert "A new table" in outputs.report(fit, template=template).text
