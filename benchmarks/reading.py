"""The file readers, beside pandas."""

import contextlib
import io
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from bayeslab import adaptive, bandits
from benchmarks.measure import CHAPTERS, cold, report, seconds
from tests import exports

STRAY = CHAPTERS.parent / "tests/tables/samples/items_stray_cell.xlsx"


def quietly(path: Path) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        adaptive.read_responses(path)


def main() -> None:
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "file.csv")

        def compare(
            name: str, table: pd.DataFrame, read: object, most: float | None = None
        ) -> None:
            table.to_csv(path, index=False)
            ours, theirs = (seconds(partial(one, path), 5) for one in (read, pd.read_csv))
            report(
                f"{name} ({1000 * ours:.0f} ms), against read_csv", ours / theirs, "x", most=most
            )

        for size, named in [(10**6, False), (10**6, True), (10**7, False)]:
            users = pd.Series(rng.permutation(size))
            visitors = pd.DataFrame({"user": "u" + users.astype(str) if named else users})
            visitors["variant"] = rng.choice(["A", "B"], size)
            visitors["converted"] = rng.binomial(1, 0.05, size)
            name = f"{size:,} visitors with {'text' if named else 'numeric'} ids"
            compare(name, visitors, bandits.read_experiment, 3 if size == 10**6 else None)
        bank = adaptive.ItemBank(1, np.zeros(60), 0)
        for size in [30, 20_000]:
            answers = pd.DataFrame(rng.integers(2, size=(size, 60)), columns=bank.names)
            most = 25 if size == 30 else None
            with_bank = partial(adaptive.read_responses, bank=bank)
            compare(f"{size:,} people by 60 items", answers, with_bank, most)
            compare("the same, with no bank", answers, adaptive.read_responses, most)
        for size in [30, 3000]:
            people, titles = [f"Pupil {n}" for n in range(size)], [f"Why {n}?" for n in range(20)]
            quiz = exports.sit(people, titles, ["red", "green", "blue", "grey"], 0)
            for layout in exports.LAYOUTS:
                header, *rows = layout(quiz)
                name, most = f"{size:,} by 20, {layout.__name__}", 25 if size == 30 else None
                compare(name, pd.DataFrame(rows, columns=header), quietly, most)
    setup = f"""
from bayeslab import adaptive
def refuse():
    try: adaptive.read_items({str(STRAY)!r})
    except ValueError: pass"""
    elapsed, peak = cold(setup, "refuse()")
    report("a workbook with a cell at ZZ100000: time", elapsed, "s", most=2)
    report("a workbook with a cell at ZZ100000: memory", peak, "MB", most=500)
