"""The labels of an experiment's periods: whether each has one spelling, and which came first."""

import re
import warnings
from itertools import filterfalse
from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from bayeslab._tables.advice import Refusal
from bayeslab._tables.cells import number, remembered
from bayeslab._tables.table import Table

PART = r"\d+|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(rf"\d{{5,8}}|({PART})([-/., ]+({PART})){{1,2}}\.?")
DIGITS = {1: "short", 2: "short", 3: "short", 4: "year"}
BEFORE_TIME = re.compile(r"(?<=\d)[,t ]+(?=\d\d?:\d\d)")
MIDNIGHT = re.compile(r"[0:.]+(z| utc|\+[0:]+)?|12[0:]+ ?am")
WEEKDAY_OR_ORDINAL = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+|(?<=\d)(st|nd|rd|th)")
YEAR_FIRST = re.compile(r"\d{4}[-/.]W?\d\d?(?!\d)(?!.*[AaPp]\.?[Mm]).*|20\d\d([01]\d[0-3]|[0-5])\d")
WORD_OR_OFFSET = re.compile(r"[^\W\d]{2,}|(?<=:\d\d) ?[+-][\d:]+")
ONE_SPELLING = re.compile(r"0|[1-9]\d{0,3}|\d{4}-\d\d-\d\d")
# Fewer trials than this can all go to one arm by chance, and change little.
TOO_MANY_ALONE = 20


def _parts(date: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", date)))


@remembered
def _spelling(day: str) -> tuple[Any, list[Any]]:
    """A date's numbers and month, and the kind of each. Any other label has no kinds."""
    if not DATE.fullmatch(bare := WEEKDAY_OR_ORDINAL.sub("", day)):
        return day, []
    parts = re.findall(PART, bare)
    kinds = [part.isalpha() or DIGITS.get(len(part), "all in one") for part in parts]
    values: list[Any] = [part[:3] if part.isalpha() else int(part) for part in parts]
    # 1/31 and 31/1 are one day, but 1/2 and 2/1 are two.
    if kinds[:2] == ["short", "short"] and max(values[:2]) > 12:
        values[:2] = sorted(values[:2])
    return tuple(values), kinds


def check_spellings(table: Table, column: str) -> None:
    """Stop at labels that could make two periods of one."""
    labels = pd.Series(table.read(column))
    first: dict[Any, str] = {}
    model = ""
    usual: list[Any] = []
    for label in labels.unique():
        day, *time = BEFORE_TIME.split(label.lower(), 1)
        parts, kinds = _spelling(day)
        if not usual:
            model, usual = label, kinds
        twin = first.setdefault((parts, *filterfalse(MIDNIGHT.fullmatch, time)), label)
        if (other := twin if kinds in ([], usual) else model) != label:
            table.fail((labels == label).to_numpy(), column, f"a period spelt like {other!r}")


def check_lone_arms(table: Table, arm: str, trials: np.ndarray) -> None:
    """Stop at an arm that a spelling may have parted from its rivals. A row is an arm's period."""
    tests, periods = table.used_as("by"), table.used_as("period")
    if all(map(ONE_SPELLING.fullmatch, set(table.labels(periods)))):
        return
    test = table.codes(tests)[0]
    (period, is_repeat), own = table.codes(tests + periods), table.codes([*tests, arm])[0]
    is_alone = np.bincount(period)[period] == 1
    misses_one = np.bincount(own)[own] < np.bincount(test, ~is_repeat)[test]
    table.fail(
        is_alone & misses_one & (trials >= TOO_MANY_ALONE),
        periods[0],
        "a period with more than one arm. If it is another spelling of a period, mend it",
        keep="If the arm did run alone",
    )


def _orders(dates: list[str]) -> set[tuple[str, ...]]:
    """The dates from first to last, under each way of reading them that fits them all."""
    # Within a day, "morning" or a change of zone can count for more than the numbers do.
    worded = {(_parts(date)[:3], *WORD_OR_OFFSET.findall(date)) for date in dates}
    if all(map(YEAR_FIRST.fullmatch, dates)) and len(worded) == len({one[0] for one in worded}):
        return {tuple(sorted(dates, key=_parts))}
    with warnings.catch_warnings(action="ignore"):
        forms = {guess_datetime_format(dates[0], dayfirst) or "" for dayfirst in (True, False)}
    readings = [
        pd.to_datetime(pd.Series(dates, dates), format=form, errors="coerce", utc=True)
        for form in forms
        if "%Y" in form and "%d" in form and not dates[0].isdigit()
    ]
    return {tuple(times.sort_values().index) for times in readings if times.notna().all()}


def in_time_order(table: Table, periods: list[str]) -> np.ndarray:
    """The rows' places, earliest first, if the periods can be ordered without a guess."""
    keys = []
    for column in periods:
        numbers, labels = table.read(column, number, float), table.read(column)
        # A gap may be where a count began again, as from week 52 to 1, or from 1231 to 0101.
        if (numbers % 1 == 0).all() and (np.diff(np.unique(numbers)) == 1).all():
            keys.append(numbers)
        elif len(orders := _orders(list(pd.unique(labels)))) == 1:
            keys.append(pd.Index(orders.pop()).get_indexer(labels))
        else:
            raise Refusal(
                f"some visitors count in the first of several periods, and {column!r} does not say "
                "which that is. Give dates such as 2027-01-31, or count 1, 2, 3 with no gap"
            )
    return np.lexsort(keys[::-1])
