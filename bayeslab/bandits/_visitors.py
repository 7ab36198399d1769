"""Count each visitor once, in a log that has a row for each visit."""

import re
from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd

from bayeslab._tables.advice import Refusal
from bayeslab._tables.cells import is_missing, key, text
from bayeslab._tables.table import Table
from bayeslab.bandits._periods import in_time_order

PEOPLE = "user|visitor|customer|client|member|patient|participant|subject|cookie|e-?mail( address)?"
ID = re.compile(rf"(.* )?(({PEOPLE})(id)?|u{{0,2}}id|ip( address)?)")
NOBODY = {"-", "none", "unknown", "undefined", "anonymous", "guest", "(not set)", "#n/a"}
NOBODY |= {"\\n", "<na>", "-1", str(UUID(int=0))}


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
    # An export that had blanks among its ids writes 101 as 101.0.
    return key(cell) if "@" in key(cell) else re.sub(r"^(\d+)\.0$", r"\1", text(cell))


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
    order = in_time_order(table, periods) if is_spread.any() else np.arange(len(hits))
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
