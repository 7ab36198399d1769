"""Figures for a reader's own results."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import FuncFormatter

from bayeslab import evidence
from bayeslab.drawing import MOST_ARMS, draw_belief, legible
from bayeslab.style import GUIDE, LIKELIHOOD, POSTERIOR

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
    axes.hlines(places, rows["low"], rows["high"], POSTERIOR, alpha=0.5, linewidth=size / 2)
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
