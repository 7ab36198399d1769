"""How long each chapter's sliders and buttons take to produce a new picture."""

import contextlib
import io
import re
import statistics
import subprocess
import sys
import tempfile
from functools import partial

import matplotlib.pyplot as plt
import nbformat
import numpy as np

from benchmarks.measure import CHAPTERS, report, seconds
from tools.contents import is_explorer

FIRST_RELEASE = "4f68259"
# Both sides get the best of this many sweeps, since one is at the mercy of a shared machine.
SWEEPS = 3


def moves(view):
    """A sweep of every slider, or a press of each of the game's buttons."""
    for control in view.controls:
        if hasattr(control, "options"):
            for index in np.unique(np.linspace(0, len(control.options) - 1, 7).astype(int)):
                if index != control.index:
                    yield partial(setattr, control, "index", int(index))
        else:
            row = getattr(control, "children", [])
            # A question's buttons stand beneath it, and end with the one that asks for the next.
            *choices, onward = row[1].children if len(row) == 3 else [*row, None]
            for button in choices if len(choices) == 4 else []:
                yield button.click
                if onward:
                    onward.click()


def at_first_release() -> dict[str, float]:
    """Each explorer's milliseconds, by that release's own copy of this benchmark."""
    with tempfile.TemporaryDirectory() as folder:
        archive = ["git", "archive", FIRST_RELEASE]
        if (stored := subprocess.run(archive, cwd=CHAPTERS.parent, capture_output=True)).returncode:
            print("No comparison with the first release: that needs a clone with its history.")
            return {}
        subprocess.run(["tar", "x"], input=stored.stdout, cwd=folder, check=True)
        command = [sys.executable, "-m", "benchmarks", "explorers"]
        run = partial(subprocess.check_output, cwd=folder, text=True, stderr=subprocess.DEVNULL)
        said = "".join(run(command) for _ in range(SWEEPS))
    found = re.findall(r"^(\S+), .*\) +([\d.]+) ms", said, re.M)
    assert found, said
    return {name: min(float(ms) for other, ms in found if other == name) for name, _ in found}


def main() -> None:
    before = at_first_release()
    plt.switch_backend("agg")
    for path in sorted(CHAPTERS.glob("*.ipynb")):
        cells = [c for c in nbformat.read(path, as_version=4).cells if c.cell_type == "code"]
        names: dict = {}
        while any(map(is_explorer, cells)):
            code = (cell := cells.pop(0)).source
            if is_explorer(cell):
                views = [eval(code, names) for _ in range(SWEEPS)]
                sweeps = [[seconds(move, 1) for move in moves(view)] for view in views]
                times = min(sweeps, key=statistics.median)
                name, median = code.split("(")[0], 1000 * statistics.median(times)
                slowest = f"slowest {1000 * max(times):.0f} ms"
                report(f"{name}, median redraw ({slowest})", median, "ms", most=250)
                if name in before:
                    report(f"{name}, against the first release", median / before[name], most=0.6)
            else:
                with contextlib.redirect_stdout(io.StringIO()), contextlib.chdir(CHAPTERS):
                    exec(code, names)
                plt.close("all")
