"""The layout of each platform's export, known by its header. Headings here are in lower case."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bayeslab._tables.cells import any_number, key, text
from bayeslab._tables.records import leave_out_footnotes
from bayeslab._tables.table import Table
from bayeslab.adaptive._response_columns import MARKED, NUMBERED, PERSON, kind_of

NUMBER = r"\d+(?:[.,]\d+)?"
SCORE = re.compile(rf"(?:-?{NUMBER}|--) / ({NUMBER})")
EMAIL = re.compile(r"username|.*(mail|courriel|correo|messagerie).*")
COUNTS = ("freq", "frequency", "count", "counts", "n")
MOST_COUNTED = 1_000_000
LONG_ITEM = re.compile(r"(item|question)( ?(id|name|number))?")
LONG_MARK = [r"(is )?correct\??", "right", "score", "points", "mark", "result", "outcome"]
LONG_ANSWER = ["response", "resp", "answer", "choice", "option"]


@dataclass
class Question:
    """The columns with what each person chose, their marks, and the right answer, if there are."""

    title: str
    chosen: str | None = None
    mark: str | None = None
    out_of: float = np.nan
    right: str | None = None


@dataclass
class Export:
    """`accounts` are columns that identify a person for certain. `order` sorts their attempts.

    `total` is the column of scores, and `worth` what each question adds to it, where that is known.
    An attempt whose score is one of `unfinished` does not count. `is_stamped` says that every true
    attempt fills most of the columns before the questions.
    """

    name: str
    questions: list[Question]
    accounts: list[str]
    order: str | None = None
    total: str | None = None
    worth: float | None = None
    unfinished: tuple[str, ...] = ()
    is_stamped: bool = True


def _headed(table: Table, pattern: Any, among: Any = None) -> list[str]:
    columns = table.cells if among is None else among
    return [column for column in columns if re.fullmatch(pattern, key(table.headings[column]))]


def _in_threes(table: Table) -> Any:
    columns = list(table.cells)
    return zip(columns, columns[1:], [*columns[2:], ""], strict=False)


def google_download(table: Table) -> Export | None:
    """Timestamp, Total score; then Q, Q [Score], Q [Feedback], with marks such as 1.00 / 1."""
    questions = [
        Question(table.headings[chosen], chosen, mark, any_number(score[1]))
        for chosen, mark, _ in _in_threes(table)
        if re.fullmatch(
            r" ?\[\w+\]", key(table.headings[mark]).removeprefix(key(table.headings[chosen]))
        )
        and (score := SCORE.fullmatch(next(filter(None, map(text, table.cells[mark])), "")))
    ]
    accounts = _headed(table, EMAIL, list(table.cells)[:3])
    asked = {question.chosen for question in questions}
    accounts = [column for column in accounts if column not in asked]
    return Export("Google Forms", questions, accounts) if questions else None


def google_sheet(table: Table) -> Export | None:
    """Timestamp, perhaps Email Address, a Score such as 3 / 15; then a column for each question."""
    columns = list(table.cells)
    for place, total in enumerate(columns[1:3], 1):
        is_named = (key(columns[0]), key(total)) == ("timestamp", "score")
        has_scores = any(SCORE.fullmatch(text(cell)) for cell in table.cells[total][:3])
        if is_named or (has_scores and kind_of(table.cells[columns[0]]) == "times"):
            accounts = _headed(table, EMAIL, columns[:3])
            asked = [column for column in columns[place + 1 :] if column not in accounts]
            questions = [Question(table.headings[column], column) for column in asked]
            return Export("Google Forms", questions, accounts, total=total, is_stamped=False)
    return None


def microsoft_forms(table: Table) -> Export | None:
    """ID, Start time, ... Email, Name; then Q and, in a quiz, Points - Q and Feedback - Q."""
    columns = list(table.cells)
    marks = _headed(table, r"(points|puntos|punkte) ?[-–:]( .*)?")
    notes = _headed(table, r"(feedback|comentarios|commentaires) ?[-–:]( .*)?")
    if key(columns[0]) != "id" or not (marks or list(map(key, columns[1:2])) == ["start time"]):
        return None
    own = _headed(table, r"id|.* time|email|name|total points|quiz feedback", columns[:9])
    asked = [column for column in columns if column not in notes]
    if marks:
        pairs = [(asked[asked.index(mark) - 1], mark) for mark in marks]
        questions = [Question(table.headings[chosen], chosen, mark) for chosen, mark in pairs]
    else:
        questions = [Question(table.headings[c], c) for c in asked if c not in own]
    # The ID numbers the responses, and not the people.
    table.use("order", columns[:1])
    accounts = _headed(table, EMAIL, columns[:4])
    for column in accounts:
        table.cells[column] = table.read(column, lambda c: text(c) if "@" in text(c) else "")
    return Export("Microsoft Forms", questions, accounts, order=columns[0])


def canvas(table: Table) -> Export | None:
    """Classic quizzes have `500: Q` and its points. New ones have ItemType, Q and EarnedPoints."""
    questions, is_classic = [], _headed(table, r"(?s)\d+:.*") and _headed(table, NUMBER)
    for first, second, third in _in_threes(table):
        before, heading = table.headings[first], table.headings[second]
        if is_classic and (title := re.fullmatch(r"(\d+):(.*)", before, re.S)):
            out_of = any_number(heading)
            questions.append(Question(title[2].strip() or title[1], first, second, out_of))
        elif (key(before), key(table.headings.get(third))) == ("itemtype", "earnedpoints"):
            questions.append(Question(heading or second, second, third))
    order = next(iter(_headed(table, "attempt")), None)
    accounts = _headed(table, "id") or _headed(table, "sis ?id")
    return Export("Canvas", questions, accounts, order) if questions else None


def moodle(table: Table) -> Export | None:
    """Names, ... Grade/10.00; then Q. 1 /1.00, or else Response 1 and perhaps Right answer 1."""
    columns, questions = list(table.cells), []
    rights = r"right answer|richtige antwort|réponse correcte|respuesta correcta"
    for column in columns:
        if found := re.fullmatch(rf"\w\.? (\S+) ?/({NUMBER})", key(column)):
            questions.append(Question(f"Q{found[1]}", mark=column, out_of=any_number(found[2])))
        elif found := re.fullmatch(r"(?:response|antwort|réponse|respuesta) (\S+)", key(column)):
            questions.append(Question(f"Q{found[1]}", column))
        elif re.fullmatch(rf"(?:{rights}) \S+", key(column)) and questions:
            questions[-1].right = column
    if not (questions and (totals := _headed(table, rf"\w+/{NUMBER}"))):
        return None
    who = columns[: columns.index(totals[0])]
    for column in columns:
        # Moodle guards a leading sign with an apostrophe, and writes - where nothing was earned.
        table.cells[column] = table.read(column, lambda c: re.sub(r"^'(?=[-+=@])", "", text(c)))
    for mark in (question.mark for question in questions if question.mark):
        table.cells[mark] = np.where(table.cells[mark] == "-", "0", table.cells[mark])
    accounts = _headed(table, EMAIL, who) or _headed(table, "id number", who)
    order = next(iter(_headed(table, "started( on)?", who)), None)
    worth = any_number(totals[0].partition("/")[2]) / len(questions)
    return Export("Moodle", questions, accounts, order, totals[0], worth, unfinished=("-", ""))


def _refuse_repeats(table: Table, labels: list[str], others: list[str]) -> None:
    if not (is_again := table.codes(labels)[1]).any():
        return
    ways: dict[str, Any] = {
        "If the one listed first counts": {"skip": table.rows[is_again].tolist()}
    }
    for column in others:
        values = list(dict.fromkeys(table.read(column)))
        if len(values) <= 12 and not table.codes([*labels, column])[1].any():
            rest = {one: {column: [other for other in values if other != one]} for one in values}
            ways = {f"To read only {column} {one!r}": {"skip": rest[one]} for one in sorted(values)}
    expected = "each item once. If two people share a name, add a column of ids"
    table.fail(is_again, labels[-1], expected, ways)


def row_for_each_answer(table: Table) -> Export | None:
    """A person, an item, and a mark or an answer or both. The table is turned to a row a person."""
    item = next(iter(_headed(table, LONG_ITEM, table.unused)), None)
    marks, chosen = (_headed(table, "|".join(n), table.unused) for n in (LONG_MARK, LONG_ANSWER))
    if not (item and (marks or chosen)):
        return None
    others = [c for c in table.unused if c not in (item, *marks, *chosen)]
    others = [column for column in others if table.codes([column])[1].any()]
    who = _headed(table, PERSON, others) or others[:1]
    if not who or kind_of(table.cells[item]) in MARKED:
        return None
    leave_out_footnotes(table, marks + chosen, are_words=True)
    for column in (who[0], item):
        table.fail(table.read(column) == "", column, "a name")
    _refuse_repeats(table, [*who, item], [column for column in others if column not in who])
    # A list of right options follows this order, so it must not depend on who skipped what.
    (people, is_seen), (items, is_asked) = table.codes(who), table.codes([item])
    titles, fullest = table.read(item)[~is_asked], items[people == np.bincount(people).argmax()]
    order = list(dict.fromkeys([*fullest, *range(len(titles))]))
    if all(NUMBERED.fullmatch(key(title)) for title in titles):
        order.sort(key=lambda n: [p.zfill(9) for p in re.split(r"(\d+)", key(titles[n]))])
    sources = {"chosen": next(iter(chosen), None)}
    for column in marks[::-1]:
        is_key = chosen and kind_of(table.cells[column]) in ("letters", "words")
        sources["right" if is_key else "mark"] = column
    wide = {column: table.cells[column][~is_seen] for column in who}
    questions = [Question(title) for title in titles]
    for role, source in ((role, source) for role, source in sources.items() if source):
        grid = np.full((len(questions), people.max() + 1), "", dtype=object)
        grid[items, people] = table.read(source)
        for question, cells in zip(questions, grid, strict=True):
            setattr(question, role, name := f"{role} for {question.title}")
            wide[name] = cells
    table.rows, table.cells = table.rows[~is_seen], wide
    return Export("a row for each answer", [questions[n] for n in order], [], is_stamped=False)


def patterns_with_counts(table: Table) -> None:
    """Each pattern of answers once, and then how many gave it. The rows are repeated to match."""
    *answers, count = [column for column in table.cells if column != "column 1"] or [""]
    if key(count) not in COUNTS or _headed(table, PERSON, answers) or table.codes(answers)[1].any():
        return
    (sizes,) = table.numbers([count], whole=True)
    if (sizes != sum(table.read(column, any_number, float) for column in answers)).any():
        is_faulty = (sizes < 0) | (sizes.cumsum() > MOST_COUNTED)
        table.fail(is_faulty, count, f"counts of people, who add up to at most {MOST_COUNTED:,}")
        rows = np.repeat(np.arange(len(sizes)), sizes.astype(int))
        table.cells = {column: table.cells[column][rows] for column in [*answers, count]}
        table.rows = table.rows[rows]
        table.use("count", [count])
        table.notices.append(f"column {count!r} says how many people gave each row")


def when(cell: Any) -> float:
    """An attempt's number, or a date such as Moodle's, which has its month in words."""
    if re.match(r"\d+ [A-Z][a-z]+ \d{4}", text(cell)):
        moment = pd.to_datetime(text(cell), errors="coerce")
        return np.nan if pd.isna(moment) else moment.timestamp()
    return any_number(cell)


LAYOUTS = [google_download, google_sheet, microsoft_forms, canvas, moodle]
LAYOUTS += [row_for_each_answer, patterns_with_counts]
