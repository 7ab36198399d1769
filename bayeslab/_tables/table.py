"""A table's cells under its header, with errors that say where a fault is."""

import textwrap
from collections import Counter
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from bayeslab._tables.advice import FILL_IN, Refusal, listed, quoted
from bayeslab._tables.cells import each, key, number, text


def told_apart(names: list[str]) -> list[str]:
    """The names, with a number after each that is not the only one of its kind."""
    keys = list(map(key, names))
    repeated = {one for one, times in Counter(keys).items() if times > 1}
    return [
        f"{name} ({keys[: place + 1].count(keys[place])})" if keys[place] in repeated else name
        for place, name in enumerate(names)
    ]


class Table:
    """`cells` has an array for each column, and `rows` the source's own number for each row.

    `account` says how it was read. `notices` is the part of that which is printed even unasked.
    """

    def __init__(self, headings: list[str], columns: Any, first_row: int) -> None:
        self.unused = told_apart([name or f"column {n}" for n, name in enumerate(headings, 1)])
        self.cells: dict[str, Any] = dict(zip(self.unused, columns, strict=True))
        self.headings = dict(zip(self.unused, headings, strict=True))
        self.rows = np.arange(len(columns[0]) if headings else 0) + first_row
        self.kept: list[int] = []
        self.account: list[str] = []
        self.notices: list[str] = []

    def read(self, column: str, how: Callable[[Any], Any] = text, dtype: type = object) -> Any:
        return each(self.cells[column], how, dtype)

    def labels(self, columns: list[str], how: Callable[[Any], str] = key) -> np.ndarray:
        """Each row's cells in these columns, as one label."""
        cells = zip([""] * len(self.rows), *(self.read(c, how) for c in columns), strict=True)
        return np.array([" ".join(filter(None, parts)) for parts in cells], dtype=object)

    def codes(self, columns: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """A number from 0 for each different label; and which rows repeat an earlier label."""
        codes = np.zeros(len(self.rows), dtype=int)
        for column in columns:
            own, spellings = pd.factorize(self.cells[column], use_na_sentinel=False)
            own = pd.factorize(np.array(list(map(key, spellings)), dtype=object))[0][own]
            codes = pd.factorize(codes * len(spellings) + own)[0] if codes.any() else own
        return codes, np.r_[False, codes[1:] <= np.maximum.accumulate(codes)[:-1]]

    def find(self, keyword: str, names: Any) -> list[str]:
        """The columns that a reader has named."""
        found = []
        for name in listed(names):
            own = [c for c in self.cells if key(name) in (key(c), key(self.headings[c]))]
            if not own:
                problem = f"{keyword}= names {name!r}, but the columns are {quoted(self.cells)}"
                ways: Any = {"To name another, fill in": {keyword: FILL_IN}}
                ways["If there is none"] = {keyword: None}
                raise Refusal(problem, ways if keyword in ("period", "by") else None)
            found += own
        return found

    def take(self, columns: list[str]) -> list[str]:
        """Those of the columns that were unused until now."""
        unused = dict.fromkeys(self.unused, True)
        taken = [column for column in columns if unused.pop(column, False)]
        self.unused = list(unused)
        return taken

    def claim(self, role: str, given: Any, usual: Collection[str] = ()) -> Any:
        """The column that is `given` for a role, or else the one with a `usual` name, or None."""
        found = [column for column in self.unused if key(self.headings[column] or column) in usual]
        if len(found := self.find(role, given) or found) > 1:
            ways = {f"To use {column!r}": {role: column} for column in found}
            raise Refusal(f"columns {quoted(found)} could each be {role}=", ways)
        if self.take(found) != found:
            raise Refusal(f"{role}= names {given!r}, which is ignored or has another use")
        self.account += [f"{role} from column {column!r}" for column in found]
        return found[0] if found else None

    def lack(self, what: str, cases: dict[str, list[str]]) -> NoReturn:
        """Stop for want of a column. Each case lists the keywords that would name one."""
        ways = {f"{case}, fill in": dict.fromkeys(cases[case], FILL_IN) for case in cases}
        problem = f"no column is known to hold {what}. The columns are {quoted(self.cells)}"
        raise Refusal("\n".join([problem, *self.notices]), ways)

    def fail(self, faulty: Any, column: str, expected: str, ways: Any = None) -> None:
        """Stop at any `faulty` cell, and say where it is and what it holds."""
        if faulty.any():
            cell, others = text(self.cells[column][faulty.argmax()]), faulty.sum() - 1
            found = f"{cell!r:.60}" if cell else "an empty cell"
            raise Refusal(
                f"row {self.rows[faulty.argmax()]}, column {column!r}: got {found}"
                f"{f' (and {others:,} more like it)' if others else ''}, but expected {expected}"
                + ("" if ways or ". " in expected else ". Mend it in the file"),
                ways,
            )

    def ask(self, doubt: Any, column: str, expected: str, **cases: str) -> None:
        """Stop at rows that may be no records. `cases` says when to `keep`, and when to `skip`."""
        if doubt.any() and (doubt := doubt & ~np.isin(self.rows, self.kept)).any():
            rows, cells = self.rows[doubt].tolist(), pd.Series(self.read(column))
            if len(rows) > 10 and cells.isin(cells[doubt]).sum() == len(rows):
                rows = {column: sorted(set(cells[doubt]))}
            self.fail(doubt, column, expected, {case: {way: rows} for way, case in cases.items()})

    def leave_out(self, rows: np.ndarray, why: str = "", notice: bool = False) -> None:
        """Drop rows, and say which they were by their numbers and first words."""
        if rows.any():
            names = []
            for place in np.flatnonzero(rows)[:200] if why else []:
                words = [word for cells in self.cells.values() if (word := text(cells[place]))]
                names.append(f"row {self.rows[place]} ({', '.join(words[:2]):.60})")
            line = f"left out {rows.sum():,} {why}: {', '.join(names)}"
            (self.notices if notice else self.account).extend([line] if why else [])
            self.rows, self.cells = self.rows[~rows], {c: x[~rows] for c, x in self.cells.items()}

    def numbers(self, columns: list[str], whole: bool = False) -> np.ndarray:
        """A row of floats for each of these columns, under the one decimal mark that suits all."""
        readings = [[self.read(c, partial(number, mark=m), float) for c in columns] for m in ".,"]
        point, comma = np.where(whole & (np.mod(readings, 1) > 0), np.nan, readings)
        values = min(point, comma, key=lambda one: np.isnan(one).sum())
        for column, own in zip(columns, values, strict=True):
            self.fail(np.isnan(own), column, "a whole number" if whole else "a number")
        if np.isnan(point + comma).any() or not (differ := point != comma).any():
            return values
        # Each cell in doubt looks like 1,000 or 1.000. The other cells must settle it.
        decimals, thousands = sorted([point, comma], key=lambda one: abs(one).sum())
        if differ.all() if whole else decimals is comma and abs(decimals).max() >= 100:
            place, first = differ.any(axis=1).argmax(), (decimals[differ][0], thousands[differ][0])
            self.fail(
                differ[place], columns[place], "one reading: write {:g} or {:g}".format(*first)
            )
        return thousands if whole else decimals

    def report(self, source: Any, explain: bool) -> None:
        """Print the whole account if asked to, and otherwise any notices."""
        unused = [f"not used: {quoted(self.unused)}"] if self.unused else []
        if lines := [*self.account, *self.notices, *unused] if explain else self.notices:
            name = "the DataFrame" if isinstance(source, pd.DataFrame) else source
            print(f"Read {len(self.rows):,} rows of {name}")
            for line in lines:
                print(textwrap.fill(line, 96, initial_indent="  ", subsequent_indent="    "))
