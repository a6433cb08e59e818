"""What many tests share."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from impreg import ImpregError
from impreg.report.writers import pdf

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"

clean_install = pytest.mark.skipif(
    "IMPREG_PYTHONS" not in os.environ, reason="IMPREG_PYTHONS is not set"
)


def call(*command, cwd=None, **variables):
    """What a command prints, with the checkout off Python's path. None unsets a variable."""
    wanted = {**os.environ, "PYTHONPATH": None, **variables}
    env = {name: value for name, value in wanted.items() if value is not None}
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=env)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def require(available, what):
    """Skip a test that needs something this machine lacks; in CI, fail it."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing")


def require_r():
    require(shutil.which("Rscript"), "R")


def run_r(script, *args):
    """What an R script prints. Arguments reach it through `commandArgs(TRUE)`."""
    require_r()
    command = ["Rscript", "--vanilla", "-", *map(str, args)]
    done = subprocess.run(command, input=script, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def require_pdf():
    try:
        pdf.check_engine()
    except ImpregError:
        require(False, "The PDF engine")
