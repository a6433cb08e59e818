"""impreg in R against R's own peers, and impreg in Python against those same times."""

import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import impreg
from benchmarks import panels
from benchmarks.data import MILLION, formula, numeric_table, regressors
from benchmarks.results import FASTEST, Result, quick_race, quick_time

HERE = Path(__file__).parent
TARGETS: dict[str, dict[tuple[str, ...], float]] = {
    "R, 10⁶ × 20": {FASTEST: 2},
    "R, predict 10⁶ × 20": {FASTEST: 2},
    "R, 10⁶ × (10 + 50 levels)": {("speedlm",): 3, ("feols absorbing",): 1},
    "R, 32 × 3": {("lm",): 0.1},
    "R, 5,000 × 500, all bounded": {FASTEST: 1},
}


def results() -> Iterator[Result]:
    times: dict[str, dict[str, float]] = defaultdict(dict)
    for line in subprocess.check_output(["Rscript", HERE / "in_r.R"], text=True).splitlines():
        work, contender, seconds = line.split("\t")
        times[work][contender] = float(seconds)
    for work, peers in times.items():
        if work.startswith("panel"):  # raced below, beside pyfixest
            continue
        ours, by_sd = peers.pop("impreg"), peers.pop("impreg by sd", None)
        yield Result(work, ours, peers, TARGETS.get(work, {}))
        if by_sd is not None:
            yield Result(f"{work}, sd on 2", by_sd, peers, TARGETS.get(work, {}))
    yield from _from_python(times)
    yield from panels.results(times)
    yield _through_rpy2()


def _from_python(times: dict[str, dict[str, float]]) -> Iterator[Result]:
    wide = numeric_table(5000, 500)
    prior = impreg.Prior(dict.fromkeys(regressors(wide), (-1, 1)), (10, 100))
    seconds, _ = quick_time(lambda: impreg.fit(formula(wide), wide, prior).summary())
    peers = times["R, 5,000 × 500, all bounded"]
    yield Result("Python, 5,000 × 500, all bounded", seconds, peers, {FASTEST: 1})

    tall, mean = numeric_table(MILLION, 20), {"x1": (-2, -1), "x2": (-1, 0)}
    for stated, prior in (
        ("", impreg.Prior(mean, (10, 100))),
        (", sd on 2", impreg.Prior(mean, sd={"x1": (0.1, 0.3), "x2": (0.2, 0.6)})),
    ):
        fit = impreg.fit(formula(tall), tall, prior)
        seconds, _ = quick_time(lambda: fit.predict(tall, "prediction"))  # noqa: B023
        yield Result(
            f"Python, predict 10⁶ × 20{stated}", seconds, times["R, predict 10⁶ × 20"], {FASTEST: 2}
        )


def _through_rpy2() -> Result:
    from rpy2.robjects import r

    r("rows <- data.frame(matrix(rnorm(21e6), 1e6))")
    model, prior = r("lm(X21 ~ ., rows)"), impreg.Prior({"X1": (0, 1)}, (10, 100))
    return quick_race(
        "rpy2, an lm of 10⁶ × 20, cross-checked",
        lambda: impreg.r.fit(model, prior).summary().ls,
        {"that lm": lambda: list(r("coef(lm(X21 ~ ., rows))"))},
    )
