"""The manual's assignment, from its first cell to its grades. browser/ types it into JupyterLab."""

import manual
import nbformat
import numpy as np
from classroom import answered, grade, hand_in, page, real_course
from nbformat import v4

from bayeslab._command.cli import main

# What the panel writes for each type: grade, solution and locked.
FLAGS = {
    "Read-only": (False, False, True),
    "Autograded answer": (False, True, False),
    "Autograded tests": (True, False, True),
    "Manually graded answer": (True, True, False),
}


def test_the_example_word_for_word(sandbox, tmp_path):
    course, notebook = real_course(tmp_path / "stats101"), v4.new_notebook()
    for kind, panel_type, key, points, text in manual.CELLS:
        cell = {"Code": v4.new_code_cell, "Markdown": v4.new_markdown_cell}[kind](text, id=key)
        flags = dict(zip(["grade", "solution", "locked"], FLAGS[panel_type], strict=True))
        cell.metadata.nbgrader = flags | {"grade_id": key, "schema_version": 3, "task": False}
        cell.metadata.nbgrader.update({"points": int(points)} if points else {})
        notebook.cells.append(cell)
    assert len(notebook.cells) == 7
    hand_in(course, {"source/coins/coins.ipynb": notebook})
    main(manual.command(course))

    handout = (course / "release/coins/coins.ipynb").read_text()
    assert "SEED = 2027" in handout
    assert not any(secret in handout for secret in ["heads + 1", "0.4)", "one more head"])
    source = nbformat.read(course / "source/coins/coins.ipynb", 4)
    assert source.cells[1:] == notebook.cells[1:]
    heads = np.random.default_rng(2027).integers(22, 32)
    answers = {
        "ada": f"chance_of_heads = lambda h, n: (1 + h) / (2 + n)\nnext_heads = {(heads + 1) / 42}",
        "bo": f"chance_of_heads = lambda h, n: h / n if n else 0.5\nnext_heads = {heads / 40}",
        "cy": "def chance_of_heads(h, n): print((1 + h) / (2 + n))\nnext_heads = ...",
    }
    files = {f"{who}.ipynb": answered(course, "coins", answer=a) for who, a in answers.items()}
    rows = grade(course, hand_in(tmp_path / "in", files), name="coins")
    assert [(row["score"], row["max_score"]) for row in rows.values()] == [
        ("3", "5"),
        ("1", "5"),
        ("0", "5"),
    ]
    assert "must return its result, not print it" in page(course, "cy", "coins")
