"""A PDF that passes for unchanged looks the same in an independent viewer, PDFium."""

import base64
import hashlib
import io
import os
import random

import pypdf
import pypdf.annotations
import pypdfium2
import pytest
from PIL import Image
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    FloatObject,
    NameObject,
    RectangleObject,
    StreamObject,
)

from impreg import ImpregError
from impreg.fitted import inference_of
from impreg.report.results.record import content_intact, read_record
from impreg.report.results.request import ReportRequest
from impreg.report.writers.render import render
from tests.report import fits
from tests.support import require_pdf

DAMAGES = int(os.environ.get("IMPREG_EXAMPLES", "150")) // 3


@pytest.fixture(scope="module")
def report():
    require_pdf()
    return render(inference_of(fits.made(fits.estimates)[0]), ReportRequest(), [".pdf"])[".pdf"]


def passes(document):
    try:
        opened = read_record(document)
    except ImpregError:
        return False
    return not opened.is_changed and content_intact(document, opened)


def looks(document):
    try:
        with pypdfium2.PdfDocument(document) as pages:
            return [hashlib.sha256(page.render().buffer).digest() for page in pages]
    except pypdfium2.PdfiumError:
        return None


def saved_again(document, change):
    writer, output = pypdf.PdfWriter(clone_from=io.BytesIO(document)), io.BytesIO()
    change(writer)
    writer.write(output)
    return output.getvalue()


def font(writer):
    fonts = writer.pages[0]["/Resources"]["/Font"]
    return fonts[min(fonts)]["/DescendantFonts"][0].get_object()


def swap_glyphs(writer):
    mapping = StreamObject()
    mapping.set_data(b"\0\x1c" * 3000)
    font(writer)[NameObject("/CIDToGIDMap")] = writer._add_object(mapping)


def fade(writer):
    for state in writer.pages[0]["/Resources"]["/ExtGState"].values():
        state.get_object()[NameObject("/ca")] = FloatObject(0.1)


def cover(writer):
    box = pypdf.annotations.Rectangle((0, 0, 500, 800), interior_color="ffffff")
    writer.add_annotation(0, box)


def set_on_page(key, value):
    return lambda writer: writer.pages[0].update({NameObject(key): value})


@pytest.mark.parametrize(
    "change",
    [
        swap_glyphs,
        fade,
        cover,
        lambda writer: font(writer).update({NameObject("/W"): ArrayObject()}),
        lambda writer: writer.pages[0].rotate(180),
        lambda writer: writer.remove_page(1),
        set_on_page("/CropBox", RectangleObject([0, 0, 300, 300])),
        set_on_page("/MediaBox", RectangleObject([0, 0, 300, 300])),
        set_on_page("/Resources", DictionaryObject()),
    ],
)
def test_a_change_that_shows_is_noticed(report, change):
    changed = saved_again(report, change)
    assert looks(changed) != looks(report)
    assert not passes(changed)


def test_what_only_some_viewers_act_on_is_noticed(report):
    layers = {NameObject("/OCProperties"): DictionaryObject()}
    assert not passes(saved_again(report, lambda writer: writer.root_object.update(layers)))


@pytest.mark.parametrize(
    ("old", "new"),
    [(b">>\nstream", b">)\nstream"), (b"\n9 0 obj", b"\n9 0 o7j"), (b"n \n0000", b"n \n0009")],
)
def test_damage_that_pypdf_reads_past_is_noticed(report, old, new):
    assert not passes(report.replace(old, new, 1))


def test_compressing_afresh_is_no_change(report):
    def compress(writer):
        for page in writer.pages:
            page.compress_content_streams(level=1)

    again = saved_again(report, compress)
    assert again != report
    assert passes(again)


def test_random_damage_is_noticed_or_does_not_show(report):
    chance, original = random.Random(1), looks(report)
    # Most bytes are compressed, so half of the damage is aimed at the structure around them.
    structure = [place for place in range(len(report)) if report[place : place + 12].isascii()]
    noticed = 0
    for _ in range(DAMAGES):
        damaged = bytearray(report)
        place = chance.choice(chance.choice([structure, range(len(report))]))
        damaged[place] = chance.choice([chance.randrange(256), chance.choice(b"0123456789")])
        if passes(bytes(damaged)):
            assert looks(bytes(damaged)) == original, report[place - 30 : place + 30]
        else:
            noticed += 1
    assert noticed > DAMAGES / 2


def picture(form):
    output = io.BytesIO()
    Image.new("RGB", (9, 9), "red").save(output, form)
    return f'<img src="data:image/{form};base64,{base64.b64encode(output.getvalue()).decode()}">'


def test_pictures_links_and_odd_text_of_a_template_pass(tmp_path):
    template = tmp_path / "own.html"
    template.write_text(
        f"<title>Größe ((a) \\ 年齢</title><h1 id='é'>a) b</h1>{picture('png')}{picture('jpeg')}"
        "<a href='#é'>up</a> <a href='mailto:a(b)'>out</a>"
        "<a rel='attachment' download='z.txt' href='data:text/plain,z'>file</a>"
        "<link rel='attachment' href='data:text/plain,y'>"
        "<p style='background: linear-gradient(red, transparent); opacity: 0.3'>x</p>",
        encoding="utf-8",
    )
    request = ReportRequest(template=template)
    assert passes(render(inference_of(fits.made(fits.estimates)[0]), request, [".pdf"])[".pdf"])
