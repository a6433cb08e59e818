"""R's own checks of the package, which run its testthat tests and examples; and its vignette."""

import os
import re
import shutil
import subprocess

from impreg.version import VERSION
from tests.support import ROOT, require


def test_r_cmd_check_finds_no_error_or_warning(tmp_path):
    require(shutil.which("R") and shutil.which("pandoc"), "R with pandoc")
    # An empty local repository keeps the check off the network.
    (tmp_path / "src/contrib").mkdir(parents=True)
    (tmp_path / "src/contrib/PACKAGES").touch()
    (tmp_path / "profile").write_text('options(repos = c(CRAN = Sys.getenv("LOCAL_REPOSITORY")))\n')
    variables = os.environ | {
        "LOCAL_REPOSITORY": tmp_path.as_uri(),
        "R_PROFILE_USER": str(tmp_path / "profile"),
        "_R_CHECK_SYSTEM_CLOCK_": "false",
        "_R_CHECK_TESTS_NLINES_": "0",
    }

    def r_cmd(*arguments):
        command = ["R", "CMD", *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    r_cmd("build", ROOT / "r_bridge")
    log = r_cmd("check", "--no-manual", "--no-vignettes", f"impreg_{VERSION}.tar.gz")
    assert "WARNING" not in log, log
    assert (tmp_path / "impreg.Rcheck/impreg/doc/impreg.html").exists()
    assert (
        "FAIL 0 | WARN 0 | SKIP 0" in (tmp_path / "impreg.Rcheck/tests/testthat.Rout").read_text()
    )


def test_the_built_vignette_is_up_to_date(in_r, tmp_path):
    """It is kept built, since a user installs the R package before there is a Python to run it."""
    require(shutil.which("pandoc"), "pandoc")
    shutil.copy(ROOT / "r_bridge/vignettes/impreg.Rmd", tmp_path)
    in_r('setwd(commandArgs(TRUE)); tools::buildVignette("impreg.Rmd", quiet = TRUE)', tmp_path)
    for name in ("impreg.html", "impreg.R"):
        kept = ROOT / "r_bridge/inst/doc" / name
        if os.environ.get("IMPREG_REWRITE_SNAPSHOTS"):
            shutil.copy(tmp_path / name, kept)
        assert without_pictures(kept) == without_pictures(tmp_path / name), (
            "Run this test with IMPREG_REWRITE_SNAPSHOTS=1."
        )


def without_pictures(path):
    """Their bytes depend on the machine's fonts."""
    return re.sub('"data:image/[^"]*"', "", path.read_text()).split()
