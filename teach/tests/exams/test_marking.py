import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from classroom import snapshot
from hall import keys, mark, other, rows_of, script, set_exam, write_sheet
from pytest import approx

from bayeslab._command.cli import main
from bayeslab_teach.exams.exam import load
from bayeslab_teach.exams.versions import if_slipped, misfits

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,mid (7),Other (8)
    Points Possible,,,,,20.00,10.00
"Lovelace, Ada",101,s1,ada,A,,3
"Bayes, Tom",102,s2,tom,A,,4
"Away, Al",103,s3,al,A,,5
"Excused, Eve",104,s4,eve,A,EX,6
"""
MOODLE = """Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade)
Participant 77,Ada Lovelace,ada@example.org,,20.00,-
Participant 78,Tom Bayes,tom@example.org,,20.00,-
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return set_exam(tmp_path_factory.mktemp("made"))


@pytest.fixture
def folder(made, tmp_path):
    return shutil.copytree(made, tmp_path / "course/exams/mid")


@pytest.fixture
def pair(folder):
    return [script(folder, "Ada Lovelace", 1), script(folder, "Tom Bayes", 3, misses=6)]


def scores(grades):
    return {student: row["score"] for student, row in grades.items()}


def grades_file(folder, ending):
    return folder.parents[1] / f"grades/mid{ending}.csv"


def test_each_script_is_marked_by_its_own_version_and_a_blank_is_wrong(folder, pair):
    pair[0][2:5] = ["", "-", pair[0][4].lower()]
    grades = mark(folder, [*pair, ["=Empty()", 2, *[""] * 20], ["Absent", *[""] * 21]])
    assert scores(grades) == {
        "Ada Lovelace": "18",
        "Tom Bayes": "14",
        "'=Empty()": "0",
        "Absent": "",
    }
    assert {row["max_score"] for row in grades.values()} == {"20"}
    assert (grades["Absent"]["status"], grades["Tom Bayes"]["status"]) == ("no submission", "ok")
    assert [grades["Tom Bayes"][row["kind"]] for row in keys(folder)[3]] == ["0"] * 6 + ["1"] * 14


NUMBERS = range(1, 21)
FORMS = {
    "one cell": (
        ["Name", "Version", "Answers"],
        lambda r: [*r[:2], "".join(r[2:7]) + " " + "".join(r[7:]).lower()],
    ),
    "reordered": (
        [*(f"Q{n:02}" for n in NUMBERS[::-1]), "FORM", "student"],
        lambda r: [*r[:1:-1], "ABCD"[r[1] - 1], r[0]],
    ),
    "long form": (
        ["student", "version", *(f"Question {n}" for n in range(1, 51))],
        lambda r: [r[0], f"v{r[1]}", *r[2:], *[""] * 30],
    ),
    "zipgrade": (
        [
            "QuizName",
            "FirstName",
            "LastName",
            "StudentID",
            "CustomID",
            "Key Version",
            *(f"{what}{n}" for n in NUMBERS for what in ["Stu", "PriKey", "Points", "Mark"]),
        ],
        lambda r: [
            "mid",
            *r[0].split(),
            "0",
            "",
            r[1],
            *(cell for one in r[2:] for cell in [one, "A", 1, "C"]),
        ],
    ),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("saved", [{}, {"delimiter": ";", "encoding": "utf-16"}])
def test_other_forms_of_the_sheet_give_the_same_grades(folder, pair, form, saved):
    header, change = FORMS[form]
    grades = mark(folder, list(map(change, pair)), header=header, **saved)
    assert scores(grades) == {"Ada Lovelace": "20", "Tom Bayes": "14"}


def test_several_sheets_and_a_workbook_are_marked_together(folder, pair, tmp_path):
    pd.DataFrame(pair[1:], columns=["student", "version", *NUMBERS]).to_excel(
        tmp_path / "b.xlsx", index=False
    )
    sheets = [write_sheet(tmp_path / "a.csv", pair[:1]), tmp_path / "b.xlsx"]
    main(["mark", str(folder.parents[1]), "mid", *map(str, sheets)])
    assert [row["score"] for row in rows_of(grades_file(folder, ""))] == ["20", "14"]


@pytest.mark.parametrize(
    ("place", "cell", "message"),
    [
        (1, 5, "row 3 .Tom Bayes.: the version is '5', and the exam has versions 1 to 4"),
        (1, "E", "row 3.*the version is 'E'"),
        (1, "", "row 3.*no version"),
        (4, "E", "row 3.*question 3 has 'E'"),
        (4, "AB", "row 3.*question 3 has 'AB'"),
        (4, "1", "row 3.*question 3 has '1'"),
        (0, "", "row 3: it has no student"),
        (0, "lovelace,  ADA", "row 3: .* appears twice, here and at sheet.csv, row 2"),
    ],
)
def test_a_doubt_stops_it_and_names_the_row(folder, pair, place, cell, message):
    mark(folder, pair)
    before, pair[1][place] = snapshot(folder.parents[1]), cell
    with pytest.raises(SystemExit, match=message):
        mark(folder, pair)
    assert snapshot(folder.parents[1]) == before


def test_a_sheet_with_too_few_or_too_many_answers_is_refused(folder, pair):
    faults = {
        "no column for question 20": ([row[:-1] for row in pair], None),
        "column '21' has answers": ([[*row, "A"] for row in pair], None),
        "has 19 answers, and not 20": (
            [[*row[:2], "".join(row[3:])] for row in pair],
            FORMS["one cell"][0],
        ),
    }
    for message, (rows, header) in faults.items():
        with pytest.raises(SystemExit, match=message):
            mark(folder, rows, header=header)


def test_namesakes_are_told_apart_by_their_ids(folder, pair):
    rows = [[number, "Wei Li", *row[1:]] for number, row in zip(["007", "8"], pair, strict=True)]
    header = ["id", "student", "version", *NUMBERS]
    assert scores(mark(folder, rows, header=header)) == {"Wei Li (007)": "20", "Wei Li (8)": "14"}
    for number in ["007", ""]:
        with pytest.raises(SystemExit, match="appears twice"):
            mark(folder, [rows[0], [number, *rows[1][1:]]], header=header)


def test_a_script_that_fits_another_version_is_held_until_it_is_settled(folder, pair, tmp_path):
    (roster := tmp_path / "canvas.csv").write_text(CANVAS)
    pair[1][1] = 2
    tom = mark(folder, pair, "--roster", roster)["Tom Bayes"]
    assert (tom["score"], tom["status"]) == ("", "check version") and "version 3, with 14" in tom[
        "notes"
    ]
    assert "Bayes" not in grades_file(folder, "-upload").read_text()
    as_stated = sum(
        one == row["answer"] for one, row in zip(pair[1][2:], keys(folder)[2], strict=True)
    )
    for options in [["--accept", "tom bayes"], []]:
        assert mark(folder, pair, *options)["Tom Bayes"]["score"] == str(as_stated)
    # What was accepted is that script, and not whatever may come under the name.
    pair[1][1] = 4
    assert mark(folder, pair)["Tom Bayes"]["status"] == "check version"


@pytest.mark.parametrize(
    ("versions", "questions", "caught"), [(4, 20, 0.9), (120, 20, 0.7), (500, 40, 0.97)]
)
def test_miscopied_versions_are_caught_and_honest_ones_are_not(versions, questions, caught):
    rng = np.random.default_rng(0)
    key, sat = rng.integers(4, size=(versions, questions)), rng.integers(versions, size=4000)

    def held(skill, stated):
        slips = (rng.random((4000, questions)) > skill) * rng.integers(1, 4, (4000, questions))
        return misfits((key[sat] + slips) % 4, stated, key)

    assert len(held(0.25, sat)) < 0.01 * 4000 and len(held(0.6, sat)) <= 2
    found = held(0.8, (sat + 1) % versions)
    assert len(found) > caught * 4000
    assert np.mean([one.version - 1 == sat[row] for row, one in found.items()]) > 0.99


def test_canvas_gets_only_final_scores_and_a_dropped_question_changes_the_maximum(
    folder, pair, tmp_path, capsys
):
    (roster := tmp_path / "canvas.csv").write_text(CANVAS)
    pair[1][0] = "s2"
    grades = mark(
        folder,
        rows := [*pair, script(folder, "eve", 2), script(folder, "Zed", 2)],
        "--roster",
        roster,
    )
    assert (grades["Zed"]["status"], grades["Away, Al"]["status"]) == (
        "not on roster",
        "no submission",
    )
    upload = rows_of(grades_file(folder, "-upload"))
    assert [(row["ID"], row["mid (7)"]) for row in upload[1:]] == [
        ("101", "20.00"),
        ("102", "14.00"),
    ]
    assert "Other (8)" not in upload[0]

    missed = keys(folder)[3][0]["kind"]
    for options in [["--drop", missed], []]:
        grades = mark(folder, rows, *options)
        assert [
            (grades[one]["score"], grades[one]["max_score"]) for one in ["Ada Lovelace", "s2"]
        ] == [("19", "19"), ("14", "19")]
    assert not grades_file(folder, "-upload").exists() and "Set it to 19" in capsys.readouterr().out
    assert mark(folder, rows, "--restore", missed)["s2"]["max_score"] == "20"
    with pytest.raises(
        SystemExit, match=f"needs a name, since question 1 is .*{missed} in version 3"
    ):
        mark(folder, rows, "--drop", "1")


def test_one_person_cannot_sit_under_two_names_or_with_anothers_id(folder, pair, tmp_path):
    (roster := tmp_path / "canvas.csv").write_text(CANVAS)
    with pytest.raises(SystemExit, match="row 4: Lovelace, Ada appears twice"):
        mark(folder, [*pair, script(folder, "s1", 2)], "--roster", roster)
    with pytest.raises(SystemExit, match="row 2: its name and its id fit different people"):
        mark(
            folder,
            [["s2", *pair[0]]],
            "--roster",
            roster,
            header=["id", "name", "version", *NUMBERS],
        )


def test_moodle_is_told_when_a_score_was_corrected(folder, pair, tmp_path):
    (roster := tmp_path / "moodle.csv").write_text(MOODLE)
    mark(folder, pair, "--roster", roster)
    pair[1] = script(folder, "Tom Bayes", 3, misses=5)
    for _ in range(2):
        mark(folder, pair)
        upload = rows_of(grades_file(folder, "-upload"))
        assert [(row["Grade"], row["Last modified (grade)"][:2]) for row in upload] == [
            ("20.00", "-"),
            ("15.00", "20"),
        ]


def test_grades_that_a_new_sheet_would_lose_are_kept(folder, pair, capsys):
    mark(folder, pair)
    before = grades_file(folder, "").read_bytes()
    mark(folder, pair[:1])
    assert [path.read_bytes() for path in folder.parents[1].glob("backups/*")] == [before]
    assert "\n  Tom Bayes\n" in capsys.readouterr().out


def test_a_changed_key_is_refused_and_a_resaved_one_is_not(folder, pair):
    key = pd.read_csv(folder / "key.csv")
    key.to_csv(folder / "key.csv", sep=";", index=False)
    assert mark(folder, pair)["Ada Lovelace"]["score"] == "20"
    key.loc[0, "answer"] = other(key.loc[0, "answer"])
    key.to_csv(folder / "key.csv", index=False)
    with pytest.raises(SystemExit, match="key.csv has been changed"):
        mark(folder, pair)


def test_the_summary_undoes_the_shuffling_and_recovers_what_was_planted(tmp_path, capsys):
    (tmp_path / "c").mkdir()
    (tmp_path / "c/questions.py").write_text(
        "from bayeslab import practice\nKINDS = [practice.fixed('sum', '01', '2 + 2?', 5, [4, 3, 6])]"
    )
    folder = set_exam(tmp_path / "c", "mid", "--versions", "8", chapters="01-04")
    exam, rng, rows, marks = load(tmp_path / "c", "mid"), np.random.default_rng(0), [], []
    for student, ability in enumerate(rng.normal(size=300)):
        rows.append([f"s{student}", student % 8 + 1])
        marks.append({})
        for item, problem in exam.versions[student % 8]:
            knows = rng.logistic() < 1.5 * (ability - (1.5 if problem.chapter == "03" else -1))
            known = problem.options.index("4") if item == "sum" else problem.right
            rows[-1].append("ABCD"[place := known if knows else rng.integers(4)])
            marks[-1][item] = int(place == problem.right)
    grades = mark(folder, rows)
    marks = pd.DataFrame(marks)[[grades[row[0]]["status"] == "ok" for row in rows]]
    summary = pd.read_csv(grades_file(folder, "-summary"), index_col=0, dtype={"chapter": str})
    assert len(marks) > 297 and dict(summary["share_right"]) == approx(dict(marks.mean()), abs=6e-4)
    alpha = 20 / 19 * (1 - marks.var().sum() / marks.sum(axis=1).var())
    assert set(summary["reliability"]) == {round(alpha, 3)}
    assert set(summary.dropna(subset="teach_again")["chapter"]) == {"03"}
    assert summary.loc["sum", "commonest_mistake"] == "choosing “4”"
    assert list(summary["flag"].dropna().index) == ["sum"] and "“4”" in summary.loc["sum", "flag"]
    assert "Chapters to teach again: 03 (" in capsys.readouterr().out


def test_an_exam_of_format_1_is_marked_by_the_key_that_it_was_set_with(tmp_path):
    (folder := tmp_path / "course/exams/quiz").mkdir(parents=True)
    for name in ["exam.json", "marking.json"]:
        shutil.copy(Path(__file__).parents[1] / "released" / f"format_1_{name}", folder / name)
    rows = [["Ada", 1, *"BBAD"], ["Tom", 2, *"CB", "", ""]]
    assert scores(mark(folder, rows)) == {"Ada": "3", "Tom": "1"}
    (folder / "exam.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(SystemExit, match="newer Bayes Lab"):
        mark(folder, rows)


NUMBERED = CANVAS.replace("s1", "00102").replace("s2", "00101").replace("s3", "00500")


@pytest.mark.parametrize("ids", [["00102", "00101", "00500"], [102, 101, 500], [101, 102, 103]])
def test_numbers_are_read_in_the_one_column_that_the_sheet_uses(folder, tmp_path, ids):
    (roster := tmp_path / "canvas.csv").write_text(NUMBERED)
    mark(
        folder,
        [script(folder, one, 1, misses) for misses, one in enumerate(ids)],
        "--roster",
        roster,
    )
    assert [row["mid (7)"] for row in rows_of(grades_file(folder, "-upload"))[1:]] == [
        "20.00",
        "19.00",
        "18.00",
    ]


def test_a_number_that_two_columns_give_to_different_people_is_nobodys(folder, tmp_path):
    (roster := tmp_path / "canvas.csv").write_text(NUMBERED)
    assert (
        mark(folder, [script(folder, 101, 1)], "--roster", roster)["101"]["status"]
        == "not on roster"
    )


def test_an_id_may_mend_a_misspelt_name_but_not_a_strangers(folder, pair, tmp_path):
    (roster := tmp_path / "canvas.csv").write_text(CANVAS)
    form = {"header": ["id", "name", "version", *NUMBERS]}
    grades = mark(folder, [["s1", "Ada Lovelase", *pair[0][1:]]], "--roster", roster, **form)
    assert grades["Ada Lovelase"]["name"] == "Lovelace, Ada"
    with pytest.raises(SystemExit, match="Ada Lovelase has the id of Bayes, Tom"):
        mark(folder, [["s2", "Ada Lovelase", *pair[0][1:]]], **form)


def test_scores_follow_the_person_from_one_marking_to_the_next(folder, pair, tmp_path, capsys):
    mark(folder, pair)
    (roster := tmp_path / "moodle.csv").write_text(MOODLE)
    mark(folder, pair, "--roster", roster)
    mark(folder, [script(folder, "ada@example.org", 1, misses=1), pair[1]])
    upload = rows_of(grades_file(folder, "-upload"))
    assert [row["Last modified (grade)"][:2] for row in upload] == ["20", "-"]
    assert "now have none" not in capsys.readouterr().out
    mark(folder, [pair[0], ["Tom Bayes", *[""] * 21]])
    assert "\n  Tom Bayes (78)\n" in capsys.readouterr().out


def test_key_rows_a_late_sitting_and_a_sheet_for_each_room(folder, pair, tmp_path):
    absent = ["Tom Bayes", *[None] * 21]
    rooms = {
        "A": [script(folder, "KEY", 1), script(folder, "Answer key 2", 2), pair[0], absent],
        "B": [pair[1], script(folder, "Alicia Key", 2)],
    }
    with pd.ExcelWriter(tmp_path / "rooms.xlsx") as book:
        for room, rows in rooms.items():
            pd.DataFrame(rows, columns=["student", "version", *NUMBERS]).to_excel(
                book, sheet_name=room, index=False
            )
    main(["mark", str(folder.parents[1]), "mid", str(tmp_path / "rooms.xlsx")])
    found = {row["student"]: row["score"] for row in rows_of(grades_file(folder, ""))}
    assert found == {"Ada Lovelace": "20", "Alicia Key": "20", "Tom Bayes": "14"}


def test_a_script_with_a_skipped_letter_is_held_until_it_is_settled(folder, pair):
    grades = mark(folder, rows := [[*pair[0][:9], *pair[0][10:], ""], [*pair[1][:-1], ""]])
    assert "would have 19" in grades["Ada Lovelace"]["notes"] and not grades["Tom Bayes"]["notes"]
    assert list(grades["Ada Lovelace"].values())[1:4] == ["", "20", "check letters"]
    assert mark(folder, rows, "--accept", "Ada Lovelace")["Ada Lovelace"]["score"] == "9"


@pytest.mark.parametrize("questions", [20, 42])
def test_few_honest_scripts_pass_for_slips_and_most_good_slipped_ones_are_held(questions):
    rng = np.random.default_rng(0)

    def share_held(skill, skipped):
        keys = rng.integers(4, size=(2000, questions))
        chosen = (keys + (rng.random(keys.shape) > skill) * rng.integers(1, 4, keys.shape)) % 4
        typed = np.c_[np.delete(chosen, skipped, axis=1), np.full(len(keys), -1)]
        return np.mean([bool(if_slipped(*both)) for both in zip(typed, keys, strict=True)])

    assert max(share_held(0.25, -1), share_held(0.6, -1)) < 0.01 and share_held(0.8, 4) > 0.9


def test_another_platforms_roster_loses_nobodys_score(folder, pair, tmp_path, capsys):
    for name, text in {"canvas.csv": CANVAS, "moodle.csv": MOODLE}.items():
        (tmp_path / name).write_text(text)
        mark(folder, pair, "--roster", tmp_path / name)
    assert "now have none" not in capsys.readouterr().out


def test_a_misspelt_name_is_shown_its_likely_owner_and_gets_no_upload(folder, tmp_path, capsys):
    (roster := tmp_path / "canvas.csv").write_text(CANVAS)
    grades = mark(folder, [script(folder, "Ada Lovelcae", 1)], "--roster", roster)
    assert grades["Ada Lovelcae"]["status"] == "not on roster"
    assert "Is it Lovelace, Ada?" in capsys.readouterr().out


def test_strings_of_letters_in_a_windows_encoding_are_read(folder):
    names = ["O’Brien", *(f"Pupil {letter}" for letter in "ABCDEFGHIJKLM")]
    rows = [script(folder, name, 1 + n % 4, n) for n, name in enumerate(names)]
    rows = [[*row[:2], "".join(row[2:])] for row in rows]
    grades = mark(folder, rows, header=["Name", "Version", "Answers"], encoding="cp1252")
    assert sorted(int(row["score"]) for row in grades.values()) == list(range(7, 21))
