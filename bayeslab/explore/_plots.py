"""Still plots of results. They are in the package, so that a script needs no utils.py."""

import textwrap
from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import FuncFormatter
from numpy.typing import ArrayLike

from bayeslab import adaptive, evidence
from bayeslab.drawing import MOST_ARMS, draw_belief, legible
from bayeslab.style import GUIDE, LIKELIHOOD, POSTERIOR, PRIOR

GRID = np.linspace(-4, 4, 41)
MOST_PANELS, MOST_MARKS = 60, 100
PERCENT = FuncFormatter(lambda share, _: f"{round(100 * share, 9) + 0:.6g}%")


def plot_intervals(
    table: pd.DataFrame,
    middle: str,
    label: str,
    *,
    beside: str | None = None,
    percent: bool = False,
    ranked: bool = False,
) -> None:
    """For each row, its `middle` column as a dot, on a line from its `low` to its `high`.

    The column `beside` is drawn as crosses. `ranked` puts the highest first. Many rows are always
    ranked, and then only some are named.
    """
    is_few = len(table) <= MOST_ARMS
    order = np.arange(len(table))
    if ranked or not is_few:
        order = np.argsort(-table[middle].to_numpy(), kind="stable")
    rows = table.iloc[order]
    places, size = np.arange(len(rows)), 6 if is_few else 2
    _, axes = plt.subplots(figsize=(7, 1.3 + 0.22 * min(len(rows), MOST_ARMS if is_few else 14)))
    axes.hlines(
        places,
        rows["low"],
        rows["high"],
        POSTERIOR if is_few else "0.8",
        alpha=0.5,
        linewidth=size / 2,
    )
    axes.plot(rows[middle], places, "o", color=POSTERIOR, markersize=size, label=middle)
    if beside:
        axes.plot(rows[beside], places, "x", color=LIKELIHOOD, markersize=size, label=beside)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    labels, families = legible(
        " / ".join(map(str, n)) if isinstance(n, tuple) else n for n in table.index
    )
    named = places if is_few else np.linspace(0, len(rows) - 1, 8).astype(int)
    axes.set_yticks(named, [labels[n] for n in order[named]], family=families, size=9)
    heading = " / ".join(str(name or "name") for name in rows.index.names).capitalize()
    axes.set_ylabel(heading if is_few else f"{heading} ({len(rows):,}, ranked)", parse_math=False)
    if percent:
        axes.xaxis.set_major_formatter(PERCENT)
    axes.set(xlabel=label, ylim=(len(rows) - 0.4, -0.6))


def plot_lift(comparison: evidence.Comparison, worth_having: float) -> None:
    """The posterior of the lift, if the rates differ. The part that is worth having is darker."""
    if np.ndim(comparison.log_factor):
        raise ValueError("comparison must be of one pair of rates")
    low, high = np.log1p(comparison.lift_interval(0.998))
    edges = np.expm1(np.linspace(low, high, 51))
    density = -np.diff(comparison.prob_lift_above(edges)) / np.diff(edges)
    lifts, axes = (edges[1:] + edges[:-1]) / 2, plt.gca()
    draw_belief(axes, lifts, density, POSTERIOR, None)
    above = np.r_[np.clip(worth_having, lifts[0], lifts[-1]), lifts[lifts > worth_having]]
    heights = np.interp(above, lifts, density)
    label = f"a lift above {PERCENT(worth_having)}"
    axes.fill_between(above, heights, color=POSTERIOR, alpha=0.45, linewidth=0, label=label)
    axes.axvline(0, label="no lift", **GUIDE)
    axes.xaxis.set_major_formatter(PERCENT)
    axes.set(xlabel="Lift of B over A, if they differ", ylabel="Density", ylim=(0, None))
    axes.legend()


def plot_joint(rates: ArrayLike, joint: ArrayLike) -> None:
    """Shade a table of probabilities, whose rows are A's rate and whose columns are B's."""
    _, axes = plt.subplots(figsize=(4.6, 4.2))
    axes.contourf(rates, rates, np.transpose(joint), 12, cmap="Blues")
    axes.plot(rates, rates, label="equal rates", **GUIDE)
    axes.set(xlabel="A's rate", ylabel="B's rate", aspect="equal", title="Darker is more probable")
    axes.legend(loc="lower right")


def plot_shrinkage(table: pd.DataFrame, label: str) -> None:
    """A level for each column, and a line for each row that joins its values."""
    axes = plt.gca()
    axes.plot(table.T.to_numpy(), range(table.shape[1]), "o-", color=POSTERIOR, alpha=0.45, lw=1)
    axes.set_yticks(range(table.shape[1]), list(table))
    axes.invert_yaxis()
    axes.set(xlabel=label, ylabel="Estimate")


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
