import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

import impreg
from impreg.data import open_table
from impreg.data.text import blocks
from tests.data.helpers import chunks_of, saved
from tests.data.models import FORMULAS, assert_same_fit, drifting_table, fitted

TABLE = drifting_table()


@pytest.fixture(params=["a.csv", "a.csv.gz", "a.parquet", "folder"])
def path(request, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 1 << 15)
    path = tmp_path / request.param
    if "csv" in path.name:
        TABLE.to_csv(path, index=False)
    elif path.suffix:
        TABLE.to_parquet(path, row_group_size=700)
    else:
        TABLE.to_parquet(path, partition_cols=["k"])
    assert len(chunks_of(open_table(path))) > 5
    return path


@pytest.mark.parametrize("formula", FORMULAS)
def test_a_streamed_fit_is_the_fit_in_memory(path, formula):
    assert_same_fit(fitted(formula, path), fitted(formula, TABLE))


def test_a_streamed_fit_repeats_to_the_bit(path):
    assert fitted(FORMULAS[1], path).summary().equals(fitted(FORMULAS[1], path).summary())


def test_none_is_a_level_and_stray_text_is_not(tmp_path):
    text = "y,x,g\n1,1,None\n3,2,low\n2,3,high\n5,4,None\n4,5,low\n7,6,high\n"
    fit = fitted("y ~ x + g", saved(tmp_path, text))
    assert (fit.nobs, list(fit.summary().index[2:])) == (6, ["glow", "gNone"])
    with pytest.raises(impreg.ImpregError, match="\"x\" has '12 kg' in row 4"):
        fitted("y ~ x", saved(tmp_path, text.replace("5,4", "5,12 kg")))


PEAK = """
import sys, impreg
impreg.fit("y ~ x + u", sys.argv[1], impreg.Prior({"x": 0}, n0=1))
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_memory_does_not_grow_with_the_file(tmp_path, suffix):
    if sys.platform != "linux":
        pytest.skip("peak memory is read from /proc")
    random = np.random.default_rng(4)
    part = pa.table({name: random.normal(size=1_000_000).round(6) for name in "yxu"})
    write = pyarrow.csv.write_csv if suffix == "csv" else pq.write_table
    path, peaks = tmp_path / f"a.{suffix}", []
    for copies in (1, 8):
        write(pa.concat_tables([part] * copies), path)
        peaks.append(int(subprocess.check_output([sys.executable, "-c", PEAK, path])))
    path.unlink()
    assert peaks[1] < 1.5 * peaks[0]
