"""What the output says that a column measures."""

import pytest

import impreg
from impreg import ImpregError, ImpregWarning, Prior

PRIOR = Prior({"age": 0}, 1)


def test_a_main_effect_names_where_its_partners_are_held(births):
    fit = impreg.fit("bwt ~ factor(smoke) * lwt + age * ordered(race)", births, PRIOR)
    assert fit.meanings == {
        "factor(smoke)1": "1 minus 0, at lwt = 0",
        "lwt": "at factor(smoke) = 0",
        "age": "averaged over ordered(race)",
        "ordered(race).L": "at age = 0",
        "ordered(race).Q": "at age = 0",
    }


@pytest.mark.parametrize(
    ("unweighted", "meanings", "references"),
    [(1, {}, {}), (2, {"factor(race)3": "3 minus 1"}, {"factor(race)": "1"})],
)
def test_losing_the_reference_level_voids_the_contrasts(births, unweighted, meanings, references):
    weights = (births.race != unweighted).astype(float)
    with pytest.warns(ImpregWarning, match="Collinear"):
        fit = impreg.fit("bwt ~ age + factor(race)", births, PRIOR, weights=weights)
    assert (fit.meanings, fit.reference_levels) == (meanings, references)


def test_a_prior_on_the_reference_level_is_not_steered_to_another(anorexia):
    with pytest.raises(ImpregError, match="Cont is the reference level"):
        impreg.fit("Postwt ~ Treat", anorexia, Prior({"TreatCont": 1}, 1))


def test_a_prior_on_numbers_held_as_text_is_warned_of(births):
    with pytest.warns(ImpregWarning, match="holds numbers as text"):
        impreg.fit("bwt ~ age", births.astype({"age": str}), PRIOR)


def test_rows_in_another_order_are_not_paired_by_position(births):
    shuffled = births.sort_values("bwt")
    with pytest.raises(ImpregError, match="weights has the data's rows in another order"):
        impreg.fit("bwt ~ age", shuffled, PRIOR, weights=births.lwt)
    with pytest.raises(ImpregError, match="z has the data's rows in another order"):
        impreg.fit_matrix(shuffled[["age"]], births.bwt, PRIOR)


def test_a_weighted_fit_says_what_it_assumes_of_new_observations(births):
    fit = impreg.fit("bwt ~ age", births, PRIOR, weights="lwt")
    with pytest.warns(ImpregWarning, match="a weight of 1"):
        assumed = fit.predict(births, "prediction")
    assert assumed.equals(fit.predict(births, "prediction", weights=[1] * len(births)))
