"""Finds the merged cells of an OpenDocument sheet, which the workbook library does not report."""

import io
import zipfile
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
Corner = tuple[int, int]  # a row and a column, from 0


class Merge(NamedTuple):
    """A merged cell covers several lines of a sheet, several places in a line, or both."""

    lines: range
    places: range


def ods_merges(path: Path, sheet_name: str) -> list[tuple[Corner, Corner]]:
    """List the first and last corner of each merged cell."""
    with zipfile.ZipFile(path) as archive:
        content = archive.read("content.xml")
    if b"-spanned" not in content:
        return []
    merges = []
    top = 0
    for _, element in ElementTree.iterparse(io.BytesIO(content)):
        if element.tag == f"{_TABLE}table-row":
            merges += _merges_in_row(element, top)
            top += _count(element, "rows-repeated")
            element.clear()
        elif element.tag == f"{_TABLE}table":
            if element.get(f"{_TABLE}name") == sheet_name:
                return merges
            merges, top = [], 0
    return []


def _merges_in_row(row: ElementTree.Element, top: int) -> list[tuple[Corner, Corner]]:
    merges = []
    left = 0
    for cell in row:
        height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if height > 1 or width > 1:
            merges.append(((top, left), (top + height - 1, left + width - 1)))
        left += _count(cell, "columns-repeated")
    return merges


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
