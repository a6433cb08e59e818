import datetime as dt
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import impreg
from impreg.data import ReadOptions, open_table, resolve_column, to_column, to_pandas
from impreg.errors import ImpregError
from tests.data.helpers import cells, chunks_of, read

DAY, NOON = dt.date(1970, 1, 3), dt.datetime(1970, 1, 1, 12)
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
NUMBERS = [
    [1, None, 3],
    (1.0, float("nan"), np.int8(3)),
    [Decimal(1), pd.NA, 3.0],
    np.ma.array([1, 2, 3], mask=[False, True, False]),
    np.array([[1], [np.nan], [3]], np.float16),
    pd.Series([1, np.nan, 3], dtype="Sparse[float]"),
    pa.array([1, None, 3], pa.decimal128(9, 2)),
    pa.chunked_array([[0, 1], [], [None, 3]], pa.int16())[1:],
    *(pl.Series([1, None, 3]).cast(kind) for kind in (pl.UInt8, pl.Int128, pl.Decimal(9, 2))),
    *(pd.Series([1, None, 3], dtype=f"{kind}[pyarrow]") for kind in INTEGERS),
    *(pd.array([1, None, 3], kind) for kind in ("Int8", "UInt64", "Float32")),
]
LOGICALS = [
    [True, None, False],
    pd.Series([True, None, False], dtype="boolean"),
    pl.Series([True, None, False]),
]
TEXTS = [
    ["b", None, "a"],
    np.array(["b", np.nan, "a"], object),
    [np.str_("b"), pd.NaT, "a"],
    *(pd.Series(["b", None, "a"], dtype=kind) for kind in ("string[python]", "string[pyarrow]")),
    pa.chunked_array([["b"], [None, "a"]]),
    pl.Series(["b", None, "a"]),
    pl.Series(["b", None, "a"], dtype=pl.Categorical),
]
DATES = [
    [DAY, None],
    [DAY, pd.NaT],
    np.array([DAY, "NaT"], "datetime64[D]"),
    pd.to_datetime(pd.Series([DAY, None])),
    pa.array([DAY, None], pa.date64()),
    pl.Series([DAY, None]),
]
TIMES = [
    [NOON, None],
    [NOON.replace(tzinfo=dt.UTC), None],
    pd.Series([NOON, None]).dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
    pl.Series([NOON, None]).cast(pl.Datetime("ns")),
]


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [(values, "number", [1, None, 3]) for values in NUMBERS]
    + [(values, "logical", [1, None, 0]) for values in LOGICALS]
    + [(values, "text", ["b", None, "a"]) for values in TEXTS]
    + [(values, "date", [2, None]) for values in DATES]
    + [(values, "time", [43_200, None]) for values in TIMES]
    + [([None, None], "number", [None, None]), (range(2), "number", [0, 1])]
    + [([DAY, NOON], "time", [172_800, 43_200]), ([2**70], "number", [2.0**70])],
)
def test_every_type_of_column(values, kind, expected):
    column = to_column(values, "x")
    assert (column.kind, cells(column)) == (kind, expected)


@pytest.mark.parametrize("ordered", [False, True])
def test_declared_levels_keep_their_order(ordered):
    series = pd.Series(pd.Categorical(["hi", None, "lo"], ["lo", "mid", "hi"], ordered=ordered))
    for values in (
        series,
        pa.array(series),
        pa.chunked_array([pa.array(series[:1]), pa.array(series[1:])]),
    ):
        column = to_column(values, "g")
        assert column.kind == ("ordered" if ordered else "factor")
        assert (column.levels, cells(column)) == (("lo", "mid", "hi"), ["hi", None, "lo"])


def test_an_enum_is_a_factor():
    column = to_column(pl.Series(["hi", "lo"], dtype=pl.Enum(["lo", "mid", "hi"])), "g")
    assert (column.kind, column.levels) == ("factor", ("lo", "mid", "hi"))


def test_categories_are_named_as_in_r():
    assert to_column(pd.Categorical([2.0, 0.1 + 0.2]), "g").levels == ("0.3", "2")
    assert to_column(pd.Categorical([True, False]), "g").levels == ("FALSE", "TRUE")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1, 2.5, "12 kg", 4], "holds numbers, but row 3 has '12 kg'"),
        (["a", "b", 3], "holds text, but row 3 has 3"),
        ([1j], "complex"),
        ([[1], [2]], "list"),
        (np.ones((2, 2)), "shape"),
        ("abc", "list or an array"),
        (5, "list or an array"),
        (np.array(5), "shape"),
        ([10**400], "cannot be read"),
        (["\ud800"], "cannot be read"),
        (pd.to_timedelta([1, 2], "D"), "durations"),
        (pd.period_range("2020", periods=2, freq="M"), "type"),
        (pd.Categorical([1, "1"]), 'all written "1"'),
    ],
)
def test_unusable_columns(values, message):
    with pytest.raises(ImpregError, match=message):
        to_column(values, "x")


FRAME = pd.DataFrame({"y": [1.5, 2.5], "g": ["b", "a"]})


@pytest.mark.parametrize(
    "data",
    [
        FRAME,
        FRAME.to_dict("list"),
        FRAME.to_records(index=False),
        pa.table(FRAME),
        pa.record_batch(FRAME),
        pl.from_pandas(FRAME),
        pl.from_pandas(FRAME).lazy(),
    ],
)
def test_every_type_of_table(data):
    assert read(data) == {"y": ("number", [1.5, 2.5]), "g": ("text", ["b", "a"])}
    assert open_table(data).head([]).rows == 2


def test_only_the_columns_used_can_be_at_fault():
    frame = pd.DataFrame([[1, 2, 3, [4]]], columns=["a", "a", 7, "lists"])
    assert read(frame, ["7"]) == {"7": ("number", [3])}
    with pytest.raises(ImpregError, match='2 columns named "a"'):
        read(frame, ["a"])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"a": [1], "b": [1, 2]}, '"a" has 1, "b" has 2'),
        (np.ones((2, 2)), "fit_matrix"),
        (None, "None"),
    ],
)
def test_what_is_not_a_table(data, message):
    with pytest.raises(ImpregError, match=message):
        read(data)


def test_options_are_for_files():
    with pytest.raises(ImpregError, match='"sheet" does not apply'):
        open_table(FRAME, ReadOptions(sheet=1))


def test_names_resolve_to_the_one_close_spelling():
    table = open_table({" Age ": [1], "bmi": [1], "BMI": [1]})
    assert (resolve_column(table, "age"), resolve_column(table, "BMI")) == (" Age ", "BMI")
    with pytest.raises(ImpregError, match="could be any"):
        resolve_column(table, "Bmi")
    with pytest.raises(ImpregError, match=r'No column "bmii". Did you mean'):
        resolve_column(table, "bmii")


def test_plain_columns_are_views_in_one_chunk():
    frame = pd.DataFrame({"x": np.arange(300_000.0), "g": pd.Categorical(["a", "b"] * 150_000)})
    (chunk,) = chunks_of(open_table(frame))
    assert np.shares_memory(chunk.columns["x"].values, frame["x"].to_numpy())
    assert np.shares_memory(chunk.columns["g"].codes, frame["g"].array.codes)
    polars = pl.DataFrame({"x": np.arange(300_000.0)})
    (chunk,) = chunks_of(open_table(polars))
    assert np.shares_memory(chunk.columns["x"].values, polars["x"].to_numpy())


def test_columns_that_need_converting_come_in_small_slices():
    values = np.arange(2_000_000)
    table = pa.table({"x": pa.array(values, mask=values % 7 == 0), "y": values})
    chunks = chunks_of(open_table(table))
    assert max(chunk.columns["x"].values.nbytes for chunk in chunks) < table.nbytes / 8
    joined = np.concatenate([chunk.columns["x"].values for chunk in chunks])
    np.testing.assert_array_equal(joined, np.where(values % 7, values, np.nan))


def test_to_pandas_gives_back_what_went_in():
    frame = pd.DataFrame(
        {
            "x": [1.5, np.nan],
            "flag": pd.array([True, None]),
            "text": pd.Series(["a", None], dtype=object),
            "g": pd.Categorical(["hi", None], ["lo", "hi"], ordered=True),
            "day": pd.Series([DAY, None], dtype="datetime64[us]"),
        }
    )
    pd.testing.assert_frame_equal(to_pandas(open_table(frame), list(frame)), frame)


def test_a_clean_csv_loads_no_table_library(tmp_path):
    (tmp_path / "a.csv").write_text("y,g,day\n1,a,2024-01-01\nNA,b,2024-01-02\n3,,\n")
    script = (
        "import sys; from impreg.data import open_table; table = open_table(sys.argv[1]);"
        "table.head(table.names); assert not {'pandas', 'polars', 'dask'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.csv"], check=True)


def test_a_column_of_periods_is_refused_with_remedies_that_work():
    quarters = pd.Series(pd.period_range("2020Q1", periods=3, freq="Q").repeat(2))
    rows = pd.DataFrame({"y": [1, 2, 4, 3, 5, 7], "quarter": quarters})
    with pytest.raises(ImpregError, match=r"astype\(str\) for groups.*to_timestamp"):
        impreg.fit("y ~ quarter", rows)
    assert len(impreg.fit("y ~ quarter", rows.assign(quarter=quarters.astype(str))).names) == 3
    assert (
        len(impreg.fit("y ~ quarter", rows.assign(quarter=quarters.dt.to_timestamp())).names) == 2
    )
