import itertools
import json
import math

import matplotlib
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from impreg import ImpregError, ImpregWarning
from impreg.fitted import inference_of
from impreg.report.figures import drawing
from impreg.report.figures.figure_data import KINDS, drawing_of, figure_data
from impreg.report.figures.plot import plot
from impreg.report.numbers import PLAIN
from tests.report import fits

FOR_ANY_PRIOR = [kind for kind in KINDS if kind != "canonical"]


def marks(case, kind, **options):
    panel = drawing_of(inference_of(fits.made(case)[0]), kind, PLAIN, **options).panels[0]
    return {mark.style: mark for mark in panel.marks}


def texts(figure):
    return [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]


def test_bars_are_the_bounds():
    found = marks(fits.birthweight, "bounds")
    assert found[drawing.PRIOR_MEAN].x == pytest.approx((-250, -150))
    assert found[drawing.POSTERIOR_MEAN].x == pytest.approx((-348.1, -193.1), abs=0.05)
    assert found[drawing.POSTERIOR_INTERVAL].x == pytest.approx((-520.7, -103.5), abs=0.05)
    least_squares = fits.made(fits.aliased)[0].with_prior(fits.Prior({"smoke": 0}, 0))
    expected = least_squares.summary().loc["smoke", ["ci_lower", "ci_upper"]]
    assert marks(fits.aliased, "bounds")[drawing.LS_INTERVAL].x == pytest.approx(list(expected))


def test_the_interval_meets_the_threshold_at_the_marked_tipping_point():
    found = marks(fits.anorexia, "strength", coefficients="TreatFT")
    band, at = found[drawing.INTERVAL_AREA], found[drawing.TIPPING].x[0]
    assert band.y[band.x.index(at)] == pytest.approx(0, abs=1e-6)
    assert set(found[drawing.CHOSEN_AREA].x) == {math.log10(10), math.log10(40)}


@pytest.mark.parametrize("kind", FOR_ANY_PRIOR)
def test_figure_data_is_plain_and_finite(kind):
    for case in (fits.anorexia, fits.inverse_gamma, fits.two_long):
        data = json.loads(
            json.dumps(figure_data(inference_of(fits.made(case)[0]), kind), allow_nan=False)
        )
        assert all(panel["marks"] for panel in data["panels"])


@pytest.mark.parametrize(
    ("case", "kind"),
    [
        *itertools.product([fits.two_long], FOR_ANY_PRIOR),
        (fits.walter, "canonical"),
        *itertools.product([fits.twelve, fits.one], ["bounds", "strength", "distribution"]),
    ],
)
def test_no_text_is_clipped_or_overlaps(case, kind):
    figure = plot(inference_of(fits.made(case)[0]), kind)
    renderer = FigureCanvasAgg(figure).get_renderer()
    figure.draw(renderer)
    boxes = [(text.get_window_extent(renderer), text.get_text()) for text in texts(figure)]
    assert len(boxes) > 5
    for box, text in boxes:
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), text
    for (first, one), (second, other) in itertools.combinations(boxes, 2):
        assert not first.padded(-1).overlaps(second), (one, other)


@pytest.mark.filterwarnings("error")
def test_names_are_drawn_as_typed_whatever_the_settings():
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        before = dict(matplotlib.rcParams.copy())
        figure = plot(inference_of(fits.made(fits.odd_names)[0]), coefficients=fits.ODD_NAMES)
        assert figure._repr_png_().startswith(b"\x89PNG")
        assert dict(matplotlib.rcParams.copy()) == before
    literal = {text.get_text() for text in texts(figure) if not text.get_parse_math()}
    assert literal >= set(fits.ODD_NAMES)


def test_a_character_without_a_font_is_named():
    with pytest.warns(ImpregWarning, match="U\\+0915"):
        plot(inference_of(fits.made(fits.one)[0]), labels={"x": "क"})


@pytest.mark.parametrize(
    ("case", "options", "message"),
    [
        (fits.one, {"kind": "bound"}, 'Did you mean "bounds"'),
        (fits.one, {"kind": "region"}, "two bounded"),
        (fits.one, {"coefficients": []}, "coefficients must"),
        (fits.one, {"coefficients": 3}, "coefficients must"),
        (fits.one, {"colour": "red"}, 'No option "colour"'),
        (fits.aliased, {"coefficients": "kg"}, "estimable"),
        (fits.estimates, {"kind": "residuals"}, "needs residuals"),
    ],
)
def test_bad_options_are_refused(case, options, message):
    with pytest.raises(ImpregError, match=message):
        plot(inference_of(fits.made(case)[0]), **options)
