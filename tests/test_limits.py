"""Input past a limit is refused before memory is spent on it."""

import subprocess
import sys

import pytest

SCRIPT = """
import resource, numpy as np, impreg
rows = np.arange(200_000)
table = dict(y=np.sin(rows), x=np.cos(rows), id=rows, a=rows % 70, b=rows % 71, c=rows % 97)
table |= {{f"v{{j}}": table["x"] for j in range(40)}}
prior = impreg.Prior({{"x": 0}}, 1)
fit = impreg.fit("y ~ x + factor(a)", table, prior)
used = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_DATA, (used + 300_000_000,) * 2)
for call in {calls!r}:
    try:
        eval(call)
        print("accepted")
    except impreg.ImpregError as error:
        print("refused", repr(str(error)))
"""
FORMULAS = {
    '"y ~ x + factor(id)"': "5,000",
    '"y ~ x + factor(a) * factor(b) * factor(c)"': "5,000",
    '"y ~ (.)^20"': "10,000",
    '"y ~ " + "x + " * 60_000 + "x"': "200,000",
    '"y ~ " + "(" * 9000 + "x" + ")" * 9000': "50",
    '"y ~ x + poly(a, 1e9)"': "25",
    '"y ~ x + ns(a, df = 1e9)"': "20",
    '"y ~ x + bs(a, degree = 1e9)"': "10",
    '"y ~ x + ordered(c)"': "95",
}
CALLS = {
    **{f"impreg.fit({formula}, table, prior)": limit for formula, limit in FORMULAS.items()},
    "impreg.fit_matrix(np.broadcast_to(2.0, (9000, 9000)), np.ones(9000), prior)": "5,000",
    "fit.write_report('a.html', notes='a' * 10**6)": "100,000",
    "fit.write_report('a.html', scenarios=dict.fromkeys(map(str, range(999)), prior))": "200",
    "impreg.fit('y ~ factor(a) + factor(b)', table, impreg.Prior({'.': 0}, sd={'.': (1, 2)}))": (
        "100 sd ranges"
    ),
    "impreg.fit('y ~ x + factor(id %% 400)', table, "
    "impreg.Prior({'.': 0}, sd={'x': (1, 2), '.': 1}))": "300 coefficients",
    "fit.lincom('x + ' * 60_000 + 'x')": "200,000",
    "fit.lincom('(' * 9000 + 'x' + ')' * 9000)": "50",
    "impreg.load('huge.json')": "1,000 MB",
}


def test_refusals_under_a_memory_cap(folder):
    if sys.platform != "linux":
        pytest.skip("the cap is set through Linux's /proc")
    with (folder / "huge.json").open("wb") as sparse:
        sparse.truncate(2 * 10**9)
    script = SCRIPT.format(calls=list(CALLS))
    answers = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    for answer, (call, limit) in zip(answers, CALLS.items(), strict=True):
        assert answer.startswith("refused"), call
        assert limit in answer
