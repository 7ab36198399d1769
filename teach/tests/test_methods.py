"""Each question on many methods. Most were written by a model that saw only the handouts."""

import contextlib
import io
import re
import sys
import warnings
from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pytest

from bayeslab import homework
from bayeslab_teach import ASSIGNMENTS

METHODS = [
    pytest.param(path.stem, question, kind, code, id=f"{question}: {label}")
    for path in sorted(Path(__file__).with_name("methods").glob("*.txt"))
    for question, kind, label, code in re.findall(
        r"^== (\w+), (\w+): (.*)\n((?:(?!== ).*\n)*)", path.read_text("utf-8"), re.M
    )
]
# The term and the experiment that the methods were written for.
CHANGES = {
    "SEED = 0": "SEED = 11",
    "0.5, 100, (0.55": "0.7, 60, (0.55",
    "(54, 100, 66, 100)": "(22, 60, 34, 58)",
}


@cache
def code_cells(name):
    notebook = nbformat.read(ASSIGNMENTS / name / f"{name}.ipynb", as_version=4)
    return {cell.id: cell for cell in notebook.cells if cell.cell_type == "code"}


def run(code, names):
    with (
        contextlib.redirect_stdout(io.StringIO()) as printed,
        warnings.catch_warnings(action="ignore"),
    ):
        try:
            exec(re.sub(r"^homework.mark", "earned = homework.mark", code, flags=re.M), names)
        except Exception as error:
            print("✗", error)
    return printed.getvalue()


def names_before(name, last, changes):
    names = {}
    for key, cell in code_cells(name).items():
        if key == last:
            return names
        if key == "setup" or key.endswith("_answer"):
            code = cell.source
            for old, new in changes.items():
                code = code.replace(old, new)
            assert "✗" not in run(code, names)


@pytest.mark.parametrize(("name", "question", "kind", "code"), METHODS)
def test_a_method_gets_what_it_deserves(name, question, kind, code):
    cells, names = code_cells(name), names_before(name, f"{question}_answer", CHANGES)
    run(code, names)
    objects = bool(re.search("✗|Not attempted", run(cells[f"{question}_check"].source, names)))
    run(cells[question].source, names)
    is_full = names.get("earned") == cells[question].metadata.nbgrader.points
    holds = {"right": is_full and not objects, "wrong": not is_full}
    # An answer that could lose points for its form must have been told so.
    assert holds.get(kind, objects)


def test_the_methods_meet_other_numbers_than_the_handouts():
    sources = "".join(path.read_text("utf-8") for path in ASSIGNMENTS.glob("*/*.ipynb"))
    assert all(old in sources for old in CHANGES)


def test_every_question_has_right_methods_and_several_wrong_ones():
    kinds = [method.values[1:3] for method in METHODS]
    for path in ASSIGNMENTS.glob("*/*.ipynb"):
        for key, cell in code_cells(path.stem).items():
            if cell.metadata.nbgrader.grade:
                assert kinds.count((key, "right")) >= 1 and kinds.count((key, "wrong")) >= 4, key


@pytest.mark.parametrize("seed", range(40))
def test_in_any_term_the_coating_needs_both_hypotheses(seed):
    names = names_before("evidence", "coating_check", {"SEED = 0": f"SEED = {seed}"})
    misses = np.array([names["if_differ"], names["if_same"]]) - names["prob_next_sprouts"]
    assert abs(misses).min() > 0.002 and 0.6 < names["prob_next_sprouts"] < 0.9


def test_the_candidates_come_from_the_prior_that_scores_them():
    means = []
    for seed in range(10):
        names = names_before("adaptive", "passing_answer", {"SEED = 0": f"SEED = {seed}"})
        expected = names["PRIOR"] @ names["chance_right"](
            names["GRID"][:, None], names["A"], names["B"]
        )
        means.append(names["ANSWERS"].mean() - expected.mean())
    assert abs(np.mean(means)) < 0.02


@pytest.mark.parametrize(
    ("cell", "objects"),
    [
        ("rows = pd.read_csv('mine.csv')", True),
        ("with open(name) as f: pass", True),
        ("# no open(...) here", False),
        ("reopen(3)", False),
    ],
)
def test_a_notebook_that_reads_a_file_is_told_so(cell, objects, monkeypatch, capsys):
    monkeypatch.setattr(sys.modules["__main__"], "In", ["x = 1", cell], raising=False)
    homework.check_no_files()
    assert ("reads a file" in capsys.readouterr().out) == objects
