"""The course folder's settings, backups and records, and Formgrader's buttons."""

import json
import subprocess
import sys

import pytest
from classroom import (
    RIGHT,
    answered,
    formgrader,
    grade,
    hand_in,
    page,
    plain_nbgrader,
    set_mark,
    snapshot,
)

from bayeslab._command.cli import main
from bayeslab_teach.course import folder
from bayeslab_teach.course.record import load_records, save_record


def configure(course, line):
    with (course / "nbgrader_config.py").open("a") as settings:
        settings.write(f"{line}\n")


@pytest.fixture
def download(course, tmp_path):
    trace = f"open({str(tmp_path / 'trace')!r}, 'w')"
    answer = f"{RIGHT['double_answer']}\ntry: {trace}\nexcept OSError: pass"
    return hand_in(tmp_path / "in", {"ada_101_9_a.ipynb": answered(course, double_answer=answer)})


def test_no_button_runs_work_shows_tests_or_changes_a_file(course, download, tmp_path):
    (exchange := tmp_path / "exchange").mkdir()
    configure(course, f"c.Exchange.root = {str(exchange)!r}")
    grade(course, download)
    before, buttons = snapshot(course), formgrader(course)
    for reply in [
        buttons.autograde("tiny", "ada_101"),
        buttons.generate_assignment("tiny"),
        buttons.generate_feedback("tiny"),
        buttons.generate_feedback("tiny", "ada_101"),
        buttons.release_feedback("tiny"),
        buttons.release_feedback("tiny", "ada_101"),
    ]:
        assert not reply["success"] and "switched off" in reply["log"]
    assert snapshot(course) == before and not snapshot(exchange)
    assert not (tmp_path / "trace").exists()


def test_nbgraders_own_commands_cannot_erase_our_record(course, download):
    before, shown = grade(course, download), page(course, "ada_101")
    for command in ["autograde", "generate_feedback"]:
        plain_nbgrader(course, f"{command} tiny --force")
    assert page(course, "ada_101") != shown
    main(["grade", str(course), "tiny"])
    assert grade(course, download) == before and page(course, "ada_101") == shown
    assert before["ada_101"]["id"] == "101"


def test_a_record_survives_storage_and_a_newer_or_damaged_one_is_refused(course, download):
    grade(course, download)
    held, path = folder.Course(course), course / "records/tiny/ada_101.json"
    (record,), stored = load_records(held, "tiny").values(), path.read_text()
    save_record(held, "tiny", "ada_101", record)
    assert path.read_text() == stored and record.results["double"].cases[1].description == "minus"
    newer = json.dumps(json.loads(stored) | {"format": 4})
    for content, message in [(newer, "newer Bayes Lab"), (stored[:90], "ada_101.json is damaged")]:
        path.write_text(content)
        with pytest.raises(SystemExit, match=message):
            grade(course, download)


def test_the_newest_backups_are_kept(course, download, monkeypatch):
    monkeypatch.setattr(folder, "MOST_BACKUPS", 3)
    grade(course, download)
    contents = []
    for mark in [0.5, 1, 1.5, 2, 2.5]:
        set_mark(course, "tiny", "ada_101", essay=mark)
        contents.append((course / "gradebook.db").read_bytes())
        folder.Course(course).begin_writing()
    folder.Course(course).begin_writing()
    assert [path.read_bytes() for path in sorted(course.glob("backups/*"))] == contents[-3:]


def test_a_gradebook_with_another_name_is_used_everywhere(course, download):
    (course / "gradebook.db").rename(course / "marks.db")
    configure(course, 'c.CourseDirectory.db_url = "sqlite:///marks.db"')
    written = (course / "release/tiny/tiny.ipynb").stat().st_mtime_ns
    for _ in range(2):
        assert grade(course, download)["ada_101"]["score"] == "4"
    assert written == (course / "release/tiny/tiny.ipynb").stat().st_mtime_ns
    assert any(course.glob("backups/*")) and not (course / "gradebook.db").exists()


def test_the_time_limit_in_the_settings_is_used(course, tmp_path):
    configure(course, "c.Execute.timeout = 1")
    slow = answered(course, square_answer=f"import time; time.sleep(2)\n{RIGHT['square_answer']}")
    download = hand_in(tmp_path / "in", {"ada.ipynb": slow})
    assert grade(course, download)["ada"]["status"] == "timed out"
    configure(course, "c.Execute.timeout = 30")
    assert grade(course, download)["ada"]["status"] == "ok"


def test_with_no_sandbox_the_teachers_other_threads_are_not_counted(course, tmp_path):
    answer = "import resource\ndef double(x): return 2 * x * (resource.getrlimit(resource.RLIMIT_NPROC)[0] != 64)"
    for student, options, score in [("caged", [], "2"), ("free", ["--no-sandbox"], "4")]:
        files = {f"{student}.ipynb": answered(course, double_answer=answer)}
        assert (
            grade(course, hand_in(tmp_path / student, files), *options)[student]["score"] == score
        )


@pytest.mark.parametrize("spare_kilobytes", [8, 60, 200])
def test_a_full_disk_is_named_without_a_traceback(course, download, tmp_path, spare_kilobytes):
    (small := tmp_path / "small").mkdir()
    size = (
        sum(len(content) + 4096 for content in snapshot(course).values()) + 1024 * spare_kilobytes
    )
    hand_in(
        download, {f"s_{n}_1{n}_a.ipynb": answered(course, essay="So. " * 9000) for n in range(2)}
    )
    script = 'cp -r "$1"/. "$2" && "$0" -m bayeslab grade "$2" tiny "$3" --no-sandbox'
    mount = ["bwrap", "--dev-bind", "/", "/", "--size", str(size), "--tmpfs", small]
    command = [*mount, "sh", "-c", script, sys.executable, course, small, download]
    said = subprocess.run(command, capture_output=True, text=True).stderr
    assert "Traceback" not in said and ("No space left" in said or "disk is full" in said)
