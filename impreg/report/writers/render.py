"""From an inference to the bytes of its report."""

import html
from collections.abc import Iterable
from typing import Any

from markupsafe import Markup

from impreg.inference import Inference
from impreg.output import (
    REPORT_SUFFIXES,
    PathLike,
    as_path,
    check_suffix,
    check_target,
    write_files,
)
from impreg.report import attachment, fonts
from impreg.report.prose.method import styling_notice
from impreg.report.results import record
from impreg.report.results.focus import report_findings
from impreg.report.results.no_prior import AnyFindings
from impreg.report.results.request import ReportRequest
from impreg.report.writers import pdf, templating
from impreg.report.writers.content import content


def write_report(inference: Inference, path: PathLike, **options: Any) -> None:
    """Write a .pdf or .html report, whole or not at all. The options are ReportRequest's."""
    target, request = as_path(path), ReportRequest.of(**options)
    suffix = check_suffix(target, REPORT_SUFFIXES, "A report's name")
    inputs = (*inference.data.inputs, *request.inputs)
    check_target(target, inputs)
    write_files({target: render(inference, request, [suffix])[suffix]}, inputs)


def render(
    inference: Inference, request: ReportRequest, suffixes: Iterable[str]
) -> dict[str, bytes]:
    """Return the report in each format, by suffix. Content and figures are built once for all."""
    wanted = tuple(suffixes)
    if ".pdf" in wanted:
        pdf.check_engine()
    findings = report_findings(inference, request)
    page, missing = _page(findings)
    recorder = record.recorder(findings)
    fonts.warn_of(
        missing,
        f"A PDF shows {fonts.REPLACEMENT} for each, and a browser uses its own fonts. Give "
        "font= the path of a font that has them, or other names with labels=.",
    )
    files = {}
    if ".pdf" in wanted:
        # Left in, these would be set in whichever font this machine happens to have.
        covered = page.translate(dict.fromkeys(map(ord, missing), fonts.REPLACEMENT))
        files[".pdf"] = attachment.pdf_with(pdf.print_page(covered), recorder)
    if ".html" in wanted:
        files[".html"] = attachment.html_with(page, recorder)
    return files


def _page(findings: AnyFindings) -> tuple[str, frozenset[str]]:
    """Return the HTML with its fonts embedded, and the characters that they lack."""
    request = findings.request
    css = templating.read_text(request.css, "css") if request.css else ""
    context = {
        "report": content(findings),
        "paper": request.paper,
        "font_families": fonts.FAMILIES,
        # To CSS this is the same text, but it cannot close the style element.
        "css": Markup(css.replace("</", "<\\/")),
    }
    if request.template:
        page = templating.fill_user_template(request.template, **context)
    else:
        page = templating.fill_template("report.html", **context)
    if styled_with := record.styled_with(request):
        page = _with_notice(page, styling_notice(styled_with))
    embedded = fonts.embedded(html.unescape(page), request.font)
    head, end, body = page.partition("</head>")
    return f"{head}<style>\n{embedded.css}\n</style>\n{end}{body}", embedded.missing


def _with_notice(page: str, notice: str) -> str:
    """End the page with a notice. It is added afterwards, so that no template can leave it out."""
    paragraph = templating.fill_template("notice.html", notice=notice, font_families=fonts.FAMILIES)
    before, end, after = page.rpartition("</body>")
    if not end:
        return page + paragraph
    return before + paragraph + end + after
