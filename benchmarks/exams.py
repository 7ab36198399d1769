"""`bayeslab exam` and `bayeslab mark` as a teacher runs them."""

import csv
import sys
import tempfile
from pathlib import Path

import numpy as np

from bayeslab_teach.exams.versions import misfits
from benchmarks.grading import watch
from benchmarks.measure import report

BAYESLAB = [sys.executable, "-m", "bayeslab"]


def write_sheet(course: Path, name: str, scripts: int) -> None:
    """Students of varied skill, who guess when they do not know."""
    rng, keys = np.random.default_rng(0), {}
    with (course / f"exams/{name}/key.csv").open(encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            keys.setdefault(row["version"], []).append(row["answer"])
    with (course / "sheet.csv").open("w", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["student", "version", *range(1, len(keys["1"]) + 1)])
        for student in range(scripts):
            key = keys[version := str(student % len(keys) + 1)]
            knows = rng.random(len(key)) < rng.beta(3, 3)
            letters = np.where(knows, key, rng.choice(list("ABCD"), len(key)))
            sheet.writerow([f"student {student}", version, *letters])


def share_held(versions: int, skill: float, is_miscopied: bool) -> float:
    """Of 40,000 scripts of 20 questions, on 20 exams."""
    rng, held = np.random.default_rng(0), 0
    for _ in range(20):
        keys, sat = rng.integers(4, size=(versions, 20)), rng.integers(versions, size=2000)
        slips = (rng.random((2000, 20)) > skill) * rng.integers(1, 4, (2000, 20))
        held += len(misfits((keys[sat] + slips) % 4, (sat + is_miscopied) % versions, keys))
    return held / 40_000


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch)
        for name, versions, questions, most in [
            ("small", 4, 20, None),
            ("usual", 120, 20, 10),
            ("large", 500, 48, 100),
        ]:
            size = ["--versions", str(versions), "--questions", str(questions)]
            elapsed, peak, _ = watch(
                [*BAYESLAB, "exam", ".", name, "--chapters", "all", "--seed", "0", *size], course
            )
            report(
                f"exam, {versions} versions of {questions} questions ({peak:,.0f} MB)",
                elapsed,
                "s",
                most=most,
            )
        for scripts, most in [(30, None), (1000, 5), (10_000, 50)]:
            write_sheet(course, "usual", scripts)
            elapsed, peak, _ = watch([*BAYESLAB, "mark", ".", "usual", "sheet.csv"], course)
            report(f"mark, {scripts:,} scripts ({peak:,.0f} MB)", elapsed, "s", most=most)
    for versions in (4, 120):
        for skill, is_miscopied in [(0.25, False), (0.6, False), (0.6, True), (0.8, True)]:
            stated = "wrong" if is_miscopied else "true"
            name = f"held back, {versions} versions, {skill:.0%} right, {stated} version"
            report(name, 100 * share_held(versions, skill, is_miscopied), "%")
