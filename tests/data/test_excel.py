"""Workbooks. Gnumeric wrote the .xls and .ods samples, and pyxlsbwriter the .xlsb."""

import datetime as dt
import zipfile
from pathlib import Path

import openpyxl
import pytest

from impreg.errors import ImpregError
from impreg.limits import MAX_SHEET_CELLS
from tests.data.helpers import read, saved

SAMPLES = Path(__file__).parent / "workbooks"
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


def workbook(folder, merged=(), **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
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


def test_units_under_the_header(tmp_path):
    path = workbook(tmp_path, data=[ROWS[0], ["kg"], *ROWS[1:]])
    with pytest.raises(ImpregError, match=r"'kg' .* option subheader"):
        read(path)
    assert read(path, subheader=1) == EXPECTED


def test_a_stray_cell_far_from_the_table(tmp_path):
    path = workbook(tmp_path, data=ROWS)
    book = openpyxl.load_workbook(path)
    book["data"]["XFD1048576"].number_format = "0.0"
    book.save(path)
    assert read(path) == EXPECTED
    book["data"]["XFD1048576"] = "oops"
    book.save(path)
    with pytest.raises(ImpregError, match=f"more than {MAX_SHEET_CELLS:,} cells.* stray cell"):
        read(path)


def test_several_sheets_need_a_choice(tmp_path):
    path = workbook(tmp_path, old=ROWS[:3], new=ROWS)
    with pytest.raises(ImpregError, match=r'"old", "new". Set the option sheet'):
        read(path)
    with pytest.raises(ImpregError, match=r'No sheet "neww". Did you mean "new"'):
        read(path, sheet="neww")
    assert read(path, sheet="new") == read(path, sheet=3) == read(path, sheet="3") == EXPECTED


@pytest.mark.parametrize("name", ["excel95.xls", "excel97.xls", "open.ods", "binary.xlsb"])
def test_other_formats(name):
    expected = {
        **EXPECTED,
        "dose": ("number", [5, 5, 10]),  # the first two are one merged cell
        "g": ("text", ["Zürich", "None", None]),
    }
    if not name.endswith("xlsb"):
        expected["t"] = ("number", [5 * 3600, 30 * 3600, None])
    assert read(SAMPLES / name) == expected


def test_an_xls_that_declares_a_code_page_which_it_does_not_use(tmp_path):
    content = (SAMPLES / "excel97.xls").read_bytes()
    changed = content.replace(b"\x42\0\2\0\xb0\4", b"\x42\0\2\0\xe4\4")  # 1200 becomes 1252
    assert changed != content
    assert read(saved(tmp_path, changed, "a.xls")) == read(SAMPLES / "excel97.xls")


def test_damage_that_makes_the_library_panic():
    with pytest.raises(ImpregError, match="it is damaged"):
        read(SAMPLES / "damaged.xls")


def test_an_xlsx_by_another_name(tmp_path):
    assert read(workbook(tmp_path, data=ROWS).rename(tmp_path / "a.xls")) == EXPECTED


@pytest.mark.parametrize("name", ["a.xlsx", "a.XLSX", "a.xlsb"])
def test_a_password_is_named(tmp_path, name):
    with pytest.raises(ImpregError, match="it has a password"):
        read(saved(tmp_path, (SAMPLES / "password.xlsx").read_bytes(), name))


@pytest.mark.parametrize("name", ["a.xls", "a.XLS"])
def test_the_password_of_an_xls_is_named(tmp_path, name):
    content = (SAMPLES / "excel97.xls").read_bytes()
    second_record = content.index(b"\x09\x08\x10\0") + 20
    locked = content[:second_record] + b"\x2f\0\2\0\1\0" + content[second_record + 6 :]
    with pytest.raises(ImpregError, match="it has a password"):
        read(saved(tmp_path, locked, name))


@pytest.mark.parametrize("error", ["#DIV/0!", "#SPILL!", "#CALC!"])
def test_an_error_is_missing(tmp_path, error):
    path = workbook(tmp_path, data=[["y", "x"], [1, error], [2, 3]])
    book = openpyxl.load_workbook(path)
    book["data"]["B2"].data_type = "e"
    book.save(path)
    assert read(path) == {"y": ("number", [1, 2]), "x": ("number", [None, 3])}


def one_column(folder, values):
    return workbook(folder, data=[["y", "x"], *([7, value] for value in values)])


@pytest.mark.parametrize(
    ("values", "seconds"),
    [
        ([dt.timedelta(hours=hours) for hours in (5, 30, -1)], [18_000, 108_000, -3600]),
        ([dt.time(0), dt.time(8, 0, 1, 500_000), "NA"], [0, 28_801.5, None]),
    ],
)
def test_durations_and_times_of_day_are_seconds(tmp_path, values, seconds):
    assert read(one_column(tmp_path, values))["x"] == ("number", seconds)


@pytest.mark.parametrize("stray", [3, "late", dt.date(2024, 1, 31)])
def test_durations_mix_with_nothing_else(tmp_path, stray):
    path = one_column(tmp_path, [dt.time(8), stray])
    with pytest.raises(ImpregError, match="in line 3, among durations"):
        read(path)
    assert read(path, ["y"]) == {"y": ("number", [7, 7])}


def test_a_list_of_codes_among_stored_numbers(tmp_path):
    with pytest.raises(ImpregError, match="list of two codes"):
        read(one_column(tmp_path, [1, "1,2", 2]))


def test_long_identifiers_stay_whole_or_are_refused(tmp_path):
    names = [str(10**17 + 1), str(10**17 + 2)]
    assert read(one_column(tmp_path, names), text="x")["x"] == ("text", names)
    with pytest.raises(ImpregError, match="cannot keep so many digits"):
        read(one_column(tmp_path, map(int, names)), text="x")


def test_a_cell_merged_down_belongs_to_each_of_its_rows(tmp_path):
    rows = [[], [None, "g", "dose", "y"], [None, "a", 0, 1], *([None] * 3 + [y] for y in (2, 4))]
    assert read(workbook(tmp_path, ["B3:B5", "C3:C4"], data=rows)) == {
        "g": ("text", ["a", "a", "a"]),
        "dose": ("number", [0, 0, None]),
        "y": ("number", [1, 2, 4]),
    }


def test_merged_titles_and_names_add_no_rows(tmp_path):
    rows = [["Results"], ROWS[0], [], *ROWS[1:]]
    merged = ["A1:D1", "A2:A3", "B2:B3", "C2:C3", "D2:D3"]
    assert read(workbook(tmp_path, merged, data=rows)) == EXPECTED


def test_a_value_merged_across_columns_is_refused_where_it_matters(tmp_path):
    path = workbook(tmp_path, ["B3:C3"], data=[["y", "a", "b"], [1, 2, 3], [4, 5], [6, 7, 9]])
    with pytest.raises(ImpregError, match=r"""line 3 has '5' in a cell that is merged .* "b" """):
        read(path)
    assert read(path, ["a"]) == {"a": ("number", [2, 5, 7])}


def test_durations_under_a_clock_format_that_are_all_over_a_day(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["t"])
    for days in (1.25, 2, 3.5):
        book.active.append([days])
        book.active.cell(book.active.max_row, 1).number_format = "h:mm"
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx")["t"] == ("number", [108_000, 172_800, 302_400])


CLOCK_DAYS = [-0.25, 0.75, -1.5, 0, -1]  # as in clock.xls


@pytest.mark.parametrize("number_format", ["h:mm", "mm:ss", "[h]:mm"])
def test_a_negative_time_keeps_its_sign(tmp_path, number_format):
    book = openpyxl.Workbook()
    book.active["B3"] = "t"
    for line, days in enumerate(CLOCK_DAYS, 4):
        book.active.cell(line, 2, days).number_format = number_format
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx")["t"] == ("number", [86_400 * days for days in CLOCK_DAYS])


def test_a_negative_time_in_other_formats(tmp_path):
    assert read(SAMPLES / "clock.xls")["t"] == ("number", [86_400 * days for days in CLOCK_DAYS])
    path = saved(tmp_path, (SAMPLES / "open.ods").read_bytes(), "a.ods")
    negative = with_replaced(path, b'time-value="PT', b'time-value="-PT')
    assert read(negative)["t"] == ("number", [-5 * 3600, -30 * 3600, None])


def with_replaced(path, old, new):
    """Change the XML inside a workbook."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return path


def with_formula_cell(folder, cell):
    path = one_column(folder, [1, 99, 3])
    return with_replaced(path, b'<c r="B3" t="n"><v>99</v></c>', b'<c r="B3"%b</c>' % cell)


@pytest.mark.parametrize(
    "cell", [b"><f>A3</f><v></v>", b"><f>A3</f><v />", b' t="str"><f>A3</f>', b'><f si="0"/>']
)
def test_a_formula_with_no_stored_value_is_refused_where_it_matters(tmp_path, cell):
    path = with_formula_cell(tmp_path, cell)
    with pytest.raises(
        ImpregError, match=r'"x" has a formula with no stored value in line 3. Open'
    ):
        read(path)
    assert read(path, ["y"]) == {"y": ("number", [7, 7, 7])}


@pytest.mark.parametrize(
    ("cell", "value"), [(b"><f>A3</f><v>7</v>", 7), (b' t="str"><f>""</f><v></v>', None)]
)
def test_a_formula_gives_its_stored_value(tmp_path, cell, value):
    assert read(with_formula_cell(tmp_path, cell))["x"] == ("number", [1, value, 3])


def test_a_row_of_formulas_is_not_blank_but_may_be_in_the_footer(tmp_path):
    rows = [["y", "x"], [1, 2], [3, 5]]
    with pytest.raises(ImpregError, match="no stored value in line 4"):
        read(workbook(tmp_path, data=[*rows, ["=A3", "=B3"]]))
    path = workbook(tmp_path, data=[*rows, ["Total", "=SUM(B2:B3)"]])
    assert read(path, footer=1)["x"] == ("number", [2, 5])


def test_a_formula_with_no_stored_value_in_opendocument(tmp_path):
    path = saved(tmp_path, (SAMPLES / "open.ods").read_bytes(), "a.ods")
    cells = b'<table:table-cell/><table:table-cell table:formula="of:=1"/>'
    row = b"<table:table-row>%b</table:table-row>" % cells
    rest = b'<table:table-row table:style-name="AROW-0" table:number-rows-repeated="1048570"'
    with pytest.raises(ImpregError, match='"dose" has a formula with no stored value'):
        read(with_replaced(path, rest, row + rest))
