"""Measures every word of the laid-out pages."""

import itertools

import pytest
import weasyprint
from weasyprint.formatting_structure import boxes

from impreg import Prior
from impreg.fitted import inference_of
from impreg.report.results.request import ReportRequest
from impreg.report.writers import pdf
from impreg.report.writers.render import render
from tests.report import fits


def laid_out(case, **changes):
    fit, options = fits.made(case)
    page = render(inference_of(fit), ReportRequest.of(**options | changes), [".html"])[".html"]
    return pdf.laid_out(weasyprint.HTML(string=page.decode())).pages


def extent(box):
    """Left, top, right and bottom of a picture, or of the letters of a piece of text."""
    left, right = box.position_x, box.position_x + box.width
    if isinstance(box, boxes.ReplacedBox):
        return left, box.position_y, right, box.position_y + box.height, "a picture"
    baseline, size = box.position_y + box.baseline, box.style["font_size"]
    return left, baseline - 0.7 * size, right, baseline + 0.2 * size, box.text


def faults(page):
    body = page._page_box
    left, top = body.content_box_x(), body.content_box_y()
    found = [
        extent(box)
        for box in body.children[0].descendants()
        if isinstance(box, boxes.ReplacedBox) or getattr(box, "text", "").strip()
    ]
    assert found
    for x0, y0, x1, y1, text in found:
        if (
            x0 < left - 1
            or x1 > left + body.width + 1
            or y0 < top - 4
            or y1 > top + body.height + 4
        ):
            yield f"{text} leaves the page"
    for one, other in itertools.combinations(found, 2):
        across = min(one[2], other[2]) - max(one[0], other[0])
        down = min(one[3], other[3]) - max(one[1], other[1])
        if across > 1 and down > 1:
            yield f"{one[4]} overlaps {other[4]}"


def assert_page_one_stands_alone(pages):
    assert {"summary", "first-figures"} <= set(pages[0].anchors)
    assert len(pages) <= 8  # Long names take two lines of a table each.
    first = next(box for box in pages[1]._page_box.descendants() if getattr(box, "text", ""))
    assert first.element_tag.startswith("h2")


@pytest.mark.parametrize(
    "case",
    [
        fits.anorexia,
        fits.one,
        fits.three_long,
        fits.two_long,
        fits.twelve,
        fits.many_bounded,
        fits.many_flat,
    ],
)
def test_nothing_overlaps_or_leaves_the_page_and_page_one_stands_alone(case):
    pages = laid_out(case, paper="Letter")
    assert [fault for page in pages for fault in faults(page)] == []
    assert_page_one_stands_alone(pages)
    assert (pages[0].width, pages[0].height) == (816, 1056)


def test_a_tally_with_conflict_leaves_room_for_its_panels():
    def nine():
        names = [f"xxxxxxxx{index}" for index in range(9)]
        return fits.synthetic(names, Prior(dict.fromkeys(names, (2, 3)), (10, 90))), {}

    assert_page_one_stands_alone(laid_out(nine))


def test_a_long_verdict_wraps_and_the_ranges_beside_it_do_not():
    scenarios = {"far": Prior({"Treat": 30}, (100, 400))}
    pages = laid_out(fits.anorexia, threshold=9.123456789012, scenarios=scenarios)
    every_box = (box for page in pages for box in page._page_box.descendants())
    cells = [box for box in every_box if isinstance(box, boxes.TableCellBox)]
    ranges = [cell for cell in cells if cell.element.find("span") is not None]
    assert ranges
    assert all(len(cell.children) == 1 for cell in ranges)


def test_the_forest_of_the_largest_focus_runs_over_pages_and_off_none():
    names = fits.long_names(12)
    scenarios = {"doubt": Prior(dict.fromkeys(names, 0), 5)}
    pages = laid_out(fits.twelve, focus=names, scenarios=scenarios)
    assert [fault for page in pages for fault in faults(page)] == []


def test_figures_that_must_go_overleaf_leave_no_page_half_empty():
    pages = laid_out(fits.birthweight, question="A long question. " * 250)
    assert {"first-figures", "prior"} <= set(pages[1].anchors)


def test_the_measure_notices_a_table_that_is_too_wide(tmp_path):
    (tmp_path / "wide.css").write_text("td { padding-left: 12em }")
    assert any(any(faults(page)) for page in laid_out(fits.one, css=tmp_path / "wide.css"))


@pytest.mark.parametrize("case", [fits.birthweight, fits.borrowed, fits.no_prior_with_scenarios])
def test_the_map_fits_on_page_one(case):
    pages = laid_out(case, paper="Letter")
    assert [fault for page in pages for fault in faults(page)] == []
    assert_page_one_stands_alone(pages)
    words = (getattr(box, "text", "") for box in pages[0]._page_box.descendants())
    assert any("Each point is a normal prior" in text for text in words)
