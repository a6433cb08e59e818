"""R from Python: fit an R model, or check a fit against R's `lm`. rpy2 is loaded on first use."""

from impreg.r.checking import cross_check
from impreg.r.models import fit
from impreg.r.session import r_version

__all__ = ["cross_check", "fit", "r_version"]
