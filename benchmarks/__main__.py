"""Prints the tables of docs/performance.md. Name some parts to run only those."""

import logging
import os
import sys
import warnings

from threadpoolctl import threadpool_info

from benchmarks import (
    against_r,
    against_stan,
    agreement,
    grid,
    hard_cases,
    in_python,
    processes,
    reports,
    search,
)
from benchmarks.results import HEADER

RACES = {
    "python": in_python.results,
    "hard": hard_cases.results,
    "r": against_r.results,
    "priors": against_stan.results,
    "process": processes.results,
}
PARTS = [*RACES, "grid", "reports", "scale", "agreement", "search"]


def machine() -> str:
    """Name the BLAS kernels too, since OPENBLAS_CORETYPE can force a slower one."""
    kernels = {
        f"OpenBLAS {library['version']} ({library['architecture']} kernel)"
        for library in threadpool_info()
        if library["internal_api"] == "openblas"
    }
    facts = [f"{os.cpu_count()} cores", f"Python {sys.version.split()[0]}", *sorted(kernels)]
    if forced := os.environ.get("OPENBLAS_CORETYPE"):
        facts.append(f"OPENBLAS_CORETYPE={forced}")
    return ", ".join(facts)


def main(parts: list[str]) -> None:
    if unknown := set(parts) - set(PARTS):
        sys.exit(f"No part {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
    logging.disable(logging.INFO)  # a peer turns it on for every library
    warnings.simplefilter("ignore")  # some tables are collinear, or have gaps, on purpose
    print(machine(), flush=True)
    races = [results for part, results in RACES.items() if part in parts]
    if races:
        print(f"\n{HEADER}", flush=True)
    for results in races:
        for result in results():
            print(result.row(), flush=True)
    if "grid" in parts:
        print("", *grid.report(), sep="\n")
    if "reports" in parts:
        print("", *reports.report(), sep="\n")
    if "scale" in parts:
        print("", *processes.scale(), sep="\n")
    if "agreement" in parts:
        print()
        agreement.check()
    if "search" in parts:
        print("", *search.report(), sep="\n")


main(sys.argv[1:] or PARTS)
