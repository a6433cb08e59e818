import shlex
import shutil
from typing import NamedTuple

import pytest

from impreg.cli import main
from tests.support import ROOT


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, holding copies of the worked analyses' data."""
    for data in ROOT.glob("reports/*/*.csv"):
        shutil.copy(data, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def command(folder, capfd):
    """Runs a line of arguments as `impreg` would, in `folder`."""

    def run(line):
        try:
            status = main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capfd.readouterr())

    return run
