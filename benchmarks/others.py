"""The features that have no peer, each at a usual size and at ten times that or more."""

import contextlib
import io
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import utils
from bayeslab import adaptive, evidence, explore, practice, priors
from benchmarks.measure import report, seconds

rng = np.random.default_rng(0)
GRID = np.linspace(-4, 4, 61)
PRIOR = pd.Series(np.exp(-(GRID**2) / 2), GRID)


def bank_of(items: int) -> adaptive.ItemBank:
    return adaptive.ItemBank(rng.lognormal(0, 0.3, items), rng.normal(size=items), 0.2)


def answers_of(people: int, bank: adaptive.ItemBank) -> np.ndarray:
    return rng.random((people, len(bank))) < bank.prob_correct(rng.normal(size=people))


def drawn(plot: Callable[[], None]) -> None:
    plot()
    plt.gcf().canvas.draw()
    plt.close("all")


def scoring(function: Callable, people: int) -> Callable:
    answers = answers_of(people, bank := bank_of(40)).astype(float)
    answers[:, 20:] = np.nan
    return partial(function, answers, bank, PRIOR)


def marking(people: int) -> Callable:
    letters = pd.DataFrame(np.where(answers_of(people, bank_of(20)), "A", "B"))
    return partial(adaptive.calibrate, letters, key=["A"] * 20)


def item_fit(people: int) -> Callable:
    fit = adaptive.calibrate(answers_of(people, bank_of(12)))
    return partial(drawn, partial(explore.plot_item_fit, fit))


def groups(count: int) -> tuple[np.ndarray, int]:
    return rng.binomial(1000, rng.beta(10, 190, count)), 1000


def intervals(count: int) -> Callable:
    table = priors.estimate_groups(*groups(count))
    return partial(drawn, partial(explore.plot_intervals, table, "estimate", "Rate"))


def lowess(points: int) -> Callable:
    return partial(utils.make_lowess, pd.Series(rng.normal(size=points), rng.random(points)))


def items(count: int) -> Callable:
    return partial(adaptive.read_items, bank_of(count).to_frame())


def planning(lift: float) -> Callable:
    return partial(evidence.visitors_needed, 0.05, lift, effect_sd=0.1)


def problems(count: int) -> Callable:
    return partial(practice.problems, list(practice.KINDS), count=count, seed=0)


JOBS = {
    "score, people": (partial(scoring, adaptive.score), 30, 100_000),
    "next_item, people": (partial(scoring, adaptive.next_item), 1, 100_000),
    "calibrate with a key, people": (marking, 30, 30_000),
    "read_items, items": (items, 300, 20_000),
    "fit_beta, groups": (lambda n: partial(priors.fit_beta, *groups(n)), 18, 10_000),
    "visitors_needed, lift": (planning, 0.5, 0.005),
    "problems, count": (problems, 20, 2000),
    "make_lowess, points": (lowess, 2000, 20_000),
    "plot_item_fit, people": (item_fit, 30, 30_000),
    "plot_intervals, rows": (intervals, 30, 30_000),
}


def main() -> None:
    plt.switch_backend("agg")
    for name, (prepare, *sizes) in JOBS.items():
        for size in sizes:
            with contextlib.redirect_stdout(io.StringIO()):
                elapsed = seconds(prepare(size), 2)
            report(f"{name}: {size:,}", 1000 * elapsed, "ms")
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "bayeslab", "start", folder, "--no-launch"]
        start = partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL)
        for when in ["the first time", "again"]:
            report(f"bayeslab start, {when}", 1000 * seconds(start, 1), "ms")
