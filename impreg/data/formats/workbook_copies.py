"""Changed copies of a workbook's bytes, from which the library reads what it otherwise hides."""

import io
import re
import zipfile
from collections.abc import Callable

NOT_COMPUTED = "a formula with no stored value"

# Empty text is a value that a formula may store, and its cell then has the type "str".
_XLSX_FORMULA = re.compile(
    rb"<(?P<tag>(?P<prefix>\w+:|)c)\b(?P<attributes>[^>]*)(?<!/)>\s*"
    rb"<(?P=prefix)f\b(?:[^>]*/>|[^<]*</(?P=prefix)f>)\s*"
    rb"(?P<value><(?P=prefix)v\s*(?:/>|></(?P=prefix)v>)\s*)?</(?P=tag)>"
)
_XLSX_TYPE = re.compile(rb'\st="(\w*)"')
_ODS_FORMULA = re.compile(
    rb"<table:table-cell(?![^>]*:value-type=)([^>]* table:formula=[^>]*?)"
    rb"(?:/>|></table:table-cell>)"
)
_ANY_XLSX_FORMULA = re.compile(rb"f[ >/]")  # far quicker to look for
# An .xls describes each style in an XF record, which holds a font and then a number format.
_XLS_STYLE = re.compile(rb"(\xe0\0[\x10\x14]\0..)..", re.DOTALL)


def with_formulas_marked(content: bytes) -> bytes:
    """Give each formula that has no stored value the text NOT_COMPUTED. It would read as empty."""
    return _changed_archive(content, _mark_formulas) if content.startswith(b"PK") else content


def without_formats(content: bytes) -> bytes:
    """Drop the number formats, so that times are read as the numbers that are stored."""
    if not content.startswith(b"PK"):
        return _XLS_STYLE.sub(rb"\1\0\0", content)
    return _changed_archive(content, lambda name, part: None if "xl/styles." in name else part)


def _mark_formulas(name: str, part: bytes) -> bytes:
    if name == "content.xml":
        text = f'office:value-type="string" office:string-value="{NOT_COMPUTED}"'.encode()
        return _ODS_FORMULA.sub(rb"<table:table-cell\1 " + text + b"/>", part)
    if "worksheets/" in name and _ANY_XLSX_FORMULA.search(part):
        return _XLSX_FORMULA.sub(_marked_cell, part)
    return part


def _marked_cell(cell: re.Match[bytes]) -> bytes:
    if cell["value"] and _XLSX_TYPE.findall(cell["attributes"]) == [b"str"]:
        return cell[0]
    attributes = _XLSX_TYPE.sub(b"", cell["attributes"])
    value = b"<%bv>%b</%bv>" % (cell["prefix"], NOT_COMPUTED.encode(), cell["prefix"])
    return b'<%b%b t="str">%b</%b>' % (cell["tag"], attributes, value, cell["tag"])


def _changed_archive(content: bytes, change: Callable[[str, bytes], bytes | None]) -> bytes:
    """Change each part of a zip archive, and leave out those that become None."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(copy, "w") as new:
        for name in dict.fromkeys(old.namelist()):
            if (part := change(name, old.read(name))) is not None:
                new.writestr(name, part)
    return copy.getvalue()
