"""Count each visitor once, in a log that has a row for each visit."""

import re
import warnings
from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from bayeslab._tables.advice import Refusal
from bayeslab._tables.cells import is_missing, key, number, text
from bayeslab._tables.table import Table

PEOPLE = "user|visitor|customer|client|member|patient|participant|subject|cookie|e-?mail( address)?"
ID = re.compile(rf"(.* )?(({PEOPLE})(id)?|u{{0,2}}id)")
NOBODY = {"-", "none", "unknown", "undefined", "anonymous", "guest", "(not set)", "#n/a"}
YEAR_FIRST = re.compile(r"\d{4}[-/.]W?\d\d?(?!\d)(?!.*[AaPp]\.?[Mm]).*")


def _repeats(cells: Any) -> bool:
    # Sorting numbers is the quickest way to see that a million ids all differ.
    ids = np.asarray(cells)
    hashes = np.sort(ids if ids.dtype.kind == "i" else np.fromiter(map(hash, ids), np.int64))
    if (hashes[1:] != hashes[:-1]).all():
        return False
    times = pd.Series(ids).value_counts(dropna=False)
    return len(times) > 1 and not all(map(is_missing, times.index[times > 1]))


def repeating_ids(table: Table) -> list[str]:
    """The unused columns that are headed like ids, and hold some of their ids twice."""
    return [one for one in table.unused if ID.fullmatch(key(one)) and _repeats(table.cells[one])]


def _identity(cell: Any) -> str:
    """The same for every spelling of one id, and empty for none. Only addresses ignore case."""
    if is_missing(cell) or key(cell) in NOBODY:
        return ""
    return key(cell) if "@" in key(cell) else text(cell)


def _orders(dates: list[str]) -> set[tuple[str, ...]]:
    """The dates from first to last, under each way of reading them that fits them all."""
    if all(map(YEAR_FIRST.fullmatch, dates)):
        return {tuple(sorted(dates, key=lambda date: list(map(int, re.findall(r"\d+", date)))))}
    with warnings.catch_warnings(action="ignore"):
        forms = {guess_datetime_format(dates[0], dayfirst) or "" for dayfirst in (True, False)}
    readings = [
        pd.to_datetime(pd.Series(dates, dates), format=form, errors="coerce", utc=True)
        for form in forms
        if "%Y" in form and "%d" in form
    ]
    return {tuple(times.sort_values().index) for times in readings if times.notna().all()}


def _in_time_order(table: Table, periods: list[str]) -> np.ndarray:
    """The rows' places, earliest first, if the periods can be ordered without a guess."""
    keys = []
    for column in periods:
        numbers, labels = table.read(column, number, float), table.read(column)
        # 30.01 may be a day and a month, and week 1 may come after week 52.
        may_restart = 1 in numbers and len(np.unique(numbers)) < numbers.max() <= 53
        if (numbers % 1 == 0).all() and not may_restart:
            keys.append(numbers)
        elif len(orders := _orders(list(pd.unique(labels)))) == 1:
            keys.append(pd.Index(orders.pop()).get_indexer(labels))
        else:
            raise Refusal(
                f"some visitors count in the first of several periods, and {column!r} does not say "
                "which that is. Give dates such as 2027-01-31, or count 1, 2, 3 and so on"
            )
    return np.lexsort(keys[::-1])


def once_each(table: Table, hits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's trials and successes, with all that a visitor did put in their earliest row."""
    (column,), periods = table.used_as("visitor"), table.used_as("period")
    ids = table.read(column, _identity)
    cases = {"keep": "If each such row is another visitor", "skip": "To leave them out"}
    table.fail(is_blank := ids == "", column, "an id", None, **cases)
    who = np.where(is_blank, -1 - np.arange(len(hits)), pd.factorize(ids)[0])
    rows = pd.DataFrame({role: table.codes(table.used_as(role))[0] for role in ("arm", "period")})
    visits = rows.assign(hit=hits).groupby([table.codes(table.used_as("by"))[0], who], sort=False)
    is_torn, is_spread = (visits[role].transform("nunique").to_numpy() > 1 for role in rows)
    if is_torn.all():
        raise Refusal(f"every id in {column!r} is in more than one arm, so it names no visitors")
    order = _in_time_order(table, periods) if is_spread.any() else np.arange(len(hits))
    is_later = np.empty(len(hits), dtype=bool)
    is_later[order] = pd.Index(visits.ngroup().to_numpy()[order]).duplicated()
    if returns := (is_later & ~is_torn).sum():
        table.notices.append(f"rows that count toward their visitor's first: {returns:,}")
    if torn := (is_torn & ~is_later).sum():
        table.notices.append(
            f"left out {torn:,} who saw more than one arm, such as {ids[is_torn.argmax()]!r}, "
            f"with their {is_torn.sum():,} rows"
        )
    counts = ~(is_later | is_torn)
    return counts, counts * visits["hit"].transform("max").to_numpy()
