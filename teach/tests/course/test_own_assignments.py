"""A teacher's own assignments and edits, beside plain nbgrader."""

import shutil

from classroom import (
    add_assignment,
    answered,
    edit,
    grade,
    hand_in,
    hidden,
    page,
    plain_nbgrader,
    release,
    set_mark,
)
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI

from bayeslab._command.cli import main
from bayeslab_teach.course.folder import Course

ANSWER = {"solution": True}
AUTOTESTS = (
    """
python3:
  setup: "from hashlib import sha1"
  hash: 'sha1({{snippet}}.encode("utf-8")+b"{{salt}}").hexdigest()'
  dispatch: "type({{snippet}})"
  normalize: "str({{snippet}})"
  check: 'assert {{snippet}} == """
    + '"""{{value}}""", """{{message}}"""'
    + """'
  success: "print('Success!')"
  templates:
    default:
      - test: "{{snippet}}"
        fail: "wrong"
"""
)
MODEL = """### BEGIN SOLUTION
total = 6
def apply(function, x): return function(x)
def checked(x):
    if x < 0: raise ValueError
class Counter:
    count = 0
    def bump(self): self.count += 1
def table(): return pd.DataFrame({"n": [1, 2]}, ["a", "b"])
### END SOLUTION"""
MARKED = """
def refuses():
    try: checked(-1)
    except ValueError: return True
def counts():
    counter = Counter(); counter.bump()
    return counter.count == 1
homework.mark(4, lambda: {
    "function": lambda: apply(lambda x: x + DATA, 1) == 4, "error": refuses, "object": counts,
    "table": lambda: table().n["b"] == 2})
"""
RICH = [
    ("words_text", "Define `apply`, `checked`, `Counter` and `table`.", {}),
    ("setup", "%matplotlib inline\nimport pandas as pd\nfrom bayeslab import homework\nDATA = int(open('data/n.txt').read())", {}),
    ("answer", MODEL, ANSWER),
    ("plain", "assert total > 0\n### BEGIN HIDDEN TESTS\nassert total == 2 * DATA\n### END HIDDEN TESTS", {"points": 2}),
    ("partial", "0.5 if total == 7 else 1", {"points": 1}),
    ("auto", "### AUTOTEST total", {"points": 3}),
    ("marked", hidden(MARKED), {"points": 4}),
    ("task_text", "Present it.", {"points": 10, "grade": False, "task": True}),
]  # fmt: skip


def marks(course, name):
    with Gradebook(f"sqlite:///{course}/gradebook.db") as book:
        entries = book.assignment_submissions(name)
        return {one.student_id: (one.score, one.max_score, one.timestamp) for one in entries}


def test_every_total_agrees_with_nbgrader(sandbox, one_of_ours, course, tmp_path, capsys):
    add_assignment(course, "rich", RICH)
    hand_in(course, {"source/rich/data/n.txt": "03", "autotests.yml": AUTOTESTS})
    release(course, "rich")
    hand_in(course, {"source/rich/data/n.txt": "3"})
    main(["assign", str(course)])
    assert "rich: hand out" in capsys.readouterr().out
    assert (course / "release/rich/data/n.txt").read_text() == "3"
    answers = {"ada": MODEL, "bo": MODEL.replace("= 6", "= 7").replace("+= 1", "+= 2"), "cy": ""}
    for who, answer in answers.items():
        work = {
            "rich.ipynb": answered(course, "rich", answer=answer),
            "timestamp.txt": "2027-01-05 10:00:00 UTC",
        }
        hand_in(course / f"submitted/{who}/rich", work)
    plain = shutil.copytree(course, tmp_path / "plain")
    plain_nbgrader(plain, "autograde rich")
    assert grade(course, course / "submitted", name="rich")["ada"]["task_text"] == "awaiting mark"
    for folder in (course, plain):
        set_mark(folder, "rich", "ada", task_text=10)
    rows = grade(course, course / "submitted", name="rich")
    assert marks(course, "rich") == marks(plain, "rich")
    assert [(row["score"], row["max_score"]) for row in rows.values()] == [
        ("20", "20"),
        ("3.5", "20"),
        ("0", "20"),
    ]


def test_a_plain_test_cannot_be_silenced(sandbox, course, tmp_path):
    add_assignment(course, "own", [("answer", "x = 4", ANSWER), ("share", "x / 2", {"points": 2})])
    release(course, "own")
    silenced = "x = 1\n%config InteractiveShell.ast_node_interactivity='none'"
    download = hand_in(tmp_path / "in", {"ada.ipynb": answered(course, "own", answer=silenced)})
    assert grade(course, download, name="own")["ada"]["score"] == "0.5"


def test_points_stand_in_the_metadata_and_no_edit_is_blamed_on_a_student(
    sandbox, course, tmp_path, capsys
):
    def write(points, words):
        test = "### BEGIN HIDDEN TESTS\nhomework.mark(4, lambda: {'one': lambda: x == 1})\n### END HIDDEN TESTS"
        cells = [
            ("setup", f"from bayeslab import homework  # {words}", {}),
            ("one_text", f"## 1. One (4 points)\n{words} It is `x`.", {}),
            ("answer", "x = 1", ANSWER),
            ("test", test, {"points": points}),
            ("essay_text", "Model.", ANSWER | {"points": 1}),
        ]
        add_assignment(course, "own", cells)
        release(course, "own")

    write(4, "Set x.")
    download = hand_in(tmp_path / "in", {"ada.ipynb": answered(course, "own", answer="x = 1")})
    assert grade(course, download, name="own")["ada"]["score"] == "4"
    write(2, "Set x to one.")
    row = grade(course, download, name="own")["ada"]
    assert (row["score"], row["max_score"], row["status"]) == ("2", "3", "ok")
    assert "ada: from 4 to 2" in capsys.readouterr().out
    assert "(3 points)" in (course / "release/own/own.ipynb").read_text()


def test_a_regrade_remembers_its_limits(sandbox, course, tmp_path):
    slow = answered(course, square_answer="import time; time.sleep(1.5); square = lambda x: x * x")
    assert (
        grade(course, hand_in(tmp_path / "a", {"ada.ipynb": slow}), "--timeout", "1")["ada"][
            "score"
        ]
        == "2"
    )
    hand_in(course, {"source/tiny/notes.txt": "a change"})
    rows = grade(course, hand_in(tmp_path / "b", {"bo.ipynb": slow}))
    assert [row["status"] for row in rows.values()] == ["timed out"] * 2
    grade(course, tmp_path / "a", "--timeout", "60")
    hand_in(course, {"source/tiny/notes.txt": "another"})
    assert grade(course, tmp_path / "a", "--timeout", "1")["ada"]["score"] == "4"


def test_an_override_is_labelled_and_formgrader_counts_the_work(sandbox, course, tmp_path):
    download = hand_in(tmp_path / "in", {"ada.ipynb": answered(course)})
    grade(course, download)
    set_mark(course, "tiny", "ada", double=0, square=0)
    row = grade(course, course / "submitted")["ada"]
    assert (row["status"], row["notes"]) == ("ok", "The teacher set scores in place of the tests'.")
    assert page(course, "ada").count("Your teacher set this score. The tests gave 2.") == 2
    assert NbGraderAPI(Course(course).nbgrader_layout()).get_submitted_students("tiny") == {"ada"}


def test_a_test_that_dies_on_one_students_answer_is_left_for_the_teacher(sandbox, course, tmp_path):
    edit(course, "square(2) == 4", "square(2) == 4 or square(2) == 5 and __import__('os')._exit(1)")
    download = hand_in(
        tmp_path / "in", {"ada.ipynb": answered(course, square_answer="square = lambda x: 5")}
    )
    row = grade(course, download)["ada"]
    assert (row["double"], row["square"], row["status"]) == (
        "2",
        "awaiting mark",
        "crashed; awaiting mark",
    )
