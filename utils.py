"""Lowess, and the plots that illustrate the lessons. Importing this file sets the figure style."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from empiricaldist import Pmf
from numpy.typing import ArrayLike

from bayeslab._support.arguments import by_label
from bayeslab.drawing import draw_answers, draw_arms, draw_belief, draw_rate
from bayeslab.style import COLORS as COLORS
from bayeslab.style import GUIDE, LIKELIHOOD, POSTERIOR, PRIOR, SETTINGS
from bayeslab.style import TRUTH as TRUTH

plt.rcParams.update(SETTINGS)


def decorate(*, legend: bool = True, **axes_properties: Any) -> None:
    """Set properties such as `xlabel` on the current axes; add a legend if anything has a label."""
    axes = plt.gca()
    axes.set(**axes_properties)
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_view_interval()
        if axis.get_scale() == "log" and 1e-4 < low < high / 20 < 1e5:
            axis.set_major_formatter("{x:,.10g}")
    handles = axes.get_legend_handles_labels()[0] if legend else []
    if len(handles) > 4:
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    elif handles:
        axes.legend()


def mark(*, x: float | None = None, y: float | None = None, label: str | None = None) -> None:
    """Draw a dotted reference line: vertical at `x`, or horizontal at `y`."""
    if x is not None:
        plt.axvline(x, label=label, **GUIDE)
    if y is not None:
        plt.axhline(y, label=label, **GUIDE)


def panel(number: int, of: int = 2) -> None:
    """Draw next in panel `number`, counting from 1, of a row of panels."""
    if number == 1:
        plt.figure(figsize=(8.4, 3.4))
    plt.subplot(1, of, number)


def make_lowess(series: pd.Series, frac: float = 2 / 3) -> pd.Series:
    """Smooth `series` against its numeric index, with a share `frac` of the points in each fit.

    Missing points are left out. The result has one value for each distinct x, in order.
    """
    # statsmodels is slow to load, and most chapters never need it.
    from statsmodels.nonparametric.smoothers_lowess import lowess

    series = pd.Series(series)
    if not 0 < frac <= 1:
        raise ValueError(f"frac must be above 0 and at most 1; got {frac}")
    if not pd.api.types.is_numeric_dtype(series.index):
        raise ValueError(f"series must have numbers as its index; got {series.index.dtype}")
    x = series.index.to_numpy(dtype=float, na_value=np.nan)
    y = series.to_numpy(dtype=float, na_value=np.nan)
    known = np.isfinite(x) & np.isfinite(y)
    x, y = x[known], y[known]
    if len(x) == 0:
        raise ValueError("series must have at least one point that is not missing")
    smooth = pd.Series(y, index=x, name=series.name).groupby(level=0).mean()
    if len(smooth) > 2:
        # Among thousands of points, neighbours have the same fit. Some stand for the rest.
        xs, count = smooth.index.to_numpy(), min(len(smooth), max(2000, int(50 / frac)))
        by_rank = np.linspace(0, len(xs) - 1, count).round().astype(int)
        places = np.union1d(by_rank, xs.searchsorted(np.linspace(xs[0], xs[-1], 200)))
        # it=0: the robust refits would follow the median of skewed data, not its mean.
        with np.errstate(invalid="ignore", divide="ignore"):
            fitted = lowess(y, x, frac=frac, it=0, xvals=xs[places])
        # A window that holds a single x has no slope, and there the mean stands.
        fitted = np.where(np.isnan(fitted), smooth.iloc[places], fitted)
        smooth[:] = np.interp(xs, xs[places], fitted)
    return smooth


def plot_series_lowess(series: pd.Series, color: str, frac: float = 2 / 3) -> None:
    """Plot the points of `series` and their smooth curve, labelled with the series' name."""
    series, smooth = pd.Series(series), make_lowess(series, frac)
    plt.plot(series.index, series, "o", color=color, alpha=0.3, markersize=3, markeredgewidth=0)
    plt.plot(smooth, color=color, label=series.name)


def plot_belief(belief: Pmf, color: str = POSTERIOR, label: str | None = None) -> None:
    """Plot the probabilities of a Pmf as a shaded curve."""
    draw_belief(plt.gca(), belief.qs, belief.ps, color, label)


def plot_update(prior: Pmf, likelihood: ArrayLike, posterior: Pmf, xlabel: str) -> None:
    """Show the three parts of Bayes's rule side by side."""
    top = 1.08 * max(prior.ps.max(), posterior.ps.max())
    panel(1, of=3)
    plot_belief(prior, PRIOR)
    decorate(title="Prior", xlabel=xlabel, ylabel="Probability", ylim=(0, top))
    panel(2, of=3)
    plt.plot(prior.qs, by_label("likelihood", likelihood, prior), color=LIKELIHOOD)
    decorate(title="× likelihood", xlabel=xlabel, ylabel="Chance of the data", ylim=(0, None))
    panel(3, of=3)
    plot_belief(posterior)
    decorate(title="→ posterior", xlabel=xlabel, ylabel="Probability", ylim=(0, top))


def plot_beliefs(
    beliefs: Sequence[Pmf],
    rates: Sequence[float] | None = None,
    plays: Sequence[int] | None = None,
    color: str = POSTERIOR,
) -> None:
    """Plot a grid of beliefs, one for each machine, with its true rate and plays if given."""
    rows = (len(beliefs) + 1) // 2
    figure, grid = plt.subplots(rows, 2, figsize=(7, 0.6 + 1.7 * rows), sharex=True, sharey=True)
    for machine, belief in enumerate(beliefs):
        plt.sca(grid.flat[machine])
        plot_belief(belief, color)
        if rates is not None:
            mark(x=rates[machine], label="true rate" if machine == 0 else None)
        played = "" if plays is None else f" (plays: {plays[machine]})"
        decorate(title=f"Machine {machine}{played}")
    for unused in grid.flat[len(beliefs) :]:
        unused.remove()
    plt.ylim(0, max(0.03, 1.08 * max(belief.ps.max() for belief in beliefs)))
    figure.supxlabel("Win rate", fontsize=10)
    figure.supylabel("Probability", fontsize=10)


def plot_lines(
    table: pd.DataFrame,
    errors: pd.DataFrame | None = None,
    *,
    colors: Sequence[str] = (),
    dashed: Sequence[str] = (),
    **line: Any,
) -> None:
    """Plot each column against the index, in a band of two standard `errors` if given."""
    if colors:
        plt.gca().set_prop_cycle(color=colors)
    for name, values in table.items():
        style = line | {"linestyle": "--"} if name in dashed else line
        (drawn,) = plt.plot(values, label=name, **style)
        if errors is not None:
            reach = 2 * by_label("errors", errors[name], values).to_numpy()
            low, high = values - reach, values + reach
            plt.fill_between(table.index, low, high, color=drawn.get_color(), alpha=0.25, lw=0)


def plot_close_up(table: pd.DataFrame, x: float, reach: float, label: str) -> None:
    """Plot each column, and beside that the part within `reach` of `x`, with its heights at `x`."""
    _, (whole, close) = plt.subplots(1, 2, figsize=(8.4, 3.4), width_ratios=[2, 1])
    close.plot(table.loc[x - reach : x + reach])
    close.axvline(x, **GUIDE)
    close.scatter(np.full(table.shape[1], x), table.loc[x], c=COLORS[: table.shape[1]], zorder=3)
    close.set(title=f"Close up at {x}", xlabel="The same, magnified", ylim=(0, None))
    plt.sca(whole)
    plot_lines(table)
    mark(x=x, label=label)


def plot_answers(
    difficulties: ArrayLike, correct: ArrayLike, means: ArrayLike, sds: ArrayLike
) -> None:
    """Plot a test question by question: what was asked, and the belief after each answer."""
    draw_answers(plt.gca(), difficulties, correct, means, sds)


def plot_outcomes(pmf: Pmf, picked: ArrayLike | None = None, label: str | None = None) -> None:
    """Plot a Pmf of whole numbers as bars, with those `picked` in a second colour."""
    plt.bar(pmf.qs, pmf.ps, width=0.85, color=COLORS[0])
    if picked is not None:
        chosen = np.asarray(by_label("picked", picked, pmf))
        plt.bar(pmf.qs[chosen], pmf.ps[chosen], width=0.85, color=COLORS[1], label=label)


def plot_paths(x: ArrayLike, paths: ArrayLike, color: str) -> None:
    """Plot each row of `paths` as a faint line."""
    plt.plot(x, np.transpose(paths), color=color, alpha=0.4, linewidth=0.8)


def plot_rate(k: int, n: int, prior: tuple[float, float], null: float) -> None:
    """Plot a Beta prior and its posterior after `k` successes in `n` trials, beside the null."""
    draw_rate(plt.gca(), k, n, prior, null)


def plot_ranking(results: pd.DataFrame) -> None:
    """Plot each column's mean and two standard errors as a bar, with the lowest at the top."""
    means = results.mean().sort_values(ascending=False)
    colors = [COLORS[results.columns.get_loc(name) % len(COLORS)] for name in means.index]
    bars = plt.barh(means.index, means, xerr=2 * results.sem()[means.index], color=colors)
    plt.bar_label(bars, fmt="%.0f", padding=4)


def plot_arms(wins: pd.Series, losses: pd.Series) -> None:
    """Plot the posterior density of each arm's rate, labelled by the index."""
    names = [" / ".join(map(str, name)) if isinstance(name, tuple) else name for name in wins.index]
    draw_arms(plt.gca(), names, wins, by_label("losses", losses, wins))


def plot_designs(designs: Mapping[str, np.ndarray], populations: Mapping[str, np.ndarray]) -> None:
    """For each population, plot its test's difficulties as bars, over a mark for each student."""
    for number, (name, design) in enumerate(designs.items(), 1):
        panel(number, of=len(designs))
        plt.hist(
            design, bins=np.arange(-12.5, 1020, 25).tolist(), color=COLORS[0], label="questions"
        )
        students = populations[name]
        plt.plot(students, np.full(len(students), -2), "|", color=PRIOR, label="students")
        plt.gca().set(title=name, xlabel="Difficulty or ability", ylim=(-4, 1.05 * len(design)))
    plt.gcf().axes[0].set_ylabel("Questions")
    plt.legend()
