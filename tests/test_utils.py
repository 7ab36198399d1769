import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from empiricaldist import Pmf
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.nonparametric.smoothers_lowess import lowess

import utils


def test_decorate_adds_a_legend_only_for_labels():
    plt.plot([1, 2])
    assert utils.decorate(xlabel="x") is None
    assert plt.gca().get_xlabel() == "x" and plt.gca().get_legend() is None
    plt.plot([2, 1], label="down")
    utils.decorate()
    assert [text.get_text() for text in plt.gca().get_legend().texts] == ["down"]


@given(st.lists(st.integers(-20, 20), min_size=1, max_size=60))
def test_lowess_returns_a_straight_line_as_it_is(xs):
    x = np.array([*xs, np.nan, 99.0])
    y = np.append(3 * x[:-1] - 2, np.nan)
    smooth = utils.make_lowess(pd.Series(y, x))
    assert list(smooth.index) == sorted(set(xs))
    assert smooth.to_numpy() == pytest.approx(3 * smooth.index.to_numpy() - 2, abs=1e-5)


def test_lowess_follows_the_mean_of_skewed_repeated_points():
    rng = np.random.default_rng(0)
    x = rng.integers(1, 6, 5000)
    series = pd.Series(x * rng.exponential(size=5000), x)
    for frac in [0.1, 2 / 3]:
        assert list(utils.make_lowess(series, frac)) == pytest.approx([1, 2, 3, 4, 5], rel=0.1)


@pytest.mark.parametrize("frac", [0.02, 2 / 3])
def test_lowess_of_many_points_matches_a_fit_at_every_one(frac):
    rng = np.random.default_rng(0)
    x = np.sort(rng.lognormal(size=6000))
    y = np.sin(x) + rng.normal(size=len(x))
    smooth = utils.make_lowess(pd.Series(y, x), frac)
    assert smooth.to_numpy() == pytest.approx(lowess(y, x, frac, it=0)[:, 1], abs=0.02)


@pytest.mark.parametrize("series", [pd.Series([np.nan]), pd.Series([1.0, 2.0], ["a", "b"])])
def test_lowess_names_what_it_cannot_smooth(series):
    with pytest.raises(ValueError, match="series must"):
        utils.make_lowess(series)


def test_points_and_curve_are_both_drawn():
    utils.plot_series_lowess(pd.Series([6.0, 2, 4, 8], [3, 1, 2, 4]), "red")
    points, curve = plt.gca().lines
    assert list(points.get_ydata()) == [6, 2, 4, 8]
    assert list(curve.get_ydata()) == pytest.approx([2, 4, 6, 8])


def test_a_grid_of_beliefs_marks_each_truth():
    beliefs = [Pmf([p, 1 - p], [0.0, 1.0]) for p in (0.1, 0.2, 0.3)]
    utils.plot_beliefs(beliefs, rates=[0.7, 0.8, 0.9])
    drawn = [(a.lines[0].get_ydata()[0], a.lines[1].get_xdata()[0]) for a in plt.gcf().axes]
    assert drawn == [(0.1, 0.7), (0.2, 0.8), (0.3, 0.9)]


def test_arm_names_are_drawn_as_text():
    counts = pd.Series([5, 9], [r"$5 off \nonsense$", "_control"])
    utils.plot_arms(counts, counts)
    utils.decorate()
    plt.gcf().canvas.draw()
    assert len(plt.gca().get_legend().texts) == 2


@pytest.mark.parametrize(
    ("imported", "absent"),
    [
        ("utils", ["statsmodels"]),
        (
            "bayeslab.adaptive, bayeslab.bandits, bayeslab.evidence",
            ["utils", "matplotlib", "ipywidgets", "nbgrader"],
        ),
    ],
)
def test_imports_stay_light(imported, absent):
    code = f"import sys, {imported}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not set(absent) & set(loaded)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("arms", [3, 24, 60])
def test_many_long_and_foreign_names_are_legible(arms):
    names = ["新しいフォーム", *(f"{'long ' * 10}{arm}{' name' * 10}" for arm in range(arms - 1))]
    counts = pd.Series(np.arange(arms)[::-1] + 5, names)
    utils.plot_arms(counts, 1000 - counts)
    utils.decorate()
    plt.gcf().canvas.draw()
    axes = plt.gca()
    texts = axes.get_legend().texts if arms == 3 else axes.get_yticklabels()
    boxes = [text.get_window_extent() for text in texts]
    assert len({text.get_text() for text in texts}) == min(arms, 40)
    assert all(box.count_overlaps(boxes) == 1 for box in boxes) and axes.get_position().width > 0.35


def test_lowess_takes_a_list():
    assert list(utils.make_lowess([1, 2, 3])) == pytest.approx([1, 2, 3])


def test_bands_and_whiskers_are_two_standard_errors():
    plt.figure()
    utils.plot_lines(pd.DataFrame({"a": [10.0, 20]}), pd.DataFrame({"a": [1.0, 3]}))
    (band,) = plt.gca().collections[0].get_paths()
    assert set(map(tuple, band.vertices)) == {(0, 8), (0, 12), (1, 14), (1, 26)}
    plt.figure()
    # The standard error of the mean of two numbers is half their distance.
    utils.plot_ranking(pd.DataFrame({"a": [7.0, 13]}))
    (whisker,) = plt.gca().collections[0].get_segments()
    assert list(whisker[:, 0]) == pytest.approx([4, 16])
    plt.close("all")
