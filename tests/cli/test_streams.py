"""The command behaves when its standard streams are full or closed, or its paths lead nowhere."""

import json
import os
import subprocess
import sys

import pytest

FIT = "fit birthwt.csv 'bwt ~ smoke' --mean smoke=0 --n0 1"


def in_shell(line):
    script = f"'{sys.executable}' -m impreg {line}"
    return subprocess.run(script, shell=True, capture_output=True, text=True)


@pytest.mark.parametrize(
    "line", [FIT, "--version", "verify a.json", "predict a.json birthwt.csv", "fit --help"]
)
def test_a_full_output_is_one_message(command, monkeypatch, line):
    assert command(f"{FIT} --save a.json").status == 0
    with open("/dev/full", "w") as full:  # noqa: PTH123
        monkeypatch.setattr(sys, "stdout", full)
        status, _, err = command(line)
    assert status == 2
    assert err == "impreg: error: Cannot write to standard output: No space left on device.\n"


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_python_adds_nothing_as_it_exits(folder, redirection):
    done = in_shell(f"{FIT} {redirection}")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "tandard output" in done.stderr


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_a_lost_message_spoils_no_result(folder, redirection):
    done = in_shell(f"{FIT} --json --save a.json {redirection}")
    assert (done.returncode, json.loads(done.stdout)["nobs"]) == (0, 189)


def test_a_reader_that_has_left_gets_no_message(command, monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        assert command(FIT)[::2] == (141, "")


@pytest.mark.parametrize(
    "line",
    [
        f"{FIT} --save loop.json",
        f"{FIT} --report loop.json/a.html",
        FIT.replace("birthwt.csv", "loop.json/a.csv"),
        "summary loop.json",
        "verify loop.json",
        "run loop.json",
        "init birthwt.csv -o loop.json/a.toml",
    ],
)
def test_a_loop_of_links_is_one_message(command, folder, line):
    (folder / "loop.json").symlink_to("loop.json")
    status, out, err = command(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "symbolic links" in err
