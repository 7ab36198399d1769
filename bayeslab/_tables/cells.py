"""What a cell says: its text, and its number under either decimal mark."""

import math
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

MISSING = {"", "na", "n/a", "nan", "null"}
TRUTHS = dict.fromkeys(["true", "yes", "y", "right", "correct"], 1.0)
TRUTHS |= dict.fromkeys(["false", "no", "n", "wrong", "incorrect"], 0.0)
# Thousands marks come in threes (or India's twos), and never together with an exponent.
NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d+)?"
        rf"|[1-9]\d{{0,2}}(?:[{other}\s'’]\d{{2,3}})*[{other}\s'’]\d{{3}}(?:[{mark}]\d*)?)\s?%?"
    )
    for mark, other in [(".", ","), (",", ".")]
}
# A table's columns share a few spellings.
remembered = lru_cache(4096, typed=True)


def text(cell: Any) -> str:
    """The cell as a person would type it."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip()
    if isinstance(cell, float | np.floating) and cell.is_integer():
        return str(int(cell))
    return "" if pd.isna(cell) is True else str(cell)


@remembered
def key(name: Any) -> str:
    """A name without the differences that people do not mean: case, spaces and underscores."""
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", text(name))).strip().casefold()


def is_missing(cell: Any) -> bool:
    """Whether the cell says that there is no value. A spreadsheet's #N/A is an error instead."""
    return key(cell) in MISSING


def number(cell: Any, mark: str = ".") -> float:
    """The cell's value, if `mark` is the decimal mark, or NaN if it is no number."""
    spelling = key(cell).replace("−", "-")
    # A workbook's or a DataFrame's own numbers have no spelling to choose.
    mark = mark if isinstance(cell, str) else "."
    if not NUMBER[mark].fullmatch(spelling):
        return TRUTHS.get(spelling, math.nan)
    value = float(re.sub(rf"[^\de+{mark}-]", "", spelling).replace(",", "."))
    value /= 100 if spelling.endswith("%") else 1
    return value if math.isfinite(value) else math.nan


@remembered
def any_number(cell: Any) -> float:
    """The cell's value under whichever mark can read it. Not for numbers that may pass 999."""
    return value if not math.isnan(value := number(cell)) else number(cell, ",")


@remembered
def as_mark(cell: Any) -> float:
    """1 or 0, or NaN for a blank, or -1 if the cell is none of those."""
    return math.nan if is_missing(cell) else value if (value := any_number(cell)) in (0, 1) else -1


def each(cells: Any, read: Callable[[Any], Any], dtype: type = object) -> np.ndarray:
    """`read` of every cell. A million cells share a few spellings, and each is read once."""
    codes, spellings = pd.factorize(cells, use_na_sentinel=False)
    return np.array([read(spelling) for spelling in spellings], dtype)[codes]
