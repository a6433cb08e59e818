"""Priors by sd on the command line. The expected values come from brute force over each set."""

import json
import math

import pytest

import impreg
from tests.support import run_r

BIRTHS = 'fit birthwt.csv "bwt ~ smoke + lwt + ht + factor(race)"'
CARS = "fit cars.csv 'mpg ~ wt + disp' --mean .=0 --sd wt=0.5:1.5 --sd disp=0.005:0.015"
ESTIMATE = "from-estimates one.csv --nobs 13 --df 11 --mean x=0 --sd x=0.02"


@pytest.fixture
def asked(command):
    def ask(line):
        status, out, err = command(f"{line} --json")
        assert (status, "warning" in err) == (0, False), err
        return json.loads(out, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))

    return ask


def interval(results, term):
    [row] = [row for row in results["summary"] if row["term"] == term]
    return row["ci_lower"], row["ci_upper"]


def test_known_results(asked, folder):
    run_r(
        """
        write.csv(mtcars, "cars.csv", row.names = FALSE)
        write.csv(with(sleep, data.frame(d = extra[11:20] - extra[1:10])), "sleep.csv")
        write.csv(within(MASS::anorexia, Treat <- sub("Cont", "A", Treat)), "arms.csv")
        """
    )
    (folder / "one.csv").write_text("term,estimate,se\nx,0.101,0.026\n")
    sleep = "fit sleep.csv 'd ~ 1' --mean '(Intercept)=0' --sd '(Intercept)=0.35'"
    arms = "fit arms.csv 'Postwt ~ Prewt + Treat' --mean Treat=0 --sd Treat=2"
    for line, term, expected in [
        (CARS, "wt", (-5.23450, 0.23727)),
        (f"{CARS} --sigma residuals", "wt", (-5.29630, 0.17886)),
        (f"{CARS} --sigma residuals --vary together --save old.json", "wt", (-4.38286, -0.72259)),
        ("summary old.json", "wt", (-4.38286, -0.72259)),
        ("summary old.json --vary separately", "wt", (-5.29630, 0.17886)),
        ("summary old.json --vary separately --sigma default", "wt", (-5.23450, 0.23727)),
        ("summary old.json --vary separately --inverse-gamma 0 0", "wt", (-5.23450, 0.23727)),
        (sleep, "(Intercept)", (-0.18643, 1.12978)),
        (arms, "TreatFT", (0.50815, 6.42611)),
    ]:
        assert interval(asked(line), term) == pytest.approx(expected, abs=2e-5), line
    assert interval(asked(ESTIMATE), "x") == pytest.approx((-0.0121, 0.0633), abs=6e-5)
    [plugged] = asked(f"{ESTIMATE} --sigma residuals")["summary"]
    assert plugged["mean_lower"] == pytest.approx(0.101 * 0.02**2 / (0.02**2 + 0.026**2))


@pytest.mark.parametrize(
    ("flags", "prior"),
    [
        (
            "--mean '-ht + smoke=-5:5' --sd -ht+smoke=2:inf",
            impreg.Prior({"-ht + smoke": (-5, 5)}, sd={"-ht+smoke": (2, math.inf)}),
        ),
        (
            "--interval smoke=-300:-100 --interval-weight 0:1",
            impreg.Prior.from_interval({"smoke": (-300, -100)}, weight=(0, 1)),
        ),
        (
            "--interval smoke=1:2 --interval ht=1:3 --interval-ratio "
            "--interval-weight ht=0:1 --interval-weight smoke=0.5",
            impreg.Prior.from_interval(
                {"smoke": (1, 2), "ht": (1, 3)}, weight={"ht": (0, 1), "smoke": 0.5}, ratio=True
            ),
        ),
    ],
)
def test_flags_state_pythons_prior(asked, flags, prior):
    asked(f"{BIRTHS} {flags} --save fit.json")
    assert impreg.load("fit.json").prior == prior


def test_a_combination_may_hold_colons_commas_and_equals_signs(asked):
    key = "smoke:lwt - I(race == 2)TRUE + poly(age, 2)1"
    formula = "bwt ~ smoke * lwt + I(race == 2) + poly(age, 2)"
    found = asked(f"fit birthwt.csv '{formula}' --mean '{key}=-1:1' --sd '{key}=9' --save f.json")
    assert found["prior_sensitivity"][-1]["term"] == key
    row = asked(f"lincom f.json '{key}' --threshold '{key}=3'")
    assert row["prob_upper"] == impreg.load("f.json").lincom(key, threshold=3).prob_upper
    [shown] = asked(f"summary f.json --lincom '{key}'")["lincoms"]
    assert (shown["term"], shown["ci_upper"]) == (key, row["ci_upper"])


def test_questions_take_a_combination_as_text(asked, command):
    asked(f"{BIRTHS} --mean smoke=0 --sd smoke=50:inf --save fit.json")
    for question in ("probability fit.json {} --above -1e2", "quantile fit.json {} 0.9"):
        expected = asked(question.format("ht=-1,smoke=1"))
        assert asked(question.format("'-ht + smoke'")) == expected
        assert asked(question.format("-ht+smoke")) == expected
    assert "-ht + smoke: " in command("lincom fit.json '-ht + smoke'").out
    assert asked("lincom fit.json 'smoke - ht=2'")["term"] == "2 (smoke - ht)"


@pytest.mark.parametrize(
    "flags",
    [
        "--mean '-ht + smoke=-9:9' --sd '-ht + smoke=50:inf' --mean lwt=0 --sd lwt=1:inf",
        "--mean 'factor(race)=-9:0' --n0 3:9 --precision '2,-1;-1,2'",
    ],
)
@pytest.mark.parametrize("bound", ["ci_lower", "mean_upper", "sd_upper"])
def test_an_extreme_prior_can_be_passed_back(asked, command, flags, bound):
    expected = asked(f"{BIRTHS} {flags} --save fit.json")["summary"][1][bound]
    question = f"extreme-prior fit.json smoke {bound}"
    single = asked(f"summary fit.json {command(question).out}")
    assert single["summary"][1][bound] == pytest.approx(expected, rel=1e-6)
    assert single["prior"] == asked(question)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--mean smoke=0 --sd smoke=1 --sigma residual", '"residuals"'),
        ("--mean smoke=0 --sd smoke=1 --vary both", "separately"),
        ("--mean .=0 --sd smoke=1:2 --sd .=1:3 --vary together", "one ratio"),
        ("--mean smoke=inf --sd smoke=1", "finite"),
        ("--mean 'smoke*ht=0' --n0 1", "not linear"),
        ("--mean 'smoke - hp=0' --n0 1", '"hp"'),
        ("--interval smoke=1:2 --interval-weight 1 --interval-weight smoke=1", "without a name"),
        ("--interval smoke=-1:2 --interval-ratio", "positive"),
        ("--interval smoke=1:2 --vary together", 'cannot also have "vary"'),
    ],
)
def test_mistakes_are_named(command, flags, message):
    status, _, err = command(f"{BIRTHS} {flags}")
    assert status == 2
    assert message in err
