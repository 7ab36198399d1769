"""A tiny assignment that runs in a moment, and the means to hand in versions of it."""

import csv
import html
import shutil
import subprocess
import sys
import tempfile
from functools import cache, wraps
from pathlib import Path

import nbformat
from nbformat import v4
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI

from bayeslab._command.cli import main
from bayeslab_teach.course.editions import Edition
from bayeslab_teach.course.folder import Course, opened
from bayeslab_teach.execution.conditions import Conditions, LimitOptions
from bayeslab_teach.execution.sandbox import why_unavailable

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
RIGHT = {
    "double_answer": "def double(x): return 2 * x",
    "square_answer": "def square(x): return x * x",
}


def _cell(make, key, source, **flags):
    cell = make(source, id=key)
    grading = {"grade": "points" in flags, "solution": False, "locked": not flags.get("solution")}
    cell.metadata.nbgrader = grading | flags | {"grade_id": key, "schema_version": 3}
    return cell


_SCRATCH = tempfile.TemporaryDirectory()


def made_once(make):
    """Turn a function that fills a folder into one that hands out copies of its first result."""

    @cache
    def original():
        make(folder := Path(_SCRATCH.name, make.__name__, "my course"))
        return folder

    return wraps(make)(lambda folder: shutil.copytree(original(), folder))


@made_once
def real_course(course):
    """The course that `bayeslab assign` makes."""
    main(["assign", str(course), "--seed", "2027"])


@made_once
def make_course(course):
    """A course whose assignment "tiny" has two questions of 2 points and an essay of 3."""
    cells = [_cell(v4.new_code_cell, "setup", "from bayeslab import homework\nSEED = 0")]
    for name, at_minus_three in [("double", -6), ("square", 9)]:
        answer = f"### BEGIN SOLUTION\n{RIGHT[name + '_answer']}\n### END SOLUTION"
        cases = f"'two': lambda: {name}(2) == 4, 'minus': lambda: {name}(-3) == {at_minus_three}"
        test = f"homework.mark(2, lambda: {{{cases}}})"
        cells += [
            _cell(v4.new_code_cell, f"{name}_answer", answer, solution=True),
            _cell(v4.new_code_cell, name, f"# {name}\n{hidden(test)}", points=2),
        ]
    cells.append(_cell(v4.new_markdown_cell, "essay", "Model answer.", solution=True, points=3))
    (course / "source/tiny").mkdir(parents=True)
    nbformat.write(v4.new_notebook(cells=cells, metadata=KERNEL), course / "source/tiny/tiny.ipynb")
    with opened(course, may_create=True) as held:
        edition = Edition(held, held.source("tiny"))
        edition.vet(Conditions(LimitOptions().or_else([]), not why_unavailable(), [course]))
        edition.release()


def release(course, name):
    """Write one handout, which is quicker than `bayeslab assign`. It is checked when graded."""
    with opened(course, may_create=True) as held:
        Edition(held, held.source(name)).release()
    return course


def snapshot(course):
    return {path: path.read_bytes() for path in course.rglob("*") if path.is_file()}


def hidden(test):
    return f"### BEGIN HIDDEN TESTS\n{test}\n### END HIDDEN TESTS"


def edit(course, old, new, name="tiny"):
    """Change a source as its teacher would."""
    notebook = nbformat.read(path := course / f"source/{name}/{name}.ipynb", as_version=4)
    (cell,) = [cell for cell in notebook.cells if old in cell.source]
    cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, path)


def set_points(course, **points):
    notebook = nbformat.read(path := course / "source/tiny/tiny.ipynb", as_version=4)
    for cell in notebook.cells:
        if cell.id in points:
            cell.metadata.nbgrader.points = points[cell.id]
    nbformat.write(notebook, path)


def answered(course, name="tiny", **sources):
    """The handout with these cells rewritten, and for "tiny" the other answers right."""
    notebook = nbformat.read(course / f"release/{name}/{name}.ipynb", as_version=4)
    for cell in notebook.cells:
        cell.source = (RIGHT | sources).get(cell.id, cell.source)
    return notebook


def solved(course, name):
    """The handout of a real assignment, with the model answers filled in."""
    source = nbformat.read(course / f"source/{name}/{name}.ipynb", as_version=4)
    answers = {cell.id: cell.source for cell in source.cells if cell.metadata.nbgrader.solution}
    return answered(course, name, **answers)


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else v4.nbjson.writes(content)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {next(iter(row.values())): row for row in csv.DictReader(file)}


def grade(course, submissions, *options, name="tiny"):
    main(["grade", str(course), name, str(submissions), *options])
    return table(course / f"grades/{name}.csv")


def add_assignment(course, name, cells):
    """Add a teacher's own source, from (key, source, flags) triples. Keys in _text are Markdown."""
    made = [
        _cell(
            v4.new_markdown_cell if key.endswith("_text") else v4.new_code_cell, key, text, **flags
        )
        for key, text, flags in cells
    ]
    (course / "source" / name).mkdir(parents=True, exist_ok=True)
    nbformat.write(
        v4.new_notebook(cells=made, metadata=KERNEL), course / f"source/{name}/{name}.ipynb"
    )


def page(course, student, name="tiny"):
    return html.unescape((course / f"feedback/{student}/{name}/{name}.html").read_text("utf-8"))


def set_mark(course, name, student, extra_credit=None, **scores):
    with Gradebook(f"sqlite:///{course}/gradebook.db") as book:
        for key, score in scores.items():
            mark = book.find_grade(key, name, name, student)
            mark.manual_score, mark.needs_manual_grade = score, False
            mark.extra_credit = extra_credit
        book.db.commit()


def plain_nbgrader(course, command):
    """Run nbgrader's own command, without the slow import that the kit also skips."""
    start = "import sys; sys.modules['rfc3987_syntax'] = None; import nbgrader.__main__"
    words = [sys.executable, "-c", start, *command.split()]
    subprocess.run(words, cwd=course, check=True, capture_output=True)


def formgrader(course):
    """What Formgrader's buttons call, with the course's own settings."""
    return NbGraderAPI(config=Course(course).settings)
