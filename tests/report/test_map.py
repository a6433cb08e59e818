"""The map, read as a reader reads it, against fits of the priors that it stands for."""

import math

import numpy as np
import pytest
from matplotlib.path import Path

import impreg
from impreg import ImpregError, Prior
from impreg.report.figures import drawing
from tests.report import fits, outputs


def estimated(value, error=1.0, prior=None, **options):
    return impreg.from_estimates({"x": value}, [[error**2]], prior, nobs=100, **options)


def smoking(mean=(-250, -150), sd=(50, 150)):
    return fits.made(fits.birthweight)[0].with_prior(Prior({"smoke": mean}, sd={"smoke": sd}))


def panel_of(fit, **options):
    return outputs.figure(fit, "map", **options)["panels"][0]


def marks(panel, style):
    return [each for each in panel["marks"] if drawing.Style(**each["style"]) == style]


def shade_at(panel, x, y):
    """The fill of the uppermost region at a point."""
    regions = [each for each in panel["marks"][:3] if _outline(each).contains_point((x, y))]
    return regions[-1]["style"]["fill"]


def _outline(mark):
    return Path(np.column_stack([mark["x"], mark["y"]]))


def verdict_at(fit, name, mean, height, threshold=0):
    single = fit.with_prior(Prior({name: mean}, sd={name: 10**height}))
    return single.lincom(name, threshold=threshold).verdict


@pytest.mark.parametrize(
    ("value", "df", "threshold"), [(4, None, 0), (-2.05, None, 0), (6, 3, 0), (1, 30, 40)]
)
def test_each_point_has_the_shade_of_its_own_fit(value, df, threshold):
    fit = estimated(value, df=df)
    panel, own = panel_of(fit, threshold=threshold), "above" if value > threshold else "below"
    fills = {own: drawing.KEPT_AREA.fill, "inconclusive": drawing.OPEN_AREA.fill}
    random = np.random.default_rng(1)
    for _ in range(25):
        x, y = (random.uniform(*panel[axis]["limits"]) for axis in "xy")
        verdict = verdict_at(fit, "x", x, y, threshold)
        assert shade_at(panel, x, y) == fills.get(verdict, drawing.IMPOSED_AREA.fill)


@pytest.mark.parametrize("value", [0.5, 2.02, 4, -4])
def test_each_region_is_named_where_it_lies(value):
    fit = estimated(value)
    names = [label for label in panel_of(fit)["labels"] if label["bold"]]
    assert len(names) == 3
    for label in names:
        words = label["text"].lower().replace("-\n", "")
        assert verdict_at(fit, "x", label["x"], label["y"]) in words


def test_the_marks_of_the_birth_weight_fit():
    panel = panel_of(smoking())
    [box], [sceptic] = marks(panel, drawing.STATED_BOX), marks(panel, drawing.LS_POINT)
    assert set(box["x"]) == {-250, -150}
    assert sorted({10**height for height in box["y"]}) == pytest.approx([50, 150])
    assert (sceptic["x"][0], 10 ** sceptic["y"][0]) == pytest.approx((0, 72.497), abs=1e-3)
    assert marks(panel, drawing.SAFE_MEAN)[0]["x"][0] == pytest.approx(-32.579, abs=1e-3)
    texts = {outputs.prose(label["text"]) for label in panel["labels"]}
    assert {"a sceptic needs sd under 73", "any mean below -33 is safe", "margin 123"} < texts


def test_the_margin_is_how_far_the_means_can_move():
    verdicts = [smoking((-250, -150 + shift)).lincom("smoke").verdict for shift in (123, 124)]
    assert verdicts == ["below", "prior-dependent"]


def test_a_box_across_the_boundary_has_no_margin():
    assert not marks(panel_of(smoking((-100, 100))), drawing.MARGIN)
    needs_a_prior = estimated(0.5, prior=Prior({"x": 9}, sd={"x": (0.1, math.inf)}))
    assert not marks(panel_of(needs_a_prior), drawing.MARGIN)


@pytest.mark.parametrize(
    ("mean", "sd", "style"),
    [
        (-200, (50, 150), drawing.STATED_EDGE),
        ((-250, -150), 80, drawing.STATED_EDGE),
        (-200, 80, drawing.STATED_POINT),
    ],
)
def test_a_fixed_mean_or_sd_is_drawn_heavily(mean, sd, style):
    [found] = marks(panel_of(smoking(mean, sd)), style)
    assert set(found["x"]) == set(np.ravel(mean))
    assert np.unique(found["y"]) == pytest.approx(np.log10(np.ravel(sd)))


def test_a_range_that_ends_in_a_flat_prior_runs_off_the_top():
    panel = panel_of(smoking(sd=(50, math.inf)))
    assert panel["y"]["limits"][1] < max(marks(panel, drawing.STATED_BOX)[0]["y"]) < math.inf


def test_the_box_is_only_on_the_quantity_that_alone_has_a_prior_by_sd():
    assert not marks(panel_of(smoking(), coefficients="lwt"), drawing.STATED_BOX)
    for case in (fits.crime, fits.aliased):
        figure = outputs.figure(fits.made(case)[0], "map")
        assert not marks(figure["panels"][0], drawing.STATED_BOX)
        assert "cannot show the stated priors" in figure["caption"]


@pytest.mark.parametrize(
    "what", ["TreatFT - TreatCBT", "-TreatCBT+TreatFT", {"TreatFT": 1, "TreatCBT": -1}]
)
def test_a_combination_however_it_is_spelt(what):
    key, fit = "TreatFT - TreatCBT", fits.made(fits.anorexia)[0]
    [sceptic] = marks(panel_of(fit.with_prior(None), coefficients=what), drawing.LS_POINT)
    verdicts = [verdict_at(fit, key, 0, sceptic["y"][0] + step) for step in (-1e-3, 1e-3)]
    assert verdicts == ["inconclusive", "above"]
    bounded = fit.with_prior(Prior({key: (1, 3)}, sd={key: (1, 2)}))
    panel = panel_of(bounded, coefficients=[what], threshold={key: 1})
    assert marks(panel, drawing.STATED_BOX)
    assert marks(panel, drawing.THRESHOLD)[0]["x"] == (1, 1)


def test_the_default_figure_follows_the_fit():
    assert outputs.figure(smoking(), None)["kind"] == "bounds"
    assert outputs.figure(estimated(3), None)["kind"] == "map"
    assert estimated(3).plot().axes[0].get_xlabel() == "Prior mean"


def test_refusals_name_the_remedy():
    with pytest.raises(ImpregError, match=r'with_prior.*kind="map"'):
        estimated(3).plot("strength")
    with pytest.raises(ImpregError, match="smoke"):
        smoking().plot("map", coefficients="smok")
