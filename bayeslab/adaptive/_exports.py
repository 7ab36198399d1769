"""From a platform's export to a plain table: one attempt a person, and one column a question."""

import json
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from bayeslab._tables.advice import Refusal, quoted
from bayeslab._tables.cells import any_number, is_missing, key, text
from bayeslab._tables.records import leave_out_footnotes
from bayeslab._tables.table import Table, told_apart
from bayeslab.adaptive._key_from_scores import key_from_scores
from bayeslab.adaptive._marking import CARRIED
from bayeslab.adaptive._platforms import LAYOUTS, Export, Question, when
from bayeslab.adaptive._response_columns import PERSON, is_free_text

LEAST_PEOPLE_FOR_KEY = 10

Columns = dict[str, np.ndarray]


@dataclass
class Questions:
    """The questions' `titles`, the `options` behind any marks, and each spent column's title."""

    titles: list[str]
    options: Columns
    title_of: dict[str, str]

    def carry(self, marks: pd.DataFrame) -> pd.DataFrame:
        """The marks, with a memory of the options chosen. As text, it is copied at no cost."""
        if cells := {item: list(self.options[item]) for item in marks if item in self.options}:
            marks.attrs[CARRIED] = json.dumps({"data": cells, "index": list(map(str, marks.index))})
        return marks


def _points(cell: object) -> float:
    return any_number(text(cell).partition(" / ")[0])


def _keep_first_attempts(table: Table, export: Export) -> None:
    codes, is_known = table.codes(export.accounts)[0], table.labels(export.accounts) != ""
    if np.bincount(codes[is_known]).max(initial=0) < 2:
        return
    times = table.read(export.order, when, float) if export.order else np.full(len(codes), np.nan)
    order = np.arange(len(codes)) if np.isnan(times).any() else np.argsort(times, kind="stable")
    is_later = np.empty(len(codes), dtype=bool)
    is_later[order] = pd.Index(codes[order]).duplicated()
    first = "first in the file" if np.isnan(times).any() else "first finished one"
    is_later &= is_known & ~np.isin(table.rows, table.kept)
    table.leave_out(is_later, f"as a later attempt, since a person's {first} counts")


def _marks(table: Table, question: Question, chosen: np.ndarray) -> tuple[np.ndarray, str]:
    """Each person's share of the points, and any reason why that is not right or wrong."""
    if not question.mark:
        right = table.read(str(question.right))
        marks = np.where(chosen == "", np.nan, chosen == right)
        if (right == "-").all():
            return marks, "not marked"
        # Moodle joins the parts of an answer so, and may give credit for each.
        return marks, "partial credit" if any("; " in one for one in set(right)) else ""
    points = table.read(question.mark, _points, float)
    if question.out_of == 0 or np.isnan(points).all():
        return np.full(len(points), np.nan), "not marked"
    full = np.nanmax(points) if np.isnan(question.out_of) else question.out_of
    marks = np.maximum(points, 0) / (full if full > 0 else 1)
    is_waiting = (chosen != "") | ~table.read(question.mark, _is_unmarked, bool)
    if (np.isnan(points) & is_waiting).any():
        return marks, "not all marked"
    return marks, "partial credit" if ((marks > 0) & (marks != 1)).any() else ""


def _is_unmarked(cell: object) -> bool:
    return is_missing(cell) or text(cell).startswith("--")


def _mark_by_scores(table: Table, chosen: Columns, totals: Any, worth: Any) -> dict[str, str]:
    """Mark the questions, if the totals leave only one key. Return why any has no marks."""
    if len(totals) < LEAST_PEOPLE_FOR_KEY or not totals.any():
        return {}
    worth = worth or np.gcd.reduce(np.rint(100 * totals).astype(int)) / 100
    scores = np.rint(totals / worth)
    is_whole = abs(totals / worth - scores).max() < 0.1
    if not (is_whole and (found := key_from_scores(list(chosen.values()), scores))):
        return {}
    rights = {title: found.get(place) for place, title in enumerate(chosen)}
    for title, right in rights.items():
        table.cells[title] = (chosen[title] == right).astype(float)
    table.notices.append(f"the only key that gives everyone's score: {quoted(found.values(), 999)}")
    unscored = [title for title, right in rights.items() if right is None]
    return dict.fromkeys(unscored, "no one scored on it, so it has no points or a wrong key")


def _may_be_accepted(chosen: np.ndarray, marks: np.ndarray) -> bool:
    """Whether a wrong answer is a right one in another case, or a number close to a right one."""
    return any(
        key(wrong) == key(right)
        or abs(any_number(wrong) - any_number(right)) <= abs(any_number(right)) / 20
        for right in set(chosen[marks == 1])
        for wrong in set(chosen[marks == 0])
    )


def _check_against_scores(table: Table, chosen: Columns, totals: np.ndarray) -> dict[str, str]:
    """If exact matches with the right answers do not give the scores, say which may not."""
    marks = np.nan_to_num(np.array([table.cells[item] for item in chosen]).T)
    if abs(marks @ np.linalg.lstsq(marks, totals)[0] - totals).max() <= 0.05:
        return {}
    table.notices.append(
        "Moodle's grades count more than exact matches with the right answers. "
        "For its own marks, read its Grades report"
    )
    near = [item for item in chosen if _may_be_accepted(chosen[item], table.cells[item])]
    return dict.fromkeys(near, "Moodle may have accepted other answers")


def flatten(table: Table, person: Any) -> Questions | None:
    """If the table is a known export, give each question one column, under its title."""
    if not (export := next(filter(None, (layout(table) for layout in LAYOUTS)), None)):
        return None
    table.notices.append(f"laid out as {export.name}")
    spent = {c for q in export.questions for c in (q.chosen, q.mark, q.right) if c}
    leading = list(takewhile(lambda column: column not in spent, table.cells))
    leave_out_footnotes(table, list(spent), are_words=True)
    if export.is_stamped:
        # An average, say, which a teacher or the platform has put beneath.
        details = np.sum([~table.read(column, is_missing, bool) for column in leading], axis=0)
        is_added = (details <= np.median(details) / 2) & ~np.isin(table.rows, table.kept)
        table.leave_out(is_added, "as no attempt that the platform recorded")
    if export.unfinished:
        is_unfinished = table.read(str(export.total), export.unfinished.__contains__, bool)
        table.leave_out(is_unfinished, "as not finished")
    if not len(table.rows):
        raise Refusal("no attempt in it is finished")
    if export.accounts:
        # Pupils may share an address, and then the reader can say what tells them apart.
        export.accounts += table.find("person", person)
        _keep_first_attempts(table, export)
    totals = table.read(export.total, _points, float) if export.total else np.array([np.nan])
    own = [column for column in leading if column in table.unused]
    headings = [table.headings[column] or column for column in own]
    headings += [question.title or str(question.chosen) for question in export.questions]
    names = told_apart(headings)[: len(own)] + told_apart(headings[len(own) :])
    cells = {name: table.cells[column] for name, column in zip(names, own, strict=False)}
    blank, chosen, reasons = np.full(len(table.rows), "", dtype=object), Columns(), {}
    # A form that gives no points at all is marked by a key, like any table of options.
    has_points = any(question.out_of != 0 for question in export.questions)
    for title, question in zip(names[len(own) :], export.questions, strict=True):
        written = table.read(question.chosen) if question.chosen else blank
        is_marked = has_points and (question.mark or question.right)
        marks, reason = _marks(table, question, written) if is_marked else (written, "")
        cells[title] = written if reason == "not marked" else marks
        if cells[title] is not written or not PERSON.fullmatch(key(question.title)):
            reasons[title] = "free text" if is_free_text(written) else reason
            chosen |= {title: written} if question.chosen and not reasons[title] else {}
    table.cells, table.uses = cells, {}
    table.headings = dict(zip(names, headings, strict=True))

    if chosen and not np.isnan(totals).any():
        if any(question.right for question in export.questions):
            reasons |= _check_against_scores(table, chosen, totals)
        else:
            reasons |= _mark_by_scores(table, chosen, totals, export.worth)
    table.uses = {title: f"set aside ({why})" for title, why in reasons.items() if why}
    options = {title: one for title, one in chosen.items() if one is not cells[title]}
    titled = zip(names[len(own) :], export.questions, strict=True)
    title_of = {key(c): title for title, q in titled for c in (q.chosen, q.mark, q.right) if c}
    return Questions(list(reasons), options, title_of)
