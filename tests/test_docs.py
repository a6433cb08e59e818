"""Runs every example in the README and the docs, and holds them to the output that they show.

A page's blocks of one language run in order, in one process. A `text` block straight after an
example is its output. A block after the line `<!-- not run -->` is left alone.
"""

import re
import subprocess
import sys

import pytest

from tests.support import ROOT, require_pdf, require_r

INTERPRETERS = {"python": [sys.executable], "r": ["Rscript", "--vanilla"], "sh": ["bash", "-e"]}
EXAMPLE = re.compile(
    r"(?P<skipped><!-- not run -->\n)?```(?P<language>python|r|sh)\n(?P<code>.*?)\n```\n"
    r"(?:\n```text\n(?P<output>.*?)\n```)?",
    re.DOTALL,
)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page, language):
    found = EXAMPLE.finditer(page.read_text())
    return [each for each in found if each["language"] == language and not each["skipped"]]


@pytest.mark.parametrize(
    ("page", "language"),
    [(page, language) for page in PAGES for language in INTERPRETERS if examples(page, language)],
    ids=lambda value: getattr(value, "name", value),
)
def test_examples(page, language, folder):
    require_r()
    require_pdf()
    blocks = examples(page, language)
    (folder / "examples").write_text("\n".join(block["code"] for block in blocks) + "\n")
    done = subprocess.run([*INTERPRETERS[language], "examples"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for block in blocks:
        assert " ".join((block["output"] or "").split()) in " ".join(done.stdout.split())


@pytest.mark.parametrize("page", [*PAGES, ROOT / "reports/README.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!https?:|#)([^)#"]+)', page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
