"""Read an item bank."""

import re
from typing import Any

import numpy as np

from bayeslab._tables.advice import FILL_IN, Refusal, advising
from bayeslab._tables.cells import any_number, key
from bayeslab._tables.reading import Source, read_table
from bayeslab._tables.records import leave_out_footnotes, leave_out_summaries
from bayeslab._tables.table import Table
from bayeslab.adaptive._bank import ItemBank


def _spellings(letter: str, *words: str) -> list[str]:
    forms = ["{} param", "{} parameter", "param {}", "irt {}", "items.{}"]
    explained = [form for word in words for form in (f"{word} ({letter})", f"{letter} ({word})")]
    return [letter, *words, *explained, *(form.format(letter) for form in forms)]


USUAL = {
    "a": _spellings("a", "discrimination", "slope", "a1", "items.a1", "dscrmn"),
    "b": _spellings("b", "difficulty", "location", "b1", "dffclt"),
    "c": _spellings(
        "c", "guessing", "guess", "g", "items.g", "gussng", "lower asymptote", "pseudo-guessing"
    ),
}
ITEM = ["item", "item id", "item name", "question", "name", "id", "rownames", "column 1"]
# The value at which each kind of fourth parameter leaves the curve as it is.
FOURTH = dict.fromkeys(
    _spellings("d", "u", "items.u", "upper", "upper asymptote", "inattention"), 1
)
FOURTH |= dict.fromkeys(["s", "slip", "slipping", "carelessness"], 0)
DEFAULTS = {"a": "a is 1", "c": "c is 0", "item": "items are numbered from 1"}


def _refuse_what_would_be_lost(table: Table, missing: list[str]) -> None:
    numbers = {column: table.read(column, any_number, float) for column in table.unused}
    for column in numbers:
        if re.fullmatch(r"[abd] ?\d+", key(column)):
            raise Refusal(f"column {column!r} is not of right-or-wrong items with one ability")
        if key(column) in FOURTH:
            expected = "no fourth parameter"
            ways = {"If the column is something else": {"ignore": column}}
            ways["If it is the scaling constant, fill in"] = {"ignore": column, "D": FILL_IN}
            table.fail(numbers[column] != FOURTH[key(column)], column, expected, ways)
            table.claim("the fourth parameter", column)
    rivals = [
        (r, c) for r in missing for c in table.unused if _could_hold(r, table.read(c), numbers[c])
    ]
    if rivals:
        cases: dict[str, Any] = {f"If {c!r} is {role}": {role: c} for role, c in rivals}
        cases["If none of those is so"] = {"ignore": list({c: c for _, c in rivals})}
        raise Refusal("; ".join(f"{role}= could be {c!r}" for role, c in rivals), cases)
    table.account += [DEFAULTS[role] for role in missing]


def _could_hold(role: str, cells: np.ndarray, numbers: np.ndarray) -> bool:
    if role == "item":
        return len(set(cells[~(numbers % 1 > 0)])) > 0.9 * len(cells)
    return (numbers > 0 if role == "a" else (numbers >= 0) & (numbers < 1)).sum() > sum(
        cells != ""
    ) / 2


@advising
def read_items(
    path: Source,
    D: float = 1,
    *,
    item: str | None = None,
    a: str | None = None,
    b: str | None = None,
    c: str | None = None,
    intercept: str | None = None,
    explain: bool = False,
    **reading: Any,
) -> ItemBank:
    """Read a file or a DataFrame with a row for each item.

    It needs a column b (or difficulty), or else an `intercept`, which is -a b. If no column could
    hold them, a is 1, c is 0, and the items are numbered. `item`, `a`, `b`, `c` and `intercept`
    name columns. For the rest, see `bandits.read_experiment`.
    """
    places = [key(name) for name in (b, intercept) if name is not None]
    table = read_table(path, [places or [*USUAL["b"], "intercept", "a1", "items.a1"]], **reading)
    given = {"item": item, "a": a, "b": b, "c": c, "intercept": intercept}
    found = {role: table.claim(role, name) for role, name in given.items()}
    for role, usual in [*USUAL.items(), *(("item", [name]) for name in ITEM)]:
        found[role] = found[role] or table.claim(
            role, None, () if role == "b" and places else usual
        )
    # Only mirt is known to mean an intercept by d, and it calls the slope a1.
    usual = ["intercept", "d", "items.d"] if key(found["a"]).endswith("a1") else ["intercept"]
    if not (found["b"] or found["intercept"]):
        cases = {"For difficulties": ["b"], "For intercepts, which are -a b": ["intercept"]}
        found["intercept"] = table.claim("intercept", None, usual) or table.lack(
            "b, the difficulty", cases
        )
    columns = {role: column for role, column in found.items() if column and role != "item"}
    leave_out_footnotes(table, list(columns.values()))
    if labels := found["item"]:
        leave_out_summaries(table, [labels], list(columns.values()), people=False)
        table.fail(
            table.codes([labels])[1] | (table.read(labels) == ""), labels, "a name of its own"
        )
    _refuse_what_would_be_lost(table, [role for role in DEFAULTS if not found[role]])

    values = dict(zip(columns, table.numbers(list(columns.values())), strict=True))
    slopes, guesses = values.get("a", np.ones(1)), values.get("c", np.zeros(1))
    table.fail(slopes <= 0, found["a"], "a discrimination above 0")
    table.fail((guesses < 0) | (guesses >= 1), found["c"], "a guessing rate from 0 to below 1")
    table.report(path, explain)
    difficulties = values["b"] if "b" in values else -values["intercept"] / slopes
    return ItemBank(slopes, difficulties, guesses, D, table.read(labels) if labels else None)
