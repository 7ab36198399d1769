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

MEANINGS = {
    "period": "gives the periods of one test",
    "by": "tells separate tests apart",
    "trials": "counts all the trials",
    "visitor": "names the visitors, some of whom came back",
    "count": "counts the visitors who had that result",
}


def told_apart(names: list[str]) -> list[str]:
    """The names, with a number after each that is not the only one of its kind."""
    times = Counter(keys := list(map(key, names)))
    return [
        f"{name} ({keys[: place + 1].count(keys[place])})" if times[keys[place]] > 1 else name
        for place, name in enumerate(names)
    ]


class Table:
    """`cells` has an array for each column, and `rows` the source's own number for each row."""

    def __init__(self, headings: list[str], columns: Any, first_row: int) -> None:
        names = told_apart([name or f"column {n}" for n, name in enumerate(headings, 1)])
        self.cells: dict[str, Any] = dict(zip(names, columns, strict=True))
        self.headings = dict(zip(names, headings, strict=True))
        self.rows = np.arange(len(columns[0]) if headings else 0) + first_row
        self.kept: list[int] = []
        self.uses: dict[str, str] = {}
        self.notices: list[str] = []

    @property
    def unused(self) -> list[str]:
        return [column for column in self.cells if column not in self.uses]

    def used_as(self, use: str) -> list[str]:
        return [column for column in self.uses if self.uses[column] == use]

    def use(self, use: str, columns: list[str]) -> list[str]:
        """Record what these columns are for, and return them. An ignored one stays ignored."""
        self.uses |= {c: use for c in columns if self.uses.get(c) != "ignored as asked"}
        return [column for column in columns if self.uses[column] == use]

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
                cases = {"To name another, fill in": FILL_IN, "If there is none": None}
                ways = {case: {keyword: value} for case, value in cases.items()}
                raise Refusal(problem, ways if keyword in ("period", "by") else None)
            found += own
        return found

    def claim(self, role: str, given: Any, usual: Collection[str] = ()) -> Any:
        """The column that is `given` for a role, or else the one with a `usual` name, or None."""
        found = [column for column in self.unused if key(self.headings[column] or column) in usual]
        if len(found := self.find(role, given) or found) > 1:
            ways = {f"To use {column!r}": {role: column} for column in found}
            raise Refusal(f"columns {quoted(found)} could each be {role}=", ways)
        if self.uses.keys() & found:
            raise Refusal(f"{role}= names {given!r}, which is ignored or has another use")
        return next(iter(self.use(role, found)), None)

    def lack(self, what: str, cases: dict[str, list[str]]) -> NoReturn:
        """Stop for want of a column. Each case lists the keywords that would name one."""
        ways = {f"{case}, fill in": dict.fromkeys(cases[case], FILL_IN) for case in cases}
        problem = f"no column is known to hold {what}. The columns are {quoted(self.cells)}"
        raise Refusal("\n".join([problem, *self._account(in_full=False)]), ways)

    def ask_about(self, could_be: dict[str, list[str]], why: str = "") -> None:
        """Stop at columns that may matter. `could_be` lists, for each role, those that fit it."""
        ways: dict[str, Any] = {}
        for role, columns in (could_be := {r: fit for r, fit in could_be.items() if fit}).items():
            named, column = self.used_as(role), FILL_IN if columns[1:] else columns[0]
            which = f"one of {quoted(columns)}" if columns[1:] else repr(column)
            ways[f"If {which} {MEANINGS.get(role, 'is ' + role)}"] = {
                role: [*named, column] if named and role != "arm" else column
            }
        if ways:
            doubts = [c for c in self.cells if any(c in fit for fit in could_be.values())]
            ways["If none of those is so"] = {"ignore": doubts}
            fits = "; ".join(f"{role}= could be {quoted(fit)}" for role, fit in could_be.items())
            raise Refusal(why + fits, ways)

    def fail(self, faulty: Any, column: str, expected: str, ways: Any = None, **cases: str) -> None:
        """Stop at any `faulty` cell. `cases` says when to `keep` its row, and when to `skip` it."""
        if "keep" in cases and faulty.any():
            faulty = faulty & ~np.isin(self.rows, self.kept)
        if not faulty.any():
            return
        rows, cells = self.rows[faulty].tolist(), pd.Series(self.read(column))
        found = f"{cells[faulty.argmax()]!r:.60}" if cells[faulty.argmax()] else "an empty cell"
        found += f" (and {len(rows) - 1:,} more like it)" if rows[1:] else ""
        problem = f"row {rows[0]}, column {column!r}: got {found}, but expected {expected}"
        if len(rows) > 10 and cells.isin(cells[faulty]).sum() == len(rows):
            rows = {column: sorted(set(cells[faulty]))}
        ways = ways or {case: {keyword: rows} for keyword, case in cases.items()}
        raise Refusal(problem + ("" if ways or ". " in expected else ". Mend it in the file"), ways)

    def leave_out(self, rows: np.ndarray, why: str = "") -> None:
        """Drop rows, and say which they were by their numbers and first words."""
        if rows.any():
            names = []
            for place in np.flatnonzero(rows)[:200] if why else []:
                words = [word for cells in self.cells.values() if (word := text(cells[place]))]
                names.append(f"row {self.rows[place]} ({', '.join(words[:2]):.60})")
            names += [f"and {rows.sum() - len(names):,} more"] if rows.sum() > len(names) else []
            self.notices += [f"left out {rows.sum():,} {why}: {', '.join(names)}"] if why else []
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
            expected = f"one reading: write {decimals[differ][0]:g} or {thousands[differ][0]:g}"
            self.fail(differ[place := differ.any(axis=1).argmax()], columns[place], expected)
        return thousands if whole else decimals

    def _account(self, in_full: bool) -> list[str]:
        self.use("not used", self.unused)
        uses = [use for use in dict.fromkeys(self.uses.values()) if in_full or "set aside" in use]
        leads = {use: f"{use} from column" if use.isalpha() else f"{use}:" for use in uses}
        return self.notices + [f"{leads[use]} {quoted(self.used_as(use), 1000)}" for use in uses]

    def report(self, source: Any, explain: bool) -> None:
        """Print whatever was left out or set aside, and if asked to, every column's use."""
        if lines := self._account(explain):
            name = "the DataFrame" if isinstance(source, pd.DataFrame) else source
            print(f"Using {len(self.rows):,} rows of {name}")
            for line in lines:
                print(textwrap.fill(line, 96, initial_indent="  ", subsequent_indent="    "))
