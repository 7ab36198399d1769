"""A teacher's mistake stops the command, names its cell, and costs no student anything."""

import shutil

import nbformat
import pytest
from classroom import (
    add_assignment,
    answered,
    edit,
    grade,
    hand_in,
    hidden,
    make_course,
    page,
    release,
    set_mark,
    set_points,
    snapshot,
    table,
)
from nbformat import v4

from bayeslab._command.cli import main

ROSTER = "Student,ID,Section,tiny (1)\nPoints Possible,,,7\nAda,101,A,\nBo,102,A,\n"


@pytest.fixture(scope="module")
def graded(sandbox, tmp_path_factory):
    """Ada has an essay that was marked 3 out of 3, and Bo has none."""
    folder = tmp_path_factory.mktemp("term")
    course = make_course(folder / "course")
    files = {
        "ada_101_1_a.ipynb": answered(course, essay="So."),
        "bo_102_2_b.ipynb": answered(course),
    }
    hand_in(folder, {"roster.csv": ROSTER})
    grade(course, hand_in(folder / "in", files), "--roster", str(folder / "roster.csv"))
    set_mark(course, "tiny", "ada_101", essay=3)
    main(["grade", str(course), "tiny"])
    return course


@pytest.fixture
def course(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def regrade(course, *options):
    main(["grade", str(course), "tiny", *map(str, options)])
    return table(course / "grades/tiny.csv")


def uploaded(course):
    return {
        name: row["tiny (1)"]
        for name, row in table(course / "grades/tiny-upload.csv").items()
        if row["ID"]
    }


def insert(course, place, cell):
    notebook = nbformat.read(path := course / "source/tiny/tiny.ipynb", 4)
    notebook.cells.insert(place, cell)
    nbformat.write(notebook, path)


HELPER = [
    ("def square(x): return x * x", "square = power = lambda x: x * x"),
    ("square(2)", "power(2)"),
]
MISTAKES = {
    "a wrong value": ([("== -6", "== -7")], r"Cell 3 \(double\) gives the model answer 1 of 2.\s+✗ minus"),
    "both numbers": ([("square(2) == 4", "homework.close(square(2), 5)")], "Cell 5.*it gave 4, and the test expects 5"),
    "a missing import": ([("== 9", "== math.pow(3, 2)")], "Cell 5.*name 'math' is not defined"),
    "a typo in the model": ([("return 2 * x", "return 2 * ")], r"Cell 2 \(double_answer\) is not valid Python"),
    "a wrong model": ([("return x * x", "return x + x")], "Cell 5.*1 of 2"),
    "a typo in a test": ([("== 9}", "== 9")], "Cell 5.*not valid Python"),
    "a broken setup": ([("SEED = 0", "SEED = 0\nopen('data.csv')")], "Cell 1.*FileNotFoundError"),
    "a wrong check": ([("SEED = 0", "SEED = 0\nhomework.check(1, 2, {}, 'Add.')")], "Cell 1.*Not yet. Add."),
    "a free case": ([("double(2) == 4", "True")], "Cell 3.*gives a blank handout 1 of 2: two"),
    "a blank that fails": ([("x * x\n### END SOLUTION", "x * x\n### END SOLUTION\nsquare(1)")], "Cell 4.*in the blank handout"),
    "an unpaired marker": ([("# double\n### BEGIN HIDDEN TESTS", "# double\n### BEGIN HIDDEN TEST")], "Cell 3.*in pairs"),
    "markers in lower case": ([("# double\n### BEGIN HIDDEN TESTS", "# double\n# begin hidden tests"), ("-6})\n### END HIDDEN TESTS", "-6})")], "Cell 3.*misspelt"),
    "no markers": ([("# double\n### BEGIN HIDDEN TESTS", "# double"), ("-6})\n### END HIDDEN TESTS", "-6})")], "Cell 3.*shows its test"),
    "a pasted solution": ([("return x * x", "return x * x + 0 * x"), ("SEED = 0", "SEED = 0\n# def square(x): return x * x + 0 * x")], "Cell 1.*shows the solution of cell 4"),
    "a name that is only a word": ([("def square(x): return x * x", "nine = 9; square = lambda x: x * x"), ("== 9}", "== nine}")], "Cell 5.*needs `nine`"),
    "the model's own helper": (HELPER, "Cell 5.*needs `power`"),
}  # fmt: skip


@pytest.mark.parametrize("mistake", MISTAKES)
def test_grade_names_the_cell_and_changes_nothing(course, mistake):
    changes, message = MISTAKES[mistake]
    for old, new in changes:
        edit(course, old, new)
    before = snapshot(course)
    with pytest.raises(SystemExit, match=f"(?s)tiny.ipynb must be mended.*{message}"):
        regrade(course)
    assert snapshot(course) == before


def test_assign_adds_nothing_while_one_source_is_wrong(one_of_ours, course):
    edit(course, "== -6", "== -7")
    before = snapshot(course)
    with pytest.raises(SystemExit, match=r"Cell 3 \(double\)"):
        main(["assign", str(course), "--seed", "3"])
    assert snapshot(course) == before


def test_a_solution_in_a_file_beside_the_source(course):
    hand_in(course, {"source/tiny/tiny.py": (course / "source/tiny/tiny.ipynb").read_text()})
    with pytest.raises(SystemExit, match="tiny.py holds a solution"):
        regrade(course)


def test_a_file_that_leaves_the_source_leaves_the_handout(course):
    hand_in(course, {"source/tiny/old.txt": "x"})
    release(course, "tiny")
    (course / "source/tiny/old.txt").unlink()
    release(course, "tiny")
    assert [path.name for path in course.glob("release/tiny/*")] == ["tiny.ipynb"]


def test_a_question_cannot_be_added_once_there_are_grades(course):
    cell = v4.new_markdown_cell("More.")
    cell.metadata.nbgrader = {"grade_id": "more", "schema_version": 3, "points": 1}
    cell.metadata.nbgrader.update(grade=True, solution=True, locked=False)
    insert(course, 6, cell)
    with pytest.raises(SystemExit, match="ID more was added after work was graded"):
        regrade(course)


def test_a_cell_that_the_teacher_adds_is_not_missing_from_anyones_work(course):
    insert(course, 1, v4.new_code_cell(""))
    insert(course, 1, v4.new_code_cell("import math"))
    assert [row["status"] for row in regrade(course).values()] == ["ok", "ok"]


def test_a_function_with_no_docstring_and_a_cell_that_must_fail(sandbox, tmp_path):
    course = make_course(tmp_path / "course")
    body = "def f(x):\n    ### BEGIN SOLUTION\n    return x\n    ### END SOLUTION"
    test = hidden("assert f(2) == 2")
    cells = [
        ("answer", body, {"solution": True}),
        ("use", "f(1) + 1", {}),
        ("test", test, {"points": 1}),
    ]
    add_assignment(course, "own", cells)
    notebook = nbformat.read(path := course / "source/own/own.ipynb", 4)
    notebook.cells[1].metadata.tags = ["raises-exception"]
    nbformat.write(notebook, path)
    blank = answered(release(course, "own"), "own")
    assert blank.cells[0].source == "def f(x):\n    # Your code here.\n    pass"
    rows = grade(course, hand_in(tmp_path / "in", {"ada.ipynb": blank}), name="own")
    assert rows["ada"]["status"] == "nothing passed"


def test_lower_points_hold_back_the_marks_that_they_affect(course, tmp_path, capsys):
    set_points(course, essay=2)
    rows = regrade(course)
    assert [row["status"] for row in rows.values()] == ["check marks", "ok"]
    assert not (course / "grades/tiny-upload.csv").exists()
    assert "is out of 7, and this assignment is out of 6" in capsys.readouterr().out
    hand_in(tmp_path, {"new.csv": ROSTER.replace(",7", ",6")})
    regrade(course, "--roster", tmp_path / "new.csv")
    main(["confirm", str(course), "tiny"])
    assert uploaded(course) == {"Bo": "4.00"}
    set_mark(course, "tiny", "ada_101", essay=2)
    regrade(course)
    assert uploaded(course) == {"Ada": "6.00", "Bo": "4.00"}


def test_higher_points_hold_them_back_until_they_are_confirmed(course):
    set_points(course, essay=4, double=1)
    regrade(course)
    assert uploaded(course) == {"Bo": "3.00"}
    main(["confirm", str(course), "tiny", "bo_102"])
    assert uploaded(course) == {"Bo": "3.00"}
    main(["confirm", str(course), "tiny"])
    assert uploaded(course) == {"Ada": "6.00", "Bo": "3.00"}


def test_extra_credit_is_labelled_and_never_uploaded_past_the_maximum(course, capsys):
    set_mark(course, "tiny", "ada_101", essay=3, extra_credit=1.5)
    assert regrade(course)["ada_101"]["score"] == "8.5" and uploaded(course)["Ada"] == "7.00"
    assert "Extra credit: 1.5." in page(course, "ada_101") and "3 / 3" in page(course, "ada_101")
    assert "ada_101: 8.5" in capsys.readouterr().out


def retype(course, key, **flags):
    notebook = nbformat.read(path := course / "source/tiny/tiny.ipynb", 4)
    next(cell for cell in notebook.cells if cell.id == key).metadata.nbgrader.update(flags)
    nbformat.write(notebook, path)


def test_a_written_answer_with_no_type_is_not_handed_out(course):
    insert(course, 6, v4.new_markdown_cell("## Why? (2 points)\n### In brief"))
    insert(course, 7, v4.new_markdown_cell("Because it is."))
    insert(course, 1, v4.new_markdown_cell("**Model answer.** So."))
    with pytest.raises(SystemExit, match="(?s)Cell 2 has a solution.*Cell 8.*promises points"):
        regrade(course)


def test_a_type_cannot_change_once_there_are_grades(course):
    retype(course, "double_answer", grade=True, points=1)
    with pytest.raises(SystemExit, match="double_answer was given another type"):
        regrade(course)


def test_a_question_with_no_points_is_dropped(course):
    set_points(course, essay=0)
    assert [(row["score"], row["status"]) for row in regrade(course).values()] == [("4", "ok")] * 2


def test_points_that_an_edit_takes_away_wait_for_the_teacher(course):
    path = course / "source/tiny/tiny.ipynb"
    before = path.read_text()
    renamed = before.replace("square(", "squared(").replace("# square", "# squared")
    for text, ada in [(renamed, None), (renamed + " ", None), (before, "7.00"), (renamed, None)]:
        path.write_text(text)
        regrade(course)
        assert uploaded(course).get("Ada") == ada
    main(["confirm", str(course), "tiny"])
    assert uploaded(course) == {"Ada": "5.00", "Bo": "2.00"}


def test_points_lost_on_an_earlier_handout_wait_too(course, tmp_path):
    files = {
        "cy_1_3_a.ipynb": answered(course, square_answer="square = abs"),
        "di_2_4_a.ipynb": answered(course),
    }
    edit(course, "SEED = 0", "SEED = 7")
    release(course, "tiny")
    files["ed_3_5_a.ipynb"] = answered(course, square_answer="square = abs")
    rows = grade(course, hand_in(tmp_path / "in", files))
    assert [who for who, row in rows.items() if "check marks" in row["status"]] == ["cy_1"]
