"""A course folder that a release wrote, graded and had marked keeps every mark."""

import shutil
import tarfile
from pathlib import Path

import nbformat
import pytest
from classroom import formgrader, grade, hand_in, made_once, solved, table

from bayeslab._command.cli import main

OWN_SETTING = "c.CourseDirectory.max_file_size = 77"


def unpacked(name, folder):
    with tarfile.open(Path(__file__).with_name(name)) as stored:
        stored.extractall(folder, filter="data")
    return folder


@made_once
def refreshed(folder):
    """Release 0.1.0's course, with its grades written afresh."""
    shutil.rmtree(unpacked("course_folder.tar.xz", folder) / "grades")
    main(["assign", str(folder)])
    for name in ["evidence", "bandits"]:
        main(["grade", str(folder), name])


@made_once
def regraded(folder):
    """The same course, with a setting of its teacher's, graded again before any other command."""
    with (unpacked("course_folder.tar.xz", folder) / "nbgrader_config.py").open("a") as settings:
        settings.write(OWN_SETTING)
    main(["grade", str(folder), "evidence", "--timeout", "90"])


@made_once
def reassigned(folder):
    """Release 0.2.0's course, without its reports, once `assign` has been run on it."""
    unpacked("course_folder_0.2.0.tar.xz", folder)
    for reports in ("grades", "feedback"):
        shutil.rmtree(folder / reports)
    main(["assign", str(folder)])


@pytest.fixture
def course(tmp_path):
    """From release 0.1.0."""
    return unpacked("course_folder.tar.xz", tmp_path / "stored")


@pytest.fixture
def rostered(tmp_path):
    """From release 0.2.0, with Canvas's gradebook as its roster."""
    return unpacked("course_folder_0.2.0.tar.xz", tmp_path / "stored")


def assert_kept(before, after, columns=None):
    for student, row in before.items():
        kept = columns or row
        assert {name: after[student][name] for name in kept} == {name: row[name] for name in kept}


@pytest.mark.parametrize("name", ["evidence", "bandits"])
def test_a_refresh_gives_the_same_grades(sandbox, course, tmp_path, name):
    before = table(course / f"grades/{name}.csv")
    course = refreshed(tmp_path / "course")
    assert_kept(before, table(course / f"grades/{name}.csv"))
    assert not list(course.rglob("*-edited-*"))


def test_a_regrade_keeps_scores_marks_and_comments(sandbox, course, tmp_path):
    before = table(course / "grades/evidence.csv")
    assert (before["lovelaceada_101"]["score"], before["bo"]["condemn"]) == ("24.5", "1")
    course = regraded(tmp_path / "course")
    assert_kept(before, table(course / "grades/evidence.csv"))
    page = course / "feedback/lovelaceada_101/evidence/evidence.html"
    assert "Give both numbers." in page.read_text(encoding="utf-8")


def test_superseded_work_is_still_recognised(sandbox, course, tmp_path):
    before = table(course / "grades/evidence.csv")
    first_try = nbformat.read(course / "release/evidence/evidence.ipynb", as_version=4)
    download = hand_in(tmp_path / "in", {"lovelaceada_101_9001_evidence.ipynb": first_try})
    after = grade(course, download, name="evidence")
    assert_kept(before, after, ["score", "status"])


@pytest.mark.parametrize("name", ["evidence", "bandits", "adaptive"])
def test_a_released_assignment_grades_new_work(sandbox, course, tmp_path, name):
    # One is graded in the folder as it was stored, and the others once it has been refreshed.
    course = course if name == "evidence" else refreshed(tmp_path / "course")
    download = hand_in(tmp_path / "in", {"di.ipynb": solved(course, name)})
    assert grade(course, download, name=name)["di"]["score"] == "19"


@pytest.mark.parametrize("options", [[], ["--timeout", "90"]], ids=["refresh", "regrade"])
def test_a_course_with_a_roster_keeps_its_grades_comments_and_upload(
    sandbox, rostered, tmp_path, options
):
    before, upload = (table(rostered / f"grades/evidence{end}.csv") for end in ("", "-upload"))
    assert upload["Lovelace, Ada"]["evidence (12)"] == "24.50" and len(before) == 3
    rostered = reassigned(tmp_path / "course")
    main(["grade", str(rostered), "evidence", *options])
    assert_kept(before, table(rostered / "grades/evidence.csv"))
    assert table(rostered / "grades/evidence-upload.csv") == upload
    page = rostered / "feedback/lovelaceada_101/evidence/evidence.html"
    assert "Give both numbers." in page.read_text(encoding="utf-8")
    assert not list(rostered.rglob("*-edited-*"))


@pytest.mark.parametrize(
    ("name", "points"),
    [("evidence", "19"), ("bandits", "19"), ("adaptive", "19"), ("project", "10")],
)
def test_a_course_with_a_roster_grades_new_work(sandbox, rostered, tmp_path, name, points):
    download = hand_in(tmp_path / "in", {f"youngcy_103_9300_{name}.ipynb": solved(rostered, name)})
    assert grade(rostered, download, name=name)["youngcy_103"]["score"] == points
    # The remembered gradebook has a column for only two of them.
    assert (rostered / f"grades/{name}-upload.csv").exists() == (name in ("evidence", "project"))


def test_the_record_moves_out_of_nbgraders_reach_without_a_rerun(sandbox, rostered):
    before, summary = (table(rostered / f"grades/evidence{end}.csv") for end in ("", "-summary"))
    notebooks = {path: path.read_bytes() for path in rostered.glob("autograded/*/*/*")}
    main(["grade", str(rostered), "evidence"])
    assert notebooks == {path: path.read_bytes() for path in notebooks}
    assert table(rostered / "grades/evidence-summary.csv") == summary
    shutil.rmtree(rostered / "autograded")
    for name in ["evidence", "project"]:
        uploaded = table(rostered / f"grades/{name}-upload.csv")
        main(["grade", str(rostered), name])
        assert table(rostered / f"grades/{name}-upload.csv") == uploaded
    assert_kept(before, table(rostered / "grades/evidence.csv"))


def test_any_command_switches_off_the_buttons_and_keeps_the_teachers_settings(
    sandbox, course, tmp_path
):
    mine = (course / "nbgrader_config.py").read_text() + OWN_SETTING
    course = regraded(tmp_path / "course")
    main(["grade", str(course), "evidence"])
    settings = course / "nbgrader_config.py"
    assert settings.read_text().startswith(mine) and settings.read_text().count("subconfig") == 1
    assert "switched off" in formgrader(course).autograde("evidence", "bo")["log"]
