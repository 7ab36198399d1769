"""Count each visitor once, in a log that has a row for each visit."""

import re

import numpy as np
import pandas as pd

from bayeslab._tables.advice import Refusal
from bayeslab._tables.cells import each, is_missing, key, number, text
from bayeslab._tables.table import Table

PEOPLE = "user|visitor|customer|client|member|patient|participant|subject|cookie|e-?mail( address)?"
ID = re.compile(rf"(.* )?(({PEOPLE})(id)?|u{{0,2}}id)")
YEAR_FIRST = re.compile(r"\d{4}[-/.]W?\d\d?(?!\d)(?!.*[AaPp]\.?[Mm]).*")


def repeating_ids(table: Table) -> list[str]:
    """The unused columns that are headed like ids, and hold some of their ids twice."""
    found = []
    for column in (one for one in table.unused if ID.fullmatch(key(one))):
        ids = pd.Index(table.cells[column], dtype=table.cells[column].dtype)
        again = [] if ids.is_unique or ids.nunique() == 1 else ids[ids.duplicated()].unique()
        if not all(map(is_missing, again)):
            found.append(column)
    return found


def _in_time_order(table: Table, periods: list[str]) -> np.ndarray:
    """The rows' places, earliest first. Days and months in either order would need a guess."""
    keys = []
    for column in periods:
        numbers, labels = table.read(column, number, float), table.read(column)
        if not np.isnan(numbers).any():
            keys.append(numbers)
        elif all(map(YEAR_FIRST.fullmatch, dates := set(labels))):
            by_date = sorted(dates, key=lambda date: list(map(int, re.findall(r"\d+", date))))
            keys.append(pd.Index(by_date).get_indexer(labels))
        else:
            raise Refusal(
                f"some visitors come in several periods, and count in their first. So {column!r} "
                "must hold numbers, or dates such as 2027-01-31"
            )
    return np.lexsort(keys[::-1])


def once_each(table: Table, hits: np.ndarray) -> np.ndarray:
    """Keep each visitor's earliest row, and say for each whether any of their rows was a hit."""
    (column,), periods = table.used_as("visitor"), table.used_as("period")
    spelling, spellings = pd.factorize(table.cells[column], use_na_sentinel=False)
    # A row with no id is a visitor of its own.
    is_blank = each(spellings, is_missing, bool)[spelling]
    who = np.where(is_blank, -1 - np.arange(len(hits)), spelling)
    rows = pd.DataFrame({role: table.codes(table.used_as(role))[0] for role in ("arm", "period")})
    visits = rows.assign(hit=hits).groupby([table.codes(table.used_as("by"))[0], who], sort=False)
    is_torn, is_spread = (visits[role].transform("nunique").to_numpy() > 1 for role in rows)
    order = _in_time_order(table, periods) if is_spread.any() else np.arange(len(hits))
    is_later = np.empty(len(hits), dtype=bool)
    is_later[order] = pd.Index(visits.ngroup().to_numpy()[order]).duplicated()
    if returns := (is_later & ~is_torn).sum():
        table.notices.append(f"{returns:,} later rows count toward their visitor's first")
    if torn := (is_torn & ~is_later).sum():
        example = text(table.cells[column][is_torn.argmax()])
        table.notices.append(f"left out {torn:,} who saw more than one arm, such as {example!r}")
    if is_torn.all():
        raise Refusal(f"every id in {column!r} is in more than one arm, so it names no visitors")
    table.leave_out(is_later | is_torn)
    return visits["hit"].transform("max").to_numpy()[~(is_later | is_torn)]
