import json
import math
import re
import shutil
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import impreg
from impreg.workflow import analysis_file
from tests.fuzzing import damage, seeded
from tests.support import ROOT, require_pdf, run_r

SAVED = Path(__file__).parent / "saved"
PLAIN = 'data = "birthwt.csv"\nformula = "bwt ~ smoke"\n[prior]\nmean = { smoke = 0 }\nn0 = 1\n'


def test_each_version_has_a_saved_example():
    for version in range(1, analysis_file.FORMAT_VERSION + 1):
        assert tomllib.loads((SAVED / f"analysis-{version}.toml").read_text())["version"] == version


def test_version_2_states_sd_priors_in_full(command, folder):
    shutil.copy(SAVED / "analysis-2.toml", "a.toml")
    gap = "factor(race)2 - factor(race)3"
    prior = impreg.Prior({gap: 0, ".": (-5, 5)}, sd={gap: (50, math.inf), ".": (100, 300)})
    expected = impreg.fit(
        "bwt ~ smoke + lwt + factor(race)", "birthwt.csv", prior, sigma="residuals"
    )
    found = json.loads(command("run a.toml --json").out)
    assert impreg.load("out.json").prior == prior
    assert found["summary"][1]["ci_lower"] == expected.summary().ci_lower["smoke"]
    assert found["lincoms"][0]["ci_upper"] == expected.lincom("-smoke + 10*lwt").ci_upper
    assert analysis_file.read_analysis(folder / "a.toml").request.scenarios == {
        "in step": impreg.Prior({".": 0}, sd={".": (100, 200)}, vary="together"),
        "study": impreg.Prior.from_interval(
            {"smoke": (0.5, 2), "lwt": (1, 3)}, weight={"smoke": (0, 1), "lwt": 0.5}, ratio=True
        ),
    }


@pytest.mark.parametrize(
    ("top", "more", "interval"),
    [
        ("", "", [-5.23450, 0.23727]),
        ('sigma = "residuals"', 'vary = "together"', [-4.38286, -0.72259]),
    ],
)
def test_version_1_takes_todays_defaults(command, folder, top, more, interval):
    run_r('write.csv(mtcars, "cars.csv", row.names = FALSE)')
    (folder / "a.toml").write_text(
        f'version = 1\ndata = "cars.csv"\nformula = "mpg ~ wt + disp"\n{top}\n[prior]\n{more}\n'
        "mean = { wt = 0, disp = 0 }\nsd = { wt = [0.5, 1.5], disp = [0.005, 0.015] }"
    )
    row = json.loads(command("run a.toml --json").out)["summary"][1]
    assert [row["ci_lower"], row["ci_upper"]] == pytest.approx(interval, abs=2e-5)


def test_version_1_runs_from_another_folder(command, folder, monkeypatch):
    shutil.copy(SAVED / "analysis-1.toml", "a.toml")
    prior = impreg.Prior(
        {"smoke": (-250, -150), "lwt": (0, 5)}, (5, 50), precision=[[5, 0], [0, 20000]]
    )
    expected = impreg.fit(
        "bwt ~ smoke + lwt + factor(race)",
        "birthwt.csv",
        prior,
        sigma=impreg.InverseGamma(1, 2),
        weights="age",
    )
    monkeypatch.chdir(folder.parent)
    found = json.loads(command(f"run {folder.name}/a.toml --json").out)
    assert found["summary"][1]["prob_upper"] == expected.summary(0.9, -100).prob_upper["smoke"]
    assert found["lincoms"][0]["ci_lower"] == expected.lincom({"smoke": 1, "lwt": 10}, 0.9).ci_lower
    assert found["scenarios"]["sceptic"]["n0"] == [100, 100]
    assert impreg.load(folder / "out.json").summary().equals(expected.summary())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN.replace("formula", "formual"), 'Did you mean "formula"?'),
        (PLAIN.replace("mean", "means"), 'Did you mean "mean"?'),
        (PLAIN + "[report]\ntitel = 'x'", 'Did you mean "title"?'),
        (PLAIN + "[report]\ncss = 'birthwt.csv'", "css must end in .css"),
        (PLAIN + "level = 0.9", '"level" is in [prior], but belongs above'),
        (PLAIN + "[scenarios.a]\nn0 = 1", "in [scenarios.a]"),
        ("version = 3\nnew = 1\n" + PLAIN, "Upgrade impreg"),
        ("version = 3\nweights = [1]\n" + PLAIN, "Upgrade impreg"),
        ('vary = "together"\n' + PLAIN, "belongs under [prior]"),
        (PLAIN + 'sigma = "residuals"', '"sigma" is in [prior], but belongs above'),
        ('sigma = "residual"\n' + PLAIN, '"residuals"'),
        (PLAIN + 'vary = "togther"', 'Did you mean "together"?'),
        (PLAIN.replace("smoke = 0", ". = 0"), "needs quotes"),
        (PLAIN.replace("smoke = 0", 'a.b = 0, "a.b" = 1'), '"a.b" is given twice'),
        (PLAIN + "interval_ratio = true", 'cannot also have "interval_ratio"'),
        ("version = 0\n" + PLAIN, "versions start at 1"),
        ('outputs = ["birthwt.csv"]\n' + PLAIN, "over the input"),
        ('outputs = ["a.docx"]\n' + PLAIN, "must end in"),
        ('outputs = "a.pdf"\n' + PLAIN, "must be a list"),
        (PLAIN.replace('"birthwt.csv"', "birthwt.csv"), "not valid TOML"),
        (PLAIN.replace("bwt ~ smoke", "bwt ~ smoke + system('ls')"), "system"),
        (PLAIN.partition("mean")[0], "in [prior], The prior needs a mean"),
        (PLAIN.replace("[prior]", ""), "belongs under [prior]"),
    ],
)
def test_mistakes_are_named(command, folder, text, message):
    (folder / "a.toml").write_text(text)
    status, _, err = command("run a.toml")
    assert status == 2
    assert message in err


def test_dotted_names_a_bom_and_windows_line_ends(folder):
    text = PLAIN.replace("smoke = 0", "Solar.R = [1, 2], a.b.c = 3").replace("\n", "\r\n")
    (folder / "a.toml").write_bytes(text.encode("utf-8-sig"))
    assert analysis_file.read_analysis(folder / "a.toml").prior.mean == {
        "Solar.R": (1, 2),
        "a.b.c": (3, 3),
    }


@seeded
@given(st.data())
def test_any_change_gives_a_fit_or_an_impreg_error(data):
    version = data.draw(st.integers(1, analysis_file.FORMAT_VERSION))
    content = tomllib.loads((SAVED / f"analysis-{version}.toml").read_text())
    content.pop("cross_check", None)
    damage(data.draw, content)
    try:
        analysis = analysis_file._analysis(content, ROOT / "reports/birthweight/a.toml")
        assert analysis.fit().data.nobs == 189
    except impreg.ImpregError as error:
        assert str(error)


@pytest.mark.parametrize("header", ["a,b", '"my x","y ""q"" $z"', "年齢,`y`", '"a\nb",c'])
def test_the_starter_runs_and_never_replaces_a_file(command, folder, header):
    (folder / "d.csv").write_text(f"{header}\n1,2\n2,5\n4,4\n-99,9\n7,1\n")
    (folder / "sub").mkdir()
    assert command("init d.csv -o sub/a.toml --missing=-99").status == 0
    fit = impreg.Fit(analysis_file.read_analysis(folder / "sub/a.toml").fit())
    assert (fit.nobs, len(fit.names), fit.prior) == (4, 2, None)
    assert "exists already" in command("init d.csv -o sub/a.toml").err


@pytest.mark.parametrize(
    ("data", "output"),
    [
        ("birthwt.csv", "link/a.toml"),
        ("link/../../birthwt.csv", "a.toml"),
        ("link/d.csv", "a.toml"),
    ],
)
def test_the_starter_finds_its_data_through_a_linked_folder(command, folder, data, output):
    (folder / "deep/real").mkdir(parents=True)
    (folder / "link").symlink_to("deep/real")
    shutil.copy("birthwt.csv", "link/d.csv")
    assert command(f"init {data} -o {output}").status == 0
    assert analysis_file.read_analysis(Path(output)).fit().data.nobs == 189
    assert not Path(tomllib.loads(Path(output).read_text())["data"]).is_absolute()


def test_the_starters_comments_state_a_prior(command, folder):
    command("init birthwt.csv")
    starter = folder / "analysis.toml"
    text = re.sub(r"# (\[prior]\n|mean =|sd =)", r"\1", starter.read_text(), count=3)
    starter.write_text(text)
    assert analysis_file.read_analysis(starter).fit().bounded == ("ftv",)


@pytest.mark.parametrize(
    "path",
    sorted(ROOT.glob("reports/*/*.toml")),
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_a_worked_analysis_builds_and_verifies(path, command, folder):
    require_pdf()
    name = path.parent.name if path.stem == "analysis" else path.stem
    shutil.copy(path, folder / "analysis.toml")
    status, _, err = command("run analysis.toml")
    assert (status, "warning" in err) == (0, False)
    for suffix in ("pdf", "html", "json"):
        assert command(f"verify {name}.{suffix}").status == 0
        assert str(impreg.load(f"{name}.{suffix}")) == str(impreg.load(f"{name}.json"))
