"""Invented files in the layouts that platforms and teachers use. Most of them hold one class."""

import zipfile
from pathlib import Path

import pandas as pd
import pytest

from bayeslab.adaptive import calibrate, read_items, read_responses, score
from bayeslab.bandits import read_experiment

FOLDER = Path(__file__).with_name("downloads")
THE_CLASS = pd.read_csv(FOLDER / "the_class.csv", index_col=0).to_numpy().tolist()
WORDED_KEY = ["carbon dioxide", "a naming word", "it is less dense than water", "in Africa"]
THIRTY = pd.read_csv(FOLDER / "group_column.csv").loc[:, "Q1":].to_numpy().tolist()


def marks(name, key=None, **options):
    return calibrate(read_responses(FOLDER / name, **options), key=key).answers.to_numpy().tolist()


@pytest.mark.parametrize(
    ("name", "key", "expected"),
    [
        ("form_scores.csv", None, THE_CLASS),
        ("canvas_analysis.csv", None, THE_CLASS),
        ("moodle_grades.csv", None, THE_CLASS),
        ("msforms_points.xlsx", None, THE_CLASS),
        ("form_worded.csv", WORDED_KEY, THE_CLASS),
        ("form_same_titles.xlsx", WORDED_KEY, THE_CLASS),
        ("form_scores.csv", WORDED_KEY, THE_CLASS),
        ("moodle_responses.csv", None, THIRTY),
        ("moodle_responses.csv", list("BADDCABC"), THIRTY),
        ("scanner_export.csv", None, THIRTY),
        ("row_for_each_answer.csv", None, THIRTY),
        ("topic_names.csv", None, THIRTY),
    ],
)
def test_a_file_goes_to_calibrate_as_it_is(name, key, expected):
    assert marks(name, key) == expected


@pytest.mark.parametrize("name", ["form_key_row.csv", "form_pupil_max.csv", "form_line_break.csv"])
def test_a_form_with_a_key_row_gets_the_forms_own_scores(name):
    scores = pd.read_csv(FOLDER / name).Score.dropna().str.partition(" /")[0].astype(int)
    assert [sum(row) for row in marks(name, "Key")] == list(scores) and len(scores) == 40


@pytest.mark.parametrize(
    ("name", "shape", "first_person", "first_row"),
    [
        ("form_two_word_answers.csv", (24, 3), "Pupil A", ["San Juan", "Cape Town", "Cape Town"]),
        ("truefalse_and_letters.csv", (30, 5), "S0", ["TRUE", "FALSE", "TRUE", "A", "A"]),
        ("names_cp949.csv", (6, 3), "김민준", [0, 0, 1]),
        ("patterns_with_counts.csv", (420, 4), 2, [0, 0, 0, 0]),
    ],
)
def test_cells_stay_as_they_were_written(name, shape, first_person, first_row):
    answers = read_responses(FOLDER / name)
    assert (answers.shape, answers.index[0]) == (shape, first_person)
    assert list(answers.iloc[0]) == first_row


def test_numbers_label_people_and_repeated_titles_are_numbered():
    assert list(read_responses(FOLDER / "numeric_ids.csv").index) == list(
        map(str, range(4100, 4112))
    )
    titles = read_responses(FOLDER / "form_same_titles.xlsx").columns
    assert list(titles) == [f"Pick the best answer ({n})" for n in (1, 2, 3, 4)]


@pytest.mark.parametrize(
    "items", [slice("q1", "Q8"), slice("Q1", None), [f"Q{n}" for n in range(1, 9)]]
)
def test_items_can_be_named(items):
    assert marks("group_column.csv", items=items) == THIRTY


def test_a_zipped_download_is_opened(tmp_path):
    with zipfile.ZipFile(tmp_path / "Quiz.csv.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(FOLDER / "form_scores.csv", "Quiz.csv")
    assert marks(tmp_path / "Quiz.csv.zip") == THE_CLASS


def test_whoever_is_left_out_is_named_unasked_and_every_item_when_asked(capsys):
    read_responses(FOLDER / "moodle_grades.csv")
    said = " ".join(capsys.readouterr().out.split())
    assert "not finished: row 4 (FamilyZ" in said and "counts: row 27 (FamilyA" in said
    read_responses(FOLDER / "topic_names.csv")
    assert capsys.readouterr().out == ""
    answers = read_responses(FOLDER / "form_key_row.csv", explain=True)
    said = " ".join(capsys.readouterr().out.split())
    assert all(item in said for item in answers)


def test_a_column_that_is_unlike_the_run_is_named(capsys):
    read_responses(pd.DataFrame({"Q1": list("AB"), "Q2": list("CC"), "Bonus": [42, 42]}))
    assert "set aside (free text, or unlike the other columns): 'Bonus'" in capsys.readouterr().out


def test_an_export_is_scored_on_the_bank_that_another_platform_gave():
    fit, grid = calibrate(read_responses(FOLDER / "form_scores.csv")), pd.Series(1, [-2.0, 0, 2])
    again = read_responses(FOLDER / "canvas_analysis.csv", fit.bank)
    pd.testing.assert_frame_equal(score(again, fit.bank, grid), score(fit.answers, fit.bank, grid))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("wins_and_losses.csv", [["A", 100, 40], ["B", 100, 45]]),
        ("yes_and_no.csv", [["old", 3, 1], ["new", 3, 2]]),
        ("arm_called_key.csv", [["A", 1000, 50], ["B", 1000, 60], ["Key benefits", 1000, 60]]),
    ],
)
def test_experiments(name, expected):
    assert read_experiment(FOLDER / name).to_numpy().tolist() == expected


def test_mirts_intercepts_become_difficulties():
    bank = read_items(FOLDER / "mirt_intercepts.csv")
    assert (bank.names, list(bank.a), list(bank.b)) == (("Q1", "Q2"), [2, 0.5], [-0.5, 2])


def test_an_export_with_no_options_can_lose_an_item_but_not_be_marked_afresh():
    rest = [row[:1] + row[2:] for row in THE_CLASS]
    (heading,) = [c for c in pd.read_csv(FOLDER / "moodle_grades.csv") if c.startswith("Q. 2")]
    assert marks("moodle_grades.csv", {"Q2": None}) == rest
    assert marks("moodle_grades.csv", ignore=heading) == rest
    with pytest.raises(ValueError, match="(?s)responses report.*key={'Q2': None}"):
        marks("moodle_grades.csv", {"Q2": "12"})


def test_canvas_knows_a_student_by_either_number():
    export = pd.read_csv(FOLDER / "canvas_analysis.csv", header=None, dtype=str)
    export = pd.DataFrame(export.to_numpy()[1:], columns=export.iloc[0].tolist())
    export = export.drop(columns="sis_id", errors="ignore").rename(columns={"id": "sis_id"})
    again = pd.concat([export[:1].assign(attempt="2"), export], ignore_index=True)
    assert read_responses(again).to_numpy().tolist() == THE_CLASS
