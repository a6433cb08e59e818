import datetime
import html
import http.server
import io
import logging
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pypdf
import pytest

from impreg import ImpregError, ImpregWarning, Prior
from impreg.fitted import inference_of
from impreg.report import fonts
from impreg.report.results.request import ReportRequest
from impreg.report.writers import pdf
from impreg.report.writers.render import render
from tests.report import fits
from tests.support import ROOT


def rendered(case, suffixes=(".html",), **changes):
    fit, options = fits.made(case)
    return render(inference_of(fit), ReportRequest.of(**options | changes), suffixes)


def visible(page):
    return html.unescape(page.decode().partition("<main>")[2].partition("</main>")[0])


def pdf_text(document, pages=slice(None)):
    texts = [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(document)).pages[pages]]
    return " ".join(" ".join(texts).split())


@pytest.fixture(scope="module")
def birthweight():
    return rendered(fits.birthweight, (".pdf", ".html"))


def test_page_one_has_the_finding(birthweight):
    text = pdf_text(birthweight[".pdf"], slice(1))
    for expected in ("Smoking in pregnancy", "−520.7 to −103.5", "sd under 73", "Figure 1"):
        assert expected in text
    assert "Smoking (smoke)" in pdf_text(birthweight[".pdf"], slice(1, 2))
    assert "against lm in R was not run" in pdf_text(birthweight[".pdf"])


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        (fits.anorexia, ["sceptic", "FT against CBT", "the set of posterior means", "pounds"]),
        (fits.crime, ["Prior and data conflict on log(Po1)", "For log(Prob), any mean from −0.3"]),
        (fits.walter, ["canonical parameter", "−50%", "σ = 1"]),
        (fits.estimates, ["as normally distributed", "No residuals were available"]),
        (
            fits.inverse_gamma,
            ["shape 2 and scale 3", "precision=[[2, 0.5], [0.5, 1]]", "90% interval"],
        ),
        (fits.aliased, ["(aliased): kg", "−∞", "Weighted residual"]),
    ],
)
def test_each_kind_of_fit_is_described(case, expected):
    page = visible(rendered(case)[".html"])
    assert [text for text in expected if text not in page] == []
    assert "nan" not in page.replace("Provenance", "").replace("provenance", "")


def test_the_bytes_are_the_same_elsewhere_and_from_a_saved_fit(birthweight, tmp_path):
    fits.made(fits.birthweight)[0].save(tmp_path / "fit.json")
    (tmp_path / "matplotlibrc").write_text("font.size: 20\naxes.grid: True\nsvg.fonttype: path\n")
    (tmp_path / "fonts.conf").write_text(
        f"<fontconfig><dir>{fonts.REGULAR.parent}</dir></fontconfig>"
    )
    script = f"""
import impreg
for name in ("out.pdf", "out.html"):
    impreg.load("fit.json").write_report(name, **{fits.made(fits.birthweight)[1]!r})
"""
    changes = {"TZ": "Asia/Tokyo", "PYTHONHASHSEED": "11", "LC_ALL": "C"}
    environment = os.environ | changes | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    for suffix, content in birthweight.items():
        assert (tmp_path / f"out{suffix}").read_bytes() == content


def test_threads_get_the_same_report(birthweight):
    with ThreadPoolExecutor(2) as pool:
        pages = list(pool.map(rendered, [fits.birthweight] * 2))
    assert pages == [{".html": birthweight[".html"]}] * 2


def test_names_stay_text():
    files = rendered(fits.odd_names, (".pdf", ".html"))
    assert b"<b>x</b>" not in files[".html"]
    assert files[".html"].count(b"</script>") == 1
    text = pdf_text(files[".pdf"])
    assert all(name in text and name in visible(files[".html"]) for name in fits.ODD_NAMES)


def test_an_uncovered_character_is_named_and_takes_no_system_font():
    with pytest.warns(ImpregWarning, match="U\\+F8FE"):
        files = rendered(fits.one, (".pdf", ".html"), title="a\uf8feb")
    assert "a\uf8feb" in visible(files[".html"])
    page = pypdf.PdfReader(io.BytesIO(files[".pdf"])).pages[0]
    assert all("impreg" in font["/BaseFont"] for font in page["/Resources"]["/Font"].values())


def test_a_font_of_the_users_fills_the_gap():
    font = fonts.REGULAR.with_name("STIXNonUni.ttf")
    with pytest.warns(ImpregWarning, match="U\\+E14B"):
        rendered(fits.estimates, title="\ue14b")
    assert b"font-family:impreg-1" in rendered(fits.estimates, title="\ue14b", font=font)[".html"]


def test_a_template_and_css_apply_and_fetch_nothing(tmp_path):
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    secret, template, css = (tmp_path / name for name in ("secret.css", "own.html", "own.css"))
    secret.write_text('h1::before { content: "leaked" }')
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        template.write_text(
            '{% extends "report.html" %}{% block method %}<p>Ours: {{ report.model }}</p>'
            f'<img src="http://127.0.0.1:{server.server_port}/a.png">'
            f'<link rel="stylesheet" href="{secret.as_uri()}">'
            f'<link rel="attachment" href="{secret.as_uri()}">{{% endblock %}}'
        )
        css.write_text('h1::after { content: " styled" } /* </style><p>out */')
        files = rendered(fits.estimates, (".pdf",), template=template, css=css)
        server.shutdown()
    text = pdf_text(files[".pdf"])
    assert "Ours: 2 coefficients" in text
    assert "styled" in text
    assert "leaked" not in text
    assert "out */" not in text
    assert list(pypdf.PdfReader(io.BytesIO(files[".pdf"])).attachments) == ["impreg-record.json"]
    assert requests == []


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{{ report.__class__.__mro__ }}", "SecurityError"),
        ('{% include "../pyproject.toml" %}', "TemplateNotFound"),
        ("\n{% if %}", "line 2"),
        ("{{ report.titel }}", "titel"),
    ],
)
def test_a_bad_template_is_refused(tmp_path, source, message):
    (tmp_path / "own.html").write_text(source)
    with pytest.raises(ImpregError, match=message):
        rendered(fits.estimates, template=tmp_path / "own.html")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"titel": "x"}, 'Did you mean "title"'),
        ({"title": 3}, "title must be text"),
        ({"notes": "x" * 200_000}, "limit"),
        ({"paper": "A3"}, "Letter"),
        ({"level": float("nan")}, "level"),
        ({"labels": {"dosee": "Dose"}}, 'Did you mean "dose"'),
        ({"lincoms": {"sum": {"dos": 1}}}, 'Did you mean "dose"'),
        ({"lincoms": {"dose": {"age": 1}}}, "another name"),
        ({"lincoms": [{"dose": 1}]}, "mapping"),
        ({"scenarios": {"a": {"dose": 1}}}, "must be a Prior"),
        ({"scenarios": {"a": Prior({"z": 0}, 1)}}, 'scenario "a"'),
        ({"css": "absent.css"}, "absent.css"),
        ({"font": __file__}, "font"),
    ],
)
def test_bad_options_leave_no_file(tmp_path, options, message):
    with pytest.raises(ImpregError, match=message):
        fits.made(fits.estimates)[0].write_report(tmp_path / "out.html", **options)
    assert list(tmp_path.iterdir()) == []


def test_a_report_never_replaces_its_template_or_takes_another_suffix(tmp_path):
    fit, template = fits.made(fits.estimates)[0], tmp_path / "own.html"
    template.write_text("{{ report.title }}")
    with pytest.raises(ImpregError, match="over the input"):
        fit.write_report(template, template=template)
    with pytest.raises(ImpregError, match=r"\.pdf or \.html"):
        fit.write_report(tmp_path / "out.docx")
    assert template.read_text() == "{{ report.title }}"


def test_writing_a_report_logs_nothing_unless_a_library_is_asked_to(caplog):
    with caplog.at_level(logging.INFO):
        rendered(fits.estimates, (".pdf", ".html"))
        assert caplog.records == []
        assert logging.getLogger("fontTools").level == logging.NOTSET
        with caplog.at_level(logging.INFO, "fontTools"):
            rendered(fits.estimates)
    assert caplog.records


def test_the_first_report_of_a_process_logs_nothing_either(tmp_path):
    script = (
        "import logging, impreg; logging.basicConfig(level=logging.INFO); "
        "impreg.from_estimates({'x': 3}, [[1]], nobs=9).write_report('a.pdf')"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_template_from_the_first_release_still_has_its_fields(tmp_path):
    fields = ["setting", "conflict", "figures_note", "strength_on_page_one", "overall|join"]
    fields += ["findings[0].details", "figures.strength.caption", "tables.imprecision.caption"]
    (tmp_path / "own.html").write_text("".join(f"{{{{ report.{each} }}}}" for each in fields))
    page = rendered(fits.birthweight, template=tmp_path / "own.html")[".html"].decode()
    assert all(text in page for text in ("189 rows used", "found by search", "−520.7 to −103.5"))


def test_a_date_appears_only_when_asked(birthweight):
    assert b'class="date"' not in birthweight[".html"]
    assert ReportRequest.of(date=datetime.date(2020, 2, 3)).date == "2020-02-03"
    assert "May 2020" in visible(rendered(fits.estimates, date="May 2020")[".html"])


def test_without_pango_html_works_and_pdf_says_why(tmp_path):
    assert pdf.check_engine().startswith("WeasyPrint ")
    (tmp_path / "weasyprint.py").write_text("print('banner'); raise OSError('no libpango')")
    script = """
import sys, impreg
from tests.report import fits
fit = fits.estimates()[0]
fit.write_report("out.html")
try:
    fit.write_report("out.pdf")
except impreg.ImpregError as error:
    sys.exit(str(error))
"""
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.stdout == ""
    assert "no libpango" in done.stderr
    assert "brew install pango" in done.stderr
    assert [path.name for path in tmp_path.glob("out.*")] == ["out.html"]
