import datetime as dt

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from impreg.data import open_table
from impreg.errors import ImpregError
from tests.data.helpers import chunks_of, read
from tests.support import run_r

ROWS = [
    ["y", "g", "day", "flag"],
    [1 / 3, "low", dt.date(1970, 1, 3), True],
    [1.5e-12, "None", None, False],
    ["-3.5", None, dt.date(1970, 1, 4), None],
]
EXPECTED = {
    "y": ("number", [1 / 3, 1.5e-12, -3.5]),
    "g": ("text", ["low", "None", None]),
    "day": ("date", [2, None, 3]),
    "flag": ("logical", [1, 0, None]),
}


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "book.XLSX")
    return folder / "book.XLSX"


def test_excel_keeps_every_digit(tmp_path):
    assert read(workbook(tmp_path, data=ROWS)) == EXPECTED


def test_a_decimal_mark_applies_only_to_numbers_stored_as_text(tmp_path):
    path = workbook(tmp_path, data=[["a", "b"], [1.234, 1.234], [2, "2,5"], [3, "1.000"]])
    expected = {"a": ("number", [1.234, 2, 3]), "b": ("number", [1.234, 2.5, 1000])}
    assert read(path) == read(path, decimal=",") == expected


def test_excel_with_a_title_margins_and_notes(tmp_path):
    rows = [[], [None, "Results"], [], *([None, *row] for row in ROWS)]
    assert read(workbook(tmp_path, notes=[["Read me"], ["By", "us"]], data=rows)) == EXPECTED


def test_excel_faults_give_the_sheets_own_row(tmp_path):
    with pytest.raises(ImpregError, match=r"'12 kg' in row 4 \(line 7\)"):
        read(workbook(tmp_path, data=[[], [], *ROWS, ["12 kg"]]))
    path = workbook(tmp_path, data=[*ROWS, [9, "Total"]])
    with pytest.raises(ImpregError, match="line 5 has 'Total'"):
        read(path)
    assert read(path, footer=1) == EXPECTED


def test_a_stray_cell_far_from_the_table(tmp_path):
    path = workbook(tmp_path, data=ROWS)
    book = openpyxl.load_workbook(path)
    book["data"]["XFD1048576"].number_format = "0.0"
    book.save(path)
    assert read(path) == EXPECTED
    book["data"]["XFD1048576"] = "oops"
    book.save(path)
    with pytest.raises(ImpregError, match="column XFD and row 1,048,576"):
        read(path)


def test_several_sheets_need_a_choice(tmp_path):
    path = workbook(tmp_path, old=ROWS[:3], new=ROWS)
    with pytest.raises(ImpregError, match=r'"old", "new". Set the option sheet'):
        read(path)
    with pytest.raises(ImpregError, match=r'No sheet "neww". Did you mean "new"'):
        read(path, sheet="neww")
    assert read(path, sheet="new") == read(path, sheet=3) == read(path, sheet="3") == EXPECTED


FRAME = pd.DataFrame(
    {
        "y": [1.5, None, 3.5, 4.5],
        "g": pd.Categorical(["hi", "hi", None, "lo"], ["lo", "mid", "hi"], ordered=True),
        "day": pd.to_datetime(["1970-01-03"] * 4),
        "at": pd.to_datetime(["1970-01-03 00:00"] * 3 + ["1970-01-03 00:01"]),
    },
    index=[9, 3, 7, 1],
)


@pytest.mark.parametrize("frame", [FRAME, FRAME[:0]])
def test_parquet_is_the_table_that_was_saved(tmp_path, frame):
    frame.to_parquet(tmp_path / "a.parquet", row_group_size=2)
    assert read(tmp_path / "a.parquet") == read(frame)


def test_parquet_keeps_the_order_of_levels(tmp_path):
    FRAME.to_parquet(tmp_path / "pandas.parquet", row_group_size=2)
    enum = pl.Series(["hi", "hi", "mid", "lo"], dtype=pl.Enum(["lo", "mid", "hi"]))
    polars = pl.DataFrame({"g": enum, "c": enum.cast(pl.String).cast(pl.Categorical)})
    polars.write_parquet(tmp_path / "polars.parquet", row_group_size=2)
    for name in ("pandas.parquet", "polars.parquet"):
        chunks = chunks_of(open_table(tmp_path / name))
        assert {chunk.columns["g"].levels for chunk in chunks} == {("lo", "mid", "hi")}
    assert read(tmp_path / "polars.parquet") == read(polars)


def test_a_folder_of_parquet(tmp_path):
    parts = {"n=2/g=a%20b": [None], "n=10/g=c": ["p"], "n=11/g=__HIVE_DEFAULT_PARTITION__": ["q"]}
    for folder, values in parts.items():
        (tmp_path / folder).mkdir(parents=True)
        pq.write_table(pa.table({"x": values}), tmp_path / folder / "part.parquet")
    (tmp_path / "_SUCCESS").touch()
    assert read(tmp_path) == {
        "x": ("text", [None, "p", "q"]),
        "n": ("number", [2, 10, 11]),
        "g": ("text", ["a b", "c", None]),
    }
    assert read(tmp_path, ["n"]) == {"n": ("number", [2, 10, 11])}
    pq.write_table(pa.table({"x": [1]}), tmp_path / "z.parquet")
    with pytest.raises(ImpregError, match=r'int64 in "z.parquet"'):
        read(tmp_path, ["x"])
    with pytest.raises(ImpregError, match=r'"z.parquet" has no column "n"'):
        read(tmp_path, ["n"])


def test_rds(tmp_path):
    run_r(
        """
        setwd(commandArgs(TRUE))
        d <- data.frame(
          x = c(1.5, NA, 3), i = 1:3, n = c(1L, NA, 3L), flag = c(TRUE, NA, FALSE),
          s = c("NA", NA, "\\u00e9"), f = factor(c("b", NA, "a"), c("b", "a")),
          o = ordered(c("lo", NA, "hi"), c("lo", "hi")), day = as.Date(c("1970-01-03", NA, NA)),
          at = as.POSIXct(c("1970-01-01 00:01", NA, NA), tz = "UTC")
        )
        d$z <- scale(1:3)
        d$nested <- list(1, "a", NULL)
        saveRDS(d, "d.rds")
        saveRDS(d, "old.rds", version = 2, compress = "xz")
        saveRDS(lm(dist ~ speed, cars), "lm.rds")
        """,
        tmp_path,
    )
    expected = {
        "x": ("number", [1.5, None, 3]),
        "i": ("number", [1, 2, 3]),
        "n": ("number", [1, None, 3]),
        "flag": ("logical", [1, None, 0]),
        "s": ("text", ["NA", None, "é"]),
        "f": ("factor", ["b", None, "a"]),
        "o": ("ordered", ["lo", None, "hi"]),
        "day": ("date", [2, None, None]),
        "at": ("time", [60, None, None]),
        "z": ("number", [-1, 0, 1]),
    }
    for name in ("d.rds", "old.rds"):
        assert read(tmp_path / name, list(expected)) == expected
    assert open_table(tmp_path / "d.rds").head(["f"]).columns["f"].levels == ("b", "a")
    with pytest.raises(ImpregError, match='"nested" holds values of type list'):
        read(tmp_path / "d.rds")
    with pytest.raises(ImpregError, match=r"impreg\.r\.fit"):
        read(tmp_path / "lm.rds")


@pytest.mark.parametrize("suffix", ["dta", "sav"])
def test_value_labels_become_factors_in_code_order(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    frame = pd.DataFrame(
        {"g": [2, 1, np.nan, 3], "s": ["a", "", "b", "a"], "day": [dt.date(1970, 1, 3)] * 4}
    )
    write = getattr(pyreadstat, f"write_{suffix}")
    write(frame, str(path), variable_value_labels={"g": {1: "never", 2: "daily"}})
    assert read(path) == {
        "g": ("factor", ["daily", "never", None, "3"]),
        "s": ("text", ["a", None, "b", "a"]),
        "day": ("date", [2] * 4),
    }
    assert open_table(path).head(["g"]).columns["g"].levels == ("never", "daily", "3")


def test_missing_values_that_the_user_declared(tmp_path):
    ages = pd.DataFrame({"age": [*range(20, 40), 99]})
    labels, expected = {"age": {99: "refused"}}, {"age": ("number", [*range(20, 40), None])}
    path = str(tmp_path / "a.sav")
    pyreadstat.write_sav(ages, path, variable_value_labels=labels, missing_ranges={"age": [99]})
    assert read(path) == expected
    pyreadstat.write_sav(ages, path, variable_value_labels=labels)
    with pytest.raises(ImpregError, match='only a few have labels: "refused"'):
        read(path)
    assert read(path, missing="refused") == read(path, missing=99) == expected
    path = str(tmp_path / "a.dta")
    tagged = ages.astype(object).replace(99, "a")
    pyreadstat.write_dta(tagged, path, missing_user_values={"age": ["a"]})
    assert read(path) == expected
