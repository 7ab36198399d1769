"""Write a class's answers as each platform would. The layouts follow real exports."""

import csv
from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass
class Quiz:
    """`chosen` has a row for each person. `key` is what the platform was told is right."""

    people: list
    titles: list
    chosen: np.ndarray
    key: list

    @property
    def marks(self):
        return (self.chosen == np.array(self.key, dtype=object)).astype(int)

    def rows(self):
        for n, (person, chosen, marks) in enumerate(
            zip(self.people, self.chosen, self.marks, strict=True)
        ):
            yield n, person, f"p{n}@example.org", list(chosen), list(marks)


def sit(people, titles, options, seed):
    """Everyone chooses among the same `options`. Each item is right for two, and wrong for one."""
    rng = np.random.default_rng(seed)
    right = rng.logistic(size=(len(people), len(titles))) < 1.5 * rng.normal(
        0.3, 1, (len(people), 1)
    )
    right[:2], right[2] = True, False
    key = rng.integers(len(options), size=len(titles))
    places = np.where(right, key, (key + rng.integers(1, len(options), right.shape)) % len(options))
    options = np.array(options, dtype=object)
    return Quiz(list(people), list(titles), options[places], list(options[key]))


def spread(*columns):
    return [cell for cells in zip(*columns, strict=True) for cell in cells]


def google_download(quiz):
    titles = ["Name", *quiz.titles]
    yield ["Timestamp", "Username", "Total score"] + [
        t + end for t in titles for end in ("", " [Score]", " [Feedback]")
    ]
    for n, person, email, chosen, marks in quiz.rows():
        scores = ["-- / 0", *(f"{2 * mark}.00 / 2" for mark in marks)]
        lead = [
            f"2026/03/04 9:{n % 60:02}:05 AM GMT+1",
            email,
            f"{2 * sum(marks)}.00 / {2 * len(marks)}",
        ]
        yield lead + spread([person, *chosen], scores, [""] * len(scores))


def google_sheet(quiz):
    yield ["Timestamp", "Email Address", "Score", "Name", *quiz.titles]
    for n, person, email, chosen, marks in quiz.rows():
        yield [
            f"3/4/2026 9:{n % 60:02}:05",
            email,
            f"{5 * sum(marks)} / {5 * len(marks)}",
            person,
            *chosen,
        ]


def microsoft_forms(quiz):
    lead = ["ID", "Start time", "Completion time", "Email", "Name", "Total points", "Quiz feedback"]
    yield lead + [start + t for t in quiz.titles for start in ("", "Points - ", "Feedback - ")]
    for n, person, email, chosen, marks in quiz.rows():
        lead = [n + 1, "3/4/26 9:10:05", "3/4/26 9:30:05", email, person, sum(marks), ""]
        yield lead + spread(chosen, marks, [""] * len(marks))


def canvas_classic(quiz):
    questions = [
        cell for n, title in enumerate(quiz.titles) for cell in (f"{500 + n}: {title}", "1.5")
    ]
    yield [
        "name",
        "id",
        "section",
        "submitted",
        "attempt",
        *questions,
        "n correct",
        "n incorrect",
        "score",
    ]
    for n, person, _, chosen, marks in quiz.rows():
        lead, points = (
            [person, 7000 + n, "Set 1", "2026-03-04 09:10:05 UTC", 1],
            [1.5 * m for m in marks],
        )
        yield [*lead, *spread(chosen, points), sum(marks), marks.count(0), sum(points)]


def canvas_new(quiz):
    questions = [
        c for t in quiz.titles for c in ("ItemID", "ItemType", t, "EarnedPoints", "Status")
    ]
    yield ["Name", "ID", "Submitted", "ElapsedTime", "Attempt", *questions, "OverallScore"]
    for n, person, _, chosen, marks in quiz.rows():
        items = [
            c
            for j, pair in enumerate(zip(chosen, marks, strict=True))
            for c in (j, "choice", *pair, "Graded")
        ]
        yield [person, 7000 + n, "2026-03-04 09:10:05 UTC", "00:36:01", 1, *items, sum(marks)]


def _moodle(quiz, headings, cells):
    yield [
        "Last name",
        "First name",
        "Email address",
        "Status",
        "Started",
        "Grade/10.00",
        *headings,
    ]
    for n, person, email, chosen, marks in quiz.rows():
        started = f"{1 + n % 28} March 2026  1:03 PM"
        row = [
            person,
            "",
            email,
            "Finished",
            started,
            f"{10 * np.mean(marks):.2f}",
            *cells(chosen, marks),
        ]
        yield [
            f"'{cell}" if str(cell).startswith(tuple("=+-@")) and cell != "-" else cell
            for cell in row
        ]


def moodle_grades(quiz):
    worth = f"{10 / len(quiz.key):.2f}"
    headings = [f"Q. {n + 1} /{worth}" for n in range(len(quiz.key))]
    yield from _moodle(
        quiz,
        headings,
        lambda _, marks: [worth if m else "-" if j % 2 else "0.00" for j, m in enumerate(marks)],
    )
    yield ["Overall average", "", "", "", "", "5.55", *["0.55"] * len(headings)]


def moodle_responses(quiz):
    return _moodle(
        quiz, [f"Response {n + 1}" for n in range(len(quiz.key))], lambda chosen, _: chosen
    )


def moodle_right_answers(quiz):
    headings = [
        f"{part} {n + 1}"
        for n in range(len(quiz.key))
        for part in ("Question", "Response", "Right answer")
    ]
    return _moodle(quiz, headings, lambda chosen, _: spread(quiz.titles, chosen, quiz.key))


def row_for_each_answer(quiz):
    yield ["id", "student", "question", "response", "correct"]
    for n, person, _, chosen, marks in quiz.rows():
        for j, cells in enumerate(zip(quiz.titles, chosen, marks, strict=True)):
            yield [n * len(marks) + j, person, *cells]


LAYOUTS = [google_download, google_sheet, microsoft_forms, canvas_classic, canvas_new]
LAYOUTS += [moodle_grades, moodle_responses, moodle_right_answers, row_for_each_answer]


def save(rows, path, separator=",", encoding="utf-8"):
    if path.suffix == ".xlsx":
        pd.DataFrame(list(rows)).to_excel(path, header=False, index=False)
    else:
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
    return path
