"""What the standing fits show, against the files in snapshots/.

IMPREG_REWRITE_SNAPSHOTS=1 writes the files afresh. Read each difference before you commit it.
"""

import itertools
import math
import os

import numpy as np
import pytest

from tests.report import fits, outputs
from tests.support import ROOT

FOLDER = ROOT / "tests" / "report" / "snapshots"


def assert_unchanged(case, view, text):
    path = FOLDER / f"{case.__name__}.{view}.txt"
    if os.environ.get("IMPREG_REWRITE_SNAPSHOTS") == "1":
        path.write_text(text + "\n", encoding="utf-8", newline="\n")
    assert text + "\n" == path.read_text(encoding="utf-8")


# two_long and far_from_zero print all of a double's digits, and the last vary with the processor.
STEADY = [*fits.USUAL, *fits.OVERTURNING, fits.odd_names, fits.three_long, fits.twelve]


@pytest.mark.parametrize("case", [*STEADY, fits.many_flat, fits.many_bounded])
def test_brief(case):
    assert_unchanged(case, "brief", str(fits.made(case)[0]))


@pytest.mark.parametrize("case", STEADY)
def test_detailed(case):
    fit, options = fits.made(case)
    assert_unchanged(case, "detailed", outputs.detailed(fit, **options))


@pytest.mark.parametrize("case", [*fits.USUAL, *fits.OVERTURNING])
def test_report(case):
    fit, options = fits.made(case)
    assert_unchanged(case, "report", outputs.report(fit, **options).text)


@pytest.mark.parametrize("case", fits.USUAL)
def test_figures(case):
    fit, options = fits.made(case)
    asked = {name: options.get(name) for name in ("level", "threshold", "labels", "lincoms")}
    kinds = ["map", "bounds", "strength", "distribution"]
    if len(fit.bounded) == 2:
        kinds.append("region")
    if case not in (fits.estimates, fits.saturated):
        kinds.append("residuals")
    lines = [line for kind in kinds for line in described(outputs.figure(fit, kind, **asked))]
    assert_unchanged(case, "figures", "\n".join(lines))


def described(figure):
    """A line for each axis, and one for each run of marks that look alike."""
    for panel in figure["panels"]:
        yield f"{figure['kind']}: {panel['title']}".strip()
        for side in "xy":
            axis = panel[side]
            limits = " to ".join(rounded(limit, axis) for limit in axis["limits"])
            yield f'  {side} "{axis["label"]}", {limits}: {" | ".join(axis["tick_labels"])}'
        for style, run in itertools.groupby(panel["marks"], lambda mark: mark["style"]):
            keys = [key["label"] for key in figure["legend"] if key["style"] == style]
            name = keys[0] if keys else f"{style['colour']} {style['shape']} {style['width']}"
            yield f"  {name}: {placed(list(run), panel)}"
        if panel["labels"]:
            yield "  labels: " + " | ".join(outputs.prose(each["text"]) for each in panel["labels"])


def placed(marks, panel):
    """The marks' extent, and a lone polygon's area. Points would differ with the grid."""
    parts = []
    for side in "xy":
        values = np.concatenate([mark[side] for mark in marks])
        ends = dict.fromkeys(rounded(end, panel[side]) for end in (values.min(), values.max()))
        parts.append(f"{side} {' to '.join(ends)}")
    if len(marks) == 1 and marks[0]["style"]["shape"] == "polygon":
        x, y = (np.array(marks[0][side]) / np.ptp(panel[side]["limits"]) for side in "xy")
        area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
        parts.append(f"area {area + 1e-7:.1%}")
    return ", ".join(parts)


def rounded(value, axis):
    """The value to about a thousandth of the axis, nudged so that no round number is a tie."""
    length = np.ptp(axis["limits"])
    decimals = max(2 - math.floor(math.log10(length * 1.0001)), 0)
    return f"{value + length * 1e-7:z.{decimals}f}"
