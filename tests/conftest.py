import shlex
import shutil
from typing import NamedTuple

import pytest

from impreg.cli import main
from tests.support import ROOT, call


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


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """The checkout's files as they are now, in a repository of their own."""
    copy = tmp_path_factory.mktemp("source") / "impreg"
    made = shutil.ignore_patterns(".env", ".git", ".*_cache", ".hypothesis", "__pycache__")
    shutil.copytree(ROOT, copy, symlinks=True, ignore=made)
    git = "git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@impreg.example"
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
        call(*git, *step)
    call(*git, "clean", "-dfX")
    return copy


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
