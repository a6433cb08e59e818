import copy

import numpy as np
import pandas as pd
import pypdf
import pytest

import impreg
from impreg.fitted import inference_of
from impreg.report.results.record import result_tables
from impreg.report.results.request import ReportRequest
from impreg.workflow.comparison import differing_cells
from impreg.workflow.verification import verify
from tests.support import require_pdf

FIT = 'fit birthwt.csv "bwt ~ smoke + log(lwt)" --mean smoke=-250:-150 --sd smoke=50:150'
PRIOR = impreg.Prior({"lwt": 0}, 1)


@pytest.fixture
def report(command, folder):
    assert command(f"{FIT} --weights age --report out.html --save out.json").status == 0
    return folder / "out.html"


def test_an_edited_record_is_not_blamed_on_an_earlier_release(report):
    edit(report, '"nobs":189.0', '"nobs":188.0')
    differences = " ".join(verify(report).differences)
    assert "do not follow from the data" in differences
    assert "impreg 0.1" not in differences


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_changed_value_is_named_with_the_results_that_it_moves(command, folder, report):
    edit(folder / "birthwt.csv", ",2523\n", ",2524\n")
    for name in ("out.html", "out.json"):
        status, out, _ = command(f"verify {name} --data birthwt.csv")
        assert status == 1
        for phrase in (
            "data file has changed",
            "values that the model uses have changed",
            "fit, model, sigma: recorded",
        ):
            assert phrase in out


def test_a_change_outside_the_model_is_told_apart(command, folder, report):
    edit(folder / "birthwt.csv", '"low"', '"small"')
    status, out, _ = command("verify out.html")
    assert status == 1
    assert out.count("DIFFERS") == 1
    assert "results follow from the data" in out


def test_a_lost_column_is_a_difference(command, folder, report):
    edit(folder / "birthwt.csv", '"lwt"', '"weight"')
    status, out, _ = command("verify out.html")
    assert (status, 'No column "lwt"' in out) == (1, True)


@pytest.mark.parametrize(
    ("old", "new", "phrase"),
    [
        ("189 rows", "198 rows", "pages have been changed"),
        ('"verdict":"below"', '"verdict":"above"', "summary, smoke, verdict: recorded above"),
        ('"rows":189,"estimable"', '"rows":198,"estimable"', "saved fit has been changed"),
    ],
)
def test_an_edited_report_fails(command, report, old, new, phrase):
    edit(report, old, new)
    status, out, _ = command("verify out.html")
    assert (status, phrase in out) == (1, True)


def test_missing_data_is_bad_input_and_no_verdict(command, folder, report):
    (folder / "birthwt.csv").unlink()
    assert command("verify out.html")[::2] == (
        2,
        'impreg: error: "birthwt.csv" is not beside the report. Give it with --data.\n',
    )


def test_a_fit_from_memory_verifies_against_a_file_that_has_lost_its_level_order(command):
    data = pd.read_csv("anorexia.csv")
    data["Treat"] = pd.Categorical(data.Treat, ["FT", "Cont", "CBT"], ordered=True)
    impreg.fit("Postwt ~ Prewt * Treat", data, impreg.Prior({"Treat": 0}, 5), tol=1e-9).save(
        "a.json"
    )
    status, out, _ = command("verify a.json --data anorexia.csv")
    assert (status, "values that the model uses are the recorded ones" in out) == (0, True)


def test_a_column_of_numbers_that_was_a_factor_verifies(command):
    data = pd.read_csv("birthwt.csv").astype({"race": "category"})
    impreg.fit("bwt ~ race + lwt", data, impreg.Prior({"race": 0}, 5)).save("a.json")
    assert command("verify a.json --data birthwt.csv").status == 0


def test_times_at_midnight_verify_against_an_export_that_writes_them_as_dates(command):
    data = pd.read_csv("birthwt.csv")
    data["seen"] = pd.to_datetime(data.age, unit="D", utc=True)
    impreg.fit("bwt ~ seen + lwt", data, PRIOR).save("a.json")
    data.assign(seen=data.seen.dt.date).to_csv("dates.csv", index=False)
    assert command("verify a.json --data dates.csv").status == 0


def test_weights_that_were_no_column_are_not_called_a_difference(command):
    impreg.fit("bwt ~ lwt", "birthwt.csv", impreg.Prior({"lwt": 0}, 1), weights=range(189)).save(
        "a.json"
    )
    status, _, err = command("verify a.json")
    assert (status, "not a column of the data" in err) == (2, True)


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"lwt": np.nan}, "dropped for missing values: recorded 0, recomputed 60"),
        ({"age": 0}, "dropped for a weight of zero: recorded 0, recomputed 60"),
        ({}, "rows used: recorded 189, recomputed 249"),
    ],
)
def test_rows_that_the_report_does_not_mention_are_a_difference(command, change, difference):
    data = pd.read_csv("birthwt.csv")
    impreg.fit("bwt ~ lwt", data, PRIOR, weights="age").write_report("a.html")
    pd.concat([data, data.head(60).assign(**change)]).to_csv("more.csv", index=False)
    status, out, _ = command("verify a.html --data more.csv")
    assert (status, difference in out) == (1, True)


def test_other_residuals_behind_the_same_results_are_a_difference(command):
    data = pd.read_csv("birthwt.csv")
    impreg.fit("bwt ~ lwt", data, PRIOR).save("a.json")
    fitted = np.polyval(np.polyfit(data.lwt, data.bwt, 1), data.lwt)
    data.assign(bwt=2 * fitted - data.bwt).to_csv("mirrored.csv", index=False)
    out = command("verify a.json --data mirrored.csv").out
    assert "results follow from the data" in out
    assert "DIFFERS The residual checks do not follow" in out


def test_a_large_table_is_verified_with_what_was_skipped(command):
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(130_000, 2)), columns=["bwt", "lwt"])
    impreg.fit("bwt ~ lwt", data, PRIOR).save("a.json")
    data[::-1].to_parquet("reversed.parquet", index=False)
    status, out, _ = command("verify a.json --data reversed.parquet")
    assert status == 0
    assert "skipped The table is too large for a checksum" in out
    assert "skipped The residual checks describe a sample" in out


def test_a_result_cannot_be_taken_out_of_the_record(command, report):
    edit(report, '"verdict":"below",', "")
    status, out, _ = command("verify out.html")
    assert (status, "record has been changed" in out) == (1, True)
    assert "record has been changed" in command("summary out.html").err


@pytest.mark.parametrize(
    ("option", "text", "named"),
    [
        ("template", "<p>The effect is 12.</p>", "own template"),
        ("template", '{% extends "report.html" %}{% block provenance %}{% endblock %}', "own temp"),
        ("css", 'p { display: none } h1::after { content: "12" }', "own CSS"),
    ],
)
def test_the_authors_own_wording_is_not_vouched_for(command, folder, option, text, named):
    require_pdf()
    (folder / "own").write_text(text)
    impreg.fit("bwt ~ lwt", "birthwt.csv", PRIOR).write_report("a.pdf", **{option: "own"})
    assert named in " ".join(pypdf.PdfReader("a.pdf").pages[-1].extract_text().split())
    status, out, _ = command("verify a.pdf")
    assert (status, named in out, "but not the wording" in out) == (0, True, True)
    assert out.endswith("except for what was skipped.\n")


def test_a_plain_report_has_nothing_skipped(command, report):
    assert "author" not in report.read_text()
    assert command("verify out.html").out.endswith("\nout.html is verified.\n")


def with_gap(values):
    return values.mask(values.index == 7)


COLUMNS = {
    "whole categories": lambda d: pd.Categorical(d.race, [3, 1, 2]),
    "whole categories with a gap": lambda d: pd.Categorical(with_gap(d.race), [3, 1, 2]),
    "float categories": lambda d: pd.Categorical(d.race * 5.0),
    "fractions": lambda d: pd.Categorical(d.race / 3),
    "float32 categories": lambda d: pd.Categorical((d.race / 10).astype("float32")),
    "ordered numbers": lambda d: pd.Categorical(d.race * 5.0, [15.0, 5.0, 10.0], ordered=True),
    "logical categories": lambda d: pd.Categorical(d.race > 1),
    "digits as text": lambda d: "0" + d.race.astype(str),
    "dates as categories": lambda d: pd.Categorical(pd.to_datetime(d.race, unit="D")),
    "float32": lambda d: (1000 + d.age / 7).astype("float32"),
    "float32 with a gap": lambda d: with_gap(1000 + d.age / 7).astype("Float32"),
    "float16": lambda d: (d.age / 7).astype("float16"),
    "short doubles": lambda d: 1000 + d.age / 10,
}


@pytest.mark.parametrize("term", ["x", "factor(x):lwt"])
@pytest.mark.parametrize("export", ["to_csv", "to_parquet"])
@pytest.mark.parametrize("column", COLUMNS)
def test_a_fit_in_memory_verifies_against_pandas_own_export(folder, column, export, term):
    data = pd.read_csv("birthwt.csv").assign(x=COLUMNS[column])
    path = folder / export.replace("_", ".")
    getattr(data, export)(path, index=False)
    impreg.fit(f"bwt ~ lwt + {term}", data, impreg.Prior({"(Intercept)": 0}, 1)).save("a.json")
    assert verify(folder / "a.json", path).differences == []


def test_the_codes_of_categories_follow_their_numbers_and_not_their_spelling(command):
    data = pd.read_csv("birthwt.csv").assign(x=COLUMNS["float categories"])
    data.to_csv("export.csv", index=False)
    impreg.fit("bwt ~ lwt + as.numeric(x)", data, PRIOR).save("a.json")
    assert command("verify a.json --data export.csv").status == 0


def test_a_float32_column_hides_no_change(command):
    data = pd.read_csv("birthwt.csv").assign(lwt=lambda d: (1e4 + d.lwt / 70).astype("float32"))
    impreg.fit("bwt ~ lwt", data, PRIOR).save("a.json")
    data.loc[3, "lwt"] = np.nextafter(data.lwt[3], np.float32(0))
    data.to_csv("changed.csv", index=False)
    assert command("verify a.json --data changed.csv").status == 1


@pytest.mark.parametrize(
    ("table", "column", "allowed"),
    [
        ("summary", "ci_lower", 5e-4),
        ("summary", "prob_upper", 5e-6),
        ("prior_sensitivity", "tipping_n0", 0.05),
    ],
)
@pytest.mark.parametrize("sigma", [None, "residuals"])
def test_only_searched_results_get_the_wider_tolerance(folder, sigma, table, column, allowed):
    prior = impreg.Prior({"smoke": (-250, 50)}, sd={"smoke": (50, 150)})
    fit = impreg.fit("bwt ~ smoke", folder / "birthwt.csv", prior, sigma=sigma)
    request = ReportRequest.of(scenarios={"a: b": prior})
    found = result_tables(inference_of(fit), request)
    for name in found.keys() & {table, f"scenario a: b: {table}"}:
        for shift, differs in [(allowed, sigma == "residuals"), (100 * allowed, True)]:
            recorded = copy.deepcopy(found)
            recorded[name]["smoke"][column] += shift
            assert bool(list(differing_cells(recorded, found))) == differs


def test_a_report_on_a_combination_with_a_flat_end_verifies(folder):
    prior = impreg.Prior({"smoke - ui": 0}, sd={"smoke - ui": (50, np.inf)})
    fit = impreg.fit("bwt ~ smoke + ui", folder / "birthwt.csv", prior)
    scenarios = {"all": impreg.Prior({".": 0}, sd={".": (50, 100)}, vary="together")}
    fit.write_report(folder / "gap.html", threshold={"smoke-ui": 10}, scenarios=scenarios)
    assert verify(folder / "gap.html").differences == []
    edit(folder / "birthwt.csv", ",2523\n", ",2623\n")
    assert "do not follow from the data" in " ".join(verify(folder / "gap.html").differences)
