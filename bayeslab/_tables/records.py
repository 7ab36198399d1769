"""Rows that are no records: footnotes, totals and averages. A label alone never drops one."""

import re

import numpy as np
import pandas as pd

from bayeslab._tables.cells import any_number, each, text
from bayeslab._tables.table import Table

SUMMARY = re.compile(
    r"(?:grand |class |overall )?(|total|sum|all|overall|mean|average|median|sd|std|min|max|count"
    r"|points possible|out of|(?:answer )?key)(?:s|:| arms| groups| variants| score| points)?"
)
PART_OF_A_LABEL = re.compile(r"\b(total|sum|mean|average|sd|std)\b")
STATISTICS = {"average": ["mean"], "sd": ["std"]}
STATISTICS |= {name: [] for name in ["points possible", "out of", "key", "answer key"]}
STATISTICS |= {name: [name] for name in ["mean", "median", "std", "min", "max", "count"]}
ALSO_PEOPLE = ("max", "min", "sum", "")


def leave_out_footnotes(table: Table, values: list[str], are_words: bool = False) -> None:
    """Drop the closing rows that have no value, from the first that a gap or a symbol marks."""
    steps, first_note = np.diff(table.rows[-50:]), np.inf
    for back in range(1, len(steps) + 1):
        cells, row = [table.cells[column][-back] for column in values], table.rows[-back]
        if any(text(cell) if are_words else np.isfinite(any_number(cell)) for cell in cells):
            break
        words = "".join(text(cells[-back]) for cells in table.cells.values())
        # Blank rows have gone, so a gap is a jump in the row numbers. Double spacing marks nothing.
        if (steps[-back] > steps.min() or not words[0].isalnum()) and row not in table.kept:
            first_note = row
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
    is_kept, is_at_end = np.isin(table.rows, table.kept), np.ones(len(names), dtype=bool)
    is_at_end[5:-5] = False
    # Summaries stand at the top or the bottom. In between, Max is a person.
    could_be_person = np.isin(names, ALSO_PEOPLE) & people
    is_whole = each(names, lambda name: bool(SUMMARY.fullmatch(name)), bool)
    is_part = each(names, lambda name: not people and bool(PART_OF_A_LABEL.search(name)), bool)
    is_suspect = np.where(is_whole & ~could_be_person, True, (is_whole | is_part) & is_at_end)
    if not (is_suspect := is_suspect & ~is_kept).any():
        return
    numbers = pd.DataFrame({column: table.read(column, any_number, float) for column in values})
    has_marks = ~((numbers > 1) | (numbers % 1 > 0)).any(axis=1).to_numpy()
    is_open = ~is_whole | could_be_person & (has_marks | np.isin(names, ["max", "min"]))
    proven, doubt = np.zeros((2, len(names)), dtype=bool)
    for place in np.flatnonzero(is_suspect):
        label = SUMMARY.fullmatch(names[place]) or PART_OF_A_LABEL.search(names[place])
        word = label[1] if label else ""
        row, others = numbers.iloc[place], numbers[~is_suspect | (is_open & ~is_open[place])]
        shown = row if could_be_person[place] else row.dropna()
        fits = _adds_up(shown, others, STATISTICS.get(word, ["sum", "mean"]))
        proven[place] = fits and not is_open[place]
        is_odd = word and is_whole[place] and not could_be_person[place]
        doubt[place] = (fits or is_odd) and not proven[place]
    ask_about_summaries(table, doubt & (names == names[doubt.argmax()]), labels[-1])
    table.leave_out(proven, "as summaries")


def ask_about_summaries(table: Table, doubt: np.ndarray, column: str) -> None:
    cases = {"keep": "If it is a record like the rest", "skip": "If it sums up other rows"}
    table.ask(doubt, column, "a record, or a summary that adds up", **cases)
