"""Prints the tables of docs/performance.md. Name some parts to run only those."""

import logging
import os
import sys
import warnings

from benchmarks import against_r, in_python, processes
from benchmarks.results import HEADER

RACES = {"python": in_python.results, "r": against_r.results, "process": processes.results}


def main(parts: list[str]) -> None:
    if unknown := set(parts) - {*RACES, "scale"}:
        sys.exit(f"No part {', '.join(unknown)}. The parts are {', '.join(RACES)} and scale.")
    logging.disable(logging.INFO)  # a peer turns it on for every library
    warnings.simplefilter("ignore")  # some tables are collinear, or have gaps, on purpose
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}\n\n{HEADER}", flush=True)
    for part, results in RACES.items():
        for result in results() if part in parts else ():
            print(result.row(), flush=True)
    if "scale" in parts:
        print("", *processes.scale(), sep="\n")


main(sys.argv[1:] or [*RACES, "scale"])
