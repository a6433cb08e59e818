import contextlib
import hashlib
import itertools
import json
import re
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import impreg
from impreg import ImpregError, InverseGamma, Prior, storage
from impreg.fitted import inference_of
from impreg.inference import Inference
from impreg.storage.digest import digest
from tests.fuzzing import damage, seeded


def fits(births):
    prior = Prior({"smoke": (-250, -150), "age": 0}, (1, 50), precision=[[1, 0.5], [0.5, 30]])
    formula = "log(bwt) ~ smoke + age + ns(lwt, 3) + ordered(race) + offset(ui / 10)"
    yield impreg.fit(formula, births, prior, sigma=InverseGamma(1, 2), weights="age"), births
    columns = births[["smoke", "age"]]
    yield impreg.fit_matrix(columns, births.bwt, prior, sigma=700), columns
    prior = Prior.from_interval({"age": (0, 1)}, source="年齢")
    yield (
        impreg.from_estimates({"smoke": 1, "age": 2}, [[1, 0.2], [0.2, 1]], prior, nobs=9),
        columns,
    )


def test_a_loaded_fit_gives_identical_answers(births, tmp_path):
    for fit, rows in fits(births):
        fit.save(tmp_path / "fit.json")
        loaded = impreg.load(tmp_path / "fit.json")
        for method in ("summary", "prior_summary", "prior_sensitivity"):
            assert getattr(loaded, method)().equals(getattr(fit, method)())
        assert loaded.predict(rows).equals(fit.predict(rows))
        assert (str(loaded), loaded.prior) == (str(fit), fit.prior)
        assert storage.dumps(inference_of(loaded)) == storage.dumps(inference_of(fit))


def test_the_size_does_not_grow_with_the_rows(births, smoking):
    many = impreg.fit(
        smoking.formula, births.sample(50_000, replace=True, random_state=0), smoking.prior
    )
    assert len(storage.dumps(inference_of(many))) < 2 * len(storage.dumps(inference_of(smoking)))
    # The residual summaries reach their full size by 1,000 rows, and then nothing grows.
    rows = births.sample(1000, replace=True, random_state=0)
    fewer = impreg.fit(smoking.formula, rows, smoking.prior)
    assert len(storage.dumps(inference_of(many))) < 1.05 * len(storage.dumps(inference_of(fewer)))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:500], "not a whole saved impreg fit"),
        (lambda text: "", "not a whole saved impreg fit"),
        (lambda text: '{"a": 1}', "not a whole saved impreg fit"),
        (lambda text: text.replace('"version":2', '"version":3,"new":1'), "Upgrade impreg"),
        (lambda text: text.replace('"version":2', '"version":1'), "damaged"),
        (lambda text: text.replace('"version":2', '"version":0'), "versions start at 1"),
        (lambda text: text.replace('"rss"', '"rs"'), "damaged"),
        (lambda text: text.replace("-399.77", "-499.77"), "changed since it was saved"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(smoking, change, message):
    with pytest.raises(ImpregError, match=message):
        storage.loads(change(storage.dumps(inference_of(smoking)).decode()).encode())


def test_indenting_the_file_is_no_damage(smoking):
    text = json.dumps(json.loads(storage.dumps(inference_of(smoking))), indent=2, sort_keys=True)
    assert impreg.Fit(Inference(*storage.loads(text.encode()))).summary().equals(smoking.summary())


def test_writing_whole_doubles_as_integers_is_no_damage(smoking):
    text = storage.dumps(inference_of(smoking)).decode()
    shortened = re.sub(r"(\d)\.0(?=[],}])", r"\1", text)
    assert shortened != text
    assert storage.dumps(Inference(*storage.loads(shortened.encode()))) == text.encode()


def test_the_digest_is_that_of_its_documented_bytes():
    one, zero = (b"\xcb" + struct.pack(">d", number) for number in (1, 0))
    packed = b"\x82\xa1a\x92" + one + zero + b"\xa1b\x93\xa2\xc3\xa9\xc0" + one
    assert digest({"b": ["é", None, True], "a": [1, -0.0]}) == hashlib.sha256(packed).hexdigest()


@pytest.mark.parametrize("last", [3, -0.0, True])
def test_a_long_list_is_digested_by_the_same_rule(last):
    values = [0.5] * 19 + [last]
    packed = b"\xdc\0\x14" + b"".join(b"\xcb" + struct.pack(">d", abs(each)) for each in values)
    assert digest(values) == hashlib.sha256(packed).hexdigest()


@seeded
@given(st.data())
def test_any_change_gives_a_fit_or_an_impreg_error_even_with_a_new_checksum(births, smoking, data):
    content = json.loads(storage.dumps(inference_of(smoking)))
    damage(data.draw, content["fit"])
    with contextlib.suppress(OverflowError):
        content["sha256"] = digest(content["fit"])
    try:
        fit = impreg.Fit(Inference(*storage.loads(json.dumps(content).encode())))
        assert "smoke" in str(fit)
        assert len(fit.predict(births)) == len(births)
    except ImpregError as error:
        assert str(error)


def test_no_response_can_be_read_back():
    y = np.random.default_rng(0).normal(size=40)
    data = inference_of(impreg.fit("y ~ 1", {"y": y}, Prior({"(Intercept)": 0}, 1))).data
    rebuilt = data.least_squares.coefficients + data.provenance.checks.quantiles
    assert np.abs(y[:, None] - rebuilt).min() > 1e-6


def test_saving_replaces_no_input(births, smoking, folder):
    smoking.save("fit.json")
    (folder / "parts").mkdir()
    births.to_parquet("parts/0.parquet")
    from_folder = impreg.fit(smoking.formula, "parts", smoking.prior)
    for fit, path in ((impreg.load("fit.json"), "fit.json"), (from_folder, "parts/0.parquet")):
        with pytest.raises(ImpregError, match="over the input"):
            fit.save(path)


def test_predicting_from_a_file_keeps_the_fits_missing_codes(folder):
    (folder / "d.csv").write_text("y,x\n1,1\n3,2\n2,-99\n5,4\n4,5\n")
    impreg.fit("y ~ x", "d.csv", Prior({"x": 0}, 1), missing="-99").save("fit.json")
    predicted = impreg.load("fit.json").predict("d.csv")
    assert predicted.ci_lower.isna().tolist() == [False, False, True, False, False]
    matrix = impreg.fit_matrix([[1], [2], [3]], [1, 3, 2], Prior({"x": 0}, 1), names=["x"])
    assert matrix.predict("d.csv").equals(matrix.predict([1, 2, -99, 4, 5]))


def test_saving_never_replaces_data_wherever_they_now_are(births, smoking, folder):
    impreg.fit(smoking.formula, "birthwt.csv", smoking.prior).save("fit.json")
    loaded, rows = impreg.load("fit.json"), (folder / "birthwt.csv").read_bytes()
    with pytest.raises(ImpregError, match="over the input"):
        loaded.save("birthwt.csv")
    (folder / "birthwt.csv").rename("moved.csv")
    (folder / "link.json").symlink_to("moved.csv")
    for fit, path in itertools.product((loaded, smoking), ("moved.csv", "link.json")):
        with pytest.raises(ImpregError, match="may hold data"):
            fit.save(path)
    assert (folder / "moved.csv").read_bytes() == rows


def test_saving_replaces_an_empty_file_or_a_fit_of_any_name(smoking, folder):
    (folder / "model.fit").touch()
    smoking.save("model.fit")
    smoking.with_prior(Prior({"lwt": 0}, 1)).save("model.fit")
    assert impreg.load("model.fit").bounded == ("lwt",)
