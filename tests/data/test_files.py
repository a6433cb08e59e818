import gzip
import hashlib
import io
import os
import sys

import msgspec
import pytest

from impreg.data import ReadOptions, file_table, open_table
from impreg.errors import ImpregError
from tests.data.helpers import chunks_of, read, saved


def test_the_record_names_the_file_and_its_checksum(tmp_path):
    options = ReadOptions(missing="?")
    record = open_table(saved(tmp_path, "y\n1\n"), options).record()
    assert (record.name, record.options) == ("data.csv", options)
    assert record.sha256 == hashlib.sha256(b"y\n1\n").hexdigest()
    assert msgspec.json.decode(msgspec.json.encode(record), type=type(record)) == record


def test_a_file_that_changes_meanwhile_is_refused(tmp_path):
    table = open_table(saved(tmp_path, "y\n1\n"))
    saved(tmp_path, "y\n1\n2\n")
    with pytest.raises(ImpregError, match="changed while"):
        chunks_of(table)


@pytest.mark.parametrize(
    "suffix", ["xlsx", "parquet", "rds", "dta", "sav", "por", "xpt", "sas7bdat", "rda", "csv.gz"]
)
@pytest.mark.filterwarnings("ignore:.*file type")
def test_damaged_files(tmp_path, suffix):
    with pytest.raises(ImpregError, match=f'a.{suffix}": it is (encrypted, )?damaged'):
        read(saved(tmp_path, gzip.compress(b"y\n1\n" * 99)[:-12], f"a.{suffix}"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.sav", b"\x1c" + bytes(7) + b"ENCRYPTEDSAV\x15" + bytes(500), "has a password"),
        ("a.parquet", b"PARE" + bytes(50) + b"\x08\0\0\0PARE", "has a password"),
        ("a.rds", b"Salted__" + bytes(50), "has a password"),
        ("a.dta", b"version https://git-lfs.example/spec/v1\nsize 5\n", "Git LFS pointer"),
        ("a.xpt", b"**COMPRESSED** " * 20, "PROC CPORT"),
        ("password.sav", b"nonsense", "damaged"),
    ],
)
def test_only_a_damaged_file_is_called_damaged(tmp_path, name, content, cause):
    with pytest.raises(ImpregError, match=cause):
        read(saved(tmp_path, content, name))


def test_what_is_not_a_data_file(tmp_path):
    os.mkfifo(tmp_path / "pipe.csv")
    for path, message in [
        (tmp_path / "none.csv", "No such file"),
        (tmp_path / "pipe.csv", "not an ordinary file"),
        (saved(tmp_path, "{}", "a.json"), "extension"),
        (tmp_path, r"no \.parquet files"),
        (f"file://{tmp_path}/a.csv", "local file"),
    ]:
        with pytest.raises(ImpregError, match=message):
            open_table(path)
    with pytest.raises(ImpregError, match='"sheet" does not apply'):
        read(saved(tmp_path, "y\n1\n"), sheet=1)


@pytest.mark.parametrize(
    "options",
    [
        {"sheet": 0},
        {"sheet": True},
        {"encoding": "klingon"},
        {"encoding": "hex"},
        {"missing": [None]},
        {"separator": ",,"},
        {"decimal": ";"},
        {"date_order": "ydm"},
        {"header": "1"},
        {"footer": -1},
    ],
)
def test_options_check_themselves(options):
    with pytest.raises(ImpregError, match=f"{next(iter(options))} must be"):
        ReadOptions(**options)


@pytest.mark.parametrize(
    ("asked", "terminal", "delay", "shown"),
    [
        (True, True, 0, True),
        (False, True, 0, False),
        (True, False, 0, False),
        (True, True, 60, False),
    ],
)
def test_progress_shows_for_long_reads_on_a_terminal(
    tmp_path, monkeypatch, asked, terminal, delay, shown
):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(file_table, "PROGRESS_DELAY", delay)
    chunks_of(open_table(saved(tmp_path, "y\n1\n"), progress=asked))
    assert ("Reading data.csv" in stream.getvalue()) == shown


def test_a_sas_data_set_that_cannot_be_opened_may_have_a_password(tmp_path):
    with pytest.raises(ImpregError, match="save a copy without a password"):
        read(saved(tmp_path, bytes(range(256)) * 64, "a.sas7bdat"))
