import pandas as pd
import pytest

import impreg
from tests.support import ROOT

SMOKING = impreg.Prior(mean={"smoke": (-250, -150)}, sd={"smoke": (50, 150)})


@pytest.fixture(scope="session")
def births():
    return pd.read_csv(ROOT / "reports/birthweight/birthwt.csv")


@pytest.fixture(scope="session")
def fit(births):
    return impreg.fit("bwt ~ smoke + lwt + factor(race)", births, SMOKING)


@pytest.fixture(scope="session")
def logistic(births):
    import statsmodels.formula.api as smf

    model = smf.logit("low ~ smoke + lwt", births).fit(disp=0)
    return impreg.from_model(model, impreg.Prior(mean={"smoke": (0, 0.7)}, sd={"smoke": 0.5}))
