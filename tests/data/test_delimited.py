import csv
import gzip
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from impreg.data import open_table, resolve_column
from impreg.data.table import ReadingOptions, ReadOptions
from impreg.data.text import blocks
from impreg.errors import ImpregError
from tests.data.helpers import chunks_of, read, saved

CLEAN = "y,x,g\n1.5,10,Zürich\n2.25,,None\n-3,30,low\n"
EXPECTED = {
    "y": ("number", [1.5, 2.25, -3]),
    "x": ("number", [10, None, 30]),
    "g": ("text", ["Zürich", "None", "low"]),
}
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
IMPORT_IDS = ",".join(f'"{{""ImportId"":""QID{number}""}}"' for number in range(3)) + "\n"
SAVED_AGAIN = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "decimal commas": SEMICOLONS,
    "decimal commas and tabs": SEMICOLONS.replace(";", "\t"),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("2.25", '"2,25"'),
    "declared separator": "sep=;\r\n" + SEMICOLONS,
    "BOM": CLEAN.encode("utf-8-sig"),
    "Windows text": CLEAN.encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16, big end first": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n  \n"),
    "rows of separators": CLEAN.replace("\n", "\n,,\n"),
    "first row of separators": CLEAN.replace("g\n", "g\n,,\n"),
    "blank columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "separator after the data only": CLEAN.replace("\n", ",\n").replace("g,", "g"),
    "separator after the header only": CLEAN.replace("g\n", "g,\n"),
    "title": "Trial results\n\n" + CLEAN,
    "padded title": "Trial results,,\nExported:,2024-01-31,\n,,\n" + CLEAN,
    "details": "Year,2024\nAuthor,A. N. Other\n" + CLEAN,
    "comment": "# weights, heights, towns, and more\n" + CLEAN,
    "title over semicolons": "Results, first wave\n" + SEMICOLONS,
    "padding": CLEAN.replace(",", " ,  "),
    "padded quotes": CLEAN.replace(",low", ', "low"'),
    "separate accent": CLEAN.replace("ü", "u\u0308"),
    "typographic minus": CLEAN.replace("-", "−"),
    **{word: CLEAN.replace(",,", f",{word},") for word in ("NA", "NaN", "#N/A", "N/A", ".", '""')},
    "write.csv": '"","y","x","g"\n"1",1.5,10,"Zürich"\n"2",2.25,NA,"None"\n"3",-3,30,"low"\n',
    "write.table": '"y" "x" "g"\n"1" 1.5 10 "Zürich"\n"2" 2.25 NA "None"\n"3" -3 30 "low"\n',
    "shuffled rows": '"y","x","g"\n"9",1.5,10,"Zürich"\n"2",2.25,NA,"None"\n"5",-3,30,"low"\n',
    "named rows": "y\tx\tg\nFiat\t1.5\t10\tZürich\nAudi\t2.25\tNA\tNone\nKia\t-3\t30\tlow\n",
    "tabs among spaces": "y x g\n1.5 \t 10 Zürich\n2.25\tNA None\n-3 30 low\t\n",
    "Qualtrics": CLEAN.replace("g\n", 'g\n"How\nmuch?",2,Town\n' + IMPORT_IDS),
    "aligned": "    y   x  g\n  1.5  10  Zürich\n 2.25  NA  None\n   -3  30  low \n",
}


@pytest.mark.parametrize("form", SAVED_AGAIN)
def test_files_as_people_save_them(tmp_path, form):
    assert read(saved(tmp_path, SAVED_AGAIN[form])) == EXPECTED


def test_gzip_and_any_letter_case(tmp_path):
    assert read(saved(tmp_path, gzip.compress(CLEAN.encode("cp1252")), "A.TSV.GZ")) == EXPECTED


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN.replace(",,", ",-99.0,"), {"missing": -99}),
        (CLEAN.replace(",,", ",?,"), {"missing": ["?"]}),
        (CLEAN.encode("cp850"), {"encoding": "cp850"}),
        (CLEAN.replace(",", "~"), {"separator": "~"}),
        ("a,b,c\n" + CLEAN, {"header": 2}),
        (CLEAN.replace("g\n", "g\nMass,Age,Town\n\nkg,1,\n"), {"subheader": 2}),
        (CLEAN + "0.75,40,Total\n\nSource: a survey\n\n", {"footer": 2}),
    ],
)
def test_options(tmp_path, content, options):
    assert read(saved(tmp_path, content), **options) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ("\n\n", "it is empty"),
        ("1,2\n3,4\n", "line 1 holds numbers where"),
        (CLEAN + "4,5\n", r"line 5 has 2 cells where the header \(line 1\) calls for 3"),
        (CLEAN + "4,5,5,low\n", "line 5 has 4 cells"),
        ("y,x\n1,5,2\n1,7,3\n", "line 2 has 3 cells"),
        (CLEAN + "\nSource: a survey\n", "line 6 has 1 cell .* footer"),
        (CLEAN + "0.75,40,Total\n", "line 5 has 'Total'"),
        ("y,x\n1,2\n3,4\n5,6\n7,9\n16,21\n", "line 6 holds the sums"),
        (CLEAN.replace("None", '"None'), "line 3 opens a quotation mark"),
        ('y,g\n1,"a\n2,b\n3,"c\n4,d\n', "line 2 opens a quotation mark"),
        ("y,x\n1,1,234\n2,2,345\n", "line 2 has 3 cells"),
        ("g,y\na,1\nb,3\nc,5\n,9\n", "line 5 holds the sums"),
        ("g,y\na,1\nSubtotal,1\nb,5\nSubtotal,5\n", "line 5 has 'Subtotal'"),
        ("y,g\n1,あ、い\n".encode("shift-jis"), "not UTF-8 text. Set the option encoding"),
        (CLEAN.encode("utf-16-le"), "encoding"),
        (b"PK\3\4 and so on", "not plain text"),
        (CLEAN + "1.9,9,SD\n", "line 5 has 'SD'"),
        ("g,y\nUSA,1\nFRA,3\nDEU,8\nAVG,4\n", "line 5 has 'AVG'"),
        ("y,y\n1,2\n", '2 columns named "y"'),
    ],
)
def test_refusals_name_the_cause(tmp_path, content, message):
    with pytest.raises(ImpregError, match=message):
        read(saved(tmp_path, content))


ANSWERS = "1,Yes,A\n2,No,A\n3,No,B\n4,Yes,B\n5,No,A\n6,Yes,B\n"
SUBHEADERS = [
    "kg,NA,NA\n",
    ",Would you?,Condition\n",
    ",Response,\n",
    "Weight,Would you?,Arm\nkg,,\n",
]


@pytest.mark.parametrize("rows", SUBHEADERS)
def test_rows_under_the_header_are_refused_whichever_columns_are_used(tmp_path, rows):
    path = saved(tmp_path, "y,q,arm\n" + rows + ANSWERS)
    with pytest.raises(ImpregError, match=r"line 2 has .* units or labels.* option subheader"):
        read(path, ["q"])
    assert read(path, subheader=rows.count("\n"))["y"][1] == [1, 2, 3, 4, 5, 6]
    assert len(read(path, ["q"], subheader=0)["q"][1]) == 6 + rows.count("\n")
    with pytest.raises(ImpregError, match="subheader is 9, but"):
        read(path, subheader=9)


def test_the_typed_keywords_are_the_options():
    assert tuple(ReadingOptions.__annotations__) == ReadOptions.__struct_fields__


@pytest.mark.parametrize("row", [",Yes,C\n", ",Maybe,\n", "7,Maybe,C\n", "?,Maybe,\n"])
def test_an_unusual_first_row_is_data(tmp_path, row):
    assert len(read(saved(tmp_path, "y,q,arm\n" + row + ANSWERS), missing="?")["q"][1]) == 7


def test_an_unusual_encoding_is_never_guessed(tmp_path):
    path = saved(tmp_path, "y,g\n1,男\n2,女\n".encode("shift-jis"))
    with pytest.raises(ImpregError, match="Set the option encoding"):
        read(path)
    assert read(path, ["y"]) == {"y": ("number", [1, 2])}
    assert read(path, encoding="shift-jis")["g"] == ("text", ["男", "女"])


def test_a_level_named_like_a_total_is_data(tmp_path):
    assert len(read(saved(tmp_path, "y,g\n1,total\n2,partial\n4,total\n"))["y"][1]) == 3
    assert len(read(saved(tmp_path, CLEAN + "1,2,Total\n"), footer=0)["y"][1]) == 4


def test_faults_in_other_columns_do_not_matter(tmp_path):
    path = saved(tmp_path, "y,w,a,a,g\n1,5,1,1,low\n2,12 kg,1,1,LOW\n3,5'11\",1,1,N/A\n")
    assert read(path, ["y"]) == {"y": ("number", [1, 2, 3])}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("my y\n1.5\n2\n", {"my y": [1.5, 2]}),
        ("y\n1,5\n2,5\n", {"y": [1.5, 2.5]}),
        ("y,x\n", {"y": [], "x": []}),
        ("y,x", {"y": [], "x": []}),
        ("id,2019,2020\na,1,2\nb,3,4\n", {"id": ["a", "b"], "2019": [1, 3], "2020": [2, 4]}),
        ("a,b\np,q\n\nr,s\n", {"a": ["p", "r"], "b": ["q", "s"]}),
        ("town\nNew York\nSan Jose\nLas Vegas\n", {"town": ["New York", "San Jose", "Las Vegas"]}),
        ("s,y\nND,1\nTX,2\nSD,4\n", {"s": ["ND", "TX", "SD"], "y": [1, 2, 4]}),
        (
            "sex,ans,\nF,yes,\nM,no,late\nF,no,odd\nM,no,\n",
            {
                "sex": ["F", "M", "F", "M"],
                "ans": ["yes", "no", "no", "no"],
                "column3": [None, "late", "odd", None],
            },
        ),
        ("Respondent ID,Q1\n,Response\n11,Yes\n", {"Respondent ID": [11], "Q1": ["Yes"]}),
        ("Na\tK\n1,5\t2,5\n3,5\t4,5\n", {"Na": [1.5, 3.5], "K": [2.5, 4.5]}),
        ("y,,x\n1,2,3\n", {"y": [1], "column2": [2], "x": [3]}),
        ("y,g\n1,a;b\n2,c;d\n", {"y": [1, 2], "g": ["a;b", "c;d"]}),
        ("y,x,z\n1,,\n2,,\n3,,\n", {"y": [1, 2, 3], "x": [None] * 3, "z": [None] * 3}),
    ],
)
def test_odd_shapes(tmp_path, content, expected):
    assert {name: cells for name, (_, cells) in read(saved(tmp_path, content)).items()} == expected


def test_a_column_answers_to_its_name_in_r(tmp_path):
    table = open_table(saved(tmp_path, "Weight (kg),2nd\n1,2\n"))
    assert [resolve_column(table, name) for name in ("Weight..kg.", "X2nd")] == list(table.names)


def test_floats_are_rounded_correctly(tmp_path):
    random = np.random.default_rng(1)
    values = (random.normal(size=3000) * 10.0 ** random.integers(-300, 300, 3000)).tolist()
    text = "x;y\n" + "".join(f"{value!r};1\n" for value in values)
    for content in (text, text.replace(".", ","), text.replace("\n-", "\n−")):
        assert read(saved(tmp_path, content))["x"][1] == values


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 4096)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(
    ("early", "late", "kind", "values"),
    [
        ("1", "2.5", "number", (1, 2.5)),
        ("1", "2,5", "number", (1, 2.5)),
        ("", "low", "text", (None, "low")),
        ("F", "M", "text", ("F", "M")),
        ("F", "T", "logical", (0, 1)),
        ("01/02/1970", "13/01/1970", "date", (31, 12)),
        ("1970-01-02", "1970-01-01 00:01", "time", (86_400, 60)),
        ("02JAN1970", "01JAN1970:00:01:00", "time", (86_400, 60)),
        ("1970-01-02 00:00", "1970-01-01 00:01", "time", (86_400, 60)),
    ],
)
def test_a_first_block_that_misleads(tmp_path, early, late, kind, values):
    path = saved(tmp_path, "y;x\n" + f"7;{early}\n" * 4000 + f"7;{late}\n")
    assert len(chunks_of(open_table(path))) > 1
    assert read(path)["x"] == (kind, [values[0]] * 4000 + [values[1]])


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("late", [("1.5", "2.5"), ("1970-01-02", "1970-01-03")])
def test_words_in_the_first_block_do_not_make_levels_of_later_values(tmp_path, late):
    path = saved(tmp_path, "y,x\n" + "7,unknown\n" * 4000 + "7,{}\n7,{}\n".format(*late))
    with pytest.raises(ImpregError, match="than words, though it starts with 'unknown'"):
        read(path)
    assert read(path, missing="unknown")["x"][0] in ("number", "date")


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(
    ("late", "message"),
    [
        (b"12 kg,low", r"'12 kg' in row 4,001 \(line 4,004\)"),
        (b"1,Low", r"'Low' in row 4,001 \(line 4,004\), and elsewhere 'low'"),
        (b"1", "line 4,004 has 1 cell"),
        (b'1,"low', "line 4,004 opens"),
        (b"1,Total", "line 4,004 has 'Total'"),
        (b"1,Z\xfcrich", "line 4,004 is not UTF-8 text. Set the option encoding"),
    ],
)
def test_late_faults_are_placed(tmp_path, late, message):
    path = saved(tmp_path, b"Title\r\ny,g\r\n\r\n" + b"1,low\r\n" * 4000 + late + b"\r\n")
    with pytest.raises(ImpregError, match=message):
        read(path)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_blocks_never_split_a_row(tmp_path, encoding, ending):
    random = np.random.default_rng(2)
    notes = random.choice(["年齢", 'say "hi"', "two\nlines", "a,\n\n,b", "plain"], 3000).tolist()
    text = io.StringIO(newline="")
    writer = csv.writer(text, lineterminator=ending, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([("y", "note"), *enumerate(notes)])
    found = read(saved(tmp_path, text.getvalue().encode(encoding)))
    assert found == {"y": ("number", list(range(3000))), "note": ("text", notes)}


PIECES = [*',;\t \n\r"', "\n", "y", "x", "1", "2.5", "NA", "T", "1/2/2024", "é", "\0", "sep=", "#"]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_is_read_or_refused_for_a_reason(tmp_path_factory, pieces):
    try:
        read(saved(tmp_path_factory.getbasetemp(), "".join(pieces)))
    except ImpregError as error:
        assert "damaged" not in str(error)  # which is how a fault of the reader's would show


@pytest.mark.parametrize(
    ("saved_as", "options", "recorded"),
    [
        ("utf-8-sig", {}, None),
        ("cp1252", {}, "cp1252"),
        ("cp850", {"encoding": "IBM850"}, "cp850"),
    ],
)
def test_the_record_names_an_encoding_other_than_utf_8(tmp_path, saved_as, options, recorded):
    table = open_table(saved(tmp_path, CLEAN.encode(saved_as)), ReadOptions(**options))
    assert table.record().encoding == recorded


@pytest.mark.parametrize("word", ["Genève", "Köln", "niño", "don’t", "Größe"])
def test_western_text_that_is_also_valid_shift_jis(tmp_path, word):
    assert read(saved(tmp_path, f"y,g\n1,{word}\n".encode("cp1252")))["g"] == ("text", [word])


@pytest.mark.parametrize("padding", range(4))
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_character_that_the_first_block_cuts(tmp_path, monkeypatch, encoding, padding):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 256)
    text = "y,g" + " " * padding + "\n" + f"1,{'😀' * 30}\n" * 9
    assert read(saved(tmp_path, text.encode(encoding)))["g"] == ("text", ["😀" * 30] * 9)


def test_a_name_in_another_encoding_is_given_as_the_cause(tmp_path):
    table = open_table(saved(tmp_path, "y,性別、あ\n1,2\n".encode("shift-jis")))
    with pytest.raises(ImpregError, match="names are not UTF-8 text"):
        resolve_column(table, "性別、あ")


@pytest.mark.parametrize("unnamed", ["a,b", "1,2", "a,b,c"])
def test_a_header_that_names_few_of_the_columns(tmp_path, unnamed):
    rows = [f"{row},{unnamed}" for row in ("m,yes", "f,no", "m,no", "f,yes")]
    text = "\n".join(["sex,ans," + "," * unnamed.count(","), *rows])
    assert read(saved(tmp_path, text))["sex"] == ("text", ["m", "f", "m", "f"])


@pytest.mark.parametrize("codes", [["NYC", "LA", "SF", "SD"], ["ca", "ny", "tx", "sd"]])
def test_sd_among_short_codes_is_data(tmp_path, codes):
    text = "g,y\n" + "".join(f"{code},2\n" for code in codes)
    assert read(saved(tmp_path, text))["g"] == ("text", codes)


def test_sum_among_short_codes_is_a_total(tmp_path):
    with pytest.raises(ImpregError, match="row of totals"):
        read(saved(tmp_path, "g,y\nNYC,1\nLA,2\nSF,4\nSUM,7\n"))
