"""What each platform's blanks, attempts and kinds of question mean."""

from dataclasses import replace

import exports
import numpy as np
import pytest
from exports import LAYOUTS, save, sit

from bayeslab.adaptive import calibrate, read_responses

TITLES = [f"Why {n}?" for n in "abcdefghijkl"]
QUIZ = sit([f"Pupil {n}" for n in range(120)], TITLES, ["red", "green", "blue", "grey"], 0)
WITH_OPTIONS = [layout for layout in LAYOUTS if layout is not exports.moodle_grades]
WITH_ATTEMPTS = LAYOUTS[:-1]


@pytest.fixture
def read(tmp_path, capsys):
    def read_rows(rows, name="export.csv", **options):
        answers = read_responses(save(rows, tmp_path / name), **options)
        return answers, " ".join(capsys.readouterr().out.split())

    return read_rows


@pytest.mark.parametrize("name", ["export.csv", "export.xlsx"])
@pytest.mark.parametrize("layout", WITH_OPTIONS)
def test_a_wrong_key_is_found_and_can_be_mended(read, layout, name):
    right, wrong = QUIZ.key[3], "red" if QUIZ.key[3] != "red" else "blue"
    answers, said = read(layout(replace(QUIZ, key=[*QUIZ.key[:3], wrong, *QUIZ.key[4:]])), name)
    problems = calibrate(answers.iloc[::-1]).items.problem
    assert "aside" not in said and f"option {right}, not {wrong}" in problems.iloc[3]
    assert (problems != "").sum() == 1
    mended = calibrate(answers, key={answers.columns[3]: right})
    assert mended.answers.to_numpy().tolist() == QUIZ.marks.tolist()


@pytest.mark.parametrize("layout", WITH_OPTIONS)
def test_free_text_is_set_aside_by_name(read, layout):
    essays = [[f"I think {n},\nand so on"] for n in range(120)]
    quiz = replace(
        QUIZ,
        titles=[*TITLES, "Discuss"],
        chosen=np.hstack([QUIZ.chosen, essays]),
        key=[*QUIZ.key, "-"],
    )
    answers, said = read(layout(quiz))
    assert answers.to_numpy().tolist() == QUIZ.marks.tolist()
    assert f"set aside (free text): '{'Q13' if 'moodle' in layout.__name__ else 'Discuss'}'" in said


@pytest.mark.parametrize(
    ("layout", "cell", "why"),
    [
        (exports.google_download, (-2, "1.00 / 2"), "partial credit"),
        (exports.google_download, (-2, "-- / 2"), "not all marked"),
        (exports.microsoft_forms, (-2, 0.5), "partial credit"),
        (exports.canvas_classic, (-4, 0.75), "partial credit"),
        (exports.canvas_new, (-3, ""), "not all marked"),
        (exports.moodle_grades, (-1, "0.42"), "partial credit"),
        (exports.moodle_grades, (-1, "Requires grading"), "not all marked"),
        (exports.moodle_right_answers, (-1, "red; blue"), "partial credit"),
    ],
)
def test_one_odd_mark_sets_its_question_aside(read, layout, cell, why):
    rows = list(layout(QUIZ))
    rows[5][cell[0]] = cell[1]
    answers, said = read(rows)
    assert answers.to_numpy().tolist() == QUIZ.marks[:, :-1].tolist()
    assert f"set aside ({why}): '{'Q12' if 'moodle' in layout.__name__ else TITLES[-1]}'" in said


@pytest.mark.parametrize("layout", WITH_ATTEMPTS)
def test_the_first_attempt_counts(read, layout):
    rows = list(layout(QUIZ))
    again = list(layout(replace(QUIZ, chosen=np.roll(QUIZ.chosen, -2, axis=0))))[1]
    later = {"attempt": 2, "id": 999, "started": "2 April 2026  9:00 AM"}
    order = next((h for name in later for h in rows[0] if h.lower() == name), None)
    if order:
        again[rows[0].index(order)] = later[order.lower()]
    # Where the export says which came first, its place in the file does not matter.
    rows.insert(1 if order else 9, again)
    answers, said = read(rows)
    assert answers.to_numpy().tolist() == QUIZ.marks.tolist() and "a later attempt" in said


def test_two_people_of_one_name_are_told_apart_by_their_accounts(read):
    for layout in WITH_ATTEMPTS:
        answers, _ = read(layout(replace(QUIZ, people=["Wei Li"] * 120)))
        assert answers.index.is_unique and len(answers) == 120


def test_anonymous_people_are_no_repeats(read):
    rows = list(exports.microsoft_forms(QUIZ))
    for row in rows[1:]:
        row[3:5] = "anonymous", ""
    assert read(rows)[0].to_numpy().tolist() == QUIZ.marks.tolist()


def test_canvas_tells_a_skipped_question_from_one_that_was_not_drawn(read):
    rows = list(exports.canvas_classic(QUIZ))
    rows[1][5:9] = "", 0.0, "", ""
    answers, _ = read(rows)
    for key in [None, QUIZ.key]:
        np.testing.assert_equal(
            calibrate(answers, key=key).answers.iloc[0, :3].to_numpy(), [0, np.nan, 1]
        )


def test_a_form_with_no_points_is_marked_by_a_key(read):
    rows = [
        ["-- / 0" if str(c).endswith(" / 2") else c for c in row]
        for row in exports.google_download(QUIZ)
    ]
    assert calibrate(read(rows)[0], key=QUIZ.key).answers.to_numpy().tolist() == QUIZ.marks.tolist()


def test_scores_that_fit_no_key_or_two_keys_give_none(read):
    rows = list(exports.google_sheet(QUIZ))
    rows[4][2] = "60 / 60" if rows[4][2] != "60 / 60" else "0 / 60"
    assert read(rows)[0].to_numpy().tolist() == QUIZ.chosen.tolist()
    # Either of two twin questions could be the one that earns the point.
    twins = replace(
        QUIZ,
        chosen=QUIZ.chosen[:, [0, 0, 1, 2]],
        titles=TITLES[:4],
        key=[QUIZ.key[0], "", *QUIZ.key[1:3]],
    )
    assert read(exports.google_sheet(twins))[0].to_numpy().tolist() == twins.chosen.tolist()


def test_an_ungraded_question_in_a_sheet_is_set_aside(read):
    sets = [["9A"], ["9B"]] * 60
    quiz = replace(
        QUIZ, titles=["Class", *TITLES], chosen=np.hstack([sets, QUIZ.chosen]), key=["", *QUIZ.key]
    )
    answers, said = read(exports.google_sheet(quiz))
    assert answers.to_numpy().tolist() == QUIZ.marks.tolist() and "no one scored on it" in said


def test_moodle_grades_that_exact_matches_cannot_explain_are_pointed_out(read):
    rows = list(exports.moodle_right_answers(QUIZ))
    rows[3][5] = "0.83"
    assert "read its Grades report" in read(rows)[1]


def test_an_average_and_a_note_that_a_teacher_added_are_no_people(read):
    rows = list(exports.canvas_classic(QUIZ))
    means = [cell for mean in 1.5 * QUIZ.marks.mean(axis=0) for cell in ("", f"{mean:.2f}")]
    rows += [["Average", "", "", "", "", *means], [], ["Checked on Monday"]]
    assert read(rows)[0].to_numpy().tolist() == QUIZ.marks.tolist()


def test_a_number_that_moodle_may_have_accepted_sets_its_question_aside(read):
    quiz = sit(QUIZ.people, TITLES, ["3.14", "9", "27", "81"], 0)
    rows, place = list(exports.moodle_right_answers(quiz)), quiz.key.index("3.14")
    rows[1][7 + 3 * place] = "3.142"
    answers, said = read(rows)
    assert answers.to_numpy().tolist() == np.delete(quiz.marks, place, axis=1).tolist()
    assert f"accepted other answers): 'Q{place + 1}'" in said


def test_a_skipped_question_is_wrong_in_googles_sheet_as_in_its_download(read):
    quiz = replace(QUIZ, chosen=np.where(np.eye(120, 12), "", QUIZ.chosen))
    for layout in (exports.google_sheet, exports.google_download):
        assert read(layout(quiz))[0].to_numpy().tolist() == quiz.marks.tolist()


def test_pupils_who_share_an_address_can_be_told_apart(read):
    rows = list(exports.google_sheet(QUIZ))
    rows[2][1] = rows[1][1]
    assert [len(read(rows, person=person)[0]) for person in (None, "Name")] == [119, 120]
