import pytest

from impreg.errors import ImpregError
from tests.data.helpers import read, saved

DAY = 19_753  # 31 January 2024


def column(folder, cells, separator=",", **options):
    text = f"y{separator}x\n" + "".join(f'7{separator}"{cell}"\n' for cell in cells)
    return read(saved(folder, text), **options)["x"]


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (["1,234.5", "2,000", "7"], "number", [1234.5, 2000, 7]),
        (["1.234,5", "2.000", "7"], "number", [1234.5, 2000, 7]),
        (["1\u202f234,5", "1'000", "0,125"], "number", [1234.5, 1000, 0.125]),
        (["1,234,567", "1,000", "12,34,567"], "number", [1234567, 1000, 1234567]),
        (["1.234", "+1E3", ".5", "１２"], "number", [1.234, 1000, 0.5, 12]),
        (["TRUE", "false", "True", "NA"], "logical", [1, 0, 1, None]),
        (["T", "F"], "logical", [1, 0]),
        (["None", "low", "high"], "text", ["None", "low", "high"]),
        (["0", "1-2", "3-5", "6+"], "text", ["0", "1-2", "3-5", "6+"]),
        (["10 mg", "20 mg"], "text", ["10 mg", "20 mg"]),
        (["2024-01-31", "2024/02/01", ""], "date", [DAY, DAY + 1, None]),
        (["31/01/2024", "01.02.2024"], "date", [DAY, DAY + 1]),
        (["1/31/2024", "2/1/2024"], "date", [DAY, DAY + 1]),
        (["31 Jan 2024", "February 1st, 2024"], "date", [DAY, DAY + 1]),
        (["2024-01-31 00:00:00"], "date", [DAY]),
        (["1970-01-01T02:00:00.5+01:00", "1970-01-01 12:30 AM"], "time", [3600.5, 1800]),
    ],
)
def test_what_cells_mean(tmp_path, cells, kind, values):
    assert column(tmp_path, cells) == (kind, values)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["10", "12 kg", "14"], r"""column "x" has '12 kg' in row 2 \(line 3\)"""),
        (["<LOD"] * 9 + ["0.1", "0.2"], "'<LOD' in row 1"),
        (["0", "1", "0", "1", "?", "unknown", "-"], r"'\?' in row 5"),
        (["1.5", "2.5", "3,5"], "'3,5' in row 3"),
        (["5", "10²"], "'10²' in row 2"),
        (["(1.5)", "(2.5)", "3"], "not a plain number"),
        (["$5", "$7"], "not a plain number"),
        ([f"{number} kg" for number in range(20)], "numbers mixed with units"),
        (["1,234", "987"], "could be 1234 or 1.234. Set the option decimal"),
        (["low", "Low"], "differ only in letter case"),
        (["low", "N/A"], "may be a level or mean missing"),
        (["01/02/2024", "03/04/2024"], "day and month either way round"),
        (["31/01/2024", "30/01/2024", "01/31/2024"], "'01/31/2024' in row 3"),
        (["31/01/24"], "two-digit year"),
        (["2024-01-31", "2024-02-30"], "not a valid date"),
    ],
)
def test_doubts_are_named(tmp_path, cells, message):
    with pytest.raises(ImpregError, match=message):
        column(tmp_path, cells)


@pytest.mark.parametrize(
    ("cells", "options", "values"),
    [
        (["1", "2", "3+"], {"text": "X"}, ["1", "2", "3+"]),
        (["low", "Low", "N/A"], {"text": ["x"]}, ["low", "Low", "N/A"]),
        (["low", "N/A"], {"missing": "N/A"}, ["low", None]),
        (["1,234"], {"decimal": "."}, [1234]),
        (["1,234"], {"decimal": ","}, [1.234]),
        (["01/02/2024"], {"date_order": "dmy"}, [DAY + 1]),
        (["24-01-31"], {"date_order": "ymd"}, [DAY]),
    ],
)
def test_options_settle_doubts(tmp_path, cells, options, values):
    assert column(tmp_path, cells, **options)[1] == values


def test_other_columns_tell_the_decimal_mark(tmp_path):
    assert read(saved(tmp_path, "y;x\n0,5;1.234\n"))["x"][1] == [1234]
    assert read(saved(tmp_path, "y;x\n0.5;1.234\n"))["x"][1] == [1.234]
    with pytest.raises(ImpregError, match="option decimal"):
        column(tmp_path, ["1.234"], ";")
