import importlib.util
import os
import shutil
import subprocess

import pytest

from tests.support import ROOT, require, run_r


@pytest.fixture(scope="session")
def r():
    """Evaluates R code in the embedded R."""
    require(shutil.which("R") and importlib.util.find_spec("rpy2"), "R with rpy2")
    from rpy2 import rinterface

    rinterface.initr()
    return lambda code, home=None: rinterface.evalr(code, envir=home)


@pytest.fixture(scope="session")
def in_r(tmp_path_factory):
    """Runs a script in a new R process, whose library holds this checkout's package."""
    require(shutil.which("R"), "R")
    library = tmp_path_factory.mktemp("library")
    command = ["R", "CMD", "INSTALL", "--no-docs", f"--library={library}", ROOT / "r_bridge"]
    subprocess.run(command, check=True, capture_output=True)

    def run(script, *args, **variables):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("R_LIBS", str(library), prepend=os.pathsep)
            # A Python that install_impreg() made for this user is not the tests'.
            patch.setenv("R_USER_CACHE_DIR", str(library / "cache"))
            for name, value in variables.items():
                patch.setenv(name, value) if value else patch.delenv(name, raising=False)
            return run_r(script, *args)

    return run
