"""`bayeslab grade` on a class in which almost everything goes wrong."""

import copy
import shutil
import signal
import socket
import subprocess
import sys
import time

import nbformat
import pytest
from classroom import RIGHT, answered, edit, grade, hand_in, make_course, snapshot, table
from nbformat import v4
from nbgrader.api import Gradebook

from bayeslab._command.cli import main
from bayeslab_teach import ASSIGNMENTS
from bayeslab_teach.execution import sandbox as sandboxing

DOUBLE = RIGHT["double_answer"]
MARKUP = "<script>alert(1)</script>"
# For each student: their first answer, their score, and their status.
CLASS = {
    "right": (DOUBLE, 4, "ok"),
    "half right": ("def double(x): return x + 2", 3, "ok"),
    "warns": ("import sys\ndef double(x): print('hm', file=sys.stderr); return 2 * x", 4, "ok"),
    "magic": (f"%matplotlib inline\n%time y = 1\n{DOUBLE}", 4, "ok"),
    "typo": ("def double(x) return", 2, "errors"),
    "asks": (f"{DOUBLE}\ninput()", 4, "errors"),
    "exits": (f"{DOUBLE}\nraise SystemExit", 4, "errors"),
    "loops": (f"{DOUBLE}\nwhile True: pass", 4, "timed out"),
    "loops once": ("def double(x):\n    while x > 0: pass\n    return 2 * x", 3, "timed out"),
    "stubborn": ("import signal\nsignal.alarm(0)\nwhile True: pass", 2, "timed out"),
    "crashes": ("import os\nos._exit(1)", 2, "crashed"),
    "crashes in a test": ("import os\ndef double(x): os._exit(0)", 2, "crashed"),
    "greedy": (f"{DOUBLE}\nhoard = bytearray(10**10)", 4, "out of memory"),
    "chatty": (f"for _ in range(2000): print('x' * 10**4)\n{DOUBLE}", 4, "output cut"),
    "=1+1": (f"{DOUBLE}\nraise ValueError('{MARKUP}')", 4, "errors"),
}


def rearranged(course, change, **sources):
    notebook = answered(course, **sources)
    notebook.cells = change(notebook.cells)
    return notebook


def stripped(cells):
    return [cell | {"metadata": {}, "id": f"new{i}"} for i, cell in enumerate(cells)]


@pytest.fixture(scope="module")
def term(sandbox, tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    course = make_course(folder / "course")
    files = {f"{who}.ipynb": answered(course, double_answer=how[0]) for who, how in CLASS.items()}
    wrong = {"double_answer": "def double(x): return 0"}
    late = [v4.new_code_cell(DOUBLE)]
    files |= {
        "deleted.ipynb": rearranged(course, lambda c: c[:2] + c[3:]),
        "copied.ipynb": rearranged(course, lambda c: c + copy.deepcopy(c[2:5])),
        "edited.ipynb": answered(course, double="2.0", **wrong),
        "below.ipynb": rearranged(course, lambda c: c[:3] + late + c[3:], **wrong),
        "stripped.ipynb": rearranged(course, lambda c: nbformat.from_dict(stripped(c))),
        "essayist.ipynb": answered(course, essay=f"Since a<b,\n\n{MARKUP}"),
        "misplaced.ipynb": rearranged(course, lambda c: [v4.new_markdown_cell("Mine."), *c]),
        "corrupt.ipynb": '{"cells": [',
        "odd.ipynb": '{"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [7]}',
        "other.ipynb": (ASSIGNMENTS / "bandits/bandits.ipynb").read_text(encoding="utf-8"),
        "huge.ipynb": " " * 25_000_001,
        "essay only.pdf": "",
        "twice/work.ipynb": answered(course),
        "twice/tiny.ipynb": (course / "release/tiny/tiny.ipynb").read_text(),
    }
    # Only these have to reach the limit, so only they get a short one.
    endless = {f"{who}.ipynb" for who, how in CLASS.items() if how[2] == "timed out"}
    hand_in(folder / "endless", {name: files.pop(name) for name in sorted(endless)})
    submissions = hand_in(folder / "in", files)
    (submissions / "link.ipynb").symlink_to(course / "source/tiny/tiny.ipynb")
    before = snapshot(submissions) | snapshot(folder / "endless")
    grade(course, submissions)
    rows = grade(course, folder / "endless", "--timeout", "1")
    assert before == snapshot(submissions) | snapshot(folder / "endless")
    return course, rows


OUTCOMES = {who.replace("=", "'="): how[1:] for who, how in CLASS.items()} | {
    "deleted": (4, "cells restored"),
    "copied": (4, "cells restored"),
    "edited": (2, "cells restored"),
    "below": (4, "ok"),
    "stripped": (4, "cells restored; awaiting mark"),
    "essayist": (4, "awaiting mark"),
    "misplaced": (4, "awaiting mark"),
    "corrupt": (0, "unreadable"),
    "odd": (0, "unreadable"),
    "link": (0, "unreadable"),
    "other": (0, "wrong assignment"),
    "huge": (0, "too large"),
    "twice": (4, "several files"),
}


@pytest.mark.parametrize("student", OUTCOMES)
def test_each_student_keeps_their_credit_and_has_a_reason(term, student):
    row, (score, status) = term[1][student], OUTCOMES[student]
    assert (float(row["score"]), row["status"], row["max_score"]) == (score, status, "7")
    assert bool(row["notes"]) == (status not in ("ok", "awaiting mark"))


def test_the_reports(term):
    course, rows = term
    assert set(rows) == set(OUTCOMES)
    assert [rows["half right"][key] for key in ("double", "square", "essay")] == ["1", "2", "0"]
    assert rows["essayist"]["essay"] == "awaiting mark"
    summary = table(course / "grades/tiny-summary.csv")
    assert list(summary) == ["double", "square"]
    assert (summary["double"]["missed"], summary["square"]["missed"]) == ("7", "0")
    assert "✗ minus" in (course / "feedback/half right/tiny/tiny.html").read_text("utf-8")


def test_what_students_write_stays_text(term):
    pages = [path.read_text("utf-8") for path in term[0].glob("feedback/*/tiny/tiny.html")]
    assert len(pages) == len(OUTCOMES) and not any("<script" in page for page in pages)
    assert sum("&lt;script&gt;alert" in page for page in pages) == 2
    for path in term[0].glob("autograded/*/tiny/tiny.ipynb"):
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        assert not any("<script" in c.source for c in notebook.cells if c.cell_type != "code")


def printed_by(course, student):
    cells = nbformat.read(course / f"autograded/{student}/tiny/tiny.ipynb", as_version=4).cells
    return "".join(output.get("text", "") for output in cells[1].outputs)


PROBE = """
import os, socket
for name, attempt in dict(
    environment=lambda: os.environ["CANARY"],
    network=lambda: socket.create_connection(("127.0.0.1", {port}), 2),
    writing=lambda: open({trace!r}, "w"),
    **{{path: lambda path=path: open(path, "rb").read(1)[0] for path in {paths!r}}},
).items():
    try:
        attempt()
        print("REACHED", name)
    except (OSError, KeyError, IndexError):
        print("blocked", name)
print(open("handout.txt").read())
"""


def test_the_sandbox_hides_all_that_is_open_without_it(sandbox, course, tmp_path, monkeypatch):
    monkeypatch.setenv("CANARY", "yellow")
    hand_in(tmp_path, {"canary.txt": "yellow", "in/peer.ipynb": answered(course)})
    hand_in(course, {"source/tiny/handout.txt": "meant for students"})
    secrets = [
        tmp_path / "canary.txt",
        tmp_path / "in/peer.ipynb",
        course / "source/tiny/tiny.ipynb",
        course / "gradebook.db",
        ASSIGNMENTS / "evidence/evidence.ipynb",
    ]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port, trace = listener.getsockname()[1], str(course / "trace")
        probe = PROBE.format(port=port, trace=trace, paths=list(map(str, secrets)))
        for student, options in {"caged": [], "free": ["--no-sandbox"]}.items():
            files = {f"{student}.ipynb": answered(course, double_answer=probe)}
            grade(course, hand_in(tmp_path / "in", files), *options)
    for student, word in {"caged": "blocked", "free": "REACHED"}.items():
        assert printed_by(course, student).count(word) == 8
        assert "meant for students" in printed_by(course, student)


def test_private_files_among_the_libraries_are_covered(sandbox, tmp_path, monkeypatch):
    library = "lib/python3.11/site-packages"
    files = [f"{library}/{at}/solution" for at in ("bayeslab/course", "bayeslab_teach/assignments")]
    files += ["lib/term/grade", "lib/class.zip", "diary"]
    hand_in(tmp_path, dict.fromkeys(files, "secret") | {"lib/module": "public"})
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    command = ["cat", *(str(tmp_path / name) for name in [*files, "lib/module"])]
    wrapped = sandboxing.wrap(command, [tmp_path / "lib/term", tmp_path / "lib/class.zip"], [])
    assert subprocess.run(wrapped, capture_output=True, text=True).stdout == "public"


def test_memory_is_counted_over_all_of_a_students_processes(sandbox, course, tmp_path):
    code = "import os, time\nos.fork(); os.fork()\nhoard = b'x' * 400_000_000\ntime.sleep(60)"
    files = {"ada.ipynb": answered(course, double_answer=code)}
    row = grade(course, hand_in(tmp_path / "in", files), "--memory", "1")["ada"]
    assert (row["score"], row["status"]) == ("2", "out of memory")


def test_without_a_sandbox_it_refuses_unless_told(course, tmp_path, monkeypatch):
    submissions = hand_in(tmp_path / "in", {"ada.ipynb": answered(course)})
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(SystemExit, match="bubblewrap is not installed(.|\n)*--no-sandbox"):
        grade(course, submissions)
    assert not (course / "autograded").exists()
    assert grade(course, submissions, "--no-sandbox")["ada"]["score"] == "4"


def test_marks_and_earlier_work_survive_later_runs(sandbox, course, tmp_path):
    def again(**files):
        shutil.rmtree(tmp_path / "in", ignore_errors=True)
        named = {f"{student}.ipynb": work for student, work in files.items()}
        rows = grade(course, hand_in(tmp_path / "in", named), "--same-person")
        return rows["ada"]["score"], rows["ada"]["status"]

    first = answered(course, essay="Because.")
    assert again(ada=first) == ("4", "awaiting mark")
    with Gradebook(f"sqlite:///{course}/gradebook.db") as book:
        mark = book.find_grade("essay", "tiny", "tiny", "ada")
        mark.manual_score, mark.needs_manual_grade = 2.5, False
        book.find_comment("essay", "tiny", "tiny", "ada").manual_comment = "Say more."
        book.db.commit()
    (course / "grades/tiny.csv").write_text("my own notes")
    assert again(ada=first) == again(late=first) == ("6.5", "ok")
    assert (course / "grades/tiny-edited-1.csv").read_text() == "my own notes"
    assert "Say more." in (course / "feedback/ada/tiny/tiny.html").read_text("utf-8")
    assert again(ada="corrupt") == ("6.5", "unreadable; earlier work kept")
    edit(course, "== -6", "== 6")
    edit(course, "return 2 * x", "return 2 * abs(x)")
    assert again(ada=first) == ("5.5", "check marks")
    main(["confirm", str(course), "tiny"])
    assert again(ada=first) == ("5.5", "ok")
    assert table(course / "grades/tiny.csv")["late"]["score"] == "3"
    assert again(ada=answered(course, essay="Because.", square_answer="")) == ("3.5", "ok")
    assert again(ada=answered(course, essay="More."), late=first) == ("5.5", "check marks")
    assert again(ada=first) == ("5.5", "check marks")
    (course / "grades/tiny.csv").unlink()
    main(["grade", str(course), "tiny"])
    assert "replaced an earlier" in table(course / "grades/tiny.csv")["ada"]["notes"]
    assert "More." in (course / "feedback/ada/tiny/tiny.html").read_text("utf-8")


def test_an_interrupted_run_resumes(sandbox, course, tmp_path):
    stamped = f"import time; print(time.time_ns())\n{DOUBLE}"
    slow = answered(course, double_answer=f"{stamped}\ntime.sleep(5)")
    files = {"a.ipynb": answered(course, double_answer=stamped), "b.ipynb": slow, "c.ipynb": slow}
    submissions = hand_in(tmp_path / "in", files)
    command = [sys.executable, "-m", "bayeslab", "grade", course, "tiny", submissions]
    # A shell's background job starts with this signal ignored.
    listen = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=listen) as run:
        while not (course / "records/tiny/a.json").exists() and run.poll() is None:
            time.sleep(0.05)
        run.send_signal(signal.SIGINT)
        assert "Run the same command again" in run.stderr.read()
    assert [path.name for path in course.glob("autograded/*")] == ["a"]
    before = printed_by(course, "a")
    assert [row["score"] for row in grade(course, submissions).values()] == ["4"] * 3
    assert printed_by(course, "a") == before


def test_mistakes_in_the_command_are_named(course, tmp_path):
    with pytest.raises(SystemExit, match="no assignment 'tin'. It has: tiny"):
        grade(course, tmp_path, name="tin")
    with pytest.raises(SystemExit, match="is not a course"):
        grade(tmp_path, tmp_path)
    with pytest.raises(SystemExit, match="does not exist"):
        grade(course, tmp_path / "absent", "--no-sandbox")
    with pytest.raises(SystemExit, match="--timeout must be above 0"):
        grade(course, tmp_path, "--timeout", "0")


def test_only_a_higher_limit_runs_the_same_work_again(sandbox, course, tmp_path):
    slow = answered(course, double_answer=f"import time; time.sleep(1.5)\n{DOUBLE}")
    submissions = hand_in(tmp_path / "in", {"ada.ipynb": slow})
    rows = [grade(course, submissions, "--timeout", limit)["ada"] for limit in ("1", "60", "1")]
    assert [row["status"] for row in rows] == ["timed out", "ok", "ok"]


def test_a_changed_data_file_regrades(sandbox, course, tmp_path):
    work = answered(course, double_answer="def double(x): return x * int(open('n.txt').read())")
    submissions = hand_in(tmp_path / "in", {"ada.ipynb": work})
    for content, score in [("3", "2"), ("2", "4")]:
        hand_in(course, {"source/tiny/n.txt": content})
        assert grade(course, submissions)["ada"]["score"] == score
