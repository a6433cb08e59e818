import io
import json
import subprocess
import sys

import pandas as pd
import pytest

import impreg
from impreg.cli import values
from tests.support import require_r

FORMULA = "bwt ~ smoke + lwt + factor(race)"
MODEL = f'fit birthwt.csv "{FORMULA}"'
FIT = f"{MODEL} --mean smoke=-250:-150 --sd smoke=50:150"
PRIOR = impreg.Prior({"smoke": (-250, -150)}, sd={"smoke": (50, 150)})


def strict(text):
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


def table(rows):
    return pd.DataFrame(rows).set_index("term")


@pytest.fixture
def saved(command):
    assert command(f"{FIT} --save fit.json").status == 0
    return impreg.fit(FORMULA, "birthwt.csv", PRIOR)


@pytest.mark.parametrize(
    ("flags", "prior", "options"),
    [
        ("--mean smoke=-250:-150 --sd smoke=50:150", PRIOR, {}),
        (
            "--mean lwt=-1e-3:5 --n0 2:10 --sigma 700 --weights age",
            impreg.Prior({"lwt": (-1e-3, 5)}, (2, 10)),
            {"sigma": 700, "weights": "age"},
        ),
        (
            "--mean 'factor(race)=-9:0' --n0 3 --precision '2,1;1,2' --inverse-gamma 1 2",
            impreg.Prior({"factor(race)": (-9, 0)}, 3, precision=[[2, 1], [1, 2]]),
            {"sigma": impreg.InverseGamma(1, 2)},
        ),
        (
            "--interval smoke=-300:-100 --interval-level 0.9 --interval-weight 0.2:1",
            impreg.Prior.from_interval({"smoke": (-300, -100)}, level=0.9, weight=(0.2, 1)),
            {},
        ),
    ],
)
def test_json_holds_pythons_numbers(command, flags, prior, options):
    status, out, err = command(f"{MODEL} {flags} --json --level 0.9 --threshold -1e2")
    expected = impreg.fit(FORMULA, "birthwt.csv", prior, **options).summary(0.9, -100)
    assert (status, err) == (0, "")
    pd.testing.assert_frame_equal(table(strict(out)["summary"]), expected, check_exact=True)
    assert impreg.Prior(**strict(out)["prior"]) == prior


def test_questions_to_a_saved_fit(command, saved):
    def asked(line):
        return strict(command(f"{line} --json").out)

    for line, bounds in (
        (
            "probability fit.json smoke --above -400 --below -2e2",
            saved.probability("smoke", -400, -200),
        ),
        ("quantile fit.json smoke=1,lwt=-10 0.9", saved.quantile({"smoke": 1, "lwt": -10}, 0.9)),
    ):
        assert asked(line) == {**bounds._asdict(), "proven": False}
    assert (
        asked("lincom fit.json smoke=1,lwt=-10")["ci_upper"]
        == saved.lincom({"smoke": 1, "lwt": -10}).ci_upper
    )
    assert impreg.Prior(**asked("extreme-prior fit.json smoke ci_upper")) == saved.extreme_prior(
        "smoke", "ci_upper"
    )
    other = saved.with_prior(impreg.Prior({"lwt": 0}, 9)).summary()
    assert list(table(asked("summary fit.json --mean lwt=0 --n0 9")["summary"]).ci_lower) == list(
        other.ci_lower
    )
    assert "-520.7" in command("lincom fit.json smoke").out
    assert "lies above -900" in command("lincom fit.json smoke --threshold smoke=-900").out
    assert "smoke - 10 lwt" in command("summary fit.json --lincom smoke=1,lwt=-10").out
    predicted = pd.read_csv(
        io.StringIO(command("predict fit.json birthwt.csv --interval prediction").out)
    )
    pd.testing.assert_frame_equal(predicted, saved.predict("birthwt.csv", "prediction"))


@pytest.mark.parametrize(
    "line", ["lincom a.json smoke", "probability a.json smoke --below 0", "quantile a.json lwt 0.5"]
)
@pytest.mark.parametrize(("sigma", "proven"), [("default", False), ("700", True)])
def test_a_single_answer_says_whether_it_is_proven(command, line, sigma, proven):
    command(f"{FIT} --sigma {sigma} --save a.json")
    assert strict(command(f"{line} --json").out)["proven"] is proven
    assert ("The bounds are proven" if proven else "are not proven") in command(line).out


def test_from_estimates(command, folder):
    flags = "--nobs 50 --mean a=1 --sd a=1 --json"
    (folder / "both.csv").write_text("term,estimate,b,a\na,3,0.5,1\nb,1,2,0.5\n")
    (folder / "one.csv").write_text("term,estimate,se\na,3,1\n")
    (folder / "two.csv").write_text("term,estimate,se\na,3,1\nb,1,1\n")
    for name, means in (("both", [2, 0.5]), ("one", [2])):
        rows = strict(command(f"from-estimates {name}.csv {flags}").out)["summary"]
        assert [row["mean_upper"] for row in rows] == pytest.approx(means)
    assert "correlated" in command(f"from-estimates two.csv {flags}").err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{MODEL} --mean smok=1 --n0 1", 'Did you mean "smoke"?'),
        (f"{MODEL} --mean smoke=2:1 --n0 1", "reversed"),
        (f"{MODEL} --mean smoke=1,2 --n0 1", "LOWER:UPPER"),
        (f"{MODEL} --mean smoke --n0 1", "NAME=NUMBER"),
        (f"{MODEL} --mean smoke=1 --n0 -1:5", "n0 must not be negative"),
        (f"{MODEL} --mean smoke=1 --mean smoke=2 --n0 1", '"smoke" twice'),
        (f"{MODEL} --interval smoke=1:2 --n0 1", 'cannot also have "n0"'),
        (f"{MODEL} --sd smoke=1", "needs a mean"),
        (f"{FIT} --threshold 1 --threshold smoke=2", "--threshold"),
        (f"{FIT} --lincom nope=1", '"nope"'),
        (f"{FIT} --report birthwt.csv", "must end in .pdf or .html"),
        (f"{FIT} --report no/where.html", "no folder"),
        (f"{FIT} --bogus", "--bogus"),
        (FIT.replace("birthwt.csv", "absent.csv"), "absent.csv"),
    ],
)
def test_bad_input_is_one_message_and_touches_nothing(command, folder, line, message):
    (folder / "out.html").write_text("earlier")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    status, out, err = command(f"{line} --report out.html --save out.json")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_saved_fit_is_an_input_too(command, saved):
    assert "over the input" in command("summary fit.json --mean lwt=0 --n0 9 --save fit.json").err


def test_warnings_go_to_standard_error(command):
    status, out, err = command(
        "fit birthwt.csv 'bwt ~ smoke + lwt + I(-lwt)' --mean smoke=0 --n0 1 --json"
    )
    assert (status, strict(out)["summary"][-1]["ls"]) == (0, None)
    assert err.startswith("impreg: warning: Collinear")


def test_a_failed_cross_check_exits_1(command, monkeypatch):
    require_r()
    assert strict(command(f"{FIT} --cross-check --json").out)["cross_check"]["passed"]
    honest = impreg.r.cross_check
    other_rows = pd.read_csv("birthwt.csv").eval("bwt = bwt + lwt / 1000")
    monkeypatch.setattr(impreg.r, "cross_check", lambda fit, _: honest(fit, other_rows))
    status, out, _ = command(f"{FIT} --cross-check")
    assert status == 1
    assert "FAILED" in out


def test_help_version_and_doctor(command):
    assert command("--version").out == f"impreg {impreg.__version__}\n"
    for line in ("--help", "fit --help", ""):
        assert "impreg fit birthwt.csv" in command(line).out
    assert command("doctor").out.startswith("ok       Fitting")


def test_importing_loads_nothing_optional():
    script = "import sys, impreg.cli; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "impreg" in loaded
    assert not {"rpy2", "weasyprint", "matplotlib", "dask", "pandas"} & set(loaded)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ns(x, df = 3)1", "ns(x, df = 3)1"),
        ("I(x == 1)TRUE=2,wt:hp=-1e-2", {"I(x == 1)TRUE": 2, "wt:hp": -0.01}),
        ("bs(x, df = 4, degree = 2)1=1, b=.5", {"bs(x, df = 4, degree = 2)1": 1, "b": 0.5}),
    ],
)
def test_names_may_hold_commas_and_equals_signs(text, expected):
    assert values.quantity(text) == expected


def test_a_report_lends_its_questions_to_summary(command):
    command(f"{FIT} --threshold smoke=-150 --level 0.9 --lincom smoke=2 --report a.html")
    lent, changed = (
        strict(command(f"summary a.html --json {more}").out) for more in ("", "--threshold 0")
    )
    assert (lent["level"], lent["threshold"], len(lent["lincoms"])) == (0.9, {"smoke": -150}, 1)
    assert (changed["level"], changed["threshold"]) == (0.9, 0)


def test_reading_options_are_flags_and_keys_and_are_saved_and_reported(command, folder):
    rows = "Größe,x\ncm,kg\n1,1\n3,2\n2,3\n5,4\n"
    (folder / "d.csv").write_bytes(rows.encode("cp1252"))
    (folder / "a.toml").write_text(
        'data = "d.csv"\nformula = "Größe ~ x"\noutputs = ["key.html"]\n'
        "[prior]\nmean = { x = 0 }\nn0 = 1\n[reading]\nsubheader = 1\n",
        encoding="utf-8",
    )
    command("run a.toml")
    command("fit d.csv 'Größe ~ x' --mean x=0 --n0 1 --subheader 1 --report flag.html")
    for name in ("key.html", "flag.html"):
        page = (folder / name).read_text(encoding="utf-8")
        assert "d.csv, read as cp1252" in page
        assert "subheader = 1" in page
        assert command(f"verify {name}").status == 0
