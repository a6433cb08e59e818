import hashlib
from pathlib import PurePosixPath, PureWindowsPath

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import impreg
from impreg.data import open_table
from impreg.data.formats.parquet_folder import natural_order
from impreg.errors import ImpregError, ImpregWarning
from tests.data.helpers import chunks_of, read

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


def write(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path)


@pytest.mark.parametrize("gap", [3.0, None])
@pytest.mark.parametrize("dtype", [pa.float32(), pa.float64()])
def test_a_missing_code_matches_in_the_columns_own_precision(tmp_path, dtype, gap):
    write(tmp_path / "a.parquet", x=pa.array([1.5, -999.9, gap, np.inf], dtype))
    found = read(tmp_path / "a.parquet", missing=[-999.9, 1e40])
    assert found == {"x": ("number", [1.5, None, gap, np.inf])}


def test_a_missing_code_is_not_rounded_for_doubles(tmp_path):
    write(tmp_path / "a.parquet", x=[1e8, 99999999])
    assert read(tmp_path / "a.parquet", missing=99999999) == {"x": ("number", [1e8, None])}


def with_declared_levels(folder, orders, ordered, one_file):
    """Each order is that of a file, or of a row group. Its rows hold each level twice."""
    tables = []
    for levels in orders:
        g = pd.Categorical(list(levels) * 2, list(levels), ordered)
        tables.append(pa.table({"g": pa.array(g), "y": np.arange(len(g)) ** 2.0}))
    if one_file:
        with pq.ParquetWriter(folder / "a.parquet", tables[0].schema) as writer:
            for table in tables:
                writer.write_table(table)
    else:
        for place, table in enumerate(tables):
            pq.write_table(table, folder / f"{place}.parquet")
    return folder


@pytest.mark.parametrize("one_file", [False, True])
@pytest.mark.parametrize(
    ("orders", "ordered", "expected"),
    [
        (["mh", "lmh"], True, "lmh"),
        (["mh", "lm"], True, "lmh"),
        (["mh", "lmh"], False, "lmh"),
        (["bc", "ac"], False, "abc"),
        (["ba", "ab"], False, "ab"),
    ],
)
def test_declared_levels_that_differ_are_merged(tmp_path, orders, ordered, expected, one_file):
    folder = with_declared_levels(tmp_path, orders, ordered, one_file)
    cells = [level for levels in orders for level in levels * 2]
    assert read(folder)["g"][1] == cells
    whole = {"g": pd.Categorical(cells, list(expected), ordered), "y": read(folder)["y"][1]}
    prior = impreg.Prior({"(Intercept)": (0, 1)}, n0=(1, 2))
    found, wanted = (impreg.fit("y ~ g", data, prior).summary() for data in (folder, whole))
    pd.testing.assert_frame_equal(found, wanted, atol=1e-9)


@pytest.mark.parametrize("orders", [["lh", "hl"], ["lh", "mh"], ["ab", "cd"]])
def test_ordered_levels_without_one_order_are_refused(tmp_path, orders):
    with pytest.raises(ImpregError, match=r'no single order: .* in "0.parquet"; .* in "1.parquet"'):
        read(with_declared_levels(tmp_path, orders, ordered=True, one_file=False))


@pytest.mark.parametrize("opened", [".", "table", "table/data", "table/data/year=2024"])
@pytest.mark.parametrize(
    ("log", "table"),
    [
        ("_delta_log/000.json", "Delta Lake"),
        (".hoodie/hoodie.properties", "Hudi"),
        ("metadata/v1.metadata.json", "Iceberg"),
        ("_spark_metadata/0", "Spark"),
        ("_committed_123", "Databricks"),
    ],
)
def test_a_table_with_a_log_is_refused(tmp_path, log, table, opened):
    write(tmp_path / "table/data/year=2024/a.parquet", x=[1])
    (tmp_path / "table" / log).parent.mkdir(exist_ok=True)
    (tmp_path / "table" / log).write_text("{}")
    with pytest.raises(ImpregError, match=f"{table}.*replaced or deleted"):
        open_table(tmp_path / opened)


@pytest.mark.parametrize("name", ["b/000000_0", "b/_k=1/b.parquet"])
def test_rows_in_files_with_unusual_names_are_read(tmp_path, name):
    write(tmp_path / "a.parquet", x=[1])
    write(tmp_path / name, x=[2])
    pq.write_metadata(pa.schema({"x": pa.int64()}), tmp_path / "_common_metadata")
    (tmp_path / ".a.parquet.crc").write_bytes(b"crc")
    (tmp_path / "._a.parquet").write_bytes(b"\0\5\26\7")
    assert read(tmp_path) == {"x": ("number", [1, 2])}


@pytest.mark.parametrize("name", ["_b.parquet", "_temporary/b.parquet", "b.parquet.gzip"])
def test_rows_that_may_or_may_not_belong_are_refused(tmp_path, name):
    write(tmp_path / "a.parquet", x=[1])
    write(tmp_path / name, x=[2])
    with pytest.raises(ImpregError, match=f'"{name}" holds Parquet rows'):
        open_table(tmp_path)


def test_data_in_another_format_is_named(tmp_path):
    write(tmp_path / "a.parquet", x=[1])
    (tmp_path / "b.csv").write_text("x\n2\n")
    with pytest.warns(ImpregWarning, match='not "b.csv"'):
        open_table(tmp_path)


def test_links_in_a_folder(tmp_path):
    folder = tmp_path / "table"
    write(folder / "a.parquet", x=[1])
    write(tmp_path / "elsewhere/b.parquet", x=[2])
    (folder / "more").symlink_to(tmp_path / "elsewhere")
    assert read(folder) == {"x": ("number", [1, 2])}
    (folder / "c.parquet").symlink_to(tmp_path / "gone")
    with pytest.raises(ImpregError, match="No such file"):
        open_table(folder)
    (folder / "loop").symlink_to(folder)
    with pytest.raises(ImpregError, match="twice, through a link"):
        open_table(folder)


def test_a_folders_checksum_lists_its_files_alike_on_every_system(tmp_path):
    names = ["a/2.parquet", "a/10.parquet", "a1/1.parquet", "aB/1.parquet", "ab.parquet"]
    for system in (PurePosixPath, PureWindowsPath):
        paths = sorted(map(system, reversed(names)), key=natural_order)
        assert [path.as_posix() for path in paths] == names
    lines = ""
    for name in names:
        write(tmp_path / name, x=[len(lines)])
        lines += f"{hashlib.sha256((tmp_path / name).read_bytes()).hexdigest()}  {name}\n"
    assert open_table(tmp_path).record().sha256 == hashlib.sha256(lines.encode()).hexdigest()


@pytest.mark.parametrize("name", ["b.feather", "b.jsonl", "b.csv.bz2", "b.parquet.zip"])
def test_no_data_file_is_left_out_unannounced(tmp_path, name):
    write(tmp_path / "a.parquet", y=[1.0])
    (tmp_path / name).write_text("rows")
    with pytest.warns(ImpregWarning, match=name):
        assert read(tmp_path)["y"] == ("number", [1])


def test_a_copy_in_a_tools_folder_is_left_out(tmp_path):
    write(tmp_path / "a.parquet", y=[1.0])
    write(tmp_path / ".ipynb_checkpoints" / "a.parquet", y=[2.0])
    with pytest.warns(ImpregWarning, match="ipynb_checkpoints"):
        assert read(tmp_path)["y"] == ("number", [1])


def test_the_damaged_file_of_a_folder_is_named(tmp_path):
    write(tmp_path / "a.parquet", y=[1.0])
    (tmp_path / "b.parquet").touch()
    with pytest.raises(ImpregError, match=r'in "b\.parquet": it is damaged'):
        read(tmp_path)
