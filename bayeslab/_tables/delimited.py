"""The cells of a text file, with any of the usual separators between them."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import pandas as pd
from bs4 import UnicodeDammit

from bayeslab._tables.advice import Refusal
from bayeslab._tables.cells import each, key

# The first wins a tie, so decimal commas and "Lee, Ann" are not split.
SEPARATORS = [";", "\t", "|", ",", " "]
TOP_ROWS, TOP_CHARACTERS = 130, 2_000_000
AS_WRITTEN = {"na_filter": False, "skip_blank_lines": False, "skipinitialspace": True}
# No spreadsheet writes these, but long strings of answers such as ABDCA can pass for them.
MAINFRAMES = ["cp037", "cp273", "cp424", "cp500", "cp875", "cp1026", "cp1140"]
TOO_WIDE = "row {} has more cells than the header. Put quotes around any that holds the separator"
OPEN_QUOTE = "a quotation mark in row {} swallows later rows. Close it, or delete it"


def decode(raw: bytes, encoding: str | None) -> str:
    """The file's text. With no `encoding`, valid UTF-8 is taken as such."""
    try:
        given = encoding and raw.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise Refusal(f"encoding= does not fit: {error}", {"Or": {"encoding": None}}) from error
    detected = partial(UnicodeDammit, user_encodings=["utf-8"], exclude_encodings=MAINFRAMES)
    if "\0" in (text := given or detected(raw).unicode_markup or ""):
        raise Refusal("it cannot be read as text", {"If it is UTF-16": {"encoding": "utf-16"}})
    return text


def tops(text: str) -> dict[str, list[list[str]]]:
    """The first rows under each separator: that with the most even rows first, and spaces last."""
    split, evenness = {}, {}
    for separator in SEPARATORS:
        lines = io.StringIO(text[:TOP_CHARACTERS], newline=None)
        with suppress(csv.Error):
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            split[separator] = list(islice(reader, TOP_ROWS))
            lengths = [len(row) for row in split[separator] if row]
            alike = max(Counter(n for n in lengths if n > 1).values(), default=0)
            evenness[separator] = (separator != " ", alike / len(lengths)) if alike > 1 else ()
    return {one: split[one] for one in sorted(split, key=evenness.__getitem__, reverse=True)}


def split(text: str, separator: str, top: list[list[str]], place: int, few: Any) -> tuple[Any, Any]:
    """The header, which is at this `place` in the `top` rows, and the columns beneath it."""
    header, lengths = top[place], {len(row) for row in top[place + 1 :] if row}
    # R gives its row names no heading. Elsewhere an extra cell is an unquoted thousands mark.
    could_be_r = (separator == "\t" or text[0] == '"') and lengths == {len(header) + 1}
    header = ["", *header] if could_be_r and top[place + 1][-1] else header
    width = max([len(header), *lengths])
    kinds = {n: "category" for n, name in enumerate(header) if key(name) in few}
    # A first row with a word in it stops pandas from taking the categories 1.1 and 1.10 for one.
    lead = separator.join("x" if n in kinds else "0" for n in range(width))
    layout = {"sep": separator, "skiprows": range(1, place + 2), "names": range(width)}
    try:
        source = io.BytesIO(f"{lead}\n{text}".encode())
        grid = pd.read_csv(source, dtype=kinds or object, low_memory=False, **layout, **AS_WRITTEN)
    except pd.errors.ParserError as error:
        if found := re.search(r"inside string starting at row (\d+)", str(error)):
            raise Refusal(OPEN_QUOTE.format(found[1])) from error
        found = re.search(r"in line (\d+)", str(error))
        raise Refusal(TOO_WIDE.format(int(found[1]) - 1) if found else str(error)) from error
    columns = [column.values[1:] for _, column in grid.items()]
    if '"' in text and max(map(text.rstrip().count, "\r\n")) >= place + len(grid):
        for n, cells in enumerate(columns):
            swallows = each(cells, partial(_holds_rows, separator, (width - 1 - n, n)), bool)
            if swallows.any():
                raise Refusal(OPEN_QUOTE.format(place + 2 + swallows.argmax()))
    return header, columns


def _holds_rows(separator: str, missing: tuple[int, int], cell: Any) -> bool:
    """Whether the cell's first line would complete its row, and its last would begin another."""
    gaps = [line.count(separator) for line in str(cell).splitlines()]
    return len(gaps) > 1 and (gaps[0], gaps[-1]) == missing
