import pyarrow as pa
import pytest
from rdata.parser._xdr import ParserXDR

from impreg.data import open_table
from impreg.errors import ImpregError
from tests.data.helpers import read, saved
from tests.support import run_r


def test_rds(tmp_path):
    run_r(
        """
        setwd(commandArgs(TRUE))
        d <- data.frame(
          x = c(1.5, NA, 3), i = 1:3, n = c(1L, NA, 3L), flag = c(TRUE, NA, FALSE),
          s = c("NA", NA, "\\u00e9"), f = factor(c("b", NA, "a"), c("b", "a")),
          o = ordered(c("lo", NA, "hi"), c("lo", "hi")), day = as.Date(c("1970-01-03", NA, NA)),
          at = as.POSIXct(c("1970-01-01 00:01", NA, NA), tz = "UTC")
        )
        d$z <- scale(1:3)
        d$nested <- list(1, "a", NULL)
        saveRDS(d, "d.rds")
        saveRDS(d, "old.rds", version = 2, compress = "xz")
        saveRDS(lm(dist ~ speed, cars), "lm.rds")
        """,
        tmp_path,
    )
    expected = {
        "x": ("number", [1.5, None, 3]),
        "i": ("number", [1, 2, 3]),
        "n": ("number", [1, None, 3]),
        "flag": ("logical", [1, None, 0]),
        "s": ("text", ["NA", None, "é"]),
        "f": ("factor", ["b", None, "a"]),
        "o": ("ordered", ["lo", None, "hi"]),
        "day": ("date", [2, None, None]),
        "at": ("time", [60, None, None]),
        "z": ("number", [-1, 0, 1]),
    }
    for name in ("d.rds", "old.rds"):
        assert read(tmp_path / name, list(expected)) == expected
    assert open_table(tmp_path / "d.rds").head(["f"]).columns["f"].levels == ("b", "a")
    with pytest.raises(ImpregError, match='"nested" holds values of type list'):
        read(tmp_path / "d.rds")
    with pytest.raises(ImpregError, match=r"impreg\.r\.fit"):
        read(tmp_path / "lm.rds")


# Each is saved before R looks at it, since that would expand a compact vector.
VECTORS = [
    "120:1",
    "3:-3",
    "as.numeric(120:1)",
    "2^31:(2^31 + 3)",
    "as.character(c(1, 2, 3, NA))",
    "as.character(c(1L, NA, 100000L, -7L))",
    "as.character(5:1)",
    "as.character(c(1e5, 123456, 1e-4, 0.001, 0.1 + 0.2, 1 / 3, 1e15, -1e-20, NaN, -Inf, -0))",
    "local({ old <- options(scipen = 9); on.exit(options(old)); as.character(c(1e5, 1e-7)) })",
    "sort(c(3, 1, 2))",
    "sort(c(3L, 1L, 2L), decreasing = TRUE)",
    ".Internal(wrap_meta(9:1, 0L, 0L))",
    ".Internal(wrap_meta(as.character(c(2, NA)), 0L, 0L))",
    "structure(200:1, class = c('IDate', 'Date'))",
    "structure(c(2L, 1L), levels = as.character(c(1e5, 2)), class = 'factor')",
    "I(c(1.5, NA))",
    "I(c('a', NA))",
    "as.difftime(c(1.5, NA), units = 'hours')",
    "structure(c(1.5, 2), units = list(numerator = 'm'), class = 'units')",
    "bit64::as.integer64(c(-3, NA, 2^40))",
    "iconv(c('\\u20ac', '\\u00e9'), 'UTF-8', 'CP1252') |> `Encoding<-`('latin1')",
    "haven::labelled(c(1, 2, haven::tagged_na('a')), c(yes = 1, lost = haven::tagged_na('a')))",
    "haven::labelled_spss(c(1, 98, 99, NA), c(refused = 99), na_values = c(98, 99))",
    "haven::labelled_spss(c(1L, -1L, -9L, 7L), na_values = 7L, na_range = c(-9L, -1L))",
    "haven::labelled_spss(c(1, 90, 1000), na_range = c(90, Inf))",
    "haven::labelled_spss(c('a', 'x'), c(unknown = 'x'), na_values = 'x')",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Each vector as a data frame, with the cells that R reads back, and some whole files."""
    folder = tmp_path_factory.mktemp("r")
    script = """
        setwd(commandArgs(TRUE))
        frame <- function(x) structure(list(x = x), class = "data.frame", row.names = seq_along(x))
        keep <- function(place, x) {
          saveRDS(frame(x), paste0(place, ".rds"))
          x <- readRDS(paste0(place, ".rds"))$x
          is_text <- is.character(x) || is.factor(x)
          cells <- if (is_text) as.character(x) else sprintf("%.17g", as.numeric(x))
          cells[is.na(x)] <- "<missing>"
          writeLines(enc2utf8(cells), paste0(place, ".txt"), useBytes = TRUE)
        }
        d <- data.frame(x = c(1.5, 2))
        other <- d
        note <- "not a table"
        bytes <- as.raw(1)
        save(note, d, file = "one.RData")
        save(d, file = "one.rda", compress = "xz", version = 2)
        save(d, file = "saved.rds")
        saveRDS(d, "single.RData")
        saveRDS(d, "ascii.rds", ascii = TRUE)
        saveRDS(d, "plain.rds", compress = FALSE)
        save(d, other, file = "two.RData")
        save(note, file = "none.RData")
        save(d, bytes, file = "raw.RData")
        d$lt <- as.POSIXlt(c("2020-01-01", "2020-01-02"))
        d$packed <- structure(1:2, class = c("booltype", "bit"))
        d$s4 <- setClass("Period", contains = "numeric", representation(day = "numeric"))(1:2 / 2)
        d$native <- c("a", rawToChar(as.raw(0xe9)))
        d$id <- bit64::as.integer64(c("100000000000000001", "100000000000000002"))
        saveRDS(d, "odd.rds")
    """
    script += "\n".join(f"keep({place}, {vector})" for place, vector in enumerate(VECTORS))
    run_r(script + "\n", folder)
    return folder


@pytest.mark.parametrize("place", range(len(VECTORS)), ids=VECTORS)
def test_a_vector_is_what_r_reads_back(folder, place):
    kind, cells = read(folder / f"{place}.rds")["x"]
    convert = str if kind in ("text", "factor") else float
    lines = (folder / f"{place}.txt").read_text("utf-8").splitlines()
    assert cells == [None if line == "<missing>" else convert(line) for line in lines]
    assert (kind == "date") == ("Date" in VECTORS[place])


@pytest.mark.parametrize("name", ["one.RData", "one.rda", "saved.rds", "single.RData", "ascii.rds"])
def test_one_data_frame_however_it_was_saved(folder, name):
    assert read(folder / name) == {"x": ("number", [1.5, 2])}


def test_zstd(folder):
    with pa.CompressedOutputStream(str(folder / "zstd.rds"), "zstd") as stream:
        stream.write((folder / "plain.rds").read_bytes())
    assert read(folder / "zstd.rds") == {"x": ("number", [1.5, 2])}


@pytest.mark.parametrize(
    ("name", "column", "message"),
    [
        ("two.RData", "x", 'the data frames "d", "other"'),
        ("none.RData", "x", 'no data frame, but only "note"'),
        ("raw.RData", "x", "only R can read, such as a raw vector"),
        ("odd.rds", "lt", r"as\.POSIXct"),
        ("odd.rds", "packed", "only R can work out"),
        ("odd.rds", "s4", "only R can work out"),
        ("odd.rds", "native", "Set the option encoding"),
    ],
)
def test_refusals_name_the_cause(folder, name, column, message):
    with pytest.raises(ImpregError, match=message):
        read(folder / name, [column])


def test_text_without_a_marked_encoding(folder):
    assert read(folder / "odd.rds", ["native"], encoding="cp1252")["native"] == ("text", ["a", "é"])


def test_long_integers_stay_exact(folder):
    ids = open_table(folder / "odd.rds").head(["id"]).columns["id"]
    assert ids.values.tolist() == [10**17 + 1, 10**17 + 2]


def test_a_range_of_text_that_is_declared_missing(tmp_path):
    run_r(
        """
        d <- data.frame(y = 1:3)
        d$s <- haven::labelled_spss(c("a", "y", "b"), na_range = c("x", "zz"))
        stopifnot(identical(is.na(d$s), c(FALSE, TRUE, FALSE)))
        saveRDS(d, commandArgs(TRUE))
        """,
        tmp_path / "d.rds",
    )
    assert read(tmp_path / "d.rds")["s"] == ("text", ["a", None, "b"])


def test_unused_text_is_stepped_over(tmp_path, monkeypatch):
    script = """
        setwd(commandArgs(TRUE))
        d <- data.frame(note = rep(c("caf\\u00e9", "", NA, strrep("x", 300)), 500), x = 1:2000 / 2)
        saveRDS(d, "a.rds", compress = "bzip2")
        saveRDS(d, "ascii.rds", ascii = TRUE)
        saveRDS(d["note"], "whole.rds", compress = FALSE)
    """
    run_r(script, tmp_path)
    expected = read(tmp_path / "ascii.rds")
    assert expected["note"][1][:3] == ["café", "", None]
    objects, parse = [], ParserXDR.parse_R_object
    monkeypatch.setattr(
        ParserXDR, "parse_R_object", lambda *args, **more: objects.append(1) or parse(*args, **more)
    )
    assert read(tmp_path / "a.rds") == expected
    assert 0 < len(objects) < 100
    with pytest.raises(ImpregError, match="it is damaged"):
        read(saved(tmp_path, (tmp_path / "whole.rds").read_bytes()[:9000], "cut.rds"))
