import numpy as np
from every_chapter import *
from lessons import Answers, prose, title_after
from pytest import approx
from scipy.stats import binom

from bayeslab import explore

ANSWERS = {
    "three_sixes": Answers(
        ["three_sixes = 1 - binom.cdf(2, 10, 1 / 6)"],
        {
            "three_sixes = binom.pmf(3, 10, 1 / 6)": "exactly three",
            "three_sixes = 22.5": "percentage",
        },
        ["three_sixes = np.mean((rng.integers(1, 7, (10_000, 10)) == 6).sum(axis=1) > 2)"],
    ),
    "share_ever_ahead": Answers(
        [
            "def share_ever_ahead(t, by): return (t.cumsum(axis=1) - (~t).cumsum(axis=1) >= by).any(axis=1).mean()",
            "def share_ever_ahead(t, by): return np.mean([max(np.cumsum(2 * row - 1)) >= by for row in t])",
        ],
        {"def share_ever_ahead(t, by): return np.mean((2 * t - 1).sum(axis=1) >= by)": "end ahead"},
    ),
    "normalize_rows": Answers(
        [
            "def normalize_rows(t): return (t.T / t.sum(axis=1)).T",
            "def normalize_rows(t): return [row / sum(row) for row in t]",
        ],
        {"def normalize_rows(t): return t / t.sum(axis=1)": "upright"},
    ),
}


def test_the_simulation_finds_the_exact_chance(c):
    assert np.mean(c.heads >= 8) == approx(binom.sf(7, 10, 0.5), abs=0.01)
    assert f"ten tosses can fall, {1024 * binom.sf(7, 10, 0.5):.0f} have" in prose("00b")


def test_the_last_column_is_chapter_00s_likelihood(c):
    assert c.likelihoods[:, -1] == approx([0.008, 0.125, 0.729])


def test_a_hundred_times_the_games_cuts_the_error_about_tenfold():
    view = explore.many_coins(seed=0)
    errors = [float(title_after(view, n).split("by ")[1].split()[0]) for n in (100, 10**4, 10**6)]
    assert all(5 < ratio < 20 for ratio in np.divide(errors[:-1], errors[1:]))
