"""Libraries that may be missing, or may lack what they need from the system."""

import importlib
from types import ModuleType

from impreg.errors import ImpregError


def require(module: str, purpose: str, fix: str) -> ModuleType:
    """Import a module, or say what it is for, why it failed and how to get it."""
    try:
        return importlib.import_module(module)
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0][:160]
        raise ImpregError(
            f"{purpose} needs {module.partition('.')[0]}, which did not load ({cause}). {fix}"
        ) from error
