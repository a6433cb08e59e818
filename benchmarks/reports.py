"""How long a PDF takes for a large model, beside that of the birth weights."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pypdf

import impreg
from benchmarks.results import median_time

_BIRTHS = Path(__file__).parents[1] / "reports/birthweight/birthwt.csv"
_MOST_TIMES = 2


def report() -> Iterator[str]:
    yield "| PDF report | time | pages | over the birth weights' | target |"
    yield "|---|---|---|---|---|"
    usual = None
    for work, fit in _fits().items():
        seconds, pages = _timed(fit)
        ratio = seconds / (usual or seconds)
        verdict = f"{_MOST_TIMES}×: {'met' if ratio <= _MOST_TIMES else '**missed**'}"
        yield f"| {work} | {seconds:.2f} s | {pages} | {ratio:.1f}× | {verdict if usual else ''} |"
        usual = usual or seconds


def _fits() -> dict[str, impreg.Fit]:
    smoking = impreg.Prior({"smoke": (-250, -150)}, sd={"smoke": (50, 150)})
    by_n0 = impreg.Prior({".": (-0.05, 0.05)}, n0=(5, 50))
    by_sd = impreg.Prior({".": 0}, sd={".": (0.05, 0.15)})
    on_one = impreg.Prior({"x1": (0, 0.2)}, sd={"x1": (0.05, 0.15)})
    return {
        "the birth weights": impreg.fit("bwt ~ smoke + lwt + factor(race)", _BIRTHS, smoking),
        "41 priors by `n0`": _simulated(300, 41, by_n0),
        "41 priors, each with a range of sds": _simulated(300, 41, by_sd),
        "200 columns, one with a prior": _simulated(1000, 200, on_one),
        "200 columns, no prior": _simulated(1000, 200, None),
    }


def _simulated(rows: int, columns: int, prior: impreg.Prior | None) -> impreg.Fit:
    rng = np.random.default_rng(1)
    values = rng.normal(size=(rows, columns))
    response = values @ rng.normal(scale=0.1, size=columns) + rng.normal(size=rows)
    data = {f"x{number}": column for number, column in enumerate(values.T, start=1)}
    return impreg.fit("y ~ .", {"y": response, **data}, prior)


def _timed(fit: impreg.Fit) -> tuple[float, int]:
    """Give each report a new fit, so that it can reuse nothing that the last one worked out."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.pdf")
        seconds, _ = median_time(lambda: fit.with_prior(fit.prior).write_report(path))
        return seconds, len(pypdf.PdfReader(path).pages)
