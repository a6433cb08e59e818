"""Jinja, always in its sandbox: a template may come with someone else's analysis file."""

import functools
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup, escape

from impreg.errors import ImpregError
from impreg.report.numbers import TYPESET


def fill_template(name: str, **context: Any) -> str:
    """Fill one of impreg's own templates."""
    return _environment().get_template(name).render(context)


def fill_user_template(path: Path, **context: Any) -> str:
    """Fill a user's template. It may extend or import impreg's own, and can read no other file."""
    source = read_text(path, "template")
    try:
        return _environment().from_string(source).render(context)
    except Exception as error:  # A template can raise whatever its expressions do.
        line = f", line {error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
        cause = f"{type(error).__name__}: {error}"
        raise ImpregError(f'The template "{path}" failed{line}. {cause}') from None


def read_text(path: Path, argument: str) -> str:
    if not path.is_file():
        raise ImpregError(f'{argument} must be the path of a file; there is none at "{path}".')
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise ImpregError(f'Cannot read {argument} "{path}" as UTF-8 text: {error}.') from None


def _typeset(text: str) -> Markup:
    """Write n0 with markup, since the text font has no subscript digits."""
    return escape(text).replace(TYPESET.n0, Markup("<i>n</i><sub>0</sub>"))


@functools.cache
def _environment() -> jinja2.Environment:
    environment = ImmutableSandboxedEnvironment(
        loader=jinja2.PackageLoader("impreg.templates", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["typeset"] = _typeset
    return environment
