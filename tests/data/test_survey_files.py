import datetime as dt

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import impreg
import impreg.r
from impreg.data import open_table
from impreg.errors import ImpregError, ImpregWarning
from tests.data.helpers import read
from tests.support import ROOT, require_r, run_r

SAMPLES = ROOT / "tests" / "data" / "surveys"
PRIOR = impreg.Prior({"(Intercept)": (0, 1)}, n0=(1, 2))


def write(frame, path, **settings):
    writers = {".dta": "write_dta", ".por": "write_por", ".xpt": "write_xport"}
    if path.suffix == ".zsav":
        settings["compress"] = True
    getattr(pyreadstat, writers.get(path.suffix, "write_sav"))(frame, str(path), **settings)
    return path


def fitted(formula, data, **options):
    return impreg.fit(formula, data, PRIOR, **options)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A survey as haven writes it. `sat` has labels only at its ends, and `edu` throughout."""
    folder = tmp_path_factory.mktemp("survey")
    run_r(
        """
        setwd(commandArgs(TRUE))
        set.seed(1)
        d <- data.frame(y = rnorm(60), x = rnorm(60), sat = rep(c(0:2, 5, 7:10, 10, NA), 6))
        d$edu <- sample(c(1, 2, 5), 60, TRUE)
        d$word <- sample(c("none", "school"), 60, TRUE)
        write.csv(d, "codes.csv", row.names = FALSE)
        d$sat <- haven::labelled(d$sat, c(`not at all` = 0, completely = 10))
        d$edu <- haven::labelled(d$edu, c(none = 1, school = 2, degree = 5))
        haven::write_sav(d, "survey.sav")
        haven::write_dta(d, "survey.dta")
        d <- data.frame(x = c(1.5, NA), s = c("a", ""), day = as.Date(c("1970-01-03", NA)))
        d$at <- as.POSIXct(c("1970-01-01 00:01", NA), tz = "UTC")
        d$clock <- hms::hms(c(90, NA))
        haven::write_xpt(d, "types.xpt")
        haven::write_xpt(d, "types5.xpt", version = 5)
        suppressWarnings(haven::write_sas(d, "types.sas7bdat"))
        haven::write_sav(d, "types.zsav", compress = "zsav")
        """,
        folder,
    )
    return folder


@pytest.mark.parametrize("suffix", ["dta", "sav", "zsav"])
def test_value_labels_become_factors_in_code_order(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    frame = pd.DataFrame(
        {"g": [2, 1, np.nan, 3], "s": ["a", "", "b", "a"], "day": [dt.date(1970, 1, 3)] * 4}
    )
    write(frame, path, variable_value_labels={"g": {1: "never", 2: "daily"}})
    assert read(path) == {
        "g": ("factor", ["daily", "never", None, "3"]),
        "s": ("text", ["a", None, "b", "a"]),
        "day": ("date", [2] * 4),
    }
    assert open_table(path).head(["g"]).columns["g"].levels == ("never", "daily", "3")


def test_missing_values_that_the_user_declared(tmp_path):
    ages = pd.DataFrame({"age": [*range(20, 40), 99]})
    labels, expected = {"age": {99: "refused"}}, {"age": ("number", [*range(20, 40), None])}
    path = tmp_path / "a.sav"
    for declared in (99, {"lo": 90, "hi": 100}):
        write(ages, path, variable_value_labels=labels, missing_ranges={"age": [declared]})
        assert read(path) == expected
    write(ages, path, variable_value_labels=labels)
    assert read(path, missing="refused") == read(path, missing=99) == expected
    with pytest.warns(ImpregWarning, match='"99 = refused". If those mean missing'):
        fitted("age ~ 1", path)
    tagged = ages.astype(object).replace(99, "a")
    assert read(write(tagged, tmp_path / "a.dta", missing_user_values={"age": ["a"]})) == expected


def test_a_missing_code_in_statas_single_precision(tmp_path):
    frame = pd.DataFrame({"x": np.array([1.5, -999.9, np.nan], np.float32)})
    frame.to_stata(tmp_path / "a.dta", write_index=False)
    assert read(tmp_path / "a.dta", missing=-999.9) == {"x": ("number", [1.5, None, None])}


def test_labelled_text_and_labels_that_repeat(tmp_path):
    frame = pd.DataFrame({"s": ["m", "f", "x", ""], "g": [1, 2, 3, 1]})
    labels = {"s": {"f": "woman", "m": "man", "x": "?"}, "g": {1: "a", 2: "b", 3: "b"}}
    path = write(frame, tmp_path / "a.sav", variable_value_labels=labels)
    assert read(path, missing="?") == {
        "s": ("factor", ["man", "woman", None, None]),
        "g": ("factor", ["a", "b (2)", "b (3)", "a"]),
    }


def assert_same_numbers(found, expected):
    found, expected = (table.select_dtypes("number").to_numpy() for table in (found, expected))
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("name", ["survey.sav", "survey.dta"])
@pytest.mark.parametrize(
    ("formula", "with_codes"),
    [
        ("y ~ as.numeric(sat) + as.integer(edu)", None),
        ("sat ~ y", None),
        ("y ~ as.numeric(as.character(sat))", None),
        ("log(edu) ~ x + offset(sat)", None),
        ("y ~ I(sat %in% c(8, 9, 10)) + I(edu == 5)", None),
        ("y ~ I(sat >= 7) + I(-edu) + I(sat / edu) + I(sat > edu)", None),
        ("y ~ poly(edu, 2) + scale(sat)", None),
        ("y ~ ns(sat, df = 2) + pmin(edu, 2)", None),
        ("y ~ ifelse(is.na(sat), 0, sat)", None),
        ("y ~ factor(edu, levels = c(5, 2, 1))", None),
        ("y ~ factor(sat) + edu", "y ~ factor(sat) + factor(edu)"),
        ("y ~ as.numeric(factor(edu))", None),
        ("y ~ relevel(edu, 'school')", "y ~ relevel(factor(edu), '2')"),
        ("y ~ I(edu == 'degree')", "y ~ I(edu == 5)"),
        ("y ~ I(edu == word)", "y ~ I(edu == ifelse(word == 'none', 1, 2))"),
        ("y ~ I(sat %in% c('9', 'completely'))", "y ~ I(sat %in% c(9, 10))"),
        ("y ~ edu + x:as.numeric(edu)", "y ~ factor(edu) + x:as.numeric(edu)"),
        ("y ~ I(edu == 'none') + log(edu)", "y ~ I(edu == 1) + log(edu)"),
        ("log(edu) ~ x:relevel(edu, 2)", "log(edu) ~ x:relevel(factor(edu), 2)"),
        ("y ~ as.numeric(factor(edu)) + log(edu)", None),
        ("y ~ . - sat - word", "y ~ x + factor(edu) - sat"),
    ],
)
def test_a_labelled_column_used_as_a_number_is_its_codes(folder, name, formula, with_codes):
    found = fitted(formula, folder / name)
    expected = fitted(with_codes or formula, folder / "codes.csv")
    assert_same_numbers(found.summary(), expected.summary())
    assert_same_numbers(found.predict(folder / name), expected.predict(folder / "codes.csv"))


def test_labelled_weights(folder):
    found = fitted("y ~ x + edu", folder / "survey.sav", weights="edu")
    expected = fitted("y ~ x + factor(edu)", folder / "codes.csv", weights="edu")
    assert found.names[2:] == ("eduschool", "edudegree")
    assert_same_numbers(found.summary(), expected.summary())
    fit = fitted("y ~ x", folder / "survey.sav")
    labelled, plain = (
        fit.predict(folder / name, interval="prediction", weights="edu")
        for name in ("survey.sav", "codes.csv")
    )
    assert_same_numbers(labelled, plain)


def test_new_rows_give_codes_for_numbers_and_labels_for_categories(folder, tmp_path):
    fitted("y ~ as.numeric(sat) + edu", folder / "survey.sav").save(tmp_path / "fit.json")
    fit = impreg.load(tmp_path / "fit.json")
    expected = fitted("y ~ sat + factor(edu)", folder / "codes.csv")
    assert_same_numbers(
        fit.predict({"sat": [3], "edu": ["degree"]}), expected.predict({"sat": [3], "edu": [5]})
    )
    with pytest.raises(ImpregError, match="held numbers in the fit"):
        fit.predict({"sat": ["completely"], "edu": ["degree"]})
    with pytest.raises(ImpregError, match="held categories in the fit"):
        fitted("y ~ I(edu == 'degree')", folder / "survey.sav").predict({"edu": [5]})
    with pytest.raises(ImpregError, match='"3", which the fit never saw'):
        fitted("y ~ edu + x:log(edu)", folder / "survey.sav").predict({"edu": [3], "x": [1]})


@pytest.mark.parametrize(
    "formula",
    [
        "sat ~ y + edu",
        "y ~ as.numeric(edu) + factor(sat)",
        "y ~ edu + x:log(edu)",
        "log(edu) ~ x:relevel(edu, 'school')",
        "y ~ I(edu == 'none') + poly(x, 2) + log(edu)",
        "y ~ . - sat + x:I(edu^2)",
    ],
)
def test_lm_agrees_on_labelled_columns(folder, formula):
    require_r()
    assert impreg.r.cross_check(
        fitted(formula, folder / "survey.sav"), folder / "survey.sav"
    ).passed


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ sat", r"Write as.numeric\(sat\) or factor\(sat\)"),
        ("y ~ x:I(sat)", "could be numbers or categories"),
        ("y ~ I(sat %in% c('9', '10'))", 'the label "completely" for 10'),
        ("y ~ I(as.character(sat) == '10')", 'the label "completely" for 10'),
        ("y ~ I(edu %in% c(1, 'school'))", 'the label "none" for 1'),
    ],
)
def test_a_use_that_could_mean_two_things_is_refused(folder, formula, message):
    with pytest.raises(ImpregError, match=message):
        fitted(formula, folder / "survey.sav")


@pytest.mark.parametrize(
    ("name", "formula", "slope"),
    [
        ("user_na.rds", "y ~ x", 1.0133),
        ("ends.sav", "y ~ as.numeric(sat)", 0.6049),
        ("ends.sav", "y ~ I(sat %in% c(8, 9, 10))", 3.9333),
        ("ends.sav", "sat ~ y", 1.6069),
        ("td_format.dta", "y ~ I(day > as.Date('2014-01-01'))", 3.9333),
    ],
)
def test_slopes_of_sample_files(name, formula, slope):
    assert fitted(formula, SAMPLES / name).summary()["ls"].iloc[1] == pytest.approx(slope, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "as_it_was_read", "status"),
    [
        ("both-ways.json", "y ~ g + x:as.numeric(g)", 0),
        ("partly-labelled.json", "y ~ factor(s)", 0),
        ("positions.json", "y ~ as.numeric(factor(s))", 1),
    ],
)
def test_fits_of_release_0_1_predict_and_verify_if_they_were_right(
    command, name, as_it_was_read, status
):
    data = SAMPLES / "o.sav"
    expected = fitted(as_it_was_read, data).predict(data)
    assert_same_numbers(impreg.load(SAMPLES / name).predict(data), expected)
    assert command(f'verify "{SAMPLES / name}"').status == status


def test_the_option_text_makes_categories(folder):
    fit = fitted("y ~ sat", folder / "survey.sav", text="sat")
    assert fit.names[-2:] == ("sat9", "satcompletely")


# 3 January 1970, and 90 seconds into that day, as each program stores them.
DAY, TIME = ("date", [2, None]), ("time", [2 * 86_400 + 90, None])
SPSS_DAY = (dt.date(1970, 1, 3) - dt.date(1582, 10, 14)).days * 86_400
DAY_FROM_1960 = (dt.date(1970, 1, 3) - dt.date(1960, 1, 1)).days
FORMATS = [
    ("dta", "%td %d %tdDD/NN/CCYY %-tdMonth_dd,_CCYY %dM_d,_CY", DAY_FROM_1960, DAY),
    ("dta", "%tc %tC %tcDDmonCCYY_HH:MM %tcHH:MM", DAY_FROM_1960 * 864e5 + 9e4, TIME),
    ("dta", "%tc", DAY_FROM_1960 * 864e5, DAY),
    ("dta", "%9.0g %tg %tm %tq %ty", 7, ("number", [7, None])),
    ("sav", "DATE11 ADATE10 EDATE8 JDATE7 SDATE10 QYR8 MOYR8 WKYR10", SPSS_DAY, DAY),
    ("sav", "DATETIME20 DATETIME23.2 YMDHMS19", SPSS_DAY + 90, TIME),
    ("sav", "TIME8 DTIME11 MTIME5 WKDAY9 MONTH3 F8.2", 7, ("number", [7, None])),
    ("xpt", "DATE9. YYMMDD10. DDMMYYP10. MONYY7. YYQ6. YEAR4. E8601DA10.", DAY_FROM_1960, DAY),
    ("xpt", "DATETIME20. DTDATE9. E8601DT19. B8601DN8.", DAY_FROM_1960 * 86_400 + 90, TIME),
    ("xpt", "TIME8. HHMM5. BEST12. DOLLAR8.2", 7, ("number", [7, None])),
]


@pytest.mark.parametrize(
    ("suffix", "display", "stored", "expected"),
    [(suffix, each, *rest) for suffix, names, *rest in FORMATS for each in names.split()],
)
def test_date_and_time_formats(tmp_path, suffix, display, stored, expected):
    frame = pd.DataFrame({"t": [stored, np.nan], "x": [1, 2]})
    path = write(frame, tmp_path / f"a.{suffix}", variable_format={"t": display})
    assert read(path)["t"] == expected


@pytest.mark.parametrize(
    ("display", "first"),
    [("%tw", 2808), ("%tmCCYY-NN", 648), ("%tq", 216), ("%th", 108), ("%ty", 2014)],
)
def test_statas_periods_are_counts_or_dates(tmp_path, display, first):
    """`first` is the period that starts on 1 January 2014."""
    frame = pd.DataFrame({"y": [1, 3, 2, 7, 9, 8, 12.0], "t": first + np.arange(-3.0, 4)})
    path = write(frame, tmp_path / "a.dta", variable_format={"t": display})
    for formula, with_counts in [
        ("y ~ t", "y ~ t"),
        ("y ~ I(t > as.Date('2014-01-01'))", f"y ~ I(t > {first})"),
        ("y ~ I(t >= '2014-01-01')", f"y ~ I(t >= {first})"),
    ]:
        assert_same_numbers(fitted(formula, path).summary(), fitted(with_counts, frame).summary())
    dates = pd.read_stata(path).astype({"y": float})
    assert_same_numbers(fitted("y ~ as.Date(t)", path).summary(), fitted("y ~ t", dates).summary())
    with pytest.raises(ImpregError, match=r"both as a count of .* and as a date"):
        fitted("y ~ t + I(t > '2014-01-01')", path)


@pytest.mark.parametrize("name", ["types.xpt", "types5.xpt", "types.sas7bdat", "types.zsav"])
def test_files_that_haven_wrote(folder, name):
    assert read(folder / name) == {
        "x": ("number", [1.5, None]),
        "s": ("text", ["a", None]),
        "day": ("date", [2, None]),
        "at": ("time", [60, None]),
        "clock": ("number", [90, None]),
    }


def test_a_portable_file(tmp_path):
    frame = pd.DataFrame({"X": [1.5, np.nan], "S": ["a", ""], "DAY": [dt.date(1970, 1, 3)] * 2})
    assert read(write(frame, tmp_path / "a.por")) == {
        "X": ("number", [1.5, None]),
        "S": ("text", ["a", None]),
        "DAY": ("date", [2, 2]),
    }


def test_a_transport_file_with_two_data_sets_or_cut_short_is_refused(folder, tmp_path):
    content = (folder / "types5.xpt").read_bytes()
    (tmp_path / "two.xpt").write_bytes(content + content[240:])  # without the library's header
    with pytest.raises(ImpregError, match="2 data sets"):
        open_table(tmp_path / "two.xpt")
    (tmp_path / "cut.xpt").write_bytes(content[:-50])
    with pytest.raises(ImpregError, match="cut short"):
        open_table(tmp_path / "cut.xpt")


@pytest.mark.parametrize("suffix", ["sav", "xpt"])
def test_text_in_another_encoding(tmp_path, suffix):
    path = write(pd.DataFrame({"s": ["aXb"]}), tmp_path / f"a.{suffix}")
    path.write_bytes(path.read_bytes().replace(b"aXb", b"a\xe9b"))
    with pytest.raises(ImpregError, match="Set the option encoding"):
        read(path)
    assert read(path, encoding="latin-1") == {"s": ("text", ["aéb"])}


def test_text_is_not_compared_with_a_code_that_has_a_label(tmp_path):
    frame = pd.DataFrame({"y": [1.0, 2, 4, 3], "s": ["m", "f", "x", "f"]})
    path = write(frame, tmp_path / "a.sav", variable_value_labels={"s": {"m": "man"}})
    with pytest.raises(ImpregError, match='the label "man" for m'):
        fitted("y ~ I(s %in% c('m', 'x'))", path)
    assert fitted("y ~ I(s %in% c('man', 'x'))", path).nobs == 4
