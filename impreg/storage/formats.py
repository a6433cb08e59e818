"""Each kind of saved file with its versions, and the way from any of them to the newest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from impreg.errors import ImpregError
from impreg.storage import version_1, version_2
from impreg.version import VERSION

Json = dict[str, Any]


@dataclass(frozen=True)
class Format:
    """`schemas` start at version 1. Each of the `migrations` leads from one to the next."""

    name: str
    description: str
    schemas: Sequence[type[version_1.Schema]]
    migrations: Sequence[Callable[[Json], Json]]

    @property
    def newest(self) -> int:
        return len(self.schemas)

    def migrated(self, content: Json, version: int) -> Any:
        """Check plain data against its own version, and return it in the newest schema."""
        checked = msgspec.convert(content, self.schemas[version - 1])
        for step in range(version, self.newest):
            content = self.migrations[step - 1](msgspec.to_builtins(checked))
            checked = msgspec.convert(content, self.schemas[step])
        return checked


def check_version(version: int, newest: int, description: str) -> None:
    """Refuse a version that is too new, or that never existed. Every older one can be read."""
    if version > newest:
        raise ImpregError(
            f"{description} has format version {version}, from a newer impreg; this one "
            f"({VERSION}) reads up to version {newest}. Upgrade impreg."
        )
    if version < 1:
        raise ImpregError(f"{description} has format version {version}, but versions start at 1.")


def _fit_1_to_2(fit: Json) -> Json:
    """Version 1 always took a σ that was not given from the residuals alone."""
    sigma = "residuals" if fit["sigma"] is None else fit["sigma"]
    return fit | {"prior": _prior_1_to_2(fit["prior"]), "sigma": sigma}


def _prior_1_to_2(prior: Json) -> Json:
    """Version 1 always moved the sds together."""
    return prior | {"vary": "together"} if prior["sd"] else prior


def _record_1_to_2(record: Json) -> Json:
    """Version 1 had no digest of its own, and did not say whether a template or CSS was used."""
    scenarios = {name: _prior_1_to_2(each) for name, each in record["options"]["scenarios"].items()}
    options = record["options"] | {"scenarios": scenarios}
    return record | {"sha256": None, "styled_with": None, "options": options}


FIT = Format("impreg-fit", "The saved fit", (version_1.Fit, version_2.Fit), (_fit_1_to_2,))
RECORD = Format(
    "impreg-report", "The report's record", (version_1.Record, version_2.Record), (_record_1_to_2,)
)
