"""Installing the R package by each route, giving it a Python, and the errors on the way.

The tests of install_impreg() download Python and its libraries, so they run only when
IMPREG_PYTHONS is set.
"""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, call, clean_install, require, require_r

FIT = "fit <- impreg::impreg(mpg ~ wt, mtcars, list(wt = c(-6, -2)), 4)"
REFUSAL = f"tryCatch({FIT}, impreg_error = function(error) cat(conditionMessage(error)))"
CHECKOUT = "/path/to/checkout"
INSTALL_SECTION = (ROOT / "docs/r.md").read_text().split("\n## ")[1]
ROUTES = [
    *re.findall(rf"^install.packages.*{CHECKOUT}.*", INSTALL_SECTION, re.MULTILINE),
    *re.findall(rf"^\| `(.*{CHECKOUT}.*)` \|", INSTALL_SECTION, re.MULTILINE),
]


class User:
    """Someone with R, an empty library, and no Python that works."""

    def __init__(self, home):
        require_r()
        self.home, self.library = home, home / "library"
        for folder in ("library", "bin", "repository/src/contrib"):
            (home / folder).mkdir(parents=True)
        for name in ("python", "python3"):
            (home / "bin" / name).symlink_to(shutil.which("false"))
        # An empty local repository keeps R off the network.
        (home / "repository/src/contrib/PACKAGES").touch()
        (home / "profile").write_text(f'options(repos = c(CRAN = "file://{home}/repository"))\n')
        self.variables = {
            "PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "R_LIBS": str(self.library),
            "R_PROFILE_USER": str(home / "profile"),
            "R_USER_CACHE_DIR": str(home / "a cache"),
            "R_COMPILE_PKGS": "0",
            # Unlike pip and curl, micromamba has to be told of a network's own certificates.
            "MAMBA_SSL_VERIFY": os.environ.get("SSL_CERT_FILE"),
            "RETICULATE_PYTHON": None,
            "VIRTUAL_ENV": None,
        }

    def shell(self, line, **variables):
        return call("bash", "-ec", line, cwd=self.home, **(self.variables | variables))

    def r(self, script, **variables):
        (self.home / "script.R").write_text(script)
        return self.shell("Rscript script.R", **variables)


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    someone = User(tmp_path_factory.mktemp("user"))
    someone.shell(f"R CMD INSTALL --no-docs '{ROOT}/r_bridge'")
    return someone


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    call(sys.executable, "-m", "venv", folder)
    return str(folder / "bin/python")


def files_in(folder):
    """A checksum of each file, by its path in the folder. Links are followed."""
    paths = [
        Path(place, name) for place, _, names in os.walk(folder, followlinks=True) for name in names
    ]
    kept = [path for path in paths if path.suffix != ".pyc"]
    return {path.relative_to(folder): hash(path.read_bytes()) for path in kept}


def assert_is_whole(user, checkout):
    installed = user.library / "impreg"
    assert files_in(installed / "python/impreg") == files_in(checkout / "impreg")
    assert (installed / "python/impreg/templates/report.html").is_file()
    assert (installed / "python/pyproject.toml").read_text().startswith("[build-system]")
    assert not any(path.is_symlink() for path in installed.rglob("*"))
    printed = user.r('found <- vignette("impreg"); cat(found$Dir, "doc", found$PDF, sep = "/")')
    assert printed == str(installed / "doc/impreg.html")
    assert "Start with no prior" in Path(printed).read_text()


def test_the_docs_give_five_routes():
    assert len(ROUTES) == 5


@pytest.mark.parametrize("line", ROUTES)
def test_each_route_in_the_docs_brings_the_python_source_and_the_vignette(line, checkout, tmp_path):
    user = User(tmp_path)
    run = user.shell if line.startswith("R CMD") else user.r
    run(line.replace(CHECKOUT, str(checkout)))
    assert_is_whole(user, checkout)


def test_a_checkout_without_links_installs_or_says_how(checkout, tmp_path):
    user = User(tmp_path)
    user.shell(f"git clone --config core.symlinks=false '{checkout}' clone")
    user.shell("R CMD INSTALL --no-docs clone/r_bridge")
    assert_is_whole(user, checkout)
    printed = user.shell("mv clone/r_bridge alone; ! R CMD INSTALL alone 2>&1")
    assert "Install it from a whole checkout" in printed


def test_with_no_python_nothing_is_started_or_installed(user, tmp_path):
    printed = user.r(
        f"{REFUSAL}; stopifnot(!reticulate::py_available())", R_USER_CACHE_DIR=str(tmp_path)
    )
    assert "not set up yet. Run impreg::install_impreg()" in printed
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("setting", ["RETICULATE_PYTHON", "PATH"])
def test_a_python_that_has_impreg_is_used_with_the_r_packages_own_source(user, setting):
    values = {"RETICULATE_PYTHON": sys.executable, "PATH": os.environ["PATH"]}
    printed = user.r(
        f'{FIT}; cat(reticulate::py_config()$prefix, reticulate::import("impreg")$`__file__`)',
        R_USER_CACHE_DIR=str(user.home / "empty"),
        **{"RETICULATE_PYTHON": "", setting: values[setting]},
    )
    assert printed == f"{sys.prefix} {user.library}/impreg/python/impreg/__init__.py"


def test_another_version_on_pythonpath_is_refused(user, tmp_path):
    shutil.copytree(user.library / "impreg/python/impreg", tmp_path / "impreg")
    (tmp_path / "impreg/version.py").write_text('VERSION = "0.0.1"\n')
    printed = user.r(REFUSAL, RETICULATE_PYTHON=sys.executable, PYTHONPATH=str(tmp_path))
    assert f"Python has loaded version 0.0.1 from {tmp_path}" in printed


def test_a_python_that_cannot_start_is_not_sent_to_pip(user):
    printed = user.r(REFUSAL, RETICULATE_PYTHON="/no/python", R_USER_CACHE_DIR="empty")
    assert "Run impreg::install_impreg()" in printed
    assert "remove RETICULATE_PYTHON" in printed
    assert "pip" not in printed


def test_a_library_that_is_missed_late_gets_the_same_advice(user, tmp_path):
    (tmp_path / "matplotlib.py").write_text("raise ImportError('no Matplotlib')")
    printed = user.r(
        f"""{FIT}
        tryCatch(impreg::write_report(fit, "late.html"),
          impreg_error = function(error) cat(conditionMessage(error)))""",
        RETICULATE_PYTHON=sys.executable,
        PYTHONPATH=str(tmp_path),
    )
    assert "RETICULATE_PYTHON names (ImportError: no Matplotlib)" in printed


def test_openssl_is_rs_own_whatever_python_loads(user):
    require(Path("/proc/self/maps").exists(), "/proc")
    printed = user.r(
        f"""
        options(reticulate.python.beforeInitialized = function() {{
          cat(any(grepl("libcrypto", readLines("/proc/self/maps"))))
        }})
        {FIT}""",
        RETICULATE_PYTHON=sys.executable,
    )
    assert printed == "TRUE"


def test_nothing_that_can_clash_with_rs_shared_libraries_is_imported_in_rs_process(user):
    printed = user.r(
        f"""{FIT}
        plot(fit)
        invisible(impreg::load_fit(impreg::write_report(fit, "apart.pdf")))
        cat(reticulate::py_eval("list(__import__('sys').modules)"))""",
        RETICULATE_PYTHON=sys.executable,
    )
    assert "impreg.report.figures.figure_data" in printed.split()
    assert {"matplotlib", "pyexpat", "ssl", "weasyprint"}.isdisjoint(printed.split())


def test_a_failed_download_says_what_to_do_and_leaves_nothing_that_looks_done(user, tmp_path):
    (tmp_path / "micromamba").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "micromamba").chmod(0o755)
    printed = user.r(
        f"""
        tryCatch(impreg::install_impreg(), impreg_error = function(e) cat(conditionMessage(e)))
        {REFUSAL}""",
        RETICULATE_CONDA=str(tmp_path / "micromamba"),
        R_USER_CACHE_DIR=str(tmp_path),
    )
    assert re.search("Pango failed.*install_impreg.. again.*not set up yet", printed, re.DOTALL)


@clean_install
def test_the_pip_command_in_the_error_mends_the_users_own_environment(user, bare_python):
    printed = user.r(REFUSAL, RETICULATE_PYTHON=bare_python)
    command = printed.splitlines()[-1].strip()
    assert command.startswith(f"'{bare_python}' -m pip install")
    assert "impreg" not in command.partition(" install ")[2]
    user.shell(f"{command} --no-compile")
    assert user.r(f"{FIT}; cat(nobs(fit))", RETICULATE_PYTHON=bare_python) == "32"


@clean_install
def test_from_no_python_to_a_pdf_and_through_an_upgrade(tmp_path):
    require(shutil.which("micromamba"), "micromamba")
    user = User(tmp_path)
    user.shell(f"R CMD INSTALL --no-docs '{ROOT}/r_bridge'")
    (tmp_path / "other").mkdir()
    (tmp_path / "other/numpy.py").write_text("raise ImportError('meant for another Python')")
    user.variables["PYTHONPATH"] = str(tmp_path / "other")

    # All in one session, which has loaded R's own Pango and OpenSSL before, and uses them after.
    user.r(
        f"""
        png("before.png"); plot(1); dev.off()
        {REFUSAL}
        impreg::install_impreg()
        path <- Sys.getenv("PATH")
        {FIT}
        impreg::write_report(fit, "report.pdf")
        stopifnot(identical(coef(impreg::load_fit("report.pdf")), coef(fit)))
        stopifnot(identical(path, Sys.getenv("PATH")), grepl("a cache", reticulate::py_exe()))
        png("after.png"); plot(fit); dev.off()
        library(flextable)
        """
    )
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    libraries = tmp_path / "a cache/R/impreg/libraries"
    assert list(libraries.glob("lib/*/site-packages/*impreg*")) == []

    # A later version, which needs one more library.
    project = user.library / "impreg/python/pyproject.toml"
    project.write_text(project.read_text().replace('"tqdm', '"iniconfig", "tqdm'))
    printed = user.r(f'{REFUSAL}; impreg::install_impreg(); {FIT}; reticulate::import("iniconfig")')
    assert "needs newer Python libraries. Run impreg::install_impreg()" in printed

    shutil.rmtree(next(libraries.glob("lib/*/site-packages/msgspec")))
    assert "install_impreg(force = TRUE)" in user.r(REFUSAL)
