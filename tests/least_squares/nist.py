"""NIST's certified regressions (StRD). IMPREG_NIST names the folder that holds the files."""

import os
import re
from pathlib import Path

import numpy as np
import pytest

DEGREES = {"Norris": 1, "Pontius": 2, "Filip": 10, **{f"Wampler{n}": 5 for n in range(1, 6)}}
SETS = [*DEGREES, "NoInt1", "NoInt2", "Longley"]


def read(name):
    """The design, the response, and the certified estimates, standard errors and σ."""
    if not os.environ.get("IMPREG_NIST"):
        pytest.skip("IMPREG_NIST does not name a folder of NIST's files")
    lines = (Path(os.environ["IMPREG_NIST"]) / f"{name}.dat").read_text().splitlines()
    certified = np.array(
        [line.split()[1:] for line in lines if re.match(r"\s+B\d+\s", line)], float
    )
    sigma = float(re.search(r"Standard Deviation +([\d.E+-]+)", "\n".join(lines[30:])).group(1))
    data = np.loadtxt(lines[60:])
    z, x = data[:, 0], data[:, 1:]
    if name in DEGREES:
        x = x ** np.arange(DEGREES[name] + 1)
    elif name == "Longley":
        x = np.column_stack([np.ones(len(z)), x])
    return x, z, *certified.T, sigma
