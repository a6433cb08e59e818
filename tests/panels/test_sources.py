"""Files, Dask and other libraries give the fit that a pandas table gives."""

import tracemalloc

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest

import impreg
from impreg.data import file_table
from impreg.data.text import blocks
from tests.panels.tables import FLAT, assert_same_fit, panel, quiet_fit

TABLE = panel(3000, 700).sort_values("year", kind="stable", ignore_index=True)
MODELS = [
    ("y ~ x + kind | name + year", {"cluster": "state", "weights": "w0"}),
    ("y ~ x + gappy | sparse_id + gappy_firm + state^kind", {"cluster": ["name", "firm"]}),
    ("y ~ x + z + fixed | half", {}),
    ("y ~ x | state^kind^I(year > 2006) + gappy_firm^kind", {"cluster": "name"}),
    ("y ~ x + z", {"cluster": ["gappy_firm", "unit"]}),
    ("y ~ x + z | state + year", {"vcov": "HC3", "weights": "w"}),
]


@pytest.fixture(params=["csv", "parquet", "dask", "polars"])
def source(request, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 1 << 16)
    path = tmp_path / f"panel.{request.param}"
    if request.param == "csv":
        TABLE.to_csv(path, index=False)
    elif request.param == "parquet":
        TABLE.to_parquet(path, row_group_size=400)
    elif request.param == "dask":
        parts = [TABLE[:0], TABLE[:1], TABLE[1:900], TABLE[:0], TABLE[900:]]
        return dd.from_map(lambda part: part, parts, meta=TABLE[:0])
    else:
        return pl.from_pandas(TABLE)
    return path


@pytest.mark.parametrize(("formula", "options"), MODELS)
def test_every_source_gives_one_fit(source, formula, options):
    assert_same_fit(quiet_fit(formula, source, **options), quiet_fit(formula, TABLE, **options))


@pytest.mark.parametrize(
    "convert",
    [
        lambda unit: unit.astype("category"),
        lambda unit: unit.astype("float32"),
        lambda unit: unit.astype("uint64") + np.uint64(2**63),
        lambda unit: (unit - 300).astype("int16") * 80,
        lambda unit: unit + 2**62,
        lambda unit: pd.to_datetime(unit, unit="D"),
        lambda unit: unit.astype("Int64"),
    ],
)
def test_any_type_of_column_can_identify(convert):
    found = quiet_fit("y ~ x | unit", TABLE.assign(unit=convert(TABLE.unit)), cluster="unit")
    assert_same_fit(found, quiet_fit("y ~ x | unit", TABLE, cluster="unit"))


def test_an_effect_that_is_nested_only_within_each_partition_is_not_nested():
    years = dd.from_map(lambda year: TABLE[TABLE.year == year], range(2001, 2013), meta=TABLE[:0])
    assert_same_fit(*(quiet_fit("y ~ x | unit", each, cluster="year") for each in (years, TABLE)))


def test_a_combination_is_the_same_in_partitions_with_and_without_fractions():
    table = TABLE.assign(dose=np.where(TABLE.year > 2006, TABLE.firm % 5 / -2, TABLE.firm % 3 - 2))
    parts = [table[table.year <= 2006], table[table.year > 2006]]
    partitions = dd.from_map(lambda part: part, parts, meta=table[:0])
    assert_same_fit(*(quiet_fit("y ~ x | dose^kind", each) for each in (partitions, table)))


def test_long_identifiers_in_a_file_are_read_as_the_refusal_advises(tmp_path):
    path = tmp_path / "long.csv"
    TABLE.assign(unit=TABLE.unit + 10**17).to_csv(path, index=False)
    with pytest.raises(impreg.ImpregError, match="name the column in the option text"):
        quiet_fit("y ~ x | unit", path)
    found = quiet_fit("y ~ x | unit", path, text=["unit"])
    assert_same_fit(found, quiet_fit("y ~ x | unit", TABLE))


def test_a_dot_leaves_out_what_is_absorbed():
    assert impreg.fit("y ~ . | name", TABLE[["y", "name", "x", "z"]], FLAT).names == ("x", "z")


def test_memory_does_not_grow_with_the_rows_of_a_file(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 1 << 16)
    monkeypatch.setattr(file_table, "_sha256", lambda _: "0")  # It reads in large pieces.
    peaks, table = [], TABLE[["y", "x", "z", "w", "w0", "gappy", "unit", "firm"]].round(2)
    for copies in (1, 20, 80):
        path = tmp_path / f"{copies}.csv"
        pd.concat([table] * copies).to_csv(path, index=False)
        tracemalloc.start()
        quiet_fit("y ~ . | unit + firm", path, cluster=["unit", "firm"])
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]
