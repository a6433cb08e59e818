"""A table in each format, read back by another program; and the files of an analysis."""

import csv
import json
import shutil
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest

import impreg
from tests.support import ROOT, require, require_pdf, require_r

ODD = [
    r"\input{x} 100% a_b & c #1 $2 ~^ {}",
    "[1] *a* _b_ `c` <b>d</b> e|f @g ![h](i) -- ... \"j\" 'k'",
    "=1+2",
    "-2+3",
    "@SUM(A1)",
    "(a) 5 ≤ β",
]


@pytest.fixture(scope="module")
def table():
    names = [f"x{number}" for number in range(len(ODD))]
    cov = [[float(row == column) for row in names] for column in names]
    prior = impreg.Prior({".": (-3, -2)}, n0=5)
    fit = impreg.from_estimates(dict.fromkeys(names, -4), cov, prior, nobs=50)
    fits = {"1. " + ODD[0]: fit.with_prior(None), "=A1": fit}
    return impreg.table(fits, labels=dict(zip(names, ODD, strict=True)), caption=ODD[1])


def plain_text(node):
    """Join a pandoc element's words, and fail on any markup."""
    if isinstance(node, list):
        return "".join(map(plain_text, node))
    assert node["t"] in ("Str", "Space", "Plain", "Para"), node
    if node["t"] == "Str":
        return node["c"]
    return " " if node["t"] == "Space" else plain_text(node["c"])


def parsed(text, dialect):
    require(shutil.which("pandoc"), "pandoc")
    command = ["pandoc", "-f", dialect, "-t", "json"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    _, grid, *notes = json.loads(done.stdout)["blocks"]
    _, caption, _, head, (body,), _ = grid["c"]
    rows = [[plain_text(cell[-1]) for cell in row[1]] for row in head[1] + body[3]]
    return plain_text(caption[1]), rows, [plain_text(note) for note in notes]


def test_markdown_keeps_text_as_text(table):
    caption, rows, notes = parsed(table.to_markdown(), "markdown")
    assert caption == ODD[1]
    assert rows[0][2:] == list(table.columns)
    assert [row[0] for row in rows[1:] if row[0]] == [*ODD, "Rows", "Bounds"]
    assert rows[2][1:] == ["Prior mean", "", "−3 to −2"]
    assert notes == table.attrs["notes"]


def test_latex_escapes_every_special_character(table):
    text = table.to_latex(label="tab:odd")
    assert (
        r"\textbackslash{}input\{x\} 100\% a\_b \& c \#1 \$2 \textasciitilde{}\textasciicircum{}"
    ) in text
    assert "\n{[}1{]} {*}a{*}" in text
    assert r"& \ensuremath{-}3 to \ensuremath{-}2 \\" in text
    assert text.isascii()
    assert r"95\% interval" in table.to_latex(column_format="llrr")
    with pytest.raises(impreg.ImpregError, match="label"):
        table.to_latex(label=r"}\input{x")


def test_a_spreadsheet_runs_nothing_and_keeps_negative_numbers(table, tmp_path):
    table.to_csv(tmp_path / "table.csv")
    saved = (tmp_path / "table.csv").read_text(encoding="utf-8-sig")
    for text, separator in (saved, ","), (table.to_csv(sep=";"), ";"):
        head, *rows = csv.reader(text.splitlines(), delimiter=separator)
        assert head[3] == "'=A1"
        names = list(dict.fromkeys(row[0] for row in rows))
        assert names[:6] == [*ODD[:2], "'=1+2", "'-2+3", "'@SUM(A1)", ODD[5]]
        assert [rows[0][3], rows[1][3]] == ["-4.00 (1.00)", "-3 to -2"]


def test_changes_to_the_frame_are_written(fit):
    table = impreg.table(fit).drop(columns="Verdict").rename(index={"Rows": "N_1"})
    assert "Verdict" not in table.to_latex()
    assert r"N\_1 & 189" in table.to_latex()
    assert "Ranges are over" in table.to_markdown()


@pytest.mark.parametrize("name", ["mine.tex", "mine.md", "mine.csv"])
def test_a_table_replaces_only_an_earlier_table(fit, table, tmp_path, name):
    for each in table, impreg.table(fit), table:
        each.save(tmp_path / name)
    (tmp_path / name).write_text("Term,Estimate\nA manuscript, or data")
    with pytest.raises(impreg.ImpregError, match="Will not write over"):
        table.save(tmp_path / name)
    assert (tmp_path / name).read_text().endswith("data")


def test_an_analysis_writes_its_table_and_figure(command, folder):
    text = (ROOT / "reports/anorexia/analysis.toml").read_text()
    names = ["t.tex", "t.md", "t.csv", "f.svg", "f.png"]
    lines = [f"outputs = {names}" if "outputs" in line else line for line in text.splitlines()]
    (folder / "a.toml").write_text("\n".join(lines))
    contents = []
    for _ in range(2):
        assert command("run a.toml").status == 0
        contents.append([(folder / name).read_bytes() for name in names])
    assert contents[0] == contents[1]
    head, *rows = csv.reader((folder / "t.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (head[2], len(head)) == ("Stated prior", 5)
    assert len({row[0] for row in rows if row[1] == "Verdict"}) == 3
    assert ElementTree.parse(folder / "f.svg").getroot().tag.endswith("svg")
    assert contents[0][-1].startswith(b"\x89PNG")


def test_the_figure_keeps_to_the_focus(command, folder):
    model = 'data = "birthwt.csv"\nformula = "bwt ~ smoke + lwt"\noutputs = ["f.svg"]\n'
    (folder / "a.toml").write_text(model + '[report]\nfocus = ["lwt"]\n')
    assert command("run a.toml").status == 0
    figure = (folder / "f.svg").read_text()
    assert ("<!-- lwt -->" in figure, "<!-- smoke -->" in figure) == (True, False)


def test_the_command_line_writes_them_and_spares_other_data(command, folder):
    fit = "fit birthwt.csv 'bwt ~ smoke'"
    assert command(f"{fit} --lincom '2*smoke' --table t.md --figure f.png").status == 0
    assert "−567.6 (214)" in (folder / "t.md").read_text()
    assert "may hold data" in command(f"{fit} --figure g.png --table anorexia.csv").err
    assert not (folder / "g.png").exists()
    assert "must end in .tex, .md or .csv" in command(f"{fit} --table t.pdf").err


def test_the_manuscript_renders_to_word(folder):
    require_r()
    require_pdf()
    shutil.copy(ROOT / "reports/birthweight/paper.Rmd", folder)
    subprocess.run(["Rscript", "-e", 'rmarkdown::render("paper.Rmd", quiet = TRUE)'], check=True)
    with zipfile.ZipFile(folder / "paper.docx") as word:
        body = ElementTree.fromstring(word.read("word/document.xml"))
    tables = [
        ["".join(cell.itertext()) for cell in each.iterfind(".//{*}tc")]
        for each in body.iterfind(".//{*}tbl")
    ]
    assert [cells.count("−520.7 to −103.5") for cells in tables] == [1, 1]
    assert len(body.findall(".//{*}drawing")) == 1
    text = "".join(body.itertext())
    assert "(posterior mean −348.1 to −193.1, 95% credible interval −520.7 to −103.5;" in text
    assert (folder / "supplement.pdf").read_bytes().startswith(b"%PDF")
