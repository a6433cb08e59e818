import pandas as pd
import pytest

import impreg
from tests.support import ROOT


@pytest.fixture(scope="session")
def births():
    return pd.read_csv(ROOT / "reports/birthweight/birthwt.csv")


@pytest.fixture(scope="session")
def anorexia():
    data = pd.read_csv(ROOT / "reports/anorexia/anorexia.csv")
    return data.assign(Treat=pd.Categorical(data.Treat, ["Cont", "CBT", "FT"]))


@pytest.fixture(scope="session")
def smoking(births):
    prior = impreg.Prior({"smoke": (-250, -150)}, sd={"smoke": (50, 150)})
    return impreg.fit("bwt ~ smoke + lwt + factor(race)", births, prior)
