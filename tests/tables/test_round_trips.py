"""Write a random class or experiment in each layout, with awkward names, and read it back."""

import exports
import numpy as np
import pandas as pd
import pytest
from exports import LAYOUTS, save, sit
from hypothesis import given
from hypothesis import strategies as st

from bayeslab._tables.cells import key
from bayeslab.adaptive import calibrate, read_items, read_responses
from bayeslab.bandits import read_experiment

PEOPLE = [
    "Max",
    "Min",
    "Sum",
    "Max Weber",
    "Min-jun Kim",
    "Key Adams",
    "Total Smith",
    "Lee, Ann",
    "Null",
]
PEOPLE += [
    "O'Neil",
    'Bo "B" Li',
    "007",
    "7",
    "김민준",
    "Zoë",
    "Count Basie",
    "All Saints",
    "a;b",
    "Na",
]
TITLES = [
    "Sum",
    "Age",
    "Class",
    "Percent",
    "Mean",
    "Total",
    "Score",
    "Date",
    "2 + 2?",
    "x; y, z",
    "σ",
]
TITLES += [
    "Read this.\nWhich is it?",
    'Who said "no"?',
    "Q1 [a]",
    "Points",
    "Name the acid",
    "12: why?",
]
OPTIONS = [
    "NaN",
    "None",
    "null",
    "Key",
    "Max",
    "0.5",
    "1,000",
    "-1",
    "a, b",
    "x\ny",
    '"q"',
    "σ",
    "x²",
    "x2",
]
OPTIONS += ["Na", "New Delhi", "TRUE", "3 / 4", "a|b", "Correct answer"]
SAVED = st.tuples(st.sampled_from(",;\t|"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
SEEDS = st.integers(0, 10**6)


def some(values, least, most):
    return st.lists(st.sampled_from(values), min_size=least, max_size=most, unique_by=key)


QUIZZES = st.builds(sit, some(PEOPLE, 14, 19), some(TITLES, 3, 7), some(OPTIONS, 3, 4), SEEDS)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("saved") / "file.csv"


@pytest.mark.parametrize("layout", LAYOUTS)
@given(quiz=QUIZZES, saved=SAVED)
def test_an_export_gives_its_class(path, layout, quiz, saved):
    answers = read_responses(save(layout(quiz), path, *saved))
    # A few people's scores may leave the key open. Then the options come as they were written.
    is_open = layout in (exports.google_sheet, exports.moodle_responses) and not answers.attrs
    assert answers.to_numpy().tolist() == (quiz.chosen if is_open else quiz.marks).tolist()
    assert [name.split("@example.org ")[-1] for name in answers.index] == quiz.people
    assert "moodle" in layout.__name__ or list(answers) == quiz.titles


@given(QUIZZES, SAVED, st.booleans(), st.booleans())
def test_a_plain_table_of_options_gives_its_class(path, quiz, saved, has_key_row, has_title):
    titles = [
        title
        for title in quiz.titles
        if title not in ("Sum", "Percent", "Total", "Score", "Points")
    ]
    rows = [["Quiz 1", "May"], []] * has_title + [["Student", *quiz.titles, "When"]]
    rows += [["Key", *quiz.key, ""]] * has_key_row
    rows += [[person, *chosen, "2026-03-04 09:10"] for _, person, _, chosen, _ in quiz.rows()]
    # A column of numbers that is headed like a total is a question to the reader.
    items = None if titles == quiz.titles else quiz.titles
    # So is Max, if he chose nothing but numbers.
    numeric = [n for n, row in enumerate(rows, 1) if {*row[1:-1]} <= {"0.5", "1,000", "-1", "TRUE"}]
    keep = [n for n in numeric if rows[n - 1][:1] in (["Max"], ["Min"], ["Sum"])]
    answers = read_responses(save(rows, path, *saved), items=items, keep=keep)
    marks = calibrate(answers, key="Key" if has_key_row else quiz.key).answers
    assert (list(marks.index), list(marks)) == (quiz.people, quiz.titles)
    assert marks.to_numpy().tolist() == quiz.marks.tolist()


@given(
    QUIZZES, SAVED, st.sampled_from([("0", "1"), ("No", "Yes"), ("FALSE", "TRUE"), ("0,0", "1,0")])
)
def test_a_plain_table_of_marks_gives_its_class(path, quiz, saved, spell):
    rows = [["Student", *quiz.titles]]
    rows += [[person, *(spell[mark] for mark in marks)] for _, person, _, _, marks in quiz.rows()]
    rows += [
        ["Total", *quiz.marks.sum(axis=0)],
        ["Class average", *quiz.marks.mean(axis=0).round(2)],
    ]
    # Max with full marks, or Min with none, could be a summary.
    perfect = [
        n + 2
        for n, person, _, _, m in quiz.rows()
        if (person, set(m)) in [("Max", {1}), ("Min", {0})]
    ]
    answers = read_responses(save(rows, path, *saved), keep=perfect)
    assert (list(answers.index), list(answers)) == (quiz.people, quiz.titles)
    assert answers.to_numpy().tolist() == quiz.marks.tolist()


ARMS = [
    "Key benefits",
    "Max savings",
    "All new",
    "Total care",
    "none",
    "1.1",
    "1.10",
    "007",
    "7",
    "a,b",
]
ARMS += ["two\nlines", '"B"', "对照组", "variant", "TRUE", "# 1"]


@given(
    some(ARMS, 2, 5),
    st.integers(1, 4),
    SEEDS,
    SAVED,
    st.sampled_from(["trials", "losses", "visitors"]),
)
def test_an_experiment_gives_its_counts(path, arms, days, seed, saved, layout):
    rng, expected, rows = np.random.default_rng(seed), [], []
    for day in range(1, days + 1):
        for arm in arms:
            results = rng.choice(["Yes", "No"], n := int(rng.integers(12, 40)))
            expected.append([date := f"2026-03-0{day}", arm, n, k := int(sum(results == "Yes"))])
            if layout == "visitors":
                rows += [
                    [result, arm, date, f"u{len(rows) + i}"] for i, result in enumerate(results)
                ]
            else:
                rows.append([k, arm, date, n if layout == "trials" else n - k])
    order = rng.permutation(4)
    rows.insert(0, ["wins", "variant", "date", "user" if layout == "visitors" else layout])
    table = read_experiment(
        save([[row[j] for j in order] for row in rows], path, *saved), period="date"
    )
    assert (
        list(table) == ["period", "arm", "trials", "successes"]
        and table.to_numpy().tolist() == expected
    )


@given(some(TITLES[:3] + TITLES[8:], 1, 8), SEEDS, SAVED, st.sampled_from(".,"), st.booleans())
def test_a_bank_gives_its_items(path, names, seed, saved, mark, has_intercepts):
    names = [f"{name} {n}" for n, name in enumerate(names)]
    a, b = np.random.default_rng(seed).uniform([[0.3], [-3]], 3, (2, len(names)))
    columns = (
        {"": names, "a1": a, "d": -a * b} if has_intercepts else {"Item": names, "b": b, "a": a}
    )
    pd.DataFrame(columns).to_csv(path, sep=saved[0], encoding=saved[1], decimal=mark, index=False)
    bank = read_items(path)
    assert list(bank.names) == names and np.allclose([bank.a, bank.b], [a, b])
