"""impreg outside the checkout.

The clean installs download impreg's dependencies, so they run only when IMPREG_PYTHONS is set.
It lists further Pythons to try, separated as in PATH.
"""

import os
import sys
import zipfile

import pytest

from tests.support import ROOT, call, clean_install, require_pdf, require_r

OTHER_PYTHONS = [path for path in os.environ.get("IMPREG_PYTHONS", "").split(os.pathsep) if path]
FIT = ["fit", "birthwt.csv", "bwt ~ smoke + lwt", "--mean=smoke=-250:-150", "--sd=smoke=50:150"]
R_SCRIPT = """
library(impreg)
stopifnot(startsWith(find.package("impreg"), Sys.getenv("R_LIBS")))
fit <- impreg(bwt ~ smoke, read.csv("birthwt.csv"), mean = list(smoke = c(-9, 0)), n0 = 5)
stopifnot(!startsWith(reticulate::import("impreg")$`__file__`, Sys.getenv("CHECKOUT")))
write_report(fit, "from-r.pdf")
"""


@pytest.fixture(scope="module")
def wheel(checkout):
    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", checkout.parent, checkout)
    return next(checkout.parent.glob("*.whl"))


def installed(python, requirement, folder):
    call(python, "-m", "venv", folder / "venv")
    call(folder / "venv/bin/pip", "install", "--no-compile", requirement)
    return folder / "venv/bin/impreg"


def test_the_wheel_holds_only_impreg_and_all_of_it(wheel):
    names = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    homes = {"impreg": "impreg", "templates": "impreg/templates", "r_bridge/R": "impreg/r_code"}
    assert names == {
        f"{home}/{path.relative_to(ROOT / folder)}"
        for folder, home in homes.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    }


@clean_install
def test_python_and_r_write_a_pdf_from_a_git_url(checkout, folder):
    require_pdf()
    require_r()
    command = installed(sys.executable, f"git+{checkout.as_uri()}", folder)
    call(command, *FIT, "--report=out.pdf")
    (folder / "library").mkdir()
    call("R", "CMD", "INSTALL", f"--library={folder / 'library'}", checkout / "r_bridge")
    python = str(command.with_name("python"))
    call(
        "Rscript",
        "-e",
        R_SCRIPT,
        R_LIBS=str(folder / "library"),
        RETICULATE_PYTHON=python,
        CHECKOUT=str(ROOT),
    )
    for report in ("out.pdf", "from-r.pdf"):
        assert call(command, "verify", report, "--data=birthwt.csv").endswith("is verified.\n")


@clean_install
@pytest.mark.parametrize("python", [sys.executable, *OTHER_PYTHONS])
def test_the_wheel_works_without_r_and_says_what_is_missing(python, wheel, folder):
    command = installed(python, wheel, folder)
    findings = call(command, "doctor")
    assert "missing  Cross-check with R" in findings
    assert "rpy2" in findings
    has_pango = "ok       PDF reports" in findings
    assert has_pango or (python != sys.executable and "libpango" in findings)
    report = "out.pdf" if has_pango else "out.html"
    assert "below 0" in call(command, *FIT, f"--report={report}")
    assert call(command, "verify", report).endswith("is verified.\n")
