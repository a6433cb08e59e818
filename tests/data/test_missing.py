"""The option `missing` means the same in every format."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tests.data.helpers import read

WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": pd.DataFrame.to_parquet,
    "dta": pyreadstat.write_dta,
    "sav": pyreadstat.write_sav,
    "xpt": pyreadstat.write_xport,
}


@pytest.fixture(params=WRITERS)
def read_back(request, tmp_path):
    """Save a column in one of the formats, and read it with a code for missing."""

    def run(values, missing):
        path = str(tmp_path / f"data.{request.param}")
        WRITERS[request.param](pd.DataFrame({"y": [1.0, 2.0, 4.0], "x": values}), path)
        return read(path, missing=missing)["x"][1]

    return run


@pytest.mark.parametrize("code", ["1900-01-01", "01/01/1900", "1 Jan 1900"])
def test_a_date(read_back, code):
    days = pd.to_datetime(["1970-01-03", "1900-01-01", "1970-01-05"])
    assert read_back(days, code) == [2, None, 4]


def test_a_date_among_times(read_back):
    times = pd.to_datetime(["1970-01-01 00:01", "1900-01-01 00:00", "1970-01-01 00:02"])
    assert read_back(times, "1900-01-01") == [60, None, 120]


@pytest.mark.parametrize("code", [-999.9, 1e20])
def test_a_code_that_was_once_in_single_precision(read_back, code):
    assert read_back(np.float32([1.5, code, 3]).astype(float), code) == [1.5, None, 3]


def test_a_neighbour_of_a_long_code_is_kept(read_back):
    assert read_back([1e8, 99_999_999, 3], 99_999_999) == [1e8, None, 3]


@pytest.mark.parametrize(("cell", "code"), [("-99", -99.0), ("-99.0", -99)])
def test_a_number_among_text(read_back, cell, code):
    assert read_back(["a", cell, "b"], code) == ["a", None, "b"]
