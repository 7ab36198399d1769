"""From a platform's download to its upload, with nothing lost on the way."""

import csv
import shutil
import subprocess
import zipfile

import pytest
from classroom import (
    add_assignment,
    answered,
    grade,
    hand_in,
    page,
    release,
    set_mark,
    snapshot,
    table,
)
from nbgrader.api import Gradebook

from bayeslab._command.cli import main
from bayeslab_teach.course.folder import opened
from bayeslab_teach.execution import sandbox as sandboxing
from bayeslab_teach.execution.sandbox import why_unavailable

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Tiny (12),Current Score
    Points Possible,,,,,10.00,7.00,(read only)
"Lovelace, Ada",101,s1,ada,A,9.00,,90
"Øst, Bo",102,s2,bo,A,8.00,,80
"Young, Cy",103,s3,cy,A,7.00,,70
"""
MOODLE = """Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)
Participant 77,Ada Lovelace,Submitted for grading - 2 hours late,,7.00,-
Participant 78,Bo Øst,No submission,,7.00,-
"""


def uploaded(course):
    rows = (course / "grades/tiny-upload.csv").read_text("utf-8").splitlines()
    with zipfile.ZipFile(course / "grades/tiny-feedback.zip") as pages:
        return list(csv.reader(rows)), {
            name: pages.read(name).decode() for name in pages.namelist()
        }


def test_canvas(course, tmp_path, capsys):
    files = {
        "lovelaceada_LATE_101_9001_tiny.ipynb": answered(course),
        "stbo_102_9002_tiny.ipynb": answered(course, essay="Because."),
        "nobody_555_9003_tiny.ipynb": answered(course),
        "gradebook.csv": CANVAS,
    }
    rows = grade(
        course, hand_in(tmp_path / "in", files), "--roster", str(tmp_path / "in/gradebook.csv")
    )
    said = capsys.readouterr().out
    assert all(
        words in said
        for words in [
            "Layout: canvas",
            "nobody_555: fits nobody",
            "stbo_102: awaiting mark",
            "upload: 1, for the column 'Tiny (12)'",
            "  gradebook.csv",
        ]
    )
    assert [rows["lovelaceada_101"][c] for c in ["name", "id", "late"]] == [
        "Lovelace, Ada",
        "101",
        "yes",
    ]
    assert (rows["Young, Cy"]["status"], rows["Young, Cy"]["score"]) == ("no submission", "")
    upload, pages = uploaded(course)
    assert [[row[1], *row[5:]] for row in upload] == [
        ["ID", "Tiny (12)"],
        ["", "7.00"],
        ["101", "4.00"],
    ]
    assert "<h1>Øst, Bo</h1>" in pages["stbo_102_9002_feedback.html"]
    set_mark(course, "tiny", "stbo_102", essay=2.5)
    main(["grade", str(course), "tiny"])
    assert uploaded(course)[0][-1] == ["Øst, Bo", "102", "s2", "bo", "A", "6.50"]
    assert (course / "grades/tiny.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert (course / "grades/tiny-upload.csv").read_bytes().startswith(b'"Student",')


def test_moodle_and_its_new_numbers(course, tmp_path):
    files = {
        "Ada Lovelace_77_assignsubmission_file/tiny.ipynb": answered(course),
        "sheet.csv": MOODLE,
    }
    rows = grade(
        course, hand_in(tmp_path / "in", files), "--roster", str(tmp_path / "in/sheet.csv")
    )
    upload, pages = uploaded(course)
    status = "Submitted for grading - 2 hours late"
    assert upload[1:] == [["Participant 77", "Ada Lovelace", status, "4.00", "7.00", "-"]]
    assert list(pages) == ["Ada Lovelace_77_assignsubmission_file/feedback.html"]
    assert rows["Ada Lovelace_77"]["late"] == "yes" and rows["Bo Øst"]["status"] == "no submission"
    add_assignment(
        course, "own", [("answer", "x = 1", {"solution": True}), ("test", "x", {"points": 1})]
    )
    release(course, "own")
    second = {"Ada Lovelace_205_assignsubmission_file/own.ipynb": answered(course, "own")}
    assert (
        grade(course, hand_in(tmp_path / "next", second), name="own")["Ada Lovelace_77"]["id"]
        == "205"
    )
    with Gradebook(f"sqlite:///{course}/gradebook.db") as book:
        assert len(book.students) == 1


def test_a_class_list_and_blackboard(course, tmp_path):
    attempt = "HW_1_a_lee_attempt_2027-01-05-10-00-00"
    files = {f"{attempt}_tiny.ipynb": answered(course), f"{attempt}.txt": "Name: Ada Lee (a_lee)\n"}
    hand_in(
        tmp_path,
        {"class.csv": "Stats 101\nLast Name;First Name;Username\nLee;Ada;a_lee\nLee;Bo;b_lee"},
    )
    rows = grade(course, hand_in(tmp_path / "in", files), "--roster", str(tmp_path / "class.csv"))
    assert [(row["name"], row["score"]) for row in rows.values()] == [
        ("Ada Lee", "4"),
        ("Bo Lee", ""),
    ]


def test_a_doubt_stops_before_anything_is_written(course, tmp_path):
    grade(course, hand_in(tmp_path / "a", {"wang.ipynb": answered(course)}))
    hand_in(
        tmp_path,
        {
            "b/Wang.ipynb": answered(course, essay="Mine."),
            "100.csv": CANVAS.replace("10.00,7.00", "10.00,100"),
        },
    )
    hand_in(tmp_path, {"renamed.csv": CANVAS.replace("Tiny", "Tiny proposal")})
    before = snapshot(course)
    for arguments, phrase in [
        ([tmp_path / "b"], "may be from 'wang'"),
        (["--roster", tmp_path / "100.csv"], "out of 100"),
        (["--roster", tmp_path / "renamed.csv"], "--column"),
    ]:
        with pytest.raises(SystemExit, match=phrase):
            main(["grade", str(course), "tiny", *map(str, arguments)])
    with opened(course), pytest.raises(SystemExit, match="another bayeslab command"):
        main(["grade", str(course), "tiny"])
    assert snapshot(course) == before


def test_marks_are_backed_up_and_belong_to_their_work(course, tmp_path):
    grade(course, hand_in(tmp_path / "a", {"ada.ipynb": answered(course, essay="Because.")}))
    set_mark(course, "tiny", "ada", essay=3)
    main(["grade", str(course), "tiny"])
    (course / "gradebook.db").unlink()
    for command in [["grade", str(course), "tiny"], ["assign", str(course)]]:
        with pytest.raises(SystemExit, match="gradebook.db is missing"):
            main(command)
    shutil.copy(max(course.glob("backups/*")), course / "gradebook.db")
    assert grade(course, tmp_path / "a")["ada"]["score"] == "7"
    shutil.rmtree(course / "autograded/ada")
    assert grade(course, tmp_path / "a")["ada"]["status"] == "ok"
    for folder in ["autograded", "records"]:
        shutil.rmtree(course / folder)
    assert (
        grade(course, hand_in(tmp_path / "b", {"ada.ipynb": answered(course)}))["ada"]["status"]
        == "check marks"
    )


def test_withdraw_and_remove(course, tmp_path):
    download = hand_in(
        tmp_path / "in", {f"{who}.ipynb": answered(course, essay="So.") for who in ["ada", "bo"]}
    )
    grade(course, download)
    set_mark(course, "tiny", "ada", essay=3)
    main(["withdraw", str(course), "tiny", "ada"])
    assert list(table(course / "grades/tiny.csv")) == ["bo"] and "bo" in page(course, "bo")
    main(["remove", str(course), "bo"])
    assert (
        table(course / "grades/tiny.csv") == {}
        and len(list(course.glob("withdrawn/*/autograded/*"))) == 2
    )
    assert grade(course, download)["ada"]["status"] == "awaiting mark"
    with pytest.raises(SystemExit, match="no work from 'cy'"):
        main(["remove", str(course), "cy"])


def test_a_blocked_sandbox_comes_with_its_remedy(sandbox, tmp_path, monkeypatch):
    monkeypatch.setattr(sandboxing, "APPARMOR", hand_in(tmp_path, {"switch": "1\n"}) / "switch")
    monkeypatch.setattr(
        subprocess, "run", lambda *a, **k: subprocess.CompletedProcess(a, 1, "", "denied")
    )
    assert "apparmor_parser -r" in (reason := why_unavailable()) and "install" not in reason
