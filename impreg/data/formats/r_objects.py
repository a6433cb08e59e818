"""R's serialized objects, as rdata parses them, with their compact forms (ALTREP) written out."""

import codecs
import math
from pathlib import Path
from typing import Any

import numpy as np
from rdata.parser import CharFlags, RObjectType

from impreg.data.formats.r_parser import parse_r_file, stored_strings
from impreg.errors import ImpregError

_LATIN1, _UTF8 = int(CharFlags.LATIN1), int(CharFlags.UTF8)  # far quicker than the enumeration
_NA_PAYLOAD = 1954  # the low bits that tell R's NA from other NaNs


class RObject:
    """One object of a file. It is expanded only when it is asked for.

    rdata's own expansion is not used: it cuts a falling sequence short, and misspells numbers.
    """

    def __init__(self, node: Any, encoding: str) -> None:
        self._encoding = encoding
        attributes = node.attributes
        if node.info.type == RObjectType.ALTREP:
            attributes = node.value[2]
        self._attributes = _named_items(attributes)
        while _compact_form(node).startswith("wrap_"):
            node = node.value[1].value[0]
        self._node = node

    @property
    def type(self) -> RObjectType:
        form = _compact_form(self._node)
        if form and form not in _COMPACT_TYPES:
            raise ImpregError(
                f'it holds a vector of the kind "{form}", which only its R package can read. '
                "Save it with saveRDS(data, file, version = 2)."
            )
        return _COMPACT_TYPES[form] if form else RObjectType(self._node.info.type)

    def attribute(self, name: str) -> "RObject | None":
        node = self._attributes.get(name)
        return None if node is None else RObject(node, self._encoding)

    def text_attribute(self, name: str, errors: str = "strict") -> list[str | None]:
        found = self.attribute(name)
        return found.strings(errors) if found and found.type == RObjectType.STR else []

    def item(self, place: int) -> "RObject":
        return RObject(self._node.value[place], self._encoding)

    def named_items(self) -> dict[str, "RObject"]:
        """Give the objects that `save` wrote, which come as a pairlist."""
        items = _named_items(self._node)
        return {name: RObject(node, self._encoding) for name, node in items.items()}

    def array(self) -> Any:
        """Give the numbers or logicals. Missing integers and logicals are masked."""
        if not _compact_form(self._node):
            return self._node.value
        length, start, step = self._node.value[1].value
        sequence = start + step * np.arange(length)
        return sequence.astype(np.int32) if self.type == RObjectType.INT else sequence

    def strings(self, errors: str = "strict") -> list[str | None]:
        if not _compact_form(self._node):
            return [self._decoded(flags, raw, errors) for flags, raw in stored_strings(self._node)]
        # `as.character` keeps the numbers, and the option scipen, until the text is needed.
        numbers, scipen = self._node.value[1].value
        return _as_character(RObject(numbers, self._encoding).array(), int(scipen.value[0]))

    def _decoded(self, flags: int, raw: bytes | None, errors: str) -> str | None:
        if raw is None:
            return None
        if flags & _LATIN1:  # which R takes to be Windows-1252
            return raw.decode("cp1252", "backslashreplace")
        return raw.decode("utf-8" if flags & _UTF8 else self._encoding, errors)


_COMPACT_TYPES = {
    "compact_intseq": RObjectType.INT,
    "compact_realseq": RObjectType.REAL,
    "deferred_string": RObjectType.STR,
}


def load_object(path: Path, encoding: str | None) -> RObject:
    """Read what `saveRDS` or `save` wrote. `encoding` is for text that is not marked with one."""
    try:
        parsed = parse_r_file(path.read_bytes())
    except NotImplementedError as error:
        if not str(error).startswith("Type "):
            raise
        raise ImpregError(
            f"it holds an object that only R can read, such as a raw vector ({error}). "
            "Save the data frame by itself, without such columns."
        ) from None
    return RObject(parsed.object, encoding or _native_encoding(parsed.extra.encoding))


def _native_encoding(recorded: str | None) -> str:
    """R records ASCII in the C locale, where it passes the bytes of UTF-8 through."""
    try:
        name = codecs.lookup(recorded or "utf-8").name
    except LookupError:
        return "utf-8"
    return "utf-8" if name == "ascii" else name


def _symbol_name(symbol: Any) -> str:
    return str((symbol.referenced_object or symbol).value.value.decode(errors="replace"))


def _named_items(pairlist: Any) -> dict[str, Any]:
    items = {}
    while pairlist is not None and pairlist.info.type == RObjectType.LIST:
        if pairlist.tag is not None:
            items[_symbol_name(pairlist.tag)] = pairlist.value[0]
        pairlist = pairlist.value[1]
    return items


def _compact_form(node: Any) -> str:
    """Name the node's ALTREP class. The name is empty for an ordinary object."""
    return _symbol_name(node.value[0].value[0]) if node.info.type == RObjectType.ALTREP else ""


def _as_character(numbers: Any, scipen: int) -> list[str | None]:
    if numbers.dtype.kind == "i":
        return [None if number is None else str(number) for number in numbers.tolist()]
    is_na = np.isnan(numbers) & (numbers.view(np.uint64) & 0xFFFF_FFFF == _NA_PAYLOAD)
    return [
        None if missing else _written(number, scipen)
        for number, missing in zip(numbers.tolist(), is_na.tolist(), strict=True)
    ]


def _written(number: float, scipen: int) -> str:
    """R writes 15 digits, in fixed notation unless that is more than `scipen` longer."""
    if not math.isfinite(number):
        return {"inf": "Inf", "-inf": "-Inf", "nan": "NaN"}[str(number)]
    number += 0.0  # R shows no negative zero
    mantissa, exponent = f"{number:.14e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = len(mantissa.partition(".")[2]) - int(exponent)
    fixed, scientific = f"{number:.{max(0, decimals)}f}", f"{mantissa}e{exponent}"
    return fixed if len(fixed) <= len(scientific) + scipen else scientific
