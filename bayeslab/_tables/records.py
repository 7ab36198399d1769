"""Rows that are no records: footnotes, totals and averages. A label alone never drops one."""

import re

import numpy as np
import pandas as pd

from bayeslab._tables.cells import any_number, each, text
from bayeslab._tables.table import Table

SUMMARY = re.compile(
    r"(?:grand |class |overall )?(|total|sum|all|overall|mean|average|median|sd|std|min|max|count"
    r"|points possible|(?:answer )?key)(?:s|:| arms| groups| variants| users)?"
)
STATISTICS = {
    "average": ["mean"],
    "sd": ["std"],
    "points possible": [],
    "key": [],
    "answer key": [],
}
STATISTICS |= {name: [name] for name in ["mean", "median", "std", "min", "max", "count"]}
ALSO_PEOPLE = ("max", "min", "sum", "")


def leave_out_footnotes(table: Table, values: list[str], are_words: bool = False) -> None:
    """Drop the closing rows that have no value, from the first that a gap or a symbol marks."""
    steps, first_note = np.diff(table.rows[-50:]), np.inf
    for back in range(1, len(steps) + 1):
        cells = [table.cells[column][-back] for column in values]
        if any(text(cell) if are_words else any_number(cell) >= -np.inf for cell in cells):
            break
        words = "".join(text(cells[-back]) for cells in table.cells.values())
        # Blank rows have gone, so a gap is a jump in the row numbers. Double spacing marks nothing.
        if (steps[-back] > steps.min() or not words[0].isalnum()) and table.rows[
            -back
        ] not in table.kept:
            first_note = table.rows[-back]
    table.leave_out(table.rows >= first_note, "as footnotes")


def _adds_up(row: pd.Series, others: pd.DataFrame, statistics: list[str]) -> bool:
    """Whether the row is one of these statistics of the others, to as many places as it shows."""
    places = [len(np.format_float_positional(value, 12).partition(".")[2]) for value in row]
    rounding = [0.51 * 10.0**-n if n else 1e-9 for n in places]
    fits = (abs(others[row.index].agg(name) - row).le(rounding).all() for name in statistics)
    return len(others) > 1 and len(row) > 0 and any(fits)


def leave_out_summaries(table: Table, labels: list[str], values: list[str], people: bool) -> None:
    """Drop rows whose whole label says that they sum up, and that do. If only one holds, ask."""
    names = table.labels(labels)
    is_suspect = each(names, lambda name: bool(SUMMARY.fullmatch(name)), bool)
    # A total in another language is still the sum of the rows above it.
    is_suspect[-1] |= not (people or is_suspect.any() or re.search(r"\d", names[-1]))
    # Summaries stand at the top or the bottom. In between, Max is a person.
    could_be_person, places = np.isin(names, ALSO_PEOPLE) & people, np.flatnonzero(~is_suspect)
    middle = slice(min(places[:1].sum(), 5), max(places[-1:].sum(), len(names) - 5))
    is_suspect[middle] &= ~could_be_person[middle]
    if not (is_suspect := is_suspect & ~np.isin(table.rows, table.kept)).any():
        return
    numbers = pd.DataFrame({column: table.read(column, any_number, float) for column in values})
    has_marks = ~((numbers > 1) | (numbers % 1 > 0)).any(axis=1).to_numpy()
    could_be_answers = could_be_person & (has_marks | np.isin(names, ["max", "min"]))
    proven, doubt = np.zeros((2, len(names)), dtype=bool)
    for place in np.flatnonzero(is_suspect):
        label, row = SUMMARY.fullmatch(names[place]), numbers.iloc[place]
        statistics = STATISTICS.get(label[1], ["sum", "mean"]) if label else ["sum"]
        others = numbers[~is_suspect | could_be_answers].drop(place, errors="ignore")
        fits = _adds_up(row if could_be_person[place] else row.dropna(), others, statistics)
        proven[place] = fits and label and not could_be_answers[place]
        says_so = label and label[1] and not could_be_person[place]
        doubt[place] = (fits or says_so) and not proven[place]
    doubt &= names == names[doubt.argmax()]
    cases = {"keep": "If it is a record like the rest", "skip": "If it sums up other rows"}
    table.ask(doubt, labels[-1], "a record, or a summary that adds up", **cases)
    table.leave_out(proven, "as summaries")
