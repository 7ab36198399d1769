"""The explorer and the figure for calibrating a test."""

import textwrap
from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bayeslab import adaptive
from bayeslab._support.arguments import Seed, generator
from bayeslab.drawing import legible
from bayeslab.explore._view import View, explorer, slider
from bayeslab.style import GUIDE, LIKELIHOOD, POSTERIOR, PRIOR

GRID = np.linspace(-4, 4, 41)
MOST_PANELS, MOST_MARKS = 60, 100
SIZES = [15, 20, 30, 50, 100, 200, 500, 1000, 3000]


def plot_item_fit(fit: adaptive.Calibration, items: Sequence[str] | None = None) -> None:
    """Each item's curve, and the share right in groups that are ranked by the other items.

    Of a long test, it draws the items with a problem, and as many others as there is room for.
    """
    is_sound = fit.items.problem == ""
    first = is_sound.sort_values(kind="stable").index[:MOST_PANELS]
    names = [name for name in fit.answers if name in first] if items is None else list(items)
    if unknown := [name for name in names if name not in fit.answers]:
        raise ValueError(f"items must be among the test's; got {unknown[0]!r}")
    if not 0 < len(names) <= MOST_PANELS:
        raise ValueError(f"items= must name 1 to {MOST_PANELS} items to draw; got {len(names)}")
    prior, curves = pd.Series(np.exp(-(GRID**2) / 2), GRID), fit.bank.prob_correct(GRID)
    labels, families = legible(names, 75)
    across = 3 if max(map(len, labels)) > 20 else 4
    titles = [textwrap.wrap(label.strip(), 90 // across) for label in labels]
    rows, lines = -(-len(names) // across), max(map(len, titles))
    figure = plt.figure(figsize=(7.5, 0.5 + (1.4 + 0.15 * lines) * rows), layout="constrained")
    for place, name in enumerate(names):
        answers = fit.answers.dropna(subset=[name])
        axes = figure.add_subplot(rows, across, place + 1, xlim=(-3, 3), ylim=(-0.08, 1.08))
        axes.plot(GRID, curves[:, fit.answers.columns.get_loc(name)], color=POSTERIOR)
        if len(answers):
            scores = adaptive.score(answers.drop(columns=name), fit.bank, prior)["mean"].to_numpy()
            right, size = answers[name].to_numpy(), np.clip(len(scores) // 15, 3, 8)
            groups = np.array_split(scores.argsort(kind="stable"), min(size, len(scores)))
            points = np.transpose([(scores[group].mean(), right[group].mean()) for group in groups])
            if len(scores) <= MOST_MARKS:
                axes.plot(scores, right, "|", color=PRIOR, markersize=7)
            axes.plot(*points, "o", color=LIKELIHOOD, markersize=6)
        if not is_sound[name]:
            axes.set_facecolor("#FBE9DD")
        axes.set_title(
            "\n".join(titles[place]),
            fontsize=9,
            family=families,
            weight="normal" if is_sound[name] else "bold",
        )
        axes.label_outer()
    if items is None and len(names) < len(is_sound):
        figure.suptitle(f"{len(names)} of the {len(is_sound):,} items. Name others with items=")
    figure.supxlabel("Ability", fontsize=11)
    figure.supylabel("Share right", fontsize=11)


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
