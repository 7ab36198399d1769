"""Run a chapter in this process, keeping its variables, figures and exercises for the tests."""

import contextlib
import io
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
import nbformat
import numpy as np

ROOT = Path(__file__).parents[1]
CHAPTERS = {path.name.split("_")[0]: path for path in sorted(ROOT.glob("notebooks/*.ipynb"))}


def read(number):
    return nbformat.read(CHAPTERS[number], as_version=4)


def prose(number):
    return "\n".join(cell.source for cell in read(number).cells if cell.cell_type == "markdown")


def titles(figure):
    return " ".join([figure.get_suptitle(), *(axes.get_title("left") for axes in figure.axes)])


def run(code, names):
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.chdir(ROOT / "notebooks"):
        exec(code, names)
    return printed.getvalue()


@dataclass
class Exercise:
    check: str
    names: dict
    untouched_verdict: str
    solution: str = ""

    def verdict(self, answer, seed=0):
        """What the check says of this code, given only what the chapter had defined by then."""
        names = dict(self.names, rng=np.random.default_rng(seed))
        run(answer, names)
        return run(self.check, names)


@dataclass
class Lesson:
    names: dict = field(default_factory=dict)
    figures: list = field(default_factory=list)
    exercises: dict = field(default_factory=dict)

    @property
    def values(self):
        return SimpleNamespace(**self.names)

    def curve(self, label):
        """The x and y data of the first line in the chapter that has this label."""
        lines = [line for figure in self.figures for axes in figure.axes for line in axes.lines]
        return next(line for line in lines if line.get_label() == label).get_xydata().T


@cache
def lesson(number):
    result = Lesson()
    for cell in read(number).cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "code":
            printed = run(cell.source, result.names)
            result.figures += [plt.figure(n) for n in plt.get_fignums()]
            plt.close("all")
        if "check" in tags:
            exercise = Exercise(cell.source, dict(result.names), printed)
            result.exercises[re.search(r"check\.(\w+)", cell.source)[1]] = exercise
        if "solution" in tags:
            exercise.solution = re.search(r"```python\n(.*?)```", cell.source, re.S)[1]
    return result


@dataclass
class Answers:
    """Answers to try on one exercise's check, besides the chapter's own solution.

    Each `wrong` one has a phrase of its hint. `sampled` ones are right, and draw random numbers.
    `close` ones answer an exact question by simulation, or on a coarse grid.
    """

    right: list
    wrong: dict
    sampled: list = field(default_factory=list)
    close: list = field(default_factory=list)


def methods(number, exercise):
    """Each method that is filed for an exercise: right, simulated or wrong; its label; its code."""
    text = (ROOT / f"tests/chapters/methods/{number}.txt").read_text(encoding="utf-8")
    return re.findall(rf"^== {exercise}, (\w+): (.*?)\n(.*?)(?=^== |\Z)", text, re.M | re.S)


def title_after(view, *values):
    """An explorer's titles and legend, once its first sliders are set to these values."""
    for one, value in zip(view.controls, values, strict=False):
        one.value = value
    figure = view.figure
    labels = [label for axes in figure.axes for label in axes.get_legend_handles_labels()[1]]
    return " ".join([figure.get_suptitle(), *(a.get_title("left") for a in figure.axes), *labels])


def own_cells(number, first, changes, **names):
    """Run a chapter's last cells, from the one that holds `first`, after a reader's `changes`."""
    cells = [cell.source for cell in read(number).cells if cell.cell_type == "code"]
    code = "\n".join(cells[next(i for i, cell in enumerate(cells) if first in cell) :])
    for old, new in changes.items():
        assert old in code
        code = code.replace(old, new)
    names = lesson(number).names | names | {"rng": np.random.default_rng(0)}
    return run(code.replace("adaptive.save_table", "print"), names), SimpleNamespace(**names)
