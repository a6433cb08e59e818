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
        (["31JAN2024", "01feb2024", "2024FEB02"], "date", [DAY, DAY + 1, DAY + 2]),
        (["Wed, 31 Jan 2024", "Thursday, February 1, 2024"], "date", [DAY, DAY + 1]),
        (["2024年1月31日", "2024. 2. 1.", "2nd of Feb 2024"], "date", [DAY, DAY + 1, DAY + 2]),
        (["01JAN1970:00:01:00", "01jan1970 00:02:00.5"], "time", [60, 120.5]),
        (["Jan 1, 1970 at 1:00\u202fp.m.", "1 Jan 1970 00:01:00 GMT"], "time", [46_800, 60]),
        (["08:00", "12:00"], "text", ["08:00", "12:00"]),
        (["1", "1,5", "2", "2,5"], "number", [1, 1.5, 2, 2.5]),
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
        (["1", "2", "1,2", "3", "2,3"], "'1,2' in row 3 .* list of two codes"),
        ([f"{hour}:30:00" for hour in range(20)], "durations in a form"),
        ([f"{day} janvier 2024" for day in range(1, 20)], "Write dates as 2024-01-31"),
        ([f"2024-01-{day} 10:00 EST" for day in range(10, 30)], "Write dates as 2024-01-31"),
        (["31JAN24"], "two-digit year"),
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
        ([10**17 + 1, 10**17 + 2], {"text": "x"}, [str(10**17 + 1), str(10**17 + 2)]),
        (["1", "2", "1,2"], {"decimal": ","}, [1, 2, 1.2]),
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


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_comma_beside_decimal_points_may_part_two_codes(tmp_path, separator):
    path = saved(tmp_path, 'y|race\n3.1|1\n4.0|"1,2"\n5.2|3\n'.replace("|", separator))
    with pytest.raises(ImpregError, match=r"the number 1\.2 or a list of two codes"):
        read(path)
    assert read(path, text="race")["race"] == ("text", ["1", "1,2", "3"])


def test_commas_that_can_only_be_decimal_are_read_beside_points(tmp_path):
    assert read(saved(tmp_path, "y;x\n3.1;0,5\n4.0;1,2\n"))["x"][1] == [0.5, 1.2]


def beside_decimal_points(folder, cells, separator):
    rows = "".join(f'7.5{separator}"{cell}"\n' for cell in cells)
    return read(saved(folder, f"y{separator}x\n{rows}"))["x"]


@pytest.mark.parametrize("separator", [",", ";"])
@pytest.mark.parametrize(
    "cells", [["0", "0,1", "1"], ["01", "01,02", "02"], ["2,1", "1", "2"], ["1,2", "2,3"]]
)
def test_lists_of_codes_beside_decimal_points(tmp_path, cells, separator):
    with pytest.raises(ImpregError, match="or a list of two codes") as caught:
        beside_decimal_points(tmp_path, cells, separator)
    assert "subheader" not in str(caught.value)


def test_decimal_commas_between_semicolons_beside_a_column_with_points(tmp_path):
    found = beside_decimal_points(tmp_path, ["6,2", "2,7", "4"], ";")
    assert found == ("number", [6.2, 2.7, 4])


@pytest.mark.parametrize(
    "form",
    ["{}OKT2024", "202401{}T134500", "2024-01-{} 13", "2024-01-{} 1 PM", "2024-01-{} (Mon)"],
)
def test_dates_that_are_not_read_do_not_become_levels(tmp_path, form):
    with pytest.raises(ImpregError, match="would make each a level"):
        column(tmp_path, [form.format(day) for day in range(10, 25)])


def test_half_steps_beside_a_column_of_decimal_commas(tmp_path):
    text = "y\tx\n7,3\t1\n0,5\t1,5\n2,25\t5\n"
    assert read(saved(tmp_path, text))["x"] == ("number", [1, 1.5, 5])
