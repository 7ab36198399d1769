"""Read people's answers."""

from typing import Any

import numpy as np
import pandas as pd

from bayeslab._tables.advice import Refusal, advising, listed, quoted
from bayeslab._tables.cells import any_number, as_mark, each, key, text
from bayeslab._tables.reading import Source, read_table
from bayeslab._tables.records import leave_out_footnotes, leave_out_summaries
from bayeslab._tables.table import Table
from bayeslab.adaptive._bank import ItemBank, in_bank_order
from bayeslab.adaptive._exports import flatten
from bayeslab.adaptive._marking import KEY_ROWS
from bayeslab.adaptive._response_columns import MARKED, PERSON, is_free_text, kind_of, plain_items

# The number and the label of the row that holds the key, if there is one.
KeyRow = dict[int, str]


def _named(table: Table, items: Any) -> list[str]:
    if not isinstance(items, slice):
        return table.find("items", items)
    columns = list(table.cells)
    first, last = (table.find("items", end) or columns for end in (items.start, items.stop))
    return columns[columns.index(first[0]) : columns.index(last[-1]) + 1]


def _person_columns(table: Table) -> list[str]:
    """Those whose whole heading says so. Failing that, a first column with no two cells alike."""
    headed = [c for c in table.unused if PERSON.fullmatch(key(table.headings[c] or c))]
    found = [c for c in headed if c == table.unused[0] or kind_of(table.cells[c]) != "marks"]
    first = [c for c in list(table.cells)[:1] if c in table.unused and is_free_text(table.cells[c])]
    if first and not found and key(first[0]) in ("item", "question"):
        ways = {"If it does name the people": {"person": first[0]}}
        raise Refusal("it has a row for each item. Turn it, to have one for each person", ways)
    emails = [column for column in found if "mail" in key(column)]
    return list(dict.fromkeys(([c for c in found if c not in emails] or first) + emails))


def _key_row(table: Table, who: list[str]) -> KeyRow:
    labels = table.labels(who, text)
    labels = np.where(labels == "", table.read(next(iter(table.cells))), labels)
    is_key = each(labels, lambda label: key(label) in KEY_ROWS, bool)
    return {table.rows[is_key][0]: labels[is_key][0]} if is_key.sum() == 1 else {}


def _marks(table: Table, items: list[str]) -> np.ndarray:
    marks = np.array([table.read(item, as_mark, float) for item in items]).T
    if (faulty := marks < 0).any():
        (row, place), rows = np.argwhere(faulty)[0], faulty.mean(axis=1) > 0.5
        item, expected = items[place], "1, 0 or a blank"
        if rows.mean() > 0.5:
            table.fail(faulty[:, place], item, f"{expected}. To mark options, use calibrate")
        if rows[row]:
            table.fail(rows & faulty[:, place], item, expected, skip="If it is no one's answers")
        ways = {"Mend the cell. Or if it is no right-or-wrong question": {"ignore": item}}
        table.fail(faulty[:, place], item, expected, ways)
    return marks


def _as_written(table: Table, items: list[str], key_row: KeyRow, may_be_na: bool) -> np.ndarray:
    written = np.array([table.read(item) for item in items]).T
    rights = written[np.isin(table.rows, list(key_row))]
    for blank in ["NA", "N/A", "n/a"] if may_be_na else []:
        written[(written == blank) & ~(rights == blank).any(axis=0)] = ""
    return np.where(written == "", np.nan, written)


def _ask_about(table: Table, doubts: list[str], items: list[str], totals: Any, bank: Any) -> None:
    if doubts := [c for c in doubts if not np.all(table.read(c, any_number, float) == totals)]:
        ways: dict[str, Any] = {"If it is no item": {"ignore": doubts}}
        if not bank:
            ways["If it is an item"] = {"items": [c for c in table.cells if c in items + doubts]}
        but = ", but the bank has no item of that name" if bank else ""
        raise Refusal(f"column {quoted(doubts)} could be an item{but}", ways)


def _people(table: Table, who: list[str], least: int, key_row: KeyRow) -> pd.Index:
    """Each row's label, from as many of the columns as it takes to tell the people apart."""
    if not (who or key_row):
        return pd.Index(table.rows, name="row")
    for used in range(min(least, len(who)), len(who) + 1):
        people, is_repeat = table.labels(who[:used], text), table.codes(who[:used])[1]
        if not (unclear := is_repeat | (people == "")).any():
            break
    if who:
        cases = {"keep": "If it is another person", "skip": "If it is a second try"}
        expected = "a name that no earlier row has"
        if is_repeat.mean() > 0.5:
            expected += ". If each row is one answer, head the columns person, item and correct"
        doubt = is_repeat & (people != "")
        column = max(who, key=lambda c: any(table.read(c)[doubt]))
        table.fail(doubt, column, expected, None, **cases)
        table.use("person", who[:used])
    people[unclear] += np.array([f" (row {row})" for row in table.rows[unclear]], dtype=object)
    labels = [
        key_row.get(int(row), name.strip()) for row, name in zip(table.rows, people, strict=True)
    ]
    return pd.Index(labels, name="person")


@advising
def read_responses(
    path: Source,
    bank: ItemBank | None = None,
    *,
    items: list[Any] | slice | None = None,
    person: str | list[str] | None = None,
    explain: bool = False,
    **reading: Any,
) -> pd.DataFrame:
    """Read a quiz platform's export, or any table of answers, as a row for each person.

    The result has a column for each item, of 1, 0 and NaN for not asked. If the file has no marks,
    it has the options as they were written. With a `bank`, the columns are the bank's items.
    `items` lists the items' columns, or is a slice such as `slice("Q1", "Q20")`. `person` names the
    columns that label the rows. For the other keywords, see `bandits.read_experiment`.
    """
    ignore, known = reading.pop("ignore", ()), set(map(key, bank.names if bank else ()))
    table = read_table(path, [{*known, "item", "question"}] if bank else [], **reading)
    in_file, export = set(map(key, table.cells)), flatten(table, person)
    spent = in_file - {*map(key, table.cells), *map(key, table.headings.values())}
    candidates = export.titles if export else table.cells
    title_of = export.title_of if export else {}
    ignore = [title_of.get(key(c)) if key(c) in spent else c for c in listed(ignore)]
    table.use("ignored as asked", table.find("ignore", [c for c in ignore if c is not None]))
    found = table.use("items", _named(table, items) or [c for c in table.cells if key(c) in known])
    who = table.find("person", person) or _person_columns(table)
    key_row = {} if bank else _key_row(table, who)
    table.kept += list(key_row)

    others, doubts = [c for c in table.unused if c not in who and c in candidates], []
    if bank and items is None:
        doubts = [column for column in others if kind_of(table.cells[column]) in MARKED]
    elif items is None:
        found, doubts = (others, []) if export else plain_items(table, others, list(key_row))
    if not table.use(f"{len(found)} items", found):
        what = f"an item, such as {bank.names[0]!r}" if bank else "right-or-wrong answers"
        table.lack(what, {} if bank or export else {"With a list of their columns": ["items"]})

    if not export:
        are_words = not bank and kind_of(table.cells[found[0]]) in ("letters", "words")
        leave_out_footnotes(table, found, are_words)
        leave_out_summaries(table, who, found, people=True)
    kinds = [kind for column in found if (kind := kind_of(table.cells[column]))]
    # No platform writes TRUE for a mark, or NA for a blank.
    is_marked = bool(bank) or set() < set(kinds) <= ({"marks"} if export else MARKED)
    if not (export or key_row or "letters" in kinds):
        is_marked |= kinds.count("marks") > len(kinds) / 2
    answers = _marks(table, found) if is_marked else _as_written(table, found, key_row, not export)
    _ask_about(table, doubts, found, np.nansum(answers, axis=1) if is_marked else None, bank)
    # A first and a last name belong together, even where either would tell everyone apart.
    least = len(who) if person else max(1, sum("name" in key(column) for column in who[:2]))
    result = pd.DataFrame(answers, _people(table, who, least, key_row), found)
    if "truths" in kinds and is_marked and not bank:
        table.notices.append("TRUE and Yes count as right. If they are options, give a key")
    table.report(path, explain)
    if bank:
        return in_bank_order(result, bank)
    return export.carry(result) if export else result
