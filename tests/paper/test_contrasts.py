"""Many labelled combinations at once."""

import re

import numpy as np
import pandas as pd
import pytest

import impreg

NAMED = {
    "Two less three": "factor(race)2 - factor(race)3",
    "Smoking": "smoke",
    "Smoking, 10 lb lighter": {"smoke": 1, "lwt": -10},
}


@pytest.mark.parametrize(
    "prior",
    [
        impreg.Prior(mean={"smoke": (-250, -150), "lwt": 0}, n0=(5, 50)),
        impreg.Prior(mean={"smoke": (-250, -150), "lwt": 0}, sd={"smoke": (50, 150), "lwt": 3}),
        impreg.Prior(mean={NAMED["Two less three"]: 0}, sd={NAMED["Two less three"]: (50, 99)}),
    ],
)
@pytest.mark.parametrize("question", ["lincom", "prior_lincom"])
def test_each_row_is_what_it_would_be_alone(fit, prior, question):
    ask = getattr(fit.with_prior(prior), question)
    together = ask(NAMED, level=0.9, threshold={"Smoking": -100})
    assert list(together.index) == list(NAMED)
    for label, what in NAMED.items():
        alone = ask(what, level=0.9, threshold=-100 * (label == "Smoking"))
        pd.testing.assert_series_equal(together.loc[label], alone, check_names=False)


def test_a_matrix_is_matched_by_name_and_a_list_labels_itself(fit):
    matrix = pd.DataFrame([[-10, 1], [0, 1]], index=["a", "b"], columns=["lwt", "smoke"])
    expected = fit.lincom({"a": "smoke - 10*lwt", "b": "smoke"})
    pd.testing.assert_frame_equal(fit.lincom(matrix), expected)
    assert list(fit.lincom(["lwt", {"smoke": 2}]).index) == ["lwt", "2*smoke"]


def test_ratios(logistic):
    rows = logistic.lincom({"Smoking": "smoke", "20 lb": "20*lwt"}, exponentiate=True)
    assert rows.ci_upper["20 lb"] == pytest.approx(np.exp(20 * logistic.summary().ci_upper["lwt"]))


def test_a_matrix_may_use_aliased_columns_where_the_data_can_tell(births):
    with pytest.warns(impreg.ImpregWarning):
        fit = impreg.fit("bwt ~ smoke + lwt + I(2*lwt)", births, impreg.Prior({"smoke": 0}, n0=9))
    matrix = pd.DataFrame([[1, 2], [1, 0]], ["a pound", "unknown"], list(fit.names[2:]))
    rows = fit.lincom(matrix)
    assert rows.ci_lower["a pound"] == pytest.approx(fit.summary().ci_lower["lwt"])
    assert rows.loc["unknown"].isna().all()


@pytest.mark.parametrize(
    ("what", "options", "message"),
    [
        ({"a": "smok"}, {}, 'In what["a"]: No coefficient "smok"'),
        ({"a": "smoke"}, {"threshold": {"b": 1}}, 'No row "b"'),
        ({"smoke": 1, "a": "lwt"}, {}, 'No coefficient "a"'),
        ([], {}, "1 to 20,000"),
        (["smoke", "smoke"], {}, 'the row "smoke" twice'),
        (pd.DataFrame([[1, 2]]), {}, "named by coefficient"),
        (pd.DataFrame({"smoke": [1, 0]}), {}, 'The row "1"'),
        (pd.DataFrame({"smoke": [np.nan]}), {}, "finite weights"),
        (pd.DataFrame({"smoke": ["x"]}), {}, "matrix of numbers"),
    ],
)
def test_refusals(fit, what, options, message):
    with pytest.raises(impreg.ImpregError, match=re.escape(message)):
        fit.lincom(what, **options)
