"""The cells of an xlsx, ods or xls workbook. An error cell reads as its text, such as #REF!."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from typing import Any

from python_calamine import CalamineWorkbook, CellError

from bayeslab._tables.advice import Refusal

MAX_UNPACKED_MEGABYTES = 250
MAX_CELLS = 6_000_000
ZIP, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
XLSX_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')
ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)( [^>]*|/?)>")
REPEATS = re.compile(rb'-repeated="(\d+)"')


def _corners(xml: bytes) -> Iterator[tuple[int, int]]:
    """The last row and the last column that hold anything, for each sheet in this XML."""
    if found := XLSX_CELL.findall(xml):
        letters = max({letters for letters, _ in found}, key=lambda one: (len(one), one))
        yield int(found[-1][1]), reduce(lambda total, letter: 26 * total + letter - 64, letters, 0)
    row = column = last_row = last_column = 0
    for kind, attributes in ODS_TAG.findall(xml):
        repeats = int(count[1]) if (count := REPEATS.search(attributes)) else 1
        if kind == b"-row":
            row, column = row + repeats, 0
        elif kind == b"-cell":
            column += repeats
            if b"value-type" in attributes:
                last_row, last_column = row, max(last_column, column)
        else:
            yield last_row, last_column
            row = last_row = last_column = 0
    yield last_row, last_column


def _unzipped(raw: bytes) -> bytes:
    """The one file in a zipped download, or the zip itself if it is a workbook."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if sum(part.file_size for part in archive.filelist) > MAX_UNPACKED_MEGABYTES * 1e6:
            raise ValueError(f"it unpacks to more than the limit of {MAX_UNPACKED_MEGABYTES} MB")
        names = [name for name in archive.namelist() if not re.search(r"^__MACOSX|/$", name)]
        if len(names) == 1:
            inner = archive.read(names[0])
            return _unzipped(inner) if inner.startswith(ZIP) else inner
        if not {"[Content_Types].xml", "content.xml"}.intersection(names):
            raise ValueError(f"it is a zip of {len(names)} files. Unzip it, and name one of them")
        # calamine fills a sheet's whole rectangle, so one stray cell could use all the memory.
        for rows, columns in (corner for name in names for corner in _corners(archive.read(name))):
            if rows * columns > MAX_CELLS:
                raise ValueError(
                    f"a sheet reaches row {rows:,} and column {columns:,}, past the limit of "
                    f"{MAX_CELLS:,} cells. Delete any stray cell out there, or save it as CSV"
                )
    return raw


def opened(raw: bytes) -> bytes | dict[str, list[list[Any]]]:
    """The rows of each sheet, if the file is a workbook. If not, the bytes of its text."""
    try:
        if not (raw := _unzipped(raw) if raw.startswith(ZIP) else raw).startswith((ZIP, XLS)):
            return raw
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
        cells = {s.name: s.to_python(skip_empty_area=False, preserve_errors=True) for s in sheets}
    # A damaged file can raise almost anything.
    except Exception as error:
        raise Refusal(f"cannot be opened: {error}") from error
    return {
        name: [[str(cell) if isinstance(cell, CellError) else cell for cell in row] for row in rows]
        for name, rows in cells.items()
    }
