"""The worked analyses and a standing set of awkward ones, each as a fit and report options."""

import functools
import warnings

import numpy as np
import pandas as pd

import impreg
from impreg import InverseGamma, Prior
from tests.support import ROOT

ODD_NAMES = ["年齢", "<b>x</b>", "$a_1$", "{{ 7*7 }}", "</script>&amp;"]


def data(path):
    return pd.read_csv(ROOT / "reports" / path)


def synthetic(names, prior, scales=1.0, centre=0.0, noise=1.0, **options):
    random = np.random.default_rng(7)
    rows = 3 * len(names) + 40
    X = random.normal(size=(rows, len(names)))
    z = X @ (centre + random.normal(size=len(names)) * noise) + random.normal(size=rows) * noise
    return impreg.fit_matrix(X / scales, z, prior, names=names, **options)


def long_names(count):
    return [f"w{index:03}_{'mW_long_name' * 5}"[:60] for index in range(count)]


def birthweight():
    prior = Prior({"smoke": (-250, -150)}, sd={"smoke": (50, 150)}, source="An illustration.")
    formula = "bwt ~ smoke + lwt + factor(race)"
    options = {"title": "Smoking in pregnancy and birth weight", "labels": {"smoke": "Smoking"}}
    return impreg.fit(formula, data("birthweight/birthwt.csv"), prior), options


def anorexia():
    table = data("anorexia/anorexia.csv")
    table["Treat"] = pd.Categorical(table["Treat"], ["Cont", "CBT", "FT"])
    return impreg.fit("Postwt ~ Prewt + Treat", table, Prior({"Treat": (0, 8)}, (10, 40))), {
        "threshold": {"TreatCBT": 4, "TreatFT": 4},
        "lincoms": {"FT against CBT": {"TreatFT": 1, "TreatCBT": -1}},
        "scenarios": {
            "sceptic": Prior({"Treat": 0}, (10, 40)),
            "enthusiast": Prior({"Treat": (8, 12)}, (10, 40)),
        },
        "notes": "Weights are in pounds.\n\nThe priors are illustrations.",
    }


def crime():
    prior = Prior(
        {"log(Prob)": (-0.3, -0.1), "log(Po1)": (-0.5, -0.1)},
        sd={"log(Prob)": (0.05, 0.1), "log(Po1)": (0.2, 0.4)},
    )
    formula = "log(y) ~ log(Prob) + log(Po1) + log(Ineq) + log(Ed) + log(M)"
    return impreg.fit(formula, data("crime/uscrime.csv"), prior), {"paper": "Letter"}


def contrast():
    fit, key = made(anorexia)[0], "TreatFT - TreatCBT"
    prior = Prior({key: (0, 2), "Prewt": 0.5}, sd={key: (2, np.inf), "Prewt": (0.1, 0.3)})
    scenarios = {"shrunk": Prior({".": 0}, sd={".": (2, 4)}, vary="together")}
    options = {"labels": {key: "FT over CBT"}, "threshold": {key: 1}, "scenarios": scenarios}
    return fit.with_prior(prior), options


def no_prior():
    fit, options = made(birthweight)
    return fit.with_prior(None), options


def no_prior_with_scenarios():
    fit, options = made(anorexia)
    return fit.with_prior(None), options


def borrowed():
    prior = Prior.from_interval({"TreatCBT": (1, 7)}, weight=(0.5, 1))
    return made(anorexia)[0].with_prior(prior), {"threshold": 1}


def doubtful_controls():
    return synthetic(["a", "b", "c"], Prior({".": 0}, sd={".": (0.3, 2)})), {}


def walter():
    return synthetic(["x1", "x2"], Prior({"x1": (-1, 1), "x2": (0, 2)}, 46), sigma=1), {}


def estimates():
    prior = Prior.from_interval({"dose": (0.1, 0.9)}, weight=(0.25, 1))
    covariance = [[0.04, 0.01], [0.01, 0.09]]
    return impreg.from_estimates({"dose": 0.31, "age": -1.2}, covariance, prior, nobs=500), {}


def inverse_gamma():
    prior = Prior({"a": (-1, 1), "b": (3, 4)}, (1, 5), precision=[[2, 0.5], [0.5, 1]])
    return synthetic(["a", "b", "c"], prior, sigma=InverseGamma(2, 3)), {"level": 0.9}


def aliased():
    table = data("birthweight/birthwt.csv")
    table = table.assign(kg=table["lwt"] / 2.2, w=table["ftv"] % 4, age=table["age"][3:])
    prior = Prior({"smoke": (-250, -150)}, (0, 50))
    return impreg.fit("bwt ~ smoke + age + lwt + kg", table, prior, weights="w"), {}


def one():
    return synthetic(["x"], Prior({"x": 0}, 0)), {}


def saturated():
    prior = Prior({"x1": 0, "x2": (0, 1)}, 3)
    return impreg.fit_matrix(np.eye(2), [1, 5], prior, sigma=InverseGamma(2, 2)), {}


def odd_names():
    prior = Prior(dict.fromkeys(ODD_NAMES[:2], (0, 1)), (1, 9), source=ODD_NAMES[4])
    return synthetic(ODD_NAMES, prior), {
        "title": " ".join(ODD_NAMES),
        "lincoms": {"$b_2$ <i>": {"$a_1$": 1, "{{ 7*7 }}": 2}},
    }


def three_long():
    names = long_names(3)
    return synthetic(names, Prior(dict.fromkeys(names, (2, 3)), (10, 900))), {}


def two_long():
    names = long_names(2)
    prior = Prior(dict.fromkeys(names, (1e12, 1e12 + 3)), (1, 9))
    return synthetic(names, prior, centre=1e12, sigma=1), {"scenarios": {names[0]: prior}}


def twelve():
    names, scales = long_names(12), np.logspace(-12, 12, 12)
    means = {name: (-scale, 2 * scale) for name, scale in zip(names, scales, strict=True)}
    return synthetic(names, Prior({n: means[n] for n in names[::-2] + names[:1]}, 20), scales), {}


def far_from_zero():
    prior = Prior({"a": (1e9, 1e9 + 0.002)}, (1, 9))
    return synthetic(["a", *long_names(2)], prior, centre=1e9, noise=0.001, sigma=0.001), {}


def many_flat():
    names = long_names(200)
    return synthetic(names, Prior({names[7]: (0, 1)}, (1, 9))), {}


def many_bounded():
    names = long_names(200)
    return synthetic(names, Prior(dict.fromkeys(names, (0, 1)), (10, 90))), {}


USUAL = [
    birthweight,
    anorexia,
    crime,
    contrast,
    walter,
    estimates,
    inverse_gamma,
    aliased,
    one,
    saturated,
]
OVERTURNING = [no_prior, no_prior_with_scenarios, borrowed, doubtful_controls]
EXTREME = [odd_names, three_long, two_long, twelve, far_from_zero, many_flat, many_bounded]


@functools.cache
def made(case):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*(collinear|aliased)", impreg.ImpregWarning)
        return case()
