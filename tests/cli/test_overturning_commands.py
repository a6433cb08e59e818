"""Fits with no prior, and the commands that ask which priors would overturn a result."""

import json

import pytest

import impreg
from tests.support import require_r, run_r

BIRTHS = 'fit birthwt.csv "bwt ~ smoke + lwt + factor(race)"'
SMOKE = "--mean smoke=-250:-150 --sd smoke=50:150"
ANOREXIA = """fit anorexia.csv 'Postwt ~ Prewt + I(Treat == "CBT") + I(Treat == "FT")'"""
CBT, FT = 'I(Treat == "CBT")TRUE', 'I(Treat == "FT")TRUE'


@pytest.fixture
def asked(command):
    def ask(line):
        status, out, err = command(f"{line} --json")
        assert status == 0, err
        return json.loads(out, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))

    return ask


@pytest.fixture
def saved(folder):
    fit = impreg.fit("bwt ~ smoke + lwt + factor(race)", "birthwt.csv")
    fit.save("bare.json")
    fit.with_prior(impreg.Prior({"smoke": (-250, -150)}, sd={"smoke": (50, 150)})).save("sd.json")
    fit.with_prior(impreg.Prior({"smoke": 0}, (5, 20))).save("n0.json")
    fit.with_prior(impreg.Prior({"smoke": 0}, sd={"smoke": 100})).save("one.json")
    return fit


def words(text):
    return " ".join(text.split())


def test_a_fit_with_no_prior_prints_reports_verifies_and_takes_a_prior(command, asked):
    status, out, _ = command(f"{BIRTHS} --save fit.json --report fit.html --lincom smoke=2")
    assert (status, "sceptic" in out, "under every prior" in words(out)) == (0, True, False)
    for name in ("fit.json", "fit.html"):
        assert command(f"verify {name}").status == 0
        assert asked(f"summary {name}")["prior"] is None
    assert asked(f"summary fit.json {SMOKE}") == asked(f"{BIRTHS} {SMOKE}")


def test_estimates_need_no_prior(asked, folder):
    (folder / "one.csv").write_text("term,estimate,se\na,3,1\n")
    assert asked("from-estimates one.csv --nobs 50 --save a.json")["prior"] is None
    [row] = asked("breakdown a.json")["breakdown"]
    assert row["sceptic_sd"] == pytest.approx(((3 / 1.959964) ** 2 - 1) ** -0.5)


def test_the_birth_weights_have_their_known_boundaries(command, asked, saved):
    for name in ("bare.json", "sd.json"):
        row = asked(f"breakdown {name}")["breakdown"][1]
        assert [row["sceptic_sd"], row["safe_mean"]] == pytest.approx([72.497, -32.579], abs=1e-3)
        table = command(f"breakdown {name}").out.splitlines()[:7]
        assert "\n".join(table) in str(saved)
    row = asked("summary sd.json")["prior_sensitivity"][1]
    assert row["contamination"] == pytest.approx(0.65705, abs=1e-5)


def test_breakdown_takes_several_quantities_a_level_and_thresholds(command, asked, saved):
    line = "breakdown bare.json lwt 'smoke - 10*lwt' --level 0.9 --threshold lwt=3"
    first, second = asked(line)["breakdown"]
    assert (first["sceptic_sd"], first["safe_mean"]) == ("inf", None)
    assert second["safe_mean"] == saved.breakdown("smoke - 10*lwt", 0.9).safe_mean.item()
    first_line, second_line = command(line).out.splitlines()[2:4]
    assert first_line.endswith("inconclusive at 3")
    assert second_line.startswith("smoke - 10*lwt")


def test_the_map_holds_pythons_numbers(command, asked, saved):
    line = "verdict-map bare.json smoke --sd 50 --sd 200 --level 0.9 --threshold smoke=-100"
    expected = saved.verdict_map("smoke", [50, 200], 0.9, -100).reset_index()
    assert asked(line)["verdict_map"] == expected.to_dict("records")
    assert "Below -100 for means under" in command(line).out
    assert command("verdict-map bare.json smoke").out.count("\n") > 60
    assert "Inf Inf Inf" in words(command("verdict-map bare.json smoke --sd inf").out)


def test_an_earlier_trial_must_count_for_a_third(command, asked):
    study = f"--interval '{CBT}=1:7' --interval-weight 0.5:1 --threshold 1"
    row = asked(f"{ANOREXIA} {study} --save a.json")["prior_sensitivity"][2]
    assert row["contamination"] == pytest.approx(0.021335, abs=1e-6)
    _, gained = asked(f"tipping a.json '{CBT}' --threshold 1")["tipping"]
    lower = pytest.approx(0.31716, abs=1e-5)
    assert gained == {"scale": "weight", "lower": lower, "upper": "inf", "verdict": "above"}
    assert "31.7% to Inf above 1" in words(command(f"tipping a.json '{CBT}' --threshold 1").out)
    [row] = asked(f"breakdown a.json '{FT}'")["breakdown"]
    assert [row["sceptic_sd"], row["safe_mean"]] == pytest.approx([1.49821, 0.68371], abs=1e-5)


def test_the_cars_have_their_known_s_values(command, asked):
    require_r()
    run_r('write.csv(mtcars, "cars.csv", row.names = FALSE)')
    sds = "--sd wt=0.5:3 --sd disp=0.005:0.03 --sd hp=0.01:0.05"
    command(f"fit cars.csv 'mpg ~ wt + disp + hp' --mean .=0 {sds} --save a.json")
    found = [row["s_value"] for row in asked("s-values a.json")["s_values"][1:]]
    assert found == pytest.approx([-1.031202, -0.385666, -1.183407], abs=1e-6)
    assert "wt -4.74 to -0.07 -1.03" in words(command("s-values a.json").out)


def test_an_aliased_column_keeps_its_row(command, asked):
    command("fit birthwt.csv 'bwt ~ age + lwt + I(-lwt)' --mean age=0 --sd age=1:2 --save a.json")
    assert "I(-lwt) aliased" in words(command("s-values a.json").out)
    assert asked("breakdown a.json")["breakdown"][-1]["ls"] is None
    assert command("breakdown a.json").status == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tipping bare.json smoke", "--mean"),
        ("s-values bare.json", "impreg verdict-map"),
        ("lincom bare.json smoke", "needs a prior"),
        ("probability bare.json smoke --below 0", "--mean"),
        ("quantile bare.json smoke 0.5", "--mean"),
        ("extreme-prior bare.json smoke ci_upper", "--mean"),
        ("predict bare.json birthwt.csv", "--mean"),
        ("s-values sd.json", "impreg s-values needs fixed prior means"),
        ("s-values n0.json", "impreg tipping"),
        ("s-values one.json", "impreg s-values compares"),
        ("breakdown bare.json smok", 'Did you mean "smoke"?'),
        ("verdict-map bare.json smoke --sd 0", "--sd"),
        ("verdict-map bare.json smoke --sd nan", "--sd"),
        ("summary bare.json --vary together", "needs a mean"),
    ],
)
def test_a_refusal_speaks_of_commands_and_flags(command, saved, line, message):
    status, out, err = command(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not any(call in err for call in ("with_prior", "s_values", "verdict_map"))
