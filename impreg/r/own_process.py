"""Running a function in a new Python process, away from R's shared libraries.

A process holds one version of each shared library. Once R has drawn a plot or downloaded a file,
it holds the system's Pango, expat and OpenSSL, which may be too old for this Python. Matplotlib,
WeasyPrint and pypdf then cannot be imported, so whatever needs them runs here.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import impreg
from impreg.errors import ImpregError

# The process is too brief to gain from collecting garbage, at its end or before.
_PROGRAM = f"import gc; gc.disable(); from {__name__} import _serve; _serve(); gc.freeze()"


def call(function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    """Return the function's value, and pass on its warnings and its exception."""
    # Inside the R package, impreg is not on Python's path.
    search_path = [str(Path(impreg.__file__).parent.parent), *filter(None, sys.path)]
    done = subprocess.run(
        [sys.executable, "-P", "-c", _PROGRAM],
        input=pickle.dumps((function, arguments, options)),
        capture_output=True,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(search_path)},
    )
    if done.returncode:
        printed = done.stderr.decode(errors="replace")
        raise RuntimeError(f"Python stopped with status {done.returncode}.\n{printed}")
    value, error, warned = pickle.loads(done.stdout)
    for message, category in warned:
        warnings.warn(message, category, stacklevel=2)
    if error is not None:
        raise error
    return value


def _serve() -> None:
    """In the new process: read a call from standard input, and write its outcome."""
    value, error = None, None
    with warnings.catch_warnings(record=True) as caught, contextlib.redirect_stdout(sys.stderr):
        try:
            function, arguments, options = pickle.load(sys.stdin.buffer)
            value = function(*arguments, **options)
        except (ImpregError, ImportError) as expected:
            error = expected
    warned = [(str(warning.message), warning.category) for warning in caught]
    pickle.dump((value, error, warned), sys.stdout.buffer)
