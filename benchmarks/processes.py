"""Whole processes: the times of the command line and a new R session, and memory as files grow."""

import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import csv, parquet

import impreg
from benchmarks.data import MILLION, formula, numeric_table
from benchmarks.results import FASTEST, Contender, Result, race, rerun

BIRTHS = Path(__file__).parent.parent / "reports/birthweight"
PRIOR = ("--mean", "x1=-2:-1", "--n0", "10:100")
BY_SD = ("--mean", "x1=-2:-1", "--sd", "x1=0.1:0.3", "--mean", "x2=-1:0", "--sd", "x2=0.2:0.6")
SCRIPT = """
import sys, pandas, statsmodels.api as sm
table = pandas.read_csv(sys.argv[1])
result = sm.OLS(table.pop("y"), sm.add_constant(table)).fit()
print(result.conf_int().mean(axis=1).tolist())
"""
LIBRARIES = "import scipy.linalg, scipy.special, pandas, pyarrow, matplotlib.figure, weasyprint"
R_START = 'reticulate::import("numpy")'
R_FIT = """
print(impreg::impreg(bwt ~ smoke + lwt + factor(race), read.csv(commandArgs(TRUE)),
  mean = list(smoke = c(-250, -150)), sd = list(smoke = c(50, 150))))
"""


def _silently(*command: str | Path) -> Contender:
    def run() -> None:
        subprocess.run(command, check=True, capture_output=True)

    return run


def _output(*command: str | Path) -> Any:
    return json.loads(subprocess.check_output(command))


def results() -> Iterator[Result]:
    # An install compiles a package, as it has the peers. A checkout may never have been compiled.
    compileall.compile_dir(Path(impreg.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rows.csv"
        for work, table, targets in (
            ("10⁶ × 20", numeric_table(MILLION, 20), {FASTEST: 2}),
            ("32 × 3", numeric_table(32, 3), {}),
        ):
            csv.write_csv(pa.Table.from_pandas(table), path)
            command = ("impreg", "fit", str(path), formula(table), "--json")
            result = race(
                f"command line, a CSV of {work}",
                lambda: [row["ls"] for row in _output(*command, *PRIOR)["summary"]],  # noqa: B023
                {"pandas and statsmodels": lambda: _output(sys.executable, "-c", SCRIPT, path)},
                targets,
            )
            yield result
            yield rerun(result, "sd on 2", _silently(*command, *BY_SD))
        analysis = shutil.copytree(BIRTHS, Path(folder) / "births") / "analysis.toml"
        peers = {"importing its libraries": _silently(sys.executable, "-c", LIBRARIES)}
        ours = _silently("impreg", "run", analysis)
        yield race("impreg run, birth weight", ours, peers, {FASTEST: 0.67})
    yield race(
        "a new R process, to its first printed fit",
        _silently("Rscript", "-e", R_FIT, BIRTHS / "birthwt.csv"),
        {"reticulate and NumPy": _silently("Rscript", "-e", R_START)},
        {FASTEST: 0.77},
    )
    peers = {"import statsmodels.api": _silently(sys.executable, "-c", "import statsmodels.api")}
    yield race("import impreg", _silently(sys.executable, "-c", "import impreg"), peers)


def scale() -> Iterator[str]:
    """Rows of a table of its own: each file is fitted once, in a new process."""
    yield "| file, 10 regressors | 10⁶ rows | 10⁷ rows | time ratio | memory ratio (target 1.5) |"
    yield "|---|---|---|---|---|"
    table = pa.Table.from_pandas(numeric_table(MILLION, 10))
    for suffix, writer in (("csv", csv.CSVWriter), ("parquet", parquet.ParquetWriter)):
        with tempfile.TemporaryDirectory() as folder:
            path, measured = Path(folder) / f"rows.{suffix}", []
            for copies in (1, 10):
                with writer(path, table.schema) as file:
                    for _ in range(copies):
                        file.write_table(table)
                measured.append(_seconds_and_megabytes("impreg", "fit", str(path), "y ~ .", *PRIOR))
        small, large = measured
        cells = " | ".join(f"{seconds:.1f} s, {size:.0f} MB" for seconds, size in measured)
        yield f"| {suffix} | {cells} | {large[0] / small[0]:.1f} | {large[1] / small[1]:.2f} |"


def _seconds_and_megabytes(*command: str) -> tuple[float, float]:
    # Through a small parent, since a child's peak starts from its parent's size.
    watcher = (
        "import resource as r, subprocess as s, sys; s.check_output(sys.argv[1:]); "
        "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    )
    start = time.perf_counter()
    peak = _output(sys.executable, "-c", watcher, *command)
    return time.perf_counter() - start, peak / (
        1e6 if os.uname().sysname == "Darwin" else 1e6 / 1024
    )
