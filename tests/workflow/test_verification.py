import pandas as pd
import pytest

import impreg

FIT = 'fit birthwt.csv "bwt ~ smoke + log(lwt)" --mean smoke=-250:-150 --sd smoke=50:150'


@pytest.fixture
def report(command, folder):
    assert command(f"{FIT} --weights age --report out.html --save out.json").status == 0
    return folder / "out.html"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_changed_value_is_named_with_the_results_that_it_moves(command, folder, report):
    edit(folder / "birthwt.csv", ",2523\n", ",2524\n")
    for name in ("out.html", "out.json"):
        status, out, _ = command(f"verify {name} --data birthwt.csv")
        assert status == 1
        for phrase in (
            "data file has changed",
            "values that the model uses have changed",
            "fit, model, sigma: recorded",
        ):
            assert phrase in out


def test_a_change_outside_the_model_is_told_apart(command, folder, report):
    edit(folder / "birthwt.csv", '"low"', '"small"')
    status, out, _ = command("verify out.html")
    assert status == 1
    assert out.count("DIFFERS") == 1
    assert "results follow from the data" in out


def test_a_lost_column_is_a_difference(command, folder, report):
    edit(folder / "birthwt.csv", '"lwt"', '"weight"')
    status, out, _ = command("verify out.html")
    assert (status, 'No column "lwt"' in out) == (1, True)


@pytest.mark.parametrize(
    ("old", "new", "phrase"),
    [
        ("189 rows", "198 rows", "pages have been changed"),
        ('"verdict":"below"', '"verdict":"above"', "summary, smoke, verdict: recorded above"),
        ('"rows":189,"estimable"', '"rows":198,"estimable"', "saved fit has been changed"),
    ],
)
def test_an_edited_report_fails(command, report, old, new, phrase):
    edit(report, old, new)
    status, out, _ = command("verify out.html")
    assert (status, phrase in out) == (1, True)


def test_missing_data_is_bad_input_and_no_verdict(command, folder, report):
    (folder / "birthwt.csv").unlink()
    assert command("verify out.html")[::2] == (
        2,
        'impreg: error: "birthwt.csv" is not beside the report. Give it with --data.\n',
    )


def test_a_fit_from_memory_verifies_against_a_file_that_has_lost_its_level_order(command):
    data = pd.read_csv("anorexia.csv")
    data["Treat"] = pd.Categorical(data.Treat, ["FT", "Cont", "CBT"], ordered=True)
    impreg.fit("Postwt ~ Prewt * Treat", data, impreg.Prior({"Treat": 0}, 5), tol=1e-9).save(
        "a.json"
    )
    status, out, _ = command("verify a.json --data anorexia.csv")
    assert (status, "values that the model uses are the recorded ones" in out) == (0, True)


def test_a_column_of_numbers_that_was_a_factor_verifies(command):
    data = pd.read_csv("birthwt.csv").astype({"race": "category"})
    impreg.fit("bwt ~ race + lwt", data, impreg.Prior({"race": 0}, 5)).save("a.json")
    assert command("verify a.json --data birthwt.csv").status == 0


def test_weights_that_were_no_column_are_not_called_a_difference(command):
    impreg.fit("bwt ~ lwt", "birthwt.csv", impreg.Prior({"lwt": 0}, 1), weights=range(189)).save(
        "a.json"
    )
    status, _, err = command("verify a.json")
    assert (status, "not a column of the data" in err) == (2, True)
