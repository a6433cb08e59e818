"""`help()` and an editor are enough to use every public call."""

import doctest
import inspect
import pydoc
import re
import subprocess
import sys
import typing

import pytest

import impreg
import impreg.r
from impreg.arguments import Range
from impreg.data import ReadOptions
from impreg.data.table import ReadingOptions
from impreg.inference.tables import JointConflict
from impreg.likelihood.cross_check import CrossCheck
from impreg.report.figures.figure_data import KINDS
from impreg.report.options import PlotKind, PlotOptions, ReportOptions
from impreg.report.results.request import ReportRequest
from tests.support import ROOT, require_r


def public_objects():
    for module in (impreg, impreg.r):
        for name in module.__all__:
            value = getattr(module, name)
            yield f"{module.__name__}.{name}", value
            if inspect.isclass(value):
                for member in vars(value):
                    if not member.startswith("_"):
                        yield f"{name}.{member}", getattr(value, member)


PUBLIC = dict(public_objects())
CALLS = {
    name: value
    for name, value in PUBLIC.items()
    if callable(value) and not (inspect.isclass(value) and issubclass(value, Exception))
}
WITH_EXAMPLES = {**CALLS, "impreg": impreg, "Range": Range, "CrossCheck": CrossCheck}
PROPERTIES = {name: value for name, value in PUBLIC.items() if isinstance(value, property)}


def sections(value):
    _, *parts = re.split(r"^(\w+)\n-{3,}\n", inspect.getdoc(value) or "", flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def explained(section):
    """Give the names that have an indented explanation under them."""
    headings = re.findall(r"^(\w.*)\n {4}\S", section, flags=re.MULTILINE)
    return {name for heading in headings for name in heading.split(", ")}


def keywords(call):
    for name, parameter in inspect.signature(call).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            assert typing.get_origin(parameter.annotation) is typing.Unpack, f"**{name} is untyped"
            yield from typing.get_args(parameter.annotation)[0].__annotations__
        elif name != "self":
            yield name


@pytest.fixture(scope="module")
def fit():
    return impreg.from_estimates({"x": 2}, [[1]], impreg.Prior({"x": (0, 1)}, n0=5), nobs=80)


@pytest.mark.parametrize("name", [name for name in CALLS if name != "impreg.Fit"])
def test_a_call_explains_its_parameters_and_its_result(name):
    call = CALLS[name]
    found = sections(call)
    assert explained(found.get("Parameters", "")) == set(keywords(call))
    assert inspect.isclass(call) or explained(found.get("Returns", ""))


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_example_runs(name, tmp_path, monkeypatch):
    text = sections(WITH_EXAMPLES[name])["Examples"]
    if "impreg.r." in text:
        require_r()
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(text, {"impreg": impreg}, name, None, 0)
    outcome = doctest.DocTestRunner(False, optionflags=doctest.NORMALIZE_WHITESPACE).run(example)
    assert outcome.attempted
    assert not outcome.failed


def test_every_property_is_explained():
    assert [name for name, value in PROPERTIES.items() if not value.__doc__] == []


@pytest.mark.parametrize("result", [Range, CrossCheck])
def test_a_result_explains_its_fields(result):
    assert explained(sections(result)["Attributes"]) == set(result.__annotations__)


def test_every_number_in_a_result_is_explained(fit):
    for method, names in [
        (fit.summary, fit.summary().columns),
        (fit.prior_sensitivity, fit.prior_sensitivity().columns),
        (fit.canonical, fit.canonical().columns),
        (fit.joint_conflict, JointConflict._fields),
    ]:
        assert [name for name in names if f"`{name}`" not in sections(method)["Returns"]] == []


def test_the_typed_options_are_those_that_the_calls_take(fit):
    assert set(ReadingOptions.__annotations__) == set(ReadOptions.__struct_fields__)
    assert set(ReportOptions.__annotations__) == set(ReportRequest.__annotations__)
    assert set(typing.get_args(PlotKind)) == set(KINDS)
    with pytest.raises(impreg.ImpregError, match='Did you mean "level"') as refusal:
        fit.plot(levle=0.9)
    offered = re.findall(r'"(\w+)"', str(refusal.value).partition("has:")[2])
    assert set(offered) == set(PlotOptions.__annotations__)


def test_help_shows_no_plumbing_and_names_no_file_outside_the_package(fit):
    assert set(dir(impreg)) == {*impreg.__all__, "__version__", "r"}
    assert [name for name in dir(fit) if "inference" in name and name[0] != "_"] == []
    for subject in (impreg, impreg.r, CrossCheck):
        text = pydoc.render_doc(subject, renderer=pydoc.plaintext)
        assert not re.findall(r"docs/|\.md\b|__getattr__|\bexact\b", text)


def test_a_wrong_keyword_is_a_type_error(tmp_path):
    right = [
        "import impreg",
        'prior = impreg.Prior({"x": (0, 1)}, n0=5)',
        'fit = impreg.fit("y ~ x", "a.csv", prior, decimal=",", weights=[1, 2])',
        'fit.plot("strength", coefficients=["x"], level=0.9)',
        'fit.write_report("a.pdf", paper="Letter", scenarios={"other": prior}, date=True)',
        'impreg.r.cross_check(fit, "a.csv", weights="w")',
    ]
    wrong = [
        'impreg.fit("y ~ x", "a.csv", prior, shet=1)',
        'fit.predict("a.csv", decimal=";")',
        'fit.plot("strenght")',
        'fit.plot(title="A")',
        'fit.write_report("a.pdf", titel="A")',
        'fit.write_report("a.pdf", paper="A5")',
        'impreg.r.cross_check(fit, "a.csv", weight="w")',
        "impreg.fitt",
    ]
    program = "\n".join(right + wrong)
    command = [sys.executable, "-m", "mypy", "--config-file=", "--follow-imports=silent"]
    command += ["--no-site-packages", f"--cache-dir={tmp_path}"]
    done = subprocess.run([*command, "-c", program], cwd=ROOT, capture_output=True, text=True)
    lines = {int(line) for line in re.findall(r"<string>:(\d+): error", done.stdout)}
    assert lines == set(range(len(right) + 1, len(right + wrong) + 1)), done.stdout + done.stderr
