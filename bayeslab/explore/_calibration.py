"""Explorers for judging a test's items."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.special import expit

from bayeslab import adaptive
from bayeslab._support.arguments import Floats, Seed, generator
from bayeslab.evidence import describe
from bayeslab.explore._view import View, explorer, slider
from bayeslab.style import COLORS, GUIDE, LIKELIHOOD, POSTERIOR, PRIOR

SCHOOLS = ["Hill", "Valley"]
SIZES = [15, 20, 30, 50, 100, 200, 500, 1000, 3000]


def class_size(seed: Seed) -> View:
    """Estimated slopes against the true ones, with and without the prior."""
    rng = generator(seed)
    truth = adaptive.ItemBank(np.linspace(0.4, 2, 20), rng.normal(0, 0.8, 20), 0)
    answers = rng.random((SIZES[-1], 20)) < truth.prob_correct(rng.normal(size=SIZES[-1]))

    def draw(figure: Figure, people: int) -> None:
        for axes, shrink in zip(figure.subplots(1, 2, sharey=True), [False, True], strict=True):
            axes.plot([0, 2.4], [0, 2.4], **GUIDE)
            try:
                slopes = adaptive.calibrate(answers[:people], shrink=shrink).items.a
            except ValueError:
                result = "no fit is possible"
            else:
                axes.plot(truth.a, slopes, "o", color=POSTERIOR if shrink else LIKELIHOOD)
                result = f"RMSE {np.sqrt(np.mean((slopes - truth.a) ** 2)):.2f}"
            axes.set(xlabel="True a", title=f"{'Prior' if shrink else 'No prior'}: {result}")
        figure.axes[0].set_ylabel("Estimated a")

    return explorer(draw, slider("People in the class", SIZES, 50))


def rounds(history: Sequence[tuple[Floats, Floats, float]]) -> View:
    """The items' curves after each round of a fit, from its `a`, `b` and log likelihood."""
    abilities, logs = np.linspace(-4, 4, 81), [entry[2] for entry in history]
    curves = [expit(a * (abilities[:, None] - b)) for a, b, _ in history]

    def draw(figure: Figure, turn: int) -> None:
        left, right = figure.subplots(1, 2)
        for color, now, last in zip(cycle(COLORS), curves[turn].T, curves[-1].T):
            left.plot(abilities, now, color=color)
            left.plot(abilities, last, ":", color=color, linewidth=1.2)
        left.set(xlabel="Ability", ylabel="Chance of a right answer", ylim=(0, 1.02))
        right.plot(logs, color=PRIOR)
        right.plot(turn, logs[turn], "o", color=POSTERIOR, markersize=9)
        right.set(xlabel="Round", ylabel="Log likelihood")
        figure.suptitle(f"After round {turn}, the log likelihood is {logs[turn]:.1f}", fontsize=11)

    return explorer(draw, slider("Round", range(len(history)), 1))


def like_with_like(*, seed: Seed) -> View:
    """One item's raw rates in two schools, and its rates among students with the same total."""
    rng, sizes = generator(seed), [15, 50, 150, 500, 2000]
    a, b = np.r_[1.4, rng.uniform(0.8, 2, 19)], np.r_[0, rng.normal(0, 0.8, 19)]
    abilities, luck = rng.normal(size=(2, sizes[-1], 1)), rng.logistic(size=(2, sizes[-1], 20))

    def draw(figure: Figure, size: int, gap: float, shift: float) -> None:
        log_odds = a * (abilities[:, :size] + [[[gap / 2]], [[-gap / 2]]] - b)
        log_odds[1, :, 0] += shift
        marks = log_odds > luck[:, :size]
        left, right = figure.subplots(1, 2, sharey=True, width_ratios=[1, 2.5])
        for name, school, color in zip(SCHOOLS, marks, COLORS, strict=False):
            left.bar(name, school[:, 0].mean(), color=color)
            bands = pd.DataFrame({"total": school.sum(axis=1), "right": school[:, 0]})
            right.plot(*bands.groupby(bands.total // 3).mean().T.to_numpy(), "o-", color=color)
        left.set(xlabel="Everyone", ylabel="Share right on the item", ylim=(-0.03, 1.03))
        right.set(
            xlabel="Total on the test, in bands of three", xlim=(0, 20), xticks=range(0, 21, 3)
        )
        report = adaptive.compare_groups(np.vstack(marks), np.repeat(SCHOOLS, size))
        figure.suptitle(describe(np.exp(report.log_factor[1]), "biased", "fair"), fontsize=11)

    return explorer(
        draw,
        slider("Students from each", sizes, 500),
        slider("Gap in ability", [0, 0.4, 0.8, 1.2], 0.4, "{} SD"),
        slider("True shift for Valley", [-1.5, -1, -0.5, 0, 0.5, 1, 1.5], 0, "{}"),
    )
