import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from impreg.report.figures import axis
from impreg.report.numbers import PLAIN, TYPESET, Scale, percent, probabilities, stated

sizes = st.floats(-12, 12).map(lambda power: 10**power)
quick = settings(max_examples=200, derandomize=True, deadline=None)


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        ((-521.84, -104.12), ("-521.8", "-104.1")),
        ((-0.4012, 8.519), ("-0.40", "8.52")),
        ((1.2e-12, 8.4e-12), ("1.20e-12", "8.40e-12")),
        ((1.2e12, 8.4e12), ("1.20e12", "8.40e12")),
        ((1e9 + 0.25, 1e9 + 0.75), ("1,000,000,000.250", "1,000,000,000.750")),
        ((-0.0001, 9), ("0.00", "9.00")),
    ],
)
def test_digits_follow_the_spread(bounds, expected):
    assert Scale.of(PLAIN, bounds, (bounds[1] - bounds[0]) / 2).pair(bounds) == expected


@quick
@given(sizes, st.floats(-12, 1), st.sampled_from([-1, 1]))
def test_a_printed_bound_is_within_a_hundredth_of_the_spread(size, power, sign):
    centre, spread = sign * size, size * 10**power
    bounds = (centre - spread, centre + spread)
    for text, bound in zip(Scale.of(PLAIN, bounds, spread).pair(bounds), bounds, strict=True):
        assert abs(float(text.replace(",", "")) - bound) < spread / 100


def test_a_bound_near_the_threshold_is_told_from_it():
    bounds = (4.0004, 12.0)
    assert Scale.of(PLAIN, bounds, 4).separating(bounds, 4)(bounds[0]) == "4.0004"


def test_no_probability_is_certain():
    assert probabilities((0.0, 1.0)) == ("<0.001", ">0.999")
    assert probabilities((0.9996, 1.0)) == (">0.999",)


def test_stated_numbers_stay_as_typed():
    assert stated(TYPESET, (-0.3, 1250)) == ("−0.3", "1,250")
    assert stated(PLAIN, (0.1 + 0.2, 1 / 3)) == ("0.3000", "0.3333")
    assert percent(0.999) == "99.9%"
    assert TYPESET.rough(-math.inf) == "−∞"


@quick
@given(sizes, st.floats(-14, 1), st.sampled_from([-1, 1]))
def test_ticks_are_short_distinct_and_inside_the_axis(size, power, sign):
    found = axis.linear(PLAIN, [sign * size, sign * size + size * 10**power])
    assert 2 <= len(set(found.tick_labels)) == len(found.ticks) <= 7
    assert max(map(len, found.tick_labels)) <= 9
    room = (found.limits[1] - found.limits[0]) / 20
    assert found.limits[0] - room <= found.ticks[0] < found.ticks[-1] <= found.limits[1] + room


def test_offset_labels_add_up_to_the_ticks():
    found = axis.linear(PLAIN, [1e9 + 0.21, 1e9 + 0.24])
    origin = float(found.label.rpartition(" ")[2].replace(",", ""))
    labelled = [origin + float(label) for label in found.tick_labels]
    assert labelled == pytest.approx(found.ticks, rel=0, abs=1e-6)
