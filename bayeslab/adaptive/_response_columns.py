"""What the columns of a table of answers hold, and which of them are items."""

import re
from collections import Counter
from statistics import mode
from typing import Any

import numpy as np

from bayeslab._tables.cells import TRUTHS, any_number, is_missing, key, remembered, text
from bayeslab._tables.table import Table

PERSON = re.compile(
    r"((first|last|full|given|family|sur|user|your|row|vor|nach) ?)?names?\d?|id( number)?"
    r"|(student|pupil|person|examinee|candidate|respondent|user)( ?(name|id|number|no\.?))?"
    r"|e-?mail( address)?|(pré)?nom|nombre|apellido.*|column 1"
)
TOTAL = re.compile(r"(total|raw|final)? ?(total|score|marks?|points|grade|percent(age)?|%|sum)")
GROUP = re.compile(
    r"(is ?|(what is your|student|pupil|participant|treatment|study) )?"
    r"(gender|sex[eo]?|(fe)?male|wom[ae]n|girl|boy|geschlecht|genre|g[eé]nero|group|groupe"
    r"|gruppe|grupp?o|section|cohort|school|treatment|treated|condition"
    r"|pass(ed)?|late|resit)( ?(code|id|number|no\.?))?\??( ?\(.*\))?|"
)
MOMENT = re.compile(r"\d+[-/.]\d+[-/.]\d+\W+\d+:\d\d|\d{4}-\d\d-\d\d")
MARKED = {"marks", "truths"}
NUMBERED = re.compile(r"(\D*)\d+[a-z.]?")


@remembered
def _kind_of_cell(cell: Any) -> str:
    if is_missing(cell) or cell == "-":
        return ""
    if re.fullmatch("[a-z]", key(cell)):
        return "letters"
    if np.isnan(value := any_number(cell)):
        return "times" if MOMENT.match(key(cell)) else "words"
    return "truths" if key(cell) in TRUTHS else "marks" if value in (0, 1) else "numbers"


def kind_of(cells: Any) -> str:
    """What a column mostly holds: marks, truths, letters, numbers, times, words, or nothing."""
    kinds = Counter(filter(None, map(_kind_of_cell, cells[:1000])))
    # Options that are numbered include a 1.
    if kinds["numbers"] > kinds.total() / 5:
        kinds["numbers"] += kinds.pop("marks", 0)
    return max(kinds, key=kinds.__getitem__, default="words" if any(map(text, cells)) else "")


def is_free_text(cells: Any) -> bool:
    """Whether no two people wrote the same thing, so that no key could mark it."""
    written = [text(cell) for cell in cells[:1000] if text(cell) not in ("", "-", "NA")]
    return len(set(written)) == len(written) and kind_of(cells) in ("words", "numbers")


def plain_items(
    table: Table, columns: list[str], key_row: list[int]
) -> tuple[list[str], list[str]]:
    """The items among these columns, and those in doubt."""
    is_key = np.isin(table.rows, key_row)
    keyed = [column for column in columns if any(map(text, table.cells[column][is_key]))]
    kinds = {column: kind_of(table.cells[column]) for column in columns}
    stems = {c: m[1] for c in columns if (m := NUMBERED.fullmatch(key(table.headings[c])))}
    sizes = Counter(stems.values())
    run = [column for column in stems if sizes[stems[column]] > 1]
    filled = [c for c in columns if c not in run and kinds[c] not in ("", "times")]
    alike = [column for column in filled if not is_free_text(table.cells[column])]
    usual = mode([kinds[column] for column in run or alike] or [""])
    if run or usual in ("marks", "letters"):
        mixes = () if usual == "marks" else ("letters",)
        alike = [column for column in alike if kinds[column] in (usual, "truths", *mixes)]
    items = [column for column in columns if column in (keyed + run or alike)]
    # A heading can raise a doubt, but only the reader settles it.
    doubts = [c for c in items if kinds[c] == "numbers" and TOTAL.fullmatch(key(c))]
    doubts += [column for column in items if GROUP.fullmatch(key(table.headings[column]))]
    doubts += [c for c in items if kinds[c] == "truths" and usual == "marks" and c in alike]
    doubts += alike if run and not keyed else []
    why = "no key" if keyed else "free text, or unlike the other columns"
    table.use(f"set aside ({why})", [column for column in filled if column not in items + doubts])
    return [column for column in items if column not in doubts], list(dict.fromkeys(doubts))
